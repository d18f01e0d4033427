//! The places of layers in the order that rooms share when they are drawn together.
//!
//! Maps need not have the same layers. The order goes first by parallax, because a far layer slides
//! into the next room. Layers of one name then get one place, as far as each map's own order
//! allows.

use levelpack::Vec2;
use rustc_hash::FxHashMap;

use super::outline::LayerOutline;
use crate::model::LayerDefId;

const NEAREST_BAND: f32 = 64.0;
const BAND_PLACES: u32 = 1 << 20;
/// Maps that disagree about the order of two layers would push them forward for ever.
const MOST_ROUNDS: usize = 16;

/// Takes the layers of each map with their definitions, and gives their places.
pub(super) fn assign<'a>(
    maps: impl Iterator<Item = (&'a [LayerOutline], &'a [LayerDefId])>,
) -> Vec<Vec<u32>> {
    let maps: Vec<_> = maps.map(|(layers, definitions)| keys(layers, definitions)).collect();
    let mut places = FxHashMap::default();
    for _ in 0..MOST_ROUNDS {
        let mut has_moved = false;
        for keys in &maps {
            let mut next = 0;
            for &key in keys {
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
    let orders = |keys: &Vec<Key>| {
        let mut next = 0;
        let order = |key| {
            next = next.max(places[key]) + 1;
            next - 1
        };
        keys.iter().map(order).collect()
    };
    maps.iter().map(orders).collect()
}

/// What makes layers of different maps the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    band: u32,
    definition: u32,
    /// How many of its name come before it in its map.
    namesakes: u32,
}

/// The key of each layer of a map. A layer that is drawn after a nearer one gets that layer's band,
/// so that the map's own order holds.
fn keys(layers: &[LayerOutline], definitions: &[LayerDefId]) -> Vec<Key> {
    let (mut band, mut seen) = (0, FxHashMap::default());
    let key = |(layer, &LayerDefId(definition)): (&LayerOutline, _)| {
        let nearness = 1.0 - layer.parallax_factor.dot(Vec2::ONE) * 0.5;
        band = band.max((nearness * NEAREST_BAND * 0.5).floor().clamp(0.0, NEAREST_BAND) as u32);
        let namesakes = *seen.entry(definition).and_modify(|count| *count += 1).or_insert(0);
        Key { band, definition, namesakes }
    };
    layers.iter().zip(definitions).map(key).collect()
}
