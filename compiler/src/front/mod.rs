//! Front ends: each reads one editor's files into the model.

mod detect;
mod join;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod lost;
#[cfg(feature = "metroidvania-studio")]
mod studio;
#[cfg(feature = "tile-map")]
mod tile_map;
#[cfg(feature = "tiled")]
mod tiled;

use std::path::Path;

use levelpack::Color;

pub(crate) use detect::{Detected, Format, concerns_a_scan, detect, may_be_source};

use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{Files, SourcePath};
use crate::images::{Flattening, ImageFiles};
use crate::memos::Memos;
use crate::model::Project;
use crate::scan::SkipReason;
use crate::settings::Settings;

/// What makes one pack.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The pack's name. It comes from a file's or folder's name, never from its content.
    pub(crate) name: String,
    /// Several files make one world. When read, they are relative to the project's folder.
    pub(crate) files: Vec<SourcePath>,
    /// If `one_pack` joined several sources, those. `files` then has the files of them all.
    pub(crate) parts: Vec<Source>,
}

impl Source {
    pub(crate) fn new(name: String, files: Vec<SourcePath>) -> Self {
        Self { name, files, parts: Vec::new() }
    }

    /// Its parts, or else itself.
    fn worlds(&self) -> &[Self] {
        if self.parts.is_empty() { std::slice::from_ref(self) } else { &self.parts }
    }
}

/// One editor's files under a scanned folder, sorted into packs.
#[derive(Default)]
pub(crate) struct Grouped {
    /// The files of one source share a folder.
    pub(crate) sources: Vec<Source>,
    pub(crate) skipped: Vec<(SourcePath, SkipReason)>,
}

/// What a front end reads through.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) source: &'a Source,
    pub(crate) files: &'a Files<'a>,
    pub(crate) images: &'a ImageFiles<'a>,
    pub(crate) settings: &'a Settings,
    #[cfg_attr(not(feature = "tiled"), allow(dead_code))]
    pub(crate) memos: &'a (dyn AsRef<Memos> + Sync),
}

/// One editor's part in scanning and reading.
struct Front {
    /// The pack's name for a file that is named directly.
    pack_name: fn(&SourcePath) -> String,
    /// Turns this editor's files under a scanned folder into packs, leaving out copies and old
    /// revisions. Paths are relative to `root`.
    group: fn(root: &Path, found: Vec<SourcePath>, &mut Problems) -> Grouped,
    /// Reads a source, given the bytes of its first file. Gives `None` only after an error.
    read: for<'a> fn(&Context<'a>, first: Vec<u8>, &mut Problems) -> Option<Project<'a>>,
}

impl Format {
    fn front(self, place: &Place) -> Result<&'static Front, Diagnostic> {
        match self {
            #[cfg(feature = "ldtk")]
            Self::Ldtk => Ok(&ldtk::FRONT),
            #[cfg(feature = "tiled")]
            Self::Tiled => Ok(&tiled::FRONT),
            #[cfg(feature = "metroidvania-studio")]
            Self::Studio => Ok(&studio::FRONT),
            #[cfg(feature = "tile-map")]
            Self::TileMap => Ok(&tile_map::FRONT),
            #[allow(unreachable_patterns, reason = "reached when a front end is left out")]
            _ => {
                let feature = self.feature();
                let message = format!("this build of the compiler cannot read {feature} files");
                Err(Diagnostic::error(Code::FeatureOff, place, message)
                    .help(format!("turn on the `{feature}` feature of levelpack-compiler")))
            }
        }
    }

    pub(crate) fn pack_name(self, file: &SourcePath) -> String {
        self.front(&Place::default()).map_or_else(|_| stem(file), |front| (front.pack_name)(file))
    }

    /// How the editor shows an Aseprite file.
    pub(crate) fn flattening(self) -> Flattening {
        if self == Self::Ldtk { Flattening::FrameSheet } else { Flattening::FirstFrame }
    }

    /// Whether a scan makes one pack from all of a folder's files of this format.
    pub(crate) fn joins_files(self) -> bool {
        self != Self::Ldtk
    }

    pub(crate) fn group(
        self,
        root: &Path,
        found: Vec<SourcePath>,
        problems: &mut Problems,
    ) -> Grouped {
        let front = problems.ok(self.front(&Place::given(root.join(found[0].as_str()))));
        front.map_or_else(Grouped::default, |front| (front.group)(root, found, problems))
    }

    pub(crate) fn read<'a>(
        self,
        context: &Context<'a>,
        first: Vec<u8>,
        problems: &mut Problems,
    ) -> Option<Project<'a>> {
        let front = problems.ok(self.front(&Place::file(&context.source.files[0])))?;
        // Tiled joins its own parts, since its worlds share maps' folders, tilesets and a project.
        if context.source.parts.is_empty() || self == Self::Tiled {
            (front.read)(context, first, problems)
        } else {
            join::read(front, context, problems)
        }
    }
}

/// Why a scan need not look into a folder, if an editor makes it.
#[cfg_attr(not(feature = "ldtk"), allow(unused_variables))]
pub(crate) fn made_by_an_editor(folder: &Path) -> Option<SkipReason> {
    #[cfg(feature = "ldtk")]
    return ldtk::scan::made_by_the_editor(folder);
    #[cfg(not(feature = "ldtk"))]
    None
}

fn stem(file: &SourcePath) -> String {
    file.stem().to_owned()
}

/// The name for the pack that the files of a folder make together.
pub(crate) fn folder_name(root: &Path, folder: &SourcePath) -> String {
    let folder = root.join(folder.as_str());
    let full = folder.join(".").canonicalize().unwrap_or_default();
    let name = folder.file_name().or(full.file_name());
    name.map_or("levels".into(), |name| name.to_string_lossy().into_owned())
}

/// The few keys of a scanned JSON file that say which pack it belongs to. If the file is broken,
/// its build says how.
fn peek<T: serde::de::DeserializeOwned>(root: &Path, file: &SourcePath) -> Option<T> {
    let bytes = crate::files::read_file(&root.join(file.as_str())).ok()?;
    serde_json::from_str(&crate::files::decode(&bytes, &Place::default()).ok()?).ok()
}

/// The option that `written` names. The first is the default, also for a name that is unknown.
fn choice<T: Copy>(
    key: &str,
    written: Option<&str>,
    options: &[(&str, T)],
    place: &Place,
    problems: &mut Problems,
) -> T {
    let (default_name, default) = options[0];
    let Some(written) = written else { return default };
    options.iter().find(|(name, _)| *name == written).map_or_else(
        || {
            let message =
                format!("`{key}` is {written:?}, which is unknown; using {default_name:?}");
            problems.push(Diagnostic::warning(Code::UnknownValue, place, message));
            default
        },
        |&(_, option)| option,
    )
}

/// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
pub(crate) fn hex_color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8));
    match *digits.collect::<Option<Vec<u8>>>()? {
        [r, g, b] => Some(Color::new(r * 17, g * 17, b * 17, 255)),
        [r, g, b, a] => Some(Color::new(r * 17, g * 17, b * 17, a * 17)),
        ref long @ [_, _, _, _, _, _, ref alpha @ ..] if matches!(alpha.len(), 0 | 2) => {
            let channel =
                |at: usize| long.get(at..at + 2).map_or(255, |pair| pair[0] << 4 | pair[1]);
            Some(Color::new(channel(0), channel(2), channel(4), channel(6)))
        }
        _ => None,
    }
}
