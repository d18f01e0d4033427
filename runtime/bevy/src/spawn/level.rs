//! Builds a level and its layers. A reload takes the same path, and finds most of it there already.

use std::sync::Arc;

use bevy::prelude::*;
use levelpack::scene::{Node, Scene};
use levelpack::{Id, Layer, LayerKind, LevelSummary};

use super::selection::Placed;
use super::stacking::level_z;
use super::{Builder, visibility};
use crate::draw::{ENTITIES_Z, Pages, draw_layer};
use crate::nodes::{OpenLevel, children_with, discard};
use crate::space::set_z;
use crate::{EntityNode, LayerNode, LevelNode, LevelSpawned};

impl Builder<'_> {
    pub(super) fn open(&mut self, id: Id) -> Option<Arc<OpenLevel>> {
        if self.state.damaged.contains(&id) {
            return None;
        }
        let opened = self.pack.pack().level_by_id(id).and_then(|level| {
            let pages = Pages::load(self.world, &self.pack, &level)?;
            Ok(Arc::new(OpenLevel { level, pack: self.pack.clone(), pages, root: self.root }))
        });
        if let Err(error) = &opened {
            let name = self.pack.index().level_by_id(id).map_or("", LevelSummary::name);
            error!("cannot spawn level {name:?}: {error}");
            self.state.damaged.insert(id);
        }
        opened.ok()
    }

    pub(super) fn spawn_level(&mut self, summary: LevelSummary) {
        let (id, corner) = (summary.id(), self.corner(summary.rect()));
        let Some(open) = self.open(id) else { return };
        let place = Transform::from_translation(corner.extend(level_z(summary)));
        let name = Name::new(summary.name().to_owned());
        let node = (LevelNode { open: open.clone() }, name, Placed(corner));
        let Some(entity) = self.spawn_at(self.root, place, node) else { return };
        self.state.levels.insert(id, entity);
        self.new_levels.push(LevelSpawned { entity, id });
        self.fill_level(entity, &open, None);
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
        let scene = Scene::new(&rules).entities(self.request.entities);
        let mut number = usize::from(open.level.background().is_some() && !self.request.background);
        let (mut parent, mut z, mut step) = (None, 0.0, 0.0);
        scene.background(self.request.background).walk(&open.level, |node| match node {
            Node::Background(layer) | Node::Layer(layer) => {
                let node = LayerNode { open: open.clone(), number };
                parent = self.fill_layer(level, node, &mut spare);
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
        self.fill_collision(level, open);
    }

    /// Takes the layer's entity out of `spare` if it has one, and spawns one if not.
    fn fill_layer(
        &mut self,
        level: Entity,
        node: LayerNode,
        spare: &mut Vec<(Entity, LayerNode)>,
    ) -> Option<Entity> {
        let layer = node.get();
        let (shown, z) = (visibility(layer.is_visible()), self.state.stacking.layer_z(layer));
        let Some(found) = spare.iter().position(|(_, old)| name(old.get()) == name(layer)) else {
            let parts = (node.clone(), Name::new(name(layer).to_owned()), shown);
            let entity = self.spawn_at(level, Transform::from_xyz(0.0, 0.0, z), parts)?;
            draw_layer(self.world, entity, &node, None);
            return Some(entity);
        };
        let (entity, old) = spare.remove(found);
        if old.get().is_visible() != layer.is_visible() {
            self.insert(entity, shown);
        }
        if old.get().order() != layer.order() {
            set_z(self.world, entity, z);
        }
        draw_layer(self.world, entity, &node, Some(&old));
        self.insert(entity, node);
        Some(entity)
    }

    fn restack(&mut self) {
        let levels = self.state.levels.values();
        let layers = levels.flat_map(|&level| children_with::<LayerNode>(self.world, level));
        for (entity, node) in layers.collect::<Vec<_>>() {
            set_z(self.world, entity, self.state.stacking.layer_z(node.get()));
        }
    }
}

fn name(layer: Layer<'_>) -> &str {
    if layer.kind() == LayerKind::Background { "Background" } else { layer.name() }
}
