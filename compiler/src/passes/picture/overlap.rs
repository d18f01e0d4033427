//! Keeps the editor's order wherever quads overlap, although they are regrouped for culling.
//!
//! Quads are drawn by pass, and within a pass by rank. A quad that overlaps an earlier one of a
//! greater rank moves to the next pass. Overlap is judged on a grid, which can only overestimate it.

use levelpack::{Rect, Vec2};

/// Orders batches and chunks within a pass.
pub(super) type Rank = u64;

/// The pass of each of some quads, given its bounds and rank.
pub(super) fn passes(
    quads: impl ExactSizeIterator<Item = (Rect, Rank)> + Clone,
    origin: Vec2,
    cell_size: Vec2,
) -> Vec<u32> {
    let bounds = quads.clone().map(|(rect, _)| rect).reduce(Rect::union).unwrap_or_default();
    let allowance = 32 * quads.len() as u64 + 1024;
    let sizes = std::iter::successors(Some(cell_size), |&size| Some(size * 2.0));
    let mut grids = sizes.map(|size| Grid { origin, size });
    let grid = grids.find(|grid| {
        grid.cells(bounds).count() <= allowance / 4
            && quads.clone().map(|(rect, _)| grid.cells(rect).count()).sum::<u64>() <= allowance
    });
    let grid = grid.expect("a coarse enough grid is within the allowance");

    let all = grid.cells(bounds);
    let width = all.columns.len() + 1;
    // The last, in drawing order, of the quads so far in each cell. Rounding may add a row or column.
    let mut topmost = vec![(0_u32, Rank::MIN); width * (all.rows.len() + 1)];
    let pass_of = |(rect, rank): (Rect, Rank)| {
        let own = grid.cells(rect);
        let rows = own.rows.clone().map(|row| {
            let start = (row - all.rows.start) as usize * width
                + (own.columns.start - all.columns.start) as usize;
            start..start + own.columns.len()
        });
        let under = rows.clone().flat_map(|row| &topmost[row]);
        let pass = under.map(|&(pass, other)| pass + u32::from(rank < other)).max().unwrap_or(0);
        rows.for_each(|row| topmost[row].fill((pass, rank)));
        pass
    };
    quads.map(pass_of).collect()
}

struct Grid {
    origin: Vec2,
    size: Vec2,
}

struct Covered {
    columns: std::ops::Range<i32>,
    rows: std::ops::Range<i32>,
}

impl Covered {
    fn count(&self) -> u64 {
        (self.columns.len() as u64).max(1) * (self.rows.len() as u64).max(1)
    }
}

impl Grid {
    #[inline]
    fn cells(&self, rect: Rect) -> Covered {
        let (min, max) = (rect.min() - self.origin, rect.max() - self.origin);
        let along = |min: f32, max: f32, size: f32| {
            let first = levelpack::format::floor(min / size);
            first..if max > min {
                levelpack::format::floor(-max / size).saturating_neg()
            } else {
                first
            }
        };
        Covered {
            columns: along(min.x, max.x, self.size.x),
            rows: along(min.y, max.y, self.size.y),
        }
    }
}
