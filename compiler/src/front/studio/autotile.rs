//! Which of its material's tiles a cell shows.
//!
//! A mask has a bit for each direction in which a block joins its neighbour, clockwise from north.
//! Tiles are numbered as in the editor's standard atlas: the 47 masks in order, then the slopes.

/// The step in columns and rows for each bit of a mask.
const STEPS: [[isize; 2]; 8] =
    [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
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
    let mut mask = 0;
    for (bit, [right, down]) in (0..).zip(STEPS) {
        let (x, y) = (column.wrapping_add_signed(right), row.wrapping_add_signed(down));
        let reaches_back = |shape: u8| REACH[usize::from(shape)] >> (bit ^ 4) & 1 != 0;
        let joins = x >= columns || y >= rows || kin(y * columns + x).is_some_and(reaches_back);
        mask |= usize::from(joins) << bit;
    }
    TILE_OF_MASK[mask].into()
}
