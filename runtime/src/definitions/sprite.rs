//! Where pictures lie in the textures, and which one an animated tile shows.

use super::{DefinitionTables, Definitions, TileData, TilesetId};
use crate::format::{NONE, Span, equal_range, row};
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
        /// A tile's number, or one after them all for a named rectangle.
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
pub struct Sprite<'a>(&'a [StoredPiece]);

impl Sprite<'_> {
    /// Its parts: one, unless it is larger than an atlas page or its tileset has no image.
    pub fn pieces(self) -> impl ExactSizeIterator<Item = Piece> + Clone {
        self.0.iter().map(|stored| stored.piece)
    }

    /// The picture, if it is in one piece.
    pub fn whole(self) -> Option<Piece> {
        if let [only] = self.0 { Some(only.piece) } else { None }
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
    pub(crate) fn sprite(&self, number: u32) -> Sprite<'a> {
        Sprite(equal_range(self.art.pieces, |row| row.number.cmp(&number)))
    }

    pub(crate) fn animation(&'a self, number: u32) -> Option<Animation<'a>> {
        let stored = equal_range(self.art.animations, |row| row.number.cmp(&number)).first()?;
        Some(Animation { tables: self, frames: stored.frames.of(self.art.frames) })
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
        // The nudge keeps a time such as 0.57, which is stored a hair low, in its millisecond.
        let milliseconds = (seconds * 1000.0 + 1e-6) as i64;
        let moment = milliseconds.checked_rem_euclid(self.frames.last()?.end.into())?;
        let shown = self.frames.partition_point(|frame| i64::from(frame.end) <= moment);
        self.tables.tile(self.frames.get(shown)?.number)
    }
}
