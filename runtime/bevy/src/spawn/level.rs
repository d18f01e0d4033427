//! Builds a level and its layers. A reload takes the same path, and finds most of it there already.

use std::sync::Arc;

use bevy::prelude::*;
use levelpack::scene::{Node, Scene};
use levelpack::{Error, Id, Level, LevelSummary};

use super::selection::Wanted;
use super::stacking::spread;
use super::{Builder, Key, visibility};
use crate::draw::{Bands, ENTITIES_Z, Pages, draw_layer};
use crate::nodes::{OpenLevel, children_with, discard};
use crate::space::set_z;
use crate::{EntityNode, LayerNode, LevelNode, LevelSpawned};

impl Builder<'_> {
    /// `old` is the same level before a reload.
    pub(super) fn open(&mut self, key: Key, old: Option<&OpenLevel>) -> Option<Arc<OpenLevel>> {
        if self.state.damaged.contains(&key.0) {
            return None;
        }
        let mut level =
            self.pack.pack().level_by_id(key.0).map_err(|it| self.give_up(key.0, it)).ok()?;
        self.restore_edits(&mut level, key, old);
        self.with_pages(level, key)
    }

    pub(super) fn with_pages(
        &mut self,
        level: Level<'static>,
        (id, spot): Key,
    ) -> Option<Arc<OpenLevel>> {
        let pages = Pages::load(self.world, &self.pack, level.textures());
        let pages = pages.map_err(|error| self.give_up(id, error)).ok()?;
        Some(Arc::new(OpenLevel { level, pack: self.pack.clone(), pages, root: self.root, spot }))
    }

    fn give_up(&mut self, level: Id, error: Error) {
        let name = self.pack.index().level_by_id(level).map_or("", LevelSummary::name);
        error!("cannot spawn level {name:?}: {error}");
        self.state.damaged.insert(level);
    }

    pub(super) fn spawn_level(&mut self, wanted: Wanted) -> Option<()> {
        let (open, placed) = (self.open(wanted.key(), None)?, self.placed(wanted));
        let mut place = placed.frame;
        place.translation.z = placed.storey + spread(wanted.summary);
        let name = Name::new(wanted.summary.name().to_owned());
        let entity =
            self.spawn_at(self.root, place, (LevelNode::new(open.clone()), name, placed))?;
        self.state.levels.insert(wanted.key(), entity);
        self.new_levels.push(LevelSpawned { entity, id: wanted.summary.id() });
        self.fill_level(entity, &open, None);
        Some(())
    }

    /// `old` is what the level's entity has shown so far.
    pub(super) fn fill_level(
        &mut self,
        level: Entity,
        open: &Arc<OpenLevel>,
        old: Option<&OpenLevel>,
    ) {
        let mut spare = children_with::<LayerNode>(self.world, level);
        if self.state.stacking.add(&open.level) {
            self.restack();
        }
        let rules = self.rules();
        let scene = Scene::new(&*rules).entities(self.request.entities);
        let mut number = usize::from(open.level.background().is_some() && !self.request.background);
        let (mut parent, mut z, mut step, mut bands) = (None, 0.0, 0.0, Bands::default());
        scene.background(self.request.background).walk(&open.level, |node| match node {
            Node::Background(layer) | Node::Layer(layer) => {
                let node = LayerNode { open: open.clone(), number };
                parent = self.fill_layer(level, node, &mut spare);
                bands.add(layer, parent);
                number += 1;
                (z, step) = (ENTITIES_Z, (1.0 - ENTITIES_Z) / (layer.entities().len() + 1) as f32);
            }
            Node::Entity(entity, _) => {
                if let Some(layer) = parent.filter(|_| open.level.entity(entity.id()).is_some()) {
                    let node = EntityNode { open: open.clone(), id: entity.id() };
                    self.fill_entity(layer, node, z, old);
                }
                z += step;
            }
            Node::Warning(warning) => self.state.warnings.once(warning),
            _ => {}
        });
        spare.into_iter().for_each(|(layer, _)| discard(self.world, layer));
        self.insert(level, bands);
        self.unscripted.push(level);
        self.unjoined.push((open.level.id(), open.spot));
        self.fill_collision(level, open);
    }

    /// Takes the layer's entity out of `spare` if it has one, and spawns one if not.
    fn fill_layer(
        &mut self,
        level: Entity,
        node: LayerNode,
        spare: &mut Vec<(Entity, LayerNode)>,
    ) -> Option<Entity> {
        let found = spare.iter().position(|(_, old)| old.name() == node.name());
        let (entity, old) = match found.map(|found| spare.remove(found)) {
            Some((entity, old)) => {
                self.update_layer(entity, &old, &node);
                (entity, Some(old))
            }
            None => (self.spawn_layer(level, &node)?, None),
        };
        draw_layer(self.world, entity, &node, old.as_ref());
        self.fill_cells(entity, &node, None);
        self.unscripted.push(entity);
        Some(entity)
    }

    fn spawn_layer(&mut self, level: Entity, node: &LayerNode) -> Option<Entity> {
        let place = Transform::from_xyz(0.0, 0.0, self.state.stacking.layer_z(node.get()));
        let parts =
            (node.clone(), Name::new(node.name().to_owned()), visibility(node.get().is_visible()));
        let entity = self.spawn_at(level, place, parts)?;
        for make in self.rules().for_layer(node.name()) {
            make(&mut self.world.get_entity_mut(entity).ok()?, node.get());
        }
        Some(entity)
    }

    fn update_layer(&mut self, entity: Entity, old: &LayerNode, new: &LayerNode) {
        if old.get().is_visible() != new.get().is_visible() {
            self.insert(entity, visibility(new.get().is_visible()));
        }
        if old.get().order() != new.get().order() {
            set_z(self.world, entity, self.state.stacking.layer_z(new.get()));
        }
        self.insert(entity, new.clone());
    }

    fn restack(&mut self) {
        let levels = self.state.levels.values();
        let layers = levels.flat_map(|&level| children_with::<LayerNode>(self.world, level));
        for (entity, node) in layers.collect::<Vec<_>>() {
            set_z(self.world, entity, self.state.stacking.layer_z(node.get()));
        }
    }
}
