//! Hashes that tell whether anything changed since the last build.

use std::hash::{Hash, Hasher};

use levelpack::format::{Plain, bytes_of};
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

pub(crate) fn of(value: &impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// For values with floats in them, which do not implement `Hash`.
pub(crate) fn of_serialized(value: &impl Serialize) -> u64 {
    of_bytes(&postcard::to_allocvec(value).expect("the model has no sequence of unknown length"))
}

/// Lets a field that implements only `Hash` take part in [`of_serialized`].
pub(crate) fn hashed<S: Serializer>(value: &impl Hash, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u64(of(value))
}

/// The same for a list of the runtime's plain records.
pub(crate) fn plain_list<S: Serializer>(list: &[impl Plain], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_bytes(bytes_of(list))
}

/// The same for an optional one.
pub(crate) fn plain_option<S: Serializer>(
    value: &Option<impl Plain>,
    to: S,
) -> Result<S::Ok, S::Error> {
    plain_list(value.as_slice(), to)
}
