//! Layers that move with the camera or drift.

use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use levelpack::{Layer, Parallax};

use super::{clock, is_repeating};
use crate::space::pixels_in;
use crate::{LayerNode, Levels, ToBevy};

/// Marks the camera that parallax and repeating layers follow, in a game that has several. Without
/// it, that is the active 2D camera that is drawn first.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct ParallaxCamera;

/// The camera in the pixels of a layer's level. Layers that never move have none.
#[derive(Component, Clone, Copy)]
pub(super) struct View {
    pub(super) camera: levelpack::Camera,
    /// The time that the camera carries.
    pub(super) seconds: f64,
}

pub(super) fn prepare(world: &mut World, entity: Entity, layer: Layer) {
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    if entity.take::<View>().is_some() {
        entity.entry::<Transform>().and_modify(|mut transform| {
            *transform = Transform::from_xyz(0.0, 0.0, transform.translation.z);
        });
    }
    if *layer.parallax() != Parallax::NONE {
        entity.insert(View { camera: clock(0.0), seconds: 0.0 });
    }
}

pub(super) fn aim(
    time: Res<Time>,
    cameras: Query<(Entity, &Camera, &Projection, Has<ParallaxCamera>), With<Camera2d>>,
    transforms: TransformHelper,
    roots: Query<&Levels>,
    mut layers: Query<(&LayerNode, &ChildOf, &mut View)>,
) {
    let active = cameras.iter().filter(|(_, camera, ..)| camera.is_active);
    let chosen = active.min_by_key(|&(_, camera, _, is_marked)| (!is_marked, camera.order));
    let corners = chosen.and_then(|(entity, _, projection, _)| {
        let Projection::Orthographic(OrthographicProjection { area, .. }) = projection else {
            return None;
        };
        let place = transforms.compute_global_transform(entity).ok()?;
        let Rect { min, max } = *area;
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
        Some(corners.map(|corner| place.transform_point(corner.extend(0.0)).truncate()))
    });
    for (node, child_of, mut view) in &mut layers {
        let frame = transforms.compute_global_transform(child_of.parent()).unwrap_or_default();
        let seen = corners.map(|all| levelpack::Rect::around(all.map(|at| pixels_in(&frame, at))));
        let whole = levelpack::Rect::at(levelpack::Vec2::ZERO, node.open.level.size());
        let camera = levelpack::Camera::over(seen.unwrap_or(whole));
        let follows = seen.is_some() && roots.get(node.open.root).is_ok_and(|root| root.parallax);
        let camera = if follows { camera } else { camera.without_parallax() };
        let seconds = time.elapsed_secs_f64();
        *view = View { camera: camera.at_time(seconds), seconds };
    }
}

pub(super) fn move_layers(mut layers: Query<(&LayerNode, &View, &mut Transform)>) {
    // A repeating layer is cut off at its level's edges, so its vertices move instead.
    for (node, view, mut transform) in layers.iter_mut().filter(|it| !is_repeating(it.0.get())) {
        let placement = node.get().transform(&view.camera);
        let translation = placement.translation.to_bevy().extend(transform.translation.z);
        let scale = Vec3::new(placement.x_axis.x, placement.y_axis.y, 1.0);
        transform.set_if_neq(Transform { translation, scale, ..default() });
    }
}
