//! A layer's picture in parts, for engines that keep meshes and cull them on their own.

use super::split::Split;
use super::{Items, StoredBatch};
use crate::format::{NONE, Span};
use crate::tiles::{Area, Plane, Slots};
use crate::{Affine, Animation, Camera, Cell, Draw, Layer, Rect};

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

/// Some quads of a layer. It is one [`Draw`], unless its pictures are in several textures.
///
/// ```
/// # fn upload(_: levelpack::Rect, _: Option<levelpack::TextureId>, _: Vec<levelpack::Quad>) {}
/// # fn load(layer: levelpack::Layer) {
/// for chunk in layer.batches().flat_map(|batch| batch.chunks()) {
///     for draw in chunk.still_draws() {
///         upload(chunk.bounds(), draw.texture(), draw.quads().collect());
///     }
/// }
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub(crate) layer: Layer<'a>,
    pub(crate) content: Content<'a>,
    bounds: Rect,
}

#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    /// The tiles in a block of slots.
    Tiles(&'a Plane, [Cell; 2]),
    Free(&'a StoredBatch, Span),
}

impl<'a> Layer<'a> {
    /// Its batches, back to front. They suit engines that keep meshes and do their own culling.
    pub fn batches(self) -> impl ExactSizeIterator<Item = Batch<'a>> + Clone {
        let (planes, free) = (self.planes(), self.stored.batches.of(self.scope.level.draw.batches));
        (0..planes.len() + free.len()).map(move |number| match planes.get(number) {
            Some(plane) => Batch {
                layer: self,
                content: Content::Tiles(plane, Slots::ALL),
                bounds: plane.bounds,
            },
            None => {
                let stored = &free[number - planes.len()];
                Batch::of_quads(self, stored, stored.quads)
            }
        })
    }
}

impl<'a> Batch<'a> {
    pub(crate) fn of_quads(layer: Layer<'a>, stored: &'a StoredBatch, quads: Span) -> Self {
        Self { layer, content: Content::Free(stored, quads), bounds: stored.bounds }
    }

    /// The tiles in one of a plane's blocks.
    pub(crate) fn of_block(layer: Layer<'a>, plane: &'a Plane, block: [Cell; 2]) -> Self {
        let bounds = plane.drawn_around(layer.slots().around(block));
        let bounds = bounds.intersection(plane.bounds).unwrap_or(bounds);
        Self { layer, content: Content::Tiles(plane, block), bounds }
    }

    /// A rectangle that holds its quads, before parallax.
    pub fn bounds(self) -> Rect {
        self.bounds
    }

    /// Which part of the picture it is.
    pub fn part(self) -> Part {
        match self.content {
            Content::Tiles(plane, _) => plane.part(),
            Content::Free(stored, _) => Part::from_code(stored.part),
        }
    }

    /// Whether its [`Batch::draws`] change with time.
    pub fn is_animated(self) -> bool {
        match self.content {
            Content::Tiles(plane, _) => plane.is(Plane::ANIMATED),
            Content::Free(stored, _) => stored.animation != NONE,
        }
    }

    /// The animation of the first of its free-form quads.
    pub(crate) fn first_animation(self) -> Option<Animation<'a>> {
        let Content::Free(stored, _) = self.content else { return None };
        let sprite = self.items().iter().next().filter(|_| self.is_animated())?.sprite;
        // A quad of format 1 has no sprite, and its batch names the tile.
        let number = if sprite == NONE { stored.animation } else { sprite };
        self.layer.scope.definitions.animation(number)
    }

    /// The same quads as smaller batches, which can be culled one by one. Draw them in this order.
    pub fn chunks(self) -> impl Iterator<Item = Self> + Clone {
        let level = self.layer.scope.level;
        let (tiles, free) = match self.content {
            Content::Tiles(plane, within) => (Some((plane, within)), None),
            Content::Free(stored, within) => (None, Some((stored, within))),
        };
        let tiles = tiles.into_iter().flat_map(move |(plane, within)| {
            #[cfg(feature = "edit")]
            let own = self.layer.blocks(plane);
            #[cfg(not(feature = "edit"))]
            let own = plane.blocks(&level.tiles);
            let own = own.filter(move |&block| within == Slots::ALL || within == block);
            own.map(move |block| Self::of_block(self.layer, plane, block))
        });
        let free = free.into_iter().flat_map(move |(stored, within)| {
            let own = stored.chunks(&level.draw).iter();
            own.filter(move |chunk| within == stored.quads || within == chunk.quads).map(
                move |chunk| Self {
                    content: Content::Free(stored, chunk.quads),
                    bounds: chunk.bounds,
                    ..self
                },
            )
        });
        tiles.chain(free)
    }

    /// All of its quads as a camera would place them: not culled, and not repeated.
    pub fn draws(self, camera: &Camera) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        self.draws_at(&self.layer.transform(camera), camera.seconds)
    }

    /// All of its quads as they were made, at time 0.
    pub fn still_draws(self) -> impl Iterator<Item = Draw<'a>> {
        self.draws_at(&Affine::IDENTITY, 0.0)
    }

    pub(super) fn draws_at(self, placement: &Affine, seconds: f64) -> Split<'a> {
        let mut split = Split::new(self.layer.scope, seconds);
        split.placement = *placement;
        match self.content {
            Content::Tiles(plane, _) => split.start_tiles(self.layer, self.items(), plane),
            Content::Free(stored, quads) => split.start_quads(self.layer.scope, stored, quads),
        }
        split
    }

    pub(crate) fn items(self) -> Items<'a> {
        match self.content {
            Content::Tiles(plane, block) => {
                Items::tiles(self.layer, core::slice::from_ref(plane), Area::Slots(block))
            }
            Content::Free(stored, quads) => {
                Items::free(self.layer.scope.level, quads, stored.playback())
            }
        }
    }
}

debug_as!(Batch, bounds);
