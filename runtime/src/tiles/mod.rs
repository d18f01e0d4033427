//! How a level stores which tile is where.
//!
//! A layer's tiles lie in planes, which are drawn one after the other. A plane holds at most one
//! tile in each cell, so a stack of tiles takes several planes. A plane is cut into chunks, and empty
//! chunks are left out. A chunk has a bit for each of its cells, and a code for each bit that is set.

mod brush;
mod slots;
mod walk;

pub use brush::{Brush, TileLook};
pub use slots::Slots;
pub(crate) use walk::{Area, Walk};

use crate::format::Span;
use crate::{Color, Part, Rect, Vec2};

/// The columns and rows of a chunk.
pub const CHUNK_SLOTS: [i32; 2] = [16, 8];

plain! {
    pub struct StoredTileLayer {
        pub planes: Span,
        pub styles: Span,
        /// Bit 0 is set if rows are drawn from the right, and bit 1 if they are drawn from the bottom.
        pub reversed: u32,
        pub brush: u32,
    }

    pub struct Plane {
        pub part: u16,
        /// How many rows its tiles lie above the base of the tall thing that they are part of.
        pub rise: u16,
        /// Some of the `Plane::` constants.
        pub flags: u32,
        /// The width in bits of each field of a code, from the lowest. The fields are the tile's
        /// number, its style, and its shift from its cell in x and in y.
        pub widths: [u8; 4],
        /// Added to the number in each code.
        pub least_number: u32,
        /// Added to the shift in each code, in pixels.
        pub least_shift: [i16; 2],
        /// The tilesets that its tiles come from.
        pub tilesets: Span,
        /// One for each row of chunks that is not empty, and one more to end the last.
        pub bands: Span,
        pub bounds: Rect,
        /// How far any tile sticks out of its cell's box, up-left and down-right.
        pub overhang: [Vec2; 2],
    }

    /// A row of chunks. Its chunks end where those of the next band start.
    pub struct Band {
        pub row: i32,
        pub first_chunk: u32,
    }

    pub struct TileChunk {
        pub column: i32,
        /// The byte at which its codes start. Chunks with the same codes share them.
        pub codes: u32,
        /// A bit for each slot, row by row.
        pub filled: [u64; 2],
    }

    /// How the tiles that share it are drawn.
    pub struct StoredStyle {
        /// The part of the tile's shift from its cell that does not fit in its code.
        pub shift: Vec2,
        /// Where the picture goes, from the tile's position.
        pub rect: Rect,
        pub color: Color,
        /// As in a quad: the orientation, and the tile's own opacity.
        pub bits: u16,
        /// How the tile's animation plays, as a `Playback`.
        pub playback: u16,
        /// Where the x axis goes as the picture turns about its middle. Zero if it does not turn.
        pub turn: Vec2,
    }
}

impl Plane {
    /// Some of its tiles are animated.
    pub const ANIMATED: u32 = 1;
    /// Some of its tiles reach past the layer's clip.
    pub const CLIPPED: u32 = 2;
    /// Its tiles may overlap each other, so it must be drawn row by row.
    pub const OVERLAPPING: u32 = 4;
    /// Some of its tiles are turned.
    pub const TURNED: u32 = 8;

    #[inline]
    pub(crate) fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    pub(crate) fn part(&self) -> Part {
        Part::from_code(self.part.into())
    }
}

section! {
    b"TILE" required = true => pub struct TileSection {
        /// One for each of the level's layers.
        layers: [StoredTileLayer],
        brushes: [Brush],
        planes: [Plane],
        styles: [StoredStyle],
        tilesets: [u32],
        bands: [Band],
        /// Band by band, and then by column.
        chunks: [TileChunk],
        /// Eight spare bytes end them, so that any code can be read as part of a `u64`.
        codes: [u8],
    }
}

impl TileSection<'_> {
    /// Whether no two layers share a plane, no two planes a band, and no two bands a chunk.
    pub(crate) fn shares_no_rows(&self) -> bool {
        Span::fit(self.layers, |layer| layer.planes, self.planes.len())
            && Span::fit(self.planes, |plane| plane.bands, self.bands.len())
            && Span::fit(self.planes, |plane| plane.tilesets, self.tilesets.len())
            && self.bands.is_sorted_by_key(|band| band.first_chunk)
    }
}
