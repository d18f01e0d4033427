//! Merges what collides into the fewest shapes, traces their outlines, and joins those of
//! touching levels.

mod entities;
mod gather;
mod merge;
mod openings;
mod seams;
mod shapes;
mod sources;
mod stamps;
mod survey;
mod tiles;
mod trace;

use levelpack::{Body, CollisionKind, Vec2};

pub(crate) use openings::openings;
pub(crate) use seams::{GroupRim, JoinedGroup, join};
pub(crate) use survey::{Survey, TellingTiles, marks_in};

use crate::diagnostic::{Diagnostic, Problems};
use crate::geometry::{self, Bounds, PIXEL, Placed, Point};
use crate::model::{Definitions, Layer, LayerDefId};
use crate::validate::ValidLevel;
use sources::Owned;
use stamps::Stamp;

fn to_units(point: Vec2) -> Point {
    [point.x, point.y].map(|at| (f64::from(at) * PIXEL as f64).round() as i64)
}

pub(crate) fn to_pixels(point: Point) -> Vec2 {
    point.map(|at| (at as f64 / PIXEL as f64) as f32).into()
}

/// The shapes of one layer and role, measured from the level's corner.
#[derive(Default)]
pub(crate) struct Group {
    /// An index into the level's layers.
    pub(crate) layer: usize,
    definition: LayerDefId,
    pub(crate) kind: CollisionKind,
    pub(crate) name: String,
    pub(crate) separate: bool,
    /// Whether the level collides with it. If not, only its entities know of it.
    pub(crate) is_listed: bool,
    pub(crate) value: u32,
    pub(crate) body: Body,
    /// Any two cells of its layer are a multiple of this apart.
    pub(crate) pitch: Point,
    /// In a separate group, each is a cell.
    pub(crate) boxes: Vec<Bounds>,
    /// Slopes of the grid.
    pub(crate) ramps: Vec<Placed>,
    /// In a one-way group, the segments of lines are among the tops instead.
    pub(crate) stamps: Vec<Placed<Stamp>>,
    pub(crate) owned: Vec<Owned>,
    tops: Vec<Top>,
    pub(crate) outlines: Vec<Placed>,
    /// Its level, in the world.
    level: Bounds,
    /// The lines along which its grid meets that of the next level.
    border: Bounds,
    /// Whether its last cells reach past the border, and are cut there to meet the next level.
    sticks_out: bool,
    /// How many cells were merged.
    pub(crate) merged_cells: u64,
}

/// A surface of a one-way platform.
#[derive(Clone, Copy)]
pub(crate) struct Top {
    /// From left to right.
    pub(crate) ends: [Point; 2],
    pub(crate) entity: Option<u32>,
}

impl Group {
    /// How many rectangles and polygons the level collides with.
    pub(crate) fn shape_count(&self) -> u64 {
        let stamps = self.stamps.iter().chain(self.owned.iter().map(|owned| &owned.stamp));
        let parts = stamps.flat_map(|stamp| &stamp.shared.parts);
        let polygons = parts.filter(|part| part.shared.points.len() > 2).count();
        if self.is_listed { (self.boxes.len() + self.ramps.len() + polygons) as u64 } else { 0 }
    }

    fn is_wall(&self) -> bool {
        self.kind == CollisionKind::Solid && !self.separate
    }
}

/// The groups of a level, layer by layer. Those that it does not collide with come last.
pub(crate) fn groups(
    level: &ValidLevel,
    definitions: &Definitions,
    problems: &mut Problems,
) -> Vec<Group> {
    let (corner, size) = (to_units(level.head.rect.min()), to_units(level.head.rect.size()));
    let mut entities = 0;
    let of_layer = |(index, layer): (usize, &Layer)| {
        let (def, first_entity) = (definitions.layer(layer.definition), entities);
        entities += layer.entities.len() as u32;
        let is_still = layer.parallax.factor == Vec2::ZERO;
        let rule = def.collision.as_ref().filter(|rule| is_still || rule.with_parallax);
        let Some(rule) = rule else { return Ok(Vec::new()) };
        let place = level.head.place.named("layer", &def.name);
        let sources = gather::gather(layer, first_entity, rule, definitions, &place, problems)?;
        let base = || Group {
            layer: index,
            definition: layer.definition,
            body: rule.body,
            pitch: pitch(layer),
            level: [corner, geometry::sum(corner, size)],
            border: [[0, 0], size],
            ..Group::default()
        };
        merge::merge(sources, base, layer, &place)
    };
    let layers: Vec<Result<_, Diagnostic>> =
        level.layers.iter().enumerate().map(of_layer).collect();
    let mut groups: Vec<Group> =
        layers.into_iter().filter_map(|groups| problems.ok(groups)).flatten().collect();
    groups.sort_by_key(|group| !group.is_listed);
    groups
}

fn pitch(layer: &Layer) -> Point {
    let [first, right, below] = [(0, 0), (1, 0), (0, 1)]
        .map(|(x, y)| to_units(layer.lattice.cell_rect(levelpack::Cell::new(x, y)).min()));
    [0, 1].map(|axis| {
        geometry::greatest_common_divisor(right[axis] - first[axis], below[axis] - first[axis])
    })
}

#[cfg(not(feature = "polygons"))]
fn lacks_polygons(place: &crate::diagnostic::Place) -> Diagnostic {
    Diagnostic::error(
        crate::Code::FeatureOff,
        place,
        "this build cannot merge shapes that do not follow the grid",
    )
    .help("turn on the `polygons` feature of levelpack-compiler")
}
