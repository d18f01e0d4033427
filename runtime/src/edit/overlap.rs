//! Keeps the editor's order among edited tiles that stick out of their cells.
//!
//! Tiles are drawn plane by plane, and in a plane row by row. So a tile needs a later plane than each
//! tile behind it that it overlaps, or the same plane and a later slot.

use std::cmp::Reverse;
use std::vec::Vec;

use super::paint::Painter;
use super::placed::{NO_PLANE, Placed, rank};
use crate::{Cell, Rect};

impl Painter<'_> {
    /// Gives each waiting tile a plane in which it covers the tiles behind it. If it would then
    /// cover tiles that are in front of it, those move up too.
    pub(super) fn settle(&mut self) {
        while let Some(Reverse(next @ (order, (y, x)))) = self.waiting.pop() {
            if self.waiting.peek() == Some(&Reverse(next)) {
                continue;
            }
            let slot = Cell::new(x, y);
            let saved = if self.patch.tiles.has(slot) {
                Vec::new()
            } else {
                self.maker.saved_tiles([slot; 2])
            };
            let (mut stack, mut below) = (self.stack_to_change(slot, &saved), 0);
            for at in (0..stack.len()).filter(|&at| stack[at].is_shown()).collect::<Vec<_>>() {
                let tile = &mut stack[at];
                if tile.origin.order == order {
                    self.lift(tile, below + 1);
                } else if tile.plane <= below {
                    self.waiting.push(Reverse((tile.origin.order.max(order), rank(slot))));
                    tile.origin.order = tile.origin.order.max(order);
                }
                below = if tile.plane == NO_PLANE { below } else { tile.plane };
            }
            self.patch.tiles.put(slot, &stack, self.indexes);
        }
    }

    /// Moves one tile up as far as it must go, from the plane `least`.
    fn lift(&mut self, tile: &mut Placed, mut least: u16) {
        let others = self.overlapping(tile);
        let key = |tile: &Placed| (tile.origin.order, rank(tile.slot));
        let after = |behind: &Placed, front: &Placed| {
            behind.plane + u16::from(rank(front.slot) <= rank(behind.slot))
        };
        for behind in others.iter().filter(|other| key(other) < key(tile)) {
            least = least.max(after(behind, tile));
        }
        if tile.plane == NO_PLANE || tile.plane < least {
            if tile.plane != NO_PLANE {
                self.report(tile);
            }
            tile.plane = self.patch.planes.admit(
                tile,
                least,
                self.maker.slots.rect(tile.slot),
                &self.maker.saved,
            );
            self.report(tile);
        }
        let covered = others
            .iter()
            .filter(|other| key(other) > key(tile) && other.plane < after(tile, other));
        self.waiting.extend(covered.map(|other| Reverse(key(other))));
    }

    /// The tiles of other slots that have a plane, and share some pixels with this one.
    fn overlapping(&self, tile: &Placed) -> Vec<Placed> {
        let ([before, after], drawn) = (self.patch.planes.overhang(), tile.bounds());
        let block =
            self.maker.slots.under(Rect::at(drawn.min() - after, drawn.size() + before + after));
        let is_near = |other: &&Placed| {
            other.slot != tile.slot && other.bounds().intersection(drawn).is_some()
        };
        let saved = self.maker.saved_tiles(block);
        let saved = saved.iter().filter(is_near).filter(|other| !self.patch.tiles.has(other.slot));
        let own = self.patch.tiles.within(block).iter().filter(is_near);
        let own = own.filter(|other| other.is_shown() && other.plane != NO_PLANE);
        saved.map(|other| self.maker.traced(other)).chain(own.copied()).collect()
    }
}
