//! Layers, and the values and tiles in their cells.

use std::ffi::c_char;

use levelpack::{Cell, Color, Grid, Layer, LayerKind, Orientation, Rect, Tile, Vec2};

use crate::boundary::{guard, list};
use crate::lp_status::{self, LP_NOT_FOUND};
use crate::status::{Failure, fail, not_found};
use crate::{LP_NONE, lp_fields, lp_level, lp_text};

/// As the index of a layer, this is the level's colour and background image.
pub const LP_BACKGROUND: u32 = 0xFFFF_FFFE;

/// What a layer holds.
#[repr(C)]
pub enum lp_layer_kind {
    /// Tiles placed by hand.
    LP_LAYER_TILES = 0,
    /// A value in each cell, and perhaps tiles made from those.
    LP_LAYER_GRID = 1,
    /// Tiles made by rules from another layer.
    LP_LAYER_AUTO_TILES = 2,
    LP_LAYER_ENTITIES = 3,
    LP_LAYER_IMAGE = 4,
    /// A picture that levelpack.toml adds.
    LP_LAYER_BACKDROP = 5,
    LP_LAYER_BACKGROUND = 6,
    LP_LAYER_UNKNOWN = 255,
}

twin!(LayerKind => lp_layer_kind {
    Tiles => LP_LAYER_TILES,
    Grid => LP_LAYER_GRID,
    AutoTiles => LP_LAYER_AUTO_TILES,
    Entities => LP_LAYER_ENTITIES,
    Image => LP_LAYER_IMAGE,
    Backdrop => LP_LAYER_BACKDROP,
    Background => LP_LAYER_BACKGROUND,
    _ => LP_LAYER_UNKNOWN,
});

/// A layer of a level. Its offset and opacity are already part of its positions and vertices.
#[repr(C)]
pub struct lp_layer {
    /// What other functions know it by. It holds only in this level.
    pub index: u32,
    pub name: lp_text,
    pub kind: lp_layer_kind,
    pub is_visible: bool,
    /// Whether its cells have values.
    pub has_grid: bool,
    /// Whether `lp_layers_draw_by_feet` sorts it.
    pub is_y_sorted: bool,
    pub opacity: f32,
    pub offset: Vec2,
    pub columns: u32,
    pub rows: u32,
    pub cell_size: Vec2,
    /// How much of the camera's movement it follows.
    pub parallax: Vec2,
    /// Its tileset in editors where a layer has one, or `LP_NONE`.
    pub tileset: u32,
    pub fields: lp_fields,
}

/// How a picture lies on its rectangle. The axes are swapped first, and the result is mirrored.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct lp_orientation {
    pub flip_x: bool,
    pub flip_y: bool,
    pub transpose: bool,
}

/// A tile in a layer. `lp_tile_describe` has what the editor attached to it.
#[repr(C)]
pub struct lp_tile {
    pub tileset: u32,
    /// Its id in that tileset.
    pub id: u32,
    pub cell: Cell,
    /// The top-left corner of the cell-sized box where the editor placed it.
    pub position: Vec2,
    /// Its own opacity, without the layer's.
    pub alpha: f32,
    pub orientation: lp_orientation,
}

/// A value that the cells of a grid can hold.
#[repr(C)]
pub struct lp_grid_value {
    pub value: u32,
    pub name: lp_text,
    pub color: Color,
}

impl From<Layer<'_>> for lp_layer {
    fn from(layer: Layer) -> Self {
        Self {
            index: index_of(Some(layer)),
            name: layer.name().into(),
            kind: layer.kind().into(),
            is_visible: layer.is_visible(),
            has_grid: layer.grid().is_some(),
            is_y_sorted: layer.is_y_sorted(),
            opacity: layer.opacity(),
            offset: layer.offset(),
            columns: layer.cells()[0],
            rows: layer.cells()[1],
            cell_size: layer.lattice().cell_size(),
            parallax: layer.parallax().factor,
            tileset: layer.tileset().map_or(LP_NONE, |tileset| tileset.id().0),
            fields: layer.fields().into(),
        }
    }
}

impl From<Orientation> for lp_orientation {
    fn from(Orientation { flip_x, flip_y, transpose }: Orientation) -> Self {
        Self { flip_x, flip_y, transpose }
    }
}

impl From<Tile<'_>> for lp_tile {
    fn from(tile: Tile) -> Self {
        Self {
            tileset: tile.data().map_or(LP_NONE, |data| data.tileset().id().0),
            id: tile.id(),
            cell: tile.cell(),
            position: tile.position(),
            alpha: tile.alpha(),
            orientation: tile.orientation().into(),
        }
    }
}

pub(crate) fn index_of(layer: Option<Layer>) -> u32 {
    layer.map_or(LP_NONE, |layer| layer.index().map_or(LP_BACKGROUND, |index| index as u32))
}

pub(crate) unsafe fn layer_of<'a>(
    level: *const lp_level,
    layer: u32,
) -> Result<Layer<'a>, Failure> {
    let level = &check!(input(level)).0;
    match level.background() {
        Some(background) if layer == LP_BACKGROUND => Ok(background),
        _ => Ok(check!(nth(layer, level.layers()))),
    }
}

fn grid_of(layer: Layer) -> Result<Grid, Failure> {
    let missing = || fail(LP_NOT_FOUND, format_args!("layer {:?} has no grid", layer.name()));
    layer.grid().ok_or_else(missing)
}

/// Lists a level's layers, back to front, hidden ones included. The background is not among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_layers(
    level: *const lp_level,
    items: *mut lp_layer,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(check!(input(level)).0.layers(), items, capacity, count))
}

/// Finds a layer by its name. Of layers that share a name, this is the hindmost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_level_layer(
    level: *const lp_level,
    name: *const c_char,
    layer: *mut lp_layer,
) -> lp_status {
    guard(|| {
        let name = check!(string(name));
        let found = check!(input(level)).0.layer(name);
        check!(output(layer)).set(found.ok_or_else(|| not_found("layer", name))?)
    })
}

/// Reads the layer that has an index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_describe(
    level: *const lp_level,
    layer: u32,
    info: *mut lp_layer,
) -> lp_status {
    guard(|| check!(output(info)).set(layer_of(level, layer)?))
}

/// Finds the cell that holds a point of the level, be cells squares, diamonds or hexagons. The cell
/// may lie outside the layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_cell_at(
    level: *const lp_level,
    layer: u32,
    point: Vec2,
    cell: *mut Cell,
) -> lp_status {
    guard(|| check!(output(cell)).set(layer_of(level, layer)?.lattice().cell_at(point)))
}

/// Finds the box around a cell, in the level's pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_cell_rect(
    level: *const lp_level,
    layer: u32,
    cell: Cell,
    rect: *mut Rect,
) -> lp_status {
    guard(|| check!(output(rect)).set(layer_of(level, layer)?.lattice().cell_rect(cell)))
}

/// Reads a cell of a layer's grid. A cell that is empty, or outside the layer, is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_value(
    level: *const lp_level,
    layer: u32,
    cell: Cell,
    value: *mut u32,
) -> lp_status {
    guard(|| check!(output(value)).set(grid_of(layer_of(level, layer)?)?.get(cell)))
}

/// Lists every cell of a layer's grid, row by row from the top.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_values(
    level: *const lp_level,
    layer: u32,
    items: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(grid_of(layer_of(level, layer)?)?.values(), items, capacity, count))
}

/// Lists the values that a layer's grid can hold, with their names and colours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_legend(
    level: *const lp_level,
    layer: u32,
    items: *mut lp_grid_value,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let values = layer_of(level, layer)?.definition().into_iter().flat_map(|own| own.values());
        let values = values.map(|own| lp_grid_value {
            value: own.value,
            name: own.name.into(),
            color: own.color,
        });
        list(values, items, capacity, count)
    })
}

/// Lists every tile of a layer. Of tiles that overlap, the lower is first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_tiles(
    level: *const lp_level,
    layer: u32,
    items: *mut lp_tile,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(layer_of(level, layer)?.tiles(), items, capacity, count))
}

/// Lists the tiles in a cell, from the bottom of the stack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_tiles_at(
    level: *const lp_level,
    layer: u32,
    cell: Cell,
    items: *mut lp_tile,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(layer_of(level, layer)?.tiles_at(cell), items, capacity, count))
}
