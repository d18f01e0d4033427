//! What is being looked at, and when.

use crate::{Rect, Vec2};

/// A view of a level, in level pixels, or of a [`Stage`](crate::Stage), in world pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) center: Vec2,
    pub(crate) half_size: Vec2,
    /// The unit vector along the top of the screen.
    pub(crate) right: Vec2,
    pub(crate) seconds: f64,
    pub(crate) parallax: bool,
}

impl Camera {
    /// A place holder, until there is a view.
    pub(super) const UNSET: Self = Self {
        center: Vec2::ZERO,
        half_size: Vec2::ZERO,
        right: Vec2::ZERO,
        seconds: 0.0,
        parallax: false,
    };

    /// An upright view of `size` pixels around `center`. To zoom in, make the size smaller.
    pub fn new(center: Vec2, size: Vec2) -> Self {
        let right = Vec2::new(1.0, 0.0);
        Self { center, half_size: size.abs() * 0.5, right, seconds: 0.0, parallax: true }
    }

    /// An upright view of a rectangle.
    pub fn over(rect: Rect) -> Self {
        Self::new(rect.center(), rect.size())
    }

    /// Turns the view clockwise about its centre, by the angle whose `sin_cos()` is given.
    #[must_use]
    pub fn rotated(self, (sin, cos): (f32, f32)) -> Self {
        Self { right: Vec2::new(cos, sin), ..self }
    }

    /// Sets the clock of animated tiles and drifting layers.
    #[must_use]
    pub fn at_time(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// Shows every layer where it was made, as tools do.
    #[must_use]
    pub fn without_parallax(self) -> Self {
        Self { parallax: false, ..self }
    }

    /// The same view, measured from `origin`: pass a level's position to go from world pixels to
    /// that level's.
    #[must_use]
    pub fn relative_to(self, origin: Vec2) -> Self {
        Self { center: self.center - origin, ..self }
    }

    /// The same view in the pixels of a layer that is scaled and then moved.
    #[inline]
    pub(crate) fn seen_from(self, scale: f32, position: Vec2) -> Self {
        let center = (self.center - position) * (1.0 / scale);
        Self { center, half_size: self.half_size * (1.0 / scale), ..self }
    }

    /// The upright rectangle around the view.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub fn bounds(&self) -> Rect {
        let Vec2 { x: cos, y: sin } = self.right.abs();
        let reach = Vec2::new(cos, sin) * self.half_size.x + Vec2::new(sin, cos) * self.half_size.y;
        Rect::at(self.center - reach, reach * 2.0)
    }

    /// Whether a rectangle that touches [`Camera::bounds`] also touches the rotated view.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub(crate) fn reaches(&self, rect: Rect) -> bool {
        let (apart, half) = (rect.center() - self.center, rect.size() * 0.5);
        let within = |axis: Vec2, own: f32| apart.dot(axis).abs() <= own + half.dot(axis.abs());
        let down = Vec2::new(-self.right.y, self.right.x);
        !self.is_rotated() || within(self.right, self.half_size.x) && within(down, self.half_size.y)
    }

    #[inline]
    pub(crate) fn is_rotated(&self) -> bool {
        self.right.y != 0.0
    }
}
