//! A uniform grid over rectangles, which indexes collision shapes and the levels of a pack.

use crate::format::Span;
use crate::{Rect, Vec2};

plain! {
    pub struct BucketGrid {
        pub origin: Vec2,
        /// A power of two, so that scaling by it is exact.
        pub buckets_per_pixel: f32,
        pub columns: u32,
        pub rows: u32,
    }
}

impl BucketGrid {
    /// The column and row of a point. Points outside belong to the nearest bucket.
    #[inline]
    pub fn bucket_of(&self, point: Vec2) -> [u32; 2] {
        let scaled = (point - self.origin) * self.buckets_per_pixel;
        let clamped = |value: f32, count: u32| (value as u32).min(count.saturating_sub(1));
        [clamped(scaled.x, self.columns), clamped(scaled.y, self.rows)]
    }
}

section! {
    /// Each item is listed in every bucket from that of its least corner to that of its greatest.
    b"BUCK" => pub struct BucketSection {
        grid: [BucketGrid],
        /// Where each bucket's items start, row by row, and then where the last one's end.
        starts: [u32],
        items: [u32],
    }
}

impl<'a> BucketSection<'a> {
    /// The grid, if the tables agree with it. That bounds every loop over it by the pack's size.
    #[inline]
    pub(crate) fn checked_grid(&self) -> Option<&'a BucketGrid> {
        self.grid.first().filter(|grid| {
            let buckets = u64::from(grid.columns) * u64::from(grid.rows);
            buckets > 0 && buckets + 1 == self.starts.len() as u64
        })
    }

    /// The items of the buckets in columns `first..=last` of a row.
    #[inline]
    pub(crate) fn run(&self, grid: &BucketGrid, row: u32, first: u32, last: u32) -> &'a [u32] {
        let at = |column: usize| self.starts.get(row as usize * grid.columns as usize + column);
        match (at(first as usize), at(last as usize + 1)) {
            (Some(&start), Some(&end)) => Span::between(start, end).of(self.items),
            _ => &[],
        }
    }

    /// Each row of `table` whose `bounds` touch `area`, once.
    #[inline]
    pub fn touching<T>(
        &'a self,
        area: Rect,
        table: &'a [T],
        bounds: impl Fn(&T) -> Rect + Clone + 'a,
    ) -> impl Iterator<Item = &'a T> + Clone + 'a {
        const EMPTY: &BucketGrid =
            &BucketGrid { origin: Vec2::ZERO, buckets_per_pixel: 0.0, columns: 0, rows: 0 };
        let grid = self.checked_grid().unwrap_or(EMPTY);
        let (first, last) = (grid.bucket_of(area.min()), grid.bucket_of(area.max()));
        let (mut row, mut rest) = (first[1], self.run(grid, first[1], first[0], last[0]));
        let (mut tested, mut hits): (&[u32], u32) = (&[], 0);
        core::iter::from_fn(move || {
            loop {
                while hits != 0 {
                    let item = tested.get(hits.trailing_zeros() as usize)?;
                    hits &= hits - 1;
                    let found = table.get(*item as usize)?;
                    // An item is in many buckets. It counts in the one where the overlap starts.
                    let [x, y] = grid.bucket_of(bounds(found).min().max(area.min()));
                    if self.run(grid, y, x, x).as_ptr_range().contains(&&raw const *item) {
                        return Some(found);
                    }
                }
                if rest.is_empty() {
                    row = (row < last[1]).then_some(row + 1)?;
                    rest = self.run(grid, row, first[0], last[0]);
                }
                // Testing many items before branching on any lets their cache misses overlap.
                (tested, rest) = rest.split_at(rest.len().min(32));
                for (bit, &item) in tested.iter().enumerate() {
                    let is_hit =
                        table.get(item as usize).is_some_and(|found| bounds(found).touches(area));
                    hits |= u32::from(is_hit) << bit;
                }
            }
        })
    }
}
