//! Atlas pages and external images.

mod packed;

pub use packed::{PackedSection, Strip};

use crate::bytes::{Held, impl_view};
use crate::format::{MAX_SEGMENT_BYTES, NONE, Plain, Reader, Strings, Text};
use crate::pack::Tables;
use crate::{Error, Segment};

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
        /// Empty if they are packed.
        pixels: [[u8; 4]],
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TextureTables<'a> {
    stored: &'a StoredTexture,
    data: TextureData<'a>,
    packed: PackedSection<'a>,
}
impl_view!(TextureTables);

impl Tables for TextureTables<'static> {
    fn read<'a>(reader: &mut Reader<'a>) -> Option<TextureTables<'a>> {
        let TextureSection { texture, pixels } = reader.section();
        let stored = texture.first()?;
        let len = u64::from(stored.size[0]) * u64::from(stored.size[1]);
        let packed: PackedSection = reader.section();
        let data = match Strings::read(reader).non_empty(stored.path) {
            Some(path) => TextureData::File(path),
            None if len == 0 || len > u64::from(MAX_SEGMENT_BYTES / 4) => return None,
            None if pixels.len() as u64 == len => TextureData::Pixels(pixels.as_flattened()),
            None if packed.pixel_count() == len => TextureData::Packed,
            None => return None,
        };
        Some(TextureTables { stored, data, packed })
    }
}

/// Where a texture's picture is.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureData<'a> {
    /// In the pack, in a compact form that [`Texture::decode_into`] decodes. This is the default.
    Packed,
    /// In the pack as plain pixels, with `textures = "raw"`.
    Pixels(&'a [u8]),
    /// In an image file, with `textures = "external"`. The path uses `/` and is relative to the
    /// project's folder.
    File(&'a str),
}

/// An open texture. Its pixels are rows from the top, of sRGB RGBA8 with straight alpha.
#[derive(Clone)]
pub struct Texture<'a> {
    pub(crate) tables: Held<'a, TextureTables<'static>>,
    pub(crate) id: TextureId,
}

impl Texture<'_> {
    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.tables.get().stored.size
    }

    /// How to sample it.
    pub fn filter(&self) -> Filter {
        Filter::from_code(self.tables.get().stored.filter)
    }

    /// How the pixels are stored, or the file that holds them.
    pub fn data(&self) -> TextureData<'_> {
        self.tables.get().data
    }

    /// How many bytes its pixels take: four for each.
    pub fn byte_len(&self) -> usize {
        let [width, height] = self.size().map(|side| side as usize);
        width.saturating_mul(height).saturating_mul(4)
    }

    /// Writes the pixels to the first [`Texture::byte_len`] bytes of `buffer`, and returns those.
    pub fn decode_into<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
        let (tables, needed) = (self.tables.get(), self.byte_len());
        let pixels = buffer.get_mut(..needed).ok_or(Error::ShortBuffer(needed));
        match tables.data {
            TextureData::File(_) => Err(Error::ExternalTexture),
            TextureData::Pixels(stored) => pixels.map(|pixels| {
                pixels.copy_from_slice(stored);
                &*pixels
            }),
            TextureData::Packed => pixels.and_then(|pixels| {
                let decoded = tables.packed.decode(pixels.as_chunks_mut().0);
                decoded.map(|()| &*pixels).ok_or(Error::Damaged(Segment::Texture(self.id.0)))
            }),
        }
    }

    /// The pixels, decoded into new memory if they are packed. `None` if the texture is external or
    /// does not decode.
    #[cfg(feature = "std")]
    pub fn pixels(&self) -> Option<alloc::borrow::Cow<'_, [u8]>> {
        match self.data() {
            TextureData::File(_) => None,
            TextureData::Pixels(pixels) => Some(pixels.into()),
            TextureData::Packed => {
                let mut pixels = alloc::vec![0; self.byte_len()];
                self.decode_into(&mut pixels).is_ok().then(|| pixels.into())
            }
        }
    }
}

debug_as!(Texture, size);
