//! The game's own sprites, which `[sprites]` in the settings adds to a pack.

use super::{Clip, DefinitionTables, Definitions, StoredClip, StoredFrame};
use crate::format::{Span, Text, row};
use crate::{Color, Draw, Orientation, Quad, Rect, TextureId, Vec2};

plain! {
    pub struct StoredSheet {
        pub name: Text,
        pub frame_size: Vec2,
        pub frames: Span,
        pub clips: Span,
        pub slices: Span,
    }

    pub struct StoredSheetFrame {
        pub sprite: u32,
        /// The part of the frame that the sprite covers. The rest is transparent.
        pub rect: Rect,
        pub pivot: Vec2,
    }

    /// Where a slice is over a run of frames.
    pub struct StoredSlice {
        pub name: Text,
        pub frames: Span,
        pub rect: Rect,
        pub pivot: Vec2,
        pub has_pivot: u32,
    }
}

section! {
    b"SHET" => pub struct SheetSection {
        /// Sorted by name. The clips of each sheet are sorted by name too.
        sheets: [StoredSheet],
        frames: [StoredSheetFrame],
        clips: [StoredClip],
        /// Each holds the number of a frame in its sheet.
        steps: [StoredFrame],
        slices: [StoredSlice],
    }
}

/// The frames and clips of one entry of `[sprites]`.
#[derive(Clone, Copy)]
pub struct SpriteSheet<'a> {
    pub(super) tables: &'a DefinitionTables<'a>,
    stored: &'a StoredSheet,
}

impl<'a> Definitions<'a> {
    /// Every entry of `[sprites]`, sorted by name.
    pub fn sprite_sheets(self) -> impl ExactSizeIterator<Item = SpriteSheet<'a>> + Clone {
        self.0.sheets.sheets.iter().map(move |stored| SpriteSheet { tables: self.0, stored })
    }

    /// The entry of `[sprites]` with this name.
    pub fn sprite_sheet(self, name: &str) -> Option<SpriteSheet<'a>> {
        let all = self.0.sheets.sheets;
        let place = all.binary_search_by_key(&name, |stored| self.0.pool.text(stored.name)).ok()?;
        Some(SpriteSheet { tables: self.0, stored: all.get(place)? })
    }
}

impl<'a> SpriteSheet<'a> {
    /// Its name in the settings.
    pub fn name(self) -> &'a str {
        self.tables.pool.text(self.stored.name)
    }

    /// The size of each frame, with its transparent margin.
    pub fn frame_size(self) -> Vec2 {
        self.stored.frame_size
    }

    /// Every frame, in the order of the file.
    pub fn frames(self) -> impl ExactSizeIterator<Item = Frame<'a>> + Clone {
        (0..self.stored_frames().len() as u32).map(move |number| self.frame_or_blank(number))
    }

    /// The frame with this number, counted from 0.
    pub fn frame(self, number: u32) -> Option<Frame<'a>> {
        row(self.stored_frames(), number).map(|_| self.frame_or_blank(number))
    }

    /// Every clip, sorted by name.
    pub fn clips(self) -> impl ExactSizeIterator<Item = Clip<'a>> + Clone {
        self.stored_clips().iter().map(move |stored| Clip { sheet: self, stored })
    }

    /// The clip with this name.
    pub fn clip(self, name: &str) -> Option<Clip<'a>> {
        let all = self.stored_clips();
        let place =
            all.binary_search_by_key(&name, |stored| self.tables.pool.text(stored.name)).ok()?;
        Some(Clip { sheet: self, stored: all.get(place)? })
    }

    pub(crate) fn has_slice(self, name: &str) -> bool {
        self.stored_slices().iter().any(|stored| self.tables.pool.text(stored.name) == name)
    }

    pub(super) fn frame_or_blank(self, number: u32) -> Frame<'a> {
        let stored = row(self.stored_frames(), number).copied().unwrap_or_default();
        Frame {
            sheet: self,
            number,
            stored,
            position: Vec2::ZERO,
            flip_x: false,
            tint: Color::WHITE,
        }
    }

    fn stored_frames(self) -> &'a [StoredSheetFrame] {
        self.stored.frames.of(self.tables.sheets.frames)
    }

    fn stored_clips(self) -> &'a [StoredClip] {
        self.stored.clips.of(self.tables.sheets.clips)
    }

    fn stored_slices(self) -> &'a [StoredSlice] {
        self.stored.slices.of(self.tables.sheets.slices)
    }
}

/// A frame of a [`SpriteSheet`], and where it is put. At first its pivot is at the origin.
///
/// ```
/// # fn submit(_: levelpack::Draw) {}
/// # fn show(walk: levelpack::Clip, seconds: f64, feet: levelpack::Vec2, faces_left: bool) {
/// let frame = walk.frame_at(seconds).at(feet).flip_x(faces_left);
/// submit(frame.draw());
/// let sword = frame.slice("sword").map(|slice| slice.rect);
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    sheet: SpriteSheet<'a>,
    number: u32,
    stored: StoredSheetFrame,
    position: Vec2,
    flip_x: bool,
    tint: Color,
}

/// A named rectangle of a [`Frame`], which is moved and mirrored with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice<'a> {
    /// Its name in Aseprite or in the settings.
    pub name: &'a str,
    /// Where it is.
    pub rect: Rect,
    /// Where its own pivot is, if it has one.
    pub pivot: Option<Vec2>,
}

impl<'a> Frame<'a> {
    /// Its number in its sheet, counted from 0.
    pub fn number(self) -> u32 {
        self.number
    }

    /// The point that it stands on, in pixels from its top-left corner.
    pub fn pivot(self) -> Vec2 {
        self.stored.pivot
    }

    /// The frame with its pivot at a position.
    #[must_use]
    pub fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// The frame, mirrored about its pivot if `flip_x` is true.
    #[must_use]
    pub fn flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// The frame, multiplied by a colour.
    #[must_use]
    pub fn tinted(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// The texture and the quad that draw the frame, without its transparent margin. A frame that
    /// is wholly transparent gives `None`.
    pub fn quad(self) -> Option<(TextureId, Quad)> {
        let rect = Some(self.stored.rect).filter(|rect| rect.width > 0.0)?;
        let piece = self.sheet.tables.sprite(self.stored.sprite).whole()?;
        let orientation = Orientation { flip_x: self.flip_x, ..Orientation::default() };
        Some((
            piece.texture,
            Quad::new(self.place_rect(rect), piece.source, self.tint, orientation),
        ))
    }

    /// Its quad as a draw call, for the code that draws levels.
    pub fn draw(self) -> Draw<'a> {
        Draw::of_quad(self.quad(), self.sheet.tables)
    }

    /// The slices that it has. A slice may be in only some frames of a sheet.
    pub fn slices(self) -> impl Iterator<Item = Slice<'a>> + Clone {
        let is_here = move |stored: &&StoredSlice| {
            self.number.wrapping_sub(stored.frames.start) < stored.frames.len
        };
        self.sheet.stored_slices().iter().filter(is_here).map(move |stored| Slice {
            name: self.sheet.tables.pool.text(stored.name),
            rect: self.place_rect(stored.rect),
            pivot: (stored.has_pivot != 0).then(|| self.place(stored.pivot)),
        })
    }

    /// The first slice with this name.
    pub fn slice(self, name: &str) -> Option<Slice<'a>> {
        self.slices().find(|slice| slice.name == name)
    }

    fn place(self, point: Vec2) -> Vec2 {
        let mirror = Vec2::new(if self.flip_x { -1.0 } else { 1.0 }, 1.0);
        self.position + (point - self.stored.pivot) * mirror
    }

    fn place_rect(self, rect: Rect) -> Rect {
        let left = if self.flip_x { rect.max().x } else { rect.x };
        Rect::at(self.place(Vec2::new(left, rect.y)), rect.size())
    }
}

debug_as!(SpriteSheet, name);
debug_as!(Frame, number);
