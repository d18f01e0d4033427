//! Free-form quads: backgrounds, image layers and the pictures of entities. In format 1, tiles are
//! free-form quads too.

use super::Playback;
use crate::format::{NONE, Span, from_key};
use crate::{Affine, Camera, Layer, Quad, Rect, TextureId, Vec2};

plain! {
    /// Quads that share a part, a transform and an animation, sorted into square chunks.
    pub struct StoredBatch {
        pub part: u32,
        /// Only format 1 has one.
        pub texture: TextureId,
        /// `NONE` if the quads are still, and otherwise a `Playback`. In format 1 it is the number of
        /// the animated tile that all the quads show.
        pub animation: u32,
        pub transform: u32,
        pub quads: Span,
        pub bounds: Rect,
        /// Where the chunks of the first row and column start.
        pub origin: Vec2,
        pub chunks_per_pixel: f32,
        /// How far any chunk's bounds stick out of its square, up-left and down-right.
        pub overhang: [Vec2; 2],
        /// A span of `row_starts`. It has an entry for each row of chunks, and a final one that
        /// ends the last row.
        pub rows: Span,
    }

    pub struct Chunk {
        pub bounds: Rect,
        pub column: i32,
        pub quads: Span,
    }
}

section! {
    b"DRAW" => pub struct DrawSection {
        batches: [StoredBatch],
        transforms: [Affine],
        row_starts: [u32],
        /// Row by row, then by column. Empty chunks are left out.
        chunks: [Chunk],
        quads: [Quad],
    }
}

section! {
    b"SPRT" required = true => pub struct SpriteSection {
        /// The sprite that each quad shows a part of, or `NONE` for plain colour.
        numbers: [u32],
    }
}

impl StoredBatch {
    pub(super) fn playback(&self) -> Playback {
        if self.animation == NONE { Playback::Still } else { Playback::from_code(self.animation) }
    }

    pub(super) fn chunks<'a>(&self, tables: &DrawSection<'a>) -> &'a [Chunk] {
        match *self.rows.of(tables.row_starts) {
            [first, .., end] => Span::between(first, end).of(tables.chunks),
            _ => &[],
        }
    }
}

impl DrawSection<'_> {
    /// Whether no two batches share a row of chunks, and no two rows a chunk.
    pub(crate) fn shares_no_rows(&self) -> bool {
        Span::fit(self.batches, |batch| batch.rows, self.row_starts.len())
            && self.row_starts.array_windows().all(|[start, end]| start <= end)
    }
}

/// Walks the chunks of a layer that lie under a view, joining those that follow each other.
pub(crate) struct Seen<'a> {
    tables: &'a DrawSection<'a>,
    /// In the layer's own pixels.
    pub(super) view: Camera,
    bounds: Rect,
    batch: Option<&'a StoredBatch>,
    batches: &'a [StoredBatch],
    /// Where each row still to visit starts, and where the last one ends.
    row_starts: &'a [u32],
    columns: [i32; 2],
    row: &'a [Chunk],
    /// Quads found, which the next chunk may extend.
    pending: Option<(&'a StoredBatch, Span)>,
}

impl<'a> Seen<'a> {
    pub(crate) fn new(layer: Layer<'a>, view: Camera) -> Self {
        let mut seen = Self::nothing(layer);
        seen.start(layer, view);
        seen
    }

    pub(super) fn nothing(layer: Layer<'a>) -> Self {
        Self {
            tables: &layer.scope.level.draw,
            view: Camera::UNSET,
            bounds: Rect::default(),
            batch: None,
            batches: &[],
            row_starts: &[],
            columns: [0; 2],
            row: &[],
            pending: None,
        }
    }

    /// Walks the layer again, under another view. The last walk must have ended.
    pub(super) fn start(&mut self, layer: Layer<'a>, view: Camera) {
        (self.view, self.row) = (view, &[]);
        (self.bounds, self.batches) = (view.bounds(), layer.stored.batches.of(self.tables.batches));
    }

    #[inline(never)]
    fn next_chunk(&mut self) -> Option<&'a Chunk> {
        loop {
            if let [chunk, rest @ ..] = self.row
                && chunk.column <= self.columns[1]
            {
                self.row = rest;
                if chunk.bounds.touches(self.bounds) && self.view.reaches(chunk.bounds) {
                    return Some(chunk);
                }
            } else if let &[start, end, ..] = self.row_starts {
                self.row_starts = self.row_starts.get(1..)?;
                let row = Span::between(start, end).of(self.tables.chunks);
                self.row = from_key(row, self.columns[0], |chunk| chunk.column);
            } else {
                let batch = self.batches.split_off_first()?;
                if batch.bounds.touches(self.bounds) {
                    self.start_batch(batch);
                }
            }
        }
    }

    #[inline]
    fn start_batch(&mut self, batch: &'a StoredBatch) {
        let [before, after] = batch.overhang;
        let first = (self.bounds.min() - after - batch.origin) * batch.chunks_per_pixel;
        let last = (self.bounds.max() + before - batch.origin) * batch.chunks_per_pixel;
        let starts = batch.rows.of(self.tables.row_starts);
        let end = (last.y as u32).saturating_add(2).min(starts.len() as u32);
        self.row_starts = Span::between(first.y as u32, end).of(starts);
        (self.batch, self.columns, self.row) = (Some(batch), [first.x as i32, last.x as i32], &[]);
    }
}

impl<'a> Iterator for Seen<'a> {
    type Item = (&'a StoredBatch, Span);

    #[cfg_attr(not(target_family = "wasm"), inline)]
    fn next(&mut self) -> Option<Self::Item> {
        let look =
            |batch: &StoredBatch| (batch.part, batch.texture, batch.animation, batch.transform);
        while let Some(chunk) = self.next_chunk() {
            let batch = self.batch?;
            match &mut self.pending {
                Some((first, span))
                    if span.start.wrapping_add(span.len) == chunk.quads.start
                        && look(first) == look(batch) =>
                {
                    span.len = span.len.saturating_add(chunk.quads.len);
                }
                pending @ Some(_) => return pending.replace((batch, chunk.quads)),
                pending => *pending = Some((batch, chunk.quads)),
            }
        }
        self.pending.take()
    }
}
