//! The editor's enums.

use crate::format::{Span, Text};
use crate::{Color, TileRect};

plain! {
    pub struct StoredEnum {
        pub name: Text,
        pub uid: i32,
        pub values: Span,
    }

    pub struct StoredEnumValue {
        pub name: Text,
        pub color: Color,
        pub tile: TileRect,
    }
}

definition! {
    /// An enum, whether defined in the project or imported into it.
    EnumDef(StoredEnum)
}

/// One value of an enum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EnumValue<'a> {
    /// Its name, which is what fields hold.
    pub name: &'a str,
    /// Its colour in the editor.
    pub color: Color,
    /// Its icon.
    pub tile: Option<TileRect>,
}

impl<'a> EnumDef<'a> {
    /// Its values, in the editor's order.
    pub fn values(self) -> impl ExactSizeIterator<Item = EnumValue<'a>> + Clone {
        self.stored.values.of(self.tables.schema.enum_values).iter().map(move |stored| EnumValue {
            name: self.tables.pool.text(stored.name),
            color: stored.color,
            tile: stored.tile.if_any(),
        })
    }

    /// The value with this name.
    pub fn value(self, name: &str) -> Option<EnumValue<'a>> {
        self.values().find(|value| value.name == name)
    }
}
