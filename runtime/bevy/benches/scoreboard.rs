//! This plugin beside bevy_ecs_ldtk, on LDtk's GridVania sample.
//!
//! Each run makes a new app, the same but for the plugin, and times it from `AssetServer::load` to
//! the end of the frame in which the levels are in place and their textures are in memory. There is
//! no renderer. We build our meshes in that time; the peer leaves its own to its renderer.
//!
//! `cargo bench --bench scoreboard -- spawn` runs the rows whose key holds `spawn`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bevy::image::{CompressedImageFormats, ImageLoader, TextureAtlasPlugin};
use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::{LdtkPlugin, LdtkProject, LdtkWorldBundle, LevelEvent, LevelSet};
use bevy_levelpack::{LevelSpawned, LevelpackPlugin, Levels};
use levelpack_compiler::Compiler;

const PROJECT: &str = "WorldMap_GridVania_layout.ldtk";
const PACK: &str = "world.lpk";
const TILES: usize = 25_958;
const RUNS: usize = 21;

struct Sample {
    project_folder: PathBuf,
    pack_folder: tempfile::TempDir,
    level_ids: Vec<String>,
}

#[derive(Clone, Copy)]
struct Run {
    milliseconds: f64,
    entities: usize,
}

fn main() -> ExitCode {
    let filters: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let wants = |key: &str| filters.is_empty() || filters.iter().any(|it| key.contains(&**it));
    let Some(sample) = Sample::compile() else {
        eprintln!("the scoreboard needs ../shared/corpus/ldtk/samples/{PROJECT}, which is missing");
        return ExitCode::FAILURE;
    };

    let all = sample.level_ids.len();
    for (key, levels) in [("spawn-one", 1), ("spawn-all", all)] {
        if wants(key) {
            // In turns, so that a busy moment slows both sides.
            let runs = (0..RUNS).map(|_| (sample.ours(levels), sample.peers(levels)));
            let (ours, peers): (Vec<_>, Vec<_>) = runs.unzip();
            let (ours, peers) = (median_time(ours), median_time(peers));
            let figures = [ours, peers].map(|time| format!("{time:.2} ms"));
            let ratio = format!("{:.1}x faster", peers / ours);
            print_row(key, figures, &ratio, "at least 10x", peers >= ours * 10.0);
        }
    }
    if wants("entities") {
        let (ours, peers) = (sample.ours(all).entities, sample.peers(all).entities);
        let figures = [ours, peers].map(|count| count.to_string());
        let ratio = format!("{:.2}%", ours as f64 / peers as f64 * 100.0);
        print_row("entities", figures, &ratio, "at most 2%", ours * 50 <= peers);
    }
    ExitCode::SUCCESS
}

fn print_row(key: &str, [ours, peers]: [String; 2], ratio: &str, goal: &str, is_met: bool) {
    let verdict = if is_met { "met" } else { "SHORT" };
    println!("{key:<10} {ours:>9}  bevy_ecs_ldtk {peers:>9}  {ratio:>13}  {goal:<12}  {verdict}");
}

fn median_time(mut runs: Vec<Run>) -> f64 {
    runs.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
    runs[runs.len() / 2].milliseconds
}

impl Sample {
    fn compile() -> Option<Self> {
        let beside = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3)?;
        let project_folder = beside.join("shared/corpus/ldtk/samples");
        let project = Some(project_folder.join(PROJECT)).filter(|project| project.exists())?;
        let compiled = Compiler::new(project).compile().expect("the sample compiles");
        let pack_folder = tempfile::tempdir().expect("there is a temporary folder");
        std::fs::write(pack_folder.path().join(PACK), compiled.to_bytes()).expect("it has room");
        let pack = compiled.open().expect("the pack opens");
        let level_ids = pack.levels().flatten().map(|level| level.id_text().to_owned()).collect();
        Some(Self { project_folder, pack_folder, level_ids })
    }

    fn ours(&self, levels: usize) -> Run {
        let mut app = new_app(self.pack_folder.path(), LevelpackPlugin);
        let request = |world: &mut World| {
            let pack = world.resource::<AssetServer>().load(PACK);
            world.spawn(if levels == 1 {
                Levels::one(pack, "Entrance")
            } else {
                Levels::world(pack)
            });
        };
        let mut spawned = 0;
        let run = measure(&mut app, request, |world| {
            spawned += world.resource_mut::<Messages<LevelSpawned>>().drain().count();
            spawned == levels
        });
        let meshes = app.world().resource::<Assets<Mesh>>().iter();
        let quads = meshes.map(|(_, mesh)| mesh.count_vertices() / 4).sum::<usize>();
        assert!(quads >= if levels == 1 { 676 } else { TILES }, "only {quads} quads were made");
        run
    }

    fn peers(&self, levels: usize) -> Run {
        let mut app = new_app(&self.project_folder, LdtkPlugin);
        let request = |world: &mut World| {
            let project: Handle<LdtkProject> = world.resource::<AssetServer>().load(PROJECT);
            let level_set = LevelSet::from_iids(self.level_ids[..levels].iter().cloned());
            world.spawn(LdtkWorldBundle { ldtk_handle: project.into(), level_set, ..default() });
        };
        let mut spawned = 0;
        measure(&mut app, request, |world| {
            let mut events = world.resource_mut::<Messages<LevelEvent>>();
            spawned += events.drain().filter(|it| matches!(it, LevelEvent::Spawned(_))).count();
            let mut projects = world.resource::<Assets<LdtkProject>>().ids();
            let server = world.resource::<AssetServer>();
            spawned == levels && projects.all(|id| server.is_loaded_with_dependencies(id))
        })
    }
}

fn new_app(folder: &Path, plugin: impl Plugin) -> App {
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..default() };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, assets))
        .add_plugins((ImagePlugin::default(), TextureAtlasPlugin, plugin))
        .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    app.finish();
    // The first frames build Bevy's schedules, which is no part of loading a level.
    (0..3).for_each(|_| app.update());
    app
}

fn measure(
    app: &mut App,
    request: impl FnOnce(&mut World),
    mut is_ready: impl FnMut(&mut World) -> bool,
) -> Run {
    let count = |app: &App| app.world().entities().count_spawned() as usize;
    let (before, started) = (count(app), Instant::now());
    request(app.world_mut());
    while !is_ready(app.world_mut()) {
        assert!(started.elapsed() < Duration::from_secs(60), "the levels never spawned");
        app.update();
        // A real frame waits for the screen, and leaves the core to the loading threads.
        std::thread::yield_now();
    }
    Run { milliseconds: started.elapsed().as_secs_f64() * 1e3, entities: count(app) - before }
}
