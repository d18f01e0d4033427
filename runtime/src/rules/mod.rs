//! Picks the tiles of cells from the values around them. This is not part of the stable API.
//!
//! There are three kinds of rules: patterns that are tried in order, masks of the neighbours that
//! share a material, and terrain whose corners and edges have colours. Each is a pure function of the
//! saved level and of the changes to it, so the order of edits does not matter.

mod board;
mod borders;
mod masks;
mod matcher;
mod origin;
mod patterns;
mod random;
mod terrain;
mod window;

use alloc::vec::Vec;

use crate::{Cell, Layer, Orientation, Tile, Vec2};
use masks::Masks;
use patterns::Patterns;
use terrain::Terrain;
pub(crate) use window::Area;
use window::Window;

/// A larger area is redrawn in parts of this many rows and columns, which bounds the memory.
const PART: [i32; 2] = [4096, 64];
/// A blank layer is drawn up to this many cells past its source, as its offset may call for.
const PAST_SOURCE: i32 = 256;

/// The rules of one layer, ready to be applied. Every method takes that layer as it was saved.
#[derive(Clone)]
pub struct Rules {
    kind: Kind,
    source: u32,
    seed: i32,
}

#[derive(Clone)]
enum Kind {
    Patterns(Patterns),
    Masks(Masks),
    Terrain(Terrain),
}

/// How a level differs from the saved one, as far as a layer's rules can tell.
pub trait Changes {
    /// The value of a cell of the source, if it was edited.
    fn value(&self, cell: Cell) -> Option<u32>;

    /// Visits each edited cell from the first of `cells` to the second, with its value.
    fn for_each_value(&self, cells: [Cell; 2], mut visit: impl FnMut(Cell, u32)) {
        Area(cells)
            .for_each(|cell| self.value(cell).into_iter().for_each(|value| visit(cell, value)));
    }

    /// The one cell whose value has changed since the last drawing, if there is just one, and the value
    /// that it had. Only the cells that it can affect are then visited.
    fn only_change(&self) -> Option<(Cell, u32)> {
        None
    }

    /// Whether the last drawing of a cell replaced its saved tiles.
    fn was_redrawn(&self, _: Cell) -> bool {
        false
    }

    /// Whether the killer has a tile in a cell, if that was edited.
    fn is_killed(&self, _: Cell) -> Option<bool> {
        None
    }
}

impl<F: Fn(Cell) -> Option<u32>> Changes for F {
    fn value(&self, cell: Cell) -> Option<u32> {
        self(cell)
    }
}

/// A tile that rules draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleTile {
    /// Its tileset's first number plus its id.
    pub number: u32,
    /// How it is mirrored.
    pub orientation: Orientation,
    /// As [`Tile::position`].
    pub position: Vec2,
    /// Whether that is elsewhere than at the cell which draws it.
    pub is_moved: bool,
    /// Its own opacity.
    pub alpha: u8,
    /// Sorts all the tiles of a layer from back to front.
    pub order: u64,
}

impl RuleTile {
    /// The only tile of a cell.
    fn filling(cell: Cell, number: u32, orientation: Orientation, layer: Layer<'_>) -> Self {
        let position = layer.lattice().cell_rect(cell).min();
        Self {
            number,
            orientation,
            position,
            is_moved: false,
            alpha: u8::MAX,
            order: cell_order(cell, layer),
        }
    }
}

/// Memory that one redraw leaves for the next.
#[derive(Clone, Default)]
pub struct Scratch {
    patterns: patterns::Scratch,
    masks: masks::Scratch,
    terrain: Window<terrain::Spot>,
}

impl Rules {
    /// `None` if the layer has no rules.
    pub fn of(layer: Layer<'_>) -> Option<Self> {
        let own = layer.row();
        if let Some((patterns, seed)) = Patterns::of(layer, own) {
            return Some(Self { source: patterns.source, kind: Kind::Patterns(patterns), seed });
        }
        let kind =
            Masks::of(layer).map(Kind::Masks).or_else(|| Terrain::of(layer).map(Kind::Terrain));
        Some(Self { kind: kind?, source: own, seed: 0 })
    }

    /// The row of the layer whose values the rules read.
    pub fn source(&self) -> u32 {
        self.source
    }

    /// The row of the layer whose tiles leave a cell empty.
    pub fn killer(&self) -> Option<u32> {
        self.patterns()?.killer
    }

    /// How many cells away a changed value can change the tiles.
    pub fn reach(&self) -> i32 {
        match &self.kind {
            Kind::Patterns(patterns) => patterns.matcher.reach,
            Kind::Masks(_) => masks::REACH,
            Kind::Terrain(terrain) => terrain.reach(),
        }
    }

    /// How many cells away from the cell that draws it a tile's middle can be.
    pub fn spill(&self) -> i32 {
        self.patterns().map_or(0, |patterns| patterns.spill)
    }

    /// Whether a tile may have been drawn by another cell than the one that it is in.
    #[inline]
    pub(crate) fn may_stray(&self, number: u32) -> bool {
        self.patterns().is_some_and(|own| own.strays.binary_search(&number).is_ok())
    }

    /// Whether a layer has rules that draw only where a value differs from the saved one.
    pub(crate) fn need_edits(layer: Layer<'_>) -> bool {
        Masks::of(layer).is_some() || Terrain::of(layer).is_some()
    }

    /// Whether the layer has patterns but no saved tiles. Patterns may draw on empty cells, so such
    /// a layer is redrawn whole at first.
    pub fn is_blank(&self) -> bool {
        self.patterns().is_some_and(|patterns| patterns.is_blank)
    }

    /// The first and the last cell that is worth drawing. Only a source's grid vouches for its size,
    /// so a damaged count of cells must not reach far past that.
    pub(crate) fn extent(&self, layer: Layer<'_>) -> [Cell; 2] {
        let source = layer.scope.layer(self.source).filter(|source| source.has_whole_grid());
        source.map_or(Area::NONE, |own| Area::of(layer).within(Area::of(own).grown(PAST_SOURCE))).0
    }

    /// Whether no edit can give the layer a tile or take one away.
    pub(crate) fn are_idle(&self) -> bool {
        self.patterns().is_some_and(|own| own.is_blank && own.tiles.is_empty())
    }

    /// Makes patterns treat the layer as blank.
    pub fn forget_saved_tiles(&mut self) {
        if let Kind::Patterns(patterns) = &mut self.kind {
            patterns.is_blank = true;
        }
    }

    /// The saved value of a cell of the source. If the source has no grid, the value follows from
    /// the cell's tile.
    pub fn saved_value(&self, layer: Layer<'_>, cell: Cell) -> u32 {
        match (layer.scope.layer(self.source).and_then(Layer::grid), &self.kind) {
            (_, Kind::Terrain(terrain)) => terrain.saved(layer, cell).value,
            (Some(grid), _) => grid.get(cell),
            (None, Kind::Masks(masks)) => masks.saved_value(layer, cell),
            (None, Kind::Patterns(_)) => 0,
        }
    }

    /// Visits the layer's cells from the first of `cells` to the second. `visit`
    /// gets all that the cell now draws, from back to front, or `None` if it keeps its saved tiles.
    pub fn draw(
        &self,
        layer: Layer<'_>,
        cells: [Cell; 2],
        changes: &impl Changes,
        scratch: &mut Scratch,
        mut visit: impl FnMut(Cell, Option<&[RuleTile]>),
    ) {
        let (seed, visit) = (self.seed, &mut visit);
        for area in Area(cells).within(Area::of(layer)).parts(PART) {
            let job = Job { layer, area, seed, changes };
            match &self.kind {
                Kind::Patterns(patterns) => patterns.redraw(job, &mut scratch.patterns, visit),
                Kind::Masks(masks) => masks.redraw(job, &mut scratch.masks, visit),
                Kind::Terrain(terrain) => terrain.redraw(job, &mut scratch.terrain, visit),
            }
        }
    }

    /// The cell that drew a saved tile, and the tile's [`RuleTile::order`]. `twin` is how many
    /// copies of the tile lie just behind it, which other cells or rules drew.
    pub fn origin_of(&self, layer: Layer<'_>, tile: Tile<'_>, twin: usize) -> (Cell, u64) {
        let explained = self.patterns().and_then(|own| own.origin_of(layer, tile, twin, self.seed));
        explained.unwrap_or_else(|| (tile.cell(), cell_order(tile.cell(), layer)))
    }

    fn patterns(&self) -> Option<&Patterns> {
        if let Kind::Patterns(patterns) = &self.kind { Some(patterns) } else { None }
    }
}

/// The cells to redraw, and what they are drawn from.
struct Job<'a, C> {
    layer: Layer<'a>,
    area: Area,
    seed: i32,
    changes: &'a C,
}

/// An order key has a rule's rank, then the cell's place row by row, then the tile's place in the cell.
const RANK_SHIFT: u32 = 46;
const CELL_SHIFT: u32 = 14;

fn cell_order(cell: Cell, layer: Layer<'_>) -> u64 {
    let start_of_row = cell.y.cast_unsigned().wrapping_mul(layer.cells()[0]);
    u64::from(start_of_row.wrapping_add_signed(cell.x)) << CELL_SHIFT
}

/// The number and orientation of the top saved tile of a cell.
fn saved_tile(layer: Layer<'_>, cell: Cell) -> Option<(u32, Orientation)> {
    let tile = layer.tiles_at(cell).last()?;
    Some((tile.data()?.number(), tile.orientation()))
}

/// The rows of a table, or `None` if there are none.
fn some_rows<T: Copy>(span: crate::format::Span, table: &[T]) -> Option<Vec<T>> {
    Some(span.of(table).to_vec()).filter(|rows| !rows.is_empty())
}
