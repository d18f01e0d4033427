//! Works out which cell and rule drew a saved tile, since stamps and shifts put tiles in other cells.
//!
//! A pack does not store this. Each rule that has the tile implies where its cell would be, and the
//! saved values there say whether the rule drew it.

use super::matcher::Variant;
use super::patterns::{ChosenTile, Match, Noise, Patterns, signs};
use super::window::Area;
use super::{RANK_SHIFT, RuleTile};
use crate::format::equal_range;
use crate::{Cell, Layer, Rect, Tile, Vec2};

/// The search tries at most this many cells each way from the middle of a rule's scatter.
const MOST_SCATTER: i32 = 8;

impl Patterns {
    /// The cell that drew a saved tile, and the tile's order key. `None` if no rule has the tile.
    /// If the rules have changed since the tile was saved, the cell is the likeliest one.
    pub(super) fn origin_of(
        &self,
        layer: Layer<'_>,
        tile: Tile<'_>,
        twin: usize,
        seed: i32,
    ) -> Option<(Cell, u64)> {
        let (number, orientation) = (tile.data()?.number(), tile.orientation());
        let mirror = orientation.bits() & 3;
        let (read, position) = (self.matcher.classes_in(self.source_of(layer)), tile.position());
        let is_it = |own: &RuleTile| {
            let miss = (own.position - position).abs();
            own.number == number && own.orientation == orientation && miss.x.max(miss.y) < 0.25
        };
        let (mut exact, mut matching, mut implied) = (alloc::vec::Vec::new(), None, None);
        for &at in equal_range(&self.by_number, |&at| self.tiles[at as usize].number.cmp(&number)) {
            let chosen = self.tiles[at as usize];
            self.cells_that_reach(layer, chosen, position, mirror).for_each(|cell| {
                let order = self.order(chosen.rule, cell, layer);
                implied.get_or_insert((cell, order));
                let tried = self.matcher.variants.iter().take_while(|own| own.rule <= chosen.rule);
                let matches = tried.filter_map(|own @ &Variant { rule, mirror, .. }| {
                    let stored = &self.rules[rule as usize].stored;
                    let is_match = stored.applies(cell, seed, Noise::Unknown)
                        && self.matcher.matches_at(own, cell, &read);
                    is_match.then_some(Match { rule, mirror, now: true, saved: true })
                });
                self.draw(layer, cell, seed, Noise::Unknown, matches, |own| {
                    if own.order >> RANK_SHIFT == order >> RANK_SHIFT {
                        matching.get_or_insert((cell, own.order));
                        exact.extend(is_it(&own).then_some((cell, own.order)));
                    }
                });
            });
        }
        exact.sort_unstable_by_key(|&(_, order)| order);
        exact.dedup();
        exact.get(twin).or(exact.last()).copied().or(matching).or(implied)
    }

    /// The cells from which a rule's tile could land at a position.
    fn cells_that_reach(
        &self,
        layer: Layer<'_>,
        tile: ChosenTile,
        position: Vec2,
        mirror: u8,
    ) -> Area {
        let scatter = Vec2::from(self.rules[tile.rule as usize].stored.scatter.map(f32::from));
        let corners =
            [tile.shift, tile.shift + scatter].map(|shift| position - shift * signs(mirror));
        let (corners, lattice) = (Rect::around(corners), layer.lattice());
        // These are the cells whose own corners lie in that rectangle.
        let first = lattice.cell_at(corners.min() + lattice.cell_size() - Vec2::ONE * 0.25);
        let last = lattice.cell_at(corners.max() + Vec2::ONE * 0.25);
        let near = Area([lattice.cell_at(corners.center()); 2]).grown(MOST_SCATTER);
        let area = Area([first, last]).within(near).within(Area::of(layer));
        if area.contains(area.0[0]) { area } else { Area::NONE }
    }
}
