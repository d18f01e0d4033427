//! Changes an open level while the game runs.
//!
//! An edited level is read like any other: drawing, cells and collision all see the edits. A changed
//! value draws the cells around it again, by the editor's own rules.
//!
//! ```no_run
//! use levelpack::edit::Edit;
//! use levelpack::{Cell, Pack};
//!
//! let pack = Pack::map("world.lpk")?;
//! let mut cave = pack.level("Cave")?;
//! cave.edit("Collisions", Cell::new(12, 7), Edit::Value(0))?;
//! cave.edit("Decor", Cell::new(12, 7), Edit::Tile(29.into()))?;
//!
//! let saved: Vec<u8> = cave.save_edits();
//! let mut again = pack.level("Cave")?;
//! again.load_edits(&saved)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The edits lie over the pack's bytes, which never change. A clone of a level keeps the edits that
//! it had when it was cloned.

mod batches;
mod blank;
mod changes;
mod collision;
mod error;
mod maker;
mod overlap;
mod overlay;
mod paint;
mod patch;
mod placed;
mod planes;
mod replace;
mod save;
mod store;
mod values;
mod walk;

use std::sync::Arc;
use std::vec::Vec;

pub use batches::BatchKey;
pub use changes::Changes;
pub use collision::{CollisionChange, GroupKey};
pub(crate) use collision::{EditedCollision, Queries};
pub use error::EditError;
pub(crate) use overlay::Overlay;
pub(crate) use patch::Patch;
pub(crate) use values::Values;
pub(crate) use walk::PatchWalk;

use crate::level::Scope;
use crate::rules::Area;
use crate::{Cell, Layer, Level, Orientation, TileData, TilesetId};

/// No blank layer has more cells, and no call of `fill` edits more.
const MOST_CELLS: u64 = 1 << 26;

/// What to do to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Gives the cell a value. 0 empties it.
    Value(u32),
    /// Shows just this tile, whatever the rules say.
    Tile(NewTile),
    /// Gives the cell's top tile another picture. The tile keeps its flips, its place and its order.
    Swap(NewTile),
    /// Takes away the cell's tiles and its coloured square. Its value stays.
    Hide,
    /// Takes back any `Tile`, `Swap` or `Hide`.
    Restore,
    /// Takes back every edit of the cell.
    Undo,
}

/// A tile to put in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewTile {
    tileset: Option<TilesetId>,
    id: u32,
    orientation: Orientation,
    rise: u8,
}

impl NewTile {
    /// A tile of the layer's tileset.
    ///
    /// A Tiled layer has no tileset of its own. The tile then comes from the tileset of the cell's
    /// top tile. In an empty cell it comes from the tileset of the layer's first tile, and in an
    /// empty layer from the pack's first tileset.
    pub fn new(id: u32) -> Self {
        Self { tileset: None, id, orientation: Orientation::default(), rise: 0 }
    }

    /// The same tile, flipped or turned.
    #[must_use]
    pub fn oriented(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// The same tile as part of a tall thing, whose base is this many rows below it.
    #[must_use]
    pub fn above_base(self, rows: u8) -> Self {
        Self { rise: rows, ..self }
    }
}

impl From<u32> for NewTile {
    fn from(id: u32) -> Self {
        Self::new(id)
    }
}

impl From<TileData<'_>> for NewTile {
    fn from(tile: TileData) -> Self {
        Self { tileset: Some(tile.tileset().id()), ..Self::new(tile.id()) }
    }
}

/// A layer of a level: by its name, or by its place in [`Level::layers`].
#[derive(Clone, Copy, Debug)]
pub enum WhichLayer<'a> {
    /// The hindmost layer with this name.
    Named(&'a str),
    /// The layer at this place.
    At(usize),
}

impl<'a> From<&'a str> for WhichLayer<'a> {
    fn from(name: &'a str) -> Self {
        Self::Named(name)
    }
}

impl From<usize> for WhichLayer<'_> {
    fn from(place: usize) -> Self {
        Self::At(place)
    }
}

impl Level<'_> {
    /// Edits one cell.
    pub fn edit<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        cell: Cell,
        edit: Edit,
    ) -> Result<(), EditError> {
        self.edit_cells(layer, [(cell, edit)])
    }

    /// Edits a block of cells, given by two corners. The part outside the layer is left out.
    ///
    /// This is much quicker than editing each cell, because the rules run only once.
    pub fn fill<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        [a, b]: [Cell; 2],
        mut edit: impl FnMut(Cell) -> Edit,
    ) -> Result<(), EditError> {
        let layer = layer.into();
        let [_, last] = whole(self.find(layer)?);
        let along = |a: i32, b: i32, last: i32| a.min(b).max(0)..=a.max(b).min(last);
        let (columns, rows) = (along(a.x, b.x, last.x), along(a.y, b.y, last.y));
        if columns.clone().count() as u64 * rows.clone().count() as u64 > MOST_CELLS {
            return Err(EditError::WrongSize);
        }
        let cells = rows.flat_map(|y| columns.clone().map(move |x| Cell::new(x, y)));
        self.edit_cells(layer, cells.map(|cell| (cell, edit(cell))))
    }

    /// Edits any cells of a layer, in order. If one edit is wrong, none is made.
    pub fn edit_cells<'n>(
        &mut self,
        layer: impl Into<WhichLayer<'n>>,
        edits: impl IntoIterator<Item = (Cell, Edit)>,
    ) -> Result<(), EditError> {
        let row = self.find(layer.into())?.row();
        let edits: Vec<_> = edits.into_iter().collect();
        let (overlay, saved) = self.overlay();
        overlay.apply(saved.layer(row).ok_or(EditError::NoSuchLayer)?, edits)
    }

    /// Takes back every edit.
    pub fn undo_all(&mut self) {
        if self.edits.is_some() {
            let (overlay, saved) = self.overlay();
            overlay.reset(saved);
        }
    }

    /// Joins this level's collision with the current collision of a touching level. Call it when
    /// the other has a change [at its border](CollisionChange::is_at_border), and when you open a
    /// level beside an edited one. It mends the chains here, and the tops of platforms that the
    /// other level covers.
    ///
    /// Until then, a level is joined with its neighbours as they were saved. A level that is not one
    /// of those is ignored.
    pub fn meet(&mut self, neighbour: &Level) {
        if self.edits.is_some() || neighbour.edits.is_some() {
            let (overlay, saved) = self.overlay();
            overlay.collision.meet(saved, neighbour);
        }
    }

    /// Whether any cell has an edit.
    pub fn is_edited(&self) -> bool {
        self.edits.as_ref().is_some_and(|overlay| overlay.has_edits())
    }

    /// What the edits have changed since this was last called.
    pub fn take_changes(&mut self) -> Changes {
        if self.edits.is_none() {
            return Changes::default();
        }
        let (overlay, saved) = self.overlay();
        overlay.take_changes(saved)
    }

    fn find(&self, layer: WhichLayer) -> Result<Layer<'_>, EditError> {
        let found = match layer {
            WhichLayer::Named(name) => self.layer(name),
            WhichLayer::At(place) => self.layers().nth(place),
        };
        found.ok_or(EditError::NoSuchLayer)?.for_editing()
    }

    /// The edits, and the level as it was saved.
    fn overlay(&mut self) -> (&mut Overlay, Scope<'_>) {
        let (level, definitions) = (self.tables.get(), self.definitions.get());
        let (saved, textures) = (Scope { level, definitions, edits: None }, self.textures);
        let new = || Arc::new(Overlay::new(saved, textures.of(definitions.atlas.texture_lists)));
        (Arc::make_mut(self.edits.get_or_insert_with(new)), saved)
    }
}

impl Layer<'_> {
    fn for_editing(self) -> Result<Self, EditError> {
        match self.brush() {
            None => Err(EditError::OldPack),
            Some(_) if self.grid().is_some() && !self.has_whole_grid() => {
                Err(EditError::DamagedPack)
            }
            Some(_) => Ok(self),
        }
    }

    /// Whether it has a grid with a value for each of its cells.
    pub(crate) fn has_whole_grid(self) -> bool {
        let count = self.cells().map(u64::from).iter().product::<u64>();
        self.grid().is_some_and(|grid| grid.values().len() as u64 == count)
    }
}

/// The first and the last cell of a layer.
fn whole(layer: Layer) -> [Cell; 2] {
    Area::of(layer).0
}

/// Whether a cell lies in a block.
#[inline]
fn holds(block: [Cell; 2], cell: Cell) -> bool {
    Area(block).contains(cell)
}

/// A block with so many more cells on each side.
fn grown(block: [Cell; 2], by: i32) -> [Cell; 2] {
    Area(block).grown(by).0
}

/// The least block that holds some cells.
fn around(cells: impl IntoIterator<Item = Cell>) -> Option<[Cell; 2]> {
    cells.into_iter().map(|cell| [cell; 2]).reduce(|[first, last], [cell, _]| {
        let first = Cell::new(first.x.min(cell.x), first.y.min(cell.y));
        [first, Cell::new(last.x.max(cell.x), last.y.max(cell.y))]
    })
}
