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

pub use boxes::join_boxes;
pub use buckets::Buckets;
pub use canvas::Canvas;
pub use cells::{CellRect, Cells, Fill};
pub use chains::{Chain, Chains, chains};
pub use cover::{Cover, exposed};
pub use outlines::trace_outlines;
pub use placed::{Figure, Figures, Placed};
pub use platforms::exposed_tops;
#[cfg(feature = "polygons")]
pub use polygons::{convex_parts, union};
pub use ramps::take_ramps;
pub use rectangles::fewest_rectangles;
pub use rim::Rim;
pub use short_edges::{SHORTEST_EDGE, is_short, lengthen_line, lengthen_loop};
#[cfg(feature = "polygons")]
pub use union::outline_all;
pub use vector::{
    Bounds, PIXEL, Point, between, bounds_of, corners, edges, greatest_common_divisor, sum, touch,
};
