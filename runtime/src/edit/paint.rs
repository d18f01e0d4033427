//! Puts tiles into a patch, and reports which have come and gone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::vec::Vec;

use super::changes::Log;
use super::maker::{Maker, order_by_slot};
use super::overlay::Hand;
use super::placed::{NO_PLANE, Placed, Role, rank};
use super::store::{Indexes, share_a_strip};
use super::{BatchKey, Patch};
use crate::tiles::{Plane, Slots};
use crate::{Arrangement, Cell};

/// Changes a patch.
pub(super) struct Painter<'a> {
    pub(super) patch: &'a mut Patch,
    pub(super) log: &'a mut Log,
    pub(super) indexes: &'a mut Indexes,
    pub(super) maker: Maker<'a>,
    /// The edit of each cell whose tiles are set by hand.
    pub(super) by_hand: &'a BTreeMap<(i32, i32), Hand>,
    /// Tiles that may overlap those of other cells, and wait for a plane: the hindmost first.
    pub(super) waiting: BinaryHeap<Reverse<(u64, (i32, i32))>>,
}

impl Painter<'_> {
    /// Adds the first tiles that the rules draw for some cells, in a layer with no saved tiles.
    pub(super) fn add(&mut self, fresh: &mut [Placed]) {
        sort(fresh);
        for strip in fresh.chunk_by_mut(share_a_strip) {
            if self.add_to_new_strip(strip) {
                continue;
            }
            for fresh in strip.chunk_by(|a, b| a.slot == b.slot) {
                let (slot, mut stack) = (fresh[0].slot, self.stack_to_change(fresh[0].slot, &[]));
                stack.retain(|tile| tile.role != Role::ByHand);
                stack.extend_from_slice(fresh);
                stack.sort_by_key(|tile| tile.origin.order);
                self.put(slot, self.patch.tiles.has(slot), &mut stack, &[]);
            }
        }
        self.settle();
    }

    /// A fast path for [`Painter::put`], which takes a third of the time. It returns false if
    /// anything could be in the way. Nearly every strip of a blank level takes this path.
    fn add_to_new_strip(&mut self, strip: &mut [Placed]) -> bool {
        let (lattice, slots) = (self.maker.saved.lattice(), self.maker.slots);
        if lattice.arrangement() != Arrangement::Orthogonal
            || self.patch.planes.overlap
            || !self.patch.tiles.can_add_strip(strip)
            || !strip.iter().all(|tile| slots.rect(tile.slot).holds(tile.rect))
        {
            return false;
        }
        for stack in strip.chunk_by_mut(|a, b| a.slot == b.slot) {
            let mut below = 0;
            for tile in stack {
                below = self.patch.planes.admit(tile, below + 1, tile.rect, &self.maker.saved);
                tile.plane = below;
                self.log.add_tile(tile, &self.patch.planes.all, slots);
            }
        }
        self.patch.tiles.add_strip(strip, self.indexes);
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
        square.iter().for_each(|own| self.patch.planes.stretch(0, own.rect, own.rect));
        self.patch.squares.put(slot, square.as_slice(), self.indexes);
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
    pub(super) fn put(
        &mut self,
        slot: Cell,
        is_taken: bool,
        stack: &mut Vec<Placed>,
        saved: &[Placed],
    ) {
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
                    tile.plane = planes.admit(tile, below + 1, cell, &self.maker.saved);
                    self.log.add_tile(tile, &planes.all, self.maker.slots);
                }
            }
            if planes.overlap {
                self.waiting.push(Reverse((tile.origin.order, rank(slot))));
            }
            below = if tile.plane == NO_PLANE { below } else { tile.plane };
        }
        old.for_each(|gone| self.log.add_tile(gone, &planes.all, self.maker.slots));
        tiles.put(slot, stack, self.indexes);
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
    #[inline(always)]
    pub(super) fn add_tile(&mut self, tile: &Placed, planes: &[Plane], slots: Slots) {
        if let Some(plane) = planes.get(usize::from(tile.plane)) {
            self.add_batch(BatchKey::of_slot(tile.plane, plane, tile.slot));
            self.tiles.push((slots.cell_of(tile.slot), tile.number));
        }
    }
}

/// By slot, and each stack from the back.
pub(super) fn sort(tiles: &mut [Placed]) {
    let key =
        |tile: &Placed| u128::from(order_by_slot(tile.slot)) << 64 | u128::from(tile.origin.order);
    if !tiles.is_sorted_by_key(key) {
        tiles.sort_by_cached_key(key);
    }
}
