//! From pixels with y down to an engine's units and axes.

use crate::{Rect, Vec2};

/// Converts from the pack's pixels, y down, to an engine's units and axes.
///
/// Y is flipped about the origin of whichever space the input is in. So levels that touch still
/// touch, and a level's position and the points inside it convert separately and then add up.
///
/// ```
/// use levelpack::{Rect, Units};
///
/// let metres = Units::y_up(16.0);
/// assert_eq!(metres.rect(Rect::new(16.0, 32.0, 48.0, 16.0)), Rect::new(1.0, -3.0, 3.0, 1.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    pixels_per_unit: Vec2,
}

impl Units {
    /// For an engine whose y points up.
    pub const fn y_up(pixels_per_unit: f32) -> Self {
        Self { pixels_per_unit: Vec2::new(pixels_per_unit, -pixels_per_unit) }
    }

    /// For an engine whose y points down.
    pub const fn y_down(pixels_per_unit: f32) -> Self {
        Self { pixels_per_unit: Vec2::new(pixels_per_unit, pixels_per_unit) }
    }

    pub(crate) fn flips_y(self) -> bool {
        self.pixels_per_unit.y < 0.0
    }

    /// Converts a point or a displacement.
    pub fn point(self, pixels: Vec2) -> Vec2 {
        Vec2::new(pixels.x / self.pixels_per_unit.x, pixels.y / self.pixels_per_unit.y)
    }

    /// Converts a point back, to ask the pack about it.
    pub fn to_pixels(self, point: Vec2) -> Vec2 {
        point * self.pixels_per_unit
    }

    /// Converts a rectangle. With y up, its `x` and `y` are then the bottom-left corner.
    pub fn rect(self, rect: Rect) -> Rect {
        Rect::around([self.point(rect.min()), self.point(rect.max())])
    }

    /// Converts an outline, polygon or chain. Flipping y reverses the order, so that an outer loop
    /// keeps its positive area: with y up it runs counter-clockwise, as Box2D expects.
    pub fn outline<I>(self, points: I) -> impl Iterator<Item = Vec2>
    where
        I: IntoIterator<Item: core::borrow::Borrow<Vec2>, IntoIter: DoubleEndedIterator>,
    {
        let mut points = points.into_iter();
        core::iter::from_fn(move || {
            let next = if self.flips_y() { points.next_back() } else { points.next() };
            next.map(|point| self.point(*core::borrow::Borrow::borrow(&point)))
        })
    }
}
