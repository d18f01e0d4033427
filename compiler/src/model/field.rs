//! Custom fields.

use levelpack::{Cell, Color, TileRect, Vec2};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::files::SourcePath;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    /// Class defaults make fields by the hundred thousand, so short names take no allocation.
    pub(crate) name: SmolStr,
    /// The editor's own name for the type.
    pub(crate) type_name: SmolStr,
    pub(crate) value: Value,
}

impl Field {
    pub(crate) fn new(
        name: impl Into<SmolStr>,
        type_name: impl Into<SmolStr>,
        value: Value,
    ) -> Self {
        Self { name: name.into(), type_name: type_name.into(), value }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String),
    File(SourcePath),
    Enum(String),
    Color(#[serde(with = "as_bytes")] Color),
    /// A cell, and its middle.
    Point(#[serde(with = "as_bytes")] Cell, #[serde(with = "as_bytes")] Vec2),
    Tile(#[serde(with = "as_bytes")] TileRect),
    /// The editor's id of an entity.
    Entity(String),
    Array(Vec<Value>),
    Struct(Vec<Field>),
}

impl Value {
    /// Whether it is null, or is an array with a null in it.
    pub(crate) fn has_null(&self) -> bool {
        match self {
            Self::Array(values) => values.contains(&Self::Null),
            value => *value == Self::Null,
        }
    }

    /// Calls `visit` with this value and each one inside it, and how deep that is.
    #[inline]
    pub(crate) fn walk(&self, depth: u64, visit: &mut impl FnMut(&Self, u64)) {
        visit(self, depth);
        if matches!(self, Self::Array(_) | Self::Struct(_)) {
            self.walk_inside(depth, visit);
        }
    }

    fn walk_inside(&self, depth: u64, visit: &mut impl FnMut(&Self, u64)) {
        match self {
            Self::Array(values) => values.iter().for_each(|value| value.walk(depth + 1, visit)),
            Self::Struct(fields) => {
                fields.iter().for_each(|field| field.value.walk(depth + 1, visit));
            }
            _ => {}
        }
    }
}

/// Serialises one of the runtime's plain records, for the build cache.
pub(crate) mod as_bytes {
    use levelpack::format::{Plain, bytes_of, from_bytes};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn serialize<T: Plain, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytes_of(&[*value]))
    }

    pub(crate) fn deserialize<'de, T: Plain, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
        from_bytes(<&[u8]>::deserialize(from)?).ok_or_else(|| D::Error::custom("wrong size"))
    }
}
