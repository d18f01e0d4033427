//! Input past a limit is refused before it costs memory or time.

#![cfg(target_os = "linux")]

use serde_json::json;

use crate::support::ldtk::{Ldtk, field};
use crate::support::{Output, Sandbox, capped_check};

#[track_caller]
fn refused(project: Ldtk, phrase: &str) {
    capped_check(&project.sandbox(""), "world.ldtk").fails_with(&[phrase, "limit", "\n  help: "]);
}

#[test]
fn an_ordinary_project_fits_the_caps() {
    capped_check(&Sandbox::with_example(), "world.ldtk").ok();
}

#[test]
fn sizes_and_counts_are_limited() {
    let grid = || Ldtk::from_grid(&["1"]).set("/levels/0/layerInstances/0/intGridCsv", json!(null));
    refused(
        grid()
            .set("/levels/0/layerInstances/0/__cWid", json!(60_000))
            .set("/levels/0/layerInstances/0/__cHei", json!(60_000)),
        "cells in a layer",
    );
    let sheet = |side: u32, tile: u32| json!({"identifier": "Tiles", "uid": 1, "relPath": "tiles.png", "pxWid": side, "pxHei": side, "tileGridSize": tile});
    refused(grid().set("/defs/tilesets/0", sheet(4_000_000_000, 1)), "tiles in all tilesets");
    refused(grid().set("/defs/tilesets/0", sheet(60_000, 17_000)), "pixels in all images");

    let repeated = json!({"width": 1_000_000, "height": 1_000_000, "__tile": {"tilesetUid": 1, "x": 0, "y": 0, "w": 1, "h": 1}});
    let entities = || {
        Ldtk::single("Entities", [16, 16]).entity_def("Rug", json!({"tileRenderMode": "Repeat"}))
    };
    refused(entities().entity(0, "Rug", "rug", [0, 0], repeated), "repeats");

    let deep = (0..200).fold(json!(1), |inner, _| json!([inner]));
    refused(
        entities().set("/levels/0/fieldInstances", json!([field("deep", "Array<Int>", deep)])),
        "recursion",
    );
}

#[test]
fn coordinates_that_do_not_fit_are_errors() {
    let far = 1_i64 << 32;
    refused(Ldtk::single("Tiles", [16, 16]).tile(0, [far, 0], 1), "a tile reaches");
    refused(
        Ldtk::single("Entities", [16, 16]).entity(0, "Far", "far", [0, -far], json!({})),
        "entity \"Far\"",
    );
    refused(Ldtk::new().level("Far", [16_777_217, 0], [16, 16]), "its place in the world");
    refused(
        Ldtk::new().level("Huge", [0, 0], [16, 16]).set("/levels/0/pxWid", json!(1e30)),
        "its size",
    );
}

#[test]
fn huge_files_and_images_are_refused_unread() {
    let sandbox = Ldtk::single("Tiles", [16, 16]).tile(0, [0, 0], 1).sandbox("");
    // A GIF's header has no checksum, so it can simply claim a size.
    sandbox.write_image("small.gif", &image::RgbaImage::new(1, 1));
    let mut gif = sandbox.read("small.gif");
    gif[6..10].fill(0xff);
    sandbox.write("tiles.png", gif);
    capped_check(&sandbox, "world.ldtk").fails_with(&[
        "65535 pixels along a side",
        "limit",
        "help: split",
    ]);

    std::fs::File::create(sandbox.path("world.ldtk")).unwrap().set_len(3 << 30).unwrap();
    capped_check(&sandbox, "world.ldtk").fails_with(&["bytes in a file", "limit"]);
    Output::of(std::process::Command::new("mkfifo").arg(sandbox.path("pipe.ldtk"))).ok();
    capped_check(&sandbox, "pipe.ldtk").fails_with(&["is not a file"]);
}

#[test]
fn a_dump_needs_little_more_memory_than_its_pack() {
    let sandbox = Sandbox::new();
    sandbox.write_image("sheet.png", &crate::support::coordinates_image(8, 8));
    let tileset = r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>"#;
    let layer = format!(
        r#"<layer name="A"><data encoding="csv">{}1</data></layer>"#,
        "1,".repeat(300 * 300 - 1)
    );
    sandbox.write(
        "map.tmx",
        format!(
            r#"<map width="300" height="300" tilewidth="8" tileheight="8">{tileset}{layer}</map>"#
        ),
    );
    sandbox.build("map.tmx", "").ok();
    // The JSON is larger than the cap.
    let line = "ulimit -d 8192 && \"$0\" dump out.lpk | tr '{' '\\n' | grep -c flip_x";
    assert_eq!(crate::support::shell(&sandbox, line).ok().stdout, "90000\n");
}
