//! Loading an editor's project directly.

use std::fs;
use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use bevy_levelpack::{EntityNode, Reloaded};
use serde_json::json;

use crate::support::{Game, Project, example, log};

const MEADOW: &str = "world/Meadow.ldtkl";

fn open(project: &Project, file: &str) -> (Game, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    project.save(folder.path());
    let mut game = Game::with_assets(folder.path());
    // So that the files are looked at in each frame.
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)));
    game.load(file);
    (game, folder)
}

fn first_coin(game: &Game) -> i64 {
    game.get::<EntityNode>(game.at("Meadow/Entities/Coin")).get().fields().get_or("value", 0)
}

#[test]
fn saves_are_followed_and_a_failed_build_keeps_the_last_good_pack() {
    let (mut game, folder) = open(&Project::default(), "world.ldtk");
    game.wait_until(|game| game.level_names() == ["Meadow"]);
    let coin = game.at("Meadow/Entities/Coin");
    let save = |value: i64| {
        let edited = Project::default().field("Coin", "value", json!(value));
        fs::write(folder.path().join(MEADOW), edited.read(MEADOW)).unwrap();
    };
    save(7);
    game.wait_until(|game| !game.messages::<Reloaded>().is_empty());
    assert_eq!(first_coin(&game), 7);

    fs::write(folder.path().join(MEADOW), "{ half a sa").unwrap();
    game.wait_until(|_| log::count("Meadow.ldtkl, line 1, column 3: invalid JSON") > 0);
    game.run_frames(3);
    assert_eq!(first_coin(&game), 7);

    let (project, away) = (folder.path().join("world.ldtk"), folder.path().join("away"));
    fs::rename(&project, &away).unwrap();
    game.wait_until(|_| log::count(&format!("not found: {}", project.display())) > 0);
    save(8);
    fs::rename(&away, &project).unwrap();
    game.wait_until(|game| first_coin(game) == 8);
    assert_eq!(game.at("Meadow/Entities/Coin"), coin);
}

#[test]
fn a_project_that_is_broken_from_the_start_spawns_once_it_is_mended() {
    let (mut game, folder) = open(&Project::default().settings("filtr = 'smooth'"), "world.ldtk");
    game.wait_until(|_| log::count("unknown key \"filtr\"") > 0);
    Project::default().save(folder.path());
    game.wait_until(|game| game.level_names() == ["Meadow"]);
}

#[test]
fn a_project_is_known_by_its_content_whatever_its_extension() {
    let project = Project::default();
    let (mut game, _folder) =
        open(&project.clone().file("a.json", project.read("world.ldtk")), "a.json");
    game.wait_until(|game| game.level_names() == ["Meadow"]);
}

#[test]
fn a_pack_that_is_built_again_is_followed_too() {
    let project = Project::default().file("world.lpk", example().pack().as_bytes());
    let (mut game, folder) = open(&project, "world.lpk");
    game.wait_until(|game| game.level_names() == ["Meadow"]);
    let edited = Project::default().field("Coin", "value", json!(7)).compile();
    fs::write(folder.path().join("world.lpk"), edited.as_bytes()).unwrap();
    game.wait_until(|game| first_coin(game) == 7);
}

#[test]
fn a_folder_is_loaded_as_its_one_project() {
    let folder = tempfile::tempdir().unwrap();
    Project::default().save(&folder.path().join("levels/first"));
    let mut game = Game::with_assets(folder.path());
    let pack = game.load("levels");
    game.wait_until(|game| game.level_names() == ["Meadow"]);
    assert_eq!(game.asset(&pack).folder().to_string(), "levels/first");
}
