//! Finds the quads that a camera sees, in time that does not depend on the size of the level.

use core::ops::RangeInclusive;

use super::{Batch, Camera, Chunk, Draw};
use crate::format::Span;
use crate::math::floor;
use crate::{Affine, Layer, Rect, Vec2};

/// A layer repeats at most this often along each axis of one view, whatever a pack says.
const MAX_COPIES: i32 = 256;

impl<'a> Layer<'a> {
    /// What a camera sees of the layer, back to front, whether or not the layer is hidden.
    /// Neighbouring chunks come as one draw.
    pub fn draws(self, camera: &Camera) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        let camera = *camera;
        let (scale, position) = self.parallax().place(&camera);
        let period = self.parallax().repeat;
        let level = Rect::at(Vec2::ZERO, self.scope.level.stored.rect.size());
        let clip = (period != Vec2::ZERO).then_some(level);
        let mut copies = self.copies(&camera, scale, position, clip);
        let mut batches = self.batches().skip(usize::MAX);
        let mut placement = Affine::IDENTITY;
        let mut view = camera;
        let mut current: Option<(Draw<'a>, Ranges<'a>)> = None;
        core::iter::from_fn(move || {
            loop {
                if let Some((draw, ranges)) = &mut current
                    && let Some(span) = ranges.next(&view)
                {
                    return Some(draw.with_quads(span));
                }
                let bounds = view.bounds();
                if let Some(batch) = batches.find(|batch| batch.bounds().touches(bounds)) {
                    let mut draw = batch.draw_at(&placement, camera.seconds);
                    draw.clip = clip;
                    current = Some((draw, Ranges::new(batch, bounds)));
                    continue;
                }
                let position = position + copies.next()? * period * scale;
                placement = Affine::scale_then_move(Vec2::ONE * scale, position);
                view.center = (camera.center - position) * (1.0 / scale);
                view.half_size = camera.half_size * (1.0 / scale);
                batches = self.batches().skip(0);
                current = None;
            }
        })
    }

    /// The copies of the layer that may be in view, in periods from the original.
    fn copies(
        self,
        camera: &Camera,
        scale: f32,
        position: Vec2,
        clip: Option<Rect>,
    ) -> impl Iterator<Item = Vec2> + use<> {
        let period = self.parallax().repeat * scale;
        let (columns, rows) = match clip.map(|clip| clip.intersection(camera.bounds())) {
            None => (0..=0, 0..=0),
            Some(None) => (0..=0, RangeInclusive::new(1, 0)),
            Some(Some(seen)) => {
                let content = self.batches().map(Batch::bounds).reduce(Rect::union);
                let content = content.unwrap_or_default();
                let least = seen.min() - position - content.max() * scale;
                let most = seen.max() - position - content.min() * scale;
                (copies_along(least.x, most.x, period.x), copies_along(least.y, most.y, period.y))
            }
        };
        rows.flat_map(move |y| columns.clone().map(move |x| Vec2::new(x as f32, y as f32)))
    }
}

fn copies_along(least: f32, most: f32, period: f32) -> RangeInclusive<i32> {
    if period > 0.0 {
        let first = floor(least / period).saturating_add(1);
        first..=floor(most / period).min(first.saturating_add(MAX_COPIES - 1))
    } else {
        0..=0
    }
}

/// Walks the chunks of one batch that lie under a view.
struct Ranges<'a> {
    all_chunks: &'a [Chunk],
    /// Where each row still to visit starts, and where the last one ends.
    row_starts: &'a [u32],
    columns: [u32; 2],
    bounds: Rect,
    row: &'a [Chunk],
    /// Quads found, which the next chunk may extend.
    pending: Option<Span>,
}

impl<'a> Ranges<'a> {
    #[inline]
    fn new(batch: Batch<'a>, bounds: Rect) -> Self {
        let (stored, tables) = (batch.stored, &batch.layer.scope.level.draw);
        let [before, after] = stored.overhang;
        let first = (bounds.min() - after - stored.origin) * stored.chunks_per_pixel;
        let last = (bounds.max() + before - stored.origin) * stored.chunks_per_pixel;
        let starts = stored.rows.of(tables.row_starts);
        let end = (last.y as usize).saturating_add(2).min(starts.len());
        Self {
            all_chunks: tables.chunks,
            row_starts: starts.get(first.y as usize..end).unwrap_or(&[]),
            columns: [first.x as u32, last.x as u32],
            bounds,
            row: &[],
            pending: None,
        }
    }

    #[inline]
    fn next(&mut self, view: &Camera) -> Option<Span> {
        loop {
            while let [chunk, rest @ ..] = self.row
                && chunk.column <= self.columns[1]
            {
                self.row = rest;
                if !(chunk.bounds.touches(self.bounds) && view.reaches(chunk.bounds)) {
                    continue;
                }
                match &mut self.pending {
                    Some(span) if span.start.wrapping_add(span.len) == chunk.quads.start => {
                        span.len = span.len.saturating_add(chunk.quads.len);
                    }
                    pending => {
                        if let Some(finished) = pending.replace(chunk.quads) {
                            return Some(finished);
                        }
                    }
                }
            }
            let [start, rest @ ..] = self.row_starts else { return self.pending.take() };
            self.row_starts = rest;
            let row = Span::between(*start, rest.first().copied().unwrap_or(0));
            self.row = from_column(row.of(self.all_chunks), self.columns[0]);
        }
    }
}

/// The chunks of a row from `column` on. Columns only grow, which leaves nothing to search in a
/// row with no gaps.
#[inline]
fn from_column(row: &[Chunk], column: u32) -> &[Chunk] {
    let (Some(first), Some(last)) = (row.first(), row.last()) else { return row };
    let at_most = (column.saturating_sub(first.column) as usize).min(row.len());
    let after = (last.column.saturating_sub(column) as usize).saturating_add(1);
    let at_least = row.len().saturating_sub(after);
    let window = row.get(at_least..at_most).unwrap_or(&[]);
    row.get(at_least + window.partition_point(|chunk| chunk.column < column)..).unwrap_or(&[])
}
