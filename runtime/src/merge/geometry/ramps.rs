//! Slope cells as convex solids.

use super::cells::{Cells, Fill};
use super::vector::Point;

/// Removes every slope from `cells` and returns positive triangles in their place, in cell units.
///
/// A diagonal run of like slopes makes one triangle for as long as the cells behind it are `Full`,
/// and those are removed as well. The triangles and what is left cover the original exactly once.
/// No triangle is more than `longest` cells across.
pub fn take_ramps(cells: &mut Cells, longest: usize) -> Vec<[Point; 3]> {
    let mut triangles = Vec::new();
    for index in 0..cells.fills.len() {
        let slope = cells.fills[index];
        if !slope.is_slope() {
            continue;
        }
        let (x, y) = (index % cells.columns, index / cells.columns);
        cells.fills[index] = Fill::Empty;
        let mut size = 1;
        while size < longest && take_next_step(cells, slope, [x, y], size) {
            size += 1;
        }
        triangles.push(triangle(slope, [x as i64, y as i64], size as i64));
    }
    triangles
}

fn descends_rightward(slope: Fill) -> bool {
    matches!(slope, Fill::BottomLeft | Fill::TopRight)
}

/// Removes the cells that make a ramp of `size` one larger, if they are all there. `[x, y]` is the
/// ramp's highest slope cell.
fn take_next_step(cells: &mut Cells, slope: Fill, [x, y]: [usize; 2], size: usize) -> bool {
    let Cells { columns, rows, .. } = *cells;
    let next_x = if descends_rightward(slope) { Some(x + size) } else { x.checked_sub(size) };
    let Some(next_x) = next_x.filter(|&next_x| next_x < columns && y + size < rows) else {
        return false;
    };
    let next = (y + size) * columns + next_x;
    // A floor grows by a row beside the new slope cell, and a ceiling by a column above it.
    let backing = (1..=size).map(|distance| match slope {
        Fill::BottomLeft => next - distance,
        Fill::BottomRight => next + distance,
        _ => next - distance * columns,
    });
    let fits =
        cells.fills[next] == slope && backing.clone().all(|cell| cells.fills[cell] == Fill::Full);
    if fits {
        backing.chain([next]).for_each(|cell| cells.fills[cell] = Fill::Empty);
    }
    fits
}

fn triangle(slope: Fill, [x, top]: Point, size: i64) -> [Point; 3] {
    let left = if descends_rightward(slope) { x } else { x + 1 - size };
    let (right, bottom) = (left + size, top + size);
    match slope {
        Fill::BottomLeft => [[left, top], [right, bottom], [left, bottom]],
        Fill::BottomRight => [[right, top], [right, bottom], [left, bottom]],
        Fill::TopLeft => [[left, top], [right, top], [left, bottom]],
        Fill::TopRight => [[left, top], [right, top], [right, bottom]],
        Fill::Empty | Fill::Full => unreachable!("only slopes make ramps"),
    }
}
