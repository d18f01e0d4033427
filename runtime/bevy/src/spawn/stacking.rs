//! The z of levels and layers.

use levelpack::{Layer, LayerKind, Level, LevelSummary};

/// The z between stacked levels.
const STOREY: f32 = 100.0;
/// Levels of one storey are spread over this much z. Where the same layer of two rooms overlaps, as
/// it can with parallax, the later room is then always in front.
const SPREAD: f32 = 1.0 / 256.0;

/// Gives the layers of all levels one scale of z, a unit apart.
///
/// [`Layer::order`] has gaps far wider than a camera's range, so a layer's z is its rank among the
/// orders that have been met. Ranks count from the first layer that is not a picture, so that a
/// backdrop which streams in later moves nothing that a game has placed its own sprites between.
#[derive(Default)]
pub(super) struct Stacking {
    orders: Vec<u32>,
    zero: Option<u32>,
}

impl Stacking {
    /// Says whether the z of a layer that was added before may have changed.
    pub(super) fn add(&mut self, level: &Level) -> bool {
        use LayerKind::{Backdrop, Image};
        let before = self.orders.len();
        self.orders.extend(level.background().into_iter().chain(level.layers()).map(Layer::order));
        self.orders.sort_unstable();
        self.orders.dedup();
        let mut in_play = level.layers().filter(|layer| !matches!(layer.kind(), Backdrop | Image));
        self.zero = self.zero.or_else(|| in_play.next().map(Layer::order));
        self.orders.len() != before
    }

    pub(super) fn layer_z(&self, layer: Layer) -> f32 {
        let rank = |order: u32| self.orders.partition_point(|&other| other < order) as f32;
        rank(layer.order()) - self.zero.map_or(0.0, rank)
    }
}

pub(super) fn level_z(level: LevelSummary) -> f32 {
    let place = level.world().and_then(|world| {
        let number = world.levels().position(|other| other.id() == level.id())?;
        Some(number as f32 / world.levels().len() as f32)
    });
    level.depth() as f32 * STOREY + place.unwrap_or(0.0) * SPREAD
}
