//! A texture's segment.

use levelpack::Filter;
use levelpack::format::{StoredTexture, Strings, Text, TextureSection};

use super::segment::SegmentWriter;

/// A texture has either pixels or a path.
pub(crate) fn write(
    size: [u16; 2],
    filter: Filter,
    pixels: Vec<[u8; 4]>,
    path: &str,
) -> SegmentWriter {
    let mut writer = SegmentWriter::default();
    let stored = StoredTexture {
        size: size.map(u32::from),
        filter: filter as u32,
        path: Text { start: 0, len: path.len() as u32 },
    };
    writer.add(&Strings { all: path });
    writer.add_holding(pixels, |writer, pixels| {
        writer.add(&TextureSection { texture: &[stored], pixels })
    });
    writer
}
