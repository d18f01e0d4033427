//! Looks up what the game has registered, and tells it of registrations that match nothing.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bevy::prelude::*;
use levelpack::scene::{Registry, names_match};
use levelpack::{Definitions, EntityDef, Field, Fields, LayerDef, Value};

use super::cells::all_tiles;
use super::{Cells, GameTypes, MakeCell, MakeEntity, MakeLayer, Registered, Registration};
use crate::nodes::BACKGROUND;
use crate::warnings::missing;

/// The game's registrations and its reflected types.
pub(crate) struct Rules {
    registered: Registered,
    pub(crate) types: GameTypes,
}

impl Rules {
    pub(crate) fn of(world: &World) -> Self {
        Self { registered: world.resource::<Registered>().clone(), types: GameTypes::of(world) }
    }

    pub(crate) fn for_entity(&self, entity_type: &str) -> Option<&MakeEntity> {
        let all = || self.registered.entities.iter().rev();
        let exact = all().find(|it| it.key == entity_type);
        exact.or_else(|| all().find(|it| names_match(&it.key, entity_type))).map(|it| &*it.make)
    }

    pub(crate) fn for_layer(&self, name: &str) -> impl Iterator<Item = &MakeLayer> {
        self.registered
            .layers
            .iter()
            .filter(move |it| names_match(&it.key, name))
            .map(|it| &*it.make)
    }

    pub(crate) fn for_cells_in(&self, layer: &str) -> Vec<(&Cells, &MakeCell)> {
        let all = self.registered.cells.iter();
        all.filter(|it| it.key.are_in(layer)).map(|it| (&it.key, &*it.make)).collect()
    }

    /// The reflected type that a property's class or enum names.
    pub(crate) fn for_property(&self, field: Field) -> Option<TypeId> {
        // `class` is the type of a struct that has no class.
        let is_typed = matches!(field.value(), Value::Struct(_) | Value::Enum(_));
        (is_typed && field.type_name() != "class")
            .then(|| self.types.of_class(field.type_name()))?
    }

    pub(crate) fn has_component_in(&self, fields: Fields) -> bool {
        fields.iter().any(|field| self.for_property(field).is_some())
    }

    pub(crate) fn has_component_on_a_tile(&self, definitions: Definitions) -> bool {
        all_tiles(definitions).any(|tile| self.has_component_in(tile.fields()))
    }

    /// Warns of registrations that match nothing in a pack. Each is checked against one pack only.
    pub(crate) fn check_against(&self, definitions: Definitions) {
        let Registered { entities, layers, cells, .. } = &self.registered;
        check("register_entity", entities, |name| {
            missing("entity type", name, definitions.entities().map(EntityDef::name))
        });
        check("register_layer", layers, |name| {
            missing("layer", name, definitions.layers().map(LayerDef::name).chain([BACKGROUND]))
        });
        check("register_cell", cells, |cells| cells.lack_in(definitions));
    }
}

fn check<Key, Make: ?Sized>(
    method: &str,
    registrations: &[Arc<Registration<Key, Make>>],
    lack: impl Fn(&Key) -> Option<String>,
) {
    let unchecked = registrations.iter().filter(|it| !it.is_checked.swap(true, Ordering::Relaxed));
    for lack in unchecked.filter_map(|registration| lack(&registration.key)) {
        warn!("a call of `{method}` matches nothing: {lack}");
    }
}

impl Registry for Rules {
    fn has_spawner(&self, entity_type: &str) -> bool {
        self.for_entity(entity_type).is_some()
    }

    fn has_script(&self, name: &str) -> bool {
        self.types.component(name).is_some()
    }
}
