//! Opens the images, reports those that cannot be used, and fills the textures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shared;
use super::cache::Keyed;
use crate::diagnostic::{Diagnostic, Place, Problems, Severity};
use crate::images::{Bitmap, ImageFile, ImageFiles};
use crate::model::{Art, ImageSource};
use crate::passes::atlas::{Atlas, Options, Page, TooManyPixels};
use crate::settings::Textures;
use crate::validate::{Drawn, Needs};
use crate::{hash, limits, parallel, write};

pub(super) struct TexturePlan {
    pub(super) atlas: Atlas,
    /// For each of the atlas's images that is a file.
    files: Vec<Option<(Arc<ImageFile>, Place)>>,
}

impl Shared<'_> {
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
        let arts: BTreeSet<&Art> = needs.iter().flat_map(|needs| &needs.arts).collect();
        let wanted = self.wanted_images(&drawn, problems);
        let opened =
            parallel::map(wanted, |(image, user)| Some((image, user, images.open(image.path()?))));
        let mut usable = FxHashMap::default();
        for (image, (place, is_drawn), opened) in opened.into_iter().flatten() {
            match opened {
                Ok(file) => drop(usable.insert(image, (file, place))),
                Err(why) => {
                    let error = why.at(place, format_args!("image {}", image.path()?));
                    problems.push(match (is_drawn, settings.allow_missing) {
                        (true, false) => error,
                        (true, true) => {
                            error.with_severity(Severity::Warning).help("a placeholder is drawn")
                        }
                        (false, _) => {
                            error.with_severity(Severity::Warning).help("no level draws it")
                        }
                    });
                }
            }
        }
        let sizes: FxHashMap<_, _> =
            usable.iter().map(|(&image, (file, _))| (image, file.size)).collect();
        self.check_sheet_sizes(&sizes, problems);

        let options = Options {
            page_size: settings.atlas_size(),
            external: settings.textures == Textures::External,
            placeholders: settings.allow_missing,
        };
        let pixels =
            sizes.values().map(|&[width, height]| u64::from(width) * u64::from(height)).sum();
        problems
            .ok(limits::TEXTURE_PIXELS.check(if options.external { 0 } else { pixels }, project))?;
        let atlas = Atlas::new(self.definitions, &arts, &sizes, &options).map_err(
            |TooManyPixels(pixels)| {
                Diagnostic::error(project, limits::TEXTURE_PIXELS.excess(pixels))
            },
        );
        let atlas = problems.ok(atlas)?;
        self.check_animations(&atlas, problems);
        let file_of =
            |image| usable.get(image).map(|(file, place)| (file.clone(), (*place).clone()));
        Some(TexturePlan { files: atlas.images.iter().map(file_of).collect(), atlas })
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
                    let (why, help) =
                        tileset.excuse.unwrap_or(("has no image", "pick one in the editor"));
                    let message =
                        format!("nothing is drawn for tileset {:?}: it {why}", tileset.name);
                    problems.push(Diagnostic::warning(place, message).help(help));
                }
            }
        }
        wanted
    }

    fn check_sheet_sizes(
        &self,
        sizes: &FxHashMap<&ImageSource, [u16; 2]>,
        problems: &mut Problems,
    ) {
        for tileset in &self.definitions.tilesets {
            if let Some(sheet) = &tileset.sheet
                && let Some(&[width, height]) =
                    sheet.image.as_ref().and_then(|image| sizes.get(image))
                && [width, height].map(u32::from) != sheet.size
            {
                let [was_width, was_height] = sheet.size;
                let message = format!(
                    "its image is {width} by {height}, but was {was_width} by {was_height} when it was saved"
                );
                problems.push(
                    Diagnostic::warning(&tileset.place, message)
                        .help("open it in the editor and save again"),
                );
            }
        }
    }

    fn check_animations(&self, atlas: &Atlas, problems: &mut Problems) {
        for tileset in &self.definitions.tilesets {
            let is_split = |id: u32| {
                tileset.number(id).is_some_and(|tile| atlas.pieces(atlas.tile(tile)).len() > 1)
            };
            for (&id, tile) in &tileset.tiles {
                if tile.frames.iter().any(|&(frame, _)| is_split(frame) || is_split(id)) {
                    let message = format!("animated tile {id} is larger than an atlas page");
                    problems.push(
                        Diagnostic::error(&tileset.place, message).help("raise `atlas_size`"),
                    );
                }
            }
        }
    }

    pub(super) fn write_textures(&self, plan: &TexturePlan) -> Vec<Result<Keyed, Diagnostic>> {
        let (atlas, settings) = (&plan.atlas, self.job.settings);
        let content = |(image, file): (&ImageSource, &Option<(Arc<ImageFile>, Place)>)| {
            hash::of(&(image, file.as_ref().map(|(file, _)| file.hash)))
        };
        let contents: Vec<u64> = atlas.images.iter().zip(&plan.files).map(content).collect();
        let pages = parallel::map(&atlas.pages, |page| {
            let mut sources: Vec<u64> =
                page.blits().iter().map(|blit| contents[blit.image]).collect();
            sources.dedup();
            let key = hash::of(&(
                page,
                sources,
                atlas.path_of(page),
                settings.filter(),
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
                decode(&atlas.images[image], plan.files[image].as_ref())
            } else {
                Ok(Bitmap::default())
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
        images: &[Bitmap],
    ) -> Result<write::segment::Segment, Diagnostic> {
        let (settings, path) =
            (self.job.settings, atlas.path_of(page).map_or("", |path| path.as_str()));
        write::texture::write(page.size(), settings.filter(), page.pixels(images), path)
            .finish(settings.compress, &self.project)
    }
}

fn decode(
    source: &ImageSource,
    file: Option<&(Arc<ImageFile>, Place)>,
) -> Result<Bitmap, Diagnostic> {
    match source {
        ImageSource::Made { size, pixels } => {
            Ok(Bitmap { size: size.map(u32::from), pixels: pixels.as_chunks().0.to_vec() })
        }
        ImageSource::File { path, color_key } => {
            let (file, place) = file.expect("the atlas holds only files that opened");
            let mut image =
                file.decode().map_err(|why| why.at(place, format_args!("image {path}")))?;
            if let Some([r, g, b]) = *color_key {
                let keyed = image.pixels.iter_mut().filter(|pixel| **pixel == [r, g, b, 255]);
                keyed.for_each(|pixel| *pixel = [0; 4]);
            }
            Ok(image)
        }
    }
}
