use fastrand::Rng;

use super::support::*;
use crate::merge::geometry::{Cells, Fill, fewest_rectangles, take_ramps};

/// Checks that ramps and rectangles cover the grid exactly once, and returns how many of each.
fn check(cells: &Cells) -> (usize, usize) {
    let mut rest = cells.clone();
    let triangles = take_ramps(&mut rest, usize::MAX);
    assert!(rest.fills.iter().all(|fill| matches!(fill, Fill::Empty | Fill::Full)));
    assert!(triangles.iter().all(|&triangle| turn(triangle) > 0));

    let rectangles = fewest_rectangles(&rest);
    let mut shapes: Vec<_> = triangles.iter().map(|triangle| triangle.to_vec()).collect();
    for rectangle in &rectangles {
        let [x, y, width, height] =
            [rectangle.x, rectangle.y, rectangle.width, rectangle.height].map(i64::from);
        shapes.push(vec![[x, y], [x + width, y], [x + width, y + height], [x, y + height]]);
    }
    let expected = cell_polygons(cells);
    assert_eq!(coverage(&shapes, cells), coverage(&expected, cells), "{cells:?}");
    assert_eq!(doubled_area(&shapes), doubled_area(&expected));
    (triangles.len(), rectangles.len())
}

#[test]
fn ramps_and_rectangles_cover_the_grid_exactly_once() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..400 {
        check(&random_cells(&mut rng, 7));
    }
}

#[test]
fn a_backed_run_is_one_triangle() {
    assert_eq!(check(&drawn(&["L..", "#L.", "##L"])), (1, 0));
    assert_eq!(check(&drawn(&["..J", ".J#", "J##"])), (1, 0));
    assert_eq!(check(&drawn(&["##F", "#F.", "F.."])), (1, 0));
    assert_eq!(check(&drawn(&["7##", ".7#", "..7"])), (1, 0));
    assert_eq!(check(&drawn(&[".JL.", "J##L", "7##F", ".7F."])), (4, 0));
}

#[test]
fn a_gap_behind_a_run_splits_it() {
    assert_eq!(check(&drawn(&["L..", "#L.", ".#L"])), (2, 1));
}

#[test]
fn two_ramps_do_not_share_a_cell() {
    assert_eq!(check(&drawn(&["7L.", "7#L", ".7."])), (4, 0));
}
