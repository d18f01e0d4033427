//! A block of cells as bitmaps, so that one operation tests a hundred cells.
//!
//! A bitmap has a bit for each cell, row after row. The cell at some step from another is then always
//! the same number of bits away, and reading from that much further on tests that step for all cells.

use alloc::vec::Vec;
use core::ops::Range;

use super::window::Area;
use crate::Cell;

/// A read starts at any bit of a byte, so this many bits of a `u128` are sure to be filled.
const BITS_AT_ONCE: usize = 120;

/// Several bitmaps of one area.
#[derive(Clone, Default)]
pub(super) struct Board {
    corner: Cell,
    columns: usize,
    words_each: usize,
    /// Bitmap by bitmap. Two spare words end them, so that any bit can start a `u128`.
    words: Vec<[u8; 8]>,
}

/// Some cells of a board that one `u128` holds. Bit 0 is the first of them.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) area: Area,
    /// A bit for each cell. The bits between its rows are clear.
    pub(super) cells: u128,
    first: usize,
    columns: usize,
}

impl Board {
    /// Makes so many empty bitmaps.
    pub(super) fn reset(&mut self, Area([first, last]): Area, bitmaps: usize) {
        (self.corner, self.columns) = (first, (last.x - first.x + 1) as usize);
        self.words_each = (self.columns * (last.y - first.y + 1) as usize).div_ceil(64);
        self.words.clear();
        self.words.resize(bitmaps * self.words_each + 2, [0; 8]);
    }

    /// Unlike a derived `clone_from`, this keeps its memory.
    pub(super) fn copy(&mut self, other: &Self) {
        let mut words = core::mem::take(&mut self.words);
        words.clone_from(&other.words);
        *self = Self { words, ..*other };
    }

    /// The cell must be in the area.
    #[inline]
    pub(super) fn index(&self, cell: Cell) -> usize {
        (cell.y - self.corner.y) as usize * self.columns + (cell.x - self.corner.x) as usize
    }

    /// Flips the bits of some cells, which are given by their indexes.
    #[inline]
    pub(super) fn flip(&mut self, bitmap: usize, Range { mut start, end }: Range<usize>) {
        while start < end {
            let len = (end - start).min(64 - start % 64);
            let word = &mut self.words[bitmap * self.words_each + start / 64];
            let bits = u64::MAX >> (64 - len) << (start % 64);
            *word = (u64::from_le_bytes(*word) ^ bits).to_le_bytes();
            start += len;
        }
    }

    /// Makes a bitmap the union of some others, or all that their union leaves out.
    #[inline]
    pub(super) fn unite(&mut self, bitmap: usize, parts: &[usize], is_inverted: bool) {
        for at in 0..self.words_each {
            let word = |part: &usize| u64::from_le_bytes(self.words[part * self.words_each + at]);
            let union = parts.iter().map(word).fold(0, |all, word| all | word);
            self.words[bitmap * self.words_each + at] =
                if is_inverted { !union } else { union }.to_le_bytes();
        }
    }

    /// Cuts an area into blocks, whose cells come row by row.
    pub(super) fn blocks(&self, area: Area) -> impl Iterator<Item = Block> {
        let [first, last] = area.0;
        let width = ((last.x - first.x + 1) as usize).min(BITS_AT_ONCE);
        let rows = (BITS_AT_ONCE - width) / self.columns + 1;
        area.parts([width as i32, rows as i32]).map(|area @ Area([first, last])| {
            let (row, columns) = ((2 << (last.x - first.x)) - 1, self.columns);
            let rows = (0..=(last.y - first.y) as usize).map(|y| row << (y * columns));
            let cells = rows.fold(0_u128, |all, row: u128| all | row);
            Block { area, cells, first: self.index(first), columns }
        })
    }

    /// For each cell of a block, the bit of the cell at a step from it. That cell must be in the area.
    #[inline]
    pub(super) fn read(&self, bitmap: usize, block: &Block, [right, down]: [i32; 2]) -> u128 {
        let distance = down as isize * self.columns as isize + right as isize;
        let at = (bitmap * self.words_each * 64 + block.first).wrapping_add_signed(distance);
        let bytes = self.words.as_flattened()[at / 8..at / 8 + 16].first_chunk();
        bytes.map_or(0, |bytes| u128::from_le_bytes(*bytes) >> (at % 8))
    }
}

impl Block {
    /// The bit of a cell, or 0 if the block does not have it.
    #[inline]
    pub(super) fn bit_of(&self, cell: Cell) -> u128 {
        let [first, _] = self.area.0;
        match self.area.contains(cell) {
            true => 1 << ((cell.y - first.y) as usize * self.columns + (cell.x - first.x) as usize),
            false => 0,
        }
    }

    /// Visits each cell, with the number of its bit.
    #[inline]
    pub(super) fn for_each(&self, mut visit: impl FnMut(Cell, usize)) {
        let [first, last] = self.area.0;
        for (y, row) in (first.y..last.y + 1).zip(0..) {
            (first.x..last.x + 1)
                .zip(row * self.columns..)
                .for_each(|(x, place)| visit(Cell::new(x, y), place));
        }
    }
}

/// A bit for each cell of a block. One bit of this is quicker to test than one of a `u128`.
#[derive(Clone, Copy)]
pub(super) struct Bits([u8; 16]);

impl Bits {
    #[inline]
    pub(super) fn new(bits: u128) -> Self {
        Self(bits.to_le_bytes())
    }

    #[inline]
    pub(super) fn has(&self, place: usize) -> bool {
        self.0[place / 8 % 16] & 1 << (place % 8) != 0
    }
}
