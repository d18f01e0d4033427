//! Finds the quads that a camera sees, in time that does not depend on the size of the level.

use core::ops::RangeInclusive;

use super::{Batch, Camera, Chunk, Draw, DrawSection, StoredBatch};
use crate::format::Span;
use crate::math::floor;
use crate::{Affine, Layer, Rect, Vec2};

/// A layer repeats at most this often along each axis of one view, whatever a pack says.
const MAX_COPIES: i32 = 256;

impl<'a> Layer<'a> {
    /// What a camera sees of the layer, back to front, whether or not the layer is hidden.
    /// Neighbouring chunks come as one draw.
    pub fn draws(self, camera: &Camera) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        let (scale, position) = self.parallax().place(camera);
        let level = Rect::at(Vec2::ZERO, self.scope.level.stored.rect.size());
        let clip = (self.parallax().repeat != Vec2::ZERO).then_some(level);
        let (camera, period) = (*camera, self.parallax().repeat * scale);
        self.copies(&camera, scale, position, clip).flat_map(move |copy| {
            let position = position + copy * period;
            let placement = Affine::scale_then_move(Vec2::ONE * scale, position);
            let (center, half_size) =
                ((camera.center - position) * (1.0 / scale), camera.half_size * (1.0 / scale));
            Seen::new(self, Camera { center, half_size, ..camera }).map(move |(stored, span)| {
                let mut draw = Batch { layer: self, stored }.draw_at(&placement, camera.seconds);
                draw.clip = clip;
                draw.with_quads(span)
            })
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

/// Walks the chunks of a layer that lie under a view, joining those that follow each other.
struct Seen<'a> {
    tables: &'a DrawSection<'a>,
    /// In the layer's own pixels.
    view: Camera,
    bounds: Rect,
    batch: Option<&'a StoredBatch>,
    batches: core::slice::Iter<'a, StoredBatch>,
    /// Where each row still to visit starts, and where the last one ends.
    row_starts: &'a [u32],
    columns: [u32; 2],
    row: &'a [Chunk],
    /// Quads found, which the next chunk may extend.
    pending: Option<(&'a StoredBatch, Span)>,
}

impl<'a> Seen<'a> {
    #[inline]
    fn new(layer: Layer<'a>, view: Camera) -> Self {
        let tables = &layer.scope.level.draw;
        let (bounds, batches) = (view.bounds(), layer.stored.batches.of(tables.batches).iter());
        Self {
            tables,
            view,
            bounds,
            batch: None,
            batches,
            row_starts: &[],
            columns: [0; 2],
            row: &[],
            pending: None,
        }
    }

    #[inline]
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
                self.row =
                    from_column(Span::between(start, end).of(self.tables.chunks), self.columns[0]);
            } else {
                let bounds = self.bounds;
                let batch = self.batches.find(|batch| batch.bounds.touches(bounds))?;
                self.start(batch);
            }
        }
    }

    #[inline]
    fn start(&mut self, batch: &'a StoredBatch) {
        let [before, after] = batch.overhang;
        let first = (self.bounds.min() - after - batch.origin) * batch.chunks_per_pixel;
        let last = (self.bounds.max() + before - batch.origin) * batch.chunks_per_pixel;
        let starts = batch.rows.of(self.tables.row_starts);
        let end = (last.y as u32).saturating_add(2).min(starts.len() as u32);
        self.row_starts = Span::between(first.y as u32, end).of(starts);
        (self.batch, self.columns, self.row) = (Some(batch), [first.x as u32, last.x as u32], &[]);
    }
}

impl<'a> Iterator for Seen<'a> {
    type Item = (&'a StoredBatch, Span);

    #[inline]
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
