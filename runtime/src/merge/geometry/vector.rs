//! Exact arithmetic on points and directions.

use std::cmp::Ordering;

/// Free-form geometry is in integers of this many to a pixel.
pub const PIXEL: i64 = 256;

/// A position or a direction, as `[x, y]` with y down.
pub type Point = [i64; 2];

/// The direction from one point to another.
pub fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

/// Positive when `b` points clockwise of `a` on screen.
pub(super) fn cross(a: Point, b: Point) -> i128 {
    i128::from(a[0]) * i128::from(b[1]) - i128::from(a[1]) * i128::from(b[0])
}

/// Positive when the directions are less than a quarter turn apart.
pub(super) fn dot(a: Point, b: Point) -> i128 {
    i128::from(a[0]) * i128::from(b[0]) + i128::from(a[1]) * i128::from(b[1])
}

pub(super) fn same_direction(a: Point, b: Point) -> bool {
    cross(a, b) == 0 && dot(a, b) > 0
}

/// Orders `a` and `b` by how far clockwise they are from `start`, which itself comes first.
pub(super) fn compare_clockwise(start: Point, a: Point, b: Point) -> Ordering {
    let in_second_half = |ray| cross(start, ray) <= 0 && !same_direction(start, ray);
    in_second_half(a).cmp(&in_second_half(b)).then_with(|| 0.cmp(&cross(a, b)))
}

/// The edges of a closed loop, beginning with the one that leaves its first point.
pub fn edges(outline: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    (0..outline.len()).map(|index| [outline[index], *outline.get(index + 1).unwrap_or(&outline[0])])
}

/// The least and the greatest corner of an upright box.
pub type Bounds = [Point; 2];

pub fn sum(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

/// The box around some points, or an empty one at the origin if there are none.
pub fn bounds_of(points: impl IntoIterator<Item = Point>) -> Bounds {
    let around = |[min, max]: Bounds, [[x, y], _]: Bounds| {
        [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
    };
    points.into_iter().map(|point| [point; 2]).reduce(around).unwrap_or_default()
}

/// Whether two boxes overlap, or meet at an edge or a corner.
pub fn touch([min, max]: Bounds, [other_min, other_max]: Bounds) -> bool {
    (0..2).all(|axis| min[axis] <= other_max[axis] && other_min[axis] <= max[axis])
}

/// The loop around a box, from its least corner.
pub fn corners([min, max]: Bounds) -> Vec<Point> {
    vec![min, [max[0], min[1]], max, [min[0], max[1]]]
}

/// It is never negative, and is 0 only for two zeros.
pub fn greatest_common_divisor(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.abs()
}
