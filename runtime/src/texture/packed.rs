//! Pixels that are stored compactly, and decoded with no memory but the caller's buffer.

use crate::format::Span;

plain! {
    /// Consecutive pixels of a texture, each stored as its number in a list of colours.
    pub struct Strip {
        pub pixels: u32,
        /// With no colours, the pixels are stored as they are.
        pub colors: Span,
        pub bytes: Span,
        /// Not 0 if the bytes are an LZ4 block.
        pub is_lz4: u32,
    }
}

section! {
    b"PIXL" required = true => pub struct PackedSection {
        strips: [Strip],
        colors: [[u8; 4]],
        bytes: [u8],
    }
}

impl PackedSection<'_> {
    pub(super) fn pixel_count(&self) -> u64 {
        self.strips.iter().map(|strip| u64::from(strip.pixels)).sum()
    }

    /// `None` if the bytes make no sense.
    pub(super) fn decode(&self, mut pixels: &mut [[u8; 4]]) -> Option<()> {
        self.strips.iter().try_for_each(|strip| {
            let own = pixels.split_off_mut(..strip.pixels as usize)?;
            let (colors, bytes) = (strip.colors.of(self.colors), strip.bytes.of(self.bytes));
            let bits = Strip::bits_per_pixel(colors.len());
            // The numbers go at the end of the strip's own pixels, and are expanded from the front.
            let start = numbers_start(own.len(), bits);
            let numbers = own.as_flattened_mut().get_mut(start..)?;
            if strip.is_lz4 != 0 {
                let len = lz4_flex::block::decompress_into(bytes, numbers).ok()?;
                (len == numbers.len()).then_some(())?;
            } else {
                (bytes.len() == numbers.len()).then(|| numbers.copy_from_slice(bytes))?;
            }
            if colors.is_empty() { Some(()) } else { expand(own, colors, bits) }
        })
    }
}

impl Strip {
    /// How many bits a pixel is stored in. Of two in a byte, the first is the lower.
    pub const fn bits_per_pixel(colors: usize) -> usize {
        match colors {
            0 => 32,
            1..=16 => 4,
            17..=256 => 8,
            _ => 16,
        }
    }
}

/// The byte at which a strip's colour numbers start. They are put at the very end of the buffer
/// that holds the strip's pixels.
fn numbers_start(pixels: usize, bits: usize) -> usize {
    pixels * 4 - (pixels * (bits / 4)).div_ceil(2)
}

/// Replaces the numbers at the end of `pixels` with their colours. A number with none is clear.
fn expand(mut pixels: &mut [[u8; 4]], colors: &[[u8; 4]], bits: usize) -> Option<()> {
    let color = |number: usize| colors.get(number).copied().unwrap_or([0; 4]);
    // A table with a row for every byte needs no check for each pixel.
    let mut table = [[[0; 4]; 2]; 256];
    let low_bits = if bits == 4 { 15 } else { 255 };
    for (byte, row) in table.iter_mut().enumerate() {
        *row = [color(byte & low_bits), color(byte / 16)];
    }
    let mut copy = [0; 2048];
    while !pixels.is_empty() {
        let unread = pixels.as_flattened().get(numbers_start(pixels.len(), bits)..)?;
        let numbers = copy.get_mut(..unread.len().min(2048))?;
        numbers.copy_from_slice(unread.get(..numbers.len())?);
        let next = pixels.split_off_mut(..pixels.len().min(numbers.len() * 8 / bits))?;
        let rows = numbers.iter().map(|&byte| table[usize::from(byte)]);
        match bits {
            4 => {
                let (pairs, odd) = next.as_chunks_mut();
                if let ([pixel], Some(&byte)) = (odd, numbers.last()) {
                    *pixel = table[usize::from(byte)][0];
                }
                pairs.iter_mut().zip(rows).for_each(|(pair, row)| *pair = row);
            }
            8 => next.iter_mut().zip(rows).for_each(|(pixel, row)| *pixel = row[0]),
            _ => {
                let numbers = numbers.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
                next.iter_mut()
                    .zip(numbers)
                    .for_each(|(pixel, number)| *pixel = color(number.into()));
            }
        }
    }
    Some(())
}
