//! Broken and oversized files get errors that say where.

use levelpack_compiler::Compiler;
use serde_json::json;

use super::{map, object_layer, sandbox, tile_layer, write_sheet};
use crate::support::Sandbox;

#[track_caller]
fn refuses(sandbox: &Sandbox, map: &str, phrases: &[&str]) {
    sandbox.write("map.tmx", map);
    sandbox.build("map.tmx", "").fails_with(phrases);
}

fn encoded(attributes: &str, text: &str) -> String {
    map(2, 1, &format!(r#"<layer name="Tiles"><data {attributes}>{text}</data></layer>"#))
}

#[test]
fn a_damaged_file_names_its_cause() {
    let (sandbox, good) = (sandbox(), map(2, 1, &tile_layer("1,2")));
    for (text, phrase) in [
        ("", "the file is empty"),
        (&good[..good.len() - 3], "ends too early"),
        (&good[..good.len() - 18], "ends too early"),
        (
            &good.replace("<layer", "<<<<<<< ours\n<layer"),
            "line 3, column 1: the file has merge conflict markers",
        ),
        (
            &good.replace("1,2", "\n<<<<<<< ours\n1,2\n=======\n2,1\n>>>>>>> theirs\n"),
            "merge conflict markers",
        ),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (
            &good.replace("</layer>", "</group>"),
            "map.tmx, line 3, column 52: invalid XML: expected `</layer>`",
        ),
        (
            &good.replace(r#"width="2""#, r#"width="-2""#),
            r#"line 1, column 1: in <map>, `width` is "-2""#,
        ),
        (
            &good.replace(r#"name="Tiles""#, r#"opacity="NaN""#),
            "line 3, column 1: in <layer>, `opacity`",
        ),
        ("<tileset/>", "holds a <tileset>, not a <map>"),
        (r#"{"layers": [{"data": [1, -1]}]}"#, "line 1, column 27"),
    ] {
        refuses(&sandbox, text, &[phrase]);
    }
}

#[test]
fn bad_tile_data_names_its_layer() {
    let sandbox = sandbox();
    for (attributes, text, phrase) in [
        (r#"encoding="csv""#, "1", ": the data ends after 1 of its 2 cells"),
        (r#"encoding="csv""#, "", ": the data ends after 0 of its 2 cells"),
        (r#"encoding="csv""#, "1,2,3", ": the data holds more than its 2 cells"),
        (r#"encoding="csv""#, "1,x", ": value 2 of the data"),
        (r#"encoding="csv""#, "4294967296,1", ": value 1 of the data"),
        (
            r#"encoding="csv""#,
            r#"<chunk x="-2" y="4" width="2" height="2">1</chunk>"#,
            ", chunk (-2, 4): the data ends",
        ),
        (r#"encoding="hex""#, "01", r#": the encoding "hex" is unknown"#),
        (r#"encoding="base64""#, "!!", ": the data is not base64"),
        (r#"encoding="base64" compression="lz4""#, "AAAA", r#": the compression "lz4" is unknown"#),
        (r#"encoding="base64" compression="zlib""#, "AAAAAAAA", ": the data does not decompress"),
        (r#"encoding="base64" compression="zstd""#, "AAAAAAAA", ": the data does not decompress"),
    ] {
        refuses(
            &sandbox,
            &encoded(attributes, text),
            &[&format!(r#"map.tmx, layer "Tiles"{phrase}"#)],
        );
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let sandbox = sandbox();
    refuses(
        &sandbox,
        &map(1, 1, "").replace("orthogonal", "spherical"),
        &[r#"map.tmx: "spherical" maps are not supported"#],
    );
    let embedded = r#"<imagelayer><image format="png"><data encoding="base64">AA==</data></image></imagelayer>"#;
    refuses(&sandbox, &map(1, 1, embedded), &["the image inside the file is in no image format"]);
    sandbox.write("game.tiled-project", "{}");
    sandbox.build("game.tiled-project", "").fails_with(&["a Tiled project", "build a map"]);
    sandbox.build("sheet.tsx", "").fails_with(&["tileset or template, not a map"]);
}

#[test]
fn a_tile_size_of_zero_is_an_error() {
    let sandbox = sandbox();
    refuses(
        &sandbox,
        &map(1, 1, "").replace(r#"tilewidth="8""#, r#"tilewidth="0""#),
        &["map.tmx: its tiles are 0 by 8"],
    );
    sandbox.write(
        "sheet.tsx",
        r#"<tileset tilewidth="8" tileheight="0"><image source="sheet.png"/></tileset>"#,
    );
    refuses(&sandbox, &map(1, 1, ""), &["sheet.tsx: its tiles are 8 by 0"]);
}

#[test]
fn a_missing_file_is_an_error_if_it_is_needed() {
    let sandbox = sandbox();
    let lacking = |cells| map(1, 1, &tile_layer(cells)).replace("sheet.tsx", "gone.tsx");
    refuses(&sandbox, &lacking("1"), &[r#"error: map.tmx: tileset "gone.tsx" is missing"#]);
    sandbox.write("map.tmx", lacking("0"));
    sandbox.build("map.tmx", "").ok().says(&[r#"warning: map.tmx: tileset "gone.tsx" is missing"#]);

    let instance = map(1, 1, &object_layer(r#"<object id="1" template="C:/Users/a/b.tx"/>"#));
    refuses(
        &sandbox,
        &instance,
        &[r#"layer "Things": template "C:/Users/a/b.tx" is an absolute path"#],
    );
    std::fs::remove_file(sandbox.path("sheet.png")).unwrap();
    refuses(
        &sandbox,
        &map(1, 1, &tile_layer("1")),
        &[r#"sheet.tsx: image "sheet.png" is missing"#],
    );
    sandbox.build("map.tmx", "--allow-missing").ok();

    sandbox.write(
        "a.world",
        json!({"maps": [{"fileName": "x.tmx"}], "patterns": [{"regexp": "(a"}, {"regexp": "(a)"}]})
            .to_string(),
    );
    sandbox.build("a.world", "").fails_with(&[
        r#"a.world: map "x.tmx" is missing"#,
        r#"pattern "(a": it cannot be used"#,
        "two groups",
    ]);
}

#[test]
fn sizes_past_a_limit_are_refused_before_any_data_is_decoded() {
    let sandbox = sandbox();
    let far = r#"<chunk x="-2147483648" y="0" width="1" height="1">1</chunk><chunk x="2147483647" y="0" width="1" height="1">1</chunk>"#;
    for (map, phrase) in [
        (map(u32::MAX, u32::MAX, &tile_layer("1")), "cells in a layer is past the limit"),
        (map(u32::MAX, 0, ""), "cells in a layer is past the limit"),
        (map(1, 1, &tile_layer(far)), "the map is 4294967296 by 1 cells"),
        (
            map(1, 1, &tile_layer(r#"<chunk x="2000000000" y="0" width="1" height="1">1</chunk>"#)),
            "its place in the world",
        ),
        (map(4096, 4096, &tile_layer("1").repeat(5)), "cells in all the layers of a level"),
        (map(1, 1, &"<imagelayer/>".repeat(1025)), "1025 layers in a level"),
        (map(1, 1, &"<group>".repeat(100_000)), "levels of nesting"),
        (
            map(1, 1, r#"<tileset firstgid="20"><tile id="4294967295"/></tileset>"#),
            "tiles in all tilesets",
        ),
        (map(1, 1, &object_layer(r#"<object id="1" x="1e30"/>"#)), "past the limit"),
    ] {
        refuses(&sandbox, &map, &[phrase]);
    }
}

#[test]
fn cycles_end() {
    let sandbox = sandbox();
    let instance = map(1, 1, &object_layer(r#"<object id="1" template="a.tx"/>"#));
    sandbox.write("a.tx", r#"<template><object template="a.tx"/></template>"#);
    refuses(&sandbox, &instance, &["a.tx: the template is an instance of a template"]);

    sandbox.write("a.tx", r#"<template><tileset firstgid="1" source="sheet.tsx"/><object gid="1" width="8" height="8"/></template>"#);
    write_sheet(
        &sandbox,
        "",
        r#"<tile id="0"><objectgroup><object template="a.tx"/></objectgroup></tile>"#,
    );
    sandbox.build("map.tmx", "").ok();

    sandbox.write("sheet.tsx", r#"<tileset source="sheet.tsx"/>"#);
    refuses(&sandbox, &map(1, 1, ""), &["sheet.tsx: the file is not a Tiled tileset"]);
    sandbox
        .write("a.world", json!({"type": "world", "maps": [{"fileName": "a.world"}]}).to_string());
    sandbox.build("a.world", "").fails_with(&["not a map"]);
}

#[test]
fn classes_that_contain_themselves_or_multiply_are_errors() {
    let sandbox = sandbox();
    let class = |own: u32, inner: u32| {
        let member = |name: &str| json!({"name": name.repeat(4000), "type": "class", "propertyType": format!("C{inner}")});
        json!({"type": "class", "name": format!("C{own}"), "useAs": ["property", "object"], "members": [member("a"), member("b")]})
    };
    let map = map(1, 1, &object_layer(r#"<object id="1" type="C0"/>"#));
    sandbox.write(
        "game.tiled-project",
        json!({"propertyTypes": [class(0, 1), class(1, 0)]}).to_string(),
    );
    refuses(&sandbox, &map, &["object 1 at (0, 0)", "contain itself"]);
    let chain: Vec<_> = (0..50).map(|own| class(own, own + 1)).collect();
    sandbox.write("game.tiled-project", json!({"propertyTypes": chain}).to_string());
    refuses(&sandbox, &map, &["with defaults and templates filled in"]);
}

#[test]
fn no_number_in_a_map_makes_the_compiler_panic() {
    if crate::support::skips_slow_test() {
        return;
    }
    const MAP: &str = r#"<map orientation="@" skewx="3" skewy="-1" staggeraxis="x" hexsidelength="4" width="2" height="1" tilewidth="8" tileheight="8" parallaxoriginx="1">
<tileset firstgid="1" tilewidth="8" tileheight="8" spacing="0" margin="0" fillmode="preserve-aspect-fit"><tileoffset x="1" y="1"/><grid orientation="isometric" width="8" height="4"/><image source="sheet.png" width="32" height="32"/>
<tile id="0"><objectgroup><object x="1" y="1" width="4" height="4" rotation="5"><ellipse/></object><object><polygon points="0,0 3,1 1,3"/></object></objectgroup><animation><frame tileid="1" duration="5"/></animation></tile></tileset>
<tileset firstgid="17"><tile id="0" x="1" y="1" width="4" height="4"><image source="sheet.png"/></tile></tileset>
<layer x="0" width="2" height="1" offsetx="1" opacity="1" parallaxx="1"><data encoding="csv">1,17</data></layer>
<layer><data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk></data></layer>
<imagelayer offsetx="1" repeatx="1"><image source="sheet.png"/></imagelayer>
<objectgroup><object id="1" gid="1" x="1" y="1" width="8" height="8" rotation="5"/></objectgroup></map>"#;
    let (sandbox, mut random) = (sandbox(), fastrand::Rng::with_seed(5));
    let numbers = [
        "0",
        "1",
        "-1",
        "3",
        "0.001",
        "16384",
        "65536",
        "2147483647",
        "-2147483648",
        "4294967295",
        "3e38",
    ];
    let parts: Vec<_> =
        MAP.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let mut built = 0;
    for _ in 0..600 {
        let mut changed = parts.clone();
        for _ in 0..random.usize(1..4) {
            changed[random.usize(..parts.len() / 2) * 2 + 1] =
                random.choice(numbers).unwrap().as_bytes();
        }
        let orientation = random
            .choice(["orthogonal", "isometric", "oblique", "staggered", "hexagonal"])
            .unwrap();
        let text = String::from_utf8(changed.concat()).unwrap().replace('@', orientation);
        let compiler = Compiler::new(sandbox.path("map.tmx")).file(sandbox.path("map.tmx"), &*text);
        let compile = std::panic::AssertUnwindSafe(|| compiler.compile().is_ok());
        built += usize::from(std::panic::catch_unwind(compile).expect(&text));
    }
    assert!(built > 100, "{built}");
}
