//! What edits have changed, so that an engine makes only that again.

use std::vec::Vec;

use rustc_hash::FxHashSet;

use super::values::CellSet;
use super::{BatchKey, CollisionChange};
use crate::Cell;

/// What edits have changed. Each layer is given by its place in [`Level::layers`](crate::Level::layers).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// The chunks whose quads have changed, back to front. [`Layer::batch`](crate::Layer::batch)
    /// gives each as it is now.
    pub batches: Vec<(usize, BatchKey)>,
    /// The cells whose values or tiles have changed.
    pub cells: Vec<(usize, Cell)>,
    /// The groups of collision that may have changed, and where. A group may be listed several times.
    pub collision: Vec<CollisionChange>,
}

/// One layer's changes, until they are taken.
#[derive(Clone, Default)]
pub(super) struct Log {
    batches: FxHashSet<BatchKey>,
    /// The last batch of each of a few planes, which saves most searches of the set.
    recent: [Option<BatchKey>; 4],
    /// Whether nobody needs to hear of the batches and cells.
    pub(super) is_off: bool,
    pub(super) cells: CellSet,
    /// The cell and the number of each tile that has come or gone in this edit.
    pub(super) tiles: Vec<(Cell, u32)>,
}

impl Log {
    #[inline]
    pub(super) fn add_batch(&mut self, key: BatchKey) {
        if !self.is_off && self.recent[key.batch() as usize % 4].replace(key) != Some(key) {
            self.batches.insert(key);
        }
    }

    pub(super) fn add_to(self, layer: usize, changes: &mut Changes) {
        let first = changes.batches.len();
        changes.batches.extend(self.batches.into_iter().map(|key| (layer, key)));
        changes.batches[first..].sort_unstable();
        changes.cells.extend(self.cells.cells().into_iter().map(|cell| (layer, cell)));
    }
}
