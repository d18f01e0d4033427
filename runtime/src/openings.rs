//! Where the borders of levels are open.

use crate::{Direction, Rect, Vec2};

plain! {
    pub struct StoredOpening {
        /// The level's row times 8, plus the code of the side's direction.
        pub level_and_side: u32,
        /// Along the side, in level pixels.
        pub span: [f32; 2],
    }
}

section! {
    b"OPEN" => pub struct OpeningSection {
        /// Sorted by level, side and span.
        openings: [StoredOpening],
    }
}

/// A stretch of a level's border that no wall covers: a door, a pit or the open sky.
///
/// Only solid shapes close a border. One-way platforms, separate cells and entities do not, and
/// neither do edits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opening {
    /// North, east, south or west.
    pub side: Direction,
    /// Where it is, in level pixels. It has no thickness. [`Pose::opening`](crate::Pose::opening)
    /// puts it on a stage.
    pub rect: Rect,
}

impl Opening {
    pub(crate) fn new(stored: &StoredOpening, size: Vec2) -> Self {
        let ([from, to], side) = (stored.span, Direction::from_code(stored.level_and_side % 8));
        let rect = match side {
            Direction::North => Rect::new(from, 0.0, to - from, 0.0),
            Direction::South => Rect::new(from, size.y, to - from, 0.0),
            Direction::West => Rect::new(0.0, from, 0.0, to - from),
            _ => Rect::new(size.x, from, 0.0, to - from),
        };
        Self { side, rect }
    }

    /// How far to move the level of `other` so that the two openings meet. `None` unless they face each
    /// other and are equally long.
    pub fn offset_to_meet(self, other: Self) -> Option<Vec2> {
        let fits = other.side == self.facing_side() && other.rect.size() == self.rect.size();
        fits.then(|| self.rect.min() - other.rect.min())
    }

    pub(crate) fn facing_side(self) -> Direction {
        match self.side {
            Direction::North => Direction::South,
            Direction::South => Direction::North,
            Direction::East => Direction::West,
            _ => Direction::East,
        }
    }
}
