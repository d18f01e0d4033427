//! Walking behind things.

use fastrand::Rng;
use levelpack::{ByFeet, Camera, Rect, Run, Vec2};
use serde_json::json;

use crate::support::ldtk::Ldtk;

/// A tree is tiles 0 and 1 over 4 and 5. A pillar is 2, any number of 6, and 10.
fn forest() -> Ldtk {
    let tags = json!([{"enumValueId": "Tree", "tileIds": [0, 1, 4, 5]}, {"enumValueId": "Pillar", "tileIds": [2, 6, 10]}]);
    Ldtk::new()
        .set("/defs/tilesets/0/enumTags", tags)
        .layer("Things", "Entities", json!({}))
        .layer("Trees", "Tiles", json!({}))
        .level("Room", [0, 0], [320, 320])
}

const SETTINGS: &str = "[layers.Trees]\ntall = ['Tree', 'Pillar']\n[layers.Things]\ny_sort = true";

fn with_tiles(project: Ldtk, tiles: &[([i64; 2], i64)]) -> Ldtk {
    tiles.iter().fold(project, |project, &([x, y], id)| project.tile(1, [x * 16, y * 16], id))
}

fn with_sign(project: Ldtk, id: &str, px: [i64; 2]) -> Ldtk {
    let tile = json!({"__tile": {"tilesetUid": 1, "x": 48, "y": 48, "w": 16, "h": 16}});
    project.entity(0, "Sign", id, px, tile)
}

/// The foot and the corner of each quad.
fn quads<'a>(runs: impl Iterator<Item = Run<'a>>) -> Vec<(f32, [f32; 2])> {
    runs.flat_map(|run| run.draw.quads().map(move |quad| (run.foot, quad.rect.min().into())))
        .collect()
}

#[test]
fn a_tall_thing_sorts_as_one_by_its_base() {
    let tree = |y: i64| [([0, y], 0), ([1, y], 1), ([0, y + 1], 4), ([1, y + 1], 5)];
    let pillar = [([2, 0], 2), ([2, 1], 6), ([2, 2], 6), ([2, 3], 6), ([2, 4], 10)];
    let project =
        [&tree(0)[..], &tree(2), &pillar, &[([5, 0], 15)]].into_iter().fold(forest(), with_tiles);
    let level =
        with_sign(with_sign(project, "low", [64, 54]), "high", [64, 20]).first_level(SETTINGS);
    let layers = ["Trees", "Things"].map(|name| level.layer(name).unwrap());

    let mut runs = ByFeet::new(layers, &Camera::over(level.rect()));
    let feet = |quads: Vec<(f32, _)>| quads.into_iter().map(|(foot, _)| foot).collect::<Vec<_>>();
    assert_eq!(feet(quads(runs.behind(35.0))), [16.0, 32.0, 32.0, 32.0, 32.0]);
    let sign = runs.next().unwrap();
    assert_eq!((sign.foot, sign.entity.unwrap().id_text()), (36.0, "high"));
    assert_eq!(feet(quads(runs)), [&[64.0; 4][..], &[70.0], &[80.0; 5]].concat());

    // The pillar's top is in view, although its base is not.
    let top = Camera::over(Rect::new(36.0, 4.0, 8.0, 8.0));
    assert_eq!(quads(ByFeet::new(layers, &top)), [(80.0, [32.0, 0.0])]);
}

#[test]
fn sorted_runs_have_each_quad_in_view_once_and_the_picture_is_still_the_editors() {
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let step = if seed % 2 == 0 { 16 } else { 1 };
        let mut project = forest();
        for number in 0..300 {
            let px = [0; 2].map(|_| random.i64(0..304 / step) * step);
            project = match number % 10 {
                0 => with_sign(project, &number.to_string(), px),
                _ => project.tile(1, px, random.i64(0..16)),
            };
        }
        assert!(project.render(SETTINGS, "") == project.render("", ""), "seed {seed}");

        let level = project.first_level(SETTINGS);
        let layers = ["Trees", "Things"].map(|name| level.layer(name).unwrap());
        for _ in 0..20 {
            let view = Rect::at(Vec2::new(random.f32(), random.f32()) * 300.0, Vec2::ONE * 90.0);
            let sorted = quads(ByFeet::new(layers, &Camera::over(view)));
            assert!(sorted.is_sorted_by_key(|&(foot, _)| foot));
            let in_view = |corners: &mut dyn Iterator<Item = [f32; 2]>| {
                let is_seen = |&corner: &[f32; 2]| {
                    Rect::at(corner.into(), Vec2::ONE * 16.0).intersection(view).is_some()
                };
                let mut seen: Vec<_> =
                    corners.filter(is_seen).map(|[x, y]| [x as i32, y as i32]).collect();
                seen.sort_unstable();
                seen
            };
            let all = layers
                .iter()
                .flat_map(|layer| layer.batches())
                .flat_map(|batch| batch.still_draws());
            let all = &mut all.flat_map(|draw| draw.quads()).map(|quad| quad.rect.min().into());
            assert_eq!(in_view(&mut sorted.iter().map(|&(_, corner)| corner)), in_view(all));
        }
    }
}

#[test]
fn a_layer_that_is_not_sorted_is_behind_everything_and_a_wrong_mark_is_named() {
    let project = with_tiles(forest(), &[([0, 9], 3)]);
    let level = project.first_level("");
    let runs = ByFeet::new([level.layer("Trees").unwrap()], &Camera::over(level.rect()));
    assert_eq!(quads(runs), [(f32::NEG_INFINITY, [0.0, 144.0])]);
    project
        .build("[layers.Trees]\ntall = ['Tre']")
        .fails_with(&["line 2", "did you mean \"Tree\""]);
}
