//! Cuts planes into chunks, and writes a code for each tile.

use levelpack::Cell;
use levelpack::format::{Band, CHUNK_SLOTS, Plane, Span, StoredTileLayer, TileChunk};

use super::planes::{LayerPlanes, Members, Placed};
use super::{Codes, KnownCodes, LevelTiles, TileIndex};
use crate::hash;
use crate::model::{Layer, TileNumber, TileRows};

const COLUMNS: i32 = CHUNK_SLOTS[0];
const ROWS: i32 = CHUNK_SLOTS[1];

/// Writes one plane.
struct Encoder<'a> {
    tables: &'a mut LevelTiles,
    known: Option<&'a mut KnownCodes>,
    plane: &'a Plane,
    /// The row of the last band.
    row: Option<i32>,
    /// Room for the codes of one chunk.
    bytes: [u8; 8 * (COLUMNS * ROWS) as usize + 8],
}

/// A chunk that is being written. A code has at most 57 bits, so it fits a `u64` beside the bits that
/// are left over from the last.
#[derive(Default)]
struct Chunk {
    filled: [u64; 2],
    whole_bytes: usize,
    pending: u64,
    pending_bits: u32,
}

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
        for own in &sorted.planes {
            let plane = &own.outline.plane(own.part, sorted, layer, codes);
            let (first_tileset, first_band) = (tables.tilesets.len(), tables.bands.len());
            tables.tilesets.extend(&own.tilesets);
            let (known, bytes) = (known.as_mut(), [0; _]);
            let mut encoder = Encoder { tables: &mut tables, known, plane, row: None, bytes };
            match own.members {
                Members::Listed(ref tiles) => encoder.add_listed(tiles),
                Members::InRows(rows, only) => {
                    encoder.add_rows(rows, own.outline.block(), |number, style| {
                        let family = index.family(number);
                        let is_member = only.is_none_or(|only| only == family);
                        is_member.then(|| sorted.styles.usual(style, family.is_animated) as u16)
                    });
                }
            }
            let row = encoder.row.map_or(0, |last| last + 1);
            tables.bands.push(Band { row, first_chunk: tables.chunks.len() as u32 });
            let tilesets = Span::since(first_tileset, &tables.tilesets);
            let bands = Span::since(first_band, &tables.bands);
            tables.planes.push(Plane { tilesets, bands, ..*plane });
        }
        tables.layers.push(StoredTileLayer {
            planes: Span::since(0, &tables.planes),
            styles: Span::since(0, &tables.styles),
            reversed: sorted.reversed,
            brush: 0,
        });
        tables
    }
}

impl Encoder<'_> {
    fn add_listed(&mut self, mut tiles: &[Placed]) {
        while let Some(first) = tiles.first() {
            let row = first.slot.y.div_euclid(ROWS);
            let mut lines: [&[Placed]; ROWS as usize] = std::array::from_fn(|line| {
                let len = tiles.partition_point(|tile| tile.slot.y <= row * ROWS + line as i32);
                tiles.split_off(..len).unwrap_or_default()
            });
            while let Some(left) = lines.iter().filter_map(|line| Some(line.first()?.slot.x)).min()
            {
                let (column, mut chunk) = (left.div_euclid(COLUMNS), Chunk::default());
                for line in &mut lines {
                    while let [tile, rest @ ..] = line
                        && tile.slot.x < (column + 1) * COLUMNS
                    {
                        *line = rest;
                        self.add_tile(&mut chunk, tile);
                    }
                }
                self.add_chunk(chunk, Cell::new(column, row));
            }
        }
    }

    /// `stored_style` gives `None` for the tiles of other planes.
    fn add_rows(
        &mut self,
        rows: &TileRows,
        [first, last]: [Cell; 2],
        stored_style: impl Fn(TileNumber, u16) -> Option<u16>,
    ) {
        for row in first.y.div_euclid(ROWS)..last.y.div_euclid(ROWS) + 1 {
            for column in first.x.div_euclid(COLUMNS)..last.x.div_euclid(COLUMNS) + 1 {
                let (left, end) =
                    (first.x.max(column * COLUMNS), (last.x + 1).min((column + 1) * COLUMNS));
                let mut chunk = Chunk::default();
                for y in first.y.max(row * ROWS)..(last.y + 1).min((row + 1) * ROWS) {
                    for (x, cell) in (left..).zip(rows.line(y, left..end)) {
                        if let Some((number, style)) = cell.get()
                            && let Some(style) = stored_style(number, style)
                        {
                            self.add_tile(
                                &mut chunk,
                                &Placed::plain(Cell::new(x, y), number, style),
                            );
                        }
                    }
                }
                if chunk.filled != [0; 2] {
                    self.add_chunk(chunk, Cell::new(column, row));
                }
            }
        }
    }

    #[inline(always)]
    fn add_tile(&mut self, chunk: &mut Chunk, tile: &Placed) {
        let (plane, [number_bits, style_bits, x_bits, y_bits]) = (self.plane, self.plane.widths);
        let place = (tile.slot.y & (ROWS - 1)) * COLUMNS + (tile.slot.x & (COLUMNS - 1));
        let bit = 1_u64 << (place % 64);
        chunk.filled[0] |= if place < 64 { bit } else { 0 };
        chunk.filled[1] |= if place < 64 { 0 } else { bit };
        let shift = |axis: usize| (tile.shift[axis] - plane.least_shift[axis]) as u64;
        let look = (shift(1) << x_bits | shift(0)) << style_bits | u64::from(tile.style);
        let code = look << number_bits | u64::from(tile.number.0 - plane.least_number);
        chunk.pending |= code << chunk.pending_bits;
        self.bytes[chunk.whole_bytes..][..8].copy_from_slice(&chunk.pending.to_le_bytes());
        let bits = chunk.pending_bits + u32::from(number_bits + style_bits + x_bits + y_bits);
        chunk.pending = chunk.pending.unbounded_shr(bits / 8 * 8);
        (chunk.whole_bytes, chunk.pending_bits) = (chunk.whole_bytes + bits as usize / 8, bits % 8);
    }

    /// `place` is its column and row among the chunks.
    fn add_chunk(&mut self, chunk: Chunk, place: Cell) {
        let LevelTiles { bands, chunks, codes, .. } = self.tables;
        if self.row.replace(place.y) != Some(place.y) {
            bands.push(Band { row: place.y, first_chunk: chunks.len() as u32 });
        }
        let own = &self.bytes[..chunk.whole_bytes + usize::from(chunk.pending_bits > 0)];
        let end = codes.len() as u32;
        let known = self.known.as_mut().map(|all| *all.entry(hash::of_bytes(own)).or_insert(end));
        let earlier = known.filter(|&at| codes[at as usize..].starts_with(own));
        if earlier.is_none() {
            codes.extend_from_slice(own);
        }
        let (column, filled) = (place.x, chunk.filled);
        chunks.push(TileChunk { column, codes: earlier.unwrap_or(end), filled });
    }
}
