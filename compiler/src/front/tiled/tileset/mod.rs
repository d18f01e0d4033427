//! Lowers a tileset, and keeps what maps need in order to place its tiles.

mod colliders;
mod look;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use levelpack::{PixelRect, Vec2};
use rustc_hash::FxHashMap;

pub(super) use look::{Gid, Look};

use super::document::{self, Frame, Property, Tile, first_stated};
use super::fields::{FieldMaker, Owner, add_built_in_text};
use super::library::Library;
use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::model::{ImageSource, Sheet, TileInfo, Tileset};
use crate::{hash, limits};

pub(super) struct LoadedTileset {
    /// Stands for its file, or else its content, so that one embedded in many maps is stored once.
    pub(super) key: u64,
    pub(super) name: String,
    pub(super) file: SourcePath,
    pub(super) look: Look,
    /// By id.
    pub(super) tiles: Vec<TileFacts>,
    /// The ids past its end whose tiles have collision shapes. The editor keeps those.
    colliding_past_end: BTreeSet<u32>,
    /// Whether neither its image nor its file says how many tiles it has, so that it has any.
    is_open_ended: bool,
    /// Each size that a tile has, starting with the tileset's own.
    pub(super) sizes: Vec<Vec2>,
    /// The class and the properties that each tile hands down to its objects.
    pub(super) heritage: FxHashMap<u32, (String, Vec<Property>)>,
    pub(super) problems: Problems,
    /// Taken out when the maps are linked.
    pub(super) model: Mutex<Tileset>,
}

#[derive(Clone, Copy)]
pub(super) struct TileFacts {
    /// An index into the tileset's sizes.
    pub(super) size: u32,
    pub(super) collides: bool,
    /// Whether it was removed from a collection, or is past the tileset's end.
    pub(super) is_lost: bool,
}

impl LoadedTileset {
    pub(super) fn facts_past_end(&self, id: u32) -> TileFacts {
        let collides = self.colliding_past_end.contains(&id);
        TileFacts { size: 0, collides, is_lost: !self.is_open_ended }
    }

    /// Gives its model numbers for the tiles below `end`.
    pub(super) fn extend(&self, model: &mut Tileset, end: u32) {
        model.keep_lost_tiles(end);
        if self.is_open_ended {
            model.lost_count = 0;
        }
    }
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
pub(super) fn stand_in(file: &SourcePath, tile_size: Vec2) -> LoadedTileset {
    let (name, place) = (file.stem().to_owned(), Place::file(file));
    let look = Look::new(&document::Tileset::default(), &place, &mut Problems::default());
    let sides = [tile_size.x, tile_size.y].map(|side| side as u16);
    let model = Tileset { place, name: name.clone(), tile_size: sides, ..Tileset::default() };
    LoadedTileset {
        key: hash::of(file),
        name,
        file: file.clone(),
        look,
        tiles: Vec::new(),
        colliding_past_end: BTreeSet::new(),
        is_open_ended: false,
        sizes: vec![tile_size],
        heritage: FxHashMap::default(),
        problems: Problems::default(),
        model: Mutex::new(model),
    }
}

pub(super) fn load(
    parsed: document::Tileset,
    file: SourcePath,
    place: Place,
    library: &Library,
) -> Result<LoadedTileset, Diagnostic> {
    let fields = FieldMaker::new(library.types, None);
    let mut lowering = Lowering {
        library,
        file: &file,
        fields,
        problems: Problems::default(),
        is_open_ended: false,
    };
    let mut model = lowering.tileset(&parsed, &place)?;
    let Lowering { mut problems, is_open_ended, .. } = lowering;
    let look = Look::new(&parsed, &place, &mut problems);
    let is_embedded = place != Place::file(&file);
    let key = if is_embedded { hash::of_debug(&(&model, &look)) } else { hash::of(&file) };
    model.place = place;

    let (mut sizes, mut size_numbers) = (Vec::new(), FxHashMap::default());
    let mut facts = |size: [u16; 2], collides: bool| {
        let size = *size_numbers.entry(size).or_insert_with(|| {
            sizes.push(size.map(f32::from).into());
            sizes.len() as u32 - 1
        });
        TileFacts { size, collides, is_lost: false }
    };
    let plain = TileFacts { is_lost: model.sheet.is_none(), ..facts(model.tile_size, false) };
    let mut tiles = vec![plain; model.tile_count as usize];
    let mut colliding_past_end = BTreeSet::new();
    for (&id, info) in &model.tiles {
        let collides = !info.colliders.is_empty();
        match tiles.get_mut(id as usize) {
            Some(tile) => *tile = facts(picture_size(&model, info), collides),
            None => colliding_past_end.extend(collides.then_some(id)),
        }
    }
    let heritage = parsed.tiles.into_iter().map(|tile| {
        (tile.id, (first_stated([&tile.class, &tile.kind]).to_owned(), tile.properties))
    });
    let (name, heritage, model) = (parsed.name, heritage.collect(), Mutex::new(model));
    Ok(LoadedTileset {
        key,
        name,
        file,
        look,
        tiles,
        colliding_past_end,
        is_open_ended,
        sizes,
        heritage,
        problems,
        model,
    })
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
        let (sheet, tile_count) = if parsed.image.is_empty() {
            (None, parsed.tiles.iter().map(|tile| u64::from(tile.id) + 1).max().unwrap_or(0))
        } else {
            self.sheet(parsed, place).map(|(sheet, count)| (Some(sheet), count))?
        };
        limits::TILES_DEFINED.check(tile_count, place)?;
        let owner = Owner::new(&parsed.class, &parsed.properties, self.file);
        let mut tileset = Tileset {
            name: parsed.name.clone(),
            tile_count: tile_count as u32,
            tile_size,
            sheet,
            fields: self.fields.fields(&[owner], &|| place.clone(), &mut self.problems),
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
        Ok(Tileset { tiles, ..tileset })
    }

    /// Also gives the number of tiles. Like the editor, this cuts up the image as it is now.
    fn sheet(
        &mut self,
        parsed: &document::Tileset,
        place: &Place,
    ) -> Result<(Sheet, u64), Diagnostic> {
        let &document::Tileset { tilewidth, tileheight, spacing, margin, .. } = parsed;
        if tilewidth == 0 || tileheight == 0 {
            let message = format!("its tiles are {tilewidth} by {tileheight} pixels");
            return Err(Diagnostic::error(place, message).help("set the tile size in the editor"));
        }
        let image = self.library.image(
            self.file,
            [&parsed.image, &parsed.transparentcolor],
            place,
            &mut self.problems,
        );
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
        let path = image.path().expect("Tiled's images are files");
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
        let owner = Owner::new(class, &tile.properties, self.file);
        let has_picture = tileset.sheet.is_none() && !tile.image.is_empty();
        Ok(TileInfo {
            picture: has_picture
                .then(|| self.picture(tile, tileset.tile_size, place))
                .transpose()?,
            tags: Vec::from_iter((!class.is_empty()).then(|| class.to_owned())),
            fields: self.fields.fields(&[owner], &|| place.clone(), &mut self.problems),
            frames: frames(&tile.animation),
            ..TileInfo::default()
        })
    }

    fn picture(
        &mut self,
        tile: &Tile,
        usual_size: [u16; 2],
        place: &Place,
    ) -> Result<(ImageSource, PixelRect), Diagnostic> {
        let image = self.library.image(self.file, [&tile.image, ""], place, &mut self.problems);
        let [x, y] = sides([tile.x, tile.y], place)?;
        let [width, height] = match [tile.width, tile.height] {
            [0, _] | [_, 0] => self
                .image_size(&image, [tile.imagewidth, tile.imageheight], place)?
                .unwrap_or(usual_size),
            part => sides(part, place)?,
        };
        Ok((image, PixelRect { x, y, width, height }))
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
