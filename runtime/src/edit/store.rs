//! The stacks of tiles that stand in for saved ones, row by row.

use std::hint::black_box;
use std::ops::Range;
use std::vec::Vec;

use super::placed::Placed;
use crate::Cell;
use crate::draw::Item;
use crate::format::from_key;

/// A strip is this many slots of a row. Editing one moves no more than its own tiles.
const STRIP_SLOTS: i32 = u16::BITS.cast_signed();
/// The room that a `Vec` starts with.
const FEW_TILES: usize = 4;
/// A stack is cut to this many tiles, so that those of a strip can be counted in a `u16`.
const MOST_IN_A_STACK: usize = u16::MAX as usize / STRIP_SLOTS as usize;
/// This many strips take about a megabyte.
const STRIPS_IN_THE_CACHE: usize = 512;

/// Saved tiles have the lower half of the indexes of tiles. The upper half is dealt out to strips.
const FIRST_INDEX: u32 = Item::FIRST_TILE | 1 << 30;
/// The tiles of a deeper stack share its last index.
const INDEXES_OF_A_SLOT: u32 = 32;

/// Deals out the indexes of edited tiles, so that no two layers of a level share any. They last for
/// two million strips, which would take several gigabytes.
#[derive(Clone, Default)]
pub(super) struct Indexes(u32);

impl Indexes {
    fn take_for_a_strip(&mut self) -> u32 {
        let next = self.0.wrapping_add(INDEXES_OF_A_SLOT * STRIP_SLOTS.cast_unsigned());
        FIRST_INDEX | core::mem::replace(&mut self.0, next)
    }
}

#[derive(Clone, Default)]
pub(super) struct Store {
    rows: Vec<Row>,
    strips: usize,
}

#[derive(Clone)]
struct Row {
    y: i32,
    strips: Vec<Strip>,
}

#[derive(Clone)]
struct Strip {
    column: i32,
    first_index: u32,
    /// Where each slot's stack ends. A search among the tiles would miss the cache several times.
    ends: [u16; STRIP_SLOTS as usize],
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

    /// Its tiles from one column to another. Those may lie outside the strip.
    #[inline]
    fn range(&self, first: i32, last: i32) -> Range<usize> {
        let end_of = |x: i32| match x.saturating_sub(self.column * STRIP_SLOTS) {
            ..0 => 0,
            own => usize::from(self.ends[own.min(STRIP_SLOTS - 1) as usize]),
        };
        let end = end_of(last);
        end_of(first.saturating_sub(1)).min(end)..end
    }

    #[inline]
    fn replace(&mut self, slot: Cell, stack: &[Placed]) {
        let (old, own) = (self.range(slot.x, slot.x), slot.x.rem_euclid(STRIP_SLOTS) as usize);
        if old.len() == stack.len() {
            self.tiles[old.clone()].copy_from_slice(stack);
        } else {
            // A strip has a few tiles or about one in each slot, so it skips the sizes between.
            let len = self.tiles.len() - old.len() + stack.len();
            if len > FEW_TILES {
                self.tiles.reserve(len.max(STRIP_SLOTS as usize).saturating_sub(self.tiles.len()));
            }
            if old.start == self.tiles.len() {
                self.tiles.extend_from_slice(stack);
            } else {
                self.tiles.splice(old.clone(), stack.iter().copied());
            }
            let growth = stack.len().wrapping_sub(old.len()) as u16;
            self.ends[own..].iter_mut().for_each(|end| *end = end.wrapping_add(growth));
        }
        self.number(own, old.start..old.start + stack.len());
    }

    /// Gives the stack of its `own`th slot its indexes.
    #[inline]
    fn number(&mut self, own: usize, stack: Range<usize>) {
        let mut index = self.first_index + own as u32 * INDEXES_OF_A_SLOT;
        let last = index + (INDEXES_OF_A_SLOT - 1);
        for tile in &mut self.tiles[stack] {
            (tile.index, index) = (index, index + u32::from(index < last));
        }
    }
}

/// Whether two tiles go in one strip.
#[inline]
pub(super) fn share_a_strip(a: &Placed, b: &Placed) -> bool {
    a.slot.y == b.slot.y && a.slot.x.div_euclid(STRIP_SLOTS) == b.slot.x.div_euclid(STRIP_SLOTS)
}

/// Where a sorted list has a key, or else where it would go.
#[inline]
fn search<T>(list: &[T], wanted: i32, key: impl Fn(&T) -> i32) -> Result<usize, usize> {
    // Most lists have no gaps.
    let guess = list.first().map_or(0, |first| wanted.wrapping_sub(key(first)) as usize);
    match list.get(guess) {
        Some(found) if key(found) == wanted => Ok(guess),
        _ => list.binary_search_by_key(&wanted, key),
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
    match search(list, wanted, key) {
        Ok(at) => &mut list[at],
        Err(at) => list.insert_mut(at, new()),
    }
}

impl Store {
    #[inline]
    fn strip(&self, slot: Cell) -> Option<&Strip> {
        let strips = &self.rows[search(&self.rows, slot.y, |row| row.y).ok()?].strips;
        Some(&strips[search(strips, slot.x.div_euclid(STRIP_SLOTS), |strip| strip.column).ok()?])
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
        Some(&strip.tiles[strip.range(slot.x, slot.x)])
    }

    #[inline]
    pub(super) fn put(&mut self, slot: Cell, stack: &[Placed], indexes: &mut Indexes) {
        let strip = self.strip_to_change(slot, indexes);
        strip.taken |= Strip::bit(slot);
        strip.replace(slot, &stack[..stack.len().min(MOST_IN_A_STACK)]);
    }

    /// Whether [`Store::add_strip`] can take these tiles, which share a strip.
    #[inline]
    pub(super) fn can_add_strip(&self, tiles: &[Placed]) -> bool {
        tiles.len() <= MOST_IN_A_STACK && self.strip(tiles[0].slot).is_none()
    }

    /// Puts all the stacks of a new strip at once. The tiles are in order.
    pub(super) fn add_strip(&mut self, tiles: &[Placed], indexes: &mut Indexes) {
        let strip = self.strip_to_change(tiles[0].slot, indexes);
        strip.tiles.extend_from_slice(tiles);
        let mut start = 0;
        for own in 0..STRIP_SLOTS as usize {
            let is_own = |tile: &&Placed| tile.slot.x.rem_euclid(STRIP_SLOTS) as usize == own;
            let end = start + tiles[start..].iter().take_while(is_own).count();
            (strip.ends[own], strip.taken) =
                (end as u16, strip.taken | u16::from(end > start) << own);
            strip.number(own, start..end);
            start = end;
        }
    }

    /// Lets a slot's saved tiles count again.
    pub(super) fn release(&mut self, slot: Cell, indexes: &mut Indexes) {
        let strip = self.strip_to_change(slot, indexes);
        strip.taken &= !Strip::bit(slot);
        strip.replace(slot, &[]);
    }

    #[inline]
    fn strip_to_change(&mut self, slot: Cell, indexes: &mut Indexes) -> &mut Strip {
        let (y, column) = (slot.y, slot.x.div_euclid(STRIP_SLOTS));
        let row = entry(&mut self.rows, y, |row| row.y, || Row { y, strips: Vec::new() });
        let new = || {
            self.strips += 1;
            let first_index = indexes.take_for_a_strip();
            Strip { column, first_index, ends: <_>::default(), taken: 0, tiles: Vec::new() }
        };
        entry(&mut row.strips, column, |strip| strip.column, new)
    }

    /// Brings a block's tiles into the cache. The processor fetches them side by side here, and would
    /// fetch them one after the other while they are changed. That saves a fifth of an edit in a
    /// large level.
    pub(super) fn warm(&self, [first, last]: [Cell; 2]) {
        if self.strips < STRIPS_IN_THE_CACHE {
            return;
        }
        let rows = from_key(&self.rows, first.y, |row| row.y).iter();
        let strips = rows.take_while(|row| row.y <= last.y).flat_map(|row| {
            let near = from_key(&row.strips, first.x.div_euclid(STRIP_SLOTS), |own| own.column);
            near.iter().take_while(|strip| strip.column <= last.x.div_euclid(STRIP_SLOTS))
        });
        strips.clone().for_each(|strip| _ = black_box((strip.ends[0], strip.tiles.len())));
        let tiles = strips.flat_map(|strip| &strip.tiles[strip.range(first.x, last.x)]);
        tiles.for_each(|tile| _ = black_box((tile.role, tile.origin.order)));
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
            if let Some(tile) = self.tiles.split_off_first() {
                return Some(tile);
            }
            let is_near = |strip: &&Strip| strip.column <= last.x.div_euclid(STRIP_SLOTS);
            if let Some(strip) = self.strips.split_off_first().filter(is_near) {
                self.tiles = &strip.tiles[strip.range(first.x, last.x)];
                continue;
            }
            self.strips = &[];
            let row = self.rows.split_off_first().filter(|row| row.y <= last.y)?;
            self.strips = from_key(&row.strips, first.x.div_euclid(STRIP_SLOTS), |own| own.column);
        }
    }

    pub(super) fn iter(mut self) -> impl Iterator<Item = &'a Placed> {
        core::iter::from_fn(move || self.next())
    }
}
