//! Finds the tall things that a layer's tiles make up, so that each is sorted by its base.

use levelpack::Cell;
use rustc_hash::FxHashMap;

use super::planes::Placed;
use crate::model::{Definitions, Layer, Tile};

/// For each tile, how many rows it lies above the lowest tile of its thing.
///
/// Two marked tiles belong to one thing in two cases. One is directly above the other, and its id
/// is not greater. Or they are side by side, as they are in the tileset. So in a column of trees,
/// each crown starts a new tree.
pub(super) fn rises(tiles: &[Placed], layer: &Layer, definitions: &Definitions) -> Vec<u8> {
    let marks = &definitions.layer(layer.definition).tall;
    let mut marked = FxHashMap::<Cell, Vec<usize>>::default();
    let mut order: Vec<_> =
        (0..tiles.len()).filter(|&at| marks.contains_key(&tiles[at].number)).collect();
    order.iter().for_each(|&at| marked.entry(tiles[at].slot).or_default().push(at));

    let flip_of = |tile: Tile| layer.styles[usize::from(tile.style)].orientation.flip_x;
    let is_flipped = Vec::from_iter(layer.tiles.iter().map(flip_of));
    let are_joined = |upper_left: usize, other: usize| {
        let (first, second) = (&tiles[upper_left], &tiles[other]);
        let [(tileset, id), (other_tileset, other_id)] =
            [first, second].map(|tile| definitions.tile(tile.number));
        let columns =
            definitions.tileset(tileset).sheet.as_ref().map_or(u32::MAX, |own| own.columns.max(1));
        let (left, right) = if is_flipped[upper_left] { (other_id, id) } else { (id, other_id) };
        let fits = if first.slot.y == second.slot.y {
            left + 1 == right && right % columns > 0
        } else {
            id <= other_id
        };
        fits && tileset == other_tileset && marks[&first.number] == marks[&second.number]
    };

    // The lowest tiles come first, so each thing is entered at its base.
    order.sort_by_key(|&at| std::cmp::Reverse(tiles[at].slot.y));
    let mut rises = vec![None; tiles.len()];
    for base in order {
        let mut reached = vec![base];
        while let Some(at) = reached.pop() {
            if rises[at].is_some() {
                continue;
            }
            let Cell { x, y } = tiles[at].slot;
            rises[at] = Some(u8::try_from(tiles[base].slot.y - y).unwrap_or(u8::MAX));
            let around = |right: i32, down: i32| {
                marked.get(&Cell::new(x + right, y + down)).into_iter().flatten()
            };
            reached
                .extend(around(1, 0).chain(around(0, 1)).filter(|&&other| are_joined(at, other)));
            reached
                .extend(around(-1, 0).chain(around(0, -1)).filter(|&&other| are_joined(other, at)));
        }
    }
    rises.into_iter().map(Option::unwrap_or_default).collect()
}
