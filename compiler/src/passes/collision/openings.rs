//! Finds the stretches of a level's border that no wall covers.

use levelpack::merge::geometry::{PIXEL, Placed, Point};
use levelpack::merge::{Group, to_pixels, to_units};
use levelpack::{Direction, Vec2};

use crate::model::ListedOpening;

/// A narrower gap is a crack between shapes that were drawn by hand.
const NARROWEST: i64 = PIXEL;

/// Each side's direction, the axis that crosses it, and whether it is that axis's far end.
const SIDES: [(Direction, usize, usize); 4] = [
    (Direction::North, 1, 0),
    (Direction::East, 0, 1),
    (Direction::South, 1, 1),
    (Direction::West, 0, 0),
];

/// One side at a time, clockwise from the north, and in order along each side.
pub(crate) fn openings(groups: &[Group], size: Vec2) -> Vec<ListedOpening> {
    let (size, mut found) = (to_units(size), Vec::new());
    for (side, axis, end) in SIDES {
        let walls = groups.iter().filter(|group| group.is_listed && group.is_wall());
        let mut covered: Vec<_> =
            walls.flat_map(|wall| spans_on(wall, axis, wall.border[end][axis])).collect();
        let length = size[1 - axis];
        covered.push([length; 2]);
        covered.sort_unstable();
        let mut reached = 0;
        for [from, to] in covered {
            if from.min(length) - reached >= NARROWEST {
                let span = to_pixels([reached, from.min(length)]).into();
                found.push(ListedOpening { side: side as u8, span });
            }
            reached = reached.max(to);
        }
    }
    found
}

/// Where a group's shapes meet the line on which `axis` is `line`.
fn spans_on(group: &Group, axis: usize, line: i64) -> impl Iterator<Item = [i64; 2]> {
    let meets = move |[min, max]: [Point; 2]| min[axis] <= line && line <= max[axis];
    let boxes = group
        .boxes
        .iter()
        .filter(move |&&own| meets(own))
        .map(move |own| own.map(|corner| corner[1 - axis]));
    let stamps = group.stamps.iter().filter(move |stamp| meets(stamp.reach()));
    let ramps = group.ramps.iter().filter(move |ramp| meets(ramp.bounds())).cloned();
    let polygons = ramps.chain(stamps.flat_map(|stamp| stamp.each(|own| &own.parts)));
    boxes.chain(polygons.filter_map(move |polygon| span_of(&polygon, axis, line)))
}

/// A convex polygon meets a line in one span.
fn span_of(polygon: &Placed, axis: usize, line: i64) -> Option<[i64; 2]> {
    let crossings = polygon.edges().filter_map(|[from, to]: [Point; 2]| {
        let (before, after) = (from[axis] - line, to[axis] - line);
        let run = i128::from(to[1 - axis] - from[1 - axis]);
        let ahead = (run * i128::from(before)).checked_div((before - after).into()).unwrap_or(0);
        (before.signum() * after.signum() <= 0).then(|| from[1 - axis] + ahead as i64)
    });
    crossings.map(|at| [at; 2]).reduce(|[least, most], [at, _]| [least.min(at), most.max(at)])
}
