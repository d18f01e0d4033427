//! Where pictures go in the textures.

use image::RgbaImage;
use levelpack::{Filter, Pack, PixelRect, Sprite, TextureData, TileRect};
use serde_json::json;

use crate::support::ldtk::{Ldtk, field, push, texel};
use crate::support::{Sandbox, coordinates_image};

/// Puts a sprite together from the pack's textures.
fn assemble(pack: &Pack, sprite: Sprite, [width, height]: [u32; 2]) -> RgbaImage {
    let mut whole = RgbaImage::new(width, height);
    for piece in sprite.pieces() {
        let texture = pack.texture(piece.texture).unwrap();
        let page = RgbaImage::from_raw(
            texture.size()[0],
            texture.size()[1],
            texture.pixels().unwrap().to_vec(),
        )
        .unwrap();
        let PixelRect { x, y, width, height } = piece.source;
        let part =
            image::imageops::crop_imm(&page, x.into(), y.into(), width.into(), height.into());
        image::imageops::replace(
            &mut whole,
            &*part,
            piece.offset[0].into(),
            piece.offset[1].into(),
        );
    }
    whole
}

fn part(x: u32, y: u32, [width, height]: [u32; 2]) -> RgbaImage {
    RgbaImage::from_fn(width, height, |u, v| texel((x + u) as u8, (y + v) as u8))
}

#[test]
fn tilesets_share_as_few_pages_as_their_area_allows() {
    // Three sheets of 100 tiles. With borders, a page of 256 holds 14 by 14.
    let (sandbox, mut project) = (Sandbox::new(), Ldtk::new().set("/defs/tilesets", json!([])));
    for uid in 0..3 {
        // Sheets with the same pixels would be stored once.
        sandbox.write_image(&format!("{uid}.png"), &coordinates_image(160, 160 + uid));
        let tileset = json!({"identifier": format!("T{uid}"), "uid": uid, "relPath": format!("{uid}.png"), "pxWid": 160, "pxHei": 160, "tileGridSize": 16});
        push(&mut project.json["defs"]["tilesets"], tileset);
    }
    project.save(&sandbox);
    for (settings, pages) in [("", 1), ("atlas_size = 256", 2)] {
        sandbox.write("levelpack.toml", settings);
        let pack = sandbox.pack("world.ldtk");
        let found: Vec<_> = pack.textures().map(|id| pack.texture(id).unwrap().size()).collect();
        let area: u32 = found.iter().map(|[width, height]| width * height).sum();
        assert!(found.len() == pages && area <= 300 * 18 * 18 * 105 / 100, "{found:?}");
        for (tileset, id) in
            pack.definitions().tilesets().flat_map(|tileset| [0, 37, 99].map(|id| (tileset, id)))
        {
            assert_eq!(
                assemble(&pack, tileset.tile(id).unwrap().sprite(), [16, 16]),
                part(id % 10 * 16, id / 10 * 16, [16, 16])
            );
        }
    }
}

#[test]
fn no_seam_shows_at_a_fractional_zoom_or_position() {
    // Tile 5 is plain green, and all around it is red.
    let sheet = RgbaImage::from_fn(64, 64, |x, y| {
        if (x / 16, y / 16) == (1, 1) { [0, 255, 0, 255] } else { [255, 0, 0, 255] }.into()
    });
    let project = (0..64).fold(Ldtk::single("Tiles", [128, 128]), |project, cell| {
        project.tile_with(0, 0, [cell % 8 * 16, cell / 8 * 16], 5, json!({"f": cell % 4}))
    });
    for filter in ["nearest", "smooth"] {
        let sandbox = project.sandbox(&format!("filter = '{filter}'"));
        sandbox.write_image("tiles.png", &sheet);
        sandbox.build("world.ldtk", "").ok();
        for view in [
            "--camera 64.5,63.5",
            "--camera 60.37,66.81 --zoom 2.31",
            "--camera 64,64 --zoom 1.7 --rotate 31",
        ] {
            assert!(
                sandbox
                    .render(&format!("{view} --view 96x96"))
                    .pixels()
                    .all(|pixel| pixel.0 == [0, 255, 0, 255]),
                "{filter} {view}"
            );
        }
        let texture = sandbox.pack("world.ldtk").texture(levelpack::TextureId(0)).unwrap();
        assert_eq!(texture.filter() == Filter::Smooth, filter == "smooth");
    }
}

#[test]
fn what_is_larger_than_a_page_is_split_and_still_whole() {
    let named = json!({"fieldInstances": [field("art", "Tile", json!({"tilesetUid": 1, "x": 10, "y": 20, "w": 150, "h": 70}))]});
    let placed = json!({"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 200, 200]});
    let project = Ldtk::new().layer("Things", "Entities", json!({})).layer(
        "Big",
        "Tiles",
        json!({"gridSize": 100}),
    );
    let project = project
        .level("Room", [0, 0], [200, 200])
        .level("Bare", [200, 0], [16, 16])
        .entity(0, "Thing", "thing", [0, 0], named);
    let project = project
        .tile_with(0, 1, [100, 0], 2, json!({"f": 1}))
        .set("/levels/0/bgRelPath", json!("tiles.png"))
        .set("/levels/0/__bgPos", placed);
    let sheet = json!({"identifier": "Tiles", "uid": 1, "relPath": "tiles.png", "pxWid": 200, "pxHei": 200, "tileGridSize": 100});
    let sandbox = project.set("/defs/tilesets/0", sheet).sandbox("atlas_size = 64");
    sandbox.write_image("tiles.png", &coordinates_image(200, 200));
    sandbox.build("world.ldtk", "").ok();
    let expected = RgbaImage::from_fn(200, 200, |x, y| {
        if x >= 100 && y < 100 {
            texel((199 - x) as u8, y as u8 + 100)
        } else {
            texel(x as u8, y as u8)
        }
    });
    assert_eq!(sandbox.render("--level Room"), expected);

    let pack = sandbox.pack("world.ldtk");
    let room = pack.level("Room").unwrap();
    assert!(
        pack.textures().all(|id| pack.texture(id).unwrap().size().iter().all(|&side| side <= 64))
    );
    assert_eq!(
        room.layer("Big")
            .unwrap()
            .tiles()
            .map(|tile| (tile.id(), tile.position().x))
            .collect::<Vec<_>>(),
        [(2, 100.0)]
    );
    let (big, camera) = (room.layer("Big").unwrap(), levelpack::Camera::over(room.rect()));
    let tile = big.quads_at(levelpack::Cell::new(1, 0)).next().unwrap();
    assert_eq!(big.draws(&camera).flat_map(|draw| draw.retain(|quad| quad == tile)).count(), 4);
    let rect: TileRect = room.entities().next().unwrap().fields().get("art").unwrap();
    assert_eq!(
        assemble(&pack, pack.definitions().sprite(rect).unwrap(), [150, 70]),
        part(10, 20, [150, 70])
    );

    let drawn: std::collections::BTreeSet<_> = room
        .draws(&levelpack::Camera::over(room.rect()))
        .filter_map(|draw| draw.texture())
        .collect();
    assert_eq!(room.textures(), Vec::from_iter(drawn));
    assert_eq!(pack.level("Bare").unwrap().textures(), []);
}

#[test]
fn external_textures_keep_their_files_and_coordinates() {
    let project = Ldtk::single("Tiles", [32, 16]).tile(0, [0, 0], 6).tile_with(
        0,
        0,
        [16, 0],
        9,
        json!({"f": 2}),
    );
    let pack = project.pack("textures = 'external'");
    let piece =
        pack.definitions().tileset("Tiles").unwrap().tile(6).unwrap().sprite().whole().unwrap();
    assert_eq!(piece.source, PixelRect { x: 32, y: 16, width: 16, height: 16 });
    assert!(pack.texture(piece.texture).unwrap().data() == TextureData::File("tiles.png"));
    assert_eq!(project.render("textures = 'external'", ""), project.render("", ""));
}

#[test]
fn a_level_needs_only_the_tiles_that_are_placed_and_equal_images_are_stored_once() {
    let sheet = |uid: u32| json!({"identifier": format!("T{uid}"), "uid": uid, "relPath": format!("{uid}.png"), "pxWid": 512, "pxHei": 512, "tileGridSize": 16});
    let project =
        Ldtk::single("Tiles", [16, 16]).set("/defs/tilesets", json!([sheet(1), sheet(2)]));
    let sandbox = project.tile(0, [0, 0], 5).sandbox("");
    ["1.png", "2.png"]
        .iter()
        .for_each(|name| sandbox.write_image(name, &coordinates_image(512, 512)));
    let pack = sandbox.pack("world.ldtk");
    let area = |id| pack.texture(id).unwrap().size().iter().product::<u32>();
    assert_eq!(
        pack.first_level().unwrap().textures().iter().copied().map(area).sum::<u32>(),
        18 * 18
    );
    assert!(pack.textures().map(area).sum::<u32>() < 1024 * 18 * 18 * 11 / 10);
    let last = pack.definitions().tileset("T2").unwrap().tile(1023).unwrap();
    assert_eq!(assemble(&pack, last.sprite(), [16, 16]), part(240, 240, [16, 16]));
}

#[test]
fn pixels_come_back_exactly_with_any_number_of_colours() {
    for colors in [1, 16, 17, 256, 257, 5000] {
        let image = RgbaImage::from_fn(149, 149, |x, y| {
            (((x * 7 + y * 149) % colors) << 8 | 0xff00_0001).to_le_bytes().into()
        });
        let sheet = json!({"identifier": "Tiles", "uid": 1, "relPath": "tiles.png", "pxWid": 149, "pxHei": 149, "tileGridSize": 149});
        let sandbox = Ldtk::new().set("/defs/tilesets/0", sheet).sandbox("");
        sandbox.write_image("tiles.png", &image);
        let pack = sandbox.pack("world.ldtk");
        let tile = pack.definitions().tileset("Tiles").unwrap().tile(0).unwrap();
        assert!(assemble(&pack, tile.sprite(), [149, 149]) == image, "{colors} colours");
    }
}
