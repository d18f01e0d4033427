//! The rules that pick tiles from values. Expected tiles are the editors' own.

mod damage;
mod masks;
mod patterns;
mod terrain;

use levelpack::rules::{Changes, RuleTile, Rules};
use levelpack::{Cell, Layer};

const EVERYWHERE: [Cell; 2] = [Cell::new(0, 0), Cell::new(i32::MAX, i32::MAX)];

/// What each cell that does not keep its saved tiles draws.
fn redrawn(rules: &Rules, layer: Layer, changes: &impl Changes) -> Vec<(Cell, Vec<RuleTile>)> {
    let mut cells = Vec::new();
    rules.draw(layer, EVERYWHERE, changes, &mut Default::default(), |cell, tiles| {
        cells.extend(tiles.map(|tiles| (cell, tiles.to_vec())));
    });
    cells
}

/// Changes that set these cells.
fn setting(cells: &[([i32; 2], u32)]) -> impl Changes {
    |cell: Cell| cells.iter().find(|(own, _)| *own == [cell.x, cell.y]).map(|&(_, value)| value)
}

/// The tileset's name and the id of a tile.
fn named<'a>(level: &'a levelpack::Level, mut number: u32) -> (&'a str, u32) {
    for tileset in level.definitions().tilesets() {
        match number.checked_sub(tileset.tile_count()) {
            Some(rest) => number = rest,
            None => return (tileset.name(), number),
        }
    }
    panic!("no tileset has the tile")
}
