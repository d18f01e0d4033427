//! The outlines of single things: cells and slopes.

use crate::{Arrangement, Cell, Lattice, Orientation, Rect, Vec2};

use super::Role;
use super::geometry::{self, Figure, Fill};

/// The slopes, in the order of `Rect::corners`.
const SLOPES: [Fill; 4] = [Fill::TopLeft, Fill::TopRight, Fill::BottomRight, Fill::BottomLeft];
const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// Where a point of a picture of `size` lands when the picture is drawn on `rect`.
pub(super) fn place(point: Vec2, size: Vec2, orientation: Orientation, rect: Rect) -> Vec2 {
    let swapped =
        |vector: Vec2| if orientation.transpose { Vec2::new(vector.y, vector.x) } else { vector };
    let (point, size) = (swapped(point), swapped(size));
    let along = |at: f32, size: f32, flipped: bool, drawn: f32| {
        (if flipped { size - at } else { at }) * (drawn / size.max(1.0))
    };
    let x = along(point.x, size.x, orientation.flip_x, rect.width);
    rect.min() + Vec2::new(x, along(point.y, size.y, orientation.flip_y, rect.height))
}

/// What a slope becomes when its tile is flipped.
pub(super) fn oriented(fill: Fill, orientation: Orientation) -> Fill {
    let Some(corner) = SLOPES.iter().position(|&slope| slope == fill) else { return fill };
    let moved = place(UNIT.corners()[corner], Vec2::ONE, orientation, UNIT);
    UNIT.corners().iter().position(|&corner| corner == moved).map_or(fill, |corner| SLOPES[corner])
}

/// How a polygon fills the rectangle around it, if it is all of that or a half.
pub(super) fn fill_of(figure: &Figure) -> Option<Fill> {
    let corners = geometry::corners([[0, 0], figure.size]);
    let mut absent = (0..4).filter(|&corner| !figure.points.contains(&corners[corner]));
    match (figure.points.len(), absent.next(), absent.next()) {
        (4, None, _) if figure.is_box() => Some(Fill::Full),
        (3, Some(corner), None) => Some(SLOPES[(corner + 2) % 4]),
        _ => None,
    }
}

/// Which of a rectangle's corners a fill has, in the order of `Rect::corners`.
pub(super) fn corners_of(fill: Fill) -> impl Iterator<Item = usize> {
    let absent = SLOPES.iter().position(|&slope| slope == fill).map(|corner| (corner + 2) % 4);
    (0..4).filter(move |&corner| Some(corner) != absent)
}

/// The part of a rectangle that a role fills.
pub fn part_of(rect: Rect, role: &Role, orientation: Orientation) -> Vec<Vec2> {
    let placed = |point: Vec2| place(point, Vec2::ONE, orientation, rect);
    if role.has_polygon() {
        role.polygon.iter().copied().map(placed).collect()
    } else {
        corners_of(role.fill).map(|corner| placed(UNIT.corners()[corner])).collect()
    }
}

/// The diamond, parallelogram or hexagon of a cell that is not a rectangle.
pub(super) fn cell_outline(lattice: &Lattice, cell: Cell) -> Vec<Vec2> {
    let rect = lattice.cell_rect(cell);
    let to_next = lattice.cell_rect(Cell::new(cell.x + 1, cell.y + 1)).min() - rect.min();
    let (Vec2 { x: width, y: height }, middle) = (rect.size(), rect.size() * 0.5);
    let points = match lattice.arrangement() {
        Arrangement::Oblique => {
            let skewed =
                |Vec2 { x, y }| Vec2::new(x, y) * rect.size() + Vec2::new(y, x) * lattice.skew();
            let corners = Rect::new(-0.5, -0.5, 1.0, 1.0).corners();
            return corners.map(|corner| rect.center() + skewed(corner)).to_vec();
        }
        Arrangement::OddColumns | Arrangement::EvenColumns => {
            let (near, far) = (width - to_next.x, to_next.x);
            [
                [near, 0.0],
                [far, 0.0],
                [width, middle.y],
                [far, height],
                [near, height],
                [0.0, middle.y],
            ]
        }
        rows => {
            let far = if rows == Arrangement::Isometric { middle.y } else { to_next.y };
            let near = height - far;
            [
                [middle.x, 0.0],
                [width, near],
                [width, far],
                [middle.x, height],
                [0.0, far],
                [0.0, near],
            ]
        }
    };
    let mut points = points.map(|point| rect.min() + point.into()).to_vec();
    points.dedup();
    points
}
