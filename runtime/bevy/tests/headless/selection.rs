//! Sets, neighbours, depths, placed copies and anchors.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_levelpack::prelude::*;
use serde_json::json;

use crate::support::{Game, Project, example, log, named};

/// The Vault lies over the Meadow, at a depth.
fn stacked(depth: i32) -> LevelPack {
    let stack = |level: &mut serde_json::Value| {
        (level["worldX"], level["worldY"], level["worldDepth"]) =
            (json!(0), json!(0), json!(depth));
    };
    let project =
        Project::default().json("world.ldtk", |it| stack(named(&mut it["levels"], "Vault")));
    project.json("world/Vault.ldtkl", stack).pack()
}

#[test]
fn a_set_is_at_its_world_places_and_keeps_what_is_still_wanted() {
    let mut game =
        Game::new().start(example(), |pack| Levels::set(pack, ["Tower", "Cave", "Laek"]));
    assert_eq!(game.level_names(), ["Cave", "Tower"]);
    let tower = game.at("Tower");
    assert_eq!(game.position(tower), vec2(1600.0, 192.0));
    assert_eq!(log::count("Name(\"Laek\"); the nearest is \"Lake\""), 1);
    game.change(|levels| levels.extent = Extent::Set(vec!["Lake".into(), "Tower".into()]));
    assert_eq!(
        (game.level_names(), game.at("Tower")),
        (vec!["Lake".into(), "Tower".into()], tower)
    );
}

#[test]
fn a_level_comes_with_the_levels_that_touch_it() {
    let mut game = Game::new().start(example(), |pack| Levels::around(pack, "Meadow"));
    assert_eq!(game.level_names(), ["Cave", "Lake", "Meadow"]);
    game.change(|levels| levels.level = "Tower".into());
    assert_eq!(game.level_names(), ["Lake", "Tower"]);
    assert_eq!(game.position(game.at("Lake")), vec2(960.0, 0.0));
}

#[test]
fn worlds_and_streaming_keep_to_one_depth() {
    let mut game = Game::new().start(stacked(1), Levels::world);
    assert_eq!(game.level_names(), ["Cave", "Lake", "Meadow", "Tower"]);
    game.change(|levels| levels.extent = Extent::Neighbours);
    assert_eq!(game.level_names(), ["Cave", "Lake", "Meadow"]);
    game.change(|it| it.extent = Extent::Near { focus: vec2(8.0, -8.0).into(), distance: 1.0 });
    assert_eq!(game.level_names(), ["Meadow"]);
    game.change(|levels| levels.depth = Depth::Only(1));
    assert_eq!(game.level_names(), ["Vault"]);
    game.change(|levels| (levels.depth, levels.level) = (Depth::OfLevel, "Vault".into()));
    assert_eq!(game.level_names(), ["Vault"]);
}

#[test]
fn stacked_levels_are_in_order_and_the_uppermost_is_found() {
    let mut game = Game::new().start(stacked(1), |pack| Levels::world(pack).at_depth(Depth::All));
    assert!(game.z("Vault/Background") > game.z("Meadow/Entities/Slime"));
    let found = game.lookup(|lookup| lookup.level_at(vec2(8.0, -8.0)).unwrap().0);
    assert_eq!(found, game.at("Vault"));
    assert_eq!(game.lookup(|lookup| lookup.grid_value("Collisions", vec2(8.0, -8.0))), 2);
}

#[test]
fn a_level_at_any_depth_is_in_a_new_cameras_range() {
    let OrthographicProjection { near, far, .. } = OrthographicProjection::default_2d();
    for depth in [11, -4000] {
        let mut game = Game::new().start(stacked(depth), |pack| Levels::one(pack, "Vault"));
        assert!(game.z("Vault/Walls").abs() < 10.0);
        game.change(|it| {
            (it.extent, it.depth, it.level) = (Extent::World, Depth::All, "Meadow".into())
        });
        assert!((near..far).contains(&game.z("Vault/Walls")));
        assert_eq!(game.z("Vault/Walls") > game.z("Meadow/Walls") + 50.0, depth > 0);
    }
}

#[test]
fn an_anchor_puts_a_point_of_the_level_or_the_world_at_the_origin() {
    let mut game = Game::new().start(example(), |pack| Levels::one(pack, "Meadow").centered());
    assert_eq!(game.position(game.at("Meadow")), vec2(-480.0, 192.0));
    game.change(|levels| levels.anchor = Some(Anchor::BOTTOM_LEFT));
    assert_eq!(game.position(game.at("Meadow")), vec2(0.0, 384.0));
    // The Tower's top is 192 pixels above the Meadow's.
    let near = Extent::Near { focus: vec2(8.0, -200.0).into(), distance: 1.0 };
    game.change(|levels| (levels.anchor, levels.extent) = (Some(Anchor::TOP_LEFT), near));
    assert_eq!(game.level_names(), ["Meadow"]);
    assert_eq!(game.position(game.at("Meadow")), vec2(0.0, -192.0));
}

#[test]
fn the_clear_colour_follows_the_level_when_asked_to() {
    let color = |name| example().pack().level(name).unwrap().color().to_bevy();
    let mut game = Game::meadow(example());
    assert!(!game.world().contains_resource::<ClearColor>());
    game.change(|levels| levels.clear_color = true);
    assert_eq!(game.world().resource::<ClearColor>().0, color("Meadow"));
    game.change(|it| {
        it.extent = Extent::Near { focus: vec2(300.0, -400.0).into(), distance: 99.0 }
    });
    assert_eq!(game.world().resource::<ClearColor>().0, color("Cave"));
    assert_ne!(color("Cave"), color("Meadow"));
}

#[test]
fn each_placed_copy_has_its_own_entities_and_edits() {
    let [plain, mirrored] = [
        Placement::new("Meadow", Vec2::ZERO),
        Placement::new("Meadow", vec2(1000.0, 0.0)).flipped_x(),
    ];
    let vault = Placement::new("Vault", vec2(0.0, 500.0));
    let copies = [plain, mirrored.clone(), vault.clone()];
    let mut game = Game::new().start(example(), |pack| Levels::placed(pack, copies));
    let signs = game.lookup(|lookup| lookup.entities_of("Sign").collect::<Vec<_>>());
    let places: Vec<_> = signs.iter().map(|&sign| game.position(sign)).collect();
    assert_eq!(places, [vec2(312.0, -288.0), vec2(1000.0 + 960.0 - 312.0, -288.0)]);
    let door = game.at("Meadow/Entities/Door");
    assert_eq!(
        game.lookup(|it| it.reference(door, "target")),
        Some(game.at("Vault/Entities/Door"))
    );

    let crates = [vec2(776.0, -120.0), vec2(1960.0 - 776.0, -120.0)];
    game.edit("Collisions", crates[1], Edit::Value(0));
    assert_eq!(crates.map(|at| game.lookup(|it| it.grid_value("Collisions", at))), [6, 0]);

    game.change(|levels| levels.extent = Extent::Placed(vec![mirrored, vault]));
    game.reload(Project::default().entity("Sign", |sign| sign["px"] = json!([300, 288])).pack());
    assert!(!game.exists(signs[0]));
    assert_eq!(game.position(signs[1]), vec2(1960.0 - 300.0, -288.0));
}
