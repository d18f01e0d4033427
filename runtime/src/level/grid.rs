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
    #[inline]
    pub fn get(self, cell: Cell) -> u32 {
        let [columns, rows] = self.cells;
        let value = || {
            let x = u32::try_from(cell.x).ok().filter(|&x| x < columns)?;
            let y = u32::try_from(cell.y).ok().filter(|&y| y < rows)?;
            let place = usize::try_from(u64::from(y) * u64::from(columns) + u64::from(x)).ok()?;
            match self.bytes_per_cell {
                1 => self.bytes.get(place).map(|&value| value.into()),
                size => self.bytes.get(place.checked_mul(size)?..)?.get(..size).map(little_endian),
            }
        };
        self.edited(cell).or_else(value).unwrap_or(0)
    }

    /// Visits the saved values of `len` cells of a row: each with how often it comes in a row.
    #[cfg(feature = "edit")]
    #[inline]
    pub(crate) fn for_each_saved_run(
        self,
        first: Cell,
        len: usize,
        mut visit: impl FnMut(u32, usize),
    ) {
        let start = (first.y as usize)
            .saturating_mul(self.cells[0] as usize)
            .saturating_add(first.x as usize);
        let bytes = self.bytes.get(start.saturating_mul(self.bytes_per_cell)..).unwrap_or(&[]);
        let bytes = &bytes[..bytes.len().min(len * self.bytes_per_cell)];
        match self.bytes_per_cell {
            1 => bytes.chunk_by(u8::eq).for_each(|run| visit(run[0].into(), run.len())),
            size => bytes.chunks_exact(size).for_each(|bytes| visit(little_endian(bytes), 1)),
        }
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

/// Writes each value in as few bytes as hold the greatest, and returns how many that is.
#[cfg(feature = "std")]
pub fn write_grid(values: &[u32], bytes: &mut std::vec::Vec<u8>) -> u32 {
    match values.iter().fold(0, |all, value| all | value) {
        ..=0xff => bytes.extend(values.iter().map(|&value| value as u8)),
        0x100..=0xffff => {
            bytes.extend(values.iter().flat_map(|&value| (value as u16).to_le_bytes()));
            return 2;
        }
        _ => {
            bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            return 4;
        }
    }
    1
}
