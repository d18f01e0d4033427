//! One map gives one pack, however it is written.

use std::path::Path;

use serde_json::json;

use super::{
    each, export_as_json, has_program, level, map, object_layer, sandbox, tile_layer, write_sheet,
};

const GIDS: [u32; 6] = [1, 0, 16, 0x8000_0002, 0x6000_0003, 4];
/// The same, by compression.
const BASE64: [(&str, &str); 4] = [
    ("", "AQAAAAAAAAAQAAAAAgAAgAMAAGAEAAAA"),
    ("zlib", "eJxjZIAAASBmYmBoYGZgSGABsgEH0AD7"),
    ("gzip", "H4sIAAAAAAACA2NkgAABIGZiYGhgZmBIYAGyAbDoctYYAAAA"),
    ("zstd", "KLUv/QRYwQAAAQAAAAAAAAAQAAAAAgAAgAMAAGAEAAAApZH+YA=="),
];

fn csv() -> String {
    GIDS.map(|gid| gid.to_string()).join(",")
}

#[test]
fn every_encoding_gives_the_same_tiles_in_both_spellings_whole_or_in_chunks() {
    let sandbox = sandbox();
    let expected = level(&sandbox, &map(3, 2, &tile_layer(&csv())));
    let tiles = &expected["layers"][0]["tiles"];
    assert_eq!(each(tiles, "id"), json!([0, 15, 1, 2, 3]));
    assert_eq!(each(tiles, "position"), json!([[0, 0], [16, 0], [0, 8], [8, 8], [16, 8]]));
    let pack = sandbox.read("out.lpk");

    let elements =
        GIDS.map(|gid| format!(r#"<tile gid="{gid}"/>"#)).concat().replace(r#" gid="0""#, "");
    let mut forms = vec![
        ("", "", elements, json!(GIDS)),
        ("csv", "", csv().replace(',', " ,\r\n"), json!(GIDS)),
    ];
    for (compression, text) in BASE64 {
        forms.push((
            "base64",
            compression,
            format!("\n  {}\n  {}\n", &text[..10], &text[10..]),
            json!(text),
        ));
    }
    for (encoding, compression, text, data) in forms {
        let chunk = format!(r#"<chunk x="0" y="0" width="3" height="2">{text}</chunk>"#);
        for content in [text, chunk] {
            let data = format!(
                r#"<data encoding="{encoding}" compression="{compression}">{content}</data>"#
            );
            level(&sandbox, &map(3, 2, &format!(r#"<layer name="Tiles">{data}</layer>"#)));
            assert!(sandbox.read("out.lpk") == pack, "{data}");
        }
        let chunks = json!([{"x": 0, "y": 0, "width": 3, "height": 2, "data": data}]);
        for (key, value) in [("data", data), ("chunks", chunks)] {
            let layer = json!({"type": "tilelayer", "name": "Tiles", "encoding": encoding, "compression": compression, key: value});
            let map = json!({
                "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [layer],
                "tilesets": [{"firstgid": 1, "source": "sheet.tsx"}],
            });
            sandbox.write("map.tmj", map.to_string());
            sandbox.build("map.tmj", "").ok();
            assert!(sandbox.read("out.lpk") == pack, "{map}");
        }
    }
}

#[test]
fn what_tiled_exports_as_json_gives_the_same_pack() {
    if !has_program("tiled") {
        return;
    }
    let sandbox = sandbox();
    sandbox.write(
        "parts/crate.tx",
        r#"<template><tileset firstgid="1" source="../sheet.tsx"/>
        <object name="crate" gid="3" width="8" height="8"/></template>"#,
    );
    let content = r##"
<properties>
 <property name="text" value="a &amp; b"/><property name="lines">one
two</property><property name="whole" type="float" value="2"/><property name="part" type="float" value="0.1"/>
 <property name="count" type="int" value="-3"/><property name="on" type="bool" value="true"/>
 <property name="tint" type="color" value="#80ff0000"/><property name="art" type="file" value="sheet.png"/>
 <property name="boss" type="object" value="2"/>
</properties>
<tileset firstgid="17" name="inner" tilewidth="8" tileheight="8" spacing="2" margin="1">
 <tileoffset x="1" y="-2"/><image source="sheet.png" trans="0101c8" width="32" height="32"/>
 <tile id="1" type="Slope">
  <objectgroup><object id="1" x="0" y="8"><polygon points="0,0 8,0 8,-6"/></object></objectgroup>
  <animation><frame tileid="1" duration="50"/><frame tileid="2" duration="70"/></animation>
 </tile>
</tileset>
<group id="1" name="Back" offsetx="2" opacity="0.5" parallaxx="0.5" tintcolor="#ff8000">
 <imagelayer id="2" name="Sky" offsetx="0" offsety="3"><image source="sheet.png" trans="0202c8"/></imagelayer>
 <layer id="3" name="Tiles" width="2" height="1"><data encoding="csv">2147483666,5</data></layer>
</group>
<objectgroup id="4" name="Things" color="#00ff00">
 <object id="1" name="zone" type="Zone" x="1.5" y="9" width="4" height="5" rotation="30"/>
 <object id="2" x="3" y="4" width="6" height="2" visible="0"><ellipse/></object>
 <object id="3" x="5" y="6"><point/></object>
 <object id="4" x="7" y="8"><polyline points="0,0 3.25,-4"/></object>
 <object id="5" x="0" y="0" width="30" height="9"><text wrap="1" color="#0000ff" halign="center">Hi</text></object>
 <object id="6" template="parts/crate.tx" x="8" y="8"/>
</objectgroup>"##;
    let expected = level(&sandbox, &map(2, 1, content));
    let pack = sandbox.read("out.lpk");
    export_as_json(&sandbox, Path::new("map.tmx"), Path::new("map.json"), &[]);
    assert_eq!(sandbox.dump("map.json", "--deny-warnings")["worlds"][0]["levels"][0], expected);
    assert!(sandbox.read("out.lpk") == pack);
}

#[test]
fn json_tilesets_and_templates_serve_a_tmx_map() {
    let sandbox = sandbox();
    let tileset = json!({"type": "tileset", "name": "other", "tilewidth": 16, "tileheight": 16, "image": "sheet.png"});
    sandbox.write("other.tsj", tileset.to_string());
    let template = json!({"type": "template", "tileset": {"firstgid": 1, "source": "other.tsj"}, "object": {"gid": 4}});
    sandbox.write("thing.tj", template.to_string());
    let level =
        level(&sandbox, &map(1, 1, &object_layer(r#"<object id="1" template="thing.tj"/>"#)));
    let entity = &level["layers"][0]["entities"][0];
    assert_eq!(
        [&entity["tile"], &entity["size"]],
        [&json!({"tileset": "other", "id": 3}), &json!([16, 16])]
    );
}

#[test]
fn json_from_before_tiled_1_2_keeps_its_properties() {
    let sandbox = sandbox();
    let tileset = json!({
        "firstgid": 1, "name": "old", "tilewidth": 8, "tileheight": 8, "image": "sheet.png",
        "tiles": {"2": {"type": "Coin"}},
        "tileproperties": {"2": {"worth": 5}}, "tilepropertytypes": {"2": {"worth": "int"}},
    });
    let map = json!({
        "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "version": 1,
        "properties": {"sky": "#ff0000ff"}, "propertytypes": {"sky": "color"}, "tilesets": [tileset],
        "layers": [{"type": "objectgroup", "objects": [{"id": 1, "gid": 3, "properties": {}}]}],
    });
    sandbox.write("old.json", map.to_string());
    let level = &sandbox.dump("old.json", "")["worlds"][0]["levels"][0];
    assert_eq!(level["fields"], json!({"sky": "#0000ffff"}));
    let entity = &level["layers"][0]["entities"][0];
    assert_eq!([&entity["name"], &entity["fields"]], [&json!("Coin"), &json!({"worth": 5})]);
}

#[test]
fn files_as_people_have_them_give_the_same_pack() {
    let sandbox = sandbox();
    let clean =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", map(3, 2, &tile_layer(&csv())));
    level(&sandbox, &clean);
    let pack = sandbox.read("out.lpk");
    write_sheet(&sandbox, r#"future="1""#, "<!-- a note --><future><tile id='x'/></future>");
    let marked = format!("\u{feff}{clean}");
    for bytes in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace("sheet.tsx", r".\SHEET.TSX").into_bytes(),
        clean.replace("<map ", "<!DOCTYPE map SYSTEM \"map.dtd\"><map\n").into_bytes(),
    ] {
        sandbox.write("map.tmx", bytes);
        sandbox.build("map.tmx", "--deny-warnings").ok();
        assert!(sandbox.read("out.lpk") == pack);
    }
}
