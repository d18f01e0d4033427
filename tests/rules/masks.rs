//! Metroidvania Studio's masks. An edited room must look as the same room does when it is compiled.

use std::collections::BTreeMap;

use levelpack::rules::Rules;
use levelpack::{Cell, Level, Pack};
use serde_json::json;

use super::{named, redrawn, setting};
use crate::support::Sandbox;

const SIDE: i32 = 8;
const LAYERS: [&str; 2] = ["ForegroundTiles", "BackgroundTiles"];

/// The material and shape of each cell, with y down.
type Room = BTreeMap<[i32; 2], (&'static str, u32)>;

pub(super) fn sample() -> Pack<'static> {
    pack(&Room::from([([0, 0], ("rock", 0)), ([2, 1], ("ice", 3))]))
}

fn compiled(room: &Room) -> Level<'static> {
    pack(room).first_level().unwrap()
}

fn pack(room: &Room) -> Pack<'static> {
    let cells = room.iter().map(|([x, y], (material, shape))| json!({"x": x, "y": SIDE - 1 - y, "material": material, "shape": shape}));
    let cells: Vec<_> = cells.collect();
    let room = json!({"id": "r", "name": "Hall", "width": SIDE, "height": SIDE, "foreground": cells, "background": cells});
    let sandbox = Sandbox::new();
    let map = json!({"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": [room]});
    sandbox.write("a.map.json", map.to_string());
    sandbox.pack("a.map.json")
}

fn picture<'a>(
    level: &'a Level,
    layer: &str,
    edits: &[([i32; 2], u32)],
) -> BTreeMap<Cell, (&'a str, u32)> {
    let layer = level.layer(layer).unwrap();
    let saved =
        layer.tiles().map(|tile| (tile.cell(), (tile.data().unwrap().tileset().name(), tile.id())));
    let mut tiles: BTreeMap<_, _> = saved.collect();
    for (cell, own) in redrawn(&Rules::of(layer).unwrap(), layer, &setting(edits)) {
        tiles.remove(&cell);
        tiles.extend(own.iter().map(|tile| (cell, named(level, tile.number))));
    }
    tiles
}

#[test]
fn random_edits_give_the_tiles_of_the_edited_room() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..10 {
        let mut room = Room::new();
        for at in 0..SIDE * SIDE {
            let material =
                random.choice(["ice", "rock", "rock", "rock", "traversal-ladder", ""]).unwrap();
            let shape = random.u32(0..12).saturating_sub(7);
            room.extend(
                (!material.is_empty()).then_some(([at % SIDE, at / SIDE], (material, shape))),
            );
        }
        let saved = compiled(&room);
        let values = saved.layer(LAYERS[0]).unwrap().definition().unwrap();
        let mut edits = Vec::new();
        for cell in
            random.choose_multiple(0..SIDE * SIDE, 12).iter().map(|at| [at % SIDE, at / SIDE])
        {
            let value = match (random.u8(0..3), room.remove(&cell)) {
                (0, _) => 0,
                (1, Some((material @ ("ice" | "rock"), _))) => {
                    room.insert(cell, (material, 2));
                    3
                }
                _ => {
                    room.insert(cell, ("ice", 0));
                    values.value_named("block_of_ice").unwrap().value
                }
            };
            edits.push((cell, value));
        }
        let edited = compiled(&room);
        for layer in LAYERS {
            assert_eq!(picture(&saved, layer, &edits), picture(&edited, layer, &[]));
        }
    }
}

#[test]
fn a_new_block_takes_the_material_beside_it_or_else_the_commonest() {
    let level =
        compiled(&Room::from([([0, 0], ("rock", 0)), ([1, 0], ("rock", 0)), ([5, 5], ("ice", 3))]));
    let tiles = picture(&level, LAYERS[1], &[([5, 6], 1), ([2, 3], 1)]);
    assert_eq!([tiles[&Cell::new(5, 6)].0, tiles[&Cell::new(2, 3)].0], ["ice", "rock"]);
    let layer = level.layer(LAYERS[1]).unwrap();
    assert_eq!(Rules::of(layer).unwrap().saved_value(layer, Cell::new(5, 5)), 4);
}
