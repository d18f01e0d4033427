//! Reading and decoding images. Formats are told by content, not by extension.

#[cfg(feature = "aseprite")]
mod aseprite;
#[cfg(any(feature = "aseprite", feature = "tiled"))]
pub(crate) mod blend;
mod decoder;
mod frames;
#[cfg(any(feature = "bmp", feature = "gif", feature = "jpeg", feature = "webp"))]
mod other;
mod png;

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

pub(crate) use decoder::Decoder;
pub(crate) use frames::Frames;
#[cfg(feature = "aseprite")]
use frames::Tag;

use crate::files::{self, Files, SourcePath, Unreadable};
use crate::{hash, limits};

pub(crate) const PNG_MAGIC: &[u8] = b"\x89PNG";
const EXPORT_AGAIN: &str = "export it again as PNG, BMP, JPEG, GIF, WebP or Aseprite";

/// Straight-alpha RGBA pixels, row by row.
#[derive(Clone, Default)]
pub(crate) struct Bitmap {
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    pub(crate) fn blank(size: [u32; 2]) -> Self {
        Self { size, pixels: vec![[0; 4]; size[0] as usize * size[1] as usize] }
    }

    /// Makes the opaque pixels of a colour transparent.
    pub(crate) fn clear_color(&mut self, [r, g, b]: [u8; 3]) {
        let keyed = self.pixels.iter_mut().filter(|pixel| **pixel == [r, g, b, 255]);
        keyed.for_each(|pixel| *pixel = [0; 4]);
    }
}

/// How a file of several frames and layers becomes one image.
#[derive(Clone, Copy, Hash, PartialEq)]
pub(crate) enum Flattening {
    /// The first frame, as its own editor shows it.
    FirstFrame,
    /// Every frame, row by row on a square sheet. Each layer that is not hidden itself replaces the
    /// pixels under it, with no blending, and flipped tiles are left out.
    FrameSheet,
}

/// Reads each image once.
pub(crate) struct ImageFiles<'a> {
    files: &'a Files<'a>,
    flattening: Flattening,
    /// If set, this decoder starts on each image as soon as the image is opened. That pays when all
    /// the images are likely to be needed.
    eager: Option<&'a Decoder>,
    opened: Mutex<FxHashMap<SourcePath, Arc<OnceLock<Opened>>>>,
}

pub(crate) type Opened = Result<Arc<ImageFile>, Unreadable>;

/// An image whose header has been read.
pub(crate) struct ImageFile {
    bytes: Vec<u8>,
    flattening: Flattening,
    pub(crate) hash: u64,
    pub(crate) size: [u16; 2],
}

impl<'a> ImageFiles<'a> {
    pub(crate) fn new(
        files: &'a Files<'a>,
        flattening: Flattening,
        eager: Option<&'a Decoder>,
    ) -> Self {
        Self { files, flattening, eager, opened: Mutex::default() }
    }

    /// Starts on an image that will be opened later, if its pixels are likely to be needed.
    #[cfg(feature = "ldtk")]
    pub(crate) fn prefetch(&self, path: &SourcePath) {
        self.eager.inspect(|_| drop(self.open(&self.files.locate(path))));
    }

    pub(crate) fn open(&self, path: &SourcePath) -> Opened {
        let slot = self.opened.lock().expect("no panics").entry(path.clone()).or_default().clone();
        let open = || {
            let file = Arc::new(ImageFile::new(self.files.read(path)?, self.flattening)?);
            self.eager.inspect(|decoder| decoder.start(&file));
            Ok(file)
        };
        slot.get_or_init(open).clone()
    }
}

impl ImageFile {
    pub(crate) fn new(bytes: Vec<u8>, flattening: Flattening) -> Result<Self, Unreadable> {
        let size: [u32; 2] = if bytes.is_empty() {
            return Err(Unreadable::because("is empty", EXPORT_AGAIN));
        } else if files::is_lfs_pointer(&bytes) {
            return Err(Unreadable::because("is a Git LFS pointer", "run `git lfs pull`"));
        } else if is_aseprite(&bytes) {
            aseprite::size(&bytes, flattening)?
        } else if bytes.starts_with(PNG_MAGIC) {
            png::size(&bytes)?
        } else {
            other::size(&bytes)?
        };
        let longest = size[0].max(size[1]).into();
        if !limits::IMAGE_SIDE.allows(longest) {
            return Err(limits::IMAGE_SIDE.too_large(longest));
        } else if size.contains(&0) {
            return Err(Unreadable::because("has no pixels", EXPORT_AGAIN));
        }
        Ok(Self {
            hash: hash::of(&(hash::of_bytes(&bytes), flattening)),
            size: size.map(|side| side as u16),
            bytes,
            flattening,
        })
    }

    /// Whether any image library would give the picture that [`Self::decode`] does.
    pub(crate) fn is_plain_image(&self) -> bool {
        !is_aseprite(&self.bytes)
    }

    /// Each frame of an Aseprite file, or else the one that `decode` gives.
    pub(crate) fn frames(&self) -> Result<Frames, Unreadable> {
        #[cfg(feature = "aseprite")]
        if is_aseprite(&self.bytes) {
            return aseprite::frames(&self.bytes);
        }
        let (image, size) = (self.decode()?, self.size.map(u32::from));
        Ok(Frames { size, pictures: vec![image.trimmed([0; 2], size)], ..Frames::default() })
    }

    /// An animated PNG, GIF or WebP gives its first frame. Gamma and profiles are ignored.
    pub(crate) fn decode(&self) -> Result<Bitmap, Unreadable> {
        let image: Bitmap = match &*self.bytes {
            bytes if is_aseprite(bytes) => aseprite::decode(bytes, self.flattening)?,
            bytes if bytes.starts_with(PNG_MAGIC) => png::decode(bytes)?,
            bytes => other::decode(bytes)?,
        };
        let fits = image.size == self.size.map(u32::from);
        fits.then_some(image).ok_or_else(|| damaged("its header has the wrong size"))
    }
}

fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

fn half_written() -> Unreadable {
    Unreadable::because("ends too early, as if half-written", EXPORT_AGAIN)
}

fn damaged(how: impl std::fmt::Display) -> Unreadable {
    Unreadable::because(format_args!("is damaged: {how}"), EXPORT_AGAIN)
}

fn unknown_format() -> Unreadable {
    Unreadable::because(
        "is in no image format that this build reads",
        "use PNG, or turn on levelpack-compiler's `bmp`, `jpeg`, `gif` or `webp` feature for those",
    )
}

#[cfg(not(any(feature = "bmp", feature = "gif", feature = "jpeg", feature = "webp")))]
mod other {
    pub(super) fn size<T>(_: &[u8]) -> Result<T, super::Unreadable> {
        Err(super::unknown_format())
    }

    pub(super) use size as decode;
}

#[cfg(not(feature = "aseprite"))]
mod aseprite {
    use super::Unreadable;

    pub(super) fn size<T>(_: &[u8], _: super::Flattening) -> Result<T, Unreadable> {
        let help = "turn on levelpack-compiler's `aseprite` feature, or export it as PNG";
        Err(Unreadable::because("is an Aseprite file, which this build does not read", help)
            .with_code(crate::Code::FeatureOff))
    }

    pub(super) use size as decode;
}
