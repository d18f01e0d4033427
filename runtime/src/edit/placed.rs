//! A tile as the edits hold it.

use super::maker::Maker;
use crate::draw::{Item, Playback};
use crate::format::{NONE, row};
use crate::tiles::Brush;
use crate::{Cell, Color, Layer, Orientation, Quad, Rect, Vec2};

/// The plane of a tile that has none yet.
pub(super) const NO_PLANE: u16 = u16::MAX;

/// Why a tile is in its cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It was saved there, or the rules put it there.
    Natural,
    /// It is natural, but an edit of its cell hides it.
    Covered,
    /// An edit of its cell put it there.
    ByHand,
}

/// Where a tile comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Origin {
    /// The cell for which the rules drew it.
    pub(super) owner: Cell,
    /// Of two tiles that overlap, the one with the lesser order is behind.
    pub(super) order: u64,
}

/// A tile or a coloured square.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) rect: Rect,
    pub(super) color: Color,
    /// `NONE` for a square.
    pub(super) number: u32,
    /// As [`Quad::style_bits`].
    pub(super) style: u16,
    /// As in an [`Item`]. The store sets it.
    pub(super) index: u32,
    pub(super) position: Vec2,
    pub(super) turn: Vec2,
    pub(super) playback: Playback,
    pub(super) slot: Cell,
    pub(super) origin: Origin,
    pub(super) plane: u16,
    pub(super) rise: u8,
    pub(super) role: Role,
}

impl Placed {
    /// A tile that is drawn as the editor would draw it at `position`. It has no plane and no origin.
    #[inline(always)]
    pub(super) fn new(
        maker: &Maker,
        number: u32,
        position: Vec2,
        (orientation, alpha): (Orientation, u8),
    ) -> Self {
        let (layer, brush, definitions) = (maker.saved, maker.brush, maker.saved.scope.definitions);
        let is_animated =
            !definitions.art.animations.is_empty() && definitions.animation(number).is_some();
        let flipped = Vec2::new(orientation.flip_x.into(), orientation.flip_y.into());
        let (mut rect, mut frame_box) = (brush.rect.moved(brush.flip_shift * flipped), None);
        if brush.is(Brush::STANDING)
            && let Some(tileset) = definitions.tile(number).map(|tile| tile.tileset())
        {
            let look = row(definitions.atlas.looks, tileset.id().0).copied().unwrap_or_default();
            let size = match tileset.columns() {
                0 => Rect::from(definitions.sprite(number).rect()).size(),
                _ => tileset.tile_size(),
            };
            (rect, frame_box) = look.place(size, look.box_on(rect, size), orientation.transpose);
        }
        let frame_box = frame_box.filter(|_| is_animated);
        let rect = frame_box.map_or(rect, |size| Rect::at(rect.center() - size * 0.5, size));
        let color = match alpha {
            u8::MAX => maker.color,
            _ => {
                Brush::shade(Color::WHITE, brush.tint, layer.opacity() * (f32::from(alpha) / 255.0))
            }
        };
        let bits = Quad::style_bits(orientation, alpha);
        let playback = Playback::new(is_animated, frame_box.is_some());
        Self::at(position, (rect.moved(position), color, bits), number, playback)
    }

    /// The square of a value's colour.
    pub(super) fn square(layer: Layer, brush: &Brush, cell: Cell, color: Color) -> Self {
        let (rect, color) =
            (layer.lattice().cell_rect(cell), Brush::shade(color, brush.tint, layer.opacity()));
        Self::at(rect.min(), (rect, color, 0), NONE, Playback::Still)
    }

    #[inline]
    pub(super) fn of_item(item: Item) -> Self {
        let Item { quad, sprite, position, playback, turn, .. } = item;
        let style = Quad::style_bits(quad.orientation(), quad.tile_alpha());
        Self { turn, ..Self::at(position, (quad.rect, quad.color, style), sprite, playback) }
    }

    #[inline]
    fn at(position: Vec2, look: (Rect, Color, u16), number: u32, playback: Playback) -> Self {
        Self {
            rect: look.0,
            color: look.1,
            number,
            style: look.2,
            index: Item::FIRST_TILE,
            position,
            turn: Vec2::ZERO,
            playback,
            slot: Cell::default(),
            origin: Origin { owner: Cell::default(), order: 0 },
            plane: NO_PLANE,
            rise: 0,
            role: Role::Natural,
        }
    }

    /// The same tile with another picture.
    pub(super) fn swapped(&self, maker: &Maker, number: u32) -> Self {
        let look = (self.quad().orientation(), self.quad().tile_alpha());
        let Self { rect, color, playback, .. } = Self::new(maker, number, self.position, look);
        Self { rect, color, number, playback, ..*self }
    }

    #[inline]
    pub(super) fn item<'a>(&self, clip: Option<&'a Rect>) -> Item<'a> {
        let Self { number, index, position, turn, playback, .. } = *self;
        Item { quad: self.quad(), sprite: number, playback, index, position, turn, clip }
    }

    /// It has no source yet.
    #[inline]
    fn quad(&self) -> Quad {
        Quad::of_tile(self.rect, self.color, self.style, self.number)
    }

    #[inline]
    pub(super) fn is_shown(&self) -> bool {
        self.role != Role::Covered
    }

    /// Whether it is the same picture in the same place.
    #[inline]
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        let look = |own: &Self| (own.number, own.style, own.color, own.rect, own.turn);
        look(self) == look(other)
    }

    /// A rectangle that holds its picture.
    #[inline]
    pub(super) fn bounds(&self) -> Rect {
        let rect = self.rect;
        if self.turn == Vec2::ZERO {
            return rect;
        }
        let (Vec2 { x: cos, y: sin }, Rect { width, height, .. }) = (self.turn.abs(), rect);
        let size = Vec2::new(width * cos + height * sin, width * sin + height * cos);
        Rect::at(rect.center() - size * 0.5, size)
    }
}

/// Slots in the order of drawing.
#[inline]
pub(super) fn rank(slot: Cell) -> (i32, i32) {
    (slot.y, slot.x)
}
