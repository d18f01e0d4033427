//! Where a layer's cells lie.

use crate::math::floor;
use crate::{Cell, Rect, Vec2};

coded! {
    /// How cells are laid out.
    pub enum Arrangement {
        /// Rectangles in rows and columns.
        Orthogonal = 0,
        /// Diamonds. Columns run down to the right, rows down to the left.
        Isometric = 1,
        /// Diamonds or hexagons, with odd rows half a cell to the right.
        OddRows = 2,
        /// The same for even rows.
        EvenRows = 3,
        /// Diamonds or hexagons, with odd columns half a cell down.
        OddColumns = 4,
        /// The same for even columns.
        EvenColumns = 5,
        /// Parallelograms: each row and column is shifted from the last by [`Lattice::skew`].
        Oblique = 6,
    }
}

plain! {
    /// Converts between a layer's cells and level pixels.
    pub struct Lattice {
        arrangement: u32,
        origin: Vec2,
        cell_size: Vec2,
        /// Staggered cells keep the length of a hexagon's straight sides here, as the bits of an
        /// `f32`. Oblique cells keep the skew, with x in the low `i16` and y in the high one.
        shape: u32,
    }
}

/// A lattice as the rows that it makes on screen. Every arrangement is the same sum in these terms.
#[derive(Clone, Copy)]
pub(crate) struct ScreenRows {
    /// From one cell of a row to the next, and from one row to the next.
    pub(crate) step: Vec2,
    pub(crate) skew: Vec2,
    /// How many steps the even rows, and the odd ones, lie to the right.
    pub(crate) indents: [f32; 2],
}

impl Lattice {
    /// `origin` is the top-left corner of the box around cell (0, 0), before any stagger.
    #[doc(hidden)]
    pub fn new(arrangement: Arrangement, origin: Vec2, cell_size: Vec2, side: f32) -> Self {
        Self { arrangement: arrangement as u32, origin, cell_size, shape: side.to_bits() }
    }

    /// `origin` is the top-left corner of `cell_rect` for cell (0, 0).
    #[doc(hidden)]
    pub fn oblique(origin: Vec2, cell_size: Vec2, skew: [i16; 2]) -> Self {
        let [x, y] = skew.map(|pixels| u32::from(pixels as u16));
        Self { arrangement: Arrangement::Oblique as u32, origin, cell_size, shape: x | y << 16 }
    }

    /// How far each row lies to the right of the one above, and each column below the one to its
    /// left. This is zero unless the cells are oblique.
    #[inline]
    pub fn skew(&self) -> Vec2 {
        let halves = if self.arrangement() == Arrangement::Oblique { self.shape } else { 0 };
        Vec2::new(f32::from(halves as i16), f32::from((halves >> 16) as i16))
    }

    /// How the cells are laid out.
    #[inline]
    pub fn arrangement(&self) -> Arrangement {
        Arrangement::from_code(self.arrangement)
    }

    /// The size of the box around a cell.
    #[inline]
    pub fn cell_size(&self) -> Vec2 {
        self.cell_size
    }

    /// The box around a cell. For an oblique cell, it is the box before the skew, with the same centre.
    #[inline]
    pub fn cell_rect(&self, cell: Cell) -> Rect {
        use Arrangement::*;
        let (x, y, size) = (cell.x as f32, cell.y as f32, self.cell_size);
        let arrangement = self.arrangement();
        let stagger = |line: i32| {
            if (line & 1 == 1) == matches!(arrangement, OddRows | OddColumns) { 0.5 } else { 0.0 }
        };
        let corner = match arrangement {
            Orthogonal | Unknown => Vec2::new(x, y) * size,
            Oblique => Vec2::new(x, y) * size + Vec2::new(y, x) * self.skew(),
            Isometric => Vec2::new(x - y, x + y) * size * 0.5,
            OddRows | EvenRows => Vec2::new((x + stagger(cell.y)) * size.x, y * self.pitch(size.y)),
            OddColumns | EvenColumns => {
                Vec2::new(x * self.pitch(size.x), (y + stagger(cell.x)) * size.y)
            }
        };
        self.rect_at(corner)
    }

    /// The box of a cell whose corner is this far from the origin.
    #[inline]
    pub(crate) fn rect_at(&self, corner: Vec2) -> Rect {
        Rect::at(self.origin + corner, self.cell_size)
    }

    #[inline]
    pub(crate) fn screen_rows(&self) -> ScreenRows {
        use Arrangement::*;
        let (arrangement, size) = (self.arrangement(), self.cell_size);
        let step = match arrangement {
            Orthogonal | Oblique | Unknown => size,
            Isometric => Vec2::new(size.x, size.y * 0.5),
            OddRows | EvenRows => Vec2::new(size.x, self.pitch(size.y)),
            OddColumns | EvenColumns => Vec2::new(self.pitch(size.x) * 2.0, size.y * 0.5),
        };
        let indent = |is_indented: bool| if is_indented { 0.5 } else { 0.0 };
        let indents = [
            indent(matches!(arrangement, EvenRows | EvenColumns)),
            indent(matches!(arrangement, Isometric | OddRows | OddColumns)),
        ];
        ScreenRows { step, skew: self.skew(), indents }
    }

    /// The cell that holds a point. It may lie outside the layer.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> Cell {
        use Arrangement::*;
        let (local, size) = (point - self.origin, self.cell_size);
        let (x, y) = (local.x / size.x, local.y / size.y);
        match self.arrangement() {
            Orthogonal | Unknown => Cell::new(floor(x), floor(y)),
            Oblique => {
                let (skew, Vec2 { x, y }) = (self.skew(), local - size * 0.5);
                let area = size.x * size.y - skew.x * skew.y;
                let along = |cells: f32| floor(cells / area + 0.5);
                Cell::new(along(x * size.y - y * skew.x), along(y * size.x - x * skew.y))
            }
            Isometric => Cell::new(floor(y + x - 0.5), floor(y - x + 0.5)),
            OddRows | EvenRows => self.staggered_cell_at(local),
            OddColumns | EvenColumns => {
                let swap = |vector: Vec2| Vec2::new(vector.y, vector.x);
                let rows = if self.arrangement() == OddColumns { OddRows } else { EvenRows };
                let transposed = Self::new(rows, Vec2::ZERO, swap(size), self.side());
                let cell = transposed.staggered_cell_at(swap(local));
                Cell::new(cell.y, cell.x)
            }
        }
    }

    #[cfg(feature = "edit")]
    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { origin: self.origin + by, ..self }
    }

    fn side(&self) -> f32 {
        f32::from_bits(self.shape)
    }

    /// The distance between staggered lines, whose cells interlock.
    fn pitch(&self, extent: f32) -> f32 {
        (extent + self.side()) * 0.5
    }

    fn staggered_cell_at(&self, local: Vec2) -> Cell {
        let in_row = |row: i32| {
            let start = self.cell_rect(Cell::new(0, row)).x - self.origin.x;
            Cell::new(floor((local.x - start) / self.cell_size.x), row)
        };
        // A point is in the lower of two rows unless it is above that row's slanted top edges.
        let lower = in_row(floor(local.y / self.pitch(self.cell_size.y)));
        let rect = self.cell_rect(lower).moved(-self.origin);
        let roof = (rect.height - self.side()) * (local.x - rect.center().x).abs() / rect.width;
        if local.y - rect.y < roof { in_row(lower.y.saturating_sub(1)) } else { lower }
    }
}
