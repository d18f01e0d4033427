//! levelpack.toml: everything that changes a pack's content, other than the project.

mod apply;
mod backdrops;
mod collision;
mod compression;
mod exclude;
mod layers;
mod parse;
mod patterns;
mod picks;
mod slope;
mod sprites;
mod template;

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use toml::Spanned;

pub(crate) use apply::Unmatched;
pub(crate) use backdrops::Backdrops;
pub(crate) use compression::Compression;
pub(crate) use exclude::Exclusions;
pub(crate) use template::template;

use crate::diagnostic::{Code, Diagnostic, Place};

pub(crate) const FILE_NAME: &str = "levelpack.toml";

type Name = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) textures: Textures,
    pub(crate) tiles: Tiles,
    pub(crate) filter: Filter,
    atlas_size: Option<Spanned<u16>>,
    pub(crate) compress: Compression,
    pub(crate) allow_missing: bool,
    pub(crate) allow_warnings: Vec<Code>,
    pub(crate) exclude: Vec<exclude::Glob>,
    /// Whether a scan makes one pack of all that is under this file's folder.
    pub(crate) one_pack: bool,
    layers: BTreeMap<Name, layers::LayerSettings>,
    collision: BTreeMap<Name, collision::CollisionSettings>,
    entities: BTreeMap<Name, EntitySettings>,
    animations: Vec<AnimationSettings>,
    backdrops: Vec<backdrops::BackdropSettings>,
    sprites: BTreeMap<Name, sprites::Abridged<sprites::SpriteSettings>>,
    pub(crate) export: ExportSettings,
    #[cfg_attr(not(feature = "metroidvania-studio"), allow(dead_code))]
    pub(crate) metroidvania_studio: StudioSettings,
    #[cfg_attr(not(feature = "tile-map"), allow(dead_code))]
    pub(crate) tile_map: TileMapSettings,
    /// Layers that the command line makes solid.
    #[serde(skip)]
    pub(crate) solid_layers: Vec<String>,
    /// `exclude`, with that of the settings above in a scan.
    #[serde(skip)]
    pub(crate) exclusions: Exclusions,
    /// Whether the file has only keys that a scan obeys.
    #[serde(skip)]
    pub(crate) is_only_for_scans: bool,
    #[serde(skip)]
    pub(crate) file: Place,
    #[serde(skip)]
    text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Textures {
    #[default]
    Embedded,
    /// Embedded as plain RGBA, which needs no decoding.
    Raw,
    External,
}

/// Which tiles have a picture in the pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tiles {
    #[default]
    All,
    Placed,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Filter {
    #[default]
    Nearest,
    Smooth,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct EntitySettings {
    make: Make,
    component: Option<String>,
    script: Option<String>,
    no_script: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Make {
    #[default]
    Auto,
    Component,
    Code,
    Rectangle,
    Skip,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnimationSettings {
    tileset: Name,
    /// The tile that plays it. The first frame by default.
    tile: Option<u32>,
    frames: Spanned<Vec<u32>>,
    durations: Spanned<Durations>,
}

impl AnimationSettings {
    fn tile(&self) -> Option<u32> {
        self.tile.or(self.frames.get_ref().first().copied())
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected milliseconds, or a list of them")]
enum Durations {
    Same(u32),
    Each(Vec<u32>),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ExportSettings {
    /// Whether files outside the project's root may be copied.
    pub(crate) allow_outside: bool,
}

/// Paths here, as everywhere in the settings, are relative to the project's folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(not(feature = "metroidvania-studio"), allow(dead_code))]
pub(crate) struct StudioSettings {
    pub(crate) catalog: Option<String>,
    /// The folder that `Textures/` stands for in the catalog.
    pub(crate) textures: Option<String>,
}

#[derive(Default, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(not(feature = "tile-map"), allow(dead_code))]
pub(crate) struct TileMapSettings {
    pub(crate) item_sheet: Option<String>,
    /// The item in the sheet's top-left corner.
    pub(crate) first_item: Option<u32>,
    /// A path with `{dex}`, `{name}`, `{gen}` and `{folder}` in it.
    pub(crate) monster_icons: Option<String>,
}

pub(crate) fn is_settings_file(path: &std::path::Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(FILE_NAME).is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

impl Settings {
    pub(crate) fn atlas_size(&self) -> u16 {
        self.atlas_size.as_ref().map_or(2048, |size| *size.get_ref())
    }

    pub(crate) fn embeds_all_pixels(&self) -> bool {
        self.textures != Textures::External && self.tiles == Tiles::All
    }

    pub(crate) fn filter(&self) -> levelpack::Filter {
        match self.filter {
            Filter::Nearest => levelpack::Filter::Nearest,
            Filter::Smooth => levelpack::Filter::Smooth,
        }
    }

    fn place<T>(&self, value: &Spanned<T>) -> Place {
        self.file.offset(&self.text, value.span().start)
    }

    fn error<T>(&self, value: &Spanned<T>, message: impl fmt::Display) -> Diagnostic {
        Diagnostic::error(Code::InvalidSetting, &self.place(value), message)
    }
}
