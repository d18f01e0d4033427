//! All the edits of a level, and what follows from each.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::vec::Vec;

use super::changes::Log;
use super::collision::EditedCollision;
use super::maker::Maker;
use super::paint::Painter;
use super::placed::rank;
use super::replace::{Fate, Redrawing};
use super::store::Indexes;
use super::values::CellSet;
use super::{Changes, Edit, EditError, NewTile, Patch, Values, around, grown, holds, whole};
use crate::level::Scope;
use crate::rules::{self, Rules, Scratch};
use crate::tiles::Brush;
use crate::{Batch, Cell, Definitions, Layer, Orientation, TextureId, Tileset};

/// A large area is drawn again this many rows at a time, which keeps its tiles in the cache.
const ROWS_AT_ONCE: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Overlay {
    /// For each row of the level's layers.
    pub(super) layers: Vec<LayerEdits>,
    rules: Arc<[Option<Rules>]>,
    /// Whether the level has no saved tiles, so that the rules draw all of it.
    is_blank: bool,
    /// Sorted.
    pub(crate) textures: Vec<TextureId>,
    indexes: Indexes,
    /// Absent until the first edit, and while it is in use.
    scratch: Option<Box<(Scratch, Redrawing)>>,
    pub(crate) collision: EditedCollision,
}

#[derive(Clone, Default)]
pub(super) struct LayerEdits {
    pub(super) values: Values,
    /// By the rank of the cell.
    pub(super) by_hand: BTreeMap<(i32, i32), Hand>,
    patch: Option<Patch>,
    /// Whether the rules have drawn all of it.
    is_redrawn: bool,
    /// Otherwise, the cells that they have drawn.
    redrawn: CellSet,
    log: Log,
}

/// What an edit makes a cell show, whatever the rules say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hand {
    Tile { number: u32, orientation: Orientation, rise: u8 },
    Swapped(u32),
    Hidden,
}

/// An edit that has been checked. In `value` and `hand`, `None` changes nothing, and `Some(None)`
/// restores what was saved.
pub(super) struct Step {
    pub(super) cell: Cell,
    pub(super) value: Option<Option<u32>>,
    pub(super) hand: Option<Option<Hand>>,
}

impl Overlay {
    pub(super) fn new(saved: Scope, textures: &[TextureId]) -> Self {
        Self {
            layers: saved.all_layers().map(|_| LayerEdits::default()).collect(),
            rules: saved
                .all_layers()
                .map(|layer| Rules::of(layer).filter(|own| !own.are_idle()))
                .collect(),
            textures: textures.to_vec(),
            ..Self::default()
        }
    }

    #[inline]
    pub(crate) fn patch(&self, row: u32) -> Option<&Patch> {
        self.layers.get(row as usize)?.patch.as_ref()
    }

    #[inline]
    pub(crate) fn values(&self, row: u32) -> Option<&Values> {
        Some(&self.layers.get(row as usize)?.values).filter(|values| !values.is_empty())
    }

    pub(super) fn has_edits(&self) -> bool {
        self.layers.iter().any(|own| !own.values.is_empty() || !own.by_hand.is_empty())
    }

    pub(super) fn take_changes(&mut self, saved: Scope) -> Changes {
        let mut changes =
            Changes { collision: self.collision.take_changes(), ..Changes::default() };
        let own = self.layers.iter_mut().skip(saved.level.stored.background_layers as usize);
        for (place, layer) in own.enumerate() {
            core::mem::take(&mut layer.log).add_to(place, &mut changes);
        }
        changes
    }

    /// Makes this the overlay of a level with no saved tiles, and lets the rules draw it.
    pub(super) fn start_blank(&mut self, saved: Scope) {
        // A new level has no meshes yet that could be out of date.
        self.layers.iter_mut().for_each(|layer| layer.log.is_off = true);
        self.is_blank = true;
        let backdrops = saved.all_layers().flat_map(Layer::batches).flat_map(Batch::still_draws);
        self.textures = backdrops.filter_map(|draw| draw.texture()).collect();
        self.textures.sort_unstable();
        self.textures.dedup();
        self.reset(saved);
        self.collision.take_changes();
        self.layers.iter_mut().for_each(|layer| layer.log = Log::default());
    }

    /// The value that a cell has with no edits, if the layer has values.
    pub(super) fn saved_value(&self, layer: Layer, cell: Cell) -> Option<u32> {
        let row = layer.row();
        match self.rules[row as usize].as_ref().filter(|rules| rules.source() == row) {
            Some(rules) => Some(rules.saved_value(layer, cell)),
            None => Some(layer.grid()?.get(cell)),
        }
    }

    /// Checks some edits, and then makes them all. Here and in the methods below, `layer` is the
    /// layer as it was saved.
    pub(super) fn apply(
        &mut self,
        layer: Layer,
        edits: Vec<(Cell, Edit)>,
    ) -> Result<(), EditError> {
        let has_values = self.saved_value(layer, Cell::default()).is_some();
        let check = |(cell, edit): (Cell, Edit)| {
            let number_of = |tile| self.number_of(tile, layer, cell);
            let (value, hand) = match edit {
                _ if !holds(whole(layer), cell) => return Err(EditError::OutsideLayer(cell)),
                Edit::Value(_) if !has_values => return Err(EditError::NoValues),
                Edit::Value(value) => (Some(Some(value)), None),
                Edit::Tile(tile @ NewTile { orientation, rise, .. }) => {
                    (None, Some(Some(Hand::Tile { number: number_of(tile)?, orientation, rise })))
                }
                Edit::Swap(tile) => (None, Some(Some(self.swapped(layer, cell, number_of(tile)?)))),
                Edit::Hide => (None, Some(Some(Hand::Hidden))),
                Edit::Restore => (None, Some(None)),
                Edit::Undo => (has_values.then_some(None), Some(None)),
            };
            Ok(Step { cell, value, hand })
        };
        let steps = edits.into_iter().map(check).collect::<Result<Vec<_>, _>>()?;
        self.take_steps(layer, &steps);
        let is_undoing = steps.last().is_some_and(|step| step.hand == Some(None));
        if is_undoing && !self.is_blank && !self.has_edits() {
            self.reset(layer.scope);
        }
        Ok(())
    }

    fn number_of(&self, tile: NewTile, layer: Layer, cell: Cell) -> Result<u32, EditError> {
        let (all, now) = (Definitions(layer.scope.definitions), self.over(layer));
        let usual = || {
            let shown = || now.tiles_at(cell).last().or_else(|| now.tiles().next())?.data();
            layer.tileset().or_else(|| Some(shown()?.tileset())).or_else(|| all.tilesets().next())
        };
        let tileset: Option<Tileset> = tile.tileset.map_or_else(usual, |id| all.tileset_by_id(id));
        let found = tileset.and_then(|tileset| tileset.tile(tile.id));
        found.map(|found| found.number()).ok_or(EditError::NoSuchTile(tile.id))
    }

    /// The edit that gives a cell's top tile another picture. A tile that was set by hand stays set
    /// by hand.
    fn swapped(&self, layer: Layer, cell: Cell, number: u32) -> Hand {
        match self.layers[layer.row() as usize].by_hand.get(&rank(cell)) {
            Some(&Hand::Tile { orientation, rise, .. }) => Hand::Tile { number, orientation, rise },
            _ => Hand::Swapped(number),
        }
    }

    /// A layer with the edits.
    fn over<'a>(&'a self, layer: Layer<'a>) -> Layer<'a> {
        Layer { scope: Scope { edits: Some(self), ..layer.scope }, ..layer }
    }

    pub(super) fn take_steps(&mut self, layer: Layer, steps: &[Step]) {
        let row = layer.row();
        let (mut changed, mut retiled) = (Vec::new(), Vec::new());
        for &Step { cell, value, hand } in steps {
            changed.extend(value.and_then(|value| self.set_value(layer, cell, value)));
            let by_hand = &mut self.layers[row as usize].by_hand;
            let before = match hand {
                Some(Some(hand)) => by_hand.insert(rank(cell), hand),
                Some(None) => by_hand.remove(&rank(cell)),
                None => continue,
            };
            retiled.extend((hand != Some(before)).then_some(cell));
        }
        self.collision.values_changed(layer, &changed);
        let revalued: Vec<Cell> = changed.iter().map(|&(cell, _)| cell).collect();

        if !retiled.is_empty() {
            self.paint(layer, |painter, _| retiled.iter().for_each(|&cell| painter.refresh(cell)));
        }
        if layer.brush().is_some_and(|brush| brush.is(Brush::SHOWS_GRID)) {
            self.paint(layer, |painter, values| {
                for &cell in revalued.iter().chain(&retiled) {
                    let is_hidden = painter.by_hand.get(&rank(cell)) == Some(&Hand::Hidden);
                    let value = values.get(cell).or_else(|| Some(layer.grid()?.get(cell)));
                    painter.set_square(cell, value.filter(|_| !is_hidden).unwrap_or(0));
                }
            });
        }

        let sets_values = steps.iter().any(|step| matches!(step.value, Some(Some(_))));
        for (other, rules) in layer.scope.all_layers().zip(&*self.rules.clone()) {
            let Some(rules) = rules else { continue };
            let (is_source, is_killer) = (rules.source() == row, rules.killer() == Some(row));
            let is_touched = is_source && sets_values || is_killer && !retiled.is_empty();
            if is_touched && rules.is_blank() && !self.layers[other.row() as usize].is_redrawn {
                self.redraw_whole(other, rules);
            } else if is_source && let [(cell, [old, _])] = changed[..] {
                self.redraw(other, rules, [cell; 2], Some((cell, old)));
            } else if is_source {
                self.redraw_around(other, rules, &revalued);
            } else if is_killer {
                self.redraw_around(other, rules, &retiled);
            }
        }
    }

    /// Gives the cell with its old value and its new one, if those differ.
    fn set_value(
        &mut self,
        layer: Layer,
        cell: Cell,
        value: Option<u32>,
    ) -> Option<(Cell, [u32; 2])> {
        let saved = self.saved_value(layer, cell).unwrap_or(0);
        let (own, new) = (&mut self.layers[layer.row() as usize], value.unwrap_or(saved));
        let old = own.values.replace(cell, Some(new).filter(|&new| new != saved)).unwrap_or(saved);
        if old != new {
            own.log.cells.insert(cell);
        }
        (old != new).then_some((cell, [old, new]))
    }

    /// For a layer with no saved tiles, which the rules have not drawn yet.
    fn redraw_whole(&mut self, layer: Layer, rules: &Rules) {
        let (row, Some(brush)) = (layer.row() as usize, layer.brush()) else { return };
        self.layers[row].is_redrawn = true;
        let (maker, [first, last]) = (Maker::new(layer, brush, Some(rules)), rules.extent(layer));
        let mut memory = self.scratch.take().unwrap_or_default();
        let (scratch, Redrawing { fresh, .. }) = &mut *memory;
        for top in (0..=last.y).step_by(ROWS_AT_ONCE) {
            let area = [Cell::new(first.x, top), Cell::new(last.x, top + ROWS_AT_ONCE as i32 - 1)];
            rules.draw(layer, area, &self.inputs(layer, rules, None), scratch, |owner, tiles| {
                for tile in tiles.unwrap_or_default() {
                    fresh.push(maker.drawn_by_rule(owner, tile));
                }
            });
            self.paint(layer, |painter, _| painter.add(fresh));
            fresh.clear();
        }
        self.scratch = Some(memory);
    }

    /// Cells that lie close together are drawn in one go.
    fn redraw_around(&mut self, layer: Layer, rules: &Rules, cells: &[Cell]) {
        let Some(block) = around(cells.iter().copied()) else { return };
        let area = |block| {
            let [first, last] = grown(block, rules.reach());
            u64::from(last.x.abs_diff(first.x) + 1) * u64::from(last.y.abs_diff(first.y) + 1)
        };
        if area(block) <= area([block[0]; 2]) * cells.len() as u64 {
            self.redraw(layer, rules, block, None);
        } else {
            let (first, second) = cells.split_at(cells.len() / 2);
            [first, second].into_iter().for_each(|half| self.redraw_around(layer, rules, half));
        }
    }

    /// Draws the cells that a block of changed ones can reach.
    fn redraw(
        &mut self,
        layer: Layer,
        rules: &Rules,
        changed: [Cell; 2],
        only_change: Option<(Cell, u32)>,
    ) {
        let (row, Some(brush)) = (layer.row() as usize, layer.brush()) else { return };
        let (maker, [first, last]) =
            (Maker::new(layer, brush, Some(rules)), grown(changed, rules.reach()));
        let mut memory = self.scratch.take().unwrap_or_default();
        let (scratch, redrawing) = &mut *memory;
        for top in (first.y.max(0)..=last.y).step_by(ROWS_AT_ONCE) {
            let bottom = last.y.min(top + ROWS_AT_ONCE as i32 - 1);
            let area = [Cell::new(first.x, top), Cell::new(last.x, bottom)];
            let (inputs, Redrawing { fresh, owners, .. }) =
                (self.inputs(layer, rules, only_change), &mut *redrawing);
            rules.draw(layer, area, &inputs, scratch, |owner, tiles| match tiles {
                Some(tiles) => {
                    tiles.iter().for_each(|tile| fresh.push(maker.drawn_by_rule(owner, tile)));
                    owners.push((owner, Fate::Redrawn));
                }
                None if inputs.redrawn.contains(owner) => owners.push((owner, Fate::Restored)),
                None => {}
            });
            let LayerEdits { is_redrawn, redrawn, .. } = &mut self.layers[row];
            for &(owner, fate) in owners.iter().filter(|_| !*is_redrawn) {
                match fate {
                    Fate::Redrawn => redrawn.insert(owner),
                    _ => redrawn.remove(owner),
                }
            }
            if !owners.is_empty() {
                self.paint(layer, |painter, _| painter.replace(redrawing));
            }
        }
        self.scratch = Some(memory);
    }

    fn inputs<'a>(
        &'a self,
        layer: Layer<'a>,
        rules: &Rules,
        only_change: Option<(Cell, u32)>,
    ) -> Inputs<'a> {
        let killer = rules.killer().and_then(|row| layer.scope.layer(row));
        let killer = killer.map(|own| (self.over(own), &self.layers[own.row() as usize]));
        let redrawn = &self.layers[layer.row() as usize].redrawn;
        Inputs { values: self.values(rules.source()), killer, only_change, redrawn }
    }

    /// Lets `work` change a layer's tiles, and follows up on those that came and went.
    fn paint(&mut self, layer: Layer, work: impl FnOnce(&mut Painter, &Values)) {
        let (row, Some(brush)) = (layer.row() as usize, layer.brush()) else { return };
        let LayerEdits { values, by_hand, patch, log, .. } = &mut self.layers[row];
        let mut painter = Painter {
            patch: patch.get_or_insert_with(|| Patch::new(layer)),
            log,
            indexes: &mut self.indexes,
            maker: Maker::new(layer, brush, self.rules[row].as_ref()),
            by_hand,
            waiting: <_>::default(),
        };
        work(&mut painter, values);

        self.collision.tiles_changed(layer, &log.tiles);
        let definitions = layer.scope.definitions;
        let knows_all = self.textures.len() == definitions.art.texture_sizes.len();
        if !log.is_off {
            log.tiles.chunk_by(|a, b| a.0 == b.0).for_each(|run| log.cells.insert(run[0].0));
        }
        for (_, number) in log.tiles.drain(..).filter(|_| !knows_all) {
            let frames = definitions.animation(number).into_iter().flat_map(|own| own.frames());
            let sprites =
                [definitions.sprite(number)].into_iter().chain(frames.map(|(own, _)| own.sprite()));
            for texture in sprites.flat_map(|sprite| sprite.pieces()).map(|piece| piece.texture) {
                if let Err(place) = self.textures.binary_search(&texture) {
                    self.textures.insert(place, texture);
                }
            }
        }
    }

    /// Takes back every edit.
    pub(super) fn reset(&mut self, saved: Scope) {
        for layer in saved.all_layers() {
            let row = layer.row() as usize;
            let cells = self.layers[row].values.cells().into_iter();
            let changed: Vec<_> =
                cells.filter_map(|cell| self.set_value(layer, cell, None)).collect();
            self.collision.values_changed(layer, &changed);
            if self.layers[row].patch.is_some() {
                self.paint(layer, |painter, _| painter.report_all());
            }
            let log = core::mem::take(&mut self.layers[row].log);
            self.layers[row] = LayerEdits { log, ..LayerEdits::default() };
            if self.is_blank {
                self.collision.layer_is_new(layer);
            } else {
                self.collision.layer_restored(layer);
            }
        }
        self.indexes = Indexes::default();
        if self.is_blank {
            saved.all_layers().for_each(|layer| self.dress(layer));
        }
    }

    /// Draws all of a layer that has values but no saved tiles.
    fn dress(&mut self, layer: Layer) {
        if let Some(rules) =
            self.rules.clone()[layer.row() as usize].as_ref().filter(|own| own.is_blank())
        {
            self.redraw_whole(layer, rules);
        }
        let shows_grid = layer.brush().is_some_and(|brush| brush.is(Brush::SHOWS_GRID));
        if let Some(grid) = layer.grid().filter(|_| shows_grid) {
            let columns = layer.cells()[0].cast_signed();
            let filled = (0..).zip(grid.values()).filter(|&(_, value)| value != 0);
            self.paint(layer, |painter, _| {
                filled.for_each(|(at, value)| {
                    painter.set_square(Cell::new(at % columns, at / columns), value)
                });
            });
        }
    }
}

/// The edits that a layer's rules read.
struct Inputs<'a> {
    values: Option<&'a Values>,
    killer: Option<(Layer<'a>, &'a LayerEdits)>,
    only_change: Option<(Cell, u32)>,
    redrawn: &'a CellSet,
}

impl rules::Changes for Inputs<'_> {
    #[inline]
    fn value(&self, cell: Cell) -> Option<u32> {
        self.values?.get(cell)
    }

    fn for_each_value(&self, cells: [Cell; 2], visit: impl FnMut(Cell, u32)) {
        if let Some(values) = self.values {
            values.for_each_in(cells, visit);
        }
    }

    fn was_redrawn(&self, cell: Cell) -> bool {
        self.redrawn.contains(cell)
    }

    fn only_change(&self) -> Option<(Cell, u32)> {
        self.only_change
    }

    fn is_killed(&self, cell: Cell) -> Option<bool> {
        let (killer, _) =
            self.killer.filter(|(_, edits)| edits.by_hand.contains_key(&rank(cell)))?;
        Some(killer.tiles_at(cell).next().is_some())
    }
}
