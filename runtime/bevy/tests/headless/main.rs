//! The plugin in an app with no window, on the example world.

mod support;

mod animation;
mod assets;
#[cfg(feature = "dev")]
mod dev;
mod drawing;
mod editors;
mod entities;
mod levels;
#[cfg(feature = "avian")]
mod physics;
mod reload;
mod scripts;
