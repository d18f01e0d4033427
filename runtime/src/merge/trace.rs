//! Turns the painted cells of a source into shapes.

use super::geometry::{self, Bounds, Canvas, CellRect, Figures, Fill, Placed, Point};
use super::sources::Frame;

/// Shapes that are measured from the level's corner.
#[derive(Default)]
pub(super) struct Traced {
    pub(super) cells: u64,
    pub(super) boxes: Vec<Bounds>,
    pub(super) ramps: Vec<Placed>,
    /// `None` if the cells were cut into patches, whose outlines have yet to be joined.
    pub(super) outlines: Option<Vec<Placed>>,
    /// The horizontal tops of cells on which nothing rests, if they were asked for.
    pub(super) tops: Vec<[Point; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) outlines: bool,
    pub(super) longest_ramp: usize,
}

/// Merges the cells. It finds their tops if it is given the `solid` cells that may rest on them.
pub(super) fn merged(
    canvas: &Canvas,
    frame: Frame,
    solid: Option<&Canvas>,
    wanted: Wanted,
) -> Traced {
    let patches = canvas.patches(cfg!(feature = "polygons"));
    let mut traced = Traced { outlines: (!patches.are_cut).then(Vec::new), ..Traced::default() };
    let mut figures = Figures::default();
    for patch in patches.all {
        let mut cells = canvas.window(patch);
        traced.cells += cells.fills.iter().filter(|&&fill| fill != Fill::Empty).count() as u64;
        let own = frame.of_patch(patch);
        if let Some(outlines) = traced.outlines.as_mut().filter(|_| wanted.outlines) {
            outlines.extend(geometry::trace_outlines(&cells).into_iter().map(|mut points| {
                points.iter_mut().for_each(|point| *point = own.corner(*point));
                Placed::new(points)
            }));
        }
        if let Some(solid) = solid {
            // What rests on the first row lies outside the patch.
            let y = patch.y.saturating_sub(1);
            let taller = CellRect { y, height: patch.y + patch.height - y, ..patch };
            let tops = geometry::exposed_tops(&canvas.window(taller), &solid.window(taller));
            traced
                .tops
                .extend(tops.iter().map(|top| top.map(|end| frame.of_patch(taller).corner(end))));
        }
        let ramps = geometry::take_ramps(&mut cells, wanted.longest_ramp).into_iter();
        traced
            .ramps
            .extend(ramps.map(|ramp| figures.place(ramp.map(|at| own.corner(at)).to_vec())));
        traced
            .boxes
            .extend(geometry::fewest_rectangles(&cells).into_iter().map(|rect| own.bounds(rect)));
    }
    traced
}

/// A box for each painted cell, in reading order.
pub(super) fn separate(canvas: &Canvas, frame: Frame) -> Vec<Bounds> {
    let mut boxes = Vec::new();
    for patch in canvas.patches(true).all {
        let filled = (0..).zip(canvas.window(patch).fills).filter(|&(_, fill)| fill != Fill::Empty);
        boxes.extend(filled.map(|(at, _)| {
            let (x, y) = (patch.x + at % patch.width, patch.y + at / patch.width);
            frame.bounds(CellRect { x, y, width: 1, height: 1 })
        }));
    }
    boxes.sort_unstable_by_key(|&[[x, y], _]| (y, x));
    boxes
}

impl Frame {
    fn of_patch(self, patch: CellRect) -> Self {
        Self { origin: self.bounds(patch)[0], ..self }
    }

    fn bounds(self, CellRect { x, y, width, height }: CellRect) -> Bounds {
        [[x, y], [x + width, y + height]].map(|cell| self.corner(cell.map(i64::from)))
    }
}
