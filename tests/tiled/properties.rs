//! Properties, and the classes and enums of a project.

use serde_json::{Value, json};

use super::{each, level, map, object_layer, sandbox};
use crate::support::Sandbox;

fn fields(sandbox: &Sandbox, properties: &str) -> Value {
    let content =
        format!("<properties>{properties}</properties>{}", object_layer(r#"<object id="7"/>"#));
    level(sandbox, &map(1, 1, &content))["fields"].take()
}

fn json_fields(sandbox: &Sandbox, properties: Value) -> Value {
    let layer = json!({"type": "objectgroup", "objects": [{"id": 7}]});
    sandbox.write(
        "map.tmj",
        json!({"tilewidth": 8, "tileheight": 8, "layers": [layer], "properties": properties})
            .to_string(),
    );
    sandbox.dump("map.tmj", "--deny-warnings")["worlds"][0]["levels"][0]["fields"].take()
}

fn project() -> String {
    let types = json!([
        {"type": "enum", "name": "Side", "storageType": "string", "values": ["Left", "Right"]},
        {"type": "enum", "name": "Layers", "storageType": "int", "values": ["A", "B", "C"], "valuesAsFlags": true},
        {"type": "class", "name": "Body", "members": [
            {"name": "mass", "type": "float", "value": 1},
            {"name": "hits", "type": "int", "propertyType": "Layers", "value": 1},
            {"name": "glow", "type": "color", "value": ""},
        ]},
        {"type": "class", "name": "Enemy", "useAs": ["property", "object"], "color": "#ff102030", "members": [
            {"name": "body", "type": "class", "propertyType": "Body", "value": {"mass": 5}},
            {"name": "faces", "type": "string", "propertyType": "Side", "value": "Left"},
            {"name": "art", "type": "file", "value": "sheet.png"},
        ]},
    ]);
    json!({"propertyTypes": types, "properties": [{"name": "title", "type": "string", "value": "Game"}]}).to_string()
}

#[test]
fn every_plain_type_has_its_value() {
    let fields = fields(
        &sandbox(),
        r##"<property name="s" value="12"/><property name="empty"/>
        <property name="i" type="int" value="-4"/><property name="f" type="float" value="1e-2"/>
        <property name="b" type="bool" value="true"/><property name="c" type="color" value="#11223344"/>
        <property name="unset" type="color" value=""/><property name="file" type="file" value="x/../sheet.png"/>
        <property name="o" type="object" value="7"/><property name="nobody" type="object" value="0"/>"##,
    );
    assert_eq!(
        fields,
        json!({
            "s": "12", "empty": "", "i": -4, "f": 0.01, "b": true, "c": "#22334411", "unset": null,
            "file": "sheet.png", "o": {"entity": "map#7"}, "nobody": null,
        })
    );
}

#[test]
fn text_of_several_lines_keeps_its_spaces_and_has_plain_line_ends() {
    let fields = fields(
        &sandbox(),
        "<property name='a'>  one &amp;\r\n\ttwo \n</property><property name='b' value='x&#10;y'/>",
    );
    assert_eq!(fields, json!({"a": "  one &\n\ttwo \n", "b": "x\ny"}));
}

#[test]
fn members_left_at_their_defaults_come_from_the_project_in_both_spellings() {
    let sandbox = sandbox();
    sandbox.write("game.tiled-project", project());
    let expected = json!({"boss": {"art": "sheet.png", "faces": "Left", "body": {"mass": 1.0, "hits": ["A", "C"], "glow": null}}});
    let xml = r#"<property name="boss" type="class" propertytype="Enemy"><properties>
        <property name="body" type="class" propertytype="Body"><properties>
        <property name="hits" type="int" propertytype="Layers" value="5"/></properties></property></properties></property>"#;
    assert_eq!(fields(&sandbox, xml), expected);
    let json = json!([{"name": "boss", "type": "class", "propertytype": "Enemy", "value": {"body": {"hits": 5}}}]);
    assert_eq!(json_fields(&sandbox, json), expected);
}

#[test]
fn enums_are_names_however_they_are_stored() {
    let sandbox = sandbox();
    sandbox.write("game.tiled-project", project());
    let fields = fields(
        &sandbox,
        r#"<property name="a" type="int" propertytype="Side" value="1"/>
        <property name="b" propertytype="Layers" value="B,C"/><property name="c" propertytype="Layers" value=""/>"#,
    );
    assert_eq!(fields, json!({"a": "Right", "b": ["B", "C"], "c": []}));
    assert_eq!(
        sandbox.pack("map.tmx").definitions().enums().map(|own| own.name()).collect::<Vec<_>>(),
        ["Layers", "Side"]
    );
}

#[test]
fn lists_hold_values_of_any_type_in_both_spellings() {
    let sandbox = sandbox();
    sandbox.write("game.tiled-project", project());
    let expected = json!({"all": [1, "two", [{"entity": "map#7"}], {"mass": 1.0, "hits": ["A"], "glow": null}], "none": []});
    let xml = r#"<property name="none" type="list"/><property name="all" type="list"><item type="int" value="1"/><item value="two"/>
        <item type="list"><item type="object" value="7"/></item><item type="class" propertytype="Body"/></property>"#;
    assert_eq!(fields(&sandbox, xml), expected);
    let items = json!([
        {"type": "int", "value": 1}, {"type": "string", "value": "two"},
        {"type": "list", "value": [{"type": "object", "value": 7}]},
        {"type": "class", "propertytype": "Body", "value": {}},
    ]);
    let json = json!([{"name": "all", "type": "list", "value": items}, {"name": "none", "type": "list", "value": []}]);
    assert_eq!(json_fields(&sandbox, json), expected);
}

/// The fields of the objects of a map, in a project with these types.
fn object_fields(sandbox: &Sandbox, types: Value, objects: &str) -> Value {
    sandbox.write("game.tiled-project", json!({"propertyTypes": types}).to_string());
    each(&level(sandbox, &map(1, 1, &object_layer(objects)))["layers"][0]["entities"], "fields")
}

fn class(name: &str, usage: &str, members: Value) -> Value {
    json!({"type": "class", "name": name, "useAs": [usage], "members": members})
}

fn int(name: &str, value: i32) -> Value {
    json!({"name": name, "type": "int", "value": value})
}

#[test]
fn a_class_is_found_by_its_name_and_what_it_is_used_as() {
    let types = json!([
        class("Gate", "property", json!([int("as_property", 1)])),
        class("Gate", "object", json!([int("as_object", 2)])),
        class("Gate", "object", json!([int("second", 3)])),
        class("Mist", "layer", json!([int("as_layer", 4)])),
        {"type": "class", "name": "Old", "members": [int("before_1_9", 5)]},
    ]);
    let objects = r#"<object id="1" type="Gate"/><object id="2" type="Mist"/><object id="3" type="Old"/>
        <object id="4"><properties><property name="p" type="class" propertytype="Gate"/></properties></object>"#;
    assert_eq!(
        object_fields(&sandbox(), types, objects),
        json!([{"as_object": 2}, {}, {}, {"p": {"as_property": 1}}])
    );
}

#[test]
fn an_override_replaces_the_whole_property_and_the_class_fills_the_rest() {
    let sandbox = sandbox();
    let size = |member: &str| {
        format!(
            r#"<properties><property name="size" type="class" propertytype="Size"><properties><property name="{member}" type="int" value="9"/></properties></property></properties>"#
        )
    };
    sandbox.write("a.tx", format!("<template><object>{}</object></template>", size("w")));
    let types = json!([class("Size", "property", json!([int("w", 1), int("h", 2)]))]);
    let objects = format!(
        r#"<object id="1" template="a.tx"/><object id="2" template="a.tx">{}</object>"#,
        size("h")
    );
    assert_eq!(
        object_fields(&sandbox, types, &objects),
        json!([{"size": {"w": 9, "h": 2}}, {"size": {"w": 1, "h": 9}}])
    );
}

#[test]
fn the_default_of_a_list_has_the_types_that_the_project_gives_its_items() {
    let sandbox = sandbox();
    let items = json!([
        {"type": "int", "propertyType": "Side", "value": 1},
        {"type": "class", "propertyType": "Skin", "value": {"art": "skin.bin"}},
    ]);
    let types = json!([
        {"type": "enum", "name": "Side", "storageType": "int", "values": ["Left", "Right"]},
        class("Skin", "property", json!([{"name": "art", "type": "file", "value": ""}, int("n", 3)])),
        class("Bag", "object", json!([{"name": "all", "type": "list", "value": items}])),
    ]);
    sandbox.write("skin.bin", "skin");
    assert_eq!(
        object_fields(&sandbox, types, r#"<object id="1" type="Bag"/>"#),
        json!([{"all": ["Right", {"art": "skin.bin", "n": 3}]}])
    );
    sandbox.run("export map.tmx out").ok();
    assert_eq!(sandbox.read("out/skin.bin"), b"skin");
}

#[test]
fn a_member_that_was_saved_before_its_enum_changed_storage_is_read() {
    let sandbox = sandbox();
    sandbox.write("game.tiled-project", project());
    let value = json!({"faces": 1, "body": {"hits": "B,C"}});
    let fields = json_fields(
        &sandbox,
        json!([{"name": "e", "type": "class", "propertytype": "Enemy", "value": value}]),
    );
    assert_eq!(fields["e"]["faces"], "Right");
    assert_eq!(fields["e"]["body"]["hits"], json!(["B", "C"]));
}

#[test]
fn the_project_is_found_above_the_map_but_not_above_its_repository() {
    let sandbox = sandbox();
    sandbox.write("game.tiled-project", project());
    let map = map(1, 1, &object_layer(r#"<object id="1" type="Enemy"/>"#))
        .replace("sheet.tsx", "../../sheet.tsx");
    sandbox.write("a/b/map.tmx", map);
    let world = sandbox.dump("a/b/map.tmx", "--deny-warnings")["worlds"][0].take();
    let entity = &world["levels"][0]["layers"][0]["entities"][0];
    assert_eq!(
        [&entity["fields"]["art"], &entity["color"], &world["fields"]["title"]],
        ["../../sheet.png", "#102030ff", "Game"]
    );

    let report = levelpack_compiler::Compiler::new(sandbox.path("a/b/map.tmx")).check();
    assert!(report.inputs().iter().any(|input| input.ends_with("game.tiled-project")));
    assert!(!report.inputs().iter().any(|input| input.is_dir()));

    sandbox.write("a/.git", "");
    assert_eq!(sandbox.dump("a/b/map.tmx", "")["worlds"][0]["fields"], json!({}));
}

#[test]
fn object_types_from_before_classes_give_defaults() {
    let sandbox = sandbox();
    sandbox.write("types.xml", r#"<objecttypes><objecttype name="Coin"><property name="worth" type="int" default="3"/></objecttype></objecttypes>"#);
    sandbox.write(
        "types.json",
        json!([{"name": "Coin", "properties": [{"name": "worth", "type": "int", "value": 3}]}])
            .to_string(),
    );
    for file in ["types.xml", "types.json"] {
        sandbox.write("game.tiled-project", json!({"objectTypesFile": file}).to_string());
        let level = level(&sandbox, &map(1, 1, &object_layer(r#"<object id="1" type="Coin"/>"#)));
        assert_eq!(level["layers"][0]["entities"][0]["fields"], json!({"worth": 3}));
    }
}

#[test]
fn what_the_editor_tolerates_is_a_warning() {
    let sandbox = sandbox();
    sandbox.write("game.tiled-project", project());
    sandbox.write("map.tmx", map(1, 1, r#"<properties><property name="a" type="int" value="many"/>
        <property name="b" type="class" propertytype="Gone"/><property name="c" propertytype="Side" value="Up"/>
        <property name="d" type="object" value="9"/></properties>"#));
    sandbox.build("map.tmx", "").ok().says(&[
        r#"map.tmx, field "a": "many" is no usable int"#,
        r#"field "b": type "Gone" is in no .tiled-project"#,
        r#"field "c": enum "Side" has no value "Up""#,
        r#"field "d": it refers to entity "map#9""#,
    ]);
}

#[test]
fn a_file_property_that_names_a_folder_says_so() {
    let sandbox = sandbox();
    sandbox.write("music/theme.ogg", "");
    let property = r#"<properties><property name="songs" type="file" value="music"/></properties>"#;
    sandbox.write("map.tmx", map(1, 1, property));
    sandbox.run("check map.tmx").ok().says(&[r#"field "songs": file "music" is a folder"#]);
    sandbox.run("export map.tmx out").fails_with(&[r#""music" is a folder"#]);
}

#[test]
fn alike_objects_each_get_their_own_warning_and_only_what_they_inherit() {
    let sandbox = sandbox();
    let size = |value: &str| {
        format!(r#"<properties><property name="size" type="int" value="{value}"/></properties>"#)
    };
    super::write_sheet(&sandbox, "", &format!(r#"<tile id="1">{}</tile>"#, size("1")));
    sandbox.write("big.tx", format!("<template><object>{}</object></template>", size("2")));
    let objects = r#"<object id="1" gid="1"/><object id="2" gid="2"/><object id="3" gid="1"/>
        <object id="4"/><object id="5" template="big.tx"/><object id="6" type="Object"/>"#;
    assert_eq!(
        object_fields(
            &sandbox,
            json!([class("Object", "object", json!([int("size", 3)]))]),
            objects
        ),
        json!([{}, {"size": 1}, {}, {}, {"size": 2}, {"size": 3}])
    );

    let wrong = [1, 2].map(|id| format!(r#"<object id="{id}">{}</object>"#, size("many")));
    sandbox.write("map.tmx", map(1, 1, &object_layer(&wrong.concat())));
    sandbox.build("map.tmx", "").ok().says(&["object 1 at", "object 2 at"]);
}
