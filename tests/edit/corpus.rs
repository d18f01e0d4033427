//! Painting real projects again, from nothing.

use std::collections::BTreeMap;

use levelpack::edit::Edit;
use levelpack::{Cell, Layer, Level};
use levelpack_compiler::Compiler;

use super::picture;
use crate::support::{is_thorough, shared};

/// Each cell's tiles, from the bottom of its stack.
fn stacks(layer: Layer) -> BTreeMap<Cell, Vec<impl PartialEq>> {
    let mut stacks = BTreeMap::<_, Vec<_>>::new();
    for tile in layer.tiles() {
        stacks.entry(tile.cell()).or_default().push((
            tile.id(),
            tile.position(),
            tile.orientation(),
            tile.alpha(),
        ));
    }
    stacks
}

/// A blank level with the values and the hand-placed tiles of a saved one, set one by one in any order.
fn painted<'a>(saved: &Level<'a>) -> Level<'a> {
    let (mut level, mut edits) = (saved.blank("Painted", saved.size()).unwrap(), Vec::new());
    for (place, layer) in saved.layers().enumerate() {
        let columns = layer.cells()[0] as i32;
        let values = layer
            .grid()
            .into_iter()
            .flat_map(|grid| grid.values())
            .zip(0..)
            .filter(|&(value, _)| value != 0);
        edits.extend(
            values.map(|(value, at)| {
                (place, Cell::new(at % columns, at / columns), Edit::Value(value))
            }),
        );
        let by_hand = layer.tiles().filter(|_| layer.kind() == levelpack::LayerKind::Tiles);
        edits.extend(
            by_hand.map(|tile| (place, tile.cell(), Edit::Tile(tile.data().unwrap().into()))),
        );
    }
    fastrand::Rng::with_seed(1).shuffle(&mut edits);
    for (layer, cell, edit) in edits {
        // The editor keeps the tiles that a smaller level has left outside.
        let is_outside = |error| error == levelpack::edit::EditError::OutsideLayer(cell);
        assert!(level.edit(layer, cell, edit).err().is_none_or(is_outside));
    }
    level
}

fn check_the_corpus(half: usize) {
    let Some(list) = shared("corpus/auto-layers.tsv") else { return };
    let text = std::fs::read_to_string(&list).unwrap();
    let mut projects = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    // LDtk 0.5 is too old to be read at all.
    for line in text.lines().filter(|line| line.ends_with("\tno") && !line.contains("0.5.0")) {
        let [project, level, layer, ..] = Vec::from_iter(line.split('\t'))[..] else { panic!() };
        projects.entry(project).or_default().entry(level).or_default().push(layer);
    }
    let (step, most) = if is_thorough() { (2, usize::MAX) } else { (10, 1) };
    for (project, levels) in projects.into_iter().skip(half).step_by(step) {
        let path = list.with_file_name(project);
        let compiler = Compiler::new(&path)
            .file(path.with_file_name("levelpack.toml"), "textures = 'external'");
        let pack = compiler.allow_missing(true).compile().unwrap().open().unwrap();
        for (level, layers) in levels.into_iter().take(most) {
            let saved = pack.level(level).unwrap();
            let painted = painted(&saved);
            for name in layers {
                let [saved, painted] = [&saved, &painted].map(|level| level.layer(name).unwrap());
                assert!(stacks(saved) == stacks(painted), "{project} {level} {name}");
                assert!(
                    picture(saved) == picture(painted),
                    "the picture of {project} {level} {name}"
                );
            }
        }
    }
}

#[test]
fn painting_half_of_the_corpus_cell_by_cell_gives_the_editors_tiles() {
    check_the_corpus(0);
}

#[test]
fn painting_the_other_half_does_too() {
    check_the_corpus(1);
}
