//! The collision of a level, and the index over it.

use levelpack::format::{
    CollisionSection, Span, StoredChain, StoredForm, StoredGroup, StoredShape,
};
use levelpack::{CollisionKind, Rect, Vec2};

use super::level::BACKGROUND_LAYERS;
use super::pool::Pool;
use super::segment::SegmentWriter;
use crate::passes::buckets::Buckets;
use crate::passes::collision::{Group, GroupRim, StoredLoop};

#[derive(Default)]
struct Tables {
    groups: Vec<StoredGroup>,
    shapes: Vec<StoredShape>,
    outlines: Vec<Span>,
    chains: Vec<StoredChain>,
    points: Vec<Vec2>,
}

pub(super) fn write<'a>(
    groups: &'a [Group],
    position: Vec2,
    rims: &[&GroupRim],
    pool: &mut Pool<'a>,
    writer: &mut SegmentWriter,
) {
    let mut tables = Tables::default();
    for group in groups {
        let chains = group.chains(position, rims);
        let shapes = tables.add_shapes(group, &group.exposed_edges(&chains));
        let (outlines, chains) = tables.add_loops(group, chains);
        tables.groups.push(StoredGroup {
            body: group.body,
            name: pool.text(&group.name),
            layer: group.layer as u32 + BACKGROUND_LAYERS,
            kind: group.kind as u32,
            separate: group.separate.into(),
            value: group.value,
            shapes,
            outlines,
            chains,
        });
    }
    let Tables { groups, shapes, outlines, chains, points } = &tables;
    writer.add(&CollisionSection { groups, shapes, outlines, chains, points });
    writer
        .add(&Buckets::new(&shapes.iter().map(|shape| shape.bounds).collect::<Vec<_>>()).section());
}

impl Tables {
    fn add_shapes(&mut self, group: &Group, edges: &[[Vec2; 2]]) -> Span {
        let (start, number) = (self.shapes.len(), self.groups.len() as u32);
        for (at, &bounds) in group.rects.iter().enumerate() {
            let (form, points) = match group.cells.get(at) {
                Some(cell) => (StoredForm::Cell, Span { start: cell.x as u32, len: cell.y as u32 }),
                None => (StoredForm::Rect, Span::default()),
            };
            self.shapes.push(StoredShape { bounds, group: number, form: form as u32, points });
        }
        for polygon in &group.polygons {
            self.add_convex(polygon, StoredForm::Polygon);
        }
        let line =
            if group.kind == CollisionKind::OneWay { StoredForm::Top } else { StoredForm::Segment };
        for edge in edges {
            self.add_convex(edge, line);
        }
        Span::since(start, &self.shapes)
    }

    fn add_convex(&mut self, corners: &[Vec2], form: StoredForm) {
        let start = self.points.len();
        self.points.extend(corners);
        let points = Span::since(start, &self.points);
        self.points.extend(corners.iter().zip(corners.iter().cycle().skip(1)).map(
            |(&from, &to)| {
                let along = to - from;
                // The square root is exactly rounded everywhere, which `hypot` is not.
                let length = along.dot(along).sqrt().max(f32::MIN_POSITIVE);
                Vec2::new(along.y / length, 0.0 - along.x / length)
            },
        ));
        let (bounds, group) = (Rect::around(corners.iter().copied()), self.groups.len() as u32);
        self.shapes.push(StoredShape { bounds, group, form: form as u32, points });
    }

    /// Each outline is stored between its own ghost points, so that it can also be a chain.
    fn add_loops(&mut self, group: &Group, chains: Vec<StoredLoop>) -> (Span, Span) {
        let (first_outline, first_chain) = (self.outlines.len(), self.chains.len());
        for outline in group.outlines() {
            self.points.extend(outline.clone().last());
            let start = self.points.len();
            self.points.extend(outline.clone());
            self.outlines.push(Span::since(start, &self.points));
            self.points.extend(outline.take(2));
        }
        for chain in chains {
            let points = match chain {
                StoredLoop::Outline(outline) => {
                    let Span { start, len } = self.outlines[first_outline + outline];
                    Span { start: start - 1, len: len + 3 }
                }
                StoredLoop::Points(points) => {
                    let start = self.points.len();
                    self.points.extend(points);
                    Span::since(start, &self.points)
                }
            };
            self.chains.push(StoredChain { points });
        }
        (Span::since(first_outline, &self.outlines), Span::since(first_chain, &self.chains))
    }
}
