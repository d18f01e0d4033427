//! Gives every picture a place in a texture.
//!
//! The layout follows from the tilesets, the image sizes and the rectangles that are named. Which
//! tiles are painted plays no part, so painting one changes one level and nothing else.

mod packing;
mod page;

use std::collections::{BTreeMap, BTreeSet};

use levelpack::{Piece, PixelRect, TextureId, TileRect, TilesetId, Vec2};
use rustc_hash::FxHashMap;

pub(crate) use page::{Blit, Page};

use crate::files::SourcePath;
use crate::limits;
use crate::model::{Art, Definitions, ImageSource, TileNumber};

/// Pixels repeated around each piece, so that sampling near its edge never finds another's.
const BORDER: u16 = 1;
const PLACEHOLDER_SIDE: u16 = 16;
/// The size of a missing image that nothing else gives a size to.
const UNKNOWN_SIZE: [u16; 2] = [64, 64];

pub(crate) struct Options {
    pub(crate) page_size: u16,
    pub(crate) external: bool,
    pub(crate) placeholders: bool,
}

#[derive(Default, Hash)]
pub(crate) struct Atlas {
    /// What a [`Blit`] or an external [`Page`] indexes.
    pub(crate) images: Vec<ImageSource>,
    pub(crate) pages: Vec<Page>,
    pieces: Vec<Piece>,
    /// By tile number.
    tiles: Vec<Sprite>,
    named: BTreeMap<Art, Sprite>,
    /// The animated tiles of sheets, by their rectangles.
    animated: BTreeMap<Art, TileNumber>,
}

/// A picture's pieces. It has none if it has no image.
#[derive(Clone, Copy, Default, Hash)]
pub(crate) struct Sprite {
    first_piece: u32,
    pieces: u32,
    pub(crate) size: [u16; 2],
    /// Whether its one piece is the placeholder, to be stretched over whatever part is drawn.
    pub(crate) is_placeholder: bool,
    pub(crate) is_animated: bool,
}

impl Sprite {
    pub(crate) fn size(&self) -> Vec2 {
        self.size.map(f32::from).into()
    }
}

/// There are too many pixels for one pack.
pub(crate) struct TooManyPixels(pub(crate) u64);

impl Atlas {
    /// `sizes` has every image that could be read.
    pub(crate) fn new(
        definitions: &Definitions,
        arts: &BTreeSet<&Art>,
        sizes: &FxHashMap<&ImageSource, [u16; 2]>,
        options: &Options,
    ) -> Result<Self, TooManyPixels> {
        let placeholder = placeholder();
        let mut planner =
            Planner { sizes, options, placeholder: &placeholder, plan: Plan::default() };
        let (mut tiles, mut animated) = (Vec::new(), BTreeMap::new());
        for (tileset, row) in definitions.tilesets.iter().zip(0..) {
            for id in 0..tileset.tile_count {
                let picture = tileset.picture(id);
                let blank = Sprite { size: tileset.tile_size, ..Sprite::default() };
                tiles.push(picture.map_or(Ok(blank), |(image, rect)| planner.sprite(image, rect))?);
            }
            for (&id, _) in tileset.tiles.iter().filter(|(_, tile)| !tile.frames.is_empty()) {
                let number = TileNumber(tileset.first_number.0 + id);
                tiles[number.0 as usize].is_animated = true;
                if let Some((_, rect)) = tileset.picture(id).filter(|_| tileset.sheet.is_some()) {
                    animated.insert(Art::Rect(TileRect { tileset: TilesetId(row), rect }), number);
                }
            }
        }
        let mut named = BTreeMap::new();
        for &art in arts {
            let sprite = match art {
                Art::Rect(named) => {
                    let sheet = definitions.tileset(named.tileset).sheet.as_ref();
                    match sheet.and_then(|sheet| sheet.image.as_ref()) {
                        Some(image) => planner.sprite(image, named.rect)?,
                        None => {
                            Sprite { size: [named.rect.width, named.rect.height], ..<_>::default() }
                        }
                    }
                }
                Art::Image(image) => {
                    let [width, height] = sizes.get(image).copied().unwrap_or(UNKNOWN_SIZE);
                    planner.sprite(image, PixelRect { x: 0, y: 0, width, height })?
                }
                Art::Tile(_) | Art::Flat => continue,
            };
            named.insert(art.clone(), sprite);
        }
        Ok(Self { tiles, named, animated, ..planner.plan.lay_out(options.page_size) })
    }

    #[inline]
    pub(crate) fn tile(&self, number: TileNumber) -> Sprite {
        self.tiles[number.0 as usize]
    }

    /// The tile that a picture is, if it is one by its number or, if animated, by its rectangle.
    pub(crate) fn tile_of(&self, art: &Art) -> Option<TileNumber> {
        if let Art::Tile(number) = art { Some(*number) } else { self.animated.get(art).copied() }
    }

    pub(crate) fn sprite(&self, art: &Art) -> Sprite {
        match art {
            Art::Tile(number) => self.tile(*number),
            _ => self.named.get(art).copied().unwrap_or_default(),
        }
    }

    #[inline]
    pub(crate) fn pieces(&self, sprite: Sprite) -> &[Piece] {
        &self.pieces[sprite.first_piece as usize..][..sprite.pieces as usize]
    }

    pub(crate) fn external_paths(&self) -> impl Iterator<Item = &SourcePath> {
        self.pages.iter().filter_map(|page| self.path_of(page))
    }

    /// The file of an external page.
    pub(crate) fn path_of(&self, page: &Page) -> Option<&SourcePath> {
        if let Page::External { image, .. } = page { self.images[*image].path() } else { None }
    }

    pub(crate) fn tiles(&self) -> &[Sprite] {
        &self.tiles
    }

    /// In the order of their art.
    pub(crate) fn named(&self) -> impl Iterator<Item = (&Art, Sprite)> {
        self.named.iter().map(|(art, &sprite)| (art, sprite))
    }
}

/// Magenta and black squares, which nobody mistakes for art.
fn placeholder() -> ImageSource {
    let side = usize::from(PLACEHOLDER_SIDE);
    let pixel = |at: usize| {
        let is_lit = (at % side < side / 2) == (at / side < side / 2);
        if is_lit { [255, 0, 255, 255] } else { [0, 0, 0, 255] }
    };
    ImageSource::Made {
        size: [PLACEHOLDER_SIDE; 2],
        pixels: (0..side * side).flat_map(pixel).collect(),
    }
}

struct Planner<'a> {
    sizes: &'a FxHashMap<&'a ImageSource, [u16; 2]>,
    options: &'a Options,
    placeholder: &'a ImageSource,
    plan: Plan<'a>,
}

#[derive(Default)]
struct Plan<'a> {
    images: Vec<PlannedImage<'a>>,
    image_numbers: FxHashMap<&'a ImageSource, usize>,
    /// The image asked for last. A sheet's tiles then need no hashing of its path or pixels.
    recent: Option<(&'a ImageSource, Option<usize>)>,
    sprites: FxHashMap<(usize, PixelRect), Sprite>,
    /// Still with the coordinates of their images.
    pieces: Vec<Piece>,
    /// For each piece.
    blits: Vec<Blit>,
    pixels: u64,
}

struct PlannedImage<'a> {
    source: &'a ImageSource,
    size: [u16; 2],
    is_external: bool,
}

impl<'a> Planner<'a> {
    fn sprite(&mut self, image: &'a ImageSource, rect: PixelRect) -> Result<Sprite, TooManyPixels> {
        let size = [rect.width, rect.height];
        match self.image_number(image) {
            Some(number) => self.plan.sprite(number, rect, self.options.page_size - 2 * BORDER),
            None if self.options.placeholders => {
                let whole =
                    PixelRect { x: 0, y: 0, width: PLACEHOLDER_SIDE, height: PLACEHOLDER_SIDE };
                Ok(Sprite { size, is_placeholder: true, ..self.sprite(self.placeholder, whole)? })
            }
            None => Ok(Sprite { size, ..Sprite::default() }),
        }
    }

    fn image_number(&mut self, source: &'a ImageSource) -> Option<usize> {
        let plan = &mut self.plan;
        if let Some((_, number)) = plan.recent.filter(|&(recent, _)| std::ptr::eq(recent, source)) {
            return number;
        }
        let (size, is_external) = match source {
            ImageSource::Made { size, .. } => (Some(*size), false),
            // A game could not apply a colour key, or find an absolute path.
            ImageSource::File { path, color_key } => {
                let can_stay_out = color_key.is_none() && !path.is_absolute();
                (self.sizes.get(source).copied(), self.options.external && can_stay_out)
            }
        };
        let number = size.map(|size| {
            *plan.image_numbers.entry(source).or_insert_with(|| {
                plan.images.push(PlannedImage { source, size, is_external });
                plan.images.len() - 1
            })
        });
        plan.recent = Some((source, number));
        number
    }
}

impl Plan<'_> {
    fn sprite(
        &mut self,
        image: usize,
        rect: PixelRect,
        longest: u16,
    ) -> Result<Sprite, TooManyPixels> {
        if let Some(&sprite) = self.sprites.get(&(image, rect)) {
            return Ok(sprite);
        }
        let is_external = self.images[image].is_external;
        if !is_external {
            let bordered = |side: u16| u64::from(side) + u64::from(2 * BORDER);
            self.pixels += bordered(rect.width) * bordered(rect.height);
            if !limits::TEXTURE_PIXELS.allows(self.pixels) {
                return Err(TooManyPixels(self.pixels));
            }
        }
        let first_piece = self.pieces.len() as u32;
        let longest = if is_external { u16::MAX } else { longest };
        for top in (0..rect.height).step_by(longest.into()) {
            for left in (0..rect.width).step_by(longest.into()) {
                let (width, height) =
                    (longest.min(rect.width - left), longest.min(rect.height - top));
                let (x, y) = (rect.x.saturating_add(left), rect.y.saturating_add(top));
                let source = PixelRect { x, y, width, height };
                self.pieces.push(Piece { texture: TextureId(0), source, offset: [left, top] });
                self.blits.push(Blit { image, source, within: rect, to: [0, 0] });
            }
        }
        let pieces = self.pieces.len() as u32 - first_piece;
        let sprite =
            Sprite { first_piece, pieces, size: [rect.width, rect.height], ..Sprite::default() };
        self.sprites.insert((image, rect), sprite);
        Ok(sprite)
    }

    fn lay_out(mut self, page_size: u16) -> Atlas {
        let mut pages = Vec::new();
        let page_of = |(number, image): (usize, &PlannedImage)| {
            image.is_external.then(|| {
                pages.push(Page::External { image: number, size: image.size });
                TextureId(pages.len() as u32 - 1)
            })
        };
        let external: Vec<_> = self.images.iter().enumerate().map(page_of).collect();
        let mut to_pack = Vec::new();
        for (number, (piece, blit)) in self.pieces.iter_mut().zip(&self.blits).enumerate() {
            match external[blit.image] {
                Some(texture) => piece.texture = texture,
                None => to_pack.push((
                    number,
                    [blit.source.width, blit.source.height].map(|side| side + 2 * BORDER),
                )),
            }
        }
        for packed in packing::pack(to_pack, page_size) {
            let place = |&(number, corner): &(usize, [u16; 2])| {
                let [x, y] = corner.map(|at| at + BORDER);
                let piece = &mut self.pieces[number];
                piece.texture = TextureId(pages.len() as u32);
                piece.source = PixelRect { x, y, ..piece.source };
                Blit { to: [x, y], ..self.blits[number] }
            };
            let blits = packed.corners.iter().map(place).collect();
            pages.push(Page::Packed { size: packed.size, blits });
        }
        let images = self.images.iter().map(|image| image.source.clone()).collect();
        Atlas { images, pages, pieces: self.pieces, ..Atlas::default() }
    }
}
