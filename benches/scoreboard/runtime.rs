//! What a game waits for: opening, culling and reloading.

use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use levelpack::reload::Reloader;
use levelpack::{Camera, Level, Pack, Rect, Vec2};
use levelpack_compiler::Compiler;

use crate::inputs::{Inputs, write};
use crate::measure::{Board, Goal, median, side_by_side, time, time_to_get};

/// Builds a project beside itself, and returns the pack's path.
pub fn built(project: &Path) -> PathBuf {
    Compiler::new(project).build(None).into_result().unwrap().packs()[0]
        .output()
        .unwrap()
        .to_owned()
}

/// The name of the level with the most tiles.
pub fn largest_level(pack: &Path) -> String {
    let tiles = |level: &Level| level.layers().map(|layer| layer.tiles().count()).sum::<usize>();
    Pack::map(pack)
        .unwrap()
        .levels()
        .map(Result::unwrap)
        .max_by_key(tiles)
        .unwrap()
        .name()
        .to_owned()
}

/// From the path to a checked level, and unmapping again.
fn open_time(pack: &Path, level: &str) -> f64 {
    median(
        (0..101).map(|_| time_to_get(|| Pack::map(pack).unwrap().level(level).unwrap())).collect(),
    )
}

pub fn open(inputs: &Inputs, board: &mut Board) {
    let project = inputs.ldtk(1, false);
    let (pack, text) = (built(&project), std::fs::read_to_string(&project).unwrap());
    let level = largest_level(&pack);
    // The peer is given the text, while ours opens a file.
    let parse = || time_to_get(|| ldtk2::Ldtk::from_str(&text).unwrap());
    board.times(
        "",
        side_by_side(21, || open_time(&pack, &level), parse),
        "ldtk2",
        Goal::Faster(300.0),
    );
}

pub fn open_scale(inputs: &Inputs, board: &mut Board) {
    let [small, large] = [1, 100].map(|times| built(&inputs.ldtk(times, false)));
    let level = largest_level(&small);
    board.times(
        "at 100x",
        side_by_side(21, || open_time(&large, &level), || open_time(&small, &level)),
        "at 1x",
        Goal::AtMost(2.0),
    );
}

pub fn open_tiled(inputs: &Inputs, board: &mut Board) {
    let map = inputs.tiled(1, [256, 256], 4).join("map0.tmx");
    let pack = built(&map);
    let load = || time_to_get(|| tiled::Loader::new().load_tmx_map(&map).unwrap());
    board.times(
        "",
        side_by_side(21, || open_time(&pack, "map0"), load),
        "tiled",
        Goal::Faster(100.0),
    );
}

/// Views of 640 by 360 all over a level.
pub fn views(level: &Level) -> Vec<Rect> {
    let (mut random, size) = (fastrand::Rng::with_seed(1), Vec2::new(640.0, 360.0));
    (0..2000)
        .map(|_| Rect::at(Vec2::new(random.f32(), random.f32()) * (level.size() - size), size))
        .collect()
}

fn cull_time(level: &Level, views: &[Rect]) -> f64 {
    let ground = level.layer("Ground").unwrap();
    let seen = |view: &Rect| {
        ground
            .draws(&Camera::over(*view))
            .map(|draw| draw.quads().map(black_box).count())
            .sum::<usize>()
    };
    time(|| views.iter().map(seen).sum::<usize>()) / views.len() as f64
}

fn square_level(inputs: &Inputs, side: usize) -> Level<'static> {
    Pack::map(built(&inputs.tile_map(side))).unwrap().first_level().unwrap()
}

pub fn cull_scale(inputs: &Inputs, board: &mut Board) {
    let [large, small] =
        [1024, 64].map(|side| square_level(inputs, side)).map(|level| (views(&level), level));
    let times =
        side_by_side(41, || cull_time(&large.1, &large.0), || cull_time(&small.1, &small.0));
    board.times("at 1024x1024", times, "at 64x64", Goal::AtMost(2.0));
}

/// From the start of the editor's save until a game that polls each millisecond has the level open.
/// The median time from saving `file` until a game that follows `levelpack watch` has the new level.
/// `edited` gives the text of each save.
fn reload_time(
    project: &Path,
    pack: &Path,
    file: &Path,
    edited: impl Fn(&str, u32) -> String,
) -> f64 {
    let original = std::fs::read_to_string(file).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_levelpack"));
    command.arg("watch").arg(project).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watch = command.spawn().unwrap();
    let mut printed = BufReader::new(watch.stdout.take().unwrap());
    printed.read_line(&mut String::new()).unwrap();
    let (mut reloader, mut pack) = (Reloader::new(pack), Pack::read(pack).unwrap());
    reloader.poll(&mut pack).unwrap();
    let save = |id: u32| {
        std::thread::sleep(Duration::from_millis(400));
        let edited = edited(&original, id);
        time(|| {
            write(file, edited);
            let start = Instant::now();
            loop {
                if let Some(changes) = reloader.poll(&mut pack).unwrap() {
                    return pack.level_by_id(changes.levels[0].0).unwrap();
                }
                assert!(start.elapsed().as_secs() < 20, "the watcher missed a save");
                std::thread::sleep(Duration::from_millis(1));
            }
        })
    };
    let seconds = median((100..115).map(save).collect());
    let _ = (watch.kill(), watch.wait());
    write(file, &original);
    seconds
}

/// Replaces the number that starts at `at`.
fn with_number(text: &str, at: usize, number: u32) -> String {
    let rest = text[at..].trim_start_matches(|letter: char| letter.is_ascii_digit());
    format!("{}{number}{rest}", &text[..at])
}

pub fn reload(inputs: &Inputs, board: &mut Board) {
    let project = inputs.ldtk(1, false);
    let edited = |text: &str, id| with_number(text, text.rfind("\"t\": ").unwrap() + 5, id);
    let seconds = reload_time(&project, &project.with_extension("lpk"), &project, edited);
    board.times("", [seconds, 0.05], "allowed", Goal::AtMost(1.0));
}

pub fn reload_many(inputs: &Inputs, board: &mut Board) {
    let maps = inputs.tiled(5000, [44, 28], 2);
    let pack = maps.join(maps.file_name().unwrap()).with_extension("lpk");
    let edited = |text: &str, id| with_number(text, text.find("csv\">\n").unwrap() + 6, id);
    let seconds = reload_time(&maps, &pack, &maps.join("map2500.tmx"), edited);
    board.times("", [seconds, 0.25], "allowed", Goal::AtMost(1.0));
}
