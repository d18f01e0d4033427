//! Each query against a plain scan of the cells, which knows nothing of shapes or of the index.

use fastrand::Rng;
use levelpack::{CollisionKind, Hit, Level, Rect, Shape, Stage, Vec2};
use serde_json::json;

use super::ALL_ROLES;
use crate::support::ldtk::Ldtk;

const SIDE: usize = 20;
const CORNERS: [[i64; 2]; 2] = [[-160, 48], [160, 48]];

type Polygon = Vec<[f64; 2]>;

pub(super) struct World {
    pub(super) levels: Vec<Level<'static>>,
    /// Each cell that is not empty: its value, whether it is an exposed top, and its outline in the world.
    pub(super) cells: Vec<(char, bool, Polygon)>,
}

pub(super) fn world(random: &mut Rng) -> World {
    let (mut project, mut cells) = (Ldtk::new().layer("Layer", "IntGrid", json!({})), Vec::new());
    let filled = [10, 40, 90][random.usize(..3)];
    for (number, corner) in CORNERS.into_iter().enumerate() {
        let mut cell = || {
            if random.u8(..) < filled {
                random.choice("1111122345678".chars().collect::<Vec<_>>()).unwrap()
            } else {
                '.'
            }
        };
        let rows: Vec<String> = (0..SIDE).map(|_| (0..SIDE).map(|_| cell()).collect()).collect();
        for (y, x) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (y, x))) {
            let at = |y: usize| char::from(rows[y].as_bytes()[x]);
            let absent = ["5", "6", "7", "8"]
                .iter()
                .position(|slope| slope.contains(at(y)))
                .map(|slope| [0, 1, 2, 3][slope]);
            let corners = [[0, 0], [1, 0], [1, 1], [0, 1]]
                .into_iter()
                .enumerate()
                .filter(|(corner, _)| Some(*corner) != absent);
            let outline = corners.map(|(_, [right, down])| {
                [
                    (corner[0] + (x as i64 + right) * 16) as f64,
                    (corner[1] + (y as i64 + down) * 16) as f64,
                ]
            });
            cells.push((at(y), y == 0 || !"1256".contains(at(y - 1)), outline.collect()));
        }
        project = project.level(&format!("L{number}"), corner, [SIDE as i64 * 16; 2]).grid(
            number,
            0,
            &rows.iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
    cells.retain(|cell| cell.0 != '.');
    World { levels: project.pack(ALL_ROLES).levels().map(Result::unwrap).collect(), cells }
}

pub(super) fn kind(value: char) -> CollisionKind {
    match value {
        '2' => CollisionKind::OneWay,
        '3' => CollisionKind::Area,
        _ => CollisionKind::Solid,
    }
}

/// How far apart a box and a cell are along the axis that parts them most. Negative if they overlap.
pub(super) fn gap(rect: Rect, by: [f64; 2], cell: &Polygon) -> f64 {
    let corners =
        rect.corners().map(|corner| [f64::from(corner.x) + by[0], f64::from(corner.y) + by[1]]);
    let axes = [[1.0, 0.0], [0.0, 1.0], [0.5_f64.sqrt(); 2], [0.5_f64.sqrt(), -(0.5_f64.sqrt())]];
    let along = |axis: [f64; 2]| {
        let span = |points: &[[f64; 2]]| {
            points
                .iter()
                .map(|point| point[0] * axis[0] + point[1] * axis[1])
                .fold((f64::MAX, f64::MIN), |(min, max), at| (min.min(at), max.max(at)))
        };
        let (own, other) = (span(&corners), span(cell));
        (own.0 - other.1).max(other.0 - own.1)
    };
    axes.into_iter().map(along).fold(f64::MIN, f64::max)
}

fn somewhere(random: &mut Rng, largest: f32) -> Rect {
    let corner = Vec2::new(random.f32() * 760.0 - 220.0, random.f32() * 420.0);
    Rect::at(corner, Vec2::new(random.f32(), random.f32()) * largest)
}

#[test]
fn points_and_boxes_find_what_a_scan_finds() {
    let mut found = 0;
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let world = world(&mut random);
        let stage = Stage::new(&world.levels);
        for round in 0..400 {
            let area = somewhere(&mut random, [0.0, 20.0, 150.0][round % 3]);
            let gaps: Vec<_> = world
                .cells
                .iter()
                .map(|(value, _, cell)| (kind(*value), gap(area, [0.0; 2], cell)))
                .collect();
            if gaps.iter().any(|(_, gap)| gap.abs() < 0.02) {
                continue;
            }
            let shapes: Vec<Shape> = if round % 3 == 0 {
                stage.at(area.min(), |_| true).collect()
            } else {
                stage.touching(area, |_| true).collect()
            };
            for wanted in [CollisionKind::Solid, CollisionKind::OneWay, CollisionKind::Area] {
                let expected = gaps.iter().any(|&(kind, gap)| kind == wanted && gap < 0.0);
                assert_eq!(
                    stage.touching(area, |shape| shape.kind() == wanted).next().is_some(),
                    expected,
                    "seed {seed}: {area:?}"
                );
                assert_eq!(shapes.iter().any(|shape| shape.kind() == wanted), expected);
            }
            // Every shape once: compare with all the shapes of the levels, tested one by one.
            let every = world.levels.iter().flat_map(|level| {
                level
                    .collision()
                    .groups()
                    .flat_map(|group| group.shapes())
                    .map(|shape| (level.position(), shape))
            });
            let expected = every.filter(|(origin, shape)| {
                let corners = match shape.form() {
                    levelpack::Form::Rect(rect) => rect.corners().to_vec(),
                    levelpack::Form::Polygon(points) => points.to_vec(),
                    _ => return false,
                };
                gap(
                    area.moved(-*origin),
                    [0.0; 2],
                    &corners.iter().map(|point| [point.x, point.y].map(f64::from)).collect(),
                ) < 0.0
            });
            let expected: Vec<_> = expected.map(|(_, shape)| shape).collect();
            assert!(
                expected.len() == shapes.len()
                    && expected.iter().all(|shape| shapes.contains(shape)),
                "seed {seed}: {area:?}"
            );
            found += shapes.len();
        }
    }
    assert!(found > 3000, "{found}");
}

/// When a moving box first comes within `margin` of a cell. The gap is convex in time, so its least
/// value is found by thirds, and the way there by halves.
fn first_contact(rect: Rect, motion: Vec2, cell: &Polygon, margin: f64) -> Option<f64> {
    let gap_at = |time: f64| {
        gap(rect, [f64::from(motion.x) * time, f64::from(motion.y) * time], cell) - margin
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..40 {
        let third = (high - low) / 3.0;
        if gap_at(low + third) < gap_at(high - third) { high -= third } else { low += third }
    }
    let (mut free, mut blocked) = (0.0, Some(high).filter(|&deepest| gap_at(deepest) < 0.0)?);
    for _ in 0..30 {
        let middle = (free + blocked) / 2.0;
        if gap_at(middle) < 0.0 { blocked = middle } else { free = middle }
    }
    Some(blocked)
}

#[test]
fn casts_stop_where_a_scan_stops() {
    let (mut hits, mut on_slopes, mut on_platforms) = (0, 0, 0);
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let world = world(&mut random);
        for round in 0..240 {
            let rect = somewhere(&mut random, [0.0, 14.0, 60.0][round % 3]);
            let axes =
                [Vec2::ONE, Vec2::ONE, Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)][random.usize(..4)];
            let motion = (Vec2::new(random.f32(), random.f32()) - Vec2::ONE * 0.5)
                * axes
                * [30.0, 700.0][random.usize(..2)];
            let swept = rect.union(rect.moved(motion));
            let near = world
                .cells
                .iter()
                .filter(|(value, _, cell)| *value != '3' && gap(swept, [0.0; 2], cell) < 1.0);
            let obstacles = near.filter_map(|(value, is_exposed, cell)| match value {
                '2' => (*is_exposed && motion.y > 0.0).then(|| (true, cell[..2].to_vec())),
                _ => Some((false, cell.clone())),
            });
            // A platform counts only if the box comes down on it from above.
            let lands = |top: &Polygon| {
                let fall = top[0][1] - f64::from(rect.max().y);
                let x = f64::from(rect.x) + f64::from(motion.x) * fall / f64::from(motion.y);
                [0.3, -0.3].map(|slack| {
                    fall > -slack
                        && x < top[1][0] + slack
                        && x + f64::from(rect.width) > top[0][0] - slack
                })
            };
            let obstacles: Vec<_> =
                obstacles.filter(|(is_top, cell)| !is_top || lands(cell)[0]).collect();
            if obstacles
                .iter()
                .any(|(is_top, cell)| gap(rect, [0.0; 2], cell) < 0.1 || *is_top && !lands(cell)[1])
            {
                continue;
            }
            let first = |margin: f64| {
                let times = obstacles.iter().filter_map(|(is_top, cell)| {
                    first_contact(
                        rect,
                        motion,
                        cell,
                        if *is_top { margin.max(1e-3) } else { margin },
                    )
                });
                times.fold(2.0, f64::min)
            };
            let (earliest, latest) = (first(0.07), first(-0.07));
            let hit = Stage::new(&world.levels).cast_box(rect, motion, Shape::blocks);
            let fraction = hit.map_or(2.0, |hit| f64::from(hit.fraction));
            let ends_on_it = hit.is_none()
                && (earliest - 1.0).abs() * f64::from(motion.dot(motion).sqrt()) < 0.3;
            assert!(
                ends_on_it
                    || (earliest..=latest + 0.1 / f64::from(motion.dot(motion).sqrt()))
                        .contains(&fraction),
                "seed {seed}: {rect:?} by {motion:?}: {hit:?}, not {earliest} to {latest}"
            );
            if let Some(hit) = hit {
                // The normal leads away from what was hit.
                let (stop, away) =
                    (motion * hit.fraction, motion * hit.fraction + hit.normal * 0.5);
                let clearance =
                    |by: Vec2| gap(rect, [by.x, by.y].map(f64::from), &outline_of(hit.shape));
                assert!(
                    (clearance(away) - clearance(stop) - 0.5).abs() < 0.1
                        && hit.normal.dot(motion) < 0.0,
                    "seed {seed}: {rect:?} by {motion:?}: {hit:?}"
                );
                hits += 1;
                on_slopes += usize::from(hit.normal.x * hit.normal.y != 0.0);
                on_platforms += usize::from(hit.shape.kind() == CollisionKind::OneWay);
            }
        }
    }
    assert!(hits > 250 && on_slopes > 20 && on_platforms > 5, "{hits} {on_slopes} {on_platforms}");
}

fn outline_of(shape: Shape) -> Polygon {
    let corners = match shape.form() {
        levelpack::Form::Rect(rect) => rect.corners().to_vec(),
        levelpack::Form::Polygon(points) => points.to_vec(),
        levelpack::Form::Edge(ends) => ends.to_vec(),
        other => panic!("{other:?}"),
    };
    corners.into_iter().map(|point| [point.x, point.y].map(f64::from)).collect()
}

#[test]
fn platforms_let_a_body_up_and_hold_it_from_above() {
    let level = Ldtk::from_grid(&["...", ".2.", "..."]).first_level(ALL_ROLES);
    let cast = |y: f32, motion: Vec2| {
        level
            .collision()
            .cast_box(Rect::new(12.0, y, 8.0, 8.0), motion, Shape::blocks)
            .map(|hit| (hit.fraction, hit.normal))
    };
    let (down, up) = (Vec2::new(0.0, 16.0), Vec2::new(0.0, -1.0));
    assert_eq!(
        [cast(0.0, down), cast(8.0, down), cast(8.001, down)],
        [Some((0.5, up)), Some((0.0, up)), Some((0.0, up))]
    );
    assert_eq!([cast(40.0, up * 40.0), cast(9.0, down), cast(8.0, Vec2::new(9.0, 0.0))], [None; 3]);
    assert!(
        level
            .collision()
            .cast_box(Rect::new(0.0, 12.0, 8.0, 8.0), Vec2::new(20.0, 1.0), Shape::blocks)
            .is_none()
    );
}

#[test]
fn a_filter_leaves_out_a_broken_wall() {
    let level = Ldtk::from_grid(&[".4341"]).first_level(ALL_ROLES);
    let reach = |broken: &[i32]| {
        let stands = |shape: Shape| {
            shape.blocks() && shape.cell().is_none_or(|cell| !broken.contains(&cell.x))
        };
        level
            .collision()
            .cast_ray(Vec2::new(0.0, 8.0), Vec2::new(128.0, 0.0), stands)
            .unwrap()
            .fraction
            * 128.0
    };
    assert_eq!([reach(&[]), reach(&[1]), reach(&[1, 3])], [16.0, 48.0, 64.0]);
}

#[test]
fn a_box_slides_over_every_seam_without_catching() {
    // Crates, a platform and a room's border all put seams in the floor, far from the origin.
    let rows = ["..........", "....516...", "...51116..", "1442111111"];
    let project = Ldtk::new()
        .layer("Layer", "IntGrid", json!({}))
        .level("A", [40_000, -9000], [160, 64])
        .level("B", [40_160, -9000], [160, 64]);
    let levels: Vec<_> = project
        .grid(0, 0, &rows)
        .grid(1, 0, &rows)
        .pack(ALL_ROLES)
        .levels()
        .map(Result::unwrap)
        .collect();
    for (speed, start) in [(0.37, 1.0), (1.0, 6.0), (3.3, 1.0), (-0.9, 309.0), (-2.0, 308.0)] {
        let mut body = Rect::new(40_000.0 + start, -9000.0 + 34.0, 10.0, 14.0);
        for step in 0.. {
            let (before, motion) = (body.x, Vec2::new(speed, 0.3 * speed.abs()));
            let is_floor = |hit: Hit| assert!(hit.normal.y < -0.7, "caught at {before} by {hit:?}");
            body = Stage::new(&levels).slide(body, motion, Shape::blocks, is_floor);
            assert!(
                (body.x - before) / speed > 0.3 && body.max().y < -9000.0 + 48.05,
                "step {step}: {body:?}"
            );
            if !(40_000.0..40_310.0).contains(&body.x) {
                break;
            }
        }
    }
}
