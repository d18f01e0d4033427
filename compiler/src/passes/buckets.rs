//! Builds the uniform grid that the runtime finds rectangles through.

use levelpack::format::{BucketGrid, BucketSection};
use levelpack::{Rect, Vec2};

const SMALLEST_BUCKET: f32 = 16.0;

#[derive(Default)]
pub(crate) struct Buckets {
    grid: Option<BucketGrid>,
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Takes the smallest buckets for which the index stays in proportion to the rectangles.
    pub(crate) fn new(rects: &[Rect]) -> Self {
        let Some(bounds) = rects.iter().copied().reduce(Rect::union) else {
            return Self::default();
        };
        let sizes = std::iter::successors(Some(SMALLEST_BUCKET), |size| Some(size * 2.0));
        let mut grids = sizes.map(|size| {
            let count = bounds.size() * (1.0 / size) + Vec2::ONE;
            let (columns, rows) = (count.x as u32, count.y as u32);
            BucketGrid { origin: bounds.min(), buckets_per_pixel: 1.0 / size, columns, rows }
        });
        let allowance = rects.len() as u64;
        let grid = grids.find(|grid| {
            let spread = |&rect: &Rect| {
                let (first, last) = (grid.bucket_of(rect.min()), grid.bucket_of(rect.max()));
                u64::from(last[0] - first[0] + 1) * u64::from(last[1] - first[1] + 1)
            };
            u64::from(grid.columns) * u64::from(grid.rows) <= 2 * allowance
                && rects.iter().map(spread).sum::<u64>() <= 6 * allowance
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
        rects.iter().flat_map(|&rect| buckets_of(rect)).for_each(|bucket| starts[bucket] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = vec![0; total as usize];
        for (item, &rect) in rects.iter().enumerate().rev() {
            buckets_of(rect).for_each(|bucket| {
                starts[bucket] -= 1;
                items[starts[bucket] as usize] = item as u32;
            });
        }
        Self { grid: Some(grid), starts, items }
    }

    pub(crate) fn section(&self) -> BucketSection<'_> {
        BucketSection { grid: self.grid.as_slice(), starts: &self.starts, items: &self.items }
    }
}
