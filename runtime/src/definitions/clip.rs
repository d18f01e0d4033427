//! The named animations of a sprite sheet.

use super::sprite::{milliseconds, shown_at};
use super::{Definitions, Frame, SpriteSheet, StoredFrame};
use crate::format::{Span, Text};

plain! {
    pub struct StoredClip {
        pub name: Text,
        /// One round of it.
        pub steps: Span,
        /// How many steps it takes before it stops, or 0 if it never does.
        pub steps_played: u32,
    }
}

/// Names a clip in any build of a pack. Generated code has a constant for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipName<'a> {
    /// The name of its entry in `[sprites]`.
    pub sheet: &'a str,
    /// Its own name, which in Aseprite is its tag's.
    pub clip: &'a str,
}

/// Frames that show in turn, forever or a set number of times.
#[derive(Clone, Copy)]
pub struct Clip<'a> {
    pub(super) sheet: SpriteSheet<'a>,
    pub(super) stored: &'a StoredClip,
}

impl<'a> Definitions<'a> {
    /// A clip of a sprite sheet. A pack that has passed the generated `check` has every clip that
    /// the generated code names.
    pub fn clip(self, name: ClipName<'_>) -> Option<Clip<'a>> {
        self.sprite_sheet(name.sheet)?.clip(name.clip)
    }
}

impl<'a> Clip<'a> {
    /// Its name in Aseprite or in the settings.
    pub fn name(self) -> &'a str {
        self.sheet.tables.pool.text(self.stored.name)
    }

    /// The sheet that has it.
    pub fn sheet(self) -> SpriteSheet<'a> {
        self.sheet
    }

    /// The frame that shows so many seconds after it starts. A clip that is over stays on its last.
    pub fn frame_at(self, seconds: f64) -> Frame<'a> {
        let moment = match self.end() {
            Some(end) => milliseconds(seconds).min(end - 1).max(0),
            None => milliseconds(seconds),
        };
        self.sheet.frame_or_blank(shown_at(self.steps(), moment).unwrap_or(0))
    }

    /// How many seconds it plays for, repeats included, or `None` if it never stops.
    pub fn seconds(self) -> Option<f64> {
        self.end().map(|end| end as f64 / 1000.0)
    }

    /// Whether it has stopped, so many seconds after it starts.
    pub fn is_over(self, seconds: f64) -> bool {
        self.end().is_some_and(|end| milliseconds(seconds) >= end)
    }

    /// One round of it in playing order: each frame, and how many milliseconds it lasts. A round of
    /// a ping-pong clip goes there and back.
    pub fn frames(self) -> impl Iterator<Item = (Frame<'a>, u32)> + Clone {
        let starts = core::iter::once(0).chain(self.steps().iter().map(|step| step.end));
        self.steps().iter().zip(starts).map(move |(step, start)| {
            (self.sheet.frame_or_blank(step.number), step.end.saturating_sub(start))
        })
    }

    fn steps(self) -> &'a [StoredFrame] {
        self.stored.steps.of(self.sheet.tables.sheets.steps)
    }

    /// In milliseconds.
    fn end(self) -> Option<i64> {
        let (steps, last) = (self.steps(), self.stored.steps_played.checked_sub(1)? as usize);
        let (rounds, step) = (last.checked_div(steps.len())?, steps.get(last % steps.len())?);
        Some(
            (rounds as i64)
                .saturating_mul(steps.last()?.end.into())
                .saturating_add(step.end.into()),
        )
    }
}

debug_as!(Clip, name);
