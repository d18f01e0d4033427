//! Finding what was spawned.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use levelpack::{Cell, EntityRef, Id, Layer, Tile};

use crate::space::{cell_at, pixels_in};
use crate::spawn::{CellEntities, Key, Spawned};
use crate::{CellNode, EntityNode, GridCoords, LayerNode, LevelKey, LevelNode};

/// Finds spawned levels and entities, and the editor's data behind them. Positions are in Bevy's
/// world space. It reads every [`LevelNode`], so a system that has it edits cells by
/// [`EditCell`](crate::EditCell).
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
    levels: Query<'w, 's, (Entity, &'static LevelNode, &'static GlobalTransform)>,
    entities: Query<'w, 's, &'static EntityNode>,
    layers: Query<'w, 's, (&'static LayerNode, &'static CellEntities)>,
    cells: Query<'w, 's, (), With<CellNode>>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl LevelLookup<'_, '_> {
    /// The level with this name or id, if it is spawned. Of placed copies, this is the first.
    pub fn level(&self, key: impl Into<LevelKey>) -> Option<Entity> {
        let key = key.into();
        self.roots.iter().find_map(|root| {
            let id = key.find(root.pack()?.index())?.id();
            root.keys(id)
                .filter_map(|key| root.level(key))
                .find(|&level| self.levels.contains(level))
        })
    }

    /// The spawned level that holds a position. Of stacked levels, this is the uppermost.
    pub fn level_at(&self, position: Vec2) -> Option<(Entity, &LevelNode)> {
        let under = self.levels.iter().filter_map(|(entity, level, frame)| {
            let area = levelpack::Rect::at(levelpack::Vec2::ZERO, level.get().size());
            area.contains(pixels_in(frame, position)).then_some((entity, level))
        });
        under.max_by_key(|(_, level)| level.get().depth())
    }

    /// The entity with this id, if it is spawned and alive. Of placed copies, this is the first.
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.roots.iter().find_map(|root| root.keys(id).find_map(|key| self.alive(root, key)))
    }

    /// The live entities of one type, in level and layer order.
    pub fn entities_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Entity> + 'a {
        self.roots.iter().flat_map(move |root| {
            let all = root.pack().into_iter().flat_map(move |pack| pack.index().entities_of(name));
            all.flat_map(|summary| root.keys(summary.id))
                .filter_map(move |key| self.alive(root, key))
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
        let open = &self.node(entity)?.open;
        let found = self.roots.get(open.root).ok()?.target(open.spot, target.id());
        found.filter(|&found| self.entities.contains(found))
    }

    /// The value of the named layer's grid at a position. It is 0 for an empty cell, and
    /// where no spawned level has that layer. Tiled's layers have no grid: use [`Self::tile_at`].
    pub fn grid_value(&self, layer: &str, position: Vec2) -> u32 {
        let value = |layer: Layer, cell| Some(layer.grid()?.get(cell)).filter(|&value| value != 0);
        self.uppermost(layer, position, value).unwrap_or(0)
    }

    /// The top tile in the named layer's cell at a position.
    pub fn tile_at(&self, layer: &str, position: Vec2) -> Option<Tile<'_>> {
        self.uppermost(layer, position, |layer, cell| layer.tiles_at(cell).last())
    }

    /// The entity of a registered cell in the named layer of a level.
    pub fn cell(&self, level: Entity, layer: &str, coords: GridCoords) -> Option<Entity> {
        let layers = self.layers.iter_many(self.children.get(level).ok()?);
        let named = layers.filter(|(node, _)| node.name() == layer);
        let found = named.filter_map(|(_, cells)| Some(cells.0.get(&Cell::from(coords))?.0));
        found.filter(|&cell| self.cells.contains(cell)).last()
    }

    /// The spawned level that holds a position, and the cell of its named layer there.
    pub fn coords_at(&self, layer: &str, position: Vec2) -> Option<(Entity, GridCoords)> {
        let (level, node) = self.level_at(position)?;
        let point = pixels_in(self.levels.get(level).ok()?.2, position);
        Some((level, node.get().layer(layer)?.lattice().cell_at(point).into()))
    }

    /// The level that an entity is part of. A [`Roaming`](crate::Roaming) entity is part of none.
    pub fn level_of(&self, entity: Entity) -> Option<Entity> {
        self.parents.iter_ancestors(entity).find(|&ancestor| self.levels.contains(ancestor))
    }

    /// What `read` finds in the cell at a position, in the uppermost level and layer that have any.
    fn uppermost<'a, T>(
        &'a self,
        name: &str,
        position: Vec2,
        read: impl Fn(Layer<'a>, Cell) -> Option<T>,
    ) -> Option<T> {
        let found = self.levels.iter().filter_map(|(_, node, frame)| {
            let (level, point) = (node.get(), pixels_in(frame, position));
            let in_layer = |layer: Layer<'a>| read(layer, cell_at(level, layer, point)?);
            let named = level.layers().filter(|layer| layer.name() == name);
            Some((level.depth(), named.filter_map(in_layer).last()?))
        });
        found.max_by_key(|&(depth, _)| depth).map(|(_, value)| value)
    }

    fn node(&self, entity: Entity) -> Option<&EntityNode> {
        let mut lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        lineage.find_map(|entity| self.entities.get(entity).ok())
    }

    fn alive(&self, root: &Spawned, key: Key) -> Option<Entity> {
        root.entity(key).filter(|&entity| self.entities.contains(entity))
    }
}
