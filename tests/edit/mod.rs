//! Levels that change while a game runs. Expected pictures are the editor's, or the compiler's.

mod collision;
mod command;
mod corpus;
mod damage;
mod random;
mod saves;
mod tiles;

use std::collections::BTreeMap;

use levelpack::edit::BatchKey;
use levelpack::{Batch, Camera, Cell, Draw, Layer, Level, Quad, Rect};
use serde_json::{Value, json};

use crate::support::ldtk::{Ldtk, merged};

/// For every fourth pixel each way, the quads that are drawn there, from the back.
type Picture = BTreeMap<[i32; 2], Vec<Quad>>;

fn picture_of(quads: impl IntoIterator<Item = Quad>) -> Picture {
    let mut picture = Picture::new();
    for quad in quads {
        let along = |from: f32, to: f32| (from / 4.0).ceil() as i32..(to / 4.0).ceil() as i32;
        for y in along(quad.rect.y, quad.rect.max().y) {
            along(quad.rect.x, quad.rect.max().x)
                .for_each(|x| picture.entry([x, y]).or_default().push(quad));
        }
    }
    picture
}

fn quads<'a>(draws: impl Iterator<Item = Draw<'a>>) -> Vec<Quad> {
    draws.flat_map(|draw| draw.quads()).collect()
}

/// All of a layer, as a camera sees it.
fn picture(layer: Layer) -> Picture {
    let everything = Camera::over(Rect::new(-1e5, -1e5, 2e5, 2e5)).without_parallax();
    picture_of(quads(layer.draws(&everything)))
}

/// What an engine that keeps a mesh for each chunk holds.
#[derive(PartialEq)]
struct Meshes(BTreeMap<(usize, BatchKey), Vec<Quad>>);

impl Meshes {
    fn of(level: &Level) -> Self {
        let chunks = level.layers().enumerate().flat_map(|(place, layer)| {
            let chunks = layer.batches().flat_map(Batch::chunks);
            chunks.map(move |chunk| ((place, chunk.key()), quads(chunk.still_draws())))
        });
        Self(chunks.collect())
    }

    /// Makes only the changed chunks again, and says how many there were.
    fn follow(&mut self, level: &mut Level) -> usize {
        let changed = level.take_changes().batches;
        for &(place, key) in &changed {
            match level.layers().nth(place).unwrap().batch(key) {
                Some(chunk) => self.0.insert((place, key), quads(chunk.still_draws())),
                None => self.0.remove(&(place, key)),
            };
        }
        changed.len()
    }

    fn picture(&self, layer: usize) -> Picture {
        picture_of(
            self.0
                .iter()
                .filter(|((place, _), _)| *place == layer)
                .flat_map(|(_, quads)| quads.clone()),
        )
    }
}

fn ids_at(level: &Level, layer: &str, [x, y]: [i32; 2]) -> Vec<u32> {
    level.layer(layer).unwrap().tiles_at(Cell::new(x, y)).map(|tile| tile.id()).collect()
}

/// A rule that draws a tile on each cell of value 1.
fn rule(tile: u32, extra: Value) -> Value {
    let usual = json!({"uid": 7 + tile, "active": true, "size": 1, "pattern": [1], "tileRectsIds": [[tile]], "chance": 1, "breakOnMatch": true});
    merged(usual, extra)
}

/// Has the layers `Walls`, with these rules, `Hand`, whose tiles empty the cells of `Walls`, and
/// `Marks`, which shows its values.
fn project(rules: Value, [columns, rows]: [i64; 2]) -> Ldtk {
    let groups = json!([{"uid": 5, "name": "All", "active": true, "rules": rules}]);
    let walls =
        json!({"tilesetDefUid": 1, "autoRuleGroups": groups, "autoTilesKilledByOtherLayerUid": 11});
    let layers = Ldtk::new().layer("Walls", "IntGrid", walls).layer("Hand", "Tiles", json!({}));
    let project = layers.layer("Marks", "IntGrid", json!({})).level(
        "Room",
        [0, 0],
        [columns * 16, rows * 16],
    );
    (0..3).fold(project, |project, layer| {
        project
            .set(&format!("/levels/0/layerInstances/{layer}/iid"), json!(format!("layer-{layer}")))
    })
}
