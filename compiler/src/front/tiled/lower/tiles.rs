//! Turns the data of tile layers into placed tiles.

use std::collections::BTreeMap;
use std::mem::take;

use levelpack::Cell;

use super::Lowering;
use super::palette::{FoundTile, Palette};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::front::lost;
use crate::front::tiled::document::{self, Cells, Encoding};
use crate::front::tiled::grid::{Block, Grid};
use crate::front::tiled::library::Library;
use crate::front::tiled::tileset::Gid;
use crate::limits::{self, Limit};
use crate::model::{Layer, TileStyle, Tiles};

/// The data of a layer, still encoded. Other kinds of layer have no pieces.
pub(super) struct Painted {
    pieces: Vec<(Block, Cells)>,
    is_chunked: bool,
    encoding: Result<Encoding, String>,
    place: Place,
}

/// The gids of a layer.
pub(super) struct Decoded {
    gids: Gids,
    filled: usize,
    place: Place,
}

enum Gids {
    /// Each cell of a block, row by row.
    Dense(Block, Vec<u32>),
    /// The cells that are not empty, for chunks that lie far apart.
    Sparse(Vec<([i64; 2], u32)>),
}

/// Chunks are joined into one block if that has at most this many times their cells.
const MOST_PADDING: u64 = 4;
/// The cells of a level are at least a pixel each, so none that is valid has more along a side.
const MAP_SIDE: Limit = Limit::new(
    limits::LEVEL_PIXELS as u64,
    "cells along a side of a map",
    "split it into the maps of a world",
);

impl Painted {
    pub(super) fn take_from(
        layer: &mut document::Layer,
        map: Block,
        is_infinite: bool,
        place: Place,
    ) -> Self {
        let block = |x: i32, y: i32, size: [i64; 2]| Block { min: [x, y].map(i64::from), size };
        let is_chunked = !layer.chunks.is_empty();
        let chunks = take(&mut layer.chunks).into_iter().map(|chunk| {
            (block(chunk.x, chunk.y, [chunk.width, chunk.height].map(i64::from)), chunk.data)
        });
        let size = [
            layer.width.map_or(map.size[0], i64::from),
            layer.height.map_or(map.size[1], i64::from),
        ];
        // Where there are chunks, or could be, the data itself has nothing in it.
        let may_be_blank = is_infinite || is_chunked;
        let whole = layer.data.take().filter(|data| !(may_be_blank && data.is_blank()));
        let pieces =
            chunks.chain(whole.map(|data| (block(layer.x, layer.y, size), data))).collect();
        Self {
            pieces,
            is_chunked,
            encoding: Encoding::new(&layer.encoding, &layer.compression),
            place,
        }
    }

    fn bounds(&self) -> Option<Block> {
        self.pieces.iter().map(|&(block, _)| block).reduce(Block::union)
    }

    fn stored_cells(&self) -> u64 {
        self.pieces.iter().fold(0, |sum, (piece, _)| sum.saturating_add(piece.area()))
    }

    fn decode(self) -> Result<Decoded, Diagnostic> {
        let block = self.bounds().unwrap_or_default();
        let is_dense = block.area() <= self.stored_cells() * MOST_PADDING;
        let Self { pieces, is_chunked, encoding, place } = self;
        let decode = |piece: Block, cells: Cells| {
            let gids =
                encoding.clone().and_then(|encoding| cells.decode(encoding, piece.area() as usize));
            gids.map_err(|message| {
                let [x, y] = piece.min;
                let place = if is_chunked {
                    place.at(format_args!("chunk ({x}, {y})"))
                } else {
                    place.clone()
                };
                Diagnostic::error(Code::InvalidData, &place, message)
                    .help("restore the file, or save it again from Tiled")
            })
        };
        let pieces = pieces.into_iter().map(|(piece, cells)| Ok((piece, decode(piece, cells)?)));
        let gids = if is_dense { Gids::dense(block, pieces)? } else { Gids::sparse(pieces)? };
        let filled = match &gids {
            Gids::Dense(_, gids) => gids.iter().filter(|&&gid| Gid(gid).number() != 0).count(),
            Gids::Sparse(cells) => cells.len(),
        };
        Ok(Decoded { gids, filled, place })
    }
}

type Piece = Result<(Block, Vec<u32>), Diagnostic>;

impl Gids {
    fn dense(block: Block, pieces: impl Iterator<Item = Piece>) -> Result<Self, Diagnostic> {
        let mut gids = Vec::new();
        for piece in pieces {
            let (piece, own) = piece?;
            if piece == block {
                gids = own;
                continue;
            }
            gids.resize(block.area() as usize, 0);
            let [x, top] = [0, 1].map(|axis| (piece.min[axis] - block.min[axis]) as usize);
            for (y, row) in (top..).zip(own.chunks(piece.size[0].max(1) as usize)) {
                gids[y * block.size[0] as usize + x..][..row.len()].copy_from_slice(row);
            }
        }
        Ok(Self::Dense(block, gids))
    }

    fn sparse(pieces: impl Iterator<Item = Piece>) -> Result<Self, Diagnostic> {
        let mut cells = Vec::new();
        for piece in pieces {
            let (piece, gids) = piece?;
            cells.extend(filled_in(piece, &gids));
        }
        // Where chunks overlap, the later one counts.
        cells.reverse();
        cells.sort_by_key(|&([x, y], _)| [y, x]);
        cells.dedup_by_key(|(cell, _)| *cell);
        Ok(Self::Sparse(cells))
    }

    /// Visits each cell that is not empty, by its column and row in the level, back to front.
    #[inline]
    fn in_draw_order(self, grid: &Grid, mut visit: impl FnMut([i32; 2], Gid)) {
        let in_level =
            |cell: [i64; 2]| [0, 1].map(|axis| (cell[axis] - grid.cells.min[axis]) as i32);
        match self {
            Self::Dense(block, gids) => {
                let ([left, top], [columns, rows]) =
                    (in_level(block.min), block.size.map(|n| n as i32));
                grid.in_draw_order(left..left + columns, top..top + rows, |x, y| {
                    let gid = Gid(gids[((y - top) * columns + x - left) as usize]);
                    if gid.number() != 0 {
                        visit([x, y], gid);
                    }
                });
            }
            Self::Sparse(mut cells) => {
                cells.sort_unstable_by_key(|&(cell, _)| grid.draw_rank(in_level(cell)));
                cells.into_iter().for_each(|(cell, gid)| visit(in_level(cell), Gid(gid)));
            }
        }
    }
}

fn filled_in(block: Block, gids: &[u32]) -> impl Iterator<Item = ([i64; 2], u32)> {
    let Block { min: [left, top], size: [columns, _] } = block;
    let filled = (0..).zip(gids).filter(|&(_, &gid)| Gid(gid).number() != 0);
    filled.map(move |(at, &gid)| ([left + at % columns, top + at / columns], gid))
}

/// The cells that the level covers: those of the chunks, if there are any. Once this has passed,
/// all the layers fit in memory, and their cells can be counted from the level's corner in an `i32`.
pub(super) fn extent(layers: &[Painted], stated: Block, map: &Place) -> Result<Block, Diagnostic> {
    let painted = layers.iter().filter_map(Painted::bounds).reduce(Block::union);
    let is_chunked = layers.iter().any(|layer| layer.is_chunked);
    let extent = painted.filter(|_| is_chunked).unwrap_or(stated);
    let reach = painted.map_or(extent, |painted| painted.union(extent));
    let [columns, rows] = reach.size;
    let with_size = |error: Diagnostic| {
        error.help(format_args!(
            "the map is {columns} by {rows} cells; split it into the maps of a world"
        ))
    };
    // Chunks cost only their own cells, however far apart they lie.
    let whole = Block { size: [columns.max(1), rows.max(1)], ..reach }.area();
    let stored = layers.iter().map(Painted::stored_cells);
    let largest = stored.clone().chain((!is_chunked).then_some(whole)).max();
    limits::LAYER_CELLS.check(largest.unwrap_or(0), map).map_err(with_size)?;
    MAP_SIDE.check(columns.max(rows) as u64, map).map_err(with_size)?;
    limits::LEVEL_CELLS.check(stored.sum(), map)?;
    Ok(extent)
}

pub(super) fn decode(layers: Vec<Painted>, library: &Library) -> Vec<Result<Decoded, Diagnostic>> {
    library.map(layers.iter().map(Painted::stored_cells).sum(), layers, Painted::decode)
}

/// The box around the cells that have a tile, if any has.
pub(super) fn filled_cells(layers: &[Result<Decoded, Diagnostic>]) -> Option<Block> {
    let around = |cells: &mut dyn Iterator<Item = ([i64; 2], u32)>| {
        cells.map(|(min, _)| Block { min, size: [1, 1] }).reduce(Block::union)
    };
    let blocks = layers.iter().flatten().filter_map(|layer| match &layer.gids {
        Gids::Dense(block, gids) => around(&mut filled_in(*block, gids)),
        Gids::Sparse(cells) => around(&mut cells.iter().copied()),
    });
    blocks.reduce(Block::union)
}

impl Lowering<'_> {
    pub(super) fn paint(
        &mut self,
        decoded: Vec<Result<Decoded, Diagnostic>>,
        layers: &mut [Layer],
        map: &Place,
    ) {
        let tiles = decoded.iter().flatten().map(|layer| layer.filled as u64).sum();
        if self.problems.ok(limits::LEVEL_QUADS.check(tiles, map)).is_none() {
            return;
        }
        let (palette, grid) = (&self.palette, self.grid);
        let place = |(decoded, layer): (Result<Decoded, _>, _)| {
            let mut found = Problems::default();
            let collides =
                decoded.and_then(|own| place_tiles(own, layer, palette, grid, &mut found));
            (found.ok(collides), found)
        };
        let placed = self.library.map(tiles, decoded.into_iter().zip(layers), place);
        for ((collides, found), def) in placed.into_iter().zip(&mut self.layers) {
            self.problems.extend(found);
            def.has_shapes |= collides == Some(true);
        }
    }
}

/// For each tileset that lacks tiles of a layer: the first such gid, its cell, and the cells' count.
#[derive(Default)]
struct LostCells(BTreeMap<Option<u32>, (Gid, [i32; 2], usize)>);

impl LostCells {
    #[cold]
    fn add(&mut self, gid: Gid, cell: [i32; 2], palette: &Palette) {
        let tileset = palette.listing(gid).map(|(tileset, _)| tileset.first_number);
        self.0.entry(tileset).or_insert((gid, cell, 0)).2 += 1;
    }
}

/// Returns whether any of the tiles has a collision shape.
fn place_tiles(
    decoded: Decoded,
    layer: &mut Layer,
    palette: &Palette,
    grid: &Grid,
    problems: &mut Problems,
) -> Result<bool, Diagnostic> {
    const UNMADE: u16 = u16::MAX;
    if decoded.filled == 0 {
        return Ok(false);
    }
    let mut style_numbers = vec![UNMADE; palette.size_count * Gid::FLAG_COMBINATIONS];
    let mut tiles = match decoded.gids {
        Gids::Dense(block, _) if grid.is_in_reading_order() => {
            let [x, y] = [0, 1].map(|axis| (block.min[axis] - grid.cells.min[axis]) as i32);
            let size = block.size.map(|cells| cells as usize);
            Tiles::for_rows(layer.lattice, Cell::new(x, y), size, decoded.filled)
        }
        _ => Tiles::Listed(Vec::with_capacity(decoded.filled)),
    };
    let mut styles = Vec::new();
    let (mut collides, mut lost, lattice) = (false, LostCells::default(), layer.lattice);
    decoded.gids.in_draw_order(grid, |[x, y], gid| {
        let tile = palette.tile(gid);
        if tile.is_none_or(FoundTile::is_lost) {
            lost.add(gid, [x, y], palette);
        }
        let Some(tile) = tile else { return };
        let style = &mut style_numbers[tile.size_number() * Gid::FLAG_COMBINATIONS + gid.flags()];
        if *style == UNMADE {
            *style = styles.len() as u16 % UNMADE;
            styles.push(style_of(tile, gid, grid));
        }
        collides |= tile.facts.collides;
        tiles.push(&lattice, Cell::new(x, y), tile.number(), *style);
    });
    for (gid, cell, count) in lost.0.into_values() {
        let cell = [0, 1].map(|axis| i64::from(cell[axis]) + grid.cells.min[axis]);
        problems.extend(palette.explain(gid, &decoded.place.at(lost::cells(cell, count - 1))));
    }
    limits::TILE_STYLES.check(styles.len() as u64, &decoded.place)?;
    (layer.tiles, layer.styles) = (tiles, styles);
    Ok(collides)
}

fn style_of(tile: FoundTile, gid: Gid, grid: &Grid) -> TileStyle {
    let look = &tile.tileset.loaded.content.look;
    let within = look.tiles.box_on(grid.tile_box(), tile.size());
    look.style(tile.size(), within, gid, grid.is_hexagonal)
}
