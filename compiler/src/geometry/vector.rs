//! Exact arithmetic on points and directions.

use std::cmp::Ordering;

/// A position or a direction, as `[x, y]` with y down.
pub(crate) type Point = [i64; 2];

/// The direction from one point to another.
pub(super) fn between(from: Point, to: Point) -> Point {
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
pub(crate) fn edges(outline: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    (0..outline.len()).map(|index| [outline[index], *outline.get(index + 1).unwrap_or(&outline[0])])
}
