//! Where the world's outline goes beyond the ends of a level's chain.

use super::rim::{Rim, Spoke, Travel};
use super::vector::{Point, between, compare_clockwise, same_direction};

/// Looks up ghost points in the rims of a level and of its neighbours.
pub(super) struct Ghosts<'a> {
    own: Rim,
    neighbours: &'a [&'a Rim],
    /// Reused between look-ups.
    spokes: Vec<Spoke>,
}

impl<'a> Ghosts<'a> {
    pub fn new(own: Rim, neighbours: &'a [&'a Rim]) -> Self {
        Self { own, neighbours, spokes: Vec::new() }
    }

    /// A point on the edge that arrives at, or leaves, the `end` of a chain. `inner` is the chain's
    /// point next to that end.
    pub fn beyond(&mut self, end: Point, inner: Point, travel: Travel) -> Point {
        self.spokes.clear();
        for rim in self.neighbours.iter().copied().chain([&self.own]) {
            rim.collect_spokes(end, &mut self.spokes);
        }
        let is_buried = |spoke: &Spoke| {
            let mut opposite = self.spokes.iter().filter(|other| other.travel != spoke.travel);
            opposite.any(|other| same_direction(other.direction(), spoke.direction()))
        };
        let candidates = self.spokes.iter().filter(|s| s.travel == travel && !is_buried(s));

        // Turning from the chain's own edge through the solid, the first exposed edge is the one.
        // The solid lies clockwise of a chain's first edge and anticlockwise of its last.
        let along_chain = between(end, inner);
        let clockwise =
            |a: &&Spoke, b: &&Spoke| compare_clockwise(along_chain, a.direction(), b.direction());
        let nearest = match travel {
            Travel::Arriving => candidates.min_by(clockwise),
            Travel::Leaving => candidates.max_by(clockwise),
        };
        // Solids that overlap can leave no such edge. Going straight on is then the safest guess.
        nearest.map_or([end[0] - along_chain[0], end[1] - along_chain[1]], |spoke| spoke.tip)
    }
}
