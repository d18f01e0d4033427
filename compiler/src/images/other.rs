//! BMP, JPEG, GIF and WebP.

use std::io::Cursor;

use image::{ImageError, ImageReader};

use super::{Bitmap, damaged, half_written, unknown_format};
use crate::files::Unreadable;
use crate::limits;

pub(super) fn size(bytes: &[u8]) -> Result<[u32; 2], Unreadable> {
    Ok(reader(bytes).into_dimensions().map_err(undecodable)?.into())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Bitmap, Unreadable> {
    let image = reader(bytes).decode().map_err(undecodable)?.into_rgba8();
    Ok(Bitmap { size: image.dimensions().into(), pixels: image.as_chunks().0.to_vec() })
}

fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().expect("in memory");
    let mut allowance = image::Limits::default();
    allowance.max_alloc = Some(8 * limits::TEXTURE_PIXELS.most);
    reader.limits(allowance);
    reader
}

fn undecodable(error: ImageError) -> Unreadable {
    match error {
        ImageError::Unsupported(_) => unknown_format(),
        ImageError::IoError(_) => half_written(),
        other => damaged(other),
    }
}
