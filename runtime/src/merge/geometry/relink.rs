//! Brings loops from a polygon library into line with our winding rules.

use super::vector::{Point, between, compare_clockwise, cross, edges};

/// Reconnects loops where they touch so that each keeps to one solid, and drops straight points.
///
/// The loops must have the solid on their right, and touch only at points that both have. The
/// result does not depend on their order or on where they begin.
pub(super) fn relink(loops: &[Vec<Point>]) -> Vec<Vec<Point>> {
    let mut edges: Vec<[Point; 2]> = loops.iter().flat_map(|points| edges(points)).collect();
    edges.sort_unstable_by_key(|&[[x, y], to]| (y, x, to));
    let mut is_used = vec![false; edges.len()];
    let mut outlines = Vec::new();
    for first in 0..edges.len() {
        let mut outline = Vec::new();
        let mut current = first;
        while !is_used[current] {
            is_used[current] = true;
            let next = sharpest_right_turn(&edges, edges[current]);
            let ([from, corner], [_, to]) = (edges[current], edges[next]);
            if cross(between(from, corner), between(corner, to)) != 0 {
                outline.push(corner);
            }
            current = next;
        }
        if outline.len() >= 3 {
            // The point where the walk began was the last to be pushed.
            outline.rotate_right(1);
            outlines.push(outline);
        }
    }
    outlines
}

/// The index of the edge that follows the given one, among edges in reading order.
fn sharpest_right_turn(edges: &[[Point; 2]], [from, corner]: [Point; 2]) -> usize {
    let first = edges.partition_point(|&[[x, y], _]| (y, x) < (corner[1], corner[0]));
    let direction = |index: usize| between(corner, edges[index][1]);
    (first..edges.len())
        .take_while(|&index| edges[index][0] == corner)
        .max_by(|&a, &b| compare_clockwise(between(corner, from), direction(a), direction(b)))
        .expect("in a closed loop, an edge leaves every point that one arrives at")
}
