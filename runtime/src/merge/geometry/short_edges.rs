//! Removes the edges that physics engines refuse.
//!
//! Box2D takes no edge of 0.005 m or less, which is half a pixel at 100 pixels to the metre.

use super::vector::{PIXEL, Point, between, cross, dot, edges};

/// A little over half a pixel, so that an edge is still long enough after rounding to floats.
pub const SHORTEST_EDGE: i64 = PIXEL / 2 + PIXEL / 32;

pub fn is_short([from, to]: [Point; 2]) -> bool {
    let along = between(from, to);
    along[0].abs().max(along[1].abs()) < SHORTEST_EDGE
        && dot(along, along) < i128::from(SHORTEST_EDGE * SHORTEST_EDGE)
}

/// Drops one end of each short edge of a loop. Gives no points if fewer than three are left.
///
/// A point that `is_pinned` stays if its partner can go instead. Otherwise the end whose loss
/// changes the area less is the one to go.
pub fn lengthen_loop(mut points: Vec<Point>, is_pinned: impl Fn(Point) -> bool) -> Vec<Point> {
    while points.len() >= 3 && edges(&points).any(is_short) {
        // Starting with the longest edge keeps the seam of the loop away from the short ones.
        let lengths = edges(&points).map(|[from, to]| dot(between(from, to), between(from, to)));
        let longest = lengths.zip(0..).max().map_or(0, |(_, index)| index);
        points.rotate_left(longest);
        points.push(points[0]);
        points = weld(&points, &is_pinned);
        points.pop();
        if let [first, second, .., last] = *points
            && is_straight([last, first, second])
        {
            points.remove(0);
        }
    }
    if points.len() < 3 { Vec::new() } else { points }
}

/// The same for an open line, which keeps both its ends unless nothing is left of it.
pub fn lengthen_line(mut points: Vec<Point>) -> Vec<Point> {
    while points.len() > 2 && points.array_windows().copied().any(is_short) {
        points = weld(&points, &|_| false);
    }
    if points.array_windows().copied().all(is_short) { Vec::new() } else { points }
}

/// One pass over a line of three points or more. It keeps the ends, and drops at least one point
/// if any edge is short.
fn weld(points: &[Point], is_pinned: &impl Fn(Point) -> bool) -> Vec<Point> {
    let (end, mut kept) = (points[points.len() - 1], vec![points[0]]);
    for &[point, next] in points[1..].array_windows() {
        match *kept {
            [.., last] if !is_short([last, point]) => push_corner(&mut kept, point),
            // Within a run of short edges the earlier point stays, or the whole run would creep away.
            [.., before, last] if !is_short([point, next]) => {
                let worth = |own: Point, [from, to]: [Point; 2]| {
                    (is_pinned(own), cross(between(from, own), between(own, to)).abs())
                };
                if worth(point, [last, next]) > worth(last, [before, point]) {
                    kept.pop();
                    push_corner(&mut kept, point);
                }
            }
            _ => {}
        }
    }
    if kept.len() > 1 {
        kept.pop_if(|last| is_short([*last, end]));
    }
    push_corner(&mut kept, end);
    kept
}

/// Adds a point, in place of the last one if that would lie on a straight edge.
fn push_corner(kept: &mut Vec<Point>, point: Point) {
    if matches!(**kept, [.., before, last] if is_straight([before, last, point])) {
        kept.pop();
    }
    kept.push(point);
}

fn is_straight([a, b, c]: [Point; 3]) -> bool {
    super::vector::same_direction(between(a, b), between(b, c))
}
