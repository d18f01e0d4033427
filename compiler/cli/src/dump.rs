//! `levelpack dump`: a pack as JSON, read through the runtime's public API alone.

use std::cell::Cell;
use std::io::Write;

use levelpack::{
    CollisionKind, Definitions, Entity, Fields, Group, Layer, LayerKind, Level, LevelSummary, Rect,
    Tile, TileRect, Value, Vec2,
};
use serde_json::{Map, Value as Json, json};

use crate::{Failure, PackFile};

/// Deeper than any compiler writes. It keeps a hostile pack from overflowing the stack.
const MAX_NESTING: u32 = 100;

pub(crate) fn dump(
    file: &PackFile,
    only: Option<&str>,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let index = file.check(file.pack.index())?;
    let only = only.map(|name| file.level(name)).transpose()?.map(|level| level.id());
    let is_wanted = |level: &LevelSummary| only.is_none_or(|id| level.id() == id);
    // A damaged level must fail before anything is printed.
    for level in index.levels().filter(is_wanted) {
        file.check(file.pack.level_by_id(level.id()))?;
    }
    let dumper = Dumper { definitions: file.pack.definitions(), values_left: Cell::new(1 << 26) };

    // Written level by level, so that a large world is never all in memory as JSON.
    let sprites = list(file.pack.definitions().sprite_sheets(), sprite_sheet);
    write!(out, "{{\"sprites\":{sprites},\"worlds\":[")?;
    let worlds = index
        .worlds()
        .filter(|world| only.is_none() || world.levels().any(|level| is_wanted(&level)));
    for (number, world) in worlds.enumerate() {
        let head = json!({
            "name": world.name(), "id": world.id_text(),
            "layout": name_of(world.layout()), "fields": dumper.fields(world.fields(), 0),
        });
        let head = head.to_string();
        write!(out, "{}\n{},\"levels\":[", comma(number), &head[..head.len() - 1])?;
        for (number, summary) in world.levels().filter(is_wanted).enumerate() {
            let level = file.check(file.pack.level_by_id(summary.id()))?;
            write!(out, "{}\n{}", comma(number), dumper.level(&level, summary))?;
        }
        write!(out, "]}}")?;
    }
    Ok(writeln!(out, "]}}")?)
}

/// Its coordinates are pixels from a frame's top-left corner.
fn sprite_sheet(sheet: levelpack::SpriteSheet) -> Json {
    let frames = list(sheet.frames(), |frame| {
        let frame = frame.at(frame.pivot());
        let slices = list(
            frame.slices(),
            |slice| json!({"name": slice.name, "rect": rect(slice.rect), "pivot": slice.pivot.map(point)}),
        );
        let picture = frame.quad().map(|(texture, quad)| {
            json!({"rect": rect(quad.rect), "texture": texture.0, "source": rect(quad.source.into())})
        });
        json!({"pivot": point(frame.pivot()), "picture": picture, "slices": slices})
    });
    let clips = list(sheet.clips(), |clip| {
        let frames = list(clip.frames(), |(frame, duration)| json!([frame.number(), duration]));
        json!({"name": clip.name(), "frames": frames, "seconds": clip.seconds()})
    });
    json!({"name": sheet.name(), "frame_size": point(sheet.frame_size()), "frames": frames, "clips": clips})
}

fn comma(number: usize) -> &'static str {
    if number == 0 { "" } else { "," }
}

struct Dumper<'a> {
    definitions: Definitions<'a>,
    /// Fields may share members, so a hostile pack could otherwise print without end.
    values_left: Cell<u32>,
}

impl Dumper<'_> {
    fn level(&self, level: &Level, summary: LevelSummary) -> Json {
        let layers = |backdrops: bool| {
            let picked = level
                .layers()
                .filter(move |layer| (layer.kind() == LayerKind::Backdrop) == backdrops);
            list(picked, |layer| self.layer(layer))
        };
        let neighbours = list(
            summary.neighbours(),
            |(side, other)| json!({"level": other.name(), "direction": name_of(side)}),
        );
        object([
            ("name", level.name().into()),
            ("id", level.id_text().into()),
            ("position", point(level.position())),
            ("size", point(level.size())),
            ("depth", level.depth().into()),
            ("color", level.color().to_string().into()),
            ("fields", self.fields(level.fields(), 0)),
            ("neighbours", neighbours),
            ("textures", list(level.textures(), |id| id.0.into())),
            ("layers", layers(false)),
            ("backdrops", layers(true)),
            ("collision", list(level.collision().groups(), group)),
        ])
    }

    fn layer(&self, layer: Layer) -> Json {
        let motion = layer.parallax();
        let parallax = json!({
            "scale": number(motion.scale), "factor": point(motion.factor), "offset": point(motion.offset),
            "drift": point(motion.drift), "repeat": point(motion.repeat),
        });
        object([
            ("name", layer.name().into()),
            ("kind", name_of(layer.kind()).into()),
            ("visible", layer.is_visible().into()),
            ("opacity", number(layer.opacity())),
            ("offset", point(layer.offset())),
            ("cell_size", point(layer.lattice().cell_size())),
            ("cells", json!(layer.cells())),
            ("parallax", parallax),
            ("fields", self.fields(layer.fields(), 0)),
            ("grid", layer.grid().map(|grid| list(grid.values(), Json::from)).into()),
            ("tiles", list(layer.tiles(), tile)),
            ("entities", list(layer.entities(), |entity| self.entity(entity))),
        ])
    }

    fn entity(&self, entity: Entity) -> Json {
        let instance_of = || {
            entity
                .tile_data()
                .map(|data| json!({"tileset": data.tileset().name(), "id": data.id()}))
        };
        object([
            ("name", entity.name().into()),
            ("id", entity.id_text().into()),
            ("label", entity.label().into()),
            ("position", point(entity.position())),
            ("size", point(entity.size())),
            ("pivot", point(entity.pivot())),
            ("rotation", number(entity.rotation())),
            ("scale", point(entity.scale())),
            ("shape", name_of(entity.shape()).into()),
            ("points", points(entity.points())),
            ("visible", entity.is_visible().into()),
            ("color", entity.color().to_string().into()),
            ("tags", list(entity.tags(), Json::from)),
            ("tile", entity.tile().map(|tile| self.tile_rect(tile)).or_else(instance_of).into()),
            ("fields", self.fields(entity.fields(), 0)),
        ])
    }

    fn tile_rect(&self, tile: TileRect) -> Json {
        let tileset = self.definitions.tileset_by_id(tile.tileset).map(|tileset| tileset.name());
        json!({"tileset": tileset, "rect": rect(tile.rect.into())})
    }

    fn fields(&self, fields: Fields, depth: u32) -> Json {
        Json::Object(
            fields
                .iter()
                .map(|field| (field.name().to_owned(), self.value(field.value(), depth)))
                .collect(),
        )
    }

    fn value(&self, value: Value, depth: u32) -> Json {
        self.values_left.set(self.values_left.get().saturating_sub(1));
        match value {
            Value::Array(_) | Value::Struct(_)
                if depth > MAX_NESTING || self.values_left.get() == 0 =>
            {
                Json::Null
            }
            Value::Array(array) => list(array.iter(), |value| self.value(value, depth + 1)),
            Value::Struct(fields) => self.fields(fields, depth + 1),
            Value::Bool(value) => value.into(),
            Value::Int(value) => value.into(),
            Value::Float(value) => value.into(),
            Value::Point(at) => {
                json!({"cell": [at.cell.x, at.cell.y], "position": point(at.position)})
            }
            Value::Tile(tile) => self.tile_rect(tile),
            Value::Entity(target) => json!({"entity": target.id_text()}),
            other => other.text().map(|text| text.to_string()).into(),
        }
    }
}

fn tile(tile: Tile) -> Json {
    let orientation = tile.orientation();
    object([
        ("position", point(tile.position())),
        ("id", tile.id().into()),
        ("tileset", tile.data().map(|data| data.tileset().name()).into()),
        ("flip_x", orientation.flip_x.into()),
        ("flip_y", orientation.flip_y.into()),
        ("transpose", orientation.transpose.into()),
        ("alpha", number(tile.alpha())),
    ])
}

fn group(group: Group) -> Json {
    let (kind, body): (CollisionKind, _) = (group.kind(), group.body());
    let cells = group.shapes().filter_map(|shape| shape.cell());
    let chain = |chain: levelpack::Chain| json!({"points": points(chain.points), "before": point(chain.before), "after": point(chain.after)});
    object([
        ("layer", group.layer().map(|layer| layer.name()).into()),
        ("kind", name_of(kind).into()),
        ("name", group.name().into()),
        (
            "body",
            json!({"layer": body.layer, "mask": body.mask, "friction": number(body.friction), "restitution": number(body.restitution)}),
        ),
        ("rects", list(group.rects(), rect)),
        ("cells", list(cells, |cell| json!([cell.x, cell.y]))),
        ("polygons", list(group.polygons(), points)),
        ("edges", list(group.edges(), |edge| points(&edge[..]))),
        ("outlines", list(group.outlines(), points)),
        ("chains", list(group.chains(), chain)),
    ])
}

/// Unlike `json!`, this moves its values and does not copy them.
fn object<const N: usize>(entries: [(&str, Json); N]) -> Json {
    Json::Object(
        entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect::<Map<_, _>>(),
    )
}

fn list<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> Json) -> Json {
    Json::Array(items.into_iter().map(each).collect())
}

/// A whole number without a fraction, and any other in the fewest digits that name it.
fn number(value: f32) -> Json {
    if value == (value as i32) as f32 {
        (value as i32).into()
    } else {
        value.to_string().parse::<f64>().ok().into()
    }
}

fn point(point: Vec2) -> Json {
    list([point.x, point.y], number)
}

fn points<'a>(all: impl Into<levelpack::Points<'a>>) -> Json {
    list(all.into(), point)
}

fn rect(rect: Rect) -> Json {
    list([rect.x, rect.y, rect.width, rect.height], number)
}

/// A variant's name in snake case.
fn name_of(variant: impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}
