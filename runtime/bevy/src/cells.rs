//! Cells that the game removes in play.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use levelpack::{Cell, Id, Layer, Level};

use crate::lookup::point_in;
use crate::nodes::{children_with, discard};
use crate::{BodyNode, CollisionNode, LayerNode, LevelNode, draw};

/// A command that empties the cell of a layer at a position in Bevy's world space.
///
/// The cell's tiles go, and its grid value reads as 0. Its collider goes too if levelpack.toml lists
/// the value as `separate`; a merged wall stays whole. The cell stays empty when its level is
/// reloaded, or streamed out and in.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::RemoveCell;
/// fn dig(mut commands: Commands) {
///     commands.queue(RemoveCell::new("Collisions", Vec2::new(776.0, -120.0)));
/// }
/// ```
#[derive(Clone, Debug)]
pub struct RemoveCell {
    layer: String,
    position: Vec2,
}

impl RemoveCell {
    /// For the named layer of each spawned level that holds the position.
    pub fn new(layer: impl Into<String>, position: Vec2) -> Self {
        Self { layer: layer.into(), position }
    }
}

impl Command for RemoveCell {
    type Out = ();

    fn apply(self, world: &mut World) {
        let mut levels = world.query::<(Entity, &LevelNode, &GlobalTransform)>();
        let under = levels.iter(world).filter_map(|(entity, level, frame)| {
            Some((entity, point_in(level, frame, self.position)?))
        });
        for (level, point) in under.collect::<Vec<_>>() {
            let mut layers = children_with::<LayerNode>(world, level).into_iter();
            let Some((entity, node)) = layers.find(|(_, node)| node.get().name() == self.layer)
            else {
                continue;
            };
            let cell = node.get().lattice().cell_at(point);
            let removed = world.get_mut::<RemovedCells>(node.open.root);
            if removed.is_some_and(|mut removed| removed.insert(&node, cell)) {
                draw::remove_cell(world, entity, &node, cell);
                remove_shapes(world, level, &self.layer, cell);
            }
        }
    }
}

fn remove_shapes(world: &mut World, level: Entity, layer: &str, cell: Cell) {
    let is_it = |node: &CollisionNode| {
        node.cell.is_some_and(|(own, _)| own == cell)
            && node.get().layer().is_some_and(|own| own.name() == layer)
    };
    for (body, BodyNode) in children_with(world, level) {
        let shapes = world.get::<Children>(body).into_iter().flatten().copied();
        let doomed: Vec<_> = shapes.filter(|&shape| world.get(shape).is_some_and(is_it)).collect();
        doomed.into_iter().for_each(|shape| discard(world, shape));
    }
}

/// By level and layer. It is on the root, to outlive the level's entity.
#[derive(Component, Default)]
pub(crate) struct RemovedCells(HashMap<(Id, Id), HashSet<Cell>>);

impl RemovedCells {
    pub(crate) fn has(&self, level: &Level, layer: Layer, cell: Cell) -> bool {
        self.0.get(&key(level, layer)).is_some_and(|cells| cells.contains(&cell))
    }

    pub(crate) fn of(&self, node: &LayerNode) -> impl Iterator<Item = Cell> {
        self.0.get(&key(&node.open.level, node.get())).into_iter().flatten().copied()
    }

    fn insert(&mut self, node: &LayerNode, cell: Cell) -> bool {
        self.0.entry(key(&node.open.level, node.get())).or_default().insert(cell)
    }
}

fn key(level: &Level, layer: Layer) -> (Id, Id) {
    (level.id(), Id::of(layer.name()))
}
