//! Which of its material's tiles a cell shows.
//!
//! A mask has a bit for each direction in which a block joins its neighbour, clockwise from north.
//! Tiles are numbered as in the editor's standard atlas: the 47 masks in order, then the slopes.

use levelpack::format::rules::{StoredCellShape, joined_sides};

use crate::model::rules::{Masks, Material, Rules};

/// The directions in which each shape reaches the edge of its cell.
const REACH: [u8; 5] = [0xff, 0b1111_1000, 0b0011_1110, 0b1110_0011, 0b1000_1111];
const BLOCK_TILES: u8 = 47;

/// The tile for each mask, whether or not its corners have been dropped.
const TILE_OF_MASK: [u8; 256] = {
    let (mut tiles, mut mask, mut count) = ([0; 256], 0, 0);
    while mask < 256 {
        let kept = without_loose_corners(mask as u8) as usize;
        if kept == mask {
            tiles[mask] = count;
            count += 1;
        } else {
            tiles[mask] = tiles[kept];
        }
        mask += 1;
    }
    tiles
};

/// A corner counts only between two sides.
const fn without_loose_corners(mask: u8) -> u8 {
    mask & (0b0101_0101 | mask.rotate_left(1) & mask.rotate_right(1))
}

/// The shape and the mask of each tile of a material.
pub(super) fn tiles() -> impl Iterator<Item = (u8, u8)> {
    let masks = (0..=u8::MAX).filter(|&mask| without_loose_corners(mask) == mask);
    masks.map(|mask| (0, mask)).chain((1..=4).map(|shape| (shape, 0)))
}

/// The tile of a cell. `kin` gives the shape of the cell at an index, if it has the same material.
#[inline]
pub(super) fn tile(
    shape: u8,
    [column, row]: [usize; 2],
    [columns, rows]: [usize; 2],
    kin: impl Fn(usize) -> Option<u8>,
) -> u32 {
    if shape != 0 {
        return (BLOCK_TILES - 1 + shape).into();
    }
    let sides_of = |[right, down]: [i32; 2]| {
        let (x, y) =
            (column.wrapping_add_signed(right as isize), row.wrapping_add_signed(down as isize));
        let shape = if x >= columns || y >= rows { Some(0) } else { kin(y * columns + x) };
        shape.map_or(0, |shape| REACH[usize::from(shape)])
    };
    TILE_OF_MASK[usize::from(joined_sides(sides_of))].into()
}

/// The same choice, for a game to make.
pub(super) fn rules(materials: Vec<Material>) -> Rules {
    let shapes = (0..).zip(REACH).map(|(shape, sides): (u8, u8)| StoredCellShape {
        value: u32::from(shape) + 1,
        first_tile: if shape == 0 { 0 } else { (BLOCK_TILES - 1 + shape).into() },
        sides: sides.into(),
    });
    Rules::Masks(Masks { materials, shapes: shapes.collect(), tile_of_mask: &TILE_OF_MASK })
}
