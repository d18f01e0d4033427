//! Textures, and the copying of pixels into them.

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
    pub(crate) fn run(&self, image: &Bitmap, page: &mut [[u8; 4]], page_width: usize) {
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

        for row in 0..height + 2 * border {
            let from = (y + row).saturating_sub(border).clamp(top, bottom);
            let from = &pixels[from * image_width..][..image_width];
            let to = &mut page[(to_y + row) * page_width + to_x..][..width + 2 * border];
            to[border..][..whole].copy_from_slice(&from[x.min(right)..][..whole]);
            for column in (0..border).chain(border + whole..to.len()) {
                to[column] = from[(x + column).saturating_sub(border).clamp(left, right)];
            }
        }
    }
}
