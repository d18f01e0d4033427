//! The parts of an edge that other solids bury.
//!
//! An edge has its own solid on its right. It is buried wherever another solid lies on its left.

use super::buckets::BoundsIndex;
use super::placed::Placed;
use super::vector::{Bounds, Point, between, bounds_of, cross, dot, sum, touch};

/// A point beside an edge is measured in this many parts of a unit.
const FINE: i64 = 1 << 12;

/// The direction that leads from the outside into a cover.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub axis: usize,
    pub sign: i64,
}

impl Side {
    pub fn depth(self, point: Point) -> i64 {
        point[self.axis] * self.sign
    }

    /// A box with no depth.
    pub fn flattened(self, bounds: Bounds) -> Bounds {
        bounds.map(|corner| [corner[1 - self.axis], 0])
    }
}

/// A solid that may bury the edges of another. Only the part of it near one side is known.
pub struct Cover {
    edges: Vec<[Point; 2]>,
    /// Indexes the edges without their depth, so that one query finds every edge in front of a
    /// point.
    index: BoundsIndex,
    /// The cover buries nothing outside this box.
    bounds: Bounds,
    side: Side,
    known_depth: i64,
    /// Two overlapping solids may have an edge in common, and only one may keep it. This says
    /// whether the cover keeps it.
    keeps_shared_edges: bool,
}

impl Cover {
    pub(super) fn new(
        edges: Vec<[Point; 2]>,
        side: Side,
        known_depth: i64,
        keeps_shared_edges: bool,
    ) -> Option<Self> {
        let mut deepest = edges.first()?[0];
        deepest[side.axis] = known_depth * side.sign;
        let bounds = bounds_of(edges.iter().flatten().copied().chain([deepest]));
        let flattened = edges.iter().map(|&edge| side.flattened(bounds_of(edge)));
        let index = BoundsIndex::new(flattened.collect());
        Some(Self { edges, index, bounds, side, known_depth, keeps_shared_edges })
    }

    /// The solid inside `outlines`, as far as it matters to `edges`.
    pub fn of(outlines: &[Placed], edges: impl Iterator<Item = [Point; 2]>) -> Option<Self> {
        let wanted = BoundsIndex::new(edges.map(bounds_of).collect());
        let near = outlines.iter().filter(|outline| wanted.any_touches(outline.bounds()));
        let edges: Vec<_> = near.flat_map(Placed::edges).collect();
        let bottom = edges.iter().map(|[from, _]| from[1]).max()?;
        Self::new(edges, Side { axis: 1, sign: 1 }, bottom + 1, false)
    }

    pub(super) fn reaches(&self, bounds: Bounds) -> bool {
        touch(self.bounds, bounds)
    }

    /// The edges that touch `area`, and those in front of it and behind it.
    pub(super) fn edges_across(&self, area: Bounds) -> impl Iterator<Item = [Point; 2]> {
        self.index.touching(self.side.flattened(area)).map(|at| self.edges[at])
    }

    fn buries(&self, piece: [Point; 2], [dx, dy]: Point) -> bool {
        let middle = sum(piece[0], piece[1]).map(|twice| twice * FINE / 2);
        let left = [dy.signum(), -dx.signum()];
        self.holds(sum(middle, left))
            || self.keeps_shared_edges && self.holds(between(left, middle))
    }

    /// Whether the solid holds a point, which is in fine units. The answer comes from counting the
    /// edges between the point and the outside.
    fn holds(&self, point: Point) -> bool {
        let (side, along) = (self.side, 1 - self.side.axis);
        let turns = |[from, to]: [Point; 2]| {
            let [from, to] = [from, to].map(|end| end.map(|at| at * FINE));
            let passes =
                i64::from(from[along] <= point[along]) - i64::from(to[along] <= point[along]);
            let flat = |own: Point| [own[along], side.depth(own)];
            let turn = cross(flat(between(from, to)), flat(between(from, point))).signum();
            if i128::from(passes) == turn { passes } else { 0 }
        };
        let coarse = point.map(|at| at.div_euclid(FINE));
        side.depth(point) < self.known_depth * FINE
            && self.edges_across([coarse; 2]).map(turns).sum::<i64>() != 0
    }
}

/// The longest stretches of an edge that no cover buries, in order of travel. `None` if that is
/// the whole edge.
pub fn exposed(edge @ [from, to]: [Point; 2], covers: &[Cover]) -> Option<Vec<[Point; 2]>> {
    let (bounds, along) = (bounds_of(edge), between(from, to));
    let near = covers.iter().filter(|cover| cover.reaches(bounds));
    near.clone().next()?;
    let others = near.clone().flat_map(|cover| cover.edges_across(bounds));
    let progress = |point: &Point| dot(along, between(from, *point));
    let meetings = others.flat_map(|other| meetings(edge, other)).flatten();
    let inner = meetings.filter(|point| (1..progress(&to)).contains(&progress(point)));
    let mut cuts: Vec<Point> = inner.chain(edge).collect();
    cuts.sort_unstable_by_key(|point| (progress(point), *point));
    cuts.dedup();
    let mut stretches: Vec<[Point; 2]> = Vec::new();
    for &piece in cuts.array_windows() {
        match stretches.last_mut() {
            _ if near.clone().any(|cover| cover.buries(piece, along)) => {}
            Some([_, end]) if *end == piece[0] => *end = piece[1],
            _ => stretches.push(piece),
        }
    }
    (stretches != [edge]).then_some(stretches)
}

/// Where `other` meets the line through an edge: at its own ends, or where it crosses the edge.
fn meetings([from, to]: [Point; 2], other: [Point; 2]) -> [Option<Point>; 2] {
    let along = between(from, to);
    let sides = other.map(|end| cross(along, between(from, end)));
    if sides[0].signum() * sides[1].signum() >= 0 {
        return [0, 1].map(|end| (sides[end] == 0).then_some(other[end]));
    }
    // Rounding the exact point gives both edges the same one.
    let (share, whole) = (sides[0].abs(), (sides[0] - sides[1]).abs());
    let step = |length: i64| (2 * i128::from(length) * share + whole).div_euclid(2 * whole) as i64;
    [Some(sum(other[0], between(other[0], other[1]).map(step))), None]
}
