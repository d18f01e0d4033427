//! Objects and templates.

use serde_json::{Value, json};

use super::{each, level, map, object_layer, sandbox, source_at, write_sheet};
use crate::support::Sandbox;

fn entities(sandbox: &Sandbox, objects: &str) -> Value {
    level(sandbox, &map(8, 8, &object_layer(objects)))["layers"][0]["entities"].take()
}

#[test]
fn every_shape_is_kept() {
    let entities = entities(
        &sandbox(),
        r#"
        <object id="1" name="door" x="1" y="2" width="3" height="4"/>
        <object id="2" width="3" height="4"><ellipse/></object>
        <object id="3" width="3" height="4"><capsule/></object>
        <object id="4"><point/></object>
        <object id="5" x="10" y="20" rotation="90"><polygon points="0,0 4,0 0,2"/></object>
        <object id="6" x="10" y="20"><polyline points="0,0 -4,1.5"/></object>
        <object id="7"><text>Hi</text></object>"#,
    );
    assert_eq!(
        each(&entities, "shape"),
        json!(["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text"])
    );
    let first = ["name", "label", "id", "position", "size", "pivot"].map(|key| &entities[0][key]);
    assert_eq!(json!(first), json!(["Object", "door", "map#1", [1, 2], [3, 4], [0, 0]]));
    assert_eq!(entities[4]["points"], json!([[10, 20], [10, 24], [8, 20]]));
    assert_eq!(entities[5]["points"], json!([[10, 20], [6, 21.5]]));
}

#[test]
fn text_and_its_style_become_fields() {
    let entities = entities(
        &sandbox(),
        r##"<object id="1"><properties><property name="text" value="mine"/></properties>
        <text fontfamily="Mono" pixelsize="9" color="#80ff0000" bold="1" kerning="0" valign="bottom"> a &lt; b
c</text></object>"##,
    );
    let style = json!({
        "fontfamily": "Mono", "pixelsize": 9, "color": "#ff000080", "wrap": false, "bold": true, "italic": false,
        "underline": false, "strikeout": false, "kerning": false, "halign": "left", "valign": "bottom",
    });
    assert_eq!(
        entities[0]["fields"],
        json!({"text": "mine", "tiled:text": " a < b\nc", "text_style": style})
    );
}

#[test]
fn a_class_is_read_in_both_its_spellings_and_inherited_from_a_tile() {
    let sandbox = sandbox();
    write_sheet(&sandbox, "", r#"<tile id="0" type="Old"/><tile id="1" class="New"/>"#);
    let objects = r#"<object id="1" type="A"/><object id="2" class="B"/><object id="3" gid="1"/>
        <object id="4" gid="2"/><object id="5" gid="2" type="Own"/>"#;
    assert_eq!(each(&entities(&sandbox, objects), "name"), json!(["A", "B", "Old", "New", "Own"]));
}

#[test]
fn the_tileset_says_where_a_tile_object_is_anchored() {
    let sandbox = sandbox();
    for (attributes, pivot, [x, y]) in [
        ("", json!([0, 1]), [20, 12]),
        (r#"objectalignment="topleft""#, json!([0, 0]), [20, 20]),
        (r#"objectalignment="center""#, json!([0.5, 0.5]), [16, 16]),
    ] {
        write_sheet(&sandbox, attributes, "");
        let entities = entities(&sandbox, r#"<object id="1" gid="1" x="20" y="20"/>"#);
        assert_eq!([&entities[0]["pivot"], &entities[0]["position"]], [&pivot, &json!([20, 20])]);
        assert_eq!(source_at(&sandbox.render("--parts entities"), x, y), Some([0, 0]));
    }
}

#[test]
fn objects_are_drawn_from_the_top_down_unless_the_layer_says_otherwise() {
    let objects =
        object_layer(r#"<object id="1" y="9"/><object id="2" y="3"/><object id="3" y="9"/>"#);
    let level = level(
        &sandbox(),
        &map(
            1,
            1,
            &(objects.replace(r#"draworder="index""#, "")
                + r#"<objectgroup draworder="index"><object y="5"/><object y="1"/></objectgroup>"#),
        ),
    );
    assert_eq!(each(&level["layers"][0]["entities"], "id"), json!(["map#2", "map#1", "map#3"]));
    // Old files have no ids.
    assert_eq!(each(&level["layers"][1]["entities"], "id"), json!(["map#@1.0", "map#@1.1"]));
}

#[test]
fn a_box_on_an_isometric_map_is_the_diamond_that_the_editor_shows() {
    let objects = object_layer(r#"<object id="1" x="8" y="0" width="8" height="8"/>"#);
    let map = map(2, 2, &objects)
        .replace("orthogonal", "isometric")
        .replace(r#"tilewidth="8""#, r#"tilewidth="16""#);
    let entity = &level(&sandbox(), &map)["layers"][0]["entities"][0];
    assert_eq!([&entity["shape"], &entity["position"]], [&json!("polygon"), &json!([24, 4])]);
    assert_eq!(entity["points"], json!([[24, 4], [32, 8], [24, 12], [16, 8]]));
}

#[test]
fn an_inherited_gid_counts_in_the_templates_own_tileset() {
    let sandbox = sandbox();
    sandbox.write("other.tsx", r#"<tileset name="other" tilewidth="16" tileheight="16"><image source="sheet.png"/></tileset>"#);
    sandbox.write(
        "t/a.tx",
        r#"<template><tileset firstgid="1" source="../other.tsx"/><object gid="2"/></template>"#,
    );
    let objects = object_layer(
        r#"<object id="1" template="t/a.tx"/><object id="2" template="t/a.tx" gid="2"/>"#,
    );
    for listed in ["", r#"<tileset firstgid="17" source="other.tsx"/>"#] {
        let level = level(&sandbox, &map(1, 1, &format!("{listed}{objects}")));
        let expected = json!([{"tileset": "other", "id": 1}, {"tileset": "sheet", "id": 1}]);
        assert_eq!(each(&level["layers"][0]["entities"], "tile"), expected);
    }
}

#[test]
fn an_object_overrides_its_template_which_overrides_its_tile() {
    let sandbox = sandbox();
    let properties = |names: &str, value: &str| {
        let each =
            names.chars().map(|name| format!(r#"<property name="{name}" value="{value}"/>"#));
        format!("<properties>{}</properties>", each.collect::<String>())
    };
    write_sheet(&sandbox, "", &format!(r#"<tile id="0">{}</tile>"#, properties("abcd", "tile")));
    sandbox.write("a.tx", format!(
        r#"<template><tileset firstgid="1" source="sheet.tsx"/>
        <object name="box" type="Crate" gid="1" width="4" height="6" rotation="10">{}</object></template>"#,
        properties("bc", "template")
    ));
    let entities = entities(
        &sandbox,
        &format!(
            r#"<object id="1" template="a.tx" rotation="0">{}</object>"#,
            properties("cd", "own")
        ),
    );
    assert_eq!(
        entities[0]["fields"],
        json!({"a": "tile", "b": "template", "c": "own", "d": "own"})
    );
    assert_eq!(
        json!(["name", "label", "size", "rotation"].map(|key| &entities[0][key])),
        json!(["Crate", "box", [4, 6], 0])
    );
}

#[test]
fn a_size_overrides_that_of_a_template_only_if_both_sides_are_set() {
    let sandbox = sandbox();
    sandbox.write("box.tx", r#"<template><object width="5" height="6"/></template>"#);
    let objects = r#"<object id="1" template="box.tx" width="7"/><object id="2" template="box.tx" height="7"/>
        <object id="3" template="box.tx" width="7" height="8"/><object id="4" width="7"/>"#;
    let level = level(&sandbox, &map(1, 1, &object_layer(objects)));
    assert_eq!(
        each(&level["layers"][0]["entities"], "size"),
        json!([[5, 6], [5, 6], [7, 8], [7, 0]])
    );
}

#[test]
fn a_top_down_layer_gives_its_objects_by_their_feet() {
    let sandbox = sandbox();
    let objects = r#"<object id="1" gid="1" x="0" y="30"/><object id="2" gid="2" x="4" y="12"/>"#;
    sandbox.write(
        "map.tmx",
        map(4, 4, &format!(r#"<objectgroup name="Things">{objects}</objectgroup>"#)),
    );
    let level = sandbox.pack("map.tmx").first_level().unwrap();
    let camera = levelpack::Camera::over(level.rect());
    let runs = levelpack::ByFeet::new([level.layer("Things").unwrap()], &camera);
    assert_eq!(runs.map(|run| run.foot).collect::<Vec<_>>(), [12.0, 30.0]);
}
