//! The surfaces of one-way platforms.

use super::cells::{Cells, Fill};
use super::vector::Point;

/// Finds the longest segments along the tops of `Full` platform cells on which nothing rests.
///
/// Segments run left to right, in cell units and reading order. The grids must be the same size.
pub fn exposed_tops(platforms: &Cells, solids: &Cells) -> Vec<[Point; 2]> {
    debug_assert_eq!((platforms.columns, platforms.rows), (solids.columns, solids.rows));
    let covers_cell_below = |index: usize| {
        platforms.fills[index] != Fill::Empty
            || matches!(solids.fills[index], Fill::Full | Fill::BottomLeft | Fill::BottomRight)
    };
    let mut segments: Vec<[Point; 2]> = Vec::new();
    for (index, &fill) in platforms.fills.iter().enumerate() {
        if fill != Fill::Full || index.checked_sub(platforms.columns).is_some_and(covers_cell_below)
        {
            continue;
        }
        let (x, y) = ((index % platforms.columns) as i64, (index / platforms.columns) as i64);
        match segments.last_mut() {
            Some([_, end]) if *end == [x, y] => end[0] += 1,
            _ => segments.push([[x, y], [x + 1, y]]),
        }
    }
    segments
}
