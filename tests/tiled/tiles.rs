//! Tilesets, and how their tiles are drawn.

use serde_json::json;

use super::{SHEET, each, level, map, object_layer, sandbox, source_at, tile_layer, write_sheet};
use crate::support::coordinates_image;

#[test]
fn axes_are_swapped_before_a_tile_is_mirrored() {
    let sandbox = sandbox();
    let gids: Vec<_> = (0..8_u32).map(|flips| (flips << 29 | 1).to_string()).collect();
    level(&sandbox, &map(8, 1, &tile_layer(&gids.join(","))));
    let picture = sandbox.render("");
    // What shows at (1, 0) of a cell, for the bits horizontal, vertical and diagonal.
    let expected = [[1, 0], [0, 1], [1, 7], [7, 1], [6, 0], [0, 6], [6, 7], [7, 6]];
    assert_eq!(
        [0, 1, 2, 3, 4, 5, 6, 7].map(|cell| source_at(&picture, cell * 8 + 1, 0).unwrap()),
        expected
    );
}

#[test]
fn a_tile_of_a_collection_may_show_a_part_of_its_image() {
    let sandbox = sandbox();
    sandbox.write("sheet.tsx", r#"<tileset name="parts" tilewidth="5" tileheight="3">
        <tile id="4" x="10" y="20" width="5" height="3"><image source="sheet.png" width="32" height="32"/></tile></tileset>"#);
    level(&sandbox, &map(1, 1, &tile_layer("5")));
    let picture = sandbox.render("");
    let seen = [(0, 5), (4, 7), (5, 7), (0, 4)].map(|(x, y)| source_at(&picture, x, y));
    assert_eq!(seen, [Some([10, 20]), Some([14, 22]), None, None]);
}

#[test]
fn an_empty_collection_may_have_no_tile_size() {
    let sandbox = sandbox();
    let tileset = json!({"firstgid": 1, "name": "none", "tilewidth": 0, "tileheight": 0, "tilecount": 0, "columns": 0});
    sandbox.write(
        "map.tmj",
        json!({"tilewidth": 8, "tileheight": 8, "layers": [], "tilesets": [tileset]}).to_string(),
    );
    sandbox.build("map.tmj", "--deny-warnings").ok();
}

#[test]
fn animations_keep_their_order_and_durations_and_stop_at_a_frame_of_none() {
    let sandbox = sandbox();
    write_sheet(
        &sandbox,
        "",
        r#"
        <tile id="0"><animation><frame tileid="0" duration="100"/><frame tileid="5" duration="300"/><frame tileid="2" duration="50"/></animation></tile>
        <tile id="1"><animation><frame tileid="1" duration="100"/><frame tileid="3" duration="0"/><frame tileid="4" duration="100"/></animation></tile>"#,
    );
    level(&sandbox, &map(2, 1, &tile_layer("1,2")));
    for (time, looping, stopping) in [
        (0.09, [0, 0], [8, 0]),
        (0.39, [8, 8], [24, 0]),
        (0.44, [16, 0], [24, 0]),
        (0.46, [0, 0], [24, 0]),
    ] {
        let picture = sandbox.render(&format!("--time {time}"));
        assert_eq!(
            [0, 8].map(|x| source_at(&picture, x, 0).unwrap()),
            [looping, stopping],
            "{time}"
        );
    }
}

/// One tile of 32 by 16.
fn wide_tileset(attributes: &str) -> String {
    format!(
        r#"<tileset name="wide" tilewidth="32" tileheight="16" {attributes}><image source="sheet.png"/></tileset>"#
    )
}

#[test]
fn a_tileset_may_draw_its_tiles_at_the_size_of_the_grid() {
    let sandbox = sandbox();
    let quad = |attributes: &str, gid: u32| {
        sandbox.write("sheet.tsx", wide_tileset(attributes));
        sandbox.write("map.tmx", map(2, 1, &tile_layer(&format!("0,{gid}"))));
        let level = sandbox.pack("map.tmx").first_level().unwrap();
        let rect = level.layer("Tiles").unwrap().tiles().next().unwrap().quad().rect;
        [rect.x, rect.y, rect.width, rect.height]
    };
    let fitted = r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#;
    assert_eq!(quad("", 1), [8.0, -8.0, 32.0, 16.0]);
    assert_eq!(quad(r#"tilerendersize="grid""#, 1), [8.0, 0.0, 8.0, 8.0]);
    assert_eq!(quad(fitted, 1), [8.0, 2.0, 8.0, 4.0]);
    assert_eq!(quad(fitted, 1 | 1 << 29), [10.0, 0.0, 4.0, 8.0]);
}

#[test]
fn a_tile_that_keeps_its_aspect_is_centred_in_its_object() {
    let sandbox = sandbox();
    sandbox.write("sheet.tsx", wide_tileset(r#"fillmode="preserve-aspect-fit""#));
    let object = r#"<object id="1" gid="1" x="0" y="40" width="32" height="40" opacity="0.5"/>"#;
    assert_eq!(
        level(&sandbox, &map(5, 5, &object_layer(object)))["layers"][0]["entities"][0]["size"],
        json!([32, 40])
    );
    let picture = sandbox.render("--parts entities");
    assert_eq!(
        [11, 12, 27, 28].map(|y| source_at(&picture, 3, y)),
        [None, Some([3, 0]), Some([3, 15]), None]
    );
    assert_eq!(picture[(3, 12)][3], 128);
}

#[test]
fn a_sheet_is_cut_as_its_image_is_now() {
    let sandbox = sandbox();
    sandbox.write_image("sheet.png", &coordinates_image(40, 40));
    sandbox.write("map.tmx", map(1, 1, &tile_layer("25")));
    sandbox.build("map.tmx", "").ok().says(&["its image is 40 by 40, but was 32 by 32"]);
    assert_eq!(source_at(&sandbox.render(""), 0, 0), Some([32, 32]));
}

#[test]
fn each_path_is_resolved_against_the_file_that_holds_it() {
    let sandbox = sandbox();
    sandbox.write_image("game/art/Terrain (32x32).png", &coordinates_image(32, 32));
    sandbox.write("game/sets/a/sheet.tsx", r#"<tileset name="s" tilewidth="8" tileheight="8"><image source="../../art/Terrain (32x32).png"/></tileset>"#);
    let image = r#"<imagelayer><image source="../art/Terrain (32x32).png"/></imagelayer>"#;
    sandbox.write(
        "game/maps/map.tmx",
        map(1, 1, &(tile_layer("1") + image)).replace("sheet.tsx", "../sets/a/sheet.tsx"),
    );
    assert_eq!(
        sandbox.run("deps game/maps/map.tmx").ok().stdout,
        "../art/Terrain (32x32).png\n../sets/a/sheet.tsx\n"
    );
}

#[test]
fn hexagons_with_an_odd_side_lie_as_in_the_version_that_saved_them() {
    let sandbox = sandbox();
    // 33 high with a side of 17 has slants of 8. Made even first, it has slants of 7.
    for (version, pitch) in
        [("1.8.2", 24), ("1.10.0", 24), ("2019.02.20", 24), ("1.10.1", 25), ("1.12", 25)]
    {
        let hexagonal = format!(
            r#"<map tiledversion="{version}" orientation="hexagonal" hexsidelength="17" width="1" height="3" tilewidth="28" tileheight="33">
            <tileset firstgid="1" source="sheet.tsx"/>{}</map>"#,
            tile_layer("1,1,1")
        );
        let positions = each(&level(&sandbox, &hexagonal)["layers"][0]["tiles"], "position");
        assert_eq!(positions, json!([[0, 0], [14, pitch], [0, 2 * pitch]]), "{version}");
    }
}

#[test]
fn each_frame_is_fitted_to_its_tile() {
    let sandbox = sandbox();
    sandbox.write_image("square.png", &coordinates_image(8, 8));
    sandbox.write_image("wide.png", &coordinates_image(16, 4));
    let frames = r#"<animation><frame tileid="0" duration="100"/><frame tileid="1" duration="100"/></animation>"#;
    let tiles = format!(
        r#"<tile id="0"><image source="square.png"/>{frames}</tile><tile id="1"><image source="wide.png"/></tile>"#
    );
    sandbox.write(
        "sheet.tsx",
        format!(r#"<tileset {SHEET} fillmode="preserve-aspect-fit">{tiles}</tileset>"#),
    );
    let object = object_layer(r#"<object id="1" gid="1" x="0" y="8" width="8" height="8"/>"#);
    for content in [tile_layer("1"), object] {
        level(&sandbox, &map(1, 1, &content));
        let rows = |time: &str| {
            let picture = sandbox.render(time);
            (0..8).filter(|&y| picture[(7, y)][3] > 0).collect::<Vec<_>>()
        };
        assert_eq!((rows("--time 0").len(), rows("--time 0.15")), (8, vec![3, 4]));
    }
}

#[test]
fn a_full_layer_keeps_each_tile_in_its_cell_with_any_number_of_tilesets() {
    // Past 64 tilesets, a map's own tile numbers no longer fit the compact form of a full layer.
    for (tilesets, order) in [(3, "right-down"), (3, "left-up"), (70, "right-down")] {
        let sandbox = sandbox();
        let more = (1..tilesets).map(|number| {
            let (first, sheet) =
                (1 + 16 * number, SHEET.replace("name=\"", &format!("name=\"{number}")));
            format!(r#"<tileset firstgid="{first}" {sheet}>{}</tileset>"#, super::SHEET_IMAGE)
        });
        // Every seventh cell is empty.
        let gids =
            Vec::from_iter((0..37 * 19).map(|at| (at * 5 % (16 * tilesets) + 1) * (at % 7).min(1)));
        let csv = Vec::from_iter(gids.iter().map(u32::to_string)).join(",");
        let map = map(37, 19, &(more.collect::<String>() + &tile_layer(&csv)));
        level(&sandbox, &map.replace("<map ", &format!(r#"<map renderorder="{order}" "#)));
        let level = levelpack::Pack::read(sandbox.path("out.lpk")).unwrap().first_level().unwrap();
        for (at, &gid) in (0..).zip(&gids) {
            let tiles =
                level.layer("Tiles").unwrap().tiles_at(levelpack::Cell::new(at % 37, at / 37));
            let found =
                tiles.map(|tile| 1 + 16 * tile.data().unwrap().tileset().uid() as u32 + tile.id());
            assert_eq!(
                Vec::from_iter(found),
                Vec::from_iter((gid > 0).then_some(gid)),
                "cell {at}"
            );
        }
    }
}
