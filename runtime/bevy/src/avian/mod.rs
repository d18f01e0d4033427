//! Collision for avian2d.
//!
//! Each level gets one static body, and each area a sensor that sends collision events. One-way
//! platforms and smooth joints need avian's collision hooks:
//!
//! ```no_run
//! use avian2d::prelude::*;
//! use bevy::prelude::*;
//! use bevy_levelpack::LevelpackPlugin;
//! use bevy_levelpack::avian::LevelHooks;
//!
//! let physics = PhysicsPlugins::default().with_length_unit(16.0);
//! App::new()
//!     .add_plugins((DefaultPlugins, LevelpackPlugin, physics.with_collision_hooks::<LevelHooks>()))
//!     .run();
//! ```

mod corners;
mod hooks;

use avian2d::prelude::*;
use bevy::prelude::*;
use levelpack::{Cell, CollisionKind, Form, Group, Shape};

pub use hooks::{DropThrough, LevelHooks};

use crate::space::global_transform;
use crate::{BodyNode, CollisionNode, ToBevy};
use corners::Corners;

pub(crate) struct ColliderPlugin;

impl Plugin for ColliderPlugin {
    fn build(&self, app: &mut App) {
        app.add_observer(add_body)
            .add_observer(add_collider)
            .add_observer(wake_resting)
            .add_observer(hooks::wake_dropping);
    }

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<NarrowPhasePlugin<Collider, ()>>() {
            warn!(
                "one-way platforms will be solid, and bodies may catch between rooms: add \
                 `.with_collision_hooks::<LevelHooks>()` to `PhysicsPlugins`"
            );
        }
    }
}

fn add_body(add: On<Add, BodyNode>, mut commands: Commands) {
    commands.entity(add.entity).try_insert(RigidBody::Static);
}

fn add_collider(add: On<Add, CollisionNode>, nodes: Query<&CollisionNode>, mut commands: Commands) {
    let Ok(node) = nodes.get(add.entity) else { return };
    let (group, mut entity) = (node.get(), commands.entity(add.entity));
    let body = group.body();
    if body.layer > u64::from(u32::MAX) {
        warn_once!("avian has 32 collision layers, and {:?} is on a higher one", group.name());
    }
    let layers = CollisionLayers::from_bits(body.layer as u32, body.mask as u32);
    if group.kind() == CollisionKind::Area {
        if let Some(collider) = filled(group) {
            entity.try_insert((
                RigidBody::Static,
                Sensor,
                CollisionEventsEnabled,
                layers,
                collider,
            ));
        }
        return;
    }
    let (collider, corners) = match node.cell {
        Some((cell, rect)) => of_cell(node, cell, rect),
        None if group.kind() == CollisionKind::OneWay => {
            (lines(group.edges()), Corners::of_platforms(group, node.open.level.size()))
        }
        // Shapes that were kept apart have no outline.
        None if group.is_separate() => (filled(group), Corners::default()),
        None => (outline(group), Corners::of_chains(group)),
    };
    if let Some(collider) = collider {
        let surface = (Friction::new(body.friction), Restitution::new(body.restitution));
        let hooks = ActiveCollisionHooks::MODIFY_CONTACTS;
        entity.try_insert((collider, layers, surface, hooks, corners));
    }
}

/// Around the cell's middle.
fn of_cell(node: &CollisionNode, cell: Cell, rect: levelpack::Rect) -> (Option<Collider>, Corners) {
    let is_own = |shape: Shape| shape.cell() == Some(cell) && shape.bounds() == rect;
    match node.open.level.collision().at(rect.center(), is_own).next().map(Shape::form) {
        Some(Form::Polygon(corners)) => {
            let corners = corners.iter().map(|corner| (corner - rect.center()).to_bevy());
            (Collider::convex_hull(corners.collect()), Corners::default())
        }
        _ => (Some(rectangle(rect)), Corners::of_box(rect.to_bevy().half_size())),
    }
}

/// Avian leaves a body asleep in the air when the shape under it goes.
fn wake_resting(
    despawn: On<Despawn, CollisionNode>,
    contacts: Option<Res<ContactGraph>>,
    mut commands: Commands,
) {
    for edge in contacts.iter().flat_map(|graph| graph.contact_edges_with(despawn.entity)) {
        let other = if edge.collider1 == despawn.entity { edge.body2 } else { edge.body1 };
        if let Some(body) = other {
            commands.queue_silenced(WakeBody(body));
        }
    }
}

/// Moves a body to its new `Transform`, which interpolation would otherwise overwrite.
pub(crate) fn teleport(world: &mut World, entity: Entity) {
    if let Some(place) = global_transform(world, entity)
        && let Some(mut position) = world.get_mut::<Position>(entity)
    {
        position.0 = place.translation().truncate();
    }
}

/// Unlike rectangles, chains have no faces inside a wall or between two rooms.
fn outline(group: Group) -> Option<Collider> {
    let links = group.chains().flat_map(|chain| chain.points.edges());
    lines(links.chain(group.edges()))
}

fn lines(segments: impl Iterator<Item = [levelpack::Vec2; 2]>) -> Option<Collider> {
    let points: Vec<_> = segments.flatten().map(ToBevy::to_bevy).collect();
    let indices = (0..points.len() as u32).step_by(2).map(|first| [first, first + 1]).collect();
    (!points.is_empty()).then(|| Collider::polyline(points, Some(indices)))
}

/// A sensor needs an inside, to notice a body that touches none of its edges.
fn filled(group: Group) -> Option<Collider> {
    let rects = group.rects().map(|rect| (rect.center().to_bevy(), rectangle(rect)));
    let polygons = group.polygons().filter_map(|corners| {
        Collider::convex_hull(corners.iter().map(|corner| corner.to_bevy()).collect())
    });
    let edges = group.edges().map(|[from, to]| Collider::segment(from.to_bevy(), to.to_bevy()));
    let parts = rects.chain(polygons.chain(edges).map(|part| (Vec2::ZERO, part)));
    let parts: Vec<_> = parts.map(|(middle, part)| (middle, Rotation::IDENTITY, part)).collect();
    (!parts.is_empty()).then(|| Collider::compound(parts))
}

fn rectangle(rect: levelpack::Rect) -> Collider {
    Collider::rectangle(rect.width, rect.height)
}
