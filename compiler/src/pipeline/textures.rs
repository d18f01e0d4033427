//! Opens the images, reports those that cannot be used, and fills the textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shared;
use super::cache::Keyed;
use crate::diagnostic::{Code, Diagnostic, Place, Problems, Severity};
use crate::images::{Bitmap, Decoder, ImageFile, ImageFiles};
use crate::model::ImageSource;
use crate::passes::atlas::{Atlas, Image, Images, Options, Page, TooManyPixels};
use crate::passes::pixels::PackedPixels;
use crate::settings::{Textures, Tiles};
use crate::validate::{Drawn, Needs};
use crate::write::texture::Content;
use crate::{hash, limits, parallel, write};

pub(super) struct TexturePlan {
    pub(super) atlas: Atlas,
    /// For each of the atlas's images that is a file. Those come first.
    files: Vec<(Arc<ImageFile>, Place)>,
}

impl Shared<'_> {
    /// `needs` are the project's own, and then each level's.
    pub(super) fn plan_textures(
        &self,
        images: &ImageFiles,
        needs: &[&Needs],
        problems: &mut Problems,
    ) -> Option<TexturePlan> {
        let (settings, project) = (self.job.settings, &self.project);
        let mut drawn = BTreeMap::new();
        for (what, place) in needs.iter().flat_map(|needs| &needs.drawn) {
            drawn.entry(what).or_insert(place);
        }
        let wanted = self.wanted_images(&drawn, problems);
        let opened =
            parallel::map(wanted, |(image, user)| Some((image, user, images.open(image.path()?))));
        let (mut usable, mut files, mut by_content) =
            (Images::default(), Vec::new(), FxHashMap::default());
        for (image, (place, is_drawn), opened) in opened.into_iter().flatten() {
            match opened {
                Ok(file) => {
                    let ImageSource::File { path, color_key } = image else { continue };
                    let is_external = settings.textures == Textures::External
                        && color_key.is_none()
                        && !path.is_absolute()
                        && file.is_plain_image();
                    let content = (file.hash, color_key, is_external.then_some(path));
                    let number = *by_content.entry(content).or_insert_with(|| {
                        let (source, size) = (image.clone(), file.size);
                        usable.distinct.push(Image { source, size, is_external });
                        files.push((file, place.clone()));
                        files.len() - 1
                    });
                    usable.numbers.insert(image, number);
                }
                Err(why) => {
                    let error = why.at(place, format_args!("image {}", image.path()?));
                    problems.push(match (is_drawn, settings.allow_missing) {
                        (true, false) => error,
                        (true, true) => {
                            error.with_severity(Severity::Warning).help("a placeholder is drawn")
                        }
                        (false, _) => error
                            .with_severity(Severity::Warning)
                            .with_code(Code::UnusedFile)
                            .help("no level draws it"),
                    });
                }
            }
        }
        self.check_sheet_sizes(&usable, problems);

        let options = Options {
            page_size: settings.atlas_size(),
            placeholders: settings.allow_missing,
            only_placed: settings.tiles == Tiles::Placed,
        };
        let embedded = usable.distinct.iter().filter(|image| !image.is_external);
        let pixels = embedded.map(|image| image.size.map(u64::from).iter().product::<u64>()).sum();
        problems.ok(limits::TEXTURE_PIXELS.check(pixels, project))?;
        let atlas = Atlas::new(self.definitions, needs[0], &needs[1..], usable, &options);
        let refusal = |TooManyPixels(pixels)| limits::TEXTURE_PIXELS.refusal(pixels, project);
        let atlas = problems.ok(atlas.map_err(refusal))?;
        self.check_animations(&atlas, problems);
        Some(TexturePlan { files, atlas })
    }

    /// Each image, a place that names it, and whether a level draws it.
    fn wanted_images<'a>(
        &'a self,
        drawn: &BTreeMap<&'a Drawn, &'a Place>,
        problems: &mut Problems,
    ) -> BTreeMap<&'a ImageSource, (&'a Place, bool)> {
        let mut wanted = BTreeMap::new();
        for tileset in &self.definitions.tilesets {
            let sheet = tileset.sheet.iter().filter_map(|sheet| sheet.image.as_ref());
            let own = tileset.tiles.values().filter_map(|tile| Some(&tile.picture.as_ref()?.0));
            for image in sheet.chain(own).filter(|image| image.path().is_some()) {
                wanted.entry(image).or_insert((&tileset.place, false));
            }
        }
        for (&what, &place) in drawn {
            match what {
                Drawn::Image(image) => wanted.entry(image).or_insert((place, true)).1 = true,
                &Drawn::Blank(tileset) => {
                    let tileset = self.definitions.tileset(levelpack::TilesetId(tileset));
                    let code = tileset.excuse.map_or(Code::NoImage, |_| Code::BuiltInArt);
                    let (why, help) =
                        tileset.excuse.unwrap_or(("has no image", "pick one in the editor"));
                    let message =
                        format!("nothing is drawn for tileset {:?}: it {why}", tileset.name);
                    problems.push(Diagnostic::warning(code, place, message).help(help));
                }
            }
        }
        wanted
    }

    fn check_sheet_sizes(&self, images: &Images, problems: &mut Problems) {
        for tileset in &self.definitions.tilesets {
            if let Some(sheet) = &tileset.sheet
                && let Some(&image) = sheet.image.as_ref().and_then(|own| images.numbers.get(own))
                && let [width, height] = images.distinct[image].size
                && [width, height].map(u32::from) != sheet.size
            {
                let [was_width, was_height] = sheet.size;
                let message = format!(
                    "its image is {width} by {height}, but was {was_width} by {was_height} when it was saved"
                );
                problems.push(
                    Diagnostic::warning(Code::ImageResized, &tileset.place, message)
                        .help("open it in the editor and save again"),
                );
            }
        }
    }

    fn check_animations(&self, atlas: &Atlas, problems: &mut Problems) {
        for tileset in &self.definitions.tilesets {
            let is_split =
                |id: u32| tileset.number(id).is_some_and(|tile| atlas.pieces(tile.0).len() > 1);
            for (&id, tile) in &tileset.tiles {
                if tile.frames.iter().any(|&(frame, _)| is_split(frame) || is_split(id)) {
                    let message = format!("animated tile {id} is larger than an atlas page");
                    problems.push(
                        Diagnostic::error(Code::PastLimit, &tileset.place, message)
                            .help("raise `atlas_size`"),
                    );
                }
            }
        }
    }

    pub(super) fn write_textures(&self, plan: &TexturePlan) -> Vec<Result<Keyed, Diagnostic>> {
        let (atlas, settings) = (&plan.atlas, self.job.settings);
        let content = |(number, image): (usize, &Image)| {
            hash::of(&(&image.source, plan.files.get(number).map(|(file, _)| file.hash)))
        };
        let contents: Vec<u64> = atlas.images.iter().enumerate().map(content).collect();
        let pages = parallel::map(&atlas.pages, |page| {
            let mut sources: Vec<u64> =
                page.blits().iter().map(|blit| contents[blit.image]).collect();
            sources.dedup();
            let key = hash::of(&(
                page,
                sources,
                atlas.path_of(page),
                settings.filter(),
                settings.textures,
                settings.compress,
            ));
            (page, key, self.previous.segment(key))
        });

        let mut is_needed = vec![false; atlas.images.len()];
        for (page, ..) in pages.iter().filter(|(_, _, reused)| reused.is_none()) {
            page.blits().iter().for_each(|blit| is_needed[blit.image] = true);
        }
        let decoded = parallel::map(is_needed.into_iter().enumerate(), |(image, is_needed)| {
            if is_needed {
                decode(&atlas.images[image].source, plan.files.get(image), self.job.decoder)
            } else {
                Ok(Arc::default())
            }
        });
        if decoded.iter().any(Result::is_err) {
            return decoded.into_iter().filter_map(Result::err).map(Err).collect();
        }
        let images: Vec<_> = decoded.into_iter().flatten().collect();
        let written = parallel::map(pages, |(page, key, reused)| {
            let segment = reused.map_or_else(|| self.write_page(page, atlas, &images), Ok)?;
            Ok(Keyed { key: Some(key), segment })
        });
        self.step();
        written
    }

    fn write_page(
        &self,
        page: &Page,
        atlas: &Atlas,
        images: &[Arc<Bitmap>],
    ) -> Result<write::segment::Segment, Diagnostic> {
        let (settings, [_, height]) = (self.job.settings, page.size());
        let content = match atlas.path_of(page) {
            Some(path) => Content::File(path.as_str()),
            None if settings.textures == Textures::Raw => {
                Content::Pixels(page.pixels(0..height.into(), images))
            }
            None => {
                let use_lz4 = !settings.compress.is_on();
                Content::Packed(PackedPixels::new(page, images, use_lz4))
            }
        };
        write::texture::write(page.size(), settings.filter(), &content)
            .finish(settings.compress, &self.project)
    }
}

fn decode(
    source: &ImageSource,
    file: Option<&(Arc<ImageFile>, Place)>,
    decoder: &Decoder,
) -> Result<Arc<Bitmap>, Diagnostic> {
    match source {
        ImageSource::Made { size, pixels } => {
            Ok(Bitmap { size: size.map(u32::from), pixels: pixels.as_chunks().0.to_vec() }.into())
        }
        ImageSource::File { path, color_key } => {
            let (file, place) = file.expect("the atlas holds only files that opened");
            let mut image =
                decoder.decode(file).map_err(|why| why.at(place, format_args!("image {path}")))?;
            color_key.iter().for_each(|&color| Arc::make_mut(&mut image).clear_color(color));
            Ok(image)
        }
    }
}
