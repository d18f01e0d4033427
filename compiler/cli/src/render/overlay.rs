//! What only tools draw: collision, and the editor's markers for entities.

use levelpack::{
    Camera, CollisionKind, Color, Entity, EntityShape, Form, Layer, Level, MarkerShape, Points,
    Vec2,
};

use super::raster::Target;

/// Draws a level's collision. Shapes are tinted, each with a faint border, and outlines are in full
/// colour. A world gets chains in place of outlines, because chains leave out the edges between
/// rooms.
pub(super) fn collision(target: &mut Target, level: &Level, origin: Vec2, in_world: bool) {
    for group in level.collision().groups() {
        let color = match group.kind() {
            _ if group.is_separate() => Color::new(255, 160, 0, 255),
            CollisionKind::Solid => Color::new(255, 48, 64, 255),
            CollisionKind::OneWay => Color::new(64, 255, 96, 255),
            _ => Color::new(0, 200, 255, 255),
        };
        let moved = |points: Points| points.iter().map(|point| point + origin).collect::<Vec<_>>();
        for shape in group.shapes() {
            let points = match shape.form() {
                Form::Rect(rect) => rect.moved(origin).corners().to_vec(),
                Form::Polygon(points) => moved(points),
                _ => continue,
            };
            target.polygon(&points, Color { a: 64, ..color });
            outline(
                target,
                &points,
                true,
                Color { a: if group.is_separate() { 255 } else { 96 }, ..color },
            );
        }
        group.edges().for_each(|edge| target.line(edge.map(|point| point + origin), 2.0, color));
        if group.kind() == CollisionKind::OneWay {
            continue;
        } else if in_world {
            group.chains().for_each(|chain| outline(target, &moved(chain.points), false, color));
        } else {
            group.outlines().for_each(|points| outline(target, &moved(points), true, color));
        }
    }
}

pub(super) fn markers(target: &mut Target, layer: Layer, camera: &Camera, origin: Vec2) {
    let transform = layer.transform(camera);
    for entity in layer
        .entities()
        .filter(|entity| entity.is_visible() && entity.draws(camera).next().is_none())
    {
        let Some(marker) = entity.definition().map(|definition| definition.marker()) else {
            continue;
        };
        let points: Vec<_> = form(entity, marker.shape)
            .into_iter()
            .map(|point| transform.apply(point) + origin)
            .collect();
        let faded = |color: Color, opacity: f32| Color {
            a: (255.0 * opacity * layer.opacity()) as u8,
            ..color
        };
        let (color, is_closed) = (entity.color(), entity.shape() != EntityShape::Polyline);
        if let (MarkerShape::Cross, &[a, b, c, d]) = (marker.shape, &*points) {
            for line in [[a, c], [c, a], [b, d], [d, b]] {
                target.line(line, 2.5, faded(color, marker.line_opacity));
            }
            continue;
        }
        if is_closed && !marker.hollow {
            target.polygon(&points, faded(color, marker.fill_opacity));
        }
        let [r, g, b] = [color.r, color.g, color.b]
            .map(|channel| channel + ((255 - u16::from(channel)) * 3 / 10) as u8);
        outline(target, &points, is_closed, faded(Color { r, g, b, ..color }, marker.line_opacity));
    }
}

fn form(entity: Entity, marker: MarkerShape) -> Vec<Vec2> {
    let [origin, right, _, down] = entity.corners();
    match (entity.shape(), marker) {
        (EntityShape::Polygon | EntityShape::Polyline, _) => entity.points().to_vec(),
        (EntityShape::Point, _) => [(0.0, -3.0), (3.0, 0.0), (0.0, 3.0), (-3.0, 0.0)]
            .map(|(x, y)| origin + Vec2::new(x, y))
            .to_vec(),
        (EntityShape::Ellipse | EntityShape::Capsule, _) | (_, MarkerShape::Ellipse) => {
            let angles =
                (0..32_u8).map(|step| (f32::from(step) / 32.0 * std::f32::consts::TAU).sin_cos());
            angles
                .map(|(sin, cos)| {
                    origin
                        + (right - origin) * (0.5 + cos / 2.0)
                        + (down - origin) * (0.5 + sin / 2.0)
                })
                .collect()
        }
        _ => entity.corners().to_vec(),
    }
}

fn outline(target: &mut Target, points: &[Vec2], is_closed: bool, color: Color) {
    let ends = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
    points.iter().zip(ends).for_each(|(&from, &to)| target.line([from, to], 1.0, color));
}
