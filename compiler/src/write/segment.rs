//! Lays sections out in a segment, and compresses and checksums it.

use std::ops::Range;
use std::sync::Arc;

use levelpack::Pack;
use levelpack::format::{ALIGN, Entry, Plain, Section, SectionEntry, bytes_of, checksum_of_pieces};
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
    New(Vec<u8>, Option<Bulk>),
    Reused(Arc<Pack<'static>>, Range<usize>),
}

/// A large table that stays in its own memory, and where in the other bytes it belongs.
struct Bulk {
    at: usize,
    records: Box<dyn AsRef<[u8]> + Send + Sync>,
}

struct Records<T>(Vec<T>);

impl<T: Plain> AsRef<[u8]> for Records<T> {
    fn as_ref(&self) -> &[u8] {
        bytes_of(&self.0)
    }
}

impl Bytes {
    fn pieces(&self) -> [&[u8]; 3] {
        match self {
            Self::New(bytes, Some(Bulk { at, records })) => {
                [&bytes[..*at], (**records).as_ref(), &bytes[*at..]]
            }
            Self::New(bytes, None) => [bytes, &[], &[]],
            Self::Reused(pack, range) => [&pack.as_bytes()[range.clone()], &[], &[]],
        }
    }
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
    pub(crate) fn pieces(&self) -> [&[u8]; 3] {
        self.bytes.pieces()
    }

    pub(crate) fn is_reused(&self) -> bool {
        matches!(self.bytes, Bytes::Reused(..))
    }
}

#[derive(Default)]
pub(crate) struct SegmentWriter {
    bytes: Vec<u8>,
    /// The length so far, which counts the bulk.
    len: usize,
    sections: Vec<SectionEntry>,
    /// Where each table has gone, and the size of its records.
    tables: Vec<(Range<usize>, usize)>,
    /// The address and record size of each table of the section being written.
    pending: Vec<(usize, usize)>,
    /// The address of the table that is not to be copied, and then its place in `bytes`.
    bulk_address: Option<usize>,
    bulk_at: Option<usize>,
    bulk: Option<Bulk>,
    wanted: u64,
}

impl Positional for SegmentWriter {
    fn pos(&self) -> usize {
        self.len
    }
}

impl<E> Writer<E> for SegmentWriter {
    fn write(&mut self, bytes: &[u8]) -> Result<(), E> {
        let address = Some(bytes.as_ptr().addr()).filter(|_| !bytes.is_empty());
        if let Some(&(_, size)) = self.pending.iter().find(|table| Some(table.0) == address) {
            self.tables.push((self.len..self.len + bytes.len(), size));
        }
        if address.is_some() && address == self.bulk_address {
            self.bulk_at = Some(self.bytes.len());
        } else {
            self.bytes.extend_from_slice(bytes);
        }
        self.len += bytes.len();
        Ok(())
    }
}

impl SegmentWriter {
    /// Adds a section, unless it is empty.
    pub(crate) fn add<'a, S>(&mut self, section: &S)
    where
        S: Section<'a> + rkyv::Serialize<Strategy<Self, Failure>>,
    {
        let (mut len, mut copied) = (0, 0);
        self.pending.clear();
        section.for_each_table(|table, record_size| {
            let address = table.as_ptr().addr();
            len += table.len();
            copied += if Some(address) == self.bulk_address { 0 } else { table.len() };
            self.pending.push((address, record_size));
        });
        self.wanted += len as u64;
        if len == 0 || !limits::SEGMENT_BYTES.allows(self.wanted) {
            return;
        }
        // The spare room is for padding, the root, and any small sections that follow.
        if self.bytes.capacity() - self.bytes.len() < copied + 256 {
            self.bytes.reserve_exact(copied + 4096);
        }
        let offset = self.len;
        rkyv::api::serialize_using(section, self).expect("the size is within the limit");
        let (offset, len) = (offset as u32, (self.len - offset) as u32);
        self.sections.push(SectionEntry {
            tag: S::TAG,
            offset,
            len,
            rows: 0,
            required: S::REQUIRED.into(),
        });
        let padding = self.len.next_multiple_of(ALIGN) - self.len;
        self.bytes.extend_from_slice(&[0; ALIGN][..padding]);
        self.len += padding;
    }

    /// Lets `add` write the section that holds `records`, which are kept and not copied. A segment
    /// may do this once.
    pub(crate) fn add_holding<T: Plain + Send + Sync>(
        &mut self,
        records: Vec<T>,
        add: impl FnOnce(&mut Self, &[T]),
    ) {
        self.bulk_address = Some(records.as_ptr().addr());
        add(self, &records);
        self.bulk_address = None;
        self.bulk = self.bulk_at.map(|at| Bulk { at, records: Box::new(Records(records)) });
    }

    pub(crate) fn finish(mut self, compress: bool, place: &Place) -> Result<Segment, Diagnostic> {
        limits::SEGMENT_BYTES.check(self.wanted, place)?;
        let rows = self.sections.len() as u16;
        self.sections.iter_mut().for_each(|section| section.rows = rows);
        self.bytes.extend_from_slice(bytes_of(&self.sections));
        let mut entry = Entry {
            stored_len: (self.len + size_of_val(&*self.sections)) as u32,
            ..Entry::default()
        };
        let mut bytes = Bytes::New(self.bytes, self.bulk);
        if compress {
            let compressed = super::compress::compress(&bytes.pieces().concat(), &self.tables);
            let (mut frame, inflated_len) =
                compressed.map_err(|error| Diagnostic::error(place, error))?;
            limits::SEGMENT_BYTES.check(inflated_len as u64, place)?;
            (entry.stored_len, entry.inflated_len) = (frame.len() as u32, inflated_len as u32);
            frame.resize(frame.len().next_multiple_of(ALIGN), 0);
            bytes = Bytes::New(frame, None);
        }
        Ok(Segment {
            entry: Entry { checksum: checksum_of_pieces(&bytes.pieces()), ..entry },
            bytes,
        })
    }
}
