//! An object as its template completes it, and the shape that it has.

use levelpack::{EntityShape, Rect, Vec2};

use super::document::{Object, Point, Text, first_stated};
use super::grid::Projection;
use crate::model::{rotation_axes, round_outline};

pub(super) struct Completed<'a> {
    pub(super) name: &'a str,
    pub(super) class: &'a str,
    pub(super) position: Vec2,
    pub(super) size: Vec2,
    pub(super) rotation: f32,
    pub(super) opacity: f32,
    pub(super) visible: bool,
    pub(super) shape: EntityShape,
    pub(super) points: &'a [Point],
    pub(super) text: Option<&'a Text>,
}

impl<'a> Completed<'a> {
    pub(super) fn new(own: &'a Object, template: Option<&'a Object>) -> Self {
        let base = template.unwrap_or(own);
        let sized = if own.width > 0.0 && own.height > 0.0 { own } else { base };
        let shaped = if shape_of(own) == EntityShape::Rectangle { base } else { own };
        Self {
            name: first_stated([&own.name, &base.name]),
            class: first_stated([&own.class, &own.kind, &base.class, &base.kind]),
            position: Vec2::new(own.x, own.y),
            size: Vec2::new(sized.width, sized.height),
            rotation: own.rotation.or(base.rotation).unwrap_or(0.0),
            opacity: own.opacity.or(base.opacity).unwrap_or(1.0).clamp(0.0, 1.0),
            visible: own.visible.or(base.visible).unwrap_or(true),
            shape: shape_of(shaped),
            points: shaped.polygon.as_deref().or(shaped.polyline.as_deref()).unwrap_or_default(),
            text: shaped.text.as_deref(),
        }
    }

    /// The memory that a copy takes, beyond what every object takes.
    pub(super) fn bytes(&self) -> usize {
        let text = self.text.map_or(0, Text::bytes);
        self.name.len() + self.class.len() + size_of_val(self.points) + text
    }

    /// Its corners on the screen. There are none if it has no extent, or is text.
    pub(super) fn outline(&self, projection: Projection) -> Vec<Vec2> {
        let rect = Rect::around([Vec2::ZERO, self.size]);
        let points = match self.shape {
            EntityShape::Polygon | EntityShape::Polyline => {
                self.points.iter().map(|point| Vec2::new(point.x, point.y)).collect()
            }
            _ if rect.width == 0.0 || rect.height == 0.0 => Vec::new(),
            EntityShape::Ellipse | EntityShape::Capsule => round_outline(self.shape, rect),
            EntityShape::Rectangle => rect.corners().to_vec(),
            _ => Vec::new(),
        };
        // The rotation is on the screen, after the projection.
        let [x_axis, y_axis] = rotation_axes(self.rotation, Vec2::ONE);
        let anchor = projection.point(self.position);
        let projected = points.into_iter().map(|point| projection.vector(point));
        projected.map(|point| anchor + x_axis * point.x + y_axis * point.y).collect()
    }
}

impl Text {
    fn bytes(&self) -> usize {
        let names = [&self.fontfamily, &self.halign, &self.valign].into_iter().flatten();
        self.text.len() + names.map(String::len).sum::<usize>()
    }
}

fn shape_of(object: &Object) -> EntityShape {
    match object {
        Object { polygon: Some(_), .. } => EntityShape::Polygon,
        Object { polyline: Some(_), .. } => EntityShape::Polyline,
        Object { text: Some(_), .. } => EntityShape::Text,
        Object { ellipse: true, .. } => EntityShape::Ellipse,
        Object { capsule: true, .. } => EntityShape::Capsule,
        Object { point: true, .. } => EntityShape::Point,
        _ => EntityShape::Rectangle,
    }
}
