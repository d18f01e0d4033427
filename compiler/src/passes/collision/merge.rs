//! Turns the cells and shapes of each role into a group.

use levelpack::{Arrangement, Cell, CollisionKind, Rect, Vec2};

use super::sources::Source;
use super::{Group, to_pixels, to_units};
use crate::diagnostic::{Diagnostic, Place};
use crate::geometry::{self, Cells, Fill, Point};
use crate::model::Layer;

pub(super) fn merge(
    sources: Vec<Source>,
    base: impl Fn() -> Group,
    layer: &Layer,
    level_size: Vec2,
    place: &Place,
) -> Result<Vec<Group>, Diagnostic> {
    let has_platforms = sources.iter().any(|source| source.role.kind == CollisionKind::OneWay);
    #[cfg(feature = "polygons")]
    let is_off_grid =
        sources.iter().any(|source| !source.polygons.is_empty() || !source.lines.is_empty());
    let solid = sources
        .iter()
        .find(|source| source.role.kind == CollisionKind::Solid && !source.role.separate);
    let solid = solid.filter(|_| has_platforms).map(|source| source.cells.clone());
    let mut groups = Vec::new();
    for source in sources {
        let name = match (&*source.role.name, source.role.kind) {
            ("", CollisionKind::Solid) => "solid",
            ("", CollisionKind::OneWay) => "one_way",
            (name, _) => name,
        };
        let mut group = Group {
            kind: source.role.kind,
            name: name.to_owned(),
            separate: source.role.separate,
            value: source.value,
            border: [[0, 0], to_units(level_size)],
            ..base()
        };
        group.add_cells(source.cells, solid.as_ref(), layer);
        if !source.polygons.is_empty() {
            group.add_polygons(&source.polygons, place)?;
        }
        for pair in source.lines.iter().flat_map(|line| line.array_windows::<2>()) {
            group.add_edge(*pair);
        }
        if !(group.rects.is_empty() && group.polygons.is_empty() && group.edges.is_empty()) {
            groups.push(group);
        }
    }
    #[cfg(feature = "polygons")]
    if has_platforms && is_off_grid {
        drop_buried_tops(&mut groups);
    }
    Ok(groups)
}

/// Does for free-form shapes what `exposed_tops` does for cells.
#[cfg(feature = "polygons")]
fn drop_buried_tops(groups: &mut [Group]) {
    let solid = groups.iter().find(|group| group.kind == CollisionKind::Solid && !group.separate);
    let Some(solid) = solid.map(|solid| solid.outlines.clone()) else { return };
    for group in groups.iter_mut().filter(|group| group.kind == CollisionKind::OneWay) {
        let tops: Vec<_> = group.edges.iter().map(|top| top.map(to_units)).collect();
        let exposed = geometry::outside(&tops, &solid).into_iter();
        group.edges = exposed.map(|top| top.map(to_pixels)).collect();
    }
}

impl Group {
    fn add_cells(&mut self, mut cells: Cells, solid: Option<&Cells>, layer: &Layer) {
        self.merged_cells = cells.fills.iter().filter(|&&fill| fill != Fill::Empty).count() as u64;
        if self.separate {
            let filled = (0..).zip(&cells.fills).filter(|&(_, &fill)| fill != Fill::Empty);
            let columns = cells.columns as i32;
            self.cells = filled.map(|(at, _)| Cell::new(at % columns, at / columns)).collect();
            self.rects = self.cells.iter().map(|&cell| layer.lattice.cell_rect(cell)).collect();
            return;
        }
        let first = layer.lattice.cell_rect(Cell::default());
        let (origin, size) = (to_units(first.min()), to_units(first.size()));
        let scaled = |point: Point| [0, 1].map(|axis| origin[axis] + point[axis] * size[axis]);
        let in_pixels = |point: Point| to_pixels(scaled(point));

        let has_square_tiles =
            !layer.tiles.is_empty() && layer.lattice.arrangement() == Arrangement::Orthogonal;
        if self.merged_cells > 0 || has_square_tiles {
            self.set_border(origin, scaled([cells.columns as i64, cells.rows as i64]), size);
        }
        if self.merged_cells == 0 {
            return;
        }
        self.outlines = geometry::trace_outlines(&cells);
        self.outlines.iter_mut().flatten().for_each(|point| *point = scaled(*point));
        if self.kind == CollisionKind::OneWay {
            let nothing = Cells { fills: vec![Fill::Empty; cells.fills.len()], ..cells };
            let tops = geometry::exposed_tops(&cells, solid.unwrap_or(&nothing));
            self.edges = tops.into_iter().map(|top| top.map(in_pixels)).collect();
            let edges = self.outlines.iter().flat_map(|outline| geometry::edges(outline));
            let slanted = edges.filter(|[from, to]| from[0] < to[0] && from[1] != to[1]);
            self.edges.extend(slanted.map(|edge| edge.map(to_pixels)));
        }
        let ramps = geometry::take_ramps(&mut cells);
        self.polygons = ramps.into_iter().map(|ramp| ramp.map(in_pixels).to_vec()).collect();
        let rects = geometry::fewest_rectangles(&cells).into_iter().map(|rect| {
            let min = in_pixels([rect.x.into(), rect.y.into()]);
            Rect::at(
                min,
                in_pixels([(rect.x + rect.width).into(), (rect.y + rect.height).into()]) - min,
            )
        });
        self.rects = rects.collect();
    }

    /// A grid that is shifted meets the next level's, which is shifted too, off the level's edge.
    fn set_border(&mut self, start: Point, end: Point, cell: Point) {
        let [min, max] = &mut self.border;
        let mut beyond = false;
        for axis in 0..2 {
            if start[axis] > 0 || end[axis] < max[axis] {
                (min[axis], max[axis]) = (start[axis], start[axis] + max[axis]);
            }
            let furthest = (min[axis] - start[axis]).max(end[axis] - max[axis]);
            self.sticks_out |= furthest > 0;
            beyond |= furthest >= cell[axis];
        }
        self.sticks_out &= !beyond;
    }

    fn add_edge(&mut self, [from, to]: [Vec2; 2]) {
        match self.kind {
            CollisionKind::OneWay if from.x > to.x => self.edges.push([to, from]),
            CollisionKind::OneWay if from.x == to.x => {}
            _ if from != to => self.edges.push([from, to]),
            _ => {}
        }
    }

    #[cfg(feature = "polygons")]
    fn add_polygons(&mut self, polygons: &[Vec<Vec2>], _: &Place) -> Result<(), Diagnostic> {
        let mut loops = std::mem::take(&mut self.outlines);
        for polygon in polygons {
            let points: Vec<Point> = polygon.iter().map(|&point| to_units(point)).collect();
            for part in geometry::convex_parts(&points) {
                let corners: Vec<Vec2> = part.iter().map(|&point| to_pixels(point)).collect();
                match super::shapes::fill_of(&corners) {
                    Some(Fill::Full) => self.rects.push(Rect::around(corners)),
                    _ => self.polygons.push(corners),
                }
                loops.push(part);
            }
        }
        if !self.separate {
            self.outlines = geometry::union(&loops);
            self.sticks_out = false;
        }
        if self.kind == CollisionKind::OneWay {
            // With the solid on the right of travel, a top is an edge that runs to the right.
            let edges = self.outlines.iter().flat_map(|outline| geometry::edges(outline));
            self.edges =
                edges.filter(|[from, to]| from[0] < to[0]).map(|top| top.map(to_pixels)).collect();
        }
        Ok(())
    }

    #[cfg(not(feature = "polygons"))]
    fn add_polygons(&mut self, _: &[Vec<Vec2>], place: &Place) -> Result<(), Diagnostic> {
        Err(Diagnostic::error(
            crate::Code::FeatureOff,
            place,
            "this build cannot merge shapes that do not follow the grid",
        )
        .help("turn on the `polygons` feature of levelpack-compiler"))
    }
}
