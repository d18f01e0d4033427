//! Levels at their places.

use std::ffi::c_char;

use levelpack::{Level, Mirror, Obstacle, Placed, PlacedEntity, Pose, Rect, Stage, Vec2};

use crate::boundary::{bad_argument, guard, list};
use crate::layer::index_of;
use crate::status::{Failure, not_found};
use crate::{lp_collision_kind, lp_entity, lp_level, lp_status, shared};

/// A level at some place. One level may have many placements.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct lp_placement {
    pub level: *const lp_level,
    /// The top-left corner of the rectangle that it covers, mirrored or not.
    pub corner: Vec2,
    /// Its storey. Greater is above.
    pub depth: i32,
    /// Mirroring turns triangles over, so do not cull them.
    pub mirror_x: bool,
    pub mirror_y: bool,
}

/// Which storeys a stage uses, since levels at different depths overlap.
#[repr(C)]
pub enum lp_depths {
    /// That of its first placement.
    LP_DEPTH_OF_FIRST = 0,
    /// The one that its `depth` names.
    LP_DEPTH_GIVEN = 1,
    LP_DEPTH_ALL = 2,
}

/// Some levels and obstacles, seen together. You own both arrays, and may change them between calls.
/// For one level in its own pixels:
///
///     lp_placement placement = {.level = level};
///     lp_stage stage = {.placements = &placement, .placement_count = 1};
#[repr(C)]
pub struct lp_stage {
    pub placements: *const lp_placement,
    pub placement_count: usize,
    /// It may be NULL if there are none.
    pub obstacles: *const Obstacle,
    pub obstacle_count: usize,
    /// An `lp_depths`.
    pub depths: u32,
    pub depth: i32,
}

/// A layer of one of a stage's levels.
#[repr(C)]
pub struct lp_placed_layer {
    /// The index of its placement.
    pub placement: usize,
    /// Its index in that level, or `LP_BACKGROUND`.
    pub layer: u32,
}

/// An entity on a stage. Its id is the same in each placement of its level.
#[repr(C)]
pub struct lp_placed_entity {
    /// The index of its placement.
    pub placement: usize,
    /// Its pivot and its rectangle, in the stage's pixels.
    pub position: Vec2,
    pub rect: Rect,
    pub entity: lp_entity,
}

impl From<PlacedEntity<'_>> for lp_placed_entity {
    fn from(own: PlacedEntity) -> Self {
        let (position, rect) = (own.position(), own.rect());
        Self { placement: own.placement, position, rect, entity: own.entity.into() }
    }
}

/// A placement whose level is known to be there.
#[repr(transparent)]
pub(crate) struct Checked(lp_placement);

impl Placed for Checked {
    #[inline]
    fn level(&self) -> &Level<'_> {
        // SAFETY: the pointer is not null, and so the caller has an open level there.
        unsafe { &(*self.0.level).0 }
    }

    #[inline]
    fn pose(&self) -> Pose {
        let mirror = Mirror { x: self.0.mirror_x, y: self.0.mirror_y };
        Pose::new(Rect::at(self.0.corner, self.level().size()), mirror)
    }

    #[inline]
    fn depth(&self) -> i32 {
        self.0.depth
    }
}

pub(crate) unsafe fn placed<'a>(placement: *const lp_placement) -> Result<&'a Checked, Failure> {
    let placement = check!(input(placement));
    check!(input(placement.level));
    Ok(&*std::ptr::from_ref(placement).cast())
}

type Levels<'a> = Stage<std::slice::Iter<'a, Checked>>;

#[inline(always)]
pub(crate) unsafe fn levels_of<'a>(
    stage: *const lp_stage,
) -> Result<(Levels<'a>, &'a [Checked]), Failure> {
    let stage = check!(input(stage));
    let placements = check!(array(stage.placements, stage.placement_count));
    for placement in placements {
        check!(input(placement.level));
    }
    let placements: &[Checked] =
        std::slice::from_raw_parts(placements.as_ptr().cast(), placements.len());
    let levels = match stage.depths {
        0 => Stage::new(placements),
        1 => Stage::new(placements).at_depth(stage.depth),
        2 => Stage::new(placements).all_depths(),
        _ => return Err(bad_argument("stage.depths", "is not an lp_depths")),
    };
    Ok((levels, placements))
}

#[inline]
pub(crate) unsafe fn obstacles_of<'a>(stage: *const lp_stage) -> Result<&'a [Obstacle], Failure> {
    let stage = check!(input(stage));
    // Until each kind is checked, these are not the runtime's obstacles.
    let obstacles = stage.obstacles.cast::<shared::Obstacle>();
    let obstacles = check!(array(obstacles, stage.obstacle_count));
    if obstacles.iter().any(|own| own.kind > lp_collision_kind::LP_AREA as u8) {
        return Err(bad_argument("obstacle.kind", "is not an lp_collision_kind"));
    }
    Ok(std::slice::from_raw_parts(obstacles.as_ptr().cast(), obstacles.len()))
}

/// Makes a placement that puts a level where the editor has it, in its world's pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_placement(
    level: *const lp_level,
    placement: *mut lp_placement,
) -> lp_status {
    guard(|| {
        let own = &check!(input(level)).0;
        let (corner, depth) = (own.position(), own.depth());
        let made = lp_placement { level, corner, depth, mirror_x: false, mirror_y: false };
        check!(output(placement)).set(made)
    })
}

/// Takes a point from a level's pixels to the stage's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_placement_to_stage(
    placement: *const lp_placement,
    point: Vec2,
    result: *mut Vec2,
) -> lp_status {
    guard(|| check!(output(result)).set(placed(placement)?.pose().point(point)))
}

/// Takes a point from the stage's pixels to a level's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_placement_to_level(
    placement: *const lp_placement,
    point: Vec2,
    result: *mut Vec2,
) -> lp_status {
    guard(|| check!(output(result)).set(placed(placement)?.pose().to_level(point)))
}

/// Finds the index of the first placement that holds a point. Outside them all, it is `LP_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_placement_at(
    stage: *const lp_stage,
    point: Vec2,
    placement: *mut usize,
) -> lp_status {
    guard(|| {
        let found = levels_of(stage)?.0.placement_at(point);
        check!(output(placement)).set(found.ok_or_else(|| not_found("level at", point))?)
    })
}

/// Reads the grid of the named layer at a point. Where there is no such grid, the value is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_value(
    stage: *const lp_stage,
    layer: *const c_char,
    point: Vec2,
    value: *mut u32,
) -> lp_status {
    guard(|| {
        check!(output(value)).set(levels_of(stage)?.0.grid_value(check!(string(layer)), point))
    })
}

/// Lists the backgrounds and layers of all the levels in the order of drawing, hidden ones included.
/// Levels are interleaved, so that a far layer never covers the next room's foreground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_layers(
    stage: *const lp_stage,
    items: *mut lp_placed_layer,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let (levels, placements) = levels_of(stage)?;
        let layers = levels.layers().map(|(own, layer)| lp_placed_layer {
            placement: placements.element_offset(own).unwrap_or(0),
            layer: index_of(Some(layer)),
        });
        list(layers, items, capacity, count)
    })
}

/// Lists a stage's entities of one type, level by level. A NULL type lists them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_entities(
    stage: *const lp_stage,
    type_name: *const c_char,
    items: *mut lp_placed_entity,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let (levels, _) = levels_of(stage)?;
        match check!(optional_string(type_name)) {
            Some(name) => list(levels.entities_of(name), items, capacity, count),
            None => list(levels.entities(), items, capacity, count),
        }
    })
}
