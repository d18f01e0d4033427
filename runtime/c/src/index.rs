//! The summary of every world, level and entity.

use std::ffi::c_char;

use levelpack::{
    Color, Direction, EntitySummary, Id, Index, Layout, LevelSummary, Rect, Vec2, World,
};

use crate::boundary::{close, guard, list};
use crate::status::{Failure, not_found};
use crate::{lp_fields, lp_id, lp_level_info, lp_pack, lp_status, lp_text};

/// Knows where every level and entity is, with no level open. That is enough for a map screen, and
/// for deciding which levels to open.
pub struct lp_index(Index<'static>);

/// How a world's levels are placed. Those in a row or a column have no neighbours.
#[repr(C)]
pub enum lp_layout {
    LP_LAYOUT_FREE = 0,
    LP_LAYOUT_GRID = 1,
    LP_LAYOUT_ROW = 2,
    LP_LAYOUT_COLUMN = 3,
    LP_LAYOUT_UNKNOWN = 255,
}

twin!(Layout => lp_layout {
    Free => LP_LAYOUT_FREE,
    GridVania => LP_LAYOUT_GRID,
    LinearHorizontal => LP_LAYOUT_ROW,
    LinearVertical => LP_LAYOUT_COLUMN,
    _ => LP_LAYOUT_UNKNOWN,
});

/// Where a neighbour lies. North is up on screen. Above and below are a storey apart.
#[repr(C)]
pub enum lp_direction {
    LP_OVERLAPPING = 0,
    LP_NORTH = 1,
    LP_EAST = 2,
    LP_SOUTH = 3,
    LP_WEST = 4,
    LP_NORTH_EAST = 5,
    LP_SOUTH_EAST = 6,
    LP_SOUTH_WEST = 7,
    LP_NORTH_WEST = 8,
    LP_ABOVE = 9,
    LP_BELOW = 10,
    LP_DIRECTION_UNKNOWN = 255,
}

twin!(Direction => lp_direction {
    Overlapping => LP_OVERLAPPING,
    North => LP_NORTH,
    East => LP_EAST,
    South => LP_SOUTH,
    West => LP_WEST,
    NorthEast => LP_NORTH_EAST,
    SouthEast => LP_SOUTH_EAST,
    SouthWest => LP_SOUTH_WEST,
    NorthWest => LP_NORTH_WEST,
    Above => LP_ABOVE,
    Below => LP_BELOW,
    _ => LP_DIRECTION_UNKNOWN,
});

/// Levels that share a coordinate space.
#[repr(C)]
pub struct lp_world {
    pub id: lp_id,
    pub name: lp_text,
    pub layout: lp_layout,
    /// The size of a cell of `LP_LAYOUT_GRID`.
    pub grid_size: Vec2,
    /// The colour between its levels.
    pub color: Color,
    pub fields: lp_fields,
}

/// A level that touches or overlaps another.
#[repr(C)]
pub struct lp_neighbour {
    pub level: lp_id,
    pub direction: lp_direction,
}

/// A stretch of a level's border that no wall covers: a door, a pit or the open sky.
#[repr(C)]
pub struct lp_opening {
    pub side: lp_direction,
    /// In the level's pixels. It has no thickness.
    pub rect: Rect,
}

/// Where an entity is.
#[repr(C)]
pub struct lp_entity_summary {
    pub id: lp_id,
    pub level: lp_id,
    /// The name of its type.
    pub name: lp_text,
    /// Its pivot, in the level's pixels.
    pub position: Vec2,
}

impl From<World<'_>> for lp_world {
    fn from(world: World) -> Self {
        Self {
            id: world.id().to_bits(),
            name: world.name().into(),
            layout: world.layout().into(),
            grid_size: world.grid_size(),
            color: world.color(),
            fields: world.fields().into(),
        }
    }
}

impl From<LevelSummary<'_>> for lp_level_info {
    fn from(level: LevelSummary) -> Self {
        Self {
            id: level.id().to_bits(),
            world: level.world().map_or(0, |world| world.id().to_bits()),
            name: level.name().into(),
            rect: level.rect(),
            depth: level.depth(),
            color: level.color(),
            fields: level.fields().into(),
        }
    }
}

impl From<EntitySummary<'_>> for lp_entity_summary {
    fn from(entity: EntitySummary) -> Self {
        Self {
            id: entity.id.to_bits(),
            level: entity.level.id().to_bits(),
            name: entity.definition.name().into(),
            position: entity.position,
        }
    }
}

unsafe fn summary<'a>(index: *const lp_index, level: lp_id) -> Result<LevelSummary<'a>, Failure> {
    let found = check!(input(index)).0.level_by_id(Id::from_bits(level));
    found.ok_or_else(|| not_found("level", level))
}

/// Opens a pack's index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_open(
    pack: *const lp_pack,
    index: *mut *mut lp_index,
) -> lp_status {
    guard(|| check!(output(index)).set_new(lp_index(check!(input(pack)).0.index()?)))
}

/// Closes an index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_close(index: *mut lp_index) {
    close(index);
}

/// Lists the worlds, in the editor's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_worlds(
    index: *const lp_index,
    items: *mut lp_world,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(check!(input(index)).0.worlds(), items, capacity, count))
}

/// Lists the levels of every world, in the editor's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_levels(
    index: *const lp_index,
    items: *mut lp_level_info,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(check!(input(index)).0.levels(), items, capacity, count))
}

/// Finds a level by its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_level(
    index: *const lp_index,
    level: lp_id,
    info: *mut lp_level_info,
) -> lp_status {
    guard(|| check!(output(info)).set(summary(index, level)?))
}

/// Lists the levels of a world, at any depth, that touch an area of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_levels_touching(
    index: *const lp_index,
    world: lp_id,
    area: Rect,
    items: *mut lp_level_info,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let found = check!(input(index)).0.worlds().find(|own| own.id().to_bits() == world);
        let world = found.ok_or_else(|| not_found("world", world))?;
        list(world.levels_touching(area), items, capacity, count)
    })
}

/// Lists the levels that touch or overlap a level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_neighbours(
    index: *const lp_index,
    level: lp_id,
    items: *mut lp_neighbour,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let neighbours = summary(index, level)?.neighbours().map(|(direction, other)| {
            lp_neighbour { level: other.id().to_bits(), direction: direction.into() }
        });
        list(neighbours, items, capacity, count)
    })
}

/// Lists where a level's border is open, for games that arrange rooms themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_openings(
    index: *const lp_index,
    level: lp_id,
    items: *mut lp_opening,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let openings = summary(index, level)?.openings();
        let openings = openings.map(|own| lp_opening { side: own.side.into(), rect: own.rect });
        list(openings, items, capacity, count)
    })
}

/// Lists the entities of a type in all levels. A NULL type lists every entity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_entities(
    index: *const lp_index,
    type_name: *const c_char,
    items: *mut lp_entity_summary,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let index = &check!(input(index)).0;
        match check!(optional_string(type_name)) {
            Some(name) => list(index.entities_of(name), items, capacity, count),
            None => list(index.entities(), items, capacity, count),
        }
    })
}

/// Finds an entity by its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_index_entity(
    index: *const lp_index,
    id: lp_id,
    entity: *mut lp_entity_summary,
) -> lp_status {
    guard(|| {
        let found = check!(input(index)).0.entity(Id::from_bits(id));
        check!(output(entity)).set(found.ok_or_else(|| not_found("entity", id))?)
    })
}
