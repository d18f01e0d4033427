//! Where packs and their textures come from, and how long they stay.

use std::fs;

use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::image::{CompressedImageFormats, ImageLoader, ImageSampler};
use bevy::prelude::*;
use bevy_levelpack::{LevelNode, LevelPack, Levels};
use levelpack::Pack;

use crate::support::{Game, Project, example};

fn with_pack_file(bytes: &[u8]) -> (Game, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("world.lpk"), bytes).unwrap();
    (Game::with_assets(folder.path()), folder)
}

fn walls_texture(game: &Game) -> Handle<Image> {
    game.material(game.children(game.at("Meadow/Walls"))[0]).texture.clone().unwrap()
}

#[test]
fn two_roots_share_a_pack_from_the_asset_folder_and_its_textures() {
    let (mut game, _folder) = with_pack_file(example().pack().as_bytes());
    game.load("world.lpk");
    game.wait_until(|game| game.level_names() == ["Meadow"]);
    let first = walls_texture(&game);
    game.load("world.lpk");
    game.update();
    assert_eq!(game.level_names(), ["Meadow", "Meadow"]);
    assert_eq!(walls_texture(&game), first);
    assert_eq!(game.asset_count::<LevelPack>(), 1);
    assert_eq!(game.asset_count::<Image>(), example().pack().textures().len());
}

#[test]
fn a_pack_loads_from_a_source_that_has_no_files() {
    let mut game = Game::new();
    let bytes = example().pack().as_bytes().to_vec();
    let embedded = game.world().resource::<EmbeddedAssetRegistry>();
    embedded.insert_asset("world.lpk".into(), "game/world.lpk".as_ref(), bytes);
    game.load("embedded://game/world.lpk");
    game.wait_until(|game| game.level_names() == ["Meadow"]);
}

#[test]
fn a_file_that_is_cut_short_fails_to_load() {
    let (mut game, _folder) = with_pack_file(&example().pack().as_bytes()[..5000]);
    game.load("world.lpk");
    let mut failures = Vec::new();
    game.wait_until(|game| {
        failures = game.messages::<bevy::asset::AssetLoadFailedEvent<LevelPack>>();
        !failures.is_empty()
    });
    assert!(failures[0].error.to_string().contains("cut short"), "{}", failures[0].error);
}

#[test]
fn a_damaged_level_is_left_out_and_the_others_spawn() {
    let mut bytes = example().pack().as_bytes().to_vec();
    let sign = bytes.windows(9).position(|text| text == b"Something").unwrap();
    bytes[sign] ^= 1;
    let pack = LevelPack::new(Pack::copy_from(&bytes).unwrap()).unwrap();
    let mut game = Game::new().start(pack, Levels::world);
    assert_eq!(game.level_names(), ["Cave", "Meadow", "Tower", "Vault"]);
}

#[cfg(feature = "zstd")]
#[test]
fn a_compressed_pack_spawns() {
    let game = Game::meadow(Project::default().settings("compress = true").pack());
    assert_eq!(game.quads(game.at("Meadow/Walls")).len(), 59);
}

#[test]
fn external_textures_load_from_beside_the_pack_with_its_filter() {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::default().settings("textures = 'external'");
    project.save(&folder.path().join("maps"));
    fs::write(folder.path().join("maps/world.lpk"), project.compile().as_bytes()).unwrap();
    let mut game = Game::with_assets(folder.path());
    game.register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    game.load("maps/world.lpk");
    game.wait_until(|game| game.asset_count::<Image>() == 4);
    let texture = walls_texture(&game);
    assert_eq!(texture.path().unwrap().to_string(), "maps/art/terrain.png");
    assert_eq!(game.asset(&texture).sampler, ImageSampler::nearest());
}

#[test]
fn textures_are_nearest_unless_the_settings_say_smooth() {
    let smooth = Project::default().settings("filter = 'smooth'").pack();
    for (pack, sampler) in [(example(), ImageSampler::nearest()), (smooth, ImageSampler::linear())]
    {
        let game = Game::meadow(pack);
        assert_eq!(game.asset(&walls_texture(&game)).sampler, sampler);
    }
}

#[test]
fn textures_outlive_a_change_of_room_and_go_with_the_last_level() {
    let mut game = Game::meadow(example());
    let texture = walls_texture(&game).id();
    game.change(|levels| levels.level = "Cave".into());
    game.change(|levels| levels.level = "Meadow".into());
    assert_eq!(walls_texture(&game).id(), texture);

    let root = game.root;
    let _pack = game.world_mut().entity_mut(root).take::<Levels>();
    game.run_frames(4);
    assert_eq!(game.all::<LevelNode>(), []);
    let counts = [game.asset_count::<Mesh>(), game.asset_count::<bevy_levelpack::TileMaterial>()];
    assert_eq!((counts, game.asset_count::<Image>()), ([0, 0], 0));
}
