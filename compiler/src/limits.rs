//! The most that a project may ask for. `docs/limits.md` lists these.
//!
//! Each is checked before memory is reserved for what it limits.

use std::fmt;

use crate::diagnostic::{Diagnostic, Place};

/// A named maximum.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) most: u64,
    unit: &'static str,
}

pub(crate) const FILE_BYTES: Limit = Limit { most: 1 << 30, unit: "bytes in a file" };
pub(crate) const IMAGE_SIDE: Limit =
    Limit { most: 16_384, unit: "pixels along a side of an image" };
pub(crate) const TEXTURE_PIXELS: Limit = Limit { most: 1 << 28, unit: "pixels in all images" };
pub(crate) const TILES_DEFINED: Limit =
    Limit { most: levelpack::format::MAX_TILE_NUMBER as u64 - 1, unit: "tiles in all tilesets" };
pub(crate) const LEVELS: Limit = Limit { most: 65_536, unit: "levels" };
pub(crate) const NEIGHBOURS: Limit = Limit { most: 4096, unit: "levels that touch one level" };
pub(crate) const LAYERS: Limit = Limit { most: 1024, unit: "layers in a level" };
pub(crate) const LAYER_CELLS: Limit = Limit { most: 1 << 24, unit: "cells in a layer" };
pub(crate) const LEVEL_CELLS: Limit =
    Limit { most: 1 << 26, unit: "cells in all the layers of a level" };
pub(crate) const TILE_STYLES: Limit =
    Limit { most: u16::MAX as u64, unit: "sizes and flips of tiles in a layer" };
pub(crate) const EXPANDED_BYTES: Limit = Limit {
    most: 1 << 28,
    unit: "bytes of properties and points in a file, with defaults and templates filled in,",
};
pub(crate) const COLLISION_CELLS: Limit =
    Limit { most: 1 << 28, unit: "cells in all the collision groups of a layer" };
pub(crate) const COLLISION_POINTS: Limit =
    Limit { most: 1 << 24, unit: "points in the collision shapes of a layer" };
pub(crate) const LEVEL_QUADS: Limit = Limit { most: 1 << 24, unit: "quads in a level" };
pub(crate) const REPEATS: Limit = Limit { most: 1 << 20, unit: "repeats of pictures in a level" };
pub(crate) const SEGMENT_BYTES: Limit = Limit {
    most: levelpack::format::MAX_SEGMENT_BYTES as u64 - (1 << 20),
    unit: "bytes in one level or texture",
};
pub(crate) const NESTING: Limit = Limit { most: 64, unit: "levels of nesting" };

/// How far from its level's corner anything may lie. An `f32` still has eighths of a pixel there.
pub(crate) const LEVEL_PIXELS: f32 = (1 << 20) as f32;
/// How far from its world's origin a level may lie. An `f32` still has whole pixels there.
pub(crate) const WORLD_PIXELS: f32 = ((1 << 24) - 1) as f32;

impl Limit {
    /// For a limit that only one editor's format has.
    pub(crate) const fn new(most: u64, unit: &'static str) -> Self {
        Self { most, unit }
    }

    pub(crate) fn allows(self, amount: u64) -> bool {
        amount <= self.most
    }

    pub(crate) fn check(self, amount: u64, place: &Place) -> Result<(), Diagnostic> {
        if self.allows(amount) {
            Ok(())
        } else {
            Err(Diagnostic::error(place, self.excess(amount)))
        }
    }

    pub(crate) fn excess(self, amount: u64) -> impl fmt::Display {
        format!("{amount} {} is past the limit of {}", self.unit, self.most)
    }
}
