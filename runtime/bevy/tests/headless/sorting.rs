//! Walking behind things.

use bevy::prelude::*;
use bevy_levelpack::prelude::*;

use crate::support::{Game, Project, pack, tiled_with, tiles};

/// A tree stands on y = 48, and its crown is the cell above. A bush stands on 16, and a well on 40.
fn wood(settings: &str) -> LevelPack {
    let tall = r#"<tile id="0" type="Tree"/><tile id="16" type="Tree"/>"#;
    let things = r#"<objectgroup name="Things"><object id="1" type="Well" gid="3" x="0" y="40" width="16" height="16"/></objectgroup>"#;
    let roof = r#"<layer name="Roof"><data encoding="csv">4,0,0,0,0,0</data></layer>"#;
    let map =
        tiled_with(r#"width="2" height="3""#, tall, &(tiles("", "0,2,1,0,17,0") + things + roof));
    let settings = format!("{settings}\n[layers.Tiles]\ny_sort = true\ntall = ['Tree']");
    pack(&[("a.tmx", &map), ("levelpack.toml", &settings)])
}

fn z(game: &Game, entity: Entity) -> f32 {
    game.get::<GlobalTransform>(entity).translation().z
}

/// The z of the mesh that draws a point of a layer.
fn z_at(game: &Game, layer: &str, point: Vec2) -> f32 {
    let holds = |&mesh: &Entity| game.quads_of(mesh).iter().any(|quad| quad.contains(point));
    z(game, game.children(game.at(layer)).into_iter().find(holds).unwrap())
}

/// Whether an entity is in front of the bush, the well, the tree's crown, its trunk and the roof.
fn is_before(game: &Game, entity: Entity) -> [bool; 5] {
    let [bush, crown, trunk] =
        [vec2(24.0, -8.0), vec2(8.0, -24.0), vec2(8.0, -40.0)].map(|it| z_at(game, "a/Tiles", it));
    let roof = z_at(game, "a/Roof", vec2(8.0, -8.0));
    [bush, game.z("a/Things/Well"), crown, trunk, roof].map(|other| z(game, entity) > other)
}

fn walk_to(game: &mut Game, entity: Entity, y: f32) -> [bool; 5] {
    game.get_mut::<Transform>(entity).translation.y = y;
    game.update();
    is_before(game, entity)
}

#[test]
fn a_games_sprite_is_sorted_by_its_feet_in_the_frame_that_it_moves() {
    let mut game = Game::new().start(wood(""), Levels::world);
    let hero = game.world_mut().spawn(YSorted::with_feet_at(-8.0)).id();
    for _ in 0..2 {
        assert_eq!(walk_to(&mut game, hero, -7.5), [false; 5]);
        assert_eq!(walk_to(&mut game, hero, -8.5), [true, false, false, false, false]);
        assert_eq!(walk_to(&mut game, hero, -39.5), [true, true, false, false, false]);
        assert_eq!(walk_to(&mut game, hero, -40.0), [true, true, true, true, false]);
        assert_eq!(walk_to(&mut game, hero, -9000.0), [true, true, true, true, false]);
        game.reload(wood("filter = 'smooth'"));
    }
}

#[test]
fn the_editors_entities_and_new_tiles_are_sorted_too() {
    let mut game = Game::new().start(wood(""), Levels::world);
    let well = game.at("a/Things/Well");
    assert_eq!(is_before(&game, well), [true, false, false, false, false]);
    assert_eq!(walk_to(&mut game, well, -49.0), [true, false, true, true, false]);
    walk_to(&mut game, well, -30.0);
    game.edit("Tiles", vec2(24.0, -24.0), Edit::Tile(5.into()));
    assert!(z_at(&game, "a/Tiles", vec2(24.0, -24.0)) > z(&game, well));
}

#[test]
fn a_z_that_the_game_registers_is_left_alone() {
    let mut game = Game::new();
    game.register_entity("Well", |well, _| {
        well.get_mut::<Transform>().unwrap().translation.z = 40.0
    });
    let game = game.start(wood(""), Levels::world);
    assert_eq!(game.get::<Transform>(game.at("a/Things/Well")).translation.z, 40.0);
}

#[test]
fn a_roaming_entity_sorts_with_the_things_of_every_room() {
    let mut game = Game::new();
    game.register_entity_bundle::<Roaming>("Player");
    let sorted = Project::default().settings("[layers.Entities]\ny_sort = true").pack();
    let mut game = game.start(sorted, Levels::world);
    let (player, door) = (game.at("Player"), game.at("Cave/Entities/Door"));
    for (above, is_in_front) in [(0.5, false), (-0.5, true)] {
        let place = game.position(door) + Vec2::Y * above;
        game.get_mut::<Transform>(player).translation = place.extend(0.0);
        game.update();
        assert_eq!(z(&game, player) > z(&game, door), is_in_front);
    }
}
