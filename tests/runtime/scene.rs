//! Entity rules, and the walk over a level.

use levelpack::scene::{Made, Node, Registry, Scene, Spawn, matching_field, names_match};
use serde_json::json;

use crate::support::ldtk::{Ldtk, field};

/// Has a spawner and a script for `Known`, the script `Other`, and a script in `full.ron`.
struct Game;

impl Registry for Game {
    fn has_spawner(&self, entity_type: &str) -> bool {
        entity_type == "Known"
    }

    fn has_script(&self, name: &str) -> bool {
        matches!(name, "Known" | "Other")
    }

    fn brings_script(&self, _: &str, made: Made) -> bool {
        made == Made::Component("full.ron")
    }
}

#[test]
fn rules_resolve_in_their_order_of_preference() {
    let (component, known, other) = (Made::Component("a.ron"), Some("Known"), Some("Other"));
    for (name, rule, expected) in [
        ("Known", "component = 'a.ron'", Some((component, known, 0))),
        ("Known", "", Some((Made::Code, known, 0))),
        ("Plain", "", Some((Made::Rectangle, None, 0))),
        ("Known", "make = 'code'\ncomponent = 'a.ron'", Some((Made::Code, known, 0))),
        ("Plain", "make = 'code'", Some((Made::Rectangle, None, 1))),
        ("Known", "make = 'component'", Some((Made::Rectangle, known, 0))),
        (
            "Known",
            "make = 'rectangle'\ncomponent = 'a.ron'\nscript = 'Other'",
            Some((Made::Rectangle, other, 0)),
        ),
        ("Known", "no_script = true", Some((Made::Code, None, 0))),
        (
            "Known",
            "component = 'full.ron'\nscript = 'Other'",
            Some((Made::Component("full.ron"), None, 0)),
        ),
        ("Known", "script = 'Typo'", Some((Made::Code, None, 1))),
        ("Known", "make = 'skip'", None),
    ] {
        let pack =
            Ldtk::new().entity_def(name, json!({})).pack(&format!("[entities.{name}]\n{rule}"));
        let spawn = Spawn::resolve(pack.definitions().entity(name).unwrap(), &Game);
        assert_eq!(
            spawn.map(|spawn| (spawn.made, spawn.script, spawn.warnings(name).count())),
            expected,
            "{name}: {rule}"
        );
    }
}

#[test]
fn a_walk_goes_from_the_background_to_the_areas() {
    let project =
        Ldtk::new().layer("Things", "Entities", json!({})).layer("Walls", "IntGrid", json!({}));
    let project =
        project.level("A", [64, 0], [48, 16]).level("B", [0, 0], [16, 16]).grid(0, 1, &["321"]);
    let project = ["one", "two"]
        .iter()
        .fold(project, |project, id| project.entity(0, "Plain", id, [0, 0], json!({})));
    let pack = project
        .pack("[collision.Walls]\nareas = [3]\none_way = [2]\n[entities.Plain]\nmake = 'code'");
    let describe = |node: Node| match node {
        Node::Level(level, at) => format!("{}@{}", level.name(), at.x),
        Node::Background(_) => "background".into(),
        Node::Layer(layer) => layer.name().into(),
        Node::Entity(entity, _) => entity.id_text().into(),
        Node::Body(group) => format!("body:{}", group.name()),
        Node::Area(group) => format!("area:{}", group.name()),
        _ => "warning".into(),
    };
    let mut seen = Vec::new();
    Scene::new(&Game).walk(&pack.first_level().unwrap(), |node| seen.push(describe(node)));
    assert_eq!(
        seen.join(" "),
        "A@0 background Walls Things warning one two body:solid body:one_way area:water"
    );

    seen.clear();
    Scene::new(&Game)
        .entities(false)
        .background(false)
        .walk_world(&pack, Some("B"), |node| seen.push(describe(node)))
        .unwrap();
    assert_eq!(
        seen.join(" "),
        "A@64 Walls Things body:solid body:one_way area:water B@0 Walls Things"
    );
}

#[test]
fn field_names_match_whatever_their_case_and_punctuation() {
    assert!(
        ["max_speed", "MaxSpeed", "Max_speed", "max speed", "max-speed", "r#max_speed"]
            .iter()
            .all(|name| names_match("maxSpeed", name))
    );
    assert!(!names_match("maxSpeed", "maxSpeeds"));
    let fields = json!([field("Max_speed", "Int", json!(1)), field("maxspeed", "Int", json!(2))]);
    let level =
        Ldtk::single("Tiles", [16, 16]).set("/levels/0/fieldInstances", fields).first_level("");
    let value =
        |name| matching_field(level.fields(), name).and_then(|field| field.value().to::<i32>());
    assert_eq!([value("maxSpeed"), value("maxspeed"), value("speed")], [Some(1), Some(2), None]);
}
