//! The components that tie spawned entities to the pack's data.

mod collision;

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use levelpack::{Cell, Id, Layer, LayerKind, Level, Tile};

pub use collision::CollisionNode;
pub(crate) use collision::{CollisionPart, corners_of, goes_with_entity};

use crate::LevelPack;
use crate::draw::{InheritsLayers, Pages};
use crate::spawn::Spot;

/// The name of the layer that shows a level's colour and background image.
pub(crate) const BACKGROUND: &str = "Background";

/// A level with its textures, shared by every node that was made from it.
pub(crate) struct OpenLevel {
    pub(crate) level: Level<'static>,
    pub(crate) pack: LevelPack,
    pub(crate) pages: Pages,
    pub(crate) root: Entity,
    pub(crate) spot: Option<Spot>,
}

impl OpenLevel {
    #[cfg(feature = "avian")]
    pub(crate) fn is_upside_down(&self) -> bool {
        self.spot.is_some_and(|spot| spot.flips[1])
    }

    /// The scale that makes a mirrored copy's space right-handed again.
    pub(crate) fn unmirror(&self) -> Vec2 {
        let is_mirrored = self.spot.is_some_and(|spot| spot.flips[0] != spot.flips[1]);
        vec2(if is_mirrored { -1.0 } else { 1.0 }, 1.0)
    }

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
    /// The level with the edits that its children do not show yet.
    pub(crate) edited: Option<Box<Level<'static>>>,
}

impl LevelNode {
    pub(crate) fn new(open: Arc<OpenLevel>) -> Self {
        Self { open, edited: None }
    }

    /// The editor's data, with the game's edits.
    pub fn get(&self) -> &Level<'static> {
        self.edited.as_deref().unwrap_or(&self.open.level)
    }

    /// The level, to [edit](levelpack::edit). Its meshes, colliders and cells' entities follow in
    /// [`LevelpackSystems::Spawn`](crate::LevelpackSystems::Spawn). The plugin finds out what to make
    /// again by `take_changes`, so do not call that. Read [`CellsChanged`](crate::CellsChanged) instead.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_levelpack::prelude::*;
    /// use levelpack::Cell;
    ///
    /// fn flood(mut level: Single<&mut LevelNode>) -> Result {
    ///     let corners = [Cell::new(3, 10), Cell::new(9, 12)];
    ///     Ok(level.get_mut().fill("Collisions", corners, |_| Edit::Value(4))?)
    /// }
    /// ```
    pub fn get_mut(&mut self) -> &mut Level<'static> {
        self.edited.get_or_insert_with(|| Box::new(self.open.level.clone()))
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

    pub(crate) fn name(&self) -> &str {
        let layer = self.get();
        if layer.kind() == LayerKind::Background { BACKGROUND } else { layer.name() }
    }
}

/// A cell that the game has registered, or whose tile has a component among its properties. It is a
/// child of its layer, and its origin is the cell's middle.
///
/// The entity draws nothing, and despawning it leaves the cell as it is. It goes when an edit or a
/// reload takes away the value or the tile that it was spawned for.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, InheritsLayers)]
pub struct CellNode {
    pub(crate) layer: LayerNode,
    pub(crate) cell: Cell,
}

impl CellNode {
    /// Its layer.
    pub fn layer(&self) -> Layer<'_> {
        self.layer.get()
    }

    /// Its column and row.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Its value, or 0 if the layer has no grid.
    pub fn value(&self) -> u32 {
        self.layer().grid().map_or(0, |grid| grid.get(self.cell))
    }

    /// Its tiles, from the bottom of the stack.
    pub fn tiles(&self) -> impl Iterator<Item = Tile<'_>> {
        self.layer().tiles_at(self.cell)
    }
}

/// An entity that was placed in the editor. Its origin is the entity's pivot.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, InheritsLayers)]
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

/// An entity's children that have a component, each with a copy of it.
pub(crate) fn children_with<C: Component + Clone>(world: &World, of: Entity) -> Vec<(Entity, C)> {
    let children = world.get::<Children>(of).into_iter().flatten();
    children.filter_map(|&child| Some((child, world.get::<C>(child)?.clone()))).collect()
}

/// Despawns an entity unless the game has.
pub(crate) fn discard(world: &mut World, entity: Entity) {
    let _ = world.try_despawn(entity);
}
