//! Reads the tiles of some planes, row by row. The time that this takes depends on the area that is
//! read, and not on the size of the level.

use super::{Band, CHUNK_SLOTS, Plane, Slots, StoredStyle, TileChunk, TileSection};
use crate::draw::{Item, Playback};
use crate::format::{AtlasSection, NONE, Span, from_key, row};
use crate::{Camera, Cell, Layer, Part, Piece, Quad, Rect, Vec2};

const COLUMNS: i32 = CHUNK_SLOTS[0];
const ROWS: i32 = CHUNK_SLOTS[1];

/// Which tiles to read.
#[derive(Clone, Copy)]
pub(crate) enum Area {
    /// Those that may be in a view, which is in the layer's own pixels.
    View(Camera),
    /// Those in a block, given by its first and last slots.
    Slots([Cell; 2]),
}

impl Area {
    /// The first and last slots to read in a plane, unless the plane is out of view.
    #[inline]
    pub(crate) fn window(&self, plane: &Plane, slots: Slots) -> Option<[Cell; 2]> {
        match self {
            Self::Slots(block) => Some(*block),
            Self::View(view) => {
                let ([before, after], seen) = (plane.overhang, view.bounds());
                let reach = Rect::at(seen.min() - after, seen.size() + before + after);
                plane.bounds.touches(seen).then(|| slots.under(reach))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    tables: &'a TileSection<'a>,
    styles: &'a [StoredStyle],
    clip: &'a Rect,
    slots: Slots<'a>,
    area: Area,
    /// The plane that is being read, and those after it.
    plane: &'a Plane,
    planes: &'a [Plane],
    /// The slots to read in this plane.
    window: [Cell; 2],
    /// The bands after this one.
    bands: &'a [Band],
    /// The chunks of this band, from the window's left edge on.
    band_chunks: [u32; 2],
    last_row: i32,
    next_chunk: u32,
    /// The first slot of the strip that is being read. A strip is one row of one chunk. `filled`
    /// has a bit for each of its tiles that is still to read.
    strip: Cell,
    filled: u32,
    /// The bit at which the next code starts.
    code_at: u64,
}

impl<'a> Walk<'a> {
    /// `None` if there are no planes.
    #[inline]
    pub(crate) fn new(layer: Layer<'a>, planes: &'a [Plane], area: Area) -> Option<Self> {
        let (tables, stored) = (&layer.scope.level.tiles, layer.stored_tiles()?);
        Some(Self {
            tables,
            styles: stored.styles.of(tables.styles),
            clip: &layer.brush()?.clip,
            slots: Slots::new(layer.lattice(), stored.reversed),
            area,
            plane: planes.first()?,
            planes,
            window: <_>::default(),
            bands: &[],
            band_chunks: [0; 2],
            last_row: 0,
            next_chunk: 0,
            strip: Cell::default(),
            filled: 0,
            code_at: 0,
        })
    }

    /// Replaces the planes that are still to read, and returns the old ones.
    #[cfg(feature = "edit")]
    pub(crate) fn replace_planes(&mut self, planes: &'a [Plane]) -> &'a [Plane] {
        core::mem::replace(&mut self.planes, planes)
    }

    #[cfg(feature = "edit")]
    pub(crate) fn area(&self) -> (&Area, Slots<'a>) {
        (&self.area, self.slots)
    }

    /// The slot of the next tile.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<Cell> {
        if self.filled == 0 {
            self.next_strip()?;
        }
        Some(Cell::new(self.strip.x | self.filled.trailing_zeros() as i32, self.strip.y))
    }

    pub(crate) fn next(&mut self) -> Option<Item<'a>> {
        let slot = self.peek()?;
        let (sprite, style, position) = self.read(slot, self.code_at)?;
        self.filled &= self.filled - 1;
        self.code_at += u64::from(self.plane.code_bits());
        let place_in_chunk =
            (slot.y.rem_euclid(ROWS) * COLUMNS + slot.x.rem_euclid(COLUMNS)) as u32;
        Some(Item {
            quad: Quad::of_tile(style.rect.moved(position), style.color, style.bits, sprite),
            sprite,
            playback: Playback::from_code(style.playback.into()),
            index: Item::FIRST_TILE | self.next_chunk.wrapping_sub(1) << 7 | place_in_chunk,
            position,
            turn: style.turn,
            clip: self.plane.is(Plane::CLIPPED).then_some(self.clip),
        })
    }

    /// Writes the next tiles for as long as they are still, uncut and in one piece, as nearly all are.
    /// Returns how many. This takes a fifth of the time of making an [`Item`] of each.
    pub(crate) fn fill_plain(&mut self, atlas: &AtlasSection, quads: &mut [Quad]) -> usize {
        let mut len = 0;
        while self.peek().is_some() {
            let (mut filled, mut code_at) = (self.filled, self.code_at);
            let (code_bits, is_clipped) = (self.plane.code_bits(), self.plane.is(Plane::CLIPPED));
            while filled != 0
                && let Some(free) = quads.get_mut(len)
                && let slot = Cell::new(self.strip.x | filled.trailing_zeros() as i32, self.strip.y)
                && let Some((sprite, style, position)) = self.read(slot, code_at)
                && let Some(piece) = atlas.piece(sprite).or((sprite == NONE).then(Piece::default))
                && let rect = style.rect.moved(position)
                && style.playback == Playback::Still as u16
                && (!is_clipped || self.clip.holds(rect))
            {
                *free = Quad::of_tile(rect, style.color, style.bits, sprite);
                free.source = piece.source;
                (len, filled, code_at) =
                    (len + 1, filled & (filled - 1), code_at + u64::from(code_bits));
            }
            (self.filled, self.code_at) = (filled, code_at);
            if filled != 0 {
                break;
            }
        }
        len
    }

    /// The sprite, the style and the position of the tile whose code starts at a bit.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn read(&self, slot: Cell, code_at: u64) -> Option<(u32, &'a StoredStyle, Vec2)> {
        let plane = self.plane;
        let bytes = self.tables.codes.get((code_at / 8) as usize..)?.first_chunk()?;
        let mut code = u64::from_le_bytes(*bytes) >> (code_at % 8);
        let mut take = |field: usize| {
            let (rest, width) = (code, plane.widths[field].into());
            code = code.wrapping_shr(width);
            (rest & !u64::MAX.wrapping_shl(width)) as u32
        };
        let (number, style) = (take(0), row(self.styles, take(1))?);
        let pixels = |field: u32, least: i16| f32::from((field as i16).wrapping_add(least));
        let shift =
            Vec2::new(pixels(take(2), plane.least_shift[0]), pixels(take(3), plane.least_shift[1]));
        let is_square = plane.part == Part::Grid as u16;
        let sprite = if is_square { NONE } else { plane.least_number.wrapping_add(number) };
        Some((sprite, style, self.slots.rect(slot).min() + (shift + style.shift)))
    }

    /// Goes on to the next row of a chunk that has tiles in the window.
    fn next_strip(&mut self) -> Option<()> {
        loop {
            let [first, last] = self.window;
            if self.next_chunk < self.band_chunks[1]
                && let Some(chunk) = row(self.tables.chunks, self.next_chunk)
                && chunk.column <= last.x >> COLUMNS.ilog2()
            {
                self.next_chunk += 1;
                if self.start_strip(chunk) {
                    return Some(());
                }
            } else if self.strip.y < self.last_row && self.next_chunk != self.band_chunks[0] {
                (self.strip.y, self.next_chunk) = (self.strip.y + 1, self.band_chunks[0]);
            } else if let [band, after, ..] = self.bands
                && band.row <= last.y >> ROWS.ilog2()
            {
                self.bands = self.bands.get(1..)?;
                let all = Span::between(band.first_chunk, after.first_chunk).of(self.tables.chunks);
                let seen = from_key(all, first.x >> COLUMNS.ilog2(), |chunk| chunk.column);
                self.next_chunk = after.first_chunk - seen.len() as u32;
                self.band_chunks = [self.next_chunk, after.first_chunk];
                let top = band.row.wrapping_mul(ROWS);
                (self.strip.y, self.last_row) = (top.max(first.y), (top + (ROWS - 1)).min(last.y));
            } else {
                self.start_plane()?;
            }
        }
    }

    /// Says whether the chunk has any tile to read in this row.
    #[inline]
    fn start_strip(&mut self, chunk: &TileChunk) -> bool {
        self.strip.x = chunk.column.wrapping_mul(COLUMNS);
        let column = |x: i32| x.wrapping_sub(self.strip.x).clamp(0, COLUMNS - 1) as u32;
        let (first, last) = (column(self.window[0].x), column(self.window[1].x));
        let line = (self.strip.y.rem_euclid(ROWS) * COLUMNS) as u32;
        let [low, high] = chunk.filled;
        let (word, earlier) = if line < 64 { (low, 0) } else { (high, low) };
        let filled = (word >> (line % 64)) as u32 & ((2 << last) - 1) & u32::MAX << first;
        if filled == 0 || !self.is_strip_in_view() {
            return false;
        }
        let before =
            earlier.count_ones() + (word & !(u64::MAX << (line % 64 + first))).count_ones();
        self.code_at = u64::from(chunk.codes) * 8 + u64::from(before * self.plane.code_bits());
        self.filled = filled;
        true
    }

    /// The window is upright, so a view that is turned misses much of it.
    #[inline]
    fn is_strip_in_view(&self) -> bool {
        match &self.area {
            Area::View(view) if view.is_rotated() => {
                let end = Cell::new(self.strip.x | (COLUMNS - 1), self.strip.y);
                let cells = self.slots.rect(self.strip).union(self.slots.rect(end));
                view.reaches(self.plane.drawn_around(cells))
            }
            _ => true,
        }
    }

    #[inline(never)]
    fn start_plane(&mut self) -> Option<()> {
        self.plane = self.planes.split_off_first()?;
        (self.bands, self.band_chunks, self.next_chunk) = (&[], [0; 2], 0);
        let Some(window) = self.area.window(self.plane, self.slots) else { return Some(()) };
        self.window = window;
        let bands = self.plane.bands.of(self.tables.bands);
        self.bands = from_key(bands, self.window[0].y >> ROWS.ilog2(), |band| band.row);
        Some(())
    }
}

impl Plane {
    #[inline]
    fn code_bits(&self) -> u32 {
        let [number, style, right, down] = self.widths;
        u32::from(number) + u32::from(style) + u32::from(right) + u32::from(down)
    }

    /// Where the tiles of the cells in a box may be drawn.
    pub fn drawn_around(&self, cells: Rect) -> Rect {
        let [before, after] = self.overhang;
        Rect::at(cells.min() - before, cells.size() + before + after)
    }

    /// The first and last slots of each chunk. Tiles that overlap must be drawn row by row, so then
    /// a whole band counts as one.
    pub(crate) fn blocks<'a>(
        &'a self,
        tables: &'a TileSection<'a>,
    ) -> impl Iterator<Item = [Cell; 2]> + Clone {
        self.bands.of(tables.bands).array_windows().flat_map(move |[band, after]| {
            let chunks = Span::between(band.first_chunk, after.first_chunk).of(tables.chunks);
            let joined = if self.is(Self::OVERLAPPING) { usize::MAX } else { 1 };
            chunks.chunks(joined).filter_map(|chunks| {
                let corner = |chunk: &TileChunk| {
                    Cell::new(chunk.column.wrapping_mul(COLUMNS), band.row.wrapping_mul(ROWS))
                };
                let (first, last) = (corner(chunks.first()?), corner(chunks.last()?));
                Some([first, Cell::new(last.x + (COLUMNS - 1), last.y + (ROWS - 1))])
            })
        })
    }
}
