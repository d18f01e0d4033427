//! Finds the catalog and the textures, whose places a map does not say.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::IgnoredAny;

use super::document::decode;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{self, Files, SourcePath};
use crate::front::Context;

/// How many folders above a map its workspace may be.
const DEEPEST: usize = 8;
const OWN_FOLDER: &str = ".studio";
const TEXTURES: &str = "Textures";

#[derive(Hash)]
pub(super) struct Workspace {
    root: SourcePath,
    pub(super) catalog: Option<SourcePath>,
    textures: SourcePath,
    /// Whether one of the editor's own files is there.
    is_marked: bool,
}

impl Workspace {
    pub(super) fn find(context: &Context, problems: &mut Problems) -> Self {
        let (files, settings) = (context.files, &context.settings.metroidvania_studio);
        let named = settings.catalog.as_deref().map(SourcePath::new);
        let own_root = named.as_ref().and_then(|catalog| root_of(catalog, files));
        let roots = own_root.map_or_else(
            || possible_roots(context.source.files[0].folder(), files),
            |root| vec![root],
        );
        // With none marked, the nearest folder that holds `Maps` is the best guess for textures.
        let guess = roots.get(1).unwrap_or(&roots[0]).clone();
        let mut tried = roots.into_iter().map(|root| Self::at(root, files, problems));
        let found = tried.find(|found| found.is_marked).unwrap_or_else(|| Self::bare(guess));
        Self {
            catalog: named.or(found.catalog),
            textures: settings.textures.as_deref().map_or(found.textures, SourcePath::new),
            ..found
        }
    }

    fn bare(root: SourcePath) -> Self {
        Self { textures: inside(&root, TEXTURES), root, catalog: None, is_marked: false }
    }

    fn at(root: SourcePath, files: &Files, problems: &mut Problems) -> Self {
        let find = |path: &str| files.find(&inside(&root, path));
        let file = find(".studio/workspace.json");
        let overrides = file.as_ref().and_then(|file| problems.ok(read_overrides(file, files)));
        let overrides = overrides.unwrap_or_default();
        let catalog = match overrides.get("catalogpath") {
            Some(path) => {
                let (found, path) = (find(path), SourcePath::new(path));
                if let (None, Some(file)) = (&found, &file) {
                    let message = format!("catalog {path} is missing, so flat colours are drawn");
                    problems.push(Diagnostic::warning(
                        Code::MissingFile,
                        &Place::file(file),
                        message,
                    ));
                }
                found
            }
            None => find(".studio/catalog.json")
                .or_else(|| find("catalog.json").filter(|path| may_be_catalog(path, files))),
        };
        Self {
            textures: inside(&root, overrides.get("texturesroot").map_or(TEXTURES, |path| path)),
            is_marked: file.is_some() || catalog.is_some(),
            catalog,
            root,
        }
    }

    /// The file of an asset under `Textures/`.
    pub(super) fn texture(&self, asset: &str) -> Option<SourcePath> {
        let asset = SourcePath::new(asset);
        let (folder, rest) = asset.as_str().split_once('/')?;
        let is_inside = folder.eq_ignore_ascii_case(TEXTURES) && !rest.contains(':');
        is_inside.then(|| inside(&self.textures, rest))
    }

    /// The file of an asset that the editor does not check.
    pub(super) fn any_asset(&self, asset: &str) -> SourcePath {
        self.texture(asset).unwrap_or_else(|| inside(&self.root, asset))
    }
}

fn inside(folder: &SourcePath, path: &str) -> SourcePath {
    folder.join(&SourcePath::new(path))
}

/// Unlike `Files::find`, this gives builds and watches nothing to follow.
fn holds(folder: &SourcePath, name: &str, files: &Files) -> bool {
    files.has_given(&files.on_disk(&inside(folder, name)))
}

/// The workspace of a catalog that the settings name, if it is in one.
fn root_of(catalog: &SourcePath, files: &Files) -> Option<SourcePath> {
    let folder = catalog.folder();
    if folder.file_name() == OWN_FOLDER {
        return Some(folder.folder());
    }
    let has_textures = files.has_given(&files.on_disk(&files.locate(&inside(&folder, TEXTURES))));
    has_textures.then_some(folder)
}

/// The map's own folder, then each one above that holds `.studio` or the way down through `Maps`.
fn possible_roots(mut folder: SourcePath, files: &Files) -> Vec<SourcePath> {
    let real = files.on_disk(&folder).join(".").canonicalize().unwrap_or_default();
    let mut roots = vec![folder.clone()];
    for name in real.ancestors().filter_map(Path::file_name).take(DEEPEST) {
        if holds(&folder, ".git", files) {
            break;
        }
        folder = inside(&folder, "..");
        if name.eq_ignore_ascii_case("Maps") || holds(&folder, OWN_FOLDER, files) {
            roots.push(folder.clone());
        }
    }
    roots
}

/// The paths in workspace.json, by their keys in lower case.
fn read_overrides(
    path: &SourcePath,
    files: &Files,
) -> Result<BTreeMap<String, String>, Diagnostic> {
    let place = Place::file(path);
    let bytes = files.read(path).map_err(|why| why.at(&place, "the file"))?;
    let keys: BTreeMap<String, serde_json::Value> =
        files::parse_json(&decode(&bytes, &place)?, &place)?;
    let paths = keys.iter().filter_map(|(key, value)| Some((key.to_lowercase(), value.as_str()?)));
    Ok(paths.filter(|(_, path)| !path.is_empty()).map(|(key, path)| (key, path.into())).collect())
}

/// Outside `.studio`, a catalog.json could be the game's own. One that is broken is reported.
fn may_be_catalog(path: &SourcePath, files: &Files) -> bool {
    let Ok(bytes) = files.read_given(&files.on_disk(path)) else { return true };
    let Ok(text) = files::decode(&bytes, &Place::default()) else { return true };
    match serde_json::from_str::<BTreeMap<String, IgnoredAny>>(&text) {
        Ok(keys) => keys.contains_key("materials"),
        Err(error) => !error.is_data(),
    }
}
