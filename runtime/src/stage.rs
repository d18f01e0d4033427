//! Several open levels, seen together in world pixels.

use crate::{Camera, Collision, Draw, Entity, Hit, Id, Layer, Level, Rect, Shape, Vec2};

/// The surfaces that one move slides along, at most.
const MOST_SLIDES: usize = 6;

/// Open levels of one world, each at its place. Everything here is in world pixels.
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
#[derive(Clone, Debug)]
pub struct Stage<I> {
    levels: I,
}

impl<'a, 'pack: 'a, I: Iterator<Item = &'a Level<'pack>> + Clone> Stage<I> {
    /// A stage of these levels.
    pub fn new(levels: impl IntoIterator<IntoIter = I>) -> Self {
        Self { levels: levels.into_iter() }
    }

    /// The first level that holds a point.
    pub fn level_at(&self, point: Vec2) -> Option<&'a Level<'pack>> {
        self.levels.clone().find(|level| level.rect().contains(point))
    }

    /// The entity with this id, if its level is on the stage.
    pub fn entity(&self, id: Id) -> Option<Entity<'a>> {
        self.levels.clone().find_map(|level| level.entity(id))
    }

    /// The value of the named layer's grid at a point, or 0 if there is none.
    pub fn grid_value(&self, layer: &str, point: Vec2) -> u32 {
        let under = self.levels.clone().filter(|level| level.rect().contains(point));
        let value = |level: &Level| Some(level.layer(layer)?.grid()?.at(point - level.position()));
        under.filter_map(value).find(|&value| value != 0).unwrap_or(0)
    }

    /// The backgrounds and layers of all the levels, back to front. Levels are interleaved, so
    /// that a far layer with parallax never covers the next room's foreground.
    pub fn layers(
        &self,
    ) -> impl Iterator<Item = (&'a Level<'pack>, Layer<'a>)> + use<'a, 'pack, I> {
        let all = self
            .levels
            .clone()
            .flat_map(|level| level.scope().all_layers().map(move |layer| (level, layer)));
        let orders = all.clone().map(|(_, layer)| layer.order());
        let first = orders.clone().min();
        core::iter::successors(first, move |&done| orders.clone().filter(|&next| next > done).min())
            .flat_map(move |order| all.clone().filter(move |(_, layer)| layer.order() == order))
    }

    /// What a camera sees, back to front, with the level whose quads each draw is from.
    pub fn draws(
        &self,
        camera: &Camera,
    ) -> impl Iterator<Item = (&'a Level<'pack>, Draw<'a>)> + use<'a, 'pack, I> {
        let camera = *camera;
        self.layers().filter(|(_, layer)| layer.is_visible()).flat_map(move |(level, layer)| {
            let draws = layer.draws(&camera.relative_to(level.position()));
            draws.map(move |draw| (level, draw.moved(level.position())))
        })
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
    pub fn cast_box(
        &self,
        rect: Rect,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a>> {
        let hits = self.collisions().filter_map(|level| level.cast_box(rect, motion, &mut filter));
        hits.reduce(Hit::earlier)
    }

    /// Moves a box as far as it can go, sliding along what it meets, and returns where it ends.
    /// `on_hit` is told of each surface on the way.
    pub fn slide(
        &self,
        mut rect: Rect,
        mut motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
        mut on_hit: impl FnMut(Hit<'a>),
    ) -> Rect {
        let wanted = motion;
        for _ in 0..MOST_SLIDES {
            let Some(hit) = self.cast_box(rect, motion, &mut filter) else {
                return rect.moved(motion);
            };
            on_hit(hit);
            rect = rect.moved(hit.travel);
            motion = (motion - hit.normal * motion.dot(hit.normal)) * (1.0 - hit.fraction);
            // In a corner, sliding on would turn the box back.
            if motion.dot(wanted) <= 0.0 {
                break;
            }
        }
        rect
    }

    fn collisions(&self) -> impl Iterator<Item = Collision<'a>> + use<'a, 'pack, I> {
        self.levels.clone().map(|level| Collision { origin: level.position(), ..level.collision() })
    }
}
