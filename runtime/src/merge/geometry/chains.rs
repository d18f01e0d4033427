//! A level's share of the outline of a whole world.

use super::buckets::BoundsIndex;
use super::cover::{Cover, exposed};
use super::ghosts::{End, ghost};
use super::placed::Placed;
use super::short_edges::lengthen_line;
use super::vector::{Point, bounds_of};

/// An open piece of the world's outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// Two or more.
    pub points: Vec<Point>,
    /// The offset from each end to its ghost point, which lies further along the world's outline.
    pub ghosts: [Point; 2],
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Chains {
    /// The indices of the loops that a neighbour cuts, in order. The chains in `open` replace them.
    pub cut: Vec<usize>,
    pub open: Vec<Chain>,
}

/// Points along a loop, and the whole edges that the first and the last lie on.
struct Run {
    points: Vec<Point>,
    edges: [[Point; 2]; 2],
}

/// Removes from a level's outlines every stretch that lies against a neighbour's solid or in it.
///
/// `covers` must include the levels that touch it only at a corner, as a ghost may lie in one.
pub fn chains(outlines: &[Placed], covers: &[Cover]) -> Chains {
    let is_reached = |bounds| covers.iter().any(|cover| cover.reaches(bounds));
    let (mut cut, mut runs, mut reached) = (Vec::new(), Vec::new(), Vec::new());
    for (index, outline) in outlines.iter().enumerate().filter(|own| is_reached(own.1.bounds())) {
        let edges: Vec<_> = outline.edges().filter(|[from, to]| from != to).collect();
        reached.extend(edges.iter().filter(|&&edge| is_reached(bounds_of(edge))));
        if let Some(own) = exposed_runs(&edges, covers) {
            cut.push(index);
            runs.extend(own);
        }
    }
    let index = BoundsIndex::new(reached.iter().copied().map(bounds_of).collect());
    let beyond = |hub: Point, end: End, edge: [Point; 2]| {
        let own = index.touching([hub; 2]).map(|at| reached[at]);
        ghost(
            hub,
            end,
            edge,
            own.chain(covers.iter().flat_map(|other| other.edges_across([hub; 2]))),
        )
    };
    let open = runs.into_iter().filter_map(|Run { points, edges: [first, last] }| {
        let points = lengthen_line(points);
        let ghosts =
            [beyond(*points.first()?, End::First, first), beyond(*points.last()?, End::Last, last)];
        Some(Chain { points, ghosts })
    });
    Chains { cut, open: open.collect() }
}

/// Splits a loop at its buried stretches. `None` if it has none.
fn exposed_runs(edges: &[[Point; 2]], covers: &[Cover]) -> Option<Vec<Run>> {
    let stretches: Vec<_> = edges.iter().map(|&edge| exposed(edge, covers)).collect();
    let first_cut = stretches.iter().position(Option::is_some)?;
    let mut runs: Vec<Run> = Vec::new();
    // The walk begins at a cut, so only the run that leaves that edge's start can wrap around.
    let mut reaches_corner = false;
    for at in (first_cut..edges.len()).chain(0..first_cut) {
        let edge = edges[at];
        let own = stretches[at].as_deref().unwrap_or(std::slice::from_ref(&edges[at]));
        for &[start, end] in own {
            match runs.last_mut() {
                Some(run) if reaches_corner && start == edge[0] => {
                    run.points.push(end);
                    run.edges[1] = edge;
                }
                _ => runs.push(Run { points: vec![start, end], edges: [edge; 2] }),
            }
        }
        reaches_corner = own.last().is_some_and(|&[_, end]| end == edge[1]);
    }
    let seam = edges[first_cut];
    if reaches_corner
        && let [first, .., last] = &mut runs[..]
        && (first.points[0], first.edges[0]) == (seam[0], seam)
    {
        last.points.extend(&first.points[1..]);
        last.edges[1] = first.edges[1];
        runs.swap_remove(0);
    }
    Some(runs)
}
