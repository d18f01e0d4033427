//! Layers, groups, chunks and parallax.

use serde_json::json;

use super::{each, level, map, sandbox, source_at, tile_layer};

fn chunk(x: i32, y: i32, size: usize, gid: u32) -> String {
    let cells = vec![gid.to_string(); size * size].join(",");
    format!(r#"<chunk x="{x}" y="{y}" width="{size}" height="{size}">{cells}</chunk>"#)
}

fn infinite(content: &str) -> String {
    map(4, 4, content).replace("<map ", r#"<map infinite="1" "#)
}

#[test]
fn an_empty_layer_before_a_filled_one_is_kept_with_finite_bounds() {
    let sandbox = sandbox();
    let finite = map(2, 1, &(tile_layer("0,0") + &tile_layer("1,2")));
    for (map, size, tiles) in [
        (finite, [16, 8], 2),
        (infinite(&(tile_layer("\n") + &tile_layer(&chunk(0, 0, 2, 1)))), [16, 16], 4),
    ] {
        let level = level(&sandbox, &map);
        assert_eq!(level["size"], json!(size));
        assert_eq!(level["layers"][0]["tiles"], json!([]));
        assert_eq!(level["layers"][1]["tiles"].as_array().unwrap().len(), tiles);
    }
}

#[test]
fn chunks_give_the_bounds_wherever_they_are() {
    let chunks = chunk(32, 0, 16, 2) + &chunk(-16, -16, 16, 1);
    let objects = r#"<objectgroup><object id="1" x="-8" y="4"/></objectgroup>"#;
    let level = level(&sandbox(), &infinite(&(tile_layer(&chunks) + objects)));
    assert_eq!([&level["position"], &level["size"]], [&json!([-128, -128]), &json!([512, 256])]);
    let tiles = level["layers"][0]["tiles"].as_array().unwrap();
    assert_eq!(tiles.len(), 512);
    let id_at = |position| {
        tiles.iter().find(|tile| tile["position"] == position).map(|tile| tile["id"].clone())
    };
    assert_eq!(
        [json!([0, 0]), json!([504, 248]), json!([128, 0])].map(id_at),
        [Some(json!(0)), Some(json!(1)), None]
    );
    assert_eq!(level["layers"][1]["entities"][0]["position"], json!([120, 132]));
}

#[test]
fn a_chunk_that_starts_on_an_odd_row_keeps_its_stagger() {
    let map = infinite(&tile_layer(&chunk(0, -3, 2, 1))).replace("orthogonal", "staggered");
    let level = level(&sandbox(), &map);
    assert_eq!(level["position"], json!([0, -12]));
    assert_eq!(
        each(&level["layers"][0]["tiles"], "position"),
        json!([[4, 0], [12, 0], [0, 4], [8, 4]])
    );
}

#[test]
fn an_infinite_isometric_level_is_the_box_around_its_chunks() {
    // Cell (0, 0) has its top at x = 4 rows * 4, and cell (-2, 0) at (8, -8).
    let level = level(
        &sandbox(),
        &infinite(&tile_layer(&chunk(-2, 0, 2, 1))).replace("orthogonal", "isometric"),
    );
    assert_eq!([&level["position"], &level["size"]], [&json!([0, -8]), &json!([16, 16])]);
    assert_eq!(
        each(&level["layers"][0]["tiles"], "position"),
        json!([[4, 0], [0, 4], [8, 4], [4, 8]])
    );
}

#[test]
fn a_wide_map_flips_by_its_height() {
    let level = level(&sandbox(), &map(5, 2, &tile_layer("0,0,0,0,0,0,0,0,0,1")));
    assert_eq!(level["size"], json!([40, 16]));
    assert_eq!(level["layers"][0]["tiles"][0]["position"], json!([32, 8]));
}

#[test]
fn groups_hand_down_offset_opacity_visibility_parallax_and_properties() {
    let content = format!(
        r#"<group name="Far" offsetx="3" offsety="1" opacity="0.5" parallaxx="0.5" visible="0">
        <properties><property name="a" value="outer"/><property name="b" value="outer"/></properties>
        <group name="Hills" class="Scenery" offsetx="4" opacity="0.5" parallaxx="0.5" parallaxy="2">
        <properties><property name="b" value="inner"/></properties>{}</group></group>"#,
        tile_layer("1")
    );
    let layer = &level(&sandbox(), &map(1, 1, &content))["layers"][0];
    assert_eq!([&layer["offset"], &layer["tiles"][0]["position"]], [&json!([7, 1]); 2]);
    assert_eq!([&layer["opacity"], &layer["visible"]], [&json!(0.25), &json!(false)]);
    assert_eq!(layer["parallax"]["factor"], json!([0.75, -1]));
    assert_eq!(
        layer["fields"],
        json!({"a": "outer", "b": "inner", "class": "Scenery", "group": "Far/Hills"})
    );
}

#[test]
fn a_layer_is_in_its_place_when_the_camera_is_at_the_parallax_origin() {
    let sandbox = sandbox();
    let image =
        r#"<imagelayer parallaxx="0.25" parallaxy="0"><image source="sheet.png"/></imagelayer>"#;
    level(
        &sandbox,
        &map(8, 8, image).replace("<map ", r#"<map parallaxoriginx="16" parallaxoriginy="10" "#),
    );
    let middle =
        |camera| source_at(&sandbox.render(&format!("--camera {camera} --view 2x2")), 1, 1);
    assert_eq!(middle("16,10"), Some([16, 10]));
    assert_eq!(middle("36,30"), Some([21, 10]));
}

#[test]
fn a_json_image_layer_repeats() {
    let sandbox = sandbox();
    let layer = json!({"type": "imagelayer", "image": "sheet.png", "repeatx": true, "offsetx": 5, "offsety": 2});
    sandbox.write(
        "map.tmj",
        json!({"width": 10, "height": 5, "tilewidth": 8, "tileheight": 8, "layers": [layer]})
            .to_string(),
    );
    sandbox.build("map.tmj", "").ok();
    let picture = sandbox.render("");
    assert_eq!(
        [(0, 2), (70, 3), (0, 34)].map(|(x, y)| source_at(&picture, x, y)),
        [Some([27, 0]), Some([1, 1]), None]
    );
}

#[test]
fn what_a_pack_cannot_hold_is_a_warning() {
    let sandbox = sandbox();
    let content = r#"<imagelayer name="Shade" mode="multiply"/>
        <group name="Notes"><properties><property name="a" value="b"/></properties></group>"#;
    sandbox.write("map.tmx", map(1, 1, content));
    sandbox.build("map.tmx", "").ok().says(&[
        r#"map.tmx, layer "Shade": a pack has no blend modes, so "multiply" is drawn as normal"#,
        r#"layer "Notes": the group has no layer"#,
    ]);
    assert_eq!(
        sandbox.dump("map.tmx", "")["worlds"][0]["levels"][0]["layers"][0]["fields"],
        json!({"mode": "multiply"})
    );
}
