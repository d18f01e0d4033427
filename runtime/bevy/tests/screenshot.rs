//! Compares what Bevy draws in a window with `levelpack render`.
//!
//! It needs a display, a Vulkan driver, and the command: `LEVELPACK`, or else the workspace's debug
//! build. With no screen, `xvfb-run cargo test --test screenshot` runs it on Mesa's software renderer.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs};

use bevy::camera::CompositingSpace;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowResolution;
use bevy::winit::{WinitPlugin, WinitSettings};
use bevy_levelpack::{LevelpackPlugin, Levels};
use image::RgbaImage;

const SIZE: [u32; 2] = [480, 270];
const TOLERANCE: u8 = 2;
/// The water, and the glow around torches.
const TRANSLUCENT_LAYERS: [&str; 2] = ["Water", "Decor"];
/// Pipelines compile in the background, so the first frames are empty.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug)]
struct Shot {
    /// In world pixels, y down.
    camera: [i32; 2],
    milliseconds: u64,
    /// Whether the camera blends as the editor does. Otherwise it is Bevy's default in every way.
    blends_in_srgb: bool,
}

/// Parallax puts each layer of these on whole pixels, so no sample falls between two texels.
const SHOTS: [Shot; 6] = [
    Shot { camera: [280, 202], milliseconds: 0, blends_in_srgb: false },
    Shot { camera: [1000, 232], milliseconds: 1250, blends_in_srgb: false },
    Shot { camera: [300, 632], milliseconds: 2000, blends_in_srgb: false },
    Shot { camera: [1670, 162], milliseconds: 2500, blends_in_srgb: false },
    Shot { camera: [1280, 242], milliseconds: 3250, blends_in_srgb: true },
    Shot { camera: [300, 632], milliseconds: 3500, blends_in_srgb: true },
];

#[derive(Resource)]
struct Session {
    /// What is still to be seen, last first.
    expected: Vec<(Shot, RgbaImage)>,
    deadline: Instant,
    verdicts: mpsc::Sender<Result<String, String>>,
}

#[test]
fn a_window_shows_what_the_command_renders() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let command = env::var_os("LEVELPACK");
    let command = command.map_or(repository.join("target/debug/levelpack"), PathBuf::from);
    let needs = [(env::var_os("DISPLAY").is_some(), "a display"), (command.exists(), "levelpack")];
    if let Some((_, missing)) = needs.iter().find(|(is_there, _)| !is_there) {
        assert!(env::var_os("CI").is_none(), "{missing} is missing, and CI is set");
        // Not `eprintln!`, whose output the harness hides.
        let _ = writeln!(std::io::stderr(), "skipped the screenshots: {missing} is missing");
        return;
    }
    fs::create_dir_all(scratch()).unwrap();
    let project = repository.join("examples/world/world.ldtk");
    run(Command::new(&command).arg("build").arg(project).args(["-o", "world.lpk"]));
    let expected = SHOTS.iter().rev().map(|&shot| (shot, expected(&command, shot))).collect();

    let (verdicts, received) = mpsc::channel();
    show(Session { expected, deadline: Instant::now() + PATIENCE, verdicts });
    let verdicts: Result<Vec<_>, _> = received.try_iter().collect();
    println!("{verdicts:#?}");
    assert_eq!(verdicts.unwrap().len(), SHOTS.len());
}

/// Kept after the test, for the pictures of a mismatch.
fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots")
}

fn run(command: &mut Command) {
    let output = command.current_dir(scratch()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// The command's picture, transparent wherever Bevy is allowed to differ.
fn expected(command: &Path, shot: Shot) -> RgbaImage {
    let render = |more: &[&str]| {
        let ([x, y], [width, height]) = (shot.camera, SIZE);
        let seconds = shot.milliseconds as f64 / 1000.0;
        let view = format!("--camera {x},{y} --view {width}x{height} --time {seconds}");
        let arguments = ["render", "world.lpk", "--world", "-o", "rendered.png"];
        run(Command::new(command).args(arguments).args(view.split(' ')).args(more));
        image::open(scratch().join("rendered.png")).unwrap().into_rgba8()
    };
    let mut picture = render(&[]);
    for layer in TRANSLUCENT_LAYERS.into_iter().filter(|_| !shot.blends_in_srgb) {
        let translucent = render(&["--layer", layer]);
        let both = picture.pixels_mut().zip(translucent.pixels());
        both.filter(|(_, over)| (1..255).contains(&over[3])).for_each(|(pixel, _)| pixel[3] = 0);
    }
    picture
}

fn show(session: Session) {
    let resolution = WindowResolution::new(SIZE[0], SIZE[1]).with_scale_factor_override(1.0);
    let window = Some(Window { resolution, ..default() });
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: window, ..default() })
        .set(WinitPlugin { run_on_any_thread: true })
        .set(AssetPlugin { file_path: scratch().display().to_string(), ..default() });
    let pack = levelpack::Pack::read(scratch().join("world.lpk")).unwrap();
    let between_levels = pack.index().unwrap().worlds().next().unwrap().color();
    App::new()
        .add_plugins((plugins, LevelpackPlugin))
        .insert_resource(WinitSettings::continuous())
        .insert_resource(ClearColor(bevy_levelpack::ToBevy::to_bevy(between_levels)))
        .insert_resource(session)
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands.spawn(Camera2d);
            commands.spawn(Levels::world(assets.load("world.lpk")));
        })
        .add_systems(Update, pose)
        .run();
}

fn pose(
    session: Res<Session>,
    camera: Single<Entity, With<Camera2d>>,
    time: Res<Time>,
    pending: Query<(), With<Screenshot>>,
    mut commands: Commands,
) {
    let Some(&(shot, _)) = session.expected.last() else {
        commands.write_message(AppExit::Success);
        return;
    };
    let left = Duration::from_millis(shot.milliseconds).saturating_sub(time.elapsed());
    commands.insert_resource(TimeUpdateStrategy::ManualDuration(left));
    let [x, y] = shot.camera.map(|at| at as f32);
    commands.entity(*camera).insert(Transform::from_xyz(x, -y, 0.0));
    if shot.blends_in_srgb {
        commands.entity(*camera).insert_if_new(CompositingSpace::Srgb);
    }
    if left.is_zero() && pending.is_empty() {
        commands.spawn(Screenshot::primary_window()).observe(compare);
    }
}

fn compare(captured: On<ScreenshotCaptured>, mut session: ResMut<Session>) {
    let Some((shot, expected)) = session.expected.last() else { return };
    let seen = captured.image.clone().try_into_dynamic().unwrap().into_rgb8();
    let opaque = expected.pixels().zip(seen.pixels()).filter(|(wanted, _)| wanted[3] > 0);
    let errors: Vec<u8> =
        opaque.map(|(a, b)| (0..3).fold(0, |most, at| a[at].abs_diff(b[at]).max(most))).collect();
    let wrong = errors.iter().filter(|&&error| error > TOLERANCE).count();
    let (count, worst) = (errors.len(), errors.iter().max().unwrap());
    let summary = format!("{shot:?}: {wrong} of {count} pixels differ, by at most {worst}");
    let verdict = if wrong == 0 {
        Ok(summary)
    } else if Instant::now() > session.deadline {
        let name = |kind: &str| scratch().join(format!("{}-{kind}.png", shot.milliseconds));
        seen.save(name("seen")).and(expected.save(name("expected"))).unwrap();
        Err(format!("{summary}; see {}", name("seen").display()))
    } else {
        return;
    };
    session.verdicts.send(verdict).unwrap();
    session.expected.pop();
}
