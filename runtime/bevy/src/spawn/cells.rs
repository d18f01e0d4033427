//! Entities for the cells that the game has registered.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::{Cell, Id, Layer, TileData};

use super::Builder;
use crate::nodes::discard;
use crate::registry::{Cells, Rules};
use crate::{CellNode, GridCoords, LayerNode};

/// A layer's cells that were given entities. The game may have despawned any of those.
#[derive(Component, Default)]
pub(crate) struct CellEntities(pub(crate) HashMap<Cell, (Entity, Reasons)>);

/// Why a cell has an entity. The entity stays for as long as these do.
#[derive(Default, PartialEq)]
pub(crate) struct Reasons {
    /// The places of the registrations that pick it.
    registrations: Vec<usize>,
    /// Its value, if that is what any of them picks it by.
    value: Option<u32>,
    /// The tileset and the id of each tile that is picked, or that has components.
    tiles: Vec<(Id, u32)>,
}

/// Finds the reasons of one layer's cells.
struct Picker<'a> {
    layer: Layer<'a>,
    wanted: Vec<&'a Cells>,
    /// The rules, if some tile has a property that is a component.
    properties: Option<&'a Rules>,
    /// By row and column, so that entities are spawned in the same order in every run.
    found: BTreeMap<(i32, i32), Reasons>,
}

impl Builder<'_> {
    /// Spawns and despawns the entities of a layer's cells: of those in `only`, or else of all.
    pub(super) fn fill_cells(&mut self, layer: Entity, node: &LayerNode, only: Option<&[Cell]>) {
        let rules = self.rules();
        let registrations = rules.for_cells_in(node.get().name());
        let has_components = *self
            .state
            .has_component_on_a_tile
            .get_or_insert_with(|| rules.has_component_on_a_tile(self.pack.pack().definitions()));
        let wanted = registrations.iter().map(|&(cells, _)| cells).collect();
        let properties = has_components.then_some(&*rules);
        let found = Picker { layer: node.get(), wanted, properties, found: default() }.pick(only);

        let old =
            self.world.get_mut::<CellEntities>(layer).map(|it| std::mem::take(it.into_inner()));
        if old.is_none() && found.is_empty() {
            return;
        }
        let mut kept = old.unwrap_or_default().0;
        let mut stale: HashMap<_, _> = match only {
            Some(cells) => cells.iter().filter_map(|cell| kept.remove_entry(cell)).collect(),
            None => std::mem::take(&mut kept),
        };
        for ((y, x), reasons) in found {
            let node = CellNode { layer: node.clone(), cell: Cell::new(x, y) };
            let entity = if stale.get(&node.cell).is_some_and(|(_, old)| *old == reasons) {
                stale
                    .remove(&node.cell)
                    .map(|(entity, _)| entity)
                    .inspect(|&it| self.insert(it, node.clone()))
            } else {
                self.spawn_cell(layer, &node).inspect(|&entity| {
                    for &number in &reasons.registrations {
                        if let Ok(mut entity) = self.world.get_entity_mut(entity) {
                            registrations[number].1(&mut entity, &node);
                        }
                    }
                })
            };
            self.unscripted.extend(entity);
            kept.extend(entity.map(|entity| (node.cell, (entity, reasons))));
        }
        stale.into_values().for_each(|(entity, _)| discard(self.world, entity));
        self.insert(layer, CellEntities(kept));
    }

    fn spawn_cell(&mut self, layer: Entity, node: &CellNode) -> Option<Entity> {
        let coords = GridCoords::from(node.cell);
        let middle = coords.center_in(node.layer()).extend(crate::draw::ENTITIES_Z);
        self.spawn_at(layer, Transform::from_translation(middle), (node.clone(), coords))
    }
}

impl Picker<'_> {
    fn pick(mut self, only: Option<&[Cell]>) -> BTreeMap<(i32, i32), Reasons> {
        let layer = self.layer;
        let grid = layer.grid().filter(|_| self.wanted.iter().any(|cells| !cells.go_by_tiles()));
        if let Some(grid) = grid {
            let [columns, rows] = layer.cells().map(u32::cast_signed);
            let all = (0..rows).flat_map(|y| (0..columns).map(move |x| Cell::new(x, y)));
            match only {
                Some(cells) => cells.iter().for_each(|&cell| self.add_value(cell, grid.get(cell))),
                None => {
                    all.zip(grid.values()).for_each(|(cell, value)| self.add_value(cell, value))
                }
            }
        }
        if self.properties.is_some() || self.wanted.iter().any(|cells| cells.go_by_tiles()) {
            let add = |tile: levelpack::Tile| {
                tile.data().into_iter().for_each(|it| self.add_tile(tile.cell(), it))
            };
            match only {
                Some(cells) => cells.iter().flat_map(|&cell| layer.tiles_at(cell)).for_each(add),
                None => layer.tiles().for_each(add),
            }
        }
        for reasons in self.found.values_mut() {
            reasons.registrations.sort_unstable();
            reasons.registrations.dedup();
        }
        self.found
    }

    fn add_value(&mut self, cell: Cell, value: u32) {
        let layer = self.layer;
        if let Some(reasons) = self.add(cell, false, |cells| cells.have_value(layer, value)) {
            reasons.value = Some(value);
        }
    }

    fn add_tile(&mut self, cell: Cell, tile: TileData) {
        let has_component =
            self.properties.is_some_and(|rules| rules.has_component_in(tile.fields()));
        if let Some(reasons) = self.add(cell, has_component, |cells| cells.have_tile(tile)) {
            reasons.tiles.push((Id::of(tile.tileset().name()), tile.id()));
        }
    }

    /// Gives the cell's reasons, if a registration picks it or it is wanted anyway.
    fn add(
        &mut self,
        cell: Cell,
        is_wanted: bool,
        picks: impl Fn(&Cells) -> bool,
    ) -> Option<&mut Reasons> {
        let mut picking =
            (0..self.wanted.len()).filter(|&number| picks(self.wanted[number])).peekable();
        if !is_wanted && picking.peek().is_none() {
            return None;
        }
        let reasons = self.found.entry((cell.y, cell.x)).or_default();
        reasons.registrations.extend(picking);
        Some(reasons)
    }
}
