//! Checks one level on its own: its numbers, its size and its fields.

use std::ops::Deref;

use levelpack::{Rect, Vec2};

use super::Renames;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::limits::{self, LEVEL_PIXELS, WORLD_PIXELS};
use crate::model::{Definitions, Entity, Field, FieldDef, FieldType, Layer, Level, Picture, Value};

/// A level whose numbers are all finite and fit the pack.
pub(crate) struct ValidLevel(Level);

impl Deref for ValidLevel {
    type Target = Level;

    fn deref(&self) -> &Level {
        &self.0
    }
}

impl ValidLevel {
    /// The level without its tiles. Once those are packed, they would only take memory.
    pub(crate) fn without_tiles(mut self) -> Self {
        self.0.layers.iter_mut().for_each(|layer| layer.tiles = <_>::default());
        self
    }

    /// The level with some ids changed. It is still valid, because no check depends on ids.
    pub(crate) fn renamed(mut self, renames: &Renames) -> Self {
        renames.apply(&mut self.0);
        self
    }
}

pub(crate) fn validate_level(
    level: Level,
    definitions: &Definitions,
    problems: &mut Problems,
) -> Option<ValidLevel> {
    let mut found = Problems::default();
    let (head, place) = (&level.head, &level.head.place);
    let size = head.rect.size();
    if !(size.x >= 0.0 && size.y >= 0.0) {
        found.push(Diagnostic::error(
            Code::InvalidData,
            place,
            format_args!("its size is {} by {}", size.x, size.y),
        ));
    }
    found.ok(in_reach("its size", [size], LEVEL_PIXELS, || place.clone()));
    found.ok(in_reach("its place in the world", head.rect.corners(), WORLD_PIXELS, || {
        place.clone()
    }));
    found.ok(limits::LAYERS.check(level.layers.len() as u64, place));
    check_fields(
        &head.fields,
        &definitions.level_fields,
        definitions,
        || place.clone(),
        &mut found,
    );
    if let Some(picture) = &level.background {
        found.ok(check_picture(picture, place));
    }
    for layer in &level.layers {
        let place = place.named("layer", &definitions.layer(layer.definition).name);
        found.ok(check_layer(layer, &place));
        check_fields(&layer.fields, &[], definitions, || place.clone(), &mut found);
        for entity in &layer.entities {
            let def = definitions.entity(entity.definition);
            let place = || entity_place(&place, &def.name, entity.position);
            found.ok(check_entity(entity, place));
            check_fields(&entity.fields, &def.fields, definitions, place, &mut found);
        }
    }
    let is_valid = !found.has_errors();
    problems.extend(found);
    is_valid.then_some(ValidLevel(level))
}

pub(super) fn entity_place(outer: &Place, name: &str, position: Vec2) -> Place {
    outer.at(format_args!("entity {name:?} at ({}, {})", position.x, position.y))
}

pub(crate) fn in_reach(
    what: &str,
    points: impl IntoIterator<Item = Vec2>,
    reach: f32,
    place: impl Fn() -> Place,
) -> Result<(), Diagnostic> {
    match points.into_iter().find(|point| !(point.x.abs() <= reach && point.y.abs() <= reach)) {
        None => Ok(()),
        Some(Vec2 { x, y }) => {
            let message = format!("{what} reaches ({x}, {y}), past the limit of {reach} pixels");
            Err(Diagnostic::error(Code::PastLimit, &place(), message)
                .help("move it nearer, or make it smaller"))
        }
    }
}

fn check_layer(layer: &Layer, place: &Place) -> Result<(), Diagnostic> {
    let near = |what, points: &mut dyn Iterator<Item = Vec2>| {
        in_reach(what, points, LEVEL_PIXELS, || place.clone())
    };
    let cell = layer.lattice.cell_size();
    if !(cell.x >= 1.0 && cell.y >= 1.0) {
        return Err(Diagnostic::error(
            Code::InvalidData,
            place,
            format_args!("its cells are {} by {}", cell.x, cell.y),
        ));
    }
    let [columns, rows] = layer.cells;
    if layer.grid.is_some() {
        limits::LAYER_CELLS.check(u64::from(columns) * u64::from(rows), place)?;
    }
    let extent = Vec2::new(columns as f32, rows as f32) * cell;
    let origin = layer.lattice.cell_rect(<_>::default()).min();
    near("its grid", &mut [layer.offset, cell, extent, origin].into_iter())?;
    let motion = &layer.parallax;
    near("its parallax", &mut [motion.factor, motion.drift, Vec2::ONE * motion.scale].into_iter())?;
    in_reach("its parallax", [motion.offset], f32::MAX, || place.clone())?;
    near("its opacity", &mut [Vec2::ONE * layer.opacity].into_iter())?;
    in_reach("a tile", layer.tiles.outermost(), LEVEL_PIXELS, || place.clone())?;
    near("a tile", &mut layer.styles.iter().flat_map(|style| style.rect.corners()))?;
    near("a shape", &mut layer.colliders.iter().flat_map(|shape| shape.points.iter().copied()))?;
    layer.picture.as_ref().map_or(Ok(()), |picture| check_picture(picture, place))
}

fn check_picture(picture: &Picture, place: &Place) -> Result<(), Diagnostic> {
    let crop = picture.crop.unwrap_or_default();
    let numbers = [picture.position, crop.min(), crop.size() * picture.scale, picture.scale];
    in_reach("its picture", numbers, LEVEL_PIXELS, || place.clone())
}

fn check_entity(entity: &Entity, place: impl Fn() -> Place) -> Result<(), Diagnostic> {
    let rect: Rect = entity.rect();
    let turned =
        entity.transform().into_iter().flat_map(|turn| rect.corners().map(|at| turn.apply(at)));
    let points =
        [entity.position, entity.art_offset].into_iter().chain(rect.corners()).chain(turned);
    in_reach("it", points.chain(entity.points.iter().copied()), LEVEL_PIXELS, place)
}

/// Warns of values that the editor flags but saves anyway.
fn check_fields(
    fields: &[Field],
    defs: &[FieldDef],
    definitions: &Definitions,
    owner: impl Fn() -> Place,
    problems: &mut Problems,
) {
    for field in fields {
        let def = defs.iter().find(|def| def.name == field.name);
        let place = || owner().named("field", &field.name);
        let mut deepest = 0;
        field.value.walk(0, &mut |value, depth| {
            deepest = deepest.max(depth);
            let (code, complaint) = match (value, def) {
                (Value::Null, Some(def)) if !def.nullable => {
                    (Code::NullField, "a required value is null".to_owned())
                }
                (
                    Value::Enum(name),
                    Some(FieldDef { element: Some(FieldType::Enum(owner)), .. }),
                ) => {
                    let listed = definitions.enums.iter().filter(|listed| listed.name == *owner);
                    if listed.flat_map(|listed| &listed.values).any(|value| value.name == *name) {
                        return;
                    }
                    (Code::InvalidField, format!("enum {owner:?} has no value {name:?}"))
                }
                _ => return,
            };
            problems
                .push(Diagnostic::warning(code, &place(), complaint).help("set it in the editor"));
        });
        if !limits::NESTING.allows(deepest) {
            problems.push(Diagnostic::error(
                Code::PastLimit,
                &place(),
                limits::NESTING.excess(deepest),
            ));
        }
    }
}
