//! Merged collision shapes, their outlines, and queries over them.

mod cast;
mod group;
mod owners;
mod paths;
mod points;
mod shape;
mod tables;

pub use cast::Hit;
pub use group::{Body, Chain, CollisionKind, Group, StoredGroup};
pub use owners::{OwnedShapes, OwnerSection};
pub use paths::{StoredChain, StoredPath};
pub use points::{PathLayout, PointIter, Points};
pub use shape::{Form, Shape, StoredFigure, StoredForm};
pub(crate) use tables::CollisionTables;
pub use tables::{ShapeHead, ShapeSection};

use crate::format::Span;
use crate::level::Scope;
use crate::{Layer, Pose, Rect, Vec2};
use shape::Piece;

/// A level's collision, in level pixels. A [`Stage`](crate::Stage) has the same queries in its own
/// pixels, over several levels.
///
/// Each query takes a filter that says which shapes count, such as [`Shape::blocks`].
#[derive(Clone, Copy)]
pub struct Collision<'a> {
    pub(crate) scope: Scope<'a>,
    /// Takes the level's pixels to the space of the queries.
    pub(crate) pose: Pose,
    /// The level's index on its stage.
    pub(crate) placement: usize,
}

impl<'a> Collision<'a> {
    #[inline]
    pub(crate) fn of(scope: Scope<'a>) -> Self {
        Self { scope, pose: Pose::IDENTITY, placement: 0 }
    }

    /// The value of the named layer's grid at a point, or 0 if there is none.
    pub fn grid_value(self, layer: &str, point: Vec2) -> u32 {
        let grid = self.scope.layer_named(layer).and_then(Layer::grid);
        grid.map_or(0, |grid| grid.at(self.pose.to_level(point)))
    }

    /// The shapes, grouped by layer and kind.
    pub fn groups(self) -> impl ExactSizeIterator<Item = Group<'a>> + Clone {
        let scope = self.scope;
        self.tables().level_groups.iter().map(move |stored| Group { scope, stored })
    }

    /// The shapes that hold a point. A rectangle's right and bottom edges are outside it.
    #[inline]
    pub fn at(
        self,
        point: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> impl Iterator<Item = Shape<'a>> {
        let local = self.pose.to_level(point);
        self.touching(Rect::at(point, Vec2::ZERO), move |shape| {
            (shape.piece.form() == StoredForm::Polygon
                || self.pose.holds(shape.piece.bounds, local))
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
        let (tables, area) = (self.tables(), self.pose.rect_to_level(area));
        let near = tables.buckets.touching(area, |item| Some(tables.piece(item)?.bounds));
        near.filter_map(move |item| {
            let piece = tables.piece(item).filter(|piece| piece.touches(area, tables))?;
            Some(self.shape(piece)).filter(|&shape| filter(shape))
        })
    }

    /// The shapes of the entity in a row of the level's table.
    pub(crate) fn shapes_of(self, entity: u32) -> impl Iterator<Item = Shape<'a>> + Clone {
        self.tables().owners.shapes_of(entity).flat_map(move |shapes| self.shapes(shapes))
    }

    fn shapes(self, numbers: Span) -> impl ExactSizeIterator<Item = Shape<'a>> + Clone {
        self.tables().pieces(numbers).map(move |piece| self.shape(piece))
    }

    #[inline]
    fn tables(self) -> &'a CollisionTables<'a> {
        &self.scope.level.collision
    }

    #[inline]
    fn shape(self, piece: Piece<'a>) -> Shape<'a> {
        Shape { collision: self, piece }
    }
}
