//! Following a pack that is built again while the game runs.

use std::ffi::c_char;

use levelpack::reload::{Change, Changes, Reloader};

use crate::boundary::{close, guard, list};
use crate::pack::in_file;
use crate::{lp_id, lp_pack, lp_status};

/// Notices when a pack's file is replaced, as by `levelpack watch`.
pub struct lp_reloader {
    reloader: Reloader,
    path: String,
    last: Changes,
}

/// What happened to a level or an entity.
#[repr(C)]
pub enum lp_change {
    LP_ADDED = 0,
    LP_REMOVED = 1,
    LP_CHANGED = 2,
}

twin!(Change => lp_change {
    Added => LP_ADDED,
    Removed => LP_REMOVED,
    Changed => LP_CHANGED,
});

/// A level or an entity that differs in the new pack.
#[repr(C)]
pub struct lp_reloaded {
    pub id: lp_id,
    /// The level itself, or the one that holds or held the entity.
    pub level: lp_id,
    pub change: lp_change,
}

/// Starts to follow a file, which need not exist yet. A file that is older than the program is ignored
/// until it changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_reloader_open(
    path: *const c_char,
    reloader: *mut *mut lp_reloader,
) -> lp_status {
    guard(|| {
        let path = check!(string(path)).to_owned();
        let made = lp_reloader { reloader: Reloader::new(&path), path, last: Changes::default() };
        check!(output(reloader)).set_new(made)
    })
}

/// Closes a reloader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_reloader_close(reloader: *mut lp_reloader) {
    close(reloader);
}

/// Sets `*newer` to a new pack if the file now differs from `current`, and otherwise to NULL. With
/// nothing new it costs one `stat`, so it can run each frame. A damaged file is an error once.
///
/// You own the new pack. Close the old one, and open the index again. Open levels keep their old
/// content, so open again those that `lp_reloader_levels` lists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_reloader_poll(
    reloader: *mut lp_reloader,
    current: *const lp_pack,
    newer: *mut *mut lp_pack,
) -> lp_status {
    guard(|| {
        let lp_reloader { reloader, path, last } = check!(exclusive(reloader));
        let (mut pack, newer) = (check!(input(current)).0.clone(), check!(output(newer)));
        match reloader.poll(&mut pack).map_err(|error| in_file(path, error))? {
            Some(changes) => {
                *last = changes;
                newer.set_new(lp_pack(pack))
            }
            None => newer.set(std::ptr::null_mut()),
        }
    })
}

/// Lists the levels that differ in the last new pack. If definitions differ, so does every level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_reloader_levels(
    reloader: *const lp_reloader,
    items: *mut lp_reloaded,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let levels = check!(input(reloader)).last.levels.iter().map(|&(id, change)| lp_reloaded {
            id: id.to_bits(),
            level: id.to_bits(),
            change: change.into(),
        });
        list(levels, items, capacity, count)
    })
}

/// Lists the entities that differ in the last new pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_reloader_entities(
    reloader: *const lp_reloader,
    items: *mut lp_reloaded,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let entities = check!(input(reloader)).last.entities.iter().map(|own| lp_reloaded {
            id: own.id.to_bits(),
            level: own.level.to_bits(),
            change: own.change.into(),
        });
        list(entities, items, capacity, count)
    })
}

/// Lists the numbers of the textures that are new or different in the last new pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_reloader_textures(
    reloader: *const lp_reloader,
    items: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        list(check!(input(reloader)).last.textures.iter().map(|id| id.0), items, capacity, count)
    })
}
