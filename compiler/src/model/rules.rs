//! Rules that pick tiles from values, which a game applies again where it changes a level.

use levelpack::format::rules::{
    StoredCellShape, StoredRule, StoredTerrainTile, StoredTest, TerrainKind,
};
use levelpack::{Color, TilesetId, Vec2};
use serde::Serialize;

use super::{Definitions, TileNumber, as_bytes};
use crate::hash;

/// The rules of a layer definition. Terrain belongs to tilesets instead.
#[derive(Debug, Serialize)]
pub(crate) enum Rules {
    Patterns(Patterns),
    Masks(Masks),
}

/// Rules that are tried in order on the values around each cell.
#[derive(Debug, Serialize)]
pub(crate) struct Patterns {
    /// The name of the layer whose values they read.
    pub(crate) source: String,
    /// The name of the layer whose tiles leave a cell empty.
    pub(crate) killer: Option<String>,
    /// For a layer that has none of its own.
    #[serde(with = "as_bytes")]
    pub(crate) tileset: TilesetId,
    #[serde(with = "as_bytes")]
    pub(crate) tile_pivot: Vec2,
    /// Whether each group of rules applies, unless a level says otherwise.
    pub(crate) groups: Vec<bool>,
    pub(crate) value_sets: Vec<ValueSet>,
    pub(crate) rules: Vec<Pattern>,
}

#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct ValueSet {
    pub(crate) listed: Vec<u32>,
    /// Whether the set is every value but those.
    pub(crate) is_inverted: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Pattern {
    /// All but the spans of its tests and tiles.
    #[serde(with = "as_bytes")]
    pub(crate) terms: StoredRule,
    #[serde(serialize_with = "hash::plain_list")]
    pub(crate) tests: Vec<StoredTest>,
    /// The tile ids of each choice. None is empty.
    pub(crate) choices: Vec<Vec<u32>>,
}

/// What a layer of a level adds to its definition's patterns.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PatternSeed {
    pub(crate) seed: i32,
    /// Whether each group applies. It is empty if the usual ones do.
    pub(crate) groups: Vec<bool>,
}

/// Rules that join each block to its neighbours of the same material.
#[derive(Debug, Serialize)]
pub(crate) struct Masks {
    pub(crate) materials: Vec<Material>,
    /// The first is the block.
    #[serde(serialize_with = "hash::plain_list")]
    pub(crate) shapes: Vec<StoredCellShape>,
    #[serde(serialize_with = "hash::plain_list")]
    pub(crate) tile_of_mask: &'static [u8],
}

#[derive(Debug, Serialize)]
pub(crate) struct Material {
    #[serde(with = "as_bytes")]
    pub(crate) tileset: TilesetId,
    /// The value that paints a block of it.
    pub(crate) value: u32,
    /// Whether its saved cells hold that value too, and no other value paints it.
    pub(crate) is_special: bool,
}

/// Tiles whose corners and edges have colours.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct TerrainSet {
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) kind: TerrainKind,
    /// A bit for each orientation in which its tiles may be laid.
    pub(crate) orientations: u8,
    pub(crate) prefers_upright: bool,
    pub(crate) colors: Vec<TerrainColor>,
    #[serde(serialize_with = "hash::plain_list")]
    pub(crate) tiles: Vec<StoredTerrainTile>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct TerrainColor {
    pub(crate) name: String,
    #[serde(with = "as_bytes")]
    pub(crate) color: Color,
}

impl Rules {
    pub(crate) fn tilesets_mut(&mut self) -> Vec<&mut TilesetId> {
        match self {
            Self::Patterns(patterns) => vec![&mut patterns.tileset],
            Self::Masks(masks) => masks.materials.iter_mut().map(|own| &mut own.tileset).collect(),
        }
    }
}

impl Patterns {
    /// The tiles that they can draw from a tileset.
    pub(crate) fn tiles(&self, tileset: &super::Tileset) -> impl Iterator<Item = TileNumber> {
        let ids = self.rules.iter().flat_map(|rule| rule.choices.iter().flatten());
        ids.filter_map(|&id| tileset.number(id))
    }
}

impl Definitions {
    /// The tiles that any rules can draw, but for layers that swap their tileset for another.
    pub(crate) fn tiles_of_rules(&self) -> Vec<TileNumber> {
        let mut tiles = Vec::new();
        for rules in self.layers.iter().flat_map(|layer| &layer.rules) {
            match rules {
                Rules::Patterns(patterns) => {
                    tiles.extend(patterns.tiles(self.tileset(patterns.tileset)))
                }
                Rules::Masks(masks) => {
                    for tileset in masks.materials.iter().map(|own| self.tileset(own.tileset)) {
                        tiles.extend((0..tileset.tile_count).filter_map(|id| tileset.number(id)));
                    }
                }
            }
        }
        for tileset in &self.tilesets {
            let terrain = tileset.terrains.iter().flat_map(|set| &set.tiles);
            tiles.extend(terrain.filter_map(|tile| tileset.number(tile.id)));
        }
        tiles
    }
}
