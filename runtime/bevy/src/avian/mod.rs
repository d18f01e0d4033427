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
use levelpack::{CollisionKind, Form, Points, Shape};

pub use hooks::{DropThrough, LevelHooks};

use crate::nodes::corners_of;
use crate::space::global_transform;
use crate::{BodyNode, CollisionNode, EntityNode, ToBevy};
use corners::Corners;

pub(crate) struct ColliderPlugin;

impl Plugin for ColliderPlugin {
    fn build(&self, app: &mut App) {
        app.add_observer(add_body)
            .add_observer(add_collider)
            .add_observer(join_new_body)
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

/// Marks the shape of an entity that is no body. Until the entity is one, the shape is a static body
/// of its own, and a sensor unless the settings list it.
#[derive(Component)]
struct AwaitsBody;

fn add_collider(
    add: On<Add, CollisionNode>,
    nodes: Query<(&CollisionNode, &ChildOf)>,
    parents: Query<(Has<RigidBody>, Has<Collider>)>,
    mut commands: Commands,
) {
    let Ok((node, child_of)) = nodes.get(add.entity) else { return };
    let (is_on_a_body, has_own_collider) = parents.get(child_of.parent()).unwrap_or_default();
    let is_of_entity = node.entity().is_some();
    if is_of_entity && has_own_collider {
        return;
    }
    let Some((collider, corners)) = collider(node) else { return };
    let (group, mut entity) = (node.get(), commands.entity(add.entity));
    let (body, is_area) = (group.body(), group.kind() == CollisionKind::Area);
    if body.layer > u64::from(u32::MAX) {
        warn_once!("avian has 32 collision layers, and {:?} is on a higher one", group.name());
    }
    let layers = CollisionLayers::from_bits(body.layer as u32, body.mask as u32);
    if is_of_entity && !is_on_a_body {
        entity.try_insert((RigidBody::Static, AwaitsBody));
    }
    match (is_area, is_of_entity) {
        (true, false) => {
            entity.try_insert((RigidBody::Static, Sensor, CollisionEventsEnabled, layers, collider))
        }
        (true, true) => entity
            .try_insert_if(Sensor, || !is_on_a_body)
            .try_insert((CollisionEventsEnabled, collider)),
        (false, _) => {
            let surface = (Friction::new(body.friction), Restitution::new(body.restitution));
            let hooks = ActiveCollisionHooks::MODIFY_CONTACTS;
            entity.try_insert((collider, layers, surface, hooks, corners))
        }
    };
}

/// Hands an entity's shapes to the body that the game has just given it. They are spawned again,
/// because a collider that was static stays so.
fn join_new_body(
    add: On<Add, RigidBody>,
    children: Query<&Children, With<EntityNode>>,
    waiting: Query<(Entity, &CollisionNode, &Name, &Transform), With<AwaitsBody>>,
    mut commands: Commands,
) {
    for (shape, node, name, &place) in
        waiting.iter_many(children.get(add.entity).into_iter().flatten())
    {
        commands.entity(shape).try_despawn();
        commands.spawn((ChildOf(add.entity), node.clone(), name.clone(), place));
    }
}

fn collider(node: &CollisionNode) -> Option<(Collider, Corners)> {
    let group = node.get();
    if let Some((_, rect)) = node.cell() {
        let shape = node.shapes().pop().filter(|shape| matches!(shape.form(), Form::Polygon(_)));
        return Some(match shape {
            Some(polygon) => (convex(node, polygon)?, Corners::default()),
            None => (
                Collider::rectangle(rect.width, rect.height),
                Corners::of_box(rect.to_bevy().half_size()),
            ),
        });
    }
    if node.entity().is_some() {
        return Some((convex(node, node.shapes().pop()?)?, Corners::default()));
    }
    match group.kind() {
        CollisionKind::OneWay if node.open.is_upside_down() => {
            // What were the platforms' undersides are their tops now.
            let underside = |rect: levelpack::Rect| [rect.corners()[3], rect.corners()[2]];
            Some((lines(node, group.rects().map(underside))?, Corners::default()))
        }
        CollisionKind::OneWay if !group.is_separate() => {
            let corners = Corners::of_platforms(group, node.open.level.size());
            Some((lines(node, group.edges())?, corners.scaled(node.open.unmirror())))
        }
        CollisionKind::Solid if !group.is_separate() => outline(node),
        // A sensor needs an inside, to notice a body that touches none of its edges.
        _ => Some((filled(node)?, Corners::default())),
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

/// Unlike rectangles, outlines have no faces inside a wall.
fn outline(node: &CollisionNode) -> Option<(Collider, Corners)> {
    let group = node.get();
    // Chains also lack the faces between two rooms. But a placed copy has other neighbours than the
    // editor gave it, so it needs every face.
    let paths: Vec<Vec<_>> = if node.open.spot.is_some() {
        let closed = |points: Points| {
            points.last().into_iter().chain(points).chain(points.iter().take(2)).collect()
        };
        group.outlines().map(closed).collect()
    } else {
        group.chains().map(|chain| chain.with_ghosts().collect()).collect()
    };
    let links =
        paths.iter().flat_map(|path| path.array_windows().map(|&[_, from, to, _]| [from, to]));
    Some((
        lines(node, links.chain(group.edges()))?,
        Corners::of_paths(&paths).scaled(node.open.unmirror()),
    ))
}

fn lines(
    node: &CollisionNode,
    segments: impl Iterator<Item = [levelpack::Vec2; 2]>,
) -> Option<Collider> {
    let points: Vec<_> = segments.flatten().map(|point| node.to_local(point)).collect();
    let indices = (0..points.len() as u32).step_by(2).map(|first| [first, first + 1]).collect();
    (!points.is_empty()).then(|| Collider::polyline(points, Some(indices)))
}

fn filled(node: &CollisionNode) -> Option<Collider> {
    let part = |shape: Shape| match shape.form() {
        Form::Rect(rect) => {
            Some((node.to_local(rect.center()), 0.0, Collider::rectangle(rect.width, rect.height)))
        }
        _ => Some((Vec2::ZERO, 0.0, convex(node, shape)?)),
    };
    let parts: Vec<_> = node.shapes().into_iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| Collider::compound(parts))
}

/// In the node's space.
fn convex(node: &CollisionNode, shape: Shape) -> Option<Collider> {
    let corners: Vec<_> =
        corners_of(shape).into_iter().map(|corner| node.to_local(corner)).collect();
    match corners[..] {
        [from, to] => Some(Collider::segment(from, to)),
        _ => Collider::convex_hull(corners),
    }
}
