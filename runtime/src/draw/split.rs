//! Splits items into draws, wherever the texture changes.
//!
//! A level does not know which texture a tile is in. Nearly always, all the placed tiles of a
//! tileset share one texture, and the definitions say so. Such tiles are one draw, and the split
//! does not have to read them.

use super::call::Quads;
use super::{Item, Items, StoredBatch};
use crate::format::{NONE, Span, row};
use crate::level::Scope;
use crate::tiles::Plane;
use crate::{Affine, Draw, Layer, Part, Quad, Rect, TextureId, Vec2};

pub(super) struct Split<'a> {
    /// The last draw that was made. The next one is made in its place.
    pub(super) draw: Draw<'a>,
    /// Where the layer goes. It applies to the items that are started after it is set.
    pub(super) placement: Affine,
    /// The items that are still to be split, after `waiting`.
    items: Items<'a>,
    /// The item that starts the next draw, and the next piece of its sprite to draw.
    waiting: Option<Item<'a>>,
    piece: usize,
    transform: Affine,
    /// Whether all the items are in the texture of `draw`.
    is_one_draw: bool,
    /// Scales and then moves the quads' sources, to play an animation of format 1.
    frame: [Vec2; 2],
}

const NO_FRAME: [Vec2; 2] = [Vec2::ONE, Vec2::ZERO];

impl<'a> Split<'a> {
    /// A split with no items yet.
    pub(super) fn new(scope: Scope<'a>, seconds: f64) -> Self {
        let unset = crate::format::zeroed();
        Self {
            draw: Draw::empty(scope.definitions, seconds),
            placement: unset,
            items: Items::None,
            waiting: None,
            piece: 0,
            transform: unset,
            is_one_draw: false,
            frame: [Vec2::ZERO; 2],
        }
    }

    pub(super) fn clip_to(&mut self, clip: Rect) {
        self.draw.clip = Some(clip);
    }

    /// For the tiles of `plane`, and of any more planes that have its part and texture.
    #[inline]
    pub(super) fn start_tiles(&mut self, layer: Layer<'a>, tiles: Items<'a>, plane: &Plane) {
        (self.items, self.transform, self.frame) = (tiles, self.placement, NO_FRAME);
        let texture = layer.texture_of(plane);
        (self.draw.part, self.draw.texture) = (plane.part(), texture.unwrap_or_default());
        self.is_one_draw = texture.is_some();
    }

    pub(super) fn start_quads(&mut self, scope: Scope<'a>, batch: &StoredBatch, quads: Span) {
        let own = row(scope.level.draw.transforms, batch.transform);
        self.transform = own.unwrap_or(&Affine::IDENTITY).then(&self.placement);
        self.items = Items::free(scope.level, quads, batch.playback());
        (self.draw.part, self.draw.texture) = (Part::from_code(batch.part), batch.texture);
        // In format 1 a batch has one texture, and an animation only moves the texture coordinates.
        (self.is_one_draw, self.frame) = (scope.level.sprites.numbers.is_empty(), NO_FRAME);
        if self.is_one_draw
            && let Some(frame) = scope.frame_of(batch, self.draw.quads.seconds)
        {
            (self.draw.texture, self.frame) = frame;
        }
    }

    /// Makes the next draw, and says whether there was one.
    pub(super) fn advance(&mut self) -> bool {
        let Quads { definitions, seconds, .. } = self.draw.quads;
        loop {
            if self.waiting.is_none() {
                (self.waiting, self.piece) = (self.items.next(), 0);
            }
            let Some(item) = &self.waiting else { return false };
            // Each piece of a large picture is a draw of its own.
            let (_, quad) = self.draw.quads.first.insert((item.index, Quad::default()));
            let (texture, pieces) = item.show(quad, definitions, seconds, self.piece);
            let turn = item.turn;
            self.transform_about(turn, item.quad.rect.center());
            self.piece += 1;
            if self.piece >= pieces {
                self.waiting = None;
            }
            let Some(texture) = texture else { continue };
            let draw = &mut self.draw;
            (draw.quads.items, draw.quads.left) = (self.items, 0);
            if !self.is_one_draw {
                draw.texture = texture;
            }
            let ([scale, shift], texel) = (self.frame, definitions.texel_size(draw.texture));
            draw.uv = Affine::scale_then_move(scale * texel, shift * texel);
            if pieces == 1 && self.is_one_draw {
                (draw.quads.left, self.items) = (u32::MAX, Items::None);
            } else if pieces == 1 && turn == Vec2::ZERO {
                self.take_alike(texture);
            }
            return true;
        }
    }

    fn transform_about(&mut self, turn: Vec2, center: Vec2) {
        self.draw.transform = match turn {
            Vec2::ZERO => self.transform,
            _ => Affine::turning(turn, center).then(&self.transform),
        };
    }

    /// Adds the next items to the draw, for as long as they are upright and whole in its texture.
    fn take_alike(&mut self, texture: TextureId) {
        let quads = &mut self.draw.quads;
        self.piece = 0;
        loop {
            self.waiting = self.items.next();
            let Some(item) = &self.waiting else { return };
            let whole = item.whole(quads.definitions, quads.seconds);
            if item.turn != Vec2::ZERO || whole.is_none_or(|(own, _)| own != texture) {
                return;
            }
            quads.left = quads.left.saturating_add(1);
        }
    }
}

impl<'a> Iterator for Split<'a> {
    type Item = Draw<'a>;

    fn next(&mut self) -> Option<Draw<'a>> {
        self.advance().then_some(self.draw)
    }
}

impl Layer<'_> {
    /// The texture that all of a plane's tiles are in, if they can be one draw.
    pub(crate) fn texture_of(self, plane: &Plane) -> Option<TextureId> {
        if plane.part() == Part::Grid {
            return Some(TextureId(NONE));
        }
        #[cfg(feature = "edit")]
        if let Some(patch) = self.patch() {
            return patch.texture_of(plane);
        }
        let Scope { level, definitions, .. } = self.scope;
        let of_tileset = |&tileset: &u32| row(definitions.atlas.tileset_textures, tileset);
        let (first, others) = plane.tilesets.of(level.tiles.tilesets).split_first()?;
        let texture = of_tileset(first)?;
        let is_shared = others.iter().all(|other| of_tileset(other) == Some(texture));
        texture.if_any().filter(|_| is_shared && !plane.is(Plane::TURNED))
    }
}

impl Scope<'_> {
    /// The current frame of an animated batch in format 1. This gives the frame's texture, and the
    /// scale and the shift from the placed tile's texture pixels to the frame's.
    fn frame_of(self, batch: &StoredBatch, seconds: f64) -> Option<(TextureId, [Vec2; 2])> {
        let all = self.definitions;
        let shown = all.sprite(all.frame_at(batch.animation, seconds)?).whole()?;
        let (from, to) =
            (Rect::from(all.sprite(batch.animation).whole()?.source), Rect::from(shown.source));
        let scale = Vec2::new(to.width / from.width, to.height / from.height);
        Some((shown.texture, [scale, to.min() - from.min() * scale]))
    }
}
