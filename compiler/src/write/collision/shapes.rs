//! Stores each shape as a box on a coarse grid and a shared figure.

use std::sync::Arc;

use levelpack::format::{OwnedShapes, Span, StoredFigure, StoredForm};
use levelpack::{CollisionKind, Rect, Vec2};
use rustc_hash::FxHashMap;

use crate::geometry::{self, Bounds, Figure, Figures, PIXEL, Placed, Point};
use crate::passes::collision::{JoinedGroup, to_pixels};

/// All that tells one figure of a group from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Look {
    form: StoredForm,
    /// What is left of its corner, and of its size, after whole steps.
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
    /// Takes a step that all the layers' cells are multiples of, if the boxes can count that far.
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

    pub(super) fn add(&mut self, &JoinedGroup { group, ref tops, .. }: &JoinedGroup, number: u32) {
        self.group = number;
        self.looks.clear();
        let form = if group.separate { StoredForm::Cell } else { StoredForm::Rect };
        group.boxes.iter().for_each(|&bounds| self.push(bounds, form, None));
        group.ramps.iter().for_each(|ramp| self.push_part(ramp, [0, 0], group.kind));
        let owned = group.owned.iter().map(|owned| (&owned.stamp, Some(owned.entity)));
        for (stamp, entity) in group.stamps.iter().map(|stamp| (stamp, None)).chain(owned) {
            let first = self.boxes.len();
            stamp.shared.parts.iter().for_each(|part| self.push_part(part, stamp.at, group.kind));
            self.give(first, entity);
        }
        let mut figures = Figures::default();
        for top in tops {
            let (first, line) = (self.boxes.len(), figures.place(top.ends.to_vec()));
            self.push(line.bounds(), StoredForm::Top, Some(line.shared));
            self.give(first, top.entity);
        }
    }

    fn push_part(&mut self, part: &Placed, by: Point, kind: CollisionKind) {
        let bounds = part.bounds().map(|corner| geometry::sum(corner, by));
        match part.shared.points.len() {
            2 if kind == CollisionKind::OneWay => {}
            2 => self.push(bounds, StoredForm::Segment, Some(part.shared.clone())),
            _ if part.shared.is_box() => self.push(bounds, StoredForm::Rect, None),
            _ => self.push(bounds, StoredForm::Polygon, Some(part.shared.clone())),
        }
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

    /// Writes the corners, and then each edge's normal.
    fn store(&mut self, figure: &Arc<Figure>) -> Span {
        *self.stored_points.entry(figure.clone()).or_insert_with(|| {
            let start = self.points.len();
            self.points.extend(figure.points.iter().copied().map(to_pixels));
            let corners = Span::since(start, &self.points);
            self.points.extend(geometry::edges(&figure.points).map(|[from, to]| {
                let along = to_pixels(geometry::between(from, to));
                // The square root is exactly rounded everywhere, which `hypot` is not.
                let length = along.dot(along).sqrt().max(f32::MIN_POSITIVE);
                Vec2::new(along.y / length, 0.0 - along.x / length)
            }));
            corners
        })
    }

    /// Makes the shapes from `first` on an entity's.
    fn give(&mut self, first: usize, entity: Option<u32>) {
        let shapes = Span::since(first, &self.boxes);
        match (entity.filter(|_| shapes.len > 0), self.owned.last_mut()) {
            (Some(entity), Some(run))
                if run.entity == entity && run.shapes.start + run.shapes.len == shapes.start =>
            {
                run.shapes.len += shapes.len;
            }
            (Some(entity), _) => self.owned.push(OwnedShapes { entity, shapes }),
            (None, _) => {}
        }
    }
}
