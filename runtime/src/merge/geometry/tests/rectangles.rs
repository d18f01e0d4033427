use std::collections::BTreeMap;

use fastrand::Rng;

use super::support::{drawn, noise, random_cells};
use crate::merge::geometry::cells::CellRect;
use crate::merge::geometry::matching::{Graph, largest_independent_set};
use crate::merge::geometry::{Cells, Fill, fewest_rectangles};

/// Checks the cover and the order, and returns the number of rectangles.
fn check(cells: &Cells) -> usize {
    let rectangles = fewest_rectangles(cells);
    let mut cover = vec![0; cells.fills.len()];
    for &CellRect { x, y, width, height } in &rectangles {
        assert!(width > 0 && height > 0 && (x + width) as usize <= cells.columns);
        for (x, y) in (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y))) {
            cover[y as usize * cells.columns + x as usize] += 1;
        }
    }
    let full = cells.fills.iter().map(|&fill| i32::from(fill == Fill::Full));
    assert!(full.eq(cover), "{cells:?}");
    assert!(rectangles.is_sorted_by_key(|rectangle| (rectangle.y, rectangle.x)));
    rectangles.len()
}

/// Tries every rectangle that starts at the first of the `uncovered` cells, which are bits.
fn search(uncovered: u64, columns: usize, known: &mut BTreeMap<u64, usize>) -> usize {
    if uncovered == 0 {
        return 0;
    }
    if let Some(&fewest) = known.get(&uncovered) {
        return fewest;
    }
    let first = uncovered.trailing_zeros() as usize;
    let mut fewest = usize::MAX;
    for width in 1..=columns - first % columns {
        let (mut row, mut rest) = (((1 << width) - 1) << first, uncovered);
        while rest & row == row {
            rest &= !row;
            fewest = fewest.min(1 + search(rest, columns, known));
            row <<= columns;
        }
    }
    known.insert(uncovered, fewest);
    fewest
}

#[test]
fn full_cells_are_covered_exactly_once() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        check(&random_cells(&mut rng, 40));
    }
}

#[test]
fn no_partition_of_a_small_grid_is_smaller() {
    let mut rng = Rng::with_seed(2);
    for round in 0..900 {
        let size = [rng.usize(3..=5), rng.usize(3..=6)];
        let cells = noise(&mut rng, size, 55 + round % 40, 0);
        let bits = cells.fills.iter().rfold(0, |bits, &f| bits << 1 | u64::from(f == Fill::Full));
        assert_eq!(check(&cells), search(bits, cells.columns, &mut BTreeMap::new()), "{cells:?}");
    }
}

/// The greedy start and the cuts both favour one axis, which must not show in the count.
#[test]
fn transposing_dense_noise_keeps_the_count() {
    let mut rng = Rng::with_seed(3);
    for full_percent in 80..100 {
        let cells = noise(&mut rng, [90, 90], full_percent, 0);
        let fills = (0..90 * 90).map(|index| cells.fills[index % 90 * 90 + index / 90]).collect();
        assert_eq!(check(&cells), check(&Cells { fills, ..cells }));
    }
}

#[test]
fn holes_and_corner_contacts() {
    assert_eq!(check(&drawn(&["###", "#.#", "###"])), 4);
    assert_eq!(check(&drawn(&["#.#", ".#.", "#.#"])), 5);
    assert_eq!(check(&drawn(&[".#.", "###", ".#."])), 3);
    assert_eq!(check(&drawn(&["#.#", "###", "#.#"])), 3);
}

#[test]
fn no_independent_set_is_larger() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let lefts: Vec<u32> =
            (0..rng.usize(0..12)).map(|_| rng.u32(..256) & rng.u32(..256)).collect();
        let mut graph = Graph::new(lefts.len(), 8);
        for neighbours in &lefts {
            graph.push_left((0..8).filter(|right| neighbours >> right & 1 == 1));
        }
        let size = |rights: u32| {
            rights.count_ones() as usize + lefts.iter().filter(|&left| left & rights == 0).count()
        };
        let chosen = largest_independent_set(&graph).enumerate();
        let chosen = chosen.map(|(right, is_chosen)| u32::from(is_chosen) << right).sum();
        assert_eq!(Some(size(chosen)), (0..256).map(size).max(), "{lefts:?}");
    }
}
