//! The folder that an export writes, and the manifest that says which of its files are ours.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Place};
use crate::files::{self, SourcePath};
use crate::output::{self, Staged};

pub(crate) const MANIFEST: &str = "levelpack-manifest.json";

pub(super) enum Content<'a> {
    Pieces(Vec<&'a [u8]>),
    Copy(PathBuf),
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    /// Relative to the manifest, with `/`.
    packs: Vec<String>,
    /// Every file of the export, packs included.
    files: BTreeSet<String>,
}

pub(super) struct Destination<'a> {
    folder: &'a Path,
    /// What earlier exports wrote.
    owned: BTreeSet<SourcePath>,
    /// Where the project's own files really are.
    sources: BTreeSet<PathBuf>,
    /// Makes a second export to the same folder wait, where the system can lock a folder.
    _lock: Option<File>,
}

impl<'a> Destination<'a> {
    pub(super) fn open(folder: &'a Path, inputs: &[PathBuf]) -> Result<Self, Vec<Diagnostic>> {
        fs::create_dir_all(folder).map_err(|error| vec![output::cannot_write(folder, &error)])?;
        let lock = File::open(folder).ok().filter(|folder| folder.lock().is_ok());
        let (path, place) = (folder.join(MANIFEST), Place::given(folder.join(MANIFEST)));
        let manifest = match files::read_file(&path) {
            Err(why) if why.is_missing => Ok(Manifest::default()),
            Err(why) => Err(why.at(&place, "the manifest")),
            Ok(bytes) => {
                files::decode(&bytes, &place).and_then(|text| files::parse_json(&text, &place))
            }
        };
        let owned = manifest
            .map_err(|error| vec![error])?
            .files
            .iter()
            .map(|path| SourcePath::new(path))
            .collect();
        let sources = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        Ok(Self { folder, owned, sources, _lock: lock })
    }

    /// Every file is complete on disk before the first one takes its place, and packs take theirs last.
    pub(super) fn replace_with(
        self,
        files: BTreeMap<SourcePath, Content>,
    ) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
        let refusals: Vec<_> = files.keys().filter_map(|path| self.refusal(path)).collect();
        if !refusals.is_empty() {
            return Err(refusals);
        }
        self.write(&files).map_err(|error| vec![error])?;
        Ok(files
            .keys()
            .map(|path| self.path_of(path))
            .chain([self.folder.join(MANIFEST)])
            .collect())
    }

    fn write(&self, files: &BTreeMap<SourcePath, Content>) -> Result<(), Diagnostic> {
        let mut staged = Vec::new();
        for (path, content) in files {
            let target = self.path_of(path);
            staged.extend(match content {
                Content::Pieces(pieces) => Staged::new(&target, pieces)?.map(|file| (true, file)),
                Content::Copy(source) => {
                    let bytes = files::read_file(source)
                        .map_err(|why| why.at(&Place::given(source), "the file"))?;
                    Staged::new(&target, &[&bytes])?.map(|file| (false, file))
                }
            });
        }
        staged.sort_by_key(|&(is_pack, _)| is_pack);
        let is_pack =
            |(_, content): &(&SourcePath, &Content)| matches!(content, Content::Pieces(_));
        let packs: Vec<_> =
            files.iter().filter(is_pack).map(|(path, _)| path.as_str().to_owned()).collect();
        let stale: Vec<_> = self
            .owned
            .iter()
            .filter(|path| !files.contains_key(path) && self.refusal(path).is_none())
            .collect();

        // Old and new files are claimed first, so that the next export can finish one that is cut short.
        self.write_manifest(&packs, files.keys().chain(stale.iter().copied()))?;
        staged.into_iter().try_for_each(|(_, file)| file.commit())?;
        for path in stale {
            let _ = fs::remove_file(self.path_of(path));
            let folders = Path::new(path.as_str())
                .ancestors()
                .skip(1)
                .filter(|folder| !folder.as_os_str().is_empty());
            // Removing a folder fails unless it is now empty.
            folders.for_each(|folder| drop(fs::remove_dir(self.folder.join(folder))));
        }
        self.write_manifest(&packs, files.keys())
    }

    fn write_manifest<'p>(
        &self,
        packs: &[String],
        files: impl Iterator<Item = &'p SourcePath>,
    ) -> Result<(), Diagnostic> {
        let manifest = Manifest {
            packs: packs.to_vec(),
            files: files.map(|path| path.as_str().to_owned()).collect(),
        };
        let text = serde_json::to_string_pretty(&manifest).expect("it holds only text");
        output::replace(&self.folder.join(MANIFEST), &[text.as_bytes(), b"\n"])
    }

    fn path_of(&self, path: &SourcePath) -> PathBuf {
        self.folder.join(path.as_str())
    }

    /// Why a path may be neither written nor removed.
    fn refusal(&self, path: &SourcePath) -> Option<Diagnostic> {
        let (target, relative) = (self.path_of(path), Path::new(path.as_str()));
        let is_plain = |part| matches!(part, std::path::Component::Normal(_));
        let steps = relative.ancestors().filter(|step| !step.as_os_str().is_empty());
        let (why, help) = if path.is_absolute()
            || !relative.components().all(is_plain)
            || steps.clone().any(|step| self.folder.join(step).is_symlink())
        {
            ("leads outside the destination", "remove the link, or export to another folder")
        } else if target.canonicalize().is_ok_and(|real| self.sources.contains(&real)) {
            ("is one of the project's own files", "export to another folder")
        } else if path.as_str().eq_ignore_ascii_case(MANIFEST) {
            ("has the name of the manifest", "rename it")
        } else if target.exists() && !self.owned.contains(path) {
            ("is in the way, and no export wrote it", "remove it, or export to another folder")
        } else {
            return None;
        };
        Some(Diagnostic::error(&Place::given(&target), format_args!("the file {why}")).help(help))
    }
}
