//! levelpack reads packs: levels from LDtk, Tiled and other editors, compiled by `levelpack build`.
//! This header is C99 and C++17. Link with the library `levelpack_c`.
//!
//! ```c
//! lp_pack *pack = NULL;
//! lp_level *level = NULL;
//! lp_entity coins[64];
//! size_t count = 0;
//! if (lp_pack_map("world.lpk", &pack) || lp_level_open(pack, "Meadow", &level) ||
//!     lp_level_entities(level, "Coin", coins, 64, &count)) {
//!     fprintf(stderr, "%s\n", lp_error_message());
//! }
//! lp_level_close(level);
//! lp_pack_close(pack);
//! ```
//!
//! # Errors
//!
//! A function that can fail returns an `lp_status`, which is 0 for success. After a failure,
//! `lp_error_message` says why, and the outputs are as they were, except for lists and meshes.
//! A null pointer, a bad index and a short buffer are all errors, and no pack causes a crash.
//! A pointer may be null only where its description says so. The library cannot tell that a pointer
//! is dangling, or that a buffer is shorter than you say.
//!
//! # Lists
//!
//! A list goes into your buffer, through three arguments: `items`, `capacity` and `count`. The
//! function writes as many items as fit, and sets `*count` to the length of the whole list. If that is
//! more than `capacity`, it returns `LP_SHORT_BUFFER`. To ask only for the length, pass NULL and 0.
//!
//! # Who owns what
//!
//! You own each handle that you open, until you close it. Closing NULL does nothing. A handle keeps
//! what it needs of its pack, so handles may be closed in any order.
//!
//! Every other result is a plain struct, which you may copy and need not free. Its texts, fields and
//! pointers are valid until you close the handle that it came from. An `lp_shape` or an `lp_points`
//! is also spent once its level is edited. Leave members called `opaque` alone.
//!
//! Strings that you pass are UTF-8 and end in a zero, even paths on Windows. The library keeps no
//! pointer of yours, except in `lp_pack_borrow`.
//!
//! Only opening, editing and reloading allocate memory. So may the first query after an edit.
//!
//! # Threads
//!
//! Any number of threads may use a handle through a const pointer. A function that takes a handle
//! without const needs it to itself, together with all that was read from it.
//!
//! # Coordinates and ids
//!
//! Everything is in pixels, with y down. A level measures from its own top-left corner. Drawing and
//! collision work on an `lp_stage`, which puts levels at places, and they use the stage's pixels.
//!
//! An `lp_id` stays the same between builds, so it can go in a save file. An index, and the number of
//! a texture or a tileset, may change. A struct that you fill in can start as all zeros.

#![allow(non_camel_case_types, reason = "each item has the name that C knows it by")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every function has the one contract that is written above"
)]

#[macro_use]
mod boundary;

mod collision;
mod definitions;
mod draw;
mod edit;
mod entity;
mod field;
mod index;
mod layer;
mod level;
mod pack;
mod query;
mod reload;
mod shared;
mod sprite;
mod stage;
mod status;
mod text;
mod texture;

pub use {
    collision::*, definitions::*, draw::*, edit::*, entity::*, field::*, index::*, layer::*,
    level::*, pack::*, query::*, reload::*, sprite::*, stage::*, status::*, text::*, texture::*,
};

/// Changes whenever a program must be compiled again to use a newer library.
pub const LP_ABI_VERSION: u32 = 1;

/// Stands for no texture, no tileset or no layer.
pub const LP_NONE: u32 = 0xFFFF_FFFF;

/// The `LP_ABI_VERSION` of the library. Compare the two if you load the library at run time.
#[unsafe(no_mangle)]
pub extern "C" fn lp_abi_version() -> u32 {
    LP_ABI_VERSION
}

// The header promises that threads may share handles.
const _: fn() = || {
    fn shared<T: Send + Sync>() {}
    shared::<(lp_pack, lp_level, lp_index, lp_texture, lp_changes, lp_reloader)>();
};
