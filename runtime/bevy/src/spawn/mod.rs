//! Brings the children of each [`Levels`] in line with what it asks for, and with its pack.

mod collision;
mod entity;
mod level;
mod reload;
mod rules;
mod selection;
mod stacking;

use std::fmt::Display;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use levelpack::Id;

pub use entity::Roaming;
pub use rules::RegisterEntities;
pub(crate) use rules::Spawners;

use crate::cells::RemovedCells;
use crate::events::announce;
use crate::nodes::discard;
use crate::{EntitySpawned, LevelNode, LevelPack, LevelSpawned, Levels, Reloaded};
use rules::Rules;
use stacking::Stacking;

/// What a [`Levels`] has made. The game may have despawned any of it.
#[derive(Component, Default)]
pub(crate) struct Spawned {
    source: Option<Source>,
    levels: HashMap<Id, Entity>,
    entities: HashMap<Id, Entity>,
    stacking: Stacking,
    /// Levels that did not open, and are not tried again until the pack changes.
    damaged: HashSet<Id>,
    warnings: Warnings,
}

#[derive(Clone)]
struct Source {
    settings: Settings,
    pack: LevelPack,
    /// The asset's newest value, which is not `pack` if it was refused.
    newest: LevelPack,
}

/// The parts of a request that cannot change without starting over.
type Settings = (AssetId<LevelPack>, bool, bool);

impl Spawned {
    pub(crate) fn pack(&self) -> Option<&LevelPack> {
        self.source.as_ref().map(|source| &source.pack)
    }

    pub(crate) fn level(&self, id: Id) -> Option<Entity> {
        self.levels.get(&id).copied()
    }

    pub(crate) fn entity(&self, id: Id) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    fn despawn(self, world: &mut World) {
        self.levels.values().chain(self.entities.values()).for_each(|&made| discard(world, made));
    }
}

/// Logs each message once, however many levels and entities it is true of.
#[derive(Default)]
pub(crate) struct Warnings(HashSet<String>);

impl Warnings {
    pub(crate) fn once(&mut self, message: impl Display) {
        if self.0.insert(message.to_string()) {
            warn!("{message}");
        }
    }
}

/// One frame's work on one root.
struct Builder<'w> {
    world: &'w mut World,
    root: Entity,
    request: Levels,
    pack: LevelPack,
    state: Spawned,
    /// Only read from the world once there is something to build.
    rules: Option<Rules>,
    new_entities: Vec<EntitySpawned>,
    new_levels: Vec<LevelSpawned>,
}

pub(crate) fn update_roots(world: &mut World, roots: &mut QueryState<Entity, With<Spawned>>) {
    for root in roots.iter(world).collect::<Vec<_>>() {
        if let Some(request) = world.get::<Levels>(root).cloned() {
            update_root(world, root, request);
        } else if let Ok(mut root) = world.get_entity_mut(root)
            && let Some(state) = root.remove::<RemovedCells>().take::<Spawned>()
        {
            state.despawn(world);
        }
    }
}

fn update_root(world: &mut World, root: Entity, request: Levels) {
    let Some(newest) = world.resource::<Assets<LevelPack>>().get(&request.pack).cloned() else {
        return;
    };
    let Some(state) = world.get_mut::<Spawned>(root) else { return };
    let mut state = std::mem::take(state.into_inner());
    let settings = (request.pack.id(), request.entities, request.background);
    let source = match state.source.take() {
        Some(source) if source.settings == settings => source,
        earlier => {
            if earlier.is_some() {
                world.entity_mut(root).insert(RemovedCells::default());
                std::mem::take(&mut state).despawn(world);
            }
            Source { settings, pack: newest.clone(), newest: newest.clone() }
        }
    };

    let (new_entities, new_levels, pack) = (Vec::new(), Vec::new(), source.pack);
    let mut builder =
        Builder { world, root, request, pack, state, rules: None, new_entities, new_levels };
    let changes = if source.newest.is(&newest) { None } else { builder.reload(&newest) };
    if builder.stream() || changes.is_some() {
        builder.furnish_new_entities();
        builder.update_references();
    }

    // Observers come last, so that they find everything in place.
    let Builder { mut state, pack, new_entities, new_levels, .. } = builder;
    state.source = Some(Source { settings, pack, newest });
    if let Some(mut slot) = world.get_mut::<Spawned>(root) {
        *slot = state;
    }
    new_entities.into_iter().for_each(|event| announce(world, event));
    new_levels.into_iter().for_each(|event| announce(world, event));
    if let Some(changes) = changes {
        announce(world, Reloaded { entity: root, changes });
    }
}

impl Builder<'_> {
    /// Despawns and spawns levels, and says whether there were any.
    fn stream(&mut self) -> bool {
        let count = self.state.levels.len();
        self.state.levels.retain(|_, &mut level| self.world.get::<LevelNode>(level).is_some());
        let pack = self.pack.clone();
        let Some(wanted) = self.wanted(pack.index()) else { return false };

        let ids: HashSet<_> = wanted.iter().map(|summary| summary.id()).collect();
        let leaving: Vec<_> = self.state.levels.extract_if(|id, _| !ids.contains(id)).collect();
        // Held until the new levels have taken the textures that they share with these.
        let _held: Vec<_> =
            leaving.iter().map(|&(_, level)| self.world.get::<LevelNode>(level).cloned()).collect();
        leaving.iter().for_each(|&(_, level)| discard(self.world, level));
        let has_lost = self.state.levels.len() < count;
        if has_lost {
            self.state.entities.retain(|_, &mut entity| self.world.get_entity(entity).is_ok());
        }

        for summary in wanted {
            match self.state.level(summary.id()) {
                Some(level) => self.keep_placed(level, summary),
                None => self.spawn_level(summary),
            }
        }
        has_lost || !self.new_levels.is_empty()
    }

    fn rules(&mut self) -> Rules {
        self.rules.get_or_insert_with(|| Rules::of(self.world)).clone()
    }

    /// Spawns under a parent with the `GlobalTransform` already right, for observers and physics.
    /// Gives `None` if one of the game's observers has despawned the parent.
    fn spawn_at(&mut self, parent: Entity, place: Transform, rest: impl Bundle) -> Option<Entity> {
        let global = crate::space::global_transform(self.world, parent)? * place;
        Some(self.world.spawn((ChildOf(parent), place, global, rest)).id())
    }

    fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        if let Ok(mut entity) = self.world.get_entity_mut(entity) {
            entity.insert(bundle);
        }
    }
}

fn visibility(is_visible: bool) -> Visibility {
    if is_visible { Visibility::Inherited } else { Visibility::Hidden }
}
