//! Levels from the other editors, where they differ from LDtk's.

use bevy::prelude::*;
use bevy_levelpack::CollisionNode;
use bevy_levelpack::prelude::*;
use serde_json::{Value, json};

use crate::support::{Game, pack, tiled, tiles};

/// A room that is four cells wide, with blocks in the first two of its bottom row.
fn studio(height: u32, properties: &[(&str, &str)]) -> LevelPack {
    let properties: Value =
        properties.iter().map(|(key, value)| json!({"key": key, "value": value})).collect();
    let blocks = [0, 1].map(|x| json!({"x": x, "y": 0, "shape": 0, "material": "terrain"}));
    let objects = json!([
        {"id": "lift", "definition": "Moving Lift", "x": 2, "y": 0, "properties": properties},
        {"id": "stop", "definition": "Marker", "x": 3, "y": 0},
    ]);
    let room = json!({"id": "r", "name": "Hall", "width": 4, "height": height, "foreground": blocks, "objects": objects});
    let map = json!({"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": [room]});
    pack(&[("a.map.json", &map.to_string())])
}

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct MovingLift {
    max_speed: f32,
    count: u8,
    r#loop: bool,
    tint: Srgba,
    target: Option<Entity>,
}

const LIFT: &str = "Hall/Entities/Moving Lift";

#[test]
fn text_fills_fields_of_any_type_and_a_deleted_property_gives_the_default() {
    let written = [
        ("max speed", "4.5"),
        ("count", "3"),
        ("loop", "True"),
        ("tint", "#FF000080"),
        ("target", "stop"),
    ];
    let mut game = Game::new();
    game.register_type::<MovingLift>();
    let mut game = game.start(studio(3, &written), Levels::world);
    let (tint, target) = (Srgba::rgba_u8(255, 0, 0, 128), Some(game.at("Hall/Entities/Marker")));
    let expected = MovingLift { max_speed: 4.5, count: 3, r#loop: true, tint, target };
    assert_eq!(game.get::<MovingLift>(game.at(LIFT)), &expected);

    game.reload(studio(3, &written[1..]));
    assert_eq!(game.get::<MovingLift>(game.at(LIFT)), &MovingLift { max_speed: 0.0, ..expected });
}

#[test]
fn a_room_that_grows_upwards_keeps_its_holes_and_its_entities_in_place() {
    let mut game = Game::new().start(studio(3, &[]), Levels::world);
    let lift = game.at(LIFT);
    game.get_mut::<Transform>(lift).translation.x += 5.0;
    game.edit("ForegroundTiles", vec2(8.0, 8.0), Edit::Value(0));
    game.reload(studio(5, &[]));
    assert_eq!(game.position(lift), vec2(45.0, 8.0));
    let values =
        [8.0, 24.0].map(|x| game.lookup(|it| it.grid_value("ForegroundTiles", vec2(x, 8.0))));
    assert_eq!(values, [0, 1]);
    assert_eq!(game.quads(game.at("Hall/ForegroundTiles")), [Rect::new(16.0, 0.0, 32.0, 16.0)]);
}

#[test]
fn tiles_are_found_and_removed_in_shifted_layers_that_share_a_name() {
    let layers = tiles(r#"offsetx="16""#, "1,2") + &tiles(r#"offsetx="16""#, "0,7");
    let mut game = Game::new().start(pack(&[("a.tmx", &tiled("", &layers))]), Levels::world);
    let ids = |game: &mut Game| {
        [8.0, 24.0, 40.0]
            .map(|x| game.lookup(|it| it.tile_at("Tiles", vec2(x, -8.0)).map(|tile| tile.id())))
    };
    assert_eq!(ids(&mut game), [None, Some(0), Some(6)]);
    game.edit("Tiles", vec2(40.0, -8.0), Edit::Hide);
    assert_eq!(ids(&mut game), [None, Some(0), None]);
    let layers = game.children(game.at("a")).into_iter();
    let quads: Vec<_> = layers.flat_map(|layer| game.quads(layer)).collect();
    assert_eq!(quads, [Rect::new(16.0, -16.0, 32.0, 0.0)]);
}

#[test]
fn a_separate_diamond_goes_with_its_cell() {
    let map = tiled(r#"orientation="isometric""#, &tiles("", "1,1"));
    let files = [("a.tmx", &*map), ("levelpack.toml", "[collision.Tiles]\nseparate = [0]")];
    let mut game = Game::new().start(pack(&files), Levels::world);
    assert_eq!(game.all::<CollisionNode>().len(), 2);
    game.edit("Tiles", vec2(8.0, -8.0), Edit::Hide);
    let [left] = game.all::<CollisionNode>()[..] else { panic!("one is left") };
    assert_eq!(game.position(left), vec2(16.0, -16.0));
    #[cfg(feature = "avian")]
    {
        let collider = game.get::<avian2d::prelude::Collider>(left);
        let holds = |point| collider.contains_point(Vec2::ZERO, 0.0, point);
        assert_eq!([vec2(7.0, 0.0), vec2(7.0, 7.0)].map(holds), [true, false]);
    }
}
