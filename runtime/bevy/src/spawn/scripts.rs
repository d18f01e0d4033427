//! Gives levels, layers, entities and cells their reflected components.

use bevy::prelude::*;
use levelpack::scene::Spawn;

use super::Builder;
use crate::nodes::OpenLevel;
use crate::script::{Refers, Scripting, Sources};
use crate::{CellNode, EntityNode, LayerNode, LevelNode};

/// Anything from the editor that has fields.
enum Subject {
    Entity(EntityNode),
    Cell(CellNode),
    Layer(LayerNode),
    Level(LevelNode),
}

impl Subject {
    fn of(world: &World, entity: Entity) -> Option<Self> {
        let own = world.get(entity).cloned().map(Self::Entity);
        own.or_else(|| world.get(entity).cloned().map(Self::Cell))
            .or_else(|| world.get(entity).cloned().map(Self::Layer))
            .or_else(|| world.get(entity).cloned().map(Self::Level))
    }

    fn open(&self) -> &OpenLevel {
        match self {
            Self::Entity(node) => &node.open,
            Self::Cell(node) => &node.layer.open,
            Self::Layer(node) => &node.open,
            Self::Level(node) => &node.open,
        }
    }

    fn gather<'a>(&'a self, sources: &mut Sources<'a, '_>) {
        match self {
            Self::Entity(node) => {
                let data = node.get();
                let spawn = data.definition().and_then(|it| Spawn::resolve(it, sources.rules));
                if let Some(name) = spawn.and_then(|spawn| spawn.script) {
                    sources.add_named(name, data.fields());
                }
                sources.add_properties(data.fields());
            }
            Self::Cell(node) => {
                for tile in node.tiles().filter_map(|tile| tile.data()) {
                    tile.tags().for_each(|tag| sources.add_named(tag, tile.fields()));
                    sources.add_properties(tile.fields());
                }
            }
            Self::Layer(node) => sources.add_properties(node.get().fields()),
            Self::Level(node) => sources.add_properties(node.get().fields()),
        }
    }
}

impl Builder<'_> {
    /// Marks each entity that has a reference for an update, as its target may have come or gone.
    pub(super) fn mark_references(&mut self) {
        let mut referring = self.world.query_filtered::<Entity, With<Refers>>();
        self.unscripted.extend(referring.iter(self.world));
    }

    pub(super) fn run_scripts(&mut self) {
        for entity in std::mem::take(&mut self.unscripted) {
            self.run_script(entity);
        }
    }

    /// Brings an entity's reflected components in line with the editor's data.
    pub(super) fn run_script(&mut self, entity: Entity) {
        let subject = Subject::of(self.world, entity).filter(|it| it.open().root == self.root);
        let Some(subject) = subject else { return };
        let (rules, mut warnings) = (self.rules(), std::mem::take(&mut self.state.warnings));
        let mut sources = Sources { rules: &rules, warnings: &mut warnings, found: Vec::new() };
        subject.gather(&mut sources);
        let sources = sources.found;
        let find = |world: &World, id| {
            let target = self.state.target(subject.open().spot, id);
            target.filter(|&target| world.get::<EntityNode>(target).is_some())
        };
        let (world, types, pack) = (&mut *self.world, &rules.types.registry.read(), &self.pack);
        Scripting { world, types, pack, find: &find, warnings: &mut warnings, entity }
            .run(&sources);
        self.state.warnings = warnings;
    }
}
