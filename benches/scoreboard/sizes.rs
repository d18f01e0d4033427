//! What a game ships.

use std::fs;
use std::path::{Path, PathBuf};

use levelpack_compiler::{Compiler, tool};

use crate::compile::{file_bytes, input_files, is_image, tiled_games};
use crate::inputs::{Inputs, repository};
use crate::measure::{Board, Figure, Goal};

/// The corpus projects that are LDtk games, not samples or tests.
const GAMES: [&str; 10] = [
    "boat-game/levels/world",
    "escort-mission/maps",
    "gbjam12/maps/test",
    "keep-your-sheep/sheep",
    "kings-and-pigs/levels/main",
    "linksider/world",
    "nuclear-blaze/levels/world",
    "reaper/levels/World",
    "samurai/level-data",
    "wasteland/test",
];

/// The same for Tiled.
const SMALL_TILED_GAMES: [&str; 3] =
    ["hat-chooses-the-wizard/map", "rpg-lite/maps", "sunny-land/maps"];

fn name_of(game: &str) -> &str {
    game.split('/').next().unwrap()
}

fn ldtk_games(inputs: &Inputs) -> [(&'static str, PathBuf); 10] {
    GAMES.map(|game| (name_of(game), inputs.corpus.join(format!("ldtk/{game}.ldtk"))))
}

/// The bytes of a game's packs, and of the files that each was made from.
fn packs_and_sources(project: &Path) -> [f64; 2] {
    let report = Compiler::new(project).allow_missing(true).check().into_result().unwrap();
    let sources = report.packs().iter().flat_map(tool::sources).map(|file| file_bytes(&file));
    [report.packs().iter().map(|pack| pack.summary().bytes as f64).sum(), sources.sum()]
}

pub fn default(inputs: &Inputs, board: &mut Board) {
    let small =
        SMALL_TILED_GAMES.map(|game| (name_of(game), inputs.corpus.join("tiled").join(game)));
    let games = tiled_games(inputs).into_iter().chain(small).chain(ldtk_games(inputs));
    let mut all: Vec<_> =
        games.map(|(name, project)| (name, packs_and_sources(&project), 2.0)).collect();
    let mut sorted = all.clone();
    sorted.sort_by(|(_, a, _), (_, b, _)| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    all.push(("the median game", sorted[sorted.len() / 2].1, 0.6));
    for (name, [ours, theirs], goal) in all {
        board.row(
            name,
            Figure::Bytes(ours),
            "its sources",
            Figure::Bytes(theirs),
            Goal::AtMost(goal),
        );
    }
    let [example, _] = packs_and_sources(&repository().join("examples/world/world.ldtk"));
    board.row(
        "the example world",
        Figure::Bytes(example),
        "allowed",
        Figure::Bytes(150e3),
        Goal::AtMost(1.0),
    );
}

pub fn compressed(inputs: &Inputs, board: &mut Board) {
    let games = ldtk_games(inputs).map(|(name, project)| (name, project, 1.0));
    for (name, project, goal) in
        [("GridVania", inputs.ldtk(1, false), 0.5)].into_iter().chain(games)
    {
        let (images, texts): (Vec<_>, Vec<_>) =
            input_files(&project).into_iter().partition(|file| is_image(file));
        let json: Vec<u8> = texts.iter().flat_map(|file| fs::read(file).unwrap()).collect();
        let theirs = zstd::bulk::compress(&json, 19).unwrap().len() as f64
            + images.iter().map(|file| file_bytes(file)).sum::<f64>();
        let ours = Compiler::new(&project).compress(true).compile().unwrap().summary().bytes as f64;
        board.row(
            name,
            Figure::Bytes(ours),
            "zstd -19 and images",
            Figure::Bytes(theirs),
            Goal::AtMost(goal),
        );
    }
}
