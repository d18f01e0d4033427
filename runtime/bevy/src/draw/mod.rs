//! Turns the pack's quads into meshes, and keeps them moving.

mod animation;
mod chunks;
mod pages;
mod parallax;
mod picture;
mod repeat;
mod triangles;

use bevy::prelude::*;
use levelpack::{Batch, Draw, Layer, Part};

pub(crate) use chunks::remove_cell;
pub(crate) use pages::{PageCache, Pages};
pub use parallax::ParallaxCamera;
pub use picture::EditorSprite;
pub(crate) use picture::{draw_entity, is_same_picture};

use crate::nodes::{children_with, discard};
use crate::{LayerNode, LevelpackSystems};

/// A layer takes up one unit of z: its meshes below this, and its entities above.
pub(crate) const ENTITIES_Z: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    let follow_camera = (parallax::aim, (parallax::move_layers, repeat::fill_view)).chain();
    app.add_systems(PostUpdate, (follow_camera, animation::play).in_set(LevelpackSystems::Animate));
}

/// Marks the meshes that the plugin made, among children that the game may have added.
#[derive(Component, Clone, Copy, Default)]
#[require(Transform, Visibility)]
struct Drawn;

/// Draws a layer. `old` is what the entity has shown so far, whose meshes stay if they are right.
pub(crate) fn draw_layer(
    world: &mut World,
    entity: Entity,
    node: &LayerNode,
    old: Option<&LayerNode>,
) {
    parallax::prepare(world, entity, node.get());
    if old.is_some_and(|old| is_same_layer(old, node)) {
        return;
    }
    erase(world, entity);
    if is_repeating(node.get()) {
        repeat::spawn(world, entity, node);
    } else {
        chunks::spawn(world, entity, node);
    }
}

fn erase(world: &mut World, parent: Entity) {
    for (mesh, Drawn) in children_with(world, parent) {
        discard(world, mesh);
    }
}

fn is_repeating(layer: Layer) -> bool {
    layer.parallax().repeat != levelpack::Vec2::ZERO
}

/// A layer's batches without its entities' pictures, which move with those entities.
fn scenery(layer: Layer<'_>) -> impl Iterator<Item = Batch<'_>> {
    layer.batches().filter(|batch| batch.draw_still().part() != Part::Entities)
}

fn is_same_layer(old: &LayerNode, new: &LayerNode) -> bool {
    fn looks(node: &LayerNode) -> impl Iterator<Item = impl PartialEq> {
        scenery(node.get()).map(|batch| {
            let draw = batch.draw_still();
            (draw.quads(), *draw.transform(), batch.is_animated(), look(&node.open.pages, &draw))
        })
    }
    let repeats = |node: &LayerNode| {
        is_repeating(node.get()).then(|| (node.get().parallax().repeat, node.open.level.size()))
    };
    repeats(old) == repeats(new) && looks(old).eq(looks(new))
}

/// What a draw samples, in a form that can be compared between two packs.
fn look(pages: &Pages, draw: &Draw) -> (Option<Handle<Image>>, levelpack::Affine) {
    (pages.image(draw.texture()), *draw.uv())
}

/// The z of one of `count` meshes, back to front.
fn mesh_z(number: usize, count: usize) -> f32 {
    ENTITIES_Z * number as f32 / count as f32
}
