//! Names for a layer's chunks that stay the same through edits.

use std::vec::Vec;

use super::Patch;
use crate::draw::Content;
use crate::tiles::{CHUNK_SLOTS, Plane, Slots};
use crate::{Batch, Cell, Layer, Part};

/// Names one of a layer's [chunks](Batch::chunks), for as long as the level is open. Keys sort in the
/// order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BatchKey {
    /// 0 for the coloured squares. Free-form batches come after all the planes.
    plane: u32,
    row: i32,
    column: i32,
}

/// The `plane` of a layer's first free-form batch.
const FIRST_FREE: u32 = 1 << 16;

impl BatchKey {
    /// The key of the chunk that has a slot. `number` counts from the plane of squares.
    #[inline]
    pub(super) fn of_slot(number: u16, plane: &Plane, slot: Cell) -> Self {
        let column =
            if plane.is(Plane::OVERLAPPING) { 0 } else { slot.x.div_euclid(CHUNK_SLOTS[0]) };
        Self { plane: number.into(), row: slot.y.div_euclid(CHUNK_SLOTS[1]), column }
    }

    /// Its place among the layer's batches. Chunks of one batch do not cover each other, unless their
    /// tiles overlap, so an engine may draw them all at one depth.
    pub fn batch(self) -> u32 {
        self.plane
    }

    fn block(self, plane: &Plane) -> [Cell; 2] {
        let [columns, rows] = CHUNK_SLOTS;
        let first = Cell::new(self.column.wrapping_mul(columns), self.row.wrapping_mul(rows));
        let last = Cell::new(first.x | (columns - 1), first.y | (rows - 1));
        match plane.is(Plane::OVERLAPPING) {
            true => [Cell::new(Slots::ALL[0].x, first.y), Cell::new(Slots::ALL[1].x, last.y)],
            false => [first, last],
        }
    }
}

impl Batch<'_> {
    /// The name of one of the batches that [`Batch::chunks`] gives.
    pub fn key(self) -> BatchKey {
        let (layer, level) = (self.layer, self.layer.scope.level);
        match self.content {
            Content::Tiles(plane, [first, _]) => {
                let place = layer.planes().element_offset(plane).unwrap_or(0) as u16;
                BatchKey::of_slot(place.wrapping_add(layer.first_plane()), plane, first)
            }
            Content::Free(batch, quads) => {
                let place = layer.stored.batches.of(level.draw.batches).element_offset(batch);
                let plane = FIRST_FREE.saturating_add(place.unwrap_or(0) as u32);
                BatchKey { plane, row: quads.start.cast_signed(), column: 0 }
            }
        }
    }
}

impl<'a> Layer<'a> {
    /// The chunk with this key, unless it is empty now.
    pub fn batch(self, key: BatchKey) -> Option<Batch<'a>> {
        if let Some(free) = key.plane.checked_sub(FIRST_FREE) {
            let batch = self.batches().nth(self.planes().len() + free as usize)?;
            return batch.chunks().find(|chunk| chunk.key() == key);
        }
        let plane = self.planes().get(key.plane.checked_sub(self.first_plane().into())? as usize)?;
        let block = key.block(plane);
        let is_current = BatchKey::of_slot(key.plane as u16, plane, block[0]) == key;
        Some(Batch::of_block(self, plane, block))
            .filter(|batch| is_current && batch.items().next_slot().is_some())
    }

    /// The number of its first plane. Number 0 is kept for squares, which an edit may add.
    pub(super) fn first_plane(self) -> u16 {
        self.planes().first().is_none_or(|first| first.part() != Part::Grid).into()
    }

    /// The blocks of a plane that have tiles, with any edits.
    pub(crate) fn blocks(self, plane: &'a Plane) -> impl Iterator<Item = [Cell; 2]> + Clone {
        let keys = self.patch().and_then(|patch| Some(patch.keys(self, patch.number_of(plane)?)));
        let saved = keys.is_none().then(|| plane.blocks(&self.scope.level.tiles));
        let edited = keys.into_iter().flatten().filter(move |&key| self.batch(key).is_some());
        saved.into_iter().flatten().chain(edited.map(|key| key.block(plane)))
    }
}

impl Patch {
    /// The keys of all the chunks that a plane may have, in order.
    pub(super) fn keys(&self, layer: Layer, number: u16) -> Vec<BatchKey> {
        let plane = &self.planes()[usize::from(number)];
        let saved = plane.blocks(&layer.scope.level.tiles).map(|[first, _]| first);
        let own = self.store_of(number).within(Slots::ALL).iter();
        let own = own.filter(|tile| tile.plane == number).map(|tile| tile.slot);
        let mut keys = Vec::new();
        for key in saved.chain(own).map(|slot| BatchKey::of_slot(number, plane, slot)) {
            keys.extend((keys.last() != Some(&key)).then_some(key));
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}
