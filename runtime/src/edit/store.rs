//! The stacks of tiles that stand in for saved ones, row by row.

use std::vec::Vec;

use super::placed::Placed;
use crate::Cell;
use crate::format::from_key;

/// A strip is this many slots of a row. Editing one moves no more than its own tiles.
const STRIP_SLOTS: i32 = u16::BITS.cast_signed();

#[derive(Clone, Default)]
pub(super) struct Store {
    rows: Vec<Row>,
}

#[derive(Clone)]
struct Row {
    y: i32,
    strips: Vec<Strip>,
}

#[derive(Clone)]
struct Strip {
    column: i32,
    /// A bit for each slot whose saved tiles no longer count.
    taken: u16,
    /// From the left, and each stack from the back.
    tiles: Vec<Placed>,
}

impl Strip {
    #[inline]
    fn bit(slot: Cell) -> u16 {
        1 << slot.x.rem_euclid(STRIP_SLOTS)
    }

    #[inline]
    fn range(&self, slot: Cell) -> core::ops::Range<usize> {
        let start = self.tiles.partition_point(|tile| tile.slot.x < slot.x);
        start..start + self.tiles[start..].iter().take_while(|tile| tile.slot.x == slot.x).count()
    }
}

/// The entry of a sorted list that has this key, which is added if need be.
#[inline]
fn entry<T>(
    list: &mut Vec<T>,
    wanted: i32,
    key: impl Fn(&T) -> i32,
    new: impl FnOnce() -> T,
) -> &mut T {
    // A large area is filled in order.
    if list.last().is_some_and(|last| key(last) == wanted) {
        return list.last_mut().expect("it has a last entry");
    }
    let at = list.len() - from_key(list, wanted, &key).len();
    if list.get(at).is_none_or(|found| key(found) != wanted) {
        list.insert(at, new());
    }
    &mut list[at]
}

impl Store {
    #[inline]
    fn strip(&self, slot: Cell) -> Option<&Strip> {
        let row =
            from_key(&self.rows, slot.y, |row| row.y).first().filter(|row| row.y == slot.y)?;
        let column = slot.x.div_euclid(STRIP_SLOTS);
        from_key(&row.strips, column, |strip| strip.column)
            .first()
            .filter(|own| own.column == column)
    }

    /// Whether a slot's saved tiles no longer count.
    #[inline]
    pub(super) fn has(&self, slot: Cell) -> bool {
        self.strip(slot).is_some_and(|strip| strip.taken & Strip::bit(slot) != 0)
    }

    /// The slots from `first` to the end of its strip. Returns a bit for each of them that the
    /// store [has](Store::has), and the number of slots.
    #[inline]
    pub(super) fn taken_from(&self, first: Cell) -> (u16, i32) {
        let skipped = first.x.rem_euclid(STRIP_SLOTS);
        (self.strip(first).map_or(0, |strip| strip.taken >> skipped), STRIP_SLOTS - skipped)
    }

    /// `None` if the slot still has its saved tiles.
    #[inline]
    pub(super) fn stack(&self, slot: Cell) -> Option<&[Placed]> {
        let strip = self.strip(slot).filter(|strip| strip.taken & Strip::bit(slot) != 0)?;
        Some(&strip.tiles[strip.range(slot)])
    }

    #[inline]
    pub(super) fn put(&mut self, slot: Cell, stack: &[Placed]) {
        let (y, column) = (slot.y, slot.x.div_euclid(STRIP_SLOTS));
        let row = entry(&mut self.rows, y, |row| row.y, || Row { y, strips: Vec::new() });
        let new =
            || Strip { column, taken: 0, tiles: Vec::with_capacity(STRIP_SLOTS as usize + 8) };
        let strip = entry(&mut row.strips, column, |strip| strip.column, new);
        if strip.taken < Strip::bit(slot) {
            strip.tiles.extend_from_slice(stack);
        } else {
            strip.tiles.splice(strip.range(slot), stack.iter().copied());
        }
        strip.taken |= Strip::bit(slot);
    }

    /// Every slot whose saved tiles no longer count.
    pub(super) fn slots(&self) -> impl Iterator<Item = Cell> {
        let strips = self.rows.iter().flat_map(|row| row.strips.iter().map(|strip| (row.y, strip)));
        strips.flat_map(|(y, strip)| {
            let slots = (0..STRIP_SLOTS).map(move |x| Cell::new(strip.column * STRIP_SLOTS + x, y));
            slots.filter(|&slot| strip.taken & Strip::bit(slot) != 0)
        })
    }

    /// The tiles in a block of slots, row by row.
    #[inline]
    pub(super) fn within(&self, block: [Cell; 2]) -> Tiles<'_> {
        Tiles {
            rows: from_key(&self.rows, block[0].y, |row| row.y),
            strips: &[],
            tiles: &[],
            block,
        }
    }
}

/// Reads the tiles in a block of slots.
#[derive(Clone, Copy, Default)]
pub(super) struct Tiles<'a> {
    rows: &'a [Row],
    strips: &'a [Strip],
    tiles: &'a [Placed],
    block: [Cell; 2],
}

impl<'a> Tiles<'a> {
    #[inline]
    pub(super) fn next(&mut self) -> Option<&'a Placed> {
        let [first, last] = self.block;
        loop {
            if let Some(tile) = self.tiles.split_off_first().filter(|tile| tile.slot.x <= last.x) {
                return Some(tile);
            }
            let is_near = |strip: &&Strip| strip.column <= last.x.div_euclid(STRIP_SLOTS);
            if let Some(strip) = self.strips.split_off_first().filter(is_near) {
                self.tiles =
                    &strip.tiles[strip.tiles.partition_point(|tile| tile.slot.x < first.x)..];
                continue;
            }
            (self.strips, self.tiles) = (&[], &[]);
            let row = self.rows.split_off_first().filter(|row| row.y <= last.y)?;
            self.strips = from_key(&row.strips, first.x.div_euclid(STRIP_SLOTS), |own| own.column);
        }
    }

    pub(super) fn iter(mut self) -> impl Iterator<Item = &'a Placed> {
        core::iter::from_fn(move || self.next())
    }
}
