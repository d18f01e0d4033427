//! Compiles LDtk, Tiled, Metroidvania Studio and tile-map projects into packs that the
//! [`levelpack`] crate reads in place.
//!
//! A game's `build.rs` is one call to [`build`]:
//!
//! ```no_run
//! fn main() -> Result<(), levelpack_compiler::Error> {
//!     levelpack_compiler::build("levels/world.ldtk")
//! }
//! ```
//!
//! [`Compiler`] is for tools:
//!
//! ```no_run
//! let compiled = levelpack_compiler::Compiler::new("levels/world.ldtk").compile()?;
//! let pack = compiled.open()?;
//! println!("{}", pack.first_level()?.name());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The same input gives the same bytes, on any machine and with any number of threads.

#![forbid(unsafe_code)]
#![deny(missing_docs)]
// The model serves all the editors, so a build with only some of them leaves parts unused.
#![cfg_attr(
    not(all(
        feature = "ldtk",
        feature = "tiled",
        feature = "metroidvania-studio",
        feature = "tile-map"
    )),
    allow(dead_code, unused_imports)
)]

mod build_script;
mod compiler;
mod diagnostic;
mod export;
mod files;
mod front;
mod generate;
mod hash;
mod images;
mod limits;
mod memos;
mod model;
mod output;
mod parallel;
mod passes;
mod pipeline;
mod report;
mod scan;
mod settings;
#[doc(hidden)]
pub mod tool;
mod validate;
mod write;

pub use build_script::{BuildScript, build};
pub use compiler::Compiler;
#[doc(hidden)]
pub use diagnostic::Printable;
pub use diagnostic::{Code, Diagnostic, Error, Severity};
pub use report::{Compiled, Report, Summary, UnusedCollision};
pub use scan::{SkipReason, Skipped};

/// Compiles the code in the manual's page on shipping.
#[cfg(doctest)]
#[doc = include_str!("../../docs/how-to/ship.md")]
struct HowTo;
