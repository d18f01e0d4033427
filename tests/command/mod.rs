//! The command, and `build.rs`.

mod build_script;
mod determinism;
mod export;
mod faults;
mod files;
mod incremental;
mod limits;
mod scan;
mod usage;
mod watch;
