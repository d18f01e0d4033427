//! Brings the children of each [`Levels`] in line with what it asks for, and with its pack.

mod cells;
mod collision;
mod edits;
mod entity;
mod level;
mod reload;
mod scripts;
mod selection;
mod stacking;

use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use levelpack::Id;

pub(crate) use cells::CellEntities;
pub use entity::Roaming;
pub(crate) use selection::{Key, Placed, Spot};

use crate::draw::SortedSpan;
use crate::events::announce;
use crate::nodes::discard;
use crate::registry::Rules;
use crate::warnings::Warnings;
use crate::{
    CellsChanged, EntitySpawned, Extent, LevelNode, LevelPack, LevelSpawned, Levels, Reloaded,
    ToBevy,
};
use selection::Wanted;
use stacking::Stacking;

/// What a [`Levels`] has made. The game may have despawned any of it.
#[derive(Component, Default)]
pub(crate) struct Spawned {
    source: Option<Source>,
    levels: HashMap<Key, Entity>,
    entities: HashMap<Key, Entity>,
    /// The spots of the placed copies, in the order of the request.
    spots: Vec<Spot>,
    /// The point of the levels that lies at the root.
    origin: Vec2,
    stacking: Stacking,
    /// Levels that did not open, and are not tried again until the pack changes.
    damaged: HashSet<Id>,
    /// Read from the world when the first level is built, and again after a reload.
    rules: Option<Arc<Rules>>,
    /// Whether any tile has a property that is a component. Finding out means reading every tile.
    has_component_on_a_tile: Option<bool>,
    /// Whether any level has been edited. Until then, rooms are joined as the pack says.
    has_had_edits: bool,
    warnings: Warnings,
}

struct Source {
    /// The request that was last carried out.
    request: Levels,
    pack: LevelPack,
    /// The asset's newest value, which is not `pack` if it was refused.
    newest: LevelPack,
}

impl Spawned {
    pub(crate) fn pack(&self) -> Option<&LevelPack> {
        self.source.as_ref().map(|source| &source.pack)
    }

    pub(crate) fn level(&self, key: Key) -> Option<Entity> {
        self.levels.get(&key).copied()
    }

    pub(crate) fn entity(&self, key: Key) -> Option<Entity> {
        self.entities.get(&key).copied()
    }

    /// The keys that a level or an entity may be spawned under.
    pub(crate) fn keys(&self, id: Id) -> impl Iterator<Item = Key> {
        [None].into_iter().chain(self.spots.iter().copied().map(Some)).map(move |spot| (id, spot))
    }

    /// What a reference leads to: the entity in the same copy, if that copy was spawned with it, and
    /// otherwise the first that there is.
    pub(crate) fn target(&self, from: Option<Spot>, id: Id) -> Option<Entity> {
        self.entity((id, from)).or_else(|| self.keys(id).find_map(|key| self.entity(key)))
    }

    /// Whether the levels that are wanted are those that are there, as in most frames.
    fn is_settled(&self, world: &World, request: &Levels, newest: &LevelPack) -> bool {
        self.source.as_ref().is_some_and(|it| it.request == *request && it.newest.is(newest))
            && !matches!(request.extent, Extent::Near { .. })
            && self.levels.values().all(|&level| world.get::<LevelNode>(level).is_some())
    }

    /// The levels with edits that their children do not show yet.
    fn edited<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (Key, Entity)> {
        let is_edited = |level| world.get::<LevelNode>(level).is_some_and(|it| it.edited.is_some());
        self.levels.iter().map(|(&key, &level)| (key, level)).filter(move |it| is_edited(it.1))
    }

    fn despawn(self, world: &mut World) {
        self.levels.values().chain(self.entities.values()).for_each(|&made| discard(world, made));
    }
}

/// One frame's work on one root.
struct Builder<'w> {
    world: &'w mut World,
    root: Entity,
    request: Levels,
    pack: LevelPack,
    state: Spawned,
    /// Levels, layers and cells that are new or have changed. They get their reflected components last.
    unscripted: Vec<Entity>,
    /// Levels whose borders are new or have changed.
    unjoined: Vec<Key>,
    new_entities: Vec<EntitySpawned>,
    new_levels: Vec<LevelSpawned>,
    changed_cells: Vec<CellsChanged>,
}

pub(crate) fn update_roots(world: &mut World, roots: &mut QueryState<Entity, With<Spawned>>) {
    for root in roots.iter(world).collect::<Vec<_>>() {
        if world.get::<Levels>(root).is_some() {
            // An observer may edit a new level, which should never be seen without those edits.
            if update_root(world, root) == Some(true) {
                update_root(world, root);
            }
        } else if let Ok(mut root) = world.get_entity_mut(root)
            && let Some(state) = root.take::<Spawned>()
        {
            state.despawn(world);
        }
    }
}

/// Says whether it spawned a level. `None` if there was nothing to do.
fn update_root(world: &mut World, root: Entity) -> Option<bool> {
    let request = world.get::<Levels>(root)?;
    let newest = world.resource::<Assets<LevelPack>>().get(&request.pack)?;
    let state = world.get::<Spawned>(root)?;
    let is_settled = state.is_settled(world, request, newest);
    if is_settled && state.edited(world).next().is_none() {
        return None;
    }
    let (request, newest) = (request.clone(), newest.clone());
    let mut state = std::mem::take(world.get_mut::<Spawned>(root)?.into_inner());
    // These parts of a request cannot change without starting over.
    let settings = |request: &Levels| (request.pack.id(), request.entities, request.background);
    let (pack, is_replaced) = match state.source.take() {
        Some(source) if settings(&source.request) == settings(&request) => {
            (source.pack, !source.newest.is(&newest))
        }
        earlier => {
            if earlier.is_some() {
                std::mem::take(&mut state).despawn(world);
            }
            (newest.clone(), false)
        }
    };

    let (unscripted, unjoined, new_entities, new_levels, changed_cells) = default();
    let mut builder = Builder {
        world,
        root,
        request,
        pack,
        state,
        unscripted,
        unjoined,
        new_entities,
        new_levels,
        changed_cells,
    };
    builder.show_edits();
    let changes = is_replaced.then(|| builder.reload(&newest)).flatten();
    if !is_settled && (builder.stream(changes.is_some()) || changes.is_some()) {
        builder.furnish_new_entities();
        builder.mark_references();
    }
    builder.join_rooms();
    builder.run_scripts();

    // Observers come last, so that they find everything in place.
    let Builder { mut state, request, pack, new_entities, new_levels, changed_cells, .. } = builder;
    state.source = Some(Source { request, pack, newest });
    *world.get_mut(root)? = state;
    let has_spawned = !new_levels.is_empty();
    new_entities.into_iter().for_each(|event| announce(world, event));
    new_levels.into_iter().for_each(|event| announce(world, event));
    changed_cells.into_iter().for_each(|event| announce(world, event));
    changes.into_iter().for_each(|changes| announce(world, Reloaded { entity: root, changes }));
    Some(has_spawned)
}

impl Builder<'_> {
    /// Despawns, spawns and moves levels, and says whether there were any.
    fn stream(&mut self, is_reloaded: bool) -> bool {
        let count = self.state.levels.len();
        self.state.levels.retain(|_, &mut level| self.world.get::<LevelNode>(level).is_some());
        let pack = self.pack.clone();
        let wanted = self.wanted(pack.index());
        self.state.spots = wanted.iter().filter_map(|wanted| wanted.spot).collect();

        let keys: HashSet<_> = wanted.iter().map(Wanted::key).collect();
        let leaving: Vec<_> = self.state.levels.extract_if(|key, _| !keys.contains(key)).collect();
        // Held until the new levels have taken the textures that they share with these.
        let _held: Vec<_> =
            leaving.iter().map(|&(_, level)| self.world.get::<LevelNode>(level).cloned()).collect();
        leaving.iter().for_each(|&(_, level)| discard(self.world, level));
        let mut has_changed = self.state.levels.len() < count;
        if has_changed {
            self.state.entities.retain(|_, &mut entity| self.world.get_entity(entity).is_ok());
        }

        for &wanted in &wanted {
            has_changed |= match self.state.level(wanted.key()) {
                Some(level) => self.keep_placed(level, wanted),
                None => self.spawn_level(wanted).is_some(),
            };
        }
        if has_changed || is_reloaded {
            let areas = wanted.iter().map(|it| self.area(it.summary.rect(), it.spot));
            let all = areas.reduce(levelpack::Rect::union).unwrap_or_default().to_bevy();
            self.insert(self.root, SortedSpan::over(all.min.y - self.state.origin.y, all.height()));
        }
        has_changed
    }

    fn rules(&mut self) -> Arc<Rules> {
        let made = self.state.rules.get_or_insert_with(|| {
            let rules = Rules::of(self.world);
            rules.check_against(self.pack.pack().definitions());
            Arc::new(rules)
        });
        made.clone()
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

    fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world.get::<C>(entity).is_some()
    }
}

fn visibility(is_visible: bool) -> Visibility {
    if is_visible { Visibility::Inherited } else { Visibility::Hidden }
}
