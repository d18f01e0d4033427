//! The mover and obstacles. Cells are 16 pixels: 1 is solid, 2 a platform, and 5 and 6 ramps up and down.

use fastrand::Rng;
use levelpack::{CollisionKind, Contacts, Found, Level, Mover, Obstacle, Rect, Shape, Stage, Vec2};

use super::ALL_ROLES;
use super::queries::{gap, kind, world};
use crate::support::ldtk::Ldtk;

const SIZE: Vec2 = Vec2::new(10.0, 14.0);
const FALL: Vec2 = Vec2::new(0.0, 0.2);

fn level(rows: &[&str]) -> Level<'static> {
    Ldtk::from_grid(rows).first_level(ALL_ROLES)
}

fn step<'a>(
    mover: &mut Mover,
    level: &'a Level,
    obstacles: &[Obstacle],
    motion: Vec2,
) -> Contacts<'a> {
    mover.step(&level.collision().with_obstacles(obstacles), motion, Shape::blocks)
}

/// A mover that has landed with its bottom-left corner at a point.
#[track_caller]
fn standing(level: &Level, obstacles: &[Obstacle], x: f32, y: f32) -> Mover {
    let mut mover = Mover::new(Rect::at(Vec2::new(x, y - SIZE.y), SIZE));
    assert!(step(&mut mover, level, obstacles, FALL).floor.is_some());
    mover
}

#[track_caller]
fn assert_feet(mover: &Mover, x: f32, y: f32) {
    let body = mover.body;
    assert!(
        (body.x - x).abs() < 0.05 && (body.max().y - y).abs() < 0.05,
        "{body:?} is not at {x}, {y}"
    );
}

#[test]
fn it_keeps_its_speed_and_the_ground_over_hills() {
    let level = level(&["..............", "....516.......", "...51116.56...", "14411111111221"]);
    for speed in [0.05, 0.4, 1.0, 2.5, 7.0, 30.0, 200.0, -0.3, -3.0, -45.0_f32] {
        let start = if speed > 0.0 { 2.0 } else { 210.0 };
        let mut mover = standing(&level, &[], start, 48.0);
        for _ in 0..(200.0 / speed.abs()) as u32 {
            let before = mover.body.x;
            let contacts = step(&mut mover, &level, &[], Vec2::new(speed, 0.2));
            assert!(contacts.floor.is_some() && contacts.wall.is_none(), "{speed}: {mover:?}");
            assert!((mover.body.x - before - speed).abs() < 0.07, "{speed}: {mover:?}");
        }
    }
    let mut mover = standing(&level, &[], 46.0, 40.0);
    (0..500).for_each(|_| _ = step(&mut mover, &level, &[], FALL * 30.0));
    assert_feet(&mover, 46.0, 40.0);
}

#[test]
fn it_reports_walls_and_ceilings_and_does_not_climb_what_is_too_steep() {
    let level = level(&["11111", "1...1", "1..51", "11111"]);
    let mut mover = standing(&level, &[], 20.0, 48.0);
    (mover.steepest, mover.step_height) = (0.5, 0.0);
    let contacts = step(&mut mover, &level, &[], Vec2::new(-50.0, -50.0));
    assert_eq!(contacts.wall.unwrap().normal, Vec2::new(1.0, 0.0));
    assert!(contacts.ceiling.is_some() && contacts.floor.is_none() && !mover.is_on_floor());
    assert_feet(&mover, 16.0, 30.0);
    (0..100).for_each(|_| _ = step(&mut mover, &level, &[], Vec2::new(2.0, 1.0)));
    assert!(step(&mut mover, &level, &[], Vec2::new(2.0, 1.0)).wall.is_some());
    assert_feet(&mover, 38.0, 48.0);
}

#[test]
fn it_steps_up_and_down_low_ledges_only() {
    let level = level(&["......", "......", "111111"]);
    let ledges =
        [Rect::new(30.0, 28.0, 20.0, 4.0), Rect::new(70.0, 27.0, 20.0, 5.0)].map(Obstacle::solid);
    for speed in [0.01, 1.0, 9.0] {
        let (mut mover, mut highest) = (standing(&level, &ledges, 18.0, 32.0), 32.0_f32);
        for _ in 0..(60.0 / speed) as u32 {
            assert!(step(&mut mover, &level, &ledges, Vec2::new(speed, 0.2)).floor.is_some());
            highest = highest.min(mover.body.max().y);
        }
        assert_eq!(highest.round(), 28.0);
        assert_feet(&mover, 60.0, 32.0);
        let wall = step(&mut mover, &level, &ledges, Vec2::new(1.0, 0.2)).wall.unwrap();
        assert_eq!(wall.found, Found::Obstacle(1));
    }
}

#[test]
fn it_jumps_up_through_platforms_and_drops_through_one_at_a_time() {
    let level = level(&["..", "22", "..", "..", "11"]);
    let shelf = [Obstacle::one_way(Rect::new(0.0, 40.0, 32.0, 8.0))];
    let mut mover = standing(&level, &shelf, 4.0, 64.0);
    assert!(step(&mut mover, &level, &shelf, Vec2::new(0.0, -60.0)).ceiling.is_none());
    for floor in [16.0, 40.0, 64.0, 64.0] {
        assert!(step(&mut mover, &level, &shelf, FALL * 1000.0).floor.is_some());
        assert_feet(&mover, 4.0, floor);
        mover.drop_through();
        step(&mut mover, &level, &shelf, Vec2::ZERO);
    }
}

#[test]
fn it_rides_lifts_at_any_speed() {
    let (level, mut random) = (level(&["."]), Rng::with_seed(5));
    for make in [Obstacle::solid, Obstacle::one_way] {
        // The lift has a wall that touches the rider.
        let mut lift = [
            Obstacle::solid(Rect::new(14.0, -30.0, 4.0, 30.0)),
            make(Rect::new(0.0, 0.0, 32.0, 8.0)),
        ];
        let mut mover = standing(&level, &lift, 4.0, 0.0);
        for _ in 0..300 {
            let speed = [0.01, 2.0, 90.0][random.usize(..3)];
            let motion = Vec2::new(random.f32() - 0.5, random.f32() - 0.5) * speed;
            lift.iter_mut().for_each(|part| part.move_to(part.rect.min() + motion));
            let contacts = step(&mut mover, &level, &lift, FALL);
            assert!(contacts.floor.unwrap().found == Found::Obstacle(1) && !contacts.is_crushed);
            assert_feet(&mover, lift[1].rect.x + 4.0, lift[1].rect.y);
        }
    }
}

#[test]
fn it_is_pushed_up_a_ramp_and_then_crushed_against_a_wall() {
    let level = level(&[".....1", ".....1", "..5111", "111111"]);
    let mut piston = [Obstacle::solid(Rect::new(-10.0, 0.0, 10.0, 48.0))];
    let mut mover = standing(&level, &piston, 5.0, 48.0);
    for (x, is_crushed) in [(0.0, false), (50.0, false), (60.0, false), (62.0, true), (500.0, true)]
    {
        piston[0].move_to(Vec2::new(x, 0.0));
        let contacts = step(&mut mover, &level, &piston, FALL * 100.0);
        assert_eq!(contacts.is_crushed, is_crushed, "{x}");
        assert_feet(&mover, (x + 10.0).min(70.0), if x == 0.0 { 48.0 } else { 32.0 });
    }
}

#[test]
fn a_rising_lift_catches_what_falls_on_it() {
    let level = level(&["."]);
    let mut lift = [Obstacle::one_way(Rect::new(0.0, 100.0, 32.0, 2.0))];
    let mut mover = Mover::new(Rect::at(Vec2::new(4.0, 50.0), SIZE));
    lift[0].move_to(Vec2::new(0.0, -200.0));
    assert!(step(&mut mover, &level, &lift, FALL * 500.0).floor.is_some());
    assert_feet(&mover, 4.0, -200.0);
}

fn any_motion(random: &mut Rng) -> Vec2 {
    let speed = [0.1, 3.0, 6.0, 40.0, 1000.0, 1e6][random.usize(..6)];
    Vec2::new(random.f32() - 0.5, random.f32() - 0.35) * speed
}

#[test]
fn it_never_ends_inside_a_solid() {
    let mut random = Rng::with_seed(11);
    for _ in 0..6 {
        let world = world(&mut random);
        let solids: Vec<_> =
            world.cells.iter().filter(|cell| kind(cell.0) == CollisionKind::Solid).collect();
        let clearance = |body: Rect| {
            let is_near = |[x, y]: [f64; 2]| {
                (x - f64::from(body.x)).abs().max((y - f64::from(body.y)).abs()) < 48.0
            };
            let near = solids.iter().filter(|cell| is_near(cell.2[0]));
            near.map(|cell| gap(body, [0.0; 2], &cell.2)).fold(9.0, f64::min)
        };
        let bounds = world.levels[0].rect().union(world.levels[1].rect());
        for _ in 0..60 {
            let size = Vec2::new(random.f32(), random.f32()) * 20.0 + Vec2::ONE;
            let mut mover = Mover::new(Rect::at(
                bounds.min() + Vec2::new(random.f32(), random.f32()) * bounds.size(),
                size,
            ));
            mover.steepest = [0.5, 1.2][random.usize(..2)];
            let mut boxes = [Obstacle::solid, Obstacle::one_way]
                .map(|make| make(Rect::at(mover.body.max(), Vec2::ONE * 24.0)));
            if clearance(mover.body) < 0.0 {
                continue;
            }
            let (mut motion, mut was_crushed) = (Vec2::ZERO, false);
            for frame in 0..60 {
                if frame % 6 == 0 {
                    motion = any_motion(&mut random);
                    mover.drop_through();
                }
                for own in &mut boxes {
                    let chase = (mover.body.center() - own.rect.center()) * random.f32() * 0.3;
                    own.move_to(own.rect.min() + if random.bool() { chase } else { Vec2::ZERO });
                }
                let contacts = mover.step(
                    &Stage::new(&world.levels).with_obstacles(&boxes),
                    motion,
                    Shape::blocks,
                );
                if !bounds.touches(mover.body) {
                    break;
                }
                assert!(clearance(mover.body) > -0.1, "{mover:?} after {motion:?}");
                was_crushed |= contacts.is_crushed;
                let overlap = boxes[0].rect.intersection(mover.body).unwrap_or_default();
                assert!(was_crushed || overlap.width.min(overlap.height) < 0.13);
            }
        }
    }
}

#[test]
fn it_never_passes_through_a_floor() {
    let mut random = Rng::with_seed(2);
    // The floors are solid, one-way, a line of ramps that meet only at their corners, and a thin obstacle.
    let sheet = [Obstacle::solid(Rect::new(0.0, 80.0, 128.0, 0.0))];
    for (floor, obstacles) in
        [("11141111", &[][..]), ("12222221", &[]), ("15656561", &[]), ("1......1", &sheet)]
    {
        let level =
            level(&["11111111", "17....81", "1..56..1", "1.2..1.1", "1......1", floor, "1......1"]);
        let mut mover = Mover::new(Rect::at(Vec2::new(40.0, 17.0), SIZE));
        for _ in 0..3000 {
            let motion = any_motion(&mut random);
            step(&mut mover, &level, obstacles, motion);
            let (min, max) = (mover.body.min(), mover.body.max());
            let lowest = if floor.contains('5') { 96.0 } else { 80.1 };
            assert!(
                min.x > 15.9 && min.y > 15.9 && max.x < 112.1 && max.y < lowest,
                "{mover:?} after {motion:?}"
            );
        }
    }
}

#[test]
fn every_query_sees_obstacles() {
    let level = level(&["...1"]);
    let water =
        Obstacle { kind: CollisionKind::Area, ..Obstacle::solid(Rect::new(4.0, 0.0, 4.0, 16.0)) };
    let boxes = [
        water,
        Obstacle::one_way(Rect::new(10.0, 4.0, 4.0, 8.0)),
        Obstacle::solid(Rect::new(20.0, 0.0, 4.0, 16.0)),
    ];
    let around = Stage::new([&level]).with_obstacles(&boxes);
    let (from, motion) = (Vec2::new(0.0, 8.0), Vec2::new(80.0, 0.0));
    let hit = around.cast_ray(from, motion, Shape::blocks).unwrap();
    assert_eq!(
        (hit.shape, hit.fraction, hit.normal),
        (Found::Obstacle(2), 0.25, Vec2::new(-1.0, 0.0))
    );
    let past = around.cast_ray(Vec2::new(30.0, 8.0), motion, Shape::blocks).unwrap();
    assert!(matches!(past.shape, Found::Shape(shape) if shape.bounds().x == 48.0));
    assert_eq!(Vec::from_iter(around.at(Vec2::new(5.0, 5.0), |_| true)), [Found::Obstacle(0)]);
    assert_eq!(around.touching(Rect::new(14.0, 5.0, 40.0, 1.0), |_| true).count(), 3);
    let slid =
        around.slide(Rect::new(15.0, 0.0, 2.0, 2.0), Vec2::new(9.0, 9.0), Shape::blocks, |_| {});
    assert!((slid.x - 18.0).abs() < 0.001 && (slid.y - 9.0).abs() < 0.001);
}
