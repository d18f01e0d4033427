//! Where a map's cells and objects lie, and the order in which its cells are drawn.
//!
//! Tiled has three kinds of coordinates: cells, the "pixels" in which objects are stored, and the
//! screen. The last two differ only in isometric and oblique maps.

use std::ops::Range;

use levelpack::{Arrangement, Lattice, Rect, Vec2};

use super::document::Map;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::front::choice;

/// A rectangle of cells.
#[derive(Clone, Copy, Default, PartialEq, Hash, serde::Serialize, serde::Deserialize)]
pub(super) struct Block {
    pub(super) min: [i64; 2],
    pub(super) size: [i64; 2],
}

impl Block {
    pub(super) fn area(self) -> u64 {
        (self.size[0] as u64).saturating_mul(self.size[1] as u64)
    }

    pub(super) fn union(self, other: Self) -> Self {
        let end = |block: Self, axis: usize| block.min[axis] + block.size[axis];
        let min = [0, 1].map(|axis| self.min[axis].min(other.min[axis]));
        Self { min, size: [0, 1].map(|axis| end(self, axis).max(end(other, axis)) - min[axis]) }
    }
}

/// Takes the coordinates of objects to the screen.
#[derive(Clone, Copy, Default)]
pub(super) struct Projection {
    /// Where the coordinates 0, 0 land.
    pub(super) origin: Vec2,
    pub(super) slant: Slant,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Slant {
    #[default]
    None,
    /// The width of a cell over its height.
    Isometric(f32),
    /// How far x moves for a pixel of y, and y for a pixel of x.
    Oblique(Vec2),
}

impl Projection {
    pub(super) fn vector(self, Vec2 { x, y }: Vec2) -> Vec2 {
        match self.slant {
            Slant::None => Vec2::new(x, y),
            Slant::Isometric(aspect) => Vec2::new((x - y) * aspect, x + y) * 0.5,
            Slant::Oblique(shear) => Vec2::new(x, y) + Vec2::new(y, x) * shear,
        }
    }

    pub(super) fn point(self, point: Vec2) -> Vec2 {
        self.origin + self.vector(point)
    }
}

pub(super) struct Grid {
    arrangement: Arrangement,
    /// Whether rows, and then columns, are drawn from the last to the first.
    reversed: [bool; 2],
    /// The top-left corner of the level's first cell, before any stagger.
    origin: Vec2,
    side: f32,
    skew: [i16; 2],
    /// The tile size that the map states.
    pub(super) tile_size: Vec2,
    /// The same, less a pixel where interlocking cells need that.
    pub(super) cell_size: Vec2,
    pub(super) is_hexagonal: bool,
    /// The map's cells that the level covers.
    pub(super) cells: Block,
    /// The level on Tiled's screen.
    pub(super) bounds: Rect,
    /// To level pixels.
    pub(super) projection: Projection,
}

impl Grid {
    pub(super) fn new(
        map: &Map,
        cells: Block,
        place: &Place,
        problems: &mut Problems,
    ) -> Result<Self, Diagnostic> {
        let tile_size = Vec2::new(map.tilewidth as f32, map.tileheight as f32);
        let orientation = map.orientation.as_deref().unwrap_or("orthogonal");
        let least = if matches!(orientation, "staggered" | "hexagonal") { 2 } else { 1 };
        if map.tilewidth.min(map.tileheight) < least {
            let message = format!("its tiles are {} by {} pixels", map.tilewidth, map.tileheight);
            return Err(Diagnostic::error(Code::InvalidData, place, message)
                .help("set the tile size in the map's properties"));
        }
        let [corner, count] =
            [cells.min, cells.size].map(|pair| Vec2::from(pair.map(|at| at as f32)));
        let mut grid = Self {
            arrangement: Arrangement::Orthogonal,
            reversed: [false; 2],
            origin: Vec2::ZERO,
            side: 0.0,
            skew: [0; 2],
            tile_size,
            cell_size: tile_size,
            is_hexagonal: orientation == "hexagonal",
            cells,
            bounds: Rect::at(corner * tile_size, count * tile_size),
            projection: Projection::default(),
        };
        match orientation {
            "orthogonal" | "oblique" => {
                if orientation == "oblique" && [map.skewx, map.skewy] != [0; 2] {
                    grid.make_oblique(map, place)?;
                }
                let orders = [
                    ("right-down", [false, false]),
                    ("right-up", [true, false]),
                    ("left-down", [false, true]),
                    ("left-up", [true, true]),
                ];
                grid.reversed =
                    choice("renderorder", map.renderorder.as_deref(), &orders, place, problems);
            }
            "isometric" => grid.make_isometric(map.height as f32, corner, count),
            "staggered" | "hexagonal" => grid.stagger(map, place, problems),
            other => {
                return Err(Diagnostic::error(
                    Code::InvalidData,
                    place,
                    format_args!("{other:?} maps are not supported"),
                )
                .help("make it orthogonal, oblique, isometric, staggered or hexagonal"));
            }
        }
        grid.projection.origin += -grid.bounds.min();
        Ok(grid)
    }

    fn make_isometric(&mut self, stated_rows: f32, corner: Vec2, count: Vec2) {
        let half = self.tile_size * 0.5;
        // Even in an infinite map, the stated height decides where cell 0, 0 is.
        let top = Vec2::new((stated_rows * half.x).floor(), 0.0);
        let first = top + Vec2::new(corner.x - corner.y, corner.x + corner.y) * half;
        let min = Vec2::new((first.x - count.y * half.x).ceil(), first.y.floor());
        let size = half * (count.x + count.y);
        self.arrangement = Arrangement::Isometric;
        self.bounds = Rect::new(min.x, min.y, size.x.floor(), size.y.floor());
        self.origin = first - Vec2::new(half.x, 0.0) - min;
        self.projection = Projection { origin: top, slant: Slant::Isometric(half.x / half.y) };
    }

    fn make_oblique(&mut self, map: &Map, place: &Place) -> Result<(), Diagnostic> {
        let (skewx, skewy, size) = (map.skewx, map.skewy, self.tile_size);
        let is_flat = i64::from(skewx) * i64::from(skewy) == (size.x * size.y) as i64;
        let (Ok(x), Ok(y), false) = (i16::try_from(skewx), i16::try_from(skewy), is_flat) else {
            let message = format!("a skew of {skewx} by {skewy} pixels leaves no usable cells");
            return Err(Diagnostic::error(Code::InvalidData, place, message)
                .help("reduce it in the map's properties"));
        };
        let skew = Vec2::new(x.into(), y.into());
        // Going by cells keeps the corners on whole pixels.
        let on_screen = |[x, y]: [i64; 2]| {
            Vec2::new(x as f32, y as f32) * size + Vec2::new(y as f32, x as f32) * skew
        };
        let Block { min: [left, top], size: [columns, rows] } = self.cells;
        let (right, bottom) = (left + columns, top + rows);
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]].map(on_screen);
        (self.arrangement, self.skew) = (Arrangement::Oblique, [x, y]);
        self.bounds = Rect::around(corners);
        self.origin = corners[0] + skew * 0.5 - self.bounds.min();
        self.projection.slant = Slant::Oblique(Vec2::new(skew.x / size.y, skew.y / size.x));
        Ok(())
    }

    fn stagger(&mut self, map: &Map, place: &Place, problems: &mut Problems) {
        let axis = choice(
            "staggeraxis",
            map.staggeraxis.as_deref(),
            &[("y", 1), ("x", 0)],
            place,
            problems,
        );
        let indexes = [("odd", 1), ("even", 0)];
        let shifted =
            choice("staggerindex", map.staggerindex.as_deref(), &indexes, place, problems);
        // The level's first line may be an odd one of the map.
        self.arrangement = match (axis, (shifted ^ self.cells.min[axis]) & 1) {
            (0, 0) => Arrangement::EvenColumns,
            (0, _) => Arrangement::OddColumns,
            (_, 0) => Arrangement::EvenRows,
            _ => Arrangement::OddRows,
        };
        let stated = [map.tilewidth, map.tileheight].map(i64::from);
        let side = if self.is_hexagonal { i64::from(map.hexsidelength).max(0) } else { 0 };
        let mut size = stated.map(|extent| extent & !1);
        if has_whole_slants(&map.tiledversion) {
            size[axis] = side + (stated[axis] - side) / 2 * 2;
        }
        let slant = (size[axis] - side) / 2;
        let (mut pitch, mut overhang) = (size, [0; 2]);
        (pitch[axis], overhang[axis]) = (slant + side, slant);
        overhang[1 - axis] = if self.cells.size[axis] > 1 { size[1 - axis] / 2 } else { 0 };

        let pixels = |pair: [i64; 2]| Vec2::from(pair.map(|at| at as f32));
        self.cell_size = pixels(size);
        self.side = (2 * pitch[axis] - size[axis]) as f32;
        let extent = pixels(self.cells.size) * pixels(pitch) + pixels(overhang);
        self.bounds = Rect::at(pixels(self.cells.min) * pixels(pitch), extent);
    }

    pub(super) fn lattice(&self, offset: Vec2) -> Lattice {
        match self.arrangement {
            Arrangement::Oblique => {
                Lattice::oblique(self.origin + offset, self.cell_size, self.skew)
            }
            other => Lattice::new(other, self.origin + offset, self.cell_size, self.side),
        }
    }

    /// The box that a tile stands in, from the top-left corner of the box around its cell.
    pub(super) fn tile_box(&self) -> Rect {
        let [x, y] = self.skew.map(|pixels| f32::from(pixels) * 0.5);
        Rect::at(Vec2::new(x, self.cell_size.y - y - self.tile_size.y), self.tile_size)
    }

    /// Sorts cells of the level as `in_draw_order` visits them.
    pub(super) fn draw_rank(&self, [x, y]: [i32; 2]) -> [i32; 3] {
        let directed = |at: i32, reversed: bool| if reversed { -at } else { at };
        match self.arrangement {
            Arrangement::Isometric => [x + y, x, 0],
            Arrangement::OddColumns => [y, x & 1, x],
            Arrangement::EvenColumns => [y, !x & 1, x],
            _ => [directed(y, self.reversed[0]), directed(x, self.reversed[1]), 0],
        }
    }

    /// Whether rows are drawn from the top, and each from the left.
    pub(super) fn is_in_reading_order(&self) -> bool {
        self.reversed == [false; 2]
    }

    /// Visits the cells in these columns and rows of the level, back to front.
    pub(super) fn in_draw_order(
        &self,
        columns: Range<i32>,
        rows: Range<i32>,
        mut visit: impl FnMut(i32, i32),
    ) {
        match self.arrangement {
            Arrangement::Isometric => {
                for sum in columns.start + rows.start..columns.end + rows.end - 1 {
                    for x in
                        columns.start.max(sum - rows.end + 1)..columns.end.min(sum - rows.start + 1)
                    {
                        visit(x, sum - x);
                    }
                }
            }
            Arrangement::OddColumns | Arrangement::EvenColumns => {
                let upper = i32::from(self.arrangement == Arrangement::EvenColumns);
                for y in rows {
                    for parity in [upper, 1 - upper] {
                        columns.clone().filter(|x| x & 1 == parity).for_each(|x| visit(x, y));
                    }
                }
            }
            _ => {
                let pick = |range: &Range<i32>, at: i32, reversed: bool| {
                    if reversed { range.start + range.end - 1 - at } else { at }
                };
                for y in rows.clone().map(|y| pick(&rows, y, self.reversed[0])) {
                    for x in columns.clone() {
                        visit(pick(&columns, x, self.reversed[1]), y);
                    }
                }
            }
        }
    }
}

/// Since 1.10.1, Tiled sizes a hexagon as its side and two whole slants. Before, and in the snapshots
/// that were named by their date, it made the size even. The two differ if the side is odd.
fn has_whole_slants(version: &str) -> bool {
    let numbers: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
    numbers.is_empty() || (&[1, 10, 1][..]..&[2000][..]).contains(&&*numbers)
}
