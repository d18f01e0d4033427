//! End-to-end tests: editor files in, and the command's output or the runtime's answers out.

mod support;

mod c;
mod collision;
mod command;
mod drawing;
mod edit;
mod formats;
mod ldtk;
mod rules;
mod runtime;
mod studio;
mod tile_map;
mod tiled;
