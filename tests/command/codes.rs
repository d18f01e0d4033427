//! Codes, `allow_warnings` and `--message-format json`.

use levelpack_compiler::Code;
use serde_json::{Value, json};

use crate::support::ldtk::{Ldtk, field};
use crate::support::{Output, Sandbox, repository};

/// A project that draws one of LDtk's built-in icons, and perhaps a tile that its tileset lacks.
fn project(sandbox: &Sandbox, tile: i64) {
    let mut project = Ldtk::single("Tiles", [32, 16]).tile(0, [0, 0], tile);
    let icons = json!({"identifier": "Icons", "uid": 900, "embedAtlas": "LdtkIcons", "pxWid": 512, "pxHei": 1024, "tileGridSize": 16});
    project.json["defs"]["tilesets"].as_array_mut().unwrap().push(icons);
    let icon = json!({"tilesetUid": 900, "x": 0, "y": 0, "w": 16, "h": 16});
    let project =
        project.layer("Things", "Entities", json!({})).entity_def("Key", json!({"tileRect": icon}));
    let project = project.level("Vault", [64, 0], [32, 16]);
    project.entity(1, "Key", "key", [0, 0], json!({"__tile": icon})).save(sandbox);
}

fn lines(output: &Output) -> Vec<Value> {
    assert_eq!(output.stderr, "");
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_manual_lists_exactly_the_codes() {
    let manual = std::fs::read_to_string(repository().join("docs/diagnostics.md")).unwrap();
    let rows = manual.split_once("## Codes").unwrap().1.lines();
    let listed: Vec<_> =
        rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert_eq!(listed, Code::ALL.iter().map(|code| code.name()).collect::<Vec<_>>());
}

#[test]
fn an_allowed_warning_is_neither_printed_nor_denied() {
    let sandbox = Sandbox::new();
    project(&sandbox, 0);
    sandbox.run("check world.ldtk --deny-warnings").fails_with(&["[built-in-art]"]);
    sandbox.write("levelpack.toml", r#"allow_warnings = ["built-in-art", "missing-file"]"#);
    assert_eq!(sandbox.run("check world.ldtk --deny-warnings").ok().stderr, "");

    project(&sandbox, 999);
    sandbox.run("check world.ldtk --deny-warnings").fails_with(&["[lost-tile]"]);
    project(&sandbox, 0);
    std::fs::remove_file(sandbox.path("tiles.png")).unwrap();
    sandbox.run("check world.ldtk").fails_with(&["[missing-file]"]);
    sandbox.write("levelpack.toml", r#"allow_warnings = ["builtin-art"]"#);
    sandbox.run("check world.ldtk").fails_with(&["[invalid-setting]", r#"mean "built-in-art""#]);
}

#[test]
fn a_folder_allows_warnings_for_all_that_is_under_it() {
    let (sandbox, own) = (Sandbox::new(), Sandbox::new());
    project(&own, 0);
    sandbox.copy_folder(&own.path(""), "in/a/deep");
    sandbox.write("in/a/broken.json", "{");
    sandbox.run("check in --deny-warnings").fails_with(&["[built-in-art]", "[syntax]"]);
    sandbox.write("in/a/levelpack.toml", r#"allow_warnings = ["built-in-art", "syntax"]"#);
    assert_eq!(sandbox.run("check in --deny-warnings").ok().stderr, "");
    sandbox.copy_folder(&own.path(""), "in/b");
    sandbox.run("check in --deny-warnings").fails_with(&["[built-in-art]"]);
}

#[test]
fn json_has_the_problems_and_the_results() {
    let sandbox = Sandbox::new();
    project(&sandbox, 999);
    let built = lines(&sandbox.run("build world.ldtk --message-format json").ok());
    let [lost, icons, pack, end] = &*built else { panic!("{built:?}") };
    assert_eq!(
        [&lost["severity"], &lost["code"], &lost["file"]],
        ["warning", "lost-tile", "world.ldtk"]
    );
    assert_eq!(lost["place"], r#"level "Room", layer "Layer", cell (0, 0)"#);
    assert_eq!(icons["code"], "built-in-art");
    assert_eq!(pack["output"], "world.lpk");
    assert_eq!(pack["bytes"], sandbox.read("world.lpk").len());
    assert_eq!(*end, json!({"type": "finished", "ok": true, "errors": 0, "warnings": 2}));

    let needed = lines(&sandbox.run("deps world.ldtk --message-format json").ok());
    assert!(needed.contains(&json!({"type": "dependency", "path": "tiles.png"})));
    let exported = lines(&sandbox.run("export world.ldtk out --message-format json").ok());
    assert_eq!(exported.iter().filter(|line| line["type"] == "exported").count(), 2);

    sandbox.write("levelpack.toml", "\n  compres = true");
    let failed = sandbox.run("check world.ldtk --message-format json").fails_with(&[]);
    let first = &lines(&failed)[0];
    assert_eq!([&first["line"], &first["column"]], [2, 3]);
    assert_eq!(
        [&first["message"], &first["help"]],
        [r#"unknown key "compres""#, r#"did you mean "compress"?"#]
    );
}

#[test]
fn a_game_is_told_which_level_it_asked_for_and_what_fields_hold() {
    let sandbox = Sandbox::new();
    let fields = json!([
        field("lives", "Int", json!(3)),
        field("keys", "Array<String>", json!(vec!["a"; 300]))
    ]);
    Ldtk::single("Tiles", [16, 16]).set("/levels/0/fieldInstances", fields).save(&sandbox);
    let pack = sandbox.pack("world.ldtk");
    let error = |name: &str| format!("{:?}", pack.level(name).unwrap_err());
    assert!(error("Rom").starts_with(r#"no level is called "Rom"; `levelpack inspect`"#));
    assert!(error(&"é".repeat(30)).contains(&format!("\"{}...\"", "é".repeat(18))));

    let level = pack.first_level().unwrap();
    let fields = format!("{:?}", level.fields());
    assert!(fields.starts_with(r#"{"lives": Int(3), "keys": [String("a"), "#), "{fields}");
    assert!(fields.ends_with(r#"String("a"), ..]}"#), "{fields}");
    assert_eq!(format!("{:?}", level.fields().field("lives").unwrap()), r#""lives" (Int): Int(3)"#);
}
