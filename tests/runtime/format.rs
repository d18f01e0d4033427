//! A pack of each released format, as first written, must open with this content in every release.

use std::collections::BTreeSet;

use levelpack::format::{SectionEntry, sections};
use levelpack::{Camera, Cell, Direction, EntityRef, Id, Make, Pack, Rect, Shape, Vec2};
use serde_json::json;

use crate::support::ldtk::{Ldtk, field, field_def, texel};
use crate::support::{Sandbox, coordinates_image};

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

const VERSION_1: [&[u8]; 2] = [
    include_bytes!("../fixtures/version-1.lpk"),
    include_bytes!("../fixtures/version-1-compressed.lpk"),
];

#[test]
fn packs_of_version_1_open_with_their_content() {
    for bytes in VERSION_1 {
        let pack = Pack::copy_from(bytes).unwrap();
        assert_eq!(tags(&pack), "BUCK COLL DEFS DRAW ENTS FLDS INDX LEVL PAGE TEXT TSET");
        check_content(&pack);
    }
}

#[test]
fn a_new_pack_has_the_same_content_however_it_is_stored() {
    for settings in ["", "compress = true", "compress = 19", "textures = 'raw'", "tiles = 'placed'"]
    {
        check_content(&source(&format!("{settings}\n")));
    }
}

#[test]
fn a_pack_of_version_1_has_the_pictures_of_a_new_one() {
    let sandbox = Sandbox::new();
    let pictures = |pack: &[u8]| {
        sandbox.write("out.lpk", pack);
        [
            "--world",
            "--level West --time 0.12 --camera 30,10 --view 80x32",
            "--level West --layer Floor",
        ]
        .map(|options| sandbox.render(options))
    };
    assert!(pictures(VERSION_1[0]) == pictures(source("").as_bytes()));
}

pub fn tags(pack: &Pack) -> String {
    let mut tags = BTreeSet::new();
    for segment in pack.directory().segments() {
        let name = |section: &SectionEntry| section.tag.escape_ascii().to_string();
        pack.with_segment(segment, |bytes| tags.extend(sections(bytes).unwrap().iter().map(name)))
            .unwrap();
    }
    Vec::from_iter(tags).join(" ")
}

fn check_content(pack: &Pack) {
    pack.verify().unwrap();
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
        .flat_map(|draw| draw.retain(|quad| quad == tile.quad_index()))
        .next()
        .unwrap();
    let texture = pack.texture(draw.texture().unwrap()).unwrap();
    let corner = draw.vertices(draw.quads().next().unwrap())[1].uv
        * Vec2::from(texture.size().map(|side| side as f32));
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
        Some(Vec2::new(80.0, 16.0))
    );
}
