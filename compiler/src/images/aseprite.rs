//! Flattens an Aseprite file as LDtk does: every frame on one square sheet, and no blending.

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags};
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::palette::{Palette, create_palette};
use aseprite_loader::binary::raw_file::{RawFile, parse_raw_file};
use aseprite_loader::loader::decompress;

use super::Bitmap;
use crate::files::Unreadable;

/// Deflate shrinks nothing by more than this, so a cel cannot claim memory that its data lacks.
const MAX_DEFLATE_RATIO: usize = 1032;

fn damaged() -> Unreadable {
    Unreadable::because("is a damaged or half-written Aseprite file", "save it again in Aseprite")
}

fn frames_across(header: &Header) -> u32 {
    f64::from(header.frames).sqrt().ceil() as u32
}

pub(super) fn size(bytes: &[u8]) -> Result<[u32; 2], Unreadable> {
    let (_, header) = parse_header(bytes).map_err(|_| damaged())?;
    Ok([header.width, header.height].map(|side| u32::from(side) * frames_across(&header)))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Bitmap, Unreadable> {
    let file = parse_raw_file(bytes).map_err(|_| damaged())?;
    let mut sheet = Bitmap::blank(size(bytes)?);
    Sprite::new(&file).and_then(|sprite| sprite.flatten(&mut sheet)).ok_or_else(damaged)?;
    Ok(sheet)
}

struct Sprite<'a> {
    file: &'a RawFile<'a>,
    layers: Vec<&'a LayerChunk<'a>>,
    tilesets: Vec<&'a TilesetChunk<'a>>,
    palette: Palette,
    pixel_size: usize,
}

impl<'a> Sprite<'a> {
    fn new(file: &'a RawFile<'a>) -> Option<Self> {
        let (mut layers, mut tilesets) = (Vec::new(), Vec::new());
        for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
            match chunk {
                Chunk::Layer(layer) => layers.push(layer),
                Chunk::Tileset(tileset) => tilesets.push(tileset),
                _ => {}
            }
        }
        let pixel_size = file.header.color_depth.pixel_size()?;
        let palette = match create_palette(&file.header, &file.frames) {
            Err(_) if pixel_size == 1 => return None,
            palette => palette.unwrap_or_default(),
        };
        let is_whole = file.frames.len() == usize::from(file.header.frames);
        is_whole.then_some(Self { file, layers, tilesets, palette, pixel_size })
    }

    fn flatten(&self, sheet: &mut Bitmap) -> Option<()> {
        let header = &self.file.header;
        let (width, height) = (i64::from(header.width), i64::from(header.height));
        let across = i64::from(frames_across(header));
        for (number, frame) in (0..).zip(&self.file.frames) {
            let (left, top) = (number % across * width, number / across * height);
            let mut put = |x: i64, y: i64, pixel: [u8; 4]| {
                if pixel != [0; 4] && (0..width).contains(&x) && (0..height).contains(&y) {
                    sheet.pixels[((top + y) * across * width + left + x) as usize] = pixel;
                }
            };
            let mut cels: Vec<_> = frame.cels().collect();
            cels.sort_by_key(|cel| cel.layer_index);
            for cel in cels {
                let layer = self.layers.get(usize::from(cel.layer_index))?;
                if layer.flags.contains(LayerFlags::VISIBLE) {
                    self.draw(self.unlinked(cel)?, layer, &mut put)?;
                }
            }
        }
        Some(())
    }

    fn unlinked(&self, cel: &'a CelChunk<'a>) -> Option<&'a CelChunk<'a>> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Some(cel) };
        let mut others = self.file.frames.get(usize::from(frame_position))?.cels();
        others.find(|other| other.layer_index == cel.layer_index)
    }

    fn draw(
        &self,
        cel: &CelChunk,
        layer: &LayerChunk,
        put: &mut impl FnMut(i64, i64, [u8; 4]),
    ) -> Option<()> {
        let mut stamp = |x: i64, y: i64, width: u16, pixels: &[u8]| {
            let (x, y, width) = (x + i64::from(cel.x), y + i64::from(cel.y), i64::from(width));
            for (at, pixel) in (0..).zip(pixels.chunks_exact(self.pixel_size)) {
                put(x + at % width, y + at / width, self.color(pixel));
            }
        };
        match cel.content {
            CelContent::Image(ref image) => {
                let len = usize::from(image.width) * usize::from(image.height) * self.pixel_size;
                if image.compressed {
                    stamp(0, 0, image.width, &inflate(image.data, len)?);
                } else {
                    stamp(0, 0, image.width, image.data.get(..len)?);
                }
            }
            CelContent::CompressedTilemap { width, height, bitmask_tile_id, data, .. } => {
                let tileset =
                    self.tilesets.iter().find(|set| Some(set.id) == layer.tileset_index)?;
                let tile_len =
                    usize::from(tileset.width) * usize::from(tileset.height) * self.pixel_size;
                let all_len = tile_len.checked_mul(tileset.number_of_tiles as usize)?;
                let tiles = inflate(tileset.tiles.as_ref()?.data, all_len)?;
                let cells = inflate(data, usize::from(width) * usize::from(height) * 4)?;
                let (header, columns) = (&self.file.header, i64::from(width));
                for (at, &cell) in (0..).zip(cells.as_chunks().0) {
                    let cell = u32::from_le_bytes(cell);
                    let x = at % columns * i64::from(tileset.width);
                    let y = at / columns * i64::from(tileset.height);
                    let in_frame = x + i64::from(cel.x) < header.width.into()
                        && y + i64::from(cel.y) < header.height.into();
                    // LDtk drops flipped tiles.
                    if in_frame && cell & !bitmask_tile_id == 0 {
                        let tile = tiles.get(cell as usize * tile_len..)?.get(..tile_len)?;
                        stamp(x, y, tileset.width, tile);
                    }
                }
            }
            CelContent::LinkedCel { .. } | CelContent::Unknown { .. } => return None,
        }
        Some(())
    }

    fn color(&self, pixel: &[u8]) -> [u8; 4] {
        match *pixel {
            [r, g, b, a] => [r, g, b, a],
            [grey, a] => [grey, grey, grey, a],
            [index] if index != self.file.header.transparent_index => {
                let color = self.palette.colors[usize::from(index)];
                [color.red, color.green, color.blue, color.alpha]
            }
            _ => [0; 4],
        }
    }
}

fn inflate(data: &[u8], len: usize) -> Option<Vec<u8>> {
    let mut inflated = (len / MAX_DEFLATE_RATIO <= data.len()).then(|| vec![0; len])?;
    decompress(data, &mut inflated).ok().map(|()| inflated)
}
