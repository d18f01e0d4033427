//! Collects one layer's quads in the editor's order, clipped and cut along atlas pieces.

use levelpack::format::{DisplacedTile, NONE};
use levelpack::{
    Affine, Color, Lattice, Orientation, Part, Piece, PixelRect, Quad, Rect, TextureId, Vec2,
};
use rustc_hash::FxHashMap;

use super::axis::Axis;
use super::runs::{Chunking, Extent, Run};
use super::{LevelPicture, shade};
use crate::diagnostic::{Diagnostic, Place};
use crate::limits;
use crate::model::{Definitions, Layer, TileNumber};
use crate::passes::atlas::{Atlas, Sprite};

/// What the quads of one batch share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BatchKey {
    pub(super) part: Part,
    pub(super) texture: TextureId,
    pub(super) animation: u32,
    pub(super) transform: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub(super) part: Part,
    pub(super) sprite: Sprite,
    pub(super) color: Color,
    pub(super) orientation: Orientation,
    pub(super) clip: Option<Rect>,
    pub(super) animation: u32,
    pub(super) transform: u32,
    /// Keeps all the quads in the chunk of this point. By default each goes by its own middle.
    pub(super) anchor: Option<Vec2>,
}

impl Brush {
    pub(super) fn new(part: Part, color: Color) -> Self {
        let (sprite, orientation) = (Sprite::default(), Orientation::default());
        Self {
            part,
            sprite,
            color,
            orientation,
            clip: None,
            animation: NONE,
            transform: NONE,
            anchor: None,
        }
    }
}

pub(super) struct Canvas<'a> {
    pub(super) atlas: &'a Atlas,
    pub(super) definitions: &'a Definitions,
    /// The layer's quads go on the end of the level's, from `first_quad` on.
    pub(super) level: &'a mut LevelPicture,
    pub(super) first_quad: usize,
    pub(super) chunking: Chunking,
    pub(super) runs: Vec<Run>,
    pub(super) keys: Vec<BatchKey>,
    key_numbers: FxHashMap<BatchKey, u32>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        atlas: &'a Atlas,
        definitions: &'a Definitions,
        lattice: &Lattice,
        level: &'a mut LevelPicture,
    ) -> Self {
        let chunking = Chunking::new(lattice);
        let (first_quad, key_numbers) = (level.quads.len(), FxHashMap::default());
        Self {
            atlas,
            definitions,
            level,
            first_quad,
            chunking,
            runs: Vec::new(),
            keys: Vec::new(),
            key_numbers,
        }
    }

    pub(super) fn next_quad(&self) -> u32 {
        self.level.quads.len() as u32
    }

    #[inline(always)]
    fn push(&mut self, brush: &Brush, texture: TextureId, rect: Rect, source: PixelRect) {
        let &Brush { part, animation, transform, .. } = brush;
        let wanted = BatchKey { part, texture, animation, transform };
        let key = match self.runs.last() {
            Some(last) if self.keys[last.key as usize] == wanted => last.key,
            _ => self.key_number(wanted),
        };
        let anchor = brush.anchor.unwrap_or(rect.center());
        let extent = self.drawn_extent(key, rect).union(Extent { min: anchor, max: anchor });
        let (chunk, start) = (self.chunking.chunk_of(anchor), self.next_quad());
        match self.runs.last_mut() {
            Some(run) if (run.key, run.chunk) == (key, chunk) => {
                (run.len, run.extent) = (run.len + 1, run.extent.union(extent))
            }
            _ => self.runs.push(Run { pass: 0, key, chunk, start, len: 1, extent }),
        }
        self.level.quads.push(Quad::new(rect, source, brush.color, brush.orientation));
    }

    /// Where a quad is drawn, after any transform.
    #[inline(always)]
    pub(super) fn drawn_extent(&self, key: u32, rect: Rect) -> Extent {
        let transform = self.level.transforms.get(self.keys[key as usize].transform as usize);
        Extent::of(transform.map_or(rect, |transform| turned(transform, rect)))
    }

    fn key_number(&mut self, key: BatchKey) -> u32 {
        *self.key_numbers.entry(key).or_insert_with(|| {
            self.level.textures.extend((key.texture.0 != NONE).then_some(key.texture));
            if key.animation != NONE {
                let (tileset, id) = self.definitions.tile(TileNumber(key.animation));
                let tileset = self.definitions.tileset(tileset);
                for frame in
                    tileset.tiles[&id].frames.iter().filter_map(|&(id, _)| tileset.number(id))
                {
                    let pieces = self.atlas.pieces(self.atlas.tile(frame));
                    self.level.textures.extend(pieces.iter().map(|piece| piece.texture));
                }
            }
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
    }

    #[inline]
    pub(super) fn add_transform(&mut self, transform: Option<Affine>) -> u32 {
        let Some(transform) = transform else { return NONE };
        self.level.transforms.push(transform);
        self.level.transforms.len() as u32 - 1
    }

    /// The value for a brush that draws this tile.
    #[inline]
    pub(super) fn animation(&self, number: TileNumber) -> u32 {
        if self.atlas.tile(number).is_animated { number.0 } else { NONE }
    }

    pub(super) fn flat(&mut self, brush: &Brush, rect: Rect) {
        if let Some(rect) = rect.intersection(brush.clip.unwrap_or(rect)) {
            self.push(brush, TextureId(NONE), rect, PixelRect::default());
        }
    }

    pub(super) fn square(&mut self, cell: Rect, clip: Option<Rect>, color: Color) {
        let quad = self.next_quad();
        self.flat(
            &Brush { clip, anchor: Some(cell.center()), ..Brush::new(Part::Grid, color) },
            cell,
        );
        if self.level.quads.get(quad as usize).is_some_and(|quad| quad.rect.min() != cell.min()) {
            self.level.displaced_tiles.push(DisplacedTile { quad, position: cell.min() });
        }
    }

    /// Draws a layer's tiles, each with at least one quad. Returns the usual distance from a tile's
    /// position to its quad.
    pub(super) fn tiles(&mut self, layer: &Layer, place: &Place) -> Result<Vec2, Diagnostic> {
        let style_of = |tile: &crate::model::Tile| &layer.styles[usize::from(tile.style)];
        let shift = layer.tiles.first().map_or(Vec2::ZERO, |tile| style_of(tile).rect.min());
        let half_cell = layer.lattice.cell_size() * 0.5;
        let opaque = shade(Color::WHITE, layer, 1.0);

        for tile in &layer.tiles {
            let (style, quad) = (style_of(tile), self.next_quad());
            let opacity = f32::from(tile.alpha) / 255.0;
            let brush = Brush {
                part: Part::Tiles,
                sprite: self.atlas.tile(tile.number),
                color: if tile.alpha == 255 { opaque } else { shade(Color::WHITE, layer, opacity) },
                orientation: style.orientation,
                clip: layer.clip,
                animation: self.animation(tile.number),
                transform: self.add_transform(style.transform(tile.position)),
                anchor: Some(tile.position + half_cell),
            };
            let rect = style.rect.moved(tile.position);
            let pieces = self.atlas.pieces(brush.sprite);
            match pieces {
                [whole]
                    if brush.clip.is_none_or(|clip| Extent::of(clip).holds(Extent::of(rect))) =>
                {
                    self.push(&brush, whole.texture, rect, whole.source);
                }
                _ => {
                    self.spend_repeats(pieces.len().saturating_sub(1) as u64, place)?;
                    self.paint(&brush, Rect::at(Vec2::ZERO, brush.sprite.size()), rect);
                    if self.next_quad() == quad {
                        let texture = pieces.first().map_or(TextureId(NONE), |piece| piece.texture);
                        self.push(
                            &brush,
                            texture,
                            Rect::at(rect.min(), Vec2::ZERO),
                            PixelRect::default(),
                        );
                    }
                }
            }
            let first = &mut self.level.quads[quad as usize];
            first.mark_as_tile(tile.number.0, tile.alpha);
            if first.rect.min() - shift != tile.position || self.next_quad() > quad + 1 {
                let placed = (quad..self.next_quad())
                    .map(|quad| DisplacedTile { quad, position: tile.position });
                self.level.displaced_tiles.extend(placed);
            }
        }
        Ok(shift)
    }

    fn spend_repeats(&mut self, count: u64, place: &Place) -> Result<(), Diagnostic> {
        self.level.repeats = self.level.repeats.saturating_add(count);
        limits::REPEATS.check(self.level.repeats, place)
    }

    /// Fills `area` with copies of `crop`, each of `size`. The last on each axis is cut short.
    pub(super) fn repeat(
        &mut self,
        brush: &Brush,
        crop: Rect,
        size: Vec2,
        area: Rect,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        if size.x <= 0.0 || size.y <= 0.0 {
            return Ok(());
        }
        let [columns, rows] =
            [area.width / size.x, area.height / size.y].map(|count| count.ceil() as u64);
        let pieces = self.atlas.pieces(brush.sprite).len() as u64;
        let copies = columns.saturating_mul(rows).saturating_mul(pieces);
        self.spend_repeats(copies.saturating_sub(1), place)?;
        let clip = brush.clip.map_or(Some(area), |clip| clip.intersection(area));
        if clip.is_some() && copies > 0 {
            for (row, column) in
                (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
            {
                let corner = area.min() + Vec2::new(column as f32, row as f32) * size;
                self.paint(&Brush { clip, ..*brush }, crop, Rect::at(corner, size));
            }
        }
        Ok(())
    }

    /// Draws the part `crop` of the brush's sprite on `rect`.
    ///
    /// A quad's source is whole pixels, so a pixel that is cut through gets a narrow quad of its own.
    fn paint(&mut self, brush: &Brush, mut crop: Rect, rect: Rect) {
        let pieces = self.atlas.pieces(brush.sprite);
        if brush.sprite.is_placeholder {
            crop = Rect::at(Vec2::ZERO, Rect::from(pieces[0].source).size());
        }
        let Some(seen) = rect.intersection(brush.clip.unwrap_or(rect)) else { return };
        let Orientation { flip_x, flip_y, transpose } = brush.orientation;
        let (along_u, along_v) = ([crop.x, crop.width], [crop.y, crop.height]);
        let (source_x, source_y) = if transpose { (along_v, along_u) } else { (along_u, along_v) };
        let x_axis = Axis::new([rect.x, rect.width], source_x, flip_x, [seen.x, seen.width]);
        let y_axis = Axis::new([rect.y, rect.height], source_y, flip_y, [seen.y, seen.height]);
        let (u_axis, v_axis) = if transpose { (y_axis, x_axis) } else { (x_axis, y_axis) };
        for &Piece { texture, source, offset } in pieces {
            for v in v_axis.stretches(offset[1], source.height) {
                for u in u_axis.stretches(offset[0], source.width) {
                    let (x, y) = if transpose { (v, u) } else { (u, v) };
                    let (left, top) =
                        (source.x.saturating_add(u.first), source.y.saturating_add(v.first));
                    let part = PixelRect { x: left, y: top, width: u.pixels, height: v.pixels };
                    let on = Rect::new(x.from, y.from, x.to - x.from, y.to - y.from);
                    self.push(brush, texture, on, part);
                }
            }
        }
    }
}

#[cold]
fn turned(transform: &Affine, rect: Rect) -> Rect {
    Rect::around(rect.corners().map(|corner| transform.apply(corner)))
}
