//! Finds the game's reflected types by the names that the editor uses.

use std::any::TypeId;

use bevy::ecs::reflect::ReflectBundle;
use bevy::prelude::*;
use bevy::reflect::{TypePathTable, TypeRegistration};
use levelpack::scene::names_match;

use super::Registered;

/// The reflected components, bundles and resources, told apart by whose they are.
pub(crate) struct GameTypes {
    pub(crate) registry: AppTypeRegistry,
    /// Sorted by path, so that of two with one name the same wins in every run.
    own: Vec<Named>,
    of_libraries: Vec<Named>,
}

#[derive(Clone, Copy)]
struct Named {
    id: TypeId,
    paths: &'static TypePathTable,
    is_component: bool,
}

impl GameTypes {
    pub(crate) fn of(world: &World) -> Self {
        let registry = world.resource::<AppTypeRegistry>().clone();
        let game_crates = world.get_resource::<Registered>().map_or(&[][..], |it| &it.game_crates);
        let is_own = |named: &Named| {
            let name = crate_of(named.paths.path());
            !(name.starts_with("bevy_") || name == "avian2d")
                || game_crates.iter().any(|it| it == name)
        };
        let (mut own, of_libraries): (Vec<_>, _) =
            registry.read().iter().filter_map(Named::of).partition(is_own);
        own.sort_unstable_by_key(|named| named.paths.path());
        Self { registry, own, of_libraries }
    }

    /// The game's own components, bundles and resources.
    pub(crate) fn own(&self) -> impl Iterator<Item = TypeId> {
        self.own.iter().map(|named| named.id)
    }

    pub(crate) fn own_paths(&self) -> impl Iterator<Item = &'static str> {
        self.own.iter().map(|named| named.paths.path())
    }

    /// The component that a type of entity or tile is named like.
    pub(crate) fn component(&self, name: &str) -> Option<TypeId> {
        self.find(name, |named| named.is_component)
    }

    /// The component, bundle or resource that the class of a property is named like.
    pub(crate) fn of_class(&self, name: &str) -> Option<TypeId> {
        self.find(name, |_| true)
    }

    /// The path of a library's component of this name, if the game seems to have none of its own.
    /// The game's crate may then have been taken for a library.
    pub(crate) fn passed_over(&self, name: &str) -> Option<&'static str> {
        let candidates =
            self.of_libraries.iter().filter(|it| it.is_component && self.own.is_empty());
        candidates.filter(|it| it.paths.short_path() == name).map(|it| it.paths.path()).min()
    }

    fn find(&self, name: &str, is_wanted: impl Fn(&Named) -> bool) -> Option<TypeId> {
        let own = || self.own.iter().filter(|named| is_wanted(named));
        let found = if name.contains("::") {
            self.registry.read().get_with_type_path(name).and_then(Named::of).filter(&is_wanted)
        } else {
            let exact = own().find(|named| named.paths.short_path() == name);
            exact
                .or_else(|| own().find(|named| names_match(named.paths.short_path(), name)))
                .copied()
        };
        found.map(|named| named.id)
    }
}

impl Named {
    fn of(registration: &TypeRegistration) -> Option<Self> {
        // Bevy reflects a resource as a component too.
        let is_stored = registration.contains::<ReflectComponent>();
        (is_stored || registration.contains::<ReflectBundle>()).then(|| Self {
            id: registration.type_id(),
            paths: registration.type_info().type_path_table(),
            is_component: is_stored && !registration.contains::<ReflectResource>(),
        })
    }
}

pub(crate) fn crate_of(path: &str) -> &str {
    path.split("::").next().unwrap_or(path)
}
