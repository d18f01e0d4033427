//! Batches as stored, and the draws made from them.

use core::ops::Range;

use crate::format::{NONE, Span, row};
use crate::{Affine, Camera, Layer, Quad, Rect, TextureId, Vec2};

coded! {
    /// Which part of the editor's picture some quads are.
    pub enum Part {
        /// Tiles.
        Tiles = 0,
        /// The coloured squares of a grid.
        Grid = 1,
        /// The pictures of entities.
        Entities = 2,
        /// The level's background colour.
        Color = 3,
        /// A background image, an image layer or a backdrop.
        Image = 4,
    }
}

plain! {
    /// Quads that share a texture, a transform and an animation, sorted into square chunks.
    pub struct StoredBatch {
        pub part: u32,
        pub texture: TextureId,
        /// The number of the animated tile that all the quads show.
        pub animation: u32,
        pub transform: u32,
        pub quads: Span,
        pub bounds: Rect,
        /// Where the chunks of the first row and column start.
        pub origin: Vec2,
        pub chunks_per_pixel: f32,
        /// How far any chunk's bounds stick out of its square, up-left and down-right.
        pub overhang: [Vec2; 2],
        /// In `row_starts`: one for each row of chunks, and one more.
        pub rows: Span,
    }

    pub struct Chunk {
        pub bounds: Rect,
        pub column: u32,
        pub quads: Span,
    }
}

section! {
    b"DRAW" => pub struct DrawSection {
        batches: [StoredBatch],
        transforms: [Affine],
        row_starts: [u32],
        /// Row by row, then by column. Empty chunks are left out.
        chunks: [Chunk],
        quads: [Quad],
    }
}

/// Quads of a layer that can be drawn in one call.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub(crate) layer: Layer<'a>,
    pub(crate) stored: &'a StoredBatch,
}

impl<'a> Layer<'a> {
    /// Its batches, back to front, for engines that keep meshes and cull them on their own.
    pub fn batches(self) -> impl ExactSizeIterator<Item = Batch<'a>> + Clone {
        let batches = self.stored.batches.of(self.scope.level.draw.batches);
        batches.iter().map(move |stored| Batch { layer: self, stored })
    }
}

impl<'a> Batch<'a> {
    /// The rectangle around its quads, before parallax.
    pub fn bounds(self) -> Rect {
        self.stored.bounds
    }

    /// Whether its [`Draw::texture`] and [`Draw::uv`] change with time. Its quads never do.
    pub fn is_animated(self) -> bool {
        self.stored.animation != NONE
    }

    /// Its chunks: the rectangle around each, and its quads as a range of
    /// [`Level::quads`](crate::Level::quads).
    pub fn chunks(self) -> impl Iterator<Item = (Rect, Range<u32>)> + Clone {
        let tables = &self.layer.scope.level.draw;
        let span = match *self.stored.rows.of(tables.row_starts) {
            [first, .., end] => Span::between(first, end),
            _ => Span::default(),
        };
        span.of(tables.chunks).iter().map(|chunk| {
            (chunk.bounds, chunk.quads.start..chunk.quads.start.saturating_add(chunk.quads.len))
        })
    }

    /// All of its quads as a camera would place them: not culled, and not repeated.
    pub fn draw(self, camera: &Camera) -> Draw<'a> {
        self.draw_at(&self.layer.transform(camera), camera.seconds)
    }

    /// All of its quads as they were made, at time 0.
    pub fn draw_still(self) -> Draw<'a> {
        self.draw_at(&Affine::IDENTITY, 0.0)
    }

    #[inline]
    pub(super) fn draw_at(self, placement: &Affine, seconds: f64) -> Draw<'a> {
        let scope = self.layer.scope;
        let (texture, frame) =
            self.frame(seconds).unwrap_or((self.stored.texture, Affine::IDENTITY));
        let normalise = Affine::scale_then_move(scope.definitions.texel_size(texture), Vec2::ZERO);
        let own = row(scope.level.draw.transforms, self.stored.transform);
        Draw {
            all: scope.level.draw.quads,
            span: self.stored.quads,
            part: Part::from_code(self.stored.part),
            texture,
            uv: frame.then(&normalise),
            transform: own.map_or(*placement, |own| own.then(placement)),
            clip: None,
        }
    }

    /// The current frame's texture, and the map from the placed tile's pixels to that frame's.
    #[inline]
    fn frame(self, seconds: f64) -> Option<(TextureId, Affine)> {
        let definitions = self.layer.scope.definitions;
        let number = self.is_animated().then_some(self.stored.animation)?;
        let shown = definitions.animation(number)?.frame_at(seconds)?.sprite().whole()?;
        let from = Rect::from(definitions.sprite(number).whole()?.source);
        let to = Rect::from(shown.source);
        let scale = Vec2::new(to.width / from.width, to.height / from.height);
        Some((shown.texture, Affine::scale_then_move(scale, to.min() - from.min() * scale)))
    }
}

debug_as!(Batch, bounds);

/// One draw call: consecutive quads, and how to place and texture them.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    all: &'a [Quad],
    span: Span,
    part: Part,
    texture: TextureId,
    uv: Affine,
    transform: Affine,
    pub(super) clip: Option<Rect>,
}

impl<'a> Draw<'a> {
    /// The quads, back to front.
    #[inline]
    pub fn quads(&self) -> &'a [Quad] {
        self.span.of(self.all)
    }

    /// Where those are in [`Level::quads`](crate::Level::quads).
    #[inline]
    pub fn range(&self) -> Range<u32> {
        self.span.start..self.span.start.saturating_add(self.quads().len() as u32)
    }

    /// Which part of the picture they are.
    pub fn part(&self) -> Part {
        self.part
    }

    /// The texture, or `None` for quads of plain colour.
    pub fn texture(&self) -> Option<TextureId> {
        self.texture.if_any()
    }

    /// Takes a point of a [`Quad::source`] to texture coordinates from 0 to 1, in the current
    /// frame of an animation.
    pub fn uv(&self) -> &Affine {
        &self.uv
    }

    /// Takes a point of a [`Quad::rect`] to the camera's space: parallax, and an object's rotation.
    pub fn transform(&self) -> &Affine {
        &self.transform
    }

    /// For a repeating layer, the rectangle to draw inside. [`Draw::vertices`] applies it; with
    /// instance data, set it as the scissor.
    pub fn clip(&self) -> Option<Rect> {
        self.clip
    }

    /// The same draw, moved.
    #[must_use]
    pub fn moved(mut self, by: Vec2) -> Self {
        self.transform.translation += by;
        self.clip = self.clip.map(|clip| clip.moved(by));
        self
    }

    /// Splits the draw to leave out the quads for whose index `keep` says no.
    pub fn retain(self, mut keep: impl FnMut(u32) -> bool) -> impl Iterator<Item = Self> {
        let mut rest = self.range();
        core::iter::from_fn(move || {
            let start = rest.find(|&index| keep(index))?;
            let end = rest.find(|&index| !keep(index)).unwrap_or(rest.end);
            Some(self.with_quads(Span::between(start, end)))
        })
    }

    #[inline]
    pub(crate) fn with_quads(self, span: Span) -> Self {
        Self { span, ..self }
    }
}

debug_as!(Draw, range);
