//! Blocks of cells. A window holds what the rules need to know of each cell in a block.

use alloc::vec::Vec;

use crate::{Cell, Layer};

/// No layer has more cells along a side. Clamping to this keeps sums of cells from overflowing.
const MOST_CELLS: u32 = 1 << 24;

/// A block of cells, from the first to the second, both included.
#[derive(Clone, Copy, Default)]
pub(crate) struct Area(pub(crate) [Cell; 2]);

impl Area {
    pub(super) const NONE: Self = Self([Cell::new(0, 0), Cell::new(-1, -1)]);

    pub(crate) fn of(layer: Layer<'_>) -> Self {
        let [x, y] = layer.cells().map(|count| count.min(MOST_CELLS) as i32 - 1);
        Self([Cell::new(0, 0), Cell::new(x, y)])
    }

    pub(crate) fn grown(self, by: i32) -> Self {
        let moved = |Cell { x, y }, by: i32| Cell::new(x.saturating_add(by), y.saturating_add(by));
        Self([moved(self.0[0], -by), moved(self.0[1], by)])
    }

    pub(super) fn within(self, Self([least, most]): Self) -> Self {
        let [first, last] = self.0;
        Self([
            Cell::new(first.x.max(least.x), first.y.max(least.y)),
            Cell::new(last.x.min(most.x), last.y.min(most.y)),
        ])
    }

    #[inline]
    pub(crate) fn contains(self, cell: Cell) -> bool {
        let [first, last] = self.0;
        (first.x..=last.x).contains(&cell.x) && (first.y..=last.y).contains(&cell.y)
    }

    pub(super) fn parts(self, [columns, rows]: [i32; 2]) -> impl Iterator<Item = Self> {
        let [first, last] = self.0;
        (first.y..=last.y).step_by(rows as usize).flat_map(move |y| {
            (first.x..=last.x).step_by(columns as usize).map(move |x| {
                Self([Cell::new(x, y), Cell::new(x + columns - 1, y + rows - 1)]).within(self)
            })
        })
    }

    /// Row by row.
    #[inline]
    pub(super) fn for_each(self, mut visit: impl FnMut(Cell)) {
        let [first, last] = self.0;
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                visit(Cell::new(x, y));
            }
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Window<T> {
    corner: Cell,
    columns: usize,
    /// Row by row.
    cells: Vec<T>,
}

impl<T: Copy> Window<T> {
    #[inline]
    pub(super) fn fill(&mut self, area: Area, mut read: impl FnMut(Cell) -> T) {
        let [first, last] = area.0;
        (self.corner, self.columns) = (first, (last.x - first.x + 1) as usize);
        self.cells.clear();
        for y in first.y..last.y + 1 {
            self.cells.extend((first.x..last.x + 1).map(|x| read(Cell::new(x, y))));
        }
    }

    /// The cell must be in the area.
    #[inline]
    fn index(&self, cell: Cell) -> usize {
        (cell.y - self.corner.y) as usize * self.columns + (cell.x - self.corner.x) as usize
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> T {
        self.cells[self.index(cell)]
    }
}

#[inline]
pub(super) fn stepped(cell: Cell, [right, down]: [i32; 2]) -> Cell {
    Cell::new(cell.x + right, cell.y + down)
}
