//! Picks cells by their value or by their tiles.

use levelpack::scene::{matching_field, names_match};
use levelpack::{Definitions, Layer, LayerDef, TileData, Value};

use crate::warnings::missing;

/// Which cells a registration is for. Names match whatever their case, spaces and punctuation.
#[derive(Clone, Debug)]
#[must_use]
pub struct Cells {
    layer: Option<String>,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    AnyValue,
    Value(u32),
    ValueName(String),
    Tag(String),
    Property { name: String, value: Option<String> },
    Tile(fn(TileData) -> bool),
}

impl Cells {
    /// The cells of a grid that are not empty.
    pub fn with_any_value() -> Self {
        Self::with(Test::AnyValue)
    }

    /// The cells of a grid that hold this value.
    pub fn with_value(value: u32) -> Self {
        Self::with(Test::Value(value))
    }

    /// The cells of a grid whose value has this name in the editor.
    pub fn with_value_named(name: &str) -> Self {
        Self::with(Test::ValueName(name.to_owned()))
    }

    /// The cells with a tile that has this enum tag in LDtk, or this class in Tiled.
    pub fn with_tag(tag: &str) -> Self {
        Self::with(Test::Tag(tag.to_owned()))
    }

    /// The cells with a tile that has a property. `"ground=ice"` asks for one value of it, and
    /// `"ground"` for any value but `false`.
    pub fn with_property(property: &str) -> Self {
        let mut parts = property.splitn(2, '=').map(|part| part.trim().to_owned());
        Self::with(Test::Property { name: parts.next().unwrap_or_default(), value: parts.next() })
    }

    /// The cells with a tile that passes a test, such as `|tile| tile.custom_data().is_some()`.
    pub fn with_tile(test: fn(TileData) -> bool) -> Self {
        Self::with(Test::Tile(test))
    }

    /// The same, only in the layers of this name.
    pub fn in_layer(self, name: &str) -> Self {
        Self { layer: Some(name.to_owned()), ..self }
    }

    fn with(test: Test) -> Self {
        Self { layer: None, test }
    }

    pub(super) fn are_in(&self, layer: &str) -> bool {
        self.layer.as_ref().is_none_or(|wanted| names_match(wanted, layer))
    }

    pub(crate) fn go_by_tiles(&self) -> bool {
        matches!(self.test, Test::Tag(_) | Test::Property { .. } | Test::Tile(_))
    }

    pub(crate) fn have_value(&self, layer: Layer, value: u32) -> bool {
        match &self.test {
            Test::AnyValue => value != 0,
            Test::Value(wanted) => value == *wanted,
            Test::ValueName(wanted) => {
                let named =
                    layer.definition().and_then(|it| it.values().find(|it| it.value == value));
                named.and_then(|it| it.name).is_some_and(|name| names_match(name, wanted))
            }
            _ => false,
        }
    }

    pub(crate) fn have_tile(&self, tile: TileData) -> bool {
        match &self.test {
            Test::Tag(wanted) => tile.tags().any(|tag| names_match(tag, wanted)),
            Test::Property { name, value: wanted } => {
                match (matching_field(tile.fields(), name).map(|field| field.value()), wanted) {
                    (Some(value), Some(wanted)) => {
                        value.text().is_some_and(|text| text.to_string() == *wanted)
                    }
                    (value, _) => !matches!(value, None | Some(Value::Null | Value::Bool(false))),
                }
            }
            Test::Tile(test) => test(tile),
            _ => false,
        }
    }

    /// Says what a pack lacks, if it can have no such cell.
    pub(super) fn lack_in(&self, definitions: Definitions) -> Option<String> {
        let layers = definitions.layers();
        if let Some(layer) = &self.layer
            && let lack @ Some(_) = missing("layer", layer, layers.clone().map(LayerDef::name))
        {
            return lack;
        }
        let values = layers.filter(|layer| self.are_in(layer.name())).flat_map(LayerDef::values);
        let tiles = all_tiles(definitions);
        match &self.test {
            Test::Value(wanted) if *wanted != 0 => {
                let has_it = values.map(|it| it.value).any(|value| value == *wanted);
                (!has_it).then(|| format!("the pack has no grid value {wanted}"))
            }
            Test::ValueName(name) => missing("grid value", name, values.filter_map(|it| it.name)),
            Test::Tag(tag) => missing("tile tag or class", tag, tiles.flat_map(TileData::tags)),
            Test::Property { name, value } => {
                let fields = tiles.clone().flat_map(|tile| tile.fields().iter());
                missing("tile property", name, fields.map(|field| field.name())).or_else(|| {
                    let value = value.as_deref().unwrap_or("true");
                    let has_it = tiles.into_iter().any(|tile| self.have_tile(tile));
                    (!has_it).then(|| format!("the pack has no tile whose {name:?} is {value:?}"))
                })
            }
            _ => None,
        }
    }
}

pub(super) fn all_tiles(
    definitions: Definitions<'_>,
) -> impl Iterator<Item = TileData<'_>> + Clone {
    definitions.tilesets().flat_map(|set| (0..set.tile_count()).filter_map(move |id| set.tile(id)))
}
