//! An image file as the frames of a sprite.

use std::ops::RangeInclusive;

use levelpack::Rect;

use super::Bitmap;
use crate::model::{Art, ImageSource, PlayOrder, Slice};

#[derive(Default)]
pub(crate) struct Frames {
    pub(crate) size: [u32; 2],
    /// As in a `SheetFrame`.
    pub(crate) pictures: Vec<Option<(Art, Rect)>>,
    /// The milliseconds of each, if the file has them.
    pub(crate) durations: Vec<u32>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) slices: Vec<Slice>,
}

/// A named run of frames. It may reach past the last frame.
#[cfg_attr(not(feature = "aseprite"), allow(dead_code))]
pub(crate) struct Tag {
    pub(crate) name: String,
    pub(crate) frames: RangeInclusive<u32>,
    pub(crate) order: PlayOrder,
    /// 0 for no end.
    pub(crate) passes: u16,
}

impl Bitmap {
    /// The part of a rectangle that is not transparent, and where in the rectangle it lies. It keeps
    /// one pixel of the margin, into which smooth filtering fades.
    pub(crate) fn trimmed(
        &self,
        [left, top]: [u32; 2],
        [width, height]: [u32; 2],
    ) -> Option<(Art, Rect)> {
        let row = |y: u32| {
            &self.pixels[(top + y) as usize * self.size[0] as usize + left as usize..]
                [..width as usize]
        };
        let shows = |pixel: &[u8; 4]| pixel[3] != 0;
        let spans = (0..height).filter_map(|y| {
            let (first, last) = (row(y).iter().position(shows)?, row(y).iter().rposition(shows)?);
            Some([first as u32, y, last as u32, y])
        });
        let [x, y, last_x, last_y] =
            spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;
        let columns = x.saturating_sub(1) as usize..width.min(last_x + 2) as usize;
        let rows = y.saturating_sub(1)..height.min(last_y + 2);
        let pixels = rows.clone().flat_map(|y| row(y)[columns.clone()].as_flattened());
        let size = [columns.len() as u16, rows.len() as u16];
        let image = ImageSource::Made { size, pixels: pixels.copied().collect() };
        let rect =
            Rect::new(columns.start as f32, rows.start as f32, size[0].into(), size[1].into());
        Some((Art::Image(image), rect))
    }
}
