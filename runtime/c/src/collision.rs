//! Collision shapes, and the groups that a physics engine is given.

use std::mem::MaybeUninit;

use levelpack::{
    Cell, Chain, CollisionKind, Form, Found, Group, Obstacle, Points, Rect, Shape, Vec2,
};

use crate::boundary::{bad_argument, guard, hide, list, reveal};
use crate::entity::entity_of;
use crate::layer::index_of;
use crate::status::Failure;
use crate::{LP_NONE, lp_id, lp_level, lp_status, lp_text};

use lp_source::*;

/// What a shape does to a body.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum lp_collision_kind {
    /// Stops it from every side.
    LP_SOLID = 0,
    /// Stops it only as it comes down on the top.
    LP_ONE_WAY = 1,
    /// Lets it through: water, spikes, a trigger.
    LP_AREA = 2,
    LP_COLLISION_UNKNOWN = 255,
}

twin!(CollisionKind => lp_collision_kind {
    Solid => LP_SOLID,
    OneWay => LP_ONE_WAY,
    Area => LP_AREA,
    _ => LP_COLLISION_UNKNOWN,
});

/// Whose a shape is.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum lp_source {
    /// There is no shape, as after a cast that hits nothing.
    LP_FROM_NOTHING = 0,
    LP_FROM_LEVEL = 1,
    LP_FROM_OBSTACLE = 2,
}

/// One convex piece of a level's collision, or an obstacle. `lp_shape_describe` tells more.
#[repr(C)]
pub struct lp_shape {
    pub source: lp_source,
    pub kind: lp_collision_kind,
    /// The index of its placement on the stage, or of the obstacle.
    pub index: usize,
    opaque: [MaybeUninit<u64>; 14],
}

/// The geometry of a shape.
#[repr(C)]
pub enum lp_form {
    /// It fills its bounds.
    LP_FORM_RECT = 0,
    /// A convex polygon, such as a slope.
    LP_FORM_POLYGON = 1,
    /// Two points: the top of a one-way platform, or a segment of an open line.
    LP_FORM_EDGE = 2,
}

/// What a shape is. An obstacle has only a form and bounds.
#[repr(C)]
pub struct lp_shape_info {
    pub form: lp_form,
    /// In the pixels of the query that found it.
    pub bounds: Rect,
    /// The name and the value of its `lp_group`.
    pub name: lp_text,
    pub value: u32,
    /// The index of the layer that it comes from.
    pub layer: u32,
    pub level: lp_id,
    /// The entity that it belongs to, or 0.
    pub entity: lp_id,
    /// Whether it is one cell of a group that keeps cells separate, and which.
    pub is_cell: bool,
    pub cell: Cell,
}

/// The shapes of one layer and kind. Each area, and each value whose cells are separate, is a group too.
#[repr(C)]
pub struct lp_group {
    /// The name of the value, for areas and separate cells. Otherwise `solid` or `one_way`.
    pub name: lp_text,
    /// The grid value of an area or of separate cells, or 0.
    pub value: u32,
    /// The index of the layer that it comes from.
    pub layer: u32,
    pub kind: lp_collision_kind,
    /// Whether each cell is a shape of its own, to be removed in play.
    pub is_separate: bool,
    /// From levelpack.toml, as bits: the collision layers that it is on, and those that it meets.
    pub category: u64,
    pub mask: u64,
    pub friction: f32,
    pub restitution: f32,
}

/// A list of points, which `lp_points_list` reads.
#[repr(C)]
pub struct lp_points {
    pub count: usize,
    opaque: [MaybeUninit<u64>; 8],
}

/// A level's part of the world's outline. A closed loop repeats its first point at the end. For an
/// open chain in Box2D, give `before`, the points and `after`.
#[repr(C)]
pub struct lp_chain {
    /// A ghost point on the edge that leads into the chain.
    pub before: Vec2,
    pub points: lp_points,
    /// A ghost point on the edge that follows it.
    pub after: Vec2,
}

/// A straight line.
#[repr(C)]
pub struct lp_edge {
    pub start: Vec2,
    pub end: Vec2,
}

enum Hidden<'a> {
    Shape(Shape<'a>),
    Obstacle(Rect),
}

impl From<Shape<'_>> for lp_shape {
    #[inline]
    fn from(shape: Shape) -> Self {
        let (kind, index) = (shape.kind().into(), shape.placement());
        Self { source: LP_FROM_LEVEL, kind, index, opaque: hide(shape) }
    }
}

impl lp_shape {
    pub(crate) const NOTHING: Self = Self {
        source: LP_FROM_NOTHING,
        kind: lp_collision_kind::LP_SOLID,
        index: 0,
        opaque: [MaybeUninit::uninit(); _],
    };

    #[inline]
    pub(crate) fn new(found: Found, obstacles: &[Obstacle]) -> Self {
        match found {
            Found::Shape(shape) => shape.into(),
            Found::Obstacle(index) => {
                let Obstacle { rect, kind, .. } = obstacles[index];
                Self { source: LP_FROM_OBSTACLE, kind: kind.into(), index, opaque: hide(rect) }
            }
        }
    }

    unsafe fn hidden<'a>(shape: *const Self) -> Result<Hidden<'a>, Failure> {
        check!(usable(shape));
        // C may have put any number there.
        match (&raw const (*shape).source).cast::<std::ffi::c_int>().read() {
            1 => Ok(Hidden::Shape(reveal(&(*shape).opaque))),
            2 => Ok(Hidden::Obstacle(reveal(&(*shape).opaque))),
            _ => Err(bad_argument("shape", "is from nothing")),
        }
    }
}

impl From<Hidden<'_>> for lp_shape_info {
    fn from(hidden: Hidden) -> Self {
        let plain = |bounds| Self {
            form: lp_form::LP_FORM_RECT,
            bounds,
            name: "".into(),
            value: 0,
            layer: LP_NONE,
            level: 0,
            entity: 0,
            is_cell: false,
            cell: Cell::default(),
        };
        match hidden {
            Hidden::Obstacle(bounds) => plain(bounds),
            Hidden::Shape(shape) => Self {
                form: match shape.form() {
                    Form::Polygon(_) => lp_form::LP_FORM_POLYGON,
                    Form::Edge(_) => lp_form::LP_FORM_EDGE,
                    _ => lp_form::LP_FORM_RECT,
                },
                bounds: shape.bounds(),
                name: shape.group().name().into(),
                value: shape.group().value().unwrap_or(0),
                layer: index_of(shape.group().layer()),
                level: shape.level().to_bits(),
                entity: shape.entity().map_or(0, |entity| entity.id().to_bits()),
                is_cell: shape.cell().is_some(),
                cell: shape.cell().unwrap_or_default(),
            },
        }
    }
}

impl From<Group<'_>> for lp_group {
    fn from(group: Group) -> Self {
        let body = group.body();
        Self {
            name: group.name().into(),
            value: group.value().unwrap_or(0),
            layer: index_of(group.layer()),
            kind: group.kind().into(),
            is_separate: group.is_separate(),
            category: body.layer,
            mask: body.mask,
            friction: body.friction,
            restitution: body.restitution,
        }
    }
}

impl From<Points<'_>> for lp_points {
    fn from(points: Points) -> Self {
        Self { count: points.len(), opaque: hide(points) }
    }
}

impl From<Chain<'_>> for lp_chain {
    fn from(chain: Chain) -> Self {
        Self { before: chain.before, points: chain.points.into(), after: chain.after }
    }
}

unsafe fn group_of<'a>(level: *const lp_level, group: u32) -> Result<Group<'a>, Failure> {
    Ok(check!(nth(group, check!(input(level)).0.collision().groups())))
}

/// Reads what a shape is, and where it comes from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_shape_describe(
    shape: *const lp_shape,
    info: *mut lp_shape_info,
) -> lp_status {
    guard(|| check!(output(info)).set(lp_shape::hidden(shape)?))
}

/// Lists the corners of a shape, or the ends of an edge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_shape_points(
    shape: *const lp_shape,
    items: *mut Vec2,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| match lp_shape::hidden(shape)? {
        Hidden::Obstacle(rect) => list(rect.corners(), items, capacity, count),
        Hidden::Shape(shape) => match shape.form() {
            Form::Polygon(points) => list(points, items, capacity, count),
            Form::Edge(ends) => list(ends, items, capacity, count),
            _ => list(shape.bounds().corners(), items, capacity, count),
        },
    })
}

/// Lists the points of a polygon, an outline or a chain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_points_list(
    points: *const lp_points,
    items: *mut Vec2,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let points = check!(input(points));
        let all = if points.count == 0 { Points::default() } else { reveal(&points.opaque) };
        list(all, items, capacity, count)
    })
}

/// Lists a level's groups of collision. The functions below take an index into this list, and answer
/// in the level's pixels. An edit may change the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_groups(
    level: *const lp_level,
    items: *mut lp_group,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(check!(input(level)).0.collision().groups(), items, capacity, count))
}

/// Lists all the shapes of a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_group_shapes(
    level: *const lp_level,
    group: u32,
    items: *mut lp_shape,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(group_of(level, group)?.shapes(), items, capacity, count))
}

/// Lists the fewest rectangles that cover a group, apart from its polygons.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_group_rects(
    level: *const lp_level,
    group: u32,
    items: *mut Rect,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(group_of(level, group)?.rects(), items, capacity, count))
}

/// Lists a group's slopes and other convex polygons, each clockwise on screen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_group_polygons(
    level: *const lp_level,
    group: u32,
    items: *mut lp_points,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(group_of(level, group)?.polygons(), items, capacity, count))
}

/// Lists the exposed tops of one-way platforms, left to right, and the segments of open lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_group_edges(
    level: *const lp_level,
    group: u32,
    items: *mut lp_edge,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        list(
            group_of(level, group)?.edges().map(|[start, end]| lp_edge { start, end }),
            items,
            capacity,
            count,
        )
    })
}

/// Lists closed loops around a group. Outer loops run clockwise on screen, and holes the other way.
/// The first point is not repeated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_group_outlines(
    level: *const lp_level,
    group: u32,
    items: *mut lp_points,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(group_of(level, group)?.outlines(), items, capacity, count))
}

/// Lists a group's outlines, less the edges that lie against a touching level. With these, a body
/// does not catch where two rooms meet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_group_chains(
    level: *const lp_level,
    group: u32,
    items: *mut lp_chain,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(group_of(level, group)?.chains(), items, capacity, count))
}

/// Lists an entity's own shapes, in the level's pixels. Queries find them only if levelpack.toml says so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_entity_shapes(
    level: *const lp_level,
    entity: lp_id,
    items: *mut lp_shape,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(entity_of(level, entity)?.shapes(), items, capacity, count))
}
