//! Reads a project's files. Every read comes through here, which gives the list of what a build
//! depends on.

mod name;
mod path;
mod patience;
mod text;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fmt, fs, io};

use rustc_hash::FxHashMap;

pub use name::name_key;
pub(crate) use path::SourcePath;
pub(crate) use patience::patiently;
pub(crate) use text::{decode, is_image, is_lfs_pointer, parse_json, syntax_error};

use crate::diagnostic::{Code, Diagnostic, Place, Severity};
use crate::limits;

/// Files that are given as bytes, by the path that they stand in for.
pub(crate) type Overlay = FxHashMap<PathBuf, Vec<u8>>;

pub(crate) struct Files<'a> {
    root: &'a Path,
    overlay: &'a Overlay,
    listings: Mutex<FxHashMap<String, Arc<Listing>>>,
    touched: Mutex<Touched>,
}

/// The names in a folder, by their [`name_key`].
type Listing = FxHashMap<String, Vec<String>>;

/// The files that a build looked for, whether or not they were there.
#[derive(Clone, Default)]
pub(crate) struct Touched {
    /// Those that the project needs.
    pub(crate) needed: BTreeSet<SourcePath>,
    /// Those that would change the build by appearing or disappearing.
    pub(crate) probed: BTreeSet<SourcePath>,
    /// Those that only the editor needs, which a copy of the project should have.
    pub(crate) editor_only: BTreeSet<SourcePath>,
    /// Those of the needed that are images.
    pub(crate) images: BTreeSet<SourcePath>,
    pub(crate) searches: BTreeSet<Search>,
}

/// A search upwards for a file of any name. A new one in any of its folders would change the build.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Search {
    /// Absolute, and the nearest first.
    pub folders: Vec<PathBuf>,
    /// In lower case.
    pub extension: String,
    pub(crate) has_found: bool,
}

/// Why a file could not be used.
#[derive(Clone, Debug)]
pub(crate) struct Unreadable {
    /// Follows the file's name in a sentence.
    pub(crate) reason: String,
    pub(crate) help: &'static str,
    code: Code,
    /// Whether the project named the file, and not the user.
    is_needed: bool,
}

impl Unreadable {
    pub(crate) fn because(reason: impl fmt::Display, help: &'static str) -> Self {
        Self { reason: reason.to_string(), help, code: Code::UnreadableFile, is_needed: false }
    }

    pub(crate) fn with_code(self, code: Code) -> Self {
        Self { code, ..self }
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.code == Code::MissingFile
    }

    /// An error about `subject`, such as `level file "a.ldtkl"`.
    pub(crate) fn at(&self, place: &Place, subject: impl fmt::Display) -> Diagnostic {
        Diagnostic::error(self.code, place, format_args!("{subject} {}", self.reason))
            .help(self.help)
            .about_missing_file(self.is_missing() && self.is_needed)
    }

    /// Like [`Self::at`], but a warning if the file is missing and the settings allow that.
    /// `instead` then says what the build does without the file.
    pub(crate) fn unless_allowed(
        &self,
        allow_missing: bool,
        place: &Place,
        subject: impl fmt::Display,
        instead: &str,
    ) -> Diagnostic {
        let error = self.at(place, subject);
        if self.is_missing() && allow_missing {
            error.with_severity(Severity::Warning).help(instead)
        } else {
            error
        }
    }
}

impl<'a> Files<'a> {
    pub(crate) fn new(root: &'a Path, overlay: &'a Overlay) -> Self {
        Self { root, overlay, listings: Mutex::default(), touched: Mutex::default() }
    }

    pub(crate) fn on_disk(&self, path: &SourcePath) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// The path as the disk spells it. A name in another letter case or Unicode normal form matches
    /// if it is the only one that does, so that a project from Windows or macOS builds everywhere.
    pub(crate) fn locate(&self, path: &SourcePath) -> SourcePath {
        self.look_up(path).0
    }

    /// Whether anything has this name. Unlike `find`, it asks the disk only once for each folder.
    pub(crate) fn is_listed(&self, path: &SourcePath) -> bool {
        self.look_up(path).1 || path.is_absolute() && self.on_disk(path).exists()
    }

    fn look_up(&self, path: &SourcePath) -> (SourcePath, bool) {
        let is_given = !self.overlay.is_empty() && self.overlay.contains_key(&self.on_disk(path));
        if is_given || path.is_absolute() {
            return (path.clone(), is_given);
        }
        let (mut found, mut is_there) = (String::with_capacity(path.as_str().len() + 1), false);
        for part in path.as_str().split('/') {
            let listing = self.listing(&found);
            let names = listing.get(&name_key(part)).map_or(&[][..], Vec::as_slice);
            let name = name::meant(part, names);
            is_there = name.is_some();
            found.extend([name.unwrap_or(part), "/"]);
        }
        found.pop();
        (if found == path.as_str() { path.clone() } else { SourcePath::new(&found) }, is_there)
    }

    /// The files in a folder, sorted.
    pub(crate) fn list(&self, folder: &SourcePath) -> Vec<SourcePath> {
        let listing = self.listing(folder.as_str());
        let inside = |name: &String| folder.join(&SourcePath::new(name));
        let mut paths: Vec<_> = listing.values().flatten().map(inside).collect();
        paths.sort();
        self.touched.lock().expect("no panics").probed.insert(folder.clone());
        paths
    }

    /// The files with this extension in the nearest folder that has any, from `start` up to the root
    /// of its repository.
    pub(crate) fn nearest_above(&self, start: &SourcePath, extension: &str) -> Vec<SourcePath> {
        let own = self.on_disk(start).join(".").canonicalize().unwrap_or_default();
        let (mut folders, mut found) = (Vec::new(), Vec::new());
        for (steps, folder) in own.ancestors().enumerate() {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let is_wanted = |name: &PathBuf| {
                name.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
            };
            let names = entries.map(|entry| PathBuf::from(entry.file_name())).filter(is_wanted);
            let climb = |name: PathBuf| format!("{}{}", "../".repeat(steps), name.display());
            found.extend(names.map(|name| start.join(&SourcePath::new(&climb(name)))));
            folders.push(folder.to_owned());
            if !found.is_empty() || folder.join(".git").exists() {
                break;
            }
        }
        let search = Search { folders, extension: extension.into(), has_found: !found.is_empty() };
        self.touched.lock().expect("no panics").searches.insert(search);
        found.sort();
        found
    }

    fn listing(&self, folder: &str) -> Arc<Listing> {
        let mut listings = self.listings.lock().expect("no panics");
        if let Some(listing) = listings.get(folder) {
            return listing.clone();
        }
        let mut listing = Listing::default();
        for entry in fs::read_dir(self.root.join(folder).join(".")).into_iter().flatten().flatten()
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            listing.entry(name_key(&name)).or_default().push(name);
        }
        listings.entry(folder.to_owned()).or_insert(Arc::new(listing)).clone()
    }

    /// Where a file that may be absent is.
    pub(crate) fn find(&self, path: &SourcePath) -> Option<SourcePath> {
        let path = self.locate(path);
        let on_disk = self.on_disk(&path);
        self.touched.lock().expect("no panics").probed.insert(path.clone());
        (self.overlay.contains_key(&on_disk) || on_disk.is_file()).then_some(path)
    }

    pub(crate) fn note_editor_only(&self, path: &SourcePath) {
        let path = self.locate(path);
        self.touched
            .lock()
            .expect("no panics")
            .editor_only
            .extend((!path.is_absolute()).then_some(path));
    }

    /// Reads a file that the project needs.
    pub(crate) fn read(&self, path: &SourcePath) -> Result<Vec<u8>, Unreadable> {
        let path = self.locate(path);
        let bytes = self.read_given(&self.on_disk(&path)).map_err(|unreadable| {
            let unreadable = Unreadable { is_needed: true, ..unreadable };
            if unreadable.is_missing() && path.is_absolute() {
                let reason = "is an absolute path, probably from another computer".into();
                let help = "put the file inside the project and pick it again in the editor";
                return Unreadable { reason, help, ..unreadable };
            }
            unreadable
        });
        let mut touched = self.touched.lock().expect("no panics");
        touched.images.extend(bytes.as_deref().is_ok_and(is_image).then(|| path.clone()));
        touched.needed.insert(path);
        bytes
    }

    /// Reads a file that the project may turn out to need. If it does, call [`Self::note_needed`].
    pub(crate) fn peek(&self, path: &SourcePath) -> Option<Vec<u8>> {
        self.read_given(&self.on_disk(&self.locate(path))).ok()
    }

    pub(crate) fn note_needed(&self, path: &SourcePath) {
        let path = self.locate(path);
        self.touched.lock().expect("no panics").needed.insert(path);
    }

    /// Reads a file that the user named, which is no dependency of the project.
    pub(crate) fn read_given(&self, path: &Path) -> Result<Vec<u8>, Unreadable> {
        self.overlay.get(path).cloned().map_or_else(|| read_file(path), Ok)
    }

    pub(crate) fn has_given(&self, path: &Path) -> bool {
        self.overlay.contains_key(path) || path.exists()
    }

    pub(crate) fn into_touched(self) -> Touched {
        self.touched.into_inner().expect("no panics")
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Unreadable> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Unreadable {
            code: Code::MissingFile,
            ..Unreadable::because("is missing", "restore the file, or correct the path")
        },
        _ => Unreadable::because(format_args!("cannot be read: {error}"), "check its permissions"),
    };
    // Asked first, because opening a pipe would wait for a writer.
    let metadata = patiently(|| fs::metadata(path)).map_err(failed)?;
    if !metadata.is_file() {
        return Err(Unreadable::because("is not a file", "correct the path"));
    }
    if !limits::FILE_BYTES.allows(metadata.len()) {
        return Err(limits::FILE_BYTES.too_large(metadata.len()));
    }
    // The system's endless files say that they are empty.
    if metadata.len() == 0 { Ok(Vec::new()) } else { patiently(|| fs::read(path)).map_err(failed) }
}
