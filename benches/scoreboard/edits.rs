//! Changing a level while a game runs.

use std::hint::black_box;

use levelpack::edit::Edit;
use levelpack::{Cell, Level, Pack, Shape, Vec2};

use crate::inputs::{Inputs, caves};
use crate::measure::{Board, Goal, side_by_side, time, time_to_get};
use crate::runtime::{built, largest_level};

const LAYER: &str = "Collisions";

/// The sample's pack, the name of its largest level, and the time that ldtk2 takes to parse it.
fn sample(inputs: &Inputs) -> (Pack<'static>, String, impl Fn() -> f64) {
    let project = inputs.ldtk(1, false);
    let (text, pack) = (std::fs::read_to_string(&project).unwrap(), built(&project));
    let parse = move || {
        let seconds = time_to_get(|| ldtk2::Ldtk::from_str(&text).unwrap());
        // glibc puts off freeing the project's small blocks until the next large allocation. That
        // takes half a millisecond, which belongs on neither clock.
        black_box(Vec::<u8>::with_capacity(1 << 16));
        seconds
    };
    (Pack::read(&pack).unwrap(), largest_level(&pack), parse)
}

/// The mean time to dig or fill one cell, anywhere, and then ask what is there.
fn edit_time(level: &mut Level, random: &mut fastrand::Rng) -> f64 {
    const EDITS: usize = 100;
    let [columns, rows] = level.layer(LAYER).unwrap().cells().map(|count| count as i32);
    let edit = |_| {
        let cell = Cell::new(random.i32(0..columns), random.i32(0..rows));
        let was_empty = level.layer(LAYER).unwrap().grid().unwrap().get(cell) == 0;
        level.edit(LAYER, cell, Edit::Value(was_empty.into())).unwrap();
        let middle = level.layer(LAYER).unwrap().lattice().cell_rect(cell).center();
        black_box(level.collision().at(middle, Shape::blocks).next());
    };
    time(|| (0..EDITS).for_each(edit)) / EDITS as f64
}

/// Each round starts from the level as it was saved, so it includes what a first edit sets up.
pub fn edit(inputs: &Inputs, board: &mut Board) {
    let ((pack, name, parse), mut random) = (sample(inputs), fastrand::Rng::with_seed(1));
    let times = side_by_side(21, || edit_time(&mut pack.level(&name).unwrap(), &mut random), parse);
    board.times("", times, "ldtk2's parse", Goal::Faster(500.0));
}

/// Caves that the sample's rules have dressed.
pub fn edit_scale(inputs: &Inputs, board: &mut Board) {
    let (pack, name, _) = sample(inputs);
    let [mut large, mut small] = [1024, 64].map(|side| {
        let mut level =
            pack.level(&name).unwrap().blank("Cave", Vec2::ONE * side as f32 * 16.0).unwrap();
        let rocks = caves(side, side, 1);
        let value =
            |cell: Cell| Edit::Value(rocks[cell.y as usize * side + cell.x as usize].into());
        level.fill(LAYER, [Cell::new(0, 0), Cell::new(i32::MAX, i32::MAX)], value).unwrap();
        level.take_changes();
        (level, fastrand::Rng::with_seed(1))
    });
    let times = side_by_side(
        11,
        || edit_time(&mut large.0, &mut large.1),
        || edit_time(&mut small.0, &mut small.1),
    );
    board.times("at 1024x1024", times, "at 64x64", Goal::AtMost(2.0));
}

/// Each level of the sample is made again, from nothing but its grid.
pub fn retile(inputs: &Inputs, board: &mut Board) {
    let (pack, _, parse) = sample(inputs);
    let levels: Vec<_> = pack.levels().map(Result::unwrap).collect();
    let repaint = |saved: &Level| {
        let grid = saved.layer(LAYER).unwrap().grid().unwrap();
        black_box(saved.generate("Copy", saved.size(), |_, cell| grid.get(cell)).unwrap());
    };
    let times = side_by_side(21, || time(|| levels.iter().for_each(repaint)), parse);
    board.times("", times, "ldtk2's parse", Goal::AtMost(0.5));
}
