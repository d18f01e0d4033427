//! The tiles of an edited layer.
//!
//! A slot keeps its saved tiles until an edit changes what it shows. From then on the patch holds its
//! whole stack. Each tile there has a plane, as a saved one does, so the two are drawn together.

use super::planes::Planes;
use super::store::Store;
use crate::tiles::Plane;
use crate::{Layer, TextureId};

#[derive(Clone)]
pub(crate) struct Patch {
    pub(super) planes: Planes,
    pub(super) squares: Store,
    pub(super) tiles: Store,
}

impl Patch {
    pub(super) fn new(saved: Layer) -> Self {
        Self { planes: Planes::new(saved), squares: Store::default(), tiles: Store::default() }
    }

    #[inline]
    pub(crate) fn planes(&self) -> &[Plane] {
        &self.planes.all
    }

    pub(crate) fn texture_of(&self, plane: &Plane) -> Option<TextureId> {
        self.planes.textures[usize::from(self.number_of(plane)?)]
    }

    #[inline]
    pub(super) fn number_of(&self, plane: &Plane) -> Option<u16> {
        Some(self.planes.all.element_offset(plane)? as u16)
    }

    #[inline]
    pub(super) fn store_of(&self, plane: u16) -> &Store {
        if plane == 0 { &self.squares } else { &self.tiles }
    }
}
