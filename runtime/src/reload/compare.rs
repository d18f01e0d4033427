//! Compares an entity with itself in another build, by what it says and not by where it is stored.

use std::vec;

use crate::{Definitions, Entity, Fields, TileRect, Value};

/// Fields may share members, so a hostile pack could describe more of them than there is time for.
const MOST_VALUES: usize = 1 << 20;

pub(super) fn same_entity(a: Entity<'_>, b: Entity<'_>) -> bool {
    let (in_a, in_b) = (Definitions(a.scope.definitions), Definitions(b.scope.definitions));
    let same_tile = |a, b| tile_key(in_a, a) == tile_key(in_b, b);
    fn plain(entity: Entity<'_>) -> impl PartialEq {
        let names = (entity.name(), entity.label(), entity.layer().map(|layer| layer.name()));
        let place =
            (entity.position(), entity.size(), entity.pivot(), entity.rotation(), entity.scale());
        let instance_of = entity.tile_data().map(|tile| (tile.tileset().name(), tile.id()));
        let rule = entity.definition().map(|definition| definition.rule());
        (
            names,
            place,
            entity.shape(),
            entity.points(),
            entity.color(),
            entity.is_visible(),
            instance_of,
            entity.quads().next().map(|quad| (quad.orientation(), quad.color)),
            rule,
        )
    }
    let [shapes_a, shapes_b] =
        [a, b].map(|entity| entity.shapes().map(|shape| (shape.kind(), shape.form())));
    plain(a) == plain(b)
        && shapes_a.eq(shapes_b)
        && same_tile(a.tile(), b.tile())
        && same_fields(a.fields(), b.fields(), same_tile)
}

fn tile_key(
    definitions: Definitions<'_>,
    tile: Option<TileRect>,
) -> Option<(&str, crate::PixelRect)> {
    Some((definitions.tileset_by_id(tile?.tileset)?.name(), tile?.rect))
}

fn same_fields(
    a: Fields<'_>,
    b: Fields<'_>,
    same_tile: impl Fn(Option<TileRect>, Option<TileRect>) -> bool,
) -> bool {
    let (mut pending, mut seen) = (vec![(Value::Struct(a), Value::Struct(b))], 0);
    while let Some(pair) = pending.pop() {
        let is_same = match pair {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
            (Value::String(a), Value::String(b))
            | (Value::File(a), Value::File(b))
            | (Value::Enum(a), Value::Enum(b)) => a == b,
            (Value::Color(a), Value::Color(b)) => a == b,
            (Value::Point(a), Value::Point(b)) => a == b,
            (Value::Tile(a), Value::Tile(b)) => same_tile(Some(a), Some(b)),
            (Value::Entity(a), Value::Entity(b)) => a.id_text() == b.id_text(),
            (Value::Array(a), Value::Array(b)) => {
                pending.extend(a.iter().zip(b.iter()));
                a.iter().len() == b.iter().len()
            }
            (Value::Struct(a), Value::Struct(b)) => {
                pending.extend(a.iter().zip(b.iter()).map(|(a, b)| (a.value(), b.value())));
                a.iter().map(|field| field.name()).eq(b.iter().map(|field| field.name()))
            }
            _ => false,
        };
        seen += 1;
        if !is_same || seen + pending.len() > MOST_VALUES {
            return false;
        }
    }
    true
}
