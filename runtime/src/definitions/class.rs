//! The classes that a project declares, and that levels, layers, tiles and entities can have.

use super::{DefinitionTables, Definitions, FieldDef};
use crate::format::{Span, Text};

coded! {
    /// What can have a class.
    pub enum ClassUse {
        /// An entity. The class is its type.
        Entity = 0,
        /// The value of a field, which is then a [`Value::Struct`](crate::Value::Struct).
        Value = 1,
        /// A level, whose `class` field names it.
        Level = 2,
        /// A layer, whose `class` field names it.
        Layer = 3,
        /// A tile, which is tagged with it.
        Tile = 4,
        /// A tileset, whose `class` field names it.
        Tileset = 5,
    }
}

plain! {
    pub struct StoredClass {
        pub name: Text,
        pub used_for: u32,
        /// Rows of the schema's fields.
        pub fields: Span,
    }
}

section! {
    b"CLSS" => pub struct ClassSection {
        classes: [StoredClass],
        /// The item type of each class member. Members come first among the schema's fields, so a
        /// member has the same row in both tables.
        item_types: [Text],
    }
}

/// A class in one of its uses. A class that has several uses is listed once for each.
#[derive(Clone, Copy)]
pub struct ClassDef<'a> {
    tables: &'a DefinitionTables<'a>,
    stored: &'a StoredClass,
}

impl<'a> ClassDef<'a> {
    /// The name in the editor.
    pub fn name(self) -> &'a str {
        self.tables.pool.text(self.stored.name)
    }

    /// What can have it.
    pub fn used_for(self) -> ClassUse {
        ClassUse::from_code(self.stored.used_for)
    }

    /// Its members, sorted by name.
    pub fn fields(self) -> impl ExactSizeIterator<Item = FieldDef<'a>> + Clone {
        self.tables.field_defs(self.stored.fields)
    }
}

impl<'a> Definitions<'a> {
    /// Every class that the project declares.
    pub fn classes(self) -> impl ExactSizeIterator<Item = ClassDef<'a>> + Clone {
        self.0.classes.classes.iter().map(move |stored| ClassDef { tables: self.0, stored })
    }

    /// The class with this name and use.
    pub fn class(self, name: &str, used_for: ClassUse) -> Option<ClassDef<'a>> {
        self.classes().find(|class| class.used_for() == used_for && class.name() == name)
    }
}

debug_as!(ClassDef, name);
