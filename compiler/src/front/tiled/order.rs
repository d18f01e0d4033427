//! The places of layers in the order that rooms share when they are drawn together.
//!
//! Maps need not have the same layers. So the order goes by parallax, because a far layer slides into
//! the next room, and then gives layers of one name one place, as far as each map's own order allows.

use levelpack::Vec2;
use rustc_hash::FxHashMap;

use crate::model::{Layer, Level};

const NEAREST_BAND: f32 = 64.0;
const BAND_PLACES: u32 = 1 << 20;
/// Maps that disagree about the order of two layers would push them forward for ever.
const MOST_ROUNDS: usize = 16;

pub(super) fn assign(levels: &mut [&mut Level]) {
    let mut places = FxHashMap::default();
    for _ in 0..MOST_ROUNDS {
        let mut has_moved = false;
        for level in &*levels {
            let mut next = 0;
            for key in keys(level) {
                let band = key.band * BAND_PLACES;
                let place = places.entry(key).or_insert(band);
                let wanted = next.clamp(*place, band + BAND_PLACES / 2);
                has_moved |= std::mem::replace(place, wanted) != wanted;
                next = wanted + 1;
            }
        }
        if !has_moved {
            break;
        }
    }
    for level in levels {
        let mut next = 0;
        for (key, layer) in keys(level).into_iter().zip(&mut level.layers) {
            let order = next.max(places[&key]);
            (layer.order, next) = (Some(order), order + 1);
        }
    }
}

/// What makes layers of different maps the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    band: u32,
    definition: u32,
    /// How many of its name come before it in its map.
    namesakes: u32,
}

/// A layer that is in front of a nearer one counts as that near.
fn keys(level: &Level) -> Vec<Key> {
    let (mut band, mut seen) = (0, FxHashMap::default());
    let key = |layer: &Layer| {
        let nearness = 1.0 - layer.parallax.factor.dot(Vec2::ONE) * 0.5;
        band = band.max((nearness * NEAREST_BAND * 0.5).floor().clamp(0.0, NEAREST_BAND) as u32);
        let definition = layer.definition.0;
        let namesakes = *seen.entry(definition).and_modify(|count| *count += 1).or_insert(0);
        Key { band, definition, namesakes }
    };
    level.layers.iter().map(key).collect()
}
