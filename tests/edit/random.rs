//! Any edits give the picture that the compiler makes of the same grid.

use fastrand::Rng;
use levelpack::edit::Edit;
use levelpack::rules::Rules;
use levelpack::{Camera, Cell, Level, Rect, Vec2};
use serde_json::{Value, json};

use super::{Meshes, picture, picture_of, project, quads, rule};
use crate::support::is_thorough;

const COLUMNS: i32 = 21;
const ROWS: i32 = 11;
const SETTINGS: &str = "[[animations]]\ntileset = 'Tiles'\nframes = [3]\ndurations = 9";

/// Stacked tiles, then stamps too, and then tiles that overlap other cells.
fn rules(random: &mut Rng, wildness: u64) -> Value {
    let one = |tile: u32| {
        let pattern: Vec<_> = (0..9)
            .map(|at| if at == 4 { 1 } else { [0, 0, 0, 0, 0, 1, -1, 2][random.usize(..8)] })
            .collect();
        let mut extra = json!({"size": 3, "pattern": pattern, "flipX": random.bool(), "breakOnMatch": random.u8(..3) == 0});
        if wildness > 0 && tile.is_multiple_of(3) {
            (extra["tileMode"], extra["tileRectsIds"]) =
                (json!("Stamp"), json!([[tile, tile + 1, tile + 4]]));
        } else if wildness > 1 && tile % 3 == 1 {
            (extra["tileXOffset"], extra["tileRandomYMax"]) =
                (json!(random.i32(-12..12)), json!(9));
        }
        rule(tile, extra)
    };
    (0..7).map(one).collect()
}

/// A compiled level that has these values, and the tiles that the rules give for them.
fn compiled(rules: &Value, values: &[u32]) -> Level<'static> {
    let bare = [0, 2].into_iter().fold(
        project(rules.clone(), [COLUMNS, ROWS].map(i64::from)),
        |project, layer| {
            project.set(&format!("/levels/0/layerInstances/{layer}/intGridCsv"), json!(values))
        },
    );
    let (level, mut tiles) = (bare.first_level(SETTINGS), Vec::new());
    let (layer, all) = (level.layer("Walls").unwrap(), [Cell::new(0, 0), Cell::new(COLUMNS, ROWS)]);
    Rules::of(layer).unwrap().draw(layer, all, &|_| None, &mut <_>::default(), |_, own| {
        tiles.extend_from_slice(own.unwrap())
    });
    tiles.sort_by_key(|tile| tile.order);
    let project = tiles.into_iter().fold(bare, |project, tile| {
        let px = [tile.position.x as i64, tile.position.y as i64];
        project.tile_with(
            0,
            0,
            px,
            tile.number.into(),
            json!({"f": u8::from(tile.orientation.flip_x)}),
        )
    });
    project.first_level(SETTINGS)
}

#[track_caller]
fn assert_same(level: &Level, expected: &Level, what: &str) {
    for (layer, expected) in level.layers().zip(expected.layers()) {
        let values =
            |layer: levelpack::Layer| layer.grid().map(|grid| Vec::from_iter(grid.values()));
        assert!(values(layer) == values(expected), "{what}: the values of {layer:?}");
        let (own, expected) = (picture(layer), picture(expected));
        let differs = own.keys().chain(expected.keys()).find(|&at| own.get(at) != expected.get(at));
        let stacks = differs.map(|at| (at, own.get(at), expected.get(at)));
        assert!(stacks.is_none(), "{what}: the picture of {layer:?}: {stacks:?}");
    }
}

#[test]
fn any_edits_give_the_picture_of_the_same_grid_and_can_be_undone() {
    for seed in 0..if is_thorough() { 60 } else { 9 } {
        let mut random = Rng::with_seed(seed);
        let rules = rules(&mut random, seed % 3);
        let first: Vec<u32> =
            (0..COLUMNS * ROWS).map(|_| [0, 1, 1, 2][random.usize(..4)]).collect();
        let (original, mut values) = (compiled(&rules, &first), first.clone());
        let (mut level, mut meshes) = (original.clone(), Meshes::of(&original));
        let mut by_hand = Vec::new();
        for _ in 0..50 {
            let corner = Cell::new(random.i32(0..COLUMNS), random.i32(0..ROWS));
            let reach = if random.u8(..8) == 0 { 3 } else { 0 };
            let block = [corner, Cell::new(corner.x + reach, corner.y + reach)];
            let edit =
                [Edit::Value(0), Edit::Value(1), Edit::Value(2), Edit::Undo][random.usize(..4)];
            for layer in ["Walls", "Marks"] {
                let each = |cell: Cell| {
                    let at = (cell.y * COLUMNS + cell.x) as usize;
                    values[at] = if let Edit::Value(value) = edit { value } else { first[at] };
                    edit
                };
                level.fill(layer, block, each).unwrap();
            }
            let cell = Cell::new(random.i32(0..COLUMNS), random.i32(0..ROWS));
            let layer = ["Walls", "Hand", "Marks"][random.usize(..3)];
            level
                .edit(
                    layer,
                    cell,
                    [Edit::Hide, Edit::Tile(3.into()), Edit::Swap(9.into())][random.usize(..3)],
                )
                .unwrap();
            by_hand.push((layer, cell));
            if random.bool() {
                meshes.follow(&mut level);
            }
        }
        let mut loaded = original.clone();
        assert_eq!(loaded.load_edits(&level.save_edits()), Ok(0));
        for layer in level.layers() {
            let mut stacks = [layer, loaded.layer(layer.name()).unwrap()].map(picture);
            // The order of a tile that was set by hand may depend on what it first replaced.
            let stacks_only = stacks
                .iter_mut()
                .flat_map(|picture| picture.values_mut())
                .filter(|_| seed % 3 == 2);
            stacks_only.for_each(|stack| stack.sort_by_key(|quad| format!("{quad:?}")));
            assert!(stacks[0] == stacks[1], "seed {seed}: loaded {layer:?}");
        }
        by_hand
            .into_iter()
            .for_each(|(layer, cell)| level.edit(layer, cell, Edit::Restore).unwrap());

        let expected = compiled(&rules, &values);
        assert_same(&level, &expected, &format!("seed {seed}, edited"));
        meshes.follow(&mut level);
        assert!(meshes == Meshes::of(&level), "seed {seed}: a changed chunk was not reported");
        for (place, layer) in level.layers().enumerate() {
            assert!(
                meshes.picture(place) == picture(layer),
                "seed {seed}: the meshes of {layer:?}"
            );
            let view =
                Rect::at(Vec2::new(random.f32() * 300.0, random.f32() * 150.0), Vec2::ONE * 60.0);
            let seen = |mut picture: super::Picture| {
                picture.retain(|&[x, y], _| view.contains(Vec2::new(x as f32, y as f32) * 4.0));
                picture
            };
            assert!(
                seen(picture_of(quads(layer.draws(&Camera::over(view))))) == seen(picture(layer))
            );
        }

        let mut blank = original.blank("Blank", original.size()).unwrap();
        for layer in ["Walls", "Marks"] {
            let all = [Cell::new(0, 0), Cell::new(COLUMNS, ROWS)];
            blank
                .fill(layer, all, |cell| Edit::Value(values[(cell.y * COLUMNS + cell.x) as usize]))
                .unwrap();
        }
        assert_same(&blank, &expected, &format!("seed {seed}, from blank"));

        let value = |_: &str, cell: Cell| values[(cell.y * COLUMNS + cell.x) as usize];
        let mut generated = original.generate("Made", original.size(), value).unwrap();
        assert_same(&generated, &expected, &format!("seed {seed}, generated"));
        generated.edit("Walls", Cell::new(3, 3), Edit::Value(7)).unwrap();
        generated.undo_all();
        assert_same(&generated, &expected, &format!("seed {seed}, generated and undone"));

        // Painting the first values back is as good as undoing.
        let mut repainted = level.clone();
        for (at, &value) in (0..).zip(&first) {
            for layer in ["Walls", "Marks"] {
                repainted
                    .edit(layer, Cell::new(at % COLUMNS, at / COLUMNS), Edit::Value(value))
                    .unwrap();
            }
        }
        assert!(!repainted.is_edited() && level.is_edited());
        assert_same(&repainted, &original, &format!("seed {seed}, repainted"));
        level.undo_all();
        assert_same(&level, &original, &format!("seed {seed}, undone"));
        meshes.follow(&mut level);
        assert!(meshes == Meshes::of(&original), "seed {seed}: undoing left a chunk out");
    }
}
