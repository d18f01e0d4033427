//! Reflected components, with their fields set from the editor's.

mod convert;

use std::any::TypeId;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::reflect::TypeRegistry;
use levelpack::Id;

use crate::EntityNode;
use crate::spawn::Warnings;
use convert::{Converter, FieldValues, set_field};

/// The component that an entity's rule attached, and the editor's values when they were last set.
///
/// A field is set again only when the editor's value differs from that, so whatever the game has
/// written to the others survives.
#[derive(Component)]
struct Script {
    component: TypeId,
    given: FieldValues,
}

/// Marks a script with a field that holds an entity.
#[derive(Component)]
pub(crate) struct Refers;

pub(crate) struct Scripting<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) entities: &'a HashMap<Id, Entity>,
    pub(crate) warnings: &'a mut Warnings,
}

impl Scripting<'_> {
    /// Adds the component, or sets the fields of the one that the entity has.
    pub(crate) fn attach(mut self, entity: Entity, data: levelpack::Entity, component: TypeId) {
        let types = self.world.resource::<AppTypeRegistry>().clone();
        let types = types.read();
        let Some(registration) = types.get(component) else { return };
        let Some(reflect) = registration.data::<ReflectComponent>() else { return };
        let Ok(target) = self.world.get_entity(entity) else { return };
        if !reflect.contains(target) {
            let start = registration.data::<ReflectFromWorld>().map(|it| it.from_world(self.world));
            let (values, _) = self.values(&types, component, data);
            let Some(whole) = convert::assemble(registration, start, values) else {
                return self.warnings.once(format_args!(
                    "cannot attach {} to {:?}: the editor does not set each of its fields; derive \
                     `Default` and add `#[reflect(Default)]`",
                    registration.type_info().type_path(),
                    data.name(),
                ));
            };
            reflect.insert(&mut self.world.entity_mut(entity), whole.as_partial_reflect(), &types);
            // The component's hooks and observers may have changed it since.
            let (given, refers) = self.values(&types, component, data);
            return self.remember(entity, Script { component, given }, refers);
        }
        self.apply(entity, data, Script { component, given: Vec::new() }, &types);
    }

    /// Sets the fields whose value has changed, in the editor or by what a reference leads to.
    pub(crate) fn update(mut self, entity: Entity, data: levelpack::Entity) {
        let Some(mut script) = self.world.get_mut::<Script>(entity) else { return };
        let script =
            Script { component: script.component, given: std::mem::take(&mut script.given) };
        let types = self.world.resource::<AppTypeRegistry>().clone();
        self.apply(entity, data, script, &types.read());
    }

    fn apply(
        &mut self,
        entity: Entity,
        data: levelpack::Entity,
        old: Script,
        types: &TypeRegistry,
    ) {
        let (mut changed, refers) = self.values(types, old.component, data);
        let is_deleted = |name: &&str| changed.iter().all(|(own, _)| own != name);
        let deleted: Vec<_> = old.given.iter().map(|&(name, _)| name).filter(is_deleted).collect();
        changed.retain(|(name, value)| {
            let before = old.given.iter().find(|(own, _)| own == name);
            before.is_none_or(|(_, it)| {
                it.reflect_partial_eq(value.as_partial_reflect()) == Some(false)
            })
        });
        changed
            .extend(deleted.into_iter().filter_map(|name| default_of(types, old.component, name)));
        if !changed.is_empty() {
            self.write(entity, old.component, changed, types);
        }
        let (given, _) = self.values(types, old.component, data);
        self.remember(entity, Script { given, ..old }, refers);
    }

    fn write(
        &mut self,
        entity: Entity,
        component: TypeId,
        values: FieldValues,
        types: &TypeRegistry,
    ) -> Option<()> {
        let reflect = types.get_type_data::<ReflectComponent>(component)?;
        let id = reflect.register_component(self.world);
        let is_mutable = self.world.components().get_info(id)?.mutable();
        let mut entity = self.world.get_entity_mut(entity).ok()?;
        if is_mutable {
            let mut whole = reflect.reflect_mut(&mut entity)?;
            values.into_iter().for_each(|value| set_field(&mut *whole, value));
        } else {
            let mut whole = reflect.take(&mut entity)?;
            values.into_iter().for_each(|value| set_field(&mut *whole, value));
            reflect.insert(&mut entity, whole.as_partial_reflect(), types);
        }
        Some(())
    }

    fn remember(&mut self, entity: Entity, script: Script, refers: bool) {
        if let Ok(mut entity) = self.world.get_entity_mut(entity) {
            entity.insert(script);
            if refers {
                entity.insert(Refers);
            }
        }
    }

    /// The editor's values for a component's fields, and whether any is a reference.
    fn values(
        &mut self,
        types: &TypeRegistry,
        component: TypeId,
        data: levelpack::Entity,
    ) -> (FieldValues, bool) {
        let is_alive = |&entity: &Entity| self.world.get::<EntityNode>(entity).is_some();
        let resolve = |id| self.entities.get(&id).copied().filter(is_alive);
        let mut converter =
            Converter { types, resolve: &resolve, warnings: self.warnings, refers: false };
        let info = types.get_type_info(component).and_then(|info| info.as_struct().ok());
        let values = info.map(|info| converter.fields(info, data.fields(), 0)).unwrap_or_default();
        (values, converter.refers)
    }
}

/// A field as the component's `Default` has it.
fn default_of(
    types: &TypeRegistry,
    component: TypeId,
    name: &'static str,
) -> Option<(&'static str, Box<dyn Reflect>)> {
    let whole = types.get_type_data::<ReflectDefault>(component)?.default();
    Some((name, whole.reflect_ref().as_struct().ok()?.field(name)?.reflect_clone().ok()?))
}
