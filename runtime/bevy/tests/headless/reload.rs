//! A new build of the pack, under a running game.

use bevy::prelude::*;
use bevy_levelpack::{
    CollisionNode, EditorSprite, EntityNode, EntitySpawned, LevelPack, LevelSpawned, Levels,
    RegisterEntities, Reloaded, Roaming,
};
use levelpack::Pack;
use levelpack::reload::Change;
use serde_json::json;

use crate::scripts::Slime;
use crate::support::{Game, Project, example, named};

fn everything(game: &mut Game) -> Vec<Entity> {
    let mut all = game.all::<Transform>();
    all.sort();
    all
}

/// Reloads, and gives the names of the entities that went and of those that came.
fn turnover(game: &mut Game, project: &Project) -> [Vec<String>; 2] {
    let named = |game: &mut Game| -> Vec<_> {
        let name = |it| game.world().get::<Name>(it).map_or("mesh".into(), Name::to_string);
        let all = game.world().iter_entities().filter(|it| it.contains::<Transform>());
        all.map(|it| (it.id(), name(it.id()))).collect()
    };
    let before = named(game);
    game.reload(project.pack());
    let after = named(game);
    [(&before, &after), (&after, &before)].map(|(these, others)| {
        these.iter().filter(|it| !others.contains(it)).map(|(_, name)| name.clone()).collect()
    })
}

#[test]
fn the_same_pack_again_changes_nothing() {
    let mut game = Game::new().start(example(), Levels::world);
    let before = everything(&mut game);
    game.reload(example());
    assert_eq!(everything(&mut game), before);
    assert_eq!(game.messages::<Reloaded>(), []);
}

#[test]
fn only_what_the_editor_added_and_removed_comes_and_goes() {
    let mut game = Game::new().start(example(), Levels::world);
    let taken = game.at("Meadow/Entities/Coin");
    game.world_mut().despawn(taken);
    game.messages::<EntitySpawned>();
    game.messages::<LevelSpawned>();
    let project = Project::default().layer("Entities", |layer| {
        let mut sign = named(&mut layer["entityInstances"], "Sign").clone();
        (sign["iid"], sign["px"]) = (json!("new-sign"), json!([500, 100]));
        *named(&mut layer["entityInstances"], "Chest") = sign;
    });
    assert_eq!(turnover(&mut game, &project), [["Chest"], ["Sign"]]);

    let [spawned] = game.messages::<EntitySpawned>()[..] else { panic!("not one entity") };
    assert_eq!(game.position(spawned.entity), vec2(500.0, -100.0));
    assert_eq!(game.messages::<LevelSpawned>(), []);
    let [reloaded] = &game.messages::<Reloaded>()[..] else { panic!("not one reload") };
    let meadow = example().index().level("Meadow").unwrap().id();
    assert_eq!(reloaded.entity, game.root);
    assert_eq!(reloaded.changes.levels, [(meadow, Change::Changed)]);
}

#[test]
fn an_edited_entity_takes_the_edit_and_keeps_the_rest_of_its_state() {
    let mut game = Game::new();
    game.register_type::<Slime>();
    let mut game = game.start_meadow(example());
    let slime = game.at("Meadow/Entities/Slime");
    game.get_mut::<Transform>(slime).translation.x = 700.0;
    game.get_mut::<Sprite>(slime).flip_x = true;
    *game.get_mut(slime) = Slime { speed: 9.0, patrol: Vec::new(), anger: 3 };

    let project = Project::default().field("Slime", "speed", json!(2.5));
    game.reload(project.pack());
    assert_eq!(game.get::<Slime>(slime), &Slime { speed: 2.5, patrol: Vec::new(), anger: 3 });
    assert_eq!(game.get::<EntityNode>(slime).get().fields().get("speed"), Some(2.5));
    assert_eq!(game.position(slime), vec2(700.0, -160.0));

    let project = project.entity("Slime", |slime| slime["px"] = json!([680, 144]));
    game.reload(project.pack());
    assert_eq!(game.position(slime), vec2(680.0, -144.0));
    assert!(game.get::<Sprite>(slime).flip_x);

    let bigger = |it: &mut serde_json::Value| (it["width"], it["height"]) = (json!(32), json!(32));
    game.reload(project.entity("Slime", bigger).pack());
    assert_eq!(game.get::<Sprite>(slime).custom_size, Some(Vec2::splat(32.0)));
}

#[test]
fn an_edited_layer_gets_new_meshes_and_the_others_keep_theirs() {
    let mut game = Game::meadow(example());
    let [walls, decor] = ["Meadow/Walls", "Meadow/Decor"].map(|path| game.at(path));
    let (decor_meshes, solid) = (game.children(decor), game.at("Meadow/Collision/solid"));
    *game.get_mut(decor) = Visibility::Hidden;
    let project = Project::default().layer("Walls", |layer| {
        layer["visible"] = json!(false);
        for tiles in ["gridTiles", "autoLayerTiles"] {
            layer[tiles].as_array_mut().unwrap().truncate(10);
        }
    });
    game.reload(project.pack());
    assert_eq!(game.quads(walls).len(), 10);
    assert_eq!([walls, decor].map(|it| *game.get::<Visibility>(it)), [Visibility::Hidden; 2]);
    assert_eq!(game.children(decor), decor_meshes);
    assert!(game.exists(solid));
}

#[test]
fn edited_collision_replaces_only_its_own_shapes() {
    let mut game = Game::meadow(example());
    let project =
        Project::default().layer("Collisions", |it| it["intGridCsv"][2 * 60 + 30] = json!(3));
    let [gone, come] = turnover(&mut game, &project);
    assert_eq!([gone, come], [["one_way"], ["one_way"]]);
    let platforms = game.get::<CollisionNode>(game.at("Meadow/Collision/one_way"));
    assert_eq!(platforms.get().edges().count(), 5);
}

#[test]
fn repainted_art_reaches_tiles_and_sprites_of_unchanged_levels() {
    let mut art = image::load_from_memory(&Project::default().read("art/terrain.png")).unwrap();
    art.invert();
    let mut png = std::io::Cursor::new(Vec::new());
    art.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut game = Game::new().start(example(), |pack| Levels::one(pack, "Cave"));
    let project = Project::default().file("art/terrain.png", png.into_inner());
    assert!(turnover(&mut game, &project).iter().flatten().all(|name| name == "mesh"));

    let sprite = &game.get::<Sprite>(game.at("Cave/Entities/Door")).image;
    let walls = game.material(game.children(game.at("Cave/Walls"))[0]);
    assert_eq!(walls.texture.as_ref(), Some(sprite));
    let (new, door) = (project.compile(), game.get::<EntityNode>(game.at("Cave/Entities/Door")));
    let piece = new.definitions().sprite(door.get().tile().unwrap()).unwrap().whole().unwrap();
    let page = new.texture(piece.texture).unwrap();
    assert!(game.asset(sprite).data.as_deref() == page.pixels().as_deref());
    game.run_frames(4);
    assert_eq!(game.asset_count::<Image>(), 1);
}

#[test]
fn a_changed_rule_makes_its_entities_again() {
    let mut game =
        Game::meadow(Project::default().settings("[entities.Sign]\nmake = 'skip'").pack());
    let project = Project::default().settings("[entities.Door]\nmake = 'skip'");
    assert_eq!(turnover(&mut game, &project), [["Door"], ["Sign"]]);
}

#[test]
fn levels_come_go_and_move() {
    let without_tower = Project::default().json("world.ldtk", |project| {
        project["levels"].as_array_mut().unwrap().retain(|level| level["identifier"] != "Tower");
        named(&mut project["levels"], "Vault")["worldX"] = json!(3200);
    });
    let moved = without_tower.json("world/Vault.ldtkl", |level| level["worldX"] = json!(3200));
    let mut game = Game::new().start(example(), Levels::world);
    let door = game.at("Vault/Entities/Door");
    game.reload(moved.pack());
    assert_eq!(game.level_names(), ["Cave", "Lake", "Meadow", "Vault"]);
    assert_eq!(game.position(door), vec2(3272.0, -896.0));
    game.reload(example());
    assert_eq!(game.children(game.at("Tower/Entities")).len(), 8);
}

#[test]
fn an_entity_that_has_left_its_level_is_kept_up_too() {
    let mut game = Game::new();
    game.register_type::<Slime>().register_entity_bundle::<(Roaming, EditorSprite)>("Slime");
    let mut game = game.start_meadow(example());
    let slime = game.at("Slime");
    game.change(|levels| levels.level = "Vault".into());
    game.reload(Project::default().field("Slime", "speed", json!(4.0)).pack());
    assert_eq!(game.get::<Slime>(slime).speed, 4.0);
    game.reload(Project::default().entity("Slime", |it| it["iid"] = json!("another")).pack());
    assert!(!game.exists(slime));
}

#[test]
fn a_damaged_pack_is_refused() {
    let mut bytes =
        Project::default().field("Sign", "text", json!("Zzyzx")).compile().as_bytes().to_vec();
    let text = bytes.windows(5).position(|text| text == b"Zzyzx").unwrap();
    bytes[text] ^= 1;
    let mut game = Game::meadow(example());
    let before = everything(&mut game);
    game.reload(LevelPack::new(Pack::copy_from(&bytes).unwrap()).unwrap());
    assert_eq!(everything(&mut game), before);
    assert_eq!(game.messages::<Reloaded>(), []);
    game.reload(Project::default().field("Coin", "value", json!(2)).pack());
    assert_eq!(game.messages::<Reloaded>().len(), 1);
}
