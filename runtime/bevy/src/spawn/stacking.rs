//! The z of levels and layers.

use levelpack::{Index, Layer, LayerKind, Level, LevelSummary};

/// The z between stacked levels.
const STOREY: f32 = 100.0;
/// The farthest that a storey lies from 0. A new 2D camera sees 1,000 units each way.
const REACH: f32 = 900.0;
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

/// The z of each depth. The depth that was asked for is at 0, so that a camera sees it.
pub(super) struct Storeys {
    /// The depths that the pack has, in order. It is empty if only one is wanted.
    depths: Vec<i32>,
    ground: i32,
}

impl Storeys {
    pub(super) fn new(index: &Index, ground: i32, mut wanted: impl Iterator<Item = i32>) -> Self {
        let mut depths = Vec::new();
        if wanted.any(|depth| depth != ground) {
            depths.extend(index.levels().map(LevelSummary::depth));
            depths.sort_unstable();
            depths.dedup();
        }
        Self { depths, ground }
    }

    /// Storeys move closer together if there are too many for the camera.
    pub(super) fn z(&self, depth: i32) -> f32 {
        let rank = |depth: i32| self.depths.partition_point(|&other| other < depth) as f32;
        let farthest = rank(self.ground).max(self.depths.len() as f32 - 1.0 - rank(self.ground));
        (rank(depth) - rank(self.ground)) * STOREY.min(REACH / farthest.max(1.0))
    }
}

/// A level's z within its storey.
pub(super) fn spread(level: LevelSummary) -> f32 {
    let place = level.world().and_then(|world| {
        let number = world.levels().position(|other| other.id() == level.id())?;
        Some(number as f32 / world.levels().len() as f32)
    });
    place.unwrap_or(0.0) * SPREAD
}
