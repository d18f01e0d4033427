//! Edges along a level's border, where its solid can meet a neighbour's.

use serde::{Deserialize, Serialize};

use super::vector::{Point, between};

/// A horizontal or vertical line with a direction of travel.
///
/// Positions on it grow in that direction, so all four sides of a level share one code path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Track {
    heading: Point,
    /// How far the line lies to the right of the origin, as seen when travelling along it.
    offset: i64,
}

impl Track {
    fn through([x, y]: Point, heading: Point) -> Self {
        Self { heading, offset: heading[0] * y - heading[1] * x }
    }

    /// The four tracks that pass through `point`.
    pub fn all_through(point: Point) -> [Self; 4] {
        [[1, 0], [0, 1], [-1, 0], [0, -1]].map(|heading| Self::through(point, heading))
    }

    /// The sides of a level, each travelled with the level on its right.
    pub fn around([min, max]: [Point; 2]) -> [Self; 4] {
        [(min, [1, 0]), (max, [0, 1]), (max, [-1, 0]), (min, [0, -1])]
            .map(|(corner, heading)| Self::through(corner, heading))
    }

    pub fn position_of(self, [x, y]: Point) -> i64 {
        self.heading[0] * x + self.heading[1] * y
    }

    pub fn point_at(self, position: i64) -> Point {
        let [dx, dy] = self.heading;
        [dx * position - dy * self.offset, dy * position + dx * self.offset]
    }
}

/// The stretch of a track from `start` to the greater `end`, with solid on its right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Seam {
    pub track: Track,
    pub start: i64,
    pub end: i64,
}

impl Seam {
    /// The seam that an edge makes, if it runs along a side of `border` with its solid inside.
    pub fn of_edge([from, to]: [Point; 2], border: [Point; 2]) -> Option<Self> {
        let [min, max] = border;
        let heading = between(from, to).map(i64::signum);
        let is_on_side = match heading {
            [1, 0] => from[1] == min[1],
            [0, 1] => from[0] == max[0],
            [-1, 0] => from[1] == max[1],
            [0, -1] => from[0] == min[0],
            _ => false,
        };
        if !is_on_side {
            return None;
        }
        let track = Track::through(from, heading);
        Some(Self { track, start: track.position_of(from), end: track.position_of(to) })
    }

    /// The same stretch as the level on its other side travels it.
    pub fn reversed(self) -> Self {
        let Track { heading: [dx, dy], offset } = self.track;
        let track = Track { heading: [-dx, -dy], offset: -offset };
        Self { track, start: -self.end, end: -self.start }
    }
}

/// Seams in order, of which no two on a track touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Seams(Vec<Seam>);

impl Seams {
    pub fn merged(mut seams: Vec<Seam>) -> Self {
        seams.sort_unstable();
        seams.dedup_by(|next, kept| {
            let touches = next.track == kept.track && next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(seams)
    }

    pub fn iter(&self) -> impl Iterator<Item = Seam> {
        self.0.iter().copied()
    }

    /// The seams that share at least a point with `stretch`, in order of travel.
    pub fn touching(&self, stretch: Seam) -> impl Iterator<Item = Seam> {
        let Seam { track, start, end } = stretch;
        let first = self.0.partition_point(|seam| (seam.track, seam.end) < (track, start));
        self.0[first..].iter().copied().take_while(move |s| s.track == track && s.start <= end)
    }
}
