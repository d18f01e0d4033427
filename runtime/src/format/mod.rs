//! The stored form of a pack, shared with the compiler. `docs/pack-format.md` describes it.
//!
//! This is not part of the stable API. Each record is declared beside the view that reads it.

#[macro_use]
mod plain;
#[macro_use]
mod section;
mod directory;
#[cfg(feature = "zstd")]
pub mod filter;
mod flat;
#[cfg(feature = "zstd")]
mod inflate;
mod numbers;
pub mod rules;
mod table;

pub use directory::{
    Directory, Entry, Header, LevelKey, MAGIC, MAX_SEGMENT_BYTES, VERSION, checksum, name_key,
};
pub use flat::{Flat, FlatArray, record_size, table_alignment};
#[cfg(feature = "zstd")]
pub(crate) use inflate::inflate;
pub(crate) use numbers::Numbers;
pub use numbers::{NUMBER_PADDING, number_width};
pub(crate) use plain::zeroed;
pub use plain::{Plain, bytes_of, from_bytes};
pub use section::{ALIGN, Section, SectionEntry, Tag, read_section, sections};
pub(crate) use section::{Reader, check_requirements};
pub use table::{NONE, Span, Text, TextSection};
pub(crate) use table::{Strings, equal_range, find_sorted, from_key, row};

pub use crate::buckets::{BucketGrid, BucketSection};
pub use crate::collision::{
    OwnedShapes, OwnerSection, PathLayout, ShapeHead, ShapeSection, StoredChain, StoredFigure,
    StoredForm, StoredGroup, StoredPath,
};
pub use crate::definitions::{
    AtlasSection, NamedRect, PictureKind, SchemaSection, StoredAnimation, StoredEntityDef,
    StoredEnum, StoredEnumValue, StoredFieldDef, StoredFrame, StoredGridValue, StoredLayerDef,
    StoredPiece, StoredSchema, StoredTileData, StoredTileset, TilesetSection,
};
pub use crate::definitions::{
    ClassSection, SheetSection, StoredClass, StoredClip, StoredSheet, StoredSheetFrame, StoredSlice,
};
pub use crate::draw::{
    Chunk, DrawSection, FeetSection, Foot, MAX_TILE_NUMBER, Playback, SortedLayer, SpriteSection,
    StoredBatch,
};
pub use crate::field::{FieldSection, StoredField, StoredReference, ValueKind};
pub use crate::index::{
    IndexSection, StoredEntitySummary, StoredLevelSummary, StoredNeighbour, StoredWorld,
};
#[cfg(feature = "std")]
pub use crate::level::write_grid;
pub use crate::level::{
    EntitySection, Instance, InstanceSection, LevelSection, QuadRun, StoredEntity, StoredLayer,
    StoredLevel,
};
pub use crate::math::floor;
pub use crate::openings::{OpeningSection, StoredOpening};
pub use crate::texture::{PackedSection, StoredTexture, Strip, TextureSection};
pub use crate::tiles::{
    Band, Brush, CHUNK_SLOTS, Plane, Slots, StoredStyle, StoredTileLayer, TileChunk, TileLook,
    TileSection,
};

section! {
    /// Each compressed level is decompressed as if these bytes came just before its own.
    b"LIKE" required = true => pub struct SampleSection {
        bytes: [u8],
    }
}

/// Sixteen-aligns an array, for [`include_pack!`](crate::include_pack).
#[repr(C, align(16))]
pub struct Aligned<Bytes: ?Sized>(pub Bytes);
