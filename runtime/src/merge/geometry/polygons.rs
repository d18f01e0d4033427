//! Free-form polygons, merged into outlines or split into convex solids.
//!
//! Where two edges cross, the new point is rounded to whole units. The libraries used here have
//! y up, so what they call counter-clockwise is our positive winding.

use i_triangle::advanced::convex::ConvexSplitStrategy;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::IntOverlayOptions;
use i_triangle::i_overlay::core::simplify::Simplify;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;

use super::relink::relink;
use super::vector::Point;

/// The most points that Box2D accepts in a polygon.
const MAX_CONVEX_POINTS: usize = 8;

/// Outlines the area that `polygons` wind around a non-zero number of times.
///
/// Positive loops add solid and negative loops inside them make holes.
pub fn union(polygons: &[Vec<Point>]) -> Vec<Vec<Point>> {
    let contours: Vec<_> = polygons.iter().map(|polygon| to_contour(polygon)).collect();
    // A straight point may be where another loop touches, so it has to survive until relinking.
    let options = IntOverlayOptions { preserve_output_collinear: true, ..Default::default() };
    let shapes = contours.simplify(FillRule::NonZero, options);
    relink(&shapes.into_iter().flatten().map(from_contour).collect::<Vec<_>>())
}

/// Covers a polygon exactly once with positive convex polygons of at most eight points.
///
/// The polygon may have either winding and may cross itself. One without area has no parts.
pub fn convex_parts(polygon: &[Point]) -> Vec<Vec<Point>> {
    if polygon.len() < 3 {
        return Vec::new();
    }
    // A Delaunay mesh avoids slivers, which physics engines reject or handle badly.
    let mesh = to_contour(polygon).triangulate().into_delaunay();
    mesh.to_convex_polygons_with_max_vertices(MAX_CONVEX_POINTS, ConvexSplitStrategy::EarClipping)
        .into_iter()
        .map(from_contour)
        .collect()
}

fn to_contour(polygon: &[Point]) -> Vec<IntPoint<i64>> {
    polygon.iter().map(|&[x, y]| IntPoint::new(x, y)).collect()
}

fn from_contour(contour: Vec<IntPoint<i64>>) -> Vec<Point> {
    contour.into_iter().map(|point| [point.x, point.y]).collect()
}
