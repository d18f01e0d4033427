//! Moves what is spawned over to a new build of its pack.

use std::sync::Arc;

use bevy::prelude::*;
use levelpack::reload::{Change, Changes, EntityChange};

use super::entity::is_same_kind;
use super::{Builder, Key, Roaming};
use crate::nodes::{OpenLevel, discard};
use crate::{EntityNode, LevelNode, LevelPack};

impl Builder<'_> {
    /// Says what changed, if anything did. A damaged pack is refused.
    pub(super) fn reload(&mut self, new: &LevelPack) -> Option<Changes> {
        let changes = Changes::between(self.pack.pack(), new.pack())
            .inspect_err(|error| error!("the last good pack is kept: {error}"))
            .ok()?;
        new.pages().inherit(self.pack.pages(), &changes.textures);
        self.pack = new.clone();
        self.state.damaged.clear();
        (self.state.rules, self.state.has_component_on_a_tile) = (None, None);
        self.state.warnings = default();

        let is_stale = |open: &OpenLevel| {
            changes.level(open.level.id()).is_some()
                || open.level.textures().iter().any(|id| changes.textures.contains(id))
        };
        let keys: Vec<_> = self.state.entities.keys().copied().collect();
        for &key in &keys {
            if let Ok(found) = changes.entities.binary_search_by_key(&key.0, |change| change.id) {
                self.despawn_if_replaced(key, changes.entities[found]);
            }
        }
        for (key, level) in self.state.levels.clone() {
            let node = self.world.get::<LevelNode>(level).filter(|node| is_stale(&node.open));
            if let Some(old) = node.cloned() {
                self.reload_level(key, level, &old.open);
            }
        }
        // What is left has roamed out of a level that is not spawned.
        for key @ (id, _) in keys {
            if let Some((entity, old)) = self.live_entity(key)
                && !old.open.pack.is(new)
                && is_stale(&old.open)
                && let Some(open) = self.open_holder(key)
            {
                self.update_entity(entity, &old, &EntityNode { open, id });
            }
        }
        Some(changes).filter(|changes| *changes != Changes::default())
    }

    /// Despawns an entity that is gone, or that has to be made again as something else.
    fn despawn_if_replaced(
        &mut self,
        key: Key,
        EntityChange { id, level, change, .. }: EntityChange,
    ) {
        let Some((entity, old)) = self.live_entity(key) else { return };
        let may_stay = change != Change::Removed
            && (old.level().id() == level || self.has::<Roaming>(entity))
            && self.pack.pack().level_by_id(level).is_ok_and(|level| {
                level.entity(id).is_some_and(|new| is_same_kind(old.get(), new))
            });
        if !may_stay {
            discard(self.world, entity);
        }
    }

    fn reload_level(&mut self, key: Key, level: Entity, old: &OpenLevel) {
        let pack = self.pack.clone();
        // A level that is gone is no longer wanted, and is despawned as any such level is.
        let Some(summary) = pack.index().level_by_id(key.0) else { return };
        let Some(open) = self.open(key, Some(old)) else { return };
        let name = Name::new(summary.name().to_owned());
        self.insert(level, (LevelNode::new(open.clone()), name));
        self.fill_level(level, &open, Some(old));
    }

    fn open_holder(&mut self, (entity, spot): Key) -> Option<Arc<OpenLevel>> {
        let level = self.pack.index().entity(entity)?.level.id();
        self.open((level, spot), None).filter(|open| open.level.entity(entity).is_some())
    }
}
