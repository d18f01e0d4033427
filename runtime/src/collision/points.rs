//! The points of an outline, a chain or a polygon.

use core::fmt;
use core::ops::Range;

use crate::format::Numbers;
use crate::{Pose, Vec2};

/// The first byte of a stored list of points.
///
/// A `u16` follows the byte, and gives the size of a step in 256ths of a pixel. The count of points
/// comes next, and then their coordinates in steps. The count and the coordinates all have the same
/// width.
pub struct PathLayout;

impl PathLayout {
    /// The pixels in the unit of a step.
    pub const UNIT: f32 = 1.0 / 256.0;
    /// The bits that hold the width of the numbers, in bytes.
    pub const WIDTH: u8 = 0b111;
    /// Each point is an x and a y.
    pub const PAIRS: u8 = 0;
    /// The edges are horizontal and vertical by turns, starting with a horizontal one. Neighbouring
    /// points then share a coordinate, which is stored once: x, y, x, y.
    pub const LEVEL_FIRST: u8 = 8;
    /// The same with a vertical edge first: y, x, y, x.
    pub const UPRIGHT_FIRST: u8 = 16;
}

/// A list of points, which are worked out as they are asked for.
///
/// ```
/// # use levelpack::{Group, Vec2};
/// fn corners(group: Group) -> Vec<Vec<Vec2>> {
///     group.outlines().map(|outline| outline.iter().collect()).collect()
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Points<'a> {
    list: List<'a>,
    origin: Vec2,
    /// -1 along a mirrored axis.
    signs: Vec2,
    /// How many points the list has.
    stored: u32,
    /// How many points a caller sees. This is `stored + 1` if the first point is repeated at the
    /// end.
    len: u32,
}

#[derive(Clone, Copy)]
enum List<'a> {
    Plain(&'a [Vec2]),
    Packed { numbers: Numbers<'a>, order: u8, step: f32 },
}

impl<'a> Points<'a> {
    pub(super) fn moved(points: &'a [Vec2], origin: Vec2) -> Self {
        let len = points.len() as u32;
        Self { list: List::Plain(points), origin, signs: Vec2::ONE, stored: len, len }
    }

    pub(super) fn packed(bytes: &'a [u8], origin: Vec2) -> Option<Self> {
        let (&[layout, low, high], bytes) = bytes.split_first_chunk()?;
        let (width, order) = (layout & PathLayout::WIDTH, layout & !PathLayout::WIDTH);
        let numbers = matches!(width, 1 | 2 | 4).then(|| Numbers::new(bytes, width.into()))?;
        let len = numbers.get(0).filter(|&len| len < 1 << 30)?;
        let last_number = match order {
            PathLayout::PAIRS => 2 * len,
            PathLayout::LEVEL_FIRST | PathLayout::UPRIGHT_FIRST => len + 1,
            _ => return None,
        };
        numbers.get(last_number)?;
        let step = f32::from(u16::from_le_bytes([low, high])) * PathLayout::UNIT;
        Some(Self {
            list: List::Packed { numbers, order, step },
            origin,
            signs: Vec2::ONE,
            stored: len,
            len,
        })
    }

    /// The same points on a stage, wound the same way.
    pub(super) fn posed(self, pose: Pose) -> Self {
        Self { origin: pose.point(self.origin), signs: pose.vector(self.signs), ..self }
    }

    /// With the first point again at the end.
    pub(super) fn closed(self) -> Self {
        Self { len: self.stored + 1, ..self }
    }

    /// How many points there are.
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The point at an index.
    pub fn get(self, index: usize) -> Option<Vec2> {
        (index < self.len()).then(|| self.at(index as u32))
    }

    /// The first point.
    pub fn first(self) -> Option<Vec2> {
        self.get(0)
    }

    /// The last point.
    pub fn last(self) -> Option<Vec2> {
        self.get(self.len().checked_sub(1)?)
    }

    /// The points in order.
    pub fn iter(self) -> PointIter<'a> {
        PointIter { points: self, left: 0..self.len }
    }

    /// Each point with the next. The edge that closes an outline or a polygon is not among them.
    pub fn edges(self) -> impl ExactSizeIterator<Item = [Vec2; 2]> + Clone + use<'a> {
        (1..self.len).map(move |end| [self.at(end - 1), self.at(end)])
    }

    /// A copy of the points.
    #[cfg(feature = "std")]
    pub fn to_vec(self) -> std::vec::Vec<Vec2> {
        self.iter().collect()
    }

    fn at(self, index: u32) -> Vec2 {
        let index = if index < self.stored { index } else { 0 };
        let is_reversed = self.signs.x != self.signs.y;
        let index = if is_reversed { self.stored.saturating_sub(index + 1) } else { index };
        let own = match self.list {
            List::Plain(points) => points.get(index as usize).copied().unwrap_or_default(),
            List::Packed { numbers, order, step } => {
                // The count is the first number.
                let places = match (order, index % 2) {
                    (PathLayout::PAIRS, _) => [2 * index + 1, 2 * index + 2],
                    (PathLayout::LEVEL_FIRST, 0) | (PathLayout::UPRIGHT_FIRST, 1) => {
                        [index + 1, index + 2]
                    }
                    _ => [index + 2, index + 1],
                };
                Vec2::from(places.map(|place| numbers.get(place).unwrap_or(0) as f32)) * step
            }
        };
        self.origin + own * self.signs
    }
}

impl<'a> From<&'a [Vec2]> for Points<'a> {
    fn from(points: &'a [Vec2]) -> Self {
        Self::moved(points, Vec2::ZERO)
    }
}

impl Default for Points<'_> {
    fn default() -> Self {
        Self::moved(&[], Vec2::ZERO)
    }
}

impl PartialEq for Points<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(*other)
    }
}

impl fmt::Debug for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(*self).finish()
    }
}

impl<'a> IntoIterator for Points<'a> {
    type Item = Vec2;
    type IntoIter = PointIter<'a>;

    fn into_iter(self) -> PointIter<'a> {
        self.iter()
    }
}

/// An iterator over [`Points`].
#[derive(Clone, Debug)]
pub struct PointIter<'a> {
    points: Points<'a>,
    left: Range<u32>,
}

impl Iterator for PointIter<'_> {
    type Item = Vec2;

    fn next(&mut self) -> Option<Vec2> {
        self.left.next().map(|index| self.points.at(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl DoubleEndedIterator for PointIter<'_> {
    fn next_back(&mut self) -> Option<Vec2> {
        self.left.next_back().map(|index| self.points.at(index))
    }
}

impl ExactSizeIterator for PointIter<'_> {}
