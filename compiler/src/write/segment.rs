//! Lays sections out in a segment, and compresses and checksums it.

use std::ops::Range;
use std::sync::Arc;

use levelpack::Pack;
use levelpack::format::{ALIGN, Entry, Section, SectionEntry, bytes_of, checksum, filter};
use rkyv::rancor::{Failure, Strategy};
use rkyv::ser::{Positional, Writer};

use crate::diagnostic::{Diagnostic, Place};
use crate::limits;

/// A finished segment.
pub(crate) struct Segment {
    /// Its lengths and checksum. The pack's writer fills in the rest.
    pub(crate) entry: Entry,
    bytes: Bytes,
}

enum Bytes {
    New(Vec<u8>),
    Reused(Arc<Pack<'static>>, Range<usize>),
}

impl Segment {
    /// A segment of the previous pack, if it is the one expected and is undamaged.
    pub(crate) fn reuse(
        pack: &Arc<Pack<'static>>,
        which: levelpack::Segment,
        expected: u64,
    ) -> Option<Self> {
        let (&entry, _) =
            pack.directory().stored(which).ok().filter(|(entry, _)| entry.checksum == expected)?;
        let start = entry.offset as usize;
        let range = start..start + (entry.stored_len as usize).next_multiple_of(ALIGN);
        Some(Self { entry, bytes: Bytes::Reused(pack.clone(), range) })
    }

    /// With its padding.
    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::New(bytes) => bytes,
            Bytes::Reused(pack, range) => &pack.as_bytes()[range.clone()],
        }
    }

    pub(crate) fn is_reused(&self) -> bool {
        matches!(self.bytes, Bytes::Reused(..))
    }
}

#[derive(Default)]
pub(crate) struct SegmentWriter {
    bytes: Vec<u8>,
    sections: Vec<SectionEntry>,
    /// Where the tables of records have gone.
    tables: Vec<filter::Table>,
    /// The address and record size of each table of the section being written.
    pending: Vec<(usize, usize)>,
    wanted: u64,
}

impl Positional for SegmentWriter {
    fn pos(&self) -> usize {
        self.bytes.len()
    }
}

impl<E> Writer<E> for SegmentWriter {
    fn write(&mut self, bytes: &[u8]) -> Result<(), E> {
        if let Some(&(_, size)) = self.pending.iter().find(|table| table.0 == bytes.as_ptr().addr())
            && bytes.len() > size
        {
            let (offset, records) = (self.bytes.len() as u32, (bytes.len() / size) as u32);
            self.tables.push(filter::Table { offset, records, record_size: size as u32 });
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}

impl SegmentWriter {
    /// Adds a section, unless it is empty.
    pub(crate) fn add<'a, S>(&mut self, section: &S)
    where
        S: Section<'a> + rkyv::Serialize<Strategy<Self, Failure>>,
    {
        let mut len = 0;
        self.pending.clear();
        section.for_each_table(|table, record_size| {
            len += table.len();
            self.pending.extend(
                (record_size > 1 && !table.is_empty())
                    .then(|| (table.as_ptr().addr(), record_size)),
            );
        });
        self.wanted += len as u64;
        if len == 0 || !limits::SEGMENT_BYTES.allows(self.wanted) {
            return;
        }
        // The spare room is for padding, the root, and any small sections that follow.
        self.bytes.reserve_exact(len + 1024);
        let offset = self.bytes.len();
        rkyv::api::serialize_using(section, self).expect("the size is within the limit");
        let len = (self.bytes.len() - offset) as u32;
        self.sections.push(SectionEntry { tag: S::TAG, offset: offset as u32, len, rows: 0 });
        pad(&mut self.bytes);
    }

    pub(crate) fn finish(mut self, compress: bool, place: &Place) -> Result<Segment, Diagnostic> {
        limits::SEGMENT_BYTES.check(self.wanted, place)?;
        let rows = self.sections.len() as u32;
        self.sections.iter_mut().for_each(|section| section.rows = rows);
        self.bytes.extend_from_slice(bytes_of(&self.sections));
        let (mut bytes, inflated_len) = if compress {
            let filtered = filter::apply(&self.bytes, &self.tables);
            (deflate(&filtered, place)?, filtered.len() as u32)
        } else {
            (self.bytes, 0)
        };
        let stored_len = bytes.len() as u32;
        pad(&mut bytes);
        let entry =
            Entry { stored_len, inflated_len, checksum: checksum(&bytes), ..Entry::default() };
        Ok(Segment { entry, bytes: Bytes::New(bytes) })
    }
}

fn pad(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(ALIGN), 0);
}

#[cfg(feature = "compress")]
fn deflate(bytes: &[u8], place: &Place) -> Result<Vec<u8>, Diagnostic> {
    zstd::bulk::compress(bytes, 19).map_err(|error| Diagnostic::error(place, error))
}

#[cfg(not(feature = "compress"))]
fn deflate(_: &[u8], place: &Place) -> Result<Vec<u8>, Diagnostic> {
    Err(Diagnostic::error(place, "this build of the compiler cannot compress")
        .help("turn on the `compress` feature of levelpack-compiler"))
}
