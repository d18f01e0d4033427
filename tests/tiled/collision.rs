//! Collision from the shapes of tiles, and by setting.

use serde_json::{Value, json};

use super::{each, level, map, object_layer, sandbox, source_at, tile_layer, write_sheet};
use crate::support::coordinates_image;

pub(super) fn shaped_tile(id: u32, attributes: &str, shapes: &str) -> String {
    format!(r#"<tile id="{id}" {attributes}><objectgroup>{shapes}</objectgroup></tile>"#)
}

pub(super) const FULL: &str = r#"<object width="8" height="8"/>"#;

/// The corners of each outline, sorted, to a tenth of a pixel.
fn corners(level: &Value) -> Vec<Vec<[f64; 2]>> {
    let outlines: Vec<Vec<[f64; 2]>> =
        serde_json::from_value(level["collision"][0]["outlines"].clone()).unwrap();
    let rounded = |outline: Vec<[f64; 2]>| {
        let mut points: Vec<_> =
            outline.into_iter().map(|point| point.map(|at| (at * 10.0).round() / 10.0)).collect();
        points.sort_by(|a, b| a.partial_cmp(b).unwrap());
        points
    };
    let mut all: Vec<_> = outlines.into_iter().map(rounded).collect();
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    all
}

#[test]
fn shapes_flip_with_their_tiles_and_merge_into_one_outline() {
    let sandbox = sandbox();
    let ramp = r#"<object x="0" y="8"><polygon points="0,0 8,0 8,-4"/></object>"#;
    write_sheet(&sandbox, "", &(shaped_tile(0, "", FULL) + &shaped_tile(1, "", ramp)));
    let level = level(&sandbox, &map(4, 1, &tile_layer(&format!("2,1,{},3", 2_u32 | 1 << 31))));
    let expected = [[0., 8.], [8., 0.], [8., 4.], [16., 0.], [16., 4.], [24., 8.]];
    assert_eq!(corners(&level), [expected]);
}

#[test]
fn the_shape_of_a_large_shifted_tile_covers_the_same_pixels_however_it_is_flipped() {
    let sandbox = sandbox();
    let tile = shaped_tile(0, "", r#"<object x="1" y="2" width="3" height="5"/>"#);
    sandbox.write("sheet.tsx", format!(
        r#"<tileset name="large" tilewidth="12" tileheight="20"><tileoffset x="-3" y="-2"/><image source="sheet.png"/>{tile}</tileset>"#
    ));
    for flips in 0..8_u32 {
        let level = level(
            &sandbox,
            &map(4, 4, &tile_layer(&format!("{}0,{},0,0", "0,".repeat(12), flips << 29 | 1))),
        );
        let [x, y, width, height]: [u32; 4] =
            serde_json::from_value(level["collision"][0]["rects"][0].clone()).unwrap();
        let picture = sandbox.render("");
        let [a, b] = [(x, y), (x + width - 1, y + height - 1)]
            .map(|(x, y)| source_at(&picture, x, y).unwrap());
        assert_eq!([a[0].min(b[0]), a[1].min(b[1]), a[0].max(b[0]), a[1].max(b[1])], [1, 2, 3, 6]);
        assert!(flips > 0 || [x, y] == [8 - 3 + 1, 32 - 20 - 2 + 2]);
    }
}

#[test]
fn a_resized_tile_object_scales_its_shape_by_its_own_tiles_size() {
    let sandbox = sandbox();
    sandbox.write_image("small.png", &coordinates_image(4, 10));
    sandbox.write("sheet.tsx", r#"<tileset name="mixed" tilewidth="32" tileheight="32"><tile id="0"><image source="sheet.png"/></tile>
        <tile id="1"><image source="small.png"/><objectgroup><object x="1" y="5" width="2" height="5"/></objectgroup></tile></tileset>"#);
    let level = level(
        &sandbox,
        &map(
            8,
            8,
            &object_layer(r#"<object id="1" gid="2" x="10" y="40" width="12" height="20"/>"#),
        ),
    );
    assert_eq!(level["collision"][0]["rects"], json!([[13, 30, 6, 10]]));
}

#[test]
fn shapes_inside_a_tile_are_rotated() {
    let sandbox = sandbox();
    write_sheet(
        &sandbox,
        "",
        &shaped_tile(
            0,
            "",
            r#"<object x="3" y="1" width="4" height="2" rotation="90"/>
        <object x="8" y="8" rotation="180"><polygon points="0,0 3,0 0,2"/></object>"#,
        ),
    );
    let level = level(&sandbox, &map(1, 1, &tile_layer("1")));
    assert_eq!(
        corners(&level),
        [vec![[1., 1.], [1., 5.], [3., 1.], [3., 5.]], vec![[5., 8.], [8., 6.], [8., 8.]]]
    );
}

#[test]
fn a_tile_object_and_a_rectangle_each_turn_about_their_own_anchor() {
    let sandbox = sandbox();
    sandbox.write("levelpack.toml", "[collision.Things]");
    let turned = |gid: u32| {
        let object = format!(
            r#"<object id="1" gid="{gid}" x="20" y="20" width="10" height="10" rotation="45"/>"#
        );
        corners(&level(&sandbox, &map(8, 8, &object_layer(&object))))
    };
    assert_eq!(turned(0), [[[12.9, 27.1], [20., 20.], [20., 34.1], [27.1, 27.1]]]);
    assert_eq!(turned(1), [[[20., 20.], [27.1, 12.9], [27.1, 27.1], [34.1, 20.]]]);
}

#[test]
fn a_capsule_is_round_at_its_ends_and_a_line_is_an_edge() {
    let sandbox = sandbox();
    write_sheet(
        &sandbox,
        "",
        &shaped_tile(
            0,
            "",
            r#"<object width="8" height="4"><capsule/></object>
        <object y="6"><polyline points="0,0 8,1"/></object>"#,
        ),
    );
    let level = level(&sandbox, &map(1, 1, &tile_layer("1")));
    let outline = &corners(&level)[0];
    assert!(
        [[0., 2.], [0.6, 0.6], [2., 0.], [6., 0.], [8., 2.]]
            .iter()
            .all(|point| outline.contains(point)),
        "{outline:?}"
    );
    assert_eq!(level["collision"][0]["edges"], json!([[[0, 6], [8, 7]]]));
}

#[test]
fn shapes_on_an_isometric_grid_are_projected() {
    let sandbox = sandbox();
    let grid = r#"<grid orientation="isometric" width="8" height="4"/>"#;
    write_sheet(
        &sandbox,
        "",
        &format!("{grid}{}", shaped_tile(0, "", r#"<object width="4" height="4"/>"#)),
    );
    assert_eq!(
        corners(&level(&sandbox, &map(1, 1, &tile_layer("1")))),
        [[[0., 6.], [4., 4.], [4., 8.], [8., 6.]]]
    );
}

#[test]
fn settings_pick_tiles_and_objects_by_class_or_take_whole_layers() {
    let sandbox = sandbox();
    write_sheet(
        &sandbox,
        "",
        &shaped_tile(0, r#"type="Ledge""#, r#"<object width="8" height="2"/>"#),
    );
    let objects = object_layer(r#"<object id="1" type="Water" x="1" y="1" width="5" height="5"/>"#);
    let map = map(3, 1, &(tile_layer("1,1,2") + &objects));
    assert_eq!(
        each(&level(&sandbox, &map)["collision"], "outlines"),
        json!([[[[0, 0], [16, 0], [16, 2], [0, 2]]]])
    );
    let whole = sandbox.dump("map.tmx", "--collision Tiles");
    assert_eq!(whole["worlds"][0]["levels"][0]["collision"][0]["rects"], json!([[0, 0, 24, 8]]));

    sandbox.write(
        "levelpack.toml",
        "[collision.Tiles]\none_way = ['Ledge']\n[collision.Things]\nareas = ['Water']",
    );
    let groups = &level(&sandbox, &map)["collision"];
    assert_eq!(each(groups, "name"), json!(["solid", "one_way", "Water"]));
    assert_eq!(
        [&groups[0]["rects"], &groups[2]["rects"]],
        [&json!([[16, 0, 8, 8]]), &json!([[1, 1, 5, 5]])]
    );
}

#[test]
fn a_free_form_platform_has_no_top_under_or_inside_a_solid() {
    let sandbox = sandbox();
    sandbox.write("levelpack.toml", "[collision.Things]\none_way = ['Ledge']");
    let objects = object_layer(
        r#"<object id="1" type="Ledge" x="1" y="10" width="40" height="3"/>
           <object id="2" x="5" y="3" width="6" height="7"/>
           <object id="3" x="20" y="7" width="5" height="9"/>
           <object id="4" x="30" y="11" width="5" height="9"/>"#,
    );
    let groups = &level(&sandbox, &map(6, 3, &objects))["collision"];
    let ledge = groups.as_array().unwrap().iter().find(|group| group["kind"] == "one_way").unwrap();
    let tops = json!([[[1, 10], [5, 10]], [[11, 10], [20, 10]], [[25, 10], [41, 10]]]);
    assert_eq!(ledge["edges"], tops);
}

#[test]
fn the_names_and_points_among_a_tiles_shapes_are_kept_as_a_field() {
    let sandbox = sandbox();
    write_sheet(
        &sandbox,
        "",
        &shaped_tile(
            0,
            "",
            &format!(r#"{FULL}<object name="muzzle" x="7" y="3"><point/></object>"#),
        ),
    );
    level(&sandbox, &map(1, 1, &tile_layer("1")));
    let level = sandbox.pack("map.tmx").first_level().unwrap();
    let tile = level.layer("Tiles").unwrap().tiles().next().unwrap().data().unwrap();
    let levelpack::Value::Array(shapes) = tile.fields().iter().next().unwrap().value() else {
        panic!()
    };
    let Some(levelpack::Value::Struct(point)) = shapes.iter().next() else { panic!() };
    assert_eq!(
        point.iter().map(|field| field.name()).collect::<Vec<_>>(),
        ["name", "x", "y", "width", "height"]
    );
}

#[test]
fn a_separate_tile_knows_its_cell_even_if_it_has_a_shape() {
    let sandbox = sandbox();
    write_sheet(&sandbox, "", &shaped_tile(0, r#"type="Crate""#, FULL));
    sandbox.write("levelpack.toml", "[collision.Tiles]\nseparate = ['Crate']");
    let level = level(&sandbox, &map(3, 1, &tile_layer("0,1,1")));
    assert_eq!(level["collision"][0]["cells"], json!([[1, 0], [2, 0]]));
}

#[test]
fn a_tile_id_in_the_settings_must_mean_just_one_tile() {
    let sandbox = sandbox();
    let second = r#"<tileset firstgid="17" name="second" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>"#;
    sandbox.write("map.tmx", map(3, 1, &format!("{second}{}", tile_layer("1,2,18"))));
    let check = |id: u32| {
        sandbox.write("levelpack.toml", format!("[collision.Tiles]\none_way = [{id}]"));
        sandbox.run("check map.tmx")
    };
    check(0).ok();
    check(1).fails_with(&["tile 1", "\"second\""]);
    check(16).fails_with(&["levelpack.toml, line 2", "no value 16"]);
}

#[test]
fn a_folder_of_maps_is_neither_built_with_a_gap_nor_renamed_by_an_export() {
    let sandbox = sandbox();
    let own = map(1, 1, &tile_layer("1")).replace("sheet.tsx", "own.tsx");
    sandbox.write("rooms/own.tsx", sandbox.read("sheet.tsx"));
    sandbox.write("rooms/sheet.png", sandbox.read("sheet.png"));
    sandbox.write("rooms/hall.tmx", own);
    sandbox.write("rooms/rooms.levelpack.toml", "[collision.Tiles]");
    sandbox.run("build rooms -o first").ok();
    sandbox.run("export rooms copy --sources").ok();
    sandbox.run("build copy -o second").ok();
    assert!(sandbox.read("first/rooms.lpk") == sandbox.read("second/rooms/rooms.lpk"));

    sandbox.write("rooms/cellar.json", r#"{"height": 1, "layers": ["#);
    sandbox.run("build rooms -o third").fails_with(&["cellar.json", "one of this folder's levels"]);
    assert!(!sandbox.path("third").exists());
}
