//! An app with no window, and ways to look into it.

pub mod log;
mod maps;
mod project;

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::ecs::system::SystemState;
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_levelpack::prelude::*;

pub use maps::{pack, tiled, tiled_with, tiles, top_down};
pub use project::{MEADOW_DOOR, Project, VAULT_DOOR, example, named};

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    pub root: Entity,
}

impl Game {
    pub fn new() -> Self {
        Self::with_assets(Path::new("assets"))
    }

    /// Each frame is one step of physics.
    pub fn with_assets(folder: &Path) -> Self {
        let assets = AssetPlugin { file_path: folder.display().to_string(), ..default() };
        let step = Time::<Fixed>::default().timestep();
        log::record();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, assets, LevelpackPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(step));
        Self { app, root: Entity::PLACEHOLDER }
    }

    pub fn meadow(pack: LevelPack) -> Self {
        Self::new().start_meadow(pack)
    }

    pub fn start_meadow(self, pack: LevelPack) -> Self {
        self.start(pack, |pack| Levels::one(pack, "Meadow"))
    }

    /// Spawns the request, and runs one frame.
    pub fn start(mut self, pack: LevelPack, ask: impl FnOnce(Handle<LevelPack>) -> Levels) -> Self {
        let pack = self.world_mut().resource_mut::<Assets<LevelPack>>().add(pack);
        self.root = self.world_mut().spawn(ask(pack)).id();
        self.finish();
        self.update();
        self
    }

    /// Asks for the Meadow from a file in the asset folder.
    pub fn load(&mut self, path: &str) -> Handle<LevelPack> {
        let pack = self.world().resource::<AssetServer>().load(path.to_owned());
        self.root = self.world_mut().spawn(Levels::one(pack.clone(), "Meadow")).id();
        pack
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Levels)) {
        change(&mut self.get_mut::<Levels>(self.root));
        self.update();
    }

    pub fn reload(&mut self, pack: LevelPack) {
        let id = self.get::<Levels>(self.root).pack.id();
        self.world_mut().resource_mut::<Assets<LevelPack>>().insert(id, pack).unwrap();
        self.update();
    }

    /// Edits a cell, and runs one frame.
    pub fn edit(&mut self, layer: &str, position: Vec2, edit: Edit) {
        EditCell::new(layer, position, edit).apply(self.world_mut());
        self.update();
    }

    pub fn run_frames(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.update());
    }

    /// Runs frames until something that other threads work on has happened.
    #[track_caller]
    pub fn wait_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
            self.update();
        }
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn get_mut<C>(&mut self, entity: Entity) -> Mut<'_, C>
    where
        C: Component<Mutability = bevy::ecs::component::Mutable>,
    {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world().get::<C>(entity).is_some()
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    pub fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<C>>().iter(self.world()).collect()
    }

    pub fn asset<A: Asset>(&self, handle: &Handle<A>) -> &A {
        self.world().resource::<Assets<A>>().get(handle).unwrap()
    }

    pub fn asset_count<A: Asset>(&self) -> usize {
        self.world().resource::<Assets<A>>().len()
    }

    pub fn messages<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    pub fn lookup<R>(&mut self, look: impl FnOnce(&LevelLookup) -> R) -> R {
        look(&SystemState::<LevelLookup>::new(self.world_mut()).get(self.world()).unwrap())
    }

    pub fn children(&self, entity: Entity) -> Vec<Entity> {
        self.world().get::<Children>(entity).map(|all| all.to_vec()).unwrap_or_default()
    }

    pub fn child_names(&self, entity: Entity) -> Vec<&str> {
        let names = self.children(entity).into_iter().filter_map(|it| self.world().get::<Name>(it));
        names.map(Name::as_str).collect()
    }

    /// The first entity along names such as `Meadow/Entities/Coin`.
    #[track_caller]
    pub fn at(&self, path: &str) -> Entity {
        path.split('/').fold(self.root, |parent, name| {
            let is_it = |&it: &Entity| self.world().get::<Name>(it).is_some_and(|it| &**it == name);
            self.children(parent).into_iter().find(is_it).unwrap_or_else(|| panic!("no {path}"))
        })
    }

    pub fn level_names(&mut self) -> Vec<String> {
        let levels = self.all::<LevelNode>().into_iter();
        let mut names: Vec<_> = levels.map(|level| self.get::<Name>(level).to_string()).collect();
        names.sort();
        names
    }

    pub fn position(&self, entity: Entity) -> Vec2 {
        self.get::<GlobalTransform>(entity).translation().xy()
    }

    pub fn z(&self, path: &str) -> f32 {
        self.get::<GlobalTransform>(self.at(path)).translation().z
    }

    pub fn mesh(&self, entity: Entity) -> &Mesh {
        self.asset(&self.get::<Mesh2d>(entity).0)
    }

    pub fn material(&self, entity: Entity) -> &TileMaterial {
        self.asset(&self.get::<MeshMaterial2d<TileMaterial>>(entity).0)
    }

    /// The rectangle in the world of each quad in the meshes under an entity.
    pub fn quads(&self, parent: Entity) -> Vec<Rect> {
        let is_shown = |&mesh: &Entity| {
            self.has::<Mesh2d>(mesh) && self.get::<Visibility>(mesh) != Visibility::Hidden
        };
        self.children(parent)
            .into_iter()
            .filter(is_shown)
            .flat_map(|it| self.quads_of(it))
            .collect()
    }

    pub fn quads_of(&self, mesh: Entity) -> Vec<Rect> {
        let points = self.mesh(mesh).attribute(Mesh::ATTRIBUTE_POSITION);
        let place = |at: [f32; 3]| (*self.get::<GlobalTransform>(mesh) * Vec3::from(at)).xy();
        let quads = points.and_then(VertexAttributeValues::as_float3).unwrap().chunks(4);
        // An animation's later frames have another z.
        let first_frames = quads.filter(|it| it[0][2] == 0.0);
        first_frames.map(|it| Rect::from_corners(place(it[0]), place(it[2]))).collect()
    }
}
