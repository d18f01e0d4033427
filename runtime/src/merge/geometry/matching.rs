//! The largest independent set of a bipartite graph, by way of a maximum matching.
//!
//! The matching starts greedy and is completed by push-relabel. Chord graphs of dense noise need
//! augmenting paths of many different lengths, and a method that works in phases would search the
//! whole graph again for each length.

use std::collections::VecDeque;

/// Stands for a missing partner and for an infinite distance.
const NONE: u32 = u32::MAX;

/// A bipartite graph, stored as the right neighbours of each left node.
pub(super) struct Graph {
    /// Where each left node's neighbours begin, and finally where the last one's end.
    starts: Vec<usize>,
    neighbours: Vec<u32>,
    right_count: usize,
}

impl Graph {
    pub fn new(left_capacity: usize, right_count: usize) -> Self {
        let mut starts = Vec::with_capacity(left_capacity + 1);
        starts.push(0);
        Self { starts, neighbours: Vec::with_capacity(left_capacity), right_count }
    }

    /// Adds the next left node.
    pub fn push_left(&mut self, neighbours: impl Iterator<Item = u32>) {
        self.neighbours.extend(neighbours);
        self.starts.push(self.neighbours.len());
    }

    fn left_count(&self) -> usize {
        self.starts.len() - 1
    }

    fn neighbours(&self, left: u32) -> &[u32] {
        &self.neighbours[self.starts[left as usize]..self.starts[left as usize + 1]]
    }

    /// The same graph with its sides swapped.
    fn transposed(&self) -> Self {
        // Each entry first marks the end of its list, and moves to the start as the list fills.
        let mut starts = vec![0; self.right_count + 1];
        for &right in &self.neighbours {
            starts[right as usize] += 1;
        }
        for right in 0..self.right_count {
            starts[right + 1] += starts[right];
        }
        let mut neighbours = vec![0; self.neighbours.len()];
        for left in (0..self.left_count() as u32).rev() {
            for &right in self.neighbours(left) {
                starts[right as usize] -= 1;
                neighbours[starts[right as usize]] = left;
            }
        }
        Self { starts, neighbours, right_count: self.left_count() }
    }
}

/// Says which right nodes belong to a largest set of nodes without an edge between them. The rest
/// of the set is every left node with no neighbour among those.
pub(super) fn largest_independent_set(graph: &Graph) -> impl Iterator<Item = bool> + use<> {
    let transposed = graph.transposed();
    let mut matching = Matching::greedy(graph);
    matching.measure_distances(&transposed);
    while matching.push_unmatched(graph) {
        matching.measure_distances(&transposed);
    }
    // By König's theorem, these are the right nodes outside a smallest vertex cover.
    matching.distances.into_iter().map(|distance| distance != NONE)
}

struct Matching {
    left_partners: Vec<u32>,
    right_partners: Vec<u32>,
    /// For each right node, a lower bound on how many left nodes must change partner to free it.
    distances: Vec<u32>,
    /// The left nodes without a partner that may yet find one.
    unmatched: VecDeque<u32>,
}

impl Matching {
    /// Goes through the left nodes backwards, giving each its highest free neighbour.
    ///
    /// For chords this is a sweep up the grid that takes the vertical chord about to run out,
    /// which leaves little to repair.
    fn greedy(graph: &Graph) -> Self {
        let mut matching = Self {
            left_partners: vec![NONE; graph.left_count()],
            right_partners: vec![NONE; graph.right_count],
            distances: vec![0; graph.right_count],
            unmatched: VecDeque::new(),
        };
        for left in (0..graph.left_count() as u32).rev() {
            let neighbours = graph.neighbours(left).iter();
            match neighbours.filter(|&&right| matching.right_partners[right as usize] == NONE).max()
            {
                Some(&right) => matching.pair(left, right),
                None => matching.unmatched.push_back(left),
            }
        }
        matching
    }

    /// Matches two nodes. The right node's former partner, if any, has to look again.
    fn pair(&mut self, left: u32, right: u32) {
        self.left_partners[left as usize] = right;
        let displaced = std::mem::replace(&mut self.right_partners[right as usize], left);
        if displaced != NONE {
            self.left_partners[displaced as usize] = NONE;
            self.unmatched.push_back(displaced);
        }
    }

    /// Makes the distances exact by a breadth-first search from the free right nodes.
    fn measure_distances(&mut self, transposed: &Graph) {
        let mut queue = VecDeque::new();
        for (right, &partner) in self.right_partners.iter().enumerate() {
            self.distances[right] = if partner == NONE { 0 } else { NONE };
            if partner == NONE {
                queue.push_back(right as u32);
            }
        }
        while let Some(right) = queue.pop_front() {
            let distance = self.distances[right as usize] + 1;
            for &left in transposed.neighbours(right) {
                let next = self.left_partners[left as usize];
                if next != NONE && self.distances[next as usize] == NONE {
                    self.distances[next as usize] = distance;
                    queue.push_back(next);
                }
            }
        }
    }

    /// Lets unmatched left nodes take the neighbour that is cheapest to free, until none is left
    /// or the distances are due to be measured again. Returns whether anything changed.
    fn push_unmatched(&mut self, graph: &Graph) -> bool {
        // Stopping here keeps the work of pushing in proportion to that of measuring.
        let budget = graph.right_count / 2 + 1;
        let mut pushes = 0;
        while pushes < budget
            && let Some(left) = self.unmatched.pop_front()
        {
            let (mut best, mut least, mut second_least) = (NONE, NONE, NONE);
            for &right in graph.neighbours(left) {
                let distance = self.distances[right as usize];
                second_least = second_least.min(distance.max(least));
                if distance < least {
                    (best, least) = (right, distance);
                }
            }
            // A node that cannot reach a free neighbour now never will, and is dropped.
            if best != NONE {
                self.pair(left, best);
                self.distances[best as usize] = second_least.saturating_add(1);
                pushes += 1;
            }
        }
        pushes > 0
    }
}
