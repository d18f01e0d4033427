//! The section that finds a tile's picture in one step.

use levelpack::format::{AtlasSection, PictureKind};
use rustc_hash::FxHashMap;

use super::segment::SegmentWriter;
use crate::model::Definitions;
use crate::passes::atlas::Atlas;

/// Stands for the kind of a tile that the section does not have.
const NO_KIND: u16 = u16::MAX;

/// Returns the tiles that it leaves out, whose pieces must be listed elsewhere.
pub(super) fn write(
    atlas: &Atlas,
    definitions: &Definitions,
    writer: &mut SegmentWriter,
) -> Vec<u32> {
    let (mut kinds, mut known, mut left_out) = (Vec::new(), FxHashMap::default(), Vec::new());
    let mut describe = |number: u32| {
        let [piece] = atlas.pieces(number) else { return None };
        let (texture, source) = (piece.texture, piece.source);
        let kind = PictureKind { texture, size: [source.width, source.height] };
        let row = *known.entry(kind).or_insert_with(|| {
            kinds.push(kind);
            kinds.len() - 1
        });
        (row < NO_KIND.into()).then_some((row as u16, [source.x, source.y]))
    };
    let tiles = (0..atlas.tile_count()).map(|number| {
        describe(number).unwrap_or_else(|| {
            left_out.push(number);
            (NO_KIND, [0; 2])
        })
    });
    let (tile_kinds, tile_corners): (Vec<_>, Vec<_>) = tiles.unzip();
    kinds.truncate(NO_KIND.into());
    writer.add(&AtlasSection {
        tile_kinds: &tile_kinds,
        tile_corners: &tile_corners,
        kinds: &kinds,
        tileset_textures: &atlas.tileset_textures,
        looks: &Vec::from_iter(definitions.tilesets.iter().map(|tileset| tileset.look)),
        texture_lists: &atlas.texture_lists,
    });
    left_out
}
