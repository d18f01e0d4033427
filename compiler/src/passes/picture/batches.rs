//! Regroups a layer's quads by batch and by square chunk.

use levelpack::format::{Chunk, Span, StoredBatch, floor};
use levelpack::{Cell, Lattice, Quad, Rect, Vec2};

use super::canvas::{Canvas, Slot};
use super::overlap::{self, Rank};

/// A chunk is this many cells across, within the sizes below. Powers of two divide exactly.
const CHUNK_CELLS: f32 = 16.0;
const CHUNK_PIXELS: std::ops::RangeInclusive<u32> = 256..=1024;
/// A batch lists every row of chunks from its first to its last, so a longer gap starts another.
const LONGEST_GAP: i32 = 16;

/// Quads that were consecutive and stay so.
struct Run {
    pass: u32,
    key: u32,
    chunk: Cell,
    /// Counted from the layer's first quad, in the editor's order.
    start: u32,
    len: u32,
}

/// Where regrouping put each run: its old start, its batch and its new start, sorted by the first.
pub(super) struct Moves(Vec<[u32; 3]>);

impl Moves {
    /// The batch and the new number of a quad.
    pub(super) fn new_place(&self, quad: u32) -> (u32, u32) {
        let [old, batch, new] = self.0[self.0.partition_point(|&[old, ..]| old <= quad) - 1];
        (batch, new + (quad - old))
    }
}

#[derive(Clone, Copy)]
struct Chunking {
    origin: Vec2,
    size: f32,
}

impl Chunking {
    #[inline]
    fn chunk_of(self, point: Vec2) -> Cell {
        let scaled = (point - self.origin) * (1.0 / self.size);
        Cell::new(floor(scaled.x), floor(scaled.y))
    }

    #[inline]
    fn square(self, chunk: Cell) -> Rect {
        Rect::at(
            self.origin + Vec2::new(chunk.x as f32, chunk.y as f32) * self.size,
            Vec2::ONE * self.size,
        )
    }
}

/// Coordinates are limited, so a chunk's column and row each fit 16 bits.
fn rank(key: u32, chunk: Cell) -> Rank {
    let biased = |at: i32| Rank::from((at as i16).cast_unsigned() ^ 0x8000);
    Rank::from(key) << 32 | biased(chunk.y) << 16 | biased(chunk.x)
}

impl Canvas<'_> {
    /// Returns the layer's batches.
    pub(super) fn finish(mut self, lattice: &Lattice) -> (Span, Moves) {
        let cell = lattice.cell_rect(Cell::default());
        let size = ((cell.width.max(cell.height) * CHUNK_CELLS) as u32).next_power_of_two();
        let size = size.clamp(*CHUNK_PIXELS.start(), *CHUNK_PIXELS.end()) as f32;
        let chunking = Chunking { origin: cell.min(), size };
        let old = self.level.quads.split_off(self.first_quad);
        let mut runs = self.runs(&old, chunking, cell.size().max(Vec2::ONE));
        runs.sort_by_key(|run| (run.pass, rank(run.key, run.chunk)));

        let (first_batch, mut moves) = (self.level.batches.len(), Vec::with_capacity(runs.len()));
        let same_batch = |a: &Run, b: &Run| {
            (a.pass, a.key) == (b.pass, b.key) && b.chunk.y - a.chunk.y <= LONGEST_GAP
        };
        for batch in runs.chunk_by(same_batch) {
            self.add_batch(batch, &old, chunking, &mut moves);
        }
        moves.sort_unstable();
        (Span::since(first_batch, &self.level.batches), Moves(moves))
    }

    /// Where a quad is drawn, after any transform.
    #[inline]
    fn bounds(&self, quad: &Quad, slot: &Slot) -> Rect {
        match self.level.transforms.get(self.keys[slot.key as usize].transform as usize) {
            Some(transform) => {
                Rect::around(quad.rect.corners().map(|corner| transform.apply(corner)))
            }
            None => quad.rect,
        }
    }

    fn runs(&self, quads: &[Quad], chunking: Chunking, cell_size: Vec2) -> Vec<Run> {
        let placed = quads.iter().zip(&self.slots).map(|(quad, slot)| {
            (self.bounds(quad, slot), slot.key, chunking.chunk_of(slot.anchor))
        });
        // The usual layer: one texture, and no tile across a chunk's border.
        let is_tidy = self.keys.len() <= 1
            && placed.clone().all(|(rect, _, chunk)| {
                chunking.square(chunk).union(rect) == chunking.square(chunk)
            });
        let ranked = placed.clone().map(|(rect, key, chunk)| (rect, rank(key, chunk)));
        let passes =
            if is_tidy { Vec::new() } else { overlap::passes(ranked, chunking.origin, cell_size) };

        let mut runs: Vec<Run> = Vec::new();
        for (start, slot) in (0..).zip(&self.slots) {
            let (key, chunk) = (slot.key, chunking.chunk_of(slot.anchor));
            let pass = passes.get(start as usize).copied().unwrap_or(0);
            match runs.last_mut() {
                Some(run) if (run.pass, run.key, run.chunk) == (pass, key, chunk) => run.len += 1,
                _ => runs.push(Run { pass, key, chunk, start, len: 1 }),
            }
        }
        runs
    }

    fn add_batch(
        &mut self,
        runs: &[Run],
        old: &[Quad],
        chunking: Chunking,
        moves: &mut Vec<[u32; 3]>,
    ) {
        let first =
            Cell::new(runs.iter().map(|run| run.chunk.x).min().unwrap_or(0), runs[0].chunk.y);
        let (first_quad, first_row) = (self.level.quads.len(), self.level.row_starts.len());
        let first_chunk = self.level.chunks.len();
        let mut overhang = [Vec2::ZERO; 2];
        for runs in runs.chunk_by(|a, b| a.chunk == b.chunk) {
            let (chunk, start) = (runs[0].chunk, self.level.quads.len());
            // Anchors count, so that a cell's tiles are found even when drawn elsewhere.
            let anchor = self.slots[runs[0].start as usize].anchor;
            let (mut min, mut max) = (anchor, anchor);
            for run in runs {
                let range = run.start as usize..(run.start + run.len) as usize;
                for (quad, slot) in old[range.clone()].iter().zip(&self.slots[range.clone()]) {
                    let rect = self.bounds(quad, slot);
                    (min, max) = (
                        min.min(rect.min()).min(slot.anchor),
                        max.max(rect.max()).max(slot.anchor),
                    );
                }
                moves.push([
                    self.first_quad as u32 + run.start,
                    self.level.batches.len() as u32,
                    self.next_quad(),
                ]);
                self.level.quads.extend_from_slice(&old[range]);
            }
            let (square, level) = (chunking.square(chunk), &mut *self.level);
            overhang = [overhang[0].max(square.min() - min), overhang[1].max(max - square.max())];
            level
                .row_starts
                .resize(first_row + (chunk.y - first.y) as usize + 1, level.chunks.len() as u32);
            let (column, quads) = ((chunk.x - first.x) as u32, Span::since(start, &level.quads));
            level.chunks.push(Chunk { bounds: Rect::at(min, max - min), column, quads });
        }
        let (key, level) = (self.keys[runs[0].key as usize], &mut *self.level);
        level.row_starts.push(level.chunks.len() as u32);
        let bounds =
            level.chunks[first_chunk..].iter().map(|chunk| chunk.bounds).reduce(Rect::union);
        level.batches.push(StoredBatch {
            part: key.part as u32,
            texture: key.texture,
            animation: key.animation,
            transform: key.transform,
            quads: Span::since(first_quad, &level.quads),
            bounds: bounds.unwrap_or_default(),
            origin: chunking.square(first).min(),
            chunks_per_pixel: 1.0 / chunking.size,
            overhang,
            rows: Span::since(first_row, &level.row_starts),
        });
    }
}
