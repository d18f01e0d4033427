//! What the game has registered, for the pack's entity rules to choose from.

use std::any::TypeId;
use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::scene::{Registry, names_match};

/// Crates whose components are found only by their full path. An entity that a designer happens to
/// call `Button`, `Camera` or `Sensor` must not become one of theirs.
const ENGINE_CRATES: &str = "avian2d bevy_a11y bevy_animation bevy_anti_alias bevy_app bevy_audio \
    bevy_camera bevy_core_pipeline bevy_ecs bevy_feathers bevy_gizmos bevy_gltf bevy_input \
    bevy_input_focus bevy_light bevy_mesh bevy_pbr bevy_picking bevy_post_process bevy_render \
    bevy_scene bevy_sprite bevy_sprite_render bevy_state bevy_text bevy_transform bevy_ui \
    bevy_ui_render bevy_ui_widgets bevy_window bevy_world_serialization";

type Spawner = dyn Fn(&mut EntityWorldMut, levelpack::Entity) + Send + Sync;

/// Registers the code that makes a type of entity. Registering a type again replaces the first.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::{EditorSprite, RegisterEntities, Roaming};
/// # #[derive(Component, Default)] struct Player;
/// # #[derive(Component)] struct Radius(f32);
/// App::new()
///     .register_entity_bundle::<(Player, EditorSprite, Roaming)>("Player")
///     .register_entity("Lamp", |entity, data| {
///         entity.insert(Radius(data.fields().get_or("radius", 32.0)));
///     });
/// ```
pub trait RegisterEntities {
    /// Calls `make` for each entity of the type. It has its name, place and
    /// [`EntityNode`](crate::EntityNode) by then.
    fn register_entity(
        &mut self,
        entity_type: &str,
        make: impl Fn(&mut EntityWorldMut, levelpack::Entity) + Send + Sync + 'static,
    ) -> &mut Self;

    /// Gives each entity of the type the bundle's default. A `Transform` in the bundle does not
    /// move it.
    fn register_entity_bundle<B: Bundle + Default>(&mut self, entity_type: &str) -> &mut Self {
        self.register_entity(entity_type, |entity, _| {
            entity.insert_if_new(B::default());
        })
    }
}

impl RegisterEntities for App {
    fn register_entity(
        &mut self,
        entity_type: &str,
        make: impl Fn(&mut EntityWorldMut, levelpack::Entity) + Send + Sync + 'static,
    ) -> &mut Self {
        let mut spawners = self.world_mut().get_resource_or_init::<Spawners>();
        Arc::make_mut(&mut spawners.0).insert(entity_type.to_owned(), Arc::new(make));
        self
    }
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Spawners(Arc<HashMap<String, Arc<Spawner>>>);

/// The spawners and the reflected components, which stand for the rules' scripts.
#[derive(Clone)]
pub(super) struct Rules {
    spawners: Spawners,
    types: AppTypeRegistry,
    /// The game's own components, by the last part of their path.
    components: Arc<[(&'static str, TypeId)]>,
}

impl Rules {
    pub(super) fn of(world: &World) -> Self {
        let types = world.resource::<AppTypeRegistry>().clone();
        let engine: Vec<_> = ENGINE_CRATES.split(' ').collect();
        let registry = types.read();
        let all = registry.iter_with_data::<ReflectComponent>().map(|(found, _)| found.type_info());
        let mut own: Vec<_> = all
            .filter(|info| {
                info.type_path_table().crate_name().is_none_or(|it| !engine.contains(&it))
            })
            .collect();
        // Of two with one name, the same must win in every run.
        own.sort_unstable_by_key(|info| info.type_path());
        let named = own.iter().map(|info| (info.type_path_table().short_path(), info.type_id()));
        let components = named.collect();
        drop(registry);
        Self { spawners: world.resource::<Spawners>().clone(), types, components }
    }

    pub(super) fn spawner(&self, entity_type: &str) -> Option<&Spawner> {
        self.spawners.0.get(entity_type).map(|spawner| &**spawner)
    }

    pub(super) fn component(&self, name: &str) -> Option<TypeId> {
        if name.contains("::") {
            let types = self.types.read();
            let found = types.get_with_type_path(name)?;
            return found.contains::<ReflectComponent>().then(|| found.type_id());
        }
        let exact = self.components.iter().find(|(own, _)| *own == name);
        let found =
            exact.or_else(|| self.components.iter().find(|(own, _)| names_match(own, name)));
        found.map(|&(_, id)| id)
    }
}

impl Registry for Rules {
    fn has_spawner(&self, entity_type: &str) -> bool {
        self.spawner(entity_type).is_some()
    }

    fn has_script(&self, name: &str) -> bool {
        self.component(name).is_some()
    }
}
