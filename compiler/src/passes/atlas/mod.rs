//! Gives every picture a place in a texture.
//!
//! Levels name their pictures by number, so no level changes when the atlas is packed anew.

mod packing;
mod page;
mod pieces;
mod sharing;
mod sprites;

use std::collections::{BTreeMap, BTreeSet};

use levelpack::format::{NONE, Span};
use levelpack::{Piece, PixelRect, TextureId};
use rustc_hash::FxHashMap;

pub(crate) use page::{Blit, Page};
pub(crate) use pieces::placeholder;
pub(crate) use sprites::{Sprite, Sprites};

use crate::files::SourcePath;
use crate::model::{Art, Definitions, ImageSource, TileNumber};
use crate::parallel;
use crate::validate::Needs;
use pieces::{Cutter, Pieces};

/// Pixels repeated around each piece, so that sampling near its edge never finds another's.
const BORDER: u16 = 1;

pub(crate) struct Options {
    pub(crate) page_size: u16,
    pub(crate) placeholders: bool,
    /// Whether to leave out the tiles that nothing in the pack can reach.
    pub(crate) only_placed: bool,
}

/// The images that could be read. Files with the same content count as one.
#[derive(Default)]
pub(crate) struct Images<'a> {
    pub(crate) distinct: Vec<Image>,
    pub(crate) numbers: FxHashMap<&'a ImageSource, usize>,
}

pub(crate) struct Image {
    pub(crate) source: ImageSource,
    pub(crate) size: [u16; 2],
    /// Whether it stays in its file.
    pub(crate) is_external: bool,
}

pub(crate) struct Atlas {
    /// What a [`Blit`] or an external [`Page`] indexes.
    pub(crate) images: Vec<Image>,
    pub(crate) pages: Vec<Page>,
    pub(crate) sprites: Sprites,
    /// A piece that is left out has the texture `NONE`.
    pieces: Vec<Piece>,
    /// The pieces of each tile, and of the other sprites by their numbers.
    tiles: Vec<Span>,
    others: BTreeMap<u32, Span>,
    /// As in the runtime's `AtlasSection`.
    pub(crate) tileset_textures: Vec<TextureId>,
    pub(crate) texture_lists: Vec<TextureId>,
    /// For each level, its part of `texture_lists`.
    pub(crate) level_textures: Vec<Span>,
}

/// There are too many pixels for one pack.
pub(crate) struct TooManyPixels(pub(crate) u64);

impl Atlas {
    /// `project` is what the definitions need, and `levels` what each level does.
    pub(crate) fn new(
        definitions: &Definitions,
        project: &Needs,
        levels: &[&Needs],
        images: Images,
        options: &Options,
    ) -> Result<Self, TooManyPixels> {
        let arts: BTreeSet<&Art> =
            levels.iter().chain([&project]).flat_map(|own| &own.arts).collect();
        let (cut, sprites) = Cutter::new(images, options).cut(definitions, &arts)?;
        let Pieces { images, mut pieces, blits, tiles, others, groups } = cut;
        let mut atlas = Self {
            images,
            pages: Vec::new(),
            sprites,
            pieces: Vec::new(),
            tiles,
            others,
            tileset_textures: Vec::new(),
            texture_lists: Vec::new(),
            level_textures: Vec::new(),
        };

        let mut is_placed = vec![false; atlas.tiles.len()];
        for needs in levels {
            needs.tiles.iter().for_each(|tile| is_placed[tile.0 as usize] = true);
        }
        let drawn = atlas.drawn_by_each(levels, definitions, &|piece| groups[piece]);
        let mut usage = sharing::Usage::new(groups, &drawn);
        for (number, _) in (0..).zip(&is_placed).filter(|&(_, &is_placed)| is_placed) {
            atlas.for_each_piece(number, definitions, &mut |piece| usage.note(piece));
        }
        for art in arts {
            let number = atlas.sprites.get(art).number;
            atlas.for_each_piece(number, definitions, &mut |piece| usage.note(piece));
        }
        if options.only_placed {
            for TileNumber(number) in definitions.tiles_of_rules() {
                atlas.for_each_piece(number, definitions, &mut |piece| usage.note(piece));
            }
        }
        atlas.add_external_pages(&mut pieces, &blits);
        let area = |piece: usize| match pieces[piece].texture {
            TextureId(NONE) => Some(bordered(blits[piece].source).map(u64::from).iter().product()),
            _ => None,
        };
        let page_area = u64::from(options.page_size).pow(2);
        for shared in usage.share_out(area, page_area, options.only_placed) {
            atlas.add_pages(&shared, &mut pieces, &blits, options.page_size);
        }
        atlas.pieces = pieces;
        atlas.list_textures(definitions, levels, &is_placed);
        Ok(atlas)
    }

    /// For each level, the distinct keys of the pieces that it may draw, in any frame.
    fn drawn_by_each(
        &self,
        levels: &[&Needs],
        definitions: &Definitions,
        key: &(impl Fn(usize) -> u32 + Sync),
    ) -> Vec<BTreeSet<u32>> {
        parallel::map(levels, |needs| {
            let (mut keys, mut last) = (BTreeSet::new(), None);
            let mut note = |piece| {
                let own = key(piece);
                if last.replace(own) != Some(own) {
                    keys.insert(own);
                }
            };
            let pictures = needs.pictures.iter().map(|art| self.sprites.get(art).number);
            for number in needs.tiles.iter().map(|tile| tile.0).chain(pictures) {
                self.for_each_piece(number, definitions, &mut note);
            }
            keys
        })
    }

    /// Calls `visit` with each piece of a sprite and of its frames.
    fn for_each_piece(
        &self,
        number: u32,
        definitions: &Definitions,
        visit: &mut impl FnMut(usize),
    ) {
        self.rows_of(number).for_each(&mut *visit);
        if self.sprites.is_animated(number) {
            definitions
                .frames(TileNumber(number))
                .for_each(|frame| self.rows_of(frame.0).for_each(&mut *visit));
        }
    }

    #[inline]
    fn rows_of(&self, number: u32) -> std::ops::Range<usize> {
        let span = self.tiles.get(number as usize).or_else(|| self.others.get(&number));
        span.map_or(0..0, |span| span.start as usize..(span.start + span.len) as usize)
    }

    fn add_external_pages(&mut self, pieces: &mut [Piece], blits: &[Blit]) {
        let mut textures = FxHashMap::default();
        for (piece, &Blit { image, .. }) in pieces.iter_mut().zip(blits) {
            if self.images[image].is_external {
                piece.texture = *textures.entry(image).or_insert_with(|| {
                    self.pages.push(Page::External { image, size: self.images[image].size });
                    TextureId(self.pages.len() as u32 - 1)
                });
            }
        }
    }

    /// Packs some pieces into as few new pages as will hold them.
    fn add_pages(
        &mut self,
        chosen: &[usize],
        pieces: &mut [Piece],
        blits: &[Blit],
        page_size: u16,
    ) {
        let sized = chosen.iter().map(|&piece| (piece, bordered(blits[piece].source)));
        for packed in packing::pack(sized.collect(), page_size) {
            let place = |&(number, corner): &(usize, [u16; 2])| {
                let [x, y] = corner.map(|at| at + BORDER);
                let piece = &mut pieces[number];
                piece.texture = TextureId(self.pages.len() as u32);
                piece.source = PixelRect { x, y, ..piece.source };
                Blit { to: [x, y], ..blits[number] }
            };
            let blits = packed.corners.iter().map(place).collect();
            self.pages.push(Page::Packed { size: packed.size, blits });
        }
    }

    fn list_textures(&mut self, definitions: &Definitions, levels: &[&Needs], is_placed: &[bool]) {
        let mut known = FxHashMap::default();
        // Most levels' lists are runs of this one. Sharing it keeps the definitions unchanged while
        // levels are being painted.
        self.texture_lists.extend((0..self.pages.len() as u32).map(TextureId));
        for own in self.drawn_by_each(levels, definitions, &|piece| self.pieces[piece].texture.0) {
            self.level_textures.push(*known.entry(own).or_insert_with_key(|own| {
                let (start, len) = (own.first().copied().unwrap_or(0), own.len() as u32);
                if own.last().is_none_or(|last| last - start < len) {
                    return Span { start, len };
                }
                self.texture_lists.extend(own.iter().copied().map(TextureId));
                Span::since(self.texture_lists.len() - own.len(), &self.texture_lists)
            }));
        }
        for tileset in &definitions.tilesets {
            let first = tileset.first_number.0;
            // All the tileset's tiles are tried first, because that answer does not change as more
            // tiles are placed.
            let shared_by = |wanted: &dyn Fn(u32) -> bool| {
                let (mut shared, mut is_shared) = (None, true);
                for number in (first..first + tileset.tile_count).filter(|&number| wanted(number)) {
                    self.for_each_piece(number, definitions, &mut |piece| {
                        let Piece { texture, offset, .. } = self.pieces[piece];
                        is_shared &= *shared.get_or_insert(texture) == texture && offset == [0; 2];
                    });
                }
                shared.filter(|_| is_shared)
            };
            let shared =
                shared_by(&|_| true).or_else(|| shared_by(&|number| is_placed[number as usize]));
            self.tileset_textures.push(shared.unwrap_or(TextureId(NONE)));
        }
    }

    pub(crate) fn tile_count(&self) -> u32 {
        self.tiles.len() as u32
    }

    /// The numbers of the sprites that are not tiles, in order.
    pub(crate) fn other_sprites(&self) -> impl Iterator<Item = u32> {
        self.others.keys().copied()
    }

    /// The pieces of the sprite with this number. It has none if it has no image or is left out.
    pub(crate) fn pieces(&self, number: u32) -> &[Piece] {
        let pieces = &self.pieces[self.rows_of(number)];
        if pieces.first().is_some_and(|piece| piece.texture.0 == NONE) { &[] } else { pieces }
    }

    pub(crate) fn external_paths(&self) -> impl Iterator<Item = &SourcePath> {
        self.pages.iter().filter_map(|page| self.path_of(page))
    }

    /// The file of an external page.
    pub(crate) fn path_of(&self, page: &Page) -> Option<&SourcePath> {
        if let Page::External { image, .. } = page {
            self.images[*image].source.path()
        } else {
            None
        }
    }
}

/// The longest side of a picture that fits one page.
pub(crate) fn longest_piece(page_size: u16) -> u16 {
    page_size - 2 * BORDER
}

fn bordered(rect: PixelRect) -> [u16; 2] {
    [rect.width, rect.height].map(|side| side.saturating_add(2 * BORDER))
}
