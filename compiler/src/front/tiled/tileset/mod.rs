//! Lowers a tileset.

mod colliders;
mod content;
mod look;
mod terrain;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use levelpack::{PixelRect, Vec2};

pub(super) use content::{TileFacts, TilesetContent};
pub(super) use look::{Gid, Look};

use super::document::{self, Frame, Tile, first_stated};
use super::fields::{FieldMaker, Owner, add_built_in_text};
use super::image::Named;
use super::library::Library;
use super::survey::Survey;
use super::types::Usage;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::limits;
use crate::model::{ImageSource, Sheet, TileInfo, Tileset};
use content::Lowered;

pub(super) struct LoadedTileset {
    pub(super) content: Arc<TilesetContent>,
    pub(super) place: Place,
    pub(super) problems: Problems,
    pub(super) survey: Survey,
    /// A hash of all that it gives to the maps that use it.
    pub(super) fingerprint: u64,
}

/// What lowering the parts of a tileset needs.
struct Lowering<'a> {
    library: &'a Library<'a>,
    file: &'a SourcePath,
    fields: FieldMaker<'a>,
    problems: Problems,
    is_open_ended: bool,
}

/// A tileset with no tiles, in place of one that did not load.
pub(super) fn stand_in(file: &SourcePath, tile_size: Vec2, library: &Library) -> LoadedTileset {
    let (place, mut problems) = (Place::file(file), Problems::default());
    let look = Look::new(&document::Tileset::default(), &place, &mut problems);
    let tile_size = [tile_size.x, tile_size.y].map(|side| side as u16);
    let model = Tileset { name: file.stem().to_owned(), tile_size, ..Tileset::default() };
    let lowered = Lowered { model, look, is_open_ended: false, tiles: Vec::new() };
    let key = crate::hash::of(&(lowered.key(), file));
    let content = lowered.finish(key, file.clone(), library.context.images).into();
    LoadedTileset { content, place, problems, survey: Survey::default(), fingerprint: key }
}

pub(super) fn load(
    parsed: document::Tileset,
    file: SourcePath,
    place: Place,
    library: &Library,
) -> Result<LoadedTileset, Vec<Diagnostic>> {
    let (fields, problems) = (FieldMaker::new(&library.types, None), Problems::default());
    let mut lowering = Lowering { library, file: &file, fields, problems, is_open_ended: false };
    let model = lowering.tileset(&parsed, &place);
    let Lowering { mut problems, is_open_ended, fields: FieldMaker { survey, .. }, .. } = lowering;
    let Some(model) = problems.ok(model) else { return Err(Vec::from_iter(problems)) };
    let look = Look::new(&parsed, &place, &mut problems);
    let lowered = Lowered { model, look, is_open_ended, tiles: parsed.tiles };
    let key = lowered.key();
    let content = library.share_tileset(key, || lowered.finish(key, file, library.context.images));
    let fingerprint = crate::hash::of_serialized(&(key, &problems));
    Ok(LoadedTileset { content, place, problems, survey, fingerprint })
}

fn picture_size(tileset: &Tileset, tile: &TileInfo) -> [u16; 2] {
    tile.picture.as_ref().map_or(tileset.tile_size, |(_, rect)| [rect.width, rect.height])
}

impl Lowering<'_> {
    fn tileset(
        &mut self,
        parsed: &document::Tileset,
        place: &Place,
    ) -> Result<Tileset, Diagnostic> {
        let tile_size = sides([parsed.tilewidth, parsed.tileheight], place)?;
        let named = Named {
            path: &parsed.image,
            base64: &parsed.imagedata,
            transparent: &parsed.transparentcolor,
        };
        let (sheet, tile_count) =
            match self.library.image(self.file, named, place, &mut self.problems)? {
                Some(image) => {
                    self.sheet(parsed, image, place).map(|(sheet, count)| (Some(sheet), count))?
                }
                None => (
                    None,
                    parsed.tiles.iter().map(|tile| u64::from(tile.id) + 1).max().unwrap_or(0),
                ),
            };
        limits::TILES_DEFINED.check(tile_count, place)?;
        let owner =
            Owner::new(&parsed.properties, self.file).of_class(&parsed.class, Usage::Tileset);
        let mut tileset = Tileset {
            name: parsed.name.clone(),
            tile_count: tile_count as u32,
            tile_size,
            sheet,
            fields: self.fields.fields_of(
                (&parsed.class, Usage::Tileset),
                &[owner],
                &|| place.clone(),
                &mut self.problems,
            ),
            ..Tileset::default()
        };
        add_built_in_text(&mut tileset.fields, "class", &parsed.class);

        let mut tiles = BTreeMap::new();
        for tile in &parsed.tiles {
            let place = place.at(format_args!("tile {}", tile.id));
            let mut info = self.tile(tile, &tileset, &place)?;
            if let Some(group) = &tile.objectgroup {
                let height = picture_size(&tileset, &info)[1];
                self.add_colliders(
                    &mut info,
                    group,
                    colliders::projection(&parsed.grid, height),
                    &place,
                )?;
            }
            tiles.insert(tile.id, info);
        }
        let tags = tiles.values().flat_map(|tile| tile.tags.iter().cloned());
        tileset.tags = BTreeSet::from_iter(tags).into_iter().collect();
        let terrains = terrain::lower(parsed, place, &mut self.problems);
        Ok(Tileset { tiles, terrains, ..tileset })
    }

    /// Also gives the number of tiles. Like the editor, this cuts up the image as it is now.
    fn sheet(
        &mut self,
        parsed: &document::Tileset,
        image: ImageSource,
        place: &Place,
    ) -> Result<(Sheet, u64), Diagnostic> {
        let &document::Tileset { tilewidth, tileheight, spacing, margin, .. } = parsed;
        if tilewidth == 0 || tileheight == 0 {
            let message = format!("its tiles are {tilewidth} by {tileheight} pixels");
            return Err(Diagnostic::error(Code::InvalidData, place, message)
                .help("set the tile size in the editor"));
        }
        let stated = [parsed.imagewidth, parsed.imageheight];
        let size = self.image_size(&image, stated, place)?;
        self.is_open_ended = size.is_none();
        // Any row of tiles will do for an image that is drawn as a placeholder, or not at all.
        let [width, height] = size.unwrap_or([limits::IMAGE_SIDE.most as u16, 0]);
        let count = |extent: u16, tile: u32| {
            let room = (u64::from(extent) + u64::from(spacing)).saturating_sub(margin.into());
            room / (u64::from(tile) + u64::from(spacing))
        };
        let (columns, rows) = (count(width, tilewidth), count(height, tileheight));
        let size = if stated.contains(&0) { [width, height].map(u32::from) } else { stated };
        let sheet =
            Sheet { image: Some(image), size, columns: columns as u32, spacing, padding: margin };
        Ok((sheet, columns * rows))
    }

    /// The stated size, if any, stands in for an image that cannot be read. That image is reported
    /// later, when it is known whether a level draws it.
    fn image_size(
        &self,
        image: &ImageSource,
        stated: [u32; 2],
        place: &Place,
    ) -> Result<Option<[u16; 2]>, Diagnostic> {
        let path = match image {
            ImageSource::File { path, .. } => path,
            ImageSource::Made { size, .. } => return Ok(Some(*size)),
        };
        match self.library.context.images.open(path) {
            Ok(file) => Ok(Some(file.size)),
            Err(_) if stated.contains(&0) => Ok(None),
            Err(_) => sides(stated, place).map(Some),
        }
    }

    fn tile(
        &mut self,
        tile: &Tile,
        tileset: &Tileset,
        place: &Place,
    ) -> Result<TileInfo, Diagnostic> {
        let class = first_stated([&tile.class, &tile.kind]);
        let owner = Owner::new(&tile.properties, self.file).of_class(class, Usage::Tile);
        Ok(TileInfo {
            picture: match tileset.sheet {
                Some(_) => None,
                None => self.picture(tile, tileset.tile_size, place)?,
            },
            tags: Vec::from_iter((!class.is_empty()).then(|| class.to_owned())),
            fields: self.fields.fields_of(
                (class, Usage::Tile),
                &[owner],
                &|| place.clone(),
                &mut self.problems,
            ),
            frames: frames(&tile.animation),
            ..TileInfo::default()
        })
    }

    fn picture(
        &mut self,
        tile: &Tile,
        usual_size: [u16; 2],
        place: &Place,
    ) -> Result<Option<(ImageSource, PixelRect)>, Diagnostic> {
        let named = Named { path: &tile.image, base64: &tile.imagedata, transparent: "" };
        let Some(image) = self.library.image(self.file, named, place, &mut self.problems)? else {
            return Ok(None);
        };
        let [x, y] = sides([tile.x, tile.y], place)?;
        let [width, height] = match [tile.width, tile.height] {
            [0, _] | [_, 0] => self
                .image_size(&image, [tile.imagewidth, tile.imageheight], place)?
                .unwrap_or(usual_size),
            part => sides(part, place)?,
        };
        Ok(Some((image, PixelRect { x, y, width, height })))
    }
}

fn sides(pair: [u32; 2], place: &Place) -> Result<[u16; 2], Diagnostic> {
    limits::IMAGE_SIDE.check(pair[0].max(pair[1]).into(), place)?;
    Ok(pair.map(|side| side as u16))
}

/// Tiled stops at a frame of no duration, so that one lasts as long as a pack allows: 49 days.
fn frames(animation: &[Frame]) -> Vec<(u32, u32)> {
    let played = animation.iter().take_while(|frame| frame.duration > 0);
    let mut frames: Vec<_> = played.map(|frame| (frame.tileid, frame.duration)).collect();
    if let Some(last) = animation.get(frames.len()) {
        let left =
            frames.iter().fold(u32::MAX, |left, &(_, duration)| left.saturating_sub(duration));
        frames.push((last.tileid, left));
    }
    frames
}
