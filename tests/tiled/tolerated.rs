//! What Tiled opens without complaint builds, with a warning.

use serde_json::{Value, json};

use super::{each, map, object_layer, sandbox, source_at, tile_layer, write_sheet};
use crate::support::Sandbox;

/// Builds a map that gets these warnings, and gives the dump of its layers.
#[track_caller]
fn warned(sandbox: &Sandbox, map: &str, options: &str, phrases: &[&str]) -> Value {
    sandbox.write("map.tmx", map);
    sandbox.build("map.tmx", options).ok().says(phrases);
    sandbox.dump("map.tmx", options)["worlds"][0]["levels"][0]["layers"].take()
}

#[test]
fn the_first_object_in_the_file_keeps_a_repeated_id() {
    // The first layer is drawn from the top down, which reverses its objects.
    let layers = r#"<objectgroup name="A"><object id="1" type="Door" y="9"/><object id="1" type="Key" y="2"/></objectgroup>
<objectgroup name="B"><object id="1" type="Sign"><properties><property name="to" type="object" value="1"/></properties></object></objectgroup>"#;
    let warning = r#"layer "B", object 1 at (0, 0): its id is also that of map.tmx, layer "A", object 1 at (0, 9)"#;
    let sandbox = sandbox();
    let only_one = layers.replace(r#"id="1" type="Key""#, r#"id="2" type="Key""#);
    warned(&sandbox, &map(1, 1, &only_one), "", &[warning]);
    let layers = warned(&sandbox, &map(1, 1, layers), "", &[]);
    assert_eq!(each(&layers[0]["entities"], "name"), json!(["Key", "Door"]));
    assert_eq!(each(&layers[0]["entities"], "id"), json!(["map#1~2", "map#1"]));
    assert_eq!(layers[1]["entities"][0]["id"], "map#1~3");
    assert_eq!(layers[1]["entities"][0]["fields"]["to"], json!({"entity": "map#1"}));
}

#[test]
fn cells_and_objects_past_the_end_of_a_tileset_are_kept_and_not_drawn() {
    let sandbox = sandbox();
    write_sheet(&sandbox, "", r#"<tile id="29" type="Chest"/>"#);
    let second = r#"<tileset firstgid="40" tilewidth="16" tileheight="8"><image source="sheet.png"/></tileset>"#;
    let object = object_layer(r#"<object id="1" gid="30" x="0" y="8" width="8" height="8"/>"#);
    let content = [second, &tile_layer("17,20,2,40"), &object].concat();
    let phrases = [
        r#"layer "Tiles", cell (0, 0) and 1 more: tile 16 is not in tileset "sheet", which has 16"#,
        "object 1 at (0, 8): tile 29 is not in",
    ];
    let layers = warned(&sandbox, &map(4, 1, &content), "", &phrases);
    assert_eq!(each(&layers[0]["tiles"], "id"), json!([16, 19, 1, 0]));
    assert_eq!(layers[1]["entities"][0]["name"], "Chest");
    let picture = sandbox.render("");
    let drawn = [0, 8, 16, 24].map(|x| source_at(&picture, x, 0));
    assert_eq!(drawn, [None, None, Some([8, 0]), Some([0, 0])]);
}

#[test]
fn a_tile_that_was_removed_from_a_collection_is_kept_and_not_drawn() {
    let sandbox = sandbox();
    sandbox.write("sheet.tsx", r#"<tileset name="c" tilewidth="8" tileheight="8"><tile id="1"><image source="sheet.png"/></tile></tileset>"#);
    let phrase = r#"tile 0 is not in tileset "c", which has 1 tiles"#;
    let layers = warned(&sandbox, &map(1, 1, &tile_layer("1")), "", &[phrase]);
    assert_eq!(each(&layers[0]["tiles"], "id"), json!([0]));
    assert_eq!(source_at(&sandbox.render(""), 0, 0), None);
}

#[test]
fn a_wild_tile_number_is_left_out() {
    let wild = map(2, 1, &tile_layer("268435455,1"));
    let layers = warned(&sandbox(), &wild, "", &["tile 268435454 is not in"]);
    assert_eq!(each(&layers[0]["tiles"], "id"), json!([0]));
}

#[test]
fn a_frame_past_the_end_of_a_tileset_is_blank() {
    for frame in [16, u32::MAX] {
        let sandbox = sandbox();
        let frames = format!(
            r#"<frame tileid="1" duration="100"/><frame tileid="{frame}" duration="100"/>"#
        );
        write_sheet(
            &sandbox,
            "",
            &format!(r#"<tile id="0"><animation>{frames}</animation></tile>"#),
        );
        warned(&sandbox, &map(1, 1, &tile_layer("1")), "", &["tile 0: its animation shows tile"]);
        let pack = sandbox.pack("map.tmx");
        let tileset = pack.definitions().tilesets().next().unwrap();
        let frames = tileset.tile(0).unwrap().animation().unwrap().frames();
        let shown = frames.map(|(tile, duration)| (tile.sprite().pieces().len(), duration));
        assert_eq!(Vec::from_iter(shown), [(1, 100), (0, 100)]);
        let alphas = ["--time 0.05", "--time 0.15"].map(|time| sandbox.render(time)[(0, 0)][3]);
        assert_eq!(alphas, [255, 0]);
    }
}

#[test]
fn allow_missing_lifts_tilesets_templates_and_images_of_no_stated_size() {
    let sandbox = sandbox();
    let tilesets = r#"<tileset firstgid="20" source="gone.tsx"/>
<tileset firstgid="30" tilewidth="8" tileheight="8"><image source="gone.png"/></tileset>"#;
    let objects = object_layer(r#"<object id="1" name="own" template="gone.tx" x="3"/>"#);
    let text = map(3, 1, &[tilesets, &tile_layer("1,22,35"), &objects].concat());
    let missing =
        [r#"tileset "gone.tsx" is"#, r#"template "gone.tx" is"#, r#"image "gone.png" is"#];
    sandbox.write("map.tmx", &text);
    sandbox.build("map.tmx", "").fails_with(&missing).says(&["3 errors"]);

    let layers = warned(&sandbox, &text, "--allow-missing", &missing);
    let tiles = layers[0]["tiles"].as_array().unwrap();
    let second = tiles.iter().find(|tile| tile["position"][0] == 8.0).unwrap();
    assert_eq!((tiles.len(), &second["id"]), (3, &json!(2)));
    assert_eq!(layers[1]["entities"][0]["position"][0], 3.0);
    let picture = sandbox.render("");
    assert_eq!([picture[(8, 0)][3], picture[(16, 0)][3]], [0, 255]);
}

#[test]
fn a_missing_map_hides_no_other_problem_and_can_be_allowed() {
    let sandbox = sandbox();
    let maps = json!({"maps": [{"fileName": "gone.tmx"}, {"fileName": "here.tmx", "x": 8}]});
    sandbox.write("a.world", maps.to_string());
    let sky = r#"<imagelayer name="Sky"><image source="sky.png"/></imagelayer>"#;
    sandbox.write("here.tmx", map(1, 1, sky));
    sandbox.write("levelpack.toml", "[layers.OfTheMissingMap]\ndraw = false");
    let problems = [r#"map "gone.tmx" is missing"#, r#"image "sky.png" is missing"#];
    sandbox.build("a.world", "").fails_with(&problems).says(&["2 errors"]);
    sandbox.build("a.world", "--allow-missing").ok().says(&problems);
    let levels = &sandbox.dump("a.world", "--allow-missing")["worlds"][0]["levels"];
    assert_eq!(each(levels, "name"), json!(["here"]));
}
