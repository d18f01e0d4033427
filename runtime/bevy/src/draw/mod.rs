//! Turns the pack's quads into meshes, and keeps them moving.

mod animation;
mod layer_material;
mod material;
mod meshes;
mod pages;
mod parallax;
mod picture;
mod render_layers;
mod repeat;
mod rows;
mod sections;
mod sheet;
mod sorting;
#[cfg(feature = "text")]
mod text;
mod triangles;

use std::ops::Range;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use levelpack::edit::BatchKey;
use levelpack::{Batch, Layer, Part};

pub use layer_material::LayerMaterial;
pub use material::TileMaterial;
pub(crate) use pages::{PageCache, Pages};
pub use parallax::ParallaxCamera;
pub use picture::EditorSprite;
pub(crate) use picture::{AutomaticPicture, draw_entity};
pub(crate) use render_layers::InheritsLayers;
pub(crate) use sheet::SheetCache;
pub use sorting::YSorted;
pub(crate) use sorting::{Bands, SortedSpan};

use crate::{LayerNode, LevelpackSystems};

/// A layer takes up one unit of z. Its meshes lie in the first half, and its entities in the second.
const MESHES_Z: Range<f32> = 0.0..ENTITIES_Z;
pub(crate) const ENTITIES_Z: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    let follow_camera = (parallax::aim, parallax::move_layers, repeat::fill_views);
    // Starting a system on a thread costs far more than asking whether it has anything to do.
    let follow_camera = follow_camera.chain().run_if(any_with_component::<parallax::View>);
    let sort = sorting::sort.run_if(any_with_component::<YSorted>);
    let hand_down = render_layers::hand_down.run_if(any_with_component::<RenderLayers>);
    let systems = (follow_camera, (sort, hand_down)).chain();
    app.add_plugins(material::plugin)
        .add_observer(redraw::<Insert>)
        .add_observer(redraw::<Remove>)
        .add_systems(PostUpdate, systems.in_set(LevelpackSystems::Animate));
}

/// How a layer's tiles become meshes.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Sections,
    Rows,
    Repeating,
}

impl Style {
    fn of(layer: Layer) -> Self {
        match layer.is_y_sorted() {
            _ if is_repeating(layer) => Self::Repeating,
            true => Self::Rows,
            false => Self::Sections,
        }
    }
}

/// Draws a layer. `old` is what the entity has shown so far, whose meshes stay if they are right.
pub(crate) fn draw_layer(
    world: &mut World,
    entity: Entity,
    node: &LayerNode,
    old: Option<&LayerNode>,
) {
    parallax::prepare(world, entity, node.get());
    let style = Style::of(node.get());
    if old.is_some_and(|old| Style::of(old.get()) != style) {
        erase(world, entity);
    }
    let is_same = || old.is_some_and(|old| sections::look_the_same(old, node));
    match style {
        Style::Repeating => repeat::draw(world, entity),
        Style::Rows => rows::draw(world, entity, node, !is_same()),
        Style::Sections => sections::draw(world, entity, node, !is_same()),
    }
}

/// Makes the meshes that show some chunks again. The keys are sorted.
pub(crate) fn draw_edits(world: &mut World, layer: Entity, node: &LayerNode, edited: &[BatchKey]) {
    match Style::of(node.get()) {
        Style::Repeating => repeat::draw(world, layer),
        Style::Rows => rows::draw(world, layer, node, false),
        Style::Sections => sections::draw_edits(world, layer, node, edited),
    }
}

fn erase(world: &mut World, layer: Entity) {
    sections::erase(world, layer);
    rows::erase(world, layer);
    repeat::erase(world, layer);
}

type IsDrawn = Or<(With<sections::Sections>, With<rows::Rows>, With<repeat::Copies>)>;

/// Makes a layer's meshes again when its material changes.
fn redraw<E: EntityEvent>(
    event: On<E, LayerMaterial>,
    drawn: Query<(), IsDrawn>,
    mut commands: Commands,
) {
    let layer = event.event().event_target();
    if drawn.contains(layer) {
        commands.queue(move |world: &mut World| {
            if let Some(node) = world.get::<LayerNode>(layer).cloned() {
                erase(world, layer);
                draw_layer(world, layer, &node, None);
            }
        });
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
