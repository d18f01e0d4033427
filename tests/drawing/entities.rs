//! The seven ways that a tile fills an entity. The tile is the 16 by 16 square at (16, 16).

use image::RgbaImage;
use serde_json::{Value, json};

use crate::support::ldtk::{Ldtk, merged, texel};

/// An entity whose pivot is at (48, 48), in the middle of its bottom edge.
fn project(def: Value, [width, height]: [u32; 2]) -> Ldtk {
    let entity = json!({"__pivot": [0.5, 1], "width": width, "height": height, "__tile": {"tilesetUid": 1, "x": 16, "y": 16, "w": 16, "h": 16}});
    Ldtk::single("Entities", [96, 64]).entity_def("Thing", def).entity(
        0,
        "Thing",
        "thing",
        [48, 48],
        entity,
    )
}

fn draw(mode: &str, size: [u32; 2]) -> RgbaImage {
    project(
        merged(json!({"nineSliceBorders": [2, 3, 4, 5]}), json!({"tileRenderMode": mode})),
        size,
    )
    .render("", "--layer Layer")
}

/// Checks every pixel. `source` takes a pixel of `area` to one of the tile.
#[track_caller]
fn assert_shows(
    picture: &RgbaImage,
    [left, top, width, height]: [u32; 4],
    source: impl Fn(u32, u32) -> (u32, u32),
) {
    for (x, y, pixel) in picture.enumerate_pixels() {
        let inside = (left..left + width).contains(&x) && (top..top + height).contains(&y);
        let expected = inside
            .then(|| source(x - left, y - top))
            .map_or([0; 4].into(), |(u, v)| texel(16 + u as u8, 16 + v as u8));
        assert_eq!(*pixel, expected, "at ({x}, {y})");
    }
}

#[test]
fn stretch_fills_the_box() {
    assert_shows(&draw("Stretch", [64, 32]), [16, 16, 64, 32], |x, y| (x / 4, y / 2));
}

#[test]
fn fit_inside_keeps_the_shape_at_the_pivot() {
    assert_shows(&draw("FitInside", [64, 32]), [32, 16, 32, 32], |x, y| (x / 2, y / 2));
}

#[test]
fn cover_crops_around_the_pivot_even_within_a_pixel() {
    assert_shows(&draw("Cover", [64, 32]), [16, 16, 64, 32], |x, y| (x / 4, 8 + y / 4));
    assert_shows(&draw("Cover", [64, 30]), [16, 18, 64, 30], |x, y| (x / 4, (34 + y) / 4));
}

#[test]
fn full_size_is_cropped_or_overflows() {
    assert_shows(&draw("FullSizeCropped", [8, 32]), [44, 32, 8, 16], |x, y| (4 + x, y));
    assert_shows(&draw("FullSizeUncropped", [8, 4]), [40, 32, 16, 16], |x, y| (x, y));
}

#[test]
fn repeat_starts_at_the_top_left() {
    assert_shows(&draw("Repeat", [40, 20]), [28, 28, 40, 20], |x, y| (x % 16, y % 16));
}

#[test]
fn nine_slice_repeats_its_edges_and_its_middle() {
    let along = |at: u32, size: u32, before: u32, after: u32| match at {
        _ if at >= size - after => at + 16 - size,
        _ if at < before => at,
        _ => before + (at - before) % (16 - before - after),
    };
    assert_shows(&draw("NineSlice", [30, 41]), [33, 7, 30, 41], |x, y| {
        (along(x, 30, 5, 3), along(y, 41, 2, 4))
    });
    // In a box smaller than its borders, later corners cover earlier ones.
    assert_shows(&draw("NineSlice", [6, 5]), [45, 43, 6, 5], |x, y| {
        (along(x, 6, 5, 3), along(y, 5, 2, 4))
    });
}

#[test]
fn a_tile_has_its_opacity_and_a_marker_is_only_for_tools() {
    assert_eq!(
        project(json!({"tileOpacity": 0.2}), [16, 16]).render("", "")[(40, 32)].0,
        [3, 3, 40, 255]
    );

    let def = json!({"renderMode": "Ellipse", "fillOpacity": 0.4, "lineOpacity": 0});
    let bare = Ldtk::single("Entities", [16, 16]).entity_def("Zone", def).entity(
        0,
        "Zone",
        "zone",
        [0, 0],
        json!({}),
    );
    assert_eq!(bare.render("", "")[(8, 8)].0, [0, 0, 0, 255]);
    let marked = bare.render("", "--parts color,shapes");
    assert_eq!([marked[(8, 8)].0, marked[(0, 0)].0], [[102, 0, 0, 255], [0, 0, 0, 255]]);
}

#[test]
fn an_entity_gives_its_own_quads() {
    let other = json!({"__tile": {"tilesetUid": 1, "x": 0, "y": 0, "w": 8, "h": 8}});
    let level = project(json!({"tileRenderMode": "Repeat"}), [32, 16])
        .entity(0, "Other", "other", [0, 0], other)
        .first_level("");
    let camera = levelpack::Camera::over(level.rect());
    let lefts = |name| {
        let entity = level.entities_of(name).next().unwrap();
        entity
            .draws(&camera)
            .flat_map(|draw| draw.quads())
            .map(|quad| quad.rect.x)
            .collect::<Vec<_>>()
    };
    assert_eq!([lefts("Thing"), lefts("Other")], [vec![32.0, 48.0], vec![0.0]]);
}

#[test]
fn an_entity_plays_the_animation_of_the_tile_that_it_shows() {
    let settings = "[[animations]]\ntileset = 'Tiles'\nframes = [5, 2]\ndurations = 100\n";
    let project = project(json!({"tileRenderMode": "Repeat"}), [32, 16]);
    for (time, corner) in [(0.0, texel(16, 16)), (0.15, texel(32, 0))] {
        let picture = project.render(settings, &format!("--time {time}"));
        assert_eq!([picture[(32, 32)], picture[(48, 32)]], [corner; 2], "at {time}");
    }
    project.build(&settings.repeat(2)).fails_with(&["line 6", "tile 5 has an animation already"]);
}
