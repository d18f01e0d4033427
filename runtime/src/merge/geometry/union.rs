//! Outlines many shapes, using memory in proportion to the result.
//!
//! The shapes are halved until they are few, and the halves' outlines are then joined. Only loops
//! that touch go to the polygon library. Its answers are cached, because a tile map repeats itself.

use rustc_hash::FxHashMap;

use super::buckets::BoundsIndex;
use super::placed::{Figures, Placed};
use super::polygons::union;
use super::vector::{Bounds, Point, between, bounds_of, touch};

/// This many loops are outlined in one go.
const FEW: usize = 128;
/// The cache is emptied once the loops in its keys have this many points.
const MOST_REMEMBERED: usize = 1 << 20;

/// Outlines the area that `loops` cover, together with one that is outlined already.
///
/// Each loop must be positive, and none may cross itself. `boxes` must cover the area inside
/// `outlined`. The result is in the reading order of its first points.
pub fn outline_all(
    mut loops: Vec<Placed>,
    mut outlined: Vec<Placed>,
    boxes: impl Iterator<Item = Bounds>,
) -> Vec<Placed> {
    let mut outliner = Outliner::default();
    let (mut outlines, mut meeting) = (outliner.outline(&mut loops), Vec::new());
    take_meeting(&mut outlines, boxes, &mut meeting);
    take_meeting(&mut outlined, loops.iter().map(Placed::bounds), &mut meeting);
    drop(loops);
    outlines.append(&mut outlined);
    outliner.join(meeting, &mut outlines);
    outlines.sort_by_key(|outline| outline.points().next().map(|[x, y]| (y, x)));
    outlines
}

#[derive(Default)]
struct Outliner {
    figures: Figures,
    /// Loops and their union, both measured from the first loop's corner.
    known: FxHashMap<Vec<Placed>, Vec<Placed>>,
    remembered: usize,
}

impl Outliner {
    fn outline(&mut self, loops: &mut [Placed]) -> Vec<Placed> {
        if loops.len() <= FEW {
            return self.outline_few(loops);
        }
        let middle = halve(loops);
        let (first, second) = loops.split_at_mut(middle);
        let (mut done, mut rest) = (self.outline(first), self.outline(second));
        let mut meeting = Vec::new();
        take_meeting(&mut done, second.iter().map(Placed::bounds), &mut meeting);
        take_meeting(&mut rest, first.iter().map(Placed::bounds), &mut meeting);
        self.join(meeting, &mut rest);
        done.reserve_exact(rest.len());
        done.append(&mut rest);
        done
    }

    fn outline_few(&mut self, loops: &mut [Placed]) -> Vec<Placed> {
        loops.sort_by_key(|own| own.at);
        let bounds: Vec<Bounds> = loops.iter().map(Placed::bounds).collect();
        let mut meets = vec![false; loops.len()];
        for (index, &own) in bounds.iter().enumerate() {
            let later = (index + 1..bounds.len()).take_while(|&at| bounds[at][0][0] <= own[1][0]);
            for other in later.filter(|&at| touch(bounds[at], own)) {
                (meets[index], meets[other]) = (true, true);
            }
        }
        let (mut done, mut meeting) = (Vec::new(), Vec::new());
        for (own, meets) in loops.iter().zip(meets) {
            if meets { &mut meeting } else { &mut done }.push(own.clone());
        }
        self.join(meeting, &mut done);
        done
    }

    /// Adds the union of `loops` to `done`.
    fn join(&mut self, mut loops: Vec<Placed>, done: &mut Vec<Placed>) {
        let Some(origin) = loops.first().map(|first| first.at) else { return };
        loops.iter_mut().for_each(|own| own.at = between(origin, own.at));
        if let Some(known) = self.known.get(&loops) {
            return done.extend(known.iter().map(|outline| outline.moved(origin)));
        }
        let points: Vec<Vec<Point>> = loops.iter().map(|own| own.points().collect()).collect();
        let joined: Vec<_> =
            union(&points).into_iter().map(|own| self.figures.place(own)).collect();
        done.extend(joined.iter().map(|outline| outline.moved(origin)));
        self.remembered += points.iter().map(Vec::len).sum::<usize>();
        if self.remembered > MOST_REMEMBERED {
            (self.known, self.remembered) = Default::default();
        }
        self.known.insert(loops, joined);
    }
}

/// Moves to `meeting` the outlines that `others` may change. An outline cannot change if none of
/// `others` touches its bounds, and then its holes cannot either.
fn take_meeting(
    outlines: &mut Vec<Placed>,
    others: impl Iterator<Item = Bounds>,
    meeting: &mut Vec<Placed>,
) {
    let reach = bounds_of(outlines.iter().flat_map(Placed::bounds));
    let near = BoundsIndex::new(others.filter(|&other| touch(other, reach)).collect());
    meeting.extend(outlines.extract_if(.., |outline| near.any_touches(outline.bounds())));
}

/// Moves the loops on one side of a line to the front, and returns how many those are.
fn halve(loops: &mut [Placed]) -> usize {
    let [min, max] = bounds_of(loops.iter().map(|own| own.at));
    let axis = usize::from(max[1] - min[1] > max[0] - min[0]);
    if min == max {
        return loops.len() / 2;
    }
    let (line, mut front) = (min[axis].midpoint(max[axis]).min(max[axis] - 1), 0);
    for index in 0..loops.len() {
        if loops[index].at[axis] <= line {
            loops.swap(index, front);
            front += 1;
        }
    }
    front
}
