//! A segment is a list of tagged sections, each its own rkyv root, and then their table.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use super::flat::{AnySlice, NO_RECORDS, array};
use super::plain::records_at;
use crate::{Error, Segment};

/// Segments and sections start on multiples of this.
pub const ALIGN: usize = 16;

/// Four letters that say what a section holds.
pub type Tag = [u8; 4];

/// The required sections that this version reads.
const KNOWN_TAGS: &[Tag] = &[
    *b"ATLS", // Where tiles are in the textures.
    *b"INST", // What differs between entities.
    *b"LIKE", // What compressed levels refer to.
    *b"PIXL", // Packed pixels.
    *b"SHAP", // Collision shapes.
    *b"SPRT", // The sprites of free-form quads.
    *b"TILE", // Placed tiles.
];

plain! {
    /// One row of the table that ends a segment.
    pub struct SectionEntry {
        pub tag: Tag,
        pub offset: u32,
        pub len: u32,
        /// How many rows the table has. A reader finds the start of the table from its last row.
        pub rows: u16,
        /// Not 0 if the segment makes no sense without this section.
        pub required: u16,
    }
}

/// A group of tables that is read, and checked, as one.
///
/// # Safety
///
/// The type is `repr(C)`, and has one field for each of the `RECORD_SIZES`. Each field is a
/// `&'a [T]`, whose [`record_size`](super::record_size) that is.
pub unsafe trait Section<'a>: Sized {
    const TAG: Tag;
    /// Whether a runtime that does not know the tag must refuse the segment.
    const REQUIRED: bool = false;
    const RECORD_SIZES: &'static [u8];

    /// Calls `visit` with the bytes and the record size of each table, in stored order.
    fn for_each_table(&self, visit: impl FnMut(&[u8], usize));
}

/// Declares a section of flat tables. `required = true` may follow the tag, which must then be listed
/// in [`KNOWN_TAGS`].
macro_rules! section {
    (
        $(#[$meta:meta])*
        $tag:literal $(required = $required:literal)? => pub struct $name:ident { $($(#[$table_meta:meta])* $table:ident: [$record:ty],)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, rkyv::Archive, rkyv::Serialize)]
        #[allow(missing_docs, reason = "sections are not public API")]
        #[repr(C)]
        pub struct $name<'a> {
            $($(#[$table_meta])* #[rkyv(with = $crate::format::Flat)] pub $table: &'a [$record],)*
        }

        #[allow(unsafe_code)]
        // SAFETY: the struct above has just these fields.
        unsafe impl<'a> $crate::format::Section<'a> for $name<'a> {
            const TAG: $crate::format::Tag = *$tag;
            $(const REQUIRED: bool = $required;)?
            const RECORD_SIZES: &'static [u8] = &[$($crate::format::record_size::<$record>()),*];

            fn for_each_table(&self, mut visit: impl FnMut(&[u8], usize)) {
                $(visit($crate::format::bytes_of(self.$table), size_of::<$record>());)*
            }
        }
    };
}

/// The table of a segment's sections.
pub fn sections(segment: &[u8]) -> Option<&[SectionEntry]> {
    let last_rows = |rows: usize| {
        let len = rows.checked_mul(size_of::<SectionEntry>())?;
        records_at::<SectionEntry>(segment, segment.len().checked_sub(len)?, rows)
    };
    last_rows(last_rows(1)?.first()?.rows as usize)
}

/// Refuses a segment that requires a section that this version cannot read.
pub(crate) fn check_requirements(segment: &[u8], which: Segment) -> Result<(), Error> {
    let mut all = sections(segment).ok_or(Error::Damaged(which))?.iter();
    let unknown = all.find(|own| own.required != 0 && !KNOWN_TAGS.contains(&own.tag));
    unknown.map_or(Ok(()), |own| Err(Error::UnknownSection(own.tag)))
}

/// Finds and checks one section. One that the writer left out reads as empty.
pub fn read_section<'a, S: Section<'a>>(segment: &'a [u8]) -> Option<S> {
    let mut reader = Reader::new(segment);
    let section = reader.section();
    reader.is_sound.then_some(section)
}

/// Reads the sections of a segment. A damaged section reads as empty, and the reader remembers it.
pub(crate) struct Reader<'a> {
    pub(crate) segment: &'a [u8],
    pub(crate) is_sound: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(segment: &'a [u8]) -> Self {
        Self { segment, is_sound: true }
    }

    #[inline(always)]
    pub(crate) fn section<S: Section<'a>>(&mut self) -> S {
        let mut section = MaybeUninit::<S>::uninit();
        // SAFETY: a section is one slice for each record size. `fill` sets each of them to records
        // of that size that lie aligned in the segment, and any bytes are a plain record.
        unsafe {
            let tables = section.as_mut_ptr().cast();
            let tables = core::slice::from_raw_parts_mut(tables, S::RECORD_SIZES.len());
            self.fill(tables, S::TAG, S::RECORD_SIZES);
            section.assume_init()
        }
    }

    fn fill(&mut self, tables: &mut [MaybeUninit<AnySlice>], tag: Tag, record_sizes: &[u8]) {
        let entry = sections(self.segment).and_then(|all| all.iter().find(|own| own.tag == tag));
        for (number, (table, &size)) in tables.iter_mut().zip(record_sizes).enumerate() {
            let found = entry.map_or(Some(NO_RECORDS), |entry| {
                let bytes = self.segment.get(entry.offset as usize..)?.get(..entry.len as usize)?;
                array(bytes, number, record_sizes.len(), size)
            });
            self.is_sound &= found.is_some();
            table.write(found.unwrap_or(NO_RECORDS));
        }
    }
}
