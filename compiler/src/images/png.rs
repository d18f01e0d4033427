//! PNG, which every build reads. It does without `image`, which is slow to compile.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Limits, Transformations};

use super::{Bitmap, damaged, half_written};
use crate::files::Unreadable;
use crate::limits;

pub(super) fn size(bytes: &[u8]) -> Result<[u32; 2], Unreadable> {
    Ok(decoder(bytes).read_header_info().map_err(undecodable)?.size().into())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Bitmap, Unreadable> {
    let mut reader = decoder(bytes).read_info().map_err(undecodable)?;
    let mut bitmap = Bitmap::blank(reader.info().size().into());
    let frame = reader.next_frame(bitmap.pixels.as_flattened_mut()).map_err(undecodable)?;
    if frame.color_type == ColorType::GrayscaleAlpha {
        let pairs = bitmap.pixels.as_flattened().as_chunks().0.iter().take(bitmap.pixels.len());
        bitmap.pixels = pairs.map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Ok(bitmap)
}

/// It gives 8 bits a channel, as RGBA or as grey and alpha.
fn decoder(bytes: &[u8]) -> Decoder<Cursor<&[u8]>> {
    let allowance = Limits { bytes: limits::TEXTURE_PIXELS.most as usize };
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), allowance);
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder
}

fn undecodable(error: DecodingError) -> Unreadable {
    match error {
        DecodingError::IoError(_) => half_written(),
        other => damaged(other),
    }
}
