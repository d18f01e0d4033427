//! A tileset as a `TextureAtlas`, so that a game can change an entity's picture by index.
//!
//! A pack's textures hold single tiles in an order of their own. Where each frame is one tile on the
//! entity's page, the atlas points into that page. Otherwise the tileset's image is put together again.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::{Pack, Piece, TextureData, TextureId, TileRect, Tileset, TilesetId};

use super::pages::new_image;
use crate::EntityNode;
use crate::space::unflipped;

/// The longest side of an image that is put together. Most GPUs take no more.
const MOST_SIDE: u32 = 8192;

/// The frames of one size in a tileset, row by row.
pub(super) struct Sheet {
    pub(super) image: Handle<Image>,
    pub(super) layout: Handle<TextureAtlasLayout>,
}

/// The sheets of a pack that some entity holds.
#[derive(Default)]
pub(crate) struct SheetCache(Mutex<HashMap<(TilesetId, Grid, TextureId), Weak<Sheet>>>);

/// Equal frames in a tileset's image.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Grid {
    first: UVec2,
    frame: UVec2,
    spacing: u32,
    count: UVec2,
}

impl Grid {
    /// The grid that has `frame` as one of its frames, and the index of that frame.
    fn through(tileset: Tileset, frame: URect) -> Option<(Self, u32)> {
        let (spacing, padding) = (tileset.spacing(), UVec2::splat(tileset.padding()));
        let step = frame.size().saturating_add(UVec2::splat(spacing));
        let place = frame.min.saturating_sub(padding).checked_div(step)?;
        let first = frame.min - place * step;
        let room = UVec2::from(tileset.image_size()).checked_sub(first + frame.size())?;
        let grid = Self { first, frame: frame.size(), spacing, count: room / step + 1 };
        let fits = tileset.image_size().iter().all(|&side| side <= u16::MAX.into());
        fits.then(|| (grid, place.y * grid.count.x + place.x))
    }

    fn frames(self) -> impl Iterator<Item = URect> {
        let row = move |y| (0..self.count.x).map(move |x| uvec2(x, y));
        let corners = (0..self.count.y)
            .flat_map(row)
            .map(move |at| self.first + at * (self.frame + self.spacing));
        corners.map(move |min| URect { min, max: min + self.frame })
    }
}

/// The sheet of an entity's picture, which is in `page`, and that picture's index in the sheet.
pub(super) fn of(
    world: &mut World,
    node: &EntityNode,
    page: TextureId,
) -> Option<(Arc<Sheet>, usize)> {
    let (pack, tile) = (node.open.pack.pack(), node.get().tile()?);
    let tileset = pack.definitions().tileset_by_id(tile.tileset)?;
    let (grid, index) = match tileset.image() {
        Some(_) => Grid::through(tileset, pixels(tile.rect))?,
        // A collection of images has no grid, so its frames are its tiles.
        None => (Grid::default(), node.get().tile_data()?.id()),
    };
    let mut cache = node.open.pack.sheets().0.lock().unwrap_or_else(PoisonError::into_inner);
    let slot = cache.entry((tile.tileset, grid, page)).or_default();
    let sheet = slot.upgrade().or_else(|| {
        let own = node.open.pages.image(Some(page))?;
        let texture = pack.texture(page).ok()?;
        let (image, size, textures) = match tiles_in(page, tileset, grid) {
            Some(frames) => (own, texture.size(), frames),
            None if tileset.image().is_none() => return None,
            // An external texture is the tileset's image itself.
            None if matches!(texture.data(), TextureData::File(_)) => {
                (own, texture.size(), grid.frames().collect())
            }
            None => {
                let image =
                    new_image(tileset.image_size(), whole_image(pack, tile)?, texture.filter());
                (
                    world.resource_mut::<Assets<Image>>().add(image),
                    tileset.image_size(),
                    grid.frames().collect(),
                )
            }
        };
        let layout = TextureAtlasLayout { size: size.into(), textures };
        Some(Arc::new(Sheet { image, layout: world.resource_mut::<Assets<_>>().add(layout) }))
    })?;
    *slot = Arc::downgrade(&sheet);
    Some((sheet, index as usize))
}

/// Where each tile is, if the frames are the tileset's tiles and none of those is on another page.
fn tiles_in(page: TextureId, tileset: Tileset, grid: Grid) -> Option<Vec<URect>> {
    let is_tile = unflipped(tileset.tile_size()).as_uvec2() == grid.frame
        && (grid.first, grid.count.x) == (UVec2::splat(tileset.padding()), tileset.columns());
    let frame = |id| match tileset.tile(id)?.sprite().whole() {
        Some(piece) => (piece.texture == page).then(|| pixels(piece.source)),
        None => Some(URect::default()),
    };
    (is_tile || tileset.image().is_none())
        .then(|| (0..tileset.tile_count()).map(frame).collect())?
}

/// The pixels of the image that `own` is cut from, as far as the pack has them.
fn whole_image(pack: &Pack, own: TileRect) -> Option<Vec<u8>> {
    let tileset = pack.definitions().tileset_by_id(own.tileset)?;
    let size =
        Some(UVec2::from(tileset.image_size())).filter(|size| size.max_element() <= MOST_SIDE)?;
    let step =
        unflipped(tileset.tile_size()).as_uvec2().saturating_add(UVec2::splat(tileset.spacing()));
    let corner = |id: u32| {
        let place = uvec2(id.checked_rem(tileset.columns())?, id / tileset.columns());
        place.checked_mul(step)?.checked_add(UVec2::splat(tileset.padding()))
    };
    let tiles =
        (0..tileset.tile_count()).filter_map(|id| Some((corner(id)?, tileset.tile(id)?.sprite())));
    // The entity's own picture is in the pack even if its tiles were left out.
    let own = pack.definitions().sprite(own).map(|sprite| (pixels(own.rect).min, sprite));
    let mut pieces: Vec<(UVec2, Piece)> = tiles
        .chain(own)
        .flat_map(|(corner, sprite)| sprite.pieces().map(move |it| (corner, it)))
        .collect();
    pieces.sort_by_key(|(_, piece)| piece.texture);

    let mut image = vec![0; size.element_product() as usize * 4];
    for same_page in pieces.chunk_by(|a, b| a.1.texture == b.1.texture) {
        let page = pack.texture(same_page[0].1.texture).ok()?;
        let (from, page_width) = (page.pixels()?, page.size()[0]);
        for &(corner, piece) in same_page {
            let (source, to) =
                (pixels(piece.source), corner.saturating_add(piece.offset.map(u32::from).into()));
            let bytes = |start: UVec2, row: u32, width: u32| {
                let first = (start.y as usize + row as usize) * width as usize + start.x as usize;
                first * 4..(first + source.width() as usize) * 4
            };
            for row in (0..source.height()).filter(|_| to.cmplt(size).all()) {
                let lines = image
                    .get_mut(bytes(to, row, size.x))
                    .zip(from.get(bytes(source.min, row, page_width)));
                lines.into_iter().for_each(|(to, from)| to.copy_from_slice(from));
            }
        }
    }
    Some(image)
}

fn pixels(rect: levelpack::PixelRect) -> URect {
    let min = uvec2(rect.x.into(), rect.y.into());
    URect { min, max: min + uvec2(rect.width.into(), rect.height.into()) }
}
