//! Collision geometry: pure functions from cells and polygons to shapes.
//!
//! Everything is in integers, with x to the right and y down, so results are exact and the same
//! on every machine.
//!
//! # Winding
//!
//! An outer loop has a positive shoelace area, which is clockwise on screen, and a hole has a
//! negative one: the solid is always on the right of travel. The first point is not repeated and
//! no point lies on a straight edge. Where solids touch only at a corner, a loop keeps to the
//! solid it was following and never crosses over.

mod cells;
mod chains;
mod chords;
mod ghosts;
mod matching;
mod openings;
mod outlines;
mod platforms;
#[cfg(feature = "polygons")]
mod polygons;
mod ramps;
mod rectangles;
#[cfg(feature = "polygons")]
mod relink;
mod rim;
mod seams;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use cells::{Cells, Fill};
pub(crate) use chains::{Chain, chains};
pub(crate) use outlines::trace_outlines;
pub(crate) use platforms::exposed_tops;
#[cfg(feature = "polygons")]
pub(crate) use polygons::{convex_parts, outside, union};
pub(crate) use ramps::take_ramps;
pub(crate) use rectangles::fewest_rectangles;
pub(crate) use rim::{Rim, rim};
pub(crate) use vector::{Point, edges};
