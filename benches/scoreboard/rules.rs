//! Picking tiles by the editor's rules.

use std::hint::black_box;

use levelpack::rules::{Rules, Scratch};
use levelpack::{Cell, Level, Pack};

use crate::inputs::Inputs;
use crate::measure::{Board, Goal, side_by_side, time_to_get};
use crate::runtime::built;

pub fn retile(inputs: &Inputs, board: &mut Board) {
    let project = inputs.ldtk(1, false);
    let text = std::fs::read_to_string(&project).unwrap();
    let levels: Vec<_> = Pack::map(built(&project)).unwrap().levels().map(Result::unwrap).collect();
    let everywhere = [Cell::new(0, 0), Cell::new(i32::MAX, i32::MAX)];
    let draw_all = || {
        let (mut scratch, mut tiles) = (Scratch::default(), Vec::new());
        for layer in levels.iter().flat_map(Level::layers) {
            let Some(mut rules) = Rules::of(layer) else { continue };
            rules.forget_saved_tiles();
            tiles.clear();
            rules.redraw(layer, everywhere, &|_| None, &mut scratch, |_, own| {
                tiles.extend_from_slice(own.unwrap_or_default());
            });
            black_box(&tiles);
        }
    };
    let parse = || time_to_get(|| ldtk2::Ldtk::from_str(&text).unwrap());
    let times = side_by_side(21, || time_to_get(draw_all), parse);
    board.times("", times, "ldtk2's parse", Goal::AtMost(0.5));
}
