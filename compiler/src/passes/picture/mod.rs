//! Turns everything that the editor shows into quads, in batches that are ready to cull.

mod axis;
mod batches;
mod canvas;
mod entity;
mod overlap;
mod runs;

use levelpack::format::{Chunk, DisplacedTile, DrawSection, QuadRun, Span, StoredBatch};
use levelpack::{Affine, Cell, Color, Lattice, Part, Quad, Rect, TextureId, Vec2};

use super::atlas::Atlas;
use crate::diagnostic::{Diagnostic, Place};
use crate::limits;
use crate::model::{Art, Definitions, Layer, Level, Picture};
use crate::validate::ValidLevel;
use canvas::{Brush, Canvas};

/// A picture that repeats with its layer is first copied up to this size, to need few draws.
const SHORTEST_PERIOD: f32 = 256.0;

/// A level's quads, and what its layers and entities need to find theirs.
#[derive(Default)]
pub(crate) struct LevelPicture {
    batches: Vec<StoredBatch>,
    transforms: Vec<Affine>,
    row_starts: Vec<u32>,
    chunks: Vec<Chunk>,
    pub(crate) quads: Vec<Quad>,
    /// Sorted by quad.
    pub(crate) displaced_tiles: Vec<DisplacedTile>,
    pub(crate) background: Span,
    pub(crate) layers: Vec<LayerPicture>,
    pub(crate) entity_runs: Vec<QuadRun>,
    /// For each entity of each layer in turn, its span of `entity_runs`.
    pub(crate) entities: Vec<Span>,
    pub(crate) textures: Vec<TextureId>,
    repeats: u64,
}

pub(crate) struct LayerPicture {
    pub(crate) batches: Span,
    pub(crate) tile_shift: Vec2,
    pub(crate) period: Vec2,
}

impl LevelPicture {
    pub(crate) fn new(
        level: &mut ValidLevel,
        definitions: &Definitions,
        atlas: &Atlas,
    ) -> Result<Self, Diagnostic> {
        let mut picture = Self::default();
        let place = &level.head.place.clone();
        let drawn = |layer: &Layer| {
            layer.tiles.len() + layer.entities.len() + squares(layer, definitions).count()
        };
        let quads: usize = level.layers.iter().map(drawn).sum();
        limits::LEVEL_QUADS.check(quads as u64, place)?;
        picture.quads.reserve(quads + 1);

        let mut canvas = Canvas::new(atlas, definitions, &Lattice::default(), &mut picture);
        canvas.background(level, place)?;
        picture.background = canvas.finish().0;
        for number in 0..level.layers.len() {
            let layer = &level.layers[number];
            let place = place.named("layer", &definitions.layer(layer.definition).name);
            picture.add_layer(layer, definitions, atlas, &place)?;
            level.release_tiles(number);
        }
        picture.displaced_tiles.sort_unstable_by_key(|tile| tile.quad);
        picture.textures.sort_unstable();
        picture.textures.dedup();
        Ok(picture)
    }

    fn add_layer(
        &mut self,
        layer: &Layer,
        definitions: &Definitions,
        atlas: &Atlas,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        let first_displaced = self.displaced_tiles.len();
        let mut canvas = Canvas::new(atlas, definitions, &layer.lattice, self);
        let period = layer.picture.as_ref().map(|picture| canvas.repeating(picture, layer, place));
        let period = period.transpose()?.unwrap_or_default();
        for (cell, color) in squares(layer, definitions) {
            canvas.square(layer.lattice.cell_rect(cell), layer.clip, shade(color, layer, 1.0));
        }
        let tile_shift = canvas.tiles(layer, place)?;
        let entities = layer.entities.iter().map(|entity| canvas.entity(entity, layer, place));
        let entities = entities.collect::<Result<Vec<_>, _>>()?;
        let (batches, moves) = canvas.finish();

        for tile in &mut self.displaced_tiles[first_displaced..] {
            tile.quad = moves.new_place(tile.quad).1;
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
        self.layers.push(LayerPicture { batches, tile_shift, period });
        Ok(())
    }

    pub(crate) fn section(&self) -> DrawSection<'_> {
        let Self { batches, transforms, row_starts, chunks, quads, .. } = self;
        DrawSection { batches, transforms, row_starts, chunks, quads }
    }
}

/// The cells that are drawn in their value's colour.
fn squares<'a>(
    layer: &'a Layer,
    definitions: &'a Definitions,
) -> impl Iterator<Item = (Cell, Color)> + 'a {
    let def = definitions.layer(layer.definition);
    let grid =
        layer.grid.as_deref().filter(|_| layer.shows_grid && !def.undrawn).unwrap_or_default();
    let columns = layer.cells[0] as i32;
    (0..).zip(grid).filter(|&(_, &value)| value != 0).filter_map(move |(at, &value)| {
        let listed = def.values.iter().find(|listed| listed.value == value)?;
        Some((Cell::new(at % columns, at / columns), listed.color))
    })
}

/// A colour under a layer's tint and opacity, and an opacity of its own.
fn shade(color: Color, layer: &Layer, opacity: f32) -> Color {
    let times = |own: u8, tint: u8, more: f32| {
        (f32::from(own) * f32::from(tint) / 255.0 * more + 0.5) as u8
    };
    let tint = layer.tint;
    let (r, g, b) =
        (times(color.r, tint.r, 1.0), times(color.g, tint.g, 1.0), times(color.b, tint.b, 1.0));
    Color { r, g, b, a: times(color.a, tint.a, layer.opacity * opacity) }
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
        let (brush, crop, rect) = self.placed(picture, shade(picture.tint, layer, 1.0));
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
        let sprite = self.atlas.sprite(&Art::Image(picture.image.clone()));
        let crop = picture.crop.unwrap_or(Rect::at(Vec2::ZERO, sprite.size()));
        let size = crop.size() * picture.scale;
        let brush =
            Brush { sprite, orientation: picture.orientation, ..Brush::new(Part::Image, color) };
        (brush, crop, Rect::at(picture.position - picture.pivot * size, size))
    }
}
