//! One draw call.

use super::Items;
use crate::definitions::DefinitionTables;
use crate::{Affine, Part, Quad, Rect, TextureId, TileData, Vec2};

/// Making quads in small lots is several times quicker than making them one by one.
pub(super) const QUADS_AT_ONCE: usize = 16;

/// One draw call: some quads, and how to place and texture them. The quads are made as they are read.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub(super) quads: Quads<'a>,
    pub(super) part: Part,
    pub(super) texture: TextureId,
    pub(super) uv: Affine,
    pub(super) transform: Affine,
    pub(super) clip: Option<Rect>,
}

/// The quads of a draw, each with its index.
#[derive(Clone, Copy)]
pub(super) struct Quads<'a> {
    /// A quad that has been made already, and comes before the items.
    pub(super) first: Option<(u32, Quad)>,
    pub(super) items: Items<'a>,
    /// How many of the items are this draw's.
    pub(super) left: u32,
    pub(super) definitions: &'a DefinitionTables<'a>,
    pub(super) seconds: f64,
}

impl Quads<'_> {
    /// Writes the next quad, and returns its index.
    fn write_next(&mut self, quad: &mut Quad) -> Option<u32> {
        if let Some((index, first)) = self.first.take() {
            *quad = first;
            return Some(index);
        }
        loop {
            self.left = self.left.checked_sub(1)?;
            let item = &self.items.next()?;
            if let (Some(_), 1) = item.show(quad, self.definitions, self.seconds, 0) {
                return Some(item.index);
            }
        }
    }

    fn next(&mut self) -> Option<(u32, Quad)> {
        let mut quad = Quad::default();
        Some((self.write_next(&mut quad)?, quad))
    }
}

impl<'a> Draw<'a> {
    /// A draw of one quad that is made already, or of none.
    pub(crate) fn of_quad(
        only: Option<(TextureId, Quad)>,
        definitions: &'a DefinitionTables<'a>,
    ) -> Self {
        let mut draw = Self::empty(definitions, 0.0);
        draw.texture = only.map_or(TextureId(crate::format::NONE), |(texture, _)| texture);
        draw.quads.first = only.map(|(_, quad)| (0, quad));
        draw.uv = Affine::scale_then_move(definitions.texel_size(draw.texture), Vec2::ZERO);
        Self { part: Part::Entities, transform: Affine::IDENTITY, ..draw }
    }

    /// A draw of no quads, whose other parts are still to be set.
    pub(super) fn empty(definitions: &'a DefinitionTables<'a>, seconds: f64) -> Self {
        Self {
            quads: Quads { first: None, items: Items::None, left: 0, definitions, seconds },
            part: Part::Tiles,
            texture: TextureId(0),
            uv: Affine::default(),
            transform: Affine::default(),
            clip: None,
        }
    }

    /// The quads, back to front.
    #[inline]
    pub fn quads(&self) -> impl Iterator<Item = Quad> + Clone + use<'a> {
        let (mut rest, mut made, mut unread) = (*self, [Quad::default(); QUADS_AT_ONCE], 0..0);
        core::iter::from_fn(move || {
            if unread.is_empty() {
                unread = 0..rest.fill(&mut made).len();
            }
            made.get(unread.next()?).copied()
        })
    }

    /// Moves as many quads as fit from the front of the draw into `buffer`, and returns them.
    ///
    /// ```
    /// # fn flush(_: &[levelpack::Quad]) {}
    /// # fn submit(mut draw: levelpack::Draw) {
    /// let mut buffer = [levelpack::Quad::default(); 1024];
    /// while let instances @ [_, ..] = draw.fill(&mut buffer) {
    ///     flush(instances);
    /// }
    /// # }
    /// ```
    pub fn fill<'b>(&mut self, buffer: &'b mut [Quad]) -> &'b [Quad] {
        let (quads, mut len) = (&mut self.quads, 0);
        while let Some(free @ [_, ..]) = buffer.get_mut(len..) {
            let most = if quads.first.is_some() { 0 } else { free.len().min(quads.left as usize) };
            let plain = quads.items.fill_plain(&quads.definitions.atlas, &mut free[..most]);
            (len, quads.left) = (len + plain, quads.left - plain as u32);
            if free.get_mut(plain).and_then(|free| quads.write_next(free)).is_none() {
                break;
            }
            len += 1;
        }
        buffer.get(..len).unwrap_or(&[])
    }

    /// The tile that one of its quads was placed as. A renderer that plays animations on the GPU
    /// finds them through this. The quads of entities have no tile: see
    /// [`Entity::animation`](crate::Entity::animation).
    pub fn tile(&self, quad: &Quad) -> Option<TileData<'a>> {
        self.quads.definitions.tile(quad.tile_number()?)
    }

    /// Which part of the picture they are.
    pub fn part(&self) -> Part {
        self.part
    }

    /// The texture, or `None` for quads of plain colour.
    pub fn texture(&self) -> Option<TextureId> {
        self.texture.if_any()
    }

    /// Takes a point of a [`Quad::source`] to texture coordinates from 0 to 1.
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

    pub(crate) fn posed(mut self, pose: crate::Pose) -> Self {
        self.transform = self.transform.then(&pose.affine());
        self.clip = self.clip.map(|clip| pose.rect(clip));
        self
    }

    /// Splits the draw to leave out the quads for whose index `keep` says no.
    /// [`Layer::quads_at`](crate::Layer::quads_at) gives the indexes of a cell.
    pub fn retain(self, mut keep: impl FnMut(u32) -> bool) -> impl Iterator<Item = Self> {
        let mut rest = self.quads;
        core::iter::from_fn(move || {
            let first = core::iter::from_fn(|| rest.next()).find(|&(index, _)| keep(index))?;
            let (after_first, mut left_at_end) = (rest, rest.left);
            while rest.next().is_some_and(|(index, _)| keep(index)) {
                left_at_end = rest.left;
            }
            let left = after_first.left - left_at_end;
            Some(Self { quads: Quads { first: Some(first), left, ..after_first }, ..self })
        })
    }
}

debug_as!(Draw, texture);
