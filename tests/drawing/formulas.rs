//! What no exported picture covers. Each value is worked out from the editor's formulas.

use serde_json::{Value, json};

use crate::support::ldtk::{Ldtk, texel};

const BLACK: image::Rgba<u8> = image::Rgba([0, 0, 0, 255]);

fn tiles(def: Value, size: [i64; 2]) -> Ldtk {
    Ldtk::new().layer("Layer", "Tiles", def).level("Room", [0, 0], size)
}

#[test]
fn opacity_applies_to_each_tile_and_multiplies_its_alpha() {
    let project = tiles(json!({"displayOpacity": 0.8}), [32, 16])
        .tile(0, [0, 0], 0)
        .tile(0, [0, 0], 0)
        .tile_with(0, 0, [16, 0], 0, json!({"a": 0.25}));
    let picture = project.render("", "");
    // 200 * 0.8 = 160, then 200 * 0.8 + 160 * 0.2 = 192. A flattened layer would give 160.
    assert_eq!([picture[(0, 0)][2], picture[(16, 0)][2]], [192, 40]);
}

#[test]
fn grid_values_are_squares_until_the_settings_drop_them() {
    let project = Ldtk::from_grid(&["2."]).set("/levels/0/layerInstances/0/__opacity", json!(0.5));
    let picture = project.render("", "");
    assert_eq!([picture[(15, 15)].0, picture[(16, 0)].0], [[16, 16, 128, 255], BLACK.0]);
    assert_eq!(project.render("", "--parts color,tiles")[(0, 0)], BLACK);

    let settings = "[layers.Layer]\ndraw = false";
    assert_eq!(project.render(settings, "--parts color,grids,hidden")[(0, 0)], BLACK);
    assert_eq!(
        project.first_level(settings).layer("Layer").unwrap().grid().unwrap().values().next(),
        Some(2)
    );
}

#[test]
fn a_hidden_layer_is_kept_and_drawn_only_on_request() {
    let project = tiles(json!({}), [16, 16])
        .tile(0, [0, 0], 1)
        .set("/levels/0/layerInstances/0/visible", json!(false));
    let corner = |options| project.render("", options)[(0, 0)];
    assert_eq!(
        [corner(""), corner("--parts color,tiles,hidden"), corner("--layer Layer")],
        [BLACK, texel(16, 0), texel(16, 0)]
    );
}

#[test]
fn the_clip_shrinks_by_the_instance_offset_and_does_not_move() {
    let project = tiles(json!({"pxOffsetX": 4}), [32, 16])
        .set("/levels/0/layerInstances/0/pxOffsetX", json!(4));
    let picture = project.tile(0, [-16, 0], 1).tile(0, [16, 0], 2).render("", "");
    assert_eq!(
        [picture[(0, 0)], picture[(27, 0)], picture[(28, 0)]],
        [texel(28, 0), texel(39, 0), BLACK]
    );
}

#[test]
fn large_tiles_follow_the_pivot_as_the_editor_does() {
    // With g = 8, T = 16 and pivot (0.5, 1), from (32, 32): x = 32 + 4 - 8, y = 32 + 4 - 16.
    // Mirrored: x = 32 + 4 + 8 - 8, y = 32 + 4 + 8 - 0.
    for (flips, corner) in [(0, [28.0, 20.0]), (3, [36.0, 44.0])] {
        let project = tiles(json!({"gridSize": 8, "tilePivotX": 0.5, "tilePivotY": 1}), [64, 64]);
        let level = project.tile_with(0, 0, [32, 32], 0, json!({"f": flips})).first_level("");
        let tile =
            level.layer("Layer").unwrap().tiles_at(levelpack::Cell::new(4, 4)).next().unwrap();
        assert_eq!((tile.quad().rect.min(), tile.position()), (corner.into(), [32.0, 32.0].into()));
    }
}

#[test]
fn parallax_with_scaling_shrinks_about_the_corner() {
    let project = tiles(json!({"parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": true, "pxOffsetX": 8}), [256, 256]).tile(0, [96, 64], 5);
    // (104, 64) is drawn at (100, 60) * 0.5 + (104, 64) * 0.5 = (102, 62). The view starts at (68, 28).
    // At half size each sample falls between two texels, and takes the first.
    let picture = project.render("", "--camera 100,60 --view 64x64");
    assert_eq!(
        [picture[(33, 34)], picture[(34, 34)], picture[(41, 41)], picture[(42, 41)]],
        [BLACK, texel(16, 16), texel(30, 30), BLACK]
    );
    assert_eq!(project.render("", "")[(104, 64)], texel(16, 16));

    let pinned =
        tiles(json!({"parallaxFactorX": 1, "parallaxFactorY": 1}), [16, 16]).first_level("");
    assert_eq!(pinned.layer("Layer").unwrap().parallax().scale, 0.01);
}

#[test]
fn parallax_without_scaling_rests_at_the_centre_and_moves_entities_too() {
    let def = json!({"parallaxFactorX": 0.25, "parallaxFactorY": -0.5, "parallaxScaling": false});
    let project = Ldtk::new()
        .layer("Things", "Entities", def.clone())
        .layer("Layer", "Tiles", def)
        .level("Room", [0, 0], [256, 128]);
    let sprite = json!({"__tile": {"tilesetUid": 1, "x": 32, "y": 32, "w": 16, "h": 16}});
    let project = project.tile(1, [128, 64], 5).entity(0, "Thing", "thing", [160, 64], sprite);
    assert_eq!(project.render("", "--camera 128,64 --view 256x128"), project.render("", ""));
    // The camera is (40, 8) from the centre, which moves the layers by (10, -4). The view starts at (104, 40).
    let picture = project.render("", "--camera 168,72 --view 128x64");
    assert_eq!(
        [picture[(34, 20)], picture[(66, 20)], picture[(34, 19)]],
        [texel(16, 16), texel(32, 32), BLACK]
    );
}

#[test]
fn backgrounds_are_placed_in_all_five_modes() {
    // The 64 by 64 image in a level of 160 by 96, with the pivot in the middle.
    let render = |mode: &str, corner: [i64; 2], scale: [f64; 2], crop: [f64; 4]| {
        let placed = json!({"topLeftPx": corner, "scale": scale, "cropRect": crop});
        let project = tiles(json!({}), [160, 96]).set("/levels/0/bgRelPath", json!("tiles.png"));
        project.set("/levels/0/bgPos", json!(mode)).set("/levels/0/__bgPos", placed).render("", "")
    };
    let whole = [0.0, 0.0, 64.0, 64.0];
    let unscaled = render("Unscaled", [48, 16], [1.0, 1.0], whole);
    assert_eq!(
        [unscaled[(47, 16)], unscaled[(48, 16)], unscaled[(111, 79)], unscaled[(111, 80)]],
        [BLACK, texel(0, 0), texel(63, 63), BLACK]
    );
    let contain = render("Contain", [32, 0], [1.5, 1.5], whole);
    assert_eq!(
        [contain[(31, 0)], contain[(35, 5)], contain[(127, 95)], contain[(128, 95)]],
        [BLACK, texel(2, 3), texel(63, 63), BLACK]
    );
    let dirty = render("CoverDirty", [0, 0], [2.5, 1.5], whole);
    assert_eq!([dirty[(6, 6)], dirty[(159, 95)]], [texel(2, 4), texel(63, 63)]);
    let repeat = render("Repeat", [48, 16], [1.0, 1.0], whole);
    assert_eq!(
        [repeat[(48, 16)], repeat[(0, 0)], repeat[(159, 95)]],
        [texel(0, 0), texel(16, 48), texel(47, 15)]
    );

    // 38.4 rows are cut down to 38, which leaves the last line bare. They start within row 12.
    let cover = render("Cover", [0, 0], [2.5, 2.5], [0.0, 12.8, 64.0, 38.4]);
    for y in (0..95).filter(|y| y % 5 != 0) {
        assert_eq!(cover[(0, y)], texel(0, (12.8 + (f64::from(y) + 0.5) / 2.5) as u8), "row {y}");
    }
    assert_eq!(cover[(0, 95)], BLACK);
}

#[test]
fn animations_keep_their_order_and_durations() {
    let settings = "[[animations]]\ntileset = 'Tiles'\ntile = 1\nframes = [0, 5, 2]\ndurations = [100, 470, 30]";
    let sandbox = tiles(json!({}), [24, 16])
        .tile(0, [0, 0], 3)
        .tile_with(0, 0, [16, 0], 1, json!({"f": 1}))
        .sandbox(settings);
    sandbox.build("world.ldtk", "").ok();
    for (time, x, y) in
        [(0.0, 15, 0), (0.099, 15, 0), (0.1, 31, 16), (0.57, 47, 0), (0.6, 15, 0), (6000.2, 31, 16)]
    {
        let picture = sandbox.render(&format!("--time {time}"));
        assert_eq!(
            [picture[(0, 0)], picture[(16, 0)], picture[(23, 0)]],
            [texel(48, 0), texel(x, y), texel(x - 7, y)],
            "at {time}"
        );
    }
}

#[test]
fn a_backdrop_repeats_drifts_and_runs_on_from_room_to_room() {
    let settings =
        "[[backdrops]]\nimage = 'tiles.png'\nparallax = [0.5, 0]\noffset = [3, 8]\ndrift = [-4, 0]";
    let sandbox = tiles(json!({}), [600, 96]).level("Next", [600, 0], [200, 96]).sandbox(settings);
    sandbox.build("world.ldtk", "").ok();
    // World x is the image's x + 3 + 560 * 0.5 - 4 * 1000, and the view starts at x = 260.
    let picture = sandbox.render("--world --camera 560,48 --view 600x96 --time 1000");
    for x in 0..540 {
        assert_eq!(picture[(x, 8)], texel(((260 + x + 4000 - 283) % 64) as u8, 0), "column {x}");
    }
    let between = image::Rgba([16, 16, 16, 255]);
    assert_eq!([picture[(0, 7)], picture[(0, 72)], picture[(540, 8)]], [BLACK, BLACK, between]);
}
