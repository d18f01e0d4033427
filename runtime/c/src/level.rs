//! Opening a level.

use std::ffi::c_char;

use levelpack::{Color, Id, Level, Rect};

use crate::boundary::{close, guard, list};
use crate::{lp_fields, lp_id, lp_pack, lp_status, lp_text};

/// An open level, with any edits that you have made to it.
pub struct lp_level(pub(crate) Level<'static>);

/// What a level is, and where the editor put it.
#[repr(C)]
pub struct lp_level_info {
    pub id: lp_id,
    pub world: lp_id,
    pub name: lp_text,
    /// In its world's pixels.
    pub rect: Rect,
    /// Its storey, where levels are stacked. Greater is above.
    pub depth: i32,
    /// Its background colour.
    pub color: Color,
    pub fields: lp_fields,
}

/// Opens a level by its name, or by the editor's id for it. A NULL name opens the first level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_open(
    pack: *const lp_pack,
    name: *const c_char,
    level: *mut *mut lp_level,
) -> lp_status {
    guard(|| {
        let (pack, level) = (&check!(input(pack)).0, check!(output(level)));
        level.set_new(lp_level(match check!(optional_string(name)) {
            Some(name) => pack.level(name)?,
            None => pack.first_level()?,
        }))
    })
}

/// Opens a level by an id from the index, from a field or from `levelpack build --header`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_open_id(
    pack: *const lp_pack,
    id: lp_id,
    level: *mut *mut lp_level,
) -> lp_status {
    guard(|| {
        let pack = &check!(input(pack)).0;
        check!(output(level)).set_new(lp_level(pack.level_by_id(Id::from_bits(id))?))
    })
}

/// Opens a snapshot of a level and its edits, for example for another thread. No data is copied until
/// one of the two is edited.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_clone(
    level: *const lp_level,
    clone: *mut *mut lp_level,
) -> lp_status {
    guard(|| check!(output(clone)).set_new(lp_level(check!(input(level)).0.clone())))
}

/// Closes a level, and drops its edits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_close(level: *mut lp_level) {
    close(level);
}

/// Reads a level's name, place and fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_describe(
    level: *const lp_level,
    info: *mut lp_level_info,
) -> lp_status {
    guard(|| {
        let level = &check!(input(level)).0;
        check!(output(info)).set(lp_level_info {
            id: level.id().to_bits(),
            world: level.world().to_bits(),
            name: level.name().into(),
            rect: level.rect(),
            depth: level.depth(),
            color: level.color(),
            fields: level.fields().into(),
        })
    })
}

/// Lists the numbers of the textures that a level draws from. An edit may add to them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_textures(
    level: *const lp_level,
    items: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(check!(input(level)).0.textures().iter().map(|id| id.0), items, capacity, count))
}
