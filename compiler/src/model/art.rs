//! Images, tilesets, and the things that can be drawn from them.

use std::collections::BTreeMap;

use levelpack::format::TileLook;
use levelpack::{Color, Orientation, PixelRect, Rect, TileRect, Vec2};
use serde::{Deserialize, Serialize};

use super::pixels::Pixels;
use super::{Collider, Field, as_bytes};
use crate::diagnostic::Place;
use crate::files::SourcePath;
use crate::{hash, limits};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum ImageSource {
    File {
        path: SourcePath,
        /// Pixels of this colour become transparent.
        color_key: Option<[u8; 3]>,
    },
    /// Pixels that a front end made, as RGBA8 rows.
    Made { size: [u16; 2], pixels: Pixels },
}

impl ImageSource {
    pub(crate) fn file(path: SourcePath) -> Self {
        Self::File { path, color_key: None }
    }

    pub(crate) fn path(&self) -> Option<&SourcePath> {
        if let Self::File { path, .. } = self { Some(path) } else { None }
    }
}

/// A tile of any tileset: its tileset's first number plus its id.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub(crate) struct TileNumber(pub(crate) u32);

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Tileset {
    #[serde(skip)]
    pub(crate) place: Place,
    pub(crate) name: String,
    pub(crate) uid: i32,
    /// Set by `Definitions::add_tileset`.
    pub(crate) first_number: TileNumber,
    /// One more than the greatest id.
    pub(crate) tile_count: u32,
    /// How many of the last ids are lost tiles. The tileset no longer has those, but something
    /// still uses them.
    pub(crate) lost_count: u32,
    pub(crate) tile_size: [u16; 2],
    #[serde(with = "as_bytes")]
    pub(crate) look: TileLook,
    /// A collection has none, and gives each tile its own picture instead.
    pub(crate) sheet: Option<Sheet>,
    /// Set if the editor can draw the tileset, but the project has no picture for it. It holds the
    /// reason and the help for the warning.
    pub(crate) excuse: Option<(&'static str, &'static str)>,
    pub(crate) tiles: BTreeMap<u32, TileInfo>,
    /// By id, whether each tile hides what rules would draw under it.
    pub(crate) opaque_tiles: Vec<bool>,
    pub(crate) terrains: Vec<super::rules::TerrainSet>,
    pub(crate) tags: Vec<String>,
    pub(crate) fields: Vec<Field>,
}

/// An image cut into equal tiles. A tile that runs past its edge repeats the edge's pixels.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Sheet {
    pub(crate) image: Option<ImageSource>,
    /// The size that the project believes the image has.
    pub(crate) size: [u32; 2],
    pub(crate) columns: u32,
    pub(crate) spacing: u32,
    pub(crate) padding: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct TileInfo {
    /// In a collection, its picture.
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) picture: Option<(ImageSource, PixelRect)>,
    pub(crate) custom_data: String,
    pub(crate) tags: Vec<String>,
    pub(crate) fields: Vec<Field>,
    /// Tile ids of the same tileset, and milliseconds.
    pub(crate) frames: Vec<(u32, u32)>,
    /// In the pixels of its picture.
    pub(crate) colliders: Vec<Collider>,
}

impl Tileset {
    pub(crate) fn number(&self, id: u32) -> Option<TileNumber> {
        (id < self.tile_count).then(|| TileNumber(self.first_number.0 + id))
    }

    /// Whether the editor has this tile. If not, the tile may be placed, but has no picture.
    pub(crate) fn has_tile(&self, id: u32) -> bool {
        match self.sheet {
            Some(_) => id < self.tile_count - self.lost_count,
            None => id < self.tile_count - self.lost_count && self.tiles.contains_key(&id),
        }
    }

    /// Gives numbers to the lost tiles below `end`, as far as the limit allows. This comes before
    /// `Definitions::add_tileset`.
    pub(crate) fn keep_lost_tiles(&mut self, end: u32) {
        let own = self.tile_count - self.lost_count;
        let lost = end.saturating_sub(own).min(limits::LOST_TILES.most as u32);
        self.lost_count = self.lost_count.max(lost);
        self.tile_count = own.saturating_add(self.lost_count);
    }

    /// The image of a tile and its rectangle there.
    pub(crate) fn picture(&self, id: u32) -> Option<(&ImageSource, PixelRect)> {
        if id >= self.tile_count - self.lost_count {
            return None;
        }
        if let Some((image, rect)) = self.tiles.get(&id).and_then(|tile| tile.picture.as_ref()) {
            return Some((image, *rect));
        }
        Some((self.sheet.as_ref()?.image.as_ref()?, self.sheet_rect(id)?))
    }

    pub(crate) fn images_mut(&mut self) -> impl Iterator<Item = &mut ImageSource> {
        let sheet = self.sheet.iter_mut().filter_map(|sheet| sheet.image.as_mut());
        sheet.chain(self.tiles.values_mut().filter_map(|tile| Some(&mut tile.picture.as_mut()?.0)))
    }

    pub(crate) fn sheet_rect(&self, id: u32) -> Option<PixelRect> {
        let sheet = self.sheet.as_ref().filter(|sheet| sheet.columns > 0)?;
        let [width, height] = self.tile_size;
        let start = |step: u32, size: u16| {
            let pitch = u64::from(size) + u64::from(sheet.spacing);
            u16::try_from(u64::from(sheet.padding) + u64::from(step) * pitch).ok()
        };
        let (x, y) = (start(id % sheet.columns, width)?, start(id / sheet.columns, height)?);
        Some(PixelRect { x, y, width, height })
    }
}

/// Something that can be drawn.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Art {
    /// A tile, which plays its animation.
    Tile(TileNumber),
    /// A rectangle of a tileset's sheet.
    Rect(#[serde(with = "as_bytes")] TileRect),
    /// A whole image.
    Image(ImageSource),
    /// Plain colour.
    Flat,
}

/// A background, or the picture of an image layer.
#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub(crate) image: ImageSource,
    /// The part to show, which may cut through pixels. All of it by default.
    pub(crate) crop: Option<Rect>,
    pub(crate) position: Vec2,
    /// Which point of the picture lies at `position`, as a fraction of its size.
    pub(crate) pivot: Vec2,
    pub(crate) scale: Vec2,
    pub(crate) orientation: Orientation,
    pub(crate) tint: Color,
    /// Whether it repeats along x and y, as far as the level reaches.
    pub(crate) repeat: [bool; 2],
}

impl Picture {
    pub(crate) fn new(image: ImageSource, position: Vec2) -> Self {
        Self {
            image,
            crop: None,
            position,
            pivot: Vec2::ZERO,
            scale: Vec2::ONE,
            orientation: Orientation::default(),
            tint: Color::WHITE,
            repeat: [false; 2],
        }
    }
}
