//! The entities of a level.

use std::ffi::c_char;

use levelpack::{Color, Entity, EntityShape, Id, Rect, Vec2};

use crate::boundary::{guard, list};
use crate::layer::index_of;
use crate::status::{Failure, not_found};
use crate::{lp_fields, lp_id, lp_level, lp_orientation, lp_status, lp_text, lp_tile_rect};

/// The form of an entity. Polygons and polylines have points, and the others fill its rectangle.
#[repr(C)]
pub enum lp_entity_form {
    LP_ENTITY_RECTANGLE = 0,
    LP_ENTITY_ELLIPSE = 1,
    LP_ENTITY_POINT = 2,
    LP_ENTITY_POLYGON = 3,
    LP_ENTITY_POLYLINE = 4,
    LP_ENTITY_CAPSULE = 5,
    LP_ENTITY_TEXT = 6,
    LP_ENTITY_UNKNOWN = 255,
}

twin!(EntityShape => lp_entity_form {
    Rectangle => LP_ENTITY_RECTANGLE,
    Ellipse => LP_ENTITY_ELLIPSE,
    Point => LP_ENTITY_POINT,
    Polygon => LP_ENTITY_POLYGON,
    Polyline => LP_ENTITY_POLYLINE,
    Capsule => LP_ENTITY_CAPSULE,
    Text => LP_ENTITY_TEXT,
    _ => LP_ENTITY_UNKNOWN,
});

/// An entity, which Tiled calls an object. It is in its level's pixels.
#[repr(C)]
pub struct lp_entity {
    pub id: lp_id,
    /// The name of its type.
    pub name: lp_text,
    /// The name of this one entity, in editors that have such names.
    pub label: lp_text,
    /// The index of its layer.
    pub layer: u32,
    /// Where its pivot is.
    pub position: Vec2,
    /// Its rectangle, before any rotation or scale.
    pub rect: Rect,
    /// About the pivot, in degrees, clockwise on screen.
    pub rotation: f32,
    /// About the pivot, before the rotation. Negative mirrors.
    pub scale: Vec2,
    pub form: lp_entity_form,
    /// The points of its polygon, polyline or path, already rotated.
    pub points: *const Vec2,
    pub point_count: usize,
    /// The colour that the editor shows it in.
    pub color: Color,
    pub is_visible: bool,
    /// How its picture is flipped.
    pub orientation: lp_orientation,
    /// The part of a tileset that it shows.
    pub tile: lp_tile_rect,
    pub fields: lp_fields,
}

impl From<Entity<'_>> for lp_entity {
    fn from(entity: Entity) -> Self {
        Self {
            id: entity.id().to_bits(),
            name: entity.name().into(),
            label: entity.label().into(),
            layer: index_of(entity.layer()),
            position: entity.position(),
            rect: entity.rect(),
            rotation: entity.rotation(),
            scale: entity.scale(),
            form: entity.shape().into(),
            points: entity.points().as_ptr(),
            point_count: entity.points().len(),
            color: entity.color(),
            is_visible: entity.is_visible(),
            orientation: entity.orientation().into(),
            tile: entity.tile().into(),
            fields: entity.fields().into(),
        }
    }
}

pub(crate) unsafe fn entity_of<'a>(
    level: *const lp_level,
    id: lp_id,
) -> Result<Entity<'a>, Failure> {
    check!(input(level)).0.entity(Id::from_bits(id)).ok_or_else(|| not_found("entity", id))
}

/// Lists a level's entities of one type, back to front. A NULL type lists them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_entities(
    level: *const lp_level,
    type_name: *const c_char,
    items: *mut lp_entity,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let level = &check!(input(level)).0;
        match check!(optional_string(type_name)) {
            Some(name) => list(level.entities_of(name), items, capacity, count),
            None => list(level.entities(), items, capacity, count),
        }
    })
}

/// Finds an entity of a level by its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_entity(
    level: *const lp_level,
    id: lp_id,
    entity: *mut lp_entity,
) -> lp_status {
    guard(|| check!(output(entity)).set(entity_of(level, id)?))
}

/// Lists the tags of an entity's type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_entity_tags(
    level: *const lp_level,
    entity: lp_id,
    items: *mut lp_text,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(entity_of(level, entity)?.tags(), items, capacity, count))
}
