//! Finds what a level's layers hold that the collision settings could pick. That checks the
//! settings' names, and gives the hints about missing collision.

use std::collections::BTreeSet;

use levelpack::{LayerKind, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Group;
use crate::model::{
    Art, BACKGROUND_LAYERS, Definitions, Layer, LayerDefId, Level, Marks, Selector, TileNumber,
    Value,
};
use crate::passes::tile_index::TileIndex;

/// Parts of the names by which authors mark what collides.
const TELLING: [&str; 10] = [
    "collid",
    "collis",
    "solid",
    "wall",
    "obstacle",
    "blocked",
    "impassable",
    "oneway",
    "one_way",
    "ladder",
];

/// The marks of the tiles that look as if they were meant to collide, and that no list has.
pub(crate) struct TellingTiles(FxHashMap<TileNumber, Vec<String>>);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Survey {
    /// A text for each entry in a rule's `sought`. It is the entry itself if an object matches it,
    /// and otherwise the most similar mark.
    pub(crate) sought: Vec<(LayerDefId, String)>,
    /// What could collide and does not. Each has its layer and its mark, or no mark if it is the
    /// whole layer.
    pub(crate) unused: BTreeSet<(LayerDefId, Option<String>)>,
}

impl TellingTiles {
    pub(crate) fn new(definitions: &Definitions) -> Self {
        let tiles = definitions.tilesets.iter().flat_map(|tileset| {
            tileset.tiles.iter().filter_map(|(&id, info)| Some((tileset.number(id)?, info)))
        });
        // A tile with shapes of its own collides already.
        let marked = tiles.filter(|(_, info)| info.colliders.is_empty()).map(|(number, _)| {
            (number, telling(&Marks::of_tile(number, definitions), definitions, &mut is_telling))
        });
        Self(marked.filter(|(_, marks)| !marks.is_empty()).collect())
    }
}

impl Survey {
    pub(crate) fn new(
        level: &Level,
        groups: &[Group],
        tiles: &TellingTiles,
        index: &TileIndex,
        definitions: &Definitions,
    ) -> Self {
        let mut survey = Self::default();
        let grid_collides = has_colliding_grid(level, definitions);
        for (row, layer) in (BACKGROUND_LAYERS..).zip(&level.layers) {
            let (id, def) = (layer.definition, definitions.layer(layer.definition));
            let sought = def.collision.iter().flat_map(|rule| &rule.sought);
            survey
                .sought
                .extend(sought.filter_map(|text| Some((id, nearest(text, layer, definitions)?))));
            if def.collision.as_ref().is_some_and(|rule| rule.is_chosen)
                || def.kind == LayerKind::Grid
            {
                continue;
            }
            let own = || groups.iter().filter(|group| group.site.layer == row);
            let mut marks = tiles.marks_in(layer);
            marks.extend(own().filter(|group| !group.is_listed).map(|group| group.name.clone()));
            marks.extend(marks_of_objects(layer, index, definitions));
            // Tiles that rules place only decorate a grid, and that grid gets its own hint. Beside a
            // grid that collides, tiles called "Walls" are scenery too.
            let is_scenery =
                def.kind == LayerKind::AutoTiles || (def.kind == LayerKind::Tiles && grid_collides);
            let is_named = !is_scenery
                && layer.tiles.len() + layer.entities.len() > 0
                && is_telling(&def.name);
            if own().next().is_none()
                && marks.is_empty()
                && (is_named || has_idle_shapes(layer, index))
            {
                survey.unused.insert((id, None));
            }
            survey.unused.extend(marks.into_iter().map(|mark| (id, Some(mark))));
        }
        survey
    }
}

impl TellingTiles {
    fn marks_in(&self, layer: &Layer) -> BTreeSet<String> {
        let numbers = if self.0.is_empty() { <_>::default() } else { numbers_in(layer) };
        numbers.iter().filter_map(|number| self.0.get(number)).flatten().cloned().collect()
    }
}

/// Every mark that something in a layer has.
pub(crate) fn marks_in(layer: &Layer, definitions: &Definitions) -> BTreeSet<String> {
    let of_objects = layer.entities.iter().filter_map(|entity| match entity.art {
        Some(Art::Tile(number)) => Some(number),
        _ => None,
    });
    let mut numbers = numbers_in(layer);
    numbers.extend(of_objects);
    let tiles =
        numbers.iter().filter_map(|&number| definitions.tile_info(number)).flat_map(Marks::within);
    let objects = layer.entities.iter().map(|entity| Marks::of_entity(entity, definitions));
    tiles.chain(objects).flat_map(|marks| marks.spellings()).collect()
}

fn numbers_in(layer: &Layer) -> FxHashSet<TileNumber> {
    let (mut numbers, mut last) = (FxHashSet::default(), None);
    layer.tiles.for_each_number(|number| {
        if last.replace(number) != Some(number) {
            numbers.insert(number);
        }
    });
    numbers
}

fn marks_of_objects(
    layer: &Layer,
    index: &TileIndex,
    definitions: &Definitions,
) -> BTreeSet<String> {
    // Objects repeat their names, so each is searched once.
    let mut known = FxHashMap::default();
    let mut is_telling = |name| *known.entry(name).or_insert_with(|| is_telling(name));
    let mut found = BTreeSet::new();
    for entity in &layer.entities {
        let has_shapes = matches!(entity.art, Some(Art::Tile(number)) if index.has_shapes(number));
        if !has_shapes && layer.colliders.is_empty() {
            found.extend(telling(
                &Marks::of_entity(entity, definitions),
                definitions,
                &mut is_telling,
            ));
        }
    }
    found
}

/// The telling names and ticked boxes that no layer's settings list.
fn telling<'a>(
    marks: &Marks<'a>,
    definitions: &Definitions,
    is_telling: &mut impl FnMut(&'a str) -> bool,
) -> Vec<String> {
    let mut found: Vec<String> =
        marks.names.iter().filter(|name| is_telling(name)).map(|&name| name.into()).collect();
    let ticked = marks
        .fields
        .iter()
        .filter(|field| field.value == Value::Bool(true) && is_telling(&field.name));
    found.extend(ticked.map(|field| format!("{}=true", field.name)));
    found.retain(|mark| {
        let (selector, rules) =
            (Selector::of_mark(mark), definitions.layers.iter().flat_map(|own| &own.collision));
        rules.flat_map(|rule| &rule.roles).all(|(listed, _)| *listed != selector)
    });
    found
}

fn is_telling(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    TELLING.iter().any(|part| name.contains(part))
}

fn has_colliding_grid(level: &Level, definitions: &Definitions) -> bool {
    let mut defs = level.layers.iter().map(|layer| definitions.layer(layer.definition));
    defs.any(|def| def.kind == LayerKind::Grid && def.collision.is_some())
}

/// Whether a layer's parallax keeps the shapes of its tiles from colliding.
fn has_idle_shapes(layer: &Layer, index: &TileIndex) -> bool {
    layer.parallax.factor != Vec2::ZERO
        && numbers_in(layer).into_iter().any(|number| index.has_shapes(number))
}

fn nearest(text: &str, layer: &Layer, definitions: &Definitions) -> Option<String> {
    let all = || layer.entities.iter().map(|entity| Marks::of_entity(entity, definitions));
    let selector = Selector::of_mark(text);
    if all().any(|marks| marks.bear_out(&selector)) {
        return Some(text.into());
    }
    let spelled: BTreeSet<String> = all().flat_map(|marks| marks.spellings()).collect();
    crate::diagnostic::nearest(text, spelled.iter().map(|own| &**own)).map(str::to_owned)
}
