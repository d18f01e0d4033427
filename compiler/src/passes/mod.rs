//! Pure functions from the validated model to what the pack stores. None touches a file.

pub(crate) mod atlas;
pub(crate) mod collision;
mod extent;
pub(crate) mod neighbours;
mod overlap;
pub(crate) mod picture;
pub(crate) mod pixels;
pub(crate) mod tile_index;
pub(crate) mod tiles;
