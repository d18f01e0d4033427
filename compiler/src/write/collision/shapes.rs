//! Stores each shape as a box on a coarse grid and a shared figure.

use std::sync::Arc;

use levelpack::format::{OwnedShapes, Span, StoredFigure, StoredForm};
use levelpack::merge::geometry::{self, Bounds, Figure, PIXEL, Placed, Point};
use levelpack::merge::{JoinedGroup, Part, corners_and_normals, to_pixels};
use levelpack::{Rect, Vec2};
use rustc_hash::FxHashMap;

/// All that tells one figure of a group from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Look {
    form: StoredForm,
    /// The remainders of its corner and its size, after whole steps.
    rest: [Point; 2],
    points: Option<Arc<Figure>>,
}

#[derive(Default)]
pub(super) struct Shapes {
    pub(super) boxes: Vec<[u16; 4]>,
    pub(super) figure_numbers: Vec<u32>,
    pub(super) figures: Vec<StoredFigure>,
    pub(super) points: Vec<Vec2>,
    pub(super) owned: Vec<OwnedShapes>,
    origin: Point,
    step: Point,
    /// The group that is being added, and the numbers of its figures.
    group: u32,
    looks: FxHashMap<Look, u32>,
    stored_points: FxHashMap<Arc<Figure>, Span>,
}

impl Shapes {
    /// Chooses a step that divides the cells of every layer. The step is doubled for as long as a
    /// box would need more than 16 bits.
    pub(super) fn new(all: &[JoinedGroup]) -> Self {
        let corners = all.iter().flat_map(|&JoinedGroup { group, ref tops, .. }| {
            let stamps = group.stamps.iter().chain(group.owned.iter().map(|owned| &owned.stamp));
            let free =
                stamps.map(|stamp| stamp.reach()).chain(group.ramps.iter().map(Placed::bounds));
            free.chain(group.boxes.iter().copied()).chain(tops.iter().map(|top| top.ends)).flatten()
        });
        let [min, max] = geometry::bounds_of(corners);
        let step = [0, 1].map(|axis| {
            let pitches = all.iter().map(|joined| joined.group.pitch[axis]);
            let mut step = pitches.fold(0, geometry::greatest_common_divisor).max(PIXEL);
            while (max[axis] - min[axis]) / step >= i64::from(u16::MAX) {
                step *= 2;
            }
            step
        });
        let origin = [0, 1].map(|axis| min[axis] - min[axis].rem_euclid(step[axis]));
        let count = all.iter().map(|own| own.group.shape_count() as usize + own.tops.len()).sum();
        let (boxes, figure_numbers) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { boxes, figure_numbers, origin, step, ..Self::default() }
    }

    pub(super) fn step(&self) -> Vec2 {
        to_pixels(self.step)
    }

    /// A shape's bounds, just as the runtime works them out.
    pub(super) fn bounds(&self, number: usize) -> Rect {
        self.figures[self.figure_numbers[number] as usize]
            .bounds_at(self.boxes[number], self.step())
    }

    pub(super) fn add(&mut self, group: &JoinedGroup, number: u32) {
        self.group = number;
        self.looks.clear();
        group.for_each_part(|Part { bounds, form, figure, entity }| {
            entity.into_iter().for_each(|entity| self.give_next_to(entity));
            self.push(bounds, form, figure);
        });
    }

    fn push(&mut self, [min, max]: Bounds, form: StoredForm, points: Option<Arc<Figure>>) {
        let lengths = [geometry::between(self.origin, min), geometry::between(min, max)];
        let [[x, y], [width, height]] =
            lengths.map(|own| [0, 1].map(|axis| (own[axis] / self.step[axis]) as u16));
        let rest = lengths.map(|own| [0, 1].map(|axis| own[axis] % self.step[axis]));
        let (look, next) = (Look { form, rest, points }, self.figures.len() as u32);
        let number = self.looks.get(&look).copied().unwrap_or_else(|| {
            let points = look.points.as_ref().map(|own| self.store(own)).unwrap_or_default();
            let bounds =
                Rect::at(to_pixels(geometry::sum(self.origin, rest[0])), to_pixels(rest[1]));
            self.figures.push(StoredFigure {
                bounds,
                group: self.group,
                form: form as u32,
                points,
            });
            self.looks.insert(look, next);
            next
        });
        self.boxes.push([x, y, width, height]);
        self.figure_numbers.push(number);
    }

    fn store(&mut self, figure: &Arc<Figure>) -> Span {
        *self.stored_points.entry(figure.clone()).or_insert_with(|| {
            let corners = Span { start: self.points.len() as u32, len: figure.points.len() as u32 };
            self.points.extend(corners_and_normals(figure, [0, 0]));
            corners
        })
    }

    fn give_next_to(&mut self, entity: u32) {
        let next = self.boxes.len() as u32;
        match self.owned.last_mut() {
            Some(run) if run.entity == entity && run.shapes.start + run.shapes.len == next => {
                run.shapes.len += 1
            }
            _ => self.owned.push(OwnedShapes { entity, shapes: Span { start: next, len: 1 } }),
        }
    }
}
