//! What a level's neighbours need to know about its outlines.

use serde::{Deserialize, Serialize};

use super::seams::{Seam, Seams, Track};
use super::vector::{Point, between, edges};

/// How much of an edge is enough to give its direction: one pixel.
const SPOKE_LENGTH: u64 = 256;

/// A level's outlines where they touch its border, in world space.
///
/// It records neither the order of the loops nor how far an edge runs into the level, so an edit
/// away from the border leaves it equal and the neighbours need no rebuild.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rim {
    seams: Seams,
    /// The ends on the border of all edges other than seams, sorted.
    spokes: Vec<Spoke>,
}

/// Whether an edge ends or begins at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Travel {
    Arriving,
    Leaving,
}

/// A short piece of an edge, from a point on the border to a `tip` further along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Spoke {
    hub: Point,
    pub tip: Point,
    pub travel: Travel,
}

/// Extracts the rim of a level whose least and greatest corners are `border`.
pub(crate) fn rim(outlines: &[Vec<Point>], border: [Point; 2]) -> Rim {
    let is_on_border = |[x, y]: Point| border.iter().any(|corner| x == corner[0] || y == corner[1]);
    let (mut seams, mut spokes) = (Vec::new(), Vec::new());
    for [from, to] in outlines.iter().flat_map(|outline| edges(outline)) {
        if !(is_on_border(from) || is_on_border(to)) || from == to {
            continue;
        }
        if let Some(seam) = Seam::of_edge([from, to], border) {
            seams.push(seam);
            continue;
        }
        if is_on_border(from) {
            spokes.push(Spoke::new(from, to, Travel::Leaving));
        }
        if is_on_border(to) {
            spokes.push(Spoke::new(to, from, Travel::Arriving));
        }
    }
    spokes.sort_unstable();
    Rim { seams: Seams::merged(seams), spokes }
}

impl Rim {
    pub(super) fn seams(&self) -> impl Iterator<Item = Seam> {
        self.seams.iter()
    }

    /// Adds every edge that arrives at `hub` or leaves it. A seam that passes through does both.
    pub(super) fn collect_spokes(&self, hub: Point, found: &mut Vec<Spoke>) {
        let first = self.spokes.partition_point(|spoke| spoke.hub < hub);
        found.extend(self.spokes[first..].iter().take_while(|spoke| spoke.hub == hub));
        for track in Track::all_through(hub) {
            let position = track.position_of(hub);
            for seam in self.seams.touching(Seam { track, start: position, end: position }) {
                if seam.start < position {
                    found.push(Spoke::new(hub, track.point_at(seam.start), Travel::Arriving));
                }
                if position < seam.end {
                    found.push(Spoke::new(hub, track.point_at(seam.end), Travel::Leaving));
                }
            }
        }
    }
}

impl Spoke {
    /// Shortens an edge in whole steps of its reduced slope, so that the tip stays exactly on it.
    fn new(hub: Point, far_end: Point, travel: Travel) -> Self {
        let [dx, dy] = between(hub, far_end);
        let steps = greatest_common_divisor(dx.abs(), dy.abs());
        let [dx, dy] = [dx / steps, dy / steps];
        let kept =
            steps.min(SPOKE_LENGTH.div_ceil(dx.unsigned_abs().max(dy.unsigned_abs())) as i64);
        Self { hub, tip: [hub[0] + dx * kept, hub[1] + dy * kept], travel }
    }

    pub fn direction(&self) -> Point {
        between(self.hub, self.tip)
    }
}

fn greatest_common_divisor(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
