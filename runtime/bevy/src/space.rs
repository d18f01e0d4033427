//! Between the pack's pixels, y down, and Bevy's space, y up.

use bevy::prelude::*;
use levelpack::{Cell, Layer, Level};

/// Converts a value of the pack to Bevy's type for it, with y up. A point in a level's pixels
/// becomes one relative to the [`LevelNode`](crate::LevelNode), as its entities' transforms are.
pub trait ToBevy {
    /// Bevy's type.
    type Output;

    /// Converts it.
    fn to_bevy(self) -> Self::Output;
}

impl ToBevy for levelpack::Vec2 {
    type Output = Vec2;

    #[inline]
    fn to_bevy(self) -> Vec2 {
        Vec2::new(self.x, -self.y)
    }
}

impl ToBevy for levelpack::Rect {
    type Output = Rect;

    fn to_bevy(self) -> Rect {
        Rect::from_corners(self.min().to_bevy(), self.max().to_bevy())
    }
}

impl ToBevy for levelpack::Color {
    type Output = Color;

    fn to_bevy(self) -> Color {
        Color::srgba_u8(self.r, self.g, self.b, self.a)
    }
}

/// For sizes and texture coordinates, which do not flip.
pub(crate) fn unflipped(vector: levelpack::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

pub(crate) fn unflipped_rect(rect: levelpack::Rect) -> Rect {
    Rect { min: unflipped(rect.min()), max: unflipped(rect.max()) }
}

pub(crate) fn set_z(world: &mut World, entity: Entity, z: f32) {
    if let Some(transform) = world.get_mut::<Transform>(entity) {
        transform.map_unchanged(|transform| &mut transform.translation.z).set_if_neq(z);
    }
}

pub(crate) fn to_pixels(point: Vec2) -> levelpack::Vec2 {
    levelpack::Vec2::new(point.x, -point.y)
}

/// A point of Bevy's world space in the pixels of a level or a world that lies at `frame`.
pub(crate) fn pixels_in(frame: &GlobalTransform, point: Vec2) -> levelpack::Vec2 {
    let point = point.extend(frame.translation().z);
    to_pixels(frame.affine().inverse().transform_point3(point).truncate())
}

/// The cell at a point in level pixels, if the level holds it once the layer's offset is allowed for.
pub(crate) fn cell_at(level: &Level, layer: Layer, point: levelpack::Vec2) -> Option<Cell> {
    let area = levelpack::Rect::at(layer.offset(), level.size());
    area.contains(point).then(|| layer.lattice().cell_at(point))
}

/// Where an entity is now. Its `GlobalTransform` is a frame old, or unset if it is new.
pub(crate) fn global_transform(world: &World, entity: Entity) -> Option<GlobalTransform> {
    let own = *world.get::<Transform>(entity)?;
    let parent = world.get::<ChildOf>(entity).and_then(|of| global_transform(world, of.parent()));
    Some(parent.unwrap_or_default() * own)
}

/// How far a level's content has shifted in it, because the designer resized the level up or to the
/// left. A level that only moved took its content along.
pub(crate) fn growth(old: &Level, new: &Level) -> levelpack::Vec2 {
    let is_resized = old.id() == new.id() && old.size() != new.size();
    if is_resized { old.position() - new.position() } else { levelpack::Vec2::ZERO }
}
