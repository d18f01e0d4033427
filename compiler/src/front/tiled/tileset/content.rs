//! What maps need of a tileset in order to place its tiles.

use std::collections::BTreeSet;

use levelpack::Vec2;
use rustc_hash::FxHashMap;

use super::{Look, picture_size};
use crate::files::SourcePath;
use crate::front::tiled::document::{self, Property, first_stated};
use crate::hash;
use crate::images::ImageFiles;
use crate::model::{ImageSource, TileInfo, Tileset};

/// Everything about a tileset except where it was found. Equal tilesets share one of these.
pub(crate) struct TilesetContent {
    /// A hash of all this.
    pub(crate) key: u64,
    /// Like `key`, but images count by their content and not by their paths. A copy of the tileset
    /// in another folder has the same likeness.
    pub(crate) likeness: u64,
    pub(crate) look: Look,
    /// By id.
    pub(crate) tiles: Vec<TileFacts>,
    /// The ids past its end whose tiles have collision shapes. The editor keeps those.
    colliding_past_end: BTreeSet<u32>,
    /// Whether its number of tiles is unknown, because neither its image nor its file gives a size.
    /// Any id is then accepted.
    is_open_ended: bool,
    /// The size of each kind of tile, starting with the tileset's own.
    pub(crate) sizes: Vec<Vec2>,
    /// The class and the properties that each tile hands down to its objects.
    pub(crate) heritage: FxHashMap<u32, (String, Vec<Property>)>,
    /// What the paths among those properties are relative to.
    pub(crate) file: SourcePath,
    model: Tileset,
}

#[derive(Clone, Copy)]
pub(crate) struct TileFacts {
    /// An index into the tileset's sizes. Tiles that share it are drawn alike.
    pub(crate) size: u32,
    pub(crate) collides: bool,
    /// Whether it was removed from a collection, or is past the tileset's end.
    pub(crate) is_lost: bool,
}

/// A tileset that has just been lowered.
pub(super) struct Lowered {
    pub(super) model: Tileset,
    pub(super) look: Look,
    pub(super) is_open_ended: bool,
    pub(super) tiles: Vec<document::Tile>,
}

impl Lowered {
    pub(super) fn key(&self) -> u64 {
        // The model has a tile's properties with its class's defaults, which objects do not inherit.
        let stated = self
            .tiles
            .iter()
            .flat_map(|tile| tile.properties.iter().map(|own| (tile.id, &own.name)));
        hash::of_serialized(&(&self.model, &self.look, self.is_open_ended, Vec::from_iter(stated)))
    }

    fn likeness(&mut self, images: &ImageFiles) -> u64 {
        let (mut paths, mut contents) = (Vec::new(), Vec::new());
        for path in paths_of(&mut self.model) {
            contents.push(images.open(path).map_or_else(|_| hash::of(path), |file| file.hash));
            paths.push(std::mem::take(path));
        }
        let likeness = hash::of(&(self.key(), contents));
        paths_of(&mut self.model).zip(paths).for_each(|(path, own)| *path = own);
        likeness
    }

    pub(super) fn finish(
        mut self,
        key: u64,
        file: SourcePath,
        images: &ImageFiles,
    ) -> TilesetContent {
        let likeness = self.likeness(images);
        let Self { model, look, is_open_ended, tiles: written } = self;
        let (mut sizes, mut size_numbers) = (Vec::new(), FxHashMap::default());
        let mut facts = |info: &TileInfo| {
            let own = picture_size(&model, info);
            let size = *size_numbers.entry(own).or_insert_with(|| {
                sizes.push(own.map(f32::from).into());
                sizes.len() as u32 - 1
            });
            TileFacts { size, collides: !info.colliders.is_empty(), is_lost: false }
        };
        let plain = TileFacts { is_lost: model.sheet.is_none(), ..facts(&TileInfo::default()) };
        let mut tiles = vec![plain; model.tile_count as usize];
        let mut colliding_past_end = BTreeSet::new();
        for (&id, info) in &model.tiles {
            match tiles.get_mut(id as usize) {
                Some(tile) => *tile = facts(info),
                None => colliding_past_end.extend((!info.colliders.is_empty()).then_some(id)),
            }
        }
        let heritage = written.into_iter().map(|tile| {
            (tile.id, (first_stated([&tile.class, &tile.kind]).to_owned(), tile.properties))
        });
        let heritage = heritage.collect();
        TilesetContent {
            key,
            likeness,
            look,
            tiles,
            colliding_past_end,
            is_open_ended,
            sizes,
            heritage,
            file,
            model,
        }
    }
}

fn paths_of(tileset: &mut Tileset) -> impl Iterator<Item = &mut SourcePath> {
    tileset.images_mut().filter_map(|image| match image {
        ImageSource::File { path, .. } => Some(path),
        ImageSource::Made { .. } => None,
    })
}

impl TilesetContent {
    pub(crate) fn name(&self) -> &str {
        &self.model.name
    }

    pub(crate) fn facts_past_end(&self, id: u32) -> TileFacts {
        let collides = self.colliding_past_end.contains(&id);
        TileFacts { size: 0, collides, is_lost: !self.is_open_ended }
    }

    /// The tileset for the pack, with numbers for all the tiles below `end`.
    pub(crate) fn model(&self, end: u32) -> Tileset {
        let mut model = Tileset { look: self.look.tiles, ..self.model.clone() };
        model.keep_lost_tiles(end);
        if self.is_open_ended {
            model.lost_count = 0;
        }
        model
    }
}
