//! Which levels spawn, where, and as what.

use bevy::prelude::*;
use bevy_levelpack::{
    BodyNode, CollisionNode, EntitySpawned, Extent, LayerNode, LevelLookup, LevelNode,
    LevelSpawned, Levels,
};
use levelpack::CollisionKind;
use serde_json::json;

use crate::support::{Game, Project, example, log};

fn focus_on(game: &mut Game, x: f32, y: f32) {
    game.change(|it| it.extent = Extent::Near { focus: vec2(x, y).into(), distance: 100.0 });
}

#[test]
fn a_level_has_its_background_layers_entities_body_and_areas() {
    let game = Game::new().start(example(), |pack| Levels::one(pack, "Cave"));
    assert_eq!(game.child_names(game.root), ["Cave"]);
    let layers = ["Background", "Hills", "Walls", "Decor", "Collisions", "Water", "Entities"];
    let expected = [&layers[..], &["Collision", "water", "spikes"]].concat();
    assert_eq!(game.child_names(game.at("Cave")), expected);
    assert_eq!(game.position(game.at("Cave")), Vec2::ZERO);
    assert_eq!(game.get::<LevelNode>(game.at("Cave")).get().fields().get("dark"), Some(true));
    assert_eq!(game.get::<LayerNode>(game.at("Cave/Water")).get().opacity(), 0.75);
    assert_eq!(game.children(game.at("Cave/Entities")).len(), 9);
    assert_eq!(game.position(game.at("Cave/Entities/Door")), vec2(552.0, -160.0));

    assert!(game.has::<BodyNode>(game.at("Cave/Collision")));
    let shapes = [&["solid"][..], &["crate"; 6], &["one_way"]].concat();
    assert_eq!(game.child_names(game.at("Cave/Collision")), shapes);
    assert_eq!(game.position(game.at("Cave/Collision/crate")), vec2(520.0, -280.0));
    assert_eq!(game.get::<CollisionNode>(game.at("Cave/spikes")).get().kind(), CollisionKind::Area);
}

#[test]
fn a_level_is_chosen_by_name_by_id_or_not_at_all() {
    let lake = "320094ea-d7a9-4ded-9749-1e2370c6a5b8";
    let mut game = Game::new().start(example(), |pack| Levels::one(pack, lake));
    assert_eq!(game.level_names(), ["Lake"]);
    game.change(|levels| levels.level = default());
    assert_eq!(game.level_names(), ["Meadow"]);
    game.change(|levels| levels.level = levelpack::Id::of(lake).into());
    assert_eq!(game.level_names(), ["Lake"]);
    game.change(|levels| levels.level = "Nowhere".into());
    game.update();
    assert!(game.level_names().is_empty());
    assert_eq!(log::count("no level or world Name(\"Nowhere\")"), 1);
}

#[test]
fn a_world_puts_each_level_at_its_place_and_keeps_those_that_are_there() {
    let mut game = Game::new().start(example(), |pack| Levels::one(pack, "Tower"));
    let tower = game.at("Tower");
    game.change(|levels| levels.extent = Extent::World);
    assert_eq!(game.level_names(), ["Cave", "Lake", "Meadow", "Tower", "Vault"]);
    assert_eq!(game.at("Tower"), tower);
    assert_eq!(game.position(tower), vec2(1600.0, 192.0));
    assert_eq!(game.position(game.at("Cave/Entities/Door")), vec2(552.0, -544.0));
}

#[test]
fn another_world_is_chosen_by_its_name_or_by_one_of_its_levels() {
    let project = Project::default().json("world.ldtk", |project| {
        let mut first = project["levels"].as_array().unwrap().clone();
        let second = first.split_off(3);
        let world = |name: &str, levels| {
            json!({"identifier": name, "iid": name, "worldLayout": "Free", "levels": levels})
        };
        project["worlds"] = json!([world("Outdoors", first), world("Keep", second)]);
        project["levels"] = json!([]);
    });
    let mut game = Game::new().start(project.pack(), |pack| Levels::world(pack).in_world("Keep"));
    assert_eq!(game.level_names(), ["Tower", "Vault"]);
    game.change(|levels| levels.level = "Lake".into());
    assert_eq!(game.level_names(), ["Cave", "Lake", "Meadow"]);
}

#[test]
fn levels_stream_in_at_the_distance_and_out_a_little_further() {
    let mut game = Game::meadow(example());
    let steps: [(f32, &[&str]); 6] = [
        (859.0, &["Meadow"]),
        (861.0, &["Lake", "Meadow"]),
        (840.0, &["Lake", "Meadow"]),
        (830.0, &["Meadow"]),
        (1550.0, &["Lake", "Tower"]),
        (9000.0, &[]),
    ];
    for (x, expected) in steps {
        focus_on(&mut game, x, -100.0);
        assert_eq!(game.level_names(), expected, "at {x}");
    }
    assert_eq!(game.all::<Mesh2d>(), []);
}

#[test]
fn streaming_follows_an_entity_through_the_roots_transform() {
    let mut game = Game::new();
    let camera = game.world_mut().spawn(Transform::from_xyz(100.0, -100.0, 0.0)).id();
    let mut game = game.start(example(), |pack| Levels::near(pack, camera, 10.0));
    assert_eq!(game.level_names(), ["Meadow"]);
    let root = game.root;
    *game.get_mut(root) = Transform::from_xyz(0.0, 1000.0, 0.0).with_scale(Vec3::splat(2.0));
    game.update();
    assert_eq!(game.level_names(), ["Cave"]);
    game.world_mut().despawn(camera);
    game.update();
    assert_eq!(game.level_names(), ["Cave"]);
}

#[test]
fn entities_and_backgrounds_can_be_left_out() {
    let bare = |pack| Levels::one(pack, "Meadow").without_entities().without_background();
    let mut game = Game::new().start(example(), bare);
    assert_eq!(game.child_names(game.at("Meadow"))[..2], ["Clouds", "Mountains"]);
    assert_eq!(game.get::<LayerNode>(game.at("Meadow/Walls")).get().name(), "Walls");
    assert_eq!(game.children(game.at("Meadow/Entities")), []);
    game.change(|levels| levels.entities = true);
    assert_eq!(game.children(game.at("Meadow/Entities")).len(), 12);
}

#[test]
fn a_level_that_the_game_despawns_starts_again() {
    let mut game = Game::meadow(example());
    let meadow = game.at("Meadow");
    game.world_mut().despawn(meadow);
    game.update();
    assert_ne!(game.at("Meadow"), meadow);
    assert_eq!(game.children(game.at("Meadow/Entities")).len(), 12);
}

#[test]
fn observers_and_readers_hear_of_each_entity_and_then_of_the_finished_level() {
    #[derive(Resource, Default)]
    struct Heard(Vec<String>);
    let mut game = Game::new();
    game.init_resource::<Heard>()
        .add_observer(|it: On<EntitySpawned>, lookup: LevelLookup, mut heard: ResMut<Heard>| {
            assert_eq!(lookup.entity(it.id), Some(it.entity));
            heard.0.push(lookup.data(it.entity).unwrap().name().to_owned());
        })
        .add_observer(|it: On<LevelSpawned>, lookup: LevelLookup, mut heard: ResMut<Heard>| {
            assert_eq!(lookup.level(it.id), Some(it.entity));
            heard
                .0
                .push(format!("floor {}", lookup.grid_value("Collisions", vec2(1288.0, -900.0))));
        });
    let mut game = game.start(example(), |pack| Levels::near(pack, vec2(1400.0, -800.0), 1.0));
    let heard = &game.world().resource::<Heard>().0;
    assert_eq!(heard, &["Door", "Chest", "Coin", "Coin", "Coin", "floor 2"]);
    assert_eq!(game.messages::<EntitySpawned>().len(), 5);
    assert_eq!(game.messages::<LevelSpawned>()[0].entity, game.at("Vault"));
    game.update();
    assert_eq!(game.messages::<LevelSpawned>(), []);
}

#[test]
fn grid_values_are_found_at_world_positions() {
    let mut game = Game::new().start(example(), Levels::world);
    let root = game.root;
    game.get_mut::<Transform>(root).translation = vec3(1000.0, 500.0, 7.0);
    game.update();
    let mut value = |layer, x: f32, y: f32| {
        game.lookup(|lookup| lookup.grid_value(layer, vec2(1000.0 + x, 500.0 - y)))
    };
    assert_eq!(value("Collisions", 300.0, 287.5), 0);
    assert_eq!(value("Collisions", 300.0, 288.5), 1);
    assert_eq!(value("Collisions", 960.0 + 136.0, 296.0), 4);
    assert_eq!(value("Collisions", 248.0, 384.0 + 184.0), 5);
    assert_eq!(value("Collisions", -1.0, 8.0), 0);
    assert_eq!(value("Unknown", 300.0, 288.5), 0);
}
