//! Tiled's properties as components, and the types that Tiled imports for them.

use bevy::ecs::reflect::ReflectBundle;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_levelpack::ExportTiledTypes;
use bevy_levelpack::prelude::*;
use serde_json::{Value, json};

use crate::support::{Game, log, pack, tiled_with};

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component)]
struct Health(i32);

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
enum Biome {
    Desert,
    #[default]
    Forest,
    Lake(u8),
    Peak {
        height: f32,
        is_snowy: bool,
    },
}

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Spawner {
    rate: f32,
    tint: Color,
    biome: Biome,
    reach: Vec2,
    limit: Option<u32>,
    target: Option<Entity>,
    waves: Vec<u8>,
    odds: HashMap<String, f32>,
    pair: (bool, [i8; 2]),
}

impl Default for Spawner {
    fn default() -> Self {
        Self {
            rate: 0.1,
            tint: Color::srgba_u8(1, 2, 3, 4),
            biome: Biome::Lake(7),
            reach: vec2(3.0, 4.0),
            limit: Some(9),
            target: None,
            waves: vec![1, 2],
            odds: default(),
            pair: (true, [5, 6]),
        }
    }
}

#[derive(Resource, Reflect, Debug, PartialEq)]
#[reflect(Resource)]
struct Wind {
    speed: f32,
}

#[derive(Bundle, Reflect)]
#[reflect(Bundle)]
struct Creature {
    health: Health,
    biome: Biome,
}

fn game() -> Game {
    let mut game = Game::new();
    game.register_type::<Spawner>()
        .register_type::<Wind>()
        .register_type::<Creature>()
        .register_type::<Name>();
    game
}

/// A property of one of this module's types, or of the type with this path.
fn class(name: &str, kind: &str, members: &str) -> String {
    let kind =
        if kind.contains("::") { kind.to_owned() } else { format!("{}::{kind}", module_path!()) };
    format!(
        r#"<property name="{name}" type="class" propertytype="{kind}"><properties>{members}</properties></property>"#
    )
}

fn plain(name: &str, kind: &str, value: &str) -> String {
    format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
}

fn things(properties: &str) -> String {
    format!(
        r#"<objectgroup name="Things"><object id="1" name="First"><properties>{properties}</properties></object>
        <object id="2" name="Second"/></objectgroup>"#
    )
}

fn map(tileset: &str, content: &str) -> String {
    tiled_with(r#"width="2" height="1""#, tileset, content)
}

fn exported() -> Value {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("types.json");
    game().add_plugins(ExportTiledTypes::to(&file).with::<Name>()).update();
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

#[test]
fn maps_layers_tiles_and_objects_get_the_components_that_their_properties_name() {
    let health = |points| class("hp", "Health", &plain("0", "int", points));
    let peak = plain(":variant", "string", "Peak")
        + &class("Peak", "headless::properties::Biome::Peak", &plain("height", "float", "2.5"));
    let content = |points| {
        let wind = class("wind", "Wind", &plain("speed", "float", points));
        let layer = class("biome", "Biome", &peak);
        let creature =
            class("it", "Creature", &class("health", "Health", &plain("0", "int", points)));
        let name = class("name", "bevy_ecs::name::Name", &plain("0", "string", "Wolf"));
        format!(
            r#"<properties>{wind}{}</properties>
            <layer name="Tiles"><properties>{layer}</properties><data encoding="csv">2,1</data></layer>{}"#,
            health("1"),
            things(&(creature + &name)),
        )
    };
    let with = |points| {
        let tileset = format!(r#"<tile id="0"><properties>{}</properties></tile>"#, health(points));
        pack(&[("a.tmx", &map(&tileset, &content(points)))])
    };
    let mut game = game().start(with("3"), Levels::world);
    let [cell] = game.all::<CellNode>()[..] else { panic!("not one cell") };
    let (level, wolf) = (game.at("a"), game.at("a/Things/Wolf"));
    assert_eq!(
        game.get::<Biome>(game.at("a/Tiles")),
        &Biome::Peak { height: 2.5, is_snowy: false }
    );
    assert_eq!(game.get::<Biome>(wolf), &Biome::Forest);
    assert_eq!(game.get::<GridCoords>(cell), &GridCoords::new(1, 0));
    assert_eq!([level, cell, wolf].map(|it| game.get::<Health>(it).0), [1, 3, 3]);
    assert_eq!(game.world().resource::<Wind>(), &Wind { speed: 3.0 });

    game.get_mut::<Health>(level).0 = 50;
    game.reload(with("4"));
    assert_eq!([level, cell, wolf].map(|it| game.get::<Health>(it).0), [50, 4, 4]);
    assert_eq!(game.world().resource::<Wind>(), &Wind { speed: 4.0 });
    game.reload(pack(&[("a.tmx", &map("", &things("")))]));
    assert!(!game.has::<Health>(level) && !game.exists(cell));
}

#[test]
fn each_exported_type_follows_those_that_it_holds() {
    let (exported, mut known, mut held) = (exported(), Vec::new(), 0);
    for own in exported.as_array().unwrap() {
        let members = own["members"].as_array().into_iter().flatten();
        for name in members.filter_map(|member| member.get("propertyType")) {
            assert!(known.contains(&name), "{} comes before {name}", own["name"]);
            held += 1;
        }
        known.push(&own["name"]);
    }
    assert!(held > 5);
}

#[test]
fn exported_types_carry_the_games_defaults_and_read_back() {
    let project = json!({"propertyTypes": exported()}).to_string();
    let spawned = |members: &str| {
        let map = map("", &things(&class("it", "Spawner", members)));
        game().start(pack(&[("a.tmx", &map), ("a.tiled-project", &project)]), Levels::world)
    };
    let game = spawned("");
    let first = game.at("a/Things/First");
    // The pack has every member, so these come from the export and not from `Default`.
    let members: levelpack::Fields =
        game.get::<EntityNode>(first).get().fields().get("it").unwrap();
    assert_eq!((members.iter().len(), members.get("rate")), (9, Some(0.1_f64)));
    assert_eq!(game.get::<Spawner>(first), &Spawner::default());

    let (odds, limit) = (<HashMap<String, f32>>::type_path(), <Option<u32>>::type_path());
    let escaped = |path: &str| path.replace('<', "&lt;");
    let entry = format!(
        r#"<property name="map" type="list"><item type="class" propertytype="{}:::MapItem"><properties>{}{}</properties></item></property>"#,
        escaped(odds),
        plain("key", "string", "bat"),
        plain("value", "float", "0.5"),
    );
    let members = [
        plain("target", "object", "2"),
        class("reach", "glam::Vec2", &plain("y", "float", "8")),
        class("biome", "Biome", &plain(":variant", "string", "Desert")),
        class("limit", &escaped(limit), &plain(":variant", "string", "None")),
        class("odds", &escaped(odds), &entry),
    ];
    let game = spawned(&members.concat());
    let spawner = game.get::<Spawner>(game.at("a/Things/First"));
    assert_eq!((spawner.target, spawner.reach.y), (Some(game.at("a/Things/Second")), 8.0));
    assert_eq!((&spawner.biome, spawner.limit), (&Biome::Desert, None));
    assert_eq!(spawner.odds, [("bat".to_owned(), 0.5)].into());
}

#[test]
fn only_the_games_types_and_those_asked_for_are_exported() {
    let all = exported();
    let names: Vec<_> =
        all.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    let of_bevy: Vec<_> =
        names.iter().filter(|it| it.starts_with("bevy_") && !it.contains("HashMap")).collect();
    assert_eq!(of_bevy, [&"bevy_ecs::name::Name"]);
    assert!(
        ["Health", "Wind", "Creature"]
            .iter()
            .all(|it| names.contains(&&*format!("{}::{it}", module_path!())))
    );
}

#[test]
fn a_class_or_a_variant_that_matches_nothing_is_logged_with_the_nearest_name() {
    let properties =
        class("a", "Helth", "") + &class("b", "Biome", &plain(":variant", "string", "Dessert"));
    game().start(pack(&[("a.tmx", &map("", &things(&properties)))]), Levels::world);
    assert_eq!(
        log::count("not a registered type; the nearest is \"headless::properties::Health\""),
        1
    );
    assert_eq!(log::count("Biome has no variant \"Dessert\"; the nearest is \"Desert\""), 1);
}
