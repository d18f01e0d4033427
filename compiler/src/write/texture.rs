//! A texture's segment.

use levelpack::Filter;
use levelpack::format::{StoredTexture, Text, TextSection, TextureSection};

use super::segment::SegmentWriter;
use crate::passes::pixels::PackedPixels;

pub(crate) enum Content<'a> {
    Packed(PackedPixels),
    Pixels(Vec<[u8; 4]>),
    File(&'a str),
}

pub(crate) fn write(size: [u16; 2], filter: Filter, content: &Content) -> SegmentWriter {
    let mut writer = SegmentWriter::default();
    let (mut path, mut pixels) = ("", &[][..]);
    match content {
        Content::Packed(packed) => writer.add(&packed.section()),
        Content::Pixels(own) => pixels = own,
        Content::File(own) => path = own,
    }
    let stored = StoredTexture {
        size: size.map(u32::from),
        filter: filter as u32,
        path: Text { start: 0, len: path.len() as u32 },
    };
    writer.add(&TextSection { utf8: path.as_bytes() });
    writer.add(&TextureSection { texture: &[stored], pixels });
    writer
}
