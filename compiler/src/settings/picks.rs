//! What an entry of a collision list selects.

use std::fmt;

use levelpack::LayerKind;
use serde::Deserialize;

use crate::diagnostic::suggest;
use crate::model::{Definitions, LayerDef, Marks, Selector};

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a value's number or name")]
pub(super) enum Pick {
    Number(u32),
    Name(String),
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

impl Pick {
    /// A key is always text, even when it is a number.
    pub(super) fn of_key(key: &str) -> Self {
        key.parse().map_or_else(|_| Self::Name(key.into()), Self::Number)
    }

    /// What it selects in a layer, as far as the definitions tell, and the name for a group of that.
    pub(super) fn select(
        &self,
        layer: &LayerDef,
        definitions: &Definitions,
    ) -> (Vec<Selector>, String) {
        let value = layer.values.iter().find(|value| match self {
            Self::Number(number) => value.value == *number,
            Self::Name(name) => value.name == *name && !name.is_empty(),
        });
        if let Some(value) = value.filter(|value| !value.name.is_empty()) {
            let selector = if layer.values_are_flags { Selector::Bits } else { Selector::Value };
            return (vec![selector(value.value)], value.name.clone());
        }
        let has_tile = |id| definitions.tilesets.iter().any(|tileset| tileset.number(id).is_some());
        let selectors = match (self, layer.kind) {
            (Self::Name(name), _) => named(name, layer, definitions),
            (&Self::Number(number), LayerKind::Grid)
                if value.is_some() || layer.values.is_empty() && number != 0 =>
            {
                vec![Selector::Value(number)]
            }
            (&Self::Number(id), LayerKind::Tiles | LayerKind::AutoTiles) if has_tile(id) => {
                vec![Selector::TileId(id)]
            }
            _ => Vec::new(),
        };
        (selectors, self.to_string())
    }

    /// What to write instead. `of_objects` are marks that the layer's objects have.
    pub(super) fn help(
        &self,
        layer: &LayerDef,
        definitions: &Definitions,
        of_objects: &[&str],
    ) -> String {
        let Self::Name(name) = self else { return "`levelpack init` lists them".into() };
        let tilesets = definitions.tilesets.iter();
        if let Some((tileset, _)) = tile_in(name) {
            return match tilesets.clone().find(|own| own.name == tileset) {
                Some(own) => {
                    format!("tileset {tileset:?} has {} tiles, counted from 0", own.tile_count)
                }
                None => {
                    format!("for the tileset, {}", suggest(tileset, tilesets.map(|own| &*own.name)))
                }
            };
        }
        let values = layer.values.iter().map(|value| &*value.name).filter(|name| !name.is_empty());
        let spelled: Vec<String> =
            defined(layer, definitions).flat_map(|marks| marks.spellings()).collect();
        suggest(
            name,
            values.chain(of_objects.iter().copied()).chain(spelled.iter().map(|own| &**own)),
        )
    }
}

fn named(name: &str, layer: &LayerDef, definitions: &Definitions) -> Vec<Selector> {
    // A name is taken as it is first, in case it has a `=` or a `#` of its own.
    let known = [Selector::Name(name.into()), Selector::of_mark(name)]
        .into_iter()
        .find(|selector| defined(layer, definitions).any(|marks| marks.bear_out(selector)));
    let tiles = tile_in(name).into_iter().flat_map(|(tileset, id)| {
        let namesakes = definitions.tilesets.iter().filter(move |own| own.name == tileset);
        namesakes.filter_map(move |own| own.number(id)).map(Selector::Tile)
    });
    known.map_or_else(|| tiles.collect(), |known| vec![known])
}

/// The tileset and the id in a text such as `Terrain#12`.
fn tile_in(text: &str) -> Option<(&str, u32)> {
    let (tileset, id) = text.rsplit_once('#')?;
    Some((tileset, id.parse().ok()?))
}

/// The marks of all that the definitions let a layer hold.
fn defined<'a>(layer: &LayerDef, definitions: &'a Definitions) -> impl Iterator<Item = Marks<'a>> {
    let has_entities = layer.kind == LayerKind::Entities;
    let types = definitions.entities.iter().filter(move |_| has_entities);
    let tiles = definitions.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
    types
        .map(|own| Marks { names: vec![&own.name], ..Marks::default() })
        .chain(tiles.flat_map(Marks::within))
}
