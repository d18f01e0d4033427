//! Lowers auto-layer rules. The saved tiles do not depend on them, so a fault here is only a warning.

use levelpack::TilesetId;
use levelpack::format::NONE;
use levelpack::format::rules::{Checker, ENDS_CHOICE, MAX_PATTERN_REACH, StoredRule, StoredTest};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::{json, pair};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::model::rules::{Pattern, PatternSeed, Patterns, Rules, ValueSet};
use crate::model::{LevelHead, Value};

/// In a pattern, this stands for any value but 0. The other multiples of `GROUP_STEP` stand for groups.
const ANYTHING: u32 = 1_000_001;
const GROUP_STEP: u32 = 1000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Group<'a> {
    uid: i64,
    name: String,
    active: bool,
    is_optional: bool,
    required_biome_values: Vec<String>,
    biome_requirement_mode: u8,
    #[serde(borrow)]
    rules: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    uid: i32,
    active: bool,
    size: usize,
    pattern: Vec<i32>,
    out_of_bounds_value: Option<u32>,
    tile_rects_ids: Option<Vec<Vec<u32>>>,
    /// Before 1.5.
    tile_ids: Option<Vec<u32>>,
    tile_mode: Option<TileMode>,
    pivot_x: f32,
    pivot_y: f32,
    alpha: Option<f32>,
    chance: f64,
    break_on_match: bool,
    flip_x: bool,
    flip_y: bool,
    checker: Option<CheckerMode>,
    x_modulo: Option<u16>,
    y_modulo: Option<u16>,
    x_offset: i16,
    y_offset: i16,
    tile_x_offset: i16,
    tile_y_offset: i16,
    tile_random_x_min: i16,
    tile_random_x_max: i16,
    tile_random_y_min: i16,
    tile_random_y_max: i16,
    perlin_active: bool,
    perlin_seed: f64,
    perlin_scale: f32,
    perlin_octaves: f32,
}

#[derive(Deserialize, PartialEq)]
enum TileMode {
    Single,
    Stamp,
}

#[derive(Deserialize)]
enum CheckerMode {
    None,
    Horizontal,
    Vertical,
}

/// What decides which groups of a layer's rules apply in a level.
#[derive(Debug, Serialize)]
pub(super) struct Groups {
    /// The name of a level field.
    biome_field: Option<String>,
    terms: Vec<GroupTerms>,
}

#[derive(Debug, Serialize)]
struct GroupTerms {
    uid: i64,
    is_usual: bool,
    biomes: Vec<String>,
    needs_all_biomes: bool,
}

/// `None` if the layer has no rules that could draw.
pub(super) fn lower(
    layer: &json::LayerDef,
    layers: &[json::LayerDef],
    level_fields: &[json::FieldDef],
    tileset: TilesetId,
    project: &Place,
    problems: &mut Problems,
) -> Option<(Rules, Groups)> {
    let with_uid = |uid: &Json| layers.iter().find(|other| *uid == other.uid);
    let source = match &*layer.kind {
        "IntGrid" => layer,
        "AutoLayer" => with_uid(&layer.auto_source_layer_def_uid)?,
        _ => return None,
    };
    let killer =
        with_uid(&layer.auto_tiles_killed_by_other_layer_uid).filter(|own| own.kind == "Tiles");
    let mut patterns = Patterns {
        source: source.identifier.clone(),
        killer: killer.map(|killer| killer.identifier.clone()),
        tileset,
        tile_pivot: pair(layer.tile_pivot_x, layer.tile_pivot_y),
        groups: Vec::new(),
        value_sets: Vec::new(),
        rules: Vec::new(),
    };
    let place = project.named("layer", &layer.identifier);
    let groups = parse::<Vec<&RawValue>>(layer.auto_rule_groups.as_ref()?);
    let mut terms = Vec::new();
    for group in problems.ok(groups.map_err(|why| unreadable(&place, "its rules", &why)))? {
        let group =
            parse::<Group>(group).map_err(|why| unreadable(&place, "a group of rules", &why));
        let Some(group) = problems.ok(group) else { continue };
        for (rule, number) in group.rules.iter().zip(1..) {
            let added = parse(rule).and_then(|rule| add(rule, source, &mut patterns));
            problems.extend(added.err().map(|why| {
                unreadable(&place.named("group", &group.name), &format!("rule {number}"), &why)
            }));
        }
        let is_usual = group.active && !group.is_optional;
        patterns.groups.push(is_usual);
        terms.push(GroupTerms {
            uid: group.uid,
            is_usual,
            biomes: if group.active { group.required_biome_values } else { Vec::new() },
            needs_all_biomes: group.biome_requirement_mode == 1,
        });
    }
    let is_biome =
        |field: &&json::FieldDef| !field.uid.is_null() && field.uid == layer.biome_field_uid;
    let biome_field = level_fields.iter().find(is_biome).map(|field| field.identifier.clone());
    (!patterns.rules.is_empty())
        .then_some((Rules::Patterns(patterns), Groups { biome_field, terms }))
}

fn parse<'a, T: Deserialize<'a>>(json: &'a RawValue) -> Result<T, String> {
    serde_json::from_str(json.get()).map_err(|error| {
        // The position is within this small part of the file, and would mislead.
        let text = error.to_string();
        text.rsplit_once(" at line ").map_or(&*text, |(why, _)| why).to_owned()
    })
}

fn unreadable(place: &Place, what: &str, why: &str) -> Diagnostic {
    Diagnostic::warning(Code::UnreadableRule, place, format_args!("{what} cannot be read: {why}"))
        .help("the saved tiles are kept, but edits in a game go without it; save the project again in LDtk")
}

/// Adds a rule to the group that is being read.
fn add(rule: Rule, source: &json::LayerDef, patterns: &mut Patterns) -> Result<(), String> {
    let (terms, size) = (rule.terms(patterns.groups.len() as u32), rule.size);
    let mut choices = match (rule.tile_rects_ids, rule.tile_ids.unwrap_or_default()) {
        (Some(choices), _) => choices,
        (None, ids) if terms.is_stamp != 0 => vec![ids],
        (None, ids) => ids.into_iter().map(|id| vec![id]).collect(),
    };
    choices.retain(|ids| !ids.is_empty());
    if !rule.active || choices.is_empty() {
        return Ok(());
    }
    let widest = 2 * usize::from(MAX_PATTERN_REACH) + 1;
    if size > widest || size.is_multiple_of(2) || rule.pattern.len() != size * size {
        return Err(format!("its pattern has {} entries for a size of {size}", rule.pattern.len()));
    } else if terms.period.contains(&0) {
        return Err("a modulo is 0".into());
    } else if let Some(id) = choices.iter().flatten().find(|&id| id & ENDS_CHOICE != 0) {
        return Err(format!("{id} is no tile"));
    }
    let mut tests = Vec::new();
    for (at, &entry) in rule.pattern.iter().enumerate().filter(|(_, entry)| **entry != 0) {
        let (set, sets) = (value_set(entry, source), &mut patterns.value_sets);
        let row = sets.iter().position(|known| *known == set).unwrap_or(sets.len());
        let values = row.try_into().map_err(|_| "the layer's rules name too many values")?;
        sets.extend((row == sets.len()).then_some(set));
        let step = [at % size, at / size].map(|at| (at + (widest - size) / 2) as u8);
        tests.push(StoredTest { step, values });
    }
    patterns.rules.push(Pattern { terms, tests, choices });
    Ok(())
}

fn value_set(entry: i32, source: &json::LayerDef) -> ValueSet {
    let listed = match entry.unsigned_abs() {
        ANYTHING => return ValueSet { listed: vec![0], is_inverted: entry > 0 },
        group @ GROUP_STEP.. => {
            let values = source.int_grid_values.iter();
            let members = values.filter(|value| {
                value.group_uid.as_u64().unwrap_or(0) == u64::from(group / GROUP_STEP - 1)
            });
            members.filter_map(|value| value.value).collect()
        }
        value => vec![value],
    };
    ValueSet { listed, is_inverted: entry < 0 }
}

impl Rule {
    fn terms(&self, group: u32) -> StoredRule {
        let alpha = self.alpha.unwrap_or(1.0);
        let offset = [self.tile_x_offset, self.tile_y_offset];
        let least = [self.tile_random_x_min, self.tile_random_y_min];
        let most = [self.tile_random_x_max, self.tile_random_y_max];
        let choices =
            |axis: usize| (i32::from(most[axis]) - i32::from(least[axis]) + 1).unsigned_abs();
        let is_moved = [offset, least, most] != [[0; 2]; 3];
        let checker = match self.checker {
            None | Some(CheckerMode::None) => Checker::None,
            Some(CheckerMode::Horizontal) => Checker::Rows,
            Some(CheckerMode::Vertical) => Checker::Columns,
        };
        let mut terms = StoredRule {
            seed: self.uid,
            outside: self.out_of_bounds_value.unwrap_or(NONE),
            period: [self.x_modulo, self.y_modulo].map(|modulo| modulo.unwrap_or(1)),
            phase: [self.x_offset, self.y_offset],
            shift: [0, 1].map(|axis| offset[axis].saturating_add(least[axis])),
            scatter: [0, 1].map(|axis| choices(axis).saturating_sub(1) as u16),
            pivot: [self.pivot_x, self.pivot_y].into(),
            group,
            chance: (self.chance * 100.0).ceil() as u8,
            checker: checker as u8,
            mirrors: u8::from(self.flip_x) | u8::from(self.flip_y) << 1,
            alpha: (alpha * 255.0 + 0.5) as u8,
            is_stamp: (self.tile_mode == Some(TileMode::Stamp)).into(),
            is_final: self.break_on_match.into(),
            may_cover: (!self.break_on_match && alpha >= 1.0 && !is_moved).into(),
            ..StoredRule::default()
        };
        if self.perlin_active {
            (terms.noise_seed, terms.noise_scale) =
                (self.perlin_seed as i64 as i32, self.perlin_scale);
            terms.noise_octaves = self.perlin_octaves as u8;
        }
        terms
    }
}

impl Groups {
    pub(super) fn seed_of(&self, layer: &json::Layer, level: &LevelHead) -> PatternSeed {
        let field =
            level.fields.iter().find(|field| Some(&*field.name) == self.biome_field.as_deref());
        let biomes = field.map(|field| match &field.value {
            Value::Array(values) => &values[..],
            value => std::slice::from_ref(value),
        });
        let chosen = layer.optional_rules.as_array().map_or(&[][..], Vec::as_slice);
        let applies = |group: &GroupTerms| match biomes.filter(|_| !group.biomes.is_empty()) {
            Some(biomes) => {
                let has = |name: &String| {
                    biomes.iter().any(|own| matches!(own, Value::Enum(own) if own == name))
                };
                if group.needs_all_biomes {
                    group.biomes.iter().all(has)
                } else {
                    group.biomes.iter().any(has)
                }
            }
            None => group.is_usual || chosen.iter().any(|uid| *uid == group.uid),
        };
        let is_usual = self.terms.iter().all(|group| applies(group) == group.is_usual);
        PatternSeed {
            seed: layer.seed.as_f64().unwrap_or(0.0) as i64 as i32,
            groups: if is_usual { Vec::new() } else { self.terms.iter().map(applies).collect() },
        }
    }
}
