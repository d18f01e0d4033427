//! Custom fields as JSON.

use std::cell::Cell;

use levelpack::{Definitions, Fields, TileRect, Value};
use serde::{Serialize, Serializer};

use super::json::{list, object, point, rect};

/// Deeper than any compiler writes. It keeps a hostile pack from overflowing the stack.
const MAX_NESTING: u32 = 100;

pub(super) struct Context<'a> {
    pub(super) definitions: Definitions<'a>,
    /// Fields may share members, so a hostile pack could otherwise print without end.
    values_left: Cell<u32>,
}

impl<'a> Context<'a> {
    pub(super) fn new(definitions: Definitions<'a>) -> Self {
        Self { definitions, values_left: Cell::new(1 << 26) }
    }

    pub(super) fn fields(&self, fields: Fields<'_>) -> impl Serialize {
        Nested { context: self, value: Value::Struct(fields), depth: 0 }
    }

    pub(super) fn tile_rect(&self, tile: TileRect) -> impl Serialize {
        let tileset = self.definitions.tileset_by_id(tile.tileset).map(|tileset| tileset.name());
        object! {"tileset": tileset, "rect": rect(tile.rect)}
    }
}

struct Nested<'c, 'a, 'v> {
    context: &'c Context<'a>,
    value: Value<'v>,
    depth: u32,
}

impl Serialize for Nested<'_, '_, '_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (context, left) = (self.context, &self.context.values_left);
        let inner = |value| Nested { context, value, depth: self.depth + 1 };
        left.set(left.get().saturating_sub(1));
        match self.value {
            Value::Array(_) | Value::Struct(_) if self.depth > MAX_NESTING || left.get() == 0 => {
                to.serialize_none()
            }
            Value::Array(array) => list(array.iter(), inner).serialize(to),
            Value::Struct(fields) => {
                to.collect_map(fields.iter().map(|own| (own.name(), inner(own.value()))))
            }
            Value::Bool(value) => to.serialize_bool(value),
            Value::Int(value) => to.serialize_i64(value),
            Value::Float(value) => to.serialize_f64(value),
            Value::Point(at) => {
                object! {"cell": [at.cell.x, at.cell.y], "position": point(at.position)}
                    .serialize(to)
            }
            Value::Tile(tile) => context.tile_rect(tile).serialize(to),
            Value::Entity(target) => object! {"entity": target.id_text()}.serialize(to),
            other => other.text().map(|text| text.to_string()).serialize(to),
        }
    }
}
