//! Pure functions from the validated model to what the pack stores. None touches a file.

pub(crate) mod atlas;
pub(crate) mod buckets;
pub(crate) mod collision;
pub(crate) mod neighbours;
pub(crate) mod picture;
