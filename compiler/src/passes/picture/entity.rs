//! Fits an entity's picture to its rectangle.

use std::ops::Range;

use levelpack::format::Playback;
use levelpack::{Color, Part, Rect, TileFit, Vec2};

use super::canvas::{Brush, Canvas};
use crate::diagnostic::{Diagnostic, Place};
use crate::model::{Art, Entity, Layer};

impl Canvas<'_> {
    /// Draws an entity, and returns the numbers of its quads.
    pub(super) fn entity(
        &mut self,
        entity: &Entity,
        layer: &Layer,
        place: &Place,
    ) -> Result<Range<u32>, Diagnostic> {
        let first = self.next_quad();
        let Some(art) = entity.art.as_ref().filter(|_| entity.visible) else {
            return Ok(first..first);
        };
        let def = self.definitions.entity(entity.definition);
        let color = if *art == Art::Flat { entity.color } else { Color::WHITE };
        let sprite = self.sprites.get(art);
        let brush = Brush {
            sprite,
            playback: Playback::new(sprite.is_animated, entity.frame_box.is_some()),
            orientation: entity.art_orientation,
            transform: self.add_transform(entity.transform()),
            anchor: Some(entity.position),
            ..Brush::new(Part::Entities, layer.shade(color, def.tile_opacity * entity.opacity))
        };
        let (rect, tile) = (entity.art_rect(), brush.sprite.size());
        let ratio = Vec2::new(rect.width / tile.x, rect.height / tile.y);
        let whole = Rect::at(Vec2::ZERO, tile);
        // The part of the tile that is used, and the size that it is drawn at.
        let (part, size) = match def.tile_fit {
            _ if *art == Art::Flat => {
                self.flat(&brush, rect);
                return Ok(first..self.next_quad());
            }
            _ if let Some(size) = entity.frame_box.filter(|_| sprite.is_animated) => {
                self.repeat(
                    &brush,
                    whole,
                    size,
                    Rect::at(rect.center() - size * 0.5, size),
                    place,
                )?;
                return Ok(first..self.next_quad());
            }
            TileFit::Repeat => {
                self.repeat(&brush, whole, tile, rect, place)?;
                return Ok(first..self.next_quad());
            }
            TileFit::NineSlice => {
                self.nine_slice(&brush, def.nine_slice.map(f32::from), rect, place)?;
                return Ok(first..self.next_quad());
            }
            TileFit::FitInside => (tile, tile * ratio.x.min(ratio.y)),
            TileFit::Cover => (rect.size() * (1.0 / ratio.x.max(ratio.y)), rect.size()),
            TileFit::FullSizeCropped => (tile.min(rect.size()), tile.min(rect.size())),
            TileFit::FullSizeUncropped => (tile, tile),
            _ => (tile, rect.size()),
        };
        let crop = Rect::at(entity.pivot * (tile - part), part);
        let corner = entity.position + entity.art_offset - entity.pivot * size;
        self.repeat(&brush, crop, size, Rect::at(corner, size), place)?;
        Ok(first..self.next_quad())
    }

    fn nine_slice(
        &mut self,
        brush: &Brush,
        [top, right, bottom, left]: [f32; 4],
        rect: Rect,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        // The start and length of the three bands along one axis.
        let bands = |start: f32, len: f32, before: f32, after: f32| {
            [[start, before], [start + before, len - before - after], [start + len - after, after]]
        };
        let tile = brush.sprite.size();
        let (from_x, from_y) = (bands(0.0, tile.x, left, right), bands(0.0, tile.y, top, bottom));
        let (to_x, to_y) =
            (bands(rect.x, rect.width, left, right), bands(rect.y, rect.height, top, bottom));
        let join = |[x, width]: [f32; 2], [y, height]: [f32; 2]| Rect::new(x, y, width, height);
        // The editor's order, which shows where the corners of a small entity overlap.
        for (x, y) in [(0, 0), (2, 0), (0, 2), (2, 2), (1, 0), (1, 2), (0, 1), (2, 1), (1, 1)] {
            let crop = join(from_x[x], from_y[y]);
            self.repeat(brush, crop, crop.size(), join(to_x[x], to_y[y]), place)?;
        }
        Ok(())
    }
}
