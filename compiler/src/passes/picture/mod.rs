//! Turns what is not a tile into free-form quads, in batches that are ready to cull: backgrounds,
//! image layers and the pictures of entities. A quad names its sprite, and not a place in the atlas.

mod axis;
mod batches;
mod canvas;
mod entity;
mod feet;
mod runs;

use levelpack::format::{Chunk, DrawSection, QuadRun, Span, SpriteSection, StoredBatch};
use levelpack::{Affine, Color, Lattice, Part, Quad, Rect, Vec2};

use super::atlas::Sprites;
use crate::diagnostic::{Diagnostic, Place};
use crate::model::{Art, Definitions, Layer, Level, Picture};
use crate::validate::ValidLevel;
use canvas::{Brush, Canvas};
use feet::Feet;

/// A picture that repeats with its layer is first copied up to this size, to need few draws.
const SHORTEST_PERIOD: f32 = 256.0;

/// A level's free-form quads, and what its layers and entities need to find theirs.
#[derive(Default)]
pub(crate) struct LevelPicture {
    batches: Vec<StoredBatch>,
    transforms: Vec<Affine>,
    row_starts: Vec<u32>,
    chunks: Vec<Chunk>,
    quads: Vec<Quad>,
    /// For each quad.
    sprites: Vec<u32>,
    pub(crate) background: Span,
    pub(crate) layers: Vec<LayerPicture>,
    pub(crate) entity_runs: Vec<QuadRun>,
    /// For each entity of each layer in turn, its span of `entity_runs`.
    pub(crate) entities: Vec<Span>,
    pub(crate) feet: Feet,
    repeats: u64,
}

pub(crate) struct LayerPicture {
    pub(crate) batches: Span,
    pub(crate) period: Vec2,
}

impl LevelPicture {
    pub(crate) fn new(
        level: &ValidLevel,
        definitions: &Definitions,
        sprites: &Sprites,
    ) -> Result<Self, Diagnostic> {
        let (mut picture, place) = (Self::default(), &level.head.place);
        let mut canvas = Canvas::new(sprites, definitions, &Lattice::default(), &mut picture);
        canvas.background(level, place)?;
        picture.background = canvas.finish().0;
        for layer in &level.layers {
            if layer.picture.is_none() && layer.entities.iter().all(|entity| entity.art.is_none()) {
                picture.entities.extend(layer.entities.iter().map(|_| Span::default()));
                picture.layers.push(LayerPicture { batches: Span::default(), period: Vec2::ZERO });
                continue;
            }
            let place = place.named("layer", &definitions.layer(layer.definition).name);
            picture.add_layer(layer, definitions, sprites, &place)?;
        }
        Ok(picture)
    }

    fn add_layer(
        &mut self,
        layer: &Layer,
        definitions: &Definitions,
        sprites: &Sprites,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        let mut canvas = Canvas::new(sprites, definitions, &layer.lattice, self);
        let period = layer.picture.as_ref().map(|picture| canvas.repeating(picture, layer, place));
        let period = period.transpose()?.unwrap_or_default();
        let entities = layer.entities.iter().map(|entity| {
            canvas.drawn = None;
            Ok((canvas.entity(entity, layer, place)?, canvas.drawn))
        });
        let (entities, drawn): (Vec<_>, Vec<_>) = entities.collect::<Result<_, Diagnostic>>()?;
        let (batches, moves) = canvas.finish();
        if layer.is_y_sorted(definitions) {
            // The background is the first layer.
            self.feet.add(self.layers.len() + 1, self.entities.len(), &layer.entities, &drawn);
        }

        for quads in entities {
            let start = self.entity_runs.len();
            for (batch, quad) in quads.map(|quad| moves.new_place(quad)) {
                match self.entity_runs[start..].last_mut() {
                    Some(run) if run.batch == batch && run.quads.start + run.quads.len == quad => {
                        run.quads.len += 1;
                    }
                    _ => self
                        .entity_runs
                        .push(QuadRun { batch, quads: Span { start: quad, len: 1 } }),
                }
            }
            self.entities.push(Span::since(start, &self.entity_runs));
        }
        self.layers.push(LayerPicture { batches, period });
        Ok(())
    }

    pub(crate) fn sections(&self) -> (DrawSection<'_>, SpriteSection<'_>) {
        let Self { batches, transforms, row_starts, chunks, quads, sprites, .. } = self;
        (
            DrawSection { batches, transforms, row_starts, chunks, quads },
            SpriteSection { numbers: sprites },
        )
    }
}

impl Canvas<'_> {
    fn background(&mut self, level: &Level, place: &Place) -> Result<(), Diagnostic> {
        let whole = Rect::at(Vec2::ZERO, level.head.rect.size());
        if level.head.color.a > 0 {
            self.flat(&Brush::new(Part::Color, level.head.color), whole);
        }
        let Some(picture) = &level.background else { return Ok(()) };
        let (brush, crop, rect) = self.placed(picture, picture.tint);
        let brush = Brush { clip: picture.repeat.contains(&true).then_some(whole), ..brush };
        let along = |repeats: bool, start: f32, len: f32, extent: f32| {
            if repeats && len > 0.0 {
                let start = start - (start / len).ceil() * len;
                (start, extent - start)
            } else {
                (start, len)
            }
        };
        let (x, width) = along(picture.repeat[0], rect.x, rect.width, whole.width);
        let (y, height) = along(picture.repeat[1], rect.y, rect.height, whole.height);
        self.repeat(&brush, crop, rect.size(), Rect::new(x, y, width, height), place)
    }

    /// Draws an image layer's picture, and returns the distance at which the layer repeats.
    fn repeating(
        &mut self,
        picture: &Picture,
        layer: &Layer,
        place: &Place,
    ) -> Result<Vec2, Diagnostic> {
        let (brush, crop, rect) = self.placed(picture, layer.shade(picture.tint, 1.0));
        let period = |repeats: bool, len: f32| {
            if repeats && len > 0.0 { (SHORTEST_PERIOD / len).ceil() * len } else { 0.0 }
        };
        let period = Vec2::new(
            period(picture.repeat[0], rect.width),
            period(picture.repeat[1], rect.height),
        );
        self.repeat(
            &brush,
            crop,
            rect.size(),
            Rect::at(rect.min(), rect.size().max(period)),
            place,
        )?;
        Ok(period)
    }

    /// How to draw one copy of a picture: which part of it, and where.
    fn placed(&self, picture: &Picture, color: Color) -> (Brush, Rect, Rect) {
        let sprite = self.sprites.get(&Art::Image(picture.image.clone()));
        let crop = picture.crop.unwrap_or(Rect::at(Vec2::ZERO, sprite.size()));
        let size = crop.size() * picture.scale;
        let brush =
            Brush { sprite, orientation: picture.orientation, ..Brush::new(Part::Image, color) };
        (brush, crop, Rect::at(picture.position - picture.pivot * size, size))
    }
}
