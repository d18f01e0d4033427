//! How records point at text and at each other. Every pointer is checked where it is followed.

use core::cmp::Ordering;
use core::ops::Range;

use super::Reader;

/// In a field that holds a row number: no row.
pub const NONE: u32 = u32::MAX;

plain! {
    /// Consecutive rows of a table.
    pub struct Span {
        pub start: u32,
        pub len: u32,
    }

    /// A part of the segment's [`TextSection`].
    #[derive(Eq, Hash)]
    pub struct Text {
        pub start: u32,
        pub len: u32,
    }
}

impl Span {
    /// The rows from `start` to the end of `table`.
    pub fn since<T>(start: usize, table: &[T]) -> Self {
        Self::between(start as u32, table.len() as u32)
    }

    pub(crate) fn between(start: u32, end: u32) -> Self {
        Self { start, len: end.saturating_sub(start) }
    }

    /// Whether the lengths of some records' spans add up to no more than `rows`.
    pub(crate) fn fit<T>(records: &[T], span: impl Fn(&T) -> Self, rows: usize) -> bool {
        let rest = |rows: usize, record| rows.checked_sub(span(record).len as usize);
        records.iter().try_fold(rows, rest).is_some()
    }

    /// The rows, or none if the span leaves the table.
    #[inline]
    pub(crate) fn of<T>(self, table: &[T]) -> &[T] {
        let start = self.start as usize;
        table.get(start..start.wrapping_add(self.len as usize)).unwrap_or(&[])
    }
}

section! {
    b"TEXT" => pub struct TextSection {
        utf8: [u8],
    }
}

/// All the text of a segment.
#[derive(Clone, Copy)]
pub(crate) struct Strings<'a> {
    pub(crate) all: &'a str,
}

impl<'a> Strings<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Self {
        let all = str::from_utf8(reader.section::<TextSection>().utf8);
        reader.is_sound &= all.is_ok();
        Self { all: all.unwrap_or("") }
    }

    pub(crate) fn get(self, text: Text) -> &'a str {
        let rest = self.all.get(text.start as usize..);
        rest.and_then(|rest| rest.get(..text.len as usize)).unwrap_or("")
    }

    pub(crate) fn non_empty(self, text: Text) -> Option<&'a str> {
        Some(self.get(text)).filter(|text| !text.is_empty())
    }
}

#[inline]
pub(crate) fn row<T>(table: &[T], number: u32) -> Option<&T> {
    table.get(number as usize)
}

/// The rows of a sorted table for which `compare` says equal.
pub(crate) fn equal_range<T>(table: &[T], compare: impl Fn(&T) -> Ordering) -> &[T] {
    let compare = |number: usize| table.get(number).map_or(Ordering::Greater, &compare);
    table.get(equal_rows(table.len(), &compare)).unwrap_or(&[])
}

/// One search serves every type of table, which keeps the runtime small.
#[inline(never)]
fn equal_rows(len: usize, compare: &dyn Fn(usize) -> Ordering) -> Range<usize> {
    let first_from = |mut low: usize, least: Ordering| {
        let mut high = len;
        while low < high {
            let middle = low.midpoint(high);
            if compare(middle) < least { low = middle + 1 } else { high = middle }
        }
        low
    };
    let start = first_from(0, Ordering::Equal);
    start..first_from(start, Ordering::Greater)
}

/// The rows of a table whose keys are `wanted` or greater. Each key is at least one more than the
/// last, so the first and last keys narrow the search. A table with no gaps needs none.
#[inline]
pub(crate) fn from_key<T>(table: &[T], wanted: i32, key: impl Fn(&T) -> i32) -> &[T] {
    let (Some(first), Some(last)) = (table.first(), table.last()) else { return table };
    let distance = |from: i32, to: i32| if from < to { to.abs_diff(from) as usize } else { 0 };
    let mut high = distance(key(first), wanted).min(table.len());
    let mut low = (table.len() - 1).saturating_sub(distance(wanted, key(last)));
    while low < high
        && let middle = low.midpoint(high)
        && let Some(row) = table.get(middle)
    {
        if key(row) < wanted { low = middle + 1 } else { high = middle }
    }
    table.get(low..).unwrap_or(&[])
}

/// The first row whose key is `wanted`, found through `order`: row numbers sorted by that key.
pub(crate) fn find_sorted<T, K: Ord>(
    table: &[T],
    order: &[u32],
    wanted: K,
    key: impl Fn(&T) -> K,
) -> Option<u32> {
    let compare =
        |&number: &u32| row(table, number).map_or(Ordering::Less, |row| key(row).cmp(&wanted));
    equal_range(order, compare).first().copied()
}
