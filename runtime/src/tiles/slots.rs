//! The order in which a layer's cells are stored and drawn.

use crate::{Arrangement, Cell, Lattice, Rect, Vec2};

/// No slot is further from 0 than this, which keeps sums of slots from overflowing.
const REACH: i32 = 1 << 26;

/// Maps cells to slots, which are their places in the order of drawing. Slots follow the rows and
/// columns of the screen, because editors draw even diamonds and hexagons row by row.
#[derive(Clone, Copy)]
pub struct Slots<'a> {
    lattice: &'a Lattice,
    /// All ones on an axis that is drawn backwards.
    mirror: Cell,
}

impl<'a> Slots<'a> {
    pub(crate) const ALL: [Cell; 2] = [Cell::new(-REACH, -REACH), Cell::new(REACH, REACH)];

    /// `reversed` is as in a `StoredTileLayer`.
    pub fn new(lattice: &'a Lattice, reversed: u32) -> Self {
        let mask = |bit: u32| -i32::from(reversed & bit != 0);
        Self { lattice, mirror: Cell::new(mask(1), mask(2)) }
    }

    /// The column and row that a cell is stored at.
    #[inline]
    pub fn slot_of(self, cell: Cell) -> Cell {
        let (x, y) = (cell.x.clamp(-REACH, REACH), cell.y.clamp(-REACH, REACH));
        self.mirrored(match self.lattice.arrangement() {
            Arrangement::Isometric => Cell::new((x - y) >> 1, x + y),
            Arrangement::OddColumns => Cell::new(x >> 1, 2 * y + (x & 1)),
            Arrangement::EvenColumns => Cell::new(x >> 1, 2 * y + (!x & 1)),
            _ => Cell::new(x, y),
        })
    }

    /// The cell that is stored at a slot.
    #[inline]
    pub(crate) fn cell_of(self, slot: Cell) -> Cell {
        let Cell { x, y } = self.mirrored(slot);
        match self.lattice.arrangement() {
            Arrangement::Isometric => {
                Cell::new((y >> 1).wrapping_add(x).wrapping_add(y & 1), (y >> 1).wrapping_sub(x))
            }
            Arrangement::OddColumns => Cell::new(x << 1 | y & 1, y >> 1),
            Arrangement::EvenColumns => Cell::new(x << 1 | !y & 1, y >> 1),
            _ => Cell::new(x, y),
        }
    }

    /// The box around a slot's cell.
    #[inline]
    pub fn rect(self, slot: Cell) -> Rect {
        self.lattice.cell_rect(self.cell_of(slot))
    }

    /// The first and the last of a block of slots that holds every cell whose box touches `area`.
    pub(crate) fn under(self, area: Rect) -> [Cell; 2] {
        let is_square = self.lattice.arrangement() == Arrangement::Orthogonal;
        // The boxes of other cells overlap, so they reach further than the cells do.
        let margin = if is_square { Vec2::ZERO } else { self.lattice.cell_size() };
        let [mut first, mut last] = [Self::ALL[1], Self::ALL[0]];
        for corner in Rect::at(area.min() - margin, area.size() + margin * 2.0).corners() {
            let slot = self.slot_of(self.lattice.cell_at(corner));
            first = Cell::new(first.x.min(slot.x), first.y.min(slot.y));
            last = Cell::new(last.x.max(slot.x), last.y.max(slot.y));
        }
        [first, last]
    }

    /// The box around a block of slots.
    pub fn around(self, [first, last]: [Cell; 2]) -> Rect {
        // Every other row may be shifted sideways, so the second row counts as well as the first
        // and the last.
        let second = first.y.saturating_add(1).min(last.y);
        let mut bounds = self.rect(first);
        for y in [first.y, second, last.y] {
            for x in [first.x, last.x] {
                bounds = bounds.union(self.rect(Cell::new(x, y)));
            }
        }
        bounds
    }

    #[inline]
    fn mirrored(self, slot: Cell) -> Cell {
        Cell::new(slot.x ^ self.mirror.x, slot.y ^ self.mirror.y)
    }
}
