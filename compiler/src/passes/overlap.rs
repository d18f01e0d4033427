//! Keeps the editor's order wherever quads overlap, although they are regrouped for culling.
//!
//! Quads are drawn by pass, and within a pass by rank. A quad that overlaps an earlier one of a
//! greater rank moves to the next pass. Overlap is judged on a grid, which can only overestimate it.

use std::ops::Range;

use levelpack::{Rect, Vec2};

use super::extent::Extent;

/// The order of drawing within a pass.
pub(super) type Rank = u64;

/// What happens to two overlapping quads of the same rank.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ties {
    /// They may share a pass, in which they keep their order.
    Share,
    /// The later one moves to the next pass.
    Part,
}

/// The pass of each of `count` quads that lie within `whole`. `cell` is any cell of their layer.
pub(super) fn passes(
    quads: impl Iterator<Item = (Extent, Rank)> + Clone,
    count: usize,
    whole: Extent,
    cell: Rect,
    ties: Ties,
) -> Vec<u32> {
    let sizes = std::iter::successors(Some(cell.size()), |&size| Some(size * 2.0));
    let mut attempts = sizes.filter_map(|size| {
        passes_on(&Grid::over(whole, cell.min(), size), quads.clone(), count, ties)
    });
    attempts.next().expect("a coarse enough grid is within the allowance")
}

/// `None` if the grid is so fine that the work would be out of proportion to the quads.
fn passes_on(
    grid: &Grid,
    quads: impl Iterator<Item = (Extent, Rank)>,
    count: usize,
    ties: Ties,
) -> Option<Vec<u32>> {
    let mut allowance = 32 * count + 1024;
    let cells = grid.columns.checked_mul(grid.rows).filter(|&cells| cells <= allowance / 4)?;
    // For the last quad drawn in each cell: its pass, and the least rank that may follow it there.
    let mut topmost = vec![(0_u32, Rank::MIN); cells];
    let mut passes = Vec::with_capacity(count);
    for (extent, rank) in quads {
        let [columns, rows] = grid.cells(extent);
        allowance = allowance.checked_sub(columns.len().max(1) * rows.len())?;
        let rows =
            rows.map(|row| row * grid.columns + columns.start..row * grid.columns + columns.end);
        let mut pass = 0;
        for row in rows.clone() {
            pass = topmost[row]
                .iter()
                .fold(pass, |pass, &(under, other)| pass.max(under + u32::from(rank < other)));
        }
        let beaten_by = rank + Rank::from(ties == Ties::Part);
        rows.for_each(|row| topmost[row].fill((pass, beaten_by)));
        passes.push(pass);
    }
    Some(passes)
}

struct Grid {
    origin: Vec2,
    size: Vec2,
    columns: usize,
    rows: usize,
}

impl Grid {
    /// Has a corner of a cell at `through`.
    fn over(whole: Extent, through: Vec2, size: Vec2) -> Self {
        let start =
            |min: f32, through: f32, size: f32| through + ((min - through) / size).floor() * size;
        let origin =
            Vec2::new(start(whole.min.x, through.x, size.x), start(whole.min.y, through.y, size.y));
        let reach = whole.max - origin;
        Self {
            origin,
            size,
            columns: (reach.x / size.x) as usize + 1,
            rows: (reach.y / size.y) as usize + 1,
        }
    }

    /// The columns and rows whose insides a quad reaches.
    #[inline]
    fn cells(&self, extent: Extent) -> [Range<usize>; 2] {
        let (min, max) = (extent.min - self.origin, extent.max - self.origin);
        let along = |min: f32, max: f32, size: f32| {
            let (first, end) = ((min / size) as u32, max / size);
            let end = end as u32 + u32::from((end as u32 as f32) < end);
            first as usize..(if max > min { end } else { first }) as usize
        };
        [along(min.x, max.x, self.size.x), along(min.y, max.y, self.size.y)]
    }
}
