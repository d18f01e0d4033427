//! Defines a pack's classes, from what the project declares and what the maps carry.

use std::collections::BTreeMap;

use levelpack::ClassUse;

use super::document::Property;
use super::survey::{Agreed, Carried, Carriers, StatedType, Survey};
use super::types::{Types, Usage};
use crate::model::{ClassDef, FieldDef, FieldType, Member};

/// A declared class has only its declared members. Tiled leaves the old name on objects when a
/// member is renamed, and a method for that name would keep outdated code compiling.
pub(super) fn define(types: &Types, mut survey: Survey) -> Vec<ClassDef> {
    for class in types.classes() {
        survey.of(class);
    }
    let is_wanted = |&(name, usage, _): &(&str, Usage, _)| !name.is_empty() || usage == Usage::Map;
    let define = |(name, usage, carriers): (&str, Usage, &Carriers)| {
        let declared = types.class(name, usage);
        let members = match declared {
            Some(class) => {
                let by_name = class.members.iter().map(|member| (&member.name, member));
                let members = BTreeMap::from_iter(by_name).into_values();
                members.map(|member| declared_member(member, carriers, types)).collect()
            }
            None => Vec::from_iter(carriers.iter().filter_map(|(name, carried)| {
                Some(member(name, carried.own.stated()?, &carried.items, true, types))
            })),
        };
        ClassDef {
            name: name.into(),
            used_for: usage.into(),
            is_declared: declared.is_some(),
            members,
        }
    };
    let mut classes: Vec<_> = survey.iter().filter(is_wanted).map(define).collect();
    classes.sort_by_key(|class| class.used_for as u32);
    classes
}

fn declared_member(declared: &Property, carriers: &Carriers, types: &Types) -> Member {
    let stated = StatedType::new(declared, &declared.value);
    let Carried { mut own, mut items, set } =
        carriers.get(&declared.name).cloned().unwrap_or_default();
    own.add(stated);
    items.add_items(&declared.value);
    let is_retyped = own.stated().is_none_or(|own| own.name() != stated.name());
    member(&declared.name, stated, &items, is_retyped || set < carriers.count, types)
}

fn member(
    name: &str,
    stated: StatedType,
    items: &Agreed,
    is_ever_null: bool,
    types: &Types,
) -> Member {
    let (mut type_name, mut item_type) = (stated.name().to_owned(), "");
    let (element, is_array) = match field_type(stated, types) {
        Some(single) => (single, false),
        None if stated.kind == "list" => {
            let unnamed = if matches!(items, Agreed::Not) { "any" } else { "" };
            item_type = items.stated().map_or(unnamed, StatedType::name);
            let item = items.stated().and_then(|item| field_type(item, types));
            (item.unwrap_or(FieldType::Any), true)
        }
        None => {
            type_name = format!("set<{type_name}>");
            (FieldType::Enum(stated.custom.into()), true)
        }
    };
    // The editor shows these as "not set".
    let nullable = matches!(element, FieldType::Color | FieldType::File | FieldType::Entity);
    let def = FieldDef { name: name.into(), type_name, element: Some(element), is_array, nullable };
    Member { def, item_type: item_type.into(), is_ever_null }
}

/// `None` for what holds several values: a list, or an enum of flags.
fn field_type(StatedType { kind, custom }: StatedType, types: &Types) -> Option<FieldType> {
    Some(match (kind, types.enumeration(custom)) {
        ("list", _) => return None,
        ("class", _) => FieldType::Class(custom.into()),
        (_, Some(listed)) if listed.values_as_flags => return None,
        (_, Some(_)) => FieldType::Enum(custom.into()),
        ("int", _) => FieldType::Int,
        ("float", _) => FieldType::Float,
        ("bool", _) => FieldType::Bool,
        ("color", _) => FieldType::Color,
        ("file", _) => FieldType::File,
        ("object", _) => FieldType::Entity,
        _ => FieldType::String,
    })
}

impl From<Usage> for ClassUse {
    fn from(usage: Usage) -> Self {
        match usage {
            Usage::Property => Self::Value,
            Usage::Map => Self::Level,
            Usage::Layer => Self::Layer,
            Usage::Object => Self::Entity,
            Usage::Tile => Self::Tile,
            Usage::Tileset => Self::Tileset,
        }
    }
}
