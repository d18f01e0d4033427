//! Upright boxes that do not follow the grid.

use super::vector::Bounds;

/// Joins boxes that line up and touch, first along rows and then down columns, into reading order.
///
/// The boxes cover what they did before. A row of tiles with the same box becomes one.
pub fn join_boxes(boxes: &mut Vec<Bounds>) {
    for (along, across) in [(0, 1), (1, 0)] {
        let lane = |[min, max]: &Bounds| (min[across], max[across]);
        boxes.sort_unstable_by_key(|own| (lane(own), own[0][along]));
        boxes.dedup_by(|next, kept| {
            let joins = lane(next) == lane(kept) && next[0][along] <= kept[1][along];
            if joins {
                kept[1][along] = kept[1][along].max(next[1][along]);
            }
            joins
        });
    }
    boxes.sort_unstable_by_key(|&[[x, y], max]| (y, x, max));
    boxes.shrink_to_fit();
}
