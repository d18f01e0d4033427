use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::support::*;
use crate::merge::geometry::{Cells, Point, trace_outlines};

/// The edges of single cells that no other cell shares, each with the edge that follows it.
///
/// The follower is found by walking round the vertex from cell to cell across shared edges, which
/// by construction never jumps to a solid that touches only at the corner.
fn boundary(cells: &Cells) -> Vec<[[Point; 2]; 2]> {
    let polygons = cell_polygons(cells);
    let next_point: BTreeMap<[Point; 2], Point> =
        polygons.iter().flat_map(|points| corners(points)).map(|[a, b, c]| ([a, b], c)).collect();
    let exposed: BTreeSet<_> =
        next_point.keys().filter(|&&[a, b]| !next_point.contains_key(&[b, a])).collect();
    sorted(exposed.into_iter().map(|&[a, b]| {
        let mut c = next_point[&[a, b]];
        while let Some(&further) = next_point.get(&[c, b]) {
            c = further;
        }
        [[a, heading(a, b)], [b, heading(b, c)]]
    }))
}

/// Checks that loops in cell units are the boundary of `cells` and follow the winding rules.
pub fn check(outlines: &[Vec<Point>], cells: &Cells) {
    let mut pairs = Vec::new();
    for outline in outlines {
        assert!(corners(outline).all(|corner| turn(corner) != 0), "{cells:?}");
        let steps: Vec<_> = corners(outline).flat_map(|[a, b, _]| unit_steps(a, b, 1)).collect();
        pairs.extend((0..steps.len()).map(|n| [steps[n], steps[(n + 1) % steps.len()]]));
    }
    assert_eq!(sorted(pairs), boundary(cells), "{cells:?}");
    assert_eq!(doubled_area(outlines), doubled_area(&cell_polygons(cells)));
}

#[test]
fn outlines_follow_the_unshared_edges_of_the_cells() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..600 {
        let cells = random_cells(&mut rng, 12);
        check(&trace_outlines(&cells), &cells);
    }
}

#[test]
fn a_hole_is_wound_the_other_way() {
    let outlines = trace_outlines(&drawn(&["###", "#.#", "###"]));
    assert_eq!(outlines, [[[0, 0], [3, 0], [3, 3], [0, 3]], [[1, 1], [1, 2], [2, 2], [2, 1]]]);
}

#[test]
fn a_ramp_is_one_edge() {
    assert_eq!(trace_outlines(&drawn(&["..J", ".J#", "J##"])), [[[3, 0], [3, 3], [0, 3]]]);
}

#[test]
fn cells_that_touch_at_a_corner_keep_their_own_loops() {
    assert_eq!(trace_outlines(&drawn(&["#.", ".#"])).len(), 2);
}
