//! Tiles that levels still use after their tileset's image has shrunk.

use std::collections::BTreeMap;

use levelpack::TileRect;

use super::{Lowering, json};
use crate::diagnostic::{Code, Diagnostic, Place};

/// For each tileset's uid, one more than the greatest tile id that is placed.
pub(super) type TileEnds = BTreeMap<i32, u32>;

pub(super) fn tile_ends<'a>(
    levels: impl Iterator<Item = &'a json::Level>,
    defs: &[json::LayerDef],
) -> TileEnds {
    let mut ends = TileEnds::new();
    for layer in levels.flat_map(|level| level.layer_instances.iter().flatten()) {
        let of_definition =
            || defs.iter().find(|def| def.uid == layer.layer_def_uid)?.tileset_uid();
        let tiles = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles);
        let ids = tiles.filter_map(|tile| match tile.which {
            json::Which::Id(id) => Some(id),
            json::Which::At(_) => None,
        });
        if let Some(uid) = layer.tileset_uid.or_else(of_definition)
            && let Some(Ok(last)) = ids.max().map(u32::try_from)
        {
            let end = ends.entry(uid).or_default();
            *end = (last + 1).max(*end);
        }
    }
    ends
}

impl Lowering<'_> {
    /// Warns of an entity's or a field's tile that lies outside its tileset's image.
    pub(super) fn check_tile_rect(&mut self, tile: TileRect, place: impl Fn() -> Place) {
        let (tileset, rect) = (self.definitions.tileset(tile.tileset), tile.rect);
        let sheet = tileset.sheet.as_ref().filter(|sheet| sheet.image.is_some());
        if let Some([width, height]) = sheet.map(|sheet| sheet.size)
            && (u32::from(rect.x) >= width || u32::from(rect.y) >= height)
        {
            let message = format!(
                "its tile at ({}, {}) is not in tileset {:?}, which is {width} by {height}",
                rect.x, rect.y, tileset.name
            );
            self.problems.push(
                Diagnostic::warning(Code::LostTile, &place(), message)
                    .help(crate::front::lost::HELP),
            );
        }
    }
}
