//! Several open levels, seen together.

mod placement;
mod pose;

pub use placement::{Placed, PlacedEntity, Placement};
pub use pose::{Mirror, Pose};

use crate::draw::LayerDraws;
use crate::{
    Camera, Collision, Draw, Entity, Hit, Id, Layer, Level, Obstacle, Rect, Shape, Surroundings,
    Vec2, motion,
};

/// Open levels, each at its place. Everything here is in the stage's pixels, which for plain
/// [`Level`]s are those of their world. [`Placement`]s put levels anywhere.
///
/// It only borrows the levels, from any collection, so make one whenever it is needed:
///
/// ```
/// # use levelpack::{Level, Rect, Stage, Vec2};
/// fn fall(rooms: &[Level], player: Rect, drop: f32) -> Rect {
///     let motion = Vec2::new(0.0, drop);
///     let hit = Stage::new(rooms).cast_box(player, motion, |shape| shape.blocks());
///     player.moved(hit.map_or(motion, |hit| hit.travel))
/// }
/// ```
///
/// Levels at different depths overlap, so a stage keeps to the depth of its first level. List the
/// player's level first, or choose with [`Stage::at_depth`] or [`Stage::all_depths`].
#[derive(Clone, Debug)]
pub struct Stage<I> {
    levels: I,
    /// `None` for all.
    depth: Option<i32>,
}

impl<'a, P: Placed + 'a, I: Iterator<Item = &'a P> + Clone> Stage<I> {
    /// A stage of these levels or placements.
    pub fn new(levels: impl IntoIterator<IntoIter = I>) -> Self {
        let levels = levels.into_iter();
        Self { depth: levels.clone().next().map(P::depth), levels }
    }

    /// Keeps to the levels of this depth.
    #[must_use]
    pub fn at_depth(self, depth: i32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Uses every level. Those of a greater depth are drawn over the others.
    #[must_use]
    pub fn all_depths(self) -> Self {
        Self { depth: None, ..self }
    }

    /// The first level that holds a point.
    pub fn level_at(&self, point: Vec2) -> Option<&'a P> {
        self.under(point).next().map(|(_, placed)| placed)
    }

    /// The index of that level in the stage's list.
    pub fn placement_at(&self, point: Vec2) -> Option<usize> {
        self.under(point).next().map(|(placement, _)| placement)
    }

    /// The entity with this id, if its level is on the stage, at any depth.
    pub fn entity(&self, id: Id) -> Option<Entity<'a>> {
        self.levels.clone().find_map(|placed| placed.level().entity(id))
    }

    /// Every entity, level by level.
    pub fn entities(&self) -> impl Iterator<Item = PlacedEntity<'a>> + use<'a, P, I> {
        self.placed_entities(Level::entities)
    }

    /// Every entity of one type, level by level.
    pub fn entities_of<'n>(
        &self,
        name: &'n str,
    ) -> impl Iterator<Item = PlacedEntity<'a>> + use<'a, 'n, P, I> {
        self.placed_entities(move |level| level.entities_of(name))
    }

    /// The backgrounds and layers of all the levels, back to front. Levels are interleaved, so
    /// that a far layer with parallax never covers the next room's foreground.
    pub fn layers(&self) -> impl Iterator<Item = (&'a P, Layer<'a>)> + use<'a, P, I> {
        // Each pass over the levels gives the layers of one rank, and finds the next rank.
        let all = self.in_use();
        let (mut rest, mut level, mut row) = (all.clone(), None::<&'a P>, 0);
        let (mut rank, mut next_rank) = (i64::MIN, i64::MAX);
        core::iter::from_fn(move || {
            loop {
                if let Some(placed) = level
                    && let Some(layer) = placed.level().scope().layer(row)
                {
                    row += 1;
                    let own = i64::from(placed.depth()) << 32 | i64::from(layer.order());
                    if own == rank {
                        return Some((placed, layer));
                    } else if rank < own && own < next_rank {
                        next_rank = own;
                    }
                } else if let Some((_, placed)) = rest.next() {
                    (level, row) = (Some(placed), 0);
                } else if next_rank == i64::MAX {
                    return None;
                } else {
                    (rest, rank, next_rank) = (all.clone(), next_rank, i64::MAX);
                }
            }
        })
    }

    /// What a camera sees, back to front, with the level that each draw is from. Where levels are of
    /// several packs, tell their textures apart by [`Pack::texture_key`](crate::Pack::texture_key).
    pub fn draws(
        &self,
        camera: &Camera,
    ) -> impl Iterator<Item = (&'a P, Draw<'a>)> + use<'a, P, I> {
        let (camera, mut layers) = (*camera, self.layers());
        let mut current: Option<(&'a P, LayerDraws<'a>)> = None;
        core::iter::from_fn(move || {
            loop {
                if let Some((placed, draws)) = &mut current
                    && let Some(draw) = draws.next()
                {
                    return Some((*placed, draw));
                }
                let (placed, layer) = layers.find(|(_, layer)| layer.is_visible())?;
                current = Some((placed, LayerDraws::new(layer, &camera, placed.pose())));
            }
        })
    }

    /// As [`Collision::grid_value`].
    pub fn grid_value(&self, layer: &str, point: Vec2) -> u32 {
        let mut values =
            self.under(point).map(|placed| collision_of(placed).grid_value(layer, point));
        values.find(|&value| value != 0).unwrap_or(0)
    }

    /// As [`Collision::at`].
    pub fn at(
        &self,
        point: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> impl Iterator<Item = Shape<'a>> {
        let found = self.collisions().flat_map(move |collision| collision.at(point, |_| true));
        found.filter(move |&shape| filter(shape))
    }

    /// As [`Collision::touching`].
    pub fn touching(
        &self,
        area: Rect,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> impl Iterator<Item = Shape<'a>> {
        let found = self.collisions().flat_map(move |collision| collision.touching(area, |_| true));
        found.filter(move |&shape| filter(shape))
    }

    /// As [`Collision::cast_ray`].
    pub fn cast_ray(
        &self,
        from: Vec2,
        motion: Vec2,
        filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a>> {
        self.cast_box(Rect::at(from, Vec2::ZERO), motion, filter)
    }

    /// As [`Collision::cast_box`].
    #[inline(never)]
    pub fn cast_box(
        &self,
        rect: Rect,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a>> {
        let hits = self.collisions().filter_map(|level| level.cast_box(rect, motion, &mut filter));
        hits.reduce(Hit::earlier)
    }

    /// As [`Collision::slide`].
    pub fn slide(
        &self,
        rect: Rect,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
        on_hit: impl FnMut(Hit<'a>),
    ) -> Rect {
        motion::slide(rect, motion, |rect, motion| self.cast_box(rect, motion, &mut filter), on_hit)
    }

    /// As [`Collision::with_obstacles`].
    pub fn with_obstacles<'o>(
        &self,
        obstacles: &'o [Obstacle],
    ) -> Surroundings<'o, impl Iterator<Item = Collision<'a>> + Clone + use<'a, P, I>> {
        Surroundings { levels: self.collisions(), obstacles }
    }

    /// The levels at the stage's depth, each with its index.
    fn in_use(&self) -> impl Iterator<Item = (usize, &'a P)> + Clone + use<'a, P, I> {
        let depth = self.depth;
        self.levels
            .clone()
            .enumerate()
            .filter(move |(_, placed)| depth.is_none_or(|own| own == placed.depth()))
    }

    fn under(&self, point: Vec2) -> impl Iterator<Item = (usize, &'a P)> + use<'a, P, I> {
        let own_rect = |placed: &P| Rect::at(Vec2::ZERO, placed.level().size());
        self.in_use()
            .filter(move |(_, placed)| placed.pose().rect(own_rect(placed)).contains(point))
    }

    fn placed_entities<E: Iterator<Item = Entity<'a>>, F: Fn(&'a Level<'a>) -> E>(
        &self,
        of_level: F,
    ) -> impl Iterator<Item = PlacedEntity<'a>> + use<'a, P, I, E, F> {
        self.in_use().flat_map(move |(placement, placed)| {
            let pose = placed.pose();
            of_level(placed.level()).map(move |entity| PlacedEntity { placement, pose, entity })
        })
    }

    fn collisions(&self) -> impl Iterator<Item = Collision<'a>> + Clone + use<'a, P, I> {
        self.in_use().map(collision_of)
    }
}

#[inline]
fn collision_of<P: Placed>((placement, placed): (usize, &P)) -> Collision<'_> {
    Collision { pose: placed.pose(), placement, ..placed.level().collision() }
}
