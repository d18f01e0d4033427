//! The record that a destination keeps: what each export wrote there, by content and by project.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::diagnostic::{Diagnostic, Place};
use crate::files::{self, SourcePath};

pub(crate) const MANIFEST: &str = "levelpack-manifest.json";

/// Every path is relative to the manifest, with `/`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) packs: BTreeSet<SourcePath>,
    /// The files of every export, packs included.
    pub(super) files: BTreeSet<SourcePath>,
    /// Version 0.1 kept none, so nothing is known of a file that has no record.
    #[serde(default)]
    pub(super) records: BTreeMap<SourcePath, Record>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// While an export is under way, both the old content and the new.
    pub(super) hashes: BTreeSet<Hash>,
    /// The exports that need the file. The file is removed once there are none.
    pub(super) claims: Vec<Claim>,
}

/// Records that an export needs a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Claim {
    #[serde(flatten)]
    pub(super) export: Export,
    /// The file that it is a copy of, or the project that it is the pack of.
    pub(super) origin: SourcePath,
}

/// What tells one export from the others of a destination.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Export {
    /// The project or the scanned folder.
    pub(super) project: SourcePath,
    pub(super) sources: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Hash(String);

impl Hash {
    pub(super) fn of_pieces(pieces: &[&[u8]]) -> Self {
        let mut hasher = Xxh3Default::new();
        pieces.iter().for_each(|piece| hasher.update(piece));
        Self::from(hasher)
    }

    pub(super) fn of_file(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for a writer.
        crate::output::check_is_file(path)?;
        let (mut file, mut hasher, mut buffer) =
            (File::open(path)?, Xxh3Default::new(), vec![0; 1 << 16]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(Self::from(hasher)),
                read => hasher.update(&buffer[..read]),
            }
        }
    }
}

impl From<Xxh3Default> for Hash {
    fn from(hasher: Xxh3Default) -> Self {
        Self(format!("{:032x}", hasher.digest128()))
    }
}

impl Manifest {
    /// Empty if the folder has none.
    pub(super) fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let path = folder.join(MANIFEST);
        let place = Place::given(&path);
        match files::read_file(&path) {
            Err(why) if why.is_missing() => Ok(Self::default()),
            Err(why) => Err(why.at(&place, "the manifest")),
            Ok(bytes) => files::decode(&bytes, &place)
                .and_then(|text| files::parse_json(&text, &place))
                .map_err(|error| error.help("restore the manifest, or export to an empty folder")),
        }
    }

    pub(super) fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("it holds only text") + "\n"
    }

    pub(super) fn forget(&mut self, path: &SourcePath) {
        self.packs.remove(path);
        self.files.remove(path);
        self.records.remove(path);
    }
}

/// The relative path from one real path to another. It stays true when a repository that holds both
/// is moved.
pub(super) fn way(from: &Path, to: &Path) -> SourcePath {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    // Two drives share no folder.
    let up = from.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    let steps: std::path::PathBuf = up.chain(to.components().skip(shared)).collect();
    SourcePath::new(steps.to_string_lossy().trim_start_matches(r"\\?\"))
}
