//! The game's own sprites, from `[sprites]` in levelpack.toml.

use std::ffi::c_char;

use levelpack::{Color, Frame, Rect, SpriteSheet, Vec2};

use crate::boundary::{guard, list};
use crate::draw::Origin;
use crate::status::{Failure, not_found};
use crate::{lp_mesh, lp_pack, lp_status, lp_text};

/// An entry of `[sprites]` in levelpack.toml.
#[repr(C)]
pub struct lp_sheet {
    pub name: lp_text,
    pub frame_size: Vec2,
    pub frame_count: u32,
}

/// Frames that show in turn, such as those of a tag in Aseprite.
#[repr(C)]
pub struct lp_clip {
    pub name: lp_text,
    /// How long it plays, repeats included. This is infinite if it never stops.
    pub seconds: f64,
}

/// Chooses a frame of a sheet, and says where it goes.
#[repr(C)]
pub struct lp_sprite {
    pub sheet: *const c_char,
    /// The frame is the one that this clip shows after `seconds`. If this is NULL, it is `frame`.
    pub clip: *const c_char,
    pub seconds: f64,
    pub frame: u32,
    /// Where its pivot goes.
    pub position: Vec2,
    /// Mirrors it about its pivot.
    pub flip_x: bool,
    /// A colour to multiply it by, or NULL.
    pub tint: *const Color,
}

/// The frame that an `lp_sprite` chooses.
#[repr(C)]
pub struct lp_frame {
    /// Its place in its sheet, from 0.
    pub number: u32,
    /// The point that it stands on, from its top-left corner.
    pub pivot: Vec2,
    /// Whether the clip has stopped, on its last frame.
    pub is_over: bool,
}

/// A named rectangle of a frame, such as a hit box. It is moved and mirrored with the sprite.
#[repr(C)]
pub struct lp_slice {
    pub name: lp_text,
    pub rect: Rect,
    pub has_pivot: bool,
    pub pivot: Vec2,
}

unsafe fn sheet_of<'a>(
    pack: *const lp_pack,
    sheet: *const c_char,
) -> Result<SpriteSheet<'a>, Failure> {
    let name = check!(string(sheet));
    check!(input(pack)).0.definitions().sprite_sheet(name).ok_or_else(|| not_found("sheet", name))
}

/// Also says whether the clip is over.
unsafe fn frame_of<'a>(
    pack: *const lp_pack,
    sprite: *const lp_sprite,
) -> Result<(Frame<'a>, bool), Failure> {
    let sprite = check!(input(sprite));
    let sheet = sheet_of(pack, sprite.sheet)?;
    let (frame, is_over) = match check!(optional_string(sprite.clip)) {
        Some(name) => {
            let clip = sheet.clip(name).ok_or_else(|| not_found("clip", name))?;
            (clip.frame_at(sprite.seconds), clip.is_over(sprite.seconds))
        }
        None => (check!(nth(sprite.frame, sheet.frames())), false),
    };
    let tint = sprite.tint.as_ref().copied().unwrap_or(Color::WHITE);
    Ok((frame.at(sprite.position).flip_x(sprite.flip_x).tinted(tint), is_over))
}

/// Lists the sprite sheets, sorted by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_sheets(
    pack: *const lp_pack,
    items: *mut lp_sheet,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let sheets = check!(input(pack)).0.definitions().sprite_sheets().map(|sheet| lp_sheet {
            name: sheet.name().into(),
            frame_size: sheet.frame_size(),
            frame_count: sheet.frames().len() as u32,
        });
        list(sheets, items, capacity, count)
    })
}

/// Lists the clips of a sheet, sorted by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_sheet_clips(
    pack: *const lp_pack,
    sheet: *const c_char,
    items: *mut lp_clip,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let clips = sheet_of(pack, sheet)?.clips().map(|clip| lp_clip {
            name: clip.name().into(),
            seconds: clip.seconds().unwrap_or(f64::INFINITY),
        });
        list(clips, items, capacity, count)
    })
}

/// Finds the frame that a sprite shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_sprite_frame(
    pack: *const lp_pack,
    sprite: *const lp_sprite,
    frame: *mut lp_frame,
) -> lp_status {
    guard(|| {
        let (own, is_over) = frame_of(pack, sprite)?;
        check!(output(frame)).set(lp_frame { number: own.number(), pivot: own.pivot(), is_over })
    })
}

/// Lists the slices of the frame that a sprite shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_sprite_slices(
    pack: *const lp_pack,
    sprite: *const lp_sprite,
    items: *mut lp_slice,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let slices = frame_of(pack, sprite)?.0.slices().map(|slice| lp_slice {
            name: slice.name.into(),
            rect: slice.rect,
            has_pivot: slice.pivot.is_some(),
            pivot: slice.pivot.unwrap_or_default(),
        });
        list(slices, items, capacity, count)
    })
}

/// Adds a sprite to a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_sprite_draw(
    pack: *const lp_pack,
    sprite: *const lp_sprite,
    mesh: *mut lp_mesh,
) -> lp_status {
    guard(|| {
        let draw = frame_of(pack, sprite)?.0.draw();
        lp_mesh::fill(mesh, |mesh| mesh.add(&draw, Origin::default()))
    })
}
