//! The sections that let a game pick tiles as the editor does.

use levelpack::format::Span;
use levelpack::format::rules::{
    ENDS_CHOICE, MaskSection, PatternSection, SeedSection, StoredMasks, StoredMaterial,
    StoredPatterns, StoredRule, StoredSeed, StoredTerrainColor, StoredTerrainSet, StoredValueSet,
    TerrainSection,
};

use super::pool::Pool;
use super::segment::SegmentWriter;
use crate::model::rules::{Pattern, PatternSeed, Rules};
use crate::model::{BACKGROUND_LAYERS, Definitions, Layer};

pub(super) fn write<'a>(
    definitions: &'a Definitions,
    pool: &mut Pool<'a>,
    writer: &mut SegmentWriter,
) {
    write_patterns(definitions, pool, writer);
    write_masks(definitions, writer);
    write_terrain(definitions, pool, writer);
}

pub(super) fn write_seeds(layers: &[Layer], writer: &mut SegmentWriter) {
    let (mut seeds, mut groups) = (Vec::new(), Vec::new());
    for (own, layer) in layers.iter().map(|layer| &layer.pattern_seed).zip(BACKGROUND_LAYERS..) {
        if *own != PatternSeed::default() {
            let groups = append(&mut groups, own.groups.iter().map(|&applies| u8::from(applies)));
            seeds.push(StoredSeed { layer, seed: own.seed, groups });
        }
    }
    writer.add(&SeedSection { layers: &seeds, groups: &groups });
}

fn append<T>(table: &mut Vec<T>, rows: impl IntoIterator<Item = T>) -> Span {
    let start = table.len();
    table.extend(rows);
    Span::since(start, table)
}

fn write_patterns<'a>(
    definitions: &'a Definitions,
    pool: &mut Pool<'a>,
    writer: &mut SegmentWriter,
) {
    let (mut layers, mut rules, mut tests, mut tiles) = (vec![], vec![], vec![], vec![]);
    let (mut value_sets, mut values, mut groups) = (vec![], vec![], vec![]);
    for (layer, definition) in definitions.layers.iter().zip(0..) {
        let Some(Rules::Patterns(own)) = &layer.rules else { continue };
        let stored_rules = own.rules.iter().map(|rule| StoredRule {
            tests: append(&mut tests, rule.tests.iter().copied()),
            tiles: append(&mut tiles, marked_tiles(rule)),
            ..rule.terms
        });
        let stored_sets = own.value_sets.iter().map(|set| StoredValueSet {
            listed: append(&mut values, set.listed.iter().copied()),
            is_inverted: set.is_inverted.into(),
        });
        layers.push(StoredPatterns {
            definition,
            source: pool.text(&own.source),
            killer: pool.text(own.killer.as_deref().unwrap_or_default()),
            tileset: own.tileset.0,
            tile_pivot: own.tile_pivot,
            rules: append(&mut rules, stored_rules),
            value_sets: append(&mut value_sets, stored_sets),
            groups: append(&mut groups, own.groups.iter().map(|&applies| u8::from(applies))),
        });
    }
    let may_cover = rules.iter().any(|rule| rule.may_cover != 0);
    writer.add(&PatternSection {
        layers: &layers,
        rules: &rules,
        tests: &tests,
        tiles: &tiles,
        value_sets: &value_sets,
        values: &values,
        groups: &groups,
        opaque_tiles: &if may_cover { opaque_bits(definitions) } else { Vec::new() },
    });
}

fn marked_tiles(rule: &Pattern) -> impl Iterator<Item = u32> {
    rule.choices.iter().flat_map(|ids| {
        ids.iter()
            .zip(1..)
            .map(|(&id, count)| if count == ids.len() { id | ENDS_CHOICE } else { id })
    })
}

fn opaque_bits(definitions: &Definitions) -> Vec<u8> {
    let mut bits = Vec::new();
    for tileset in &definitions.tilesets {
        let opaque = tileset.opaque_tiles.iter().zip(0..).filter(|(is_opaque, _)| **is_opaque);
        for number in opaque.filter_map(|(_, id)| tileset.number(id)).map(|own| own.0 as usize) {
            bits.resize(number / 8 + 1, 0);
            bits[number / 8] |= 1 << (number % 8);
        }
    }
    bits
}

fn write_masks(definitions: &Definitions, writer: &mut SegmentWriter) {
    let (mut layers, mut materials, mut shapes, mut tile_of_mask) =
        (vec![], vec![], vec![], vec![]);
    for (layer, definition) in definitions.layers.iter().zip(0..) {
        let Some(Rules::Masks(own)) = &layer.rules else { continue };
        let stored = own.materials.iter().map(|material| StoredMaterial {
            first_tile: definitions.tileset(material.tileset).first_number.0,
            value: material.value,
            is_special: material.is_special.into(),
        });
        let own_materials = append(&mut materials, stored);
        materials[own_materials.start as usize..].sort_by_key(|material| material.first_tile);
        if !tile_of_mask.ends_with(own.tile_of_mask) {
            tile_of_mask.extend(own.tile_of_mask);
        }
        layers.push(StoredMasks {
            definition,
            materials: own_materials,
            shapes: append(&mut shapes, own.shapes.iter().copied()),
            tile_of_mask: Span::since(tile_of_mask.len() - own.tile_of_mask.len(), &tile_of_mask),
        });
    }
    writer.add(&MaskSection {
        layers: &layers,
        materials: &materials,
        shapes: &shapes,
        tile_of_mask: &tile_of_mask,
    });
}

fn write_terrain<'a>(
    definitions: &'a Definitions,
    pool: &mut Pool<'a>,
    writer: &mut SegmentWriter,
) {
    let (mut sets, mut colors, mut tiles) = (vec![], vec![], vec![]);
    for (owner, tileset) in definitions.tilesets.iter().zip(0..) {
        for set in &owner.terrains {
            let named = set
                .colors
                .iter()
                .map(|own| StoredTerrainColor { name: pool.text(&own.name), color: own.color });
            sets.push(StoredTerrainSet {
                tileset,
                kind: set.kind as u16,
                orientations: set.orientations,
                prefers_upright: set.prefers_upright.into(),
                colors: append(&mut colors, named),
                tiles: append(
                    &mut tiles,
                    set.tiles.iter().copied().filter(|tile| owner.has_tile(tile.id)),
                ),
            });
        }
    }
    writer.add(&TerrainSection { sets: &sets, colors: &colors, tiles: &tiles });
}
