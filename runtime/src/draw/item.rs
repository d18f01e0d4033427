//! Things to draw, as a level stores them. An item names its sprite, and the definitions say where
//! that sprite lies in a texture.

use crate::definitions::DefinitionTables;
use crate::format::{AtlasSection, NONE, Span};
use crate::level::LevelTables;
use crate::tiles::{Area, Plane, Walk};
use crate::{Cell, Layer, PixelRect, Quad, Rect, TextureId, Vec2};

coded! {
    /// What a tile's animation does to a quad.
    pub enum Playback {
        /// The tile has none.
        Still = 0,
        /// Each frame fills the quad.
        Stretched = 1,
        /// Each frame keeps its proportions, in the middle of the quad.
        Fitted = 2,
    }
}

impl Playback {
    /// The playback of a tile. `is_fitted` says whether its frames keep their proportions.
    pub fn new(is_animated: bool, is_fitted: bool) -> Self {
        match (is_animated, is_fitted) {
            (false, _) => Self::Still,
            (true, false) => Self::Stretched,
            (true, true) => Self::Fitted,
        }
    }
}

/// A placed tile or a free-form quad.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    /// Its source is in the pixels of the sprite. An empty source stands for all of the sprite.
    pub(crate) quad: Quad,
    /// `NONE` for plain colour, and for a quad of format 1, whose source is in its texture already.
    pub(crate) sprite: u32,
    pub(crate) playback: Playback,
    /// The number that [`Draw::retain`](crate::Draw::retain) knows the item by.
    pub(crate) index: u32,
    /// Where a tile is placed.
    pub(crate) position: Vec2,
    /// As `StoredStyle::turn`.
    pub(crate) turn: Vec2,
    pub(crate) clip: Option<&'a Rect>,
}

impl<'a> Item<'a> {
    /// Free-form quads have the indexes below this.
    pub(crate) const FIRST_TILE: u32 = 1 << 31;

    /// The texture and the quad that draw the item after so many seconds. This is `None` if the
    /// item is clipped away, or if its picture is missing or in several pieces.
    #[inline]
    pub(crate) fn whole(
        &self,
        definitions: &DefinitionTables<'_>,
        seconds: f64,
    ) -> Option<(TextureId, Quad)> {
        let mut quad = Quad::default();
        let (texture, pieces) = self.show(&mut quad, definitions, seconds, 0);
        Some((texture.filter(|_| pieces == 1)?, quad))
    }

    /// Writes the quad that shows one piece of the item's picture. Gives the texture, unless that
    /// piece is not seen, and the number of pieces.
    pub(crate) fn show(
        &self,
        quad: &mut Quad,
        definitions: &DefinitionTables<'_>,
        seconds: f64,
        number: usize,
    ) -> (Option<TextureId>, usize) {
        let (mut texture, mut pieces) = (Some(TextureId(NONE)), 1);
        *quad = self.quad;
        if self.sprite != NONE {
            let sprite = definitions.sprite(match self.playback {
                Playback::Still => self.sprite,
                _ => definitions.frame_at(self.sprite, seconds).unwrap_or(self.sprite),
            });
            pieces = sprite.pieces().len();
            texture = sprite.piece(number).and_then(|piece| {
                let [x, y] = piece.offset;
                let own = PixelRect { x, y, ..piece.source };
                if quad.source.width == 0 {
                    quad.source = if pieces > 1 { sprite.rect() } else { own };
                }
                if pieces > 1 {
                    quad.cut_to(&quad.place_of(own))?;
                } else if self.playback == Playback::Fitted {
                    *quad = quad.fitted();
                }
                quad.source.x = quad.source.x.wrapping_add(piece.source.x).wrapping_sub(x);
                quad.source.y = quad.source.y.wrapping_add(piece.source.y).wrapping_sub(y);
                Some(piece.texture)
            });
        }
        (texture.filter(|_| self.clip.is_none_or(|clip| quad.cut_to(clip).is_some())), pieces)
    }
}

/// Items in the order of drawing.
#[derive(Clone, Copy)]
pub(crate) enum Items<'a> {
    None,
    Tiles(Walk<'a>),
    #[cfg(feature = "edit")]
    Edited(Walk<'a>, crate::edit::PatchWalk<'a>),
    /// Free-form quads. Format 1 has no sprites.
    Free {
        quads: &'a [Quad],
        sprites: &'a [u32],
        index: u32,
        playback: Playback,
    },
}

impl<'a> Items<'a> {
    /// The tiles of some of a layer's planes.
    #[inline(never)]
    pub(crate) fn tiles(layer: Layer<'a>, planes: &'a [Plane], area: Area) -> Self {
        match Walk::new(layer, planes, area) {
            #[cfg(feature = "edit")]
            Some(mut saved) if let Some((patch, brush)) = layer.patch().zip(layer.brush()) => {
                let edited = crate::edit::PatchWalk::new(patch, brush, &mut saved);
                Self::Edited(saved, edited)
            }
            walk => walk.map_or(Self::None, Self::Tiles),
        }
    }

    /// The slot of the next item, if that is a tile.
    pub(crate) fn next_slot(&mut self) -> Option<Cell> {
        match self {
            Self::Tiles(walk) => walk.peek(),
            #[cfg(feature = "edit")]
            Self::Edited(saved, edited) => edited.peek(saved),
            Self::None | Self::Free { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn free(level: &LevelTables<'a>, span: Span, playback: Playback) -> Self {
        let (quads, sprites) = (span.of(level.draw.quads), span.of(level.sprites.numbers));
        Self::Free { quads, sprites, index: span.start, playback }
    }

    pub(crate) fn next(&mut self) -> Option<Item<'a>> {
        match self {
            Self::None => None,
            Self::Tiles(walk) => walk.next(),
            #[cfg(feature = "edit")]
            Self::Edited(saved, edited) => edited.next(saved),
            Self::Free { quads, sprites, index, playback } => Some(Item {
                quad: *quads.split_off_first()?,
                sprite: sprites.split_off_first().copied().unwrap_or(NONE),
                playback: *playback,
                index: core::mem::replace(index, index.wrapping_add(1)),
                position: Vec2::ZERO,
                turn: Vec2::ZERO,
                clip: None,
            }),
        }
    }

    /// The fast path for making quads. It stops at the first item that needs [`Item::whole`], and
    /// returns how many quads it wrote.
    pub(crate) fn fill_plain(&mut self, atlas: &AtlasSection, buffer: &mut [Quad]) -> usize {
        match self {
            Self::Tiles(walk) => walk.fill_plain(atlas, buffer),
            // The quads of format 1 are ready as they are.
            Self::Free { quads, sprites: [], index, .. } => {
                let len = buffer.iter_mut().zip(*quads).map(|(free, quad)| *free = *quad).count();
                (*quads, *index) =
                    (quads.get(len..).unwrap_or(&[]), index.wrapping_add(len as u32));
                len
            }
            _ => 0,
        }
    }

    pub(crate) fn iter(mut self) -> impl Iterator<Item = Item<'a>> + Clone {
        core::iter::from_fn(move || self.next())
    }
}
