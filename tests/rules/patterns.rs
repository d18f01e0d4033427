//! LDtk's auto-layer rules.

use std::collections::BTreeMap;
use std::path::Path;

use levelpack::rules::{Changes, Rules};
use levelpack::{Cell, Layer, Level};
use levelpack_compiler::Compiler;
use serde_json::{Value, json};

use super::{named, redrawn, setting};
use crate::support::ldtk::{Ldtk, field, merged};
use crate::support::shared;

/// A tile's id, flips, position and alpha, and the number of the cell that drew it.
type Drawn = (u32, u64, [f32; 2], u8, i64);

fn drawn_from_blank(level: &Level, layer: Layer) -> Vec<Drawn> {
    let mut rules = Rules::of(layer).unwrap();
    rules.forget_saved_tiles();
    let cells = redrawn(&rules, layer, &setting(&[]));
    let mut tiles: Vec<_> =
        cells.iter().flat_map(|(cell, own)| own.iter().map(move |tile| (cell, tile))).collect();
    tiles.sort_by_key(|(_, tile)| tile.order);
    let drawn = tiles.iter().map(|&(&cell, tile)| {
        let flips = u64::from(tile.orientation.flip_x) | u64::from(tile.orientation.flip_y) << 1;
        (
            named(level, tile.number).1,
            flips,
            (tile.position - layer.offset()).into(),
            tile.alpha,
            number(cell, layer),
        )
    });
    drawn.collect()
}

fn number(cell: Cell, layer: Layer) -> i64 {
    (cell.y * layer.cells()[0] as i32 + cell.x).into()
}

fn read(path: &Path) -> Value {
    serde_json::from_str(std::fs::read_to_string(path).unwrap().trim_start_matches('\u{feff}'))
        .unwrap()
}

/// The tiles that the editor saved for a layer.
fn saved(project: &Value, folder: &Path, level: &str, layer: &str) -> Vec<Drawn> {
    let list = |json: &Value| json.as_array().map_or(Vec::new(), Vec::clone);
    let worlds = project["worlds"].as_array().into_iter().flatten().chain([project]);
    let mut levels = worlds.flat_map(|world| world["levels"].as_array().into_iter().flatten());
    let level = levels.find(|own| own["identifier"] == level).unwrap();
    let external = level["externalRelPath"].as_str().map(|path| read(&folder.join(path)));
    let mut layers =
        external.as_ref().unwrap_or(level)["layerInstances"].as_array().unwrap().iter();
    let tiles = list(&layers.find(|own| own["__identifier"] == layer).unwrap()["autoLayerTiles"]);
    let drawn = tiles.iter().map(|tile| {
        let position = [0, 1].map(|axis| tile["px"][axis].as_f64().unwrap() as f32);
        let alpha = (tile["a"].as_f64().unwrap_or(1.0) * 255.0).round() as u8;
        let id = tile["t"].as_u64().or(tile["d"][2].as_u64()).unwrap() as u32;
        (id, tile["f"].as_u64().unwrap(), position, alpha, tile["d"][1].as_i64().unwrap())
    });
    drawn.collect()
}

/// Checks every other project of the list, so that two threads can share it.
fn check_the_corpus(half: usize) {
    let Some(list) = shared("corpus/auto-layers.tsv") else { return };
    let text = std::fs::read_to_string(&list).unwrap();
    let mut projects = BTreeMap::<_, Vec<_>>::new();
    // LDtk 0.5 is too old to be read at all.
    for line in text.lines().skip(1).filter(|line| !line.contains("0.5.0")) {
        let [project, level, layer, _, noise] = Vec::from_iter(line.split('\t'))[..] else {
            panic!()
        };
        projects.entry(project).or_default().push((level, layer, noise == "yes"));
    }
    let (mut tiles, mut misplaced) = (0, 0);
    for (project, layers) in projects.into_iter().skip(half).step_by(2) {
        let path = list.with_file_name(project);
        let compiler = Compiler::new(&path)
            .file(path.with_file_name("levelpack.toml"), "textures = 'external'");
        let compiled = compiler.allow_missing(true).compile().unwrap();
        assert!(
            compiled.warnings().iter().all(|own| own.code().name() != "unreadable-rule"),
            "{project}"
        );
        let (pack, json) = (compiled.open().unwrap(), read(&path));
        for (level, name, has_noise) in layers {
            let expected = saved(&json, path.parent().unwrap(), level, name);
            let level = pack.level(level).unwrap();
            let layer = level.layer(name).unwrap();
            assert!(
                has_noise || drawn_from_blank(&level, layer) == expected,
                "{project} {level:?} {name}"
            );

            let rules = Rules::of(layer).unwrap();
            let mut owners = BTreeMap::<_, Vec<i64>>::new();
            for &(id, flips, [x, y], _, owner) in &expected {
                owners.entry((id, flips, x as i32, y as i32)).or_default().push(owner);
            }
            for tile in layer.tiles().step_by(7) {
                let (at, mirror) = (tile.position() - layer.offset(), tile.orientation());
                let flips = u64::from(mirror.flip_x) | u64::from(mirror.flip_y) << 1;
                let owner = rules.origin_of(layer, tile, 0).0;
                let spill = (owner.x - tile.cell().x).abs().max((owner.y - tile.cell().y).abs());
                assert!(spill <= rules.spill());
                tiles += 1;
                misplaced += usize::from(
                    !owners[&(tile.id(), flips, at.x as i32, at.y as i32)]
                        .contains(&number(owner, layer)),
                );
            }
        }
    }
    assert!(tiles > 1000 && misplaced == 0, "{misplaced} of {tiles} tiles have the wrong owner");
}

#[test]
fn half_of_the_corpus_is_drawn_as_the_editor_saved_it() {
    check_the_corpus(0);
}

#[test]
fn the_other_half_of_the_corpus_is_too() {
    check_the_corpus(1);
}

/// A rule that draws a tile on each cell of value 1.
fn rule(tile: u32, extra: Value) -> Value {
    let usual = json!({"uid": 7, "active": true, "size": 1, "pattern": [1], "tileRectsIds": [[tile]], "chance": 1, "breakOnMatch": true});
    merged(usual, extra)
}

fn group(uid: u32, rules: Value, extra: Value) -> Value {
    merged(json!({"uid": uid, "name": "Walls", "active": true, "rules": rules}), extra)
}

/// The layer `Layer` has these groups, and `Hand` is a layer of tiles.
fn project(groups: Value, rows: &[&str]) -> Ldtk {
    let def = json!({"tilesetDefUid": 1, "autoRuleGroups": groups, "autoTilesKilledByOtherLayerUid": 11, "biomeFieldUid": 70});
    let project = Ldtk::new().layer("Layer", "IntGrid", def).layer("Hand", "Tiles", json!({}));
    project
        .level("Room", [0, 0], [rows[0].len() as i64 * 16, rows.len() as i64 * 16])
        .grid(0, 0, rows)
}

pub(super) fn sample() -> levelpack::Pack<'static> {
    let stamp = json!({"size": 3, "pattern": [0, 1, 0, -1, 1, 0, 0, 0, 0], "flipX": true, "tileMode": "Stamp", "tileRectsIds": [[1, 2], [5]]});
    let noisy =
        json!({"perlinActive": true, "perlinOctaves": 2, "xModulo": 2, "tileRandomXMax": 20});
    let groups = json!([group(1, json!([rule(0, stamp), rule(3, noisy)]), json!({}))]);
    project(groups, &["111", "111", "111"]).tile(0, [0, 0], 2).tile(0, [16, 0], 3).pack("")
}

fn ids(level: &Level, changes: &impl Changes) -> Vec<(i32, Vec<u32>)> {
    let layer = level.layer("Layer").unwrap();
    let cells = redrawn(&Rules::of(layer).unwrap(), layer, changes);
    cells
        .iter()
        .map(|(cell, tiles)| (cell.x, tiles.iter().map(|tile| tile.number).collect()))
        .collect()
}

#[test]
fn only_cells_whose_surroundings_changed_are_redrawn() {
    struct Unkilled;
    impl Changes for Unkilled {
        fn value(&self, _: Cell) -> Option<u32> {
            None
        }

        fn is_killed(&self, cell: Cell) -> Option<bool> {
            (cell.x == 4).then_some(false)
        }
    }

    let left_end = rule(2, json!({"size": 3, "pattern": [0, 0, 0, -1, 1, 0, 0, 0, 0]}));
    let groups = json!([group(1, json!([left_end, rule(3, json!({}))]), json!({}))]);
    let level = project(groups, &["11111"]).tile(0, [0, 0], 9).tile(1, [64, 0], 0).first_level("");
    assert_eq!(ids(&level, &setting(&[([1, 0], 0)])), [(1, vec![]), (2, vec![2])]);
    assert_eq!(ids(&level, &setting(&[([3, 0], 0)])), [(3, vec![]), (4, vec![])]);
    assert_eq!(ids(&level, &setting(&[([1, 0], 1)])), []);
    assert_eq!(ids(&level, &Unkilled), [(4, vec![3])]);
}

#[test]
fn a_group_may_need_all_of_its_biomes() {
    let biome = |uid, mode| {
        let terms = json!({"requiredBiomeValues": ["Ice", "Cave"], "biomeRequirementMode": mode});
        group(uid, json!([rule(uid, json!({"breakOnMatch": false}))]), terms)
    };
    for (biomes, expected) in
        [(json!([]), vec![]), (json!(["Ice"]), vec![2]), (json!(["Cave", "Ice"]), vec![2, 1])]
    {
        let kind = "Array<LocalEnum.Biome>";
        let level = project(json!([biome(1, 1), biome(2, 0)]), &["1"])
            .set("/defs/enums", json!([{"identifier": "Biome", "uid": 80, "values": [{"id": "Ice"}, {"id": "Cave"}]}]))
            .set("/defs/levelFields", json!([{"identifier": "biome", "uid": 70, "__type": kind}]))
            .set("/levels/0/fieldInstances", json!([field("biome", kind, biomes)]))
            .first_level("");
        assert_eq!(ids(&level, &setting(&[])), [(0, expected)]);
    }
}

#[test]
fn noise_covers_about_half_in_patches_of_its_scale() {
    let noisy = rule(
        1,
        json!({"perlinActive": true, "perlinSeed": 5, "perlinScale": 0.11, "perlinOctaves": 2}),
    );
    let row = "1".repeat(100);
    let level =
        project(json!([group(1, json!([noisy]), json!({}))]), &[&*row; 100]).first_level("");
    let is_drawn: Vec<_> =
        ids(&level, &setting(&[])).iter().map(|(_, tiles)| tiles.len()).collect();
    let borders = is_drawn.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!((4000..6000).contains(&is_drawn.iter().sum::<usize>()));
    assert!((800..2500).contains(&borders), "{borders}");
}

#[test]
fn a_huge_shift_does_not_make_an_edit_visit_a_huge_area() {
    let spill = |pixels: i32| {
        let rules = json!([rule(1, json!({"tileXOffset": pixels}))]);
        let level = project(json!([group(1, rules, json!({}))]), &["1"]).first_level("");
        Rules::of(level.layer("Layer").unwrap()).unwrap().spill()
    };
    assert_eq!([48, 32_000].map(spill), [3, 256]);
}

#[test]
fn a_rule_that_cannot_be_read_is_a_warning() {
    let rules = json!([
        rule(1, json!({"size": 3})),
        rule(2, json!({"chance": "often"})),
        rule(3, json!({}))
    ]);
    let project = project(json!([group(1, rules, json!({})), 5]), &["1"]);
    project.build("").ok().says(&[
        r#"layer "Layer", group "Walls": rule 1 cannot be read: its pattern has 1 entries for a size of 3 [unreadable-rule]"#,
        "rule 2 cannot be read",
        "a group of rules cannot be read",
    ]);
    assert_eq!(ids(&project.first_level(""), &setting(&[])), [(0, vec![3])]);
}

#[test]
fn the_tiles_of_rules_count_as_placed() {
    let level = project(json!([group(1, json!([rule(5, json!({}))]), json!({}))]), &["."])
        .first_level("tiles = 'placed'");
    let tileset = level.definitions().tileset("Tiles").unwrap();
    let has_picture = |id: &u32| tileset.tile(*id).unwrap().sprite().pieces().next().is_some();
    assert_eq!(Vec::from_iter((0..16).filter(has_picture)), [5]);
}
