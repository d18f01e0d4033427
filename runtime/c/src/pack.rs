//! Opening a pack.

use std::ffi::{c_char, c_void};

use levelpack::{Error, Pack};

use crate::boundary::{close, guard};
use crate::lp_status;
use crate::status::{Failure, fail, status_of};

/// A compiled project. It never changes once it is open.
pub struct lp_pack(pub(crate) Pack<'static>);

/// What a pack holds.
#[repr(C)]
pub struct lp_pack_info {
    pub level_count: u32,
    /// Textures are numbered from 0.
    pub texture_count: u32,
}

pub(crate) fn in_file(path: &str, error: Error) -> Failure {
    fail(status_of(&error), format_args!("{path}: {error}"))
}

/// Opens a pack by mapping its file, so that only the parts in use are ever read. `levelpack` may
/// build the file again meanwhile, but no program may overwrite it in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_map(path: *const c_char, pack: *mut *mut lp_pack) -> lp_status {
    guard(|| {
        let (path, pack) = (check!(string(path)), check!(output(pack)));
        pack.set_new(lp_pack(Pack::map(path).map_err(|error| in_file(path, error))?))
    })
}

/// Opens a pack by reading its whole file into memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_read(path: *const c_char, pack: *mut *mut lp_pack) -> lp_status {
    guard(|| {
        let (path, pack) = (check!(string(path)), check!(output(pack)));
        pack.set_new(lp_pack(Pack::read(path).map_err(|error| in_file(path, error))?))
    })
}

/// Opens a pack from a copy of some bytes, which you may then free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_copy(
    bytes: *const c_void,
    length: usize,
    pack: *mut *mut lp_pack,
) -> lp_status {
    let bytes = bytes.cast::<u8>();
    guard(|| check!(output(pack)).set_new(lp_pack(Pack::copy_from(check!(array(bytes, length)))?)))
}

/// Opens a pack in place, in bytes that start on a multiple of 16. They must stay as they are until
/// the pack, and every handle that was opened from it, is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_borrow(
    bytes: *const c_void,
    length: usize,
    pack: *mut *mut lp_pack,
) -> lp_status {
    let bytes = bytes.cast::<u8>();
    guard(|| check!(output(pack)).set_new(lp_pack(Pack::from_bytes(check!(array(bytes, length)))?)))
}

/// Closes a pack. Handles that were opened from it stay open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_close(pack: *mut lp_pack) {
    close(pack);
}

/// Counts a pack's levels and textures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_describe(
    pack: *const lp_pack,
    info: *mut lp_pack_info,
) -> lp_status {
    guard(|| {
        let pack = &check!(input(pack)).0;
        check!(output(info)).set(lp_pack_info {
            level_count: pack.levels().len() as u32,
            texture_count: pack.textures().len() as u32,
        })
    })
}

/// Checks every byte, by opening each part. Without this, a part is checked when you open it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_verify(pack: *const lp_pack) -> lp_status {
    guard(|| Ok(check!(input(pack)).0.verify()?))
}
