//! The tilesets of one map, and the tile that each gid stands for.

use std::sync::Arc;

use levelpack::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Place, Problems, Severity};
use crate::files::SourcePath;
use crate::front::tiled::document::Tileset;
use crate::front::tiled::library::{Library, Template, Unusable};
use crate::front::tiled::tileset::{self, Gid, LoadedTileset, TileFacts};
use crate::limits;
use crate::model::TileNumber;

#[derive(Default)]
pub(super) struct Palette {
    pub(super) used: Vec<UsedTileset>,
    /// Sorted by first gid.
    listed: Vec<(u32, Listed)>,
    by_address: FxHashMap<usize, usize>,
    tile_count: u32,
    /// How many sizes all the tilesets have.
    pub(super) size_count: usize,
}

/// An index into the used tilesets, or the error for using one that did not load.
type Listed = Result<usize, Diagnostic>;

/// Its tiles and sizes are numbered after those of the map's other tilesets.
pub(crate) struct UsedTileset {
    pub(crate) loaded: Arc<LoadedTileset>,
    pub(crate) first_number: u32,
    first_size: usize,
}

#[derive(Clone, Copy)]
pub(super) struct FoundTile<'a> {
    pub(super) tileset: &'a UsedTileset,
    pub(super) id: u32,
    pub(super) facts: TileFacts,
}

impl FoundTile<'_> {
    /// In the map's own numbering.
    pub(super) fn number(self) -> TileNumber {
        TileNumber(self.tileset.first_number + self.id)
    }

    pub(super) fn size(self) -> Vec2 {
        self.tileset.loaded.sizes[self.facts.size as usize]
    }

    /// Below the palette's `size_count`.
    pub(super) fn size_number(self) -> usize {
        self.tileset.first_size + self.facts.size as usize
    }
}

impl UsedTileset {
    #[inline]
    fn tile(&self, id: u32) -> Option<FoundTile<'_>> {
        Some(FoundTile { tileset: self, id, facts: (*self.loaded.tiles.get(id as usize)?)? })
    }

    fn lacks(&self, id: u32, place: &Place) -> Diagnostic {
        let (name, count) = (&self.loaded.name, self.loaded.tiles.iter().flatten().count());
        let message = format!("tile {id} is not in tileset {name:?}, which has {count} tiles");
        Diagnostic::error(place, message).help("pick another tile here, or restore this one")
    }
}

impl Palette {
    pub(super) fn new(
        tilesets: Vec<Tileset>,
        file: &SourcePath,
        library: &Library,
        problems: &mut Problems,
    ) -> Result<Self, Diagnostic> {
        let (mut palette, place) = (Self::default(), Place::file(file));
        for tileset in tilesets {
            let (first_gid, path) = (tileset.firstgid, file.sibling(&tileset.source));
            let loaded = if tileset.source.is_empty() {
                let place = place.named("tileset", &tileset.name);
                tileset::load(tileset, file.clone(), place, library)
                    .map(Arc::new)
                    .map_err(Unusable::Invalid)
            } else {
                library.tileset(&path)
            };
            let listed = match loaded {
                Ok(loaded) => Ok(palette.add(loaded, &place, problems)?),
                Err(Unusable::Invalid(error)) => {
                    problems.push(error.clone());
                    Err(error)
                }
                Err(why) => Err(why.at(&place, "tileset", &path)),
            };
            palette.listed.push((first_gid.max(1), listed));
        }
        palette.listed.sort_by_key(|&(first_gid, _)| first_gid);
        Ok(palette)
    }

    fn add(
        &mut self,
        loaded: Arc<LoadedTileset>,
        place: &Place,
        problems: &mut Problems,
    ) -> Listed {
        let address = Arc::as_ptr(&loaded).addr();
        if let Some(&index) = self.by_address.get(&address) {
            return Ok(index);
        }
        limits::TILES_DEFINED
            .check(u64::from(self.tile_count) + loaded.tiles.len() as u64, place)?;
        problems.extend(loaded.problems.clone());
        let (first_number, first_size) = (self.tile_count, self.size_count);
        self.tile_count += loaded.tiles.len() as u32;
        self.size_count += loaded.sizes.len();
        self.by_address.insert(address, self.used.len());
        self.used.push(UsedTileset { loaded, first_number, first_size });
        Ok(self.used.len() - 1)
    }

    /// The tileset that a gid counts in, and its id there.
    #[inline]
    fn listing(&self, gid: Gid) -> Option<(&Listed, u32)> {
        let after = self.listed.partition_point(|&(first_gid, _)| first_gid <= gid.number());
        let (first_gid, listed) = &self.listed[after.checked_sub(1)?];
        Some((listed, gid.number() - first_gid))
    }

    #[inline]
    pub(super) fn tile(&self, gid: Gid) -> Option<FoundTile<'_>> {
        let (listed, id) = self.listing(gid)?;
        self.used[*listed.as_ref().ok()?].tile(id)
    }

    /// Why `tile` found none.
    pub(super) fn explain(&self, gid: Gid, place: &Place) -> Diagnostic {
        match self.listing(gid) {
            Some((Ok(index), id)) => self.used[*index].lacks(id, place),
            Some((Err(error), _)) => error.clone(),
            None => {
                Diagnostic::error(place, format_args!("tile {} is in no tileset", gid.number()))
            }
        }
    }

    /// A template's gid counts in the template's tileset, which the map need not list.
    pub(super) fn template_tile(
        &mut self,
        template: &Template,
        library: &Library,
        problems: &mut Problems,
    ) -> Result<FoundTile<'_>, Diagnostic> {
        let (place, number) = (Place::file(&template.file), Gid(template.object.gid).number());
        let listed = template.tileset.as_ref().filter(|(first_gid, _)| *first_gid <= number);
        let (first_gid, path) = listed.ok_or_else(|| {
            Diagnostic::error(&place, format_args!("tile {number} is in no external tileset"))
        })?;
        let loaded = library.tileset(path).map_err(|why| why.at(&place, "tileset", path))?;
        let index = self.add(loaded, &place, problems)?;
        let (tileset, id) = (&self.used[index], number - first_gid.max(&1));
        tileset.tile(id).ok_or_else(|| tileset.lacks(id, &place))
    }

    /// A tileset without a file is an error where a tile needs it, and otherwise a warning.
    pub(super) fn warn_of_unused(&self, reported: &Problems) -> Vec<Diagnostic> {
        let failed = self.listed.iter().filter_map(|(_, listed)| listed.as_ref().err());
        let reported: FxHashSet<_> = reported.clone().into_iter().collect();
        let unused = failed.filter(|error| !reported.contains(error));
        unused.map(|error| error.clone().with_severity(Severity::Warning)).collect()
    }
}
