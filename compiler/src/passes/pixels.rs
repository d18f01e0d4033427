//! Packs a page's pixels into the strips that the runtime's `texture` module decodes.
//!
//! Art for tiles has few colours, so each strip lists its own, and stores a number for each pixel. That
//! leaves a quarter of the bytes for LZ4 to shrink, and for a game to decode.

use std::sync::Arc;

use levelpack::format::{PackedSection, Span, Strip};

use super::atlas::Page;
use crate::images::Bitmap;
use crate::parallel;

/// The pixels in a strip. LZ4 looks no further back than this. A strip of this size also tends to
/// have at most 256 colours, so that a pixel takes one byte.
const STRIP_PIXELS: usize = 1 << 16;
/// A strip with more colours than this is stored as RGBA.
const MOST_COLORS: usize = 4096;
/// The size of the table that finds a colour's number.
const SLOTS: usize = 2 * MOST_COLORS;

#[derive(Default)]
pub(crate) struct PackedPixels {
    strips: Vec<Strip>,
    colors: Vec<[u8; 4]>,
    bytes: Vec<u8>,
}

impl PackedPixels {
    /// A segment that is to be compressed whole does better without `use_lz4`.
    pub(crate) fn new(page: &Page, images: &[Arc<Bitmap>], use_lz4: bool) -> Self {
        let [width, height] = page.size().map(usize::from);
        let rows = height.div_ceil((width * height).div_ceil(STRIP_PIXELS));
        let strips = parallel::map((0..height).step_by(rows), |top| {
            let pixels = page.pixels(top..height.min(top + rows), images);
            let count = pixels.len() as u32;
            let (colors, plain) =
                numbered(&pixels).unwrap_or_else(|| (Vec::new(), pixels.into_flattened()));
            let shrunk = use_lz4.then(|| lz4(&plain)).filter(|shrunk| shrunk.len() < plain.len());
            (
                Strip { pixels: count, is_lz4: shrunk.is_some().into(), ..Strip::default() },
                colors,
                shrunk.unwrap_or(plain),
            )
        });
        let mut all = Self::default();
        for (strip, colors, bytes) in strips {
            let (first_color, first_byte) = (all.colors.len(), all.bytes.len());
            all.colors.extend(colors);
            all.bytes.extend(bytes);
            let (colors, bytes) =
                (Span::since(first_color, &all.colors), Span::since(first_byte, &all.bytes));
            all.strips.push(Strip { colors, bytes, ..strip });
        }
        all
    }

    pub(crate) fn section(&self) -> PackedSection<'_> {
        PackedSection { strips: &self.strips, colors: &self.colors, bytes: &self.bytes }
    }
}

/// The distinct colours, and the number of each pixel's. `None` if there are too many.
fn numbered(pixels: &[[u8; 4]]) -> Option<(Vec<[u8; 4]>, Vec<u8>)> {
    let (mut palette, mut numbers) = (Palette::new(pixels.len()), vec![0_u16; pixels.len()]);
    let ((runs, rest), (of_runs, of_rest)) =
        (pixels.as_chunks::<8>(), numbers.as_chunks_mut::<8>());
    for (run, numbers) in runs.iter().zip(of_runs) {
        // Much of a sheet is empty or flat.
        let colors = run.map(u32::from_le_bytes);
        if colors.iter().fold(0, |differences, color| differences | color ^ colors[0]) == 0 {
            *numbers = [palette.number(run[0])?; 8];
        } else {
            palette.number_each(run, numbers)?;
        }
    }
    palette.number_each(rest, of_rest)?;
    let bytes = match Strip::bits_per_pixel(palette.colors.len()) {
        4 => {
            numbers.resize(numbers.len().next_multiple_of(2), 0);
            numbers.as_chunks().0.iter().map(|[low, high]| (low | high << 4) as u8).collect()
        }
        8 => numbers.iter().map(|&number| number as u8).collect(),
        _ => levelpack::format::bytes_of(&numbers).to_vec(),
    };
    Some((palette.colors, bytes))
}

/// Numbers colours as it meets them. It takes a fraction of the time of a `HashMap`, and this runs for
/// every pixel.
struct Palette {
    /// The colour in each slot. A vacant slot holds a colour that hashes to another slot, so no
    /// pixel can match it.
    keys: [u32; SLOTS],
    numbers: [u16; SLOTS],
    colors: Vec<[u8; 4]>,
    most: usize,
}

impl Palette {
    const VACANT: u16 = u16::MAX;

    fn new(pixels: usize) -> Self {
        let mut keys = [0; SLOTS];
        keys[Self::slot(0)] = 1;
        let most = MOST_COLORS.min(pixels / 4 + 1);
        Self { keys, numbers: [Self::VACANT; SLOTS], colors: Vec::new(), most }
    }

    #[inline(always)]
    fn slot(key: u32) -> usize {
        (key.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    fn number_each(&mut self, pixels: &[[u8; 4]], numbers: &mut [u16]) -> Option<()> {
        for (number, &pixel) in numbers.iter_mut().zip(pixels) {
            *number = self.number(pixel)?;
        }
        Some(())
    }

    #[inline(always)]
    fn number(&mut self, color: [u8; 4]) -> Option<u16> {
        let key = u32::from_le_bytes(color);
        let slot = Self::slot(key);
        if self.keys[slot] == key { Some(self.numbers[slot]) } else { self.search(key, slot) }
    }

    #[cold]
    fn search(&mut self, key: u32, mut slot: usize) -> Option<u16> {
        while self.numbers[slot] != Self::VACANT {
            if self.keys[slot] == key {
                return Some(self.numbers[slot]);
            }
            slot = (slot + 1) % SLOTS;
        }
        (self.colors.len() < self.most).then(|| {
            (self.keys[slot], self.numbers[slot]) = (key, self.colors.len() as u16);
            self.colors.push(key.to_le_bytes());
            self.numbers[slot]
        })
    }
}

fn lz4(bytes: &[u8]) -> Vec<u8> {
    let mut shrunk = vec![0; lz4_flex::block::get_maximum_output_size(bytes.len())];
    let len =
        lz4_flex::block::compress_into(bytes, &mut shrunk).expect("there is room for any input");
    shrunk.truncate(len);
    shrunk
}
