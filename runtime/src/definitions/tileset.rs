//! Tilesets, and what the editor attaches to their tiles.
//!
//! Across a pack, a tile is known by its number: its tileset's first number plus its id.

use super::{
    Animation, DefinitionTables, NamedRect, Sprite, StoredAnimation, StoredFrame, StoredPiece,
};
use crate::format::{Plain, Span, Text, equal_range};
use crate::{Fields, Vec2};

/// A tileset's place in its pack. It may change between builds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct TilesetId(pub u32);

#[allow(unsafe_code)]
// SAFETY: it is a `u32` and nothing else.
unsafe impl Plain for TilesetId {}

plain! {
    pub struct StoredTileset {
        pub name: Text,
        pub uid: i32,
        pub image: Text,
        pub image_size: [u32; 2],
        pub first_number: u32,
        pub tile_count: u32,
        pub columns: u32,
        pub tile_size: Vec2,
        pub spacing: u32,
        pub padding: u32,
        pub tags: Span,
        pub fields: Span,
    }

    pub struct StoredTileData {
        pub number: u32,
        pub custom_data: Text,
        pub tags: Span,
        pub fields: Span,
    }
}

section! {
    b"TSET" => pub struct TilesetSection {
        tilesets: [StoredTileset],
        tilesets_by_name: [u32],
        /// Sorted by number, as the pieces and animations are.
        tile_data: [StoredTileData],
        pieces: [StoredPiece],
        /// Sorted by tileset and rectangle.
        named_rects: [NamedRect],
        animations: [StoredAnimation],
        frames: [StoredFrame],
        /// The width and height of each texture.
        texture_sizes: [Vec2],
    }
}

definition! {
    /// A sheet of tiles, or a collection of images.
    Tileset(StoredTileset)
}

impl<'a> Tileset<'a> {
    /// Its place in the pack.
    pub fn id(self) -> TilesetId {
        TilesetId(self.tables.art.tilesets.element_offset(self.stored).unwrap_or(0) as u32)
    }

    /// The source image, relative to the project's folder. Collections have none.
    pub fn image(self) -> Option<&'a str> {
        self.tables.pool.strings.non_empty(self.stored.image)
    }

    /// The width and height of the source image.
    pub fn image_size(self) -> [u32; 2] {
        self.stored.image_size
    }

    /// The size of a tile. In a collection each tile has its own.
    pub fn tile_size(self) -> Vec2 {
        self.stored.tile_size
    }

    /// One more than the greatest tile id.
    pub fn tile_count(self) -> u32 {
        self.stored.tile_count
    }

    /// Tiles in a row of the source image.
    pub fn columns(self) -> u32 {
        self.stored.columns
    }

    /// Pixels between the tiles of the source image.
    pub fn spacing(self) -> u32 {
        self.stored.spacing
    }

    /// Pixels around the tiles of the source image.
    pub fn padding(self) -> u32 {
        self.stored.padding
    }

    /// The tileset's own tags.
    pub fn tags(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.tables.pool.texts(self.stored.tags)
    }

    /// The tileset's own fields.
    pub fn fields(self) -> Fields<'a> {
        self.tables.pool.fields(self.stored.fields)
    }

    /// The tile with this id.
    pub fn tile(self, id: u32) -> Option<TileData<'a>> {
        (id < self.tile_count()).then_some(TileData { tileset: self, id })
    }
}

impl<'a> DefinitionTables<'a> {
    pub(crate) fn tile(&'a self, number: u32) -> Option<TileData<'a>> {
        let after = self.art.tilesets.partition_point(|tileset| tileset.first_number <= number);
        let stored = self.art.tilesets.get(after.checked_sub(1)?)?;
        Tileset { tables: self, stored }.tile(number.checked_sub(stored.first_number)?)
    }
}

/// A tile of a tileset: its picture, and what the editor attached to it.
#[derive(Clone, Copy, Debug)]
pub struct TileData<'a> {
    tileset: Tileset<'a>,
    id: u32,
}

impl<'a> TileData<'a> {
    /// The tileset.
    pub fn tileset(self) -> Tileset<'a> {
        self.tileset
    }

    /// The tile's id in its tileset.
    pub fn id(self) -> u32 {
        self.id
    }

    /// Where its picture is.
    pub fn sprite(self) -> Sprite<'a> {
        self.tileset.tables.sprite(self.number())
    }

    /// The animation that it plays wherever it is placed.
    pub fn animation(self) -> Option<Animation<'a>> {
        self.tileset.tables.animation(self.number())
    }

    /// The text attached to it.
    pub fn custom_data(self) -> Option<&'a str> {
        self.tileset.tables.pool.strings.non_empty(self.stored().custom_data)
    }

    /// The enum values that it is tagged with, or its class.
    pub fn tags(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.tileset.tables.pool.texts(self.stored().tags)
    }

    /// Whether it has this tag.
    pub fn has_tag(self, tag: &str) -> bool {
        self.tags().any(|own| own == tag)
    }

    /// Its custom fields.
    pub fn fields(self) -> Fields<'a> {
        self.tileset.tables.pool.fields(self.stored().fields)
    }

    pub(crate) fn number(self) -> u32 {
        self.tileset.stored.first_number.saturating_add(self.id)
    }

    fn stored(self) -> StoredTileData {
        let table = self.tileset.tables.art.tile_data;
        equal_range(table, |row| row.number.cmp(&self.number()))
            .first()
            .copied()
            .unwrap_or_default()
    }
}
