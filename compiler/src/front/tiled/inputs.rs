//! What a map takes from outside its own bytes, so that a later build can tell whether that changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::document::{self, Map};
use super::library::Library;
use super::tileset::LoadedTileset;
use crate::diagnostic::Place;
use crate::files::SourcePath;
use crate::hash;

/// Each path is as it is written, not as the disk spells it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Input {
    /// These are checked first, since one that has changed may no longer need its tileset.
    Template(SourcePath),
    Tileset(SourcePath),
    /// A tileset inside the map, by its place in the map's list. It depends on its images.
    Embedded(usize),
    /// The image of a layer. Only its path goes into the level.
    Picture(SourcePath),
}

/// The fingerprint of each input.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Inputs {
    seen: BTreeMap<Input, u64>,
    has_unknown: bool,
}

impl Inputs {
    /// An input that could not be used, or that cannot be checked again, has no fingerprint.
    pub(super) fn add(&mut self, input: Input, fingerprint: Option<u64>) {
        self.has_unknown |= fingerprint.is_none();
        self.seen.extend(fingerprint.map(|fingerprint| (input, fingerprint)));
    }

    pub(super) fn add_picture(&mut self, path: SourcePath, library: &Library) {
        let fingerprint = (!super::image::is_map(&path)).then(|| spelling(&path, library));
        self.add(Input::Picture(path), fingerprint);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.has_unknown |= other.has_unknown;
        self.seen.extend(other.seen);
    }

    pub(super) fn can_be_checked(&self) -> bool {
        !self.has_unknown
    }

    /// Loads each input as lowering the map would, and gives the tilesets if none has changed.
    pub(super) fn load_unchanged(
        &self,
        map: &SourcePath,
        bytes: &[u8],
        library: &Library,
    ) -> Option<BTreeMap<&Input, Arc<LoadedTileset>>> {
        let has_embedded = self.seen.keys().any(|input| matches!(input, Input::Embedded(_)));
        let parsed = has_embedded.then(|| document::parse::<Map>(bytes, &Place::file(map)));
        let mut listed = parsed.transpose().ok()?.unwrap_or_default().tilesets;
        let mut tilesets = BTreeMap::<_, Arc<LoadedTileset>>::new();
        for (input, &before) in &self.seen {
            let mut note = |loaded| tilesets.entry(input).or_insert(loaded).fingerprint;
            let now = match input {
                Input::Tileset(path) => note(library.tileset(path).ok()?),
                Input::Embedded(place) => {
                    let parsed = std::mem::take(listed.get_mut(*place)?);
                    note(library.embedded_tileset(parsed, map).ok()?)
                }
                Input::Template(path) => library.template(path).ok()?.fingerprint,
                Input::Picture(path) => spelling(path, library),
            };
            if now != before {
                return None;
            }
        }
        Some(tilesets)
    }
}

fn spelling(path: &SourcePath, library: &Library) -> u64 {
    hash::of(&library.context.files.locate(path))
}
