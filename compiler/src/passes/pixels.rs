//! Packs a page's pixels into the strips that the runtime's `texture` module decodes.
//!
//! Art for tiles has few colours, so each strip lists its own, and stores a number for each pixel. That
//! leaves a quarter of the bytes for LZ4 to shrink, and for a game to decode.

use levelpack::format::{PackedSection, Span, Strip};

use super::atlas::Page;
use crate::images::Bitmap;
use crate::parallel;

/// LZ4 looks this far back, and a strip of this many pixels mostly has few enough colours for a byte.
const STRIP_PIXELS: usize = 1 << 16;
/// A strip with more colours than this is stored as RGBA.
const MOST_COLORS: usize = 4096;
/// The table that finds a colour's number has two to the power of this many slots.
const SLOT_BITS: u32 = 13;

#[derive(Default)]
pub(crate) struct PackedPixels {
    strips: Vec<Strip>,
    colors: Vec<[u8; 4]>,
    bytes: Vec<u8>,
}

impl PackedPixels {
    /// A segment that is to be compressed whole does better without `use_lz4`.
    pub(crate) fn new(page: &Page, images: &[Bitmap], use_lz4: bool) -> Self {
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
    const VACANT: u16 = u16::MAX;
    let most = MOST_COLORS.min(pixels.len() / 4 + 1);
    // A table of our own takes a third of the time of a `HashMap`, and this runs for every pixel.
    let mut slots = [(0_u32, VACANT); 1 << SLOT_BITS];
    let (mut colors, mut numbers) = (Vec::new(), vec![0_u16; pixels.len()]);
    for (number, &pixel) in numbers.iter_mut().zip(pixels) {
        let color = u32::from_le_bytes(pixel);
        let mut at = (color.wrapping_mul(0x9e37_79b1) >> (32 - SLOT_BITS)) as usize;
        while slots[at].0 != color || slots[at].1 == VACANT {
            if slots[at].1 != VACANT {
                at = (at + 1) % slots.len();
            } else if colors.len() < most {
                slots[at] = (color, colors.len() as u16);
                colors.push(pixel);
            } else {
                return None;
            }
        }
        *number = slots[at].1;
    }
    let bytes = match Strip::bytes_per_pixel(colors.len()) {
        1 => numbers.iter().map(|&number| number as u8).collect(),
        _ => levelpack::format::bytes_of(&numbers).to_vec(),
    };
    Some((colors, bytes))
}

fn lz4(bytes: &[u8]) -> Vec<u8> {
    let mut shrunk = vec![0; lz4_flex::block::get_maximum_output_size(bytes.len())];
    let len =
        lz4_flex::block::compress_into(bytes, &mut shrunk).expect("there is room for any input");
    shrunk.truncate(len);
    shrunk
}
