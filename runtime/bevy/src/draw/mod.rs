//! Turns the pack's quads into meshes, and keeps them moving.

mod animation;
mod material;
mod meshes;
mod pages;
mod parallax;
mod picture;
mod repeat;
mod sections;
mod triangles;

use std::ops::Range;

use bevy::prelude::*;
use levelpack::{Batch, Cell, Layer, Part};

pub use material::TileMaterial;
pub(crate) use pages::{PageCache, Pages};
pub use parallax::ParallaxCamera;
pub use picture::EditorSprite;
pub(crate) use picture::{draw_entity, is_same_picture};

use crate::{LayerNode, LevelpackSystems};

/// A layer takes up one unit of z. Its meshes lie in the first half, and its entities in the second.
const MESHES_Z: Range<f32> = 0.0..ENTITIES_Z;
pub(crate) const ENTITIES_Z: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    let follow_camera = (parallax::aim, (parallax::move_layers, repeat::fill_views)).chain();
    app.add_plugins(material::plugin)
        .add_systems(PostUpdate, follow_camera.in_set(LevelpackSystems::Animate));
}

/// Draws a layer. `old` is what the entity has shown so far, whose meshes stay if they are right.
pub(crate) fn draw_layer(
    world: &mut World,
    entity: Entity,
    node: &LayerNode,
    old: Option<&LayerNode>,
) {
    parallax::prepare(world, entity, node.get());
    if is_repeating(node.get()) {
        sections::erase(world, entity);
        repeat::draw(world, entity);
    } else {
        repeat::erase(world, entity);
        let is_same = old.is_some_and(|old| sections::look_the_same(old, node));
        sections::draw(world, entity, node, |_| !is_same);
    }
}

/// Makes the meshes that show a cell again.
pub(crate) fn remove_cell(world: &mut World, layer: Entity, node: &LayerNode, cell: Cell) {
    if !is_repeating(node.get()) {
        let rect = node.get().lattice().cell_rect(cell);
        sections::draw(world, layer, node, |chunk| chunk.touches(rect));
    }
}

fn is_repeating(layer: Layer) -> bool {
    layer.parallax().repeat != levelpack::Vec2::ZERO
}

/// A layer's batches without its entities' pictures, which move with those entities.
fn scenery(layer: Layer<'_>) -> impl Iterator<Item = Batch<'_>> {
    layer.batches().filter(|batch| batch.part() != Part::Entities)
}

/// A camera that only tells the time.
fn clock(seconds: f64) -> levelpack::Camera {
    levelpack::Camera::over(default()).without_parallax().at_time(seconds)
}
