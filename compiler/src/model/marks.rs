//! What the lists of a collision rule pick things by.

use std::fmt;

use super::{Art, Definitions, Entity, Field, TileInfo, TileNumber, Value};

/// A longer text is content, and nobody would pick by it.
const LONGEST_VALUE: usize = 32;

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) enum Selector {
    /// Cells that hold this value. 0 selects the empty ones.
    Value(u32),
    /// Cells whose value has one of these bits.
    Bits(u32),
    /// Tiles with this id in their tileset.
    TileId(u32),
    /// This very tile.
    Tile(TileNumber),
    /// Whatever has this tag, class, type or name.
    Name(String),
    /// Whatever has a field of this name, whose value reads as this text. A dot leads to a member.
    Property { name: String, value: String },
}

impl Selector {
    /// Reads `name=value` as a property, and anything else as a name.
    pub(crate) fn of_mark(text: &str) -> Self {
        match text.split_once('=') {
            Some((name, value)) => {
                Self::Property { name: name.trim().into(), value: value.trim().into() }
            }
            None => Self::Name(text.into()),
        }
    }
}

/// Everything that a list can pick a tile, a shape or an entity by.
#[derive(Default)]
pub(crate) struct Marks<'a> {
    pub(crate) names: Vec<&'a str>,
    pub(crate) fields: &'a [Field],
    /// Its number, and its id in its tileset.
    pub(crate) tile: Option<(TileNumber, u32)>,
}

impl<'a> Marks<'a> {
    pub(crate) fn of_tile(number: TileNumber, definitions: &'a Definitions) -> Self {
        let own = definitions.tile_info(number).map(Self::of_info).unwrap_or_default();
        Self { tile: Some((number, definitions.tile(number).1)), ..own }
    }

    fn of_info(info: &'a TileInfo) -> Self {
        Self {
            names: info.tags.iter().map(|tag| &**tag).collect(),
            fields: &info.fields,
            tile: None,
        }
    }

    /// Those of a tile, and of each of its shapes.
    pub(crate) fn within(info: &'a TileInfo) -> impl Iterator<Item = Self> {
        [Self::of_info(info)].into_iter().chain(info.colliders.iter().map(|own| own.marks()))
    }

    pub(crate) fn of_entity(entity: &'a Entity, definitions: &'a Definitions) -> Self {
        let tile = match entity.art {
            Some(Art::Tile(number)) => Some((number, definitions.tile(number).1)),
            _ => None,
        };
        let names = [&*definitions.entity(entity.definition).name, &entity.label];
        let names = names.into_iter().filter(|name| !name.is_empty()).collect();
        Self { names, fields: &entity.fields, tile }
    }

    pub(crate) fn match_with(&self, selector: &Selector) -> bool {
        match selector {
            Selector::Value(_) | Selector::Bits(_) => false,
            Selector::TileId(wanted) => self.tile.is_some_and(|(_, id)| id == *wanted),
            Selector::Tile(wanted) => self.tile.is_some_and(|(number, _)| number == *wanted),
            Selector::Name(wanted) => self.names.contains(&&**wanted),
            Selector::Property { name, value } => {
                find(self.fields, name).is_some_and(|own| reads_as(own, value))
            }
        }
    }

    /// Whether the selector is spelled right: it matches, or would if a box were ticked.
    pub(crate) fn bear_out(&self, selector: &Selector) -> bool {
        self.match_with(selector)
            || matches!(selector, Selector::Property { name, value }
                if value.parse::<bool>().is_ok() && matches!(find(self.fields, name), Some(Value::Bool(_))))
    }

    /// Each name and property, as a list would have it.
    pub(crate) fn spellings(&self) -> Vec<String> {
        let mut all: Vec<String> = self.names.iter().map(|&name| name.into()).collect();
        self.fields.iter().for_each(|field| spell(&field.name, &field.value, &mut all));
        all
    }
}

fn find<'a>(fields: &'a [Field], path: &str) -> Option<&'a Value> {
    fields.iter().find_map(|field| match (path.strip_prefix(&*field.name)?, &field.value) {
        ("", value) => Some(value),
        (rest, Value::Struct(members)) => find(members, rest.strip_prefix('.')?),
        _ => None,
    })
}

/// A list reads as each of its elements.
fn reads_as(value: &Value, text: &str) -> bool {
    match value {
        Value::Bool(own) => text.parse() == Ok(*own),
        Value::Int(own) => text.parse() == Ok(*own),
        Value::Float(own) => text.parse() == Ok(*own),
        Value::String(own) | Value::Enum(own) => own == text,
        Value::Array(elements) => elements.iter().any(|element| reads_as(element, text)),
        _ => false,
    }
}

fn spell(name: &str, value: &Value, all: &mut Vec<String>) {
    let text: &dyn fmt::Display = match value {
        Value::Bool(own) => own,
        Value::Int(own) => own,
        Value::Float(own) => own,
        Value::String(own) | Value::Enum(own) if (1..=LONGEST_VALUE).contains(&own.len()) => own,
        Value::Array(elements) => {
            let plain = elements.iter().filter(|element| !matches!(element, Value::Struct(_)));
            return plain.for_each(|element| spell(name, element, all));
        }
        Value::Struct(members) => {
            return members
                .iter()
                .for_each(|own| spell(&format!("{name}.{}", own.name), &own.value, all));
        }
        _ => return,
    };
    all.push(format!("{name}={text}"));
}
