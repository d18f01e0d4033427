//! Why an edit was not made.

use core::fmt;

use crate::Cell;

/// Why an edit was not made. The level is then as it was.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditError {
    /// The level has no such layer.
    NoSuchLayer,
    /// The layer does not have this cell.
    OutsideLayer(Cell),
    /// The layer has neither a grid nor terrain, so its cells take no values.
    NoValues,
    /// The tileset has no tile with this id.
    NoSuchTile(u32),
    /// The pack has format 1, which does not say how to draw a tile.
    OldPack,
    /// The pack is damaged: the layer's grid does not have the size that the layer claims.
    DamagedPack,
    /// A blank level cannot have this size, or `fill` was given too many cells.
    WrongSize,
    /// The saved edits are damaged, or are not saved edits.
    Damaged,
    /// The saved edits are those of another level.
    OtherLevel,
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchLayer => f.write_str("the level has no such layer"),
            Self::OutsideLayer(Cell { x, y }) => write!(f, "cell ({x}, {y}) is outside the layer"),
            Self::NoValues => f.write_str("the layer's cells take no values; set a tile instead"),
            Self::NoSuchTile(id) => write!(f, "the tileset has no tile {id}"),
            Self::OldPack => f.write_str("a pack of format 1 cannot be edited; build it again"),
            Self::DamagedPack => f.write_str("the layer is damaged; build the pack again"),
            Self::WrongSize => f.write_str(
                "a level's sides are from 1 to 1,048,576 pixels, and a layer or a fill has at most 2^26 cells",
            ),
            Self::Damaged => f.write_str("the saved edits are damaged"),
            Self::OtherLevel => f.write_str("the saved edits are those of another level"),
        }
    }
}

// `main` and `unwrap` print errors through `Debug`.
impl fmt::Debug for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for EditError {}
