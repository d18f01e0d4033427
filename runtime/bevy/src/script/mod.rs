//! Reflected components, with their fields set from the editor's.

mod convert;
pub(crate) mod members;
mod plain;
mod source;

use std::any::TypeId;

use bevy::ecs::reflect::ReflectBundle;
use bevy::prelude::*;
use bevy::reflect::{TypeRegistration, TypeRegistry};
use levelpack::{Id, Value};

pub(crate) use source::{Source, Sources};

use crate::LevelPack;
use crate::warnings::Warnings;
use convert::{Converter, MemberValues, Unset, set_member};
use source::Input;

/// The components that the editor gave an entity, each with the values that it was last given.
///
/// A value is set again only when the editor's differs from the last one. So whatever the game has
/// written to the other fields survives a reload.
#[derive(Component, Default)]
struct Scripts(Vec<(TypeId, Given)>);

enum Given {
    Members(MemberValues),
    /// `None` if the editor has no value that fits.
    Whole(Option<Box<dyn Reflect>>),
}

/// Marks an entity with a script that holds another entity.
#[derive(Component)]
pub(crate) struct Refers;

pub(crate) struct Scripting<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) types: &'a TypeRegistry,
    pub(crate) pack: &'a LevelPack,
    /// Finds the live entity with an id.
    pub(crate) find: &'a dyn Fn(&World, Id) -> Option<Entity>,
    pub(crate) warnings: &'a mut Warnings,
    pub(crate) entity: Entity,
}

impl Scripting<'_> {
    /// Adds the components that are new, updates those that were added before, and removes the rest.
    pub(crate) fn run(mut self, sources: &[Source]) {
        let old =
            self.world.get_mut::<Scripts>(self.entity).map(|it| std::mem::take(it.into_inner()));
        if old.is_none() && sources.is_empty() {
            return;
        }
        let (Scripts(mut old), mut new, mut refers) = (old.unwrap_or_default(), Vec::new(), false);
        for &source in sources {
            let Some(registration) = self.types.get(source.component) else { continue };
            let before = old.extract_if(.., |(id, _)| *id == source.component).next();
            match before {
                Some((_, before)) => self.update(registration, source, Some(before)),
                None if self.holder(registration).is_some() => {
                    self.update(registration, source, None)
                }
                None => self.attach(registration, source),
            };
            // Made again, as the component's hooks and observers may have changed the first values.
            let (given, has_reference) = self.convert(|it| (given(it, source), it.refers));
            new.push((source.component, given));
            refers |= has_reference;
        }
        let Ok(mut entity) = self.world.get_entity_mut(self.entity) else { return };
        entity.insert(Scripts(new));
        if refers {
            entity.insert(Refers);
        }
        for (component, _) in old {
            if let (Some(reflect), Ok(mut entity)) = (
                self.types.get_type_data::<ReflectComponent>(component),
                self.world.get_entity_mut(self.entity),
            ) {
                reflect.remove(&mut entity);
            }
        }
    }

    fn attach(&mut self, registration: &TypeRegistration, source: Source) -> Option<()> {
        let start = registration.data::<ReflectFromWorld>().map(|it| it.from_world(self.world));
        let unset =
            if matches!(source.input, Input::Class(_)) { Unset::Default } else { Unset::Refused };
        let whole = self.convert(|converter| match given(converter, source) {
            Given::Members(values) => converter.assemble(registration, start, values, unset),
            Given::Whole(whole) => {
                whole.or(start).or_else(|| converter.default_of(source.component))
            }
        });
        let Some(whole) = whole else {
            self.warnings.once(format_args!(
                "cannot attach {} to {:?}: the editor does not set each of its fields; derive \
                 `Default` and add `#[reflect(Default)]`",
                registration.type_info().type_path(),
                source.name,
            ));
            return None;
        };
        let whole = whole.into_partial_reflect();
        if registration.contains::<ReflectResource>() {
            let id = registration.data::<ReflectComponent>()?.register_component(self.world);
            self.world.insert_reflect_resource(id, whole);
            return Some(());
        }
        let mut entity = self.world.get_entity_mut(self.entity).ok()?;
        match registration.data::<ReflectComponent>() {
            Some(component) => component.insert(&mut entity, &*whole, self.types),
            None => registration.data::<ReflectBundle>()?.insert(&mut entity, &*whole, self.types),
        }
        Some(())
    }

    /// Sets what differs from `before`, in the editor or by where a reference now leads.
    fn update(
        &mut self,
        registration: &TypeRegistration,
        source: Source,
        before: Option<Given>,
    ) -> Option<()> {
        let (now, usual) = self.convert(|it| (given(it, source), it.default_of(source.component)));
        let changed = now.changed_since(before, usual)?;
        if registration.contains::<ReflectBundle>() {
            return self.attach(registration, source);
        }
        let (reflect, holder) =
            (registration.data::<ReflectComponent>()?, self.holder(registration)?);
        let id = reflect.register_component(self.world);
        let is_mutable = self.world.components().get_info(id)?.mutable();
        let mut entity = self.world.get_entity_mut(holder).ok()?;
        if is_mutable {
            changed.write_to(&mut *reflect.reflect_mut(&mut entity)?);
        } else {
            let mut whole = reflect.take(&mut entity)?;
            changed.write_to(&mut *whole);
            reflect.insert(&mut entity, whole.as_partial_reflect(), self.types);
        }
        Some(())
    }

    /// The entity that has the component now. Bevy keeps each resource on an entity of its own.
    fn holder(&mut self, registration: &TypeRegistration) -> Option<Entity> {
        let reflect = registration.data::<ReflectComponent>()?;
        let mut holder = self.entity;
        if registration.contains::<ReflectResource>() {
            let id = reflect.register_component(self.world);
            holder = self.world.resource_entities().get(id)?;
        }
        reflect.contains(self.world.get_entity(holder).ok()?).then_some(holder)
    }

    fn convert<T>(&mut self, work: impl FnOnce(&mut Converter) -> T) -> T {
        work(&mut Converter {
            types: self.types,
            resolve: &|id| (self.find)(self.world, id),
            server: self.world.resource(),
            folder: self.pack.folder(),
            warnings: self.warnings,
            refers: false,
            depth: 0,
        })
    }
}

/// The editor's values, as the types that a component has.
fn given(converter: &mut Converter, source: Source) -> Given {
    let Some(info) = converter.types.get_type_info(source.component) else {
        return Given::Whole(None);
    };
    match source.input {
        Input::Fields(fields) | Input::Class(fields) => {
            let members = members::of_type(info).unwrap_or_default();
            Given::Members(converter.members(info.type_path(), &members, fields))
        }
        Input::Whole(Value::Null) => Given::Whole(None),
        Input::Whole(value) => {
            let whole = converter.value(value, source.component);
            if whole.is_none() {
                let (path, name) = (info.type_path(), source.name);
                converter.warnings.once(format_args!("{path} cannot hold {value:?} from {name:?}"));
            }
            Given::Whole(whole)
        }
    }
}

impl Given {
    /// The values that are new. One that the editor has deleted goes back to what `usual` has.
    fn changed_since(self, before: Option<Self>, usual: Option<Box<dyn Reflect>>) -> Option<Self> {
        let is_same = |a: &dyn Reflect, b: &dyn Reflect| {
            a.reflect_partial_eq(b.as_partial_reflect()) != Some(false)
        };
        match (self, before) {
            (Self::Members(mut now), Some(Self::Members(before))) => {
                let deleted = before.iter().filter(|old| now.iter().all(|new| new.0 != old.0));
                let reset = |&(at, _): &(usize, _)| {
                    Some((
                        at,
                        members::get(usual.as_ref()?.as_partial_reflect(), at)?
                            .reflect_clone()
                            .ok()?,
                    ))
                };
                let deleted: Vec<_> = deleted.filter_map(reset).collect();
                now.retain(|new| {
                    !before.iter().any(|old| old.0 == new.0 && is_same(&*old.1, &*new.1))
                });
                now.extend(deleted);
                (!now.is_empty()).then_some(Self::Members(now))
            }
            (Self::Whole(Some(now)), Some(Self::Whole(Some(before))))
                if is_same(&*now, &*before) =>
            {
                None
            }
            (Self::Whole(None), Some(Self::Whole(Some(_)))) => Some(Self::Whole(usual)),
            (Self::Whole(None), _) => None,
            (now, _) => Some(now),
        }
    }

    fn write_to(self, component: &mut dyn Reflect) {
        match self {
            Self::Members(values) => {
                values.into_iter().for_each(|(at, value)| set_member(component, at, value));
            }
            // The value was made for this component's type.
            Self::Whole(whole) => drop(whole.map(|whole| component.set(whole))),
        }
    }
}
