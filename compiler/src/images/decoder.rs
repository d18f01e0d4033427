//! Decodes each image once for all the projects of a run, and can start before the pixels are needed.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::{Bitmap, ImageFile};
use crate::files::Unreadable;
use crate::parallel;

/// The images that are kept for other projects have at most this many pixels, which is 128 MiB.
const MOST_KEPT_PIXELS: u64 = 1 << 25;

type Decoded = Result<Arc<Bitmap>, Unreadable>;

#[derive(Default)]
pub(crate) struct Decoder(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// By the hashes of their files.
    images: FxHashMap<u64, Arc<OnceLock<Decoded>>>,
    pixels: u64,
}

impl Decoder {
    /// Lets another thread decode an image, while this one goes on reading the project.
    pub(super) fn start(&self, file: &Arc<ImageFile>) {
        if let Some((slot, true)) = self.slot(file) {
            let file = file.clone();
            parallel::spawn(move || _ = slot.get_or_init(|| file.decode().map(Arc::new)));
        }
    }

    pub(crate) fn decode(&self, file: &ImageFile) -> Decoded {
        let decode = || file.decode().map(Arc::new);
        self.slot(file).map_or_else(decode, |(slot, _)| slot.get_or_init(decode).clone())
    }

    /// The slot for an image's pixels, and whether the slot is new. `None` if there is no room to
    /// keep the image.
    fn slot(&self, file: &ImageFile) -> Option<(Arc<OnceLock<Decoded>>, bool)> {
        let Kept { images, pixels } = &mut *self.0.lock().expect("no panics");
        if let Some(slot) = images.get(&file.hash) {
            return Some((slot.clone(), false));
        }
        let total = *pixels + file.size.map(u64::from).iter().product::<u64>();
        *pixels = Some(total).filter(|&total| total <= MOST_KEPT_PIXELS)?;
        Some((images.entry(file.hash).or_default().clone(), true))
    }
}
