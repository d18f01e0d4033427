//! The numbers and sizes by which levels know their pictures.

use std::collections::BTreeMap;

use levelpack::Vec2;
use levelpack::format::NONE;

use crate::model::Art;

#[derive(Clone, Copy, Hash)]
pub(crate) struct Sprite {
    /// A tile's own number. Any other picture has one that follows from what it shows.
    pub(crate) number: u32,
    /// The size that it has in the editor.
    pub(super) size: [u16; 2],
    /// The size of what is stored, which differs only for a placeholder.
    pub(crate) pixels: [u16; 2],
    pub(crate) is_animated: bool,
}

impl Sprite {
    /// Plain colour.
    pub(crate) const FLAT: Self =
        Self { number: NONE, size: [0; 2], pixels: [0; 2], is_animated: false };

    pub(crate) fn size(&self) -> Vec2 {
        self.size.map(f32::from).into()
    }

    /// Whether what is stored must be stretched over whatever part of the picture is drawn.
    pub(crate) fn is_placeholder(&self) -> bool {
        self.size != self.pixels
    }
}

#[derive(Default)]
pub(crate) struct Sprites {
    /// By tile number.
    pub(super) tiles: Vec<Sprite>,
    /// A rectangle that is just an animated tile has that tile's sprite.
    pub(super) named: BTreeMap<Art, Sprite>,
}

impl Sprites {
    pub(crate) fn get(&self, art: &Art) -> Sprite {
        match art {
            Art::Tile(number) => self.tiles[number.0 as usize],
            _ => self.named.get(art).copied().unwrap_or(Sprite::FLAT),
        }
    }

    /// In the order of their art.
    pub(crate) fn named(&self) -> impl Iterator<Item = (&Art, &Sprite)> {
        self.named.iter()
    }

    #[inline]
    pub(super) fn is_animated(&self, number: u32) -> bool {
        self.tiles.get(number as usize).is_some_and(|tile| tile.is_animated)
    }
}
