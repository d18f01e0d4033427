//! What LDtk opens without complaint builds, with a warning.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::ldtk::{Ldtk, field};

#[test]
fn the_later_of_two_entities_with_one_iid_gets_an_id_of_its_own() {
    let to = json!({"fieldInstances": [field("to", "EntityRef", json!({"entityIid": "same"}))]});
    let project = Ldtk::single("Entities", [64, 64])
        .entity(0, "Key", "same", [1, 2], json!({}))
        .entity(0, "Door", "same", [3, 4], to);
    project
        .build("")
        .ok()
        .says(&[r#"entity "Door" at (3, 4): its id is also that of"#, r#"entity "Key" at (1, 2)"#]);
    let dump = project.sandbox("").dump("world.ldtk", "");
    let entities = &dump["worlds"][0]["levels"][0]["layers"][0]["entities"];
    assert_eq!([&entities[0]["id"], &entities[1]["id"]], ["same", "same~2"]);
    assert_eq!(entities[1]["fields"]["to"], json!({"entity": "same"}));
}

#[test]
fn a_tile_past_the_end_of_its_tileset_is_kept_and_not_drawn() {
    let project = Ldtk::single("Tiles", [32, 16]).tile(0, [0, 0], 20).tile(0, [16, 0], 1);
    let sandbox = project.sandbox("");
    sandbox.build("world.ldtk", "").ok().says(&["cell (0, 0): tile 20 is not in tileset"]);
    let dump = sandbox.dump("world.ldtk", "");
    let tiles = &dump["worlds"][0]["levels"][0]["layers"][0]["tiles"];
    assert_eq!([&tiles[0]["id"], &tiles[1]["id"]], [20, 1]);
    let picture = sandbox.render("--parts tiles");
    assert_eq!([picture[(8, 8)][3], picture[(24, 8)][3]], [0, 255]);
}

#[test]
fn allow_missing_leaves_out_a_level_whose_file_is_gone() {
    let sandbox = Sandbox::new();
    let song = json!({"fieldInstances": [field("song", "FilePath", json!("gone.ogg"))]});
    let project = Ldtk::single("Entities", [16, 16])
        .entity(0, "Radio", "radio", [0, 0], song)
        .level("Gone", [16, 0], [16, 16]);
    project.save_external(&sandbox);
    std::fs::remove_file(sandbox.path("world/Gone.ldtkl")).unwrap();
    let both = [r#""world/Gone.ldtkl" is missing"#, r#""gone.ogg" is missing"#];
    sandbox.build("world.ldtk", "").fails_with(&both);
    sandbox.build("world.ldtk", "--allow-missing").ok().says(&both);
    let dump = sandbox.dump("world.ldtk", "--allow-missing");
    assert_eq!(dump["worlds"][0]["levels"].as_array().unwrap().len(), 1);
}
