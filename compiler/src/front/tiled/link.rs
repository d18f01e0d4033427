//! Gives the maps of a pack one set of definitions, and renumbers each to use it.
//!
//! Tilesets and layers are in the order in which the maps first use them, and entity types by name.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use levelpack::{ClassUse, Rect, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::lower::{LoweredMap, UNCLASSED};
use super::outline::{LayerOutline, TilesetOutline};
use super::survey::Survey;
use super::tileset::LoadedTileset;
use super::types::{Types, Usage};
use crate::diagnostic::Diagnostic;
use crate::model::{
    Art, CollisionRule, Definitions, EntityDef, EntityDefId, LayerDefId, Level, TileNumber,
    as_bytes,
};

/// Puts a map's level in its world, and takes its own numbers to the pack's.
#[derive(Serialize)]
pub(super) struct Placement {
    world: usize,
    #[serde(with = "as_bytes")]
    rect: Rect,
    /// The first number of each tileset in the map and in the pack, sorted by the former.
    tilesets: Vec<[u32; 2]>,
    entity_types: Vec<EntityDefId>,
    layers: Vec<LayerDefId>,
    layer_orders: Vec<u32>,
}

pub(super) fn link(
    maps: &[&LoweredMap],
    types: &Types,
) -> Result<(Definitions, Vec<Placement>), Diagnostic> {
    let classes = super::classes::define(types, survey(maps));
    let declared = classes.iter().filter(|class| class.used_for == ClassUse::Entity);
    let placed = maps.iter().flat_map(|map| &map.outline.entity_types);
    let mut names = BTreeSet::new();
    names.extend(placed.chain(declared.map(|class| &class.name)));
    let names: Vec<String> = names.into_iter().cloned().collect();
    let mut definitions =
        Definitions { enums: types.enum_definitions(), classes, ..Definitions::default() };
    let define = |name: String| {
        let mut def = EntityDef { is_classless: name == UNCLASSED, ..EntityDef::named(&name) };
        def.color =
            types.class(&name, Usage::Object).and_then(|class| class.color).unwrap_or(def.color);
        (name, definitions.add_entity(def))
    };
    let entity_ids: BTreeMap<_, _> = names.into_iter().map(define).collect();

    let mut lost_ends = FxHashMap::<u64, u32>::default();
    for (used, loaded) in maps.iter().flat_map(|map| tilesets_of(map)) {
        let end = lost_ends.entry(loaded.content.likeness).or_default();
        *end = used.lost_end.max(*end);
    }
    let (mut first_numbers, mut layer_ids) = (FxHashMap::default(), FxHashMap::default());
    let mut placements = Vec::with_capacity(maps.len());
    for map in maps {
        let layers = map.outline.layers.iter().map(|layer| {
            let id = layer_ids.entry((&layer.name, layer.content));
            let id = *id.or_insert_with(|| definitions.add_layer(layer.definition()));
            let rule = &mut definitions.layers[id.0 as usize].collision;
            *rule = rule.take().or_else(|| editor_shapes(layer));
            id
        });
        let layers = layers.collect();
        let tilesets = tilesets_of(map).map(|(used, loaded)| {
            let lost_end = lost_ends[&loaded.content.likeness];
            Ok([
                used.first_number,
                first_number(loaded, lost_end, &mut first_numbers, &mut definitions)?,
            ])
        });
        placements.push(Placement {
            world: map.world,
            rect: map.outline.rect,
            tilesets: tilesets.collect::<Result<_, Diagnostic>>()?,
            entity_types: map.outline.entity_types.iter().map(|name| entity_ids[name]).collect(),
            layers,
            layer_orders: Vec::new(),
        });
    }
    let layers =
        std::iter::zip(maps, &placements).map(|(map, own)| (&*map.outline.layers, &*own.layers));
    let orders = super::order::assign(layers);
    placements.iter_mut().zip(orders).for_each(|(own, orders)| own.layer_orders = orders);
    Ok((definitions, placements))
}

fn tilesets_of(map: &LoweredMap) -> impl Iterator<Item = (&TilesetOutline, &LoadedTileset)> {
    map.outline.tilesets.iter().zip(map.tilesets.iter().map(|loaded| &**loaded))
}

/// What collides with no setting. A layer with parallax is not where its shapes would be.
fn editor_shapes(layer: &LayerOutline) -> Option<CollisionRule> {
    let collides = layer.has_shapes && layer.parallax_factor == Vec2::ZERO;
    collides.then(|| CollisionRule { with_parallax: false, ..CollisionRule::default() })
}

fn survey(maps: &[&LoweredMap]) -> Survey {
    let (mut all, mut seen) = (Survey::default(), FxHashSet::default());
    let tilesets = maps.iter().flat_map(|map| &map.tilesets);
    let tilesets = tilesets.filter(|loaded| seen.insert(loaded.content.likeness));
    tilesets.for_each(|loaded| all.merge(&loaded.survey));
    maps.iter().for_each(|map| all.merge(&map.outline.survey));
    all
}

/// Adds a tileset to the definitions, unless it or its equal is there.
fn first_number(
    loaded: &LoadedTileset,
    lost_end: u32,
    known: &mut FxHashMap<u64, u32>,
    definitions: &mut Definitions,
) -> Result<u32, Diagnostic> {
    match known.entry(loaded.content.likeness) {
        Entry::Occupied(known) => Ok(*known.get()),
        Entry::Vacant(vacant) => {
            let mut tileset = loaded.content.model(lost_end);
            (tileset.uid, tileset.place) =
                (definitions.tilesets.len() as i32, loaded.place.clone());
            let (id, excess) = definitions.add_tileset(tileset);
            excess.map_or(Ok(*vacant.insert(definitions.tileset(id).first_number.0)), Err)
        }
    }
}

impl Placement {
    pub(super) fn apply(&self, mut level: Level) -> Level {
        (level.head.world, level.head.rect) = (self.world, self.rect);
        let moves_tiles = self.tilesets.iter().any(|[own, shared]| own != shared);
        for (place, layer) in level.layers.iter_mut().enumerate() {
            (layer.definition, layer.order) = (self.layers[place], Some(self.layer_orders[place]));
            if moves_tiles {
                layer.tiles.renumber(|number| self.renumber(number));
            }
            for entity in &mut layer.entities {
                entity.definition = self.entity_types[entity.definition.0 as usize];
                if let Some(Art::Tile(number)) = &mut entity.art {
                    self.renumber(number);
                }
            }
        }
        level
    }

    fn renumber(&self, number: &mut TileNumber) {
        let [own, shared] =
            self.tilesets[self.tilesets.partition_point(|&[own, _]| own <= number.0) - 1];
        number.0 = number.0 - own + shared;
    }
}
