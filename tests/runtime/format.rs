//! A pack of format version 1, as first written, must open with this content in every release.

use std::collections::BTreeSet;

use levelpack::format::sections;
use levelpack::{Camera, Cell, Direction, EntityRef, Id, Make, Pack, Rect, Shape, Vec2};
use serde_json::json;

use crate::support::ldtk::{Ldtk, field, field_def, texel};
use crate::support::{coordinates_image, repository};

const SETTINGS: &str = r#"
    [collision.Walls]
    one_way = [2]
    areas = [3]
    separate = [4]
    slopes = { up = "bottom_right" }
    [entities.Door]
    make = "code"
    script = "Warp"
    [[animations]]
    tileset = "Tiles"
    frames = [1, 2]
    durations = [100, 50]
    [[backdrops]]
    name = "Sky"
    image = "tiles.png"
    levels = ["West"]
    parallax = [0.5, 0]
"#;

/// What the fixtures were made from.
pub fn source(settings: &str) -> Pack<'static> {
    let tile = json!({"tilesetUid": 1, "x": 0, "y": 4, "w": 8, "h": 4});
    let fields = [
        field("to", "EntityRef", json!({"entityIid": "east-door"})),
        field("keys", "Array<LocalEnum.Key>", json!(["Gold", null])),
        field("icon", "Tile", tile.clone()),
        field("mat", "Point", json!({"cx": 1, "cy": 1})),
        field("weight", "Float", json!(2.5)),
    ];
    let sheet = json!({
        "identifier": "Tiles", "uid": 1, "relPath": "tiles.png", "pxWid": 8, "pxHei": 8, "tileGridSize": 4,
        "customData": [{"tileId": 1, "data": "hot"}], "enumTags": [{"enumValueId": "Gold", "tileIds": [1]}],
    });
    let project = Ldtk::new()
        .set("/defs/tilesets/0", sheet)
        .set(
            "/defs/enums",
            json!([{"identifier": "Key", "uid": 9, "values": [{"id": "Gold", "tileRect": tile}]}]),
        )
        .layer("Things", "Entities", json!({}))
        .layer("Floor", "Tiles", json!({"gridSize": 4}))
        .layer("Walls", "IntGrid", json!({}))
        .level("West", [0, 0], [80, 32])
        .level("East", [80, 0], [32, 32])
        .set("/levels/0/fieldInstances", json!([field("title", "String", json!("Où"))]))
        .grid(0, 2, &["234.5", "11111"])
        .grid(1, 2, &["..", "11"])
        .tile_with(0, 1, [4, 8], 1, json!({"f": 1}))
        .tile(1, [-2, 0], 3)
        .entity_def(
            "Door",
            json!({"fieldDefs": [field_def("to", "EntityRef", true)], "tags": ["exit"]}),
        )
        .entity(0, "Door", "west-door", [48, 0], json!({"fieldInstances": fields, "__tile": tile}))
        .entity(1, "Door", "east-door", [8, 0], json!({}));
    let sandbox = project.sandbox(&format!("{settings}{SETTINGS}"));
    sandbox.write_image("tiles.png", &coordinates_image(8, 8));
    sandbox.pack("world.ldtk")
}

#[test]
#[ignore = "writes the fixtures; run it once for a new format version, with new file names"]
fn write_fixtures() {
    for (name, settings) in [("version-1.lpk", ""), ("version-1-compressed.lpk", "compress = true")]
    {
        std::fs::write(repository().join("tests/fixtures").join(name), source(settings).as_bytes())
            .unwrap();
    }
}

#[test]
fn packs_of_version_1_open_with_their_content() {
    for pack in [
        levelpack::include_pack!("../fixtures/version-1.lpk"),
        levelpack::include_pack!("../fixtures/version-1-compressed.lpk"),
    ] {
        check_content(&pack.unwrap());
    }
    check_content(&source(""));
}

fn check_content(pack: &Pack) {
    pack.verify().unwrap();
    let tags = |segment| {
        pack.with_segment(segment, |bytes| {
            sections(bytes).unwrap().iter().map(|section| section.tag).collect::<Vec<_>>()
        })
    };
    let tags: BTreeSet<_> =
        pack.directory().segments().flat_map(|segment| tags(segment).unwrap()).collect();
    assert_eq!(Vec::from_iter(tags).concat(), b"BUCKCOLLDEFSDRAWENTSFLDSINDXLEVLPAGETEXTTSET");

    let (index, west) = (pack.index().unwrap(), pack.level("West").unwrap());
    // The ids in save files must never change.
    assert_eq!(Id::of("").to_bits(), 0xef46_db37_51d8_e999);
    assert_eq!(
        (west.id(), west.rect(), west.fields().get("title")),
        (Id::of("West-id"), Rect::new(0.0, 0.0, 80.0, 32.0), Some("Où"))
    );
    assert_eq!(
        index
            .level("West")
            .unwrap()
            .neighbours()
            .map(|(side, level)| (side, level.name()))
            .collect::<Vec<_>>(),
        [(Direction::East, "East")]
    );
    assert_eq!(index.entity(Id::of("east-door")).unwrap().world_position(), Vec2::new(88.0, 0.0));
    assert_eq!(
        west.layers().map(|layer| layer.name()).collect::<Vec<_>>(),
        ["Sky", "Walls", "Floor", "Things"]
    );
    assert_eq!(west.layer("Sky").unwrap().parallax().factor, Vec2::new(0.5, 0.0));
    assert_eq!(
        west.layer("Walls").unwrap().grid().unwrap().values().collect::<Vec<_>>(),
        [2, 3, 4, 0, 5, 1, 1, 1, 1, 1]
    );

    let door = west.entities_of("Door").next().unwrap();
    let (fields, rule) = (door.fields(), door.definition().unwrap().rule());
    assert_eq!(
        (rule.make, rule.script, door.tags().next()),
        (Make::Code, Some("Warp"), Some("exit"))
    );
    assert_eq!(fields.get::<EntityRef>("to").unwrap().level(), Some(Id::of("East-id")));
    assert_eq!(
        (fields.each("keys").collect::<Vec<&str>>(), fields.get("weight"), fields.get("mat")),
        (vec!["Gold"], Some(2.5), Some(Vec2::ONE * 24.0))
    );
    assert_eq!(
        fields.get("icon"),
        pack.definitions().enumeration("Key").unwrap().value("Gold").unwrap().tile
    );

    let floor = west.layer("Floor").unwrap();
    let tile = floor.tiles_at(Cell::new(1, 2)).next().unwrap();
    let data = tile.data().unwrap();
    assert_eq!(
        (tile.id(), tile.orientation().flip_x, data.custom_data(), data.has_tag("Gold")),
        (1, true, Some("hot"), true)
    );
    assert_eq!(floor.tiles_at(Cell::new(0, 0)).next().unwrap().position(), Vec2::new(-2.0, 0.0));
    let draw = floor
        .draws(&Camera::over(west.rect()).at_time(0.12))
        .find(|draw| draw.range().contains(&tile.quad_index()))
        .unwrap();
    let texture = pack.texture(draw.texture().unwrap()).unwrap();
    let corner =
        draw.vertices(tile.quad())[1].uv * Vec2::from(texture.size().map(|side| side as f32));
    let pixel = (corner.y.round() * texture.size()[0] as f32 + corner.x.round()) as usize;
    assert_eq!(texture.pixels().unwrap()[pixel * 4..][..4], texel(0, 4).0);

    assert_eq!(
        west.collision().groups().map(|group| group.name()).collect::<Vec<_>>(),
        ["solid", "crate", "one_way", "water"]
    );
    let fall = |x| {
        west.collision()
            .cast_ray(Vec2::new(x, -8.0), Vec2::new(0.0, 32.0), Shape::blocks)
            .unwrap()
            .fraction
            * 32.0
            - 8.0
    };
    assert_eq!([8.0, 24.0, 40.0, 76.0].map(|x| fall(x).round()), [0.0, 16.0, 0.0, 4.0]);
    assert_eq!(
        west.collision().groups().next().unwrap().chains().next().unwrap().points.last(),
        Some(&Vec2::new(80.0, 16.0))
    );
}
