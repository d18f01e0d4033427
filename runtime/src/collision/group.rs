//! Shapes of one layer and kind, in the forms that physics engines take.

use super::{Collision, Contents, Points, Shape, StoredForm};
use crate::format::{Span, Text};
use crate::level::Scope;
use crate::{Layer, Rect, Units, Vec2};

coded! {
    /// What a shape does to a body.
    #[repr(u8)]
    pub enum CollisionKind {
        /// Stops it from every side.
        Solid = 0,
        /// Stops it only as it comes down on the top.
        OneWay = 1,
        /// Lets it through: water, spikes, a trigger.
        Area = 2,
    }
}

plain! {
    /// The physics settings of a group.
    pub struct Body {
        /// The collision layers that it is on, as bits.
        pub layer: u64,
        /// The layers that it collides with, as bits.
        pub mask: u64,
        /// The friction of its surface.
        pub friction: f32,
        /// How much it bounces.
        pub restitution: f32,
    }

    pub struct StoredGroup {
        pub body: Body,
        pub name: Text,
        pub layer: u32,
        pub kind: u32,
        pub separate: u32,
        /// The grid value of an area or of separate cells, or 0.
        pub value: u32,
        pub shapes: Span,
        pub outlines: Span,
        pub chains: Span,
    }
}

/// The shapes of one layer and kind, in level pixels. Each area value is a group of its own, and
/// so is each value whose cells are separate.
///
/// [`Group::rects`] and [`Group::polygons`] together cover it. [`Group::outlines`] go around it.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub(super) scope: Scope<'a>,
    pub(crate) stored: &'a StoredGroup,
}

/// A level's part of the world's outline, wound as [`Group::outlines`] are.
///
/// A loop that stays inside the level is a chain whose last point repeats its first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chain<'a> {
    /// A ghost point on the edge that leads into the chain.
    pub before: Vec2,
    /// The points.
    pub points: Points<'a>,
    /// A ghost point on the edge that follows the chain.
    pub after: Vec2,
}

impl<'a> Chain<'a> {
    /// The points with a ghost at each end, as Box2D takes an open chain.
    pub fn with_ghosts(self) -> impl DoubleEndedIterator<Item = Vec2> + Clone + 'a {
        [self.before].into_iter().chain(self.points).chain([self.after])
    }

    /// Vertices, and pairs of indices into them, as Rapier takes an oriented polyline.
    ///
    /// The edges at a hollow corner do not share their vertex. Rapier would round that corner off
    /// as if it stuck out, which stops a box dead at the foot of a ramp.
    pub fn polyline(
        self,
        units: Units,
    ) -> (impl Iterator<Item = Vec2> + use<'a>, impl Iterator<Item = [u32; 2]> + use<'a>) {
        let edges = self.points.edges();
        let (count, is_closed) = (edges.len() as u32, self.points.first() == self.points.last());
        let previous = [self.before].into_iter().chain(self.points);
        // Each edge has two vertices of its own. At a corner that sticks out, the edge starts from
        // the previous edge's end instead, so that the two share a vertex.
        let indices = (0..count).zip(edges.clone().zip(previous)).map(
            move |(edge, ([from, to], previous))| {
                let (before, after) = (from - previous, to - from);
                let sticks_out = before.x * after.y > before.y * after.x;
                let shared =
                    edge.checked_sub(1).or(is_closed.then(|| count - 1)).filter(|_| sticks_out);
                let (start, end) = (shared.map_or(2 * edge, |edge| 2 * edge + 1), 2 * edge + 1);
                if units.flips_y() { [end, start] } else { [start, end] }
            },
        );
        (edges.flatten().map(move |point| units.point(point)), indices)
    }
}

impl<'a> Group<'a> {
    /// The name of the value, for areas and separate cells. Otherwise `solid` or `one_way`.
    pub fn name(self) -> &'a str {
        #[cfg(feature = "edit")]
        if let Some(name) =
            self.scope.edited_collision().and_then(|edited| edited.name_of(self.stored))
        {
            return name;
        }
        self.scope.level.pool.text(self.stored.name)
    }

    /// The layer that it comes from.
    pub fn layer(self) -> Option<Layer<'a>> {
        self.scope.layer(self.stored.layer)
    }

    /// What it does to a body.
    #[inline]
    pub fn kind(self) -> CollisionKind {
        CollisionKind::from_code(self.stored.kind)
    }

    /// The grid value of an area or of separate cells.
    pub fn value(self) -> Option<u32> {
        Some(self.stored.value).filter(|&value| value != 0)
    }

    /// Whether each cell is a shape of its own, so that a game can remove it in play. Each cell
    /// then has its own outline too.
    pub fn is_separate(self) -> bool {
        self.stored.separate != 0
    }

    /// Its physics settings.
    pub fn body(self) -> Body {
        self.stored.body
    }

    /// All of its shapes.
    pub fn shapes(self) -> impl ExactSizeIterator<Item = Shape<'a>> + Clone {
        let Contents { rows, figures, paths } = self.contents();
        let edited = figures.map(|figures| (figures, paths.points));
        Collision::of(self.scope).shapes(rows.shapes, edited)
    }

    /// The fewest rectangles that cover its square cells exactly once, and its other upright boxes.
    pub fn rects(self) -> impl Iterator<Item = Rect> + Clone + 'a {
        self.of_form([StoredForm::Rect, StoredForm::Cell]).map(Shape::bounds)
    }

    /// Its slopes and other convex polygons, wound as outer outlines are.
    pub fn polygons(self) -> impl Iterator<Item = Points<'a>> + Clone {
        self.of_form([StoredForm::Polygon; 2]).map(Shape::corners)
    }

    /// The exposed tops of one-way platforms, left to right, and the segments of open lines.
    pub fn edges(self) -> impl Iterator<Item = [Vec2; 2]> + Clone + 'a {
        let edges = self.of_form([StoredForm::Top, StoredForm::Segment]);
        edges.filter_map(|shape| shape.corners().edges().next())
    }

    /// Closed loops around the group. An outer loop runs clockwise on screen, which gives it a
    /// positive area with y down. A hole runs the other way. A loop has only corners, and does not
    /// repeat its first point.
    pub fn outlines(self) -> impl ExactSizeIterator<Item = Points<'a>> + Clone {
        let Contents { rows, paths, .. } = self.contents();
        paths.outlines(rows.outlines)
    }

    /// Its outlines, less the edges that lie against a touching level's. With these, a body does
    /// not catch where two rooms meet.
    pub fn chains(self) -> impl Iterator<Item = Chain<'a>> + Clone {
        let Contents { rows, paths, .. } = self.contents();
        paths.chains(rows)
    }

    fn contents(self) -> Contents<'a> {
        #[cfg(feature = "edit")]
        if let Some(edited) = self.scope.edited_collision()
            && let Some((merged, place)) = edited.contents_of(self.stored, self.scope)
        {
            return merged.contents(place);
        }
        Contents { rows: self.stored, figures: None, paths: self.scope.level.collision.paths() }
    }

    fn of_form(self, forms: [StoredForm; 2]) -> impl Iterator<Item = Shape<'a>> + Clone {
        self.shapes().filter(move |shape| forms.contains(&shape.piece.form()))
    }
}

debug_as!(Group, name);
