//! How outlines and chains are stored.

use super::{Chain, PathLayout, Points, StoredGroup};
use crate::Vec2;
use crate::format::Span;

plain! {
    /// A list of points at a place. Paths that look alike share the list.
    pub struct StoredPath {
        pub origin: Vec2,
        /// Where the list starts in the section's bytes, and [`StoredPath::CUT`].
        pub start: u32,
    }

    pub struct StoredChain {
        pub path: StoredPath,
        /// From the first point to its ghost, and from the last to its own, in 256ths of a pixel.
        pub ghosts: [[i16; 2]; 2],
    }
}

impl StoredPath {
    /// Marks an outline that meets a neighbour's, and so is not a chain.
    pub const CUT: u32 = 1 << 31;
}

/// A level has the tables of only one format, and the others are empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Paths<'a> {
    pub(super) outlines: &'a [StoredPath],
    pub(super) chains: &'a [StoredChain],
    pub(super) bytes: &'a [u8],
    pub(super) first_outlines: &'a [Span],
    pub(super) first_chains: &'a [Span],
    pub(super) points: &'a [Vec2],
}

impl<'a> Paths<'a> {
    pub(super) fn outlines(
        &'a self,
        rows: Span,
    ) -> impl ExactSizeIterator<Item = Points<'a>> + Clone {
        let (paths, spans) = (rows.of(self.outlines), rows.of(self.first_outlines));
        (0..paths.len().max(spans.len())).map(move |at| match spans.get(at) {
            Some(span) => span.of(self.points).into(),
            None => paths.get(at).map(|&path| self.points_of(path)).unwrap_or_default(),
        })
    }

    pub(super) fn chains(
        &'a self,
        group: &StoredGroup,
    ) -> impl Iterator<Item = Chain<'a>> + Clone + use<'a> {
        let open = group.chains.of(self.chains).iter().filter_map(|chain| {
            let points = self.points_of(chain.path);
            let [before, after] =
                chain.ghosts.map(|ghost| Vec2::from(ghost.map(f32::from)) * PathLayout::UNIT);
            Some(Chain { before: points.first()? + before, points, after: points.last()? + after })
        });
        let whole = group.outlines.of(self.outlines).iter();
        let whole = whole.filter(|path| path.start & StoredPath::CUT == 0).filter_map(|&path| {
            let points = self.points_of(path);
            Some(Chain { before: points.last()?, points: points.closed(), after: points.get(1)? })
        });
        let first_format = group.chains.of(self.first_chains).iter().filter_map(|span| {
            let &[before, ref points @ .., after] = span.of(self.points) else { return None };
            Some(Chain { before, points: points.into(), after })
        });
        open.chain(whole).chain(first_format)
    }

    fn points_of(&self, path: StoredPath) -> Points<'a> {
        let bytes = self.bytes.get((path.start & !StoredPath::CUT) as usize..);
        bytes.and_then(|bytes| Points::packed(bytes, path.origin)).unwrap_or_default()
    }
}
