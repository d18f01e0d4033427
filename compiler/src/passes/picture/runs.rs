//! Square chunks, and runs of quads that go to the same one.

use levelpack::format::floor;
use levelpack::{Cell, Lattice, Rect, Vec2};

use crate::passes::extent::Extent;
use crate::passes::overlap::Rank;

/// A chunk is this many cells across, within the sizes below. Powers of two divide exactly.
const CHUNK_CELLS: f32 = 16.0;
const CHUNK_PIXELS: std::ops::RangeInclusive<u32> = 256..=1024;

/// Quads that are consecutive, and share their batch and their chunk.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) pass: u32,
    /// An index into the layer's batch keys.
    pub(super) key: u32,
    pub(super) chunk: Cell,
    /// In the level's quads, before regrouping.
    pub(super) start: u32,
    pub(super) len: u32,
    /// The box around the quads and their anchors.
    pub(super) extent: Extent,
}

impl Run {
    /// Coordinates are limited, so a chunk's column and row each fit 16 bits.
    pub(super) fn rank(&self) -> Rank {
        let biased = |at: i32| Rank::from((at as i16).cast_unsigned() ^ 0x8000);
        Rank::from(self.key) << 32 | biased(self.chunk.y) << 16 | biased(self.chunk.x)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Chunking {
    /// The layer's first cell, which the chunks line up with.
    pub(super) cell: Rect,
    size: f32,
    pub(super) per_pixel: f32,
}

impl Chunking {
    pub(super) fn new(lattice: &Lattice) -> Self {
        let cell = lattice.cell_rect(Cell::default());
        let size = ((cell.width.max(cell.height) * CHUNK_CELLS) as u32).next_power_of_two();
        let size = size.clamp(*CHUNK_PIXELS.start(), *CHUNK_PIXELS.end()) as f32;
        Self { cell: Rect::at(cell.min(), cell.size().max(Vec2::ONE)), size, per_pixel: 1.0 / size }
    }

    #[inline]
    pub(super) fn chunk_of(&self, point: Vec2) -> Cell {
        let scaled = (point - self.cell.min()) * self.per_pixel;
        Cell::new(floor(scaled.x), floor(scaled.y))
    }

    #[inline]
    pub(super) fn square(&self, chunk: Cell) -> Rect {
        Rect::at(
            self.cell.min() + Vec2::new(chunk.x as f32, chunk.y as f32) * self.size,
            Vec2::ONE * self.size,
        )
    }
}
