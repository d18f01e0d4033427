//! Edits as bytes, for a save file.
//!
//! The bytes are a mark, the level's id and rectangle, a list of layers, and a checksum. A layer has its
//! names, its width, its values and its tiles. Every number is in LEB128, and a cell is given by
//! its distance from the one before.

use std::vec::Vec;

use super::overlay::{Hand, Step};
use super::{EditError, holds, whole};
use crate::format::checksum;
use crate::{Cell, Definitions, Layer, Level, Orientation, Rect, Tileset, Vec2};

/// Ends with the version of this layout.
const MARK: &[u8; 4] = b"LPE1";

/// Hashes of the two names by which a layer or a tileset is found again. Either may have changed.
type Names = [u32; 2];

fn names(texts: [&str; 2]) -> Names {
    texts.map(|text| if text.is_empty() { 0 } else { checksum(text.as_bytes()) as u32 })
}

fn of_layer(layer: Layer) -> Names {
    names([layer.id_text(), layer.name()])
}

fn of_tileset(tileset: Tileset) -> Names {
    names([tileset.name(), tileset.image().unwrap_or("")])
}

fn whole_pixels(rect: Rect) -> [i32; 4] {
    [rect.x, rect.y, rect.width, rect.height].map(|pixels| pixels as i32)
}

/// The item that has both names. Failing that, it is one with the first name, and then one with the
/// second.
fn find<T: Copy>(
    all: impl Iterator<Item = T>,
    names_of: fn(T) -> Names,
    wanted: Names,
) -> Option<T> {
    let score = |own: T| [0, 1].map(|at| wanted[at] == 0 || names_of(own)[at] != wanted[at]);
    all.filter(|&own| score(own) != [true; 2]).min_by_key(|&own| score(own))
}

impl Level<'_> {
    /// The edits, in a few bytes each. They name the level, its layers and its tiles as the editor
    /// does, so they can be loaded into a pack that has been built again.
    pub fn save_edits(&self) -> Vec<u8> {
        let mut out = Writer([&MARK[..], &self.id().to_bits().to_le_bytes()].concat());
        if self.is_edited() {
            whole_pixels(self.rect())
                .into_iter()
                .for_each(|it| out.number(it.cast_unsigned().into()));
        }
        let edits = self.edits.iter().flat_map(|overlay| &overlay.layers);
        for (layer, edits) in self.scope().all_layers().zip(edits) {
            if edits.values.is_empty() && edits.by_hand.is_empty() {
                continue;
            }
            let columns = layer.cells()[0].into();
            out.names(of_layer(layer));
            out.number(columns);
            let values = edits.values.cells().into_iter();
            out.cells(values.map(|cell| (cell, edits.values.get(cell))), columns, |out, value| {
                out.number(value.unwrap_or(0).into());
            });
            let mut tileset = None;
            let by_hand = edits.by_hand.iter().map(|(&(y, x), &hand)| (Cell::new(x, y), hand));
            out.cells(by_hand, columns, |out, hand| {
                out.hand(hand, self.definitions(), &mut tileset)
            });
        }
        out.0.extend((checksum(&out.0) as u32).to_le_bytes());
        out.0
    }

    /// Replaces the edits with saved ones. Returns how many of those no longer fit, because their
    /// layer, their cell or their tile has gone from the project. They are left out.
    ///
    /// If the level has been resized up or to the left, each edit keeps its place in the world.
    pub fn load_edits(&mut self, bytes: &[u8]) -> Result<usize, EditError> {
        let is_whole =
            |(body, sum): &(&[u8], &[u8; 4])| checksum(body) as u32 == u32::from_le_bytes(**sum);
        let body =
            bytes.split_last_chunk().filter(is_whole).and_then(|(body, _)| body.strip_prefix(MARK));
        let (&id, body) = body.and_then(<[u8]>::split_first_chunk).ok_or(EditError::Damaged)?;
        if u64::from_le_bytes(id) != self.id().to_bits() {
            return Err(EditError::OtherLevel);
        } else if body.is_empty() {
            self.undo_all();
            return Ok(0);
        }

        let (mut reader, mut layers, mut lost) = (Reader(body), Vec::new(), 0);
        let growth = reader.growth(self.rect()).ok_or(EditError::Damaged)?;
        let (overlay, saved) = self.overlay();
        while !reader.0.is_empty() {
            let (wanted, mut steps) =
                reader.layer(Definitions(saved.definitions)).ok_or(EditError::Damaged)?;
            let layer = find(saved.all_layers(), of_layer, wanted);
            let layer = layer.map(Layer::for_editing).transpose()?;
            lost += steps.len();
            let Some(layer) = layer else { continue };
            let has_values = overlay.saved_value(layer, Cell::default()).is_some();
            for step in steps.iter_mut().filter(|_| growth != Vec2::ZERO) {
                let lattice = layer.lattice();
                step.cell = lattice.cell_at(lattice.cell_rect(step.cell).center() + growth);
            }
            steps.retain(|step| {
                holds(whole(layer), step.cell)
                    && (step.hand.is_some() || step.value.is_some() && has_values)
            });
            lost -= steps.len();
            layers.push((layer, steps));
        }
        overlay.reset(saved);
        layers.into_iter().for_each(|(layer, steps)| overlay.take_steps(layer, &steps));
        Ok(lost)
    }
}

/// The low bits of a hand edit's first byte. Its orientation is above them.
const KIND: u64 = 0b11;
const HIDDEN: u64 = 0;
const SWAPPED: u64 = 1;
const TILE: u64 = 2;
/// The names of a tileset follow. Otherwise it is that of the edit before.
const NEW_TILESET: u64 = 0b100;
const ORIENTATION_SHIFT: u32 = 3;
const RISE_SHIFT: u32 = 6;

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: u64) {
        leb128::write::unsigned(&mut self.0, number).expect("a `Vec` takes any bytes");
    }

    fn names(&mut self, names: Names) {
        self.0.extend(names.into_iter().flat_map(u32::to_le_bytes));
    }

    /// The cells come row by row.
    fn cells<T>(
        &mut self,
        cells: impl ExactSizeIterator<Item = (Cell, T)>,
        columns: u64,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.number(cells.len() as u64);
        let mut before = 0;
        for (cell, edit) in cells {
            let place = cell.y as u64 * columns + cell.x as u64;
            self.number(place - core::mem::replace(&mut before, place));
            write(self, edit);
        }
    }

    fn hand(&mut self, hand: Hand, all: Definitions, tileset: &mut Option<Names>) {
        let (head, number) = match hand {
            Hand::Hidden => return self.number(HIDDEN),
            Hand::Swapped(number) => (SWAPPED, number),
            Hand::Tile { number, orientation, rise } => {
                let turned = u64::from(orientation.bits()) << ORIENTATION_SHIFT;
                (TILE | turned | u64::from(rise) << RISE_SHIFT, number)
            }
        };
        let tile = all.0.tile(number);
        let names = tile.map(|tile| of_tileset(tile.tileset())).unwrap_or_default();
        let is_new = tileset.replace(names) != Some(names);
        self.number(if is_new { head | NEW_TILESET } else { head });
        if is_new {
            self.names(names);
        }
        self.number(tile.map_or(0, |tile| tile.id()).into());
    }
}

/// Each method gives `None` if the bytes make no sense.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn number(&mut self) -> Option<u64> {
        leb128::read::unsigned(&mut self.0).ok()
    }

    /// Reads the rectangle that the level had when the edits were saved, and returns how far its
    /// content has moved within the level since. A level of the same size has moved together with
    /// its content, which counts as no movement.
    fn growth(&mut self, now: Rect) -> Option<Vec2> {
        let mut read = || Some(u32::try_from(self.number()?).ok()?.cast_signed());
        let [x, y, width, height] = [read()?, read()?, read()?, read()?];
        let [new_x, new_y, new_width, new_height] = whole_pixels(now);
        let moved = Vec2::new(x.wrapping_sub(new_x) as f32, y.wrapping_sub(new_y) as f32);
        Some(if (width, height) == (new_width, new_height) { Vec2::ZERO } else { moved })
    }

    fn names(&mut self) -> Option<Names> {
        let [first, second] = self.0.split_off(..8)?.as_chunks().0 else { return None };
        Some([*first, *second].map(u32::from_le_bytes))
    }

    /// A step whose tile has gone does nothing.
    fn layer(&mut self, all: Definitions) -> Option<(Names, Vec<Step>)> {
        let (names, columns, mut steps) = (self.names()?, self.number()?, Vec::new());
        self.cells(columns, |reader, cell| {
            steps.push(Step {
                cell,
                value: Some(Some(reader.number()?.try_into().ok()?)),
                hand: None,
            });
            Some(())
        })?;
        let mut tileset = None;
        self.cells(columns, |reader, cell| {
            steps.push(Step { cell, value: None, hand: reader.hand(all, &mut tileset)?.map(Some) });
            Some(())
        })?;
        Some((names, steps))
    }

    fn cells(
        &mut self,
        columns: u64,
        mut read: impl FnMut(&mut Self, Cell) -> Option<()>,
    ) -> Option<()> {
        let mut place = 0_u64;
        (0..self.number()?).try_for_each(|_| {
            place = place.checked_add(self.number()?)?;
            let (x, y) = (place.checked_rem(columns)?, place / columns);
            read(self, Cell::new(x.try_into().ok()?, y.try_into().ok()?))
        })
    }

    fn hand<'d>(
        &mut self,
        all: Definitions<'d>,
        tileset: &mut Option<Tileset<'d>>,
    ) -> Option<Option<Hand>> {
        let head = self.number()?;
        if head == HIDDEN {
            return Some(Some(Hand::Hidden));
        } else if head & NEW_TILESET != 0 {
            *tileset = find(all.tilesets(), of_tileset, self.names()?);
        }
        let id = self.number()?.try_into().ok()?;
        let number = tileset.and_then(|tileset| tileset.tile(id)).map(|tile| tile.number());
        let orientation = Orientation::from_bits((head >> ORIENTATION_SHIFT) as u8);
        let rise = (head >> RISE_SHIFT).try_into().ok()?;
        match head & KIND {
            SWAPPED => Some(number.map(Hand::Swapped)),
            TILE => Some(number.map(|number| Hand::Tile { number, orientation, rise })),
            _ => None,
        }
    }
}
