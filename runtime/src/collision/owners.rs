//! Which entity a shape belongs to.

use crate::format::{Span, equal_range, row};

plain! {
    /// Consecutive shapes of one entity.
    pub struct OwnedShapes {
        pub entity: u32,
        pub shapes: Span,
    }
}

section! {
    b"OWNS" => pub struct OwnerSection {
        /// Sorted by their shapes.
        runs: [OwnedShapes],
        /// The runs' numbers, sorted by entity.
        by_entity: [u32],
    }
}

impl<'a> OwnerSection<'a> {
    pub(super) fn owner_of(&self, shape: u32) -> Option<u32> {
        let after = self.runs.partition_point(|run| run.shapes.start <= shape);
        let run = self.runs.get(after.checked_sub(1)?)?;
        (shape.wrapping_sub(run.shapes.start) < run.shapes.len).then_some(run.entity)
    }

    pub(super) fn shapes_of(self, entity: u32) -> impl Iterator<Item = Span> + Clone + use<'a> {
        let owner = |run: u32| row(self.runs, run).map(|run| run.entity);
        let found = equal_range(self.by_entity, |&run| owner(run).cmp(&Some(entity)));
        found.iter().filter_map(move |&run| Some(row(self.runs, run)?.shapes))
    }
}
