//! Textures and their pixels.

use levelpack::{Filter, Texture, TextureData, TextureId};

use crate::boundary::{close, guard};
use crate::{lp_pack, lp_status, lp_text};

/// An open texture. Close it once its pixels are on the GPU.
pub struct lp_texture(Texture<'static>);

/// The size of a texture, and how to sample it.
#[repr(C)]
pub struct lp_texture_info {
    pub width: u32,
    pub height: u32,
    /// Whether to filter it bilinearly. Otherwise take the nearest pixel. Use no mipmaps.
    pub is_smooth: bool,
    /// Empty, unless the pack was built with `textures = "external"`. Then you load this image file,
    /// whose path is relative to the project's folder.
    pub file: lp_text,
}

/// Opens the texture that has a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_texture_open(
    pack: *const lp_pack,
    number: u32,
    texture: *mut *mut lp_texture,
) -> lp_status {
    guard(|| {
        let pack = &check!(input(pack)).0;
        check!(output(texture)).set_new(lp_texture(pack.texture(TextureId(number))?))
    })
}

/// Closes a texture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_texture_close(texture: *mut lp_texture) {
    close(texture);
}

/// Reads a texture's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_texture_describe(
    texture: *const lp_texture,
    info: *mut lp_texture_info,
) -> lp_status {
    guard(|| {
        let texture = &check!(input(texture)).0;
        let [width, height] = texture.size();
        let file = if let TextureData::File(path) = texture.data() { path } else { "" };
        let is_smooth = texture.filter() == Filter::Smooth;
        check!(output(info)).set(lp_texture_info { width, height, is_smooth, file: file.into() })
    })
}

/// Writes `width * height * 4` bytes: rows from the top, of sRGB RGBA with straight alpha.
/// A failure may overwrite the buffer too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_texture_decode(
    texture: *const lp_texture,
    pixels: *mut u8,
    capacity: usize,
) -> lp_status {
    guard(|| {
        let texture = &check!(input(texture)).0;
        texture.decode_into(check!(zeroed(pixels, capacity.min(texture.byte_len()))))?;
        Ok(())
    })
}
