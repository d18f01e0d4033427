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
pub(crate) use paths::Paths;
pub use paths::{StoredChain, StoredPath};
pub use points::{PathLayout, PointIter, Points};
pub(crate) use shape::Piece;
pub use shape::{Form, Shape, StoredFigure, StoredForm};
pub(crate) use tables::CollisionTables;
pub use tables::{ShapeHead, ShapeSection};

use crate::format::{BucketGrid, NONE, Span, row};
use crate::level::Scope;
use crate::{Layer, Pose, Rect, Vec2};
use tables::{NO_FIGURE, NO_GROUP};

/// A grid of buckets, each of which lists the shapes that overlap it.
pub(crate) trait Index<'a> {
    fn grid(&self) -> &BucketGrid;

    /// Visits the shapes of the buckets from one column to another, some perhaps more than once.
    fn for_each_in(&self, row: u32, columns: [u32; 2], visit: impl FnMut(Piece<'a>));
}

/// Where the shapes, outlines and chains of a group are.
#[derive(Clone, Copy)]
pub(crate) struct Contents<'a> {
    /// The group's record, whose spans say which rows are the group's.
    pub(crate) rows: &'a StoredGroup,
    /// The shapes of an edited layer, which are not in the level's tables.
    pub(crate) figures: Option<&'a [StoredFigure]>,
    pub(crate) paths: Paths<'a>,
}

/// A level's collision, in level pixels. A [`Stage`](crate::Stage) has the same queries in its own
/// pixels, over several levels.
///
/// Each query takes a filter that says which shapes count, such as [`Shape::blocks`].
///
/// In an edited layer, queries find smaller pieces than [`Group::shapes`] lists. Boxes and platform
/// tops are cut about every eight cells, and a long ramp is one triangle for each cell.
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
        #[cfg(feature = "edit")]
        let edited = self.scope.edited_collision().and_then(|edited| edited.groups(self.scope));
        #[cfg(not(feature = "edit"))]
        let edited: Option<&[u32]> = None;
        let count = edited.map_or(self.tables().level_groups.len(), <[u32]>::len);
        (0..count as u32).map(move |at| {
            self.group(edited.and_then(|own| row(own, at)).map_or(at, |&number| number))
        })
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
        let area = self.pose.rect_to_level(area);
        let near = self.near(area).filter(move |piece| piece.touches(area));
        near.map(move |piece| self.shape(piece)).filter(move |&shape| filter(shape))
    }

    #[cfg(not(feature = "edit"))]
    #[inline]
    fn near(self, area: Rect) -> impl Iterator<Item = Piece<'a>> {
        self.tables().touching(area)
    }

    #[cfg(feature = "edit")]
    #[inline(always)]
    fn near(self, area: Rect) -> impl Iterator<Item = Piece<'a>> {
        let mut near = match self.edited() {
            Some(edited) => Err(edited.touching(area)),
            None => Ok(self.tables().touching(area)),
        };
        core::iter::from_fn(move || match &mut near {
            Ok(saved) => saved.next(),
            Err(edited) => edited.next(),
        })
    }

    #[cfg(feature = "edit")]
    #[inline]
    fn edited(self) -> Option<crate::edit::Queries<'a>> {
        self.scope.edited_collision()?.queries(self.scope)
    }

    /// The shapes of the entity in a row of the level's table.
    pub(crate) fn shapes_of(self, entity: u32) -> impl Iterator<Item = Shape<'a>> + Clone {
        self.tables().owners.shapes_of(entity).flat_map(move |shapes| self.shapes(shapes, None))
    }

    /// The shapes with these numbers. They come from `edited` if that is given, and otherwise from
    /// the saved level.
    fn shapes(
        self,
        numbers: Span,
        edited: Option<(&'a [StoredFigure], &'a [Vec2])>,
    ) -> impl ExactSizeIterator<Item = Shape<'a>> + Clone {
        let count = if edited.is_some() { numbers.len } else { self.tables().count(numbers) };
        (0..count).map(move |at| {
            let piece = match edited {
                Some((figures, points)) => {
                    row(figures, numbers.start + at).map(|own| Piece::whole(own, points, NONE))
                }
                None => self.tables().piece(numbers.start + at),
            };
            self.shape(piece.unwrap_or(Piece::whole(&NO_FIGURE, &[], NONE)))
        })
    }

    #[inline]
    fn group(self, number: u32) -> Group<'a> {
        let stored = self.tables().group(number);
        #[cfg(feature = "edit")]
        let stored = stored.or_else(|| self.scope.edited_collision()?.group(number));
        Group { scope: self.scope, stored: stored.unwrap_or(&NO_GROUP) }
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
