//! Moves what is spawned over to a new build of its pack.

use std::sync::Arc;

use bevy::prelude::*;
use levelpack::Id;
use levelpack::reload::{Change, Changes};

use super::entity::is_same_kind;
use super::stacking::level_z;
use super::{Builder, Roaming};
use crate::cells::RemovedCells;
use crate::nodes::{OpenLevel, discard};
use crate::space::set_z;
use crate::{EntityNode, LevelNode, LevelPack};

impl Builder<'_> {
    /// Says what changed, if anything did. A damaged pack is refused.
    pub(super) fn reload(&mut self, new: &LevelPack) -> Option<Changes> {
        let changes = Changes::between(self.pack.pack(), new.pack())
            .inspect_err(|error| error!("the last good pack is kept: {error}"))
            .ok()?;
        new.pages().inherit(self.pack.pages(), &changes.textures);
        if let Some(mut removed) = self.world.get_mut::<RemovedCells>(self.root) {
            removed.follow(self.pack.pack(), new.pack(), &changes);
        }
        self.pack = new.clone();
        self.state.damaged.clear();
        self.state.warnings = default();

        let is_stale = |open: &OpenLevel| {
            changes.level(open.level.id()).is_some()
                || open.level.textures().iter().any(|id| changes.textures.contains(id))
        };
        for change in &changes.entities {
            self.despawn_if_replaced(change.id, change.level, change.change);
        }
        for (id, level) in self.state.levels.clone() {
            let node = self.world.get::<LevelNode>(level).filter(|node| is_stale(&node.open));
            if let Some(old) = node.cloned() {
                self.reload_level(id, level, &old.open);
            }
        }
        // What is left has roamed out of a level that is not spawned.
        for id in self.state.entities.keys().copied().collect::<Vec<_>>() {
            if let Some((entity, old)) = self.live_entity(id)
                && !old.open.pack.is(new)
                && is_stale(&old.open)
                && let Some(open) = self.open_holder(id)
            {
                self.update_entity(entity, &old, &EntityNode { open, id });
            }
        }
        Some(changes).filter(|changes| *changes != Changes::default())
    }

    /// Despawns an entity that is gone, or that has to be made again as something else.
    fn despawn_if_replaced(&mut self, id: Id, level: Id, change: Change) {
        let Some((entity, old)) = self.live_entity(id) else { return };
        let may_stay = change != Change::Removed
            && (old.level().id() == level || self.has::<Roaming>(entity))
            && self.pack.pack().level_by_id(level).is_ok_and(|level| {
                level.entity(id).is_some_and(|new| is_same_kind(old.get(), new))
            });
        if !may_stay {
            discard(self.world, entity);
        }
    }

    fn reload_level(&mut self, id: Id, level: Entity, old: &OpenLevel) {
        let pack = self.pack.clone();
        // A level that is gone is no longer wanted, and is despawned as any such level is.
        let Some(summary) = pack.index().level_by_id(id) else { return };
        let Some(open) = self.open(id) else { return };
        if old.level.depth() != summary.depth() {
            set_z(self.world, level, level_z(summary));
        }
        let name = Name::new(summary.name().to_owned());
        self.insert(level, (LevelNode { open: open.clone() }, name));
        self.fill_level(level, &open, Some(old));
    }

    fn open_holder(&mut self, entity: Id) -> Option<Arc<OpenLevel>> {
        let level = self.pack.index().entity(entity)?.level.id();
        self.open(level).filter(|open| open.level.entity(entity).is_some())
    }
}
