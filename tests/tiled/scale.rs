//! A map costs what it holds, however far apart or often repeated that is.

use std::path::Path;

use super::comparison::compare;
use super::{SHEET, SHEET_IMAGE, has_program, map, sandbox, tile_layer};
#[cfg(target_os = "linux")]
use {super::collision::shaped_tile, super::write_sheet, crate::support::Sandbox};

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

/// Builds `map.tmx` under a cap on memory, and opens its level.
#[cfg(target_os = "linux")]
fn built_within(sandbox: &Sandbox, megabytes: u32) -> levelpack::Level<'static> {
    let line = format!("ulimit -d {} && exec \"$0\" build map.tmx -o out.lpk", megabytes * 1024);
    crate::support::shell(sandbox, &line).ok();
    levelpack::Pack::map(sandbox.path("out.lpk")).unwrap().first_level().unwrap()
}

/// A sixteenth of a million tiles, with an eighth of the 300 MB that a million may take.
#[test]
#[cfg(target_os = "linux")]
fn repeated_shapes_are_worked_out_and_stored_once() {
    let sandbox = sandbox();
    let round = r#"<object x="1" y="1" width="6" height="5"><ellipse/></object>"#;
    let rough = r#"<object width="7.9" height="8.3"/>"#;
    write_sheet(&sandbox, "", &(shaped_tile(0, "", round) + &shaped_tile(1, "", rough)));
    for (gid, outlines) in [("1", 62_500), ("2", 250)] {
        sandbox.write("map.tmx", map(250, 250, &tile_layer(&[gid; 62_500].join(","))));
        let level = built_within(&sandbox, 37);
        assert_eq!(level.collision().groups().next().unwrap().outlines().len(), outlines);
        assert!(sandbox.read("out.lpk").len() < 62_500 * 100);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_collision_of_chunks_that_lie_far_apart_costs_only_their_own_cells() {
    let sandbox = sandbox();
    sandbox.write("levelpack.toml", "[collision.Tiles]");
    let chunks = [chunk(0, 0, 1), chunk(30_000, 60_000, 2)].concat();
    sandbox.write(
        "map.tmx",
        map(1, 1, &tile_layer(&chunks)).replace("<map ", r#"<map infinite="1" "#),
    );
    let level = built_within(&sandbox, 37);
    let rects: Vec<_> = level.collision().groups().flat_map(|group| group.rects()).collect();
    let expected =
        [[0.0, 0.0], [240_000.0, 480_000.0]].map(|[x, y]| levelpack::Rect::new(x, y, 16.0, 16.0));
    assert_eq!(rects, expected);
}
