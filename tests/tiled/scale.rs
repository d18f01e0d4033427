//! A map costs what it holds, however far apart or often repeated that is.

use std::path::Path;

use super::comparison::compare;
use super::{SHEET, SHEET_IMAGE, has_program, map, sandbox, tile_layer};

fn chunk(x: i32, y: i32, gid: u32) -> String {
    format!(
        r#"<chunk x="{x}" y="{y}" width="2" height="2">{}</chunk>"#,
        format!("{gid},").repeat(4)
    )
}

#[test]
#[cfg(target_os = "linux")]
fn chunks_that_lie_far_apart_cost_only_their_own_cells() {
    let sandbox = sandbox();
    let chunks = [chunk(-30_000, 0, 1), chunk(30_000, 60_000, 2)].concat();
    sandbox.write("map.tmx", map(1, 1, &tile_layer(&chunks).repeat(3)));
    let output = crate::support::capped_check(&sandbox, "map.tmx").ok();
    assert!(output.stdout.contains(" 24 tiles"), "{}", output.stdout);
}

#[test]
fn tiles_that_reach_from_one_chunk_into_another_are_in_the_order_of_the_map() {
    if !has_program("tmxrasterizer") {
        return;
    }
    let sandbox = sandbox();
    let large = r#"<tileset firstgid="17" tilewidth="16" tileheight="16"><image source="sheet.png"/></tileset>"#;
    let chunks = [(16, 14, 17), (14, 16, 18), (14, 14, 19), (16, 16, 20), (0, 0, 1), (30, 30, 1)];
    let layer = tile_layer(&chunks.map(|(x, y, gid)| chunk(x, y, gid)).concat());
    for layout in [
        r#""orthogonal""#,
        r#""orthogonal" renderorder="left-up""#,
        r#""isometric""#,
        r#""staggered" staggeraxis="x" staggerindex="odd""#,
        r#""staggered" staggeraxis="x" staggerindex="even""#,
    ] {
        let layout = format!(r#"{layout} infinite="1""#);
        let text = map(32, 32, &[large, &layer].concat()).replace(r#""orthogonal""#, &layout);
        sandbox.write("map.tmx", text.replace("</chunk>", "</chunk>\n").replace(",<", "<"));
        compare(&sandbox, Path::new("map.tmx"), Path::new("map.tmx"), 0).expect(&layout);
    }
}

#[test]
fn a_tileset_that_is_embedded_or_copied_is_stored_once() {
    let sandbox = sandbox();
    for file in ["sheet.tsx", "sheet.png"] {
        sandbox.write(format!("copy/{file}"), sandbox.read(file));
    }
    let external = map(1, 1, &tile_layer("2"));
    let embedded =
        external.replace(r#"source="sheet.tsx"/>"#, &format!("{SHEET}>{SHEET_IMAGE}</tileset>"));
    let maps = [("a.tmx", &external), ("b.tmx", &embedded), ("copy/c.tmx", &external)];
    maps.iter().for_each(|(name, text)| sandbox.write(name, text));
    let listed = maps.map(|(name, _)| serde_json::json!({"fileName": name}));
    sandbox.write("all.world", serde_json::json!({"maps": listed}).to_string());
    assert_eq!(sandbox.pack("all.world").definitions().tilesets().len(), 1);

    sandbox.write_image("copy/sheet.png", &image::RgbaImage::new(32, 32));
    assert_eq!(sandbox.pack("all.world").definitions().tilesets().len(), 2);
}
