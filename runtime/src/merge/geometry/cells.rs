//! Grids of whole and half cells.

/// The solid part of a cell. A triangle is named after the corner it fills, as seen on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Fill {
    #[default]
    Empty,
    Full,
    BottomLeft,
    BottomRight,
    TopLeft,
    TopRight,
}

impl Fill {
    /// In the order of their codes.
    pub const ALL: [Self; 6] = [
        Self::Empty,
        Self::Full,
        Self::BottomLeft,
        Self::BottomRight,
        Self::TopLeft,
        Self::TopRight,
    ];

    pub fn is_slope(self) -> bool {
        !matches!(self, Self::Empty | Self::Full)
    }
}

/// A grid of `columns * rows` fills in reading order. Either size may be zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    pub columns: usize,
    pub rows: usize,
    pub fills: Vec<Fill>,
}

/// A rectangle measured in cells, with `x` and `y` at its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellRect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl CellRect {
    pub fn of_size([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// Each cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = [u32; 2]> {
        let row = move |y| (self.x..self.x + self.width).map(move |x| [x, y]);
        (self.y..self.y + self.height).flat_map(row)
    }
}

impl Cells {
    /// Computes a byte for each of the `(columns + 1) * (rows + 1)` vertices, in reading order.
    ///
    /// `combine` receives the encoded cells around a vertex: top left, top right, bottom left and
    /// bottom right. Cells outside the grid count as zero.
    pub(super) fn map_vertices(
        &self,
        encode: impl Fn(Fill) -> u8,
        combine: impl Fn([u8; 4]) -> u8,
    ) -> Vec<u8> {
        debug_assert_eq!(self.fills.len(), self.columns * self.rows);
        let mut vertices = Vec::with_capacity((self.columns + 1) * (self.rows + 1));
        // Padded rows keep edge cases out of the inner loop, so that it vectorises.
        let mut padded_rows = vec![0; 2 * (self.columns + 2)];
        let (mut above, mut below) = padded_rows.split_at_mut(self.columns + 2);
        for y in 0..=self.rows {
            if y < self.rows {
                let row = &self.fills[y * self.columns..][..self.columns];
                below[1..].iter_mut().zip(row).for_each(|(code, &fill)| *code = encode(fill));
            } else {
                below.fill(0);
            }
            let pairs = above.iter().zip(&above[1..]).zip(below.iter().zip(&below[1..]));
            vertices.extend(pairs.map(|((&a, &b), (&c, &d))| combine([a, b, c, d])));
            std::mem::swap(&mut above, &mut below);
        }
        vertices
    }
}
