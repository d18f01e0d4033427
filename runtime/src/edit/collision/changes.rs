//! Which collision has changed.

use crate::format::StoredGroup;
use crate::{Group, Id, Rect};

/// A log that nobody takes is folded each time that it grows by this much.
const MOST_UNFOLDED: usize = 1024;

/// Tells a [`Group`] from the others of its level, whatever edits do to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupKey {
    layer: u32,
    kind: u32,
    separate: u32,
    name: Id,
}

impl GroupKey {
    pub(super) fn new(
        &StoredGroup { layer, kind, separate, .. }: &StoredGroup,
        name: &str,
    ) -> Self {
        Self { layer, kind, separate, name: Id::of(name) }
    }
}

impl Group<'_> {
    /// What a [`CollisionChange`] knows it by.
    pub fn key(self) -> GroupKey {
        GroupKey::new(self.stored, self.name())
    }
}

/// A group that may have changed. It may also be new, or have gone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CollisionChange {
    /// The group's [`Group::key`].
    pub group: GroupKey,
    /// In level pixels. Outside this, the group covers what it did, though its shapes may be cut
    /// up in another way.
    pub area: Rect,
    /// Whether the levels around should [`meet`](crate::Level::meet) this one again.
    pub is_at_border: bool,
}

impl CollisionChange {
    fn include(&mut self, other: &Self) {
        self.area = self.area.union(other.area);
        self.is_at_border |= other.is_at_border;
    }
}

#[derive(Clone, Default)]
pub(super) struct ChangeLog {
    all: Vec<CollisionChange>,
    folded: usize,
}

impl ChangeLog {
    pub(super) fn add(&mut self, change: CollisionChange) {
        // The cells of a row, or the tiles of a cell, make one change.
        let size = |rect: Rect| rect.width * rect.height;
        let latest = self.all.iter_mut().rev().take(4).find(|own| own.group == change.group);
        match latest
            .filter(|own| size(own.area.union(change.area)) <= size(own.area) + size(change.area))
        {
            Some(latest) => latest.include(&change),
            None => self.all.push(change),
        }
        if self.all.len() > self.folded + MOST_UNFOLDED {
            self.all.sort_by_key(|change| change.group);
            self.all.dedup_by(|next, kept| {
                (next.group == kept.group).then(|| kept.include(next)).is_some()
            });
            self.folded = self.all.len();
        }
    }

    pub(super) fn take(&mut self) -> Vec<CollisionChange> {
        core::mem::take(self).all
    }
}
