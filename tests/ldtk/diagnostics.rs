//! What is wrong, where, and that the previous pack survives it.

use levelpack_compiler::Compiler;
use serde_json::json;

use crate::support::Sandbox;
use crate::support::ldtk::{Ldtk, field, field_def};

#[test]
fn every_problem_is_reported_in_one_run_and_the_pack_is_kept() {
    let sandbox = Sandbox::new();
    let project = Ldtk::single("Tiles", [64, 64])
        .tile(0, [0, 0], 1)
        .level("Gone", [64, 0], [16, 16])
        .level("Caves", [0, 64], [256, 128]);
    project.save_external(&sandbox);
    sandbox.build("world.ldtk", "").ok();
    let before = sandbox.read("out.lpk");

    project.tile_with(2, 0, [192, 112], 310, json!({})).save_external(&sandbox);
    for file in ["world/Gone.ldtkl", "tiles.png"] {
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    sandbox.write("levelpack.toml", "[layers.Leyar]\ndraw = false");
    let output = sandbox.build("world.ldtk", "");
    let expected = r#"error: levelpack.toml, line 1, column 9: there is no layer "Leyar" [unmatched-name]
  help: did you mean "Layer"?
error: world.ldtk, level "Gone": level file "world/Gone.ldtkl" is missing [missing-file]
  help: restore the file, or correct the path; --allow-missing (`allow_missing` in levelpack.toml) builds without it
warning: world/Caves.ldtkl, level "Caves", layer "Layer", cell (12, 7): tile 310 is not in tileset "Tiles", which has 16 tiles [lost-tile]
  help: nothing is drawn for it; pick another tile, or restore the tileset
error: world.ldtk, tileset "Tiles": image "tiles.png" is missing [missing-file]
  help: restore the file, or correct the path; --allow-missing (`allow_missing` in levelpack.toml) builds without it
3 errors
"#;
    assert_eq!((output.status, &*output.stderr, &*output.stdout), (1, expected, ""));
    assert_eq!(sandbox.read("out.lpk"), before);
    sandbox.run("check world.ldtk").fails_with(&[expected]);
}

#[test]
fn a_missing_image_is_an_error_only_if_it_is_drawn() {
    let unused = Ldtk::single("Tiles", [16, 16]).set("/defs/tilesets/0/relPath", json!("gone.png"));
    unused.build("").ok().says(&["warning", "\"gone.png\" is missing"]);
    let sandbox = unused.tile(0, [0, 0], 2).sandbox("");
    sandbox.build("world.ldtk", "").fails_with(&["error", "\"gone.png\" is missing"]);
    sandbox.build("world.ldtk", "--allow-missing").ok().says(&["warning", "placeholder"]);
    let picture = sandbox.render("");
    assert_eq!([picture[(0, 0)].0, picture[(8, 0)].0], [[255, 0, 255, 255], [0, 0, 0, 255]]);
}

#[test]
fn what_the_editor_tolerates_is_a_warning() {
    let defs = json!({"fieldDefs": [field_def("hp", "Int", false), field_def("item", "LocalEnum.Item", false)], "tileRenderMode": "Wobble"});
    let fields = [
        field("hp", "Int", json!(null)),
        field("item", "LocalEnum.Item", json!("Lost")),
        field("to", "EntityRef", json!({"entityIid": "nobody"})),
        field("song", "FilePath", json!("music/theme.ogg")),
    ];
    let project = Ldtk::single("Entities", [64, 64])
        .set("/defs/enums", json!([{"identifier": "Item", "uid": 9, "values": [{"id": "Key"}]}]))
        .entity_def("Chest", defs)
        .entity(0, "Chest", "chest", [16, 32], json!({"fieldInstances": fields}));
    let sandbox = project.sandbox("");
    sandbox.build("world.ldtk", "--deny-warnings").fails_with(&["5 errors"]);
    assert!(!sandbox.path("out.lpk").exists());
    let place =
        r#"warning: world.ldtk, level "Room", layer "Layer", entity "Chest" at (16, 32), field"#;
    sandbox.build("world.ldtk", "").ok().says(&[
        &format!("{place} \"hp\": a required value is null"),
        &format!("{place} \"item\": enum \"Item\" has no value \"Lost\""),
        &format!("{place} \"to\": it refers to entity \"nobody\""),
        &format!("{place} \"song\": file \"music/theme.ogg\" is missing"),
        "`tileRenderMode` is \"Wobble\"",
    ]);
    assert_eq!(
        project.first_level("").entities().next().unwrap().fields().get("item"),
        Some("Lost")
    );
}

#[test]
fn a_repeated_id_names_both_places() {
    let project = Ldtk::single("Entities", [64, 64]).level("Copy", [64, 0], [64, 64]);
    let twice = project.entity(0, "Key", "same", [1, 2], json!({})).entity(
        1,
        "Door",
        "same",
        [3, 4],
        json!({}),
    );
    twice.build("").ok().says(&[
        r#"level "Copy", entity "Door" at (3, 4)"#,
        r#"level "Room", entity "Key" at (1, 2)"#,
    ]);
    let index = twice.pack("").index().unwrap();
    let owners = ["same", "same~Copy-id"]
        .map(|id| index.entity(levelpack::Id::of(id)).unwrap().definition.name().to_owned());
    assert_eq!(owners, ["Key", "Door"]);

    let levels = Ldtk::single("Tiles", [16, 16])
        .level("Copy", [64, 0], [16, 16])
        .set("/levels/1/iid", json!("Room-id"));
    levels.build("").ok().says(&[r#"level "Copy": its id is also that of"#, r#"level "Room""#]);
    let pack = levels.pack("");
    assert_eq!(
        ["Room-id", "Room-id~2"].map(|id| pack.level(id).unwrap().name().to_owned()),
        ["Room", "Copy"]
    );
}

#[test]
fn broken_structure_is_located() {
    let broken = |pointer: &str, value| Ldtk::from_grid(&["11"]).set(pointer, value).build("");
    broken("/levels/0/layerInstances/0/intGridCsv", json!([1]))
        .fails_with(&[r#"layer "Layer": the grid has 1 values for 2 by 1"#]);
    broken("/levels/0/layerInstances/0/layerDefUid", json!(77))
        .fails_with(&[r#"layer "Layer": the project has no definition"#]);
    broken("/levels/0/layerInstances/0/__gridSize", json!(0))
        .fails_with(&[r#"layer "Layer": its cells are 0 by 0"#]);
    broken("/levels/0/pxWid", json!("wide")).fails_with(&["world.ldtk, line ", "invalid type"]);
    broken("/defs/tilesets/0/tileGridSize", json!(0))
        .fails_with(&[r#"tileset "Tiles": the tile size is 0"#]);
}

#[test]
fn every_wrong_key_of_the_settings_is_reported_once_and_in_order() {
    let settings = "textures = 'extern'\ncompres = true\natlas_size = 3\n\
        [collision.Layer]\noneway = [2]\nfriction = 'high'\n\
        [[backdrops]]\nimag = 'a.png'\n\
        [[backdrops]]\nopacity = 0.5\n\
        [entitys.Coin]\nmake = 'skip'";
    let sandbox = Ldtk::from_grid(&["1"]).sandbox(settings);
    let report = Compiler::new(sandbox.path("world.ldtk")).check();
    let lines = report.diagnostics().iter().map(|problem| {
        let text = problem.to_string();
        text.split("line ").nth(1).unwrap().split(',').next().unwrap().parse::<u32>().unwrap()
    });
    assert_eq!(Vec::from_iter(lines), [1, 2, 3, 5, 6, 8, 9, 11]);
}

#[test]
fn settings_suggest_the_nearest_name() {
    let project = Ldtk::from_grid(&["1"]).entity_def("Coin", json!({}));
    for (settings, expected) in [
        (
            "compres = true",
            ["line 1, column 1", "unknown key \"compres\"", "did you mean \"compress\""],
        ),
        ("textures = \"extern\"", ["line 1, column 12", "\"extern\"", "did you mean \"external\""]),
        ("[collision.Layer]\n\noneway = [2]", ["line 3", "\"oneway\"", "did you mean \"one_way\""]),
        (
            "[collision.Layer]\nareas = [\"watr\"]",
            ["line 2, column 10", "no value \"watr\"", "did you mean \"water\""],
        ),
        ("[collision.Layer]\nareas = [77]", ["line 2", "no value 77", "init"]),
        (
            "[collision.Layer]\nseparate = [3]\none_way = [\"water\"]",
            ["line 2", "in two lists", "keep one"],
        ),
        ("[entities.coin]", ["line 1", "no entity type \"coin\"", "did you mean \"Coin\""]),
        (
            "[[backdrops]]\nimage = 'tiles.png'\nopacity = 5.0",
            ["levelpack.toml, line 3", "opacity", "from 0 to 1"],
        ),
        (
            "[[backdrops]]\nimage = 'tiles.png'\ndrift = [nan, 0]",
            ["levelpack.toml, line 3", "number", "finite"],
        ),
        (
            "[[backdrops]]\nimage = \"tiles.png\"\nlevels = [\"Rom\"]",
            ["line 3", "no level \"Rom\"", "did you mean \"Room\""],
        ),
        (
            "[[animations]]\ntileset = \"Tiles\"\nframes = [1, 16]\ndurations = 5",
            ["line 3", "tile 16", "16 tiles"],
        ),
    ] {
        project.build(settings).fails_with(&expected);
    }
    project
        .sandbox("")
        .build("world.ldtk", "--collision layer")
        .fails_with(&["did you mean \"Layer\""]);
}

#[test]
fn a_renamed_project_finds_its_levels_as_the_editor_does() {
    let sandbox = Sandbox::new();
    Ldtk::from_grid(&["1"]).save_external(&sandbox);
    for (old, new) in [("world", "castle"), ("world.ldtk", "castle.ldtk")] {
        std::fs::rename(sandbox.path(old), sandbox.path(new)).unwrap();
    }
    assert_eq!(sandbox.run("deps castle.ldtk").ok().stdout, "castle/Room.ldtkl\ntiles.png\n");
}
