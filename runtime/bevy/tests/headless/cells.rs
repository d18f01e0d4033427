//! Components on cells, and registrations that match nothing.

use bevy::prelude::*;
use bevy_levelpack::prelude::*;
use serde_json::json;

use crate::support::{Game, Project, example, log, pack, tiled_with, tiles};

#[derive(Component, Default)]
struct Breakable;

#[derive(Component, Debug, PartialEq)]
struct Worth(u32);

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Thorn {
    damage: u8,
}

/// The cells of the Meadow that hold a value, as the editor's file has them.
fn cells_with(value: u64) -> Vec<GridCoords> {
    let mut found = Vec::new();
    Project::default().layer("Collisions", |layer| {
        let all = (0..).zip(layer["intGridCsv"].as_array().unwrap());
        found.extend(
            all.filter(|(_, it)| **it == value).map(|(at, _)| GridCoords::new(at % 60, at / 60)),
        );
    });
    found
}

fn coords<C: Component>(game: &mut Game) -> Vec<GridCoords> {
    let mut all: Vec<_> =
        game.all::<C>().into_iter().map(|it| *game.get::<GridCoords>(it)).collect();
    all.sort_by_key(|it| (it.y, it.x));
    all
}

#[test]
fn only_registered_cells_get_entities_and_each_gets_one() {
    assert_eq!(Game::meadow(example()).all::<CellNode>(), []);
    let mut game = Game::new();
    game.register_cell_bundle::<(Breakable, GridCoords)>(Cells::with_value_named("Crate"))
        .register_cell(Cells::with_value(6).in_layer("collisions"), |entity, cell| {
            entity.insert(Worth(cell.value()));
        });
    let mut game = game.start_meadow(example());
    assert_eq!(coords::<CellNode>(&mut game), cells_with(6));
    let (meadow, at) = game.lookup(|it| it.coords_at("Collisions", vec2(770.0, -125.0))).unwrap();
    let cell = game.lookup(|it| it.cell(meadow, "Collisions", at)).unwrap();
    assert_eq!((at, game.position(cell)), (GridCoords::new(48, 7), vec2(776.0, -120.0)));
    assert_eq!((game.has::<Breakable>(cell), game.get::<Worth>(cell)), (true, &Worth(6)));
    assert_eq!(game.lookup(|it| it.level_of(cell)), Some(meadow));
}

#[test]
fn cells_come_and_go_with_edits_and_reloads_and_the_others_stay() {
    let mut game = Game::new();
    game.register_cell_bundle::<Breakable>(Cells::with_value(1));
    let mut game = game.start_meadow(example());
    let before = game.all::<Breakable>();
    let survivors = |game: &Game| before.iter().filter(|&&it| game.exists(it)).count();
    game.edit("Collisions", vec2(296.0, -296.0), Edit::Value(0));
    game.edit("Collisions", vec2(168.0, -8.0), Edit::Value(1));
    let mut expected = cells_with(1);
    expected.retain(|&it| it != GridCoords::new(18, 18));
    expected.insert(1, GridCoords::new(10, 0));
    assert_eq!(
        (coords::<Breakable>(&mut game), survivors(&game)),
        (expected.clone(), before.len() - 1)
    );

    game.reload(
        Project::default().layer("Collisions", |it| it["intGridCsv"][12] = json!(1)).pack(),
    );
    expected.insert(2, GridCoords::new(12, 0));
    assert_eq!((coords::<Breakable>(&mut game), survivors(&game)), (expected, before.len() - 1));
}

fn thorny() -> LevelPack {
    let tileset = r#"
        <tile id="0" type="Thorn"><properties><property name="damage" type="int" value="3"/></properties></tile>
        <tile id="1"><properties><property name="ground" value="ice"/><property name="soft" type="bool" value="false"/></properties></tile>
        <tile id="2"><properties><property name="ground" value="mud"/><property name="soft" type="bool" value="true"/></properties></tile>"#;
    pack(&[("a.tmx", &tiled_with(r#"width="5" height="1""#, tileset, &tiles("", "1,2,3,4,1")))])
}

#[test]
fn tiles_are_picked_by_class_property_or_test() {
    let picked = |cells| {
        let mut game = Game::new();
        game.register_cell_bundle::<Breakable>(cells);
        let mut game = game.start(thorny(), Levels::world);
        coords::<Breakable>(&mut game).iter().map(|it| it.x).collect::<Vec<_>>()
    };
    assert_eq!(picked(Cells::with_tag("thorn")), [0, 4]);
    assert_eq!(picked(Cells::with_property("ground")), [1, 2]);
    assert_eq!(picked(Cells::with_property("ground=ice")), [1]);
    assert_eq!(picked(Cells::with_property("soft")), [2]);
    assert_eq!(picked(Cells::with_tile(|tile| tile.id() == 3)), [3]);
}

#[test]
fn a_registered_tile_fills_the_component_named_like_its_class() {
    let mut game = Game::new();
    game.register_type::<Thorn>().register_cell_bundle::<()>(Cells::with_tag("Thorn"));
    let mut game = game.start(thorny(), Levels::world);
    game.edit("Tiles", vec2(8.0, -8.0), Edit::Swap(3.into()));
    game.edit("Tiles", vec2(24.0, -8.0), Edit::Tile(0.into()));
    assert_eq!(coords::<Thorn>(&mut game), [GridCoords::new(1, 0), GridCoords::new(4, 0)]);
    assert!(game.all::<Thorn>().iter().all(|&it| game.get::<Thorn>(it).damage == 3));
}

#[test]
fn entities_start_with_their_cell() {
    let mut game = Game::new();
    game.register_entity_bundle::<(Breakable, GridCoords)>("sign");
    let mut game = game.start_meadow(example());
    // Its pivot is at (312, 288), on the bottom edge of its cell.
    assert_eq!(coords::<Breakable>(&mut game), [GridCoords::new(19, 17)]);
    let layer = game.get::<LayerNode>(game.at("Meadow/Entities")).get();
    assert_eq!(GridCoords::new(19, 17).center_in(layer), vec2(312.0, -280.0));
    assert_eq!(GridCoords::at(layer, vec2(319.0, -287.0)), GridCoords::new(19, 17));
}

#[test]
fn a_registration_that_matches_nothing_is_logged_once_with_the_nearest_name() {
    let mut game = Game::new();
    game.register_entity_bundle::<Breakable>("Chset")
        .register_layer_bundle::<Breakable>("Watr")
        .register_cell_bundle::<Breakable>(Cells::with_value_named("spike"))
        .register_cell_bundle::<Breakable>(Cells::with_value(77));
    let mut game = game.start_meadow(example());
    game.change(|levels| levels.level = "Cave".into());
    for message in [
        "no entity type \"Chset\"; the nearest is \"Chest\"",
        "no layer \"Watr\"; the nearest is \"Water\"",
        "no grid value \"spike\"; the nearest is \"spikes\"",
        "no grid value 77",
    ] {
        assert_eq!(log::count(message), 1, "{message}");
    }
}
