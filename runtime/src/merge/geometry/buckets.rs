//! Builds the uniform grid that the runtime finds rectangles through.

use crate::format::{BucketGrid, BucketSection};
use crate::{Rect, Vec2};

use super::vector::{Bounds, PIXEL, bounds_of, touch};

const SMALLEST_BUCKET: f32 = 16.0;
/// Testing this many rectangles is about as quick as finding their buckets.
const FEW: u64 = 16;

#[derive(Default)]
pub struct Buckets {
    grid: Option<BucketGrid>,
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    pub fn new(rects: &[Rect]) -> Self {
        Self::over(rects.iter().copied())
    }

    /// Takes the smallest buckets for which the index stays in proportion to the rectangles.
    pub fn over(rects: impl DoubleEndedIterator<Item = Rect> + ExactSizeIterator + Clone) -> Self {
        let Some(bounds) = rects.clone().reduce(Rect::union) else {
            return Self::default();
        };
        let sizes = std::iter::successors(Some(SMALLEST_BUCKET), |size| Some(size * 2.0));
        let mut grids = sizes.map(|size| {
            let count = bounds.size() * (1.0 / size) + Vec2::ONE;
            let (columns, rows) = (count.x as u32, count.y as u32);
            BucketGrid { origin: bounds.min(), buckets_per_pixel: 1.0 / size, columns, rows }
        });
        let allowance = rects.len() as u64;
        let most_buckets = if allowance <= FEW { 1 } else { allowance };
        let grid = grids.find(|grid| {
            let spread = |rect: Rect| {
                let (first, last) = (grid.bucket_of(rect.min()), grid.bucket_of(rect.max()));
                u64::from(last[0] - first[0] + 1) * u64::from(last[1] - first[1] + 1)
            };
            u64::from(grid.columns) * u64::from(grid.rows) <= most_buckets
                && rects.clone().map(spread).sum::<u64>() <= 4 * allowance
        });
        let grid = grid.expect("one bucket is always within the allowance");

        let buckets_of = |rect: Rect| {
            let (first, last) = (grid.bucket_of(rect.min()), grid.bucket_of(rect.max()));
            let row = move |row: u32| {
                (first[0]..last[0] + 1).map(move |x| (row * grid.columns + x) as usize)
            };
            (first[1]..last[1] + 1).flat_map(row)
        };
        // Counts become ends, and filling each bucket backwards turns those into starts.
        let mut starts = vec![0_u32; (grid.columns * grid.rows) as usize + 1];
        rects.clone().flat_map(buckets_of).for_each(|bucket| starts[bucket] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = vec![0; total as usize];
        for (item, rect) in rects.enumerate().rev() {
            buckets_of(rect).for_each(|bucket| {
                starts[bucket] -= 1;
                items[starts[bucket] as usize] = item as u32;
            });
        }
        Self { grid: Some(grid), starts, items }
    }

    pub fn section(&self) -> BucketSection<'_> {
        BucketSection { grid: self.grid.as_slice(), starts: &self.starts, items: &self.items }
    }
}

/// Finds which of many boxes touch another.
pub struct BoundsIndex {
    all: Vec<Bounds>,
    around: Bounds,
    buckets: Buckets,
}

impl BoundsIndex {
    pub fn new(all: Vec<Bounds>) -> Self {
        let around = bounds_of(all.iter().flatten().copied());
        Self { buckets: Buckets::over(all.iter().map(padded)), around, all }
    }

    /// The places, in the list that it was made from, of the boxes that touch `area`.
    pub fn touching(&self, area: Bounds) -> impl Iterator<Item = usize> {
        let near = touch(self.around, area)
            .then(|| self.buckets.section().touching(padded(&area), &self.all, padded));
        let found = near.into_iter().flatten().filter(move |&&own| touch(own, area));
        found.filter_map(|own| self.all.element_offset(own))
    }

    pub fn any_touches(&self, area: Bounds) -> bool {
        self.touching(area).next().is_some()
    }
}

/// In pixels, with room for rounding to floats.
fn padded(&[min, max]: &Bounds) -> Rect {
    let (min, max) = (min.map(|at| (at / PIXEL - 2) as f32), max.map(|at| (at / PIXEL + 2) as f32));
    Rect::at(min.into(), Vec2::from(max) - min.into())
}
