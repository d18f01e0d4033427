//! A segment is a list of tagged sections, each its own rkyv root, and then their table.

use super::plain::records_at;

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

/// A group of tables that is read, and validated, as one.
pub trait Section<'a>: Sized {
    const TAG: Tag;
    /// Whether a runtime that does not know the tag must refuse the segment.
    const REQUIRED: bool = false;

    fn validate(bytes: &'a [u8]) -> Option<Self>;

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
        pub struct $name<'a> {
            $($(#[$table_meta])* #[rkyv(with = $crate::format::Flat)] pub $table: &'a [$record],)*
        }

        impl<'a> $crate::format::Section<'a> for $name<'a> {
            const TAG: $crate::format::Tag = *$tag;
            $(const REQUIRED: bool = $required;)?

            fn validate(bytes: &'a [u8]) -> Option<Self> {
                let root =
                    rkyv::api::low::access::<rkyv::Archived<Self>, rkyv::rancor::Failure>(bytes).ok()?;
                Some(Self { $($table: root.$table.as_slice(),)* })
            }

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

/// The tag of a required section that this version cannot read, if there is one.
pub(crate) fn unknown_requirement(sections: &[SectionEntry]) -> Option<Tag> {
    let required = sections.iter().filter(|section| section.required != 0);
    required.map(|section| section.tag).find(|tag| !KNOWN_TAGS.contains(tag))
}

fn find_section(segment: &[u8], tag: Tag) -> Option<&[u8]> {
    let entry = sections(segment)?.iter().find(|entry| entry.tag == tag)?;
    segment.get(entry.offset as usize..)?.get(..entry.len as usize)
}

/// Finds and validates a section. One that the writer left out reads as empty.
pub fn read_section<'a, S: Section<'a> + Default>(segment: &'a [u8]) -> Option<S> {
    find_section(segment, S::TAG).map_or_else(|| Some(S::default()), S::validate)
}
