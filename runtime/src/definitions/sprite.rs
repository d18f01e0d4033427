//! Where pictures lie in the textures, and which one an animated tile shows.

use super::{DefinitionTables, Definitions, TileData, TilesetId};
use crate::format::{NONE, Span, TileLook, equal_range, row};
use crate::{PixelRect, TextureId, Vec2};

plain! {
    /// A rectangle of a tileset's source image. [`Definitions::sprite`] finds its picture.
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct TileRect {
        /// The tileset.
        pub tileset: TilesetId,
        /// The rectangle, which may span several tiles.
        pub rect: PixelRect,
    }

    /// A rectangle of a texture that holds all or part of a [`Sprite`].
    #[derive(Eq, Hash)]
    pub struct Piece {
        /// The texture.
        pub texture: TextureId,
        /// The rectangle in the texture.
        pub source: PixelRect,
        /// Where its top-left corner lies in the sprite.
        pub offset: [u16; 2],
    }

    pub struct StoredPiece {
        /// The sprite's number. Tiles have their tile numbers, and other pictures are numbered
        /// after the last tile.
        pub number: u32,
        pub piece: Piece,
    }

    pub struct NamedRect {
        pub rect: TileRect,
        pub number: u32,
    }

    pub struct StoredAnimation {
        pub number: u32,
        pub frames: Span,
    }

    pub struct StoredFrame {
        pub number: u32,
        /// When the frame ends, in milliseconds from the start of the animation.
        pub end: u32,
    }
}

plain! {
    /// What the pictures of many tiles share.
    #[derive(Eq, Hash)]
    pub struct PictureKind {
        pub texture: TextureId,
        pub size: [u16; 2],
    }
}

section! {
    /// Finds the picture of a tile in one step. Any other picture is among the tilesets' pieces.
    b"ATLS" required = true => pub struct AtlasSection {
        /// For each tile, a row of the kinds. A tile that is not in one piece has no such row.
        tile_kinds: [u16],
        /// For each tile, its top-left corner in its texture.
        tile_corners: [[u16; 2]],
        kinds: [PictureKind],
        /// For each tileset, the texture that has all of its placed tiles in one piece, or `NONE`.
        tileset_textures: [TextureId],
        /// For each tileset.
        looks: [TileLook],
        /// The textures that levels draw from. Each level's entry in the directory has a span of
        /// this list.
        texture_lists: [TextureId],
    }
}

impl AtlasSection<'_> {
    /// The picture of a tile that is in one piece.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn piece(&self, number: u32) -> Option<Piece> {
        let &PictureKind { texture, size: [width, height] } =
            row(self.kinds, (*row(self.tile_kinds, number)?).into())?;
        let &[x, y] = row(self.tile_corners, number)?;
        Some(Piece { texture, source: PixelRect { x, y, width, height }, offset: [0; 2] })
    }
}

impl TileRect {
    #[doc(hidden)]
    pub const NONE: Self =
        Self { tileset: TilesetId(NONE), rect: PixelRect { x: 0, y: 0, width: 0, height: 0 } };

    pub(crate) fn if_any(self) -> Option<Self> {
        (self.tileset.0 != NONE).then_some(self)
    }
}

/// A picture in the pack's textures.
#[derive(Clone, Copy, Debug)]
pub struct Sprite<'a> {
    /// The piece of a tile that the atlas section knows. `listed` is then empty.
    only: Option<Piece>,
    listed: &'a [StoredPiece],
}

impl Sprite<'_> {
    /// Its parts. Most sprites have one. A sprite that is larger than an atlas page has several,
    /// and one whose picture the pack lacks has none.
    pub fn pieces(self) -> impl ExactSizeIterator<Item = Piece> + Clone {
        let count = self.only.map_or(self.listed.len(), |_| 1);
        (0..count).map(move |number| self.piece(number).copied().unwrap_or_default())
    }

    /// The picture, if it is in one piece.
    #[inline]
    pub fn whole(self) -> Option<Piece> {
        if let [only] = self.listed { Some(only.piece) } else { self.only }
    }

    pub(crate) fn piece(&self, number: usize) -> Option<&Piece> {
        match self.listed {
            [] if number == 0 => self.only.as_ref(),
            listed => listed.get(number).map(|stored| &stored.piece),
        }
    }

    /// All of it, in its own pixels.
    pub(crate) fn rect(&self) -> PixelRect {
        let last = self.piece(self.listed.len().saturating_sub(1));
        let Some(&Piece { offset: [x, y], source, .. }) = last else { return <_>::default() };
        let (width, height) = (x.wrapping_add(source.width), y.wrapping_add(source.height));
        PixelRect { x: 0, y: 0, width, height }
    }
}

impl<'a> Definitions<'a> {
    /// The picture of a rectangle that an entity, a field or a definition names.
    pub fn sprite(self, rect: TileRect) -> Option<Sprite<'a>> {
        let named = equal_range(self.0.art.named_rects, |row| row.rect.cmp(&rect)).first()?;
        Some(self.0.sprite(named.number))
    }
}

impl<'a> DefinitionTables<'a> {
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub(crate) fn sprite(&self, number: u32) -> Sprite<'a> {
        let only = self.atlas.piece(number);
        Sprite { only, listed: if only.is_some() { &[] } else { self.listed_pieces(number) } }
    }

    fn listed_pieces(&self, number: u32) -> &'a [StoredPiece] {
        equal_range(self.art.pieces, |row| row.number.cmp(&number))
    }

    pub(crate) fn animation(&'a self, number: u32) -> Option<Animation<'a>> {
        Some(Animation { tables: self, frames: self.frames(number)? })
    }

    /// The number of the tile that an animated tile shows after so many seconds.
    pub(crate) fn frame_at(&self, number: u32, seconds: f64) -> Option<u32> {
        shown_at(self.frames(number)?, milliseconds(seconds))
    }

    fn frames(&self, number: u32) -> Option<&'a [StoredFrame]> {
        let stored = equal_range(self.art.animations, |row| row.number.cmp(&number)).first()?;
        Some(stored.frames.of(self.art.frames))
    }

    /// What to multiply a texture's pixel coordinates by to get them from 0 to 1.
    pub(crate) fn texel_size(&self, texture: TextureId) -> Vec2 {
        row(self.art.texture_sizes, texture.0)
            .map_or(Vec2::ZERO, |size| Vec2::new(1.0 / size.x, 1.0 / size.y))
    }
}

/// The frames that a tile shows in turn, forever.
#[derive(Clone, Copy)]
pub struct Animation<'a> {
    tables: &'a DefinitionTables<'a>,
    frames: &'a [StoredFrame],
}

impl<'a> Animation<'a> {
    /// Each frame, and how many milliseconds it lasts.
    pub fn frames(self) -> impl Iterator<Item = (TileData<'a>, u32)> + Clone {
        let starts = core::iter::once(0).chain(self.frames.iter().map(|frame| frame.end));
        self.frames.iter().zip(starts).filter_map(move |(frame, start)| {
            Some((self.tables.tile(frame.number)?, frame.end.saturating_sub(start)))
        })
    }

    /// The frame that shows after so many seconds.
    pub fn frame_at(self, seconds: f64) -> Option<TileData<'a>> {
        self.tables.tile(shown_at(self.frames, milliseconds(seconds))?)
    }
}

pub(super) fn milliseconds(seconds: f64) -> i64 {
    // The nudge keeps a time such as 0.57, which is stored a hair low, in its millisecond.
    (seconds * 1000.0 + 1e-6) as i64
}

pub(super) fn shown_at(frames: &[StoredFrame], milliseconds: i64) -> Option<u32> {
    let moment = milliseconds.checked_rem_euclid(frames.last()?.end.into())?;
    Some(frames.get(frames.partition_point(|frame| i64::from(frame.end) <= moment))?.number)
}
