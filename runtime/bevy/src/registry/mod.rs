//! What the game registers: the code that furnishes entities, layers and cells.

mod cells;
mod components;
mod rules;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bevy::prelude::*;

pub use cells::Cells;
pub(crate) use components::{GameTypes, crate_of};
pub(crate) use rules::Rules;

use crate::CellNode;

type MakeEntity = dyn Fn(&mut EntityWorldMut, levelpack::Entity) + Send + Sync;
type MakeLayer = dyn Fn(&mut EntityWorldMut, levelpack::Layer) + Send + Sync;
type MakeCell = dyn Fn(&mut EntityWorldMut, &CellNode) + Send + Sync;

struct Registration<Key, Make: ?Sized> {
    key: Key,
    /// Whether it has matched something, or the game has been told that it does not.
    is_checked: AtomicBool,
    make: Box<Make>,
}

impl<Key, Make: ?Sized> Registration<Key, Make> {
    fn new(key: Key, make: Box<Make>) -> Arc<Self> {
        Arc::new(Self { key, is_checked: default(), make })
    }
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Registered {
    entities: Vec<Arc<Registration<String, MakeEntity>>>,
    layers: Vec<Arc<Registration<String, MakeLayer>>>,
    cells: Vec<Arc<Registration<Cells, MakeCell>>>,
    game_crates: Vec<String>,
}

fn registered(app: &mut App) -> Mut<'_, Registered> {
    app.world_mut().get_resource_or_init()
}

/// Registers the code that makes a type of entity.
///
/// Names match whatever their case, spaces and punctuation. Registering a type again replaces the
/// first registration.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::prelude::*;
/// # #[derive(Component, Default)] struct Player;
/// # #[derive(Component)] struct Radius(f32);
/// App::new()
///     .register_entity_bundle::<(Player, EditorSprite, Roaming)>("Player")
///     .register_entity("Lamp", |entity, data| {
///         entity.insert(Radius(data.fields().get_or("radius", 32.0)));
///     });
/// ```
pub trait RegisterEntities {
    /// Calls `make` for each entity of the type. The entity has its name, place and
    /// [`EntityNode`](crate::EntityNode) by then.
    fn register_entity(
        &mut self,
        entity_type: &str,
        make: impl Fn(&mut EntityWorldMut, levelpack::Entity) + Send + Sync + 'static,
    ) -> &mut Self;

    /// Gives each entity of the type the bundle's default. A `Transform` or
    /// [`GridCoords`](crate::GridCoords) in the bundle does not move it.
    fn register_entity_bundle<B: Bundle + Default>(&mut self, entity_type: &str) -> &mut Self {
        self.register_entity(entity_type, |entity, _| {
            entity.insert_if_new(B::default());
        })
    }

    /// Says that a crate whose name starts with `bevy_` is part of the game. Pass `module_path!()`.
    ///
    /// Such crates are otherwise taken for libraries, whose components are found only by their full
    /// path. That keeps an entity that a designer calls `Button` or `Sensor` from becoming theirs.
    fn register_game_crate(&mut self, path: &str) -> &mut Self;
}

impl RegisterEntities for App {
    fn register_entity(
        &mut self,
        entity_type: &str,
        make: impl Fn(&mut EntityWorldMut, levelpack::Entity) + Send + Sync + 'static,
    ) -> &mut Self {
        let entities = &mut registered(self).into_inner().entities;
        entities.retain(|earlier| earlier.key != entity_type);
        entities.push(Registration::new(entity_type.to_owned(), Box::new(make)));
        self
    }

    fn register_game_crate(&mut self, path: &str) -> &mut Self {
        registered(self).game_crates.push(crate_of(path).to_owned());
        self
    }
}

/// Registers components for the layers of one name, in every level that is spawned.
///
/// ```
/// # use bevy::camera::visibility::RenderLayers;
/// # use bevy::prelude::*;
/// # use bevy_levelpack::prelude::*;
/// App::new().register_layer("Secrets", |layer, _| {
///     layer.insert(RenderLayers::layer(1));
/// });
/// ```
pub trait RegisterLayers {
    /// Calls `make` for each layer of this name, before the layer is drawn. A level's background is
    /// the layer `Background`. A reload keeps the layer's entity, and does not call `make` again.
    fn register_layer(
        &mut self,
        name: &str,
        make: impl Fn(&mut EntityWorldMut, levelpack::Layer) + Send + Sync + 'static,
    ) -> &mut Self;

    /// Gives each layer of this name the bundle's default.
    fn register_layer_bundle<B: Bundle + Default>(&mut self, name: &str) -> &mut Self {
        self.register_layer(name, |layer, _| {
            layer.insert_if_new(B::default());
        })
    }
}

impl RegisterLayers for App {
    fn register_layer(
        &mut self,
        name: &str,
        make: impl Fn(&mut EntityWorldMut, levelpack::Layer) + Send + Sync + 'static,
    ) -> &mut Self {
        registered(self).layers.push(Registration::new(name.to_owned(), Box::new(make)));
        self
    }
}

/// Registers components for cells. Only the cells that a registration picks get entities.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::prelude::*;
/// # #[derive(Component, Default)] struct Wall;
/// # #[derive(Component)] struct Damage(u32);
/// App::new()
///     .register_cell_bundle::<Wall>(Cells::with_value(1).in_layer("Collisions"))
///     .register_cell(Cells::with_property("damage"), |entity, cell| {
///         let damage = cell.tiles().filter_map(|tile| tile.data()?.fields().get::<u32>("damage"));
///         entity.insert(Damage(damage.sum()));
///     });
/// ```
pub trait RegisterCells {
    /// Calls `make` for each of these cells. A cell that several registrations pick has one entity,
    /// which each of them is called for.
    fn register_cell(
        &mut self,
        cells: Cells,
        make: impl Fn(&mut EntityWorldMut, &CellNode) + Send + Sync + 'static,
    ) -> &mut Self;

    /// Gives each of these cells the bundle's default.
    fn register_cell_bundle<B: Bundle + Default>(&mut self, cells: Cells) -> &mut Self {
        self.register_cell(cells, |entity, _| {
            entity.insert_if_new(B::default());
        })
    }
}

impl RegisterCells for App {
    fn register_cell(
        &mut self,
        cells: Cells,
        make: impl Fn(&mut EntityWorldMut, &CellNode) + Send + Sync + 'static,
    ) -> &mut Self {
        registered(self).cells.push(Registration::new(cells, Box::new(make)));
        self
    }
}
