//! The images that tilesets and layers name: files, data inside the XML, and other maps.

use super::document::decode_base64;
use super::library::Library;
use super::packs::MAP_EXTENSIONS;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::images::{Bitmap, Flattening, ImageFile};
use crate::limits;
use crate::model::ImageSource;

/// An `<image>` element, or the keys that stand for it.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub(super) path: &'a str,
    pub(super) base64: &'a str,
    pub(super) transparent: &'a str,
}

pub(super) fn is_map(image: &SourcePath) -> bool {
    MAP_EXTENSIONS.contains(&&*image.extension())
}

impl Library<'_> {
    /// The image that `file` names, if it names one. A file is opened later.
    pub(super) fn image(
        &self,
        file: &SourcePath,
        named: Named,
        place: &Place,
        problems: &mut Problems,
    ) -> Result<Option<ImageSource>, Diagnostic> {
        if named.path.is_empty() && named.base64.is_empty() {
            return Ok(None);
        }
        let color_key = super::color(named.transparent, place, problems);
        let color_key = color_key.map(|key| [key.r, key.g, key.b]);
        let mut bitmap = if named.path.is_empty() {
            self.embedded(named.base64, place)?
        } else {
            let path = self.context.files.locate(&file.sibling(named.path));
            // A map that cannot be read is reported with the images that cannot.
            match is_map(&path).then(|| self.context.files.read(&path)) {
                Some(Ok(bytes)) => self.draw_map(&path, &bytes, place, problems)?,
                _ => return Ok(Some(ImageSource::File { path, color_key })),
            }
        };
        if let Some(color) = color_key {
            bitmap.clear_color(color);
        }
        let (size, pixels) = (bitmap.size.map(|side| side as u16), bitmap.pixels.into_flattened());
        Ok(Some(self.share_image(ImageSource::Made { size, pixels: pixels.into() }, place)?))
    }

    fn embedded(&self, base64: &str, place: &Place) -> Result<Bitmap, Diagnostic> {
        const SUBJECT: &str = "the image inside the file";
        let bytes = decode_base64(base64).map_err(|why| {
            Diagnostic::error(
                Code::UnreadableFile,
                place,
                format_args!("{SUBJECT} is damaged: {why}"),
            )
            .help("restore the file, or pick the image again")
        })?;
        let file = ImageFile::new(bytes, Flattening::FirstFrame);
        let file = file.map_err(|why| why.at(place, SUBJECT))?;
        limits::TEXTURE_PIXELS.check(file.size.map(u64::from).iter().product(), place)?;
        file.decode().map_err(|why| why.at(place, SUBJECT))
    }
}
