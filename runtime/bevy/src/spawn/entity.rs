//! Spawns the editor's entities, and keeps them up with the editor.

use bevy::prelude::*;
use levelpack::scene::{Made, Spawn};

use super::{Builder, visibility};
use crate::draw::{draw_entity, is_same_picture};
use crate::nodes::OpenLevel;
use crate::script::{Refers, Scripting};
use crate::space::{global_transform, growth, set_z, unflipped};
use crate::{EditorSprite, EntityNode, EntitySpawned, ToBevy};

/// Frees an entity from its level, as a player must be.
///
/// Put it in a registered bundle, or make a component require it. The entity becomes a child of the
/// [`Levels`](crate::Levels), outlives its level, and is not spawned again while it lives.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Roaming;

/// The z that the plugin gave an entity, to tell whether the game has set its own.
#[derive(Component)]
struct GivenZ(f32);

impl Builder<'_> {
    pub(super) fn live_entity(&self, id: levelpack::Id) -> Option<(Entity, EntityNode)> {
        let entity = self.state.entity(id)?;
        Some((entity, self.world.get::<EntityNode>(entity)?.clone()))
    }

    /// `old` is the level before a reload. What it had too and is gone, the game has despawned.
    pub(super) fn fill_entity(
        &mut self,
        layer: Entity,
        node: EntityNode,
        z: f32,
        old: Option<&OpenLevel>,
    ) {
        let (id, data) = (node.id, node.get());
        if let Some((entity, before)) = self.live_entity(id) {
            if old.is_some() {
                self.restack_entity(entity, z);
                self.update_entity(entity, &before, &node);
            }
        } else if old.and_then(|old| old.level.entity(id)).is_none_or(|it| !is_same_kind(it, data))
        {
            let name = Name::new(data.label().unwrap_or(data.name()).to_owned());
            let parts = (node.clone(), name, visibility(data.is_visible()), GivenZ(z));
            let Some(entity) = self.spawn_at(layer, place(data, z), parts) else { return };
            self.state.entities.insert(id, entity);
            self.new_entities.push(EntitySpawned { entity, id });
        }
    }

    /// Comes after all of a frame's entities exist, so that their references to each other resolve.
    pub(super) fn furnish_new_entities(&mut self) {
        for spawned in self.new_entities.clone() {
            if let Some((entity, node)) = self.live_entity(spawned.id) {
                self.furnish(entity, &node);
            }
        }
    }

    fn furnish(&mut self, entity: Entity, node: &EntityNode) -> Option<()> {
        let (rules, data) = (self.rules(), node.get());
        let spawn = Spawn::resolve(data.definition()?, &rules)?;
        match spawn.made {
            Made::Component(file) => self.insert_scene(entity, file),
            Made::Code => rules.spawner(data.name())?(&mut self.world.entity_mut(entity), data),
            Made::Rectangle => self.insert(entity, EditorSprite),
        }
        if let Some(component) = spawn.script.and_then(|name| rules.component(name)) {
            self.scripting().attach(entity, data, component);
        }
        if self.has::<EditorSprite>(entity) {
            draw_entity(self.world, entity, node);
        }
        if self.has::<Roaming>(entity) {
            let root = global_transform(self.world, self.root)?;
            let place = global_transform(self.world, entity)?.reparented_to(&root);
            self.insert(entity, (ChildOf(self.root), place));
        }
        Some(())
    }

    fn insert_scene(&mut self, entity: Entity, file: &str) {
        let server = self.world.resource::<AssetServer>().clone();
        match self.pack.folder().resolve_str(file) {
            _ if !self.world.contains_resource::<Assets<DynamicWorld>>() => {
                self.state.warnings.once(format_args!("{file:?} needs WorldSerializationPlugin"));
            }
            Ok(path) if matches!(path.get_extension(), Some("ron" | "scn")) => {
                self.insert(entity, DynamicWorldRoot(server.load(path)));
            }
            Ok(path) => self.insert(entity, WorldAssetRoot(server.load(path))),
            Err(error) => self.state.warnings.once(format_args!("cannot load {file:?}: {error}")),
        }
    }

    /// Applies what the editor changed, and leaves the rest as the game has it.
    pub(super) fn update_entity(&mut self, entity: Entity, old: &EntityNode, new: &EntityNode) {
        let (before, after) = (old.get(), new.get());
        let placed = |node: &EntityNode| {
            let mut place = place(node.get(), 0.0);
            if self.has::<Roaming>(entity) {
                place.translation += self.corner(node.level().rect()).extend(0.0);
            }
            place
        };
        let (from, to) = (placed(old), placed(new));
        let unedited = before.position() + growth(old.level(), new.level());
        let is_edited = old.level().id() != new.level().id()
            || !unedited.to_bevy().abs_diff_eq(after.position().to_bevy(), 0.01)
            || (from.rotation, from.scale) != (to.rotation, to.scale);
        if (is_edited || from != to)
            && let Some(mut transform) = self.world.get_mut::<Transform>(entity)
        {
            if is_edited {
                *transform = to.with_translation(to.translation.with_z(transform.translation.z));
            } else {
                transform.translation += to.translation - from.translation;
            }
            #[cfg(feature = "avian")]
            crate::avian::teleport(self.world, entity);
        }
        if before.is_visible() != after.is_visible() {
            self.insert(entity, visibility(after.is_visible()));
        }
        if before.label() != after.label() {
            self.insert(entity, Name::new(after.label().unwrap_or(after.name()).to_owned()));
        }
        self.insert(entity, new.clone());
        if self.has::<EditorSprite>(entity) && !is_same_picture(old, new) {
            draw_entity(self.world, entity, new);
        }
        self.scripting().update(entity, after);
    }

    fn restack_entity(&mut self, entity: Entity, z: f32) {
        let own = self.world.get::<Transform>(entity).map(|transform| transform.translation.z);
        if !self.has::<Roaming>(entity) && own == self.world.get::<GivenZ>(entity).map(|it| it.0) {
            set_z(self.world, entity, z);
            self.insert(entity, GivenZ(z));
        }
    }

    /// Points reference fields at what has arrived, and away from what has gone.
    pub(super) fn update_references(&mut self) {
        let mut referring = self.world.query_filtered::<(Entity, &EntityNode), With<Refers>>();
        let own = referring.iter(self.world).filter(|(_, node)| node.open.root == self.root);
        for (entity, node) in own.map(|(entity, node)| (entity, node.clone())).collect::<Vec<_>>() {
            self.scripting().update(entity, node.get());
        }
    }

    fn scripting(&mut self) -> Scripting<'_> {
        let (entities, warnings) = (&self.state.entities, &mut self.state.warnings);
        Scripting { world: self.world, entities, warnings }
    }

    pub(super) fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world.get::<C>(entity).is_some()
    }
}

/// Whether what was spawned for one can go on standing for the other.
pub(super) fn is_same_kind(a: levelpack::Entity, b: levelpack::Entity) -> bool {
    fn kind(entity: levelpack::Entity<'_>) -> impl PartialEq {
        let rule = entity.definition().map(|definition| definition.rule());
        (entity.name(), rule, entity.layer().map(|layer| layer.name()))
    }
    kind(a) == kind(b)
}

fn place(entity: levelpack::Entity, z: f32) -> Transform {
    Transform {
        translation: entity.position().to_bevy().extend(z),
        rotation: Quat::from_rotation_z(-entity.rotation().to_radians()),
        scale: unflipped(entity.scale()).extend(1.0),
    }
}
