//! A frame in which 100 cells change, against respawning the level with bevy_ecs_ldtk.
//!
//! Our frame has the edits, the editor's rules, the meshes and avian's colliders. Avian's simulation
//! runs on neither side. The peer makes no colliders.

use std::time::Duration;

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::{LdtkPlugin, LevelIid, Respawn};
use bevy_levelpack::prelude::*;
use levelpack::Cell;

use crate::sample::{LAYER, PACK, Sample, ask_the_peer, peer_has_spawned};
use crate::{Row, medians, milliseconds, new_app, run_until, timed};

const RUNS: usize = 101;
const SIDE: i32 = 10;

pub fn row(sample: &Sample) -> Row {
    let pack = levelpack::Pack::read(sample.pack_folder.path().join(PACK)).expect("the pack opens");
    let tiles =
        |level: &levelpack::Level| level.layers().map(|it| it.tiles().count()).sum::<usize>();
    let level = pack.levels().flatten().max_by_key(tiles).expect("the sample has levels");

    let mut ours = new_app(sample.pack_folder.path(), |app| app.add_plugins(LevelpackPlugin));
    let handle = ours.world().resource::<AssetServer>().load(PACK);
    ours.world_mut().spawn(Levels::one(handle, level.id()));
    run_until(&mut ours, |world| only::<LevelNode>(world).is_some());
    let mut peer = new_app(&sample.project_folder, |app| app.add_plugins(LdtkPlugin));
    ask_the_peer(peer.world_mut(), &[level.id_text().to_owned()]);
    run_until(&mut peer, peer_has_spawned(1));

    let [ours, peers] = medians(RUNS, || [edit(&mut ours), respawn(&mut peer)]);
    Row {
        key: "set-tile",
        ours: milliseconds(ours),
        other: ("bevy_ecs_ldtk", milliseconds(peers)),
        ratio: format!("{:.1}x faster", peers / ours),
        goal: "at least 10x",
        is_met: peers >= ours * 10.0,
    }
}

/// Turns each wall of a block in the level's middle into air, and each other cell into wall.
fn edit(app: &mut App) -> Duration {
    let entity = only::<LevelNode>(app.world_mut()).expect("the level is spawned");
    let level = app.world().get::<LevelNode>(entity).expect("it is a level").get();
    let layer = level.layer(LAYER).expect("the sample has the layer");
    let ([x, y], grid) = (
        layer.cells().map(|it| (it.cast_signed() - SIDE) / 2),
        layer.grid().expect("it has a grid"),
    );
    let cells = (0..SIDE * SIDE).map(|at| Cell::new(x + at % SIDE, y + at / SIDE));
    let edits: Vec<_> =
        cells.map(|cell| (cell, Edit::Value((grid.get(cell) == 0).into()))).collect();
    let before = colliders(app.world_mut());
    let time = timed(|| {
        let mut level = app.world_mut().get_mut::<LevelNode>(entity).expect("it is a level");
        level.get_mut().edit_cells(LAYER, edits).expect("the cells are in the layer");
        app.update();
    });
    assert_ne!(colliders(app.world_mut()), before, "the colliders did not follow");
    time
}

fn respawn(app: &mut App) -> Duration {
    let level = only::<LevelIid>(app.world_mut()).expect("the level is spawned");
    app.world_mut().entity_mut(level).insert(Respawn);
    run_until(app, peer_has_spawned(1))
}

fn colliders(world: &mut World) -> Vec<Entity> {
    world.query_filtered::<Entity, With<avian2d::prelude::Collider>>().iter(world).collect()
}

fn only<C: Component>(world: &mut World) -> Option<Entity> {
    world.query_filtered::<Entity, With<C>>().single(world).ok()
}
