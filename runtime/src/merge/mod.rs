//! Merges what collides into the fewest shapes, traces their outlines, and joins those of touching
//! levels. The compiler does this for a saved level, and an edit for a changed one.
//!
//! This is not part of the stable API. A [`Painter`] is told a layer's values, tiles and shapes, and
//! gives its [`Group`]s, which [`Group::join`] then fits to the levels around.

#![allow(missing_docs, reason = "merging is not public API")]

mod context;
pub mod geometry;
mod group;
mod painter;
mod parts;
mod rules;
mod seams;
pub mod shapes;
mod sources;
mod stamps;
mod stored_rules;
mod tiles;
mod trace;

pub use context::{ContextSection, ContextTables};
pub use group::{Detail, Group, Site, Top};
pub use painter::Painter;
pub use parts::{Part, corners_and_normals};
pub use rules::{LayerRule, Role, SOLID, TileRule, TileShape, ValuePick};
pub use seams::{GroupRim, JoinedGroup};
pub use sources::{Sources, Surface};
pub use stamps::Stamp;
pub use stored_rules::{RuleSection, RuleTables, StoredRule};
pub use tiles::{Drawn, PlacedTile};

use crate::{Rect, Vec2};
use geometry::{Bounds, PIXEL, Point};

/// The most cells in all the groups of a layer.
pub const MOST_CELLS: u64 = 1 << 28;
/// The most points in the free-form shapes of a layer.
pub const MOST_POINTS: u64 = 1 << 26;
/// How many pixels from its level's corner a shape may lie.
pub const FURTHEST: f32 = ((1 << 21) - 1) as f32;

/// Why something cannot be merged.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    TooManyCells(u64),
    TooManyPoints(u64),
    TooFar(Vec2),
    /// It does not follow the grid, and the `polygons` feature is off.
    NeedsPolygons,
}

#[inline]
pub fn to_units(point: Vec2) -> Point {
    // No level is this far out. The clamp keeps a damaged pack's numbers from overflowing.
    const MOST: f64 = (1 << 26) as f64;
    [point.x, point.y].map(|at| (f64::from(at).clamp(-MOST, MOST) * PIXEL as f64).round() as i64)
}

#[inline]
pub fn to_pixels(point: Point) -> Vec2 {
    point.map(|at| (at as f64 / PIXEL as f64) as f32).into()
}

pub fn to_bounds(rect: Rect) -> Bounds {
    let corner = to_units(rect.min());
    [corner, geometry::sum(corner, to_units(rect.size()))]
}

pub fn to_rect([min, max]: Bounds) -> Rect {
    Rect::at(to_pixels(min), to_pixels(geometry::between(min, max)))
}
