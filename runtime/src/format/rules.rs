//! The stored form of the rules that pick tiles from values. The `rules` module applies them.

use super::{Span, Text};
use crate::{Color, Vec2};

/// The step in columns and rows to each neighbour of a cell, clockwise from north.
pub const DIRECTIONS: [[i32; 2]; 8] =
    [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

/// How many cells from its own a pattern may look.
pub const MAX_PATTERN_REACH: u8 = 4;

/// In [`PatternSection::tiles`], marks the last tile of a choice.
pub const ENDS_CHOICE: u32 = 1 << 31;

/// A bit for each of the [`DIRECTIONS`] in which a block joins its neighbour. `sides_of` takes the
/// step to a neighbour, and gives the sides on which that neighbour can be joined.
#[inline]
pub fn joined_sides(sides_of: impl Fn([i32; 2]) -> u8) -> u8 {
    let joins = |bit: u8, step| (sides_of(step) >> (bit ^ 4) & 1) << bit;
    (0..).zip(DIRECTIONS).fold(0, |mask, (bit, step)| mask | joins(bit, step))
}

coded! {
    /// Which lines of a rule's spacing are moved by a cell.
    pub enum Checker {
        None = 0,
        Rows = 1,
        Columns = 2,
    }

    /// Which parts of a tile's border have a colour.
    pub enum TerrainKind {
        Mixed = 0,
        Corners = 1,
        Edges = 2,
    }
}

plain! {
    /// The rules of one layer definition, in order. A rule that matches may hide the later ones.
    pub struct StoredPatterns {
        pub definition: u32,
        /// The name of the layer whose values they read.
        pub source: Text,
        /// The name of the layer whose tiles leave a cell empty, if there is one.
        pub killer: Text,
        /// For a layer that has no tileset of its own.
        pub tileset: u32,
        /// Moves the tiles of stamps, in cells.
        pub tile_pivot: Vec2,
        pub rules: Span,
        pub value_sets: Span,
        /// The groups that apply unless a level says otherwise.
        pub groups: Span,
    }

    pub struct StoredRule {
        pub tests: Span,
        pub tiles: Span,
        /// Added to the layer's seed.
        pub seed: i32,
        /// What a cell outside the source holds. With `NONE`, it fails every test.
        pub outside: u32,
        /// The rule applies in each `period`th column and row, starting at `phase`.
        pub period: [u16; 2],
        pub phase: [i16; 2],
        /// Pixels that each tile is moved by, and how many more it may be moved by at random.
        pub shift: [i16; 2],
        pub scatter: [u16; 2],
        /// The point of a stamp that lies on the cell, as a fraction of the stamp.
        pub pivot: Vec2,
        pub noise_seed: i32,
        pub noise_scale: f32,
        pub group: u32,
        /// 0 if it has no noise.
        pub noise_octaves: u8,
        /// In percent.
        pub chance: u8,
        pub checker: u8,
        /// Bit 0 if it also matches mirrored left to right, and bit 1 top to bottom.
        pub mirrors: u8,
        pub alpha: u8,
        /// Whether a choice's tiles are laid out as in the tileset, and not stacked.
        pub is_stamp: u8,
        /// Whether a match hides all later rules.
        pub is_final: u8,
        /// Whether a match that draws an opaque tile hides all later rules.
        pub may_cover: u8,
    }

    /// Requires the cell at a step from the rule's own to hold one of a set of values.
    pub struct StoredTest {
        /// Columns and rows, plus [`MAX_PATTERN_REACH`].
        pub step: [u8; 2],
        /// A row of the layer's value sets.
        pub values: u16,
    }

    pub struct StoredValueSet {
        pub listed: Span,
        /// Whether the set is every value but those.
        pub is_inverted: u32,
    }

    /// What one layer of a level adds to its definition's patterns.
    pub struct StoredSeed {
        pub layer: u32,
        pub seed: i32,
        /// The groups that apply, or nothing if they are the usual ones.
        pub groups: Span,
    }

    /// Gives each cell of a layer definition the tile that joins it to neighbours of its material.
    pub struct StoredMasks {
        pub definition: u32,
        /// Sorted by tile.
        pub materials: Span,
        /// The first is the block, whose tile depends on its neighbours.
        pub shapes: Span,
        /// A block's tile, from its material's first, for each result of [`joined_sides`].
        pub tile_of_mask: Span,
    }

    pub struct StoredMaterial {
        pub first_tile: u32,
        /// The value that paints a block of it.
        pub value: u32,
        /// Whether the material has a grid value of its own. Its saved cells hold `value`, and no
        /// other value paints it.
        pub is_special: u32,
    }

    pub struct StoredCellShape {
        pub value: u32,
        /// The first of its tiles in a material. They end where the next shape's start.
        pub first_tile: u16,
        /// The directions in which it reaches the edge of its cell.
        pub sides: u16,
    }

    /// Tiles whose corners and edges have colours, which neighbours must agree on.
    pub struct StoredTerrainSet {
        pub tileset: u32,
        pub kind: u16,
        /// Bit `n` is set if its tiles may be laid in orientation `n`. In `n`, 1 is `flip_x`, 2 is
        /// `flip_y` and 4 is `transpose`.
        pub orientations: u8,
        /// Whether a tile is turned only if no unturned one fits.
        pub prefers_upright: u8,
        /// A colour's value is one more than its row.
        pub colors: Span,
        pub tiles: Span,
    }

    pub struct StoredTerrainColor {
        pub name: Text,
        pub color: Color,
    }

    pub struct StoredTerrainTile {
        pub id: u32,
        /// In each of the [`DIRECTIONS`], a colour of its set counted from 1, or 0.
        pub colors: [u8; 8],
        /// How likely it is among the tiles that fit as well.
        pub weight: f32,
    }
}

section! {
    b"RULE" => pub struct PatternSection {
        layers: [StoredPatterns],
        rules: [StoredRule],
        tests: [StoredTest],
        /// Tile ids, choice by choice.
        tiles: [u32],
        value_sets: [StoredValueSet],
        values: [u32],
        /// Whether each group applies.
        groups: [u8],
        /// A bit for each tile number, set if the tile hides what is under it.
        opaque_tiles: [u8],
    }
}

section! {
    b"SEED" => pub struct SeedSection {
        layers: [StoredSeed],
        groups: [u8],
    }
}

section! {
    b"MASK" => pub struct MaskSection {
        layers: [StoredMasks],
        materials: [StoredMaterial],
        shapes: [StoredCellShape],
        tile_of_mask: [u8],
    }
}

section! {
    b"TERR" => pub struct TerrainSection {
        sets: [StoredTerrainSet],
        colors: [StoredTerrainColor],
        tiles: [StoredTerrainTile],
    }
}
