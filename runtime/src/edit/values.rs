//! Sparse sets of cells, and the values that edits have given them.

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

/// The bits of a square's cells that lie in a block.
#[inline]
fn part_in([first, last]: [Cell; 2], square: Cell) -> u64 {
    let lines = |first: i32, last: i32, square: i32, width: u32| {
        let [from, to] = [first, last + 1].map(|at| (at - square * 8).clamp(0, 8) as u32 * width);
        u64::MAX.unbounded_shl(from) & !u64::MAX.unbounded_shl(to)
    };
    let columns = lines(first.x, last.x, square.x, 1) * 0x0101_0101_0101_0101;
    columns & lines(first.y, last.y, square.y, 8)
}

/// The cells whose bits are set in some squares, row by row.
fn listed(squares: impl Iterator<Item = (Cell, u64)>) -> Vec<Cell> {
    let (mut squares, mut cells) = (Vec::from_iter(squares), Vec::new());
    squares.sort_unstable_by_key(|(square, _)| (square.y, square.x));
    cells.reserve(squares.iter().map(|(_, bits)| bits.count_ones() as usize).sum());
    for band in squares.chunk_by(|a, b| a.0.y == b.0.y) {
        for row in (0..8).map(|row| 0xff << (8 * row)) {
            for &(square, bits) in band {
                cells.extend(cells_of(square, bits & row).map(|(_, cell)| cell));
            }
        }
    }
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
pub(crate) struct Values {
    /// For each square, a bit and a byte for each cell. Bytes keep a large level's values in the cache.
    squares: FxHashMap<Cell, (u64, [u8; 64])>,
    /// The values of the cells whose byte is `WIDE`.
    wide: FxHashMap<Cell, u32>,
}

const WIDE: u8 = u8::MAX;

impl Values {
    #[inline]
    pub(crate) fn get(&self, cell: Cell) -> Option<u32> {
        let (square, place) = split(cell);
        let (bits, bytes) = self.squares.get(&square)?;
        (bits >> place & 1 != 0).then(|| self.widened(cell, bytes[place]))
    }

    #[inline]
    fn widened(&self, cell: Cell, byte: u8) -> u32 {
        if byte == WIDE { self.wide[&cell] } else { byte.into() }
    }

    /// Returns the value that was there.
    #[inline]
    pub(super) fn replace(&mut self, cell: Cell, value: Option<u32>) -> Option<u32> {
        let (square, place) = split(cell);
        let (bits, bytes) = match value {
            Some(_) => self.squares.entry(square).or_insert((0, [0; 64])),
            None => self.squares.get_mut(&square)?,
        };
        let old = match bytes[place] {
            WIDE => self.wide.remove(&cell),
            byte => (*bits >> place & 1 != 0).then_some(byte.into()),
        };
        *bits = *bits & !(1 << place) | u64::from(value.is_some()) << place;
        bytes[place] = value.map_or(0, |value| value.try_into().unwrap_or(WIDE));
        if let (WIDE, Some(value)) = (bytes[place], value) {
            self.wide.insert(cell, value);
        } else if *bits == 0 {
            self.squares.remove(&square);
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
            let Some((bits, bytes)) = self.squares.get(&square) else { continue };
            for (place, cell) in cells_of(square, bits & part_in(block, square)) {
                visit(cell, self.widened(cell, bytes[place]));
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.squares.is_empty()
    }

    /// Row by row.
    pub(super) fn cells(&self) -> Vec<Cell> {
        listed(self.squares.iter().map(|(&square, &(bits, _))| (square, bits)))
    }
}
