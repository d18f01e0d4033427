//! Lists of points that are kept once, however many places have them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::vector::{Bounds, Point, between, bounds_of, edges, sum};

/// A longer list seldom comes twice, and looking it up would keep it in memory.
const MOST_SHARED_POINTS: usize = 64;

/// Points whose least x and least y are zero.
#[derive(Debug, PartialEq, Eq)]
pub struct Figure {
    hash: u64,
    pub size: Point,
    pub points: Vec<Point>,
}

impl Hash for Figure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Figure {
    /// Whether the points go around an upright rectangle.
    pub fn is_box(&self) -> bool {
        let is_side = |[from, to]: [Point; 2]| (from[0] == to[0]) != (from[1] == to[1]);
        matches!(*self.points, [a, b, c, d] if a[0] != c[0] && a[1] != c[1] && b != d)
            && edges(&self.points).all(is_side)
    }
}

/// A shared thing, and where its least corner lies.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Placed<T = Figure> {
    pub shared: Arc<T>,
    pub at: Point,
}

impl<T> Placed<T> {
    pub fn moved(&self, by: Point) -> Self {
        Self { shared: self.shared.clone(), at: sum(self.at, by) }
    }
}

impl<T> Clone for Placed<T> {
    fn clone(&self) -> Self {
        self.moved([0, 0])
    }
}

impl Placed {
    pub fn new(points: Vec<Point>) -> Self {
        let (figure, at) = normalised(points);
        Self { shared: Arc::new(figure), at }
    }

    pub fn bounds(&self) -> Bounds {
        [self.at, sum(self.at, self.shared.size)]
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + Clone {
        self.shared.points.iter().map(|&point| sum(self.at, point))
    }

    /// The edges of the closed loop through its points.
    pub fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        edges(&self.shared.points).map(|ends| ends.map(|end| sum(self.at, end)))
    }
}

/// Gives equal lists of points one figure.
#[derive(Default)]
pub struct Figures(FxHashSet<Arc<Figure>>);

impl Figures {
    pub fn place(&mut self, points: Vec<Point>) -> Placed {
        let (figure, at) = normalised(points);
        if let Some(known) = self.0.get(&figure) {
            return Placed { shared: known.clone(), at };
        }
        let shared = Arc::new(figure);
        if shared.points.len() <= MOST_SHARED_POINTS {
            self.0.insert(shared.clone());
        }
        Placed { shared, at }
    }
}

fn normalised(mut points: Vec<Point>) -> (Figure, Point) {
    let [min, max] = bounds_of(points.iter().copied());
    points.iter_mut().for_each(|point| *point = between(min, *point));
    (Figure { hash: FxBuildHasher.hash_one(&points), size: between(min, max), points }, min)
}
