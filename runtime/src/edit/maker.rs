//! Makes a layer's tiles as the edits hold them: from the saved ones, from the rules, and by hand.

use std::vec::Vec;

use super::overlay::Hand;
use super::placed::{Origin, Placed, Role, rank};
use super::planes::MOST_PLANES;
use crate::draw::Items;
use crate::rules::{RuleTile, Rules};
use crate::tiles::{Area, Brush, Slots};
use crate::{Cell, Color, Layer, Tile};

#[derive(Clone, Copy)]
pub(super) struct Maker<'a> {
    /// The layer with no edits.
    pub(super) saved: Layer<'a>,
    pub(super) brush: &'a Brush,
    pub(super) slots: Slots<'a>,
    pub(super) rules: Option<&'a Rules>,
    /// The colour of an opaque tile.
    pub(super) color: Color,
}

impl<'a> Maker<'a> {
    pub(super) fn new(saved: Layer<'a>, brush: &'a Brush, rules: Option<&'a Rules>) -> Self {
        Self {
            saved,
            brush,
            slots: saved.slots(),
            rules,
            color: Brush::shade(Color::WHITE, brush.tint, saved.opacity()),
        }
    }

    /// A tile that the rules draw for a cell.
    #[inline(always)]
    pub(super) fn drawn_by_rule(&self, owner: Cell, tile: &RuleTile) -> Placed {
        let look = (tile.orientation, tile.alpha);
        let placed = Placed::new(self, tile.number, tile.position, look);
        let lattice = self.saved.lattice();
        let cell = match tile.is_moved {
            true => lattice.cell_at(tile.position + lattice.cell_size() * 0.5),
            false => owner,
        };
        let slot = self.slots.slot_of(cell);
        let order = if self.ordering_rules().is_some() { tile.order } else { order_by_slot(slot) };
        Placed { slot, origin: Origin { owner, order }, ..placed }
    }

    /// Covers the natural tiles of a slot as an edit says, and adds the tile that it shows.
    pub(super) fn apply_hand(&self, hand: Option<Hand>, slot: Cell, stack: &mut Vec<Placed>) {
        let cell = self.slots.cell_of(slot);
        let role = if matches!(hand, Some(Hand::Hidden | Hand::Tile { .. })) {
            Role::Covered
        } else {
            Role::Natural
        };
        stack.iter_mut().for_each(|tile| tile.role = role);
        let (number, under) = match (hand, stack.last_mut()) {
            (Some(Hand::Swapped(number)), Some(top)) => {
                top.role = Role::Covered;
                (number, *top)
            }
            (Some(Hand::Tile { number, orientation, rise }), top) => {
                let position = self.saved.lattice().cell_rect(cell).min();
                let own = Placed::new(self, number, position, (orientation, u8::MAX));
                let on_top =
                    if self.ordering_rules().is_some() { u64::MAX } else { order_by_slot(slot) };
                let order = top.map_or(on_top, |top| top.origin.order);
                let origin = Origin { owner: cell, order };
                return stack.push(Placed { slot, origin, rise, role: Role::ByHand, ..own });
            }
            _ => return,
        };
        stack.push(Placed { role: Role::ByHand, ..under.swapped(self, number) });
    }

    /// The saved tiles in a block of slots, row by row and each stack from the back. Their origins
    /// are not known yet. Until [`Maker::traced`] finds them, `order` counts the copies of the tile
    /// that lie behind it.
    pub(super) fn saved_tiles(&self, block: [Cell; 2]) -> Vec<Placed> {
        let mut tiles = Vec::new();
        self.read_saved_tiles(block, &mut tiles);
        tiles
    }

    /// As [`Maker::saved_tiles`], into a list that is used again.
    pub(super) fn read_saved_tiles(&self, block: [Cell; 2], tiles: &mut Vec<Placed>) {
        tiles.clear();
        let planes = self.saved.planes();
        let numbered = (self.saved.first_plane()..MOST_PLANES as u16).zip(planes);
        for (plane, stored) in numbered.filter(|&(number, _)| number > 0) {
            let mut items =
                Items::tiles(self.saved, core::slice::from_ref(stored), Area::Slots(block));
            while let Some((slot, item)) = items.next_slot().zip(items.next()) {
                tiles.push(Placed {
                    slot,
                    plane,
                    rise: stored.rise as u8,
                    ..Placed::of_item(item)
                });
            }
        }
        // Each plane is in order already, and this sort merges such runs.
        tiles.sort_by_key(|tile| rank(tile.slot));
        for at in 1..tiles.len() {
            let behind = tiles[..at].iter().rev().take_while(|own| own.slot == tiles[at].slot);
            tiles[at].origin.order = behind.filter(|own| own.looks_like(&tiles[at])).count() as u64;
        }
    }

    /// The cell that a saved tile belongs to.
    #[inline]
    pub(super) fn owner_of(&self, tile: &Placed) -> Cell {
        match self.rules.is_some_and(|rules| rules.may_stray(tile.number)) {
            true => self.traced(tile).origin.owner,
            false => self.slots.cell_of(tile.slot),
        }
    }

    /// A saved tile with its origin.
    pub(super) fn traced(&self, tile: &Placed) -> Placed {
        let by_slot = || (self.slots.cell_of(tile.slot), order_by_slot(tile.slot));
        let by_rules = |rules: &Rules| {
            rules.origin_of(
                self.saved,
                Tile::new(self.saved, tile.item(None)),
                tile.origin.order as usize,
            )
        };
        let (owner, order) = self.ordering_rules().map_or_else(by_slot, by_rules);
        Placed { origin: Origin { owner, order }, ..*tile }
    }

    /// The rules, if they also say which tile is in front. Standing tiles are drawn row by row.
    #[inline]
    fn ordering_rules(&self) -> Option<&Rules> {
        self.rules.filter(|_| !self.brush.is(Brush::STANDING))
    }
}

#[inline]
pub(super) fn order_by_slot(slot: Cell) -> u64 {
    let biased = |at: i32| u64::from(at.cast_unsigned() ^ 1 << 31);
    biased(slot.y) << 32 | biased(slot.x)
}
