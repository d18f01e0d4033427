//! tile-map. Every test starts from one map of 3 by 2 cells, worked by hand:
//!
//! ```text
//! grass, the player    grass, a tree, solid    nothing
//! water                water, solid            grass, blocks missiles and paths, a monster
//! ```

mod pictures;
mod representations;
mod revisions;

use serde_json::{Value, json};

use crate::support::Sandbox;

const GROUND: [u32; 6] = [1, 1, 0, 2, 2, 1];
const OBJECTS: [u32; 6] = [0, 4, 0, 0, 0, 0];
const MARKS: [u32; 6] = [0, 1, 0, 2, 3, 12];
const WALKABLE: [u32; 6] = [1, 0, 0, 1, 0, 1];

fn with(mut object: Value, keys: Value) -> Value {
    object.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    object
}

fn monster() -> Value {
    json!({"dex": 25, "name": "Sparky", "gen": 1, "folder": "0025"})
}

/// All but the cells.
fn envelope() -> Value {
    json!({
        "format": "tile-map", "version": 4, "name": "Field", "tileSize": 32,
        "size": {"width": 3, "height": 2}, "unknown": [null],
        "counts": {
            "tilesTotal": 6, "tilesPainted": 5, "ground": 5, "objects": 1, "walkable": 3,
            "collision": 2, "water": 2, "monsterSpawns": 1, "playerSpawn": 1,
        },
        "playerSpawn": {"x": 0, "y": 0},
        "monsterSpawns": [with(monster(), json!({"x": 2, "y": 1}))],
    })
}

fn compact() -> Value {
    let grids = json!({"ground": GROUND, "objects": OBJECTS, "marks": MARKS, "walkable": WALKABLE});
    with(envelope(), json!({"grids": grids}))
}

/// A folder with the map as `a.json`.
fn holding(map: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", map.to_string());
    sandbox
}

#[track_caller]
fn level(map: &Value) -> Value {
    holding(map).dump("a.json", "--deny-warnings")["worlds"][0]["levels"][0].take()
}

#[test]
fn the_build_does_not_suggest_making_decoration_solid() {
    let printed = holding(&compact()).run("build a.json").ok().stdout;
    assert_eq!(printed.lines().count(), 1, "{printed}");
}
