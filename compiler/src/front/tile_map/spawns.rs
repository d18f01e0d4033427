//! The player's and the monsters' spawns, as entities.

use levelpack::{Color, LayerKind, TileFit, Vec2};
use rustc_hash::FxHashMap;

use super::json::{Map, Monster, Species, Spot};
use super::{Extent, int_field, text_field};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::front::Context;
use crate::model::{
    Art, Definitions, Entity, EntityDef, FieldDef, FieldType, ImageSource, Layer, LayerDef,
};

const PLAYER_COLOR: Color = Color::new(0x40, 0xd0, 0x70, 0xc0);
const MONSTER_COLOR: Color = Color::new(0xe0, 0x40, 0x50, 0xc0);
const MIDDLE: Vec2 = Vec2::new(0.5, 0.5);
const MONSTER_FIELDS: [(&str, FieldType); 4] = [
    ("dex", FieldType::Int),
    ("name", FieldType::String),
    ("gen", FieldType::Int),
    ("folder", FieldType::String),
];

pub(super) fn layer(
    map: &Map,
    level_id: &str,
    extent: Extent,
    context: &Context,
    definitions: &mut Definitions,
    problems: &mut Problems,
) -> Layer {
    let (file, size) = (Place::file(&context.source.files[0]), extent.cell_size());
    let def =
        |name: &str, color| EntityDef { size, pivot: MIDDLE, color, ..EntityDef::named(name) };
    let player = definitions.add_entity(def("PlayerSpawn", PLAYER_COLOR));
    let field = |(name, element): (&str, FieldType)| FieldDef {
        name: name.into(),
        type_name: format!("{element:?}"),
        element: Some(element),
        is_array: false,
        nullable: true,
    };
    let monster = definitions.add_entity(EntityDef {
        uid: 1,
        fields: MONSTER_FIELDS.map(field).into(),
        tile_fit: TileFit::FitInside,
        ..def("MonsterSpawn", MONSTER_COLOR)
    });
    let spawn = |definition, id: String, Spot { x, y }, problems: &mut Problems| {
        let EntityDef { name, color, .. } = definitions.entity(definition);
        if extent.index(x, y).is_none() {
            let message = format!("a {name} is at ({x}, {y}), outside the map");
            problems.push(Diagnostic::warning(Code::OutsideLevel, &file, message));
        }
        let position = (Vec2::new(x as f32, y as f32) + MIDDLE) * size;
        let entity = Entity::new(definition, format!("{level_id}/{id}"), position, size);
        Entity { pivot: MIDDLE, color: *color, art: Some(Art::Flat), ..entity }
    };

    let pattern = context.settings.tile_map.monster_icons.as_deref();
    let pattern = pattern.and_then(|pattern| problems.ok(check_pattern(pattern, context)));
    let (mut entities, mut stacked) = (Vec::new(), FxHashMap::<_, u32>::default());
    for &Monster { x, y, ref species } in map.monster_spawns.iter().flatten() {
        // The format has no ids. These survive edits to every other spawn.
        let id = match *stacked.entry((x, y)).and_modify(|count| *count += 1).or_insert(1) {
            1 => format!("monster@{x},{y}"),
            count => format!("monster@{x},{y}#{count}"),
        };
        let entity = spawn(monster, id, Spot { x, y }, problems);
        let at = |why| {
            Diagnostic::error(
                Code::InvalidData,
                &file.at(format_args!("monster at ({x}, {y})")),
                why,
            )
        };
        let icon = pattern.and_then(|pattern| problems.ok(icon(pattern, species).map_err(at)));
        let Species { dex, name, generation, folder } = species;
        entities.push(Entity {
            label: name.clone().unwrap_or_default(),
            art: Some(icon.map_or(Art::Flat, |path| Art::Image(ImageSource::file(path)))),
            fields: [
                int_field("dex", *dex),
                text_field("name", name.clone()),
                int_field("gen", *generation),
                text_field("folder", folder.clone()),
            ]
            .into(),
            ..entity
        });
    }
    entities
        .extend(map.player_spawn.flatten().map(|at| spawn(player, "player".into(), at, problems)));
    let def = LayerDef { name: "Spawns".into(), kind: LayerKind::Entities, ..LayerDef::default() };
    Layer { entities, ..extent.layer(def, definitions) }
}

fn check_pattern<'a>(pattern: &'a str, context: &Context) -> Result<&'a str, Diagnostic> {
    let is_known = |part: &str| {
        part.split_once('}').is_some_and(|(key, _)| MONSTER_FIELDS.iter().any(|own| own.0 == key))
    };
    pattern.split('{').skip(1).find(|part| !is_known(part)).map_or(Ok(pattern), |part| {
        let key = part.split_inclusive('}').next().unwrap_or_default();
        let message = format!("`monster_icons` has the unknown placeholder {{{key}");
        Err(Diagnostic::error(Code::InvalidSetting, &context.settings.file, message)
            .help("use {dex}, {name}, {gen} or {folder}"))
    })
}

/// Fills in a pattern. What a map says can name a file, but cannot lead out of the pattern's folder.
fn icon(pattern: &str, species: &Species) -> Result<SourcePath, String> {
    let mut parts = pattern.split('{');
    let mut path = parts.next().unwrap_or_default().to_owned();
    for (key, rest) in parts.filter_map(|part| part.split_once('}')) {
        let value = match key {
            "dex" => species.dex.map(|number| number.to_string()),
            "gen" => species.generation.map(|number| number.to_string()),
            "name" => species.name.clone(),
            _ => species.folder.clone(),
        };
        let value =
            value.ok_or_else(|| format!("it has no `{key}`, which `monster_icons` needs"))?;
        if value.contains(['/', '\\']) || value.trim_matches('.').is_empty() {
            return Err(format!("its `{key}` is {value:?}, which cannot be part of a file's name"));
        }
        path.extend([&value, rest]);
    }
    Ok(SourcePath::new(&path))
}
