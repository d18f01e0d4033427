//! What the passes need to know of each tile, found in one step.

use crate::model::{Definitions, TileNumber};

pub(crate) struct TileIndex {
    families: Vec<Family>,
    has_shapes: Vec<bool>,
}

/// Tiles of different families are stored apart, where their order allows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Family {
    pub(super) is_animated: bool,
    pub(super) tileset: u32,
}

impl TileIndex {
    pub(crate) fn new(definitions: &Definitions) -> Self {
        let (mut families, mut has_shapes) = (Vec::new(), Vec::new());
        for (own, tileset) in definitions.tilesets.iter().zip(0..) {
            let first = families.len();
            families
                .resize(first + own.tile_count as usize, Family { is_animated: false, tileset });
            has_shapes.resize(families.len(), false);
            for (&id, tile) in &own.tiles {
                families[first + id as usize].is_animated = !tile.frames.is_empty();
                has_shapes[first + id as usize] = !tile.colliders.is_empty();
            }
        }
        Self { families, has_shapes }
    }

    #[inline]
    pub(super) fn family(&self, number: TileNumber) -> Family {
        self.families[number.0 as usize]
    }

    #[inline]
    pub(super) fn has_shapes(&self, number: TileNumber) -> bool {
        self.has_shapes[number.0 as usize]
    }
}
