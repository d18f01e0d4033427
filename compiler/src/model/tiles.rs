//! The tiles of a layer, in whichever of two forms takes less memory.

use levelpack::{Arrangement, Cell, Lattice, Vec2};

use super::TileNumber;

/// A placed tile, kept small because there are millions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    /// The top-left corner of its cell's box, wherever it is drawn.
    pub(crate) position: Vec2,
    pub(crate) number: TileNumber,
    /// An index into the layer's styles.
    pub(crate) style: u16,
    pub(crate) alpha: u8,
}

/// Back to front.
#[derive(Clone, Debug)]
pub(crate) enum Tiles {
    Listed(Vec<Tile>),
    Rows(TileRows),
}

/// A block of rectangular cells that is drawn row by row. Each has one opaque tile, or none.
#[derive(Clone, Debug)]
pub(crate) struct TileRows {
    lattice: Lattice,
    first: Cell,
    columns: usize,
    cells: Vec<CellTile>,
    count: usize,
}

/// One more than a tile's number, below its style. An empty cell is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CellTile(u32);

impl CellTile {
    /// Enough for every tile that a project may define.
    const NUMBER_BITS: u32 = 22;
    const NUMBER_MASK: u32 = (1 << Self::NUMBER_BITS) - 1;

    #[inline]
    fn new(TileNumber(number): TileNumber, style: u16) -> Option<Self> {
        let fits = number < Self::NUMBER_MASK && style >> (32 - Self::NUMBER_BITS) == 0;
        fits.then(|| Self((number + 1) | u32::from(style) << Self::NUMBER_BITS))
    }

    /// The number and the style.
    #[inline]
    pub(crate) fn get(self) -> Option<(TileNumber, u16)> {
        let number = (self.0 & Self::NUMBER_MASK).checked_sub(1)?;
        Some((TileNumber(number), (self.0 >> Self::NUMBER_BITS) as u16))
    }
}

impl Default for Tiles {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

impl Tiles {
    /// Room for `count` tiles, which will be pushed row by row into a block of cells.
    pub(crate) fn for_rows(lattice: Lattice, first: Cell, size: [usize; 2], count: usize) -> Self {
        let cells = size[0] * size[1];
        let is_smaller = cells * size_of::<CellTile>() < count * size_of::<Tile>();
        if is_smaller && lattice.arrangement() == Arrangement::Orthogonal {
            let cells = vec![CellTile::default(); cells];
            Self::Rows(TileRows { lattice, first, columns: size[0], cells, count: 0 })
        } else {
            Self::Listed(Vec::with_capacity(count))
        }
    }

    /// Adds an opaque tile that lies in a cell.
    #[inline]
    pub(crate) fn push(&mut self, lattice: &Lattice, cell: Cell, number: TileNumber, style: u16) {
        if let Self::Rows(rows) = self
            && let Some(packed) = CellTile::new(number, style)
        {
            let (x, y) = ((cell.x - rows.first.x) as usize, (cell.y - rows.first.y) as usize);
            rows.cells[y * rows.columns + x] = packed;
            rows.count += 1;
        } else {
            let position = lattice.cell_rect(cell).min();
            self.listed().push(Tile { position, number, style, alpha: u8::MAX });
        }
    }

    #[inline]
    fn listed(&mut self) -> &mut Vec<Tile> {
        loop {
            match self {
                Self::Listed(tiles) => return tiles,
                Self::Rows(_) => *self = Self::Listed(self.iter().collect()),
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Listed(tiles) => tiles.len(),
            Self::Rows(rows) => rows.count,
        }
    }

    /// `for_each` and the like are several times quicker on this than `next`.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Tile> {
        let (listed, rows) = self.forms();
        let in_rows = rows.into_iter().flat_map(|rows| {
            rows.filled().map(|(cell, number, style)| Tile {
                position: rows.lattice.cell_rect(cell).min(),
                number,
                style,
                alpha: u8::MAX,
            })
        });
        listed.iter().copied().chain(in_rows)
    }

    /// Quicker than [`Self::iter`].
    #[inline]
    pub(crate) fn for_each_number(&self, mut visit: impl FnMut(TileNumber)) {
        match self {
            Self::Listed(tiles) => tiles.iter().for_each(|tile| visit(tile.number)),
            Self::Rows(rows) => {
                rows.cells.iter().filter_map(|cell| cell.get()).for_each(|own| visit(own.0));
            }
        }
    }

    /// Points that lie at least as far out as any tile's position.
    pub(crate) fn outermost(&self) -> impl Iterator<Item = Vec2> {
        let (listed, rows) = self.forms();
        let corners = rows.into_iter().flat_map(|rows| {
            let (columns, lines) = (rows.columns as i32, (rows.cells.len() / rows.columns) as i32);
            let last = Cell::new(rows.first.x + columns - 1, rows.first.y + lines - 1);
            [rows.first, last].map(|cell| rows.lattice.cell_rect(cell).min())
        });
        listed.iter().map(|tile| tile.position).chain(corners)
    }

    /// The new numbers are a project's, and so within its limit.
    pub(crate) fn renumber(&mut self, change: impl Fn(&mut TileNumber)) {
        match self {
            Self::Listed(tiles) => tiles.iter_mut().for_each(|tile| change(&mut tile.number)),
            Self::Rows(rows) => {
                for cell in &mut rows.cells {
                    if let Some((mut number, style)) = cell.get() {
                        change(&mut number);
                        *cell = CellTile::new(number, style).unwrap_or_default();
                    }
                }
            }
        }
    }

    fn forms(&self) -> (&[Tile], Option<&TileRows>) {
        match self {
            Self::Listed(tiles) => (tiles, None),
            Self::Rows(rows) => (&[], Some(rows)),
        }
    }
}

impl TileRows {
    /// Some cells of a row.
    #[inline]
    pub(crate) fn line(&self, y: i32, columns: std::ops::Range<i32>) -> &[CellTile] {
        let (x, y) = ((columns.start - self.first.x) as usize, (y - self.first.y) as usize);
        &self.cells[y * self.columns + x..][..columns.len()]
    }

    /// The cell, the number and the style of each tile.
    #[inline]
    pub(crate) fn filled(&self) -> impl Iterator<Item = (Cell, TileNumber, u16)> {
        self.cells.chunks(self.columns).zip(self.first.y..).flat_map(|(row, y)| {
            let tiles = row.iter().zip(self.first.x..);
            tiles.filter_map(move |(tile, x)| {
                tile.get().map(|(number, style)| (Cell::new(x, y), number, style))
            })
        })
    }
}
