//! Puts tiles into a patch, and reports which have come and gone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::vec::Vec;

use super::changes::Log;
use super::maker::Maker;
use super::overlay::Hand;
use super::placed::{NO_PLANE, Placed, Role, rank};
use super::{BatchKey, Patch, around, grown, holds, planes};
use crate::rules::Rules;
use crate::tiles::{Plane, Slots};
use crate::{Arrangement, Cell};

/// Changes a patch.
pub(super) struct Painter<'a> {
    pub(super) patch: &'a mut Patch,
    pub(super) log: &'a mut Log,
    pub(super) maker: Maker<'a>,
    /// The edit of each cell whose tiles are set by hand.
    pub(super) hand_of: &'a dyn Fn(Cell) -> Option<Hand>,
    /// Tiles that may overlap those of other cells, and wait for a plane: the hindmost first.
    pub(super) waiting: BinaryHeap<Reverse<(u64, (i32, i32))>>,
}

impl Painter<'_> {
    /// Replaces the tiles that belong to a block of cells. The cells in `kept`, which is sorted by
    /// rank, get their saved tiles. The others get those in `fresh`.
    pub(super) fn replace(&mut self, owners: [Cell; 2], kept: &[Cell], fresh: &mut [Placed]) {
        let spill = self.maker.rules.map_or(0, Rules::spill);
        let [first, last] = grown(owners, spill);
        let corners = [first, Cell::new(last.x, first.y), last, Cell::new(first.x, last.y)];
        let Some(block) = around(corners.map(|cell| self.maker.slots.slot_of(cell))) else {
            return;
        };
        // In a staggered layer, the slots of a block's corners leave out half a row.
        let is_square = self.maker.saved.lattice().arrangement() == Arrangement::Orthogonal;
        let block = grown(block, if is_square { 0 } else { 1 });
        if !fresh.is_sorted_by_key(|tile| (rank(tile.slot), tile.origin.order)) {
            fresh.sort_by_key(|tile| (rank(tile.slot), tile.origin.order));
        }
        let is_kept =
            |owner: Cell| kept.binary_search_by_key(&rank(owner), |&cell| rank(cell)).is_ok();

        let saved = self.maker.saved_tiles(block);
        let (mut saved, mut fresh, mut stack) = (&saved[..], &fresh[..], Vec::new());
        for slot in (block[0].y..=block[1].y)
            .flat_map(|y| (block[0].x..=block[1].x).map(move |x| Cell::new(x, y)))
        {
            let (saved, fresh) = (take_stack(&mut saved, slot), take_stack(&mut fresh, slot));
            let own = self.patch.tiles.stack(slot);
            if own.is_none() && look_alike(saved, fresh) && (spill == 0 || saved.is_empty()) {
                continue;
            }
            stack.clear();
            if own.is_none() || !kept.is_empty() {
                let is_staying = |tile: &Placed| match holds(owners, tile.origin.owner) {
                    true => is_kept(tile.origin.owner),
                    false => own.is_none(),
                };
                stack.extend(saved.iter().map(|tile| self.maker.traced(tile)).filter(is_staying));
            }
            let natural = own.into_iter().flatten().filter(|tile| tile.role != Role::ByHand);
            stack.extend(natural.filter(|tile| !holds(owners, tile.origin.owner)));
            if own.is_none() && fresh.is_empty() && stack.len() == saved.len() {
                continue;
            }
            // Saved tiles alone stay in their saved order, even if the rules would now give another.
            let is_mixed = !stack.is_empty()
                && (own.is_some() && stack.len() != saved.len() || !fresh.is_empty());
            stack.extend(fresh);
            if is_mixed || !look_alike(&stack, saved) {
                stack.sort_by_key(|tile| tile.origin.order);
            }
            self.put(slot, &mut stack, saved);
        }
        self.settle();
    }

    /// Shows a cell again, after its edit by hand has changed.
    pub(super) fn refresh(&mut self, cell: Cell) {
        let slot = self.maker.slots.slot_of(cell);
        let saved = self.maker.saved_tiles([slot; 2]);
        let mut stack = self.stack_to_change(slot, &saved);
        stack.retain(|tile| tile.role != Role::ByHand);
        self.put(slot, &mut stack, &saved);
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

    /// Makes a slot hold these natural tiles, under any edit by hand.
    fn put(&mut self, slot: Cell, stack: &mut Vec<Placed>, saved: &[Placed]) {
        self.maker.apply_hand((self.hand_of)(self.maker.slots.cell_of(slot)), slot, stack);
        let cell = self.maker.slots.rect(slot);
        let is_square = self.maker.saved.lattice().arrangement() == Arrangement::Orthogonal;
        if !self.patch.planes.overlap
            && stack.iter().any(|tile| !is_square || !planes::holds(cell, tile.bounds()))
        {
            self.let_tiles_overlap();
        }

        // A tile that stays keeps its plane, so that its chunk need not be made again.
        let Patch { planes, tiles, .. } = &mut *self.patch;
        let mut old =
            tiles.stack(slot).unwrap_or(saved).iter().filter(|tile| tile.is_shown()).peekable();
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
    while tiles.first().is_some_and(|tile| rank(tile.slot) < rank(slot)) {
        *tiles = &tiles[1..];
    }
    tiles.split_off(..tiles.iter().take_while(|tile| tile.slot == slot).count()).unwrap_or(&[])
}

#[inline]
fn look_alike(a: &[Placed], b: &[Placed]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.looks_like(b))
}
