//! What a level's neighbours need to know about its outlines.

use super::cover::{Cover, Side};
use super::vector::{Bounds, PIXEL, Point, between, bounds_of, sum, touch};

/// How far a neighbour's shapes may reach into a level and still be joined to its own.
const DEPTH: i64 = 64 * PIXEL;

/// The edges of a level's outlines that lie near its border or beyond it.
///
/// It records neither the order of the loops nor how far a straight edge runs into the level, so
/// an edit far from the border leaves it equal and the neighbours need no rebuild.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rim {
    /// In the world.
    pub level: Bounds,
    /// Sorted, and measured from the level's corner.
    pub edges: Vec<[Point; 2]>,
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

    /// The part of the rim that matters to a touching `level`. `shapes` is the box around that
    /// level's shapes, measured from its corner.
    pub fn near(&self, level: Bounds, shapes: Bounds) -> Option<Self> {
        let ([corner, _], side) = self.seen_from(level);
        let reach = side.depth(shapes[0]).max(side.depth(shapes[1]));
        let is_near = |edge: &[Point; 2]| {
            let edge = edge.map(|end| sum(corner, end));
            side.depth(edge[0]).min(side.depth(edge[1])) <= reach
                && touch(side.flattened(bounds_of(edge)), side.flattened(shapes))
        };
        let edges: Vec<_> = self.edges.iter().copied().filter(is_near).collect();
        (!edges.is_empty()).then_some(Self { level: self.level, edges })
    }

    /// Its solid as a touching `level` sees it, if that comes near `shapes`.
    pub fn cover(&self, level: Bounds, shapes: Bounds) -> Option<Cover> {
        let ([min, max], side) = self.seen_from(level);
        let mut edges = self.near(level, shapes)?.edges;
        edges.as_flattened_mut().iter_mut().for_each(|end| *end = sum(min, *end));
        let border = side.depth(min).min(side.depth(max));
        let comes_first = (min[1], min[0]) < (0, 0);
        Cover::new(edges, side, border + DEPTH, comes_first)
    }

    /// Where the rim's level lies, measured from the corner of `level`, and the direction that
    /// leads into the rim's level.
    fn seen_from(&self, level: Bounds) -> (Bounds, Side) {
        let [min, max] = self.level.map(|corner| between(level[0], corner));
        let side = match between(level[0], level[1]) {
            [width, _] if min[0] >= width => Side { axis: 0, sign: 1 },
            _ if max[0] <= 0 => Side { axis: 0, sign: -1 },
            _ if max[1] <= 0 => Side { axis: 1, sign: -1 },
            _ => Side { axis: 1, sign: 1 },
        };
        ([min, max], side)
    }
}
