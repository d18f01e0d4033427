//! The editor's own samples, and the values that its tests assert of them.

use levelpack::{CollisionKind, Direction, Id, Shape, Vec2};
use serde_json::{Value, json};

use super::{FOREGROUND, first_level, group, holding, layer, mask, with};
use crate::support::{Sandbox, shared};

const REJECTED: &str = "traversal-no-layergroups.json";

fn sample(name: &str) -> Option<Value> {
    let path = shared(&format!("corpus/metroidvania-studio/{name}"))?;
    Some(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
}

#[test]
fn every_map_builds_but_the_one_that_the_editor_rejects() {
    let Some(corpus) = shared("corpus/metroidvania-studio") else { return };
    let sandbox = Sandbox::new();
    sandbox.copy_folder(&corpus, "maps");
    let missing = ["Textures/DefaultTerrain.png", "is missing"];
    sandbox.build("maps/Sample.map.json", "").fails_with(&missing);
    sandbox.run("build maps -o out --allow-missing").fails_with(&[REJECTED, "`layerGroups`"]);
    for name in ["Coverage", "Sample", "TriggerEvents", "starter-world", "wire-contract"] {
        sandbox.run(&format!("verify out/{name}.lpk")).ok();
    }
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 5);
}

#[test]
fn coverage() {
    let Some(map) = sample("Coverage.json") else { return };
    let sandbox = holding(&map);
    let dump = sandbox.dump("a.map.json", "");
    for (key, value) in [("ppu", 32), ("width", 640), ("height", 360)] {
        assert_eq!(dump["worlds"][0]["fields"][format!("metroidvaniaStudio.camera.{key}")], value);
    }
    let room = first_level(dump);
    assert_eq!((&room["position"], &room["size"]), (&json!([-112, -112]), &json!([96, 64])));
    let count = |key: &str| -> usize {
        let layers = room["layers"].as_array().unwrap().iter();
        layers.map(|layer| layer[key].as_array().unwrap().len()).sum()
    };
    assert_eq!(count("tiles") + count("entities"), 8);
    let solid = group(&room, "solid");
    assert_eq!(solid["rects"], json!([[0, 48, 16, 16]]));
    let triangles = solid["polygons"].as_array().unwrap().iter();
    assert_eq!(triangles.map(|own| own.as_array().unwrap().len()).collect::<Vec<_>>(), [3; 4]);
    assert_eq!(group(&room, "trigger")["rects"], json!([[64, 16, 16, 16]]));
    assert_eq!(layer(&room, "Triggers")["entities"][0]["name"], "zone");
    assert_eq!(layer(&room, "Entities")["entities"][0]["fields"], json!({"custom": "preserved"}));

    let level = sandbox.pack("a.map.json").first_level().unwrap();
    assert_eq!(mask(&level, FOREGROUND, 0, 0), Some(124));
    assert_eq!(mask(&level, FOREGROUND, 0, 1), None);
    assert_eq!(mask(&level, "BackgroundTiles", 5, 0), Some(28));
    // From the sprite's top left, clockwise: (u, v) = (0, 1), (1, 1), (1, 0), (0, 0).
    let corners = [(2.5, 4.5), (2.5, 0.5), (3.5, 0.5), (3.5, 4.5)];
    let corners = corners.map(|(x, y)| Vec2::new(x, 4.0 - y) * 16.0);
    assert_eq!(level.entity(Id::of("marker")).unwrap().corners(), corners);

    let mut shown = map;
    shown["layerGroups"][0]["visible"] = true.into();
    let level = holding(&shown).pack("a.map.json").first_level().unwrap();
    assert_eq!(mask(&level, FOREGROUND, 0, 0), Some(253));
}

#[test]
fn traversal() {
    let Some(map) = sample(REJECTED) else { return };
    let sandbox = holding(&with(map, json!({"layerGroups": []})));
    let level = sandbox.pack("a.map.json").first_level().unwrap();
    let collision = level.collision();
    assert!(collision.groups().all(|group| group.kind() != CollisionKind::Solid));
    let point = |x: f32, y: f32| Vec2::new(x, 4.0 - y) * 16.0;
    let climbs = |at| collision.at(at, |shape| shape.group().name() == "ladder").count() == 1;
    assert!(climbs(point(1.5, 1.5)) && !climbs(point(2.5, 1.5)));
    let (high, low) = (point(2.5, 4.0), point(2.5, 0.0));
    assert_eq!(collision.cast_ray(high, low - high, Shape::blocks).unwrap().fraction, 0.5);
    assert!(collision.cast_ray(low, high - low, Shape::blocks).is_none());
}

#[test]
fn flat_floor() {
    let Some(map) = sample("Sample.map.json") else { return };
    let sandbox = holding(&map);
    let level = sandbox.pack("a.map.json").first_level().unwrap();
    for x in 0..40 {
        assert_eq!([0, 1].map(|y| mask(&level, FOREGROUND, x, y)), [Some(255), Some(124)]);
    }
    let room = first_level(sandbox.dump("a.map.json", ""));
    assert_eq!(group(&room, "solid")["rects"], json!([[0, 352, 640, 32]]));
}

#[test]
fn trigger_events() {
    let Some(map) = sample("TriggerEvents.json") else { return };
    let room = first_level(holding(&map).dump("a.map.json", ""));
    let fields = |name: &str, at: usize| layer(&room, name)["entities"][at]["fields"].clone();
    let described = |keys| with(json!({"desc": "Open gate"}), keys);
    assert_eq!(fields("Triggers", 0), described(json!({"event": 200, "once": true})));
    assert_eq!(fields("Triggers", 1), described(json!({"event": 200, "once": false})));
    let legacy = json!({"event": 0, "once": false, "legacy_event": "old-event"});
    assert_eq!(fields("Triggers", 2), described(legacy));
    let leftovers = json!({"legacy_event": "Trigger200", "legacy_once": "false"});
    assert_eq!(fields("Entities", 0), described(leftovers));
    assert_eq!(group(&room, "portal")["rects"], json!([[16, 112, 32, 32]]));
}

#[test]
fn nodes_and_opaque_stylegrounds_are_kept() {
    let Some(map) = sample("wire-contract.json") else { return };
    let dump = holding(&map).dump("a.map.json", "--deny-warnings");
    let kept = with(
        map["stylegrounds"][0].clone(),
        json!({"scrollY": 1.0, "properties": {"speedX": "2"}}),
    );
    assert_eq!(dump["worlds"][0]["fields"]["metroidvaniaStudio.stylegrounds"], json!([kept]));
    let room = first_level(dump);
    assert_eq!(room["layers"].as_array().unwrap().len(), 6);
    let object = &layer(&room, "Entities")["entities"][0];
    assert_eq!((&object["position"], &object["points"]), (&json!([28, 328]), &json!([[56, 500]])));
}

#[test]
fn rooms_that_share_an_edge_are_neighbours() {
    let Some(map) = sample("starter-world.map.json") else { return };
    let index = holding(&map).pack("a.map.json").index().unwrap();
    let landing = index.level("01 Landing").unwrap();
    let found: Vec<_> = landing.neighbours().map(|(side, other)| (side, other.name())).collect();
    assert_eq!(found, [(Direction::East, "02 Canopy"), (Direction::North, "05 Lookout")]);
}
