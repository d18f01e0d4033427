//! Straight lines through a region that join two of its reflex corners.

use super::matching::Graph;
use super::openings::Openings;

/// The vertices at a chord's ends, in reading order.
pub(super) struct Chord {
    pub start: usize,
    pub end: usize,
}

/// All of a region's chords, each list ordered by `start`.
pub(super) struct Chords {
    pub horizontal: Vec<Chord>,
    pub vertical: Vec<Chord>,
}

impl Chords {
    pub fn find(openings: &Openings, reflex_corners: &[usize]) -> Self {
        let along = |heading| {
            let chord =
                |&start| Some(Chord { start, end: openings.facing_corner(start, heading)? });
            reflex_corners.iter().filter_map(chord).collect()
        };
        Self { horizontal: along(Openings::RIGHTWARD), vertical: along(openings.downward()) }
    }

    /// Links each horizontal chord (left) to the vertical ones (right) it crosses or touches.
    ///
    /// At most one pair meets at a vertex, so the graph is never larger than the grid.
    pub fn crossings(&self, stride: usize) -> Graph {
        let mut graph = Graph::new(self.horizontal.len(), self.vertical.len());
        // The latest vertical chord to start in each column: its index, and one past its end.
        let mut latest = vec![(0, 0); stride];
        let mut waiting = self.vertical.iter().zip(0..).peekable();
        for chord in &self.horizontal {
            while let Some((next, index)) = waiting.next_if(|(next, _)| next.start <= chord.end) {
                latest[next.start % stride] = (index, next.end + 1);
            }
            let columns = &latest[chord.start % stride..][..=chord.end - chord.start];
            let met = columns.iter().filter(|&&(_, past_end)| past_end > chord.start);
            graph.push_left(met.map(|&(index, _)| index));
        }
        graph
    }
}
