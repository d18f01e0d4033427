//! Moving boxes through a level's collision and a game's own obstacles.

mod mover;
mod path;
mod surroundings;

pub use mover::{Contact, Contacts, Mover};
pub use surroundings::{Found, Obstacle, Surroundings};

use crate::{Collision, Hit, Rect, Shape, Vec2};

/// The surfaces that one move slides along, at most.
const MOST_SLIDES: usize = 6;

impl<'a> Collision<'a> {
    /// Moves a box as far as it can go, sliding along what it meets, and returns where it ends.
    /// `on_hit` is told of each surface on the way.
    ///
    /// Sliding keeps only the part of the motion that lies along a surface, which suits a game that
    /// is seen from above. With gravity, use a [`Mover`].
    pub fn slide(
        self,
        rect: Rect,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
        on_hit: impl FnMut(Hit<'a>),
    ) -> Rect {
        slide(rect, motion, |rect, motion| self.cast_box(rect, motion, &mut filter), on_hit)
    }

    /// Adds a game's own boxes, such as doors and lifts, to the queries.
    pub fn with_obstacles<'o>(
        self,
        obstacles: &'o [Obstacle],
    ) -> Surroundings<'o, impl Iterator<Item = Collision<'a>> + Clone + use<'a>> {
        Surroundings { levels: core::iter::once(self), obstacles }
    }
}

pub(crate) fn slide<'a, S: Copy>(
    mut rect: Rect,
    mut motion: Vec2,
    mut cast: impl FnMut(Rect, Vec2) -> Option<Hit<'a, S>>,
    mut on_hit: impl FnMut(Hit<'a, S>),
) -> Rect {
    let wanted = motion;
    for _ in 0..MOST_SLIDES {
        let Some(hit) = cast(rect, motion) else { return rect.moved(motion) };
        on_hit(hit);
        rect = up_to(&hit, rect, motion, &mut cast);
        motion = (motion - hit.normal * motion.dot(hit.normal)) * (1.0 - hit.fraction);
        // In a corner, sliding on would turn the box back.
        if motion.dot(wanted) <= 0.0 {
            break;
        }
    }
    rect
}

/// Moves a box as far as its hit. A hit also lifts the box out of what it had sunk into, and that must
/// not press it into something else.
fn up_to<'a, S>(
    hit: &Hit<'a, S>,
    rect: Rect,
    motion: Vec2,
    mut cast: impl FnMut(Rect, Vec2) -> Option<Hit<'a, S>>,
) -> Rect {
    let free = motion * hit.fraction;
    let (rect, lift) = (rect.moved(free), hit.travel - free);
    if lift == Vec2::ZERO || cast(rect, lift).is_some() { rect } else { rect.moved(lift) }
}
