//! Swaps the tiles of some cells for those that the rules now draw.
//!
//! A stamp puts a cell's tiles into other slots. So each slot in reach keeps the tiles of the owners
//! that are not redrawn, and takes the fresh tiles that land in it.

use std::vec::Vec;

use super::paint::{Painter, sort};
use super::placed::{Placed, Role, rank};
use super::{around, grown, holds};
use crate::rules::Rules;
use crate::{Arrangement, Cell};

/// What becomes of the tiles that belong to a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Same,
    Redrawn,
    /// It gets its saved tiles back.
    Restored,
}

/// What the rules have drawn, and the memory for putting it in place.
#[derive(Clone, Default)]
pub(super) struct Redrawing {
    /// The cells whose tiles change.
    pub(super) owners: Vec<(Cell, Fate)>,
    /// The tiles of those that are redrawn.
    pub(super) fresh: Vec<Placed>,
    fates: Fates,
    saved: Vec<Placed>,
    stack: Vec<Placed>,
}

/// The fate of each cell of a block.
#[derive(Clone, Default)]
struct Fates {
    block: [Cell; 2],
    /// Row by row.
    all: Vec<Fate>,
    has_restored: bool,
}

impl Fates {
    fn set(&mut self, owners: &[(Cell, Fate)]) {
        self.block = around(owners.iter().map(|&(owner, _)| owner)).unwrap_or_default();
        self.has_restored = owners.iter().any(|&(_, fate)| fate == Fate::Restored);
        self.all.clear();
        self.all.resize(self.index(self.block[1]) + 1, Fate::Same);
        for &(owner, fate) in owners {
            let at = self.index(owner);
            self.all[at] = fate;
        }
    }

    #[inline]
    fn of(&self, owner: Cell) -> Fate {
        if holds(self.block, owner) { self.all[self.index(owner)] } else { Fate::Same }
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        let [first, last] = self.block;
        (cell.y - first.y) as usize * (last.x - first.x + 1) as usize + (cell.x - first.x) as usize
    }
}

/// A slot that may change.
#[derive(Clone, Copy)]
struct Candidate<'t> {
    slot: Cell,
    /// Whether the patch has it already.
    is_taken: bool,
    saved: &'t [Placed],
    fresh: &'t [Placed],
}

impl Painter<'_> {
    /// This leaves `owners` and `fresh` empty.
    pub(super) fn replace(&mut self, redrawing: &mut Redrawing) {
        let Redrawing { owners, fresh, fates, saved, stack } = redrawing;
        fates.set(owners);
        let spill = self.maker.rules.map_or(0, Rules::spill);
        let block = self.slots_of(grown(fates.block, spill));
        self.patch.tiles.warm(block);
        self.maker.read_saved_tiles(block, saved);
        sort(fresh);

        let (mut saved, mut unplaced) = (&saved[..], &fresh[..]);
        for y in block[0].y..block[1].y + 1 {
            let (mut taken, mut known) = (0, 0);
            for slot in (block[0].x..block[1].x + 1).map(|x| Cell::new(x, y)) {
                (taken, known) = match known {
                    2.. => (taken >> 1, known - 1),
                    _ => self.patch.tiles.taken_from(slot),
                };
                let (saved, fresh) =
                    (take_stack(&mut saved, slot), take_stack(&mut unplaced, slot));
                let is_taken = taken & 1 != 0;
                let is_spared =
                    || spill == 0 && fates.of(self.maker.slots.cell_of(slot)) == Fate::Same;
                if !fresh.is_empty() || (is_taken || !saved.is_empty()) && !is_spared() {
                    self.replace_in(Candidate { slot, is_taken, saved, fresh }, fates, stack);
                }
            }
        }
        self.settle();
        owners.clear();
        fresh.clear();
    }

    /// A block of slots that holds those of a block of cells.
    fn slots_of(&self, [first, last]: [Cell; 2]) -> [Cell; 2] {
        let corners = [first, Cell::new(last.x, first.y), last, Cell::new(first.x, last.y)];
        let block = around(corners.map(|cell| self.maker.slots.slot_of(cell))).unwrap_or_default();
        // In a staggered layer, the slots of a block's corners leave out half a row.
        let is_square = self.maker.saved.lattice().arrangement() == Arrangement::Orthogonal;
        grown(block, if is_square { 0 } else { 1 })
    }

    #[inline]
    fn replace_in(&mut self, candidate: Candidate, fates: &Fates, stack: &mut Vec<Placed>) {
        let (Candidate { slot, is_taken, saved, fresh }, maker) = (candidate, &self.maker);
        let saved_with =
            |fate: Fate| saved.iter().filter(move |tile| fates.of(maker.owner_of(tile)) == fate);
        stack.clear();
        if is_taken {
            let own = self.patch.tiles.stack(slot).unwrap_or(&[]);
            let natural = own.iter().filter(|tile| tile.role != Role::ByHand);
            let stays = |tile: &&Placed| fates.of(tile.origin.owner) == Fate::Same;
            let leaving = natural.clone().filter(|tile| !stays(tile));
            let is_same = |(a, b): (&Placed, &Placed)| a.looks_like(b) && a.origin == b.origin;
            if !fates.has_restored
                && leaving.clone().count() == fresh.len()
                && leaving.zip(fresh).all(is_same)
            {
                return;
            }
            stack.extend(natural.filter(stays));
            let is_bare = stack.is_empty() && fresh.is_empty() && self.may_release(slot);
            if is_bare && saved_with(Fate::Restored).count() == saved.len() {
                return self.release(slot, saved);
            }
        } else {
            let leaving = saved_with(Fate::Redrawn).count();
            let has_same_owner =
                |(saved, fresh): (&Placed, &Placed)| maker.owner_of(saved) == fresh.origin.owner;
            let is_drawn_as_saved = leaving == saved.len()
                && look_alike(saved, fresh)
                && saved.iter().zip(fresh).all(has_same_owner);
            if is_drawn_as_saved || leaving == 0 && fresh.is_empty() {
                return;
            } else if leaving < saved.len() {
                stack.extend(saved_with(Fate::Same).map(|tile| maker.traced(tile)));
            }
        }
        if fates.has_restored {
            stack.extend(saved_with(Fate::Restored).map(|tile| maker.traced(tile)));
        }
        // Saved tiles alone stay in their saved order, even if the rules would now give another.
        let is_sorted = stack.is_empty() || fresh.is_empty() && look_alike(stack, saved);
        stack.extend_from_slice(fresh);
        if !is_sorted {
            stack.sort_by_key(|tile| tile.origin.order);
        }
        self.put(slot, is_taken, stack, saved);
    }

    /// Where tiles overlap, the saved ones may need other planes than they had.
    fn may_release(&self, slot: Cell) -> bool {
        !self.patch.planes.overlap
            && !self.by_hand.contains_key(&rank(self.maker.slots.cell_of(slot)))
    }

    /// Gives a slot back to its saved tiles, which saves finding out where they came from.
    fn release(&mut self, slot: Cell, saved: &[Placed]) {
        let own = self.patch.tiles.stack(slot).unwrap_or(&[]);
        if !look_alike(own, saved) || own.iter().zip(saved).any(|(a, b)| a.plane != b.plane) {
            for tile in own.iter().chain(saved) {
                self.log.add_tile(tile, &self.patch.planes.all, self.maker.slots);
            }
        }
        self.patch.tiles.release(slot, self.indexes);
    }
}

/// Takes a slot's tiles from the front of a list that is sorted by slot.
#[inline]
fn take_stack<'t>(tiles: &mut &'t [Placed], slot: Cell) -> &'t [Placed] {
    while tiles.first().is_some_and(|next| rank(next.slot) < rank(slot)) {
        tiles.split_off_first();
    }
    let (stack, rest) = tiles.split_at(tiles.iter().take_while(|tile| tile.slot == slot).count());
    *tiles = rest;
    stack
}

#[inline]
fn look_alike(a: &[Placed], b: &[Placed]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.looks_like(b))
}
