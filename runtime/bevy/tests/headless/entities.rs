//! What the editor's entities become, and finding them again.

use std::fs;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_levelpack::{
    EditorSprite, EntityNode, EntitySpawned, Extent, LevelPack, Levels, RegisterEntities, Roaming,
};
use serde_json::json;

use crate::support::{Game, MEADOW_DOOR, Project, VAULT_DOOR, example};

#[derive(Component, Default)]
struct Hero;

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component)]
struct Glow(u32);

#[test]
fn an_entity_with_no_rule_is_its_sprite_around_its_pivot() {
    let game = Game::meadow(example());
    let door = game.at("Meadow/Entities/Door");
    let (sprite, data) = (game.get::<Sprite>(door), game.get::<EntityNode>(door));
    let piece = data.level().definitions().sprite(data.get().tile().unwrap()).unwrap();
    let source = piece.whole().unwrap().source;
    assert_eq!(sprite.rect.unwrap().min, vec2(source.x.into(), source.y.into()));
    assert_eq!([sprite.rect.unwrap().size(), sprite.custom_size.unwrap()], [vec2(16.0, 32.0); 2]);
    assert_eq!(*game.get::<Anchor>(door), Anchor::BOTTOM_CENTER);
    assert_eq!(game.position(door), vec2(216.0, -288.0));
    // Its rule asks for code, and none is registered.
    assert!(game.has::<Sprite>(game.at("Meadow/Entities/Player")));
}

#[test]
fn a_picture_of_several_quads_is_a_mesh_that_moves_with_its_entity() {
    let project = Project::default()
        .definition("entities", "Sign", |sign| sign["tileRenderMode"] = json!("Repeat"))
        .entity("Sign", |sign| sign["width"] = json!(48));
    let mut game = Game::meadow(project.pack());
    let sign = game.at("Meadow/Entities/Sign");
    game.get_mut::<Transform>(sign).translation.y += 100.0;
    game.update();
    assert!(!game.has::<Sprite>(sign));
    assert_eq!(
        game.quads(sign),
        [288.0, 304.0, 320.0].map(|x| Rect::new(x, -188.0, x + 16.0, -172.0))
    );
}

#[test]
fn registered_code_makes_entities_unless_the_rule_says_otherwise() {
    let rules = "[entities.Chest]\nmake = 'rectangle'\n[entities.Sign]\nmake = 'skip'";
    let mut game = Game::new();
    game.register_entity_bundle::<Hero>("Coin")
        .register_entity("Coin", |entity, data| {
            entity.insert(Glow(data.position().x as u32));
        })
        .register_entity_bundle::<(Hero, EditorSprite, Transform)>("Player")
        .register_entity_bundle::<Hero>("Chest")
        .register_entity_bundle::<Hero>("Sign");
    let mut game = game.start_meadow(Project::default().settings(rules).pack());
    let [player, coin, chest] =
        ["Player", "Coin", "Chest"].map(|name| game.at(&format!("Meadow/Entities/{name}")));
    assert_eq!(game.all::<Hero>(), [player]);
    assert_eq!(game.position(player), vec2(280.0, -288.0));
    assert_eq!(game.get::<Glow>(coin), &Glow(360));
    assert_eq!([player, coin, chest].map(|it| game.has::<Sprite>(it)), [true, false, true]);
    assert!(!game.child_names(game.at("Meadow/Entities")).contains(&"Sign"));
}

#[test]
fn a_component_rule_spawns_a_scene_whose_parts_reach_the_editors_data() {
    let folder = tempfile::tempdir().unwrap();
    let scene = r#"(
        resources: {},
        entities: {4294967295: (components: {"headless::entities::Glow": (9)})},
    )"#;
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join("maps/sign.scn.ron"), scene).unwrap();
    let rule = "[entities.Sign]\ncomponent = 'sign.scn.ron'";
    let pack = Project::default().settings(rule).file("sign.scn.ron", scene).compile();
    let mut game = Game::with_assets(folder.path());
    game.add_plugins(WorldSerializationPlugin)
        .register_type::<Glow>()
        .register_entity_bundle::<Hero>("Sign");
    let mut game = game.start_meadow(LevelPack::in_folder(pack, "maps").unwrap());
    game.wait_until(|game| !game.all::<Glow>().is_empty());

    let glow = game.all::<Glow>()[0];
    assert_eq!(game.get::<Glow>(glow), &Glow(9));
    assert_eq!(game.children(game.at("Meadow/Entities/Sign")), [glow]);
    assert_eq!(game.all::<Hero>(), []);
    let author = game.lookup(|it| it.data(glow)?.fields().get("author").map(str::to_owned));
    assert_eq!(author.unwrap(), "The miller");
}

#[test]
fn entities_are_found_by_id_and_by_type_while_they_live() {
    let mut game = Game::new().start(example(), Levels::world);
    let doors =
        ["Meadow", "Cave", "Tower", "Vault"].map(|it| game.at(&format!("{it}/Entities/Door")));
    assert_eq!(game.lookup(|lookup| lookup.entities_of("Door").collect::<Vec<_>>()), doors);
    assert_eq!(game.lookup(|lookup| lookup.entity(VAULT_DOOR)), Some(doors[3]));
    game.world_mut().despawn(doors[3]);
    assert_eq!(game.lookup(|lookup| lookup.entities_of("Door").count()), 3);
    assert_eq!(game.lookup(|lookup| lookup.entity(VAULT_DOOR)), None);
    let root = game.root;
    assert!(game.lookup(|lookup| lookup.data(root).is_none()));
}

#[test]
fn a_reference_resolves_while_the_other_level_is_spawned_under_the_same_root() {
    let mut game = Game::meadow(example());
    let door = game.lookup(|lookup| lookup.entity(MEADOW_DOOR)).unwrap();
    let handle = game.world_mut().spawn(ChildOf(door)).id();
    let pack = game.get::<Levels>(game.root).pack.clone();
    game.world_mut().spawn(Levels::one(pack, "Vault"));
    game.update();
    assert_eq!(game.lookup(|lookup| lookup.reference(handle, "target")), None);
    game.change(|levels| levels.extent = Extent::World);
    let target = game.at("Vault/Entities/Door");
    assert_eq!(game.lookup(|lookup| lookup.reference(handle, "target")), Some(target));
    assert_eq!(game.lookup(|lookup| lookup.reference(target, "target")), Some(door));
    assert_eq!(game.lookup(|lookup| lookup.reference(door, "locked")), None);
}

#[test]
fn a_roaming_entity_outlives_its_level_and_is_not_spawned_twice() {
    let mut game = Game::new();
    game.register_entity_bundle::<(Hero, Roaming)>("Slime");
    let mut game = game.start(example(), |pack| Levels::near(pack, vec2(1300.0, -99.0), 1.0));
    let slime = game.at("Slime");
    for x in [9000.0, 1300.0] {
        game.change(|it| it.extent = Extent::Near { focus: vec2(x, -99.0).into(), distance: 1.0 });
        assert_eq!(game.all::<Hero>(), [slime]);
        assert_eq!(game.position(slime), vec2(1464.0, -192.0));
    }
    assert!(game.z("Slime") > game.z("Lake/Water"));
    assert_eq!(game.lookup(|lookup| lookup.entities_of("Slime").collect::<Vec<_>>()), [slime]);
}

#[test]
fn the_game_may_despawn_an_entity_at_any_point_of_its_making() {
    let mut game = Game::new();
    game.register_entity_bundle::<(Hero, EditorSprite, Roaming)>("Coin")
        .add_observer(|add: On<Add, Hero>, mut commands: Commands| {
            commands.entity(add.entity).despawn();
        })
        .add_observer(|spawned: On<EntitySpawned>, mut commands: Commands| {
            commands.entity(spawned.entity).despawn();
        });
    let mut game = game.start_meadow(example());
    game.update();
    assert_eq!(game.all::<EntityNode>(), []);
}
