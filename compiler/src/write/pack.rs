//! Puts the header and the directory in front of the segments.

use levelpack::Id;
use levelpack::format::{ALIGN, Entry, Header, LevelKey, Span, bytes_of, name_key};

use super::segment::Segment;
use crate::model::LevelHead;

/// A whole pack, in pieces, so that writing it needs no second copy in memory.
#[derive(Default)]
pub(crate) struct PackBytes {
    directory: Vec<u8>,
    segments: Vec<Segment>,
}

impl PackBytes {
    /// `segments` are the definitions, the index, a segment for each of `levels`, and the textures.
    pub(crate) fn new(
        segments: Vec<Segment>,
        levels: &[&LevelHead],
        level_textures: &[Span],
    ) -> Self {
        let ids = levels.iter().map(|level| Id::of(&level.id));
        let names = levels.iter().map(|level| name_key(&level.name));
        let mut keys: Vec<(u64, u32)> =
            ids.clone().map(Id::to_bits).zip(0..).chain(names.zip(0..)).collect();
        keys.sort_unstable();
        // Of levels that share a name, the first keeps it.
        keys.dedup_by_key(|(key, _)| *key);
        let key = |(row, &(key, level)): (usize, &(u64, u32))| {
            LevelKey { key, level, check: 0 }.sealed(row)
        };
        let keys: Vec<_> = keys.iter().enumerate().map(key).collect();

        let mut end = (size_of::<Header>()
            + segments.len() * size_of::<Entry>()
            + size_of_val(&*keys)) as u64;
        let of_levels = ids.zip(level_textures.iter().copied());
        let extras = [<_>::default(); 2].into_iter().chain(of_levels);
        let extras = extras.chain(std::iter::repeat(<_>::default()));
        let entries =
            segments.iter().zip(extras).enumerate().map(|(row, (segment, (id, textures)))| {
                let entry = Entry { offset: end, id, textures, ..segment.entry }.sealed(row);
                end += u64::from(entry.stored_len).next_multiple_of(ALIGN as u64);
                entry
            });
        let entries: Vec<_> = entries.collect();
        let textures = segments.len() - 2 - levels.len();
        let header = Header::new(end, levels.len() as u32, textures as u32, keys.len() as u32);
        Self {
            directory: [bytes_of(&[header]), bytes_of(&entries), bytes_of(&keys)].concat(),
            segments,
        }
    }

    pub(crate) fn pieces(&self) -> Vec<&[u8]> {
        let all = [&*self.directory].into_iter().chain(self.segments.iter().map(Segment::bytes));
        all.filter(|piece| !piece.is_empty()).collect()
    }

    /// Whether these are just the bytes of `other`. A reused segment that stays in place is equal
    /// by its address, and is not read.
    pub(crate) fn equals(&self, mut other: &[u8]) -> bool {
        let mut is_next = |piece: &[u8]| {
            other
                .split_off(..piece.len())
                .is_some_and(|next| std::ptr::eq(next, piece) || next == piece)
        };
        self.pieces().into_iter().all(&mut is_next) && other.is_empty()
    }
}
