//! Shows the game's edits, and carries them from one spawn or build of a level to the next.

use bevy::prelude::*;
use levelpack::edit::Changes;
use levelpack::{Id, Level};

use super::{Builder, CellEntities, Key};
use crate::draw::draw_edits;
use crate::nodes::{OpenLevel, children_with};
use crate::{CellNode, CellsChanged, KeptEdits, LayerNode, LevelNode};

impl Builder<'_> {
    pub(super) fn show_edits(&mut self) {
        for (key, level) in Vec::from_iter(self.state.edited(self.world)) {
            self.show_edits_of(key, level);
        }
    }

    fn show_edits_of(&mut self, key: Key, entity: Entity) -> Option<()> {
        let mut level = *self.world.get_mut::<LevelNode>(entity)?.edited.take()?;
        let changes = level.take_changes();
        if let Some(mut kept) = self.world.get_mut::<KeptEdits>(self.root) {
            if level.is_edited() {
                kept.insert(kept_id(key), level.save_edits());
            } else {
                kept.remove(&kept_id(key));
            }
        }
        let open = self.with_pages(level, key)?;
        self.world.get_mut::<LevelNode>(entity)?.open = open.clone();
        for (layer, old) in children_with::<LayerNode>(self.world, entity) {
            self.show_layer_edits(layer, &LayerNode { open: open.clone(), ..old }, &changes);
        }
        if !changes.collision.is_empty() {
            self.fill_collision(entity, &open);
        }
        if changes.collision.iter().any(|change| change.is_at_border) {
            self.unjoined.push(key);
        }
        self.state.has_had_edits = true;
        Some(())
    }

    /// A room leaves out the faces that lie against its neighbour's walls. So where an edit or a new
    /// level has changed a border, the rooms on both sides are joined again.
    pub(super) fn join_rooms(&mut self) {
        let (pack, unjoined) = (self.pack.clone(), std::mem::take(&mut self.unjoined));
        if !self.state.has_had_edits {
            return;
        }
        for (id, _) in unjoined.into_iter().filter(|(_, spot)| spot.is_none()) {
            for (_, other) in
                pack.index().level_by_id(id).into_iter().flat_map(|it| it.neighbours())
            {
                self.meet(id, other.id());
                self.meet(other.id(), id);
            }
        }
        self.show_edits();
    }

    fn meet(&mut self, level: Id, neighbour: Id) -> Option<()> {
        let neighbour =
            self.world.get::<LevelNode>(self.state.level((neighbour, None))?)?.open.clone();
        self.world
            .get_mut::<LevelNode>(self.state.level((level, None))?)?
            .get_mut()
            .meet(&neighbour.level);
        Some(())
    }

    fn show_layer_edits(&mut self, layer: Entity, node: &LayerNode, changes: &Changes) {
        let place = node.number.checked_sub(node.open.level.background().iter().len());
        let batches = changes.batches.iter().filter(|it| Some(it.0) == place).map(|it| it.1);
        let cells = changes.cells.iter().filter(|it| Some(it.0) == place).map(|it| it.1);
        let (batches, cells): (Vec<_>, Vec<_>) = (batches.collect(), cells.collect());
        self.share_with_cells(layer, node);
        if let Some(mut own) = self.world.get_mut::<LayerNode>(layer) {
            *own = node.clone();
        }
        if !batches.is_empty() {
            draw_edits(self.world, layer, node, &batches);
        }
        if !cells.is_empty() {
            self.fill_cells(layer, node, Some(&cells));
            self.changed_cells.push(CellsChanged { entity: layer, cells });
        }
    }

    /// Gives every cell the edited level. Otherwise each could keep an older copy of it in memory.
    fn share_with_cells(&mut self, layer: Entity, node: &LayerNode) {
        let cells = self.world.get::<CellEntities>(layer).into_iter().flat_map(|it| it.0.values());
        for cell in cells.map(|&(cell, _)| cell).collect::<Vec<_>>() {
            if let Some(mut cell) = self.world.get_mut::<CellNode>(cell) {
                cell.bypass_change_detection().layer.open = node.open.clone();
            }
        }
    }

    /// Gives a level that has just been opened the edits of `old`, or else those that were kept.
    pub(super) fn restore_edits(&mut self, level: &mut Level, key: Key, old: Option<&OpenLevel>) {
        let own = old.filter(|old| old.level.is_edited()).map(|old| old.level.save_edits());
        let kept = self.world.get::<KeptEdits>(self.root).and_then(|kept| kept.get(&kept_id(key)));
        let Some(saved) = own.as_ref().or(kept) else { return };
        let loaded = level.load_edits(saved);
        level.take_changes();
        self.state.has_had_edits = true;
        let name = level.name();
        match loaded {
            Ok(0) => {}
            Ok(lost) => self
                .state
                .warnings
                .once(format_args!("{lost} edits no longer fit the level {name:?}")),
            Err(error) => self
                .state
                .warnings
                .once(format_args!("the level {name:?} loses its edits: {error}")),
        }
    }
}

fn kept_id((level, spot): Key) -> Id {
    spot.map_or(level, |spot| {
        let (Vec2 { x, y }, [flip_x, flip_y]) = (spot.corner(), spot.flips);
        Id::of(&format!("{} {x} {y} {flip_x} {flip_y}", level.to_bits()))
    })
}
