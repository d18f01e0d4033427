//! The tilesets of one map, and the tile that each gid stands for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use levelpack::Vec2;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Place, Problems, Severity};
use crate::files::{SourcePath, Unreadable};
use crate::front::lost::lost_tile;
use crate::front::tiled::document::Tileset;
use crate::front::tiled::inputs::{Input, Inputs};
use crate::front::tiled::library::{Library, Template, Unusable};
use crate::front::tiled::outline::TilesetOutline;
use crate::front::tiled::tileset::{self, Gid, LoadedTileset, TileFacts};
use crate::limits::{self, Limit};
use crate::model::TileNumber;

/// Keeps a map's own tile numbers, with room for the lost tiles of each tileset, within a `u32`.
const TILESETS: Limit = Limit::new(1 << 14, "tilesets in a map", "remove unused tilesets");

#[derive(Default)]
pub(super) struct Palette {
    used: Vec<UsedTileset>,
    /// The first gid of each tileset that the map lists, sorted, and its index among the used ones.
    listed: Vec<(u32, usize)>,
    by_key: FxHashMap<u64, usize>,
    inputs: Inputs,
    /// What the tiles of a tileset that did not load are taken to measure.
    map_tile_size: Vec2,
    tile_count: u32,
    /// How many sizes all the tilesets have.
    pub(super) size_count: usize,
}

/// Its tiles and sizes are numbered after those of the map's other tilesets.
pub(super) struct UsedTileset {
    pub(super) loaded: Arc<LoadedTileset>,
    input: Input,
    pub(super) first_number: u32,
    first_size: usize,
    /// One more than the greatest id of the lost tiles that the map places, or 0.
    lost_end: AtomicU32,
    /// Why it did not load. All its tiles are then lost.
    fault: Option<Fault>,
}

enum Fault {
    Unreadable {
        why: Unreadable,
        named_at: Place,
    },
    /// The tileset is inside the editor, for automapping rules.
    BuiltIn,
    Reported,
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

    pub(super) fn is_lost(self) -> bool {
        self.facts.is_lost
    }

    pub(super) fn size(self) -> Vec2 {
        self.tileset.loaded.content.sizes[self.facts.size as usize]
    }

    /// Below the palette's `size_count`.
    pub(super) fn size_number(self) -> usize {
        self.tileset.first_size + self.facts.size as usize
    }
}

impl UsedTileset {
    /// `None` if the id is too far past the tileset's end to be given a number.
    #[inline]
    fn tile(&self, id: u32) -> Option<FoundTile<'_>> {
        let facts = match self.loaded.content.tiles.get(id as usize) {
            Some(&facts) => facts,
            None => self.tile_past_end(id)?,
        };
        Some(FoundTile { tileset: self, id, facts })
    }

    #[cold]
    fn tile_past_end(&self, id: u32) -> Option<TileFacts> {
        let excess = u64::from(id) + 1 - self.loaded.content.tiles.len() as u64;
        let is_kept = limits::LOST_TILES.allows(excess);
        // A tileset that did not load is needed even by a tile that is left out.
        let end = if is_kept { id + 1 } else { u32::from(self.fault.is_some()) };
        self.lost_end.fetch_max(end, Ordering::Relaxed);
        is_kept.then(|| self.loaded.content.facts_past_end(id))
    }

    pub(super) fn lost_end(&self) -> u32 {
        self.lost_end.load(Ordering::Relaxed)
    }

    /// A tileset that did not load is reported once, and not for each tile.
    fn lacks(&self, id: u32, place: &Place) -> Option<Diagnostic> {
        let count = self.loaded.content.tiles.iter().filter(|facts| !facts.is_lost).count();
        match self.fault {
            None => Some(lost_tile(id.into(), self.loaded.content.name(), count, place)),
            Some(Fault::BuiltIn) => Some(
                Diagnostic::warning(
                    Code::BuiltInArt,
                    place,
                    "nothing is drawn for the editor's built-in rule tiles",
                )
                .help("erase them, or build the maps that the rules apply to"),
            ),
            Some(_) => None,
        }
    }
}

/// Whether a path leads into the editor's own resources.
fn is_built_in(source: &str) -> bool {
    source.starts_with(":/") || source.starts_with("qrc:/")
}

impl Palette {
    pub(super) fn new(
        tilesets: Vec<Tileset>,
        file: &SourcePath,
        map_tile_size: Vec2,
        library: &Library,
        problems: &mut Problems,
    ) -> Result<Self, Diagnostic> {
        let (mut palette, place) = (Self { map_tile_size, ..Self::default() }, Place::file(file));
        for (number, tileset) in tilesets.into_iter().enumerate() {
            let first_gid = tileset.firstgid.max(1);
            let (loaded, path, input) = if tileset.source.is_empty() {
                (
                    Some(library.embedded_tileset(tileset, file)),
                    file.clone(),
                    Input::Embedded(number),
                )
            } else if is_built_in(&tileset.source) {
                let path = SourcePath::new(&tileset.source);
                (None, path.clone(), Input::Tileset(path))
            } else {
                let path = file.sibling(&tileset.source);
                (Some(library.tileset(&path)), path.clone(), Input::Tileset(path))
            };
            let index = palette.add(loaded, input, &path, &place, library, problems)?;
            palette.listed.push((first_gid, index));
        }
        palette.listed.sort_by_key(|&(first_gid, _)| first_gid);
        Ok(palette)
    }

    /// Returns the tileset's index among the used ones. A built-in one is `None`.
    fn add(
        &mut self,
        loaded: Option<Result<Arc<LoadedTileset>, Unusable>>,
        input: Input,
        path: &SourcePath,
        named_at: &Place,
        library: &Library,
        problems: &mut Problems,
    ) -> Result<usize, Diagnostic> {
        let stand_in = || Arc::new(tileset::stand_in(path, self.map_tile_size, library));
        let (loaded, fault) = match loaded {
            Some(Ok(loaded)) => (loaded, None),
            Some(Err(Unusable::Unreadable(why))) => {
                (stand_in(), Some(Fault::Unreadable { why, named_at: named_at.clone() }))
            }
            None => (stand_in(), Some(Fault::BuiltIn)),
            Some(Err(Unusable::Invalid(errors))) => {
                problems.extend(errors);
                (stand_in(), Some(Fault::Reported))
            }
        };
        self.inputs.add(input.clone(), fault.is_none().then_some(loaded.fingerprint));
        if let Some(&index) = self.by_key.get(&loaded.content.key) {
            return Ok(index);
        }
        let index = self.used.len();
        TILESETS.check(index as u64 + 1, named_at)?;
        let tile_count = u64::from(self.tile_count) + loaded.content.tiles.len() as u64;
        limits::TILES_DEFINED.check(tile_count, named_at)?;
        problems.extend(loaded.problems.clone());
        let first_number = self.tile_count + index as u32 * limits::LOST_TILES.most as u32;
        let first_size = self.size_count;
        self.tile_count = tile_count as u32;
        self.size_count += loaded.content.sizes.len();
        self.by_key.insert(loaded.content.key, index);
        self.used.push(UsedTileset {
            loaded,
            input,
            first_number,
            first_size,
            lost_end: 0.into(),
            fault,
        });
        Ok(index)
    }

    /// The tileset that a gid counts in, and its id there.
    #[inline]
    pub(super) fn listing(&self, gid: Gid) -> Option<(&UsedTileset, u32)> {
        let after = self.listed.partition_point(|&(first_gid, _)| first_gid <= gid.number());
        let (first_gid, index) = self.listed[after.checked_sub(1)?];
        Some((&self.used[index], gid.number() - first_gid))
    }

    #[inline]
    pub(super) fn tile(&self, gid: Gid) -> Option<FoundTile<'_>> {
        let (tileset, id) = self.listing(gid)?;
        tileset.tile(id)
    }

    /// What to say if `tile` found none, or a lost one.
    pub(super) fn explain(&self, gid: Gid, place: &Place) -> Option<Diagnostic> {
        match self.listing(gid) {
            Some((tileset, id)) => tileset.lacks(id, place),
            // The editor refuses such a map too.
            None => Some(
                Diagnostic::error(
                    Code::LostTile,
                    place,
                    format_args!("tile {} is in no tileset", gid.number()),
                )
                .help("restore the map's list of tilesets"),
            ),
        }
    }

    /// A template's gid counts in the template's tileset, which the map need not list.
    pub(super) fn template_tile(
        &mut self,
        template: &Template,
        library: &Library,
        problems: &mut Problems,
    ) -> Result<Option<FoundTile<'_>>, Diagnostic> {
        let (place, number) = (Place::file(&template.file), Gid(template.object.gid).number());
        let listed = template.tileset.as_ref().filter(|(first_gid, _)| *first_gid <= number);
        let (first_gid, path) = listed.ok_or_else(|| {
            Diagnostic::error(
                Code::LostTile,
                &place,
                format_args!("tile {number} is in no external tileset"),
            )
        })?;
        let (loaded, input) = (Some(library.tileset(path)), Input::Tileset(path.clone()));
        let index = self.add(loaded, input, path, &place, library, problems)?;
        let (tileset, id) = (&self.used[index], number - first_gid.max(&1));
        let tile = tileset.tile(id);
        if tile.is_none_or(FoundTile::is_lost) {
            problems.extend(tileset.lacks(id, &place));
        }
        Ok(tile)
    }

    pub(super) fn is_partial(&self) -> bool {
        self.used.iter().any(|used| used.fault.is_some() && used.lost_end() > 0)
    }

    /// The tilesets for the pack. One that cannot be read is only a warning if no tile needs it.
    pub(super) fn finish(
        mut self,
        inputs: &mut Inputs,
        library: &Library,
        problems: &mut Problems,
    ) -> (Vec<TilesetOutline>, Vec<Arc<LoadedTileset>>) {
        for used in &self.used {
            let Some(Fault::Unreadable { why, named_at }) = &used.fault else { continue };
            let subject = format_args!("tileset {}", used.loaded.content.file);
            let effect = "nothing is drawn for its tiles";
            let problem = why.unless_allowed(
                library.context.settings.allow_missing,
                named_at,
                subject,
                effect,
            );
            problems.push(match used.lost_end() {
                0 => problem
                    .with_severity(Severity::Warning)
                    .with_code(Code::UnusedFile)
                    .help("no tile of the map needs it"),
                _ => problem,
            });
        }
        self.used.retain(|used| used.fault.is_none() || used.lost_end() > 0);
        inputs.merge(self.inputs);
        let part = |used: UsedTileset| {
            let (first_number, lost_end) = (used.first_number, used.lost_end());
            (TilesetOutline { input: used.input, first_number, lost_end }, used.loaded)
        };
        self.used.into_iter().map(part).unzip()
    }
}
