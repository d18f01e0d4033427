//! Reads an edited layer: its saved tiles, with those of the edits in their places.

use core::slice::from_ref;

use super::Patch;
use super::placed::{Placed, rank};
use super::store::Tiles;
use crate::draw::Item;
use crate::tiles::{Brush, Plane, Walk};
use crate::{Cell, Rect};

/// Merges a patch's tiles with the saved ones, one plane at a time. The caller lends it the
/// [`Walk`] that reads the saved tiles.
#[derive(Clone, Copy)]
pub(crate) struct PatchWalk<'a> {
    patch: &'a Patch,
    clip: Option<&'a Rect>,
    /// The plane that is being read, and those after it.
    plane: u16,
    planes: &'a [Plane],
    own: Tiles<'a>,
    next_own: Option<&'a Placed>,
}

impl<'a> PatchWalk<'a> {
    /// `saved` must not have been read from yet.
    pub(crate) fn new(patch: &'a Patch, brush: &'a Brush, saved: &mut Walk<'a>) -> Self {
        let (planes, clip) =
            (saved.replace_planes(&[]), brush.is(Brush::CLIPS).then_some(&brush.clip));
        Self { patch, clip, plane: 0, planes, own: Tiles::default(), next_own: None }
    }

    /// The slot of the next tile.
    pub(crate) fn peek(&mut self, saved: &mut Walk<'a>) -> Option<Cell> {
        loop {
            let own = self.next_own.map(|tile| tile.slot);
            match saved.peek() {
                Some(slot) if own.is_some_and(|own| rank(own) <= rank(slot)) => return own,
                Some(slot) if !self.patch.store_of(self.plane).has(slot) => return Some(slot),
                Some(_) => drop(saved.next()?),
                None if own.is_some() => return own,
                None => self.start_plane(saved)?,
            }
        }
    }

    #[inline(never)]
    pub(crate) fn next(&mut self, saved: &mut Walk<'a>) -> Option<Item<'a>> {
        let slot = self.peek(saved)?;
        let Some(own) = self.next_own.filter(|own| own.slot == slot) else { return saved.next() };
        self.advance();
        Some(own.item(self.clip))
    }

    fn advance(&mut self) {
        let (plane, own) = (self.plane, &mut self.own);
        self.next_own =
            core::iter::from_fn(|| own.next()).find(|tile| tile.plane == plane && tile.is_shown());
    }

    fn start_plane(&mut self, saved: &mut Walk<'a>) -> Option<()> {
        let plane = self.planes.split_off_first()?;
        self.plane = self.patch.number_of(plane)?;
        saved.replace_planes(from_ref(plane));
        let (area, slots) = saved.area();
        let within = |block| self.patch.store_of(self.plane).within(block);
        self.own = area.window(plane, slots).map(within).unwrap_or_default();
        self.advance();
        Some(())
    }
}
