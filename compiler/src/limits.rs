//! The most that a project may ask for. `docs/limits.md` lists these.
//!
//! Each is checked before memory is reserved for what it limits.

use std::fmt;

use crate::diagnostic::{Code, Diagnostic, HELP_SEPARATOR, LIMIT_MARK, Place};
use crate::files::Unreadable;

/// A named maximum.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) most: u64,
    unit: &'static str,
    /// How to get under it.
    help: &'static str,
}

pub(crate) const FILE_BYTES: Limit =
    Limit::new(1 << 30, "bytes in a file", "split it into smaller files");
pub(crate) const IMAGE_SIDE: Limit =
    Limit::new(16_384, "pixels along a side of an image", "split it into smaller images");
pub(crate) const TEXTURE_PIXELS: Limit = Limit::new(
    1 << 28,
    "pixels in all images",
    "remove unused tilesets, split the project, or set `textures = \"external\"`",
);
pub(crate) const TILES_DEFINED: Limit = Limit::new(
    levelpack::format::MAX_TILE_NUMBER as u64 - 1,
    "tiles in all tilesets",
    "check each tileset's tile size, and remove unused tilesets",
);
pub(crate) const LOST_TILES: Limit =
    Limit::new(1 << 16, "tiles past the end of a tileset", "pick other tiles");
pub(crate) const SPRITE_FRAMES: Limit = Limit::new(
    u16::MAX as u64,
    "frames in a sprite sheet",
    "check `frame_size`, or split the sheet",
);
pub(crate) const CLIP_FRAMES: Limit = Limit::new(
    1 << 20,
    "frames in all the clips of a sprite sheet",
    "remove clips, or split the sheet",
);
pub(crate) const CLIP_MILLISECONDS: Limit =
    Limit::new(u32::MAX as u64, "milliseconds in a round of a clip", "shorten its frames");
pub(crate) const LEVELS: Limit = Limit::new(65_536, "levels", "split the project into several");
pub(crate) const NEIGHBOURS: Limit = Limit::new(
    4096,
    "levels that touch one level",
    "move the levels apart, or split the large one",
);
pub(crate) const LAYERS: Limit =
    Limit::new(1024, "layers in a level", "merge some layers, or split the level");
pub(crate) const LAYER_CELLS: Limit =
    Limit::new(1 << 24, "cells in a layer", "split the level into smaller ones");
pub(crate) const LEVEL_CELLS: Limit = Limit::new(
    1 << 26,
    "cells in all the layers of a level",
    "split the level, or remove empty layers",
);
pub(crate) const TILE_STYLES: Limit = Limit::new(
    u16::MAX as u64,
    "sizes and flips of tiles in a layer",
    "spread the tiles over several layers",
);
pub(crate) const EXPANDED_BYTES: Limit = Limit::new(
    1 << 28,
    "bytes of properties and points in a file, with defaults and templates filled in,",
    "make the classes and templates smaller, or split the map",
);
pub(crate) const COLLISION_CELLS: Limit = Limit::new(
    levelpack::merge::MOST_CELLS,
    "cells in all the collision groups of a layer",
    "list fewer areas in the settings, or split the level",
);
pub(crate) const COLLISION_POINTS: Limit = Limit::new(
    levelpack::merge::MOST_POINTS,
    "points in the collision shapes of a layer",
    "simplify the tiles' shapes, set `whole_tiles = true`, or split the level",
);
pub(crate) const LEVEL_QUADS: Limit =
    Limit::new(1 << 24, "quads in a level", "split the level into smaller ones");
pub(crate) const REPEATS: Limit = Limit::new(
    1 << 20,
    "repeats of pictures in a level",
    "repeat a larger picture, or cover less with it",
);
pub(crate) const SEGMENT_BYTES: Limit = Limit::new(
    levelpack::format::MAX_SEGMENT_BYTES as u64 - (1 << 20),
    "bytes in one level or texture",
    "split the level or the image",
);
pub(crate) const NESTING: Limit = Limit::new(
    64,
    "levels of nesting",
    "flatten the groups or properties that are inside each other",
);

/// How far from its level's corner anything may lie. An `f32` still has eighths of a pixel there.
pub(crate) const LEVEL_PIXELS: f32 = (1 << 20) as f32;
/// How far from its world's origin a level may lie. An `f32` still has whole pixels there.
pub(crate) const WORLD_PIXELS: f32 = ((1 << 24) - 1) as f32;

impl Limit {
    pub(crate) const fn new(most: u64, unit: &'static str, help: &'static str) -> Self {
        Self { most, unit, help }
    }

    pub(crate) fn allows(self, amount: u64) -> bool {
        amount <= self.most
    }

    pub(crate) fn check(self, amount: u64, place: &Place) -> Result<(), Diagnostic> {
        if self.allows(amount) { Ok(()) } else { Err(self.refusal(amount, place)) }
    }

    pub(crate) fn refusal(self, amount: u64, place: &Place) -> Diagnostic {
        Diagnostic::error(Code::PastLimit, place, self.complaint(amount)).help(self.help)
    }

    /// The refusal of a whole file.
    pub(crate) fn too_large(self, amount: u64) -> Unreadable {
        Unreadable::because(format_args!("is too large: {}", self.complaint(amount)), self.help)
            .with_code(Code::PastLimit)
    }

    /// The refusal as one text, for a parser whose errors hold nothing else. A [`Diagnostic`] that
    /// is made from the text gets the code and the help line back.
    pub(crate) fn excess(self, amount: u64) -> impl fmt::Display {
        format!("{}{HELP_SEPARATOR}{}{LIMIT_MARK}", self.complaint(amount), self.help)
    }

    fn complaint(self, amount: u64) -> String {
        format!("{amount} {} is past the limit of {}", self.unit, self.most)
    }
}
