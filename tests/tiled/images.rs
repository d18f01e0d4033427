//! Images that are not plain files, and Aseprite files, which Tiled draws as Aseprite does.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::ZlibEncoder;

use super::comparison::compare;
use super::{SHEET, has_program, map, object_layer, sandbox, source_at, tile_layer};
use crate::support::aseprite::{aseprite, cel, words};
use crate::support::{Sandbox, coordinates_image};

const VISIBLE: u16 = 1;
const CLEAR: [u8; 4] = [0; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn layer(flags: u16, kind: u16, depth: u16, mode: u16, opacity: u8) -> (u16, Vec<u8>) {
    (0x2004, words(&[flags, kind, depth, 0, 0, mode, opacity.into(), 0, 0, 0, 0]))
}

fn plain_layer() -> (u16, Vec<u8>) {
    layer(VISIBLE, 0, 0, 0, 255)
}

fn filled(layer: u16, color: [u8; 4]) -> (u16, Vec<u8>) {
    cel(layer, 0, 0, &[words(&[2, 2]), color.repeat(4)].concat())
}

/// The four pixels of an Aseprite file as an image layer, and one more to their right.
fn drawn(frames: &[Vec<(u16, Vec<u8>)>]) -> [[u8; 4]; 5] {
    let sandbox = sandbox();
    sandbox.write("a.aseprite", aseprite(32, frames));
    sandbox.write("map.tmx", map(1, 1, r#"<imagelayer><image source="a.aseprite"/></imagelayer>"#));
    sandbox.build("map.tmx", "--deny-warnings").ok();
    let picture = sandbox.render("");
    [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0)].map(|at| picture[at].0)
}

#[test]
fn an_aseprite_file_is_its_first_frame() {
    let frames = [vec![plain_layer(), filled(0, RED)], vec![filled(0, BLUE)]];
    assert_eq!(drawn(&frames), [RED, RED, RED, RED, CLEAR]);
}

#[test]
fn hidden_groups_and_reference_layers_of_aseprite_are_not_drawn() {
    let layers = [
        layer(0, 1, 0, 0, 255),
        layer(VISIBLE, 1, 1, 0, 255),
        layer(VISIBLE, 0, 2, 0, 255),
        layer(VISIBLE, 0, 0, 0, 51),
        layer(VISIBLE | 64, 0, 0, 0, 255),
    ];
    let cels = [filled(2, BLUE), filled(3, RED), filled(4, BLUE)];
    assert_eq!(drawn(&[[&layers[..], &cels].concat()])[0], [255, 0, 0, 51]);
}

#[test]
fn an_aseprite_cel_can_lie_under_an_earlier_layer() {
    let mut lowered = filled(1, BLUE);
    lowered.1[9..11].copy_from_slice(&(-1_i16).to_le_bytes());
    assert_eq!(drawn(&[vec![plain_layer(), plain_layer(), filled(0, RED), lowered]])[0], RED);
}

/// The expected colours follow from the formulas of the W3C's "Compositing and Blending".
#[test]
fn aseprite_layers_are_blended() {
    let (under, top) = ([204, 102, 51, 255], [51, 153, 102, 255]);
    let expected: [[u8; 3]; 19] = [
        [51, 153, 102],
        [41, 61, 20],
        [214, 194, 133],
        [173, 122, 41],
        [51, 102, 51],
        [204, 153, 102],
        [255, 255, 85],
        [0, 0, 0],
        [82, 133, 41],
        [180, 114, 43],
        [153, 51, 51],
        [173, 133, 112],
        [28, 181, 105],
        [178, 110, 76],
        [61, 163, 112],
        [194, 92, 41],
        [255, 255, 153],
        [153, 0, 0],
        [255, 170, 128],
    ];
    for (mode, expected) in (0..).zip(expected) {
        let layers = vec![plain_layer(), layer(VISIBLE, 0, 0, mode, 255)];
        let found = drawn(&[[layers, vec![filled(0, under), filled(1, top)]].concat()])[0];
        assert!((0..3).all(|at| found[at].abs_diff(expected[at]) <= 1), "{mode}: {found:?}");
    }
    let faint = vec![plain_layer(), layer(VISIBLE, 0, 0, 0, 51), filled(0, RED), filled(1, BLUE)];
    assert_eq!(drawn(&[faint])[0], [204, 0, 51, 255]);
}

#[test]
fn the_flipped_tiles_of_an_aseprite_tilemap_are_drawn() {
    let deflate = |bytes: &[u8]| {
        let mut encoder = ZlibEncoder::new(Vec::new(), <_>::default());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let tiles = deflate([[CLEAR; 4], [RED, BLUE, CLEAR, CLEAR]].as_flattened().as_flattened());
    let head = [words(&[0, 0, 2, 0, 2, 0, 2, 2, 1]), vec![0; 16], words(&[tiles.len() as u16, 0])];
    let tileset = (0x2023, [head.concat(), tiles].concat());
    let masks = [0x1fff_ffff_u32, 1 << 31, 1 << 30, 1 << 29].map(u32::to_le_bytes).concat();
    for (flip, expected) in [
        (1 << 31, [BLUE, RED, CLEAR, CLEAR]),
        (1 << 30, [CLEAR, CLEAR, RED, BLUE]),
        (1 << 29, [RED, CLEAR, BLUE, CLEAR]),
    ] {
        let cells = deflate(&u32::to_le_bytes(flip | 1));
        let content = [words(&[1, 1, 32]), masks.clone(), vec![0; 10], cells].concat();
        let frame = vec![tileset.clone(), layer(VISIBLE, 2, 0, 0, 255), cel(0, 0, 3, &content)];
        assert_eq!(drawn(&[frame])[..4], expected);
    }
}

#[test]
fn images_may_be_stored_inside_the_file() {
    let sandbox = sandbox();
    let data = BASE64_STANDARD.encode(sandbox.read("sheet.png"));
    let image = |attributes: &str| {
        format!(
            r#"<image format="png" {attributes}><data encoding="base64"> {data} </data></image>"#
        )
    };
    sandbox
        .write("sheet.tsx", format!("<tileset {SHEET}>{}</tileset>", image(r#"trans="0900c8""#)));
    let content = format!(
        r#"<tileset firstgid="17"><tile id="0" x="2" y="3" width="8" height="8">{0}</tile></tileset>
        <imagelayer offsetx="16">{0}</imagelayer>{1}"#,
        image(""),
        tile_layer("2,17,0")
    );
    sandbox.write("map.tmx", map(3, 1, &content));
    std::fs::remove_file(sandbox.path("sheet.png")).unwrap();
    sandbox.build("map.tmx", "--deny-warnings").ok();
    let picture = sandbox.render("");
    let drawn = [0, 1, 8, 17].map(|x| source_at(&picture, x, 0));
    assert_eq!(drawn, [Some([8, 0]), None, Some([2, 3]), Some([1, 0])]);
}

/// A map of 16-pixel cells, whose tiles are cut from a picture of the map `image`.
fn write_metatiles(sandbox: &Sandbox, name: &str, image: &str) {
    let tileset = format!(
        r#"<tileset firstgid="1" name="meta" tilewidth="16" tileheight="16"><image source="{image}"/></tileset>"#
    );
    let layer = r#"<layer width="2" height="2"><data encoding="csv">4,3,2,1</data></layer>"#;
    let attributes =
        r#"orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16""#;
    sandbox.write(name, format!("<map {attributes}>{tileset}{layer}</map>"));
}

#[test]
fn a_map_may_be_the_image_of_a_tileset() {
    let sandbox = sandbox();
    sandbox.write_image("sky.png", &coordinates_image(5, 3));
    let flipped = |flags: u32| (7 | flags << 29).to_string();
    let cells = (0..8).map(flipped).chain((0..8).map(|gid| gid.to_string()));
    let content = [
        r#"<imagelayer offsetx="2" offsety="20"><image source="sky.png"/></imagelayer>"#,
        &tile_layer(&cells.collect::<Vec<_>>().join(",")).replace(
            "<layer",
            r#"<layer width="4" height="4" offsetx="-3" offsety="1" opacity="0.5""#,
        ),
        &object_layer(
            r#"<object id="1" gid="5" x="9" y="20" width="16" height="8" rotation="90"/>"#,
        ),
        r#"<imagelayer visible="0"><image source="sheet.png"/></imagelayer>"#,
    ];
    let inner = map(4, 4, &content.concat()).replace("<map", r##"<map backgroundcolor="#102030""##);
    sandbox.write("inner.tmx", inner);
    write_metatiles(&sandbox, "outer.tmx", "inner.tmx");
    let deps = sandbox.run("deps outer.tmx").ok().stdout;
    assert_eq!(deps, "inner.tmx\nsheet.png\nsheet.tsx\nsky.png\n");
    if has_program("tmxrasterizer") {
        compare(&sandbox, Path::new("outer.tmx"), Path::new("outer.tmx"), 2).unwrap();
    }
}

#[test]
fn maps_that_are_each_others_images_are_refused() {
    let sandbox = sandbox();
    write_metatiles(&sandbox, "a.tmx", "b.tmx");
    write_metatiles(&sandbox, "b.tmx", "a.tmx");
    sandbox.build("a.tmx", "").fails_with(&["is used as an image inside itself"]);
    write_metatiles(&sandbox, "a.tmx", "gone.tmx");
    sandbox.build("a.tmx", "").fails_with(&[r#"image "gone.tmx" is missing"#]);
}
