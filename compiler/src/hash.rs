//! Hashes that tell whether anything changed since the last build.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

pub(crate) fn of(value: &impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// For values with floats in them. The derived text covers every field, also those added later.
pub(crate) fn of_debug(value: &impl Debug) -> u64 {
    of_bytes(format!("{value:?}").as_bytes())
}
