//! How a layer draws whatever tile is put in it. The compiler follows this for the saved tiles, and
//! an edit for new ones.

use crate::{Color, Rect, Vec2};

plain! {
    /// What all the tiles of a layer share. Layers that are alike share one.
    pub struct Brush {
        /// Some of the `Brush::` constants.
        pub flags: u32,
        /// Where a tile is drawn, from its cell's corner.
        pub rect: Rect,
        /// Moves a tile on each axis that it is flipped on.
        pub flip_shift: Vec2,
        pub tint: Color,
        pub clip: Rect,
    }

    /// What a tileset says about drawing its tiles.
    pub struct TileLook {
        /// Some of the `TileLook::` constants.
        pub flags: u32,
        pub offset: Vec2,
    }
}

impl Brush {
    /// A tile stands on the bottom-left corner of `rect`, as its tileset's [`TileLook`] says.
    pub const STANDING: u32 = 1;
    /// Tiles and squares are cut to `clip`.
    pub const CLIPS: u32 = 2;
    /// Each cell is drawn as a square in its value's colour.
    pub const SHOWS_GRID: u32 = 4;
    /// The layer is drawn in the order of feet.
    pub const Y_SORTED: u32 = 8;

    pub(crate) fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// A colour under a tint and an opacity.
    pub fn shade(color: Color, tint: Color, opacity: f32) -> Color {
        let times = |own: u8, tint: u8, more: f32| {
            (f32::from(own) * f32::from(tint) / 255.0 * more + 0.5) as u8
        };
        let [r, g, b] = [(color.r, tint.r), (color.g, tint.g), (color.b, tint.b)]
            .map(|(own, tint)| times(own, tint, 1.0));
        Color { r, g, b, a: times(color.a, tint.a, opacity) }
    }
}

impl TileLook {
    /// A tile in a layer takes the size of its cell rather than its own.
    pub const FILLS_CELL: u32 = 1;
    /// A picture keeps its proportions in a box of other ones.
    pub const KEEPS_ASPECT: u32 = 2;

    /// The box for a picture of `size` that stands on the bottom-left corner of `cell`.
    pub fn box_on(&self, cell: Rect, size: Vec2) -> Rect {
        let size = if self.flags & Self::FILLS_CELL != 0 { cell.size() } else { size };
        Rect::at(Vec2::new(cell.x, cell.max().y - size.y), size)
    }

    /// Where a picture of `size` is drawn in a box. If it keeps its proportions, this also gives the
    /// size that the frames of an animation are fitted in.
    pub fn place(&self, size: Vec2, within: Rect, transpose: bool) -> (Rect, Option<Vec2>) {
        let keeps_aspect = self.flags & Self::KEEPS_ASPECT != 0;
        let mut scale = Vec2::new(within.width / size.x.max(1.0), within.height / size.y.max(1.0));
        let (mut drawn, mut frames) = (within.size(), within.size());
        if keeps_aspect {
            scale = Vec2::ONE * scale.x.min(scale.y);
            drawn = size * scale;
        }
        let margin = (within.size() - drawn) * 0.5;
        let mut corner = within.min() + margin;
        if transpose {
            // The swapped box keeps its bottom-left corner.
            corner = Vec2::new(within.x + margin.y, within.max().y - within.width + margin.x);
            [drawn, frames] = [drawn, frames].map(|size| Vec2::new(size.y, size.x));
        }
        (Rect::at(corner + self.offset * scale, drawn), keeps_aspect.then_some(frames))
    }
}
