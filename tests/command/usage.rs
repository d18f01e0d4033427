//! Exit statuses, streams, and the commands that only report.

use serde_json::json;

use crate::support::ldtk::Ldtk;
use crate::support::{Sandbox, files_under};

#[test]
fn wrong_usage_is_status_2_and_bad_input_is_status_1() {
    let sandbox = Sandbox::with_example();
    sandbox.build("world.ldtk", "").ok();
    for line in [
        "",
        "frobnicate",
        "build",
        "render out.lpk",
        "render out.lpk -o a.png",
        "render out.lpk -o a.png --level Lake --camera 1,2",
        "render out.lpk -o a.png --world --parts sky",
    ] {
        assert_eq!(sandbox.run(line).status, 2, "{line}");
    }
    sandbox.run("build nothing.ldtk").fails_with(&["nothing.ldtk", "is missing"]);
    sandbox.run("build out.lpk").fails_with(&["a compiled pack"]);
    sandbox.run("dump world.ldtk").fails_with(&["not a level pack"]);
    sandbox.run("dump out.lpk --level Moon").fails_with(&["no level is called \"Moon\""]);
    sandbox
        .run("render out.lpk -o a.png --level Lake --layer Moon")
        .fails_with(&["no layer is called \"Moon\""]);
}

#[test]
fn a_build_ends_with_a_summary_and_the_other_commands_agree() {
    let sandbox = Sandbox::with_example();
    let before = files_under(&sandbox.path(""));
    assert!(sandbox.run("check world.ldtk").ok().stdout.contains("5 levels"));
    assert_eq!(files_under(&sandbox.path("")), before);

    let built = sandbox.run("build world.ldtk").ok();
    let bytes = sandbox.read("world.lpk").len();
    assert!(
        built.stdout.starts_with("world.lpk: 5 levels, ")
            && built.stdout.contains(&format!(" shapes, {bytes} bytes, in ")),
        "{}",
        built.stdout
    );
    assert_eq!(
        (built.stderr, files_under(&sandbox.path("")).len()),
        (String::new(), before.len() + 1)
    );
    let inspected = sandbox.run("inspect world.lpk").ok().stdout;
    assert!(
        ["Meadow", "960x384", "quads", &bytes.to_string()]
            .iter()
            .all(|part| inspected.contains(part)),
        "{inspected}"
    );
    assert!(!inspected.contains("unknown"), "a section has no description: {inspected}");
    sandbox.run("verify world.lpk").ok();

    let one: serde_json::Value =
        serde_json::from_str(&sandbox.run("dump world.lpk --level Cave").ok().stdout).unwrap();
    assert_eq!(
        one["worlds"][0]["levels"]
            .as_array()
            .unwrap()
            .iter()
            .map(|level| &level["name"])
            .collect::<Vec<_>>(),
        ["Cave"]
    );
    let plain = sandbox.dump("world.ldtk", "");
    assert!(
        sandbox.dump("world.ldtk", "--compress") == plain
            && sandbox.read("out.lpk").len() < bytes / 2
    );
}

#[test]
fn deps_lists_each_needed_file_once() {
    let expected = "art/clouds.png art/mountains.png art/sprites.png art/terrain.png world/Cave.ldtkl world/Lake.ldtkl world/Meadow.ldtkl world/Tower.ldtkl world/Vault.ldtkl";
    let listed = Sandbox::new()
        .run_with(["deps".as_ref(), crate::support::example_world().as_os_str()])
        .ok()
        .stdout;
    assert_eq!(listed.lines().collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn init_lists_the_project_ready_to_uncomment() {
    let awkward = "a \"b\"\n[c]\\ \u{7f}é";
    let project = Ldtk::new()
        .layer(awkward, "IntGrid", json!({}))
        .level("Room", [0, 0], [16, 16])
        .grid(0, 0, &["3"])
        .entity_def("Coin", json!({}));
    let sandbox = Sandbox::new();
    project.set("/defs/layers/0/intGridValues/0/identifier", json!(awkward)).save(&sandbox);
    let untouched = sandbox.pack("world.ldtk");
    sandbox.run("init world.ldtk").ok();
    assert_eq!(sandbox.pack("world.ldtk").as_bytes(), untouched.as_bytes());

    let text = String::from_utf8(sandbox.read("levelpack.toml")).unwrap();
    assert!(
        text.contains("# [entities.Coin]") && text.contains("\"platform\", \"water\""),
        "{text}"
    );
    sandbox.write("levelpack.toml", text.replace("\n# ", "\n"));
    assert_eq!(
        sandbox
            .pack("world.ldtk")
            .first_level()
            .unwrap()
            .collision()
            .groups()
            .next()
            .unwrap()
            .layer()
            .unwrap()
            .name(),
        awkward
    );
    sandbox.run("init world.ldtk").fails_with(&["exists already"]);
}

#[test]
fn names_cannot_drive_the_terminal() {
    let name = "\u{1b}[2J\nerror: no";
    let sandbox = Ldtk::new()
        .layer(name, "IntGrid", json!({}))
        .level(name, [0, 0], [16, 16])
        .set("/defs/tilesets/0/relPath", json!(name))
        .sandbox("");
    for line in ["build world.ldtk", "inspect world.lpk", "deps world.ldtk", "dump world.lpk"] {
        let output = sandbox.run(line).ok();
        let all = output.stdout + &output.stderr;
        assert!(
            all.contains("[2J") && !all.contains('\u{1b}') && !all.contains("\nerror: no"),
            "{all}"
        );
    }
}

#[test]
fn the_library_compiles_from_memory() {
    let sandbox = Sandbox::new();
    Ldtk::from_grid(&["12"]).save_external(&sandbox);
    let compiler = levelpack_compiler::Compiler::new("nowhere/world.ldtk");
    let give = |compiler: levelpack_compiler::Compiler, file: &str| {
        compiler.file(format!("nowhere/{file}"), sandbox.read(file))
    };
    let compiled = ["world.ldtk", "world/Room.ldtkl", "tiles.png"]
        .into_iter()
        .fold(compiler, give)
        .compile()
        .unwrap();
    assert_eq!(compiled.to_bytes(), sandbox.pack("world.ldtk").as_bytes());
}

#[test]
fn check_and_deps_compress_nothing() {
    let plain = levelpack_compiler::Compiler::new(crate::support::example_world());
    let compressed = plain.clone().compress(true);
    let bytes = |report: levelpack_compiler::Report| report.packs()[0].summary().bytes;
    let diagnosed = bytes(levelpack_compiler::tool::diagnose(&compressed));
    assert!(diagnosed >= bytes(plain.check()) && diagnosed > bytes(compressed.check()));
}

#[test]
fn a_world_is_drawn_at_one_depth_unless_more_are_asked_for() {
    let project =
        crate::support::ldtk::Ldtk::single("Tiles", [16, 16]).level("Attic", [0, 0], [16, 16]);
    let project =
        project.set("/levels/1/worldDepth", 1.into()).set("/levels/1/__bgColor", "#ff0000".into());
    let reds = ["--world", "--world --depth 1", "--world --depth 1,0"]
        .map(|options| project.render("", options)[(0, 0)][0]);
    assert_eq!(reds, [0, 255, 255]);
}
