//! The game's own sprites. Their coordinates are pixels from a frame's top-left corner.

use std::collections::BTreeMap;
use std::ops::Range;

use levelpack::{Rect, Vec2};
use serde::Deserialize;

use super::Art;

#[derive(Debug)]
pub(crate) struct SpriteSheet {
    pub(crate) name: String,
    pub(crate) frame_size: Vec2,
    pub(crate) frames: Vec<SheetFrame>,
    pub(crate) clips: BTreeMap<String, Clip>,
    pub(crate) slices: Vec<Slice>,
}

#[derive(Clone, Debug)]
pub(crate) struct SheetFrame {
    /// The picture without its transparent margin, and where that lies. A blank frame has none.
    pub(crate) picture: Option<(Art, Rect)>,
    pub(crate) pivot: Vec2,
}

/// Where a named rectangle is over a run of frames.
#[derive(Clone, Debug)]
pub(crate) struct Slice {
    pub(crate) name: String,
    pub(crate) frames: Range<u32>,
    pub(crate) rect: Rect,
    pub(crate) pivot: Option<Vec2>,
}

#[derive(Debug)]
pub(crate) struct Clip {
    /// One round in playing order: the number of each frame, and its milliseconds.
    pub(crate) steps: Vec<(u32, u32)>,
    /// How many steps it takes before it stops, if it does.
    pub(crate) steps_played: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlayOrder {
    #[default]
    Forward,
    Reverse,
    PingPong,
    PingPongReverse,
}

impl Clip {
    /// `passes` is 0 for a clip that never stops. Each way of a ping-pong is a pass, and the frame at
    /// which it turns shows once.
    pub(crate) fn new(mut steps: Vec<(u32, u32)>, order: PlayOrder, passes: u16) -> Self {
        let (len, passes) = (steps.len() as u32, u32::from(passes));
        if matches!(order, PlayOrder::Reverse | PlayOrder::PingPongReverse) {
            steps.reverse();
        }
        let mut played = passes.saturating_mul(len);
        if matches!(order, PlayOrder::PingPong | PlayOrder::PingPongReverse) && len > 1 {
            steps.extend_from_within(1..len as usize - 1);
            steps[len as usize..].reverse();
            played = passes.saturating_mul(len - 1).saturating_add(1);
        }
        Self { steps, steps_played: (passes > 0).then_some(played) }
    }
}
