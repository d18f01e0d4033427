//! The plugin in an app with no window, on the example world.

mod support;

mod animation;
mod assets;
mod cells;
#[cfg(feature = "dev")]
mod dev;
mod drawing;
mod editors;
mod edits;
mod entities;
mod layers;
mod levels;
#[cfg(feature = "avian")]
mod physics;
mod pictures;
mod properties;
mod reload;
mod scripts;
mod selection;
mod sorting;
