//! Finding what was spawned.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use levelpack::{EntityRef, Id};

use crate::cells::RemovedCells;
use crate::space::pixels_in;
use crate::spawn::Spawned;
use crate::{EntityNode, LevelKey, LevelNode};

/// Finds spawned levels and entities, and the editor's data behind them. Positions are in Bevy's
/// world space.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::LevelLookup;
/// # #[derive(Component)] struct Pulled;
/// fn pull(levers: Query<Entity, Added<Pulled>>, lookup: LevelLookup, mut commands: Commands) {
///     for door in levers.iter().filter_map(|lever| lookup.reference(lever, "door")) {
///         commands.entity(door).despawn();
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct LevelLookup<'w, 's> {
    roots: Query<'w, 's, &'static Spawned>,
    removed: Query<'w, 's, &'static RemovedCells>,
    levels: Query<'w, 's, (Entity, &'static LevelNode, &'static GlobalTransform)>,
    entities: Query<'w, 's, &'static EntityNode>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl LevelLookup<'_, '_> {
    /// The level with this name or id, if it is spawned.
    pub fn level(&self, key: impl Into<LevelKey>) -> Option<Entity> {
        let key = key.into();
        self.roots.iter().find_map(|root| {
            let id = key.find(root.pack()?.index())?.id();
            root.level(id).filter(|&level| self.levels.contains(level))
        })
    }

    /// The spawned level that holds a position. Of stacked levels, this is the uppermost.
    pub fn level_at(&self, position: Vec2) -> Option<(Entity, &LevelNode)> {
        let under = self.levels_at(position).map(|(entity, level, _)| (entity, level));
        under.max_by_key(|(_, level)| level.get().depth())
    }

    /// The entity with this id, if it is spawned and alive.
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.roots.iter().find_map(|root| self.alive(root, id))
    }

    /// The live entities of one type, in level and layer order.
    pub fn entities_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Entity> + 'a {
        self.roots.iter().flat_map(move |root| {
            let all = root.pack().into_iter().flat_map(move |pack| pack.index().entities_of(name));
            all.filter_map(move |summary| self.alive(root, summary.id))
        })
    }

    /// The editor's data for an entity, or for its nearest ancestor that came from the editor.
    pub fn data(&self, entity: Entity) -> Option<levelpack::Entity<'_>> {
        self.node(entity).map(EntityNode::get)
    }

    /// What a reference field of [`Self::data`] points at, if that is spawned now by the same
    /// [`Levels`](crate::Levels).
    pub fn reference(&self, entity: Entity, field: &str) -> Option<Entity> {
        self.resolve(entity, self.data(entity)?.fields().get(field)?)
    }

    /// As [`Self::reference`], for an array. What is not spawned is left out.
    pub fn references<'a>(
        &'a self,
        entity: Entity,
        field: &'a str,
    ) -> impl Iterator<Item = Entity> + 'a {
        let targets = self.data(entity).into_iter().flat_map(|data| data.fields().each(field));
        targets.filter_map(move |target| self.resolve(entity, target))
    }

    /// As [`Self::reference`], for a reference that was read from `entity`'s generated view.
    pub fn resolve(&self, entity: Entity, target: EntityRef) -> Option<Entity> {
        self.alive(self.roots.get(self.node(entity)?.open.root).ok()?, target.id())
    }

    /// The value of the named layer's grid at a position. It is 0 for an empty or removed cell, and
    /// where no spawned level has that layer.
    pub fn grid_value(&self, layer: &str, position: Vec2) -> u32 {
        let values = self.levels_at(position).filter_map(|(_, level, point)| {
            let layer = level.get().layer(layer)?;
            let cell = layer.lattice().cell_at(point);
            let is_removed = self.removed.get(level.root()).ok()?.has(level.get(), layer, cell);
            let value = layer.grid()?.get(cell);
            (value != 0 && !is_removed).then_some((level.get().depth(), value))
        });
        values.max_by_key(|&(depth, _)| depth).map_or(0, |(_, value)| value)
    }

    fn node(&self, entity: Entity) -> Option<&EntityNode> {
        let mut lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        lineage.find_map(|entity| self.entities.get(entity).ok())
    }

    fn alive(&self, root: &Spawned, id: Id) -> Option<Entity> {
        root.entity(id).filter(|&entity| self.entities.contains(entity))
    }

    fn levels_at(
        &self,
        position: Vec2,
    ) -> impl Iterator<Item = (Entity, &LevelNode, levelpack::Vec2)> {
        self.levels.iter().filter_map(move |(entity, level, frame)| {
            Some((entity, level, point_in(level, frame, position)?))
        })
    }
}

/// A position in a level's pixels, if the level holds it.
pub(crate) fn point_in(
    level: &LevelNode,
    frame: &GlobalTransform,
    position: Vec2,
) -> Option<levelpack::Vec2> {
    let area = levelpack::Rect::at(levelpack::Vec2::ZERO, level.get().size());
    Some(pixels_in(frame, position)).filter(|&point| area.contains(point))
}
