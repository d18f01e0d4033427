//! The classes that a project declares.

use levelpack::ClassUse;
use levelpack::format::{ClassSection, Span, StoredClass, StoredFieldDef, Text};
use rustc_hash::FxHashMap;

use super::pool::Pool;
use super::segment::SegmentWriter;
use crate::model::ClassDef;

#[derive(Default)]
pub(super) struct Classes<'a> {
    stored: Vec<StoredClass>,
    item_types: Vec<Text>,
    of_entities: FxHashMap<&'a str, Span>,
}

impl<'a> Classes<'a> {
    /// Also gives the first rows of the schema's fields, which are the classes' members.
    pub(super) fn new(defs: &'a [ClassDef], pool: &mut Pool<'a>) -> (Self, Vec<StoredFieldDef>) {
        let (mut classes, mut rows) = (Self::default(), Vec::new());
        for class in defs.iter().filter(|class| class.is_declared) {
            let start = rows.len();
            for member in &class.members {
                classes.item_types.push(pool.text(&member.item_type));
                rows.push(StoredFieldDef {
                    name: pool.text(&member.def.name),
                    type_name: pool.text(&member.def.type_name),
                    nullable: member.def.nullable.into(),
                    is_ever_null: member.is_ever_null.into(),
                });
            }
            let (name, fields) = (pool.text(&class.name), Span::since(start, &rows));
            classes.stored.push(StoredClass { name, used_for: class.used_for as u32, fields });
            if class.used_for == ClassUse::Entity {
                classes.of_entities.insert(&class.name, fields);
            }
        }
        (classes, rows)
    }

    /// The fields of an entity type that is a class.
    pub(super) fn of_entity(&self, name: &str) -> Option<Span> {
        self.of_entities.get(name).copied()
    }

    pub(super) fn write(&self, writer: &mut SegmentWriter) {
        if !self.stored.is_empty() {
            writer.add(&ClassSection { classes: &self.stored, item_types: &self.item_types });
        }
    }
}
