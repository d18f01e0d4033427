//! Sorts a layer's tiles into planes, so that tiles which overlap keep the editor's order.

use std::collections::{BTreeMap, BTreeSet};

use levelpack::format::Slots;
use levelpack::{Arrangement, Cell, Part, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::styles::Styles;
use super::{TileIndex, tall};
use crate::model::{Definitions, Layer, Tile, TileNumber, TileRows, Tiles};
use crate::passes::extent::Extent;
use crate::passes::overlap::{self, Rank, Ties};
use crate::passes::tile_index::Family;

/// A tile's code holds its distance from its cell in whole pixels, up to this many. The tile's
/// style holds the rest.
const LONGEST_SHIFT: f32 = 511.0;

/// A tile or a square, as it is stored.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) slot: Cell,
    pub(super) number: TileNumber,
    pub(super) style: u16,
    /// As in a `Plane`.
    pub(super) rise: u8,
    pub(super) shift: [i16; 2],
}

impl Placed {
    /// A tile that lies just in its cell.
    #[inline]
    pub(super) fn plain(slot: Cell, number: TileNumber, style: u16) -> Self {
        Self { slot, number, style, rise: 0, shift: [0; 2] }
    }

    /// The order of drawing within a pass: row by row, in a plane for each rise.
    #[inline]
    fn rank(&self) -> Rank {
        // A slot's column and row each fit 28 bits.
        let biased = |at: i32| Rank::from((at + (1 << 27)).cast_unsigned());
        Rank::from(self.rise) << 56 | biased(self.slot.y) << 28 | biased(self.slot.x)
    }

    /// Where it is drawn, from the corner of its cell.
    #[inline]
    pub(super) fn extent(&self, styles: &Styles) -> Extent {
        styles.extents[self.style as usize].moved(self.shift.map(f32::from).into())
    }
}

pub(super) struct LayerPlanes<'a> {
    /// Back to front.
    pub(super) planes: Vec<SortedPlane<'a>>,
    pub(super) styles: Styles,
    /// As in a `StoredTileLayer`.
    pub(super) reversed: u32,
    /// Whether tiles of different cells may overlap.
    pub(super) overlaps: bool,
}

pub(super) struct SortedPlane<'a> {
    pub(super) part: Part,
    pub(super) outline: Outline,
    pub(super) tilesets: BTreeSet<u32>,
    pub(super) members: Members<'a>,
}

pub(super) enum Members<'a> {
    /// Sorted by rank, with no slot twice.
    Listed(Vec<Placed>),
    /// All the tiles of some rows, or those of one family.
    InRows(&'a TileRows, Option<Family>),
}

impl<'a> LayerPlanes<'a> {
    pub(super) fn new(layer: &'a Layer, definitions: &Definitions, index: &TileIndex) -> Self {
        let styles = Styles::new(layer);
        let mut all = Self { planes: Vec::new(), styles, reversed: 0, overlaps: false };
        let has_tall_things =
            layer.is_y_sorted(definitions) && !definitions.layer(layer.definition).tall.is_empty();
        match &layer.tiles {
            Tiles::Rows(rows) if !has_tall_things => all.add_rows(rows, layer, index),
            _ => all.add_listed(layer, has_tall_things, definitions, index),
        }
        let slots = Slots::new(&layer.lattice, all.reversed);
        let squares = squares(layer, definitions, slots, &mut all.styles);
        all.planes.splice(..0, SortedPlane::listed(Part::Grid, squares, [], &all.styles));
        all
    }

    /// Rows are in order already, and have no stacks, so they are only measured.
    fn add_rows(&mut self, rows: &'a TileRows, layer: &Layer, index: &TileIndex) {
        let (styles, mut families, mut last) = (&mut self.styles, Vec::<(_, Outline)>::new(), 0);
        rows.filled().for_each(|(cell, number, style)| {
            let family = index.family(number);
            let tile = Tile { position: Vec2::ZERO, number, style, alpha: u8::MAX };
            let style = styles.of_tile(&tile, family.is_animated, Vec2::ZERO, layer);
            let tile = Placed::plain(cell, number, style as u16);
            if families.get(last).is_none_or(|(own, _)| *own != family) {
                last = families.partition_point(|(own, _)| *own < family);
                if families.get(last).is_none_or(|(own, _)| *own != family) {
                    families.insert(last, (family, Outline::new(&tile, styles)));
                }
            }
            families[last].1.add(&tile, styles);
        });
        self.overlaps = !self.styles_fit_cells(layer);
        let tilesets = BTreeSet::from_iter(families.iter().map(|(family, _)| family.tileset));
        let plane = |outline, tilesets, only| SortedPlane {
            part: Part::Tiles,
            outline,
            tilesets,
            members: Members::InRows(rows, only),
        };
        let families = families.into_iter();
        if self.overlaps {
            let whole = families.map(|(_, outline)| outline).reduce(Outline::joined);
            self.planes.extend(whole.map(|outline| plane(outline, tilesets, None)));
        } else {
            let apart =
                |(own, outline): (Family, _)| plane(outline, [own.tileset].into(), Some(own));
            self.planes.extend(families.map(apart));
        }
    }

    fn add_listed(
        &mut self,
        layer: &Layer,
        has_tall_things: bool,
        definitions: &Definitions,
        index: &TileIndex,
    ) {
        let mut tiles = place(layer, index, &mut self.styles);
        self.overlaps = layer.lattice.arrangement() != Arrangement::Orthogonal
            || tiles.iter().any(|tile| tile.shift != [0; 2])
            || !self.styles_fit_cells(layer);
        if self.overlaps && !layer.is_y_sorted(definitions) {
            self.reversed = reverse_to_fit(&mut tiles);
        }
        if has_tall_things {
            let rises = tall::rises(&tiles, layer, definitions);
            tiles.iter_mut().zip(rises).for_each(|(tile, rise)| tile.rise = rise);
        }
        let (styles, overlaps) = (&self.styles, self.overlaps);
        let planes = match (is_in_order(&tiles), overlaps) {
            (true, _) => vec![tiles],
            (false, false) => by_place_in_stack(tiles),
            (false, true) => by_pass(tiles, Slots::new(&layer.lattice, self.reversed), styles),
        };
        let planes = planes.into_iter().flat_map(by_rise).flat_map(|plane| match overlaps {
            true => vec![plane],
            false => by_family(plane, index),
        });
        self.planes.extend(planes.filter_map(|tiles| {
            let tileset = |tile: &Placed| index.family(tile.number).tileset;
            let may_differ = if overlaps { &tiles[..] } else { tiles.get(..1)? };
            let runs = may_differ.chunk_by(|a, b| tileset(a) == tileset(b));
            let tilesets = Vec::from_iter(runs.map(|run| tileset(&run[0])));
            SortedPlane::listed(Part::Tiles, tiles, tilesets, styles)
        }));
    }

    fn styles_fit_cells(&self, layer: &Layer) -> bool {
        let cell = Extent::of(Rect::at(Vec2::ZERO, layer.lattice.cell_size()));
        self.styles.extents.iter().all(|&extent| cell.holds(extent))
    }
}

impl SortedPlane<'_> {
    /// `None` if there are no tiles.
    fn listed(
        part: Part,
        tiles: Vec<Placed>,
        tilesets: impl IntoIterator<Item = u32>,
        styles: &Styles,
    ) -> Option<Self> {
        let (outline, tilesets) = (Outline::of(&tiles, styles)?, BTreeSet::from_iter(tilesets));
        Some(Self { part, outline, tilesets, members: Members::Listed(tiles) })
    }
}

/// Puts each tile in the cell that holds its middle.
fn place(layer: &Layer, index: &TileIndex, styles: &mut Styles) -> Vec<Placed> {
    let (lattice, slots) = (layer.lattice, Slots::new(&layer.lattice, 0));
    let half_cell = lattice.cell_size() * 0.5;
    let mut placed = Vec::with_capacity(layer.tiles.len());
    layer.tiles.iter().for_each(|tile| {
        let cell = lattice.cell_at(tile.position + half_cell);
        let (mut shift, mut rest) = ([0; 2], tile.position - lattice.cell_rect(cell).min());
        if rest != Vec2::ZERO {
            let whole = [rest.x, rest.y].map(|at| at.round().clamp(-LONGEST_SHIFT, LONGEST_SHIFT));
            (shift, rest) = (whole.map(|at| at as i16), rest - whole.into());
        }
        let style = styles.of_tile(&tile, index.family(tile.number).is_animated, rest, layer);
        placed.push(Placed {
            shift,
            ..Placed::plain(slots.slot_of(cell), tile.number, style as u16)
        });
    });
    placed
}

fn is_in_order(tiles: &[Placed]) -> bool {
    tiles.is_sorted_by(|a, b| a.rank() < b.rank())
}

/// Mirrors the slots if the editor draws them from the right or from the bottom, and says how.
fn reverse_to_fit(tiles: &mut [Placed]) -> u32 {
    let mirrored = |tile: &Placed, reversed: u32| {
        let along = |at: i32, bit: u32| if reversed & bit == 0 { at } else { !at };
        Placed { slot: Cell::new(along(tile.slot.x, 1), along(tile.slot.y, 2)), ..*tile }
    };
    let fits = |&reversed: &u32| {
        tiles.iter().map(|tile| mirrored(tile, reversed).rank()).is_sorted_by(|a, b| a < b)
    };
    let reversed = (0..4).find(fits).unwrap_or(0);
    if reversed != 0 {
        tiles.iter_mut().for_each(|tile| *tile = mirrored(tile, reversed));
    }
    reversed
}

/// For tiles that stay inside their cells: the bottom tile of each stack, then the second, and so on.
fn by_place_in_stack(mut tiles: Vec<Placed>) -> Vec<Vec<Placed>> {
    tiles.sort_by_key(|tile| Placed { rise: 0, ..*tile }.rank());
    let mut planes = Vec::<Vec<Placed>>::new();
    for stack in tiles.chunk_by(|a, b| a.slot == b.slot) {
        planes.resize_with(planes.len().max(stack.len()), Vec::new);
        planes.iter_mut().zip(stack).for_each(|(plane, &tile)| plane.push(tile));
    }
    planes
}

/// For tiles that may overlap in any way.
fn by_pass(tiles: Vec<Placed>, slots: Slots, styles: &Styles) -> Vec<Vec<Placed>> {
    let drawn = |tile: &Placed| {
        // The tiles of one slot need different planes, even if their pictures lie apart.
        let cell = slots.rect(tile.slot);
        let middle = Extent::of(Rect::at(cell.center(), Vec2::ONE * 0.25));
        (tile.extent(styles).moved(cell.min()).union(middle), tile.rank())
    };
    let drawn: Vec<_> = tiles.iter().map(drawn).collect();
    let whole = drawn.iter().map(|&(extent, _)| extent).reduce(Extent::union).unwrap_or_default();
    let cell = slots.rect(Cell::default());
    let passes = overlap::passes(drawn.iter().copied(), tiles.len(), whole, cell, Ties::Part);

    let mut planes = Vec::<Vec<Placed>>::new();
    for (tile, pass) in tiles.into_iter().zip(passes) {
        planes.resize_with(planes.len().max(pass as usize + 1), Vec::new);
        planes[pass as usize].push(tile);
    }
    planes.iter_mut().for_each(|plane| plane.sort_by_key(Placed::rank));
    planes
}

fn by_rise(mut pass: Vec<Placed>) -> Vec<Vec<Placed>> {
    if pass.iter().all(|tile| tile.rise == 0) {
        return vec![pass];
    }
    pass.sort_by_key(Placed::rank);
    pass.chunk_by(|a, b| a.rise == b.rise).map(<[_]>::to_vec).collect()
}

/// Splits a plane whose tiles do not overlap, by tileset and by whether they are animated.
///
/// The tiles of one tileset share a texture and need only short codes. With the animated tiles
/// apart, an engine that keeps meshes rebuilds only theirs.
fn by_family(plane: Vec<Placed>, index: &TileIndex) -> Vec<Vec<Placed>> {
    let facts = |tile: &Placed| index.family(tile.number);
    if plane.first().is_none_or(|first| plane.iter().all(|tile| facts(tile) == facts(first))) {
        return vec![plane];
    }
    let mut parts = BTreeMap::<_, Vec<Placed>>::new();
    for run in plane.chunk_by(|a, b| facts(a) == facts(b)) {
        parts.entry(facts(&run[0])).or_default().extend(run);
    }
    parts.into_values().collect()
}

/// The cells that are drawn in their value's colour.
fn squares(
    layer: &Layer,
    definitions: &Definitions,
    slots: Slots,
    styles: &mut Styles,
) -> Vec<Placed> {
    let def = definitions.layer(layer.definition);
    let Some(grid) = layer.grid.as_deref().filter(|_| layer.shows_grid && !def.undrawn) else {
        return Vec::new();
    };
    let (columns, mut by_value) = (layer.cells[0] as i32, FxHashMap::default());
    let squares = (0..).zip(grid).filter(|&(_, &value)| value != 0).filter_map(|(at, &value)| {
        let style = *by_value.entry(value).or_insert_with(|| {
            let listed = def.values.iter().find(|listed| listed.value == value)?;
            Some(styles.add_square(listed.color, layer))
        });
        let slot = slots.slot_of(Cell::new(at % columns, at / columns));
        Some(Placed::plain(slot, TileNumber(0), style? as u16))
    });
    let mut squares: Vec<_> = squares.collect();
    squares.sort_by_key(Placed::rank);
    squares
}
