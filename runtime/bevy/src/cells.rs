//! Cells that the game removes in play.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use levelpack::reload::Changes;
use levelpack::{Cell, Id, Layer, Level, Pack};

use crate::nodes::{children_with, discard};
use crate::space::{growth, pixels_in};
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
    /// For the layers of this name in each spawned level that holds the position.
    pub fn new(layer: impl Into<String>, position: Vec2) -> Self {
        Self { layer: layer.into(), position }
    }
}

impl Command for RemoveCell {
    type Out = ();

    fn apply(self, world: &mut World) {
        let mut levels = world.query::<(Entity, &LevelNode, &GlobalTransform)>();
        let under = levels.iter(world).filter_map(|(entity, node, frame)| {
            let (level, point) = (node.get(), pixels_in(frame, self.position));
            let named = level.layers().filter(|layer| layer.name() == self.layer);
            Some((entity, named.filter_map(|layer| cell_at(level, layer, point)).last()?))
        });
        for (level, cell) in under.collect::<Vec<_>>() {
            // Removed cells are kept by name, so a cell goes from every layer that shares it.
            let mut layers = children_with::<LayerNode>(world, level);
            layers.retain(|(_, node)| node.get().name() == self.layer);
            let Some((_, first)) = layers.first() else { continue };
            let removed = world.get_mut::<RemovedCells>(first.open.root);
            if removed.is_some_and(|mut removed| removed.insert(first, cell)) {
                for (layer, node) in &layers {
                    draw::remove_cell(world, *layer, node, cell);
                }
                remove_shapes(world, level, &self.layer, cell);
            }
        }
    }
}

/// The cell at a point in level pixels, if the level holds it once the layer's offset is allowed for.
pub(crate) fn cell_at(level: &Level, layer: Layer, point: levelpack::Vec2) -> Option<Cell> {
    let area = levelpack::Rect::at(layer.offset(), level.size());
    area.contains(point).then(|| layer.lattice().cell_at(point))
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

    /// Keeps each cell where it is in the world, in levels that have grown up or to the left.
    pub(crate) fn follow(&mut self, old: &Pack, new: &Pack, changes: &Changes) {
        let changed = self.0.iter_mut().filter(|((level, _), _)| changes.level(*level).is_some());
        for (&(level, name), cells) in changed {
            let (Ok(old), Ok(new)) = (old.level_by_id(level), new.level_by_id(level)) else {
                continue;
            };
            let lattice = |level: &Level| {
                level
                    .layers()
                    .find(|layer| Id::of(layer.name()) == name)
                    .map(|layer| *layer.lattice())
            };
            if let (Some(from), Some(to)) = (lattice(&old), lattice(&new))
                && old.size() != new.size()
            {
                let moved = |cell| to.cell_at(from.cell_rect(cell).center() + growth(&old, &new));
                *cells = cells.drain().map(moved).collect();
            }
        }
    }

    fn insert(&mut self, node: &LayerNode, cell: Cell) -> bool {
        self.0.entry(key(&node.open.level, node.get())).or_default().insert(cell)
    }
}

fn key(level: &Level, layer: Layer) -> (Id, Id) {
    (level.id(), Id::of(layer.name()))
}
