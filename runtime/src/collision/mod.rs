//! Merged collision shapes, their outlines, and queries over them.

mod cast;
mod group;
mod shape;

pub use cast::Hit;
pub use group::{Body, Chain, CollisionKind, Group, StoredChain, StoredGroup};
pub use shape::{Form, Shape, StoredForm, StoredShape};

use crate::format::{Span, row};
use crate::level::Scope;
use crate::{Rect, Vec2};

section! {
    b"COLL" => pub struct CollisionSection {
        groups: [StoredGroup],
        shapes: [StoredShape],
        /// Spans of the points.
        outlines: [Span],
        chains: [StoredChain],
        points: [Vec2],
    }
}

/// A level's collision, in level pixels. A [`Stage`](crate::Stage) has the same queries in world
/// pixels, over several levels.
///
/// Each query takes a filter that says which shapes count, such as [`Shape::blocks`].
#[derive(Clone, Copy)]
pub struct Collision<'a> {
    pub(crate) scope: Scope<'a>,
    /// The level's top-left corner in the space of the queries.
    pub(crate) origin: Vec2,
}

impl<'a> Collision<'a> {
    /// The shapes, grouped by layer and kind.
    pub fn groups(self) -> impl ExactSizeIterator<Item = Group<'a>> + Clone {
        let scope = self.scope;
        scope.level.collision.groups.iter().map(move |stored| Group { scope, stored })
    }

    /// The shapes that hold a point. A rectangle's right and bottom edges are outside it.
    #[inline]
    pub fn at(
        self,
        point: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> impl Iterator<Item = Shape<'a>> {
        let local = point - self.origin;
        self.touching(Rect::at(point, Vec2::ZERO), move |shape| {
            (shape.stored_form() == StoredForm::Polygon || shape.stored.bounds.contains(local))
                && filter(shape)
        })
    }

    /// The shapes that overlap a box or meet its edge, each once. A one-way platform counts by its
    /// rectangle.
    #[inline]
    pub fn touching(
        self,
        area: Rect,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> impl Iterator<Item = Shape<'a>> {
        let (level, area) = (self.scope.level, area.moved(-self.origin));
        let near = level.buckets.touching(area, level.collision.shapes, |shape| shape.bounds);
        near.filter_map(move |stored| self.shape(stored))
            .filter(move |&shape| shape.touches(area) && filter(shape))
    }

    #[inline]
    fn shape(self, stored: &'a StoredShape) -> Option<Shape<'a>> {
        let group = row(self.scope.level.collision.groups, stored.group)?;
        Some(Shape {
            group: Group { scope: self.scope, stored: group },
            stored,
            origin: self.origin,
        })
    }
}
