//! Animations, as quads that each show for a part of the time.
//!
//! A mesh holds every frame, and the vertex shader hides those whose time it is not. So a mesh never
//! changes as it plays. Frames that lie evenly spaced in a texture share one quad, whose texture
//! coordinates the shader moves. Most animations are then one quad, however long they are.

use bevy::prelude::*;
use levelpack::{Animation, Piece, TextureId, Vertex};

use super::Pages;
use crate::space::unflipped;

/// Texture coordinates this close are the same. It is a hundredth of a pixel on the largest page.
const UV_TOLERANCE: f32 = 1e-6;

/// When a quad shows. Times are in milliseconds.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Timing {
    pub(super) start: u32,
    /// How long each frame lasts.
    pub(super) duration: u32,
    pub(super) frames: u32,
    /// When the animation starts over.
    pub(super) period: u32,
    /// What each frame adds to the texture coordinates.
    pub(super) stride: Vec2,
}

impl Timing {
    pub(super) const ALWAYS: Self =
        Self { start: 0, duration: 1, frames: 1, period: 1, stride: Vec2::ZERO };

    pub(super) fn start_seconds(self) -> f64 {
        f64::from(self.start) / 1000.0
    }
}

/// A quad, and when it shows.
#[derive(Clone, Copy)]
pub(super) struct Frames {
    pub(super) texture: Option<TextureId>,
    pub(super) corners: [Vertex; 4],
    pub(super) timing: Timing,
}

impl Frames {
    /// Takes in the next frame if the shader can reach it by one more stride. Says whether it did.
    fn join(&mut self, next: &Self) -> bool {
        let Timing { start, duration, frames, .. } = self.timing;
        let apart = |corner: usize| unflipped(next.corners[corner].uv - self.corners[corner].uv);
        let stride = if frames == 1 { apart(0) } else { self.timing.stride };
        let follows = |corner: usize| {
            self.corners[corner].position == next.corners[corner].position
                && apart(corner).abs_diff_eq(stride * frames as f32, UV_TOLERANCE)
        };
        let can_join = (self.texture, duration) == (next.texture, next.timing.duration)
            && next.timing.start.checked_sub(start) == duration.checked_mul(frames)
            && (0..4).all(follows);
        if can_join {
            (self.timing.frames, self.timing.stride) = (frames + 1, stride);
        }
        can_join
    }
}

/// Each frame that lasts for any time: when it shows, and its picture if that is in one piece.
pub(super) fn timings(animation: Animation<'_>) -> impl Iterator<Item = (Timing, Option<Piece>)> {
    let frames = animation.frames().filter(|&(_, duration)| duration > 0);
    let period = frames.clone().fold(0, |sum: u32, (_, duration)| sum.saturating_add(duration));
    frames.scan(0_u32, move |end, (tile, duration)| {
        let start = std::mem::replace(end, end.saturating_add(duration));
        Some((Timing { start, duration, period, ..Timing::ALWAYS }, tile.sprite().whole()))
    })
}

/// The same frames in as few quads as their places in the texture allow.
pub(super) fn joined(frames: impl Iterator<Item = Frames>) -> impl Iterator<Item = Frames> {
    let mut frames = frames.peekable();
    std::iter::from_fn(move || {
        let mut run = frames.next()?;
        while frames.next_if(|next| run.join(next)).is_some() {}
        Some(run)
    })
}

/// Every frame of a placed tile, given its corners while it shows the picture `shown`.
pub(super) fn of_tile(
    animation: Animation<'_>,
    corners: [Vertex; 4],
    shown: Piece,
    pages: &Pages,
) -> impl Iterator<Item = Frames> {
    let from = pages.uv_rect(shown);
    let fractions = corners.map(|corner| (unflipped(corner.uv) - from.min) / from.size());
    timings(animation).filter_map(move |(timing, piece)| {
        let (to, mut corners) = (pages.uv_rect(piece?), corners);
        for (corner, fraction) in corners.iter_mut().zip(fractions) {
            let uv = to.min + fraction * to.size();
            corner.uv = levelpack::Vec2::new(uv.x, uv.y);
        }
        Some(Frames { texture: Some(piece?.texture), corners, timing })
    })
}
