use fastrand::Rng;

use super::support::*;
use crate::merge::geometry::{
    self, Cells, Chain, Chains, Fill, Placed, Point, Rim, trace_outlines,
};

const CELL: i64 = 16 * 256;
/// Far enough out that products of coordinates overflow 64 bits.
const ORIGIN: Point = [-(1 << 33), (1 << 33) - 100 * CELL];

/// Its outlines are measured from its corner.
struct Level {
    outlines: Vec<Vec<Point>>,
    border: [Point; 2],
}

impl Level {
    fn new(cells: &Cells, cell_size: i64, [x, y]: Point) -> Self {
        let far = [x + cells.columns as i64 * cell_size, y + cells.rows as i64 * cell_size];
        Self { outlines: placed(&trace_outlines(cells), cell_size, [0, 0]), border: [[x, y], far] }
    }

    fn rim(&self) -> Option<Rim> {
        Rim::new(self.border, self.outlines.iter().flat_map(|points| geometry::edges(points)))
    }

    fn chains_among(&self, levels: &[Level]) -> Chains {
        let touches = |other: &&Level| {
            let ([min, max], [other_min, other_max]) = (self.border, other.border);
            !std::ptr::eq(self, *other)
                && (0..2).all(|axis| min[axis] <= other_max[axis] && other_min[axis] <= max[axis])
        };
        let reach = geometry::bounds_of(self.outlines.iter().flatten().copied());
        let rims = levels.iter().filter(touches).filter_map(Level::rim);
        let covers: Vec<_> = rims.filter_map(|rim| rim.cover(self.border, reach)).collect();
        geometry::chains(&Vec::from_iter(self.outlines.iter().cloned().map(Placed::new)), &covers)
    }

    /// The steps of all its chains, in the world.
    fn steps_among(&self, levels: &[Level]) -> Vec<[Point; 4]> {
        let Chains { cut, open } = self.chains_among(levels);
        let whole = (0..self.outlines.len()).filter(|index| !cut.contains(index));
        let mut steps: Vec<_> =
            whole.flat_map(|index| steps_of_loop(&self.outlines[index])).collect();
        for Chain { points, ghosts: [before, after] } in open {
            assert!(points.windows(3).all(|p| turn([p[0], p[1], p[2]]) != 0));
            let (first, last) = (points[0], points[points.len() - 1]);
            steps.extend(steps_in_context(
                geometry::sum(first, before),
                &points,
                geometry::sum(last, after),
            ));
        }
        steps.iter_mut().for_each(|step| step[0] = geometry::sum(step[0], self.border[0]));
        steps
    }
}

/// Cuts a grid into rooms of uneven sizes. Some are left out, and emptied in the grid.
fn cut_into_rooms(rng: &mut Rng, world: &mut Cells) -> Vec<Level> {
    let mut levels = Vec::new();
    let mut pending = vec![[[0, 0], [world.columns, world.rows]]];
    while let Some([min, max]) = pending.pop() {
        let axis = rng.usize(0..2);
        if max[axis] - min[axis] >= 2 && rng.u32(0..6) > 0 {
            let (mut first_max, mut second_min) = (max, min);
            first_max[axis] = rng.usize(min[axis] + 1..max[axis]);
            second_min[axis] = first_max[axis];
            pending.extend([[min, first_max], [second_min, max]]);
            continue;
        }
        let columns = world.columns;
        let inside = (min[1]..max[1]).flat_map(|y| (min[0]..max[0]).map(move |x| y * columns + x));
        if rng.u32(0..8) == 0 {
            inside.for_each(|index| world.fills[index] = Fill::Empty);
        } else {
            let fills = inside.map(|index| world.fills[index]).collect();
            let room = Cells { columns: max[0] - min[0], rows: max[1] - min[1], fills };
            levels.push(Level::new(&room, CELL, [0, 1].map(|n| ORIGIN[n] + min[n] as i64 * CELL)));
        }
    }
    levels
}

/// Each cell-long step of a path, with the headings of the steps before and after it.
fn steps_in_context(before: Point, points: &[Point], after: Point) -> Vec<[Point; 4]> {
    let steps: Vec<_> = points.windows(2).flat_map(|e| unit_steps(e[0], e[1], CELL)).collect();
    let mut headings = vec![heading(before, points[0])];
    headings.extend(steps.iter().map(|step| step[1]));
    headings.push(heading(points[points.len() - 1], after));
    steps.iter().zip(headings.windows(3)).map(|(step, h)| [step[0], h[0], h[1], h[2]]).collect()
}

fn steps_of_loop(points: &[Point]) -> Vec<[Point; 4]> {
    steps_in_context(points[points.len() - 1], &[points, &points[..1]].concat(), points[1])
}

#[test]
fn the_chains_of_rooms_make_up_the_outline_of_the_stitched_grid() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..600 {
        let mut world = random_cells(&mut rng, 10);
        let levels = cut_into_rooms(&mut rng, &mut world);
        let steps = levels.iter().flat_map(|level| level.steps_among(&levels));
        let stitched = placed(&trace_outlines(&world), CELL, ORIGIN);
        let expected = stitched.iter().flat_map(|outline| steps_of_loop(outline));
        assert_eq!(sorted(steps), sorted(expected), "{world:?}");
    }
}

#[test]
fn misaligned_grids_share_part_of_an_edge() {
    let block = drawn(&["#"]);
    let levels = [Level::new(&block, 4000, [0, 0]), Level::new(&block, 1000, [4000, 1500])];
    let points = vec![[4000, 2500], [4000, 4000], [0, 4000], [0, 0], [4000, 0], [4000, 1500]];
    let expected = Chain { points, ghosts: [[256, 0]; 2] };
    assert_eq!(levels[0].chains_among(&levels).open, [expected]);
}

#[test]
fn a_ghost_lies_exactly_on_a_slanted_edge() {
    let wedge = Level {
        outlines: vec![vec![[0, 0], [700, 300], [0, 1000]]],
        border: [[1000, 0], [2000, 1000]],
    };
    let levels = [Level::new(&drawn(&["#"]), 1000, [0, 0]), wedge];
    let points = vec![[1000, 1000], [0, 1000], [0, 0], [1000, 0]];
    let expected = Chain { points, ghosts: [[256, -256], [259, 111]] };
    assert_eq!(levels[0].chains_among(&levels).open, [expected]);
}

#[test]
fn touching_at_a_point_leaves_a_loop_whole() {
    let levels = [("#", [0, 0]), ("#", [CELL, CELL]), ("J", [CELL, 0])]
        .map(|(picture, corner)| Level::new(&drawn(&[picture]), CELL, corner));
    assert_eq!(levels[0].chains_among(&levels), Chains::default());
}

#[test]
fn levels_that_overlap_still_give_usable_chains() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..200 {
        let levels = [(); 6].map(|()| {
            let corner = [rng.i64(0..4) * CELL, rng.i64(0..4) * CELL];
            Level::new(&random_cells(&mut rng, 4), CELL, corner)
        });
        for Chain { points, ghosts } in levels[0].chains_among(&levels).open {
            assert!(points.len() >= 2 && points.windows(2).all(|ends| ends[0] != ends[1]));
            assert!(!ghosts.contains(&[0, 0]));
        }
    }
}

#[test]
fn cells_away_from_the_border_do_not_affect_the_rim() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..200 {
        let cells = noise(&mut rng, [16, 16], 60, 0);
        let mut edited = cells.clone();
        for (index, fill) in noise(&mut rng, [4, 4], 60, 20).fills.into_iter().enumerate() {
            edited.fills[(index / 4 + 6) * 16 + index % 4 + 6] = fill;
        }
        assert_eq!(Level::new(&cells, CELL, ORIGIN).rim(), Level::new(&edited, CELL, ORIGIN).rim());
    }
}
