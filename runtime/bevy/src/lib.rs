//! Spawns the levels of a [`levelpack`] pack in Bevy.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_levelpack::prelude::*;
//!
//! /// Goes on each entity that the editor calls `Coin`, with `value` set from its field.
//! #[derive(Component, Reflect, Default)]
//! #[reflect(Component, Default)]
//! struct Coin {
//!     value: u32,
//! }
//!
//! fn start(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Camera2d);
//!     commands.spawn(Levels::one(assets.load("world.lpk"), "Meadow").centered());
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, LevelpackPlugin))
//!     .register_type::<Coin>()
//!     .add_systems(Startup, start)
//!     .run();
//! ```
//!
//! One unit is one pixel and y points up, so a level hangs down and to the right of its origin.
//! What comes straight from the pack has y down; [`ToBevy`] converts it.
//!
//! | Feature | Adds |
//! |---|---|
//! | `text` (default) | Text objects are drawn |
//! | `avian` | The `avian` module, and colliders for avian2d on every [`CollisionNode`] |
//! | `dev` | The asset server loads an editor's project as a [`LevelPack`], and follows its saves |
//! | `zstd` | Compressed packs |

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod asset;
#[cfg(feature = "avian")]
pub mod avian;
mod clips;
mod coords;
#[cfg(feature = "dev")]
mod dev;
mod draw;
mod edits;
mod events;
mod levels;
mod lookup;
mod nodes;
mod registry;
mod script;
mod space;
mod spawn;
mod tiled_types;
mod warnings;

use bevy::app::SceneSpawnerSystems;
use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;

pub use asset::LevelPack;
pub use clips::SpriteClip;
pub use coords::GridCoords;
pub use draw::{EditorSprite, LayerMaterial, ParallaxCamera, TileMaterial, YSorted};
pub use edits::{EditCell, KeptEdits};
pub use events::{CellsChanged, EntitySpawned, LevelSpawned, Reloaded};
pub use levelpack;
pub use levels::{Depth, Extent, Focus, LevelKey, Levels, Placement};
pub use lookup::LevelLookup;
pub use nodes::{BodyNode, CellNode, CollisionNode, EntityNode, LayerNode, LevelNode};
pub use registry::{Cells, RegisterCells, RegisterEntities, RegisterLayers};
pub use space::ToBevy;
pub use spawn::Roaming;
pub use tiled_types::ExportTiledTypes;

/// What most games use.
pub mod prelude {
    pub use levelpack::edit::{Edit, NewTile};

    pub use crate::{
        CellNode, Cells, CellsChanged, Depth, EditCell, EditorSprite, EntityNode, EntitySpawned,
        Extent, GridCoords, KeptEdits, LayerMaterial, LayerNode, LevelLookup, LevelNode, LevelPack,
        LevelSpawned, LevelpackPlugin, Levels, Placement, RegisterCells, RegisterEntities,
        RegisterLayers, Roaming, SpriteClip, TileMaterial, ToBevy, YSorted,
    };
}

/// Loads [`LevelPack`]s and spawns what each [`Levels`] asks for. Add it after `DefaultPlugins`,
/// or in a headless app after `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct LevelpackPlugin;

/// When the plugin works.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LevelpackSystems {
    /// Spawns, despawns and reloads levels, and shows their edits. In `SpawnScene`, so what `Update`
    /// asks for is drawn in the same frame.
    Spawn,
    /// Follows the camera and the clock, and sorts by y. In `PostUpdate`; move things before it.
    Animate,
}

impl Plugin for LevelpackPlugin {
    fn build(&self, app: &mut App) {
        // Without a renderer, nothing else adds these.
        init_missing_asset::<Image>(app);
        init_missing_asset::<Mesh>(app);
        init_missing_asset::<TextureAtlasLayout>(app);

        let loader = asset::Loader {
            #[cfg(feature = "dev")]
            projects: dev::Projects::install(app),
        };
        let spawn = LevelpackSystems::Spawn.before(SceneSpawnerSystems::WorldInstanceSpawn);
        let animate = LevelpackSystems::Animate
            .after(CameraUpdateSystems)
            .before(TransformSystems::Propagate)
            .before(AssetEventSystems);
        let play = clips::play.run_if(any_with_component::<SpriteClip>);
        app.init_asset::<LevelPack>()
            .register_asset_loader(loader)
            .init_resource::<registry::Registered>()
            .add_message::<LevelSpawned>()
            .add_message::<EntitySpawned>()
            .add_message::<CellsChanged>()
            .add_message::<Reloaded>()
            .configure_sets(SpawnScene, spawn)
            .configure_sets(PostUpdate, animate)
            .add_systems(SpawnScene, spawn::update_roots.in_set(LevelpackSystems::Spawn))
            .add_systems(PostUpdate, play.in_set(LevelpackSystems::Animate))
            .add_plugins(draw::plugin);
        #[cfg(feature = "avian")]
        app.add_plugins(avian::ColliderPlugin);
    }
}

fn init_missing_asset<A: Asset>(app: &mut App) {
    if !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>();
    }
}
