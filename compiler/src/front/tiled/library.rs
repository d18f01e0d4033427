//! The tilesets and templates that maps share. Each is read once, by the first map to ask.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::document::{self, Object};
use super::fields::Owner;
use super::tileset::{self, LoadedTileset};
use super::types::Types;
use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::files::{SourcePath, Unreadable};
use crate::front::Context;
use crate::model::ImageSource;

pub(super) struct Library<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) types: &'a Types,
    tilesets: Shelf<LoadedTileset>,
    templates: Shelf<Template>,
}

/// A template is only parsed. Were its tileset loaded with it, the two could wait for each other.
pub(super) struct Template {
    pub(super) file: SourcePath,
    pub(super) object: Object,
    /// The first gid and the file of the tileset that its own gid counts in.
    pub(super) tileset: Option<(u32, SourcePath)>,
}

#[derive(Clone)]
pub(super) enum Unusable {
    /// To be reported where the file is named.
    Unreadable(Unreadable),
    Invalid(Diagnostic),
}

type Loaded<T> = Result<Arc<T>, Unusable>;
type Shelf<T> = Mutex<FxHashMap<SourcePath, Arc<OnceLock<Loaded<T>>>>>;

impl<'a> Library<'a> {
    pub(super) fn new(context: &'a Context<'a>, types: &'a Types) -> Self {
        Self { context, types, tilesets: Shelf::default(), templates: Shelf::default() }
    }

    pub(super) fn tileset(&self, path: &SourcePath) -> Loaded<LoadedTileset> {
        self.load(&self.tilesets, path, |bytes, file| {
            let place = Place::file(&file);
            let parsed: document::Tileset = document::parse(bytes, &place)?;
            if parsed.kind.as_deref().is_some_and(|kind| kind != "tileset")
                || !parsed.source.is_empty()
            {
                return Err(Diagnostic::error(&place, "the file is not a Tiled tileset"));
            }
            tileset::load(parsed, file, place, self)
        })
    }

    pub(super) fn template(&self, path: &SourcePath) -> Loaded<Template> {
        self.load(&self.templates, path, |bytes, file| {
            let place = Place::file(&file);
            let document::Template { tileset, object } = document::parse(bytes, &place)?;
            let object =
                object.ok_or_else(|| Diagnostic::error(&place, "the template holds no object"))?;
            if !object.template.is_empty() {
                return Err(Diagnostic::error(&place, "the template is an instance of a template")
                    .help("detach its object, and save that as the template"));
            }
            let external = tileset.filter(|tileset| !tileset.source.is_empty());
            let tileset = external.map(|tileset| (tileset.firstgid, file.sibling(&tileset.source)));
            Ok(Template { file, object, tileset })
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
        problems.ok(self.template(&path).map_err(|why| match why {
            Unusable::Unreadable(why) => {
                let (subject, effect) =
                    (format_args!("template {path}"), "its objects keep only what they state");
                why.unless_allowed(self.context.settings.allow_missing, place, subject, effect)
            }
            Unusable::Invalid(error) => error,
        }))
    }

    fn load<T>(
        &self,
        shelf: &Shelf<T>,
        path: &SourcePath,
        parse: impl FnOnce(&[u8], SourcePath) -> Result<T, Diagnostic>,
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

    /// An image that `file` names, with its transparent colour.
    pub(super) fn image(
        &self,
        file: &SourcePath,
        [written, transparent]: [&str; 2],
        place: &Place,
        problems: &mut Problems,
    ) -> ImageSource {
        let color_key = super::color(transparent, place, problems).map(|key| [key.r, key.g, key.b]);
        ImageSource::File { path: self.context.files.locate(&file.sibling(written)), color_key }
    }
}

impl Template {
    pub(super) fn owner(&self) -> Owner<'_> {
        Owner::new("", &self.object.properties, &self.file)
    }
}
