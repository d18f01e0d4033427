//! What a level or the definitions need from the rest of the project.

use std::collections::{BTreeMap, BTreeSet};

use levelpack::TilesetId;
use serde::{Deserialize, Serialize};

use super::level::entity_place;
use crate::diagnostic::Place;
use crate::files::SourcePath;
use crate::model::rules::Rules;
use crate::model::{
    Art, Definitions, EntityDef, EntityDefId, Field, FieldDef, ImageSource, Level, TileNumber,
    Value, World,
};

/// Each list is sorted, and has each need once, with the first place that has it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Needs {
    /// The tiles that are placed, by themselves or as entities.
    pub(crate) tiles: Vec<TileNumber>,
    /// What free-form quads show.
    pub(crate) pictures: Vec<Art>,
    /// Every other picture that is drawn or named, and so needs a place in the atlas.
    pub(crate) arts: Vec<Art>,
    /// The images that are drawn.
    pub(crate) drawn: Vec<(Drawn, Place)>,
    /// The ids of entities that fields refer to.
    pub(crate) references: Vec<(String, Place)>,
    /// Files that ship with the pack.
    pub(crate) files: Vec<(SourcePath, Place)>,
    pub(crate) nulls: Vec<NullField>,
}

/// Needs while they are gathered. These maps take a kilobyte each, too much to keep for every level.
#[derive(Default)]
struct Gathered {
    /// Whether each tile is placed, by its number.
    is_placed: Vec<bool>,
    tiles: Vec<TileNumber>,
    pictures: BTreeSet<Art>,
    arts: BTreeSet<Art>,
    drawn: BTreeMap<Drawn, Place>,
    references: BTreeMap<String, Place>,
    files: BTreeMap<SourcePath, Place>,
    nulls: NullFields,
}

/// A defined field that is null or absent somewhere: the entity type, or `None` for levels, and the
/// field's place in that definition.
type NullField = (Option<EntityDefId>, usize);
pub(crate) type NullFields = BTreeSet<NullField>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Drawn {
    Image(ImageSource),
    /// A tileset that has no image.
    Blank(u32),
}

impl Needs {
    pub(crate) fn of_level(level: &Level, definitions: &Definitions) -> Self {
        let mut needs = Gathered::default();
        let place = &level.head.place;
        needs.add_fields(&level.head.fields, || place.clone());
        needs.add_nulls(None, &definitions.level_fields, &level.head.fields);
        if let Some(picture) = &level.background {
            needs.draw(&Art::Image(picture.image.clone()), definitions, || place.clone());
        }
        for layer in &level.layers {
            let place = place.named("layer", &definitions.layer(layer.definition).name);
            needs.add_fields(&layer.fields, || place.clone());
            if let Some(picture) = &layer.picture {
                needs.draw(&Art::Image(picture.image.clone()), definitions, || place.clone());
            }
            if let Some(Rules::Patterns(patterns)) = &definitions.layer(layer.definition).rules
                && let Some(own) = layer.tileset.filter(|&own| own != patterns.tileset)
            {
                needs.arts.extend(patterns.tiles(definitions.tileset(own)).map(Art::Tile));
            }
            // A plain sheet is one need, however many of its tiles are placed.
            let mut settled = 0..0;
            layer.tiles.for_each_number(|number| {
                if needs.place(number) && !settled.contains(&number.0) {
                    settled = needs.draw_tile(number, definitions, &|| place.clone());
                }
            });
            for entity in &layer.entities {
                let EntityDef { name, fields, .. } = definitions.entity(entity.definition);
                needs.add_nulls(Some(entity.definition), fields, &entity.fields);
                let place = || entity_place(&place, name, entity.position);
                needs.add_fields(&entity.fields, place);
                entity.art.iter().for_each(|art| needs.draw(art, definitions, place));
            }
        }
        needs.finish()
    }

    pub(crate) fn of_project(definitions: &Definitions, worlds: &[World], file: &Place) -> Self {
        let mut needs = Gathered::default();
        for tileset in &definitions.tilesets {
            needs.add_fields(&tileset.fields, || tileset.place.clone());
            for (id, tile) in &tileset.tiles {
                needs.add_fields(&tile.fields, || tileset.place.at(format_args!("tile {id}")));
            }
        }
        for world in worlds {
            needs.add_fields(&world.fields, || file.named("world", &world.name));
        }
        for entity in &definitions.entities {
            needs.arts.extend(entity.tile.map(Art::Rect));
            let place = || file.named("the component of entity", &entity.name);
            needs.files.extend(entity.component.clone().map(|path| (path, place())));
        }
        let frames = definitions.sprites.iter().flat_map(|sheet| &sheet.frames);
        needs.arts.extend(frames.filter_map(|frame| Some(frame.picture.as_ref()?.0.clone())));
        let icons = definitions.enums.iter().flat_map(|listed| &listed.values);
        needs.arts.extend(icons.filter_map(|value| value.tile).map(Art::Rect));
        needs.finish()
    }
}

impl Gathered {
    fn finish(self) -> Needs {
        let Self { is_placed, mut tiles, pictures, arts, drawn, references, files, nulls } = self;
        // Where many of the numbers are placed, reading the marks is quicker than sorting.
        if is_placed.len() < 16 * tiles.len() {
            tiles.clear();
            tiles.extend(
                (0..).map(TileNumber).zip(is_placed).filter_map(|(own, is)| is.then_some(own)),
            );
        } else {
            tiles.sort_unstable();
        }
        Needs {
            tiles,
            pictures: Vec::from_iter(pictures),
            arts: Vec::from_iter(arts),
            drawn: Vec::from_iter(drawn),
            references: Vec::from_iter(references),
            files: Vec::from_iter(files),
            nulls: Vec::from_iter(nulls),
        }
    }

    /// Notes a placed tile, and says whether it is the first of its number.
    #[inline]
    fn place(&mut self, number: TileNumber) -> bool {
        let at = number.0 as usize;
        if self.is_placed.get(at) == Some(&true) {
            return false;
        }
        self.is_placed.resize(self.is_placed.len().max(at + 1), false);
        self.is_placed[at] = true;
        self.tiles.push(number);
        true
    }

    fn draw(&mut self, art: &Art, definitions: &Definitions, place: impl Fn() -> Place) {
        if self.pictures.contains(art) {
            return;
        }
        self.pictures.insert(art.clone());
        let drawn = match art {
            Art::Flat => return,
            Art::Tile(number) => {
                self.place(*number);
                self.draw_tile(*number, definitions, &place);
                return;
            }
            Art::Image(image) => Drawn::Image(image.clone()),
            Art::Rect(rect) => sheet_of(rect.tileset, definitions),
        };
        self.arts.insert(art.clone());
        self.drawn.entry(drawn).or_insert_with(place);
    }

    /// Returns the tile numbers that now need nothing more.
    fn draw_tile(
        &mut self,
        number: TileNumber,
        definitions: &Definitions,
        place: &dyn Fn() -> Place,
    ) -> std::ops::Range<u32> {
        let (tileset_id, id) = definitions.tile(number);
        let tileset = definitions.tileset(tileset_id);
        let frames = tileset.tiles.get(&id).into_iter().flat_map(|tile| &tile.frames);
        for id in frames.map(|&(id, _)| id).chain([id]) {
            let drawn = match tileset.picture(id) {
                // Pixels that a front end made cannot be missing.
                Some((ImageSource::Made { .. }, _)) => continue,
                None if !tileset.has_tile(id) => continue,
                Some((image, _)) => Drawn::Image(image.clone()),
                None => Drawn::Blank(tileset_id.0),
            };
            self.drawn.entry(drawn).or_insert_with(place);
        }
        match tileset.sheet.as_ref().filter(|_| tileset.has_tile(id)) {
            Some(_) => tileset.first_number.0..tileset.first_number.0 + tileset.tile_count,
            None => number.0..number.0 + 1,
        }
    }

    fn add_nulls(&mut self, owner: Option<EntityDefId>, defs: &[FieldDef], fields: &[Field]) {
        for (place, def) in defs.iter().enumerate() {
            let is_null = match fields.iter().find(|field| field.name == def.name) {
                Some(field) if field.type_name != def.type_name => true,
                Some(field) => field.value.has_null(),
                None => true,
            };
            self.nulls.extend(is_null.then_some((owner, place)));
        }
    }

    fn add_fields(&mut self, fields: &[Field], owner: impl Fn() -> Place) {
        for field in fields {
            let place = || owner().named("field", &field.name);
            field.value.walk(0, &mut |value, _| match value {
                Value::Tile(rect) => drop(self.arts.insert(Art::Rect(*rect))),
                Value::Entity(id) => drop(self.references.entry(id.clone()).or_insert_with(place)),
                Value::File(path) => drop(self.files.entry(path.clone()).or_insert_with(place)),
                _ => {}
            });
        }
    }
}

fn sheet_of(tileset: TilesetId, definitions: &Definitions) -> Drawn {
    let image = definitions.tileset(tileset).sheet.as_ref().and_then(|sheet| sheet.image.clone());
    image.map_or(Drawn::Blank(tileset.0), Drawn::Image)
}
