//! Finding things, and reading fields.

use levelpack::{Cell, Color, EntityRef, Error, Id, Rect, Value, Vec2};
use serde_json::json;

use crate::support::example_pack;
use crate::support::ldtk::{Ldtk, field};

#[test]
fn levels_are_found_by_name_id_and_place() {
    let names: Vec<_> = (0..200).map(|number| format!("L{number}")).collect();
    let add = |project: Ldtk, (number, name): (i64, &String)| {
        project.level(name, [number % 20 * 100 - 500, number / 20 * 50], [100, 50])
    };
    let pack = (0..).zip(&names).fold(Ldtk::new(), add).pack("");
    let index = pack.index().unwrap();
    for name in &names {
        let id = format!("{name}-id");
        let opened = [pack.level(name), pack.level(&id), pack.level_by_id(Id::of(&id))];
        assert!(opened.iter().all(|level| level.as_ref().unwrap().name() == name));
        assert_eq!(
            [index.level(name), index.level(&id)].map(|level| level.unwrap().name()),
            [name; 2]
        );
    }
    assert_eq!(pack.level("L200").unwrap_err(), Error::NoSuchLevel("L200".into()));
    assert_eq!(pack.first_level().unwrap().name(), "L0");

    let world = index.worlds().next().unwrap();
    assert_eq!(
        world.levels_at(Vec2::new(-400.0, 50.0)).map(|level| level.name()).collect::<Vec<_>>(),
        ["L21"]
    );
    assert_eq!(world.levels_at(Vec2::new(-501.0, 0.0)).count(), 0);
    let mut touched: Vec<_> = world
        .levels_touching(Rect::new(-450.0, 40.0, 100.0, 20.0))
        .map(|level| level.name())
        .collect();
    touched.sort();
    assert_eq!(touched, ["L0", "L1", "L20", "L21"]);
    let alone: Vec<_> =
        index.placed(Some("L21"), false).unwrap().map(|(level, at)| (level.name(), at)).collect();
    assert_eq!(alone, [("L21", Vec2::ZERO)]);
    assert!(index.placed(Some("L200"), true).is_none());
}

#[test]
fn fields_read_as_types_and_as_text() {
    let fields = [
        field("hp", "Int", json!(300)),
        field("speed", "Float", json!(0.5)),
        field("boss", "Bool", json!(true)),
        field("tint", "Color", json!("#FF8000")),
        field("goal", "Point", json!({"cx": 1, "cy": 0})),
        field("none", "String", json!(null)),
        field("rolls", "Array<Int>", json!([4, null, 6])),
        field("friends", "Array<EntityRef>", json!([{"entityIid": "b"}, {"entityIid": "gone"}])),
    ];
    let project = Ldtk::single("Entities", [64, 64]).entity(
        0,
        "Mob",
        "a",
        [0, 0],
        json!({"fieldInstances": fields}),
    );
    let level = project.entity(0, "Pet", "b", [4, 4], json!({})).first_level("");
    let fields = level.entity(Id::of("a")).unwrap().fields();
    assert_eq!(
        (fields.get("hp"), fields.get("hp"), fields.get::<u8>("hp")),
        (Some(300_i32), Some(300.0_f32), None)
    );
    assert_eq!(
        (fields.get_or("speed", 7), fields.get_or("none", "nobody"), fields.get_or("absent", true)),
        (7, "nobody", true)
    );
    assert_eq!(fields.get("tint"), Some(Color::new(255, 128, 0, 255)));
    assert_eq!(fields.each("rolls").collect::<Vec<i64>>(), [4, 6]);
    assert!(matches!(fields.field("none").unwrap().value(), Value::Null));
    assert_eq!(fields.field("rolls").unwrap().type_name(), "Array<Int>");
    let friends: Vec<_> = fields
        .each::<EntityRef>("friends")
        .map(|friend| (friend.name(), friend.level().is_some()))
        .collect();
    assert_eq!(friends, [("Pet", true), ("", false)]);

    let texts: Vec<_> = fields
        .iter()
        .map(|field| field.value().text().map_or("-".into(), |text| text.to_string()))
        .collect();
    assert_eq!(texts, ["300", "0.5", "true", "#ff8000ff", "24,8", "-", "-", "-"]);
}

#[test]
fn grids_hold_values_of_any_size() {
    for big in [9_u32, 300, 70_000] {
        let level = Ldtk::from_grid(&["..", ".."])
            .set("/levels/0/layerInstances/0/intGridCsv", json!([0, 1, big, 2]))
            .first_level("");
        let grid = level.layer("Layer").unwrap().grid().unwrap();
        let cells = [(0, 1), (1, 1), (2, 0), (-1, 1), (0, 2)];
        assert_eq!(cells.map(|(x, y)| grid.get(Cell::new(x, y))), [big, 2, 0, 0, 0]);
        assert_eq!([grid.at(Vec2::new(15.9, 16.0)), grid.at(Vec2::new(-0.1, 16.0))], [big, 0]);
    }
}

#[test]
fn the_index_answers_with_no_level_open() {
    let pack = example_pack();
    let index = pack.index().unwrap();
    let levels: Vec<_> = pack.levels().map(Result::unwrap).collect();
    let placed = levels.iter().flat_map(|level| {
        level.entities_of("Coin").map(|coin| (coin.id(), level.id(), coin.world_position()))
    });
    let listed: Vec<_> = index
        .entities_of("Coin")
        .map(|coin| (coin.id, coin.level.id(), coin.world_position()))
        .collect();
    assert_eq!((listed.len(), listed), (23, placed.collect()));
    assert_eq!(index.entities_of("Dragon").count(), 0);
    assert_eq!(index.level("Cave").unwrap().fields().get("dark"), Some(true));

    for door in levels.iter().flat_map(|level| level.entities_of("Door")) {
        let target: EntityRef = door.fields().get("target").unwrap();
        let there = pack.level_by_id(target.level().unwrap()).unwrap();
        assert_eq!(
            target.in_level(&there).unwrap().fields().get::<EntityRef>("target").unwrap().id(),
            door.id()
        );
    }
}

#[test]
fn definitions_are_found_by_name() {
    let pack = example_pack();
    let all = pack.definitions();
    let terrain = all.tileset("Terrain").unwrap();
    assert_eq!(
        (terrain.image(), terrain.tile(12).unwrap().custom_data()),
        (Some("art/terrain.png"), Some("damage=1"))
    );
    assert_eq!(all.layer("Collisions").unwrap().value_named("water").unwrap().value, 4);
    assert_eq!(all.entity("Door").unwrap().size(), Vec2::new(16.0, 32.0));
    let items = all.enumeration("Item").unwrap();
    assert_eq!(
        items.values().map(|item| item.name).collect::<Vec<_>>(),
        ["Key", "Potion", "Sword", "Gem"]
    );
    assert!(all.sprite(items.value("Gem").unwrap().tile.unwrap()).unwrap().whole().is_some());
    assert!(all.entity("Terrain").is_none());
}

#[test]
fn a_pack_that_is_not_beside_the_program_is_reported_by_its_path() {
    let error = levelpack::typed::beside_executable("gone.lpk").err().unwrap();
    let path = std::env::current_exe().unwrap().with_file_name("gone.lpk");
    assert_eq!(error.to_string(), format!("cannot read the pack: {} is missing", path.display()));
}
