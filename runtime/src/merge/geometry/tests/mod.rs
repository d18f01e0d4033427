//! Seeded property tests, each against a slow method that shares no code with the one it checks.

mod chains;
mod outlines;
mod platforms;
#[cfg(feature = "polygons")]
mod polygons;
mod ramps;
mod rectangles;
mod support;
