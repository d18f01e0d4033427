//! Free-form shapes, each worked out once however often it is placed.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::geometry::{self, Bounds, Figure, Figures, Fill, Placed, Point, SHORTEST_EDGE};
use super::{Refusal, shapes};

/// A polygon or an open line, measured from its least corner.
#[derive(Default)]
pub struct Stamp {
    size: Point,
    /// How many points it was drawn with.
    pub(super) points: usize,
    /// How it fills its bounds, if it is a box or half of one.
    pub(super) fill: Option<Fill>,
    /// Convex polygons with no short edge, or the segments of a line.
    pub parts: Vec<Placed>,
    /// Loops around it, with no short edge.
    pub(super) outlines: Vec<Placed>,
    /// Positive loops that cover it exactly, so that it meets its neighbours without a crack.
    pub(super) exact: Vec<Placed>,
}

impl Placed<Stamp> {
    pub fn reach(&self) -> Bounds {
        [self.at, geometry::sum(self.at, self.shared.size)]
    }

    /// Puts some of its figures at its place.
    pub fn each(&self, which: fn(&Stamp) -> &Vec<Placed>) -> impl Iterator<Item = Placed> {
        which(&self.shared).iter().map(|figure| figure.moved(self.at))
    }
}

#[derive(Default)]
pub(super) struct Stamps {
    figures: Figures,
    known: FxHashMap<(Arc<Figure>, bool), Arc<Stamp>>,
}

impl Stamps {
    /// `None` if the shape has no extent.
    pub(super) fn get(
        &mut self,
        points: Vec<Point>,
        closed: bool,
    ) -> Result<Option<Placed<Stamp>>, Refusal> {
        let Placed { shared: figure, at } = self.figures.place(points);
        let key = (figure, closed);
        let shared = match self.known.get(&key) {
            Some(known) => known.clone(),
            None => {
                let figure = &*key.0;
                let stamp = match shapes::fill_of(figure) {
                    _ if !closed => self.line(figure.points.clone()),
                    Some(fill) => self.filled(figure.size, fill),
                    None => self.polygon(figure)?,
                };
                let size = if stamp.fill.is_some() { stamp.size } else { figure.size };
                let stamp = Arc::new(Stamp { size, points: figure.points.len(), ..stamp });
                self.known.entry(key).or_insert(stamp).clone()
            }
        };
        Ok((!shared.parts.is_empty()).then_some(Placed { shared, at }))
    }

    fn line(&mut self, points: Vec<Point>) -> Stamp {
        let points = geometry::lengthen_line(points);
        let parts = points.array_windows::<2>().map(|ends| self.figures.place(ends.to_vec()));
        Stamp { parts: parts.collect(), ..Stamp::default() }
    }

    /// A box or a half of one. It grows if it is too thin for a physics engine.
    fn filled(&mut self, size: Point, fill: Fill) -> Stamp {
        let size = size.map(|side| side.max(SHORTEST_EDGE));
        let corners = geometry::corners([[0, 0], size]);
        let only =
            vec![self.figures.place(shapes::corners_of(fill).map(|at| corners[at]).collect())];
        let (parts, outlines) = (only.clone(), only.clone());
        Stamp { size, points: 0, fill: Some(fill), parts, outlines, exact: only }
    }

    #[cfg(feature = "polygons")]
    fn polygon(&mut self, figure: &Figure) -> Result<Stamp, Refusal> {
        let lengthened = |points: Vec<Point>| {
            Some(geometry::lengthen_loop(points, |_| false)).filter(|points| !points.is_empty())
        };
        let loops = geometry::union(std::slice::from_ref(&figure.points));
        let outlines: Vec<_> = loops.iter().cloned().filter_map(lengthened).collect();
        // Only several loops can have a hole among them.
        let (exact, whole) = match (&*loops, &*outlines) {
            ([], _) => return Ok(Stamp::default()),
            ([_], [only]) => (loops, geometry::convex_parts(only)),
            _ => [(); 2].map(|()| geometry::convex_parts(&figure.points)).into(),
        };
        let parts: Vec<_> = whole.into_iter().filter_map(lengthened).collect();
        if parts.is_empty() {
            return Ok(self.sliver(figure));
        }
        let [parts, outlines, exact] = [parts, outlines, exact]
            .map(|loops| loops.into_iter().map(|points| self.figures.place(points)).collect());
        Ok(Stamp { parts, outlines, exact, ..Stamp::default() })
    }

    /// A polygon that is all short edges across still blocks, as a thin box or as a line.
    #[cfg(feature = "polygons")]
    fn sliver(&mut self, figure: &Figure) -> Stamp {
        if figure.size.iter().any(|&side| side <= 2 * SHORTEST_EDGE) {
            return self.filled(figure.size, Fill::Full);
        }
        let (points, axis) = (figure.points.iter(), usize::from(figure.size[1] > figure.size[0]));
        let ends = [points.clone().min_by_key(|at| at[axis]), points.max_by_key(|at| at[axis])];
        self.line(ends.into_iter().flatten().copied().collect())
    }

    #[cfg(not(feature = "polygons"))]
    fn polygon(&mut self, _: &Figure) -> Result<Stamp, Refusal> {
        Err(Refusal::NeedsPolygons)
    }
}
