//! How outlines and chains are stored.

use super::{Chain, PathLayout, Points, StoredGroup};
use crate::Vec2;
use crate::format::Span;

plain! {
    /// A list of points, and where it lies in the level. Paths of the same shape share one list.
    pub struct StoredPath {
        pub origin: Vec2,
        /// Where the list starts in the section's bytes. The top bit is [`StoredPath::CUT`].
        pub start: u32,
    }

    pub struct StoredChain {
        pub path: StoredPath,
        /// The offset from each end of the chain to its ghost point, in 256ths of a pixel.
        pub ghosts: [[i16; 2]; 2],
    }
}

impl StoredPath {
    /// Marks an outline that meets a neighbour's, and so is not a chain.
    pub const CUT: u32 = 1 << 31;
}

/// The tables of outlines and chains. Format 2 uses the first three, which are packed. Format 1 and
/// edited layers use the last three, which write out every point and every chain.
#[derive(Clone, Copy, Default)]
pub(crate) struct Paths<'a> {
    pub(crate) outlines: &'a [StoredPath],
    pub(crate) chains: &'a [StoredChain],
    pub(crate) bytes: &'a [u8],
    pub(crate) whole_outlines: &'a [Span],
    pub(crate) whole_chains: &'a [Span],
    pub(crate) points: &'a [Vec2],
}

impl<'a> Paths<'a> {
    pub(crate) fn outlines(
        self,
        rows: Span,
    ) -> impl ExactSizeIterator<Item = Points<'a>> + Clone + use<'a> {
        let (paths, spans) = (rows.of(self.outlines), rows.of(self.whole_outlines));
        (0..paths.len().max(spans.len())).map(move |at| match spans.get(at) {
            Some(span) => span.of(self.points).into(),
            None => paths.get(at).map(|&path| self.points_of(path)).unwrap_or_default(),
        })
    }

    pub(crate) fn chains(
        self,
        group: &StoredGroup,
    ) -> impl Iterator<Item = Chain<'a>> + Clone + use<'a> {
        let open = group.chains.of(self.chains).iter().filter_map(move |chain| {
            let points = self.points_of(chain.path);
            let [before, after] =
                chain.ghosts.map(|ghost| Vec2::from(ghost.map(f32::from)) * PathLayout::UNIT);
            Some(Chain { before: points.first()? + before, points, after: points.last()? + after })
        });
        let whole = group.outlines.of(self.outlines).iter();
        let whole =
            whole.filter(|path| path.start & StoredPath::CUT == 0).filter_map(move |&path| {
                let points = self.points_of(path);
                Some(Chain {
                    before: points.last()?,
                    points: points.closed(),
                    after: points.get(1)?,
                })
            });
        let spelled_out = group.chains.of(self.whole_chains).iter().filter_map(move |span| {
            let &[before, ref points @ .., after] = span.of(self.points) else { return None };
            Some(Chain { before, points: points.into(), after })
        });
        open.chain(whole).chain(spelled_out)
    }

    fn points_of(&self, path: StoredPath) -> Points<'a> {
        let bytes = self.bytes.get((path.start & !StoredPath::CUT) as usize..);
        bytes.and_then(|bytes| Points::packed(bytes, path.origin)).unwrap_or_default()
    }
}
