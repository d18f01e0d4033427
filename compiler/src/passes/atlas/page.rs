//! Textures, and the copying of pixels into them.

use std::ops::Range;
use std::sync::Arc;

use levelpack::PixelRect;

use super::BORDER;
use crate::images::Bitmap;

#[derive(Debug, Hash)]
pub(crate) enum Page {
    Packed {
        size: [u16; 2],
        blits: Vec<Blit>,
    },
    /// An image that stays in its file.
    External {
        image: usize,
        size: [u16; 2],
    },
}

impl Page {
    pub(crate) fn size(&self) -> [u16; 2] {
        let (Self::Packed { size, .. } | Self::External { size, .. }) = self;
        *size
    }

    pub(crate) fn blits(&self) -> &[Blit] {
        if let Self::Packed { blits, .. } = self { blits } else { &[] }
    }

    /// The pixels of some of its rows.
    pub(crate) fn pixels(&self, rows: Range<usize>, images: &[Arc<Bitmap>]) -> Vec<[u8; 4]> {
        let width = usize::from(self.size()[0]);
        let mut pixels = vec![[0; 4]; width * rows.len()];
        for blit in self.blits().iter().filter(|blit| blit.reaches(&rows)) {
            blit.run(&images[blit.image], &mut pixels, &rows, width);
        }
        pixels
    }
}

/// Copies a rectangle of an image, and a border around it, to a page.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Blit {
    pub(crate) image: usize,
    pub(super) source: PixelRect,
    /// The whole picture that `source` is part of. Outside it, or the image, edge pixels repeat.
    pub(super) within: PixelRect,
    pub(super) to: [u16; 2],
}

impl Blit {
    #[inline]
    fn reaches(&self, rows: &Range<usize>) -> bool {
        let (top, bottom) = (self.to[1] - BORDER, self.to[1] + self.source.height + BORDER);
        usize::from(top) < rows.end && rows.start < usize::from(bottom)
    }

    /// Copies the part that lies in `band`, which holds these rows of the page.
    fn run(&self, image: &Bitmap, band: &mut [[u8; 4]], rows: &Range<usize>, page_width: usize) {
        let band_top = rows.start;
        let border = usize::from(BORDER);
        let (pixels, image_width) = (&image.pixels, image.size[0] as usize);
        // The least and the greatest coordinate to read on an axis.
        let readable = |start: u16, len: u16, image_len: u32| {
            let last = (usize::from(start) + usize::from(len)).min(image_len as usize) - 1;
            (usize::from(start).min(last), last)
        };
        let (left, right) = readable(self.within.x, self.within.width, image.size[0]);
        let (top, bottom) = readable(self.within.y, self.within.height, image.size[1]);
        let [x, y, width, height] =
            [self.source.x, self.source.y, self.source.width, self.source.height].map(usize::from);
        let [to_x, to_y] = self.to.map(|at| usize::from(at) - border);
        let whole = (right + 1).saturating_sub(x).min(width);

        let end = (to_y + height + 2 * border).min(rows.end);
        for row in band_top.saturating_sub(to_y)..end.saturating_sub(to_y) {
            let from = (y + row).saturating_sub(border).clamp(top, bottom);
            let from = &pixels[from * image_width..][..image_width];
            let to = &mut band[(to_y + row - band_top) * page_width + to_x..][..width + 2 * border];
            to[border..][..whole].copy_from_slice(&from[x.min(right)..][..whole]);
            to[..border].fill(from[x.saturating_sub(border).clamp(left, right)]);
            to[border + whole..].fill(from[(x + whole).min(right)]);
        }
    }
}
