//! The runtime's own structs that cross the boundary as they are. cbindgen cannot see into the
//! runtime, so it reads these copies, and the assertions keep them true.

#![allow(dead_code)]

use std::mem::offset_of;

/// A point, a size or a direction.
#[repr(C)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

/// An upright rectangle, from its top-left corner.
#[repr(C)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// A rectangle of an image, in whole pixels.
#[repr(C)]
pub struct PixelRect {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

/// A column and a row of a layer, counted from its top-left cell.
#[repr(C)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

/// An sRGB colour with straight alpha.
#[repr(C)]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

/// A corner of a quad, in 20 bytes.
#[repr(C)]
pub struct Vertex {
    /// In the stage's pixels, with parallax applied.
    pub position: Vec2,
    /// From 0 to 1, from the texture's top-left corner.
    pub uv: Vec2,
    /// Multiplies the texture.
    pub color: Color,
}

/// A box that the game owns, such as a door or a lift.
#[repr(C)]
pub struct Obstacle {
    /// Where it is now.
    pub rect: Rect,
    /// An `lp_collision_kind`.
    pub kind: u8,
    /// How far it has moved since a mover's last step. That carries and pushes the mover.
    pub motion: Vec2,
}

/// A box that walks, jumps and falls, with down along +y. The game keeps the velocity.
#[repr(C)]
pub struct Mover {
    /// Where it is. Set this to teleport it.
    pub body: Rect,
    /// The highest ledge that it walks up.
    pub step_height: f32,
    /// The furthest that it is pulled down to stay on the ground, beyond what a slope needs.
    pub snap_distance: f32,
    /// The steepest slope that is a floor, as rise over run.
    pub steepest: f32,
    /// Whether its last step ended on a floor.
    pub is_on_floor: bool,
    /// Set this to make its next step fall through the one-way platform that it stands on.
    pub wants_to_drop: bool,
}

macro_rules! same_layout {
    ($($name:ident { $($field:ident),* })*) => {$(
        const _: () = {
            assert!(size_of::<$name>() == size_of::<levelpack::$name>());
            $(assert!(offset_of!($name, $field) == offset_of!(levelpack::$name, $field));)*
        };
    )*};
}

same_layout! {
    Vec2 { x, y }
    Rect { x, y, width, height }
    PixelRect { x, y, width, height }
    Cell { x, y }
    Color { r, g, b, a }
    Vertex { position, uv, color }
    Obstacle { rect, kind, motion }
    Mover { body, step_height, snap_distance, steepest }
}
