//! Which levels touch. Worked out from their rectangles, since editors' own lists can be incomplete.

use levelpack::merge::geometry::Buckets;
use levelpack::{Direction, Rect};

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::{LevelHead, World};

/// For each level, its neighbours' places in `levels`, in that order.
pub(crate) fn find(
    levels: &[&LevelHead],
    worlds: &[World],
) -> Result<Vec<Vec<(usize, Direction)>>, Diagnostic> {
    let mut all = Vec::with_capacity(levels.len());
    for world in levels.chunk_by(|a, b| a.world == b.world) {
        let placed: Vec<_> = (all.len()..).zip(world.iter().copied()).collect();
        let rects: Vec<Rect> = world.iter().map(|level| level.rect).collect();
        let buckets = Buckets::new(&rects);
        let section = buckets.section();
        for &(own, level) in &placed {
            let mut found = Vec::new();
            if !worlds[level.world].is_linear() {
                let touching = section.touching(level.rect, &placed, |(_, other)| other.rect);
                let others = touching.filter(|&&(other, _)| other != own);
                found
                    .extend(others.filter_map(|&(at, other)| Some((at, direction(level, other)?))));
            }
            limits::NEIGHBOURS.check(found.len() as u64, &level.place)?;
            found.sort_unstable();
            all.push(found);
        }
    }
    Ok(all)
}

fn direction(level: &LevelHead, other: &LevelHead) -> Option<Direction> {
    use Direction::*;
    let (own, theirs) = (level.rect, other.rect);
    let side = |min: f32, max: f32, other_min: f32, other_max: f32| {
        i8::from(other_min >= max) - i8::from(other_max <= min)
    };
    let x = side(own.x, own.max().x, theirs.x, theirs.max().x);
    let y = side(own.y, own.max().y, theirs.y, theirs.max().y);
    Some(match (x, y, i64::from(other.depth) - i64::from(level.depth)) {
        (0, 0, 0) => Overlapping,
        (0, 0, 1) => Above,
        (0, 0, -1) => Below,
        (0, -1, 0) => North,
        (1, -1, 0) => NorthEast,
        (1, 0, 0) => East,
        (1, 1, 0) => SouthEast,
        (0, 1, 0) => South,
        (-1, 1, 0) => SouthWest,
        (-1, 0, 0) => West,
        (-1, -1, 0) => NorthWest,
        _ => return None,
    })
}
