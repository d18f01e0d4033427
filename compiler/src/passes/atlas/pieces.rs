//! Cuts the pictures of tiles and other art into pieces that fit a page.

use std::collections::{BTreeMap, BTreeSet};

use levelpack::format::{NONE, Span, bytes_of, checksum};
use levelpack::{Piece, PixelRect, TextureId, TileRect, TilesetId};
use rustc_hash::FxHashMap;

use super::{Blit, Image, Images, Options, Sprite, Sprites, TooManyPixels, bordered};
use crate::limits;
use crate::model::{Art, Definitions, ImageSource, Tileset};

const PLACEHOLDER_SIDE: u16 = 16;
/// The size of a missing image that nothing else gives a size to.
const UNKNOWN_SIZE: [u16; 2] = [64, 64];

#[derive(Default)]
pub(super) struct Pieces {
    pub(super) images: Vec<Image>,
    /// Still with the coordinates of their images, and with no texture.
    pub(super) pieces: Vec<Piece>,
    /// For each piece.
    pub(super) blits: Vec<Blit>,
    /// The group of each piece. The pieces of one tileset are a group, and so are those of one
    /// whole image.
    pub(super) groups: Vec<u32>,
    pub(super) tiles: Vec<Span>,
    pub(super) others: BTreeMap<u32, Span>,
}

pub(super) struct Cutter<'a> {
    options: &'a Options,
    image_numbers: FxHashMap<&'a ImageSource, usize>,
    placeholder: Option<usize>,
    /// The pieces so far, image by image. One map for them all would not fit the cache.
    known: Vec<FxHashMap<PixelRect, Span>>,
    pixels: u64,
    cut: Pieces,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(images: Images<'a>, options: &'a Options) -> Self {
        let cut = Pieces { images: images.distinct, ..Pieces::default() };
        let (placeholder, known, pixels) = Default::default();
        Self { options, image_numbers: images.numbers, placeholder, known, pixels, cut }
    }

    pub(super) fn cut(
        mut self,
        definitions: &'a Definitions,
        arts: &BTreeSet<&'a Art>,
    ) -> Result<(Pieces, Sprites), TooManyPixels> {
        let (mut sprites, mut animated) = (Sprites::default(), FxHashMap::default());
        for (tileset, group) in definitions.tilesets.iter().zip(0..) {
            self.cut_tileset(tileset, group, &mut sprites.tiles)?;
            for (&id, _) in tileset.tiles.iter().filter(|(_, tile)| !tile.frames.is_empty()) {
                let sprite = &mut sprites.tiles[(tileset.first_number.0 + id) as usize];
                sprite.is_animated = true;
                if let Some((_, rect)) = tileset.picture(id).filter(|_| tileset.sheet.is_some()) {
                    animated.insert(TileRect { tileset: TilesetId(group), rect }, *sprite);
                }
            }
        }
        for (&art, own_group) in arts.iter().zip(definitions.tilesets.len() as u32..) {
            let (pieces, sprite) = match art {
                Art::Rect(named) if let Some(&tile) = animated.get(named) => {
                    sprites.named.insert(art.clone(), tile);
                    continue;
                }
                Art::Rect(named) => {
                    let sheet = definitions.tileset(named.tileset).sheet.as_ref();
                    let image = sheet.and_then(|sheet| sheet.image.as_ref());
                    let image = image.map(|image| self.image_number(image));
                    self.picture(image, named.rect, named.tileset.0)?
                }
                Art::Image(image) => {
                    let image = self.image_number(image);
                    let [width, height] =
                        image.map_or(UNKNOWN_SIZE, |own| self.cut.images[own].size);
                    self.picture(Some(image), PixelRect { x: 0, y: 0, width, height }, own_group)?
                }
                Art::Tile(_) | Art::Flat => continue,
            };
            let is_free = |number: &u32| !self.cut.others.contains_key(number);
            let number =
                (wanted_number(art)..).find(is_free).expect("there are fewer arts than numbers");
            self.cut.others.insert(number, pieces);
            sprites.named.insert(art.clone(), Sprite { number, ..sprite });
        }
        Ok((self.cut, sprites))
    }

    fn cut_tileset(
        &mut self,
        tileset: &'a Tileset,
        group: u32,
        sprites: &mut Vec<Sprite>,
    ) -> Result<(), TooManyPixels> {
        let sheet = tileset.sheet.as_ref().and_then(|sheet| sheet.image.as_ref());
        let sheet = sheet.map(|image| self.image_number(image));
        if let Some(Some(image)) = sheet {
            let known = known_of(&mut self.known, image);
            known.reserve((tileset.tile_count as usize).saturating_sub(known.len()));
        }
        let has_own_pictures = tileset.tiles.values().any(|tile| tile.picture.is_some());
        let [width, height] = tileset.tile_size;
        for id in 0..tileset.tile_count {
            let (image, rect) = match tileset.picture(id) {
                Some((image, rect)) if has_own_pictures => (Some(self.image_number(image)), rect),
                Some((_, rect)) => (sheet, rect),
                None => (None, PixelRect { x: 0, y: 0, width, height }),
            };
            let (pieces, sprite) = self.picture(image, rect, group)?;
            self.cut.tiles.push(pieces);
            sprites.push(Sprite { number: tileset.first_number.0 + id, ..sprite });
        }
        Ok(())
    }

    /// `None` if the image could not be read.
    fn image_number(&mut self, source: &'a ImageSource) -> Option<usize> {
        if let &ImageSource::Made { size, .. } = source {
            let images = &mut self.cut.images;
            self.image_numbers.entry(source).or_insert_with(|| {
                images.push(Image { source: source.clone(), size, is_external: false });
                images.len() - 1
            });
        }
        self.image_numbers.get(source).copied()
    }

    /// `image` is `None` if the editor has none, and `Some(None)` if it could not be read.
    fn picture(
        &mut self,
        image: Option<Option<usize>>,
        rect: PixelRect,
        group: u32,
    ) -> Result<(Span, Sprite), TooManyPixels> {
        let size = [rect.width, rect.height];
        let starts_inside = |[width, height]: [u16; 2]| rect.x < width && rect.y < height;
        let (pieces, pixels) = match image {
            Some(Some(image)) if starts_inside(self.cut.images[image].size) => {
                (self.pieces_of(image, rect, group)?, size)
            }
            Some(None) if self.options.placeholders => {
                let image = *self.placeholder.get_or_insert_with(|| {
                    self.cut.images.push(placeholder());
                    self.cut.images.len() - 1
                });
                let whole =
                    PixelRect { x: 0, y: 0, width: PLACEHOLDER_SIDE, height: PLACEHOLDER_SIDE };
                (self.pieces_of(image, whole, group)?, [PLACEHOLDER_SIDE; 2])
            }
            _ => (Span::default(), size),
        };
        Ok((pieces, Sprite { size, pixels, ..Sprite::FLAT }))
    }

    fn pieces_of(
        &mut self,
        image: usize,
        rect: PixelRect,
        group: u32,
    ) -> Result<Span, TooManyPixels> {
        let (first, cut) = (self.cut.pieces.len(), &mut self.cut);
        let vacant = match known_of(&mut self.known, image).entry(rect) {
            std::collections::hash_map::Entry::Occupied(known) => return Ok(*known.get()),
            std::collections::hash_map::Entry::Vacant(vacant) => vacant,
        };
        let is_external = cut.images[image].is_external;
        if !is_external {
            self.pixels += bordered(rect).map(u64::from).iter().product::<u64>();
            if !limits::TEXTURE_PIXELS.allows(self.pixels) {
                return Err(TooManyPixels(self.pixels));
            }
        }
        let longest =
            if is_external { u16::MAX } else { super::longest_piece(self.options.page_size) };
        for top in (0..rect.height).step_by(longest.into()) {
            for left in (0..rect.width).step_by(longest.into()) {
                let (width, height) =
                    (longest.min(rect.width - left), longest.min(rect.height - top));
                let (x, y) = (rect.x.saturating_add(left), rect.y.saturating_add(top));
                let source = PixelRect { x, y, width, height };
                cut.pieces.push(Piece { texture: TextureId(NONE), source, offset: [left, top] });
                cut.blits.push(Blit { image, source, within: rect, to: [0, 0] });
                cut.groups.push(group);
            }
        }
        Ok(*vacant.insert(Span::since(first, &cut.pieces)))
    }
}

fn known_of<T: Default>(all: &mut Vec<T>, image: usize) -> &mut T {
    all.resize_with(all.len().max(image + 1), T::default);
    &mut all[image]
}

/// A number above those of all tiles. It follows from the art alone, so that new art in one level does
/// not renumber another level's.
fn wanted_number(art: &Art) -> u32 {
    let hash = match art {
        Art::Rect(rect) => checksum(bytes_of(&[*rect])),
        Art::Image(ImageSource::File { path, .. }) => checksum(path.file_name().as_bytes()),
        Art::Image(ImageSource::Made { pixels, .. }) => checksum(pixels),
        Art::Tile(_) | Art::Flat => 0,
    };
    1 << 30 | (hash >> 40) as u32
}

/// Magenta and black squares, which nobody mistakes for art.
pub(crate) fn placeholder() -> Image {
    let (side, size) = (usize::from(PLACEHOLDER_SIDE), [PLACEHOLDER_SIDE; 2]);
    let pixel = |at: usize| {
        let is_lit = (at % side < side / 2) == (at / side < side / 2);
        if is_lit { [255, 0, 255, 255] } else { [0, 0, 0, 255] }
    };
    let source = ImageSource::Made { size, pixels: (0..side * side).flat_map(pixel).collect() };
    Image { source, size, is_external: false }
}
