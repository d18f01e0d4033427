//! The one thing that a pack draws.

use crate::math::lesser;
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
    /// Bit 0 is `flip_x`, bit 1 `flip_y` and bit 2 `transpose`.
    #[inline]
    pub(crate) fn from_bits(bits: u8) -> Self {
        Self { flip_x: bits & 1 != 0, flip_y: bits & 2 != 0, transpose: bits & 4 != 0 }
    }

    #[inline]
    pub(crate) fn bits(self) -> u8 {
        u8::from(self.flip_x) | u8::from(self.flip_y) << 1 | u8::from(self.transpose) << 2
    }

    /// The point of the picture that shows at a point of the rectangle, both from 0 to 1.
    #[inline]
    pub fn source_point(self, point: Vec2) -> Vec2 {
        self.swapped(self.flipped(point, Vec2::ONE))
    }

    /// Where `part` of `picture` goes when the picture is laid on `target`.
    #[inline(never)]
    fn lay(self, part: Rect, picture: Rect, target: Rect) -> Rect {
        let (whole, size) = (self.swapped(picture.size()), self.swapped(part.size()));
        let corner = self.flipped(self.swapped(part.min() - picture.min()), whole - size);
        let scale = Vec2::new(target.width / whole.x, target.height / whole.y);
        Rect::at(target.min() + corner * scale, size * scale)
    }

    /// The orientation that lays the result back as the picture was.
    fn undone(self) -> Self {
        if self.transpose {
            Self { flip_x: self.flip_y, flip_y: self.flip_x, ..self }
        } else {
            self
        }
    }

    #[inline]
    fn flipped(self, point: Vec2, size: Vec2) -> Vec2 {
        let x = if self.flip_x { size.x - point.x } else { point.x };
        Vec2::new(x, if self.flip_y { size.y - point.y } else { point.y })
    }

    #[inline]
    fn swapped(self, point: Vec2) -> Vec2 {
        if self.transpose { Vec2::new(point.y, point.x) } else { point }
    }
}

impl Quad {
    #[doc(hidden)]
    #[inline]
    pub fn new(rect: Rect, source: PixelRect, color: Color, orientation: Orientation) -> Self {
        Self { rect, source, color, bits: orientation.bits().into() }
    }

    /// The bits of a quad that a tile's style stores: the orientation, and the tile's own opacity.
    #[doc(hidden)]
    #[inline]
    pub fn style_bits(orientation: Orientation, alpha: u8) -> u16 {
        let plain = Self::new(Rect::default(), PixelRect::default(), Color::WHITE, orientation);
        plain.bits as u16 | u16::from(alpha) << ALPHA_SHIFT
    }

    /// The quad of a placed tile, still without a source. A coloured square has the number `NONE`.
    #[inline]
    pub(crate) fn of_tile(rect: Rect, color: Color, style_bits: u16, number: u32) -> Self {
        let bits = u32::from(style_bits) | number.wrapping_add(1) << NUMBER_SHIFT;
        Self { rect, source: PixelRect::default(), color, bits }
    }

    /// Where a part of its source is drawn.
    pub(crate) fn place_of(&self, part: PixelRect) -> Rect {
        self.orientation().lay(part.into(), self.source.into(), self.rect)
    }

    /// Cuts away what lies outside `clip`. `None` if nothing is left.
    pub(crate) fn cut_to(&mut self, clip: &Rect) -> Option<()> {
        if !clip.holds(self.rect) {
            let rect = self.rect.intersection(*clip)?;
            let shown = self.orientation().undone().lay(rect, self.rect, self.source.into());
            let nearest = |pixels: f32| (pixels + 0.5) as u16;
            let (x, y) = (nearest(shown.x), nearest(shown.y));
            let (width, height) = (nearest(shown.width), nearest(shown.height));
            (self.rect, self.source) = (rect, PixelRect { x, y, width, height });
        }
        Some(())
    }

    /// The quad, shrunk about its middle to the proportions of its source.
    pub(crate) fn fitted(self) -> Self {
        let own = self.orientation().swapped(Rect::from(self.source).size());
        let size = own * lesser(self.rect.width / own.x, self.rect.height / own.y);
        Self { rect: Rect::at(self.rect.center() - size * 0.5, size), ..self }
    }

    /// How the source is laid on the rectangle.
    #[inline]
    pub fn orientation(&self) -> Orientation {
        Orientation::from_bits(self.bits as u8)
    }

    pub(crate) fn tile_number(&self) -> Option<u32> {
        (self.bits >> NUMBER_SHIFT).checked_sub(1)
    }

    pub(crate) fn tile_alpha(&self) -> u8 {
        (self.bits >> ALPHA_SHIFT) as u8
    }
}
