//! Lowers one map to a level whose tiles, layers and entity types still have the map's own numbers.

mod layer;
mod object;
mod palette;
mod tiles;

use std::sync::Arc;

use levelpack::Vec2;
use rustc_hash::FxHashMap;

pub(super) use object::UNCLASSED;

use super::document::Map;
use super::fields::{FieldMaker, Owner, add_built_in_text};
use super::grid::{Block, Grid};
use super::inputs::Inputs;
use super::library::Library;
use super::outline::{LayerOutline, Outline};
use super::packs::without_extension;
use super::rooms::Room;
use super::tileset::LoadedTileset;
use super::types::Usage;
use super::world::Member;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::limits;
use crate::model::Twins;
use crate::model::{EntityDefId, Level, LevelHead};
use object::ObjectSpot;
use palette::Palette;
use tiles::{Decoded, Painted};

pub(super) struct LoweredMap {
    pub(super) outline: Outline,
    /// One for each of the outline's.
    pub(super) tilesets: Vec<Arc<LoadedTileset>>,
    /// An index into the project's worlds.
    pub(super) world: usize,
    /// Whether a tileset or a template could not be used.
    pub(super) is_partial: bool,
}

/// What lowering the parts of a map needs.
struct Lowering<'a> {
    library: &'a Library<'a>,
    file: &'a SourcePath,
    level_id: &'a str,
    grid: &'a Grid,
    /// In level pixels.
    parallax_origin: Vec2,
    palette: Palette,
    fields: FieldMaker<'a>,
    layers: Vec<LayerOutline>,
    inputs: Inputs,
    entity_types: FxHashMap<String, EntityDefId>,
    twins: Twins<u32, ObjectSpot>,
    lacks_template: bool,
    problems: &'a mut Problems,
}

/// A map whose cells are decoded.
pub(super) struct OpenMap {
    map: Map,
    layers: Vec<Result<Decoded, Diagnostic>>,
    cells: Block,
    /// If the cells that its level covers depend on the rest of the world.
    pub(super) room: Option<Room>,
}

pub(super) fn open(
    mut map: Map,
    member: &Member,
    library: &Library,
) -> Result<OpenMap, Diagnostic> {
    let place = Place::file(&member.path);
    if let Some(kind) = map.kind.as_deref().filter(|&kind| kind != "map") {
        return Err(Diagnostic::error(
            Code::WrongKindOfFile,
            &place,
            format_args!("the file holds a {kind:?}, not a map"),
        ));
    }
    let stated = Block { min: [0; 2], size: [map.width, map.height].map(i64::from) };
    let mut painted = Vec::new();
    layer::for_each_leaf(&mut map.layers, &mut |layer| {
        painted.push(Painted::take_from(
            layer,
            stated,
            map.infinite,
            place.named("layer", &layer.name),
        ));
    });
    limits::LAYERS.check(painted.len() as u64, &place)?;
    let cells = tiles::extent(&painted, stated, &place)?;
    let layers = tiles::decode(painted, library);
    let is_room = map.infinite
        && member.is_in_world
        && map.orientation.as_deref().is_none_or(|own| own == "orthogonal");
    let room = is_room.then(|| tiles::filled_cells(&layers)).flatten().map(|filled| Room {
        origin: member.position,
        cell_size: Vec2::new(map.tilewidth as f32, map.tileheight as f32),
        cells: filled,
        chunks: cells.union(filled),
    });
    Ok(OpenMap { map, layers, cells, room })
}

/// `room_cells` are those that its room has grown to, if it has one.
pub(super) fn map(
    OpenMap { mut map, layers: decoded, cells, room }: OpenMap,
    room_cells: Option<Block>,
    member: &Member,
    library: &Library,
    problems: &mut Problems,
) -> Option<(LoweredMap, Level)> {
    let (file, place) = (&member.path, Place::file(&member.path));
    let cells = room_cells.unwrap_or(cells);
    let grid = Grid::new(&map, cells, &place, problems);
    let grid = problems.ok(grid)?;
    let tilesets = std::mem::take(&mut map.tilesets);
    let palette = Palette::new(tilesets, file, grid.tile_size, library, problems);
    let palette = problems.ok(palette)?;

    let level_id = without_extension(file);
    let mut lowering = Lowering {
        library,
        file,
        level_id,
        grid: &grid,
        parallax_origin: Vec2::new(map.parallaxoriginx, map.parallaxoriginy) - grid.bounds.min(),
        palette,
        fields: FieldMaker::new(&library.types, Some(level_id)),
        layers: Vec::new(),
        inputs: Inputs::default(),
        entity_types: FxHashMap::default(),
        twins: Twins::default(),
        lacks_template: false,
        problems,
    };
    let head = lowering.head(&map, member.position, place);
    let mut layers = lowering.layers(&map.layers, &head.place);
    drop(map);
    lowering.paint(decoded, &mut layers, &head.place);

    let Lowering {
        palette,
        layers: outlines,
        mut inputs,
        entity_types,
        lacks_template,
        fields,
        ..
    } = lowering;
    let survey = fields.survey;
    let is_partial = lacks_template || palette.is_partial();
    let (used, tilesets) = palette.finish(&mut inputs, library, problems);
    let mut entity_types = Vec::from_iter(entity_types);
    entity_types.sort_unstable_by_key(|&(_, number)| number);
    let outline = Outline {
        rect: head.rect,
        cells,
        room,
        tilesets: used,
        layers: outlines,
        entity_types: entity_types.into_iter().map(|(name, _)| name).collect(),
        survey,
        inputs,
    };
    let level = Level { head, background: None, layers };
    Some((LoweredMap { outline, tilesets, world: 0, is_partial }, level))
}

impl Lowering<'_> {
    fn head(&mut self, map: &Map, position: Vec2, place: Place) -> LevelHead {
        let owner = Owner::new(&map.properties, self.file).of_class(&map.class, Usage::Map);
        let mut fields = self.fields.fields_of(
            (&map.class, Usage::Map),
            &[owner],
            &|| place.clone(),
            self.problems,
        );
        add_built_in_text(&mut fields, "class", &map.class);
        LevelHead {
            name: self.file.stem().to_owned(),
            id: self.level_id.to_owned(),
            rect: self.grid.bounds.moved(position),
            color: super::color(&map.backgroundcolor, &place, self.problems).unwrap_or_default(),
            fields,
            place,
            ..LevelHead::default()
        }
    }
}
