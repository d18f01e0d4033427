//! Queries over levels and a game's own boxes together.

use crate::{Collision, CollisionKind, Hit, Rect, Shape, Vec2};

/// A box that the game owns, such as a door or a lift. It is in the space of the queries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Obstacle {
    /// Where it is now.
    pub rect: Rect,
    /// What it does to a body. Casts pass through an area.
    pub kind: CollisionKind,
    /// How far it has moved since a [`Mover`](crate::Mover)'s last step. That carries and pushes
    /// the mover. Set it to zero again when the obstacle stops.
    pub motion: Vec2,
}

impl Obstacle {
    /// A still box that stops a body from every side.
    pub fn solid(rect: Rect) -> Self {
        Self { rect, kind: CollisionKind::Solid, motion: Vec2::ZERO }
    }

    /// A still box that stops only what comes down on its top.
    pub fn one_way(rect: Rect) -> Self {
        Self { kind: CollisionKind::OneWay, ..Self::solid(rect) }
    }

    /// Puts its top-left corner somewhere, and notes the motion. Call this once a frame, even if it
    /// stays where it is.
    pub fn move_to(&mut self, corner: Vec2) {
        self.motion = corner - self.rect.min();
        self.rect = Rect::at(corner, self.rect.size());
    }

    /// Where a moving box hits this obstacle. The hit names the obstacle by `index`.
    pub(super) fn hit<'a>(
        &self,
        index: usize,
        rect: Rect,
        motion: Vec2,
    ) -> Option<Hit<'a, Found<'a>>> {
        Hit::on_box(self.rect, self.kind, rect, motion, Found::Obstacle(index))
    }
}

/// What a query of [`Surroundings`] finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found<'a> {
    /// A part of a level.
    Shape(Shape<'a>),
    /// The obstacle with this index.
    Obstacle(usize),
}

/// The collision of some levels, and a game's own [`Obstacle`]s. It has the queries of
/// [`Collision`]. Their filters choose among the levels' shapes, and every obstacle counts.
///
/// ```
/// # use levelpack::{Found, Level, Obstacle, Rect, Shape, Stage, Vec2};
/// fn door_in_sight(rooms: &[Level], doors: &[Obstacle], eye: Vec2, gaze: Vec2) -> Option<usize> {
///     match Stage::new(rooms).with_obstacles(doors).cast_ray(eye, gaze, Shape::blocks)?.shape {
///         Found::Obstacle(door) => Some(door),
///         Found::Shape(_) => None,
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Surroundings<'o, I> {
    pub(crate) levels: I,
    pub(crate) obstacles: &'o [Obstacle],
}

impl<'a, I: Iterator<Item = Collision<'a>> + Clone> Surroundings<'_, I> {
    /// As [`Collision::at`].
    pub fn at(
        &self,
        point: Vec2,
        filter: impl FnMut(Shape<'a>) -> bool,
    ) -> impl Iterator<Item = Found<'a>> {
        let shapes = self.levels.clone().flat_map(move |level| level.at(point, |_| true));
        self.found(shapes, filter, move |rect| rect.contains(point))
    }

    /// As [`Collision::touching`].
    pub fn touching(
        &self,
        area: Rect,
        filter: impl FnMut(Shape<'a>) -> bool,
    ) -> impl Iterator<Item = Found<'a>> {
        let shapes = self.levels.clone().flat_map(move |level| level.touching(area, |_| true));
        self.found(shapes, filter, move |rect| rect.touches(area))
    }

    /// As [`Collision::cast_ray`].
    pub fn cast_ray(
        &self,
        from: Vec2,
        motion: Vec2,
        filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a, Found<'a>>> {
        self.cast_box(Rect::at(from, Vec2::ZERO), motion, filter)
    }

    /// As [`Collision::cast_box`].
    pub fn cast_box(
        &self,
        rect: Rect,
        motion: Vec2,
        filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a, Found<'a>>> {
        self.cast_among(rect, motion, filter, |_| true)
    }

    /// As [`Collision::slide`].
    pub fn slide(
        &self,
        rect: Rect,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
        on_hit: impl FnMut(Hit<'a, Found<'a>>),
    ) -> Rect {
        super::slide(rect, motion, |rect, motion| self.cast_box(rect, motion, &mut filter), on_hit)
    }

    pub(super) fn cast_among(
        &self,
        rect: Rect,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
        counts: impl Fn(&Obstacle) -> bool,
    ) -> Option<Hit<'a, Found<'a>>> {
        let on_levels =
            self.levels.clone().filter_map(|level| level.cast_box(rect, motion, &mut filter));
        let obstacles = self.obstacles.iter().enumerate().filter(|(_, obstacle)| counts(obstacle));
        let on_obstacles =
            obstacles.filter_map(|(index, obstacle)| obstacle.hit(index, rect, motion));
        on_levels
            .map(|hit| hit.on(Found::Shape(hit.shape)))
            .chain(on_obstacles)
            .reduce(Hit::earlier)
    }

    fn found(
        &self,
        shapes: impl Iterator<Item = Shape<'a>>,
        mut filter: impl FnMut(Shape<'a>) -> bool,
        is_met: impl Fn(Rect) -> bool,
    ) -> impl Iterator<Item = Found<'a>> {
        let obstacles = self.obstacles.iter().enumerate().filter(move |(_, own)| is_met(own.rect));
        let shapes = shapes.filter(move |&shape| filter(shape)).map(Found::Shape);
        shapes.chain(obstacles.map(|(index, _)| Found::Obstacle(index)))
    }
}
