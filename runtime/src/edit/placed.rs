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
    /// It has no source yet.
    pub(super) quad: Quad,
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
        Self::at(position, Quad::of_tile(rect.moved(position), color, bits, number), playback)
    }

    /// The square of a value's colour.
    pub(super) fn square(layer: Layer, brush: &Brush, cell: Cell, color: Color) -> Self {
        let (rect, color) =
            (layer.lattice().cell_rect(cell), Brush::shade(color, brush.tint, layer.opacity()));
        Self::at(rect.min(), Quad::of_tile(rect, color, 0, NONE), Playback::Still)
    }

    pub(super) fn of_item(item: Item) -> Self {
        Self { turn: item.turn, ..Self::at(item.position, item.quad, item.playback) }
    }

    #[inline]
    fn at(position: Vec2, quad: Quad, playback: Playback) -> Self {
        let (slot, origin) = (Cell::default(), Origin { owner: Cell::default(), order: 0 });
        let (turn, role) = (Vec2::ZERO, Role::Natural);
        Self { quad, position, turn, playback, slot, origin, plane: NO_PLANE, rise: 0, role }
    }

    #[inline]
    pub(super) fn item<'a>(&self, clip: Option<&'a Rect>) -> Item<'a> {
        let Self { quad, position, turn, playback, slot, .. } = *self;
        // Saved tiles have the lower half of the indexes of tiles.
        let [x, y] = [slot.x, slot.y].map(|at| at.cast_unsigned() & 0xfff);
        let index = Item::FIRST_TILE | 1 << 30 | u32::from(self.plane & 63) << 24 | y << 12 | x;
        Item { quad, sprite: self.number(), playback, index, position, turn, clip }
    }

    /// `NONE` for a square.
    #[inline]
    pub(super) fn number(&self) -> u32 {
        self.quad.tile_number().unwrap_or(NONE)
    }

    #[inline]
    pub(super) fn is_shown(&self) -> bool {
        self.role != Role::Covered
    }

    /// Whether it is the same picture in the same place.
    #[inline]
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        self.quad == other.quad && self.turn == other.turn
    }

    /// A rectangle that holds its picture.
    #[inline]
    pub(super) fn bounds(&self) -> Rect {
        let rect = self.quad.rect;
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
