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

fn nearest_pixels(rect: Rect) -> PixelRect {
    let [x, y, width, height] =
        [rect.x, rect.y, rect.width, rect.height].map(|pixels| (pixels + 0.5) as u16);
    PixelRect { x, y, width, height }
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

    /// The part of the quad that shows `part` of its source, if it shows any of that.
    pub(crate) fn showing(self, part: Rect) -> Option<Self> {
        let (whole, orientation) = (Rect::from(self.source), self.orientation());
        let part = whole.intersection(part)?;
        let size = orientation.swapped(whole.size());
        let scale = Vec2::new(self.rect.width / size.x, self.rect.height / size.y);
        let drawn = [part.min(), part.max()].map(|corner| {
            let from_corner = orientation.flipped(orientation.swapped(corner - whole.min()), size);
            self.rect.min() + from_corner * scale
        });
        Some(Self { rect: Rect::around(drawn), source: nearest_pixels(part), ..self })
    }

    /// The part of the quad that lies inside `clip`, if there is any.
    pub(crate) fn cut_to(self, clip: Rect) -> Option<Self> {
        if clip.holds(self.rect) {
            return Some(self);
        }
        let (rect, source) = (self.rect.intersection(clip)?, Rect::from(self.source));
        let shown = [rect.min(), rect.max()].map(|corner| {
            let Vec2 { x, y } = corner - self.rect.min();
            let fraction = Vec2::new(x / self.rect.width, y / self.rect.height);
            source.min() + self.orientation().source_point(fraction) * source.size()
        });
        Some(Self { rect, source: nearest_pixels(Rect::around(shown)), ..self })
    }

    /// The quad, shrunk about its middle to the proportions of its source.
    pub(crate) fn fitted(self) -> Self {
        let own = self.orientation().swapped(Rect::from(self.source).size());
        let size = own * (self.rect.width / own.x).min(self.rect.height / own.y);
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
