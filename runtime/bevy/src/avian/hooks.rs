//! Drops the contacts that a level should not have.

use avian2d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use levelpack::{CollisionKind, Shape};

use super::corners::Corners;
use crate::nodes::goes_with_entity;
use crate::space::pixels_in;
use crate::{CollisionNode, LevelNode};

/// A one-way platform holds only what it would push at least this much upwards.
const LEAST_UPWARD: f32 = 0.5;
/// A body that is more pixels than this into a one-way platform is passing through it.
const MOST_SUNK: f32 = 2.0;

/// While a body or its collider has this, it falls through one-way platforms.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct DropThrough;

/// The collision hooks that make platforms one-way, and that keep bodies from catching where pieces
/// of ground meet.
///
/// Avian takes one set of hooks. A game that has its own makes this a field of them, and calls its
/// `modify_contacts`.
#[derive(SystemParam)]
pub struct LevelHooks<'w, 's> {
    surfaces: Query<'w, 's, (&'static CollisionNode, &'static Corners, &'static GlobalTransform)>,
    levels: Query<'w, 's, (&'static LevelNode, &'static GlobalTransform)>,
    dropping: Query<'w, 's, (), With<DropThrough>>,
}

impl CollisionHooks for LevelHooks<'_, '_> {
    fn modify_contacts(&self, pair: &mut ContactPair, _: &mut Commands) -> bool {
        // A manifold's normal points from the first collider to the second.
        let (surface, sign, other) = if self.surfaces.contains(pair.collider1) {
            (pair.collider1, 1.0, [Some(pair.collider2), pair.body2])
        } else {
            (pair.collider2, -1.0, [Some(pair.collider1), pair.body1])
        };
        let Ok((node, corners, frame)) = self.surfaces.get(surface) else { return true };
        let is_one_way = node.get().kind() == CollisionKind::OneWay;
        if is_one_way && other.into_iter().flatten().any(|it| self.dropping.contains(it)) {
            return false;
        }
        let up = if node.open.is_upside_down() { -1.0 } else { 1.0 };
        let to_local = frame.affine().inverse();
        pair.manifolds.retain(|manifold| {
            let outward = manifold.normal * sign;
            let scaled = to_local.transform_vector3(outward.extend(0.0)).truncate();
            let (normal, pixels_per_unit) = scaled.normalize_and_length();
            let is_shallow = |it: &ContactPoint| it.penetration * pixels_per_unit <= MOST_SUNK;
            let is_real = |contact: &ContactPoint| {
                // Avian's point is halfway between the two shapes.
                let on_surface = contact.point + outward * contact.penetration * 0.5;
                let point = to_local.transform_point3(on_surface.extend(0.0)).truncate();
                corners.allow(point, normal, |beside| {
                    self.is_filled(node, (*frame * beside.extend(0.0)).xy())
                })
            };
            (!is_one_way || normal.y * up >= LEAST_UPWARD && manifold.points.iter().all(is_shallow))
                && manifold.points.iter().any(is_real)
        });
        !pair.manifolds.is_empty()
    }
}

impl LevelHooks<'_, '_> {
    /// Whether a point of the world is inside a shape that stops the same bodies as a node does.
    fn is_filled(&self, node: &CollisionNode, point: Vec2) -> bool {
        let own = node.get().body();
        let counts = |shape: Shape| {
            let body = shape.group().body();
            shape.blocks()
                && (body.layer, body.mask) == (own.layer, own.mask)
                && !goes_with_entity(shape)
        };
        self.levels.iter().any(|(level, frame)| {
            level.open.level.collision().at(pixels_in(frame, point), counts).next().is_some()
        })
    }
}

/// Hooks are not called for a body that has fallen asleep on a platform.
pub(super) fn wake_dropping(
    add: On<Add, DropThrough>,
    colliders: Query<&ColliderOf>,
    sleeping: Query<(), With<Sleeping>>,
    mut commands: Commands,
) {
    let body = colliders.get(add.entity).map_or(add.entity, |of| of.body);
    if sleeping.contains(body) {
        commands.queue_silenced(WakeBody(body));
    }
}
