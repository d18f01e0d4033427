//! The header and the tables after it. Each row carries its own check, so that finding a level
//! reads only the rows on the way to it.

use core::cmp::Ordering;

use super::plain::records_at;
use super::{ALIGN, Plain, Span, bytes_of};
use crate::{Error, Id, Segment};

pub const MAGIC: [u8; 8] = *b"\x89LPK\r\n\x1a\n";
pub const VERSION: u32 = 2;
/// No segment is larger than this, before or after decompression.
pub const MAX_SEGMENT_BYTES: u32 = 1 << 30;

const DAMAGED: Error = Error::Damaged(Segment::Directory);

plain! {
    pub struct Header {
        pub magic: [u8; 8],
        pub version: u32,
        /// rkyv's byte order, pointer width and alignment in the writer.
        pub rkyv: [u8; 4],
        pub pack_len: u64,
        pub levels: u32,
        pub textures: u32,
        pub keys: u32,
        pub reserved: u32,
        pub check: u64,
    }

    /// Where a segment is. Entries are in the order definitions, index, levels, textures.
    pub struct Entry {
        pub offset: u64,
        /// Without the zeros that pad it to a multiple of 16.
        pub stored_len: u32,
        /// The length of the zstd frame's content, or 0 if the segment is not compressed.
        pub inflated_len: u32,
        /// Of the stored bytes and their padding.
        pub checksum: u64,
        /// The level's id, in a level's entry.
        pub id: Id,
        /// In a level's entry, its part of the definitions' lists of textures.
        pub textures: Span,
        pub check: u64,
    }

    /// Leads from a level's id or name to its entry. Sorted by key.
    pub struct LevelKey {
        pub key: u64,
        pub level: u32,
        pub check: u32,
    }
}

pub fn checksum(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, 0)
}

/// A name's key. The seed keeps it apart from an id with the same text.
pub fn name_key(name: &str) -> u64 {
    xxhash_rust::xxh64::xxh64(name.as_bytes(), 1)
}

/// Hashes a record whose check is zero. The row number is the seed, so rows cannot swap places.
fn check_of<T: Plain>(record: T, row: usize) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes_of(&[record]), row as u64)
}

impl Header {
    pub fn new(pack_len: u64, levels: u32, textures: u32, keys: u32) -> Self {
        let (magic, version, rkyv) = (MAGIC, VERSION, rkyv_layout());
        Self { magic, version, rkyv, pack_len, levels, textures, keys, ..Self::default() }.sealed()
    }

    pub fn sealed(self) -> Self {
        Self { check: check_of(Self { check: 0, ..self }, 0), ..self }
    }
}

impl Entry {
    pub fn sealed(self, row: usize) -> Self {
        Self { check: check_of(Self { check: 0, ..self }, row), ..self }
    }
}

impl LevelKey {
    pub fn sealed(self, row: usize) -> Self {
        Self { check: check_of(Self { check: 0, ..self }, row) as u32, ..self }
    }
}

fn rkyv_layout() -> [u8; 4] {
    use rkyv::primitive::{ArchivedU32, ArchivedUsize};
    let big_endian = core::any::TypeId::of::<ArchivedU32>();
    let big_endian = big_endian == core::any::TypeId::of::<rkyv::rend::u32_be>()
        || big_endian == core::any::TypeId::of::<rkyv::rend::unaligned::u32_ube>();
    [big_endian.into(), size_of::<ArchivedUsize>() as u8, align_of::<ArchivedU32>() as u8, 0]
}

/// A pack whose header has been checked.
#[derive(Clone, Copy)]
pub struct Directory<'a> {
    pub bytes: &'a [u8],
    pub header: &'a Header,
    entries: &'a [Entry],
    keys: &'a [LevelKey],
}

impl<'a> Directory<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::NotAPack);
        }
        if !bytes.as_ptr().addr().is_multiple_of(ALIGN) {
            return Err(Error::Misaligned);
        }
        let header: &Header =
            records_at(bytes, 0, 1).and_then(<[_]>::first).ok_or(Error::WrongLength)?;
        // Before the checksum, which a later version may compute another way.
        if header.version > VERSION {
            return Err(Error::NewerVersion(header.version));
        }
        if header.sealed() != *header {
            return Err(DAMAGED);
        }
        let ([order, width, aligned, _], ours) = (header.rkyv, rkyv_layout());
        if [order, width, aligned, 0] != ours {
            return Err(Error::RkyvFeatures(match (order == ours[0], width == ours[1]) {
                (false, _) => "`big_endian` feature",
                (true, false) => "`pointer_width_*` features",
                (true, true) => "`unaligned` feature",
            }));
        }
        if header.pack_len != bytes.len() as u64 {
            return Err(Error::WrongLength);
        }
        let count = header.levels.saturating_add(header.textures).saturating_add(2) as usize;
        let entries = records_at(bytes, size_of::<Header>(), count).ok_or(DAMAGED)?;
        let keys_at = size_of::<Header>() + size_of_val(entries);
        let keys = records_at(bytes, keys_at, header.keys as usize).ok_or(DAMAGED)?;
        Ok(Self { bytes, header, entries, keys })
    }

    /// Every segment, in stored order.
    pub fn segments(self) -> impl Iterator<Item = Segment> {
        [Segment::Definitions, Segment::Index]
            .into_iter()
            .chain((0..self.header.levels).map(Segment::Level))
            .chain((0..self.header.textures).map(Segment::Texture))
    }

    pub fn entry(&self, segment: Segment) -> Result<&'a Entry, Error> {
        let Header { levels, textures, .. } = *self.header;
        let row = match segment {
            Segment::Directory => return Err(DAMAGED),
            Segment::Definitions => 0,
            Segment::Index => 1,
            Segment::Level(number) if number < levels => 2 + number as usize,
            Segment::Level(_) => return Err(Error::NoSuchLevel(<_>::default())),
            Segment::Texture(number) if number < textures => 2 + levels as usize + number as usize,
            Segment::Texture(_) => return Err(Error::NoSuchTexture),
        };
        self.entries.get(row).filter(|entry| entry.sealed(row) == **entry).ok_or(DAMAGED)
    }

    /// A segment's entry and its stored bytes, once their checksum holds.
    pub fn stored(&self, segment: Segment) -> Result<(&'a Entry, &'a [u8]), Error> {
        let entry = self.entry(segment)?;
        let checked = || {
            let len = entry.stored_len as usize;
            let rest = self.bytes.get(usize::try_from(entry.offset).ok()?..)?;
            let padded = rest.get(..len.checked_next_multiple_of(ALIGN)?)?;
            padded.get(..len).filter(|_| checksum(padded) == entry.checksum)
        };
        Ok((entry, checked().ok_or(Error::Damaged(segment))?))
    }

    fn key(&self, row: usize) -> Result<&'a LevelKey, Error> {
        self.keys.get(row).filter(|key| key.sealed(row) == **key).ok_or(DAMAGED)
    }

    pub(crate) fn find_level(&self, wanted: u64) -> Result<Option<u32>, Error> {
        let (mut low, mut high) = (0, self.keys.len());
        while low < high {
            let middle = low.midpoint(high);
            let found = self.key(middle)?;
            match found.key.cmp(&wanted) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return Ok(Some(found.level)),
            }
        }
        Ok(None)
    }

    /// Checks every row, and that the segments fill the rest of the pack with no gap.
    pub(crate) fn verify(self) -> Result<(), Error> {
        (0..self.keys.len()).try_for_each(|row| self.key(row).map(drop))?;
        let tables = size_of::<Header>() + size_of_val(self.entries) + size_of_val(self.keys);
        let end = self.segments().try_fold(tables as u64, |end, segment| {
            let entry = self.entry(segment)?;
            let padded = u64::from(entry.stored_len).next_multiple_of(ALIGN as u64);
            if entry.offset == end { Ok(end.saturating_add(padded)) } else { Err(DAMAGED) }
        })?;
        if end == self.header.pack_len { Ok(()) } else { Err(DAMAGED) }
    }
}
