//! Worlds, and which maps of a folder make which pack.

use levelpack_compiler::Compiler;
use serde_json::{Value, json};

use super::{SHEET, SHEET_IMAGE, each, map, object_layer, sandbox, tile_layer};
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
    sandbox.write("in/maps/rules.tmx", map(1, 1, "").replace("sheet.tsx", ":/automap-tiles.tsx"));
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
        let tiles = &level["layers"][0]["tiles"];
        assert_eq!(
            [each(tiles, "tileset"), each(tiles, "id")],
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
