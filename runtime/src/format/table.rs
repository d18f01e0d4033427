//! How records point at text and at each other. Every pointer is checked where it is followed.

use core::cmp::Ordering;

use rkyv::with::InlineAsBox;

use super::{Section, Tag};

/// In a field that holds a row number: no row.
pub const NONE: u32 = u32::MAX;

plain! {
    /// Consecutive rows of a table.
    pub struct Span {
        pub start: u32,
        pub len: u32,
    }

    /// A part of the segment's [`Strings`].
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

    /// Whether the lengths of some spans add up to no more than the length of a table.
    pub(crate) fn fit<T>(spans: impl Iterator<Item = Self>, table: &[T]) -> bool {
        spans.map(|span| u64::from(span.len)).sum::<u64>() <= table.len() as u64
    }

    /// The rows, or none if the span leaves the table.
    #[inline]
    pub(crate) fn of<T>(self, table: &[T]) -> &[T] {
        table
            .get(self.start as usize..)
            .and_then(|rest| rest.get(..self.len as usize))
            .unwrap_or(&[])
    }
}

/// All the text of a segment.
#[derive(Clone, Copy, Default, rkyv::Archive, rkyv::Serialize)]
pub struct Strings<'a> {
    #[rkyv(with = InlineAsBox)]
    pub all: &'a str,
}

impl<'a> Strings<'a> {
    pub(crate) fn get(self, text: Text) -> &'a str {
        let rest = self.all.get(text.start as usize..);
        rest.and_then(|rest| rest.get(..text.len as usize)).unwrap_or("")
    }

    pub(crate) fn non_empty(self, text: Text) -> Option<&'a str> {
        Some(self.get(text)).filter(|text| !text.is_empty())
    }
}

impl<'a> Section<'a> for Strings<'a> {
    const TAG: Tag = *b"TEXT";

    fn validate(bytes: &'a [u8]) -> Option<Self> {
        let root = rkyv::api::low::access::<ArchivedStrings, rkyv::rancor::Failure>(bytes).ok()?;
        Some(Self { all: root.all.get() })
    }

    fn for_each_table(&self, mut visit: impl FnMut(&[u8], usize)) {
        visit(self.all.as_bytes(), 1);
    }
}

#[inline]
pub(crate) fn row<T>(table: &[T], number: u32) -> Option<&T> {
    table.get(number as usize)
}

/// The rows of a sorted table for which `compare` says equal.
pub(crate) fn equal_range<T>(table: &[T], compare: impl Fn(&T) -> Ordering) -> &[T] {
    let rest = table.get(table.partition_point(|row| compare(row).is_lt())..).unwrap_or(&[]);
    rest.get(..rest.partition_point(|row| compare(row).is_le())).unwrap_or(&[])
}

/// The rows of a table whose keys are `wanted` or greater. Each key is at least one more than the
/// last, so the first and last keys narrow the search. A table with no gaps needs none.
#[inline]
pub(crate) fn from_key<T>(table: &[T], wanted: i32, key: impl Fn(&T) -> i32) -> &[T] {
    let (Some(first), Some(last)) = (table.first(), table.last()) else { return table };
    let distance = |from: i32, to: i32| to.saturating_sub(from).max(0) as usize;
    let at_most = distance(key(first), wanted).min(table.len());
    let at_least = table.len().saturating_sub(distance(wanted, key(last)) + 1);
    let window = table.get(at_least..at_most).unwrap_or(&[]);
    table.get(at_least + window.partition_point(|row| key(row) < wanted)..).unwrap_or(&[])
}

/// The first row whose key is `wanted`, found through `order`: row numbers sorted by that key.
pub(crate) fn find_sorted<T, K: Ord>(
    table: &[T],
    order: &[u32],
    wanted: K,
    key: impl Fn(&T) -> K,
) -> Option<u32> {
    let key = |number: u32| row(table, number).map(&key);
    let wanted = Some(wanted);
    let number = *order.get(order.partition_point(|&number| key(number) < wanted))?;
    (key(number) == wanted).then_some(number)
}
