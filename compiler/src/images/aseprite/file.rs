//! The parts of an Aseprite file that make its picture.
//!
//! The frames are walked here, because the library refuses a whole file for a palette of more than
//! 256 colours.

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::header::{Header, parse_header};

const FRAME_HEAD: usize = 16;
const CHUNK_HEAD: usize = 6;
const OLD_PALETTE: u16 = 0x0004;
/// Its channels go up to 63.
const OLDEST_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const PALETTE: u16 = 0x2019;
const TILESET: u16 = 0x2023;

/// The colours that an indexed pixel can name.
type Palette = [[u8; 4]; 256];

pub(super) struct Sprite<'a> {
    pub(super) header: Header,
    pub(super) layers: Vec<LayerChunk<'a>>,
    pub(super) tilesets: Vec<TilesetChunk<'a>>,
    /// The cels of each frame that was read.
    pub(super) frames: Vec<Vec<CelChunk<'a>>>,
    /// The milliseconds of each.
    pub(super) durations: Vec<u16>,
    /// The kind and the data of each chunk that is no part of the picture.
    pub(super) other_chunks: Vec<(u16, &'a [u8])>,
    pub(super) palette: Option<Palette>,
    has_new_palette: bool,
}

impl<'a> Sprite<'a> {
    /// Reads up to `most_frames`. `None` if the file is damaged.
    pub(super) fn parse(bytes: &'a [u8], most_frames: u16) -> Option<Self> {
        let (mut rest, header) = parse_header(bytes).ok()?;
        let (layers, tilesets, frames, durations, other_chunks) = <_>::default();
        let mut sprite = Self {
            header,
            layers,
            tilesets,
            frames,
            durations,
            other_chunks,
            palette: None,
            has_new_palette: false,
        };
        for _ in 0..header.frames.min(most_frames) {
            let (head, mut chunks) = take_block(&mut rest)?.split_first_chunk::<FRAME_HEAD>()?;
            sprite.durations.push(u16::from_le_bytes([head[8], head[9]]));
            sprite.frames.push(Vec::new());
            while !chunks.is_empty() {
                let (head, data) = take_block(&mut chunks)?.split_first_chunk::<CHUNK_HEAD>()?;
                sprite.add_chunk(u16::from_le_bytes([head[4], head[5]]), data)?;
            }
        }
        Some(sprite)
    }

    fn add_chunk(&mut self, kind: u16, data: &'a [u8]) -> Option<()> {
        match kind {
            LAYER => self.layers.push(parse_layer_chunk(data).ok()?.1),
            CEL => self.frames.last_mut()?.push(parse_cel_chunk(data).ok()?.1),
            TILESET => self.tilesets.push(parse_tileset_chunk(data).ok()?.1),
            PALETTE => self.add_colors(data)?,
            OLD_PALETTE if !self.has_new_palette => self.add_old_colors(data, 255)?,
            OLDEST_PALETTE if !self.has_new_palette => self.add_old_colors(data, 63)?,
            _ => self.other_chunks.push((kind, data)),
        }
        Some(())
    }

    fn add_colors(&mut self, data: &[u8]) -> Option<()> {
        let (first, last) = (number(data.get(4..)?)?, number(data.get(8..)?)?);
        let (palette, mut entries) = (self.palette.get_or_insert([[0; 4]; 256]), data.get(20..)?);
        for slot in palette.iter_mut().take(last.saturating_add(1)).skip(first) {
            let (rest, entry) = parse_palette_entry(entries).ok()?;
            let color = entry.color;
            (*slot, entries) = ([color.red, color.green, color.blue, color.alpha], rest);
        }
        self.has_new_palette = true;
        Some(())
    }

    fn add_old_colors(&mut self, data: &[u8], brightest: u16) -> Option<()> {
        let (palette, mut index) = (self.palette.get_or_insert([[0; 4]; 256]), 0);
        let widen = |channel: u8| (u16::from(channel) * 255 / brightest) as u8;
        for packet in parse_old_palette_chunk(data).ok()?.1.packets {
            index += usize::from(packet.entries_to_skip);
            for color in packet.colors {
                *palette.get_mut(index)? =
                    [widen(color.red), widen(color.green), widen(color.blue), 255];
                index += 1;
            }
        }
        Some(())
    }
}

fn number(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
}

/// Takes a frame or a chunk, which starts with its own length, off the front.
fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    bytes.split_off(..number(bytes)?)
}
