//! How a level's shapes are stored.
//!
//! A shape is a box on a coarse grid, and the number of a figure. The figure has the rest: the
//! group, the form, and how the shape's bounds differ from the box. So all the rectangles of a
//! group's cells share one figure, and so do all the copies of a tile's polygon.

use super::paths::Paths;
use super::shape::Piece;
use super::{Body, CollisionKind, OwnerSection, StoredChain, StoredFigure, StoredForm};
use super::{Index, StoredGroup, StoredPath};
use crate::buckets::{BucketGrid, BucketSection, Buckets};
use crate::format::{Numbers, Reader, Span, Text, row};
use crate::{Rect, Vec2};

plain! {
    pub struct ShapeHead {
        /// The pixels in one step of a box.
        pub step: Vec2,
        /// How many groups the level collides with. Any later groups hold shapes that only
        /// [`Entity::shapes`](crate::Entity::shapes) gives.
        pub level_groups: u32,
        pub grid: BucketGrid,
        /// How many items the buckets have in all.
        pub items: u32,
    }
}

section! {
    b"SHAP" required = true => pub struct ShapeSection {
        head: [ShapeHead],
        groups: [StoredGroup],
        figures: [StoredFigure],
        /// A figure's corners are measured from its shape's least corner.
        points: [Vec2],
        /// The x, y, width and height of each shape, in steps. Its figure's bounds are added to it.
        boxes: [[u16; 4]],
        outlines: [StoredPath],
        /// Only the open ones. Each outline that is not cut is a chain too.
        chains: [StoredChain],
        /// The points of outlines and chains, each list as [`PathLayout`](super::PathLayout) says.
        path_bytes: [u8],
        /// Three lists of numbers, end to end: each shape's figure, and then the `starts` and the
        /// `items` of a [`BucketSection`]. A list's width comes from a limit on its numbers. The
        /// limits are the last figure's number, the count of items and the count of shapes.
        numbers: [u8],
    }
}

section! {
    /// Format 1's collision, which a [`BucketSection`] indexes. Each shape is its own figure.
    b"COLL" => pub struct FirstSection {
        groups: [StoredGroup],
        shapes: [StoredFigure],
        /// Spans of the points.
        outlines: [Span],
        /// Spans of the points, whose first and last are the ghosts.
        chains: [Span],
        points: [Vec2],
    }
}

/// Stands in for a figure that a damaged pack names but does not have.
pub(super) static NO_FIGURE: StoredFigure = StoredFigure {
    bounds: Rect::new(0.0, 0.0, 0.0, 0.0),
    group: u32::MAX,
    form: StoredForm::Rect as u32,
    points: NO_ROWS,
};
pub(super) static NO_GROUP: StoredGroup = StoredGroup {
    body: Body { layer: 0, mask: 0, friction: 0.0, restitution: 0.0 },
    name: Text { start: 0, len: 0 },
    layer: u32::MAX,
    kind: CollisionKind::Area as u32,
    separate: 0,
    value: 0,
    shapes: NO_ROWS,
    outlines: NO_ROWS,
    chains: NO_ROWS,
};
const NO_ROWS: Span = Span { start: 0, len: 0 };

/// A level's collision, from a section of either format.
#[derive(Clone, Copy, Default)]
pub(crate) struct CollisionTables<'a> {
    /// In format 1, its groups, figures and points are those of `first`, and it has no boxes.
    shapes: ShapeSection<'a>,
    first: FirstSection<'a>,
    pub(super) owners: OwnerSection<'a>,
    #[cfg(feature = "edit")]
    pub(crate) context: crate::merge::ContextSection<'a>,
    pub(crate) level_groups: &'a [StoredGroup],
    step: Vec2,
    figure_numbers: Numbers<'a>,
    pub(super) buckets: Buckets<'a>,
}

impl<'a> CollisionTables<'a> {
    /// The tables are ready once they have been through [`Self::link`].
    #[inline(never)]
    pub(crate) fn read(reader: &mut Reader<'a>) -> Self {
        Self {
            shapes: reader.section(),
            first: reader.section(),
            owners: reader.section(),
            #[cfg(feature = "edit")]
            context: reader.section(),
            level_groups: &[],
            step: Vec2::ZERO,
            figure_numbers: Numbers::default(),
            buckets: reader.section::<BucketSection>().buckets(),
        }
    }

    /// A kind or a form that this runtime does not know is refused, as it could be a wall.
    #[inline(never)]
    pub(crate) fn link(&mut self) -> Option<()> {
        if let Some(head) = self.shapes.head.first() {
            self.unpack(head)?;
        } else {
            let FirstSection { groups, shapes: figures, points, .. } = self.first;
            self.shapes = ShapeSection { groups, figures, points, boxes: &[], ..self.shapes };
            self.level_groups = groups;
        }
        let ShapeSection { groups, figures, .. } = self.shapes;
        let is_known = groups.iter().all(|group| group.kind <= CollisionKind::Area as u32)
            && figures.iter().all(|figure| figure.form <= StoredForm::Top as u32);
        (is_known && self.buckets.are_apart()).then_some(())
    }

    fn unpack(&mut self, head: &ShapeHead) -> Option<()> {
        let ShapeSection { groups, figures, boxes, mut numbers, .. } = self.shapes;
        let (numbers, last_figure) = (&mut numbers, figures.len().saturating_sub(1) as u32);
        (self.level_groups, self.step) = (groups.get(..head.level_groups as usize)?, head.step);
        self.figure_numbers = Numbers::take(numbers, boxes.len(), last_figure)?;
        // An index with no items is ignored. Its lists would take no bytes, so nothing would limit
        // their length.
        if head.items > 0 && !boxes.is_empty() {
            self.buckets = Buckets {
                grid: head.grid,
                starts: Numbers::take(numbers, head.grid.start_count()? as usize, head.items)?,
                items: Numbers::take(numbers, head.items as usize, boxes.len() as u32)?,
                item_count: head.items,
            };
        }
        Some(())
    }

    pub(super) fn paths(&self) -> Paths<'a> {
        let ShapeSection { outlines, chains, path_bytes: bytes, .. } = self.shapes;
        let FirstSection { outlines: whole_outlines, chains: whole_chains, points, .. } =
            self.first;
        Paths { outlines, chains, bytes, whole_outlines, whole_chains, points }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn piece(&self, number: u32) -> Option<Piece<'a>> {
        let Some(&steps) = row(self.shapes.boxes, number) else {
            return Some(Piece::whole(
                row(self.shapes.figures, number)?,
                self.shapes.points,
                number,
            ));
        };
        let figure = row(self.shapes.figures, self.figure_numbers.get(number)?)?;
        let bounds = figure.bounds_at(steps, self.step);
        Some(Piece { number, figure, points: self.shapes.points, offset: bounds.min(), bounds })
    }

    /// How many shapes a span has. A span that leaves the table has none.
    pub(super) fn count(&self, numbers: Span) -> u32 {
        numbers.of(self.shapes.boxes).len().max(numbers.of(self.shapes.figures).len()) as u32
    }

    /// Each shape whose bounds touch `area`, once.
    #[inline]
    pub(crate) fn touching(&'a self, area: Rect) -> impl Iterator<Item = Piece<'a>> {
        let mut search = self.buckets.search(area);
        core::iter::from_fn(
            #[inline(always)]
            move || {
                search.next(
                    &self.buckets,
                    #[cfg_attr(not(target_family = "wasm"), inline(always))]
                    |item| self.piece(item).map(|piece| (piece, piece.bounds)),
                )
            },
        )
    }

    #[inline]
    pub(crate) fn group(&self, number: u32) -> Option<&'a StoredGroup> {
        row(self.shapes.groups, number)
    }
}

impl<'a> Index<'a> for CollisionTables<'a> {
    #[inline]
    fn grid(&self) -> &BucketGrid {
        &self.buckets.grid
    }

    #[cfg_attr(not(target_family = "wasm"), inline)]
    fn for_each_in(&self, row: u32, [first, last]: [u32; 2], mut visit: impl FnMut(Piece<'a>)) {
        for place in self.buckets.run(row, first, last) {
            if let Some(piece) = self.buckets.items.get(place).and_then(|item| self.piece(item)) {
                visit(piece);
            }
        }
    }
}
