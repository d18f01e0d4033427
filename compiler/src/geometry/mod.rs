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

mod boxes;
mod buckets;
mod canvas;
mod cells;
mod chains;
mod chords;
mod cover;
mod ghosts;
mod matching;
mod openings;
mod outlines;
mod placed;
mod platforms;
#[cfg(feature = "polygons")]
mod polygons;
mod ramps;
mod rectangles;
#[cfg(feature = "polygons")]
mod relink;
mod rim;
mod short_edges;
#[cfg(test)]
mod tests;
#[cfg(feature = "polygons")]
mod union;
mod vector;

pub(crate) use boxes::join_boxes;
pub(crate) use buckets::Buckets;
pub(crate) use canvas::Canvas;
pub(crate) use cells::{CellRect, Cells, Fill};
pub(crate) use chains::{Chains, chains};
pub(crate) use cover::{Cover, exposed};
pub(crate) use outlines::trace_outlines;
pub(crate) use placed::{Figure, Figures, Placed};
pub(crate) use platforms::exposed_tops;
#[cfg(feature = "polygons")]
pub(crate) use polygons::{convex_parts, union};
pub(crate) use ramps::take_ramps;
pub(crate) use rectangles::fewest_rectangles;
pub(crate) use rim::Rim;
pub(crate) use short_edges::{SHORTEST_EDGE, is_short, lengthen_line, lengthen_loop};
#[cfg(feature = "polygons")]
pub(crate) use union::outline_all;
pub(crate) use vector::{
    Bounds, PIXEL, Point, between, bounds_of, corners, edges, greatest_common_divisor, sum,
};
