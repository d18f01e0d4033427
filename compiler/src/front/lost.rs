//! The warning for a tile that is placed, but that its tileset no longer has.

use crate::diagnostic::{Code, Diagnostic, Place};

pub(super) const HELP: &str = "nothing is drawn for it; pick another tile, or restore the tileset";

pub(super) fn lost_tile(id: i64, tileset: &str, count: usize, place: &Place) -> Diagnostic {
    let message = format!("tile {id} is not in tileset {tileset:?}, which has {count} tiles");
    Diagnostic::warning(Code::LostTile, place, message).help(HELP)
}

/// Names the first cell of a layer that has such a tile, and counts the others.
pub(super) fn cells([x, y]: [i64; 2], others: usize) -> String {
    match others {
        0 => format!("cell ({x}, {y})"),
        _ => format!("cell ({x}, {y}) and {others} more"),
    }
}
