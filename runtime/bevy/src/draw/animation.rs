//! Animated tiles. A frame changes a material's texture and uv transform, never a mesh.

use bevy::math::Affine2;
use bevy::prelude::*;
use levelpack::Draw;

use super::scenery;
use crate::nodes::OpenLevel;
use crate::space::unflipped_affine;
use crate::{EntityNode, LayerNode};

/// Which of its parent's draws a mesh shows.
#[derive(Clone, Copy)]
pub(super) enum Frames {
    Batch(usize),
    Picture(usize),
}

#[derive(Component)]
pub(super) struct Animated {
    frames: Frames,
    /// From the mesh's texture coordinates, which are the first frame's, to its quads' sources.
    to_source: Affine2,
}

impl Animated {
    /// The animation, with a material of its own.
    pub(super) fn bundle(
        world: &mut World,
        frames: Frames,
        first: &Draw,
        level: &OpenLevel,
    ) -> impl Bundle + use<> {
        let material = ColorMaterial { texture: level.pages.image(first.texture()), ..default() };
        let material = world.resource_mut::<Assets<ColorMaterial>>().add(material);
        let to_source = unflipped_affine(first.uv()).inverse();
        (Self { frames, to_source }, MeshMaterial2d(material))
    }
}

/// A camera that only tells the time.
pub(super) fn clock(seconds: f64) -> levelpack::Camera {
    levelpack::Camera::over(default()).without_parallax().at_time(seconds)
}

pub(super) fn play(
    time: Res<Time>,
    meshes: Query<(&Animated, &ChildOf, &MeshMaterial2d<ColorMaterial>)>,
    layers: Query<&LayerNode>,
    entities: Query<&EntityNode>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let now = clock(time.elapsed_secs_f64());
    let frame = |frames, parent| match frames {
        Frames::Batch(number) => {
            let node = layers.get(parent).ok()?;
            Some((scenery(node.get()).nth(number)?.draw(&now), &node.open.pages))
        }
        Frames::Picture(number) => {
            let node = entities.get(parent).ok()?;
            Some((node.get().draws(&now).nth(number)?, &node.open.pages))
        }
    };
    for (animated, child_of, material) in &meshes {
        let Some((draw, pages)) = frame(animated.frames, child_of.parent()) else { continue };
        let Some(mut material) = materials.get_mut(material) else { continue };
        let uv_transform = unflipped_affine(draw.uv()) * animated.to_source;
        let texture = pages.image(draw.texture());
        // Only a write makes Bevy upload the material again.
        if material.uv_transform != uv_transform || material.texture != texture {
            (material.uv_transform, material.texture) = (uv_transform, texture);
        }
    }
}
