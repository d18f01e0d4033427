//! Tells a true contact with a corner from one that only exists because a surface is in pieces.
//!
//! A resting body sinks a little into the floor. To the next piece of floor, whose neighbours avian
//! knows nothing of, it then seems to be running into that piece's end.

use bevy::prelude::*;
use levelpack::Group;

use crate::ToBevy;

/// A contact this many pixels from a corner is at that corner.
const REACH: f32 = 1.0;
/// The sine of the angle within which two directions count as perpendicular.
const LEEWAY: f32 = 0.02;

/// A collider's corners in its own space, sorted by x.
#[derive(Component, Default)]
pub(super) struct Corners(Vec<Corner>);

struct Corner {
    point: Vec2,
    sides: [Side; 2],
}

/// One of the two edges that meet at a corner.
#[derive(Clone, Copy)]
struct Side {
    /// Away from the corner.
    along: Vec2,
    outward: Vec2,
}

impl Corners {
    /// Each path has a ghost point at both ends, which only tells how the surface goes on.
    pub(super) fn of_paths(paths: &[Vec<levelpack::Vec2>]) -> Self {
        let turns = paths.iter().flat_map(|path| path.array_windows::<3>());
        Self::new(turns.map(|turn| turn.map(ToBevy::to_bevy)))
    }

    pub(super) fn of_box(half_size: Vec2) -> Self {
        let clockwise = [vec2(-1.0, 1.0), Vec2::ONE, vec2(1.0, -1.0), Vec2::NEG_ONE];
        Self::new((0..4).map(|first| [0, 1, 2].map(|at| clockwise[(first + at) % 4] * half_size)))
    }

    /// A platform ends in a drop, unless it reaches the edge of its level and may go on beyond.
    pub(super) fn of_platforms(group: Group, level: levelpack::Vec2) -> Self {
        Self::new(group.edges().flat_map(|edge| {
            let [left, right] = edge.map(ToBevy::to_bevy);
            let before = if left.x > 0.0 { Vec2::NEG_Y } else { left - right };
            let after = if right.x < level.x { Vec2::NEG_Y } else { right - left };
            [[left + before, left, right], [left, right, right + after]]
        }))
    }

    /// Takes each corner between its neighbours, with the solid on the right of travel.
    fn new(turns: impl Iterator<Item = [Vec2; 3]>) -> Self {
        let corner = |[before, point, after]: [Vec2; 3]| {
            let [back, on] = [before, after].map(|end| (end - point).normalize_or_zero());
            let behind = Side { along: back, outward: -back.perp() };
            Corner { point, sides: [behind, Side { along: on, outward: on.perp() }] }
        };
        Self(turns.map(corner).collect()).sorted()
    }

    /// Mirrors them, if `scale` does.
    pub(super) fn scaled(mut self, scale: Vec2) -> Self {
        if scale == Vec2::ONE {
            return self;
        }
        for Corner { point, sides } in &mut self.0 {
            *point *= scale;
            *sides = sides.map(|it| Side { along: it.along * scale, outward: it.outward * scale });
        }
        self.sorted()
    }

    fn sorted(mut self) -> Self {
        self.0.sort_unstable_by(|a, b| a.point.x.total_cmp(&b.point.x));
        self
    }

    /// Whether the surface can push along `normal` at `point`. `is_filled` says whether some other
    /// shape holds a point, and so hides the edge beside it.
    pub(super) fn allow(
        &self,
        point: Vec2,
        normal: Vec2,
        is_filled: impl Fn(Vec2) -> bool,
    ) -> bool {
        let first = self.0.partition_point(|corner| corner.point.x < point.x - REACH);
        let column = self.0[first..].iter().take_while(|corner| corner.point.x <= point.x + REACH);
        let mut near = column.filter(|corner| (corner.point.y - point.y).abs() <= REACH).peekable();
        near.peek().is_none() || near.any(|corner| corner.allows(normal, &is_filled))
    }
}

impl Corner {
    fn allows(&self, normal: Vec2, is_filled: impl Fn(Vec2) -> bool) -> bool {
        let faces = |side: &Side| normal.dot(side.outward) > LEEWAY;
        let lean = |side: &Side| normal.dot(side.along);
        let is_of_a_face = self.sides.iter().any(|side| faces(side) && lean(side).abs() <= LEEWAY);
        let is_of_the_tip =
            self.sides.iter().any(faces) && self.sides.iter().all(|side| lean(side) <= LEEWAY);
        let is_hidden = |side: &Side| {
            let beside = self.point + (side.along + side.outward * 0.25) * (REACH * 0.5);
            faces(side) && is_filled(beside)
        };
        (is_of_a_face || is_of_the_tip) && !self.sides.iter().any(is_hidden)
    }
}
