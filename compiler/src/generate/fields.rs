//! The methods that read the fields of a view.

use std::fmt::{self, Write};

use super::{Case, Code, Names, OPTION, Project};
use crate::model::{ClassDef, EntityDefId, FieldDef, FieldType};

/// Writes the methods of one view.
pub(super) struct Getters<'a> {
    project: &'a Project<'a>,
    /// The expression for the view's untyped fields.
    fields: &'a str,
    /// The path from the view's module to the pack's.
    root: &'a str,
    names: Names,
}

/// How sure a field is to have a value of its type.
#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Always,
    /// It is declared, but is null somewhere in the project.
    Usually,
    /// Nothing declares it.
    Unpromised,
}

impl<'a> Getters<'a> {
    pub(super) fn new(
        project: &'a Project,
        fields: &'a str,
        root: &'a str,
        taken: &[&str],
    ) -> Self {
        Self { project, fields, root, names: Names::new(Case::Snake, taken) }
    }

    /// The fields of an entity type, or of levels.
    pub(super) fn write_fields(
        &mut self,
        code: &mut Code,
        defs: &[FieldDef],
        owner: Option<EntityDefId>,
    ) -> fmt::Result {
        let Project { definitions, built, .. } = self.project;
        let owner_name = owner.map(|owner| &definitions.entity(owner).name);
        let of = owner_name.map_or("levels".to_owned(), |owner| format!("{owner:?}"));
        for (place, def) in defs.iter().enumerate() {
            let is_ever_null = built.nulls.contains(&(owner, place));
            let presence = if is_ever_null { Presence::Usually } else { Presence::Always };
            let takes_null = self.write(code, def, presence)?;
            if let Some(takes_null) = takes_null.filter(|_| definitions.are_declared) {
                let FieldDef { name, type_name, .. } = def;
                let details = format_args!("{owner_name:?}, {name:?}, {type_name:?}, {takes_null}");
                code.expect("Field", format_args!("field {name:?} of {of}"), details);
            }
        }
        Ok(())
    }

    pub(super) fn write_members(&mut self, code: &mut Code, class: &ClassDef) -> fmt::Result {
        let what = format!("class {:?}", class.name);
        let key = format!("::levelpack::ClassUse::{:?}, {:?}", class.used_for, class.name);
        if !class.is_declared {
            let mut defs = class.members.iter().map(|member| &member.def);
            return defs.try_for_each(|def| self.write(code, def, Presence::Unpromised).map(drop));
        }
        code.expect("Class", format_args!("{what}"), format_args!("{key}"));
        for member in &class.members {
            let FieldDef { name, type_name, element, .. } = &member.def;
            let presence = if member.is_ever_null { Presence::Usually } else { Presence::Always };
            let Some(takes_null) = self.write(code, &member.def, presence)? else { continue };
            let item = Some(&member.item_type)
                .filter(|item| !item.is_empty() && *element != Some(FieldType::Any));
            let details = format_args!("{key}, {name:?}, {type_name:?}, {item:?}, {takes_null}");
            code.expect("Member", format_args!("member {name:?} of {what}"), details);
        }
        Ok(())
    }

    /// Gives whether the method can take a null, or `None` if the type is unknown and gets no method.
    fn write(
        &mut self,
        code: &mut Code,
        def: &FieldDef,
        presence: Presence,
    ) -> Result<Option<bool>, fmt::Error> {
        let Some(element) = &def.element else { return Ok(None) };
        let (name, fields, own) = (&def.name, self.fields, self.own_type(element));
        let rust = own.as_deref().unwrap_or(built_in_type(element));
        let iterator = |item: &str| format!("impl ::core::iter::Iterator<Item = {item}> + use<'a>");
        let optional = format!("{OPTION}<{rust}>");
        let is_required = !def.nullable && presence != Presence::Unpromised;
        let is_sure = !def.nullable && presence == Presence::Always;
        let (returns, body, takes_null) = match element {
            _ if def.is_array && def.nullable => (
                iterator(&optional),
                format!("::levelpack::typed::elements({fields}, {name:?})"),
                true,
            ),
            _ if def.is_array => (iterator(rust), format!("{fields}.each({name:?})"), true),
            FieldType::Enum(_) if is_required && own.is_some() => {
                (rust.into(), format!("{fields}.get_or({name:?}, {rust}::Unknown)"), true)
            }
            FieldType::Class(_) if is_sure && own.is_some() => {
                let path = rust.trim_end_matches("<'a>");
                (
                    rust.into(),
                    format!("{path} {{ inner: ::levelpack::typed::members({fields}, {name:?}) }}"),
                    false,
                )
            }
            // The editor gives these a value from the start. The others it saves unset, even if required.
            FieldType::Bool
            | FieldType::Int
            | FieldType::Float
            | FieldType::String
            | FieldType::Color
                if is_sure =>
            {
                (rust.into(), format!("{fields}.get({name:?}).unwrap_or_default()"), false)
            }
            _ => (optional, format!("{fields}.get({name:?})"), true),
        };
        code.doc(format_args!("The field `{name:?}`, of type `{:?}`.", def.type_name))?;
        let must_use = if def.is_array { "" } else { "#[must_use]" };
        let method = self.names.claim(name);
        writeln!(code, "{must_use} pub fn {method}(&self) -> {returns} {{ {body} }}")?;
        Ok(Some(takes_null))
    }

    /// The generated enum or view that a field reads as, if there is one.
    fn own_type(&self, element: &FieldType) -> Option<String> {
        let (Project { enums, classes, .. }, root) = (self.project, self.root);
        match element {
            FieldType::Enum(name) => Some(format!("{root}enums::{}", enums.get(&**name)?)),
            FieldType::Class(name) => Some(format!("{root}classes::{}<'a>", classes.get(&**name)?)),
            _ => None,
        }
    }
}

fn built_in_type(element: &FieldType) -> &'static str {
    match element {
        FieldType::Bool => "bool",
        FieldType::Int => "i64",
        FieldType::Float => "f32",
        FieldType::String | FieldType::File | FieldType::Enum(_) => "&'a str",
        FieldType::Color => "::levelpack::Color",
        FieldType::Point => "::levelpack::Point",
        FieldType::Tile => "::levelpack::TileRect",
        FieldType::Entity => "::levelpack::EntityRef<'a>",
        FieldType::Class(_) => "::levelpack::Fields<'a>",
        FieldType::Any => "::levelpack::Value<'a>",
    }
}
