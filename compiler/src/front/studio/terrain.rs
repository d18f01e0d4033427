//! Turns a room's sparse list of cells into tiles and a grid.

use levelpack::{Cell, Rect};

use super::json::{Brush, Cells, Painted};
use super::layers::{self, FOREGROUND};
use super::properties::is_blank;
use super::room::Lowering;
use super::{TILE, autotile};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::model::{Layer, TileNumber, TileStyle, Tiles};

/// A brush that is valid and visible.
#[derive(Clone, Copy)]
struct Paint {
    /// Also tells materials apart.
    first_tile: TileNumber,
    shape: u8,
    value: u32,
}

pub(super) fn cell_place(room: &Place, layer: i32, [x, y]: [i32; 2]) -> Place {
    let list = if layer == FOREGROUND { "foreground" } else { "background" };
    room.at(format_args!("{list} cell ({x}, {y})"))
}

impl Lowering<'_> {
    pub(super) fn terrain(&mut self, cells: Cells, number: i32, layer: &mut Layer, room: &Place) {
        let size @ [columns, rows] = layer.cells.map(|count| count as usize);
        if cells.painted.is_empty() {
            layer.grid = (number == FOREGROUND).then(|| vec![0; columns * rows]);
            return;
        }
        // By what `spread` puts in a cell.
        let mut paints = vec![None];
        for brush in &cells.brushes {
            let paint = self.paint(brush, number);
            let at = |fault| {
                Diagnostic::error(Code::InvalidData, &cell_place(room, number, brush.first), fault)
            };
            paints.push(self.problems.ok(paint.map_err(at)).flatten());
        }
        let mut grid = self.spread(&cells.painted, size, |cell| cell_place(room, number, cell));
        layer.tiles = Tiles::for_rows(layer.lattice, Cell::default(), size, cells.painted.len());
        drop(cells);

        layer.styles = vec![TileStyle { rect: Rect::new(0.0, 0.0, TILE, TILE), ..<_>::default() }];
        for (row, brushes) in grid.chunks(columns).enumerate() {
            for (column, &brush) in brushes.iter().enumerate() {
                let Some(Paint { first_tile, shape, .. }) = paints[brush as usize] else {
                    continue;
                };
                let kin = |at: usize| {
                    let other = paints[grid[at] as usize]?;
                    (other.first_tile == first_tile).then_some(other.shape)
                };
                let id = autotile::tile(shape, [column, row], size, kin);
                let cell = Cell::new(column as i32, row as i32);
                layer.tiles.push(&layer.lattice, cell, TileNumber(first_tile.0 + id), 0);
            }
        }
        if number == FOREGROUND {
            // Empty cells are not written, so the pages of a sparse room stay untouched.
            for cell in grid.iter_mut().filter(|cell| **cell != 0) {
                *cell = paints[*cell as usize].map_or(0, |paint| paint.value);
            }
            layer.grid = Some(grid);
        }
    }

    /// `None` for a member of a hidden group, which the engine loaders treat as an empty cell.
    fn paint(&self, brush: &Brush, layer: i32) -> Result<Option<Paint>, String> {
        let Ok(shape @ 0..=4) = u8::try_from(brush.shape) else {
            return Err(format!("`shape` is {}, and must be from 0 to 4", brush.shape));
        };
        if is_blank(&brush.material) {
            return Err("`material` is blank".into());
        }
        let is_visible = self.document.shows(brush.group_id.as_deref(), layer)?;
        let first_tile = self.materials.first_tile(&brush.material).filter(|_| is_visible);
        let value = layers::grid_value(&brush.material, shape);
        Ok(first_tile.map(|first_tile| Paint { first_tile, shape, value }))
    }

    /// For each cell from the top row down, one more than its brush's index, or 0.
    fn spread(
        &mut self,
        painted: &[Painted],
        [columns, rows]: [usize; 2],
        place: impl Fn([i32; 2]) -> Place,
    ) -> Vec<u32> {
        let mut grid = vec![0; columns * rows];
        let (mut outside, mut repeated) = (Vec::new(), Vec::new());
        for &Painted { at, brush } in painted {
            let [x, y] = at.map(|at| at.cast_unsigned() as usize);
            if x >= columns || y >= rows {
                outside.push(at);
            } else if std::mem::replace(&mut grid[(rows - 1 - y) * columns + x], brush + 1) != 0 {
                repeated.push(at);
            }
        }
        let is_outside = format!("it is outside the room, which is {columns} by {rows}");
        for (cells, fault) in [(outside, &*is_outside), (repeated, "it is listed twice")] {
            let message = match cells.len() {
                0 => continue,
                1 => fault.to_owned(),
                count => format!("{fault}; so are {} more", count - 1),
            };
            self.problems.push(Diagnostic::error(Code::InvalidData, &place(cells[0]), message));
        }
        grid
    }
}
