//! A group as the list of shapes that a level stores.

use std::sync::Arc;

use super::geometry::{self, Bounds, Figure, Figures, Placed, Point};
use super::{JoinedGroup, to_pixels};
use crate::format::StoredForm;
use crate::{CollisionKind, Vec2};

/// One convex shape.
pub struct Part {
    pub bounds: Bounds,
    pub form: StoredForm,
    /// Its corners, measured from the least corner of its bounds. A box needs none.
    pub figure: Option<Arc<Figure>>,
    /// A row of the level's entities.
    pub entity: Option<u32>,
}

impl JoinedGroup<'_> {
    pub fn for_each_part(&self, mut visit: impl FnMut(Part)) {
        let group = self.group;
        let form = if group.separate { StoredForm::Cell } else { StoredForm::Rect };
        group
            .boxes
            .iter()
            .for_each(|&bounds| visit(Part { bounds, form, figure: None, entity: None }));
        let mut visit_polygon = |part: &Placed, by: Point, entity: Option<u32>| {
            let form = match part.shared.points.len() {
                2 if group.kind == CollisionKind::OneWay => return,
                2 => StoredForm::Segment,
                _ if part.shared.is_box() => StoredForm::Rect,
                _ => StoredForm::Polygon,
            };
            let figure = (form != StoredForm::Rect).then(|| part.shared.clone());
            visit(Part {
                bounds: part.bounds().map(|corner| geometry::sum(corner, by)),
                form,
                figure,
                entity,
            });
        };
        group.ramps.iter().for_each(|ramp| visit_polygon(ramp, [0, 0], None));
        let owned = group.owned.iter().map(|owned| (&owned.stamp, Some(owned.entity)));
        for (stamp, entity) in group.stamps.iter().map(|stamp| (stamp, None)).chain(owned) {
            stamp.shared.parts.iter().for_each(|part| visit_polygon(part, stamp.at, entity));
        }
        let mut figures = Figures::default();
        for top in &self.tops {
            let line = figures.place(top.ends.to_vec());
            let (bounds, figure) = (line.bounds(), Some(line.shared));
            visit(Part { bounds, form: StoredForm::Top, figure, entity: top.entity });
        }
    }
}

/// The corners of a figure at a place, and then the outward normal of the edge from each.
pub fn corners_and_normals(figure: &Figure, at: Point) -> impl Iterator<Item = Vec2> {
    let normals = geometry::edges(&figure.points).map(|[from, to]| {
        let along = to_pixels(geometry::between(from, to));
        // The square root is exactly rounded everywhere, which `hypot` is not.
        let length = along.dot(along).sqrt().max(f32::MIN_POSITIVE);
        Vec2::new(along.y / length, 0.0 - along.x / length)
    });
    figure.points.iter().map(move |&corner| to_pixels(geometry::sum(corner, at))).chain(normals)
}
