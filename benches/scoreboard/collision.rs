//! Merging, and queries.

use fastrand::Rng;
use levelpack::edit::Edit;
use levelpack::{Cell, Level, Pack, Rect, Vec2};
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::math::{Pose, Vector};
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::parry::query::{Ray, RayCast};

use crate::inputs::{Inputs, caves};
use crate::measure::{Board, Goal, fresh, side_by_side, time};
use crate::runtime::built;

/// Finds the fewest rectangles and the outlines of one grid.
pub fn merge(arguments: &[String]) -> f64 {
    let (side, mut random): (usize, _) = (arguments[1].parse().unwrap(), Rng::with_seed(2));
    let solid = match &*arguments[0] {
        "caves" => caves(side, side, 2),
        "noise" => (0..side * side).map(|_| random.bool()).collect(),
        _ => (0..side * side).map(|at| (at % side + at / side).is_multiple_of(2)).collect(),
    };
    time(|| levelpack_compiler::tool::merge_grid(side, &solid))
}

pub fn merge_scale(_: &Inputs, board: &mut Board) {
    for kind in ["caves", "noise", "checkerboard"] {
        let times = side_by_side(
            11,
            || fresh("merge", &[&kind, &"1024"]).seconds,
            || fresh("merge", &[&kind, &"324"]).seconds,
        );
        board.times(kind, times, "a tenth of the cells", Goal::AtMost(15.0));
    }
}

pub fn query(inputs: &Inputs, board: &mut Board) {
    let level = Pack::map(built(&inputs.tile_map(1024))).unwrap().first_level().unwrap();
    let collision = level.collision();
    let vector = |point: Vec2| Vector::new(point.x, point.y);
    let aabb = |rect: Rect| Aabb::new(vector(rect.min()), vector(rect.max()));
    let shapes: Vec<Aabb> = collision.groups().flat_map(|group| group.rects()).map(aabb).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &shapes);

    let (boxes, rays) = probes(&level);
    let ours =
        || boxes.iter().map(|&area| collision.touching(area, |_| true).count()).sum::<usize>();
    let theirs =
        || boxes.iter().map(|&area| tree.intersect_aabb(&aabb(area)).count()).sum::<usize>();
    assert_eq!(ours(), theirs());
    board.times(
        "box",
        side_by_side(21, || time(ours), || time(theirs)).map(each),
        "parry2d",
        Goal::Faster(2.0),
    );

    let ours = || {
        rays.iter()
            .filter_map(|&(from, motion)| collision.cast_ray(from, motion, |_| true))
            .map(|hit| f64::from(hit.fraction))
            .sum::<f64>()
    };
    let cast = |&(from, motion): &(Vec2, Vec2)| {
        let ray = Ray::new(vector(from), vector(motion));
        tree.cast_ray(&ray, 1.0, |leaf, nearest| {
            shapes[leaf as usize].cast_ray(&Pose::IDENTITY, &ray, nearest, true)
        })
    };
    let theirs = || rays.iter().filter_map(cast).map(|(_, hit)| f64::from(hit)).sum::<f64>();
    assert!((ours() / theirs() - 1.0).abs() < 1e-3);
    board.times(
        "ray",
        side_by_side(21, || time(ours), || time(theirs)).map(each),
        "parry2d",
        Goal::Faster(2.0),
    );
}

/// The same boxes and rays in a level as it was saved, and after a thousand cells were dug or filled.
pub fn query_edited(inputs: &Inputs, board: &mut Board) {
    let saved = Pack::map(built(&inputs.tile_map(1024))).unwrap().first_level().unwrap();
    let (mut edited, mut random) = (saved.clone(), Rng::with_seed(4));
    for _ in 0..1000 {
        let cell = Cell::new(random.i32(0..1024), random.i32(0..1024));
        let was_empty = edited.layer("Marks").unwrap().grid().unwrap().get(cell) == 0;
        edited.edit("Marks", cell, Edit::Value(was_empty.into())).unwrap();
    }
    let (boxes, rays) = probes(&saved);
    let touch = |level: &Level| {
        let collision = level.collision();
        time(|| boxes.iter().map(|&area| collision.touching(area, |_| true).count()).sum::<usize>())
    };
    let cast = |level: &Level| {
        let collision = level.collision();
        time(|| {
            rays.iter()
                .filter_map(|&(from, motion)| collision.cast_ray(from, motion, |_| true))
                .count()
        })
    };
    for (name, work) in [("box", &touch as &dyn Fn(&Level) -> f64), ("ray", &cast)] {
        let times = side_by_side(21, || work(&edited), || work(&saved)).map(each);
        board.times(name, times, "unedited", Goal::AtMost(1.5));
    }
}

const PROBES: usize = 20_000;

fn each(total: f64) -> f64 {
    total / PROBES as f64
}

/// Boxes anywhere, and rays that start in the open.
pub fn probes(level: &Level) -> (Vec<Rect>, Vec<(Vec2, Vec2)>) {
    let mut random = Rng::with_seed(3);
    let mut point = move || Vec2::new(random.f32(), random.f32());
    let boxes =
        (0..PROBES).map(|_| Rect::at(point() * level.size(), point() * 56.0 + Vec2::ONE * 8.0));
    let boxes = boxes.collect();
    let rays =
        std::iter::repeat_with(|| (point() * level.size(), (point() - Vec2::ONE * 0.5) * 1000.0));
    let in_the_open =
        rays.filter(|&(from, _)| level.collision().at(from, |_| true).next().is_none());
    (boxes, in_the_open.take(PROBES).collect())
}
