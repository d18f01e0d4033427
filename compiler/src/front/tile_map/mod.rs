//! tile-map documents: version 4 in its three representations, and versions 1 to 3.

mod cells;
mod counts;
mod detailed;
mod items;
mod json;
mod legacy;
mod loose;
mod marks;
mod record;
mod scan;
mod spawns;

use levelpack::{Color, LayerKind, Rect, Vec2};

use super::{Context, Front};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files;
use crate::model::{
    CollisionRule, Definitions, Field, GridValue, Layer, LayerDef, Level, LevelHead, LevelSource,
    Project, Role, Selector, Value, World,
};
use crate::{hash, limits};
use cells::Cells;
use items::Items;
use marks::MarkBits;

pub(super) const FRONT: Front = Front { pack_name: scan::pack_name, group: scan::group, read };

const NEWEST_VERSION: u32 = 4;
const USUAL_TILE_SIZE: u32 = 32;
const EXPORT_COMPACT: &str = "open the map in the editor and export it as compact or combined";

/// The size of a map, known to be within the limits.
#[derive(Clone, Copy)]
struct Extent {
    columns: u32,
    rows: u32,
    tile_size: u16,
}

impl Extent {
    fn of(map: &json::Map, place: &Place) -> Result<Self, Diagnostic> {
        let size = map.size.as_ref().map(|size| (size.width, size.height));
        let (columns, rows) = size.or(map.width.zip(map.height)).ok_or_else(|| {
            Diagnostic::error(
                Code::InvalidData,
                place,
                "the map has neither `size` nor `width` and `height`",
            )
        })?;
        let tile_size = map.tile_size.unwrap_or(USUAL_TILE_SIZE);
        if [columns, rows, tile_size].contains(&0) {
            let message = format!("the map is {columns} by {rows} cells of {tile_size} pixels");
            return Err(Diagnostic::error(Code::InvalidData, place, message));
        }
        limits::LAYER_CELLS.check(u64::from(columns) * u64::from(rows), place)?;
        limits::IMAGE_SIDE.check(tile_size.into(), &place.at("`tileSize`"))?;
        Ok(Self { columns, rows, tile_size: tile_size as u16 })
    }

    fn cell_count(self) -> usize {
        self.columns as usize * self.rows as usize
    }

    fn cell_size(self) -> Vec2 {
        Vec2::ONE * f32::from(self.tile_size)
    }

    /// The place of a cell in a grid, if it is in the map.
    fn index(self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (x.cast_unsigned(), y.cast_unsigned());
        (x < self.columns && y < self.rows).then(|| (y * self.columns + x) as usize)
    }

    fn layer(self, def: LayerDef, definitions: &mut Definitions) -> Layer {
        let (id, uid) = (def.name.clone(), definitions.layers.len() as i32);
        let def = definitions.add_layer(LayerDef { uid, cell_size: self.cell_size(), ..def });
        Layer { id, ..Layer::new(def, Vec2::ZERO, self.cell_size(), [self.columns, self.rows]) }
    }
}

fn read<'a>(context: &Context<'a>, bytes: Vec<u8>, problems: &mut Problems) -> Option<Project<'a>> {
    let place = Place::file(&context.source.files[0]);
    let text = problems.ok(files::decode(&bytes, &place))?;
    let mut map = problems.ok(parse(&text, &place))?;
    let extent = problems.ok(Extent::of(&map, &place))?;
    let bits = MarkBits::new(&map.mark_bits, &place, problems);
    let cells = Cells::read(&mut map, &text, extent, &bits, &place, problems)?;
    drop(text);
    let origin = (&place, &context.source.name, &context.settings.tile_map);
    let key = hash::of(&(hash::of_bytes(&bytes), origin));
    drop(bytes);
    counts::check(&map, &cells, &bits, &place, problems);

    // The editor would make up a random id. The pack's name also outlasts the next save.
    let versioning = map.versioning.take().unwrap_or_default();
    let id = versioning.id().unwrap_or(&context.source.name).to_owned();
    let name = map.name.take().filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| context.source.name.clone());

    let mut definitions = Definitions::default();
    let mut layers = grid_layers(cells, extent, bits, &mut definitions);
    if let Some(items) = Items::define(&layers[..2], extent, context, &mut definitions, problems) {
        items.draw(&mut layers[0], 0.0, &definitions, &place, problems);
        items.draw(&mut layers[1], items::OBJECT_MARGIN, &definitions, &place, problems);
    }
    layers.push(spawns::layer(&map, &id, extent, context, &mut definitions, problems));

    let size = Vec2::new(extent.columns as f32, extent.rows as f32) * extent.cell_size();
    let (rect, fields) = (Rect::at(Vec2::ZERO, size), version_fields(&id, versioning));
    let world = World { name: name.clone(), id: id.clone(), ..World::default() };
    let head = LevelHead { place, name, id, rect, fields, ..LevelHead::default() };
    let level = Level { head, background: None, layers };
    Some(Project {
        definitions,
        worlds: vec![world],
        levels: vec![LevelSource::Ready(level.into(), Some(key))],
        is_partial: false,
    })
}

fn parse(text: &str, place: &Place) -> Result<json::Map, Diagnostic> {
    let map = files::parse_json::<json::Map>(text, place);
    // Another format or a later version explains a failure better than the key that it failed at.
    let json::Stamp { format, version } = match &map {
        Ok(map) => json::Stamp { format: map.format.clone(), version: map.version },
        Err(_) => serde_json::from_str(text).unwrap_or_default(),
    };
    if let Some(format) = format.filter(|format| format != "tile-map") {
        Err(Diagnostic::error(
            Code::WrongKindOfFile,
            place,
            format_args!("`format` is {format:?}, not \"tile-map\""),
        ))
    } else if let Some(version) = version.filter(|own| !(1..=NEWEST_VERSION).contains(own)) {
        let message = format!("`version` is {version}, and only 1 to {NEWEST_VERSION} can be read");
        Err(Diagnostic::error(Code::UnsupportedVersion, place, message)
            .help("a newer map needs a newer levelpack"))
    } else {
        map
    }
}

/// Ground, objects, marks and walkability, in that order.
fn grid_layers(cells: Cells, extent: Extent, bits: MarkBits, to: &mut Definitions) -> Vec<Layer> {
    let grid = |name: &str| LayerDef { name: name.into(), kind: LayerKind::Grid, ..<_>::default() };
    let rule = |roles| Some(CollisionRule { roles, ..CollisionRule::default() });
    let holes = vec![(Selector::Value(0), Role::area("noGround"))];
    let ground = LayerDef { collision: rule(holes), ..grid("Ground") };
    let marks = LayerDef {
        collision: rule(bits.roles()),
        values: bits.into_values(),
        values_are_flags: true,
        ..grid("Marks")
    };
    // An empty rule keeps the build from suggesting that this layer be made solid.
    let walkable = GridValue { value: 1, name: "walkable".into(), color: Color::WHITE };
    let walkable =
        LayerDef { values: vec![walkable], collision: rule(Vec::new()), ..grid("Walkable") };
    let all = [
        (ground, cells.ground),
        (grid("Objects"), cells.objects),
        (marks, cells.marks),
        (walkable, cells.walkable),
    ];
    all.map(|(def, values)| Layer { grid: Some(values), ..extent.layer(def, to) }).into()
}

fn version_fields(id: &str, versioning: json::Versioning) -> Vec<Field> {
    let save = |save: json::Save| {
        Value::Struct(vec![
            int_field("revision", save.revision),
            text_field("id", save.id),
            text_field("parentId", save.parent_id),
            text_field("savedAt", save.saved_at),
        ])
    };
    let history = versioning.history.into_iter().flatten().map(save).collect();
    vec![
        text_field("documentId", Some(id.into())),
        int_field("revision", versioning.revision.or(Some(0))),
        Field::new("history", "Array", Value::Array(history)),
    ]
}

fn int_field(name: &str, number: Option<i64>) -> Field {
    Field::new(name, "Int", number.map_or(Value::Null, Value::Int))
}

fn text_field(name: &str, text: Option<String>) -> Field {
    Field::new(name, "String", text.map_or(Value::Null, Value::String))
}
