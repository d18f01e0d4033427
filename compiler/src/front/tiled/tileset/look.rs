//! How a tile is drawn in the box that a cell or an object gives it.

use levelpack::format::TileLook;
use levelpack::{Orientation, Rect, Vec2};
use serde::Serialize;

use crate::diagnostic::{Place, Problems};
use crate::front::choice;
use crate::front::tiled::document::Tileset;
use crate::hash;
use crate::model::{TileStyle, as_bytes};

/// A tile's number in a map, under four bits that flip and turn it.
#[derive(Clone, Copy)]
pub(crate) struct Gid(pub(crate) u32);

impl Gid {
    pub(crate) const FLAG_COMBINATIONS: usize = 16;

    /// 0 for an empty cell.
    pub(crate) fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    pub(crate) fn flags(self) -> usize {
        (self.0 >> 28) as usize
    }
}

/// What a tileset says about drawing its tiles.
#[derive(Serialize)]
pub(crate) struct Look {
    #[serde(with = "as_bytes")]
    pub(crate) tiles: TileLook,
    /// The point of a tile object that is at its position. By default the map decides.
    #[serde(serialize_with = "hash::plain_option")]
    pub(crate) pivot: Option<Vec2>,
}

impl Look {
    pub(super) fn new(tileset: &Tileset, place: &Place, problems: &mut Problems) -> Self {
        let at = |x, y| Some(Vec2::new(x, y));
        let pivots = [
            ("unspecified", None),
            ("topleft", at(0.0, 0.0)),
            ("top", at(0.5, 0.0)),
            ("topright", at(1.0, 0.0)),
            ("left", at(0.0, 0.5)),
            ("center", at(0.5, 0.5)),
            ("right", at(1.0, 0.5)),
            ("bottomleft", at(0.0, 1.0)),
            ("bottom", at(0.5, 1.0)),
            ("bottomright", at(1.0, 1.0)),
        ];
        let sizes = [("tile", 0), ("grid", TileLook::FILLS_CELL)];
        let fills = [("stretch", 0), ("preserve-aspect-fit", TileLook::KEEPS_ASPECT)];
        let Tileset { tileoffset, fillmode, tilerendersize, objectalignment, .. } = tileset;
        let flags = choice("fillmode", fillmode.as_deref(), &fills, place, problems)
            | choice("tilerendersize", tilerendersize.as_deref(), &sizes, place, problems);
        Self {
            tiles: TileLook { flags, offset: Vec2::new(tileoffset.x, tileoffset.y) },
            pivot: choice("objectalignment", objectalignment.as_deref(), &pivots, place, problems),
        }
    }

    /// For a picture of `size` in the box `within`.
    pub(crate) fn style(
        &self,
        size: Vec2,
        within: Rect,
        gid: Gid,
        is_hexagonal: bool,
    ) -> TileStyle {
        let [flip_x, flip_y, diagonal, third_turn] = [8, 4, 2, 1].map(|bit| gid.flags() & bit != 0);
        let turns = 60 * u8::from(diagonal) + 120 * u8::from(third_turn);
        let (transpose, rotation) =
            if is_hexagonal { (false, turns.into()) } else { (diagonal, 0.0) };
        let (rect, frame_box) = self.tiles.place(size, within, transpose);
        TileStyle {
            rect,
            orientation: Orientation { flip_x, flip_y, transpose },
            rotation,
            frame_box,
        }
    }
}
