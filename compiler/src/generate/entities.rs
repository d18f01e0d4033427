//! Typed views of entities.

use std::collections::HashSet;
use std::fmt::{self, Write};

use levelpack::ClassUse;

use super::fields::Getters;
use super::{ANY_NAMES, Case, Code, Names, OPTION, Project};
use crate::model::{EntityDef, EntityDefId};

pub(super) fn write(code: &mut Code, project: &Project) -> fmt::Result {
    writeln!(code, "/// A view for each type of entity.\n{ANY_NAMES}\npub mod entities {{")?;
    let (mut names, mut seen) = (Names::new(Case::Type, &[]), HashSet::new());
    let mut variants = Names::new(Case::Type, &["Other"]);
    let mut types = Vec::new();
    let defs = project.definitions.entities.iter().zip(0..);
    for (def, id) in defs.filter(|(def, _)| seen.insert(&def.name)) {
        let view = names.claim(&def.name);
        write_entity(code, project, def, EntityDefId(id), &view)?;
        types.push((&def.name, variants.claim(&def.name), view));
    }
    writeln!(code, "}}")?;
    write_entity_enum(code, &types)
}

fn write_entity(
    code: &mut Code,
    project: &Project,
    def: &EntityDef,
    id: EntityDefId,
    view: &str,
) -> fmt::Result {
    let name = &def.name;
    code.doc(format_args!("An entity of type `{name:?}`. It derefs to the untyped entity."))?;
    if project.definitions.are_declared {
        code.expect("Entity", format_args!("entity type {name:?}"), format_args!("{name:?}"));
    }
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

    let mut getters = Getters::new(project, "self.0.fields()", "super::", &["new", "all"]);
    getters.write_fields(code, &def.fields, Some(id))?;
    if let Some(class) = project.definitions.class(name, ClassUse::Entity) {
        getters.write_members(code, class)?;
    }
    writeln!(code, "}}")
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
