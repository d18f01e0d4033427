//! Sizes the levels of infinite maps in a world.
//!
//! Chunks reach past a room's walls, where it would overlap the next room and not join it. So a room
//! starts as the box around its tiles, and grows towards the edge of its chunks until it meets another.

use levelpack::{Rect, Vec2};
use serde::{Deserialize, Serialize};

use super::grid::Block;
use crate::model::as_bytes;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Room {
    /// Where its cell 0, 0 lies in the world.
    #[serde(with = "as_bytes")]
    pub(super) origin: Vec2,
    #[serde(with = "as_bytes")]
    pub(super) cell_size: Vec2,
    pub(super) cells: Block,
    pub(super) chunks: Block,
}

/// Rooms that come first get the space between two. `fixed` are the world's other levels.
pub(super) fn grow(rooms: &mut [&mut Room], fixed: impl Iterator<Item = Rect>) {
    let mut taken: Vec<Rect> =
        rooms.iter().map(|room| room.rect(room.cells)).chain(fixed).collect();
    for (number, room) in rooms.iter_mut().enumerate() {
        let reach = room.rect(room.chunks);
        let near: Vec<Rect> = taken.iter().copied().filter(|other| other.touches(reach)).collect();
        room.grow_along(0, &near);
        room.grow_along(1, &near);
        taken[number] = room.rect(room.cells);
    }
}

impl Room {
    fn rect(&self, block: Block) -> Rect {
        let pixels = |pair: [i64; 2]| Vec2::from(pair.map(|at| at as f32)) * self.cell_size;
        Rect::at(self.origin + pixels(block.min), pixels(block.size))
    }

    fn grow_along(&mut self, axis: usize, others: &[Rect]) {
        let ends = |rect: Rect| [[rect.x, rect.max().x], [rect.y, rect.max().y]];
        let (own, across) = (ends(self.rect(self.cells)), 1 - axis);
        let cell = [self.cell_size.x, self.cell_size.y][axis];
        let mut before = self.cells.min[axis] - self.chunks.min[axis];
        let mut after = self.chunks.size[axis] - self.cells.size[axis] - before;
        for other in others.iter().map(|&other| ends(other)) {
            let is_in_line = other[across][0] < own[across][1] && own[across][0] < other[across][1];
            let gaps = [own[axis][0] - other[axis][1], other[axis][0] - own[axis][1]];
            for (steps, gap) in [&mut before, &mut after].into_iter().zip(gaps) {
                if is_in_line && gap >= 0.0 {
                    *steps = (*steps).min((gap / cell) as i64);
                }
            }
        }
        self.cells.min[axis] -= before;
        self.cells.size[axis] += before + after;
    }
}
