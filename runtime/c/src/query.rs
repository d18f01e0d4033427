//! Queries of a stage's collision, and the mover.

use std::ffi::c_void;

use levelpack::{Contact, Found, Hit, Mover, Obstacle, Rect, Shape, Vec2};

use crate::boundary::{guard, list};
use crate::stage::{levels_of, obstacles_of};
use crate::{lp_collision_kind, lp_shape, lp_stage, lp_status};

/// Chooses among the shapes of levels. Every obstacle counts, whatever the filter.
///
/// A NULL filter gives the usual choice: solid and one-way shapes when something moves, and all shapes
/// for `lp_stage_shapes_at` and `lp_stage_shapes_touching`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct lp_filter {
    /// The kinds that count, such as `1 << LP_SOLID | 1 << LP_AREA`. 0 gives the usual choice.
    pub kinds: u32,
    /// Unless this is NULL, a shape also needs it to say true. It may read, but it must not edit or
    /// close a level, throw, or call `longjmp`.
    pub accepts: Option<unsafe extern "C" fn(shape: *const lp_shape, user: *mut c_void) -> bool>,
    /// Passed to `accepts`.
    pub user: *mut c_void,
}

/// Where a cast stops. With no hit, `fraction` is 1, and `travel` is the whole motion.
#[repr(C)]
pub struct lp_hit {
    pub is_hit: bool,
    /// How much of the motion is free, from 0 to 1.
    pub fraction: f32,
    /// How far to move. Using this keeps rounding from sinking a box into its floor.
    pub travel: Vec2,
    /// The unit normal, pointing out of the surface.
    pub normal: Vec2,
    pub shape: lp_shape,
}

/// A surface that a mover may have met.
#[repr(C)]
pub struct lp_contact {
    pub is_met: bool,
    /// The unit normal, pointing out of the surface.
    pub normal: Vec2,
    pub shape: lp_shape,
}

/// What a mover met in one step.
#[repr(C)]
pub struct lp_contacts {
    /// What it stands on at the end.
    pub floor: lp_contact,
    /// What it ran into sideways, or was pushed by. A slope that is too steep is a wall.
    pub wall: lp_contact,
    pub ceiling: lp_contact,
    /// Whether a solid obstacle left it no room.
    pub is_crushed: bool,
}

const BLOCKING: u32 =
    1 << lp_collision_kind::LP_SOLID as u32 | 1 << lp_collision_kind::LP_ONE_WAY as u32;
const ALL: u32 = u32::MAX;

#[inline]
unsafe fn chooser<'a>(filter: *const lp_filter, usual: u32) -> impl Fn(Shape<'a>) -> bool {
    let none = lp_filter { kinds: 0, accepts: None, user: std::ptr::null_mut() };
    let lp_filter { kinds, accepts, user } = filter.as_ref().copied().unwrap_or(none);
    let kinds = if kinds == 0 { usual } else { kinds };
    // A kind from a later version is 255, which wraps to a bit that only `ALL` has.
    move |shape| {
        kinds.wrapping_shr(shape.kind() as u32) & 1 == 1
            && accepts.is_none_or(|accepts| accepts(&shape.into(), user))
    }
}

impl lp_hit {
    #[inline]
    fn new<S>(hit: &Hit<S>, shape: lp_shape) -> Self {
        Self { is_hit: true, fraction: hit.fraction, travel: hit.travel, normal: hit.normal, shape }
    }

    #[inline]
    fn miss(travel: Vec2) -> Self {
        Self { is_hit: false, fraction: 1.0, travel, normal: Vec2::ZERO, shape: lp_shape::NOTHING }
    }
}

impl lp_contact {
    fn new(contact: Option<Contact>, obstacles: &[Obstacle]) -> Self {
        Self {
            is_met: contact.is_some(),
            normal: contact.map_or(Vec2::ZERO, |own| own.normal),
            shape: contact.map_or(lp_shape::NOTHING, |own| lp_shape::new(own.found, obstacles)),
        }
    }
}

/// Lists the shapes that hold a point. A rectangle's right and bottom edges are outside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_shapes_at(
    stage: *const lp_stage,
    point: Vec2,
    filter: *const lp_filter,
    items: *mut lp_shape,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let obstacles = obstacles_of(stage)?;
        let around = levels_of(stage)?.0.with_obstacles(obstacles);
        let found = around.at(point, chooser(filter, ALL));
        list(found.map(|own| lp_shape::new(own, obstacles)), items, capacity, count)
    })
}

/// Lists the shapes that overlap a box or meet its edge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_shapes_touching(
    stage: *const lp_stage,
    area: Rect,
    filter: *const lp_filter,
    items: *mut lp_shape,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let obstacles = obstacles_of(stage)?;
        let around = levels_of(stage)?.0.with_obstacles(obstacles);
        let found = around.touching(area, chooser(filter, ALL));
        list(found.map(|own| lp_shape::new(own, obstacles)), items, capacity, count)
    })
}

/// Finds the first hit of a ray that goes from `from` to `from + motion`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_cast_ray(
    stage: *const lp_stage,
    from: Vec2,
    motion: Vec2,
    filter: *const lp_filter,
    hit: *mut lp_hit,
) -> lp_status {
    lp_stage_cast_box(stage, Rect::at(from, Vec2::ZERO), motion, filter, hit)
}

/// Finds the first hit of a box that moves. Sliding along a surface is no hit. A box that starts inside
/// a shape hits it at once if it is moving deeper, and is otherwise free to leave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_cast_box(
    stage: *const lp_stage,
    rect: Rect,
    motion: Vec2,
    filter: *const lp_filter,
    hit: *mut lp_hit,
) -> lp_status {
    guard(|| {
        let (obstacles, hit) = (obstacles_of(stage)?, check!(output(hit)));
        let (levels, _) = levels_of(stage)?;
        // The usual cast has a path of its own, since the general one adds an eighth to its time.
        if obstacles.is_empty() && filter.is_null() {
            if let Some(first) = &levels.cast_box(rect, motion, Shape::blocks) {
                return hit.set(lp_hit::new(first, first.shape.into()));
            }
        } else {
            let around = levels.with_obstacles(obstacles);
            if let Some(first) = &around.cast_box(rect, motion, chooser(filter, BLOCKING)) {
                return hit.set(lp_hit::new(first, lp_shape::new(first.shape, obstacles)));
            }
        }
        hit.set(lp_hit::miss(motion))
    })
}

/// Moves `*rect` as far as it can go, sliding along what it meets. This suits a game that is seen from
/// above. Unless `last` is NULL, it gets the last hit on the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_slide(
    stage: *const lp_stage,
    rect: *mut Rect,
    motion: Vec2,
    filter: *const lp_filter,
    last: *mut lp_hit,
) -> lp_status {
    guard(|| {
        let (obstacles, start) = (obstacles_of(stage)?, *check!(input(rect)));
        let around = levels_of(stage)?.0.with_obstacles(obstacles);
        let mut met = lp_hit::miss(motion);
        let on_hit = |hit: Hit<Found>| met = lp_hit::new(&hit, lp_shape::new(hit.shape, obstacles));
        let end = around.slide(start, motion, chooser(filter, BLOCKING), on_hit);
        if !last.is_null() {
            last.write(met);
        }
        check!(output(rect)).set(end)
    })
}

/// Makes a mover with the usual settings: steps of 4 pixels, and slopes up to about 50 degrees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_mover_init(mover: *mut Mover, body: Rect) -> lp_status {
    guard(|| check!(output(mover)).set(Mover::new(body)))
}

/// Moves a mover for one frame. Obstacles that have moved carry and push it first. Any upward motion
/// is a jump. At no speed does it enter a wall or pass through a floor. `contacts` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_mover_step(
    mover: *mut Mover,
    stage: *const lp_stage,
    motion: Vec2,
    filter: *const lp_filter,
    contacts: *mut lp_contacts,
) -> lp_status {
    guard(|| {
        // It steps as a copy, since the filter may look at the caller's.
        let (obstacles, mut moved) = (obstacles_of(stage)?, *check!(input(mover)));
        let around = levels_of(stage)?.0.with_obstacles(obstacles);
        let met = moved.step(&around, motion, chooser(filter, BLOCKING));
        if !contacts.is_null() {
            let [floor, wall, ceiling] =
                [met.floor, met.wall, met.ceiling].map(|own| lp_contact::new(own, obstacles));
            contacts.write(lp_contacts { floor, wall, ceiling, is_crushed: met.is_crushed });
        }
        check!(output(mover)).set(moved)
    })
}
