//! Where the world's outline goes beyond the ends of a level's chain.

use super::vector::{PIXEL, Point, between, bounds_of, compare_clockwise, cross};
use super::vector::{greatest_common_divisor, touch};

/// A ghost lies at least a pixel from its chain, and at most this far.
const FURTHEST: i64 = 64 * PIXEL;

/// Which end of a chain a ghost is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    First,
    Last,
}

/// The offset from `hub`, where a chain ends, to its ghost.
///
/// `own` is the edge that the chain has there, and `edges` has every edge that passes the hub.
pub(super) fn ghost(
    hub: Point,
    end: End,
    own: [Point; 2],
    edges: impl Iterator<Item = [Point; 2]>,
) -> Point {
    // Mirroring a last end, and reversing its edges, makes it a first one.
    let mirrored = |[x, y]: Point| if end == End::First { [x, y] } else { [x, -y] };
    let turned = |[from, to]: [Point; 2]| if end == End::First { [from, to] } else { [to, from] };
    let mut spokes = Vec::new();
    for [from, to] in edges.filter(|&edge| passes(edge, hub)).map(turned) {
        spokes.extend((to != hub).then(|| (mirrored(between(from, to)), 1)));
        spokes.extend((from != hub).then(|| (mirrored(between(to, from)), -1)));
    }
    // The sweep turns clockwise around the hub, starting at the chain. An edge that leaves the hub
    // takes the sweep into a solid, and an edge that arrives takes it out of one. The ghost lies on
    // the edge where the sweep comes out of the last solid.
    let [from, to] = turned(own);
    let start = mirrored(between(from, to));
    spokes.sort_by(|a, b| compare_clockwise(start, a.0, b.0).then(b.1.cmp(&a.1)));
    let mut depth = 0;
    let out = spokes.into_iter().find(|&(_, change)| {
        depth += change;
        depth == 0
    });
    // Solids that overlap too deeply can leave no such edge. Straight on is then the safest guess.
    shortened(out.map_or(between(to, from), |(direction, _)| mirrored(direction)))
}

/// Whether a point is on an edge, or was before it was rounded.
fn passes(edge @ [from, to]: [Point; 2], point: Point) -> bool {
    let along @ [dx, dy] = between(from, to);
    touch(bounds_of(edge), [point; 2])
        && 2 * cross(along, between(from, point)).abs() <= i128::from(dx.abs() + dy.abs())
}

/// Scales a direction to the length of a ghost's offset. The result is a whole multiple of the
/// direction in lowest terms where that fits, so that the ghost lies exactly on the edge.
fn shortened(direction: Point) -> Point {
    let steps = greatest_common_divisor(direction[0], direction[1]);
    let step = direction.map(|along| along / steps);
    match step[0].abs().max(step[1].abs()) {
        length @ ..=FURTHEST => step.map(|along| along * ((PIXEL + length - 1) / length)),
        length => step.map(|along| along * FURTHEST / length),
    }
}
