//! Every frame of an Aseprite file, with its tags and its slices.

use aseprite_loader::binary::chunks::slice::{SliceChunk, SliceKey, parse_slice_chunk};
use aseprite_loader::binary::chunks::tags::{self, AnimationDirection, parse_tags_chunk};
use levelpack::{Rect, Vec2};

use super::damaged;
use super::file::Sprite;
use crate::files::Unreadable;
use crate::images::{Bitmap, Frames, Tag};
use crate::model::{PlayOrder, Slice};
use crate::{limits, parallel};

const TAGS: u16 = 0x2018;
const SLICE: u16 = 0x2022;

pub(in crate::images) fn frames(bytes: &[u8]) -> Result<Frames, Unreadable> {
    let sprite =
        Sprite::parse(bytes, u16::MAX).filter(|own| !own.frames.is_empty()).ok_or_else(damaged)?;
    let (size, count) =
        ([sprite.header.width, sprite.header.height].map(u32::from), sprite.frames.len());
    let pixels = u64::from(size[0]) * u64::from(size[1]) * count as u64;
    if !limits::TEXTURE_PIXELS.allows(pixels) {
        return Err(limits::TEXTURE_PIXELS.too_large(pixels));
    }
    let pictures = parallel::map(0..count, |number| {
        let mut image = Bitmap::blank(size);
        sprite.compose(number, &mut image).map(|()| image.trimmed([0; 2], size))
    });
    let pictures = pictures.into_iter().collect::<Option<_>>().ok_or_else(damaged)?;
    let durations = sprite.durations.iter().map(|&duration| duration.max(1).into()).collect();
    let mut frames = Frames { size, pictures, durations, ..Frames::default() };
    for &(kind, data) in &sprite.other_chunks {
        match kind {
            TAGS => frames
                .tags
                .extend(parse_tags_chunk(data).map_err(|_| damaged())?.1.tags.iter().map(tag)),
            SLICE => frames
                .slices
                .extend(runs(parse_slice_chunk(data).map_err(|_| damaged())?.1, count as u32)),
            _ => {}
        }
    }
    Ok(frames)
}

fn tag(own: &tags::Tag) -> Tag {
    let order = match own.animation_direction {
        AnimationDirection::Forward | AnimationDirection::Unknown(_) => PlayOrder::Forward,
        AnimationDirection::Reverse => PlayOrder::Reverse,
        AnimationDirection::PingPong => PlayOrder::PingPong,
        AnimationDirection::PingPongReverse => PlayOrder::PingPongReverse,
    };
    let frames = u32::from(*own.frames.start())..=u32::from(*own.frames.end());
    Tag { name: own.name.into(), frames, order, passes: own.animation_repeat }
}

/// A key holds until the next, and one with no area hides the slice.
fn runs(mut slice: SliceChunk, frame_count: u32) -> Vec<Slice> {
    slice.slice_keys.sort_by_key(|key| key.frame_number);
    let ends = slice.slice_keys.iter().skip(1).map(|key| key.frame_number.min(frame_count));
    let run = |(key, end): (&SliceKey, u32)| {
        let rect = Rect::new(key.x as f32, key.y as f32, key.width as f32, key.height as f32);
        let pivot = key.pivot.map(|pivot| rect.min() + Vec2::new(pivot.x as f32, pivot.y as f32));
        let is_shown = key.width > 0 && key.height > 0 && key.frame_number < end;
        is_shown.then(|| Slice {
            name: slice.name.into(),
            frames: key.frame_number..end,
            rect,
            pivot,
        })
    };
    slice.slice_keys.iter().zip(ends.chain([frame_count])).filter_map(run).collect()
}
