//! Grids to test with, and plain ways to measure shapes.

use fastrand::Rng;

use crate::merge::geometry::{Cells, Fill, Point};

const SLOPES: [Fill; 4] = [Fill::BottomLeft, Fill::BottomRight, Fill::TopLeft, Fill::TopRight];

/// Reads a picture in which `#` is full, and `L`, `J`, `F` and `7` look like the corner they fill.
pub fn drawn(rows: &[&str]) -> Cells {
    let fill = |symbol| match "LJF7".find(symbol) {
        Some(slope) => SLOPES[slope],
        None if symbol == '#' => Fill::Full,
        None => Fill::Empty,
    };
    let fills = rows.iter().flat_map(|row| row.chars()).map(fill).collect();
    Cells { columns: rows[0].len(), rows: rows.len(), fills }
}

/// Noise of a random density and size, with slopes in most grids.
pub fn random_cells(rng: &mut Rng, largest: usize) -> Cells {
    let (columns, rows) = (rng.usize(0..=largest), rng.usize(0..=largest));
    let (full_percent, slope_percent) = (rng.u32(20..=100), rng.u32(0..4) * 15);
    noise(rng, [columns, rows], full_percent, slope_percent)
}

pub fn noise(rng: &mut Rng, size: [usize; 2], full_percent: u32, slope_percent: u32) -> Cells {
    let [columns, rows] = size;
    let fills = (0..columns * rows).map(|_| {
        if rng.u32(0..100) < slope_percent {
            SLOPES[rng.usize(0..4)]
        } else if rng.u32(0..100) < full_percent {
            Fill::Full
        } else {
            Fill::Empty
        }
    });
    Cells { columns, rows, fills: fills.collect() }
}

/// One positive polygon for each non-empty cell.
pub fn cell_polygons(cells: &Cells) -> Vec<Vec<Point>> {
    let polygon = |(index, fill): (usize, &Fill)| {
        let (x, y) = ((index % cells.columns) as i64, (index / cells.columns) as i64);
        let [a, b, c, d] = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        match fill {
            Fill::Empty => None,
            Fill::Full => Some(vec![a, b, c, d]),
            Fill::BottomLeft => Some(vec![a, c, d]),
            Fill::BottomRight => Some(vec![b, c, d]),
            Fill::TopLeft => Some(vec![a, b, d]),
            Fill::TopRight => Some(vec![a, b, c]),
        }
    };
    cells.fills.iter().enumerate().filter_map(polygon).collect()
}

/// Scales loops about the origin and then moves them.
pub fn placed(loops: &[Vec<Point>], scale: i64, [left, top]: Point) -> Vec<Vec<Point>> {
    let place = |&[x, y]: &Point| [left + x * scale, top + y * scale];
    loops.iter().map(|points| points.iter().map(place).collect()).collect()
}

/// Every point of a loop, between the points before and after it.
pub fn corners(points: &[Point]) -> impl Iterator<Item = [Point; 3]> {
    (0..points.len()).map(|index| [0, 1, 2].map(|ahead| points[(index + ahead) % points.len()]))
}

/// Positive when the path turns clockwise on screen, and zero when it is straight.
pub fn turn([a, b, c]: [Point; 3]) -> i64 {
    (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
}

pub fn doubled_area(loops: &[Vec<Point>]) -> i64 {
    loops.iter().flat_map(|points| corners(points)).map(|[a, b, _]| turn([[0, 0], a, b])).sum()
}

/// How many times the loops go clockwise around a point that is on none of their edges.
pub fn winding(loops: &[Vec<Point>], point: Point) -> i64 {
    let crossing = |[a, b, _]: [Point; 3]| {
        let downward = i64::from(a[1] <= point[1]) - i64::from(b[1] <= point[1]);
        if downward == turn([a, b, point]).signum() { downward } else { 0 }
    };
    loops.iter().flat_map(|points| corners(points)).map(crossing).sum()
}

/// The winding number in each of the four triangles between the diagonals of every cell.
pub fn coverage(loops: &[Vec<Point>], cells: &Cells) -> Vec<i64> {
    let loops = placed(loops, 4, [0, 0]);
    let samples = (0..cells.fills.len()).flat_map(|index| {
        let (x, y) = ((index % cells.columns) as i64, (index / cells.columns) as i64);
        [[2, 1], [1, 2], [3, 2], [2, 3]].map(|[dx, dy]| [4 * x + dx, 4 * y + dy])
    });
    samples.map(|sample| winding(&loops, sample)).collect()
}

/// The step of one cell along a horizontal, vertical or diagonal edge.
pub fn heading(from: Point, to: Point) -> Point {
    let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    assert!([dx, dy] != [0, 0] && (dx == 0 || dy == 0 || dx.abs() == dy.abs()), "{from:?} {to:?}");
    [dx.signum(), dy.signum()]
}

/// Splits an edge into pieces that are `unit` wide or high, each as its start and heading.
pub fn unit_steps(from: Point, to: Point, unit: i64) -> impl Iterator<Item = [Point; 2]> {
    let [dx, dy] = heading(from, to);
    let length = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
    assert_eq!(length % unit, 0);
    (0..length / unit).map(move |n| [[from[0] + n * unit * dx, from[1] + n * unit * dy], [dx, dy]])
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}
