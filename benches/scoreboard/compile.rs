//! Compiling: time, memory and size. Every run of ours or a peer's is a fresh process.

use std::collections::BTreeSet;
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use levelpack_compiler::Compiler;

use crate::inputs::{Inputs, write};
use crate::measure::{Board, Figure, Goal, Run, fresh, median, side_by_side, time};

/// The folder of maps of each game in `shared/games`.
const TILED_GAMES: [&str; 4] = [
    "aaaaxy/assets/maps",
    "sky-office/client/public/assets/map",
    "source-of-tales/maps",
    "tuxemon/mods/tuxemon/maps",
];

/// Runs in the fresh process. A peer's result is dropped off the clock.
pub fn job(job: &str, arguments: &[String]) -> f64 {
    let (path, start) = (Path::new(&arguments[0]), Instant::now());
    match job {
        "build" | "compress" => {
            let compiler = Compiler::new(path).allow_missing(true).compress(job == "compress");
            drop(compiler.build(Some(arguments[1].as_ref())).into_result().unwrap());
        }
        "ldtk2" => {
            let project = ldtk2::Ldtk::from_path(path).unwrap();
            let files = project.levels.iter().filter_map(|level| level.external_rel_path.as_ref());
            let parse = |file: &String| {
                serde_json::from_str(&fs::read_to_string(path.with_file_name(file)).unwrap())
                    .unwrap()
            };
            let levels: Vec<ldtk2::Level> = files.map(parse).collect();
            std::mem::forget(black_box((levels, project)));
        }
        "tiled" => std::mem::forget(black_box(load_with_tiled(path).unwrap())),
        "hash" => arguments.iter().for_each(|file| {
            black_box(xxhash_rust::xxh3::xxh3_64(&fs::read(file).unwrap()));
        }),
        _ => unreachable!("{job}"),
    }
    start.elapsed().as_secs_f64()
}

pub type Loaded = (Vec<tiled::Map>, Vec<image::RgbaImage>);

pub fn load_with_tiled(path: &Path) -> Result<Loaded, Box<dyn std::error::Error>> {
    let files = if path.is_dir() {
        fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).collect()
    } else {
        vec![path.to_owned()]
    };
    let mut loader = tiled::Loader::new();
    let maps =
        files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "tmx"));
    let maps: Vec<_> = maps.map(|file| loader.load_tmx_map(file)).collect::<Result<_, _>>()?;
    let (mut seen, mut sources) = (BTreeSet::new(), BTreeSet::new());
    for tileset in maps
        .iter()
        .flat_map(tiled::Map::tilesets)
        .filter(|tileset| seen.insert(std::sync::Arc::as_ptr(tileset)))
    {
        let own = tileset.tiles().filter_map(|(_, tile)| tile.image.clone());
        sources.extend(own.chain(tileset.image.clone()).map(|image| image.source));
    }
    // Like ours, it passes over the images that are missing.
    let images = sources.iter().filter(|source| source.exists());
    let images = images.map(|source| image::open(source).map(image::DynamicImage::into_rgba8));
    Ok((maps, images.collect::<Result<_, _>>()?))
}

/// A build with no previous pack.
fn cold(inputs: &Inputs, project: &Path) -> Run {
    cold_job("build", inputs, project)
}

fn cold_job(job: &str, inputs: &Inputs, project: &Path) -> Run {
    let _ = fs::remove_dir_all(inputs.path("cold"));
    fs::create_dir(inputs.path("cold")).unwrap();
    fresh(job, &[&project, &inputs.path("cold")])
}

fn against(inputs: &Inputs, project: &Path, peer: &str, rounds: usize) -> [f64; 2] {
    side_by_side(rounds, || cold(inputs, project).seconds, || fresh(peer, &[&project]).seconds)
}

pub fn one_file(inputs: &Inputs, board: &mut Board) {
    for (times, rounds) in [(1, 41), (10, 11), (100, 5)] {
        board.times(
            &format!("at {times}x"),
            against(inputs, &inputs.ldtk(times, false), "ldtk2", rounds),
            "ldtk2",
            Goal::Faster(1.0),
        );
    }
}

pub fn external(inputs: &Inputs, board: &mut Board) {
    for (times, rounds) in [(1, 41), (10, 11), (100, 5)] {
        board.times(
            &format!("at {times}x"),
            against(inputs, &inputs.ldtk(times, true), "ldtk2", rounds),
            "ldtk2",
            Goal::Faster(2.0),
        );
    }
}

pub fn tiled(inputs: &Inputs, board: &mut Board) {
    let examples = inputs.corpus.join("tiled/examples");
    for (case, path) in [
        ("orthogonal-outside", examples.join("orthogonal-outside.tmx")),
        ("isometric", examples.join("isometric_grass_and_water.tmx")),
        ("sticker-knight", examples.join("sticker-knight/map/sandbox.tmx")),
        ("256x256, 4 layers", inputs.tiled(1, [256, 256], 4).join("map0.tmx")),
        ("210 maps", inputs.tiled_world(10)),
    ] {
        board.times(
            case,
            against(inputs, &path, "tiled", 21),
            "tiled and image",
            Goal::Faster(1.0),
        );
    }
}

pub fn tiled_games(inputs: &Inputs) -> [(&'static str, PathBuf); 4] {
    let games = inputs.corpus.with_file_name("games");
    TILED_GAMES.map(|maps| (maps.split('/').next().unwrap(), games.join(maps)))
}

pub fn games(inputs: &Inputs, board: &mut Board) {
    let mut all = Vec::new();
    for (game, maps) in tiled_games(inputs) {
        if let Err(error) = load_with_tiled(&maps) {
            println!("{:17}tiled cannot load {game}: {error}", board.key);
            continue;
        }
        let times = against(inputs, &maps, "tiled", 15);
        board.times(game, times, "tiled and image", Goal::Faster(1.0));
        all.push(times);
    }
    let ratio = median(all.iter().map(|[ours, theirs]| ours / theirs).collect());
    // Of an even number of games, this is the worse of the middle two.
    let middle = all.into_iter().find(|[ours, theirs]| ours / theirs == ratio).unwrap();
    board.times("the median game", middle, "tiled and image", Goal::Faster(2.0));
}

pub fn compress(inputs: &Inputs, board: &mut Board) {
    for (name, project) in
        [("GridVania", inputs.ldtk(1, false))].into_iter().chain(tiled_games(inputs))
    {
        let compressed = || cold_job("compress", inputs, &project).seconds;
        let times = side_by_side(7, compressed, || cold(inputs, &project).seconds);
        board.times(name, times, "a plain build", Goal::AtMost(4.0));
    }
}

/// The project's file and all that it needs.
pub fn input_files(project: &Path) -> Vec<PathBuf> {
    let folder = if project.is_dir() { project } else { project.parent().unwrap() };
    let report = Compiler::new(project).check();
    let needed = report.dependencies().iter().map(|file| folder.join(file));
    needed.chain(project.is_file().then(|| project.to_owned())).collect()
}

/// Rebuilds 1,008 external levels, after `edit`. `more` is added to the time of hashing the inputs.
fn rebuild(
    inputs: &Inputs,
    mut edit: impl FnMut(&Path),
    mut more: impl FnMut(&Path) -> f64,
) -> [f64; 2] {
    let (project, pack) = (inputs.ldtk(48, true), inputs.path("rebuilt.lpk"));
    let files = input_files(&project);
    let files: Vec<&dyn AsRef<std::ffi::OsStr>> = files.iter().map(|file| file as _).collect();
    fresh("build", &[&project, &pack]);
    let ours = || {
        edit(&project);
        fresh("build", &[&project, &pack]).seconds
    };
    side_by_side(15, ours, || fresh("hash", &files).seconds + more(&pack))
}

pub fn rebuild_idle(inputs: &Inputs, board: &mut Board) {
    board.times("", rebuild(inputs, |_| {}, |_| 0.0), "reading and hashing", Goal::AtMost(1.5));
}

pub fn rebuild_one(inputs: &Inputs, board: &mut Board) {
    let mut flips = ["\"f\":0", "\"f\":2"];
    let edit = |project: &Path| {
        let level = project.with_file_name("world/Shop_7.ldtkl");
        write(&level, fs::read_to_string(&level).unwrap().replacen(flips[0], flips[1], 1));
        flips.reverse();
    };
    // Like the rebuild, the copy replaces the one before it.
    let copy = |pack: &Path| time(|| fs::copy(pack, inputs.path("copy.lpk")).unwrap());
    board.times("", rebuild(inputs, edit, copy), "the same and copying", Goal::AtMost(1.5));
}

/// Each format at one size, and at ten times that.
fn pairs(inputs: &Inputs) -> [(&'static str, [PathBuf; 2]); 4] {
    [
        ("LDtk", [10, 100].map(|times| inputs.ldtk(times, false))),
        ("Tiled", [10, 100].map(|times| inputs.tiled_world(times))),
        // Its files may not pass 32 MiB.
        ("Metroidvania Studio", [2, 20].map(|times| inputs.studio(times))),
        ("tile-map", [510, 1612].map(|side| inputs.tile_map(side))),
    ]
}

pub fn scale(inputs: &Inputs, board: &mut Board) {
    for (format, [small, large]) in pairs(inputs) {
        let times =
            side_by_side(7, || cold(inputs, &large).seconds, || cold(inputs, &small).seconds);
        board.times(format, times, "a tenth of the size", Goal::AtMost(11.0));
    }
}

pub fn file_bytes(file: &Path) -> f64 {
    fs::metadata(file).unwrap().len() as f64
}

pub fn is_image(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "png" || extension == "aseprite")
}

pub fn memory(inputs: &Inputs, board: &mut Board) {
    for (format, [_, project]) in pairs(inputs) {
        let decoded = |file: &Path| {
            image::image_dimensions(file)
                .map_or(0.0, |(width, height)| f64::from(width * height * 4))
        };
        let input: f64 = input_files(&project)
            .iter()
            .map(|file| if is_image(file) { decoded(file) } else { file_bytes(file) })
            .sum();
        let pack = Compiler::new(&project).compile().unwrap().summary().bytes as f64;
        match cold(inputs, &project).peak_bytes {
            0.0 => board.unmeasured("this system does not report peak memory"),
            peak => board.row(
                format,
                Figure::Bytes(peak),
                "input, images, pack",
                Figure::Bytes(input + pack),
                Goal::AtMost(1.5),
            ),
        }
    }
}
