//! One convex piece of collision.

use super::{Collision, CollisionKind, Group, Points};
use crate::format::{NONE, Span};
use crate::{Cell, Entity, Id, LayerKind, Pose, Rect, Vec2};

coded! {
    pub enum StoredForm {
        Rect = 0,
        /// A rectangle that is one separate cell.
        Cell = 1,
        Polygon = 2,
        /// A line that blocks from both sides.
        Segment = 3,
        /// A line that blocks from above.
        Top = 4,
    }
}

plain! {
    /// Everything about a shape except its position. Shapes that look alike share one figure.
    pub struct StoredFigure {
        pub bounds: Rect,
        pub group: u32,
        pub form: u32,
        /// The corners. In the table, they are followed by one outward unit normal for each edge.
        pub points: Span,
    }
}

impl StoredFigure {
    /// The bounds of a shape that has this figure. `steps` is the shape's stored box, and `step` is
    /// the size of one step in pixels.
    #[inline]
    pub fn bounds_at(&self, steps: [u16; 4], step: Vec2) -> Rect {
        let pixels = |x: u16, y: u16| Vec2::new(x.into(), y.into()) * step;
        let ([x, y, width, height], own) = (steps, self.bounds);
        Rect::at(own.min() + pixels(x, y), own.size() + pixels(width, height))
    }
}

/// A figure at its place in the level.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    /// The shape's number in its level, or `NONE` if an edit made it.
    pub(crate) number: u32,
    pub(crate) figure: &'a StoredFigure,
    /// The table that has the figure's points.
    pub(crate) points: &'a [Vec2],
    /// What is added to the figure's points.
    pub(crate) offset: Vec2,
    pub(crate) bounds: Rect,
}

impl<'a> Piece<'a> {
    /// A figure that is at its place already.
    #[inline]
    pub(crate) fn whole(figure: &'a StoredFigure, points: &'a [Vec2], number: u32) -> Self {
        Self { number, figure, points, offset: Vec2::ZERO, bounds: figure.bounds }
    }

    #[inline]
    pub(crate) fn corners_and_normals(self) -> (&'a [Vec2], &'a [Vec2]) {
        let corners = self.figure.points;
        let normals = Span { start: corners.start.wrapping_add(corners.len), ..corners };
        (corners.of(self.points), normals.of(self.points))
    }

    #[inline]
    pub(super) fn form(self) -> StoredForm {
        StoredForm::from_code(self.figure.form)
    }

    /// Each edge's outward normal, and how far along that normal the edge lies.
    #[inline]
    pub(super) fn planes(self) -> impl Iterator<Item = (Vec2, f32)> {
        let (corners, normals) = self.corners_and_normals();
        corners
            .iter()
            .zip(normals)
            .map(move |(&corner, &normal)| (normal, (corner + self.offset).dot(normal)))
    }

    /// Whether the piece touches `area`, which is in level pixels. The caller has already found
    /// that `area` touches the piece's bounds.
    #[inline]
    pub(super) fn touches(self, area: Rect) -> bool {
        match self.form() {
            StoredForm::Rect | StoredForm::Cell => true,
            StoredForm::Polygon | StoredForm::Segment => {
                let (center, half) = (area.center(), area.size() * 0.5);
                // Normals are rounded, so a box on a slope would otherwise touch it only by luck.
                let slack = super::cast::SKIN / 4.0;
                self.planes().all(|(normal, distance)| {
                    center.dot(normal) - half.dot(normal.abs()) <= distance + slack
                })
            }
            _ => false,
        }
    }
}

/// The geometry of a [`Shape`], in the space of the query that found it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form<'a> {
    /// An upright rectangle.
    Rect(Rect),
    /// A convex polygon.
    Polygon(Points<'a>),
    /// The top of a one-way platform, or a segment of an open line.
    Edge([Vec2; 2]),
}

/// One convex piece of a [`Group`]. Two are equal if they are the same piece of one open level,
/// even in different [placements](Shape::placement).
///
/// Its methods answer in the space of the query that found it. Its group and its entity answer in the
/// pixels of their level, which [`Shape::pose`] converts.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub(super) collision: Collision<'a>,
    pub(super) piece: Piece<'a>,
}

impl<'a> Shape<'a> {
    /// The group that it belongs to.
    #[inline]
    pub fn group(self) -> Group<'a> {
        self.collision.group(self.piece.figure.group)
    }

    /// The entity that it belongs to. Walls made of cells, tiles or scenery belong to none.
    pub fn entity(self) -> Option<Entity<'a>> {
        self.collision.scope.entity(self.collision.tables().owners.owner_of(self.piece.number)?)
    }

    /// The id of its level.
    pub fn level(self) -> Id {
        self.collision.scope.level.stored.id
    }

    /// The index of its level in the list of the [`Stage`](crate::Stage) that found it, or else 0.
    pub fn placement(self) -> usize {
        self.collision.placement
    }

    /// Takes its level's pixels to the space of the query that found it.
    pub fn pose(self) -> Pose {
        self.collision.pose
    }

    /// What it does to a body.
    #[inline]
    pub fn kind(self) -> CollisionKind {
        self.group().kind()
    }

    /// Whether it stops a body: it is solid or one-way. This is the usual filter for casts.
    #[inline]
    pub fn blocks(self) -> bool {
        matches!(self.kind(), CollisionKind::Solid | CollisionKind::OneWay)
    }

    /// The rectangle around it.
    #[inline]
    pub fn bounds(self) -> Rect {
        self.pose().rect(self.piece.bounds)
    }

    /// Its geometry.
    pub fn form(self) -> Form<'a> {
        let (pose, corners) = (self.pose(), self.corners());
        match (
            self.piece.form(),
            corners.edges().next().map(|ends| ends.map(|end| pose.point(end))),
        ) {
            (StoredForm::Rect | StoredForm::Cell, _) => Form::Rect(self.bounds()),
            (StoredForm::Top, Some([from, to])) if pose.mirror().x => Form::Edge([to, from]),
            (StoredForm::Segment | StoredForm::Top, Some(ends)) => Form::Edge(ends),
            _ => Form::Polygon(corners.posed(pose)),
        }
    }

    /// Its cell, if its group keeps cells separate.
    pub fn cell(self) -> Option<Cell> {
        let group = Some(self.group()).filter(|group| group.is_separate())?;
        let layer = group.layer().filter(|layer| layer.kind() != LayerKind::Entities)?;
        // A polygon is the diamond or the hexagon of a cell.
        let is_cell = matches!(self.piece.form(), StoredForm::Cell | StoredForm::Polygon);
        is_cell.then(|| layer.lattice().cell_at(self.piece.bounds.center()))
    }

    pub(super) fn corners(self) -> Points<'a> {
        Points::moved(self.piece.corners_and_normals().0, self.piece.offset)
    }
}

impl PartialEq for Shape<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (own, theirs) = (self.piece, other.piece);
        core::ptr::eq(self.collision.scope.level.stored, other.collision.scope.level.stored)
            && own.number == theirs.number
            && (own.number != NONE
                || own.figure.group == theirs.figure.group && self.form() == other.form())
    }
}

debug_as!(Shape, form);
