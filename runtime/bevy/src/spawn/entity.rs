//! Spawns the editor's entities, and keeps them up with the editor.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use levelpack::scene::{Made, Spawn};

use super::{Builder, Key, visibility};
use crate::draw::{AutomaticPicture, draw_entity};
use crate::nodes::OpenLevel;
use crate::space::{global_transform, growth, set_z, unflipped};
use crate::{EditorSprite, EntityNode, EntitySpawned, GridCoords, SpriteClip, ToBevy, YSorted};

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
    pub(super) fn live_entity(&self, key: Key) -> Option<(Entity, EntityNode)> {
        let entity = self.state.entity(key)?;
        Some((entity, self.world.get::<EntityNode>(entity)?.clone()))
    }

    /// `old` is the level before a reload. If that had the entity too and it is gone, then the game
    /// has despawned it, and it stays gone.
    pub(super) fn fill_entity(
        &mut self,
        layer: Entity,
        node: EntityNode,
        z: f32,
        old: Option<&OpenLevel>,
    ) {
        let (id, data) = (node.id, node.get());
        if let Some((entity, before)) = self.live_entity((id, node.open.spot)) {
            if old.is_some() {
                self.restack_entity(entity, z);
                self.update_entity(entity, &before, &node);
            }
        } else if old.and_then(|old| old.level.entity(id)).is_none_or(|it| !is_same_kind(it, data))
        {
            let coords = GridCoords::from(data.cell());
            let parts =
                (node.clone(), name(data), coords, visibility(data.is_visible()), GivenZ(z));
            let Some(entity) = self.spawn_at(layer, place(data, z), parts) else { return };
            self.state.entities.insert((id, node.open.spot), entity);
            self.new_entities.push(EntitySpawned { entity, id });
        }
    }

    /// Comes after all of a frame's entities exist, so that their references to each other resolve.
    pub(super) fn furnish_new_entities(&mut self) {
        for spawned in self.new_entities.clone() {
            if let Some(node) = self.world.get::<EntityNode>(spawned.entity).cloned() {
                self.furnish(spawned.entity, &node);
            }
        }
    }

    fn furnish(&mut self, entity: Entity, node: &EntityNode) -> Option<()> {
        let (rules, data) = (self.rules(), node.get());
        let definition = data.definition()?;
        let made = Spawn::resolve(definition, &*rules)?.made;
        match made {
            Made::Component(file) => self.insert_scene(entity, file),
            Made::Code => rules.for_entity(data.name())?(&mut self.world.entity_mut(entity), data),
            _ => {}
        }
        if let Some(path) =
            rules.types.passed_over(data.name()).filter(|_| !definition.rule().no_script)
        {
            self.state.warnings.once(format_args!(
                "{:?} does not get {path}, because that crate looks like a library; if it is the \
                 game's, call `register_game_crate`, and if not, set `no_script = true`",
                data.name(),
            ));
        }
        self.run_script(entity);
        if made == Made::Rectangle
            && !self.has::<EditorSprite>(entity)
            && !self.has::<SpriteClip>(entity)
        {
            self.insert(entity, (EditorSprite, AutomaticPicture));
        }
        if self.has::<EditorSprite>(entity) {
            draw_entity(self.world, entity, node, None);
        }
        self.fill_own_shapes(entity, node);
        self.sort_by_feet(entity, data);
        if self.has::<Roaming>(entity) {
            self.free_from_level(entity)?;
        }
        Some(())
    }

    /// An entity of a y-sorted layer is sorted, unless the game has given it a z or a sorting of its own.
    fn sort_by_feet(&mut self, entity: Entity, data: levelpack::Entity) {
        if data.layer().is_some_and(|layer| layer.is_y_sorted())
            && self.has_given_z(entity)
            && let Ok(mut entity) = self.world.get_entity_mut(entity)
        {
            entity.insert_if_new(YSorted::of_entity(data));
        }
    }

    fn free_from_level(&mut self, entity: Entity) -> Option<()> {
        let root = global_transform(self.world, self.root)?;
        let in_root = global_transform(self.world, entity)?.reparented_to(&root).translation;
        // It keeps its own turn and scale, so a mirrored copy of a level does not mirror it for good.
        let place = self.world.get::<Transform>(entity)?.with_translation(in_root);
        let layer = self.world.get::<ChildOf>(entity)?.parent();
        if let Some(seen_by) = self.world.get::<RenderLayers>(layer).cloned() {
            self.world.entity_mut(entity).insert_if_new(seen_by);
        }
        self.insert(entity, (ChildOf(self.root), place));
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
            let frame = self
                .has::<Roaming>(entity)
                .then(|| self.frame(node.level().rect(), node.open.spot));
            let own = place(node.get(), 0.0);
            own.with_translation(frame.unwrap_or_default() * own.translation)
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
        if before.cell() != after.cell() {
            self.insert(entity, GridCoords::from(after.cell()));
        }
        if let Some(mut sorted) = self.world.get_mut::<YSorted>(entity)
            && *sorted == YSorted::of_entity(before)
        {
            sorted.set_if_neq(YSorted::of_entity(after));
        }
        if before.is_visible() != after.is_visible() {
            self.insert(entity, visibility(after.is_visible()));
        }
        if before.label() != after.label() {
            self.insert(entity, name(after));
        }
        self.insert(entity, new.clone());
        if self.has::<EditorSprite>(entity) {
            draw_entity(self.world, entity, new, Some(old));
        }
        if !before.layer().is_some_and(|layer| layer.is_y_sorted()) {
            self.sort_by_feet(entity, after);
        }
        self.fill_own_shapes(entity, new);
        self.unscripted.push(entity);
    }

    fn restack_entity(&mut self, entity: Entity, z: f32) {
        if !self.has::<Roaming>(entity) && self.has_given_z(entity) {
            set_z(self.world, entity, z);
            self.insert(entity, GivenZ(z));
        }
    }

    fn has_given_z(&self, entity: Entity) -> bool {
        let own = self.world.get::<Transform>(entity).map(|transform| transform.translation.z);
        own == self.world.get::<GivenZ>(entity).map(|given| given.0)
    }
}

/// Whether two builds of an entity are alike enough for a reload to keep what it spawned.
pub(super) fn is_same_kind(a: levelpack::Entity, b: levelpack::Entity) -> bool {
    fn kind(entity: levelpack::Entity<'_>) -> impl PartialEq {
        let rule = entity.definition().map(|definition| definition.rule());
        (entity.name(), rule, entity.layer().map(|layer| layer.name()))
    }
    kind(a) == kind(b)
}

fn name(entity: levelpack::Entity) -> Name {
    Name::new(entity.label().unwrap_or(entity.name()).to_owned())
}

fn place(entity: levelpack::Entity, z: f32) -> Transform {
    Transform {
        translation: entity.position().to_bevy().extend(z),
        rotation: Quat::from_rotation_z(-entity.rotation().to_radians()),
        scale: unflipped(entity.scale()).extend(1.0),
    }
}
