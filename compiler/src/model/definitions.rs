//! What all the levels of a project share.

use std::collections::BTreeMap;

use levelpack::{
    ClassUse, Color, LayerKind, Make, MarkerShape, TileFit, TileRect, TilesetId, Vec2,
};
use serde::{Deserialize, Serialize};

use super::{CollisionRule, TileInfo, TileNumber, Tileset, as_bytes};
use crate::diagnostic::Diagnostic;
use crate::files::SourcePath;
use crate::{hash, limits};

/// Every layer and entity has a definition here. Where the editor has none, the front end makes
/// one for each name that it meets.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Definitions {
    /// Whether the editor declares the layers and entity types. If not, they come and go with the
    /// content, and a running game must not depend on them.
    pub(crate) are_declared: bool,
    pub(crate) tilesets: Vec<Tileset>,
    pub(crate) layers: Vec<LayerDef>,
    pub(crate) entities: Vec<EntityDef>,
    pub(crate) enums: Vec<EnumDef>,
    pub(crate) level_fields: Vec<FieldDef>,
    /// Sorted by use, and then by name. No level depends on them.
    #[serde(skip)]
    pub(crate) classes: Vec<ClassDef>,
    /// From the settings, and sorted by name. No level depends on them.
    #[serde(skip)]
    pub(crate) sprites: Vec<super::SpriteSheet>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub(crate) struct LayerDefId(pub(crate) u32);

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub(crate) struct EntityDefId(pub(crate) u32);

impl Definitions {
    /// Gives a tileset its tile numbers. One past the limit is added with no tiles.
    pub(crate) fn add_tileset(&mut self, mut tileset: Tileset) -> (TilesetId, Option<Diagnostic>) {
        // A lost tile's frames may show further lost tiles.
        let mut checked = 0;
        while checked < tileset.tile_count {
            let unchecked = tileset.tiles.range(checked..tileset.tile_count);
            let frames = unchecked.flat_map(|(_, tile)| &tile.frames);
            let end = frames.map(|&(frame, _)| frame.saturating_add(1)).max();
            checked = tileset.tile_count;
            tileset.keep_lost_tiles(end.unwrap_or(0));
        }

        let first = self.tilesets.last().map_or(0, |last| last.first_number.0 + last.tile_count);
        let total = u64::from(first) + u64::from(tileset.tile_count);
        let excess = limits::TILES_DEFINED.check(total, &tileset.place).err();
        if excess.is_some() {
            (tileset.tile_count, tileset.lost_count) = (0, 0);
        }
        tileset.tiles.retain(|&id, _| id < tileset.tile_count);
        // A frame that is past the limit shows another tile, which is as blank.
        for (frame, _) in tileset.tiles.values_mut().flat_map(|tile| &mut tile.frames) {
            *frame = (tileset.tile_count - 1).min(*frame);
        }
        self.tilesets.push(Tileset { first_number: TileNumber(first), ..tileset });
        (TilesetId(self.tilesets.len() as u32 - 1), excess)
    }

    pub(crate) fn tileset(&self, id: TilesetId) -> &Tileset {
        &self.tilesets[id.0 as usize]
    }

    /// The tileset that has a tile, and the tile's id there.
    pub(crate) fn tile(&self, number: TileNumber) -> (TilesetId, u32) {
        let place = self.tilesets.partition_point(|tileset| tileset.first_number <= number) - 1;
        (TilesetId(place as u32), number.0 - self.tilesets[place].first_number.0)
    }

    pub(crate) fn tile_info(&self, number: TileNumber) -> Option<&TileInfo> {
        let (tileset, id) = self.tile(number);
        self.tileset(tileset).tiles.get(&id)
    }

    /// The tiles that a tile's animation shows.
    pub(crate) fn frames(&self, number: TileNumber) -> impl Iterator<Item = TileNumber> {
        let (tileset, id) = self.tile(number);
        let tileset = self.tileset(tileset);
        let frames = tileset.tiles.get(&id).into_iter().flat_map(|tile| &tile.frames);
        frames.filter_map(|&(frame, _)| tileset.number(frame))
    }

    /// The size of a tile's picture, or of its tileset's tiles if it has none.
    pub(crate) fn picture_size(&self, number: TileNumber) -> Vec2 {
        let (tileset, id) = self.tile(number);
        let tileset = self.tileset(tileset);
        let size =
            tileset.picture(id).map_or(tileset.tile_size, |(_, rect)| [rect.width, rect.height]);
        size.map(f32::from).into()
    }

    pub(crate) fn layer(&self, id: LayerDefId) -> &LayerDef {
        &self.layers[id.0 as usize]
    }

    pub(crate) fn entity(&self, id: EntityDefId) -> &EntityDef {
        &self.entities[id.0 as usize]
    }

    pub(crate) fn class(&self, name: &str, used_for: ClassUse) -> Option<&ClassDef> {
        let order =
            |class: &ClassDef| (class.used_for as u32, &*class.name).cmp(&(used_for as u32, name));
        self.classes.binary_search_by(order).ok().map(|place| &self.classes[place])
    }

    pub(crate) fn add_layer(&mut self, layer: LayerDef) -> LayerDefId {
        self.layers.push(layer);
        LayerDefId(self.layers.len() as u32 - 1)
    }

    pub(crate) fn add_entity(&mut self, entity: EntityDef) -> EntityDefId {
        self.entities.push(entity);
        EntityDefId(self.entities.len() as u32 - 1)
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct LayerDef {
    pub(crate) name: String,
    pub(crate) uid: i32,
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) kind: LayerKind,
    #[serde(with = "as_bytes")]
    pub(crate) cell_size: Vec2,
    #[serde(with = "as_bytes")]
    pub(crate) parallax_factor: Vec2,
    pub(crate) parallax_scales: bool,
    pub(crate) values: Vec<GridValue>,
    /// Whether a cell holds the bitwise or of several values.
    pub(crate) values_are_flags: bool,
    pub(crate) collision: Option<CollisionRule>,
    pub(crate) rules: Option<super::rules::Rules>,
    /// Whether the settings drop its picture.
    pub(crate) undrawn: bool,
    /// Whether it is drawn in the order of feet, if the settings say.
    pub(crate) y_sort: Option<bool>,
    /// The tiles that are parts of tall things, each with the entry of `tall` that picks it. Only
    /// tiles of the same entry can be parts of one thing.
    pub(crate) tall: BTreeMap<TileNumber, usize>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct GridValue {
    pub(crate) value: u32,
    /// Empty if it has none.
    pub(crate) name: String,
    #[serde(with = "as_bytes")]
    pub(crate) color: Color,
}

#[derive(Debug, Serialize)]
pub(crate) struct EntityDef {
    pub(crate) name: String,
    pub(crate) uid: i32,
    #[serde(with = "as_bytes")]
    pub(crate) size: Vec2,
    #[serde(with = "as_bytes")]
    pub(crate) pivot: Vec2,
    #[serde(with = "as_bytes")]
    pub(crate) color: Color,
    pub(crate) tags: Vec<String>,
    /// The fields that every entity of the type is sure to have. Generated code has a method for each.
    pub(crate) fields: Vec<FieldDef>,
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) tile: Option<TileRect>,
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) tile_fit: TileFit,
    pub(crate) tile_opacity: f32,
    pub(crate) nine_slice: [u16; 4],
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) marker: MarkerShape,
    pub(crate) hollow: bool,
    pub(crate) fill_opacity: f32,
    pub(crate) line_opacity: f32,
    /// Whether it stands for all the objects that have no type in the editor.
    pub(crate) is_classless: bool,
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) make: Make,
    pub(crate) component: Option<SourcePath>,
    pub(crate) script: String,
    pub(crate) no_script: bool,
}

impl EntityDef {
    pub(crate) fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            uid: 0,
            size: Vec2::ZERO,
            pivot: Vec2::ZERO,
            color: Color::WHITE,
            tags: Vec::new(),
            fields: Vec::new(),
            tile: None,
            tile_fit: TileFit::Stretch,
            tile_opacity: 1.0,
            nine_slice: [0; 4],
            marker: MarkerShape::Rectangle,
            hollow: false,
            fill_opacity: 0.25,
            line_opacity: 1.0,
            is_classless: false,
            make: Make::Auto,
            component: None,
            script: String::new(),
            no_script: false,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FieldDef {
    pub(crate) name: String,
    /// The editor's own name for the type.
    pub(crate) type_name: String,
    /// `None` for a type that this version does not know.
    pub(crate) element: Option<FieldType>,
    pub(crate) is_array: bool,
    /// In an array, whether its elements may be null.
    pub(crate) nullable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum FieldType {
    Bool,
    Int,
    Float,
    String,
    File,
    Color,
    Point,
    Tile,
    Entity,
    /// By the enum's name.
    Enum(String),
    /// A struct, by the name of its class.
    Class(String),
    /// The items of a list that has several types of item, or no items.
    Any,
}

/// The fields that things of one class share. A class for levels with no name describes the levels
/// that have no class.
#[derive(Debug)]
pub(crate) struct ClassDef {
    pub(crate) name: String,
    pub(crate) used_for: ClassUse,
    /// Whether the editor declares the class. If not, its members are just the fields that its
    /// things happen to have, and the pack does not list it.
    pub(crate) is_declared: bool,
    pub(crate) members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub(crate) def: FieldDef,
    /// The editor's name for the type of a list's items. Empty if there are none.
    pub(crate) item_type: String,
    /// Whether something of the class lacks it, or has it null or of another type.
    pub(crate) is_ever_null: bool,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct EnumDef {
    pub(crate) name: String,
    pub(crate) uid: i32,
    pub(crate) values: Vec<EnumValue>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct EnumValue {
    pub(crate) name: String,
    #[serde(with = "as_bytes")]
    pub(crate) color: Color,
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) tile: Option<TileRect>,
}
