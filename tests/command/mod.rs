//! The command, and `build.rs`.

mod build_script;
mod codes;
mod determinism;
mod export;
mod export_again;
mod faults;
mod files;
mod incremental;
mod incremental_maps;
mod limits;
mod maps;
mod one_pack;
mod scan;
mod skipping;
mod top_down;
mod typed_tiled;
mod usage;
mod watch;
mod windows;
