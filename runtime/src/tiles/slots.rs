//! The order in which a layer's cells are stored and drawn.

use crate::level::ScreenRows;
use crate::math::floor;
use crate::{Arrangement, Cell, Lattice, Rect, Vec2};

/// No slot is further from 0 than this, which keeps sums of slots from overflowing.
const REACH: i32 = 1 << 26;

/// Maps cells to slots, which are their places in the order of drawing. Slots follow the rows and
/// columns of the screen, because editors draw even diamonds and hexagons row by row.
#[derive(Clone, Copy)]
pub struct Slots<'a> {
    lattice: &'a Lattice,
    rows: ScreenRows,
    /// All ones on an axis that is drawn backwards.
    mirror: Cell,
}

impl<'a> Slots<'a> {
    pub(crate) const ALL: [Cell; 2] = [Cell::new(-REACH, -REACH), Cell::new(REACH, REACH)];

    /// `reversed` is as in a `StoredTileLayer`.
    #[inline]
    pub fn new(lattice: &'a Lattice, reversed: u32) -> Self {
        let mask = |bit: u32| -i32::from(reversed & bit != 0);
        Self { lattice, rows: lattice.screen_rows(), mirror: Cell::new(mask(1), mask(2)) }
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
    #[cfg(feature = "edit")]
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
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn rect(&self, slot: Cell) -> Rect {
        let (Cell { x, y }, rows) = (self.mirrored(slot), &self.rows);
        let indent = if y & 1 == 0 { rows.indents[0] } else { rows.indents[1] };
        let (x, y) = (x as f32, y as f32);
        let corner = Vec2::new(x + indent, y) * rows.step + Vec2::new(y, x) * rows.skew;
        self.lattice.rect_at(corner)
    }

    /// The first and the last of a block of slots that holds every cell whose box touches `area`.
    pub(crate) fn under(&self, area: Rect) -> [Cell; 2] {
        let ScreenRows { step, skew, indents: [even, odd] } = self.rows;
        // The corners of those boxes lie in this rectangle, if their rows are not indented.
        let first = self.lattice.rect_at(Vec2::ZERO);
        let reach = Vec2::new((even + odd) * step.x, 0.0) + first.size();
        let half = (area.size() + reach) * 0.5;
        let center = area.max() - first.min() - half;
        let determinant = step.x * step.y - skew.x * skew.y;
        let along = |axis: Vec2, mirror: i32| {
            let (middle, reach) = (center.dot(axis) / determinant, half.dot(axis.abs()));
            let reach = reach / determinant.abs();
            let (a, b) = (line_at(middle - reach + 1.0) ^ mirror, line_at(middle + reach) ^ mirror);
            if a < b { [a, b] } else { [b, a] }
        };
        let x = along(Vec2::new(step.y, -skew.x), self.mirror.x);
        let y = along(Vec2::new(-skew.y, step.x), self.mirror.y);
        [Cell::new(x[0], y[0]), Cell::new(x[1], y[1])]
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
    fn mirrored(&self, slot: Cell) -> Cell {
        Cell::new(slot.x ^ self.mirror.x, slot.y ^ self.mirror.y)
    }
}

#[inline(never)]
fn line_at(place: f32) -> i32 {
    floor(place).clamp(-REACH, REACH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_under_an_area_has_each_cell_that_the_area_overlaps_and_few_more() {
        let (origin, size) = (Vec2::new(-37.0, 11.0), Vec2::new(28.0, 18.0));
        let upright =
            (0..6).map(|code| Lattice::new(Arrangement::from_code(code), origin, size, 6.0));
        let oblique = [[9, 0], [-7, 5]].map(|skew| Lattice::oblique(origin, size, skew));
        let mut random = fastrand::Rng::with_seed(1);
        for (lattice, reversed) in
            upright.chain(oblique).flat_map(|own| (0..4).map(move |way| (own, way)))
        {
            let slots = Slots::new(&lattice, reversed);
            for _ in 0..20 {
                let [x, y, width, height] = [0; 4].map(|_| random.u8(..) as f32 * 0.75);
                let area = Rect::new(x - 100.0, y - 100.0, width + 1.0, height + 1.0);
                let [first, last] = slots.under(area);
                let (mut least, mut most) = (Slots::ALL[1], Slots::ALL[0]);
                for cell in (-40..40).flat_map(|y| (-40..40).map(move |x| Cell::new(x, y))) {
                    let slot = slots.slot_of(cell);
                    assert_eq!(slots.rect(slot), lattice.cell_rect(cell));
                    if lattice.cell_rect(cell).intersection(area).is_some() {
                        least = Cell::new(least.x.min(slot.x), least.y.min(slot.y));
                        most = Cell::new(most.x.max(slot.x), most.y.max(slot.y));
                    }
                }
                let spare =
                    [least.x - first.x, least.y - first.y, last.x - most.x, last.y - most.y];
                assert!(spare.iter().all(|own| (0..=1).contains(own)), "{lattice:?}: {spare:?}");
            }
        }
    }
}
