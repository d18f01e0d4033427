//! Bodies in a real avian simulation.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_levelpack::avian::{DropThrough, LevelHooks};
use bevy_levelpack::prelude::*;

use crate::support::{Game, Project, example, pack, tiled_with, tiles};

/// The top of the Meadow's platform from x = 560 to 624. The ground under it is at -288.
const PLATFORM: Vec2 = vec2(608.0, -192.0);
const HALF: f32 = 6.0;

fn world_with(pack: LevelPack, has_hooks: bool) -> Game {
    with_physics(has_hooks).start(pack, Levels::world)
}

fn with_physics(has_hooks: bool) -> Game {
    let (mut game, physics) = (Game::new(), PhysicsPlugins::default().with_length_unit(16.0));
    if has_hooks {
        game.add_plugins(physics.with_collision_hooks::<LevelHooks>());
    } else {
        game.add_plugins(physics);
    }
    game.insert_resource(Gravity(Vec2::NEG_Y * 900.0));
    game
}

fn world() -> Game {
    world_with(example(), true)
}

/// A box with no friction, whose bottom is at `feet`.
fn add_box(game: &mut Game, feet: Vec2, velocity: Vec2) -> Entity {
    let body = (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, LinearVelocity(velocity));
    let slippery = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
    let place = Transform::from_xyz(feet.x, feet.y + HALF, 0.0);
    game.world_mut()
        .spawn((body, Collider::rectangle(HALF * 2.0, HALF * 2.0), slippery, place))
        .id()
}

fn feet(game: &Game, body: Entity) -> Vec2 {
    game.get::<Position>(body).0 - Vec2::Y * HALF
}

#[track_caller]
fn assert_rests_at(game: &Game, body: Entity, height: f32) {
    assert!((feet(game, body).y - height).abs() < 0.5, "it is at {}", feet(game, body));
}

/// Shoves boxes along level ground from `start` at several speeds, and counts those that were slowed
/// or lifted within `distance`.
fn stumbles(game: &mut Game, start: Vec2, distance: f32) -> usize {
    let mut stumbles_at = |speed: f32| {
        let (body, velocity) = (add_box(game, start, Vec2::ZERO), speed.copysign(distance));
        game.run_frames(8);
        game.get_mut::<LinearVelocity>(body).x = velocity;
        let is_smooth = (0..(distance / velocity * 64.0) as u32).all(|_| {
            game.update();
            game.get::<LinearVelocity>(body).distance(vec2(velocity, 0.0)) < 2.0
        });
        game.world_mut().despawn(body);
        !is_smooth
    };
    [70.0, 150.0, 400.0].into_iter().filter(|&speed| stumbles_at(speed)).count()
}

#[test]
fn a_level_is_one_static_body_with_the_settings_surface_and_layers() {
    let settings = "friction = 0.25\nrestitution = 0.5\nlayer = 4\nmask = 6";
    let pack = Project::default().replace("levelpack.toml", "friction = 0.4", settings).pack();
    let mut game = world_with(pack, true);
    let body = game.at("Cave/Collision");
    assert_eq!(game.get::<RigidBody>(body), &RigidBody::Static);
    for shape in game.children(body) {
        assert_eq!(game.get::<ColliderOf>(shape).body, body);
        assert_eq!(game.get::<Friction>(shape).dynamic_coefficient, 0.25);
        assert_eq!(game.get::<Restitution>(shape).coefficient, 0.5);
        assert_eq!(game.get::<CollisionLayers>(shape), &CollisionLayers::from_bits(4, 6));
    }
    let [ghost, solid] = [300.0, 340.0].map(|x| add_box(&mut game, vec2(x, -288.0), Vec2::ZERO));
    game.world_mut().entity_mut(solid).insert(CollisionLayers::from_bits(2, 4));
    game.run_frames(20);
    assert!(feet(&game, ghost).y < -300.0);
    assert_rests_at(&game, solid, -288.0);
}

#[test]
fn walls_floors_and_slopes_stop_a_box() {
    let mut game = world();
    let falling = add_box(&mut game, vec2(900.0, -100.0), Vec2::NEG_Y * 1500.0);
    let to_the_wall = add_box(&mut game, vec2(1850.0, -288.0), Vec2::X * 300.0);
    let on_the_slope = add_box(&mut game, vec2(428.0, -245.0), Vec2::ZERO);
    game.run_frames(40);
    assert_rests_at(&game, falling, -288.0);
    assert!(feet(&game, to_the_wall).distance(vec2(1888.0 - HALF, -288.0)) < 0.5);
    assert_rests_at(&game, on_the_slope, -288.0);
    assert!(game.get::<LinearVelocity>(on_the_slope).x < -100.0);
}

#[test]
fn a_box_slides_across_a_room_border() {
    let mut game = world();
    assert_eq!(stumbles(&mut game, vec2(935.0, -288.0), 50.0), 0);
    assert_eq!(stumbles(&mut game, vec2(985.0, -288.0), -50.0), 0);
    // The same slide catches without the hooks, so it does test them.
    assert!(stumbles(&mut world_with(example(), false), vec2(935.0, -288.0), 50.0) > 0);
}

#[test]
fn a_box_slides_over_crates_and_between_a_platform_and_the_ground() {
    let mut game = world();
    for (start, distance) in [(vec2(425.0, -544.0), 45.0), (vec2(470.0, -544.0), -45.0)] {
        assert_eq!(stumbles(&mut game, start, distance), 0, "from {start}");
    }
    let floor_of_crates = Project::default().layer("Collisions", |layer| {
        (18..21).for_each(|column| layer["intGridCsv"][18 * 60 + column] = 6.into());
    });
    let mut game = world_with(floor_of_crates.pack(), true);
    assert_eq!(stumbles(&mut game, vec2(270.0, -288.0), 85.0), 0);
    assert_eq!(stumbles(&mut game, vec2(355.0, -288.0), -85.0), 0);
}

#[test]
fn a_platform_lets_a_box_up_and_then_holds_it() {
    let mut game = world();
    let jumper = add_box(&mut game, PLATFORM - Vec2::Y * 40.0, Vec2::Y * 330.0);
    let too_weak = add_box(&mut game, PLATFORM + vec2(-32.0, -40.0), Vec2::Y * 250.0);
    let mut highest = f32::MIN;
    for _ in 0..70 {
        game.update();
        highest = highest.max(feet(&game, jumper).y);
    }
    let free_flight = PLATFORM.y - 40.0 + 330.0 * 330.0 / (2.0 * 900.0);
    assert!((highest - free_flight).abs() < 1.5, "it rose to {highest}");
    assert_rests_at(&game, jumper, PLATFORM.y);
    assert!(feet(&game, too_weak).y < -230.0);
}

#[test]
fn a_platform_catches_a_fast_fall_and_lets_a_box_in_from_the_side() {
    let mut game = world();
    let fast = add_box(&mut game, PLATFORM + Vec2::Y * 150.0, Vec2::NEG_Y * 1500.0);
    let sideways = add_box(&mut game, vec2(545.0, PLATFORM.y - HALF), Vec2::X * 100.0);
    game.world_mut().entity_mut(sideways).insert(GravityScale(0.0));
    game.run_frames(25);
    assert_rests_at(&game, fast, PLATFORM.y);
    assert_eq!(game.get::<LinearVelocity>(sideways).0, Vec2::X * 100.0);
}

#[test]
fn a_sleeping_box_drops_through_a_platform_but_not_the_ground() {
    let mut game = world();
    let body = add_box(&mut game, PLATFORM + Vec2::X * 10.0, Vec2::ZERO);
    game.run_frames(70);
    assert!(game.has::<Sleeping>(body));
    game.world_mut().entity_mut(body).insert(DropThrough);
    game.run_frames(45);
    assert_rests_at(&game, body, -288.0);
}

#[test]
fn an_area_notices_a_box_and_lets_it_through() {
    let mut game = world();
    let (water, body) =
        (game.at("Lake/water"), add_box(&mut game, vec2(1210.0, -270.0), Vec2::ZERO));
    game.world_mut().entity_mut(water).insert(CollidingEntities::default());
    let mut started = Vec::new();
    for _ in 0..40 {
        game.update();
        started.extend(
            game.messages::<CollisionStart>().iter().map(|it| [it.collider1, it.collider2]),
        );
    }
    assert!(started == [[water, body]] || started == [[body, water]], "{started:?}");
    assert!(game.get::<CollidingEntities>(water).contains(&body));
    assert_rests_at(&game, body, -368.0);
}

#[test]
fn a_broken_crate_drops_what_slept_on_it_and_bares_the_next() {
    let mut game = world();
    let body = add_box(&mut game, vec2(760.0, -144.0), Vec2::ZERO);
    game.run_frames(70);
    assert_rests_at(&game, body, -144.0);
    game.edit("Collisions", vec2(760.0, -152.0), Edit::Value(0));
    game.run_frames(20);
    assert_rests_at(&game, body, -160.0);
    game.get_mut::<LinearVelocity>(body).x = 100.0;
    game.run_frames(20);
    assert!((feet(&game, body).x - (768.0 - HALF)).abs() < 0.5, "{}", feet(&game, body));
}

#[test]
fn a_box_slides_off_a_ledge() {
    let mut game = world();
    let body = add_box(&mut game, vec2(160.0, -288.0), Vec2::ZERO);
    game.run_frames(8);
    game.get_mut::<LinearVelocity>(body).x = -60.0;
    game.run_frames(45);
    assert_eq!(game.get::<LinearVelocity>(body).x.round(), -60.0);
    assert_rests_at(&game, body, -320.0);
}

/// Boxes and balls thrown about a closed room, whose walls are hollow outlines.
#[test]
fn tumbling_bodies_never_get_into_a_wall() {
    let mut game = world();
    let throw = |number: u8| {
        let (column, row) = (f32::from(number % 8), f32::from(number / 8));
        let shape = [Collider::rectangle(12.0, 9.0), Collider::circle(5.0)];
        let velocity = Vec2::from_angle(f32::from(number) * 2.4) * 350.0;
        let place = Transform::from_xyz(1340.0 + column * 28.0, -700.0 - row * 30.0, 0.0);
        let motion = (LinearVelocity(velocity), AngularVelocity(column), Restitution::new(0.9));
        let shape = shape[usize::from(number % 2)].clone();
        game.world_mut().spawn((RigidBody::Dynamic, shape, place, motion, DropThrough)).id()
    };
    let bodies: Vec<_> = (0..16).map(throw).collect();
    for _ in 0..40 {
        game.run_frames(4);
        for &body in &bodies {
            let at = game.get::<Position>(body).0;
            let value = game.lookup(|it| it.level_at(at).map(|_| it.grid_value("Collisions", at)));
            assert!(matches!(value, Some(0 | 3)), "a body is at {at}");
        }
    }
}

#[test]
fn collision_follows_a_root_that_is_moved_and_scaled() {
    let mut game = world();
    let root = game.root;
    *game.get_mut(root) = Transform::from_xyz(-500.0, 40.0, 0.0).with_scale(Vec3::splat(2.0));
    game.run_frames(2);
    let in_world = |point: Vec2| point * 2.0 + vec2(-500.0, 40.0);
    assert_eq!(stumbles(&mut game, in_world(vec2(945.0, -288.0)), 60.0), 0);
    let jumper = add_box(&mut game, in_world(PLATFORM) - Vec2::Y * 40.0, Vec2::Y * 330.0);
    game.run_frames(70);
    assert_rests_at(&game, jumper, in_world(PLATFORM).y);
}

#[test]
fn a_reload_moves_an_interpolated_body_and_the_ground_under_another() {
    let mut game = world();
    let slime = game.at("Meadow/Entities/Slime");
    game.world_mut().entity_mut(slime).insert((RigidBody::Kinematic, TransformInterpolation));
    let body = add_box(&mut game, vec2(312.0, -288.0), Vec2::ZERO);
    game.run_frames(70);
    let project = Project::default()
        .entity("Slime", |slime| slime["px"] = serde_json::json!([680, 100]))
        .layer("Collisions", |layer| layer["intGridCsv"][18 * 60 + 19] = 0.into());
    game.reload(project.pack());
    game.run_frames(20);
    assert_eq!(game.position(slime), vec2(680.0, -100.0));
    assert_rests_at(&game, body, -304.0);
}

#[test]
fn a_dug_floor_drops_a_body_and_a_built_one_holds_it() {
    let mut game = world();
    let body = add_box(&mut game, vec2(296.0, -288.0), Vec2::ZERO);
    game.run_frames(70);
    game.edit("Collisions", vec2(296.0, -296.0), Edit::Value(0));
    game.run_frames(20);
    assert_rests_at(&game, body, -304.0);

    game.edit("Collisions", vec2(328.0, -248.0), Edit::Value(2));
    let body = add_box(&mut game, vec2(328.0, -230.0), Vec2::ZERO);
    game.run_frames(20);
    assert_rests_at(&game, body, -240.0);
}

#[test]
fn digging_at_a_border_bares_the_wall_of_the_next_room() {
    let mut game = world();
    for x in [936.0, 952.0] {
        game.edit("Collisions", vec2(x, -296.0), Edit::Value(0));
    }
    let body = add_box(&mut game, vec2(936.0, -304.0), Vec2::X * 100.0);
    game.run_frames(30);
    assert!(feet(&game, body).distance(vec2(960.0 - HALF, -304.0)) < 0.5, "{}", feet(&game, body));
}

/// Four cells of floor, with a block on the first.
fn room() -> LevelPack {
    let map = tiled_with(r#"width="4" height="2""#, "", &tiles("", "1,0,0,0,1,1,1,1"));
    pack(&[("a.tmx", &map), ("levelpack.toml", "[collision.Tiles]\nsolid = [0]")])
}

#[test]
fn a_box_slides_between_placed_rooms_and_stops_at_a_mirrored_wall() {
    let copies =
        [Placement::new("a", Vec2::ZERO), Placement::new("a", vec2(64.0, 0.0)).flipped_x()];
    let mut game = with_physics(true).start(room(), |pack| Levels::placed(pack, copies));
    assert_eq!(stumbles(&mut game, vec2(40.0, -16.0), 45.0), 0);
    assert_eq!(stumbles(&mut game, vec2(88.0, -16.0), -45.0), 0);
    let body = add_box(&mut game, vec2(80.0, -16.0), Vec2::X * 100.0);
    game.run_frames(40);
    assert!(feet(&game, body).distance(vec2(112.0 - HALF, -16.0)) < 0.5, "{}", feet(&game, body));
}

#[test]
fn a_room_that_is_placed_upside_down_has_its_floor_on_top() {
    let copy = Placement::new("a", Vec2::ZERO).flipped_y();
    let mut game = with_physics(true).start(room(), |pack| Levels::placed(pack, [copy]));
    let body = add_box(&mut game, vec2(56.0, 10.0), Vec2::ZERO);
    game.run_frames(30);
    assert_rests_at(&game, body, 0.0);
}

#[test]
fn an_entitys_own_shapes_are_its_child_colliders() {
    let shape = r#"<tile id="1"><objectgroup><object id="1" x="2" y="4" width="12" height="12"/></objectgroup></tile>"#;
    let object = |id: u32, class: &str, x: u32, y: u32| {
        format!(
            r#"<object id="{id}" type="{class}" gid="2" x="{x}" y="{y}" width="16" height="16"/>"#
        )
    };
    let objects =
        [object(1, "Crate", 0, 8), object(2, "Coin", 16, 16), object(3, "Door", 48, 16)].concat();
    let layers = tiles("", "0,0,0,0,1,1,1,1")
        + &format!(r#"<objectgroup name="Things">{objects}</objectgroup>"#);
    let map = tiled_with(r#"width="4" height="2""#, shape, &layers);
    let settings = "[collision.Tiles]\nsolid = [0]\n[collision.Things]\nseparate = ['Door']";
    let mut game = with_physics(true);
    game.register_entity("Crate", |entity, _| _ = entity.insert(RigidBody::Dynamic));
    let mut game =
        game.start(pack(&[("a.tmx", &map), ("levelpack.toml", settings)]), Levels::world);
    let [heavy, coin, door] =
        ["Crate", "Coin", "Door"].map(|it| game.at(&format!("a/Things/{it}/Shape")));
    assert_eq!([heavy, coin, door].map(|it| game.has::<Sensor>(it)), [false, true, false]);

    let walker = add_box(&mut game, vec2(28.0, -16.0), Vec2::X * 60.0);
    game.run_frames(30);
    assert!((game.position(game.at("a/Things/Crate")).y + 16.0).abs() < 0.5);
    assert!((feet(&game, walker).x - (50.0 - HALF)).abs() < 0.5, "{}", feet(&game, walker));
    let [coin, door] = ["a/Things/Coin", "a/Things/Door"].map(|it| game.at(it));
    game.world_mut().entity_mut(coin).insert(RigidBody::Dynamic);
    game.world_mut().despawn(door);
    game.get_mut::<LinearVelocity>(walker).x = 60.0;
    game.run_frames(10);
    assert!(feet(&game, walker).x > 50.0);
    let shape = game.children(coin)[0];
    assert_eq!((game.get::<ColliderOf>(shape).body, game.has::<Sensor>(shape)), (coin, false));
    assert!((game.position(coin).y + 16.0).abs() < 0.5);
}

#[test]
fn a_platform_that_is_placed_upside_down_still_stops_only_what_comes_down() {
    let copy = Placement::new("Meadow", Vec2::ZERO).flipped_y();
    let mut game = with_physics(true).start(example(), |pack| Levels::placed(pack, [copy]));
    // The platform's cells were from 192 to 208 pixels down a level that is 384 tall.
    let body = add_box(&mut game, vec2(PLATFORM.x, -215.0), Vec2::Y * 320.0);
    game.run_frames(50);
    assert_rests_at(&game, body, -176.0);
}

#[test]
fn the_editors_entities_are_bodies_in_a_mirrored_room_too() {
    let copy = Placement::new("Meadow", Vec2::ZERO);
    let [plain, mirrored] = [copy.clone(), copy.flipped_x()].map(|copy| {
        let mut game = with_physics(true);
        game.register_entity_bundle::<Roaming>("Player").register_entity("Chest", |chest, _| {
            chest.get_mut::<Transform>().unwrap().translation.y += 14.0;
            chest.insert((RigidBody::Dynamic, Collider::rectangle(8.0, 8.0)));
        });
        let mut game = game.start(example(), |pack| Levels::placed(pack, [copy]));
        game.run_frames(30);
        assert_eq!(game.get::<Transform>(game.at("Player")).scale, Vec3::ONE);
        ["Meadow/Entities/Chest", "Player"].map(|path| game.position(game.at(path)))
    });
    assert!(plain[0].distance(vec2(328.0, -156.0)) < 0.5, "{plain:?}");
    assert!(mirrored[0].distance(vec2(960.0 - 328.0, -156.0)) < 0.5, "{mirrored:?}");
    assert_eq!(mirrored[1], vec2(960.0 - plain[1].x, plain[1].y));
}
