//! Maps that people made.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::comparison::compare;
use super::{export_as_json, has_program, maps_under};
use crate::support::{Sandbox, shared};

#[test]
fn every_map_builds_alone_and_in_a_scan() {
    if crate::support::skips_slow_test() {
        return;
    }
    let Some(corpus) = shared("corpus/tiled") else { return };
    let (sandbox, maps) = (Sandbox::new(), maps_under(&corpus));
    assert_eq!(maps.len(), 46);
    for map in &maps {
        sandbox.build(map, "").ok();
    }
    let scan = levelpack_compiler::Compiler::new(&corpus).check();
    assert!(scan.is_ok());
    // Twelve of the maps are exported copies.
    assert_eq!(scan.packs().iter().map(|pack| pack.summary().levels).sum::<usize>(), 46 - 12);
}

#[test]
fn maps_that_were_saved_in_both_spellings_give_the_same_dump() {
    let Some(folder) = shared("corpus/tiled/hat-chooses-the-wizard/map") else { return };
    let sandbox = Sandbox::new();
    for pair in maps_under(&folder).chunks(2) {
        assert!(sandbox.dump(&pair[0], "") == sandbox.dump(&pair[1], ""), "{pair:?}");
    }
}

/// Takes out what `tmxrasterizer` 1.8 draws otherwise than the editor. Gives the map for us to
/// draw, and the one for it.
fn comparable(sandbox: &Sandbox, map: PathBuf) -> [PathBuf; 2] {
    let text = std::fs::read_to_string(&map).unwrap();
    if text.contains(" template=") {
        let detached = map.with_extension("detached.tmj");
        export_as_json(sandbox, &map, &detached, &["--detach-templates"]);
        return [map, comparable(sandbox, detached)[0].clone()];
    }
    let Ok(mut json) = serde_json::from_str::<Value>(&text) else {
        // It outlines the objects that have no tile.
        let hide = |line: &str| match line.contains(" gid=") {
            true => line.to_owned(),
            false => line.replace("<object ", r#"<object visible="0" "#),
        };
        sandbox.write(&map, text.lines().map(hide).collect::<Vec<_>>().join("\n"));
        return [map.clone(), map];
    };
    let too_new = tiles_cut_from_images(&json, map.parent().unwrap());
    for layer in json["layers"].as_array_mut().unwrap() {
        // It reads this only from TMX.
        layer.as_object_mut().unwrap().remove("repeatx");
        if let Some(Value::Array(objects)) = layer.get_mut("objects") {
            objects.retain(|object| {
                object["gid"].as_u64().is_some_and(|gid| !too_new.contains(&(gid & 0xfff_ffff)))
            });
        }
    }
    sandbox.write(&map, json.to_string());
    [map.clone(), map]
}

/// The gids of tiles that show a part of their image, which came in Tiled 1.9.
fn tiles_cut_from_images(map: &Value, folder: &Path) -> Vec<u64> {
    let of_tileset = |listed: &Value| {
        let bytes = std::fs::read(folder.join(listed["source"].as_str()?)).unwrap();
        let tileset: Value = serde_json::from_slice(&bytes).ok()?;
        let cut = tileset["tiles"].as_array()?.iter().filter(|tile| tile.get("width").is_some());
        cut.map(|tile| Some(listed["firstgid"].as_u64()? + tile["id"].as_u64()?))
            .collect::<Option<Vec<_>>>()
    };
    map["tilesets"].as_array().unwrap().iter().filter_map(of_tileset).flatten().collect()
}

fn matches_tiled(folder: &str, is_compared: impl Fn(&str) -> bool) {
    let Some(corpus) = shared(&format!("corpus/tiled/{folder}")) else { return };
    if !has_program("tmxrasterizer") {
        return;
    }
    let (sandbox, mut wrong) = (Sandbox::new(), Vec::new());
    sandbox.copy_folder(&corpus, "corpus");
    let mut maps = maps_under(&sandbox.path("corpus"));
    maps.retain(|map| is_compared(map.to_str().unwrap()));
    assert!(!maps.is_empty(), "{folder} has no map to compare");
    for map in maps {
        let [map, reference] = comparable(&sandbox, map);
        wrong.extend(
            compare(&sandbox, &map, &reference, 2).err().map(|why| format!("{map:?}: {why}")),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_editors_examples_look_as_in_tiled() {
    if crate::support::skips_slow_test() {
        return;
    }
    // All the tiles of the forest are cut from one image.
    matches_tiled("examples", |path| {
        !path.ends_with("forest.tmx") && !path.contains("sticker-knight")
    });
}

#[test]
fn the_editors_example_of_templates_and_scaled_objects_looks_as_in_tiled() {
    if crate::support::skips_slow_test() {
        return;
    }
    matches_tiled("examples/sticker-knight", |_| true);
}

#[test]
fn the_games_look_as_in_tiled() {
    if crate::support::skips_slow_test() {
        return;
    }
    matches_tiled("sunny-land", |_| true);
    matches_tiled("rpg-lite", |_| true);
    matches_tiled("hat-chooses-the-wizard", |path| path.ends_with(".tmx"));
}
