//! Merges what collides into the fewest shapes, and traces their outlines.

mod gather;
mod merge;
mod seams;
mod shapes;
mod sources;

use levelpack::{Body, Cell, CollisionKind, Rect, Vec2};

pub(crate) use seams::{GroupRim, StoredLoop};

use crate::diagnostic::{Diagnostic, Problems};
use crate::geometry::Point;
use crate::model::{Definitions, LayerDefId};
use crate::validate::ValidLevel;

/// Geometry works in integers of this many to a pixel.
const UNITS_PER_PIXEL: f64 = 256.0;

fn to_units(point: Vec2) -> Point {
    [point.x, point.y].map(|at| (f64::from(at) * UNITS_PER_PIXEL).round() as i64)
}

fn to_pixels(point: Point) -> Vec2 {
    point.map(|at| (at as f64 / UNITS_PER_PIXEL) as f32).into()
}

/// The shapes of one layer and role.
#[derive(Default)]
pub(crate) struct Group {
    /// An index into the level's layers.
    pub(crate) layer: usize,
    definition: LayerDefId,
    pub(crate) kind: CollisionKind,
    pub(crate) name: String,
    pub(crate) separate: bool,
    pub(crate) value: u32,
    pub(crate) body: Body,
    pub(crate) rects: Vec<Rect>,
    /// In a separate group, the cell of each of the first rectangles.
    pub(crate) cells: Vec<Cell>,
    /// Convex, with positive area.
    pub(crate) polygons: Vec<Vec<Vec2>>,
    /// Tops if the group is one-way, and otherwise the segments of open lines.
    pub(crate) edges: Vec<[Vec2; 2]>,
    outlines: Vec<Vec<Point>>,
    /// The lines along which it meets the same group of other levels.
    border: [Point; 2],
    /// Whether its last cells reach past the border, and are cut there to meet the next level.
    sticks_out: bool,
    /// How many cells were merged.
    pub(crate) merged_cells: u64,
}

/// The groups of a level, layer by layer.
pub(crate) fn groups(
    level: &ValidLevel,
    definitions: &Definitions,
    problems: &mut Problems,
) -> Vec<Group> {
    let of_layer = |(index, layer): (usize, &crate::model::Layer)| {
        let def = definitions.layer(layer.definition);
        let is_still = layer.parallax.factor == Vec2::ZERO;
        let rule = def.collision.as_ref().filter(|rule| is_still || rule.with_parallax);
        let Some(rule) = rule else { return Ok(Vec::new()) };
        let place = level.head.place.named("layer", &def.name);
        let sources = gather::gather(layer, rule, definitions, &place, problems)?;
        let base = || Group {
            layer: index,
            definition: layer.definition,
            body: rule.body,
            ..Group::default()
        };
        merge::merge(sources, base, layer, level.head.rect.size(), &place)
    };
    let layers: Vec<Result<_, Diagnostic>> =
        level.layers.iter().enumerate().map(of_layer).collect();
    layers.into_iter().filter_map(|groups| problems.ok(groups)).flatten().collect()
}
