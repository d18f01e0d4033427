//! Saved edits.

use levelpack::edit::{Edit, EditError};
use levelpack::{Cell, Level};
use serde_json::json;

use super::{ids_at, project, rule};
use crate::support::ldtk::Ldtk;

fn room(columns: i64) -> Ldtk {
    project(json!([rule(3, json!({}))]), [columns, 50])
}

fn edited() -> Level<'static> {
    let mut level = room(50).first_level("");
    level.edit("Walls", Cell::new(2, 40), Edit::Value(1)).unwrap();
    level.edit("Hand", Cell::new(3, 7), Edit::Tile(15.into())).unwrap();
    level.edit("Hand", Cell::new(49, 7), Edit::Tile(14.into())).unwrap();
    level
}

#[test]
fn an_edit_takes_a_few_bytes() {
    let (mut level, mut random) = (room(50).first_level(""), fastrand::Rng::with_seed(1));
    for number in 0..200 {
        let (layer, edit) = [("Walls", Edit::Value(1)), ("Hand", Edit::Tile(9.into()))][number % 2];
        level.edit(layer, Cell::new(random.i32(0..50), random.i32(0..50)), edit).unwrap();
    }
    assert!(level.save_edits().len() < 3 * 200);
}

#[test]
fn edits_survive_a_project_that_has_changed() {
    // A layer is renamed, a tileset comes before the other, and the level is narrower.
    let mut project = room(20)
        .set("/defs/layers/0/identifier", json!("Rock"))
        .set("/levels/0/layerInstances/0/__identifier", json!("Rock"));
    let other = json!({"identifier": "New", "uid": 2, "relPath": null, "pxWid": 64, "pxHei": 64, "tileGridSize": 8});
    project.json["defs"]["tilesets"].as_array_mut().unwrap().insert(0, other);
    let mut level = project.first_level("");
    level.edit("Rock", Cell::new(0, 0), Edit::Value(1)).unwrap();

    assert_eq!(level.load_edits(&edited().save_edits()), Ok(1));
    let found = [("Rock", [2, 40]), ("Hand", [3, 7]), ("Rock", [0, 0])]
        .map(|(layer, cell)| ids_at(&level, layer, cell));
    assert_eq!(found, [vec![3], vec![15], vec![]]);
    let tile = level.layer("Hand").unwrap().tiles().next().unwrap();
    assert_eq!(tile.data().unwrap().tileset().name(), "Tiles");
}

#[test]
fn damaged_edits_are_an_error_and_change_nothing() {
    let mut level = edited();
    let saved = level.save_edits();
    for at in 0..saved.len() {
        let mut flipped = saved.clone();
        flipped[at] ^= 4;
        assert_eq!(
            [&flipped, &saved[..at]].map(|bytes| level.load_edits(bytes)),
            [Err(EditError::Damaged); 2]
        );
    }
    assert_eq!(level.save_edits(), saved);
    assert_eq!(
        level.blank("Other", level.size()).unwrap().load_edits(&saved),
        Err(EditError::OtherLevel)
    );
}
