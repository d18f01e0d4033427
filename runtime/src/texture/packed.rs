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
            let width = Strip::bytes_per_pixel(colors.len());
            // The numbers go at the end of the strip's own pixels, and are expanded from the front.
            let start = own.len() * (4 - width);
            let numbers = own.as_flattened_mut().get_mut(start..)?;
            if strip.is_lz4 != 0 {
                let len = lz4_flex::block::decompress_into(bytes, numbers).ok()?;
                (len == numbers.len()).then_some(())?;
            } else {
                (bytes.len() == numbers.len()).then(|| numbers.copy_from_slice(bytes))?;
            }
            if colors.is_empty() { Some(()) } else { expand(own, colors, width) }
        })
    }
}

impl Strip {
    /// How many bytes a pixel is stored in.
    pub const fn bytes_per_pixel(colors: usize) -> usize {
        match colors {
            0 => 4,
            1..=256 => 1,
            _ => 2,
        }
    }
}

/// Replaces the numbers at the end of `pixels` with their colours. A number with none is clear.
fn expand(mut pixels: &mut [[u8; 4]], colors: &[[u8; 4]], width: usize) -> Option<()> {
    // A table with a row for every byte needs no check for each pixel.
    let mut table = [[0; 4]; 256];
    table.iter_mut().zip(colors).for_each(|(row, color)| *row = *color);
    let mut copy = [0; 2048];
    while !pixels.is_empty() {
        let unread = pixels.as_flattened().get(pixels.len() * (4 - width)..)?;
        let numbers = copy.get_mut(..unread.len().min(2048))?;
        numbers.copy_from_slice(unread.get(..numbers.len())?);
        let next = pixels.split_off_mut(..numbers.len() / width)?.iter_mut();
        if width == 1 {
            next.zip(numbers).for_each(|(pixel, number)| *pixel = table[usize::from(*number)]);
        } else {
            for (pixel, &number) in next.zip(numbers.as_chunks().0) {
                *pixel =
                    colors.get(usize::from(u16::from_le_bytes(number))).copied().unwrap_or([0; 4]);
            }
        }
    }
    Some(())
}
