//! Collects the text and the fields of one segment.

use std::hash::{Hash, Hasher};

use levelpack::format::{
    FieldSection, Span, StoredField, StoredReference, Text, TextSection, ValueKind,
};
use levelpack::{Id, PixelRect};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::segment::SegmentWriter;
use crate::model::{Definitions, Field, Value};
use crate::validate::Targets;

pub(super) struct Pool<'a> {
    definitions: &'a Definitions,
    targets: &'a Targets,
    all: String,
    known: FxHashMap<&'a str, Text>,
    fields: Vec<StoredField>,
    /// The lists of fields so far, by their hashes.
    lists: FxHashMap<u64, (&'a [Field], Span)>,
    references: Vec<StoredReference>,
    texts: Vec<Text>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(definitions: &'a Definitions, targets: &'a Targets) -> Self {
        let (all, known, fields, lists, references, texts) = Default::default();
        Self { definitions, targets, all, known, fields, lists, references, texts }
    }

    pub(super) fn text(&mut self, text: &'a str) -> Text {
        if text.is_empty() {
            return Text::default();
        }
        *self.known.entry(text).or_insert_with(|| {
            let start = self.all.len() as u32;
            self.all += text;
            Text { start, len: text.len() as u32 }
        })
    }

    pub(super) fn texts(&mut self, texts: &'a [String]) -> Span {
        let start = self.texts.len();
        for text in texts {
            let text = self.text(text);
            self.texts.push(text);
        }
        if texts.is_empty() { Span::default() } else { Span::since(start, &self.texts) }
    }

    /// Owners with equal fields share their rows, as the objects of one class often can.
    pub(super) fn fields(&mut self, fields: &'a [Field]) -> Span {
        if fields.is_empty() {
            return Span::default();
        }
        let key = hash_of(fields);
        match self.lists.get(&key) {
            Some(&(known, rows)) if known == fields => rows,
            _ => {
                let rows = self.members(fields);
                self.lists.insert(key, (fields, rows));
                rows
            }
        }
    }

    fn members(&mut self, fields: &'a [Field]) -> Span {
        self.rows(fields.iter().map(|field| (&*field.name, &*field.type_name, &field.value)))
    }

    /// The rows are consecutive, and their members come after them all.
    fn rows(&mut self, rows: impl ExactSizeIterator<Item = (&'a str, &'a str, &'a Value)>) -> Span {
        let (start, len) = (self.fields.len(), rows.len());
        self.fields.resize(start + len, StoredField::default());
        for (at, (name, type_name, value)) in (start..).zip(rows) {
            let (name, type_name) = (self.text(name), self.text(type_name));
            let (kind, words) = self.value(value);
            self.fields[at] = StoredField { name, type_name, kind: kind as u32, words };
        }
        if len == 0 { Span::default() } else { Span { start: start as u32, len: len as u32 } }
    }

    fn value(&mut self, value: &'a Value) -> (ValueKind, [u32; 4]) {
        let wide = |bits: u64| [bits as u32, (bits >> 32) as u32, 0, 0];
        let text = |text: Text| [text.start, text.len, 0, 0];
        let span = |span: Span| [span.start, span.len, 0, 0];
        match value {
            Value::Null => (ValueKind::Null, [0; 4]),
            Value::Bool(value) => (ValueKind::Bool, wide((*value).into())),
            Value::Int(value) => (ValueKind::Int, wide(value.cast_unsigned())),
            Value::Float(value) => (ValueKind::Float, wide(value.to_bits())),
            Value::String(value) => (ValueKind::String, text(self.text(value))),
            Value::File(path) => (ValueKind::File, text(self.text(path.as_str()))),
            Value::Enum(value) => (ValueKind::Enum, text(self.text(value))),
            Value::Color(color) => {
                (ValueKind::Color, wide(u32::from_le_bytes((*color).into()).into()))
            }
            Value::Point(cell, at) => (
                ValueKind::Point,
                [cell.x.cast_unsigned(), cell.y.cast_unsigned(), at.x.to_bits(), at.y.to_bits()],
            ),
            Value::Tile(tile) => {
                let pair = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
                let PixelRect { x, y, width, height } = tile.rect;
                (ValueKind::Tile, [tile.tileset.0, pair(x, y), pair(width, height), 0])
            }
            Value::Entity(id) => {
                let mut stored =
                    StoredReference { id: self.text(id), ..StoredReference::default() };
                if let Some(target) = self.targets.get(&Id::of(id)) {
                    stored.name = self.text(&self.definitions.entity(target.definition).name);
                    (stored.level, stored.position) = (target.level, target.position);
                }
                self.references.push(stored);
                (ValueKind::Entity, wide(self.references.len() as u64 - 1))
            }
            Value::Array(values) => {
                (ValueKind::Array, span(self.rows(values.iter().map(|value| ("", "", value)))))
            }
            Value::Struct(fields) => (ValueKind::Struct, span(self.members(fields))),
        }
    }

    pub(super) fn write(self, writer: &mut SegmentWriter) {
        writer.add(&TextSection { utf8: self.all.as_bytes() });
        writer.add(&FieldSection {
            fields: &self.fields,
            references: &self.references,
            texts: &self.texts,
        });
    }
}

/// The same on every machine, because it decides which lists are shared.
fn hash_of(fields: &[Field]) -> u64 {
    let mut hasher = Xxh3Default::new();
    for field in fields {
        hasher.write(field.name.as_bytes());
        field.value.walk(0, &mut |value, _| match value {
            Value::Bool(value) => value.hash(&mut hasher),
            Value::Int(value) => value.hash(&mut hasher),
            Value::Float(value) => value.to_bits().hash(&mut hasher),
            Value::String(text) | Value::Enum(text) | Value::Entity(text) => text.hash(&mut hasher),
            Value::File(path) => path.as_str().hash(&mut hasher),
            Value::Color(color) => {
                <[u8; 4]>::from(*color).iter().for_each(|own| own.hash(&mut hasher))
            }
            Value::Point(cell, _) => cell.hash(&mut hasher),
            Value::Tile(tile) => tile.hash(&mut hasher),
            Value::Null | Value::Array(_) | Value::Struct(_) => {}
        });
    }
    hasher.finish()
}
