//! What the editor refuses is refused, with its place.

use serde_json::{Value, json};

use super::{holding, map, one_room, properties, with};
use crate::support::Sandbox;

const ROOM: &str = r#"a.map.json, room "Hall" (id "r")"#;

#[track_caller]
fn refused(map: &Value, phrases: &[&str]) {
    holding(map).run("check a.map.json").fails_with(phrases);
}

fn document(keys: Value) -> Value {
    with(one_room(json!({})), keys)
}

#[test]
fn structure() {
    let sandbox = Sandbox::new();
    for (room, phrase) in [
        (r#"{"id": "r", "Name": "x"}"#, "unknown field `Name`"),
        (r#"{"id": "r", "id": "s"}"#, "duplicate field `id`"),
        (r#"{"id": "r", "foreground": [{"x": 0, "x": 0}]}"#, "duplicate field `x`"),
        (r#"{"id": "r", "foreground": [{"flip": true}]}"#, "unknown field `flip`"),
        (r#"{"id": "r", "foreground": [{"groupId": null}]}"#, "null"),
        (r#"{"id": "r", "foreground": [[0, 0]]}"#, "expected an object"),
        (r#"{"id": "r", "objects": null}"#, "null"),
        (r#"{"id": "r", "x": 3.0}"#, "floating point"),
        (r#"{"id": "r", "x": 2147483648}"#, "2147483648"),
        (r#"{"id": "r", "objects": [{"id": "o", "x": 1e39}]}"#, "out of range"),
        (r#"{"id": "r", "properties": [{"key": "k", "value": 1}]}"#, "expected a string"),
        (r#"{"id": "r",}"#, "trailing comma"),
        (r#"{"id": "r" /* */}"#, "invalid JSON"),
        (r#"{"id": "r"}]} {"#, "trailing characters"),
    ] {
        let head = r#"{"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": ["#;
        sandbox.write("a.json", format!("{head}\n{room}]}}"));
        sandbox.run("check a.json").fails_with(&["a.json, line 2, column", phrase]);
    }
    refused(&document(json!({"$schema": "x"})), &["unknown field `$schema`"]);
    refused(&json!({"formatVersion": 2, "rooms": []}), &["missing field `tileSize`"]);
}

#[test]
fn encodings() {
    let (sandbox, text) = (Sandbox::new(), format!("\u{feff}{}", one_room(json!({}))));
    sandbox.write("a.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.run("check a.json").fails_with(&["UTF-16"]);
    sandbox.write(
        "a.json",
        text.bytes().map(|byte| if byte == b'H' { 0xe9 } else { byte }).collect::<Vec<_>>(),
    );
    sandbox.run("check a.json").fails_with(&["not valid UTF-8"]);
}

#[test]
fn versions() {
    refused(&document(json!({"formatVersion": 3, "novel": 1})), &["`formatVersion` is 3"]);
    refused(&document(json!({"formatVersion": 0})), &["`formatVersion` is 0"]);
    refused(&document(json!({"tileSize": 32})), &["`tileSize` is 32"]);
    let room = json!({"background": [{"groupId": ""}], "objects": [{"id": "o", "groupId": ""}]});
    let phrases = [
        "a.map.json: format 1 has no `layerGroups`",
        "background cell (0, 0): format 1 has no `groupId`",
        r#"object "o": format 1 has no `groupId`"#,
    ];
    refused(&with(one_room(room), json!({"formatVersion": 1})), &phrases);
}

#[test]
fn every_invalid_value_of_a_room_comes_in_one_run() {
    let room = json!({
        "foreground": [
            {"x": 4}, {"y": -1}, {}, {}, {"x": 1, "shape": 5}, {"x": 2, "material": " "},
            {"x": 3, "groupId": "none"}, {"y": 1, "groupId": "back"},
        ],
        "objects": [
            {"id": "a", "layer": 6}, {"id": "b", "width": 0}, {"id": "c", "definition": ""},
            {"id": "d", "properties": properties(&[("k", ""), ("k", "")])},
        ],
        "properties": [{"value": "v"}],
    });
    let phrases = [
        ", foreground cell (4, 0): it is outside the room, which is 4 by 3; so are 1 more",
        ", foreground cell (0, 0): it is listed twice",
        ", foreground cell (1, 0): `shape` is 5",
        ", foreground cell (2, 0): `material` is blank",
        r#", foreground cell (3, 0): there is no layer group "none""#,
        r#", foreground cell (0, 1): layer group "back" is on layer 1, not 0"#,
        r#", object "a": `layer` is 6"#,
        r#", object "b": it is 0 by 1"#,
        r#", object "c": `definition` is blank"#,
        r#", object "d": property "k" is repeated"#,
        ": a property's `key` is missing or blank",
    ];
    let phrases = phrases.map(|phrase| format!("{ROOM}{phrase}"));
    let map = with(one_room(room), json!({"layerGroups": [{"id": "back", "layer": 1}]}));
    refused(&map, &phrases.each_ref().map(String::as_str));
}

#[test]
fn sizes_and_positions() {
    refused(&one_room(json!({"width": 1025})), &[ROOM, "from 1 to 1024"]);
    refused(&one_room(json!({"height": -1})), &[ROOM, "from 1 to 1024"]);
    refused(&one_room(json!({"y": i32::MAX})), &[ROOM, "past the limit"]);
    let far = json!({"id": "o", "definition": "InvisibleWall", "x": 3e38, "width": 3e38});
    refused(&one_room(json!({"objects": [far]})), &[ROOM, "past the limit"]);
}

#[test]
fn ids_share_one_space() {
    let rooms = json!([{"id": "x", "name": "A"}, {"name": "B", "objects": [{"id": "y"}]}]);
    let others = json!({"layerGroups": [{"id": "x"}], "stylegrounds": [{"id": "y"}]});
    let phrases = [
        r#"rooms[0] "A": its id "x" is also that of a.map.json, layerGroups[0]"#,
        r#"rooms[1] "B": `id` is missing or blank"#,
        r#"objects[0]: its id "y" is also that of a.map.json, stylegrounds[0]"#,
    ];
    refused(&with(map(rooms), others), &phrases);
}

#[test]
fn layer_groups() {
    let groups = json!([
        {"id": "a", "parentId": "b"}, {"id": "b", "parentId": "a"}, {"id": "c", "layer": 6},
        {"id": "d", "parentId": "c"}, {"id": "e", "name": " "},
    ]);
    let phrases = [
        r#"layer group "a": its parents form a cycle"#,
        r#"layer group "c": `layer` is 6"#,
        r#"layer group "d": its parent "c" is not a group on layer 0"#,
        r#"layer group "e": `name` is blank"#,
    ];
    refused(&document(json!({"layerGroups": groups})), &phrases);
    let chain = |len: usize| {
        let group = |at| json!({"id": "g".repeat(at + 1), "parentId": "g".repeat(at)});
        document(json!({"layerGroups": (0..len).map(group).collect::<Value>()}))
    };
    holding(&chain(128)).run("check a.map.json").ok();
    refused(&chain(129), &["past the limit of 128"]);
}

#[test]
fn camera_settings() {
    for (key, value) in [("ppu", "8193"), ("ppu", "+16"), ("width", "0"), ("height", " 180")] {
        let key = format!("metroidvaniaStudio.camera.{key}");
        refused(&document(json!({"properties": properties(&[(&key, value)])})), &[&key, value]);
    }
}

#[test]
fn stylegrounds() {
    let bad = properties(&[("alpha", "1.5"), ("x", "NaN"), ("loopX", ""), ("parentId", "effect")]);
    let stylegrounds = json!([
        {"id": "a", "properties": bad, "color": "gray"},
        {"id": "b", "layer": 2, "name": ""},
        {"id": "c", "type": "group", "properties": properties(&[("parentId", "c")])},
        {"id": "effect", "type": "rain", "layer": 0, "color": "?", "properties": bad},
    ]);
    let phrases = [
        r#"styleground "a": property "alpha" is "1.5""#,
        r#"styleground "a": property "x" is "NaN""#,
        r#"styleground "a": property "loopX" is """#,
        r#"styleground "a": its parent "effect" is not a group"#,
        r#"styleground "a": "gray" is not a colour"#,
        r#"styleground "b": `layer` is 2"#,
        r#"styleground "b": `name` is blank"#,
        r#"styleground "c": its parents form a cycle"#,
    ];
    let sandbox = holding(&document(json!({"stylegrounds": stylegrounds})));
    let output = sandbox.run("check a.map.json").fails_with(&phrases);
    assert!(!output.stderr.contains(r#"styleground "effect""#));
}

#[test]
fn limits() {
    let many = |count: usize| vec![json!({}); count];
    refused(&map(many(1025).into()), &["1025 rooms is past the limit of 1024"]);
    refused(&one_room(json!({"objects": many(16_385)})), &["16385 objects"]);
    refused(&one_room(json!({"objects": [{"id": "o", "nodes": many(4097)}]})), &["4097 nodes"]);
    refused(&document(json!({"layerGroups": many(4097)})), &["4097 layer groups"]);
    let huge = (0..1024).map(|at| json!({"id": at.to_string(), "width": 1024, "height": 1024}));
    refused(&map(huge.collect()), &["1073741824 cells in all the rooms"]);

    let sandbox = Sandbox::new();
    sandbox.write("a.json", one_room(json!({})).to_string() + &" ".repeat(32 << 20));
    sandbox.run("check a.json").fails_with(&["past the limit of 33554432"]);
}
