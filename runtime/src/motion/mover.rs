//! A character controller for games with gravity.

use super::path::{Among, Path};
use crate::{Collision, CollisionKind, Found, Obstacle, Rect, Shape, Surroundings, Vec2};

/// A box that walks, jumps and falls, with down along +y. The game keeps the velocity.
///
/// ```
/// # use levelpack::{Level, Mover, Obstacle, Shape, Stage, Vec2};
/// fn update(player: &mut Mover, velocity: &mut Vec2, rooms: &[Level], lifts: &[Obstacle], seconds: f32) {
///     velocity.y += 800.0 * seconds;
///     let around = Stage::new(rooms).with_obstacles(lifts);
///     let contacts = player.step(&around, *velocity * seconds, Shape::blocks);
///     if contacts.floor.is_some() || contacts.ceiling.is_some() {
///         velocity.y = 0.0;
///     }
/// }
/// ```
///
/// It keeps its horizontal speed on slopes, and does not slide down those that it can stand on. Every
/// move is a cast, so at no speed does it enter a level's solid or pass through a floor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Mover {
    /// Where it is. Set this to teleport it.
    pub body: Rect,
    /// The highest ledge that it walks up, in pixels. It starts as 4.
    pub step_height: f32,
    /// The furthest that it is pulled down to stay on the ground, beyond what a slope needs. It
    /// starts as 4.
    pub snap_distance: f32,
    /// The steepest slope that is a floor, as rise over run. It starts as 1.2, about 50 degrees.
    pub steepest: f32,
    is_on_floor: bool,
    wants_to_drop: bool,
}

/// What a [`Mover`] met in one step.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Contacts<'a> {
    /// What it stands on at the end.
    pub floor: Option<Contact<'a>>,
    /// What it ran into sideways, or was pushed by. Slopes that are too steep count as walls.
    pub wall: Option<Contact<'a>>,
    /// What it met overhead.
    pub ceiling: Option<Contact<'a>>,
    /// Whether a solid obstacle left it no room. It is then outside the levels' solids, but may be
    /// inside that obstacle, which it is free to leave.
    pub is_crushed: bool,
}

/// A surface that a [`Mover`] met.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contact<'a> {
    /// The unit normal, pointing out of the surface.
    pub normal: Vec2,
    /// Whose surface it is.
    pub found: Found<'a>,
}

impl Mover {
    /// A mover with the usual settings, which has not landed yet.
    pub fn new(body: Rect) -> Self {
        Self {
            body,
            step_height: 4.0,
            snap_distance: 4.0,
            steepest: 1.2,
            is_on_floor: false,
            wants_to_drop: false,
        }
    }

    /// Whether its last step ended on a floor.
    pub fn is_on_floor(&self) -> bool {
        self.is_on_floor
    }

    /// Makes its next step fall through the one-way platform that it stands on.
    pub fn drop_through(&mut self) {
        self.wants_to_drop = true;
    }

    /// Moves it for one frame. The obstacles that have moved carry and push it first, and then it
    /// moves by `motion`. Any upward motion is a jump, and leaves the floor.
    pub fn step<'a>(
        &mut self,
        around: &Surroundings<'_, impl Iterator<Item = Collision<'a>> + Clone>,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Contacts<'a> {
        let cast = &mut |rect, motion, among: Among| {
            let passes = |kind| among == Among::Solid && kind == CollisionKind::OneWay;
            let counts = |own: &Obstacle| {
                !passes(own.kind) && (among != Among::Still || own.motion == Vec2::ZERO)
            };
            around.cast_among(rect, motion, |shape| !passes(shape.kind()) && filter(shape), counts)
        };
        let mut path = Path::new(*self, cast);
        let mut is_on_floor = path.follow(around.obstacles, self.is_on_floor);
        if core::mem::take(&mut self.wants_to_drop) && is_on_floor {
            is_on_floor = !path.drop_through();
        }
        path.advance(
            if motion.dot(Vec2::ONE).is_finite() { motion } else { Vec2::ZERO },
            is_on_floor,
        );
        let contacts;
        (self.body, contacts) = path.finish(around.obstacles);
        self.is_on_floor = contacts.floor.is_some();
        contacts
    }
}
