//! The clips of a sheet: its file's tags, and those that the settings list.

use std::collections::BTreeMap;

use super::Reader;
use super::written::{Abridged, ClipSettings};
use crate::diagnostic::{Code, Diagnostic, Problems};
use crate::images::Frames;
use crate::limits;
use crate::model::{Clip, PlayOrder};
use crate::settings::Name;

/// The clip of a sheet that has no other.
const EVERY_FRAME: &str = "all";
const USUAL_MILLISECONDS: u32 = 100;

impl Reader<'_> {
    /// A clip of the settings replaces a tag of its name.
    pub(super) fn clips(&self, frames: &Frames, problems: &mut Problems) -> BTreeMap<String, Clip> {
        let (mut clips, last) = (BTreeMap::new(), frames.pictures.len() as u32 - 1);
        let timed = |frame: u32| (frame, self.duration(frame, frames));
        let mut total = 0;
        for tag in &frames.tags {
            let (name, run) =
                (&tag.name, last.min(*tag.frames.start())..=last.min(*tag.frames.end()));
            total += u64::from(run.end() - run.start() + 1);
            if problems.ok(limits::CLIP_FRAMES.check(total, &self.place)).is_none() {
                break;
            } else if clips.contains_key(name) {
                let message = format!(
                    "{} has several tags named {name:?}, and only the first is a clip",
                    self.path
                );
                let warning = Diagnostic::warning(Code::IgnoredData, &self.place, message);
                problems.push(warning.help("rename the others"));
            } else {
                clips.insert(
                    name.clone(),
                    Clip::new(run.map(timed).collect(), tag.order, tag.passes),
                );
            }
        }
        for (name, Abridged(wanted)) in &self.wanted.clips {
            let clip = problems.ok(self.listed_clip(name, wanted, frames));
            clips.extend(clip.map(|clip| (name.get_ref().clone(), clip)));
        }
        if clips.is_empty() {
            let steps = (0..=last).map(timed).collect();
            clips.insert(EVERY_FRAME.into(), Clip::new(steps, PlayOrder::Forward, 0));
        }
        clips.retain(|_, clip| {
            let round = clip.steps.iter().map(|&(_, duration)| u64::from(duration)).sum();
            problems.ok(limits::CLIP_MILLISECONDS.check(round, &self.place)).is_some()
        });
        clips
    }

    fn duration(&self, frame: u32, frames: &Frames) -> u32 {
        let usual = self.wanted.duration.map_or(USUAL_MILLISECONDS, Into::into);
        frames.durations.get(frame as usize).copied().unwrap_or(usual)
    }

    fn listed_clip(
        &self,
        name: &Name,
        wanted: &ClipSettings,
        frames: &Frames,
    ) -> Result<Clip, Diagnostic> {
        let (settings, count) = (self.settings, frames.pictures.len());
        if wanted.frames.is_empty() {
            return Err(settings
                .error(name, "there are no frames")
                .help("list some, or remove the clip"));
        } else if let Some(frame) = wanted.frames.iter().find(|&&frame| frame as usize >= count) {
            let message =
                format!("frame {frame} is not in {}, whose last is {}", self.path, count - 1);
            let help = "count the frames from 0, row by row, and check `frame_size`";
            return Err(settings.error(name, message).help(help));
        }
        let durations = match &wanted.durations {
            Some(stated) => settings.durations(stated, wanted.frames.len())?,
            None => wanted.frames.iter().map(|&frame| self.duration(frame, frames)).collect(),
        };
        let steps = wanted.frames.iter().copied().zip(durations).collect();
        Ok(Clip::new(steps, wanted.direction, wanted.repeat))
    }
}
