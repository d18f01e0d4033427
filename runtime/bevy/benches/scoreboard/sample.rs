//! LDtk's GridVania sample, and how each side asks for its levels.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::{LdtkProject, LdtkWorldBundle, LevelEvent, LevelSet};
use levelpack_compiler::Compiler;

pub const FOLDER: &str = "corpus/ldtk/samples";
pub const PROJECT: &str = "WorldMap_GridVania_layout.ldtk";
pub const PACK: &str = "world.lpk";
/// The layer that collides.
pub const LAYER: &str = "Collisions";

pub struct Sample {
    pub project_folder: PathBuf,
    pub pack_folder: tempfile::TempDir,
    pub level_ids: Vec<String>,
}

impl Sample {
    pub fn compile() -> Option<Self> {
        let beside = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3)?;
        let project_folder = beside.join("shared").join(FOLDER);
        let project = Some(project_folder.join(PROJECT)).filter(|project| project.exists())?;
        let compiler = Compiler::new(project).solid_layer(LAYER);
        let compiled = compiler.compile().expect("the sample compiles");
        let pack_folder = tempfile::tempdir().expect("there is a temporary folder");
        std::fs::write(pack_folder.path().join(PACK), compiled.to_bytes()).expect("it has room");
        let pack = compiled.open().expect("the pack opens");
        let level_ids = pack.levels().flatten().map(|level| level.id_text().to_owned()).collect();
        Some(Self { project_folder, pack_folder, level_ids })
    }
}

pub fn ask_the_peer(world: &mut World, levels: &[String]) {
    let project: Handle<LdtkProject> = world.resource::<AssetServer>().load(PROJECT);
    let level_set = LevelSet::from_iids(levels.iter().cloned());
    world.spawn(LdtkWorldBundle { ldtk_handle: project.into(), level_set, ..default() });
}

/// A test for whether the peer has spawned so many more levels, and has their textures in memory.
pub fn peer_has_spawned(levels: usize) -> impl FnMut(&mut World) -> bool {
    let mut spawned = 0;
    move |world| {
        let mut events = world.resource_mut::<Messages<LevelEvent>>();
        spawned += events.drain().filter(|it| matches!(it, LevelEvent::Spawned(_))).count();
        let mut projects = world.resource::<Assets<LdtkProject>>().ids();
        let server = world.resource::<AssetServer>();
        spawned == levels && projects.all(|id| server.is_loaded_with_dependencies(id))
    }
}
