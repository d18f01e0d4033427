//! What a level's neighbours need to know about its outlines.

use serde::{Deserialize, Serialize};

use super::cover::{Cover, Side};
use super::vector::{Bounds, PIXEL, Point, between, bounds_of, sum};

/// How far a neighbour's shapes may reach into a level and still be joined to its own.
const DEPTH: i64 = 64 * PIXEL;

/// The edges of a level's outlines that lie near its border or beyond it.
///
/// It records neither the order of the loops nor how far a straight edge runs into the level, so
/// an edit far from the border leaves it equal and the neighbours need no rebuild.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rim {
    /// In the world.
    level: Bounds,
    /// Sorted, and measured from the level's corner.
    edges: Vec<[Point; 2]>,
}

impl Rim {
    /// `None` if no edge comes near the border.
    pub fn new(level: Bounds, edges: impl Iterator<Item = [Point; 2]>) -> Option<Self> {
        let [min, max] = [[DEPTH; 2], between(level[0], level[1]).map(|side| side - DEPTH)];
        let is_deep =
            |end: Point| (0..2).all(|axis| min[axis] < end[axis] && end[axis] < max[axis]);
        let shortened = |end: Point, other: Point| {
            let is_straight = end[0] == other[0] || end[1] == other[1];
            let nearest = [0, 1].map(|axis| other[axis].max(min[axis] + 1).min(max[axis] - 1));
            if is_straight && is_deep(end) { nearest } else { end }
        };
        let near = edges.filter(|&[from, to]| from != to && !(is_deep(from) && is_deep(to)));
        let mut edges: Vec<_> =
            near.map(|[from, to]| [shortened(from, to), shortened(to, from)]).collect();
        edges.sort_unstable();
        (!edges.is_empty()).then_some(Self { level, edges })
    }

    /// Its solid as a touching `level` sees it, if that comes near `shapes`, which are measured
    /// from that level's corner.
    pub fn cover(&self, level: Bounds, shapes: Bounds) -> Option<Cover> {
        let [min, max] = self.level.map(|corner| between(level[0], corner));
        let (side, border) = match between(level[0], level[1]) {
            [width, _] if min[0] >= width => (Side { axis: 0, sign: 1 }, min),
            _ if max[0] <= 0 => (Side { axis: 0, sign: -1 }, max),
            _ if max[1] <= 0 => (Side { axis: 1, sign: -1 }, max),
            _ => (Side { axis: 1, sign: 1 }, min),
        };
        let reach = side.depth(shapes[0]).max(side.depth(shapes[1]));
        let edges = self.edges.iter().map(|edge| edge.map(|end| sum(min, end)));
        let near = edges.filter(|&edge| {
            side.depth(edge[0]).min(side.depth(edge[1])) <= reach
                && super::vector::touch(side.flattened(bounds_of(edge)), side.flattened(shapes))
        });
        let comes_first = (min[1], min[0]) < (0, 0);
        Cover::new(near.collect(), side, side.depth(border) + DEPTH, comes_first)
    }
}
