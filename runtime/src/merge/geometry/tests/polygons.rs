use fastrand::Rng;

use super::outlines;
use super::support::*;
use crate::merge::geometry::{Point, convex_parts, trace_outlines, union};

/// Large enough that rounding a crossing moves it by a negligible share of the polygon.
const SCALE: i64 = 1 << 25;

/// Points on a coarse lattice, so that many repeat, line up or touch an edge.
fn random_polygon(rng: &mut Rng) -> Vec<Point> {
    (0..rng.usize(0..12)).map(|_| [rng.i64(-4..=4) * SCALE, rng.i64(-4..=4) * SCALE]).collect()
}

/// Checks that `result` covers once what `input` winds around, and nothing else.
fn check_cover(rng: &mut Rng, input: &[Vec<Point>], result: &[Vec<Point>]) {
    for _ in 0..60 {
        let point = [(); 2].map(|()| rng.i64(-4 * SCALE..4 * SCALE));
        assert_eq!(winding(result, point), i64::from(winding(input, point) != 0), "{input:?}");
    }
}

fn is_small_and_convex(part: &[Point]) -> bool {
    let is_behind = |[a, b, c]: [Point; 3]| {
        turn([a, b, c]) > 0 && part.iter().all(|&point| turn([a, b, point]) >= 0)
    };
    (3..=8).contains(&part.len()) && corners(part).all(is_behind)
}

#[test]
fn the_union_of_cells_is_their_outline() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..300 {
        let cells = random_cells(&mut rng, 8);
        outlines::check(&union(&cell_polygons(&cells)), &cells);
        outlines::check(&union(&trace_outlines(&cells)), &cells);
    }
}

#[test]
fn a_union_covers_what_its_polygons_wind_around() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..300 {
        let polygons: Vec<_> = (0..rng.usize(0..4)).map(|_| random_polygon(&mut rng)).collect();
        let outlines = union(&polygons);
        check_cover(&mut rng, &polygons, &outlines);
        assert!(outlines.iter().flat_map(|points| corners(points)).all(|corner| turn(corner) != 0));
    }
}

#[test]
fn convex_parts_cover_any_polygon_once() {
    let mut rng = Rng::with_seed(13);
    for _ in 0..500 {
        let polygon = random_polygon(&mut rng);
        let parts = convex_parts(&polygon);
        assert!(parts.iter().all(|part| is_small_and_convex(part)), "{polygon:?}");
        check_cover(&mut rng, &[polygon], &parts);
    }
}

#[test]
fn a_convex_polygon_is_split_only_above_eight_points() {
    for count in 3..30 {
        let mut parabola: Vec<Point> = (0..count).map(|x| [x, x * x]).collect();
        let area = doubled_area(&[parabola.clone()]);
        for _winding in 0..2 {
            let parts = convex_parts(&parabola);
            assert_eq!(parts.len() == 1, count <= 8);
            assert!(parts.iter().all(|part| is_small_and_convex(part)));
            assert_eq!(doubled_area(&parts), area);
            parabola.reverse();
        }
    }
}

#[test]
fn rounded_crossings_leave_valid_shapes() {
    let mut rng = Rng::with_seed(14);
    for _ in 0..300 {
        let polygon: Vec<Point> = (0..12).map(|_| [rng.i64(0..20), rng.i64(0..20)]).collect();
        let parts = convex_parts(&polygon);
        assert!(parts.iter().all(|part| is_small_and_convex(part)), "{polygon:?}");
        let outlines = union(&[polygon]);
        assert!(outlines.iter().flat_map(|points| corners(points)).all(|corner| turn(corner) != 0));
        assert_eq!(doubled_area(&outlines), doubled_area(&parts));
    }
}
