//! The one thing that a pack draws.

use crate::{Color, PixelRect, Rect, Vec2};

const ALPHA_SHIFT: u32 = 3;
const NUMBER_SHIFT: u32 = 11;
/// Quads have room for tile numbers below this.
pub const MAX_TILE_NUMBER: u32 = u32::MAX >> NUMBER_SHIFT;

plain! {
    /// A rectangle of a texture, drawn on a rectangle of a layer: 32 bytes of instance data.
    ///
    /// | Offset | Vertex format | Content |
    /// |---|---|---|
    /// | 0 | `Float32x4` | `rect` |
    /// | 16 | `Uint16x4` | `source` |
    /// | 24 | `Unorm8x4` | `color` |
    /// | 28 | `Uint32` | Bit 0 `flip_x`, bit 1 `flip_y`, bit 2 `transpose`; the rest is private |
    pub struct Quad {
        /// Where it is drawn, in level pixels, before its [`Draw::transform`](crate::Draw::transform).
        pub rect: Rect,
        /// What is drawn, in texture pixels, before its [`Draw::uv`](crate::Draw::uv).
        pub source: PixelRect,
        /// Multiplies the texture. The layer's opacity is part of it.
        pub color: Color,
        bits: u32,
    }
}

/// One of the eight ways to lay a picture on a rectangle. The axes are swapped first, and then
/// the result is mirrored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orientation {
    /// Left and right change places.
    pub flip_x: bool,
    /// Top and bottom change places.
    pub flip_y: bool,
    /// X and y change places.
    pub transpose: bool,
}

impl Orientation {
    /// The point of the picture that shows at a point of the rectangle, both from 0 to 1.
    #[inline]
    pub fn source_point(self, point: Vec2) -> Vec2 {
        let x = if self.flip_x { 1.0 - point.x } else { point.x };
        let y = if self.flip_y { 1.0 - point.y } else { point.y };
        if self.transpose { Vec2::new(y, x) } else { Vec2::new(x, y) }
    }
}

impl Quad {
    #[doc(hidden)]
    #[inline]
    pub fn new(rect: Rect, source: PixelRect, color: Color, orientation: Orientation) -> Self {
        let Orientation { flip_x, flip_y, transpose } = orientation;
        let bits = u32::from(flip_x) | u32::from(flip_y) << 1 | u32::from(transpose) << 2;
        Self { rect, source, color, bits }
    }

    /// Makes the quad stand for a placed tile, whose number is below `MAX_TILE_NUMBER`.
    #[doc(hidden)]
    #[inline]
    pub fn mark_as_tile(&mut self, number: u32, alpha: u8) {
        self.bits |= number.wrapping_add(1) << NUMBER_SHIFT | u32::from(alpha) << ALPHA_SHIFT;
    }

    /// How the source is laid on the rectangle.
    #[inline]
    pub fn orientation(&self) -> Orientation {
        let bit = |place: u32| self.bits >> place & 1 != 0;
        Orientation { flip_x: bit(0), flip_y: bit(1), transpose: bit(2) }
    }

    pub(crate) fn tile_number(&self) -> Option<u32> {
        (self.bits >> NUMBER_SHIFT).checked_sub(1)
    }

    pub(crate) fn tile_alpha(&self) -> u8 {
        (self.bits >> ALPHA_SHIFT) as u8
    }
}
