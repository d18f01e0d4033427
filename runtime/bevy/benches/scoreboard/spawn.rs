//! A new app, from `AssetServer::load` to the end of the frame in which the levels are in place and
//! their textures are in memory.

use std::time::Duration;

use bevy::prelude::*;
use bevy_ecs_ldtk::LdtkPlugin;
use bevy_levelpack::{Depth, LevelSpawned, LevelpackPlugin, Levels};

use crate::sample::{PACK, Sample, ask_the_peer, peer_has_spawned};
use crate::{Row, medians, milliseconds, new_app, quads, run_until, timed};

const RUNS: usize = 21;
const TILES_OF_ONE: usize = 676;
const TILES_OF_ALL: usize = 25_958;

struct Run {
    time: Duration,
    entities: usize,
}

pub fn time(sample: &Sample, key: &'static str, levels: usize) -> Row {
    let [ours, peers] = medians(RUNS, || [ours(sample, levels).time, peers(sample, levels).time]);
    Row {
        key,
        ours: milliseconds(ours),
        other: ("bevy_ecs_ldtk", milliseconds(peers)),
        ratio: format!("{:.1}x faster", peers / ours),
        goal: "at least 10x",
        is_met: peers >= ours * 10.0,
    }
}

pub fn entities(sample: &Sample) -> Row {
    let all = sample.level_ids.len();
    let (ours, peers) = (ours(sample, all).entities, peers(sample, all).entities);
    Row {
        key: "entities",
        ours: ours.to_string(),
        other: ("bevy_ecs_ldtk", peers.to_string()),
        ratio: format!("{:.2}%", ours as f64 / peers as f64 * 100.0),
        goal: "at most 2%",
        is_met: ours * 50 <= peers,
    }
}

fn ours(sample: &Sample, levels: usize) -> Run {
    let mut app = new_app(sample.pack_folder.path(), |app| app.add_plugins(LevelpackPlugin));
    let request = |world: &mut World| {
        let pack = world.resource::<AssetServer>().load(PACK);
        world.spawn(if levels == 1 {
            Levels::one(pack, "Entrance")
        } else {
            Levels::world(pack).at_depth(Depth::All)
        });
    };
    let mut spawned = 0;
    let run = measure(&mut app, request, |world| {
        spawned += world.resource_mut::<Messages<LevelSpawned>>().drain().count();
        spawned == levels
    });
    let least = if levels == 1 { TILES_OF_ONE } else { TILES_OF_ALL };
    assert!(quads(&app) >= least, "only {} quads were made", quads(&app));
    run
}

fn peers(sample: &Sample, levels: usize) -> Run {
    let mut app = new_app(&sample.project_folder, |app| app.add_plugins(LdtkPlugin));
    let request = |world: &mut World| ask_the_peer(world, &sample.level_ids[..levels]);
    measure(&mut app, request, peer_has_spawned(levels))
}

fn measure(
    app: &mut App,
    request: impl FnOnce(&mut World),
    is_ready: impl FnMut(&mut World) -> bool,
) -> Run {
    let count = |app: &App| app.world().entities().count_spawned() as usize;
    let before = count(app);
    let time = timed(|| request(app.world_mut())) + run_until(app, is_ready);
    Run { time, entities: count(app) - before }
}
