//! The components that tie spawned entities to the pack's data.

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use levelpack::{Cell, Group, Id, Layer, Level};

use crate::LevelPack;
use crate::draw::Pages;

/// A level with its textures, shared by every node that was made from it.
pub(crate) struct OpenLevel {
    pub(crate) level: Level<'static>,
    pub(crate) pack: LevelPack,
    pub(crate) pages: Pages,
    pub(crate) root: Entity,
}

impl OpenLevel {
    /// The background and then the layers.
    pub(crate) fn layers(&self) -> impl Iterator<Item = Layer<'_>> {
        self.level.background().into_iter().chain(self.level.layers())
    }
}

impl fmt::Debug for OpenLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.level.fmt(f)
    }
}

/// A spawned level. Its origin is the level's top-left corner.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct LevelNode {
    pub(crate) open: Arc<OpenLevel>,
}

impl LevelNode {
    /// The editor's data.
    pub fn get(&self) -> &Level<'static> {
        &self.open.level
    }

    /// The entity whose [`Levels`](crate::Levels) spawned it.
    pub fn root(&self) -> Entity {
        self.open.root
    }
}

/// A layer, or a level's background. Its meshes and its entities are its children.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct LayerNode {
    pub(crate) open: Arc<OpenLevel>,
    pub(crate) number: usize,
}

impl LayerNode {
    /// The editor's data.
    pub fn get(&self) -> Layer<'_> {
        self.open.layers().nth(self.number).expect("it was counted in this level")
    }
}

/// An entity that was placed in the editor. Its origin is the entity's pivot.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct EntityNode {
    pub(crate) open: Arc<OpenLevel>,
    pub(crate) id: Id,
}

impl EntityNode {
    /// The editor's data. Generated views wrap it: `world::entities::Door::new(node.get())`.
    pub fn get(&self) -> levelpack::Entity<'_> {
        self.level().entity(self.id).expect("it was found in this level")
    }

    /// Its id, which is fit for a save file.
    pub fn id(&self) -> Id {
        self.id
    }

    /// The level that it was placed in.
    pub fn level(&self) -> &Level<'static> {
        &self.open.level
    }
}

/// A level's static body. Its children are the solid and one-way [`CollisionNode`]s.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct BodyNode;

/// A group of collision shapes, or one shape of a group whose cells are separate. A cell's origin is
/// its middle; any other's is the level's.
///
/// To use another physics engine than avian, observe `On<Add, CollisionNode>`.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct CollisionNode {
    pub(crate) open: Arc<OpenLevel>,
    pub(crate) number: usize,
    pub(crate) cell: Option<(Cell, levelpack::Rect)>,
}

impl CollisionNode {
    /// The group: its name, kind, physics settings and shapes.
    pub fn get(&self) -> Group<'_> {
        self.open.level.collision().groups().nth(self.number).expect("it was counted in this level")
    }

    /// The cell and its rectangle in level pixels, if this is one separate cell of the group.
    pub fn cell(&self) -> Option<(Cell, levelpack::Rect)> {
        self.cell
    }
}

/// An entity's children that have a component, each with a copy of it.
pub(crate) fn children_with<C: Component + Clone>(world: &World, of: Entity) -> Vec<(Entity, C)> {
    let children = world.get::<Children>(of).into_iter().flatten();
    children.filter_map(|&child| Some((child, world.get::<C>(child)?.clone()))).collect()
}

/// Despawns an entity unless the game has.
pub(crate) fn discard(world: &mut World, entity: Entity) {
    let _ = world.try_despawn(entity);
}
