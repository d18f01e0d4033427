//! From a pack to the pixels and vertices of a frame.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;

use levelpack::{Camera, Level, MeshBuffer, Pack, Rect, Vec2, Vertex};
use levelpack_compiler::Compiler;

use crate::compile::{load_with_tiled, tiled_games};
use crate::inputs::{Inputs, repository};
use crate::measure::{Board, Goal, median, output_of, side_by_side, time, time_to_get};
use crate::runtime::{largest_level, views};

/// The commit of version 0.1.0, which wrote format 1.
const FIRST_RELEASE: &str = "10083a2";

/// Buffers as a game keeps them.
pub struct Buffers(Vec<Vertex>, Vec<u16>);

impl Buffers {
    pub fn new() -> Self {
        Self(vec![Vertex::default(); 4 * 1024], vec![0; 6 * 1024])
    }

    /// Writes the vertices of a view.
    pub fn draw(&mut self, level: &Level, view: Rect) {
        let mut mesh = MeshBuffer::new(&mut self.0, &mut self.1);
        for mut draw in level.draws(&Camera::over(view)) {
            while mesh.append(&mut draw) > 0 {
                black_box((mesh.vertices(), mesh.indices(), draw.texture()));
                mesh.clear();
            }
        }
    }
}

/// The pack that has a level, out of a build of a project or a folder.
fn pack_with(inputs: &Inputs, project: &Path, level: &str) -> PathBuf {
    let out = inputs.path(&format!("frames/{level}/"));
    let report =
        Compiler::new(project).allow_missing(true).build(Some(&out)).into_result().unwrap();
    let mut packs = report.packs().iter().map(|pack| pack.output().unwrap().to_owned());
    packs.find(|pack| Pack::map(pack).unwrap().level(level).is_ok()).unwrap()
}

/// Like the peer's, each texture gets new memory.
fn first_frame_time(pack: &Path, level: &str, buffers: &mut Buffers) -> f64 {
    let once = |_| {
        time_to_get(|| {
            let pack = Pack::map(pack).unwrap();
            let level = pack.level(level).unwrap();
            let decoded = |&id| pack.texture(id).unwrap().pixels().unwrap().into_owned();
            let textures: Vec<_> = level.textures().iter().map(decoded).collect();
            let size = Vec2::new(640.0, 360.0);
            buffers.draw(&level, Rect::at((level.size() - size) * 0.5, size));
            (textures, level)
        })
    };
    median((0..11).map(once).collect())
}

/// Parses the project, and decodes the images that one level's layers use.
fn load_with_ldtk2(project: &Path, level: &str) -> impl Sized {
    let parsed = ldtk2::Ldtk::from_path(project).unwrap();
    let level = parsed.levels.iter().find(|own| own.identifier == level).unwrap();
    let layers = level.layer_instances.iter().flatten();
    let paths: BTreeSet<_> = layers.filter_map(|layer| layer.tileset_rel_path.as_ref()).collect();
    let decode = |path| image::open(project.parent().unwrap().join(path)).unwrap().into_rgba8();
    (Vec::from_iter(paths.into_iter().map(decode)), parsed)
}

pub fn first_frame(inputs: &Inputs, board: &mut Board) {
    let (mut buffers, goal) = (Buffers::new(), || Goal::Faster(10.0));
    for (case, project) in [
        ("GridVania", inputs.ldtk(1, false)),
        ("boat-game", inputs.corpus.join("ldtk/boat-game/levels/world.ldtk")),
    ] {
        let pack = inputs.path("frames.lpk");
        assert!(Compiler::new(&project).build(Some(&pack)).is_ok());
        let level = largest_level(&pack);
        let peer = || time_to_get(|| load_with_ldtk2(&project, &level));
        let times = side_by_side(21, || first_frame_time(&pack, &level, &mut buffers), peer);
        board.times(case, times, "ldtk2 and image", goal());
    }

    let game = |name| tiled_games(inputs).into_iter().find(|own| own.0 == name).unwrap().1;
    let outside = inputs.corpus.join("tiled/examples/orthogonal-outside.tmx");
    for (case, project, map) in [
        ("tuxemon", game("tuxemon"), "taba_town"),
        ("aaaaxy", game("aaaaxy"), "level"),
        ("256x256, 4 layers", inputs.tiled(1, [256, 256], 4), "map0"),
        ("orthogonal-outside", outside, "orthogonal-outside"),
    ] {
        let file =
            if project.is_dir() { project.join(format!("{map}.tmx")) } else { project.clone() };
        let level = map.rsplit('/').next().unwrap();
        let pack = pack_with(inputs, &project, level);
        let peer = || time_to_get(|| load_with_tiled(&file).unwrap());
        let times = side_by_side(21, || first_frame_time(&pack, level, &mut buffers), peer);
        board.times(case, times, "tiled and image", goal());
    }
}

/// All the textures of each game, into one buffer.
pub fn decode(inputs: &Inputs, board: &mut Board) {
    for (game, maps) in tiled_games(inputs) {
        let report = Compiler::new(maps).allow_missing(true).check();
        let pack = report.packs()[0].open().unwrap();
        let textures: Vec<_> = pack.textures().map(|id| pack.texture(id).unwrap()).collect();
        let lengths = textures.iter().map(|texture| texture.byte_len());
        let mut buffer = vec![1; lengths.clone().max().unwrap()];
        let mut all = || {
            textures.iter().map(|own| own.decode_into(&mut buffer).unwrap().len()).sum::<usize>()
        };
        let seconds = median((0..11).map(|_| time(&mut all)).collect());
        board.times(
            game,
            [seconds, lengths.sum::<usize>() as f64 / 1e9],
            "at 1 GB a second",
            Goal::Faster(1.0),
        );
    }
}

/// Builds the command of the first release, from this repository's history.
fn first_release() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("first-release");
    if !folder.exists() {
        let run = |command: &mut Command| command.output().ok().filter(|own| own.status.success());
        run(Command::new("git")
            .args(["clone", "--quiet", "--no-checkout"])
            .arg(repository())
            .arg(&folder))?;
        run(Command::new("git").current_dir(&folder).args(["checkout", "--quiet", FIRST_RELEASE]))?;
    }
    let mut cargo = Command::new(env!("CARGO"));
    output_of(cargo.current_dir(&folder).env_remove("CARGO_TARGET_DIR").args([
        "build",
        "-p",
        "levelpack-cli",
    ]));
    Some(folder.join("target/debug/levelpack"))
}

pub fn draw(inputs: &Inputs, board: &mut Board) {
    let Some(command) = first_release() else {
        return board.unmeasured("it needs git, and this repository's history");
    };
    for (case, project) in [
        ("GridVania", inputs.ldtk(1, false)),
        ("256x256, 4 layers", inputs.tiled(1, [256, 256], 4).join("map0.tmx")),
        ("isometric", inputs.corpus.join("tiled/examples/isometric_grass_and_water.tmx")),
        ("sticker-knight", inputs.corpus.join("tiled/examples/sticker-knight/map/sandbox.tmx")),
    ] {
        let [new, old] = ["new.lpk", "old.lpk"].map(|name| inputs.path(name));
        assert!(Compiler::new(&project).build(Some(&new)).is_ok());
        output_of(Command::new(&command).arg("build").arg(&project).arg("-o").arg(&old));
        let name = largest_level(&new);
        let [new, old] = [new, old].map(|pack| Pack::read(pack).unwrap().level(&name).unwrap());
        let views = &views(&new)[..200];
        let each = |level: &Level| {
            let mut buffers = Buffers::new();
            time(|| views.iter().for_each(|&view| buffers.draw(level, view))) / views.len() as f64
        };
        board.times(
            case,
            side_by_side(21, || each(&new), || each(&old)),
            "format 1",
            Goal::AtMost(1.25),
        );
    }
}
