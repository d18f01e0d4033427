//! The rules of the layers that have cells, which an edited level follows.

use std::collections::BTreeSet;

use levelpack::LayerKind;
use levelpack::merge::RuleTables;
use rustc_hash::FxHashMap;

use crate::hash;
use crate::model::{CollisionRule, Definitions, Selector, TileNumber};
use crate::write::segment::SegmentWriter;

pub(crate) fn write_rules(definitions: &Definitions, writer: &mut SegmentWriter) {
    let (mut tables, mut known) = (RuleTables::default(), FxHashMap::default());
    // A layer in which no tile has shapes has no rule, but an edit may place one that has.
    let mut tiles = definitions.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
    let of_shapes = tiles
        .any(|tile| !tile.colliders.is_empty())
        .then(|| CollisionRule { with_parallax: false, ..<_>::default() });
    for (row, layer) in definitions.layers.iter().enumerate() {
        let rule = match layer.kind {
            LayerKind::Tiles => layer.collision.as_ref().or(of_shapes.as_ref()),
            LayerKind::Grid | LayerKind::AutoTiles => layer.collision.as_ref(),
            _ => None,
        };
        let Some(rule) = rule else { continue };
        let cells = rule.of_cells();
        let heeds_tiles = cells.heeds_tiles(layer.kind == LayerKind::Grid);
        let number = *known.entry((hash::of_serialized(rule), heeds_tiles)).or_insert_with(|| {
            let numbers =
                if heeds_tiles { special_tiles(rule, definitions) } else { BTreeSet::new() };
            let described = |own: TileNumber| {
                (own.0, definitions.picture_size(own), rule.of_tile(own, definitions))
            };
            tables.add((&cells, rule.body, rule.with_parallax), numbers.into_iter().map(described))
        });
        tables.assign(row, number);
    }
    writer.add(&tables.section());
}

/// The tiles that may have shapes, or that a list may pick.
fn special_tiles(rule: &CollisionRule, definitions: &Definitions) -> BTreeSet<TileNumber> {
    let mut numbers = BTreeSet::new();
    for tileset in &definitions.tilesets {
        let described = tileset
            .tiles
            .iter()
            .filter(|(_, tile)| !rule.roles.is_empty() || !tile.colliders.is_empty());
        numbers.extend(described.filter_map(|(&id, _)| tileset.number(id)));
        numbers.extend(rule.roles.iter().filter_map(|(selector, _)| match *selector {
            Selector::TileId(id) => tileset.number(id),
            Selector::Tile(number) => Some(number),
            _ => None,
        }));
    }
    numbers
}
