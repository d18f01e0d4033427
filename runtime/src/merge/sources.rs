//! Collects cells and shapes by role. Whatever follows the grid is painted on it, so that it merges
//! with its neighbours.

use std::cmp::Ordering;

use crate::{Arrangement, Cell, CollisionKind, Lattice, Vec2};

use super::geometry::{self, Bounds, Canvas, CellRect, Fill, Placed, Point};
use super::stamps::{Stamp, Stamps};
use super::{FURTHEST, MOST_CELLS, MOST_POINTS, Refusal, Role, to_pixels, to_units};

/// Each source counts as this many cells at least, which limits how many a layer can have.
const SOURCE_CELLS: u64 = 1 << 16;

/// All that has one role, before it is merged.
pub(super) struct Source {
    pub(super) role: Role,
    /// The grid value that it comes from, if it is just one.
    pub(super) value: u32,
    /// Whether the level collides with it. If not, only `Entity::shapes` gives its shapes.
    pub(super) is_listed: bool,
    pub(super) cells: Canvas,
    /// The cells as they were before any entity's shape was painted on them.
    pub(super) unowned_cells: Option<Canvas>,
    /// Upright boxes that do not follow the grid.
    pub(super) boxes: Vec<Bounds>,
    pub(super) stamps: Vec<Placed<Stamp>>,
    pub(super) owned: Vec<Owned>,
}

/// A shape that belongs to an entity. It joins its group's outline, but merges with no other shape.
pub struct Owned {
    pub stamp: Placed<Stamp>,
    /// A row of the level's entities.
    pub entity: u32,
    /// Whether the source's cells have it too.
    pub(super) is_painted: bool,
}

/// A layer, without what is on it.
#[derive(Clone, Copy)]
pub struct Surface {
    pub lattice: Lattice,
    pub cells: [u32; 2],
    pub has_grid: bool,
}

/// Where the cells of a rectangular grid lie.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) origin: Point,
    pub(super) cell: Point,
}

impl Frame {
    pub(super) fn of(layer: &Surface) -> Self {
        let first = layer.lattice.cell_rect(Cell::new(0, 0));
        Self { origin: to_units(first.min()), cell: to_units(first.size()).map(|side| side.max(1)) }
    }

    pub(super) fn corner(self, cell: Point) -> Point {
        geometry::sum(self.origin, [cell[0] * self.cell[0], cell[1] * self.cell[1]])
    }
}

/// The sources of one layer.
pub struct Sources {
    pub(super) layer: Surface,
    pub(super) frame: Frame,
    pub(super) all: Vec<Source>,
    stamps: Stamps,
    /// What has been spent of the limits.
    cells: u64,
    points: u64,
}

impl Sources {
    pub(super) fn new(layer: Surface) -> Self {
        let (frame, stamps) = (Frame::of(&layer), Stamps::default());
        Self { layer, frame, all: Vec::new(), stamps, cells: 0, points: 0 }
    }

    /// Empties the sources, which keep their numbers, and from now on merges only the cells of `window`.
    pub(super) fn clear(&mut self, window: CellRect) {
        (self.cells, self.points) = (0, 0);
        for source in &mut self.all {
            (source.cells, source.unowned_cells) = (Canvas::new(window), None);
            (source.boxes, source.stamps, source.owned) = Default::default();
        }
    }

    /// The role and the value of each source, by its number.
    pub fn roles(&self) -> impl Iterator<Item = (&Role, u32)> {
        self.all.iter().map(|source| (&source.role, source.value))
    }

    pub fn find_or_add(&mut self, role: &Role, value: u32) -> Result<usize, Refusal> {
        self.source(role, value, true)
    }

    /// The source for shapes of one type of entity that the level does not collide with.
    pub fn unlisted(&mut self, name: &str) -> Result<usize, Refusal> {
        self.source(&Role::area(name), 0, false)
    }

    fn source(&mut self, role: &Role, value: u32, is_listed: bool) -> Result<usize, Refusal> {
        let same = |own: &Source| own.is_listed == is_listed && own.role.joins(role);
        if let Some(found) = self.all.iter().position(same) {
            return Ok(found);
        }
        self.cells += SOURCE_CELLS;
        self.check_limits()?;
        self.all.push(Source {
            role: role.clone(),
            value: if role.name.is_empty() { 0 } else { value },
            is_listed,
            cells: Canvas::new(CellRect::of_size(self.layer.cells)),
            unowned_cells: None,
            boxes: Vec::new(),
            stamps: Vec::new(),
            owned: Vec::new(),
        });
        Ok(self.all.len() - 1)
    }

    /// A polygon or an open line, or `None` if it has no extent.
    pub fn stamp(
        &mut self,
        points: &[Vec2],
        closed: bool,
    ) -> Result<Option<Placed<Stamp>>, Refusal> {
        check_reach(points.iter().copied())?;
        self.stamps.get(points.iter().copied().map(to_units).collect(), closed)
    }

    #[inline]
    fn check_limits(&self) -> Result<(), Refusal> {
        if self.cells > MOST_CELLS {
            return Err(Refusal::TooManyCells(self.cells));
        }
        if self.points > MOST_POINTS { Err(Refusal::TooManyPoints(self.points)) } else { Ok(()) }
    }

    fn spend(&mut self, stamp: &Placed<Stamp>) -> Result<(), Refusal> {
        self.points += stamp.shared.points as u64;
        self.check_limits()?;
        check_reach(stamp.reach().map(to_pixels).into_iter())
    }

    pub fn add(&mut self, source: usize, stamp: Placed<Stamp>) -> Result<(), Refusal> {
        if let Some((block, fill)) = self.as_cells(source, &stamp) {
            return self.paint(source, block, fill);
        }
        self.spend(&stamp)?;
        let source = &mut self.all[source];
        if stamp.shared.fill == Some(Fill::Full) && !source.role.separate {
            source.boxes.push(stamp.reach());
        } else {
            source.stamps.push(stamp);
        }
        Ok(())
    }

    /// Adds an entity's shape. Add every shape that belongs to no entity first.
    pub fn add_owned(
        &mut self,
        source: usize,
        stamp: Placed<Stamp>,
        entity: u32,
    ) -> Result<(), Refusal> {
        self.spend(&stamp)?;
        let cells = self.as_cells(source, &stamp);
        if let Some((block, fill)) = cells {
            let own = &mut self.all[source];
            own.unowned_cells.get_or_insert_with(|| own.cells.clone());
            self.paint(source, block, fill)?;
        }
        self.all[source].owned.push(Owned { stamp, entity, is_painted: cells.is_some() });
        Ok(())
    }

    /// The cells and the fill that equal a shape exactly, if there are any. A slope cannot be
    /// painted on a cell that already has a different slope.
    fn as_cells(&mut self, source: usize, stamp: &Placed<Stamp>) -> Option<(CellRect, Fill)> {
        let own = &self.all[source];
        let fill = stamp.shared.fill.filter(|_| own.is_listed && !own.role.separate)?;
        let (block, cells) = (self.block_of(stamp.reach(), fill)?, &mut self.all[source].cells);
        let clashes = |(cell, new): ([u32; 2], Fill)| {
            new.is_slope() && cells.get_mut(cell).is_some_and(|old| old.is_slope() && *old != new)
        };
        (fill == Fill::Full || !block.fills(fill).any(clashes)).then_some((block, fill))
    }

    /// The cell of a rectangular grid whose corner is just here.
    #[inline]
    pub(super) fn cell_with_corner(&self, corner: Vec2) -> Option<[u32; 2]> {
        let (lattice, [columns, rows]) = (&self.layer.lattice, self.layer.cells);
        let cell =
            (lattice.arrangement() == Arrangement::Orthogonal).then(|| lattice.cell_at(corner))?;
        let [x, y] = [cell.x, cell.y].map(i32::cast_unsigned);
        (x < columns && y < rows && lattice.cell_rect(cell).min() == corner).then_some([x, y])
    }

    /// The cells that a box covers, if it covers them exactly and `fill` can be painted there.
    pub(super) fn block_of(&self, [min, max]: Bounds, fill: Fill) -> Option<CellRect> {
        let Frame { origin, cell } = self.frame;
        let line = |corner: Point, axis: usize| {
            let along = corner[axis] - origin[axis];
            let line = u32::try_from(along / cell[axis]).ok();
            line.filter(|&line| along % cell[axis] == 0 && line <= self.layer.cells[axis])
        };
        let (x, y) = (line(min, 0)?, line(min, 1)?);
        let (width, height) = (line(max, 0)?.checked_sub(x)?, line(max, 1)?.checked_sub(y)?);
        let fits = width > 0 && height > 0 && (fill == Fill::Full || width == height);
        let is_orthogonal = self.layer.lattice.arrangement() == Arrangement::Orthogonal;
        (fits && is_orthogonal).then_some(CellRect { x, y, width, height })
    }

    /// A cell of a source, and some of those to its right.
    #[inline]
    pub(super) fn row(&mut self, source: usize, cell: [u32; 2]) -> Result<&mut [Fill], Refusal> {
        self.check_limits()?;
        Ok(self.all[source].cells.row_mut(cell, &mut self.cells))
    }

    /// Makes room for `source` by emptying `block` in every solid and one-way source. An area needs
    /// no room, so it empties nothing.
    pub(super) fn clear_for(&mut self, source: usize, block: CellRect) {
        let blocks = |source: &Source| source.role.kind != CollisionKind::Area;
        if blocks(&self.all[source]) {
            for other in self.all.iter_mut().filter(|other| blocks(other)) {
                for cell in block.cells() {
                    other.cells.get_mut(cell).into_iter().for_each(|fill| *fill = Fill::Empty);
                }
            }
        }
    }

    pub(super) fn paint(
        &mut self,
        source: usize,
        block: CellRect,
        fill: Fill,
    ) -> Result<(), Refusal> {
        // Painting the same cells again takes time but no memory. Counting them as points limits
        // that time.
        self.points += u64::from(block.width) * u64::from(block.height) / 16;
        self.check_limits()?;
        for (cell, fill) in block.fills(fill).filter(|&(_, fill)| fill != Fill::Empty) {
            let painted = &mut self.row(source, cell)?[0];
            if *painted != Fill::Full {
                *painted = fill;
            }
        }
        Ok(())
    }
}

fn check_reach(mut points: impl Iterator<Item = Vec2>) -> Result<(), Refusal> {
    let is_near = |point: &Vec2| point.x.abs() <= FURTHEST && point.y.abs() <= FURTHEST;
    points.find(|point| !is_near(point)).map_or(Ok(()), |far| Err(Refusal::TooFar(far)))
}

impl Source {
    pub(super) fn is_empty(&self) -> bool {
        self.cells.is_blank() && self.boxes.len() + self.stamps.len() + self.owned.len() == 0
    }
}

impl CellRect {
    /// Each cell and its fill, when `fill` is stretched over the whole block.
    fn fills(self, fill: Fill) -> impl Iterator<Item = ([u32; 2], Fill)> {
        self.cells().map(move |cell| {
            let (x, y) = (cell[0] - self.x, cell[1] - self.y);
            let mirrored = self.width - 1 - x;
            let inside = match fill {
                Fill::BottomLeft => y.cmp(&x),
                Fill::BottomRight => y.cmp(&mirrored),
                Fill::TopRight => x.cmp(&y),
                Fill::TopLeft => mirrored.cmp(&y),
                Fill::Empty | Fill::Full => Ordering::Equal,
            };
            match inside {
                Ordering::Equal => (cell, fill),
                Ordering::Greater => (cell, Fill::Full),
                Ordering::Less => (cell, Fill::Empty),
            }
        })
    }
}
