//! Enums, and typed views of entities and level fields.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Write};

use super::{Case, Code, Names};
use crate::model::{EntityDef, EntityDefId, EnumDef, FieldDef, FieldType};
use crate::pipeline::Built;

const OPTION: &str = "::core::option::Option";
/// These lints judge names, which are the designer's.
const ANY_NAMES: &str = "#[allow(non_camel_case_types, clippy::enum_variant_names, clippy::upper_case_acronyms, \
    clippy::wrong_self_convention, clippy::should_implement_trait, clippy::len_without_is_empty, \
    clippy::self_named_constructors, clippy::inherent_to_string)]";

struct Views<'a> {
    built: &'a Built,
    /// The identifier of each enum.
    enums: HashMap<&'a str, String>,
}

pub(super) fn write(code: &mut Code, built: &Built) -> fmt::Result {
    let mut views = Views { built, enums: HashMap::new() };
    writeln!(code, "/// The editor's enums.\n{ANY_NAMES}\npub mod enums {{")?;
    let mut names = Names::new(Case::Type, &[]);
    for def in &built.definitions.enums {
        if !views.enums.contains_key(&*def.name) {
            write_enum(code, def, views.enums.entry(&def.name).or_insert(names.claim(&def.name)))?;
        }
    }

    writeln!(code, "}}\n/// A view for each type of entity.\n{ANY_NAMES}\npub mod entities {{")?;
    let (mut names, mut seen) = (Names::new(Case::Type, &[]), HashSet::new());
    let mut variants = Names::new(Case::Type, &["Other"]);
    let mut types = Vec::new();
    for (def, id) in
        built.definitions.entities.iter().zip(0..).filter(|(def, _)| seen.insert(&def.name))
    {
        let view = names.claim(&def.name);
        views.write_entity(code, def, EntityDefId(id), &view)?;
        types.push((&def.name, variants.claim(&def.name), view));
    }
    writeln!(code, "}}")?;
    write_entity_enum(code, &types)?;

    write!(
        code,
        "/// The fields that every level has.
        #[derive(Clone, Copy, Debug)]
        pub struct LevelFields<'a>(::levelpack::Fields<'a>);
        {ANY_NAMES}
        impl<'a> LevelFields<'a> {{
            /// Takes the `fields()` of a level, or of its summary in the index.
            #[must_use]
            pub fn new(fields: ::levelpack::Fields<'a>) -> Self {{ Self(fields) }}"
    )?;
    views.write_fields(code, &built.definitions.level_fields, None)?;
    writeln!(code, "}}")
}

fn write_enum(code: &mut Code, def: &EnumDef, enum_name: &str) -> fmt::Result {
    let (mut names, mut seen) = (Names::new(Case::Type, &["Unknown"]), HashSet::new());
    let values = def.values.iter().filter(|value| seen.insert(&value.name));
    let values: Vec<_> = values.map(|value| (&value.name, names.claim(&value.name))).collect();
    code.doc(format_args!("The enum `{:?}`.", def.name))?;
    writeln!(
        code,
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]\npub enum {enum_name} {{"
    )?;
    for (name, variant) in &values {
        code.doc(format_args!("`{name:?}`"))?;
        writeln!(code, "{variant},")?;
        code.expect(
            "EnumValue",
            format_args!("{name:?} of enum {:?}", def.name),
            format_args!("{:?}, {name:?}", def.name),
        );
    }
    let all: String = values.iter().map(|(_, variant)| format!("Self::{variant},")).collect();
    let names: String = values.iter().map(|(name, _)| format!("{name:?},")).collect();
    let count = values.len();
    write!(
        code,
        "/// None of the others: a value that the enum has lost or gained, or a required one left unset.
            Unknown,
        }}
        impl {enum_name} {{
            /// Every value, in the editor's order.
            pub const ALL_VALUES: [Self; {count}] = [{all}];
            const ALL_NAMES: [&'static str; {count}] = [{names}];
            /// The name in the editor.
            #[must_use]
            pub fn name(self) -> {OPTION}<&'static str> {{ Self::ALL_NAMES.get(self as usize).copied() }}
            /// The value with this name in the editor.
            #[must_use]
            pub fn from_name(name: &str) -> Self {{
                Self::ALL_VALUES.into_iter().find(|value| value.name() == {OPTION}::Some(name)).unwrap_or(Self::Unknown)
            }}
        }}
        impl ::levelpack::FromValue<'_> for {enum_name} {{
            fn from_value(value: ::levelpack::Value<'_>) -> {OPTION}<Self> {{ value.to().map(Self::from_name) }}
        }}"
    )
}

fn write_entity_enum(code: &mut Code, types: &[(&String, String, String)]) -> fmt::Result {
    writeln!(
        code,
        "/// An entity, by its type.\n#[derive(Clone, Copy, Debug)]\n{ANY_NAMES}\npub enum Entity<'a> {{"
    )?;
    for (name, variant, view) in types {
        code.doc(format_args!("`{name:?}`"))?;
        writeln!(code, "{variant}(entities::{view}<'a>),")?;
    }
    let arms = types.iter().map(|(name, variant, view)| {
        format!("{name:?} => Self::{variant}(entities::{view}(entity)),")
    });
    let body = match &*arms.collect::<String>() {
        "" => "Self::Other(entity)".to_owned(),
        arms => format!("match entity.name() {{ {arms} _ => Self::Other(entity) }}"),
    };
    write!(
        code,
        "/// A type that was added after this code was generated.
            Other(::levelpack::Entity<'a>),
        }}
        impl<'a> ::core::convert::From<::levelpack::Entity<'a>> for Entity<'a> {{
            fn from(entity: ::levelpack::Entity<'a>) -> Self {{ {body} }}
        }}"
    )
}

impl Views<'_> {
    fn write_entity(
        &self,
        code: &mut Code,
        def: &EntityDef,
        id: EntityDefId,
        view: &str,
    ) -> fmt::Result {
        let name = &def.name;
        code.doc(format_args!("An entity of type `{name:?}`. It derefs to the untyped entity."))?;
        code.expect("Entity", format_args!("entity type {name:?}"), format_args!("{name:?}"));
        write!(
            code,
            "#[derive(Clone, Copy, Debug)]
            pub struct {view}<'a>(pub(super) ::levelpack::Entity<'a>);
            impl<'a> ::core::ops::Deref for {view}<'a> {{
                type Target = ::levelpack::Entity<'a>;
                fn deref(&self) -> &Self::Target {{ &self.0 }}
            }}
            impl<'a> {view}<'a> {{
                /// The type's name in the editor.
                pub const NAME: &'static str = {name:?};
                /// The view of an entity, if it is of this type.
                #[must_use]
                pub fn new(entity: ::levelpack::Entity<'a>) -> {OPTION}<Self> {{
                    entity.name().eq(Self::NAME).then_some(Self(entity))
                }}
                /// Every entity of this type in a level.
                pub fn all(level: &'a ::levelpack::Level<'_>) -> impl ::core::iter::Iterator<Item = Self> + use<'a> {{
                    level.entities_of(Self::NAME).map(Self)
                }}"
        )?;
        self.write_fields(code, &def.fields, Some(id))?;
        writeln!(code, "}}")
    }

    fn write_fields(
        &self,
        code: &mut Code,
        defs: &[FieldDef],
        owner: Option<EntityDefId>,
    ) -> fmt::Result {
        let owner_name = owner.map(|owner| &self.built.definitions.entity(owner).name);
        let (fields, enums) =
            if owner.is_some() { ("self.0.fields()", "super::enums") } else { ("self.0", "enums") };
        let mut names = Names::new(Case::Snake, &["new", "all"]);
        for (place, def) in defs.iter().enumerate() {
            // A type that this version does not know stays untyped.
            let Some(element) = &def.element else { continue };
            let (name, rust) = (&def.name, self.rust_type(element, enums));
            let is_enum =
                matches!(element, FieldType::Enum(name) if self.enums.contains_key(&**name));
            // The editor gives these a value from the start. The others it saves unset, even if required.
            let has_default = matches!(
                element,
                FieldType::Bool
                    | FieldType::Int
                    | FieldType::Float
                    | FieldType::String
                    | FieldType::Color
            );
            let is_plain = !def.is_array
                && !def.nullable
                && has_default
                && !self.built.nulls.contains(&(owner, place));
            let iterator =
                |item: &str| format!("impl ::core::iter::Iterator<Item = {item}> + use<'a>");
            let optional = format!("{OPTION}<{rust}>");
            let (returns, body) = match (def.is_array, def.nullable) {
                (true, true) => (
                    iterator(&optional),
                    format!("::levelpack::typed::elements({fields}, {name:?})"),
                ),
                (true, false) => (iterator(&rust), format!("{fields}.each({name:?})")),
                (false, false) if is_enum => {
                    (rust.clone(), format!("{fields}.get_or({name:?}, {rust}::Unknown)"))
                }
                _ if is_plain => (rust, format!("{fields}.get({name:?}).unwrap_or_default()")),
                _ => (optional, format!("{fields}.get({name:?})")),
            };
            code.doc(format_args!("The field `{name:?}`, of type `{:?}`.", def.type_name))?;
            let must_use = if def.is_array { "" } else { "#[must_use]" };
            writeln!(
                code,
                "{must_use} pub fn {}(&self) -> {returns} {{ {body} }}",
                names.claim(name)
            )?;
            let of = owner_name.map_or("levels".to_owned(), |owner| format!("{owner:?}"));
            let details =
                format_args!("{owner_name:?}, {name:?}, {:?}, {}", def.type_name, !is_plain);
            code.expect("Field", format_args!("field {name:?} of {of}"), details);
        }
        Ok(())
    }

    fn rust_type(&self, element: &FieldType, enums: &str) -> String {
        match element {
            FieldType::Bool => "bool",
            FieldType::Int => "i64",
            FieldType::Float => "f32",
            FieldType::Enum(name) if self.enums.contains_key(&**name) => {
                return format!("{enums}::{}", self.enums[&**name]);
            }
            FieldType::String | FieldType::File | FieldType::Enum(_) => "&'a str",
            FieldType::Color => "::levelpack::Color",
            FieldType::Point => "::levelpack::Point",
            FieldType::Tile => "::levelpack::TileRect",
            FieldType::Entity => "::levelpack::EntityRef<'a>",
        }
        .to_owned()
    }
}
