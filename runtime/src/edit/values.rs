//! Sparse sets of cells, and the values that edits have given them.

use std::boxed::Box;
use std::vec::Vec;

use rustc_hash::FxHashMap;

use crate::Cell;

/// Cells are kept in squares of 8 by 8. This gives a cell's square, and its place there.
#[inline]
fn split(cell: Cell) -> (Cell, usize) {
    (Cell::new(cell.x >> 3, cell.y >> 3), (cell.y & 7) as usize * 8 + (cell.x & 7) as usize)
}

/// The place and the cell of each bit that is set in a square.
#[inline]
fn cells_of(square: Cell, bits: u64) -> impl Iterator<Item = (usize, Cell)> {
    let left = core::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    left.take_while(|&bits| bits != 0).map(move |bits| {
        let place = bits.trailing_zeros().cast_signed();
        (place as usize, Cell::new(square.x * 8 + place % 8, square.y * 8 + place / 8))
    })
}

/// The cells whose bits are set in some squares, row by row.
fn listed(squares: impl Iterator<Item = (Cell, u64)>) -> Vec<Cell> {
    let cells = squares.flat_map(|(square, bits)| cells_of(square, bits));
    let mut cells: Vec<_> = cells.map(|(_, cell)| cell).collect();
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
    cells
}

#[derive(Clone, Debug, Default)]
pub(super) struct CellSet(FxHashMap<Cell, u64>);

impl CellSet {
    #[inline]
    pub(super) fn insert(&mut self, cell: Cell) {
        let (square, place) = split(cell);
        *self.0.entry(square).or_default() |= 1 << place;
    }

    #[inline]
    pub(super) fn remove(&mut self, cell: Cell) {
        let (square, place) = split(cell);
        self.0.entry(square).and_modify(|bits| *bits &= !(1 << place));
    }

    #[inline]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        let (square, place) = split(cell);
        self.0.get(&square).is_some_and(|bits| bits >> place & 1 != 0)
    }

    /// Row by row.
    pub(super) fn cells(&self) -> Vec<Cell> {
        listed(self.0.iter().map(|(&square, &bits)| (square, bits)))
    }
}

/// The values of a layer that differ from the saved ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values(FxHashMap<Cell, (u64, Box<[u32; 64]>)>);

impl Values {
    #[inline]
    pub(crate) fn get(&self, cell: Cell) -> Option<u32> {
        let (square, place) = split(cell);
        let (bits, values) = self.0.get(&square)?;
        (bits >> place & 1 != 0).then(|| values[place])
    }

    /// Returns the value that was there.
    #[inline]
    pub(super) fn replace(&mut self, cell: Cell, value: Option<u32>) -> Option<u32> {
        let (square, place) = split(cell);
        let (bits, values) = match value {
            Some(_) => self.0.entry(square).or_insert_with(|| (0, Box::new([0; 64]))),
            None => self.0.get_mut(&square)?,
        };
        let old = (*bits >> place & 1 != 0).then(|| values[place]);
        *bits = *bits & !(1 << place) | u64::from(value.is_some()) << place;
        values[place] = value.unwrap_or(0);
        if *bits == 0 {
            self.0.remove(&square);
        }
        old
    }

    /// Visits those in a block of cells.
    #[inline]
    pub(super) fn for_each_in(&self, block: [Cell; 2], mut visit: impl FnMut(Cell, u32)) {
        let [first, last] = block.map(|cell| split(cell).0);
        for square in
            (first.y..last.y + 1).flat_map(|y| (first.x..last.x + 1).map(move |x| Cell::new(x, y)))
        {
            let Some((bits, values)) = self.0.get(&square) else { continue };
            for (place, cell) in
                cells_of(square, *bits).filter(|&(_, cell)| super::holds(block, cell))
            {
                visit(cell, values[place]);
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Row by row.
    pub(super) fn cells(&self) -> Vec<Cell> {
        listed(self.0.iter().map(|(&square, &(bits, _))| (square, bits)))
    }
}
