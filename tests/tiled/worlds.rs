//! Worlds, and which maps of a folder make which pack.

use levelpack_compiler::Compiler;
use serde_json::{Value, json};

use super::{SHEET, SHEET_IMAGE, each, map, object_layer, sandbox, tile_layer, write_sheet};
use crate::support::Sandbox;

/// A map of 16 by 8 pixels that needs no other file.
fn bare(extension: &str, exported_to: &str) -> String {
    if extension == "tmx" {
        let settings =
            format!(r#"<editorsettings><export target="{exported_to}"/></editorsettings>"#);
        return format!(
            r#"<map width="2" height="1" tilewidth="8" tileheight="8">{settings}</map>"#
        );
    }
    let settings = json!({"export": {"target": exported_to}});
    json!({"editorsettings": settings, "infinite": false, "layers": [], "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8}).to_string()
}

fn write_bare(sandbox: &Sandbox, paths: &str) {
    for path in paths.split(' ') {
        sandbox.write(path, bare(path.rsplit('.').next().unwrap(), ""));
    }
}

fn world(maps: &[(&str, i32, i32)]) -> String {
    let maps: Vec<_> =
        maps.iter().map(|(file, x, y)| json!({"fileName": file, "x": x, "y": y})).collect();
    json!({"maps": maps}).to_string()
}

/// The ids of the levels of each pack that a scan makes.
fn scanned(sandbox: &Sandbox, folder: &str) -> Value {
    let report = Compiler::new(sandbox.path(folder)).check();
    assert!(report.diagnostics().is_empty(), "{:?}", report.diagnostics());
    let ids = |pack: &levelpack_compiler::Compiled| {
        let opened = pack.open().unwrap();
        (
            pack.name().to_owned(),
            opened.levels().map(|level| level.unwrap().id_text().to_owned()).collect::<Value>(),
        )
    };
    Value::Object(report.packs().iter().map(ids).collect())
}

#[test]
fn a_world_places_its_maps_and_joins_their_collision() {
    let sandbox = sandbox();
    let room = map(2, 1, &(tile_layer("1,1") + &object_layer(r#"<object id="1"/>"#)))
        .replace("sheet.tsx", "../sheet.tsx");
    sandbox.write("east/room.tmx", &room);
    sandbox.write("west/room.tmx", &room);
    sandbox.write("land.world", world(&[("west/room.tmx", -16, 4), (r"East\room.tmx", 0, 4)]));
    let world = sandbox.dump("land.world", "--collision Tiles")["worlds"][0].take();
    let levels = &world["levels"];
    assert_eq!(world["name"], "land");
    assert_eq!(each(levels, "id"), json!(["west/room", "east/room"]));
    assert_eq!(each(levels, "position"), json!([[-16, 4], [0, 4]]));
    assert_eq!(levels[0]["neighbours"], json!([{"level": "room", "direction": "east"}]));
    assert_eq!(levels[1]["layers"][1]["entities"][0]["id"], "east/room#1");
    assert_eq!(
        sandbox.run("deps land.world").ok().stdout,
        "east/room.tmx\nsheet.png\nsheet.tsx\nwest/room.tmx\n"
    );
}

#[test]
fn a_pattern_places_the_maps_that_it_matches() {
    let sandbox = sandbox();
    write_bare(&sandbox, "m_0_0.tmx m_0_0.json m_-1_2.tmj m_3_3.png other.tmx");
    let pattern = json!({"regexp": r"m_(-?\d+)_(-?\d+)", "multiplierX": 16, "multiplierY": 8, "offsetX": 100});
    sandbox.write("land.world", json!({"type": "world", "patterns": [pattern]}).to_string());
    let levels = &sandbox.dump("land.world", "")["worlds"][0]["levels"];
    assert_eq!(each(levels, "name"), json!(["m_-1_2", "m_0_0"]));
    assert_eq!(each(levels, "position"), json!([[84, 16], [100, 0]]));
}

#[test]
fn the_loose_maps_of_a_folder_make_one_pack_end_to_end() {
    let sandbox = sandbox();
    write_bare(
        &sandbox,
        "in/caves/b.tmj in/caves/a.tmx in/caves/a.json in/caves/hub.tmx in/caves/hub.json in/town/inn.tmx",
    );
    sandbox.write("in/land.world", world(&[("caves/hub.json", 0, 0)]));
    assert_eq!(
        scanned(&sandbox, "in"),
        json!({"caves": ["a", "b"], "land": ["caves/hub"], "town": ["inn"]})
    );
    sandbox.run("build in -o out").ok();
    let dump: Value =
        serde_json::from_str(&sandbox.run("dump out/caves/caves.lpk").ok().stdout).unwrap();
    assert_eq!(each(&dump["worlds"][0]["levels"], "position"), json!([[0, 0], [16, 0]]));
}

#[test]
fn neither_an_exported_copy_nor_a_map_of_automapping_rules_is_a_level() {
    let sandbox = sandbox();
    sandbox.write("in/maps/a.tmx", bare("tmx", "../built/first.json"));
    sandbox.write("in/built/first.json", bare("json", "first.json"));
    sandbox.write("in/maps/b.tmj", bare("tmj", "second.tmx"));
    sandbox.write("in/maps/second.tmx", bare("tmx", "second.tmx"));
    sandbox.write(
        "in/maps/rules.tmx",
        map(1, 1, &tile_layer("1")).replace("sheet.tsx", ":/automap-tiles.tsx"),
    );
    assert_eq!(scanned(&sandbox, "in"), json!({"maps": ["a", "b"]}));

    sandbox.write("in/land.world", world(&[("built/first.json", 0, 0)]));
    assert_eq!(scanned(&sandbox, "in"), json!({"maps": ["b"], "land": ["built/first"]}));
}

#[test]
fn maps_share_their_tilesets_whatever_the_order_and_the_number_of_threads() {
    let sandbox = sandbox();
    let embedded = |first_gid| {
        format!(
            r#"<tileset firstgid="{first_gid}" {} >{SHEET_IMAGE}</tileset>"#,
            SHEET.replace("sheet", "inner")
        )
    };
    let names: Vec<_> = (0..12).map(|number| format!("m{number}.tmx")).collect();
    for (number, name) in names.iter().enumerate() {
        let (inner, outer) = if number % 2 == 0 { (17, 1) } else { (1, 17) };
        let content = embedded(inner) + &tile_layer(&format!("{},{}", inner + 2, outer + 3));
        sandbox.write(
            name,
            map(2, 1, &content)
                .replacen(r#"firstgid="1""#, &format!(r#"firstgid="{outer}""#), 1)
                .replace("sheet.tsx", ["sheet.tsx", "SHEET.tsx", "x/../sheet.tsx"][number % 3]),
        );
    }
    // This one numbers its tiles otherwise than the pack does.
    sandbox.write("m11.tmx", format!(r#"<map width="2" height="1" tilewidth="8" tileheight="8">{}<tileset firstgid="17" source="sheet.tsx"/>{}</map>"#, embedded(1), tile_layer("3,20")));
    sandbox
        .write("land.world", world(&names.iter().map(|name| (&**name, 0, 0)).collect::<Vec<_>>()));
    for level in sandbox.dump("land.world", "")["worlds"][0]["levels"].as_array().unwrap() {
        let mut tiles = level["layers"][0]["tiles"].clone();
        tiles.as_array_mut().unwrap().sort_by_key(|tile| tile["position"][0].as_i64());
        assert_eq!(
            [each(&tiles, "tileset"), each(&tiles, "id")],
            [json!(["inner", "sheet"]), json!([2, 3])]
        );
    }
    assert_eq!(sandbox.pack("land.world").definitions().tilesets().count(), 2);
    for threads in ["1", "7"] {
        let build = ["build", "land.world", "-o", "other.lpk"];
        assert!(
            sandbox
                .command()
                .env("RAYON_NUM_THREADS", threads)
                .args(build)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(sandbox.read("other.lpk") == sandbox.read("out.lpk"));
    }
}

/// The levels of a world of two maps, the second at `position`.
fn two_rooms(sandbox: &Sandbox, [a, b]: [&str; 2], [x, y]: [i32; 2]) -> Value {
    sandbox.write("a.tmx", a);
    sandbox.write("b.tmx", b);
    sandbox.write("land.world", world(&[("a.tmx", 0, 0), ("b.tmx", x, y)]));
    sandbox.dump("land.world", "--deny-warnings")["worlds"][0]["levels"].take()
}

fn is_open(chain: &Value) -> bool {
    let points = chain["points"].as_array().unwrap();
    points.first() != points.last()
}

#[test]
fn infinite_rooms_end_where_they_meet_and_are_joined() {
    let sandbox = sandbox();
    sandbox.write("levelpack.toml", "[collision.Tiles]");
    let chunk = r#"<chunk x="-1" y="0" width="4" height="2">0,0,0,0,0,1,1,0</chunk>"#;
    let room = map(9, 9, &tile_layer(chunk)).replace("<map ", r#"<map infinite="1" "#);
    let levels = two_rooms(&sandbox, [&room; 2], [16, 0]);
    assert_eq!(each(&levels, "position"), json!([[-8, 0], [16, 0]]));
    assert_eq!(each(&levels, "size"), json!([[24, 16], [24, 16]]));
    assert_eq!(each(&levels[0]["layers"][0]["tiles"], "position"), json!([[8, 8], [16, 8]]));
    assert_eq!(levels[0]["neighbours"], json!([{"level": "b", "direction": "east"}]));
    assert!(is_open(&levels[0]["collision"][0]["chains"][0]));
}

#[test]
fn infinite_rooms_keep_their_sky_and_meet_across_a_pit() {
    let sandbox = sandbox();
    let sky = r#"<imagelayer name="Sky" repeatx="1"><image source="sheet.png"/></imagelayer>"#;
    let chunk = r#"<chunk x="0" y="0" width="4" height="2">0,0,0,0,0,1,1,0</chunk>"#;
    let room = map(9, 9, &(sky.to_owned() + &tile_layer(chunk)));
    let levels = two_rooms(&sandbox, [&room.replace("<map ", r#"<map infinite="1" "#); 2], [32, 0]);
    assert_eq!(each(&levels, "size"), json!([[32, 16], [32, 16]]));
    assert_eq!(levels[0]["neighbours"], json!([{"level": "b", "direction": "east"}]));
    assert_eq!(super::source_at(&sandbox.render("--level a"), 3, 2), Some([3, 2]));
}

#[test]
fn a_layer_with_parallax_collides_only_by_setting_whatever_its_namesakes_do() {
    let sandbox = sandbox();
    let block = r#"<tile id="0"><objectgroup><object width="8" height="8"/></objectgroup></tile>"#;
    write_sheet(&sandbox, "", block);
    let layers = tile_layer("1") + &object_layer(r#"<object gid="1" y="8" width="8" height="8"/>"#);
    let far = layers.replace(" name=", r#" parallaxx="0.5" name="#);
    let groups = || {
        let levels = two_rooms(&sandbox, [&map(1, 1, &layers), &map(1, 1, &far)], [64, 0]);
        [0, 1].map(|level| each(&levels[level]["collision"], "layer"))
    };
    assert_eq!(groups(), [json!(["Tiles", "Things"]), json!([])]);
    sandbox.write("levelpack.toml", "[collision.Tiles]");
    assert_eq!(groups()[1], json!(["Tiles"]));
}

#[test]
fn a_different_map_with_the_name_of_another_is_not_left_out_in_silence() {
    let sandbox = sandbox();
    write_bare(&sandbox, "in/a.tmx in/a.tmj");
    sandbox.run("check in --deny-warnings").ok();
    sandbox.write("in/a.tmx", r#"<map width="5" height="1" tilewidth="8" tileheight="8"/>"#);
    sandbox.run("check in").ok().says(&["in/a.tmj", "another size", "a.tmx"]);
}

#[test]
fn shifted_layers_of_shaped_tiles_are_joined_unless_they_have_parallax() {
    let sandbox = sandbox();
    let slab =
        r#"<tile id="0"><objectgroup><object y="4" width="8" height="4"/></objectgroup></tile>"#;
    write_sheet(&sandbox, "", slab);
    let room = |attribute: &str| {
        map(2, 1, &tile_layer("1,1").replace("<layer ", &format!("<layer {attribute} ")))
    };
    let shifted = two_rooms(&sandbox, [&room(r#"offsetx="3""#); 2], [16, 0]);
    assert!(is_open(&shifted[0]["collision"][0]["chains"][0]));
    let far = two_rooms(&sandbox, [&room(r#"parallaxx="0.5""#); 2], [16, 0]);
    assert_eq!(far[0]["collision"], json!([]));
}

#[test]
fn a_one_way_stack_has_no_surface_where_it_goes_on_in_the_room_above() {
    let sandbox = sandbox();
    sandbox.write("levelpack.toml", "[collision.Tiles]\none_way = [0]");
    let rooms = [map(3, 1, &tile_layer("0,1,0")), map(3, 1, &tile_layer("1,1,1"))];
    let levels = two_rooms(&sandbox, [&rooms[0], &rooms[1]], [0, 8]);
    assert_eq!(levels[0]["collision"][0]["edges"], json!([[[8, 0], [16, 0]]]));
    let mut edges: Vec<[[u8; 2]; 2]> =
        serde_json::from_value(levels[1]["collision"][0]["edges"].clone()).unwrap();
    edges.sort_unstable();
    assert_eq!(edges, [[[0, 0], [8, 0]], [[16, 0], [24, 0]]]);
}

#[test]
fn a_far_layer_is_behind_the_next_room_whatever_layers_that_has() {
    let sandbox = sandbox();
    let sky = tile_layer("2").replace(r#""Tiles""#, r#""Sky" parallaxx="0.9""#);
    two_rooms(
        &sandbox,
        [&map(1, 1, &tile_layer("1")), &map(1, 1, &(sky + &tile_layer("1")))],
        [8, 0],
    );
    let levels: Vec<_> = sandbox.pack("land.world").levels().map(Result::unwrap).collect();
    let layers = levelpack::Stage::new(&levels).layers().map(|(_, layer)| layer.name());
    assert_eq!(Vec::from_iter(layers.skip(2)), ["Sky", "Tiles", "Tiles"]);
}

#[test]
fn layers_of_one_name_are_drawn_together_as_far_as_each_map_allows() {
    let sandbox = sandbox();
    let drawn = |rooms: [&str; 2]| {
        let layer = |name: char| tile_layer("1").replace("Tiles", &name.to_string());
        let [a, b] = rooms.map(|names| map(1, 1, &String::from_iter(names.chars().map(layer))));
        two_rooms(&sandbox, [&a, &b], [8, 0]);
        let levels: Vec<_> = sandbox.pack("land.world").levels().map(Result::unwrap).collect();
        let stage = levelpack::Stage::new(&levels);
        let names =
            stage.layers().skip(2).map(|(level, layer)| [layer.name(), level.name()].concat());
        Vec::from_iter(names).join(" ")
    };
    assert_eq!(drawn(["GT", "XYGT"]), "Xb Yb Ga Gb Ta Tb");
    assert_eq!(drawn(["GGT", "GT"]), "Ga Gb Ga Ta Tb");
    let opposed = drawn(["GT", "TG"]);
    assert!(opposed.find("Ga") < opposed.find("Ta") && opposed.find("Tb") < opposed.find("Gb"));
}

#[test]
fn flipping_a_tile_object_turns_it_and_is_a_change() {
    let sandbox = sandbox();
    let [plain, flipped] = [1_u32, 1 | 1 << 31].map(|gid| {
        let object = format!(r#"<object id="1" gid="{gid}" y="8" width="8" height="8"/>"#);
        sandbox.write("a.tmx", map(1, 1, &object_layer(&object)));
        sandbox.pack("a.tmx")
    });
    let faces_left = |pack: &levelpack::Pack| {
        pack.first_level().unwrap().entities().next().unwrap().orientation().flip_x
    };
    assert_eq!([&plain, &flipped].map(faces_left), [false, true]);
    assert_eq!(levelpack::reload::Changes::between(&plain, &flipped).unwrap().entities.len(), 1);
}
