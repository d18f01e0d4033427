//! Points, rectangles, colours and transforms.

use core::fmt;
use core::ops::{Add, AddAssign, Mul, Neg, Sub};

plain! {
    /// A point, size or direction.
    pub struct Vec2 {
        /// To the right.
        pub x: f32,
        /// Downwards.
        pub y: f32,
    }

    /// An upright rectangle.
    pub struct Rect {
        /// The least x.
        pub x: f32,
        /// The least y.
        pub y: f32,
        /// The extent along x.
        pub width: f32,
        /// The extent along y.
        pub height: f32,
    }

    /// A rectangle of an image, in whole pixels from its top-left corner.
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct PixelRect {
        /// The left edge.
        pub x: u16,
        /// The top edge.
        pub y: u16,
        /// The width.
        pub width: u16,
        /// The height.
        pub height: u16,
    }

    /// A cell of a layer, counted from its top-left one.
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct Cell {
        /// The column.
        pub x: i32,
        /// The row.
        pub y: i32,
    }

    /// An sRGB colour with straight alpha. It prints as `#rrggbbaa`.
    #[derive(Eq, Hash)]
    pub struct Color {
        /// Red.
        pub r: u8,
        /// Green.
        pub g: u8,
        /// Blue.
        pub b: u8,
        /// Opacity.
        pub a: u8,
    }

    /// Takes a point `p` to `x_axis * p.x + y_axis * p.y + translation`.
    pub struct Affine {
        /// Where one step along x goes.
        pub x_axis: Vec2,
        /// Where one step along y goes.
        pub y_axis: Vec2,
        /// Where the origin goes.
        pub translation: Vec2,
    }
}

/// Rounds down, saturating. `f32::floor` needs `std`.
#[inline]
pub fn floor(value: f32) -> i32 {
    let truncated = value as i32;
    truncated - i32::from((truncated as f32 > value) & (truncated > i32::MIN))
}

/// The smaller number, or `a` if either is NaN. `f32::min` takes three times the code, to pass over a
/// NaN on either side.
#[inline]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The larger number, or `a` if either is NaN.
#[inline]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);
    /// One on both axes.
    pub const ONE: Self = Self::new(1.0, 1.0);

    /// A vector from its components.
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The smaller of each component. Where either is NaN, the result has this one's.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(lesser(self.x, other.x), lesser(self.y, other.y))
    }

    /// The larger of each component. Where either is NaN, the result has this one's.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(greater(self.x, other.x), greater(self.y, other.y))
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }
}

macro_rules! componentwise {
    ($($trait:ident $method:ident $operator:tt,)*) => {$(
        impl $trait for Vec2 {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x $operator other.x, self.y $operator other.y)
            }
        }
    )*};
}
componentwise!(Add add +, Sub sub -, Mul mul *,);

impl Mul<f32> for Vec2 {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl From<[f32; 2]> for Vec2 {
    #[inline]
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f32; 2] {
    #[inline]
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

impl Rect {
    /// A rectangle from its top-left corner and size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// The same, from two vectors.
    #[inline]
    pub const fn at(corner: Vec2, size: Vec2) -> Self {
        Self::new(corner.x, corner.y, size.x, size.y)
    }

    /// The smallest rectangle around some points, or an empty one at the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let bounds = points.into_iter().map(|point| (point, point));
        let (min, max) = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        Self::at(min, max - min)
    }

    /// The corner with the least x and y.
    #[inline]
    pub const fn min(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    /// The corner with the greatest x and y.
    #[inline]
    pub const fn max(self) -> Vec2 {
        Vec2::new(self.x + self.width, self.y + self.height)
    }

    /// The width and height.
    #[inline]
    pub const fn size(self) -> Vec2 {
        Vec2::new(self.width, self.height)
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        self.min() + self.size() * 0.5
    }

    /// Top-left, top-right, bottom-right and bottom-left.
    #[inline]
    pub const fn corners(self) -> [Vec2; 4] {
        let (min, max) = (self.min(), self.max());
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }

    /// The same rectangle, moved.
    #[inline]
    #[must_use]
    pub fn moved(self, by: Vec2) -> Self {
        Self::at(self.min() + by, self.size())
    }

    /// Whether all of `inner` lies in it.
    #[inline]
    pub(crate) fn holds(self, inner: Self) -> bool {
        let (end, inner_end) = (self.max(), inner.max());
        self.x <= inner.x && self.y <= inner.y && inner_end.x <= end.x && inner_end.y <= end.y
    }

    /// Whether the point is inside. The right and bottom edges are outside.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        let max = self.max();
        self.x <= point.x && point.x < max.x && self.y <= point.y && point.y < max.y
    }

    /// Whether the two overlap, or meet at an edge or corner.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        let (max, other_max) = (self.max(), other.max());
        (self.x <= other_max.x) & (other.x <= max.x) & (self.y <= other_max.y) & (other.y <= max.y)
    }

    /// The area that the two share, if there is any.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let min = self.min().max(other.min());
        let size = self.max().min(other.max()) - min;
        (size.x > 0.0 && size.y > 0.0).then_some(Self::at(min, size))
    }

    /// The smallest rectangle around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let min = self.min().min(other.min());
        Self::at(min, self.max().max(other.max()) - min)
    }
}

impl From<PixelRect> for Rect {
    #[inline]
    fn from(rect: PixelRect) -> Self {
        Self::new(rect.x.into(), rect.y.into(), rect.width.into(), rect.height.into())
    }
}

impl Cell {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl Color {
    /// Opaque white, which leaves a texture as it is.
    pub const WHITE: Self = Self::new(255, 255, 255, 255);

    /// A colour from its channels.
    pub const fn new(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [u8; 4] {
    #[inline]
    fn from(color: Color) -> Self {
        [color.r, color.g, color.b, color.a]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:08x}", u32::from_be_bytes((*self).into()))
    }
}

impl Affine {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self::scale_then_move(Vec2::ONE, Vec2::ZERO);

    /// Scales about the origin, and then moves.
    #[inline]
    pub const fn scale_then_move(scale: Vec2, translation: Vec2) -> Self {
        Self { x_axis: Vec2::new(scale.x, 0.0), y_axis: Vec2::new(0.0, scale.y), translation }
    }

    /// Turns about `center`, so that the x axis goes to `x_axis`.
    pub(crate) fn turning(x_axis: Vec2, center: Vec2) -> Self {
        let y_axis = Vec2::new(0.0 - x_axis.y, x_axis.x);
        Self { x_axis, y_axis, translation: center - x_axis * center.x - y_axis * center.y }
    }

    /// Where a point goes.
    #[inline]
    pub fn apply(&self, point: Vec2) -> Vec2 {
        self.turn(point) + self.translation
    }

    #[inline]
    pub(crate) fn turn(&self, vector: Vec2) -> Vec2 {
        self.x_axis * vector.x + self.y_axis * vector.y
    }

    /// This transform, followed by `next`.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        let (x_axis, y_axis) = (next.turn(self.x_axis), next.turn(self.y_axis));
        Self { x_axis, y_axis, translation: next.apply(self.translation) }
    }
}
