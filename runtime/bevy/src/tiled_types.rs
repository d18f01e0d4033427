//! Writes the game's reflected types as Tiled's custom types.

use std::any::TypeId;
use std::borrow::Cow;
use std::path::PathBuf;

use bevy::asset::ReflectHandle;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::reflect::enums::EnumInfo;
use bevy::reflect::{ReflectRef, TypeInfo, TypeRegistry};
use serde_json::{Value, json};

use crate::registry::GameTypes;
use crate::script::members::{self, Member};

/// A plugin that writes the game's reflected components, bundles and resources to a file at startup.
///
/// In Tiled, open View > Custom Types Editor and import the file. A property whose class is one of
/// these types then becomes that component.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_levelpack::ExportTiledTypes;
/// App::new().add_plugins(ExportTiledTypes::to("types.json").with::<Visibility>());
/// ```
///
/// A field of a type that Tiled cannot edit is left out, and keeps its default. A `Vec`, a set or a map
/// needs Tiled 1.12.
#[derive(Clone, Debug)]
#[must_use]
pub struct ExportTiledTypes {
    file: PathBuf,
    of_libraries: Vec<TypeId>,
}

impl ExportTiledTypes {
    /// Exports the game's own types. The path is relative to the working directory.
    pub fn to(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), of_libraries: Vec::new() }
    }

    /// Also exports a registered type of Bevy's or of another library's.
    pub fn with<T: Reflect>(mut self) -> Self {
        self.of_libraries.push(TypeId::of::<T>());
        self
    }

    fn write(&self, world: &World) -> std::io::Result<()> {
        let game = GameTypes::of(world);
        let mut exporter =
            Exporter { types: &game.registry.read(), begun: default(), made: Vec::new() };
        game.own().chain(self.of_libraries.iter().copied()).for_each(|id| exporter.add_root(id));
        let numbered = exporter.made.into_iter().zip(1..).map(|((name, mut made), id)| {
            (made["name"], made["id"]) = (json!(name), json!(id));
            made
        });
        let text = format!("{:#}\n", Value::from_iter(numbered));
        // An untouched file wakes no file watcher.
        if std::fs::read(&self.file).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        std::fs::write(&self.file, text)
    }
}

impl Plugin for ExportTiledTypes {
    fn build(&self, app: &mut App) {
        let export = self.clone();
        app.add_systems(Startup, move |world: &mut World| {
            if let Err(error) = export.write(world) {
                error!("cannot write Tiled's types to {}: {error}", export.file.display());
            }
        });
    }
}

struct Exporter<'a> {
    types: &'a TypeRegistry,
    begun: HashSet<TypeId>,
    /// The classes and enums with their names. Each follows those that it holds, because Tiled reads
    /// them in order, and may need those to understand a member's value.
    made: Vec<(String, Value)>,
}

impl Exporter<'_> {
    fn add_root(&mut self, id: TypeId) {
        let Some(mut typed) = self.typed(id, None) else { return };
        if let Some(info) = self.types.get_type_info(id).filter(|_| typed["type"] != "class")
            && self.begun.insert(id)
        {
            typed["name"] = json!(members::ONLY);
            self.add_class(info.type_path().to_owned(), vec![typed]);
        }
    }

    /// A type and a value, as a member or an item of a list has them. This adds the classes that the
    /// type needs. With no `value`, it has the type's default.
    fn typed(&mut self, id: TypeId, value: Option<&dyn PartialReflect>) -> Option<Value> {
        let registration = self.types.get(id)?;
        let usual = registration.data::<ReflectDefault>().map(ReflectDefault::default);
        let usual = usual.as_deref().map(PartialReflect::as_partial_reflect);
        if registration.contains::<ReflectHandle>() {
            return Some(json!({"type": "file", "value": ""}));
        }
        if let Some((kind, value)) = plain(id, value.or(usual)) {
            return Some(json!({"type": kind, "value": value}));
        }
        let (info, name) = (registration.type_info(), registration.type_info().type_path());
        if matches!(info, TypeInfo::Opaque(_)) {
            return None;
        }
        // A type may hold itself.
        if self.begun.insert(id) {
            let members = self.members(info, usual);
            self.add_class(name.to_owned(), members);
        }
        let members = value.map(|value| self.members(info, Some(value))).unwrap_or_default();
        Some(class_value(name, members))
    }

    fn members(&mut self, info: &TypeInfo, value: Option<&dyn PartialReflect>) -> Vec<Value> {
        let mut items = Vec::new();
        let list = match (info, value.map(PartialReflect::reflect_ref)) {
            (TypeInfo::Enum(info), _) => return self.variants(info, value),
            (TypeInfo::List(info), value) => {
                self.typed(info.item_ty().id(), None);
                if let Some(ReflectRef::List(list)) = value {
                    items.extend(
                        list.iter().filter_map(|it| self.typed(info.item_ty().id(), Some(it))),
                    );
                }
                members::LIST
            }
            (TypeInfo::Set(info), _) => {
                self.typed(info.value_ty().id(), None);
                members::SET
            }
            (TypeInfo::Map(info), _) => {
                let entry = members::ENTRY.into_iter().zip([info.key_ty(), info.value_ty()]);
                let entry = entry.map(|(name, it)| Member {
                    name: name.into(),
                    id: it.id(),
                    type_path: it.path(),
                });
                let entry = self.named(entry.collect(), None);
                self.add_class(format!("{}:::MapItem", info.type_path()), entry);
                members::MAP
            }
            _ => return self.named(members::of_type(info).unwrap_or_default(), value),
        };
        vec![json!({"name": list, "type": "list", "value": items})]
    }

    /// An enum is a class with a member that names the variant, and one for each variant's data.
    fn variants(&mut self, info: &EnumInfo, value: Option<&dyn PartialReflect>) -> Vec<Value> {
        let (path, names) = (info.type_path(), info.variant_names());
        let current = value.and_then(|value| value.reflect_ref().as_enum().ok());
        let current = current.map(|value| value.variant_name()).or(names.first().copied());
        let choice = format!("{path}:::Variant");
        let mut all = vec![
            json!({"name": members::VARIANT, "type": "string", "propertyType": choice, "value": current}),
        ];
        let listed = json!({"type": "enum", "storageType": "string", "values": names, "valuesAsFlags": false});
        self.add(choice, listed);
        for variant in info.iter().filter(|variant| !members::of_variant(variant).is_empty()) {
            let class = format!("{path}::{}", variant.name());
            let usual = self.named(members::of_variant(variant), None);
            self.add_class(class.clone(), usual);
            let data = value.filter(|_| current == Some(variant.name()));
            let data = data.map(|data| self.named(members::of_variant(variant), Some(data)));
            let mut member = class_value(&class, data.unwrap_or_default());
            member["name"] = json!(variant.name());
            all.push(member);
        }
        all
    }

    fn named(&mut self, members: Vec<Member>, whole: Option<&dyn PartialReflect>) -> Vec<Value> {
        let named = |(at, member): (usize, Member)| {
            let mut typed =
                self.typed(member.id, whole.and_then(|whole| members::get(whole, at)))?;
            typed["name"] = json!(member.name);
            Some(typed)
        };
        members.into_iter().enumerate().filter_map(named).collect()
    }

    fn add_class(&mut self, name: String, members: Vec<Value>) {
        self.add(name, json!({"type": "class", "useAs": ["property"], "members": members}));
    }

    fn add(&mut self, name: String, made: Value) {
        if self.made.iter().all(|(known, _)| *known != name) {
            self.made.push((name, made));
        }
    }
}

fn class_value(class: &str, members: Vec<Value>) -> Value {
    let named =
        |mut member: Value| Some((member["name"].as_str()?.to_owned(), member["value"].take()));
    let value: serde_json::Map<_, _> = members.into_iter().filter_map(named).collect();
    json!({"type": "class", "propertyType": class, "value": value})
}

/// Tiled's name for a type that it stores as one value, and that value.
fn plain(id: TypeId, value: Option<&dyn PartialReflect>) -> Option<(&'static str, Value)> {
    macro_rules! kinds {
        ($($kind:literal: $($type:ty),* => $json:expr, or $unset:expr;)*) => {$($(
            if id == TypeId::of::<$type>() {
                let (value, json): (_, fn(&$type) -> Value) = (value.and_then(|it| it.try_downcast_ref()), $json);
                return Some(($kind, value.map_or(json!($unset), json)));
            }
        )*)*};
    }
    kinds! {
        "bool": bool => |it| json!(it), or false;
        "int": i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |it| json!(it), or 0;
        // By way of text, 0.1 stays 0.1 as it becomes an `f64`.
        "float": f32, f64 => |it| it.to_string().parse().unwrap_or(json!(0)), or 0;
        "string": String, Cow<'static, str>, Name, char => |it| json!(it.to_string()), or "";
        "file": PathBuf => |it| json!(it.to_string_lossy()), or "";
        "color": Color, Srgba => |it| hex(*it), or "";
        "object": Entity, Option<Entity> => |_| json!(0), or 0;
    }
    None
}

fn hex(color: impl Into<Color>) -> Value {
    let [red, green, blue, alpha] = color.into().to_srgba().to_u8_array();
    json!(format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}"))
}
