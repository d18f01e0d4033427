//! Regroups a layer's quads by batch and by square chunk.

use levelpack::format::{Chunk, NONE, Playback, Span, StoredBatch};
use levelpack::{Cell, Quad, Rect, TextureId, Vec2};

use super::canvas::Canvas;
use super::runs::Run;
use crate::passes::extent::Extent;
use crate::passes::overlap::{self, Ties};

/// A batch lists every row of chunks from its first to its last, so a longer gap starts another.
const LONGEST_GAP: i32 = 16;

/// Where regrouping put each run: its old start, its batch and its new start.
pub(super) struct Moves(Vec<[u32; 3]>);

impl Moves {
    /// The batch and the new number of a quad.
    pub(super) fn new_place(&self, quad: u32) -> (u32, u32) {
        let [old, batch, new] = self.0[self.0.partition_point(|&[old, ..]| old <= quad) - 1];
        (batch, new + (quad - old))
    }
}

impl Canvas<'_> {
    /// Returns the layer's batches.
    pub(super) fn finish(mut self) -> (Span, Moves) {
        let runs = self.runs_by_pass();
        let mut order: Vec<_> =
            runs.iter().zip(0_u32..).map(|(run, at)| (run.pass, run.rank(), at)).collect();
        order.sort_unstable();
        let sorted: Vec<_> =
            order.into_iter().map(|(.., at)| (at as usize, &runs[at as usize])).collect();
        rearrange(&mut self.level.quads, self.first_quad, &sorted);
        rearrange(&mut self.level.sprites, self.first_quad, &sorted);

        let (first_batch, mut next) = (self.level.batches.len(), self.first_quad as u32);
        let mut moves = vec![[0; 3]; runs.len()];
        let same_batch = |(_, a): &(usize, &Run), (_, b): &(usize, &Run)| {
            (a.pass, a.key) == (b.pass, b.key) && b.chunk.y - a.chunk.y <= LONGEST_GAP
        };
        for batch in sorted.chunk_by(same_batch) {
            let number = self.level.batches.len() as u32;
            self.add_batch(batch, next);
            for &(at, run) in batch {
                moves[at] = [run.start, number, next];
                next += run.len;
            }
        }
        (Span::since(first_batch, &self.level.batches), Moves(moves))
    }

    /// The runs in the editor's order, split wherever a quad has to wait for a later pass.
    fn runs_by_pass(&mut self) -> Vec<Run> {
        let runs = std::mem::take(&mut self.runs);
        let is_at_home = |run: &Run| Extent::of(self.chunking.square(run.chunk)).holds(run.extent);
        // The usual layer has one kind of batch and no quad across a chunk's border, or only one chunk.
        if self.keys.len() <= 1 && runs.iter().all(is_at_home) || runs.is_sorted_by_key(Run::rank) {
            return runs;
        }
        let drawn = |run: &Run, quad: &Quad| self.drawn_extent(run.key, quad.rect);
        let quads = |run: &Run| &self.level.quads[run.start as usize..][..run.len as usize];
        let ranked = runs
            .iter()
            .flat_map(|run| quads(run).iter().map(move |quad| (drawn(run, quad), run.rank())));
        let whole = runs.iter().map(|run| run.extent).reduce(Extent::union).unwrap_or_default();
        let passes = overlap::passes(
            ranked,
            self.level.quads.len() - self.first_quad,
            whole,
            self.chunking.cell,
            Ties::Share,
        );

        let mut split = Vec::with_capacity(runs.len());
        for run in &runs {
            let mut start = run.start;
            for same in
                passes[start as usize - self.first_quad..][..run.len as usize].chunk_by(u32::eq)
            {
                split.push(Run { pass: same[0], start, len: same.len() as u32, ..*run });
                start += same.len() as u32;
            }
        }
        split
    }

    fn add_batch(&mut self, runs: &[(usize, &Run)], first_quad: u32) {
        let (key, level) = (self.keys[runs[0].1.key as usize], &mut *self.level);
        let first = Cell::new(
            runs.iter().map(|(_, run)| run.chunk.x).min().unwrap_or(0),
            runs[0].1.chunk.y,
        );
        let (first_row, mut next) = (level.row_starts.len(), first_quad);
        let (mut overhang, mut whole) = ([Vec2::ZERO; 2], runs[0].1.extent);
        for runs in runs.chunk_by(|(_, a), (_, b)| a.chunk == b.chunk) {
            let extent = runs.iter().fold(runs[0].1.extent, |all, (_, run)| all.union(run.extent));
            let (chunk, len) = (runs[0].1.chunk, runs.iter().map(|(_, run)| run.len).sum());
            let square: Rect = self.chunking.square(chunk);
            overhang = [
                overhang[0].max(square.min() - extent.min),
                overhang[1].max(extent.max - square.max()),
            ];
            whole = whole.union(extent);
            level
                .row_starts
                .resize(first_row + (chunk.y - first.y) as usize + 1, level.chunks.len() as u32);
            let column = chunk.x - first.x;
            level.chunks.push(Chunk {
                bounds: extent.rect(),
                column,
                quads: Span { start: next, len },
            });
            next += len;
        }
        level.row_starts.push(level.chunks.len() as u32);
        level.batches.push(StoredBatch {
            part: key.part as u32,
            texture: TextureId(NONE),
            animation: if key.playback == Playback::Still { NONE } else { key.playback as u32 },
            transform: key.transform,
            quads: Span { start: first_quad, len: next - first_quad },
            bounds: whole.rect(),
            origin: self.chunking.square(first).min(),
            chunks_per_pixel: self.chunking.per_pixel,
            overhang,
            rows: Span::since(first_row, &level.row_starts),
        });
    }
}

/// Puts the rows from `first` on in the order of `sorted`.
fn rearrange<T: Copy>(table: &mut Vec<T>, first: usize, sorted: &[(usize, &Run)]) {
    let old = table.split_off(first);
    for (_, run) in sorted {
        table.extend(&old[run.start as usize - first..][..run.len as usize]);
    }
}
