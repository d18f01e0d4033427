//! Decides which pictures share a texture. A level should need few textures, and those should hold
//! little that it does not draw.
//!
//! The tiles that no level places get pages of their own. The placed tiles of a tileset stay
//! together. Tilesets that are used by exactly the same levels share pages.

use std::collections::{BTreeMap, BTreeSet};

/// This many pixels are too few to be worth a texture of their own. A small project therefore has one
/// page, whose layout does not depend on what is painted.
const FEW_PIXELS: u64 = 512 * 512;
/// A page of unplaced tiles holds whole tilesets up to this many pixels.
const SPARE_PAGE_PIXELS: u64 = 1024 * 1024;

/// What uses each piece, and each group of pieces.
pub(super) struct Usage {
    /// For each piece.
    groups: Vec<u32>,
    is_used: Vec<bool>,
    /// For each group, the levels that draw it, in order.
    levels: Vec<Vec<u32>>,
}

/// Pieces that are to share a page.
#[derive(Default)]
struct Bin {
    pieces: Vec<usize>,
    area: u64,
}

impl Usage {
    /// `drawn` has the groups that each level draws from.
    pub(super) fn new(groups: Vec<u32>, drawn: &[BTreeSet<u32>]) -> Self {
        let mut levels = vec![Vec::new(); groups.iter().max().map_or(0, |&last| last as usize + 1)];
        for (own, level) in drawn.iter().zip(0..) {
            own.iter().for_each(|&group| levels[group as usize].push(level));
        }
        Self { is_used: vec![false; groups.len()], levels, groups }
    }

    /// Notes a piece that a level draws, or that is only named.
    pub(super) fn note(&mut self, piece: usize) {
        self.is_used[piece] = true;
    }

    /// The pieces of each page, or of several if they do not fit one. `area` is `None` for a piece that
    /// has its texture already.
    pub(super) fn share_out(
        &self,
        area: impl Fn(usize) -> Option<u64>,
        page_area: u64,
        only_used: bool,
    ) -> Vec<Vec<usize>> {
        let pieces = (0..self.groups.len()).filter_map(|piece| Some((piece, area(piece)?)));
        let unused = pieces.clone().filter(|&(piece, _)| !self.is_used[piece]);
        let is_split = only_used || unused.map(|(_, area)| area).sum::<u64>() > FEW_PIXELS;
        let mut by_group: Vec<[Bin; 2]> = self.levels.iter().map(|_| Default::default()).collect();
        for (piece, area) in pieces {
            let is_spare = is_split && !self.is_used[piece];
            let bin = &mut by_group[self.groups[piece] as usize][usize::from(is_spare)];
            bin.pieces.push(piece);
            bin.area += area;
        }

        let (mut by_levels, mut spare) = (BTreeMap::<_, Vec<Bin>>::new(), Vec::new());
        for ([used, unused], levels) in by_group.into_iter().zip(&self.levels) {
            // Counting the whole tileset keeps the pages the same as more of it is placed.
            spare.push(Bin { area: used.area + unused.area, pieces: unused.pieces });
            by_levels.entry(levels).or_default().push(used);
        }
        // A page that is too full would cut a tileset in two, which costs a level many draws.
        let room = |is_drawn: bool| if is_drawn { page_area * 7 / 8 } else { u64::MAX };
        let alike =
            by_levels.into_iter().flat_map(|(levels, bins)| join(bins, room(!levels.is_empty())));
        let mut all = join(alike.collect(), FEW_PIXELS.min(room(true)));
        if !only_used {
            all.extend(join(spare, SPARE_PAGE_PIXELS));
        }
        all.iter_mut().for_each(|bin| bin.pieces.sort_unstable());
        all.into_iter().map(|bin| bin.pieces).collect()
    }
}

/// Puts each bin with the first earlier one that has room for it.
fn join(bins: Vec<Bin>, room: u64) -> Vec<Bin> {
    let mut joined = Vec::<Bin>::new();
    for bin in bins.into_iter().filter(|bin| !bin.pieces.is_empty()) {
        match joined.iter_mut().find(|other| other.area + bin.area <= room) {
            Some(other) => {
                other.pieces.extend(bin.pieces);
                other.area += bin.area;
            }
            None => joined.push(bin),
        }
    }
    joined
}
