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
    /// The template for every draw. It holds the items that are still to be split.
    pub(super) rest: Draw<'a>,
    /// Whether all the items are in the texture of `rest`.
    is_one_draw: bool,
    /// The item that starts the next draw, and the next piece of its sprite to draw.
    next: Option<(Item<'a>, usize)>,
}

impl<'a> Split<'a> {
    #[inline]
    pub(super) fn new(scope: Scope<'a>, placement: &Affine, seconds: f64) -> Self {
        let (definitions, items) = (scope.definitions, Items::NONE);
        let rest = Draw {
            quads: Quads { first: None, items, left: 0, definitions, seconds },
            part: Part::Tiles,
            texture: TextureId(NONE),
            uv: Affine::IDENTITY,
            transform: *placement,
            clip: None,
        };
        Self { rest, is_one_draw: false, next: None }
    }

    /// For the tiles of `plane`, and of any more planes that have its part and texture.
    #[inline]
    pub(super) fn of_tiles(
        layer: Layer<'a>,
        tiles: Items<'a>,
        plane: &Plane,
        placement: &Affine,
        seconds: f64,
    ) -> Self {
        let mut split = Self::new(layer.scope, placement, seconds);
        (split.rest.quads.items, split.rest.part) = (tiles, plane.part());
        if let Some(texture) = layer.texture_of(plane) {
            (split.rest.texture, split.is_one_draw) = (texture, true);
        }
        split
    }

    pub(super) fn of_quads(
        scope: Scope<'a>,
        batch: &StoredBatch,
        quads: Span,
        placement: &Affine,
        seconds: f64,
    ) -> Self {
        let own = row(scope.level.draw.transforms, batch.transform);
        let mut split =
            Self::new(scope, &own.map_or(*placement, |own| own.then(placement)), seconds);
        let rest = &mut split.rest;
        rest.quads.items = Items::free(scope.level, quads, batch.playback());
        rest.part = Part::from_code(batch.part);
        // In format 1 a batch has one texture, and an animation only moves the texture coordinates.
        if scope.level.sprites.numbers.is_empty() {
            let frame = scope.frame_of(batch, seconds);
            (rest.texture, rest.uv) = frame.unwrap_or((batch.texture, Affine::IDENTITY));
            split.is_one_draw = true;
        }
        split
    }

    /// A draw of one quad, and of the `left` items that come next.
    fn draw(&self, item: &Item, (texture, quad): (TextureId, Quad), left: u32) -> Draw<'a> {
        let mut draw = self.rest;
        (draw.quads.first, draw.quads.left) = (Some((item.index, quad)), left);
        if !self.is_one_draw {
            draw.texture = texture;
        }
        let texel = draw.quads.definitions.texel_size(draw.texture);
        draw.uv = draw.uv.then(&Affine::scale_then_move(texel, Vec2::ZERO));
        if item.turn != Vec2::ZERO {
            draw.transform =
                Affine::turning(item.turn, item.quad.rect.center()).then(&draw.transform);
        }
        draw
    }

    fn whole(&self, item: &Item) -> Option<(TextureId, Quad)> {
        item.whole(self.rest.quads.definitions, self.rest.quads.seconds)
    }
}

impl<'a> Iterator for Split<'a> {
    type Item = Draw<'a>;

    fn next(&mut self) -> Option<Draw<'a>> {
        loop {
            let waiting = self.next.take();
            let (item, piece) = waiting.or_else(|| Some((self.rest.quads.items.next()?, 0)))?;
            let Some(first) = self.whole(&item) else {
                // Each piece of a large picture is a draw of its own.
                let sprite = item.shown(self.rest.quads.definitions, self.rest.quads.seconds);
                let Some(own) = sprite.piece(piece) else { continue };
                self.next = Some((item, piece + 1));
                match item.piece(sprite, own) {
                    Some(quad) => return Some(self.draw(&item, (own.texture, quad), 0)),
                    None => continue,
                }
            };
            let mut draw = self.draw(&item, first, 0);
            if self.is_one_draw {
                (draw.quads.left, self.rest.quads.items) = (u32::MAX, Items::NONE);
            }
            while item.turn == Vec2::ZERO
                && let Some(next) = self.rest.quads.items.next()
            {
                let is_alike = self.whole(&next).is_some_and(|(texture, _)| texture == first.0);
                if !is_alike || next.turn != Vec2::ZERO {
                    self.next = Some((next, 0));
                    break;
                }
                draw.quads.left = draw.quads.left.saturating_add(1);
            }
            return Some(draw);
        }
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
    /// transform from the placed tile's texture pixels to the frame's.
    fn frame_of(self, batch: &StoredBatch, seconds: f64) -> Option<(TextureId, Affine)> {
        let all = self.definitions;
        let shown = all.sprite(all.frame_at(batch.animation, seconds)?).whole()?;
        let (from, to) =
            (Rect::from(all.sprite(batch.animation).whole()?.source), Rect::from(shown.source));
        let scale = Vec2::new(to.width / from.width, to.height / from.height);
        Some((shown.texture, Affine::scale_then_move(scale, to.min() - from.min() * scale)))
    }
}
