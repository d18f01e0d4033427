//! Reflected components, and their fields.

use bevy::prelude::*;
use bevy_levelpack::{Extent, RegisterEntities};
use serde_json::json;

use crate::support::{Game, Project, example, log};

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
pub struct Slime {
    pub speed: f32,
    pub patrol: Vec<Vec2>,
    pub anger: u8,
}

/// It has no default, and cannot be changed in place.
#[derive(Component, Reflect, Debug, PartialEq)]
#[component(immutable)]
#[reflect(Component)]
struct Door {
    locked: bool,
    target: Option<Entity>,
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Pickup;

#[derive(Reflect, Debug, PartialEq)]
enum Item {
    Potion,
}

#[derive(Reflect, Default, Debug, PartialEq)]
struct Gold(u16);

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Chest {
    loot: Vec<Item>,
    max_gold: Gold,
    tint: Color,
    cell: IVec2,
    note: Option<String>,
    unset: Option<i32>,
    too_large: u8,
    guards: Vec<Entity>,
}

#[test]
fn a_component_named_like_the_entity_gets_its_fields() {
    let mut game = Game::new();
    game.register_type::<Slime>();
    let game = game.start_meadow(example());
    let patrol = vec![vec2(744.0, -152.0), vec2(664.0, -152.0)];
    let slime = game.at("Meadow/Entities/Slime");
    assert_eq!(game.get::<Slime>(slime), &Slime { speed: 1.25, patrol, anger: 0 });
    assert!(game.has::<Sprite>(slime));
}

#[test]
fn each_kind_of_value_finds_its_type_whatever_the_case_of_its_name() {
    let doors = ["79cb9e86-830c-41c2-8dcc-69292f45e678", "d48dd9f3-5436-4c21-9c3e-cb54c5cefdd8"];
    let guards = doors.map(|id| json!({"entityIid": id}));
    let project = Project::default()
        .new_field("Chest", "MaxGold", "Int", json!(40))
        .new_field("Chest", "tint", "Color", json!("#FF8000"))
        .new_field("Chest", "cell", "Point", json!({"cx": 3, "cy": 4}))
        .new_field("Chest", "note", "String", json!("Heavy"))
        .new_field("Chest", "unset", "Int", json!(null))
        .new_field("Chest", "too_large", "Int", json!(300))
        .new_field("Chest", "guards", "Array<EntityRef>", json!(guards));
    let mut game = Game::new();
    game.register_type::<Chest>();
    let mut game = game.start_meadow(project.pack());
    let (chest, door) = (game.at("Meadow/Entities/Chest"), game.at("Meadow/Entities/Door"));
    let expected = Chest {
        loot: vec![Item::Potion],
        max_gold: Gold(40),
        tint: Color::srgb_u8(255, 128, 0),
        cell: ivec2(3, 4),
        note: Some("Heavy".into()),
        unset: None,
        too_large: 0,
        guards: vec![door],
    };
    assert_eq!(game.get::<Chest>(chest), &expected);
    assert_eq!(log::count("Chest::too_large is a u8, which cannot hold Int(300)"), 1);

    game.change(|levels| levels.extent = Extent::World);
    let both = [door, game.at("Vault/Entities/Door")];
    assert_eq!(game.get::<Chest>(chest).guards, both);
    assert_eq!(game.lookup(|it| it.references(chest, "guards").collect::<Vec<_>>()), both);
}

#[test]
fn a_rule_names_another_component_or_none() {
    let rules = "[entities.Coin]\nscript = 'Pickup'\n[entities.Slime]\nno_script = true\n\
        [entities.Sign]\nscript = 'headless::scripts::Pickup'\n[entities.Door]\nscript = 'Missing'";
    let mut game = Game::new();
    game.register_type::<Pickup>().register_type::<Slime>().register_type::<Door>();
    let mut game = game.start_meadow(Project::default().settings(rules).pack());
    assert_eq!(game.all::<Pickup>().len(), 7 + 1);
    assert_eq!([game.all::<Slime>(), game.all::<Door>()], [[], []]);
    assert_eq!(log::count("the script \"Missing\", which does not exist"), 1);
}

#[test]
fn bevys_own_components_are_not_attached_by_a_chance_of_names() {
    let rules = "[entities.Coin]\nscript = 'Camera2d'";
    let mut game = Game::new();
    game.register_type::<Camera2d>();
    let mut game = game.start_meadow(Project::default().settings(rules).pack());
    assert_eq!(game.all::<Camera2d>(), []);
}

#[test]
fn a_component_that_registered_code_added_keeps_its_other_fields() {
    let mut game = Game::new();
    game.register_type::<Slime>().register_entity("Slime", |entity, _| {
        entity.insert(Slime { anger: 9, speed: 50.0, patrol: vec![Vec2::ZERO; 5] });
    });
    let game = game.start_meadow(example());
    let slime = game.get::<Slime>(game.at("Meadow/Entities/Slime"));
    assert_eq!((slime.anger, slime.speed, slime.patrol.len()), (9, 1.25, 2));
}

#[test]
fn a_component_that_cannot_be_made_is_left_off() {
    #[derive(Component, Reflect)]
    #[reflect(Component)]
    struct Coin {
        not_in_the_editor: u8,
    }
    let mut game = Game::new();
    game.register_type::<Coin>();
    assert_eq!(game.start_meadow(example()).all::<Coin>(), []);
    assert_eq!(log::count("Coin to \"Coin\": the editor does not set each of its fields"), 1);
}

#[test]
fn a_reference_field_follows_its_target_in_and_out() {
    let mut game = Game::new();
    game.register_type::<Door>();
    let mut game = game.start_meadow(example());
    let door = game.at("Meadow/Entities/Door");
    assert_eq!(game.get::<Door>(door), &Door { locked: false, target: None });
    game.world_mut().entity_mut(door).insert(Door { locked: true, target: None });

    game.change(|levels| levels.extent = Extent::World);
    let target = game.at("Vault/Entities/Door");
    assert_eq!(game.get::<Door>(door), &Door { locked: true, target: Some(target) });
    assert_eq!(game.get::<Door>(target).target, Some(door));
    game.change(|levels| levels.extent = Extent::Level);
    assert_eq!(game.get::<Door>(door), &Door { locked: true, target: None });
}

#[test]
fn a_newtype_or_an_enum_takes_the_field_that_is_named_like_it_or_the_only_one() {
    #[derive(Component, Reflect, Default)]
    #[reflect(Component, Default)]
    struct Coin(i32);

    #[derive(Component, Reflect, Default, Debug, PartialEq)]
    #[reflect(Component, Default)]
    enum Mood {
        #[default]
        Calm,
        Angry,
    }

    #[derive(Component, Reflect, Default)]
    #[reflect(Component, Default)]
    struct Writer(String);

    let project = Project::default()
        .settings("[entities.Slime]\nscript = 'Mood'\n[entities.Sign]\nscript = 'Writer'")
        .field("Coin", "value", json!(7))
        .new_field("Slime", "mood", "String", json!("angry"));
    let mut game = Game::new();
    game.register_type::<Coin>().register_type::<Mood>().register_type::<Writer>();
    let mut game = game.start_meadow(project.pack());
    let coin = game.at("Meadow/Entities/Coin");
    assert_eq!(game.get::<Coin>(coin).0, 7);
    assert_eq!(game.get::<Mood>(game.at("Meadow/Entities/Slime")), &Mood::Angry);
    assert_eq!(
        log::count("takes the editor's field \"Writer\", but there is none; the nearest is"),
        1
    );
    game.reload(project.field("Coin", "value", json!(8)).pack());
    assert_eq!(game.get::<Coin>(coin).0, 8);
}

#[test]
fn a_field_that_is_spelled_in_two_ways_is_logged() {
    #[derive(Component, Reflect, Default)]
    #[reflect(Component, Default)]
    struct Sign {
        text: String,
        autor: String,
        times_read: u32,
    }
    let mut game = Game::new();
    game.register_type::<Sign>();
    game.start_meadow(example());
    assert_eq!(
        log::count("\"author\" sets nothing in headless::scripts::Sign; the nearest is \"autor\""),
        1
    );
}

#[test]
fn a_crate_that_is_named_like_bevys_is_a_library_unless_the_game_says_otherwise() {
    #[derive(Component, Reflect, TypePath)]
    #[reflect(Component, type_path = false)]
    #[type_path = "bevy_jam::things"]
    struct Chest;

    let chests = |game_crate| {
        let mut game = Game::new();
        game.register_type::<Chest>().register_game_crate(game_crate);
        game.start_meadow(example()).all::<Chest>().len()
    };
    assert_eq!([chests("other"), chests("bevy_jam::main")], [0, 1]);
    assert_eq!(log::count("does not get bevy_jam::things::Chest"), 1);
}
