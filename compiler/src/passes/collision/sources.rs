//! Collects cells and shapes by role. Whatever follows the grid is painted on it, so that it merges
//! with its neighbours.

use levelpack::{Arrangement, Cell, CollisionKind, Rect, Vec2};

use super::shapes;
use crate::diagnostic::{Diagnostic, Place};
use crate::geometry::{Cells, Fill};
use crate::limits;
use crate::model::{Layer, Role};

/// All that has one role, before it is merged.
pub(super) struct Source {
    pub(super) role: Role,
    /// The grid value that it comes from, if it is just one.
    pub(super) value: u32,
    pub(super) cells: Cells,
    pub(super) polygons: Vec<Vec<Vec2>>,
    pub(super) lines: Vec<Vec<Vec2>>,
}

/// The sources of one layer.
pub(super) struct Sources<'a> {
    layer: &'a Layer,
    place: &'a Place,
    pub(super) all: Vec<Source>,
    points: u64,
}

impl<'a> Sources<'a> {
    pub(super) fn new(layer: &'a Layer, place: &'a Place) -> Self {
        Self { layer, place, all: Vec::new(), points: 0 }
    }

    pub(super) fn find_or_add(&mut self, role: &Role, value: u32) -> Result<usize, Diagnostic> {
        // Most names are empty, and glibc's `memcmp` stalls on an empty string's dangling pointer.
        let same = |Source { role: own, .. }: &Source| {
            (own.kind, own.separate) == (role.kind, role.separate)
                && own.name.bytes().eq(role.name.bytes())
        };
        if let Some(found) = self.all.iter().position(same) {
            return Ok(found);
        }
        let [columns, rows] = self.layer.cells.map(|count| count as usize);
        limits::COLLISION_CELLS
            .check(((self.all.len() + 1) * (columns * rows).max(1 << 16)) as u64, self.place)?;
        let cells = Cells { columns, rows, fills: vec![Fill::Empty; columns * rows] };
        let value = if role.name.is_empty() { 0 } else { value };
        self.all.push(Source {
            role: role.clone(),
            value,
            cells,
            polygons: Vec::new(),
            lines: Vec::new(),
        });
        Ok(self.all.len() - 1)
    }

    /// The cell of a rectangular grid whose corner is just here.
    #[inline]
    pub(super) fn index_at(&self, corner: Vec2) -> Option<usize> {
        let (lattice, [columns, rows]) = (&self.layer.lattice, self.layer.cells);
        let cell =
            (lattice.arrangement() == Arrangement::Orthogonal).then(|| lattice.cell_at(corner))?;
        let [x, y] = [cell.x, cell.y].map(i32::cast_unsigned);
        (x < columns && y < rows && lattice.cell_rect(cell).min() == corner)
            .then(|| (y * columns + x) as usize)
    }

    pub(super) fn add_shape(
        &mut self,
        role: &Role,
        points: Vec<Vec2>,
        closed: bool,
    ) -> Result<(), Diagnostic> {
        let fill = shapes::fill_of(&points).filter(|_| closed && !role.separate);
        if let Some(fill) = fill
            && let Some(block) = self.block_of(Rect::around(points.iter().copied()), fill)
            && self.paint_is_union(role, block, fill)?
        {
            return self.paint(&Role { fill, ..role.clone() }, block, false);
        }
        self.points += points.len() as u64;
        limits::COLLISION_POINTS.check(self.points, self.place)?;
        crate::validate::in_reach(
            "a shape",
            points.iter().copied(),
            2.0 * limits::LEVEL_PIXELS - 1.0,
            || self.place.clone(),
        )?;
        let source = self.find_or_add(role, 0)?;
        let source = &mut self.all[source];
        if closed { &mut source.polygons } else { &mut source.lines }.push(points);
        Ok(())
    }

    /// The cells that a rectangle covers, if it covers them exactly and `fill` can be painted there.
    pub(super) fn block_of(&self, rect: Rect, fill: Fill) -> Option<Block> {
        let lattice = &self.layer.lattice;
        let inset = lattice.cell_size() * 0.5;
        let (first, last) =
            (lattice.cell_at(rect.min() + inset), lattice.cell_at(rect.max() - inset));
        let index =
            |at: i32, count: u32| usize::try_from(at).ok().filter(|&at| at < count as usize);
        let [columns, rows] = self.layer.cells;
        let (x, y) = (index(first.x, columns)?, index(first.y, rows)?);
        let width = (index(last.x, columns)? + 1).checked_sub(x)?;
        let height = (index(last.y, rows)? + 1).checked_sub(y)?;
        let is_exact = lattice.arrangement() == Arrangement::Orthogonal
            && lattice.cell_rect(first).min() == rect.min()
            && lattice.cell_rect(Cell::new(last.x + 1, last.y + 1)).min() == rect.max();
        let fits = width > 0 && height > 0 && (fill == Fill::Full || width == height);
        (is_exact && fits).then_some(Block { x, y, width, height })
    }

    /// Whether painting loses nothing, which two different slopes in one cell would.
    fn paint_is_union(
        &mut self,
        role: &Role,
        block: Block,
        fill: Fill,
    ) -> Result<bool, Diagnostic> {
        let source = self.find_or_add(role, 0)?;
        let cells = &self.all[source].cells;
        let is_slope = |fill: Fill| !matches!(fill, Fill::Empty | Fill::Full);
        let clashes = |(at, new): (usize, Fill)| {
            is_slope(new) && is_slope(cells.fills[at]) && cells.fills[at] != new
        };
        Ok(fill == Fill::Full || !block.fills(fill, cells.columns).any(clashes))
    }

    /// With `replaces`, a role that blocks takes its cells from every other one that does.
    pub(super) fn paint(
        &mut self,
        role: &Role,
        block: Block,
        replaces: bool,
    ) -> Result<(), Diagnostic> {
        let own = self.find_or_add(role, 0)?;
        let blocks = |role: &Role| role.kind != CollisionKind::Area;
        self.points += (block.width * block.height) as u64 / 64;
        limits::COLLISION_POINTS.check(self.points, self.place)?;
        for (at, fill) in block.fills(role.fill, self.layer.cells[0] as usize) {
            for source in self
                .all
                .iter_mut()
                .filter(|source| replaces && blocks(role) && blocks(&source.role))
            {
                source.cells.fills[at] = Fill::Empty;
            }
            let cell = &mut self.all[own].cells.fills[at];
            if *cell != Fill::Full && fill != Fill::Empty {
                *cell = fill;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
}

impl Block {
    /// The index and the fill of each cell, when `fill` is stretched over the whole block.
    fn fills(self, fill: Fill, columns: usize) -> impl Iterator<Item = (usize, Fill)> {
        let cells = (0..self.height).flat_map(move |y| (0..self.width).map(move |x| (x, y)));
        cells.map(move |(x, y)| {
            let mirrored = self.width - 1 - x;
            let inside = match fill {
                Fill::BottomLeft => y.cmp(&x),
                Fill::BottomRight => y.cmp(&mirrored),
                Fill::TopRight => x.cmp(&y),
                Fill::TopLeft => mirrored.cmp(&y),
                Fill::Empty | Fill::Full => std::cmp::Ordering::Equal,
            };
            let own = if inside.is_eq() {
                fill
            } else if inside.is_gt() {
                Fill::Full
            } else {
                Fill::Empty
            };
            ((self.y + y) * columns + self.x + x, own)
        })
    }
}
