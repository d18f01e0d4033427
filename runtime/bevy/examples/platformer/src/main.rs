//! A platformer on the example world.
//!
//! Left and Right walk, Space jumps and swims, Down drops through a platform, Up uses a door or a
//! chest, and X breaks a crate. The window's title shows the room, the score and what signs say.
//!
//! With `--features dev` it plays the editor's project, and follows each save.

mod player;
#[cfg(test)]
mod tests;
mod things;
mod view;

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_levelpack::avian::LevelHooks;
use bevy_levelpack::{KeptEdits, LevelPack, LevelpackPlugin, Levels};

levelpack::include_levels!(world);

/// Rooms this many pixels from the player are spawned, which is before the camera can see them.
const STREAMING_DISTANCE: f32 = 480.0;

fn main() -> AppExit {
    App::new().add_plugins((DefaultPlugins.set(asset_plugin()), game, view::plugin)).run()
}

/// Only the `dev` feature loads anything. Without it, the pack is inside the program.
fn asset_plugin() -> AssetPlugin {
    AssetPlugin { file_path: "../../../../examples/world".into(), ..default() }
}

/// All of the game but its window.
fn game(app: &mut App) {
    let physics = PhysicsPlugins::default().with_length_unit(16.0);
    app.add_plugins((LevelpackPlugin, physics.with_collision_hooks::<LevelHooks>()))
        .add_plugins((player::plugin, things::plugin))
        .insert_resource(Gravity(Vec2::NEG_Y * 900.0))
        .add_systems(Startup, spawn_world);
}

fn spawn_world(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let pack = if cfg!(feature = "dev") {
        assets.load("world.ldtk")
    } else {
        assets.add(LevelPack::new(world::open()?)?)
    };
    // The first room is at the origin. The player takes over as the focus once it has spawned.
    commands.spawn((Levels::near(pack, Vec2::ZERO, STREAMING_DISTANCE), KeptEdits::default()));
    Ok(())
}
