//! `[sprites]`: the game's own animated pictures, from Aseprite files or from sheets.

mod clips;
mod written;

use levelpack::{Rect, Vec2};

pub(super) use written::{Abridged, SpriteSettings};

use super::backdrops::{Finite, vector};
use super::{Name, Settings};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{Files, SourcePath, Unreadable};
use crate::images::{Flattening, Frames, ImageFile};
use crate::model::{Art, SheetFrame, Slice, SpriteSheet};
use crate::passes::atlas::{longest_piece, placeholder};
use crate::{limits, parallel};

/// Of the slices that have a pivot, one of this name gives the frames theirs.
const PIVOT_SLICE: &str = "pivot";
/// The size of a missing sprite that the settings give no size.
const UNKNOWN_SIZE: [u32; 2] = [16, 16];

/// Makes one sheet.
struct Reader<'a> {
    settings: &'a Settings,
    wanted: &'a SpriteSettings,
    /// Where the settings name the sprite.
    place: Place,
    path: SourcePath,
}

impl Settings {
    pub(crate) fn sprite_sheets(&self, files: &Files, problems: &mut Problems) -> Vec<SpriteSheet> {
        let read = |(name, Abridged(wanted)): (&Name, &Abridged<SpriteSettings>),
                    problems: &mut Problems| {
            let path = files.locate(&SourcePath::new(&wanted.file));
            let reader = Reader { settings: self, wanted, place: self.place(name), path };
            reader.sheet(name.get_ref(), files, problems)
        };
        parallel::map_reporting(&self.sprites, problems, read).into_iter().flatten().collect()
    }
}

impl Reader<'_> {
    fn sheet(&self, name: &str, files: &Files, problems: &mut Problems) -> Option<SpriteSheet> {
        let file =
            files.read(&self.path).and_then(|bytes| ImageFile::new(bytes, Flattening::FirstFrame));
        let frames = match file {
            Ok(file) => problems.ok(self.frames(&file))?,
            Err(why) => {
                let (allowed, subject) =
                    (self.settings.allow_missing, format_args!("sprite {}", self.path));
                problems.push(why.unless_allowed(
                    allowed,
                    &self.place,
                    subject,
                    "a placeholder is drawn",
                ));
                (allowed && why.is_missing()).then(|| self.stand_in())?
            }
        };
        problems.ok(self.check_fit(&frames))?;
        let clips = self.clips(&frames, problems);
        let Frames { size, pictures, slices: drawn, .. } = frames;
        let frame_size = Vec2::from(size.map(|side| side as f32));
        let pivots = self.pivots(&drawn, frame_size, pictures.len());
        let stated = self.wanted.slices.iter().map(|(name, sides)| {
            let [x, y, width, height] = sides.map(|Finite(side)| side);
            let rect = Rect::new(x, y, width, height);
            Slice { name: name.clone(), frames: 0..pictures.len() as u32, rect, pivot: None }
        });
        let kept = drawn.into_iter().filter(|slice| !self.wanted.slices.contains_key(&slice.name));
        let slices = kept.chain(stated).collect();
        let frames =
            pictures.into_iter().zip(pivots).map(|(picture, pivot)| SheetFrame { picture, pivot });
        Some(SpriteSheet { name: name.into(), frame_size, frames: frames.collect(), clips, slices })
    }

    fn frames(&self, file: &ImageFile) -> Result<Frames, Diagnostic> {
        let unreadable =
            |why: Unreadable| why.at(&self.place, format_args!("sprite {}", self.path));
        let Some(stated) = &self.wanted.frame_size else {
            return file.frames().map_err(unreadable);
        };
        let size = stated.get_ref().map(|side| u32::from(side.get()));
        let [spacing, margin] = [self.wanted.spacing, self.wanted.margin].map(u32::from);
        let [columns, rows] = [0, 1].map(|axis| {
            (u32::from(file.size[axis]) + spacing).saturating_sub(margin) / (size[axis] + spacing)
        });
        if columns * rows == 0 {
            let [width, height] = file.size;
            let message =
                format!("no frame of this size fits {}, which is {width} by {height}", self.path);
            return Err(self
                .settings
                .error(stated, message)
                .help("correct `frame_size` or `margin`"));
        }
        limits::SPRITE_FRAMES.check((columns * rows).into(), &self.place)?;
        let image = file.decode().map_err(unreadable)?;
        let corner =
            |cell: [u32; 2]| [0, 1].map(|axis| margin + cell[axis] * (size[axis] + spacing));
        let pictures =
            (0..columns * rows).map(|at| image.trimmed(corner([at % columns, at / columns]), size));
        Ok(Frames { size, pictures: pictures.collect(), ..Frames::default() })
    }

    /// As many placeholders as the clips of the settings need.
    fn stand_in(&self) -> Frames {
        let stated = self.wanted.frame_size.as_ref();
        let size = stated.map_or(UNKNOWN_SIZE, |size| size.get_ref().map(|side| side.get().into()));
        let used = self.wanted.clips.values().flat_map(|Abridged(clip)| &clip.frames);
        let last = used.max().map_or(0, |&last| limits::SPRITE_FRAMES.most.min(last.into()));
        let picture =
            (Art::Image(placeholder().source), Rect::new(0.0, 0.0, size[0] as f32, size[1] as f32));
        Frames { size, pictures: vec![Some(picture); last as usize + 1], ..Frames::default() }
    }

    /// A frame is one quad, so it cannot be spread over pages.
    fn check_fit(&self, frames: &Frames) -> Result<(), Diagnostic> {
        let longest = f32::from(longest_piece(self.settings.atlas_size()));
        let mut rects = frames.pictures.iter().flatten().map(|(_, rect)| rect);
        if rects.all(|rect| rect.width.max(rect.height) <= longest) {
            return Ok(());
        }
        let message = format!("a frame of sprite {} is larger than an atlas page", self.path);
        Err(Diagnostic::error(Code::PastLimit, &self.place, message)
            .help("raise `atlas_size`, or set `frame_size`"))
    }

    /// The pivot stays where it was while its slice is hidden, so that the sprite does not jump.
    fn pivots(&self, slices: &[Slice], frame_size: Vec2, count: usize) -> Vec<Vec2> {
        if let Some(stated) = self.wanted.pivot {
            return vec![vector(stated); count];
        }
        let with_pivots = slices.iter().filter_map(|slice| Some((slice, slice.pivot?)));
        let chosen = with_pivots.clone().min_by_key(|(slice, _)| slice.name != PIVOT_SLICE);
        let Some((chosen, first)) = chosen else {
            return vec![frame_size * Vec2::new(0.5, 1.0); count];
        };
        let mut runs = with_pivots.filter(|(slice, _)| slice.name == chosen.name).peekable();
        let pivots = (0..count as u32).scan(first, |pivot, frame| {
            if let Some((_, next)) = runs.next_if(|(slice, _)| slice.frames.start <= frame) {
                *pivot = next;
            }
            Some(*pivot)
        });
        pivots.collect()
    }
}
