//! One convex piece of collision.

use super::{CollisionKind, Group};
use crate::format::Span;
use crate::{Cell, Id, LayerKind, Rect, Vec2};

coded! {
    pub enum StoredForm {
        Rect = 0,
        /// A rectangle whose `points` hold its cell's column and row.
        Cell = 1,
        Polygon = 2,
        /// A line that blocks from both sides.
        Segment = 3,
        /// A line that blocks from above.
        Top = 4,
    }
}

plain! {
    pub struct StoredShape {
        pub bounds: Rect,
        pub group: u32,
        pub form: u32,
        /// The corners. As many outward unit normals follow them, one for the edge from each.
        pub points: Span,
    }
}

impl StoredShape {
    #[inline]
    pub(super) fn corners<'a>(&self, points: &'a [Vec2]) -> &'a [Vec2] {
        self.points.of(points)
    }

    /// Each edge's outward normal, and how far along that normal the edge lies.
    #[inline]
    pub(super) fn planes(&self, points: &[Vec2]) -> impl Iterator<Item = (Vec2, f32)> {
        let normals =
            Span { start: self.points.start.wrapping_add(self.points.len), ..self.points };
        let edges = self.corners(points).iter().zip(normals.of(points));
        edges.map(|(&corner, &normal)| (normal, corner.dot(normal)))
    }
}

/// The geometry of a [`Shape`], in the pixels of its own level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form<'a> {
    /// An upright rectangle.
    Rect(Rect),
    /// A convex polygon.
    Polygon(&'a [Vec2]),
    /// The top of a one-way platform, or a segment of an open line.
    Edge([Vec2; 2]),
}

/// One convex piece of a [`Group`]. Two are equal if they are the same piece of one open level.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub(super) group: Group<'a>,
    pub(super) stored: &'a StoredShape,
    pub(super) origin: Vec2,
}

impl<'a> Shape<'a> {
    /// The group that it belongs to.
    pub fn group(self) -> Group<'a> {
        self.group
    }

    /// The id of its level.
    pub fn level(self) -> Id {
        self.group.scope.level.stored.id
    }

    /// What it does to a body.
    #[inline]
    pub fn kind(self) -> CollisionKind {
        self.group.kind()
    }

    /// Whether it stops a body: it is solid or one-way. This is the usual filter for casts.
    #[inline]
    pub fn blocks(self) -> bool {
        self.kind() != CollisionKind::Area
    }

    /// The rectangle around it, in the space of the query that found it.
    #[inline]
    pub fn bounds(self) -> Rect {
        self.stored.bounds.moved(self.origin)
    }

    /// Its geometry.
    pub fn form(self) -> Form<'a> {
        match self.stored_form() {
            StoredForm::Rect | StoredForm::Cell => Form::Rect(self.stored.bounds),
            _ => match self.stored.corners(self.points()) {
                &[from, to] => Form::Edge([from, to]),
                corners => Form::Polygon(corners),
            },
        }
    }

    /// Its cell, if its group keeps cells separate.
    pub fn cell(self) -> Option<Cell> {
        let Span { start, len } = self.stored.points;
        match self.stored_form() {
            StoredForm::Cell => Some(Cell::new(start as i32, len as i32)),
            // A diamond or a hexagon.
            StoredForm::Polygon if self.group.is_separate() => {
                let layer = self.group.layer().filter(|own| own.kind() != LayerKind::Entities)?;
                Some(layer.lattice().cell_at(self.stored.bounds.center()))
            }
            _ => None,
        }
    }

    #[inline]
    pub(super) fn stored_form(self) -> StoredForm {
        StoredForm::from_code(self.stored.form)
    }

    #[inline]
    pub(super) fn points(self) -> &'a [Vec2] {
        self.group.scope.level.collision.points
    }

    /// Whether it touches a box, in level pixels, that touches its bounds.
    #[inline]
    pub(super) fn touches(self, area: Rect) -> bool {
        match self.stored_form() {
            StoredForm::Rect | StoredForm::Cell => true,
            StoredForm::Top | StoredForm::Unknown => false,
            StoredForm::Polygon | StoredForm::Segment => {
                let (center, half) = (area.center(), area.size() * 0.5);
                // Normals are rounded, so a box on a slope would otherwise touch it only by luck.
                let slack = super::cast::SKIN / 4.0;
                self.stored.planes(self.points()).all(|(normal, distance)| {
                    center.dot(normal) - half.dot(normal.abs()) <= distance + slack
                })
            }
        }
    }
}

impl PartialEq for Shape<'_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.stored, other.stored)
    }
}

debug_as!(Shape, form);
