//! A scan takes each room once.

use levelpack::Pack;
use serde_json::{Value, json};

use super::{map, properties, with};
use crate::support::{Sandbox, files_under};

fn document(name: &str, rooms: &[(&str, &str, i32)]) -> Value {
    let rooms = rooms.iter().map(|(id, name, x)| json!({"id": id, "name": name, "x": x}));
    with(map(rooms.collect()), json!({"name": name, "layerGroups": [{"id": "shared"}]}))
}

fn folder_of(files: &[(&str, Value)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, map)| sandbox.write(format!("Maps/{path}"), map.to_string()));
    sandbox
}

/// Each pack of a scan, with the ids of its rooms.
fn scanned(files: &[(&str, Value)]) -> Vec<String> {
    let sandbox = folder_of(files);
    sandbox.run("build Maps -o out --deny-warnings").ok();
    let describe = |path: std::path::PathBuf| {
        let pack = Pack::read(&path).unwrap();
        let ids: String = pack.levels().map(|level| level.unwrap().id_text().to_owned()).collect();
        let name = path.strip_prefix(sandbox.path("out")).unwrap().to_string_lossy();
        format!("{} {ids}", name.replace('\\', "/"))
    };
    files_under(&sandbox.path("out")).into_iter().map(describe).collect()
}

const A: (&str, &str, i32) = ("a", "Up: down.", 0);
const B: (&str, &str, i32) = ("b", "Up: down.", 40);

#[test]
fn exports_of_a_whole_map_are_left_out() {
    let files = [
        ("world.map.json", document("World", &[A, B])),
        ("AutoExport/Map-1/stale.json", document("Old name", &[("a", "stale", 9)])),
        ("exports/Up_ down.json", document("World", &[A])),
        ("exports/renamed.json", document("World", &[B])),
        ("small.json", document("Small", &[("c", "small", 0)])),
        ("AutoExport/Map-2/small.json", document("Small", &[("c", "small", 0)])),
    ];
    assert_eq!(scanned(&files), ["small.lpk c", "world.lpk ab"]);
}

#[test]
fn a_folder_of_exports_is_one_world() {
    let files = [
        ("castle/Up_ down.json", document("World", &[A])),
        ("castle/Up_ down (2).json", document("World", &[("b", A.1, 20)])),
        ("moat/1.json", document("Moat", &[("c", "", 0)])),
        ("moat/2.json", document("Moat", &[("d", "", 40)])),
    ];
    assert_eq!(scanned(&files), ["castle/castle.lpk ba", "moat/moat.lpk cd"]);
}

#[test]
fn exports_give_the_pack_of_their_map() {
    let sandbox = folder_of(&[("1.json", document("W", &[A])), ("2.json", document("W", &[B]))]);
    sandbox.write("whole.json", document("W", &[A, B]).to_string());
    assert!(sandbox.pack("Maps").as_bytes() == sandbox.pack("whole.json").as_bytes());
}

#[test]
fn independent_maps_stay_apart_even_with_the_same_ids() {
    let files = [
        ("one.json", document("Untitled", &[A])),
        ("two.json", document("Untitled", &[A])),
        ("three.json", document("Other", &[B])),
        ("four.MAP.json", document("Fourth", &[B])),
        ("five.map.json", document("Fourth", &[("c", "", 80)])),
    ];
    assert_eq!(
        scanned(&files),
        ["five.lpk c", "four.lpk b", "one.lpk a", "three.lpk b", "two.lpk a"]
    );
}

#[test]
fn stale_exports_are_named() {
    let edited =
        with(document("W", &[("a", "New", 0)]), json!({"properties": properties(&[("k", "v")])}));
    let sandbox =
        folder_of(&[("New.json", edited), ("Old.json", document("W", &[("a", "Old", 0)]))]);
    sandbox.run("check Maps").fails_with(&[
        r#"Old.json, rooms[0] "Old": its id "a" is also that of New.json"#,
        "Old.json: its properties or stylegrounds differ",
    ]);
}

#[test]
fn a_room_with_the_same_id_and_other_content_is_no_copy() {
    let mut other = document("World", &[A]);
    other["rooms"][0]["background"] = json!([{"x": 1, "y": 1, "shape": 0, "material": "terrain"}]);
    let files = [("first.json", document("World", &[A, B])), ("second.json", other)];
    assert_eq!(scanned(&files), ["first.lpk ab", "second.lpk a"]);
}

#[test]
fn a_world_of_exports_has_the_layer_groups_of_them_all() {
    let groups = json!({"layerGroups": [{"id": "shared"}, {"id": "own"}]});
    let files =
        [("1.json", document("World", &[A])), ("2.json", with(document("World", &[B]), groups))];
    let pack = levelpack_compiler::Compiler::new(folder_of(&files).path("Maps")).compile().unwrap();
    let index = pack.open().unwrap().index().unwrap();
    let fields = index.worlds().next().unwrap().fields();
    assert_eq!(
        fields.get::<levelpack::Array>("metroidvaniaStudio.layerGroups").unwrap().iter().count(),
        2
    );
}
