use fastrand::Rng;

use super::support::*;
use crate::merge::geometry::{Fill, exposed_tops};

#[test]
fn only_the_top_of_a_stack_is_exposed() {
    let platforms = drawn(&["##....", "######"]);
    let solids = drawn(&["...FJ.", "......"]);
    let expected = [[[0, 0], [2, 0]], [[2, 1], [4, 1]], [[5, 1], [6, 1]]];
    assert_eq!(exposed_tops(&platforms, &solids), expected);
}

#[test]
fn segments_are_the_top_edges_that_no_cell_rests_on() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..200 {
        let solids = random_cells(&mut rng, 8);
        let platforms = noise(&mut rng, [solids.columns, solids.rows], 50, 0);
        let polygons = [cell_polygons(&platforms), cell_polygons(&solids)].concat();
        let edges: Vec<_> =
            polygons.iter().flat_map(|p| corners(p)).map(|[a, b, _]| [a, b]).collect();
        let expected = (0..platforms.fills.len())
            .filter(|&index| platforms.fills[index] == Fill::Full)
            .map(|index| [(index % solids.columns) as i64, (index / solids.columns) as i64])
            .filter(|&[x, y]| !edges.contains(&[[x + 1, y], [x, y]]))
            .map(|start| [start, [1, 0]]);

        let segments = exposed_tops(&platforms, &solids);
        assert!(segments.iter().flat_map(|&[from, to]| unit_steps(from, to, 1)).eq(expected));
        assert!(segments.windows(2).all(|pair| pair[0][1] != pair[1][0]));
    }
}
