//! This plugin beside bevy_ecs_ldtk and bevy_ecs_tiled. It fails if a row is short of its goal.
//!
//! Each side runs in an app that is the same but for the plugin. There is no renderer. We build our
//! meshes in the time that is measured, and the peers leave theirs to their renderer.
//!
//! `cargo bench --bench scoreboard -- spawn` runs the rows whose key holds `spawn`.

mod frame;
mod sample;
mod set_tile;
mod spawn;

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bevy::image::{CompressedImageFormats, ImageLoader, TextureAtlasPlugin};
use bevy::prelude::*;

use sample::Sample;

struct Row {
    key: &'static str,
    ours: String,
    /// What ours is compared with, and its figure.
    other: (&'static str, String),
    ratio: String,
    goal: &'static str,
    is_met: bool,
}

fn main() -> ExitCode {
    let filters: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let wants = |key: &str| filters.is_empty() || filters.iter().any(|it| key.contains(&**it));
    let Some(sample) = Sample::compile() else {
        eprintln!("the scoreboard needs ../shared/{}/{}", sample::FOLDER, sample::PROJECT);
        return ExitCode::FAILURE;
    };
    let measures: [(&str, &dyn Fn() -> Row); 6] = [
        ("spawn-one", &|| spawn::time(&sample, "spawn-one", 1)),
        ("spawn-all", &|| spawn::time(&sample, "spawn-all", sample.level_ids.len())),
        ("entities", &|| spawn::entities(&sample)),
        ("frame", &frame::beside_the_peer),
        ("frame-scale", &frame::at_scale),
        ("set-tile", &|| set_tile::row(&sample)),
    ];
    let mut are_all_met = true;
    for (_, measure) in measures.into_iter().filter(|(key, _)| wants(key)) {
        let Row { key, ours, other: (name, figure), ratio, goal, is_met } = measure();
        let verdict = if is_met { "met" } else { "SHORT" };
        println!("{key:<11} {ours:>9}  {name:<14} {figure:>9}  {ratio:>13}  {goal:<12}  {verdict}");
        are_all_met &= is_met;
    }
    if are_all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The median milliseconds of two sides. They take turns, so that a busy moment slows both.
fn medians(runs: usize, mut both: impl FnMut() -> [Duration; 2]) -> [f64; 2] {
    let all: Vec<_> = (0..runs).map(|_| both()).collect();
    [0, 1].map(|side| {
        let mut times: Vec<_> = all.iter().map(|pair| pair[side]).collect();
        times.sort_unstable();
        times[runs / 2].as_secs_f64() * 1e3
    })
}

fn milliseconds(time: f64) -> String {
    format!("{time:.*} ms", if time < 1.0 { 3 } else { 2 })
}

fn new_app(folder: &Path, add_plugins: impl FnOnce(&mut App) -> &mut App) -> App {
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..default() };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, assets))
        .add_plugins((ImagePlugin::default(), TextureAtlasPlugin))
        .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    add_plugins(&mut app).finish();
    // The first frames build Bevy's schedules, which is no part of any row.
    (0..3).for_each(|_| app.update());
    app
}

/// Runs frames until something has happened, and says how long that took.
fn run_until(app: &mut App, mut is_ready: impl FnMut(&mut World) -> bool) -> Duration {
    let started = Instant::now();
    while !is_ready(app.world_mut()) {
        assert!(started.elapsed() < Duration::from_secs(120), "the levels never spawned");
        app.update();
        // A real frame waits for the screen, and leaves the core to the loading threads.
        std::thread::yield_now();
    }
    started.elapsed()
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn quads(app: &App) -> usize {
    app.world().resource::<Assets<Mesh>>().iter().map(|(_, mesh)| mesh.count_vertices() / 4).sum()
}
