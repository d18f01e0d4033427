//! The smallest partition of a grid's full cells into rectangles.
//!
//! Every reflex corner needs a cut. A chord, which is a cut between two such corners, serves both
//! and so saves one rectangle, but only if it meets no other chord in use. The partition is
//! therefore smallest when it uses the largest set of chords that do not meet, and then one cut
//! for each corner left over.

use super::cells::{CellRect, Cells};
use super::chords::Chords;
use super::matching::largest_independent_set;
use super::openings::Openings;

/// Covers the `Full` cells exactly once with the fewest rectangles possible, in reading order.
pub fn fewest_rectangles(cells: &Cells) -> Vec<CellRect> {
    let mut openings = Openings::new(cells);
    let corners = openings.reflex_corners();
    cut_vertical_chords(&mut openings, &corners);
    // The horizontal chords worth using are those that no vertical cut meets. Cutting sideways
    // from every remaining corner makes them without singling them out.
    for corner in corners {
        openings.cut_if_reflex(corner);
    }
    openings.rectangles()
}

/// Cuts along the vertical members of a largest set of chords that do not meet.
fn cut_vertical_chords(openings: &mut Openings, reflex_corners: &[usize]) {
    let chords = Chords::find(openings, reflex_corners);
    if chords.vertical.is_empty() {
        return;
    }
    let chosen = largest_independent_set(&chords.crossings(openings.stride()));
    for (chord, _) in chords.vertical.iter().zip(chosen).filter(|&(_, is_chosen)| is_chosen) {
        openings.cut(chord.start, openings.downward());
    }
}
