//! Closed loops around the solid parts of a grid.
//!
//! Eight directions leave a vertex, numbered clockwise from the right. Wedge `n` is the angle
//! between directions `n` and `n + 1`. Every wedge is wholly solid or wholly empty, so a byte
//! describes a vertex, and slopes need no cases of their own.

use super::cells::{Cells, Fill};
use super::vector::Point;

const DIRECTIONS: [Point; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// Traces the boundary of the non-empty cells, in cell units.
///
/// Each loop begins at its first point in reading order, and the loops are ordered by that point.
pub fn trace_outlines(cells: &Cells) -> Vec<Vec<Point>> {
    // An edge leaves a vertex in each direction with solid on its right and none on its left.
    let mut exits =
        cells.map_vertices(wedges, |[top_left, top_right, bottom_left, bottom_right]| {
            let solid = (bottom_right & 0x03)
                | (bottom_left & 0x0c)
                | (top_left & 0x30)
                | (top_right & 0xc0);
            solid & !solid.rotate_left(1)
        });
    let mut outlines = Vec::new();
    let mut corners = Vec::new();
    let mut start = 0;
    while let Some(skipped) = exits[start..].iter().position(|&exits| exits != 0) {
        start += skipped;
        take_loop(&mut exits, cells.columns + 1, start, &mut corners);
        outlines.push(corners.clone());
    }
    outlines
}

/// The wedges that a cell fills at its four corners. Each side it fills accounts for two.
fn wedges(fill: Fill) -> u8 {
    const TOP: u8 = 0b0000_1001;
    const LEFT: u8 = 0b0100_0010;
    const RIGHT: u8 = 0b0010_0100;
    const BOTTOM: u8 = 0b1001_0000;
    match fill {
        Fill::Empty => 0,
        Fill::Full => TOP | LEFT | RIGHT | BOTTOM,
        Fill::BottomLeft => BOTTOM | LEFT,
        Fill::BottomRight => BOTTOM | RIGHT,
        Fill::TopLeft => TOP | LEFT,
        Fill::TopRight => TOP | RIGHT,
    }
}

/// Follows a loop from `start`, its first vertex in reading order, and removes it from `exits`.
fn take_loop(exits: &mut [u8], stride: usize, start: usize, corners: &mut Vec<Point>) {
    let first_direction = exits[start].trailing_zeros();
    let (mut vertex, mut direction) = (start, first_direction);
    let mut point = [(start % stride) as i64, (start / stride) as i64];
    corners.clear();
    loop {
        corners.push(point);
        let heading = direction;
        let [dx, dy] = DIRECTIONS[heading as usize];
        while direction == heading {
            point = [point[0] + dx, point[1] + dy];
            vertex = vertex.wrapping_add_signed(dx as isize + dy as isize * stride as isize);
            direction = sharpest_right_turn(exits[vertex], heading);
            exits[vertex] &= !(1 << direction);
        }
        if (vertex, direction) == (start, first_direction) {
            return;
        }
    }
}

/// Chooses the exit that keeps to the same solid where several meet at a vertex.
fn sharpest_right_turn(exits: u8, heading: u32) -> u32 {
    // The rotation puts the sharpest turn, three eighths to the right, in the highest bit.
    let gentler_by = exits.rotate_right(heading + 4).leading_zeros();
    (heading + 11 - gentler_by) % 8
}
