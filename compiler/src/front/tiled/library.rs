//! The tilesets and templates that maps share. Each is read once, by the first map to ask.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{self, Object};
use super::fields::Owner;
use super::tileset::{self, LoadedTileset, TilesetContent};
use super::types::Types;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{SourcePath, Unreadable};
use crate::front::Context;
use crate::limits::{self, Limit};
use crate::model::ImageSource;
use crate::{hash, parallel};

/// With fewer cells, a map's layers are done before another thread would wake.
const MANY_CELLS: u64 = 1 << 14;

const IMAGE_DEPTH: Limit =
    Limit::new(8, "maps that are each other's images", "export one as an image, and use that");
const DRAWING_PIXELS: Limit = Limit::new(
    1 << 29,
    "pixels in the images that are made or read to draw one map as an image",
    "export the map as an image, and use that",
);

pub(super) struct Library<'a> {
    pub(super) context: Context<'a>,
    pub(super) types: Arc<Types>,
    tilesets: Shelf<LoadedTileset>,
    templates: Shelf<Template>,
    /// Tilesets by their keys, so that memory holds one of those that are the same.
    contents: Mutex<FxHashMap<u64, Arc<TilesetContent>>>,
    /// The images that are not files, each once, and the count of their pixels.
    made: Mutex<(FxHashSet<ImageSource>, u64)>,
    /// The maps that are being drawn as images, from the outermost to the one that this library serves.
    drawing: Vec<SourcePath>,
    /// The pixels spent on the outermost of those.
    drawing_pixels: Arc<AtomicU64>,
}

/// A template that has been parsed. Its tileset is loaded later, because a tileset can use
/// templates, and the two loads could wait for each other.
pub(super) struct Template {
    pub(super) file: SourcePath,
    /// A hash of its path and its bytes.
    pub(super) fingerprint: u64,
    pub(super) object: Object,
    /// The first gid and the file of the tileset that its own gid counts in.
    pub(super) tileset: Option<(u32, SourcePath)>,
}

#[derive(Clone)]
pub(super) enum Unusable {
    /// To be reported where the file is named.
    Unreadable(Unreadable),
    Invalid(Vec<Diagnostic>),
}

type Loaded<T> = Result<Arc<T>, Unusable>;
type Shelf<T> = Mutex<FxHashMap<SourcePath, Arc<OnceLock<Loaded<T>>>>>;

impl<'a> Library<'a> {
    pub(super) fn new(context: Context<'a>, types: Arc<Types>) -> Self {
        let (tilesets, templates, contents, made, drawing, drawing_pixels) = <_>::default();
        Self { context, types, tilesets, templates, contents, made, drawing, drawing_pixels }
    }

    /// A library for drawing a map as an image. It loads its own tilesets. If it shared this
    /// library's, it could wait for the very tileset that needs the image.
    pub(super) fn for_image(&self, map: &SourcePath, named_at: &Place) -> Result<Self, Diagnostic> {
        if self.drawing.contains(map) {
            let message = format!("map {map} is used as an image inside itself");
            return Err(
                Diagnostic::error(Code::InvalidData, named_at, message).help("pick another image")
            );
        }
        IMAGE_DEPTH.check(self.drawing.len() as u64 + 1, named_at)?;
        let mut inner = Self::new(self.context, self.types.clone());
        inner.drawing = self.drawing.iter().chain([map]).cloned().collect();
        if !self.drawing.is_empty() {
            inner.drawing_pixels = self.drawing_pixels.clone();
        }
        Ok(inner)
    }

    /// Counts an image of this size towards the map that is being drawn. Even a small image has a
    /// minimum cost, because the number of images multiplies when each map uses the next several
    /// times.
    pub(super) fn spend_on_drawing(&self, size: [u32; 2], place: &Place) -> Result<(), Diagnostic> {
        let pixels = (u64::from(size[0]) * u64::from(size[1])).max(1 << 16);
        DRAWING_PIXELS
            .check(self.drawing_pixels.fetch_add(pixels, Ordering::Relaxed) + pixels, place)
    }

    /// Gives back an equal image if there is one already, so that the two share their pixels.
    pub(super) fn share_image(
        &self,
        image: ImageSource,
        place: &Place,
    ) -> Result<ImageSource, Diagnostic> {
        let (known, pixels) = &mut *self.made.lock().expect("no panics");
        if let Some(equal) = known.get(&image) {
            return Ok(equal.clone());
        } else if let ImageSource::Made { size: [width, height], .. } = image {
            *pixels += u64::from(width) * u64::from(height);
        }
        limits::TEXTURE_PIXELS.check(*pixels, place)?;
        known.insert(image.clone());
        Ok(image)
    }

    pub(super) fn share_tileset(
        &self,
        key: u64,
        make: impl FnOnce() -> TilesetContent,
    ) -> Arc<TilesetContent> {
        let known = self.contents.lock().expect("no panics").get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = Arc::new(make());
            self.contents.lock().expect("no panics").entry(key).or_insert(made).clone()
        })
    }

    /// Works in parallel if there are many cells, except for a map that is drawn as an image. A thread
    /// that waited there could take up another map, which would wait for the tileset that the thread
    /// is loading.
    pub(super) fn map<T: Send, R: Send>(
        &self,
        cells: u64,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        match cells > MANY_CELLS && self.drawing.is_empty() {
            true => parallel::map(items, work),
            false => items.into_iter().map(work).collect(),
        }
    }

    pub(super) fn tileset(&self, path: &SourcePath) -> Loaded<LoadedTileset> {
        self.load(&self.tilesets, path, |bytes, file| {
            let place = Place::file(&file);
            let parsed: document::Tileset =
                document::parse(bytes, &place).map_err(|error| vec![error])?;
            if parsed.kind.as_deref().is_some_and(|kind| kind != "tileset")
                || !parsed.source.is_empty()
            {
                return Err(vec![Diagnostic::error(
                    Code::WrongKindOfFile,
                    &place,
                    "the file is not a Tiled tileset",
                )]);
            }
            tileset::load(parsed, file, place, self)
        })
    }

    /// A tileset that is written inside a map.
    pub(super) fn embedded_tileset(
        &self,
        parsed: document::Tileset,
        map: &SourcePath,
    ) -> Loaded<LoadedTileset> {
        let place = Place::file(map).named("tileset", &parsed.name);
        tileset::load(parsed, map.clone(), place, self).map(Arc::new).map_err(Unusable::Invalid)
    }

    pub(super) fn template(&self, path: &SourcePath) -> Loaded<Template> {
        self.load(&self.templates, path, |bytes, file| {
            Template::parse(bytes, file).map_err(|error| vec![error])
        })
    }

    /// The template of an object in `file`. An object that has none, or whose template cannot be
    /// used, has only what it states itself, as in the editor.
    pub(super) fn template_of(
        &self,
        object: &Object,
        file: &SourcePath,
        place: &Place,
        problems: &mut Problems,
    ) -> Option<Arc<Template>> {
        let path = (!object.template.is_empty()).then(|| file.sibling(&object.template))?;
        match self.template(&path) {
            Ok(template) => return Some(template),
            Err(Unusable::Invalid(errors)) => problems.extend(errors),
            Err(Unusable::Unreadable(why)) => problems.push(why.unless_allowed(
                self.context.settings.allow_missing,
                place,
                format_args!("template {path}"),
                "its objects keep only what they state",
            )),
        }
        None
    }

    fn load<T>(
        &self,
        shelf: &Shelf<T>,
        path: &SourcePath,
        parse: impl FnOnce(&[u8], SourcePath) -> Result<T, Vec<Diagnostic>>,
    ) -> Loaded<T> {
        let slot = {
            let mut shelf = shelf.lock().expect("no panics");
            // Looking at the disk's spelling is too slow to do for each instance of a template.
            shelf.get(path).cloned().unwrap_or_else(|| {
                let slot = shelf.entry(self.context.files.locate(path)).or_default().clone();
                shelf.insert(path.clone(), slot.clone());
                slot
            })
        };
        let load = || {
            let file = self.context.files.locate(path);
            let bytes = self.context.files.read(&file).map_err(Unusable::Unreadable)?;
            parse(&bytes, file).map(Arc::new).map_err(Unusable::Invalid)
        };
        slot.get_or_init(load).clone()
    }
}

impl Template {
    fn parse(bytes: &[u8], file: SourcePath) -> Result<Self, Diagnostic> {
        let place = Place::file(&file);
        let document::Template { tileset, object } = document::parse(bytes, &place)?;
        let object = object.ok_or_else(|| {
            Diagnostic::error(Code::InvalidData, &place, "the template holds no object")
        })?;
        if !object.template.is_empty() {
            return Err(Diagnostic::error(
                Code::InvalidData,
                &place,
                "the template is an instance of a template",
            )
            .help("detach its object, and save that as the template"));
        }
        let external = tileset.filter(|tileset| !tileset.source.is_empty());
        let tileset = external.map(|tileset| (tileset.firstgid, file.sibling(&tileset.source)));
        let fingerprint = hash::of(&(hash::of_bytes(bytes), &file));
        Ok(Self { file, fingerprint, object, tileset })
    }

    pub(super) fn owner(&self) -> Owner<'_> {
        Owner::new(&self.object.properties, &self.file)
    }
}
