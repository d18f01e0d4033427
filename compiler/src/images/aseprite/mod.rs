//! Flattens an Aseprite file into one image.

mod animation;
mod file;
mod modes;

use std::borrow::Cow;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags};
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::loader::decompress;

use super::blend::scale;
use super::{Bitmap, Flattening};
use crate::files::Unreadable;
pub(super) use animation::frames;
use file::Sprite;

/// Deflate shrinks nothing by more than this, so a cel cannot claim memory that its data lacks.
const MAX_DEFLATE_RATIO: usize = 1032;
/// The header's flag for files in which layers have an opacity.
const HAS_LAYER_OPACITY: u32 = 1;
/// The layer flag of a picture that is only there to be traced. The library's constant is wrong.
const REFERENCE_LAYER: u16 = 64;

fn damaged() -> Unreadable {
    Unreadable::because("is a damaged or half-written Aseprite file", "save it again in Aseprite")
}

fn frames_across(header: &Header, flattening: Flattening) -> u32 {
    match flattening {
        Flattening::FirstFrame => 1,
        Flattening::FrameSheet => f64::from(header.frames).sqrt().ceil() as u32,
    }
}

pub(super) fn size(bytes: &[u8], flattening: Flattening) -> Result<[u32; 2], Unreadable> {
    let (_, header) = parse_header(bytes).map_err(|_| damaged())?;
    let across = frames_across(&header, flattening);
    Ok([header.width, header.height].map(|side| u32::from(side) * across))
}

pub(super) fn decode(bytes: &[u8], flattening: Flattening) -> Result<Bitmap, Unreadable> {
    let mut image = Bitmap::blank(size(bytes, flattening)?);
    let drawn = match flattening {
        Flattening::FirstFrame => {
            Sprite::parse(bytes, 1).and_then(|own| own.compose(0, &mut image))
        }
        Flattening::FrameSheet => {
            Sprite::parse(bytes, u16::MAX).and_then(|own| own.lay_out_frames(&mut image))
        }
    };
    drawn.map(|()| image).ok_or_else(damaged)
}

impl<'a> Sprite<'a> {
    /// Draws a frame as Aseprite does.
    fn compose(&self, frame: usize, image: &mut Bitmap) -> Option<()> {
        let shown = self.shown_layers();
        let mut cels: Vec<_> = self.frames.get(frame)?.iter().collect();
        cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        for cel in cels {
            let (number, cel) = (usize::from(cel.layer_index), self.unlinked(cel)?);
            let layer = self.layers.get(number)?;
            let is_background = layer.flags.contains(LayerFlags::BACKGROUND);
            let has_opacity = self.header.flags & HAS_LAYER_OPACITY != 0 && !is_background;
            let opacity = if has_opacity { scale(cel.opacity, layer.opacity) } else { cel.opacity };
            let mode = if is_background { BlendMode::Normal } else { layer.blend_mode };
            if shown[number] {
                self.draw(cel, layer, Flattening::FirstFrame, &mut |[x, y], [r, g, b, a]| {
                    let under = &mut image.pixels[y * image.size[0] as usize + x];
                    *under = modes::blend(*under, [r, g, b, scale(a, opacity)], mode);
                })?;
            }
        }
        Some(())
    }

    /// Whether each layer is visible, together with the groups around it.
    fn shown_layers(&self) -> Vec<bool> {
        let mut hidden_below = None;
        let is_shown = |layer: &LayerChunk| {
            hidden_below = hidden_below.filter(|&depth| depth < layer.child_level);
            if !layer.flags.contains(LayerFlags::VISIBLE) {
                hidden_below.get_or_insert(layer.child_level);
            }
            hidden_below.is_none() && layer.flags.bits() & REFERENCE_LAYER == 0
        };
        self.layers.iter().map(is_shown).collect()
    }

    fn lay_out_frames(&self, sheet: &mut Bitmap) -> Option<()> {
        let [width, height] = [self.header.width, self.header.height].map(usize::from);
        let across = frames_across(&self.header, Flattening::FrameSheet) as usize;
        for (number, frame) in self.frames.iter().enumerate() {
            let (left, top) = (number % across * width, number / across * height);
            let mut put = |[x, y]: [usize; 2], pixel: [u8; 4]| {
                if pixel != [0; 4] {
                    sheet.pixels[(top + y) * across * width + left + x] = pixel;
                }
            };
            let mut cels: Vec<_> = frame.iter().collect();
            cels.sort_by_key(|cel| cel.layer_index);
            for cel in cels {
                let layer = self.layers.get(usize::from(cel.layer_index))?;
                if layer.flags.contains(LayerFlags::VISIBLE) {
                    self.draw(self.unlinked(cel)?, layer, Flattening::FrameSheet, &mut put)?;
                }
            }
        }
        Some(())
    }

    fn unlinked<'s>(&'s self, cel: &'s CelChunk<'a>) -> Option<&'s CelChunk<'a>> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Some(cel) };
        let others = self.frames.get(usize::from(frame_position))?;
        others.iter().find(|other| other.layer_index == cel.layer_index)
    }

    /// Gives `put` each pixel of a cel that lies in the frame.
    fn draw(
        &self,
        cel: &CelChunk,
        layer: &LayerChunk,
        flattening: Flattening,
        put: &mut dyn FnMut([usize; 2], [u8; 4]),
    ) -> Option<()> {
        let pixel_size = self.header.color_depth.pixel_size()?;
        let palette = if pixel_size == 1 { self.palette? } else { [[0; 4]; 256] };
        let is_opaque =
            flattening == Flattening::FirstFrame && layer.flags.contains(LayerFlags::BACKGROUND);
        let color = |pixel: &[u8]| match *pixel {
            [r, g, b, a] => [r, g, b, a],
            [grey, a] => [grey, grey, grey, a],
            [index] if is_opaque || index != self.header.transparent_index => {
                palette[usize::from(index)]
            }
            _ => [0; 4],
        };
        let frame = [self.header.width, self.header.height].map(i64::from);
        // Draws the part of a picture that is in the frame. Its flips are x, y and diagonal.
        let mut stamp = |corner: [i64; 2], size: [u16; 2], pixels: &[u8], flips: [bool; 3]| {
            let [left, top] = [corner[0] + i64::from(cel.x), corner[1] + i64::from(cel.y)];
            let [width, height] = size.map(i64::from);
            for y in top.max(0)..frame[1].min(top + height) {
                for x in left.max(0)..frame[0].min(left + width) {
                    let u = if flips[0] { left + width - 1 - x } else { x - left };
                    let v = if flips[1] { top + height - 1 - y } else { y - top };
                    let (u, v) = if flips[2] { (v, u) } else { (u, v) };
                    if u < width && v < height {
                        let pixel = &pixels[(v * width + u) as usize * pixel_size..][..pixel_size];
                        put([x as usize, y as usize], color(pixel));
                    }
                }
            }
        };
        let len = |width: u16, height: u16| usize::from(width) * usize::from(height);
        match cel.content {
            CelContent::Image(ref image) => {
                let len = len(image.width, image.height) * pixel_size;
                let pixels: Cow<_> = match image.compressed {
                    true => inflate(image.data, len)?.into(),
                    false => image.data.get(..len)?.into(),
                };
                stamp([0; 2], [image.width, image.height], &pixels, [false; 3]);
            }
            CelContent::CompressedTilemap {
                width,
                height,
                bitmask_tile_id,
                bitmask_x_flip,
                bitmask_y_flip,
                bitmask_diagonal_flip,
                data,
                ..
            } => {
                // The library reads the first two of these masks in the wrong order.
                let masks = [bitmask_y_flip, bitmask_x_flip, bitmask_diagonal_flip];
                let tileset =
                    self.tilesets.iter().find(|set| Some(set.id) == layer.tileset_index)?;
                let tile_len = len(tileset.width, tileset.height) * pixel_size;
                let all_len = tile_len.checked_mul(tileset.number_of_tiles as usize)?;
                let tiles = inflate(tileset.tiles.as_ref()?.data, all_len)?;
                let cells = inflate(data, len(width, height) * 4)?;
                for (at, &cell) in (0..).zip(cells.as_chunks().0) {
                    let (cell, columns) = (u32::from_le_bytes(cell), i64::from(width));
                    let id = cell & bitmask_tile_id;
                    let tile =
                        tiles.get(id as usize * tile_len..).and_then(|own| own.get(..tile_len));
                    if let Some(tile) = tile
                        && (id == cell || flattening == Flattening::FirstFrame)
                    {
                        let x = at % columns * i64::from(tileset.width);
                        let y = at / columns * i64::from(tileset.height);
                        let flips = masks.map(|mask| cell & mask != 0);
                        stamp([x, y], [tileset.width, tileset.height], tile, flips);
                    }
                }
            }
            CelContent::LinkedCel { .. } | CelContent::Unknown { .. } => return None,
        }
        Some(())
    }
}

fn inflate(data: &[u8], len: usize) -> Option<Vec<u8>> {
    let mut inflated = (len / MAX_DEFLATE_RATIO <= data.len()).then(|| vec![0; len])?;
    decompress(data, &mut inflated).ok().map(|()| inflated)
}
