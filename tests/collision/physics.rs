//! A real physics engine slides a box along the collision.

use levelpack::{Chain, Level, Units, Vec2};
use rapier2d::prelude::*;
use serde_json::json;

use super::ALL_ROLES;
use crate::support::ldtk::Ldtk;

const METRES: f32 = 1.0 / 16.0;
const ROOMS: [[&str; 3]; 2] = [
    ["........................", "..........5111116.......", "111111111111111111111111"],
    ["........................", "........................", "111111111111111111111111"],
];

fn levels() -> Vec<Level<'static>> {
    let project = Ldtk::new()
        .layer("Layer", "IntGrid", json!({}))
        .level("A", [0, 0], [384, 48])
        .level("B", [384, 0], [384, 48]);
    project
        .grid(0, 0, &ROOMS[0])
        .grid(1, 0, &ROOMS[1])
        .pack(ALL_ROLES)
        .levels()
        .map(Result::unwrap)
        .collect()
}

fn in_metres(level: &Level, point: Vec2) -> Vector {
    Vector::new((level.position().x + point.x) * METRES, (level.position().y + point.y) * METRES)
}

/// Pushes a box to the right at a steady speed, and returns where it first loses most of that.
fn first_catch(colliders: Vec<ColliderBuilder>, speed: f32) -> Option<f32> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, 60.0);
    colliders.into_iter().for_each(|collider| {
        world.insert_collider(collider.friction(0.0), None);
    });
    let body = RigidBodyBuilder::dynamic()
        .translation(Vector::new(1.0, 1.0))
        .lock_rotations()
        .can_sleep(false);
    let (body, _) = world.insert(body, ColliderBuilder::cuboid(0.3, 0.45).friction(0.0));
    while world.bodies[body].translation().x < 46.0 {
        let fall = world.bodies[body].linvel().y;
        world.bodies[body].set_linvel(Vector::new(speed, fall), true);
        world.step();
        // A ramp of 45 degrees takes half of the speed, and gravity a little more.
        if world.bodies[body].linvel().x < speed * 0.2 {
            return Some(world.bodies[body].translation().x);
        }
    }
    assert!(world.bodies[body].translation().y < 2.0, "the box fell through");
    None
}

#[test]
fn a_box_never_catches_on_the_outlines_and_does_on_one_collider_for_each_cell() {
    let levels = levels();
    let outlines = || {
        let chains = levels.iter().flat_map(|level| {
            level
                .collision()
                .groups()
                .flat_map(|group| group.chains())
                .map(move |chain| (level, chain))
        });
        let collider = |(level, chain): (&Level, Chain)| {
            let (vertices, indices) = chain.polyline(Units::y_down(16.0));
            let vertices = vertices.map(|point| Vector::new(point.x, point.y)).collect();
            ColliderBuilder::oriented_polyline(vertices, Some(indices.collect()))
                .translation(in_metres(level, Vec2::ZERO))
        };
        chains.map(collider).collect()
    };
    let cells = || {
        let mut colliders = Vec::new();
        for (level, rows) in levels.iter().zip(ROOMS) {
            for (x, y, value) in (0..)
                .zip(rows)
                .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, value)| (x, y, value)))
            {
                let [a, b, c, d] =
                    levelpack::Rect::new(x as f32 * 16.0, y as f32 * 16.0, 16.0, 16.0)
                        .corners()
                        .map(|point| in_metres(level, point));
                colliders.extend(match value {
                    '1' => Some(ColliderBuilder::cuboid(0.5, 0.5).translation((a + c) / 2.0)),
                    '5' => Some(ColliderBuilder::triangle(b, c, d)),
                    '6' => Some(ColliderBuilder::triangle(a, c, d)),
                    _ => None,
                });
            }
        }
        colliders
    };
    let speeds: [f32; 24] = std::array::from_fn(|step| 3.0 + step as f32 * 0.5);
    assert_eq!(speeds.map(|speed| first_catch(outlines(), speed)), [None; 24]);
    let caught = speeds.map(|speed| first_catch(cells(), speed));
    // Not only at the ramp: the seams of a flat floor catch too.
    assert!(caught.iter().flatten().any(|x| !(9.0..18.0).contains(x)), "{caught:?}");
}
