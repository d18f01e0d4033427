//! Reading and decoding images. Formats are told by content, not by extension.

#[cfg(feature = "aseprite")]
mod aseprite;

use std::io::Cursor;
use std::sync::{Arc, Mutex, OnceLock};

use image::{ImageError, ImageReader, RgbaImage};
use rustc_hash::FxHashMap;

use crate::files::{self, Files, SourcePath, Unreadable};
use crate::{hash, limits};

const EXPORT_AGAIN: &str = "export it again as PNG, JPEG, GIF, WebP or Aseprite";

/// Reads each image once.
pub(crate) struct ImageFiles<'a> {
    files: &'a Files<'a>,
    opened: Mutex<FxHashMap<SourcePath, Arc<OnceLock<Opened>>>>,
}

pub(crate) type Opened = Result<Arc<ImageFile>, Unreadable>;

/// An image whose header has been read.
pub(crate) struct ImageFile {
    bytes: Vec<u8>,
    pub(crate) hash: u64,
    pub(crate) size: [u16; 2],
}

impl<'a> ImageFiles<'a> {
    pub(crate) fn new(files: &'a Files<'a>) -> Self {
        Self { files, opened: Mutex::default() }
    }

    pub(crate) fn open(&self, path: &SourcePath) -> Opened {
        let slot = self.opened.lock().expect("no panics").entry(path.clone()).or_default().clone();
        slot.get_or_init(|| ImageFile::new(self.files.read(path)?).map(Arc::new)).clone()
    }
}

impl ImageFile {
    pub(crate) fn new(bytes: Vec<u8>) -> Result<Self, Unreadable> {
        let size: [u32; 2] = if bytes.is_empty() {
            return Err(Unreadable::because("is empty", EXPORT_AGAIN));
        } else if files::is_lfs_pointer(&bytes) {
            return Err(Unreadable::because("is a Git LFS pointer", "run `git lfs pull`"));
        } else if is_aseprite(&bytes) {
            aseprite::size(&bytes)?
        } else {
            reader(&bytes).into_dimensions().map_err(undecodable)?.into()
        };
        let longest = size[0].max(size[1]).into();
        if !limits::IMAGE_SIDE.allows(longest) {
            let reason = format!("is too large: {}", limits::IMAGE_SIDE.excess(longest));
            return Err(Unreadable::because(reason, "split it"));
        } else if size.contains(&0) {
            return Err(Unreadable::because("has no pixels", EXPORT_AGAIN));
        }
        Ok(Self { hash: hash::of_bytes(&bytes), size: size.map(|side| side as u16), bytes })
    }

    /// The first frame, or all the frames of an Aseprite file. Gamma and profiles are ignored.
    pub(crate) fn decode(&self) -> Result<RgbaImage, Unreadable> {
        if is_aseprite(&self.bytes) {
            return aseprite::decode(&self.bytes);
        }
        let image = reader(&self.bytes).decode().map_err(undecodable)?.into_rgba8();
        if <[u32; 2]>::from(image.dimensions()) == self.size.map(u32::from) {
            Ok(image)
        } else {
            Err(Unreadable::because("is damaged: its header has the wrong size", EXPORT_AGAIN))
        }
    }
}

fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().expect("in memory");
    let mut allowance = image::Limits::default();
    allowance.max_alloc = Some(8 * limits::TEXTURE_PIXELS.most);
    reader.limits(allowance);
    reader
}

fn undecodable(error: ImageError) -> Unreadable {
    match error {
        ImageError::Unsupported(_) => Unreadable::because(
            "is in no image format that this build reads",
            "use PNG, or turn on levelpack-compiler's `jpeg`, `gif` or `webp` feature for those",
        ),
        ImageError::IoError(_) => {
            Unreadable::because("ends too early, as if half-written", EXPORT_AGAIN)
        }
        other => Unreadable::because(format_args!("is damaged: {other}"), EXPORT_AGAIN),
    }
}

#[cfg(not(feature = "aseprite"))]
mod aseprite {
    use super::Unreadable;

    pub(super) fn size<T>(_: &[u8]) -> Result<T, Unreadable> {
        let help = "turn on levelpack-compiler's `aseprite` feature, or export it as PNG";
        Err(Unreadable::because("is an Aseprite file, which this build does not read", help))
    }

    pub(super) use size as decode;
}
