//! Tiles and values that change in play.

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
    let (before, all) = (game.quads(walls), [Cell::new(0, 0), Cell::new(99, 99)]);
    game.get_mut::<LevelNode>(meadow).get_mut().fill("Walls", all, |_| Edit::Hide).unwrap();
    game.update();
    assert_eq!(game.children(walls), []);
    game.get_mut::<LevelNode>(meadow).get_mut().undo_all();
    game.update();
    assert_eq!(game.quads(walls), before);
}

#[test]
fn a_level_is_never_seen_without_the_edits_that_an_observer_makes() {
    let mut game = Game::new();
    game.add_observer(|_: On<LevelSpawned>, mut commands: Commands| {
        commands.queue(EditCell::new("Collisions", CRATE, Edit::Value(0)));
    });
    assert_eq!(state(&mut game.start_meadow(example())), BROKEN);
}
