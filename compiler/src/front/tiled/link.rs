//! Gives the maps of a pack one set of definitions, and renumbers each to use it.
//!
//! Tilesets and layers are in the order in which the maps first use them, and entity types by name.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use levelpack::ClassUse;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lower::{LoweredMap, UNCLASSED, UsedTileset};
use super::survey::Survey;
use super::types::{Types, Usage};
use crate::diagnostic::Diagnostic;
use crate::model::{Art, Definitions, EntityDef, EntityDefId, Level, TileNumber};
use crate::parallel;

/// Takes a map's own numbers to the pack's.
struct Renumbering {
    /// The first number of each tileset in the map and in the pack, sorted by the former.
    tilesets: Vec<[u32; 2]>,
    entity_types: Vec<EntityDefId>,
}

pub(super) fn link(
    maps: Vec<LoweredMap>,
    types: &Types,
) -> Result<(Definitions, Vec<Level>), Diagnostic> {
    let classes = super::classes::define(types, survey(&maps));
    let declared = classes.iter().filter(|class| class.used_for == ClassUse::Entity);
    let placed = maps.iter().flat_map(|map| map.entity_types.keys());
    let names: BTreeSet<&String> = placed.chain(declared.map(|class| &class.name)).collect();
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
    for used in maps.iter().flat_map(|map| &map.tilesets) {
        let end = lost_ends.entry(used.loaded.content.likeness).or_default();
        *end = used.lost_end().max(*end);
    }
    let (mut first_numbers, mut layer_ids) = (FxHashMap::default(), FxHashMap::default());
    let mut levels = Vec::with_capacity(maps.len());
    for LoweredMap { mut level, tilesets, layers, entity_types, .. } in maps {
        for (layer, mut def) in level.layers.iter_mut().zip(layers) {
            let collision = def.collision.take();
            let id = layer_ids.entry((def.name.clone(), def.kind as u32));
            layer.definition = *id.or_insert_with(|| definitions.add_layer(def));
            let shared = &mut definitions.layers[layer.definition.0 as usize].collision;
            *shared = shared.take().or(collision);
        }
        let firsts = |used: &UsedTileset| {
            let lost_end = lost_ends[&used.loaded.content.likeness];
            Ok([
                used.first_number,
                first_number(used, lost_end, &mut first_numbers, &mut definitions)?,
            ])
        };
        let tilesets = tilesets.iter().map(firsts).collect::<Result<_, Diagnostic>>()?;
        let mut ids = vec![EntityDefId::default(); entity_types.len()];
        entity_types.iter().for_each(|(name, own)| ids[own.0 as usize] = entity_ids[name]);
        levels.push((level, Renumbering { tilesets, entity_types: ids }));
    }
    super::order::assign(&mut Vec::from_iter(levels.iter_mut().map(|(level, _)| level)));
    let levels = parallel::map(levels, |(level, renumbering)| renumbering.apply(level));
    Ok((definitions, levels))
}

fn survey(maps: &[LoweredMap]) -> Survey {
    let (mut all, mut seen) = (Survey::default(), FxHashSet::default());
    let tilesets = maps.iter().flat_map(|map| &map.tilesets).map(|used| &used.loaded);
    let tilesets = tilesets.filter(|loaded| seen.insert(loaded.content.likeness));
    tilesets.for_each(|loaded| all.merge(&loaded.survey));
    maps.iter().for_each(|map| all.merge(&map.survey));
    all
}

/// Adds a tileset to the definitions, unless it or its equal is there.
fn first_number(
    used: &UsedTileset,
    lost_end: u32,
    known: &mut FxHashMap<u64, u32>,
    definitions: &mut Definitions,
) -> Result<u32, Diagnostic> {
    match known.entry(used.loaded.content.likeness) {
        Entry::Occupied(known) => Ok(*known.get()),
        Entry::Vacant(vacant) => {
            let mut tileset = used.loaded.content.model(lost_end);
            (tileset.uid, tileset.place) =
                (definitions.tilesets.len() as i32, used.loaded.place.clone());
            let (id, excess) = definitions.add_tileset(tileset);
            excess.map_or(Ok(*vacant.insert(definitions.tileset(id).first_number.0)), Err)
        }
    }
}

impl Renumbering {
    fn apply(&self, mut level: Level) -> Level {
        let moves_tiles = self.tilesets.iter().any(|[own, shared]| own != shared);
        for layer in &mut level.layers {
            if moves_tiles {
                layer.tiles.iter_mut().for_each(|tile| self.renumber(&mut tile.number));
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
