//! Atlas pages and external images.

use crate::bytes::{Held, impl_view};
use crate::format::{NONE, Plain, Strings, Text, read_section};
use crate::pack::Tables;

/// A texture's number in its pack. They count from 0, and may change between builds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct TextureId(pub u32);

#[allow(unsafe_code)]
// SAFETY: it is a `u32` and nothing else.
unsafe impl Plain for TextureId {}

impl TextureId {
    pub(crate) fn if_any(self) -> Option<Self> {
        (self.0 != NONE).then_some(self)
    }
}

coded! {
    /// How a texture is sampled.
    pub enum Filter {
        /// The nearest pixel, for pixel art.
        Nearest = 0,
        /// Bilinear.
        Smooth = 1,
    }
}

plain! {
    pub struct StoredTexture {
        pub size: [u32; 2],
        pub filter: u32,
        /// Empty unless the texture is external.
        pub path: Text,
    }
}

section! {
    b"PAGE" => pub struct TextureSection {
        texture: [StoredTexture],
        pixels: [[u8; 4]],
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TextureTables<'a> {
    stored: &'a StoredTexture,
    data: TextureData<'a>,
}
impl_view!(TextureTables);

impl Tables for TextureTables<'static> {
    fn read(segment: &[u8]) -> Option<TextureTables<'_>> {
        let TextureSection { texture, pixels } = read_section(segment)?;
        let stored = texture.first()?;
        let len = u64::from(stored.size[0]) * u64::from(stored.size[1]);
        let data = match read_section::<Strings>(segment)?.non_empty(stored.path) {
            Some(path) => TextureData::File(path),
            None if len > 0 && pixels.len() as u64 == len => {
                TextureData::Pixels(pixels.as_flattened())
            }
            None => return None,
        };
        Some(TextureTables { stored, data })
    }
}

/// Where a texture's picture is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextureData<'a> {
    /// In the pack: rows from the top, of sRGB RGBA8 with straight alpha.
    Pixels(&'a [u8]),
    /// In an image file, with `textures = "external"`. The path uses `/` and is relative to the
    /// project's folder.
    File(&'a str),
}

/// An open texture.
#[derive(Clone)]
pub struct Texture<'a>(pub(crate) Held<'a, TextureTables<'static>>);

impl Texture<'_> {
    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.0.get().stored.size
    }

    /// How to sample it.
    pub fn filter(&self) -> Filter {
        Filter::from_code(self.0.get().stored.filter)
    }

    /// The pixels, or the file that holds them.
    pub fn data(&self) -> TextureData<'_> {
        self.0.get().data
    }

    /// The pixels, unless the texture is external.
    pub fn pixels(&self) -> Option<&[u8]> {
        match self.data() {
            TextureData::Pixels(pixels) => Some(pixels),
            TextureData::File(_) => None,
        }
    }
}

debug_as!(Texture, size);
