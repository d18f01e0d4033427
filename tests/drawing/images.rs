//! Image formats.

use image::RgbaImage;
use serde_json::json;

use crate::support::aseprite::{aseprite, cel, words};
use crate::support::ldtk::Ldtk;
use crate::support::{Sandbox, differing_pixels};

/// Draws a whole image of `side` pixels as one tile.
fn drawn(sandbox: &Sandbox, file: &str, side: i64) -> RgbaImage {
    let sheet = json!({"identifier": "Tiles", "uid": 1, "relPath": file, "pxWid": side, "pxHei": side, "tileGridSize": side});
    Ldtk::single("Tiles", [side, side])
        .set("/defs/tilesets/0", sheet)
        .tile(0, [0, 0], 0)
        .save(sandbox);
    assert_eq!(sandbox.run("deps world.ldtk").ok().stdout, format!("{file}\n"));
    sandbox.build("world.ldtk", "").ok();
    sandbox.render("--layer Layer")
}

#[test]
fn formats_are_told_by_content() {
    let sandbox = Sandbox::new();
    let picture = RgbaImage::from_fn(16, 16, |_, y| [y as u8 * 8; 4].into());
    let opaque = image::DynamicImage::from(picture.clone()).into_rgb8();
    for (file, tolerance) in [("a.bmp", 0), ("a.gif", 0), ("a.jpg", 3), ("a.webp", 0)] {
        opaque.save(sandbox.path(file)).unwrap();
        sandbox.write("misnamed.png", sandbox.read(file));
        let expected = image::DynamicImage::from(opaque.clone()).into_rgba8();
        assert_eq!(
            differing_pixels(&drawn(&sandbox, "misnamed.png", 16), &expected, tolerance),
            0,
            "{file}"
        );
    }
    sandbox.write_image("a.png", &picture);
    assert_eq!(drawn(&sandbox, "a.png", 16), picture, "alpha stays straight");
}

fn layer(visible: bool) -> (u16, Vec<u8>) {
    // Multiply, at a tenth of full opacity: LDtk ignores both.
    (0x2004, words(&[visible.into(), 0, 0, 0, 0, 1, 25, 0, 0]))
}

#[test]
fn aseprite_frames_make_a_square_sheet_with_nothing_blended() {
    let (red, faint, clear) = ([255, 0, 0, 255], [0, 0, 255, 9], [0; 4]);
    let raw = |width: u16, pixels: &[[u8; 4]]| {
        [words(&[width, pixels.len() as u16 / width]), pixels.concat()].concat()
    };
    let first = vec![
        layer(true),
        layer(true),
        layer(false),
        cel(1, 1, 0, &raw(2, &[faint, faint, clear, clear])),
        cel(0, 0, 0, &raw(2, &[red; 4])),
        cel(2, 0, 0, &raw(1, &[[9; 4]])),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("a.aseprite", aseprite(32, &[first, vec![], vec![cel(0, 0, 1, &words(&[0]))]]));
    let expected = [
        [red, faint, clear, clear],
        [red, red, clear, clear],
        [red, red, clear, clear],
        [red, red, clear, clear],
    ];
    assert_eq!(drawn(&sandbox, "a.aseprite", 4).into_raw(), expected.as_flattened().as_flattened());

    sandbox.write(
        "a.aseprite",
        aseprite(
            16,
            &[vec![layer(true), cel(0, 0, 0, &[words(&[2, 1]), vec![70, 255, 0, 0]].concat())]],
        ),
    );
    assert_eq!(
        drawn(&sandbox, "a.aseprite", 2).into_raw(),
        [[70, 70, 70, 255], clear, clear, clear].as_flattened()
    );

    let palette = (
        0x2019,
        [words(&[2, 0, 0, 0, 1, 0, 0, 0, 0, 0]), vec![0, 0, 9, 9, 9, 255, 0, 0], red.to_vec()]
            .concat(),
    );
    sandbox.write(
        "a.aseprite",
        aseprite(
            8,
            &[vec![palette, layer(true), cel(0, 0, 0, &[words(&[2, 1]), vec![0, 1]].concat())]],
        ),
    );
    assert_eq!(
        drawn(&sandbox, "a.aseprite", 2).into_raw(),
        [clear, red, clear, clear].as_flattened()
    );
}

#[test]
fn an_aseprite_palette_may_have_more_than_256_colours() {
    let entries = (0..300_u16).flat_map(|index| [0, 0, index as u8, (index >> 8) as u8, 7, 255]);
    let palette = [words(&[300, 0, 0, 0, 299, 0, 0, 0, 0, 0]), entries.collect()].concat();
    let pixels = [words(&[2, 1]), vec![1, 255]].concat();
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.ase",
        aseprite(8, &[vec![(0x2019, palette), layer(true), cel(0, 0, 0, &pixels)]]),
    );
    assert_eq!(drawn(&sandbox, "a.ase", 2).into_raw()[..8], [1, 0, 7, 255, 255, 0, 7, 255]);
}

#[test]
fn every_kind_of_png_decodes_as_the_image_crate_has_it() {
    use png::{BitDepth::*, ColorType::*};
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let kinds = [Grayscale, Indexed]
        .into_iter()
        .flat_map(|color| [(color, One), (color, Four), (color, Eight)]);
    let deep = [Grayscale, GrayscaleAlpha, Rgb, Rgba]
        .into_iter()
        .flat_map(|color| [(color, Eight), (color, Sixteen)]);
    for (color, depth) in kinds.chain(deep) {
        let mut noise =
            |len| std::iter::repeat_with(|| random.u8(..)).take(len).collect::<Vec<_>>();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 16, 16);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == Indexed {
            encoder.set_palette(noise(3 << depth as u8));
            encoder.set_trns(noise(2));
        }
        let pixels = noise(32 * color.samples() * depth as usize);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        sandbox.write("a.png", &file);
        let mut expected = image::load_from_memory(&file).unwrap().into_rgba8();
        let mut found = drawn(&sandbox, "a.png", 16);
        // What is all but invisible has no colour to compare.
        for (found, expected) in found.pixels_mut().zip(expected.pixels_mut()) {
            if found[3] <= 1 && expected[3] <= 1 {
                *found = *expected;
            }
        }
        let tolerance = u8::from(depth == Sixteen);
        assert_eq!(differing_pixels(&found, &expected, tolerance), 0, "{color:?} {depth:?}");
    }
}
