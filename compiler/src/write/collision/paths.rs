//! Stores outlines and chains as short lists of small numbers.

use std::sync::Arc;

use levelpack::format::{PathLayout, Span, StoredChain, StoredPath, number_width};
use levelpack::merge::geometry::{self, Chains, Figure, Placed, Point};
use levelpack::merge::to_pixels;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Paths {
    pub(super) outlines: Vec<StoredPath>,
    pub(super) chains: Vec<StoredChain>,
    pub(super) bytes: Vec<u8>,
    starts: FxHashMap<Arc<Figure>, u32>,
    /// Reused between lists.
    numbers: Vec<u32>,
}

impl Paths {
    /// Returns the rows of the outlines and of the open chains.
    pub(super) fn add(&mut self, outlines: &[Placed], chains: &Chains) -> (Span, Span) {
        let (first_outline, first_chain) = (self.outlines.len(), self.chains.len());
        self.outlines.reserve(outlines.len());
        for outline in outlines {
            let path = self.store(outline);
            self.outlines.push(path);
        }
        chains
            .cut
            .iter()
            .for_each(|cut| self.outlines[first_outline + cut].start |= StoredPath::CUT);
        for chain in &chains.open {
            let path = self.store(&Placed::new(chain.points.clone()));
            let ghosts = chain.ghosts.map(|way| way.map(|along| along as i16));
            self.chains.push(StoredChain { path, ghosts });
        }
        (Span::since(first_outline, &self.outlines), Span::since(first_chain, &self.chains))
    }

    fn store(&mut self, Placed { shared: figure, at }: &Placed) -> StoredPath {
        let start = self.starts.get(figure).copied().unwrap_or_else(|| {
            let start = self.bytes.len() as u32;
            self.encode(&figure.points);
            self.starts.insert(figure.clone(), start);
            start
        });
        StoredPath { origin: to_pixels(*at), start }
    }

    fn encode(&mut self, points: &[Point]) {
        // Along an edge of alternating axes, the coordinate that stays is shared by both ends.
        let alternates = |first: usize| {
            let mut edges = points.array_windows().zip(first + 1..);
            edges.all(|([from, to], stays)| from[stays % 2] == to[stays % 2])
        };
        let order = [PathLayout::LEVEL_FIRST, PathLayout::UPRIGHT_FIRST];
        let first = (0..2).find(|&first| alternates(first));
        let numbers = &mut self.numbers;
        numbers.clear();
        numbers.push(points.len() as u32);
        match first {
            Some(first) => {
                let shared = points.iter().zip(first + 1..).map(|(point, axis)| point[axis % 2]);
                numbers.extend([points[0][first]].into_iter().chain(shared).map(|at| at as u32));
            }
            None => numbers.extend(points.as_flattened().iter().map(|&at| at as u32)),
        }
        let step = step_of(&numbers[1..]);
        numbers[1..].iter_mut().for_each(|number| *number /= u32::from(step));
        let greatest = numbers.iter().copied().max().unwrap_or(1);
        self.bytes.push(
            first.map_or(PathLayout::PAIRS, |first| order[first]) | number_width(greatest) as u8,
        );
        self.bytes.extend(step.to_le_bytes());
        super::push_numbers(&mut self.bytes, numbers, greatest);
    }
}

/// A large step that all the coordinates are multiples of.
fn step_of(coordinates: &[u32]) -> u16 {
    let divisor = |known: i64, &next: &u32| geometry::greatest_common_divisor(next.into(), known);
    let common = coordinates.iter().fold(0, divisor).max(1);
    // The greatest divisor may not fit 16 bits, but any divisor will do. Cell sizes are mostly a
    // power of two times 1, 3 or 5.
    let fallback = || geometry::greatest_common_divisor(common, 15 << 12) as u16;
    u16::try_from(common).unwrap_or_else(|_| fallback())
}
