//! A uniform grid over rectangles, which indexes collision shapes and the levels of a pack.

use core::ops::Range;

use crate::format::{Numbers, row};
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

    /// One more than there are buckets.
    pub(crate) fn start_count(&self) -> Option<u32> {
        self.columns.checked_mul(self.rows).filter(|&buckets| buckets > 0)?.checked_add(1)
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
    /// An index whose tables disagree finds nothing.
    pub(crate) fn buckets(&self) -> Buckets<'a> {
        let agrees = |grid: &&BucketGrid| {
            grid.start_count().is_some_and(|count| count as usize == self.starts.len())
        };
        self.grid.first().filter(agrees).map_or_else(Buckets::default, |&grid| Buckets {
            grid,
            starts: Numbers::of_words(self.starts),
            items: Numbers::of_words(self.items),
            item_count: self.items.len() as u32,
        })
    }

    /// Each row of `table` whose `bounds` touch `area`, once.
    pub fn touching<T, F: Fn(&T) -> Rect + Clone + 'a>(
        &self,
        area: Rect,
        table: &'a [T],
        bounds: F,
    ) -> impl Iterator<Item = &'a T> + Clone + use<'a, T, F> {
        let found = self.buckets().touching(area, move |item| row(table, item).map(&bounds));
        found.filter_map(|item| row(table, item))
    }
}

/// The tables of a [`BucketSection`], with numbers of any width. The default has no buckets.
#[derive(Clone, Copy, Default)]
pub(crate) struct Buckets<'a> {
    pub(crate) grid: BucketGrid,
    pub(crate) starts: Numbers<'a>,
    pub(crate) items: Numbers<'a>,
    pub(crate) item_count: u32,
}

impl<'a> Buckets<'a> {
    /// Whether no two buckets share an item's place. That bounds every query by the pack's size.
    pub(crate) fn are_apart(&self) -> bool {
        self.grid.start_count().is_none_or(|count| self.starts.rise_to(count, self.item_count))
    }

    /// The places in `items` of the buckets in columns `first..=last` of a row.
    #[inline]
    pub(crate) fn run(&self, row: u32, first: u32, last: u32) -> Range<u32> {
        let start = |column: u32| self.starts.get(row * self.grid.columns + column);
        match (start(first), start(last + 1)) {
            (Some(start), Some(end)) => start..end.min(self.item_count),
            _ => 0..0,
        }
    }

    /// Each item whose `bounds` touch `area`, once.
    #[inline]
    pub(crate) fn touching(
        self,
        area: Rect,
        bounds: impl Fn(u32) -> Option<Rect> + Clone + 'a,
    ) -> impl Iterator<Item = u32> + Clone + 'a {
        let (first, last) = (self.grid.bucket_of(area.min()), self.grid.bucket_of(area.max()));
        let (mut row, mut rest) = (first[1], self.run(first[1], first[0], last[0]));
        let (mut tested, mut hits) = (0, 0_u32);
        core::iter::from_fn(move || {
            loop {
                while hits != 0 {
                    let place = tested + hits.trailing_zeros();
                    hits &= hits - 1;
                    let item = self.items.get(place)?;
                    // An item is in many buckets. It counts in the one where the overlap starts.
                    let [x, y] = self.grid.bucket_of(bounds(item)?.min().max(area.min()));
                    if self.run(y, x, x).contains(&place) {
                        return Some(item);
                    }
                }
                if rest.is_empty() {
                    row = (row < last[1]).then_some(row + 1)?;
                    rest = self.run(row, first[0], last[0]);
                }
                // Testing many items before branching on any lets their cache misses overlap.
                tested = rest.start;
                for (bit, place) in (0..32).zip(&mut rest) {
                    let found = self.items.get(place).and_then(&bounds);
                    hits |= u32::from(found.is_some_and(|found| found.touches(area))) << bit;
                }
            }
        })
    }
}
