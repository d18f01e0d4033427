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

    /// The length of the `starts` table, which is one more than the number of buckets.
    pub(crate) fn start_count(&self) -> Option<u32> {
        self.columns.checked_mul(self.rows).filter(|&buckets| buckets > 0)?.checked_add(1)
    }
}

section! {
    /// An item is listed in every bucket that its rectangle overlaps.
    b"BUCK" => pub struct BucketSection {
        grid: [BucketGrid],
        /// Where each bucket starts in `items`, row by row. A final entry ends the last bucket.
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
        let buckets = self.buckets();
        let mut search = buckets.search(area);
        core::iter::from_fn(move || {
            search.next(&buckets, |item| row(table, item).map(|own| (own, bounds(own))))
        })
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

impl Buckets<'_> {
    /// Whether each place in `items` belongs to one bucket at most. If so, no query can do more
    /// work than the pack has bytes.
    pub(crate) fn are_apart(&self) -> bool {
        self.grid.start_count().is_none_or(|count| self.starts.rise_to(count, self.item_count))
    }

    /// The places in `items` of the buckets in columns `first..=last` of a row.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub(crate) fn run(&self, row: u32, first: u32, last: u32) -> Range<u32> {
        let start = |column: u32| self.starts.get(row * self.grid.columns + column);
        match (start(first), start(last + 1)) {
            (Some(start), Some(end)) => start..end.min(self.item_count),
            _ => 0..0,
        }
    }

    /// Begins a search for the items that touch `area`.
    #[inline]
    pub(crate) fn search(&self, area: Rect) -> Search {
        let (first, last) = (self.grid.bucket_of(area.min()), self.grid.bucket_of(area.max()));
        let rest = self.run(first[1], first[0], last[0]);
        Search {
            area,
            columns: [first[0], last[0]],
            rows: [first[1], last[1]],
            rest,
            tested: 0,
            hits: 0,
        }
    }
}

/// A search that is under way. It is kept small, because iterators that hold it are moved about.
#[derive(Clone)]
pub(crate) struct Search {
    area: Rect,
    columns: [u32; 2],
    /// The row that is being read, and the last.
    rows: [u32; 2],
    /// The places in this row that are yet to be tested.
    rest: Range<u32>,
    /// The first place of the run that was tested last. `hits` has a bit for each item of that run
    /// that touches the area.
    tested: u32,
    hits: u32,
}

impl Search {
    /// The next item that touches the area. `load` gives an item, with its bounds.
    #[inline(always)]
    pub(crate) fn next<T>(
        &mut self,
        buckets: &Buckets,
        load: impl Fn(u32) -> Option<(T, Rect)>,
    ) -> Option<T> {
        loop {
            while self.hits != 0 {
                let place = self.tested + self.hits.trailing_zeros();
                self.hits &= self.hits - 1;
                let (item, bounds) = load(buckets.items.get(place)?)?;
                // An item may be in many buckets. To report it once, the search reports it only
                // from the bucket that holds the top-left corner of the overlap.
                let [x, y] = buckets.grid.bucket_of(bounds.min().max(self.area.min()));
                if buckets.run(y, x, x).contains(&place) {
                    return Some(item);
                }
            }
            if self.rest.is_empty() {
                self.rows[0] = (self.rows[0] < self.rows[1]).then_some(self.rows[0] + 1)?;
                self.rest = buckets.run(self.rows[0], self.columns[0], self.columns[1]);
            }
            // Testing many items before branching on any lets their cache misses overlap.
            self.tested = self.rest.start;
            let count = self.rest.len().min(32) as u32;
            for bit in 0..count {
                let found = buckets.items.get(self.tested + bit).and_then(&load);
                self.hits |=
                    u32::from(found.is_some_and(|found| found.1.touches(self.area))) << bit;
            }
            self.rest.start += count;
        }
    }
}
