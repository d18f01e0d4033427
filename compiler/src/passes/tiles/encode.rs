//! Cuts planes into chunks, and writes a code for each tile.

use std::collections::BTreeSet;

use levelpack::format::{
    Band, CHUNK_SLOTS, Plane, Playback, Slots, Span, StoredTileLayer, TileChunk,
};
use levelpack::{Cell, Part, Vec2};

use super::planes::{LayerPlanes, Placed};
use super::{Codes, KnownCodes, LevelTiles, TileIndex};
use crate::hash;
use crate::model::Layer;
use crate::passes::extent::Extent;

const COLUMNS: i32 = CHUNK_SLOTS[0];
const ROWS: i32 = CHUNK_SLOTS[1];

impl LevelTiles {
    /// The tables of a level that has just this layer.
    pub(super) fn of_layer(
        sorted: &LayerPlanes,
        layer: &Layer,
        index: &TileIndex,
        codes: Codes,
    ) -> Self {
        let mut tables = Self { styles: sorted.styles.stored.clone(), ..Self::default() };
        // A compressor finds repeated codes itself, and does better if the offsets only grow.
        let mut known = (codes == Codes::Tight).then(KnownCodes::default);
        for (part, tiles) in &sorted.planes {
            let mut plane = describe(*part, tiles, sorted, layer, codes);
            let (first_tileset, first_band) = (tables.tilesets.len(), tables.bands.len());
            if *part == Part::Tiles {
                let may_differ = if sorted.overlaps { &tiles[..] } else { &tiles[..1] };
                let tileset = |tile: &Placed| index.get(tile.number).tileset;
                let runs = may_differ.chunk_by(|a, b| tileset(a) == tileset(b));
                tables.tilesets.extend(BTreeSet::from_iter(runs.map(|run| tileset(&run[0]))));
            }
            tables.add_bands(tiles, &plane, known.as_mut());
            plane.tilesets = Span::since(first_tileset, &tables.tilesets);
            plane.bands = Span::since(first_band, &tables.bands);
            tables.planes.push(plane);
        }
        tables.layers.push(StoredTileLayer {
            planes: Span::since(0, &tables.planes),
            styles: Span::since(0, &tables.styles),
            reversed: sorted.reversed,
            brush: 0,
        });
        tables
    }

    fn add_bands(
        &mut self,
        mut tiles: &[Placed],
        plane: &Plane,
        mut known: Option<&mut KnownCodes>,
    ) {
        let mut row = 0;
        while let Some(first) = tiles.first() {
            row = first.slot.y.div_euclid(ROWS);
            self.bands.push(Band { row, first_chunk: self.chunks.len() as u32 });
            let mut lines: [&[Placed]; ROWS as usize] = std::array::from_fn(|line| {
                let len = tiles.partition_point(|tile| tile.slot.y <= row * ROWS + line as i32);
                tiles.split_off(..len).unwrap_or_default()
            });
            while let Some(left) = lines.iter().filter_map(|line| Some(line.first()?.slot.x)).min()
            {
                self.add_chunk(left.div_euclid(COLUMNS), &mut lines, plane, known.as_deref_mut());
            }
        }
        self.bands.push(Band { row: row + 1, first_chunk: self.chunks.len() as u32 });
    }

    /// Takes the chunk's tiles from the front of each of its band's lines.
    fn add_chunk(
        &mut self,
        column: i32,
        lines: &mut [&[Placed]],
        plane: &Plane,
        known: Option<&mut KnownCodes>,
    ) {
        let [number_bits, style_bits, x_bits, y_bits] = plane.widths.map(u32::from);
        let width = number_bits + style_bits + x_bits + y_bits;
        // A code has at most 57 bits, so it fits a `u64` beside the bits left over from the last.
        let mut bytes = [0; 8 * (COLUMNS * ROWS) as usize + 8];
        let (mut filled, mut len, mut pending, mut pending_bits) = ([0; 2], 0, 0_u64, 0);
        for (line, number) in lines.iter_mut().zip(0..) {
            let mut columns = 0;
            while let [tile, rest @ ..] = line
                && tile.slot.x.div_euclid(COLUMNS) == column
            {
                *line = rest;
                columns |= 1_u64 << tile.slot.x.rem_euclid(COLUMNS);
                let shift = |axis: usize| (tile.shift[axis] - plane.least_shift[axis]) as u64;
                let look = (shift(1) << x_bits | shift(0)) << style_bits | u64::from(tile.style);
                let code = look << number_bits | u64::from(tile.number.0 - plane.least_number);
                pending |= code << pending_bits;
                bytes[len..][..8].copy_from_slice(&pending.to_le_bytes());
                let whole = (pending_bits + width) / 8;
                pending = pending.unbounded_shr(8 * whole);
                (len, pending_bits) = (len + whole as usize, (pending_bits + width) % 8);
            }
            filled[number / 4] |= columns << (number % 4 * COLUMNS as usize);
        }
        let (own, end) = (&bytes[..len + usize::from(pending_bits > 0)], self.codes.len() as u32);
        let earlier = known.map(|known| *known.entry(hash::of_bytes(own)).or_insert(end));
        let codes = earlier.filter(|&at| self.codes[at as usize..].starts_with(own));
        if codes.is_none() {
            self.codes.extend_from_slice(own);
        }
        self.chunks.push(TileChunk { column, codes: codes.unwrap_or(end), filled });
    }
}

/// A plane's record, but for its spans.
fn describe(
    part: Part,
    tiles: &[Placed],
    sorted: &LayerPlanes,
    layer: &Layer,
    codes: Codes,
) -> Plane {
    let fields = |tile: &Placed| {
        let [right, down] = tile.shift.map(i32::from);
        [tile.number.0 as i32, tile.style as i32, right, down, tile.slot.x]
    };
    let (mut least, mut most) = (fields(&tiles[0]), fields(&tiles[0]));
    for own in tiles.iter().map(fields) {
        least = std::array::from_fn(|field| least[field].min(own[field]));
        most = std::array::from_fn(|field| most[field].max(own[field]));
    }
    // Styles count from 0.
    least[1] = 0;
    let mut widths: [u8; 4] =
        std::array::from_fn(|field| 32 - (most[field] - least[field]).leading_zeros() as u8);
    let width: u8 = widths.iter().sum();
    if codes == Codes::WholeBytes && width <= 48 {
        widths[usize::from(widths[0] > 8)] += width.next_multiple_of(8) - width;
    }

    let mut flags = if sorted.overlaps { Plane::OVERLAPPING } else { 0 };
    let mut drawn = tiles[0].extent(&sorted.styles);
    for run in tiles.chunk_by(|a, b| (a.style, a.shift) == (b.style, b.shift)) {
        let style = &sorted.styles.stored[run[0].style as usize];
        flags |= if style.playback == Playback::Still as u16 { 0 } else { Plane::ANIMATED };
        flags |= if style.turn == Vec2::ZERO { 0 } else { Plane::TURNED };
        drawn = drawn.union(run[0].extent(&sorted.styles));
    }
    let mut plane = Plane {
        part: part as u16,
        rise: tiles[0].rise.into(),
        widths,
        least_number: least[0] as u32,
        least_shift: [least[2] as i16, least[3] as i16],
        overhang: [Vec2::ZERO - drawn.min, drawn.max - layer.lattice.cell_size()]
            .map(|beyond| beyond.max(Vec2::ZERO)),
        ..Plane::default()
    };
    let (top, bottom) = (tiles[0].slot.y, tiles[tiles.len() - 1].slot.y);
    let block = [Cell::new(least[4], top), Cell::new(most[4], bottom)];
    plane.bounds = plane.drawn_around(Slots::new(&layer.lattice, sorted.reversed).around(block));
    if layer.clip.is_some_and(|clip| !Extent::of(clip).holds(Extent::of(plane.bounds))) {
        flags |= Plane::CLIPPED;
    }
    Plane { flags, ..plane }
}
