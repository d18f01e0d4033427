//! The grid lines that run between two full cells and have not been cut yet.

use super::cells::{CellRect, Cells, Fill};

// A vertex has one bit for each open line that leaves it.
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const UP: u8 = 4;
const DOWN: u8 = 8;
const ALL_OPEN: u8 = LEFT | RIGHT | UP | DOWN;
/// The cell whose top left corner is this vertex is full.
const FULL: u8 = 16;

/// A way to travel along grid lines.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    /// What one step adds to a vertex's index.
    step: isize,
    ahead: u8,
    behind: u8,
}

/// A region of full cells that is being cut into pieces. Vertices are numbered in reading order.
pub(super) struct Openings {
    vertices: Vec<u8>,
    stride: usize,
}

impl Openings {
    pub const RIGHTWARD: Heading = Heading { step: 1, ahead: RIGHT, behind: LEFT };
    const LEFTWARD: Heading = Heading { step: -1, ahead: LEFT, behind: RIGHT };

    pub fn new(cells: &Cells) -> Self {
        let vertices = cells.map_vertices(
            |fill| if fill == Fill::Full { u8::MAX } else { 0 },
            |[top_left, top_right, bottom_left, bottom_right]| {
                (top_left & bottom_left & LEFT)
                    | (top_right & bottom_right & RIGHT)
                    | (top_left & top_right & UP)
                    | (bottom_left & bottom_right & DOWN)
                    | (bottom_right & FULL)
            },
        );
        Self { vertices, stride: cells.columns + 1 }
    }

    /// The number of vertices in a row.
    pub fn stride(&self) -> usize {
        self.stride
    }

    pub fn downward(&self) -> Heading {
        Heading { step: self.stride as isize, ahead: DOWN, behind: UP }
    }

    /// The vertices where the region has an inner angle of 270 degrees, in reading order.
    pub fn reflex_corners(&self) -> Vec<usize> {
        self.map_matching(is_reflex, |vertex| vertex)
    }

    /// The reflex corner, if any, where a straight line through the region from `start` ends.
    pub fn facing_corner(&self, start: usize, heading: Heading) -> Option<usize> {
        if self.vertices[start] & heading.ahead == 0 {
            return None;
        }
        let mut vertex = start.wrapping_add_signed(heading.step);
        while self.vertices[vertex] & ALL_OPEN == ALL_OPEN {
            vertex = vertex.wrapping_add_signed(heading.step);
        }
        is_reflex(self.vertices[vertex]).then_some(vertex)
    }

    /// Cuts from `vertex` up to the region's boundary or an earlier cut.
    pub fn cut(&mut self, mut vertex: usize, heading: Heading) {
        loop {
            self.vertices[vertex] &= !heading.ahead;
            vertex = vertex.wrapping_add_signed(heading.step);
            let is_blocked = self.vertices[vertex] & ALL_OPEN != ALL_OPEN;
            self.vertices[vertex] &= !heading.behind;
            if is_blocked {
                return;
            }
        }
    }

    /// Makes a horizontal cut from `vertex` if it is still a reflex corner.
    pub fn cut_if_reflex(&mut self, vertex: usize) {
        let bits = self.vertices[vertex];
        if is_reflex(bits) {
            self.cut(vertex, if bits & RIGHT != 0 { Self::RIGHTWARD } else { Self::LEFTWARD });
        }
    }

    /// Lists the pieces in reading order. No reflex corner may be left.
    pub fn rectangles(&self) -> Vec<CellRect> {
        let is_top_left = |bits| bits & (FULL | RIGHT | DOWN) == FULL;
        self.map_matching(is_top_left, |corner| {
            let length = |step: usize, crossing: u8| {
                let mut cells = 1;
                while self.vertices[corner + cells * step] & crossing != 0 {
                    cells += 1;
                }
                cells as u32
            };
            CellRect {
                x: (corner % self.stride) as u32,
                y: (corner / self.stride) as u32,
                width: length(1, DOWN),
                height: length(self.stride, RIGHT),
            }
        })
    }

    /// Maps each vertex whose bits pass `test`, in reading order.
    fn map_matching<T>(&self, test: impl Fn(u8) -> bool, map: impl Fn(usize) -> T) -> Vec<T> {
        // Masks of results spare an unpredictable branch at each vertex, and give the exact size.
        let mask_of = |block: &[u8]| {
            let results = block.iter().enumerate().map(|(n, &bits)| u32::from(test(bits)) << n);
            results.fold(0, |mask, result| mask | result)
        };
        let masks: Vec<u32> = self.vertices.chunks(32).map(mask_of).collect();
        let count = masks.iter().map(|mask| mask.count_ones() as usize).sum();
        let mut mapped = Vec::with_capacity(count);
        for (block, mut mask) in masks.into_iter().enumerate() {
            while mask != 0 {
                mapped.push(map(block * 32 + mask.trailing_zeros() as usize));
                mask &= mask - 1;
            }
        }
        mapped
    }
}

/// A reflex corner has exactly one horizontal and one vertical open line.
fn is_reflex(bits: u8) -> bool {
    (bits ^ (bits >> 1)) & (LEFT | UP) == LEFT | UP
}
