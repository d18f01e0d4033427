//! The shape that `slopes` gives to a cell.

use levelpack::Vec2;
use levelpack::merge::geometry::Fill;
use serde::Deserialize;

use crate::diagnostic::HELP_SEPARATOR;
use crate::model::Role;

/// A solid role with the slope's shape.
#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Slope(pub(super) Role);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a corner, or points such as [[0, 1], [1, 0.5], [1, 1]]")]
enum Written {
    Corner(String),
    Points(Vec<[f32; 2]>),
}

impl TryFrom<Written> for Slope {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let role = match written {
            Written::Corner(corner) => Role::slope(fill_of(&corner)?),
            Written::Points(points) => Role { polygon: convex(points)?, ..Role::SOLID },
        };
        Ok(Self(role))
    }
}

fn fill_of(corner: &str) -> Result<Fill, String> {
    const CORNERS: [(&str, Fill); 4] = [
        ("bottom_left", Fill::BottomLeft),
        ("bottom_right", Fill::BottomRight),
        ("top_left", Fill::TopLeft),
        ("top_right", Fill::TopRight),
    ];
    CORNERS.iter().find(|own| own.0 == corner).map(|own| own.1).ok_or_else(|| {
        let help = crate::diagnostic::suggest(corner, CORNERS.map(|own| own.0));
        format!("{corner:?} is not a corner{HELP_SEPARATOR}{help}")
    })
}

/// Takes either winding.
fn convex(points: Vec<[f32; 2]>) -> Result<Vec<Vec2>, String> {
    if !points.as_flattened().iter().all(|at| (0.0..=1.0).contains(at)) {
        let help = "[0, 0] is the cell's top-left corner, and [1, 1] its bottom-right";
        return Err(format!("a slope's points must lie in its cell{HELP_SEPARATOR}{help}"));
    }
    let points: Vec<Vec2> = points.into_iter().map(Vec2::from).collect();
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    let sides = edges.flat_map(|(&from, &to)| {
        let normal = Vec2::new(to.y - from.y, from.x - to.x);
        points.iter().map(move |&point| (point - from).dot(normal))
    });
    // Points along one edge may be off it by rounding.
    let mut sides = sides.filter(|side| side.abs() > 1e-4).map(|side| side > 0.0);
    let first = sides.next();
    if first.is_some_and(|first| sides.all(|side| side == first)) {
        return Ok(points);
    }
    let help = "list three or more corners, in order around it";
    Err(format!("a slope must be a convex polygon{HELP_SEPARATOR}{help}"))
}
