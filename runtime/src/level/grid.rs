//! A layer's cell values.

use crate::{Cell, Lattice, Vec2};

/// The values in a layer's cells. 0 is empty.
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    pub(super) lattice: &'a Lattice,
    pub(super) cells: [u32; 2],
    /// 1, 2 or 4: as few as hold the greatest value.
    pub(super) bytes_per_cell: usize,
    pub(super) bytes: &'a [u8],
    #[cfg(feature = "edit")]
    pub(super) edits: Option<&'a crate::edit::Values>,
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte))
}

impl Grid<'_> {
    /// The value of a cell, or 0 outside the layer.
    pub fn get(self, cell: Cell) -> u32 {
        let [columns, rows] = self.cells;
        let value = || {
            let x = u32::try_from(cell.x).ok().filter(|&x| x < columns)?;
            let y = u32::try_from(cell.y).ok().filter(|&y| y < rows)?;
            let place = usize::try_from(u64::from(y) * u64::from(columns) + u64::from(x)).ok()?;
            self.bytes.chunks_exact(self.bytes_per_cell).nth(place).map(little_endian)
        };
        self.edited(cell).or_else(value).unwrap_or(0)
    }

    /// The value at a point in level pixels, or 0 outside the layer.
    pub fn at(self, point: Vec2) -> u32 {
        if point.x.is_nan() || point.y.is_nan() { 0 } else { self.get(self.lattice.cell_at(point)) }
    }

    /// Every value, row by row from the top.
    pub fn values(self) -> impl ExactSizeIterator<Item = u32> + Clone {
        let columns = self.cells[0].max(1) as usize;
        self.bytes.chunks_exact(self.bytes_per_cell).enumerate().map(move |(place, bytes)| {
            let cell = Cell::new((place % columns) as i32, (place / columns) as i32);
            self.edited(cell).unwrap_or_else(|| little_endian(bytes))
        })
    }

    #[inline]
    fn edited(self, _cell: Cell) -> Option<u32> {
        #[cfg(feature = "edit")]
        return self.edits?.get(_cell);
        #[cfg(not(feature = "edit"))]
        None
    }
}
