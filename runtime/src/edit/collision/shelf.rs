//! Shapes that were merged while the game runs, in the tables that the views read.

use super::Recipe;
use crate::collision::{Contents, Paths, Piece};
use crate::format::{NONE, Span, StoredFigure, StoredForm, StoredGroup, row};
use crate::merge::geometry::{self, Point};
use crate::merge::{self, Detail, Group, GroupRim, Part};
use crate::{Rect, Vec2};

/// Gives a part its own figure, whose points are in level pixels.
pub(super) fn store(part: &Part, group: u32, points: &mut Vec<Vec2>) -> StoredFigure {
    let mut corners = Span { start: points.len() as u32, len: 0 };
    if let Some(figure) = &part.figure {
        corners.len = figure.points.len() as u32;
        points.extend(merge::corners_and_normals(figure, part.bounds[0]));
    }
    StoredFigure {
        bounds: merge::to_rect(part.bounds),
        group,
        form: part.form as u32,
        points: corners,
    }
}

/// All the groups of a layer.
#[derive(Default)]
pub(crate) struct Merged {
    /// The places of the groups that have any shape, in the compiler's order.
    pub(super) order: Vec<usize>,
    /// By the group's place. Only their spans are set.
    rows: Vec<StoredGroup>,
    figures: Vec<StoredFigure>,
    outlines: Vec<Span>,
    /// Each has its ghosts at its ends.
    chains: Vec<Span>,
    points: Vec<Vec2>,
    pub(super) rims: Vec<GroupRim>,
}

impl Merged {
    pub(super) fn new(groups: &[Group], neighbours: &[&GroupRim], recipe: &Recipe) -> Self {
        let rims = groups.iter().filter_map(Group::rim).collect();
        let mut merged = Self {
            rows: vec![StoredGroup::default(); recipe.groups.len()],
            rims,
            ..Self::default()
        };
        for group in groups.iter().filter(|group| group.source < recipe.groups.len()) {
            merged.add(group, neighbours, recipe.group_number(group.source));
        }
        merged
    }

    fn add(&mut self, group: &Group, neighbours: &[&GroupRim], number: u32) {
        let Self { figures, outlines, chains, points, .. } = self;
        let (joined, firsts) =
            (group.join(neighbours, Detail::Whole), [figures.len(), outlines.len(), chains.len()]);
        joined.for_each_part(|part| figures.push(store(&part, number, points)));
        let mut path = |path: &mut dyn Iterator<Item = Point>| {
            let start = points.len();
            points.extend(path.map(merge::to_pixels));
            Span::since(start, points)
        };
        for chain in &joined.chains.open {
            let ends = [chain.points.first(), chain.points.last()];
            let [before, after] =
                [0, 1].map(|end| ends[end].map(|&own| geometry::sum(own, chain.ghosts[end])));
            chains.push(path(
                &mut before.into_iter().chain(chain.points.iter().copied()).chain(after),
            ));
        }
        for (index, outline) in group.outlines.iter().enumerate() {
            // A loop with its last point before it and its first two after it is also its own chain.
            let around = outline.points();
            let chain = path(
                &mut around.clone().last().into_iter().chain(around.clone()).chain(around.take(2)),
            );
            outlines.push(Span { start: chain.start + 1, len: outline.shared.points.len() as u32 });
            chains.extend(joined.chains.cut.binary_search(&index).is_err().then_some(chain));
        }
        self.order.push(group.source);
        self.rows[group.source] = StoredGroup {
            shapes: Span::since(firsts[0], figures),
            outlines: Span::since(firsts[1], outlines),
            chains: Span::since(firsts[2], chains),
            ..StoredGroup::default()
        };
    }

    pub(crate) fn contents(&self, place: usize) -> Contents<'_> {
        let paths = Paths {
            whole_outlines: &self.outlines,
            whole_chains: &self.chains,
            points: &self.points,
            ..Paths::default()
        };
        Contents { rows: &self.rows[place], figures: Some(&self.figures), paths }
    }
}

/// The shapes that overlap a square of the level. Queries are quick only while the buckets that they
/// read fit in the cache, so a plain box is just its bounds and the number of a shared figure.
#[derive(Default)]
pub(super) struct Bucket {
    pub(super) items: Box<[Item]>,
    others: Option<Box<Others>>,
}

pub(super) struct Item {
    pub(super) bounds: Rect,
    /// A place among the shared figures, and past their end, among the bucket's own.
    figure: u32,
}

#[derive(Default)]
struct Others {
    /// Each with its number among the saved shapes, or `NONE`.
    figures: Vec<(StoredFigure, u32)>,
    points: Vec<Vec2>,
}

impl Bucket {
    #[inline(always)]
    pub(super) fn piece<'a>(
        &'a self,
        item: &Item,
        shared: &'a [StoredFigure],
    ) -> Option<Piece<'a>> {
        if let Some(figure) = row(shared, item.figure) {
            return Some(Piece { bounds: item.bounds, ..Piece::whole(figure, &[], NONE) });
        }
        let others = self.others.as_ref()?;
        let (figure, number) = others.figures.get(item.figure as usize - shared.len())?;
        Some(Piece::whole(figure, &others.points, *number))
    }
}

/// A bucket that is being filled.
pub(super) struct NewBucket<'a> {
    /// The figure of a plain box in each live group, in the order of the groups' numbers.
    shared: &'a [StoredFigure],
    items: Vec<Item>,
    others: Others,
}

impl<'a> NewBucket<'a> {
    pub(super) fn new(shared: &'a [StoredFigure]) -> Self {
        Self { shared, items: Vec::with_capacity(16), others: Others::default() }
    }

    pub(super) fn add_part(&mut self, part: &Part, group: u32) {
        let figure = store(part, group, &mut self.others.points);
        match self.shared.binary_search_by_key(&group, |own| own.group) {
            Ok(place) if part.form == StoredForm::Rect => {
                self.items.push(Item { bounds: figure.bounds, figure: place as u32 })
            }
            _ => self.add_other(figure, NONE),
        }
    }

    pub(super) fn add_saved(&mut self, piece: Piece) {
        let (table, (corners, normals)) = (&mut self.others.points, piece.corners_and_normals());
        let points = Span { start: table.len() as u32, len: corners.len() as u32 };
        table.extend(
            corners.iter().map(|&corner| corner + piece.offset).chain(normals.iter().copied()),
        );
        self.add_other(
            StoredFigure { bounds: piece.bounds, points, ..*piece.figure },
            piece.number,
        );
    }

    fn add_other(&mut self, figure: StoredFigure, number: u32) {
        let place = self.shared.len() + self.others.figures.len();
        self.items.push(Item { bounds: figure.bounds, figure: place as u32 });
        self.others.figures.push((figure, number));
    }

    pub(super) fn finish(self) -> Bucket {
        let others = (!self.others.figures.is_empty()).then(|| Box::new(self.others));
        Bucket { items: self.items.into(), others }
    }
}
