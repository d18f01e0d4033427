//! The game's own sprites.

use levelpack::format::{
    NONE, SheetSection, Span, StoredClip, StoredFrame, StoredSheet, StoredSheetFrame, StoredSlice,
};

use super::pool::Pool;
use super::segment::SegmentWriter;
use crate::model::{SheetFrame, SpriteSheet};
use crate::passes::atlas::Sprites;

pub(super) fn write<'a>(
    all: &'a [SpriteSheet],
    sprites: &Sprites,
    pool: &mut Pool<'a>,
    writer: &mut SegmentWriter,
) {
    let (mut sheets, mut frames, mut clips, mut steps, mut slices) =
        <(Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
    for sheet in all {
        let (first_frame, first_clip, first_slice) = (frames.len(), clips.len(), slices.len());
        frames.extend(sheet.frames.iter().map(|SheetFrame { picture, pivot }| StoredSheetFrame {
            sprite: picture.as_ref().map_or(NONE, |(art, _)| sprites.get(art).number),
            rect: picture.as_ref().map(|&(_, rect)| rect).unwrap_or_default(),
            pivot: *pivot,
        }));
        for (name, clip) in &sheet.clips {
            let first_step = steps.len();
            steps.extend(clip.steps.iter().scan(0, |end, &(number, duration)| {
                *end += duration;
                Some(StoredFrame { number, end: *end })
            }));
            clips.push(StoredClip {
                name: pool.text(name),
                steps: Span::since(first_step, &steps),
                steps_played: clip.steps_played.unwrap_or(0),
            });
        }
        slices.extend(sheet.slices.iter().map(|slice| StoredSlice {
            name: pool.text(&slice.name),
            frames: Span { start: slice.frames.start, len: slice.frames.len() as u32 },
            rect: slice.rect,
            pivot: slice.pivot.unwrap_or_default(),
            has_pivot: slice.pivot.is_some().into(),
        }));
        sheets.push(StoredSheet {
            name: pool.text(&sheet.name),
            frame_size: sheet.frame_size,
            frames: Span::since(first_frame, &frames),
            clips: Span::since(first_clip, &clips),
            slices: Span::since(first_slice, &slices),
        });
    }
    if !sheets.is_empty() {
        writer.add(&SheetSection {
            sheets: &sheets,
            frames: &frames,
            clips: &clips,
            steps: &steps,
            slices: &slices,
        });
    }
}
