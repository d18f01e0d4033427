//! Tiles and values that change in play.

use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy_levelpack::prelude::*;
use levelpack::Cell;

use crate::support::{Game, Project, example, log};

const CRATE: Vec2 = vec2(776.0, -120.0);
const WHOLE: (usize, bool, u32, usize) = (507, true, 6, 6);
const BROKEN: (usize, bool, u32, usize) = (506, false, 0, 5);

/// The layer's quads, whether one is the crate's, the crate's value, and the level's colliders.
fn state(game: &mut Game) -> (usize, bool, u32, usize) {
    let quads = game.quads(game.at("Meadow/Collisions"));
    let is_drawn = quads.iter().any(|quad| quad.contains(CRATE));
    let value = game.lookup(|lookup| lookup.grid_value("Collisions", CRATE));
    (quads.len(), is_drawn, value, game.children(game.at("Meadow/Collision")).len())
}

/// A layer's quads by their places, and each stack from the back. Each has a corner of its picture.
fn picture(game: &Game, layer: Entity) -> Vec<(Rect, [f32; 2])> {
    let (mut meshes, mut quads) = (game.children(layer), Vec::new());
    let z = |&mesh: &Entity| game.get::<Transform>(mesh).translation.z;
    meshes.sort_by(|a, b| z(a).total_cmp(&z(b)));
    for mesh in meshes {
        let uvs = game.mesh(mesh).attribute(Mesh::ATTRIBUTE_UV_0);
        let Some(VertexAttributeValues::Float32x2(uvs)) = uvs else { panic!("no UVs") };
        quads.extend(game.quads_of(mesh).into_iter().zip(uvs.iter().copied().step_by(4)));
    }
    quads.sort_by_key(|(rect, _)| rect.min.as_ivec2().to_array());
    quads
}

fn leave_and_return(game: &mut Game) {
    game.change(|levels| levels.level = "Cave".into());
    game.change(|levels| levels.level = "Meadow".into());
}

#[test]
fn an_emptied_cell_loses_its_tile_value_and_shape_in_that_frame() {
    let mut game = Game::meadow(example());
    assert_eq!(state(&mut game), WHOLE);
    game.edit("Collisions", vec2(-50.0, 0.0), Edit::Value(0));
    game.edit("Unknown", CRATE, Edit::Value(0));
    assert_eq!(game.messages::<CellsChanged>(), []);
    game.edit("Collisions", CRATE, Edit::Value(0));
    assert_eq!(state(&mut game), BROKEN);
    let [changed] = &game.messages::<CellsChanged>()[..] else { panic!("not one layer") };
    assert_eq!(
        (changed.entity, &changed.cells[..]),
        (game.at("Meadow/Collisions"), &[Cell::new(48, 7)][..])
    );
    game.edit("Collisions", CRATE, Edit::Undo);
    assert_eq!(state(&mut game), WHOLE);
}

#[test]
fn edits_survive_a_reload_but_not_a_respawn() {
    let mut game = Game::meadow(example());
    game.edit("Collisions", CRATE, Edit::Value(0));
    game.reload(Project::default().settings("filter = 'smooth'").pack());
    assert_eq!(state(&mut game), BROKEN);
    let meadow = game.at("Meadow");
    game.world_mut().despawn(meadow);
    game.update();
    assert_eq!(state(&mut game), WHOLE);
}

#[test]
fn kept_edits_outlive_their_level_and_load_in_another_run() {
    let mut game = Game::meadow(example());
    let root = game.root;
    game.world_mut().entity_mut(root).insert(KeptEdits::default());
    game.edit("Collisions", CRATE, Edit::Value(0));
    leave_and_return(&mut game);
    assert_eq!(state(&mut game), BROKEN);

    let mut next = Game::new().start(example(), |pack| Levels::one(pack, "Cave"));
    let (root, mut saved) = (next.root, game.get::<KeptEdits>(root).clone());
    next.world_mut().entity_mut(root).insert(saved.clone());
    leave_and_return(&mut next);
    assert_eq!(state(&mut next), BROKEN);

    saved.values_mut().for_each(|bytes| bytes[14] ^= 1);
    next.world_mut().entity_mut(root).insert(saved);
    leave_and_return(&mut next);
    assert_eq!(state(&mut next), WHOLE);
    assert_eq!(log::count("\"Meadow\" loses its edits: the saved edits are damaged"), 1);
}

#[test]
fn tiles_are_set_swapped_hidden_and_restored_and_other_layers_keep_their_meshes() {
    let mut game = Game::meadow(example());
    let walls = game.children(game.at("Meadow/Walls"))[0];
    let walls_mesh = game.get::<Mesh2d>(walls).clone();
    let spot = vec2(8.0, -8.0);
    let mut after = |edit| {
        game.edit("Decor", spot, edit);
        let quads = game.quads(game.at("Meadow/Decor"));
        let id = game.lookup(|lookup| lookup.tile_at("Decor", spot).map(|tile| tile.id()));
        (id, quads.contains(&Rect::from_center_size(spot, Vec2::splat(16.0))))
    };
    assert_eq!(after(Edit::Tile(5.into())), (Some(5), true));
    assert_eq!(after(Edit::Swap(7.into())), (Some(7), true));
    assert_eq!(after(Edit::Hide), (None, false));
    assert_eq!(after(Edit::Restore), (None, false));
    assert_eq!(after(Edit::Tile(9999.into())), (None, false));
    assert_eq!(log::count("cannot edit the layer \"Decor\": the tileset has no tile 9999"), 1);
    assert_eq!(game.get::<Mesh2d>(walls), &walls_mesh);
}

#[test]
fn a_layer_can_lose_every_tile_and_get_them_back() {
    let mut game = Game::meadow(example());
    let (meadow, walls) = (game.at("Meadow"), game.at("Meadow/Walls"));
    let (before, all) = (picture(&game, walls), [Cell::new(0, 0), Cell::new(99, 99)]);
    game.get_mut::<LevelNode>(meadow).get_mut().fill("Walls", all, |_| Edit::Hide).unwrap();
    game.update();
    assert_eq!(game.children(walls), []);
    game.get_mut::<LevelNode>(meadow).get_mut().undo_all();
    game.update();
    assert_eq!(picture(&game, walls), before);
}

#[test]
fn further_edits_make_only_the_meshes_near_them_again() {
    let mut game = Game::meadow(example());
    let (root, meadow, layer) = (game.root, game.at("Meadow"), game.at("Meadow/Collisions"));
    game.world_mut().entity_mut(root).insert(KeptEdits::default());
    let meshes = |game: &Game| {
        Vec::from_iter(game.children(layer).into_iter().map(|it| game.get::<Mesh2d>(it).id()))
    };
    game.edit("Collisions", CRATE, Edit::Value(0));
    let before = meshes(&game);
    game.edit("Collisions", CRATE, Edit::Value(1));
    let kept = meshes(&game).iter().filter(|mesh| before.contains(mesh)).count();
    assert!(kept >= 3 && kept < meshes(&game).len(), "{kept} of {}", before.len());

    // They still show what a level does that is spawned with the same edits.
    for step in 0..200 {
        let (cell, value) = (Cell::new(step * 7 % 50, step * 5 % 17), u32::from(step % 3 > 0));
        let mut level = game.get_mut::<LevelNode>(meadow);
        level.get_mut().edit("Collisions", cell, Edit::Value(value)).unwrap();
        game.update();
    }
    let edited = picture(&game, layer);
    leave_and_return(&mut game);
    assert_eq!(edited, picture(&game, game.at("Meadow/Collisions")));
}

#[test]
fn a_level_is_never_seen_without_the_edits_that_an_observer_makes() {
    let mut game = Game::new();
    game.add_observer(|_: On<LevelSpawned>, mut commands: Commands| {
        commands.queue(EditCell::new("Collisions", CRATE, Edit::Value(0)));
    });
    assert_eq!(state(&mut game.start_meadow(example())), BROKEN);
}
