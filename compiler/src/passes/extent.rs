//! Rectangles for the passes that handle millions of them.

use levelpack::{Rect, Vec2};

/// A rectangle by its corners. Its numbers have been validated, which makes it quicker than `Rect`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Extent {
    pub(super) min: Vec2,
    pub(super) max: Vec2,
}

impl Extent {
    #[inline]
    pub(super) fn of(rect: Rect) -> Self {
        Self { min: rect.min(), max: rect.max() }
    }

    #[inline]
    pub(super) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(super) fn rect(self) -> Rect {
        Rect::at(self.min, self.max - self.min)
    }

    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        Self { min: other.min.min(self.min), max: other.max.max(self.max) }
    }

    #[inline]
    pub(super) fn holds(self, inner: Self) -> bool {
        (self.min.x <= inner.min.x)
            & (self.min.y <= inner.min.y)
            & (inner.max.x <= self.max.x)
            & (inner.max.y <= self.max.y)
    }
}
