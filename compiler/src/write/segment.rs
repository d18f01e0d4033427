//! Lays sections out in a segment, and compresses and checksums it.

use std::ops::Range;
use std::sync::Arc;

use levelpack::Pack;
use levelpack::format::{ALIGN, Entry, Section, SectionEntry, bytes_of, checksum, table_alignment};
use rkyv::rancor::{Failure, Strategy};
use rkyv::ser::{Positional, Writer};

use super::compress;
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::limits;
use crate::settings::Compression;

/// A longer sample would slow the opening of every level, and gain little.
const SAMPLE_BYTES: usize = 1 << 15;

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
    /// Where each table has gone, and the size of its records.
    tables: Vec<(Range<usize>, usize)>,
    /// The bytes of all the tables, even if they are too many to write.
    wanted: u64,
}

impl Positional for SegmentWriter {
    fn pos(&self) -> usize {
        self.bytes.len()
    }
}

impl<E> Writer<E> for SegmentWriter {
    fn write(&mut self, bytes: &[u8]) -> Result<(), E> {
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
        let offset = self.bytes.len();
        let mut end = offset;
        section.for_each_table(|table, record_size| {
            let start = end.next_multiple_of(table_alignment(record_size));
            end = start + table.len();
            self.tables.push((start..end, record_size));
        });
        self.wanted += (end - offset) as u64;
        if end == offset || !limits::SEGMENT_BYTES.allows(self.wanted) {
            return;
        }
        // The spare room is for the root and the table of sections.
        self.bytes.reserve(end - offset + 512);
        rkyv::api::serialize_using(section, self).expect("the size is within the limit");
        let (offset, len) = (offset as u32, (self.bytes.len() - offset) as u32);
        let required = S::REQUIRED.into();
        self.sections.push(SectionEntry { tag: S::TAG, offset, len, rows: 0, required });
        pad(&mut self.bytes);
    }

    /// The first bytes of the filtered segment. Similar segments compress better with these as
    /// their dictionary.
    pub(crate) fn sample(&self) -> Vec<u8> {
        let whole = [&self.bytes, bytes_of(&self.section_table())].concat();
        let mut filtered = compress::filter(&whole, &self.tables);
        filtered.truncate(SAMPLE_BYTES);
        filtered
    }

    fn section_table(&self) -> Vec<SectionEntry> {
        let rows = self.sections.len() as u16;
        self.sections.iter().map(|&section| SectionEntry { rows, ..section }).collect()
    }

    pub(crate) fn finish(
        self,
        compression: Compression,
        place: &Place,
    ) -> Result<Segment, Diagnostic> {
        self.finish_like(&[], compression, place)
    }

    /// `sample` is that of the definitions' `SampleSection`.
    pub(crate) fn finish_like(
        mut self,
        sample: &[u8],
        compression: Compression,
        place: &Place,
    ) -> Result<Segment, Diagnostic> {
        limits::SEGMENT_BYTES.check(self.wanted, place)?;
        self.bytes.extend_from_slice(bytes_of(&self.section_table()));
        let (mut bytes, inflated_len) = match compression.level(self.bytes.len()) {
            Some(level) => {
                let filtered = compress::filter(&self.bytes, &self.tables);
                let frame = compress::compress(&filtered, level, sample);
                (
                    frame.map_err(|error| Diagnostic::error(Code::CannotWrite, place, error))?,
                    filtered.len(),
                )
            }
            None => (self.bytes, 0),
        };
        limits::SEGMENT_BYTES.check(inflated_len as u64, place)?;
        let (stored_len, inflated_len) = (bytes.len() as u32, inflated_len as u32);
        pad(&mut bytes);
        bytes.shrink_to_fit();
        let entry =
            Entry { stored_len, inflated_len, checksum: checksum(&bytes), ..<_>::default() };
        Ok(Segment { entry, bytes: Bytes::New(bytes) })
    }
}

fn pad(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(ALIGN), 0);
}
