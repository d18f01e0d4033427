//! Which colours the border of a terrain cell should have, and which tile comes nearest.

use alloc::vec::Vec;

use crate::Orientation;
use crate::format::Span;
use crate::format::rules::TerrainKind;

/// In each of the eight directions, a colour of one set counted from 1, or 0.
pub(super) type Border = [u8; 8];

#[derive(Clone)]
pub(super) struct Set {
    pub(super) kind: TerrainKind,
    pub(super) colors: Span,
    /// Each tile in each way that it may be laid.
    pub(super) tiles: Vec<Laid>,
    pub(super) prefers_upright: bool,
    /// Whether any tile has a corner with no colour, and so can end the terrain.
    pub(super) has_bare_corners: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Laid {
    pub(super) number: u32,
    pub(super) orientation: Orientation,
    pub(super) border: Border,
    pub(super) weight: f32,
}

/// A cell as one set sees it.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub(super) painted: Option<u8>,
    pub(super) saved: Border,
    pub(super) is_inside: bool,
}

impl Seen {
    fn has(self, color: u8) -> bool {
        self.painted.map_or(self.saved.contains(&color), |own| own == color)
    }

    fn is_bare(self) -> bool {
        self.painted.map_or(self.saved == [0; 8], |own| own == 0)
    }
}

impl Set {
    /// 0 for a value of another set.
    pub(super) fn color(&self, value: u32) -> u8 {
        let color = value.checked_sub(self.colors.start).filter(|&color| color <= self.colors.len);
        color.and_then(|color| color.try_into().ok()).unwrap_or(0)
    }

    /// Each cell that shares an edge or a corner finds the same colour for it.
    pub(super) fn wanted_border(&self, own: Seen, around: &[Seen; 8]) -> Border {
        core::array::from_fn(|direction| {
            let (is_corner, other) = (direction % 2 == 1, around[direction]);
            let beside = [direction + 7, direction + 1].map(|next| around[next % 8]);
            let sharers = [own, other].into_iter().chain(beside.into_iter().filter(|_| is_corner));
            let sharers = sharers.filter(|cell| cell.is_inside);
            let Some(painted) = sharers.clone().filter_map(|cell| cell.painted).max() else {
                return own.saved[direction];
            };
            match (self.kind, is_corner) {
                (TerrainKind::Corners, false) | (TerrainKind::Edges, true) => 0,
                (TerrainKind::Corners, _)
                    if painted == 0 && !self.has_bare_corners && own.painted.is_none() =>
                {
                    own.saved[direction]
                }
                (TerrainKind::Corners, _) => painted,
                _ if sharers.clone().any(Seen::is_bare) => 0,
                // A road leads only to a cell that has the road too.
                (TerrainKind::Edges, _) if sharers.clone().any(|cell| !cell.has(painted)) => {
                    match [own.painted, other.painted] {
                        [Some(own), Some(other)] => own.min(other),
                        [Some(_), None] => other.saved[(direction + 4) % 8],
                        [None, _] => own.saved[direction],
                    }
                }
                _ => painted,
            }
        })
    }

    /// One of the tiles whose border is most like `wanted`, by their weights.
    pub(super) fn nearest(
        &self,
        wanted: Border,
        own: Seen,
        roll: impl Fn(u32) -> u32,
    ) -> Option<Laid> {
        const STEPS: u32 = 1 << 20;
        let misfit = |tile: &Laid| {
            let at = |direction: usize| {
                let has = tile.border[direction];
                // Where the terrain ends, a set with no bare tiles shows its other colour.
                let is_an_end =
                    wanted[direction] == 0 && has != own.painted.unwrap_or(own.saved[direction]);
                let cost = if has == wanted[direction] {
                    0
                } else if is_an_end {
                    1
                } else {
                    4
                };
                if direction.is_multiple_of(2) { 2 * cost } else { cost }
            };
            let is_turned = self.prefers_upright && tile.orientation != Orientation::default();
            ((0..8).map(at).sum::<u32>(), is_turned)
        };
        let least = self.tiles.iter().map(misfit).min()?;
        let mut fitting = self.tiles.iter().filter(|tile| misfit(tile) == least);
        let total: f32 = fitting.clone().map(|tile| tile.weight).sum();
        let (first, mut left) = (fitting.clone().next(), total * roll(STEPS) as f32 / STEPS as f32);
        let picked = fitting.find(|tile| {
            left -= tile.weight;
            left < 0.0
        });
        picked.or(first).copied()
    }
}

/// The border that a tile shows when it is laid in an orientation.
pub(super) fn turned(
    border: Border,
    Orientation { flip_x, flip_y, transpose }: Orientation,
) -> Border {
    core::array::from_fn(|mut direction| {
        for (is_mirrored, axis) in [(flip_x, 8), (flip_y, 12), (transpose, 14)] {
            direction = if is_mirrored { (axis - direction) % 8 } else { direction };
        }
        border[direction]
    })
}
