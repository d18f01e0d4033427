//! Which reflected components a thing from the editor asks for.

use std::any::TypeId;

use bevy::reflect::TypeInfo;
use levelpack::scene::{matching_field, names_match};
use levelpack::{Fields, Value};

use crate::registry::Rules;
use crate::warnings::{Warnings, nearest};

/// A component, bundle or resource, and the editor's value for it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(super) component: TypeId,
    /// The name in the editor that asked for it.
    pub(super) name: &'a str,
    pub(super) input: Input<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    /// The fields of an entity or a tile, for the members of a struct.
    Fields(Fields<'a>),
    /// The value of a property, for the members of a struct.
    Class(Fields<'a>),
    /// One value for all of the component.
    Whole(Value<'a>),
}

/// Gathers the sources of one entity, layer, level or cell.
pub(crate) struct Sources<'a, 'b> {
    pub(crate) rules: &'b Rules,
    pub(crate) warnings: &'b mut Warnings,
    pub(crate) found: Vec<Source<'a>>,
}

impl<'a> Sources<'a, '_> {
    /// Adds the component that is called `name`, to be filled from a thing's own fields.
    pub(crate) fn add_named(&mut self, name: &'a str, fields: Fields<'a>) {
        let Some((component, info)) = self.with_info(self.rules.types.component(name)) else {
            return;
        };
        let input = match info {
            TypeInfo::Struct(_) => Input::Fields(fields),
            TypeInfo::TupleStruct(info) if info.field_len() != 1 => Input::Fields(fields),
            _ => Input::Whole(self.field_for(info, fields)),
        };
        self.add(Source { component, name, input });
    }

    /// Adds a component for each property whose class names one.
    pub(crate) fn add_properties(&mut self, fields: Fields<'a>) {
        for field in fields.iter() {
            let (name, class) = (field.name(), field.type_name());
            if let Some((component, info)) = self.with_info(self.rules.for_property(field)) {
                let input = match field.value() {
                    // A `Name` is a struct, but Tiled stores it as one string.
                    Value::Struct(members)
                        if matches!(info, TypeInfo::Struct(_))
                            && !info.is::<bevy::prelude::Name>() =>
                    {
                        Input::Class(members)
                    }
                    value => Input::Whole(value),
                };
                self.add(Source { component, name, input });
            } else if class.contains("::") && !self.is_registered(class) {
                let hint = nearest(class, self.rules.types.own_paths());
                self.warnings.once(format_args!(
                    "the property {name:?} has the class {class:?}, which is not a registered type{hint}"
                ));
            }
        }
    }

    /// Of two sources for one component, the later wins.
    fn add(&mut self, source: Source<'a>) {
        self.found.retain(|earlier| earlier.component != source.component);
        self.found.push(source);
    }

    /// A newtype or an enum takes the field that is named like it, or whose enum is. Failing that, it
    /// takes the only field that there is.
    fn field_for(&mut self, info: &TypeInfo, fields: Fields<'a>) -> Value<'a> {
        let own = info.type_path_table().short_path();
        let is_of_the_type = |name: &str| names_match(name.rsplit('.').next().unwrap_or(name), own);
        let found = matching_field(fields, own)
            .or_else(|| fields.iter().find(|field| is_of_the_type(field.type_name())))
            .or_else(|| fields.iter().next().filter(|_| fields.iter().len() == 1));
        if found.is_none() && fields.iter().len() > 0 {
            let (path, hint) = (info.type_path(), nearest(own, fields.iter().map(|it| it.name())));
            self.warnings.once(format_args!(
                "{path} takes the editor's field {own:?}, but there is none{hint}"
            ));
        }
        found.map_or(Value::Null, |field| field.value())
    }

    fn with_info(&self, id: Option<TypeId>) -> Option<(TypeId, &'static TypeInfo)> {
        Some((id?, self.rules.types.registry.read().get_type_info(id?)?))
    }

    fn is_registered(&self, path: &str) -> bool {
        self.rules.types.registry.read().get_with_type_path(path).is_some()
    }
}
