//! Puts tiles into a patch, and reports which have come and gone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::vec::Vec;

use super::changes::Log;
use super::maker::Maker;
use super::overlay::Hand;
use super::placed::{NO_PLANE, Placed, Role, rank};
use super::{BatchKey, Patch, around, grown, holds};
use crate::rules::Rules;
use crate::tiles::{Plane, Slots};
use crate::{Arrangement, Cell};

/// What becomes of the tiles that belong to a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Same,
    Redrawn,
    /// It gets its saved tiles back.
    Restored,
}

/// Changes a patch.
pub(super) struct Painter<'a> {
    pub(super) patch: &'a mut Patch,
    pub(super) log: &'a mut Log,
    pub(super) maker: Maker<'a>,
    /// The edit of each cell whose tiles are set by hand.
    pub(super) by_hand: &'a BTreeMap<(i32, i32), Hand>,
    /// Tiles that may overlap those of other cells, and wait for a plane: the hindmost first.
    pub(super) waiting: BinaryHeap<Reverse<(u64, (i32, i32))>>,
}

impl Painter<'_> {
    /// Replaces the tiles that belong to some cells. `owners` is the block around those, and `fates`
    /// has one for each of its cells, row by row. `fresh` has the tiles of those that are redrawn.
    pub(super) fn replace(&mut self, owners: [Cell; 2], fates: &[Fate], fresh: &mut [Placed]) {
        let spill = self.maker.rules.map_or(0, Rules::spill);
        let [first, last] = grown(owners, spill);
        let corners = [first, Cell::new(last.x, first.y), last, Cell::new(first.x, last.y)];
        let Some(block) = around(corners.map(|cell| self.maker.slots.slot_of(cell))) else {
            return;
        };
        // In a staggered layer, the slots of a block's corners leave out half a row.
        let is_square = self.maker.saved.lattice().arrangement() == Arrangement::Orthogonal;
        let block = grown(block, if is_square { 0 } else { 1 });
        sort(fresh);
        let ([corner, last], restores) = (owners, fates.contains(&Fate::Restored));
        let fate = |owner: Cell| match holds(owners, owner) {
            true => {
                fates[(owner.y - corner.y) as usize * (last.x - corner.x + 1) as usize
                    + (owner.x - corner.x) as usize]
            }
            false => Fate::Same,
        };

        let (maker, saved) = (self.maker, self.maker.saved_tiles(block));
        let (mut saved, mut fresh, mut stack) = (&saved[..], &*fresh, Vec::new());
        for y in block[0].y..block[1].y + 1 {
            let (mut taken, mut known) = (0, 0);
            for slot in (block[0].x..block[1].x + 1).map(|x| Cell::new(x, y)) {
                (taken, known) = if known > 1 {
                    (taken >> 1, known - 1)
                } else {
                    self.patch.tiles.taken_from(slot)
                };
                let (saved, fresh) = (take_stack(&mut saved, slot), take_stack(&mut fresh, slot));
                let is_empty = taken & 1 == 0 && saved.is_empty();
                let is_spared = || spill == 0 && fate(maker.slots.cell_of(slot)) == Fate::Same;
                if fresh.is_empty() && (is_empty || is_spared()) {
                    continue;
                }
                let has_fate = |wanted| move |tile: &&Placed| fate(maker.owner_of(tile)) == wanted;
                stack.clear();
                if taken & 1 == 0 {
                    let leaving = saved.iter().filter(has_fate(Fate::Redrawn));
                    let is_as_saved = match fresh {
                        [] => leaving.count() == 0,
                        _ => {
                            leaving.count() == saved.len()
                                && look_alike(saved, fresh)
                                && saved.iter().zip(fresh).all(|(saved, fresh)| {
                                    maker.owner_of(saved) == fresh.origin.owner
                                })
                        }
                    };
                    if is_as_saved {
                        continue;
                    }
                    stack.extend(
                        saved.iter().filter(has_fate(Fate::Same)).map(|tile| maker.traced(tile)),
                    );
                } else {
                    let own = self.patch.tiles.stack(slot).unwrap_or(&[]);
                    let natural = own.iter().filter(|tile| tile.role != Role::ByHand);
                    let is_same =
                        |(a, b): (&Placed, &Placed)| a.looks_like(b) && a.origin == b.origin;
                    let leaving =
                        natural.clone().filter(|tile| fate(tile.origin.owner) != Fate::Same);
                    if !restores
                        && leaving.clone().count() == fresh.len()
                        && leaving.zip(fresh).all(is_same)
                    {
                        continue;
                    }
                    stack.extend(natural.filter(|tile| fate(tile.origin.owner) == Fate::Same));
                }
                if restores {
                    stack.extend(
                        saved
                            .iter()
                            .filter(has_fate(Fate::Restored))
                            .map(|tile| maker.traced(tile)),
                    );
                }
                // Saved tiles alone stay in their saved order, even if the rules would now give another.
                let is_sorted = stack.is_empty() || fresh.is_empty() && look_alike(&stack, saved);
                stack.extend_from_slice(fresh);
                if !is_sorted {
                    stack.sort_by_key(|tile| tile.origin.order);
                }
                self.put(slot, taken & 1 != 0, &mut stack, saved);
            }
        }
        self.settle();
    }

    /// Adds the first tiles that the rules draw for some cells, in a layer with no saved tiles.
    pub(super) fn add(&mut self, fresh: &mut [Placed]) {
        sort(fresh);
        let is_square = self.maker.saved.lattice().arrangement() == Arrangement::Orthogonal;
        // Only a stamp or an edit by hand can have put anything in a slot before.
        let may_be_taken =
            !self.by_hand.is_empty() || self.maker.rules.is_some_and(|own| own.spill() > 0);
        for fresh in fresh.chunk_by_mut(|a, b| a.slot == b.slot) {
            let slot = fresh[0].slot;
            let is_taken = may_be_taken && self.patch.tiles.has(slot);
            if is_taken || !is_square || !self.add_to_empty_slot(slot, fresh) {
                let mut stack = self.stack_to_change(slot, &[]);
                stack.retain(|tile| tile.role != Role::ByHand);
                stack.extend_from_slice(fresh);
                stack.sort_by_key(|tile| tile.origin.order);
                self.put(slot, self.patch.tiles.has(slot), &mut stack, &[]);
            }
        }
        self.settle();
    }

    /// A fast path for [`Painter::put`], which takes a third of the time. It returns false if
    /// anything could be in the way. Nearly every slot of a blank level takes this path.
    #[inline]
    fn add_to_empty_slot(&mut self, slot: Cell, stack: &mut [Placed]) -> bool {
        let (cell, planes) = (self.maker.slots.rect(slot), &mut self.patch.planes);
        if planes.overlap || !stack.iter().all(|tile| cell.holds(tile.quad.rect)) {
            return false;
        }
        let mut below = 0;
        for tile in &mut *stack {
            below = planes.admit(tile, below + 1, cell, self.maker.saved);
            tile.plane = below;
            self.log.add_tile(tile, &planes.all, self.maker.slots);
        }
        self.patch.tiles.put(slot, stack);
        true
    }

    /// Shows a cell again, after its edit by hand has changed.
    pub(super) fn refresh(&mut self, cell: Cell) {
        let slot = self.maker.slots.slot_of(cell);
        let saved = self.maker.saved_tiles([slot; 2]);
        let mut stack = self.stack_to_change(slot, &saved);
        stack.retain(|tile| tile.role != Role::ByHand);
        self.put(slot, self.patch.tiles.has(slot), &mut stack, &saved);
        self.settle();
    }

    /// Gives a cell the square of a value, or none.
    pub(super) fn set_square(&mut self, cell: Cell, value: u32) {
        let (slot, mut values) = (
            self.maker.slots.slot_of(cell),
            self.maker.saved.definition().into_iter().flat_map(|own| own.values()),
        );
        let color =
            values.find(|listed| listed.value == value && value != 0).map(|listed| listed.color);
        let square = color.map(|color| Placed {
            slot,
            plane: 0,
            ..Placed::square(self.maker.saved, self.maker.brush, cell, color)
        });
        square.iter().for_each(|own| self.patch.planes.stretch(0, own.quad.rect, own.quad.rect));
        self.patch.squares.put(slot, square.as_slice());
        self.log.add_batch(BatchKey::of_slot(0, &self.patch.planes.all[0], slot));
    }

    /// Reports all that the patch has changed, because it is about to be dropped.
    pub(super) fn report_all(&mut self) {
        let unedited = Patch::new(self.maker.saved);
        if unedited.planes.overlap != self.patch.planes.overlap {
            let planes = 1..unedited.planes.all.len() as u16;
            planes
                .flat_map(|number| unedited.keys(self.maker.saved, number))
                .for_each(|key| self.log.add_batch(key));
            self.report_chunks();
        }
        for slot in self.patch.squares.slots() {
            self.log.add_batch(BatchKey::of_slot(0, &self.patch.planes.all[0], slot));
        }
        for slot in Vec::from_iter(self.patch.tiles.slots()) {
            let saved = self.maker.saved_tiles([slot; 2]);
            for tile in self
                .stack_to_change(slot, &saved)
                .iter()
                .filter(|tile| tile.is_shown())
                .chain(&saved)
            {
                self.report(tile);
            }
        }
    }

    /// Makes a slot hold these natural tiles, under any edit by hand. `is_taken` says whether the
    /// patch has the slot already.
    fn put(&mut self, slot: Cell, is_taken: bool, stack: &mut Vec<Placed>, saved: &[Placed]) {
        let hand = self.by_hand.get(&rank(self.maker.slots.cell_of(slot)));
        self.maker.apply_hand(hand.copied(), slot, stack);
        let cell = self.maker.slots.rect(slot);
        let is_square = self.maker.saved.lattice().arrangement() == Arrangement::Orthogonal;
        if !self.patch.planes.overlap
            && stack.iter().any(|tile| !is_square || !cell.holds(tile.bounds()))
        {
            self.let_tiles_overlap();
        }

        // A tile that stays keeps its plane, so that its chunk need not be made again.
        let Patch { planes, tiles, .. } = &mut *self.patch;
        let own = if is_taken { tiles.stack(slot) } else { None };
        let mut old = own.unwrap_or(saved).iter().filter(|tile| tile.is_shown()).peekable();
        let mut below = 0;
        for tile in stack.iter_mut().filter(|tile| tile.is_shown()) {
            let new = *tile;
            let is_same =
                |old: &&Placed| old.looks_like(&new) && old.rise == new.rise && old.plane > below;
            if old.clone().any(|old| is_same(&old)) {
                while let Some(gone) = old.next_if(|old| !is_same(old)) {
                    self.log.add_tile(gone, &planes.all, self.maker.slots);
                }
            }
            tile.plane = NO_PLANE;
            match old.next_if(is_same) {
                Some(staying) => tile.plane = staying.plane,
                None if planes.overlap => {}
                None => {
                    tile.plane = planes.admit(tile, below + 1, cell, self.maker.saved);
                    self.log.add_tile(tile, &planes.all, self.maker.slots);
                }
            }
            if planes.overlap {
                self.waiting.push(Reverse((tile.origin.order, rank(slot))));
            }
            below = if tile.plane == NO_PLANE { below } else { tile.plane };
        }
        old.for_each(|gone| self.log.add_tile(gone, &planes.all, self.maker.slots));
        tiles.put(slot, stack);
    }

    /// From now on, the planes are drawn in whole rows.
    fn let_tiles_overlap(&mut self) {
        self.report_chunks();
        self.patch.planes.overlap = true;
        self.patch.planes.all[1..].iter_mut().for_each(|plane| plane.flags |= Plane::OVERLAPPING);
        self.report_chunks();
    }

    fn report_chunks(&mut self) {
        for number in 1..self.patch.planes.all.len() as u16 {
            self.patch
                .keys(self.maker.saved, number)
                .into_iter()
                .for_each(|key| self.log.add_batch(key));
        }
    }

    pub(super) fn report(&mut self, tile: &Placed) {
        self.log.add_tile(tile, &self.patch.planes.all, self.maker.slots);
    }

    pub(super) fn stack_to_change(&self, slot: Cell, saved: &[Placed]) -> Vec<Placed> {
        let traced = || saved.iter().map(|tile| self.maker.traced(tile)).collect();
        self.patch.tiles.stack(slot).map_or_else(traced, <[_]>::to_vec)
    }
}

impl Log {
    /// Notes a tile that has come or gone.
    #[inline]
    fn add_tile(&mut self, tile: &Placed, planes: &[Plane], slots: Slots) {
        if let Some(plane) = planes.get(usize::from(tile.plane)) {
            self.add_batch(BatchKey::of_slot(tile.plane, plane, tile.slot));
            self.tiles.push((slots.cell_of(tile.slot), tile.number()));
        }
    }
}

/// Takes a slot's tiles from the front of a list that is sorted by slot.
#[inline]
fn take_stack<'t>(tiles: &mut &'t [Placed], slot: Cell) -> &'t [Placed] {
    if tiles.first().is_none_or(|next| rank(next.slot) > rank(slot)) {
        return &[];
    }
    let passed = tiles.iter().take_while(|tile| rank(tile.slot) < rank(slot)).count();
    let len = tiles[passed..].iter().take_while(|tile| tile.slot == slot).count();
    &tiles.split_off(..passed + len).unwrap_or_default()[passed..]
}

/// By slot, and each stack from the back.
fn sort(tiles: &mut [Placed]) {
    if !tiles.is_sorted_by_key(|tile| (rank(tile.slot), tile.origin.order)) {
        tiles.sort_by_cached_key(|tile| (rank(tile.slot), tile.origin.order));
    }
}

#[inline]
fn look_alike(a: &[Placed], b: &[Placed]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.looks_like(b))
}
