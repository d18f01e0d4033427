//! Collects one layer's free-form quads in the editor's order, and clips them.

use levelpack::format::{NONE, Playback};
use levelpack::{Affine, Color, Lattice, Orientation, Part, PixelRect, Quad, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::LevelPicture;
use super::axis::Axis;
use super::runs::{Chunking, Run};
use crate::diagnostic::{Diagnostic, Place};
use crate::limits;
use crate::model::Definitions;
use crate::passes::atlas::{Sprite, Sprites};
use crate::passes::extent::Extent;

/// What the quads of one batch share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BatchKey {
    pub(super) part: Part,
    pub(super) playback: Playback,
    pub(super) transform: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub(super) part: Part,
    pub(super) sprite: Sprite,
    pub(super) color: Color,
    pub(super) orientation: Orientation,
    pub(super) clip: Option<Rect>,
    pub(super) playback: Playback,
    pub(super) transform: u32,
    /// Keeps all the quads in the chunk of this point. By default each goes by its own middle.
    pub(super) anchor: Option<Vec2>,
}

impl Brush {
    pub(super) fn new(part: Part, color: Color) -> Self {
        let (sprite, orientation) = (Sprite::FLAT, Orientation::default());
        Self {
            part,
            sprite,
            color,
            orientation,
            clip: None,
            playback: Playback::Still,
            transform: NONE,
            anchor: None,
        }
    }
}

pub(super) struct Canvas<'a> {
    pub(super) sprites: &'a Sprites,
    pub(super) definitions: &'a Definitions,
    /// The layer's quads go on the end of the level's, from `first_quad` on.
    pub(super) level: &'a mut LevelPicture,
    pub(super) first_quad: usize,
    pub(super) chunking: Chunking,
    pub(super) runs: Vec<Run>,
    pub(super) keys: Vec<BatchKey>,
    key_numbers: FxHashMap<BatchKey, u32>,
    /// Around what has been drawn since this was last taken.
    pub(super) drawn: Option<Extent>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        sprites: &'a Sprites,
        definitions: &'a Definitions,
        lattice: &Lattice,
        level: &'a mut LevelPicture,
    ) -> Self {
        let chunking = Chunking::new(lattice);
        let (first_quad, key_numbers) = (level.quads.len(), FxHashMap::default());
        Self {
            sprites,
            definitions,
            level,
            first_quad,
            chunking,
            runs: Vec::new(),
            keys: Vec::new(),
            key_numbers,
            drawn: None,
        }
    }

    pub(super) fn next_quad(&self) -> u32 {
        self.level.quads.len() as u32
    }

    fn push(&mut self, brush: &Brush, rect: Rect, source: PixelRect) {
        let &Brush { part, playback, transform, .. } = brush;
        let wanted = BatchKey { part, playback, transform };
        let key = *self.key_numbers.entry(wanted).or_insert_with(|| {
            self.keys.push(wanted);
            self.keys.len() as u32 - 1
        });
        let anchor = brush.anchor.unwrap_or(rect.center());
        let extent = self.drawn_extent(key, rect).union(Extent { min: anchor, max: anchor });
        self.drawn = Some(self.drawn.map_or(extent, |drawn| drawn.union(extent)));
        let (chunk, start) = (self.chunking.chunk_of(anchor), self.next_quad());
        match self.runs.last_mut() {
            Some(run) if (run.key, run.chunk) == (key, chunk) => {
                (run.len, run.extent) = (run.len + 1, run.extent.union(extent))
            }
            _ => self.runs.push(Run { pass: 0, key, chunk, start, len: 1, extent }),
        }
        self.level.quads.push(Quad::new(rect, source, brush.color, brush.orientation));
        self.level.sprites.push(brush.sprite.number);
    }

    /// Where a quad is drawn, after any transform.
    pub(super) fn drawn_extent(&self, key: u32, rect: Rect) -> Extent {
        let transform = self.level.transforms.get(self.keys[key as usize].transform as usize);
        Extent::of(transform.map_or(rect, |transform| turned(transform, rect)))
    }

    pub(super) fn add_transform(&mut self, transform: Option<Affine>) -> u32 {
        let Some(transform) = transform else { return NONE };
        self.level.transforms.push(transform);
        self.level.transforms.len() as u32 - 1
    }

    pub(super) fn flat(&mut self, brush: &Brush, rect: Rect) {
        if let Some(rect) = rect.intersection(brush.clip.unwrap_or(rect)) {
            self.push(brush, rect, PixelRect::default());
        }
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
        let copies = columns.saturating_mul(rows);
        self.level.repeats = self.level.repeats.saturating_add(copies.saturating_sub(1));
        limits::REPEATS.check(self.level.repeats, place)?;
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
        let [width, height] = brush.sprite.pixels;
        let whole = PixelRect { x: 0, y: 0, width, height };
        if brush.sprite.is_placeholder() {
            crop = whole.into();
        }
        let Some(seen) = rect.intersection(brush.clip.unwrap_or(rect)) else { return };
        let Orientation { flip_x, flip_y, transpose } = brush.orientation;
        let (along_u, along_v) = ([crop.x, crop.width], [crop.y, crop.height]);
        let (source_x, source_y) = if transpose { (along_v, along_u) } else { (along_u, along_v) };
        let x_axis = Axis::new([rect.x, rect.width], source_x, flip_x, [seen.x, seen.width]);
        let y_axis = Axis::new([rect.y, rect.height], source_y, flip_y, [seen.y, seen.height]);
        let (u_axis, v_axis) = if transpose { (y_axis, x_axis) } else { (x_axis, y_axis) };
        for v in v_axis.stretches(height) {
            for u in u_axis.stretches(width) {
                let (x, y) = if transpose { (v, u) } else { (u, v) };
                let part = PixelRect { x: u.first, y: v.first, width: u.pixels, height: v.pixels };
                // An empty source stands for the whole sprite, at whatever size a frame has.
                let source = if part == whole { PixelRect::default() } else { part };
                self.push(brush, Rect::new(x.from, y.from, x.to - x.from, y.to - y.from), source);
            }
        }
    }
}

fn turned(transform: &Affine, rect: Rect) -> Rect {
    Rect::around(rect.corners().map(|corner| transform.apply(corner)))
}
