//! A level's share of the outline of a whole world.
//!
//! Points are in world space, in 256ths of a pixel. Levels are joined only along the lines of
//! their borders. Solid that sticks out of a level is not merged with what it overlaps.

use super::ghosts::Ghosts;
use super::rim::{Rim, Travel, rim};
use super::seams::{Seam, Seams, Track};
use super::vector::{Point, edges};

/// A piece of the world's outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Chain {
    /// The index of a loop that no neighbour affects.
    Whole(usize),
    /// Two or more points. The ghost points `before` and `after` give the directions of the edges
    /// that the world's outline has on either side of them.
    Open { before: Point, points: Vec<Point>, after: Point },
}

/// Removes from a level's outlines every stretch that lies against a neighbour's solid.
///
/// `border` is the level's least and greatest corner. `neighbours` must include the levels that
/// touch it only at a corner, because a ghost point may lie in one of them.
pub(crate) fn chains(
    outlines: &[Vec<Point>],
    border: [Point; 2],
    neighbours: &[&Rim],
) -> Vec<Chain> {
    let cover = Cover::new(border, neighbours);
    let mut ghosts = None;
    let mut chains = Vec::with_capacity(outlines.len());
    for (index, outline) in outlines.iter().enumerate() {
        if edges(outline).all(|edge| cover.buried_stretches(edge).next().is_none()) {
            chains.push(Chain::Whole(index));
            continue;
        }
        let ghosts = ghosts.get_or_insert_with(|| Ghosts::new(rim(outlines, border), neighbours));
        for points in cover.exposed_runs(outline) {
            let last = points.len() - 1;
            let before = ghosts.beyond(points[0], points[1], Travel::Arriving);
            let after = ghosts.beyond(points[last], points[last - 1], Travel::Leaving);
            chains.push(Chain::Open { before, points, after });
        }
    }
    chains
}

/// The parts of a level's border that have a neighbour's solid behind them.
struct Cover {
    border: [Point; 2],
    seams: Seams,
}

impl Cover {
    fn new(border: [Point; 2], neighbours: &[&Rim]) -> Self {
        let sides = Track::around(border);
        let seams = neighbours.iter().flat_map(|rim| rim.seams()).map(Seam::reversed);
        let facing = seams.filter(|seam| sides.contains(&seam.track));
        Self { border, seams: Seams::merged(facing.collect()) }
    }

    /// The covered stretches of an edge, in order of travel.
    fn buried_stretches(&self, edge: [Point; 2]) -> impl Iterator<Item = [Point; 2]> {
        Seam::of_edge(edge, self.border).into_iter().flat_map(|own| {
            self.seams.touching(own).filter_map(move |other| {
                let (start, end) = (own.start.max(other.start), own.end.min(other.end));
                (start < end).then(|| [own.track.point_at(start), own.track.point_at(end)])
            })
        })
    }

    /// Splits a loop at its buried stretches, of which it must have at least one.
    fn exposed_runs(&self, outline: &[Point]) -> Vec<Vec<Point>> {
        let mut runs = Vec::new();
        let mut run = Vec::new();
        for [from, to] in edges(outline) {
            run.push(from);
            for [start, end] in self.buried_stretches([from, to]) {
                if start != from {
                    run.push(start);
                }
                runs.push(std::mem::take(&mut run));
                if end != to {
                    run.push(end);
                }
            }
        }
        // The last run carries on through the loop's first point.
        runs[0].splice(..0, run);
        runs.retain(|run| run.len() >= 2);
        runs
    }
}
