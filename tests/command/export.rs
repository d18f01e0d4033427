//! `levelpack export`.

use serde_json::{Value, json};

use crate::support::ldtk::{Ldtk, field};
use crate::support::{Sandbox, coordinates_image, files_under};

/// `game/levels/world.ldtk`, which takes its image from `game/art` and names `song`.
fn game(song: &str, settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    save(&sandbox, song, settings);
    sandbox.write_image("game/art/tiles.png", &coordinates_image(64, 64));
    for file in [
        "game/sounds/a.ogg",
        "game/sounds/b.ogg",
        "game/levels/coin.ron",
        "game/levels/items.txt",
        "secret.txt",
    ] {
        sandbox.write(file, file);
    }
    sandbox
}

fn save(sandbox: &Sandbox, song: &str, settings: &str) {
    let project = Ldtk::single("Tiles", [16, 16]).tile(0, [0, 0], 1).entity_def("Coin", json!({}));
    let project = project.set(
        "/defs/externalEnums",
        json!([{"identifier": "Item", "uid": 9, "values": [], "externalRelPath": "items.txt"}]),
    );
    let project = project.set("/defs/tilesets/0/relPath", json!("../art/tiles.png"));
    sandbox.write(
        "game/levels/world.ldtk",
        project
            .set("/levels/0/fieldInstances", json!([field("song", "FilePath", json!(song))]))
            .json
            .to_string(),
    );
    sandbox.write("game/levels/levelpack.toml", settings);
}

const EXPORT: &str = "export game/levels/world.ldtk dist";

fn shipped(sandbox: &Sandbox) -> String {
    let files = files_under(&sandbox.path("dist"));
    let names = files.iter().map(|file| {
        file.strip_prefix(sandbox.path("dist")).unwrap().to_string_lossy().replace('\\', "/")
    });
    names.filter(|name| name != "levelpack-manifest.json").collect::<Vec<_>>().join(" ")
}

#[test]
fn the_pack_ships_with_each_file_that_it_refers_to() {
    let sandbox =
        game("../sounds/a.ogg", "textures = 'external'\n[entities.Coin]\ncomponent = 'coin.ron'");
    sandbox.run(EXPORT).ok();
    assert_eq!(shipped(&sandbox), "art/tiles.png levels/coin.ron levels/world.lpk sounds/a.ogg");
    let manifest: Value =
        serde_json::from_slice(&sandbox.read("dist/levelpack-manifest.json")).unwrap();
    assert_eq!(
        (&manifest["packs"], manifest["files"].as_array().unwrap().len()),
        (&json!(["levels/world.lpk"]), 4)
    );
    assert!(
        sandbox.read("dist/levels/world.lpk") == sandbox.pack("game/levels/world.ldtk").as_bytes()
    );
    std::fs::remove_dir_all(sandbox.path("game")).unwrap();
    sandbox.run("render dist/levels/world.lpk -o out.png").ok();
}

#[test]
fn a_copy_of_the_sources_builds_anywhere() {
    let sandbox = game("../sounds/a.ogg", "filter = 'smooth'");
    sandbox.run(&format!("{EXPORT} --sources")).ok();
    assert_eq!(
        shipped(&sandbox),
        "art/tiles.png levels/items.txt levels/levelpack.toml levels/world.ldtk sounds/a.ogg"
    );
    let elsewhere = Sandbox::new();
    elsewhere.copy_folder(&sandbox.path("dist"), "");
    assert!(
        elsewhere.pack("levels/world.ldtk").as_bytes()
            == sandbox.pack("game/levels/world.ldtk").as_bytes()
    );
}

#[test]
fn only_what_an_export_wrote_is_replaced_or_removed() {
    let sandbox = game("../sounds/a.ogg", "");
    sandbox.write("dist/readme.txt", "mine");
    sandbox.run(EXPORT).ok();
    save(&sandbox, "coin.ron", "");
    sandbox.run(EXPORT).ok();
    assert_eq!(shipped(&sandbox), "coin.ron readme.txt world.lpk");
    assert!(!sandbox.path("dist/sounds").exists());

    sandbox.write("dist/sounds/b.ogg", "mine");
    save(&sandbox, "../sounds/b.ogg", "");
    sandbox.run(EXPORT).fails_with(&["b.ogg", "no export wrote it"]);
    assert_eq!(
        (shipped(&sandbox), sandbox.read("dist/sounds/b.ogg")),
        ("coin.ron readme.txt sounds/b.ogg world.lpk".into(), b"mine".into())
    );
    sandbox
        .run("export game/levels/world.ldtk game --sources")
        .fails_with(&["one of the project's own files"]);

    // A manifest that someone edited cannot remove anything outside, or any source.
    save(&sandbox, "coin.ron", "");
    sandbox.write("dist/levelpack-manifest.json", json!({"packs": [], "files": ["../secret.txt", sandbox.path("secret.txt"), "coin.ron", "world.lpk"]}).to_string());
    sandbox.run(EXPORT).ok();
    assert!(sandbox.path("secret.txt").exists());
}

#[test]
fn nothing_is_taken_from_outside_the_root_unless_the_settings_allow_it() {
    let sandbox = game("../../secret.txt", "");
    sandbox.run(EXPORT).fails_with(&[
        "field \"song\"",
        "../../secret.txt",
        "outside the project's root",
        "allow_outside",
    ]);
    assert!(!sandbox.path("dist").exists());
    save(&sandbox, "../../secret.txt", "[export]\nallow_outside = true");
    sandbox.run(EXPORT).ok();
    assert_eq!(shipped(&sandbox), "game/levels/world.lpk secret.txt");

    // A repository is the root, but its own files are no part of a game.
    sandbox.write(".git/config", "");
    save(&sandbox, "../../secret.txt", "");
    sandbox.run(EXPORT).ok();
    save(&sandbox, "../../.git/config", "");
    sandbox.run(EXPORT).fails_with(&["Git's own files"]);
}

#[test]
fn a_missing_file_is_a_warning_to_a_build_and_an_error_to_an_export() {
    let sandbox = game("gone.ogg", "");
    sandbox.build("game/levels/world.ldtk", "").ok().says(&["warning", "\"gone.ogg\" is missing"]);
    assert!(
        !sandbox
            .run(EXPORT)
            .fails_with(&["error", "\"gone.ogg\" is missing"])
            .stderr
            .contains("warning")
    );
}

#[cfg(unix)]
#[test]
fn links_lead_neither_out_of_the_project_nor_out_of_the_destination() {
    let sandbox = game("link.ogg", "");
    std::os::unix::fs::symlink("../../secret.txt", sandbox.path("game/levels/link.ogg")).unwrap();
    sandbox.run(EXPORT).fails_with(&["\"link.ogg\" leads outside the project's root"]);

    save(&sandbox, "../sounds/a.ogg", "");
    ["dist", "other"].iter().for_each(|folder| std::fs::create_dir(sandbox.path(folder)).unwrap());
    std::os::unix::fs::symlink("../other", sandbox.path("dist/sounds")).unwrap();
    sandbox.run(EXPORT).fails_with(&["leads outside the destination"]);
    assert!(files_under(&sandbox.path("other")).is_empty());
}
