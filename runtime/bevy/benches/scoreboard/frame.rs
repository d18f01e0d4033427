//! A steady frame with an isometric map, a tenth of whose cells play one animation.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ecs_tiled::prelude::{AnimatedTile, TiledMap, TiledPlugin};
use bevy_levelpack::{LevelNode, LevelPack, LevelpackPlugin, Levels};
use levelpack_compiler::Compiler;
use tempfile::TempDir;

use crate::{Row, medians, milliseconds, new_app, quads, run_until, timed};

const SIDE: usize = 256;
const FRAMES: usize = 601;
const MAP: &str = "map.tmx";

pub fn beside_the_peer() -> Row {
    let folder = write_map(SIDE);
    let [ours, peers] = frame_times([ours(folder.path(), SIDE), peers(folder.path())]);
    Row {
        key: "frame",
        ours: milliseconds(ours),
        other: ("bevy_ecs_tiled", milliseconds(peers)),
        ratio: format!("{:.2}x as long", ours / peers),
        goal: "at most 0.5x",
        is_met: ours * 2.0 <= peers,
    }
}

pub fn at_scale() -> Row {
    let [large, small] =
        frame_times([SIDE * 4, SIDE].map(|side| ours(write_map(side).path(), side)));
    Row {
        key: "frame-scale",
        ours: milliseconds(large),
        other: ("1/16 the cells", milliseconds(small)),
        ratio: format!("{:.2}x as long", large / small),
        goal: "at most 2x",
        is_met: large <= small * 2.0,
    }
}

fn frame_times(mut apps: [App; 2]) -> [f64; 2] {
    for app in &mut apps {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        (0..10).for_each(|_| app.update());
    }
    medians(FRAMES, || apps.each_mut().map(|app| timed(|| app.update())))
}

fn ours(folder: &Path, side: usize) -> App {
    let compiled = Compiler::new(folder.join(MAP)).compile().expect("the map compiles");
    let pack = compiled.open().and_then(LevelPack::new).expect("the pack opens");
    let mut app = new_app(folder, |app| app.add_plugins(LevelpackPlugin));
    let pack = app.world_mut().resource_mut::<Assets<LevelPack>>().add(pack);
    app.world_mut().spawn(Levels::world(pack));
    run_until(&mut app, has::<LevelNode>);
    assert!(quads(&app) >= side * side, "only {} quads were made", quads(&app));
    app
}

fn peers(folder: &Path) -> App {
    let mut app = new_app(folder, |app| app.add_plugins(TiledPlugin::default()));
    let map = app.world().resource::<AssetServer>().load(MAP);
    app.world_mut().spawn(TiledMap(map));
    run_until(&mut app, has::<AnimatedTile>);
    app
}

fn has<C: Component>(world: &mut World) -> bool {
    world.query::<&C>().iter(world).next().is_some()
}

/// The tiles are twice as tall as their cells, so each overlaps its neighbours.
fn write_map(side: usize) -> TempDir {
    let gid = |cell: usize| if cell % 10 == 3 { "5" } else { ["1", "2", "3"][cell % 3] };
    let cells = (0..side * side).map(gid).collect::<Vec<_>>().join(",");
    let frames = (4..8).map(|id| format!(r#"<frame tileid="{id}" duration="120"/>"#));
    let frames: String = frames.collect();
    let map = format!(
        r#"<map version="1.10" orientation="isometric" width="{side}" height="{side}" tilewidth="32" tileheight="16">
        <tileset firstgid="1" name="terrain" tilewidth="32" tileheight="32" tilecount="64" columns="8">
        <image source="terrain.png" width="256" height="256"/>
        <tile id="4"><animation>{frames}</animation></tile></tileset>
        <layer id="1" name="Ground" width="{side}" height="{side}"><data encoding="csv">{cells}</data></layer>
        </map>"#
    );
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let art = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/world/art/terrain.png");
    std::fs::copy(art, folder.path().join("terrain.png")).expect("the example has its art");
    std::fs::write(folder.path().join(MAP), map).expect("it has room");
    folder
}
