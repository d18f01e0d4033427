//! The folder that an export writes. It touches only files that the same project's export wrote
//! there, and that nobody has changed since.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use super::manifest::{Claim, Export, Hash, MANIFEST, Manifest, way};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{self, SourcePath};
use crate::output::{self, Staging};
use crate::parallel;
use crate::report::Compiled;

const KEEP_OR_FORCE: &str = "move it away if you want to keep it, or pass --force";

pub(super) enum Content<'a> {
    Pack(&'a Compiled),
    Copy(PathBuf),
}

/// What an export is asked to do.
pub(super) struct Request<'a> {
    pub(super) folder: &'a Path,
    pub(super) staging: &'a Staging,
    /// The real path of the project or the scanned folder.
    pub(super) project: PathBuf,
    pub(super) sources: bool,
    pub(super) force: bool,
    pub(super) inputs: &'a [PathBuf],
}

pub(super) struct Destination<'a> {
    request: Request<'a>,
    real_folder: PathBuf,
    export: Export,
    manifest: Manifest,
    /// Where the project's own files really are.
    inputs: BTreeSet<PathBuf>,
    /// Makes a second export to the same folder wait, where the system can lock a folder.
    _lock: Option<File>,
}

/// A file that is ready to take its place.
struct Prepared<'a> {
    path: &'a SourcePath,
    is_pack: bool,
    claim: Claim,
    hash: Hash,
    /// `None` if its place has this content already.
    staged: Option<PathBuf>,
}

impl<'a> Destination<'a> {
    pub(super) fn open(request: Request<'a>) -> Result<Self, Diagnostic> {
        let folder = request.folder;
        let real_folder = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        let real_folder = real_folder.map_err(|error| output::cannot_write(folder, &error))?;
        let lock = File::open(folder).ok().filter(|folder| folder.lock().is_ok());
        Ok(Self {
            export: Export {
                project: way(&real_folder, &request.project),
                sources: request.sources,
            },
            manifest: Manifest::read(folder)?,
            inputs: request.inputs.iter().filter_map(|input| input.canonicalize().ok()).collect(),
            real_folder,
            request,
            _lock: lock,
        })
    }

    /// Returns the files that it removed, or `None` after an error. One refusal leaves all as it was.
    pub(super) fn replace_with(
        mut self,
        files: &BTreeMap<SourcePath, Content>,
        problems: &mut Problems,
    ) -> Option<Vec<PathBuf>> {
        let prepared = parallel::map(files, |(path, content)| self.prepare(path, content));
        let prepared: Vec<_> = prepared.into_iter().filter_map(|file| problems.ok(file)).collect();
        let others: Vec<_> =
            self.manifest.files.iter().filter(|path| !files.contains_key(path)).cloned().collect();
        let stale: Vec<_> = others.into_iter().filter(|path| self.let_go(path, problems)).collect();
        if problems.has_errors() {
            return None;
        }
        let mut removed = Vec::new();
        problems.ok(self.write(prepared, &stale, &mut removed));
        Some(removed)
    }

    fn prepare<'p>(
        &self,
        path: &'p SourcePath,
        content: &Content,
    ) -> Result<Prepared<'p>, Diagnostic> {
        self.check_place(path)?;
        let target = self.path_of(path);
        let failed = |error: io::Error| output::cannot_write(&target, &error);
        let copied;
        let (origin, pieces, waiting) = match content {
            Content::Pack(pack) => {
                (pack.source(), pack.built.bytes.pieces(), pack.on_disk.as_ref())
            }
            Content::Copy(source) => {
                copied = files::read_file(source)
                    .map_err(|why| why.at(&Place::given(source), "the file"))?;
                (source.clone(), vec![&*copied], None)
            }
        };
        let origin = way(&self.real_folder, &origin.canonicalize().unwrap_or(origin));
        let hash = waiting.map_or_else(|| Ok(Hash::of_pieces(&pieces)), |file| Hash::of_file(file));
        let hash = hash.map_err(failed)?;
        let existing = self.hash_on_disk(path)?;
        if let Some(existing) = existing.as_ref().filter(|_| !self.request.force) {
            self.check_replaceable(path, existing, &hash, &origin)?;
        }
        let stage = || {
            let file = waiting.cloned().map_or_else(|| self.request.staging.add(&pieces), Ok)?;
            output::sync(&file).map(|()| file)
        };
        let staged = (existing.as_ref() != Some(&hash)).then(stage).transpose().map_err(failed)?;
        let (is_pack, claim) =
            (matches!(content, Content::Pack(_)), Claim { export: self.export.clone(), origin });
        Ok(Prepared { path, is_pack, claim, hash, staged })
    }

    /// Refuses a path that may be neither written nor removed, even by force.
    fn check_place(&self, path: &SourcePath) -> Result<(), Diagnostic> {
        let relative = Path::new(path.as_str());
        let is_plain = |part| matches!(part, Component::Normal(_));
        let mut steps = relative.ancestors().filter(|step| !step.as_os_str().is_empty());
        let (why, help) = if path.is_absolute()
            || !relative.components().all(is_plain)
            || steps.any(|step| self.request.folder.join(step).is_symlink())
        {
            ("leads outside the destination", "remove the link, or export to another folder")
        } else if self.path_of(path).canonicalize().is_ok_and(|real| self.inputs.contains(&real)) {
            ("is one of the project's own files", "export to another folder")
        } else if path.as_str().eq_ignore_ascii_case(MANIFEST) {
            ("has the name of the manifest", "rename it")
        } else {
            return Ok(());
        };
        Err(self.refusal(path, why).help(help))
    }

    fn check_replaceable(
        &self,
        path: &SourcePath,
        existing: &Hash,
        new: &Hash,
        origin: &SourcePath,
    ) -> Result<(), Diagnostic> {
        let why = match self.manifest.records.get(path) {
            _ if !self.manifest.files.contains(path) => "is in the way, and no export wrote it",
            _ if existing == new => return Ok(()),
            None => "may have been edited: the manifest is from levelpack 0.1, and cannot tell",
            Some(record) if !record.hashes.contains(existing) => {
                "has been edited since it was exported"
            }
            Some(record) => {
                let is_rival = |claim: &&Claim| {
                    claim.export != self.export && claim.origin != *origin && self.is_alive(claim)
                };
                let Some(rival) = record.claims.iter().find(is_rival) else { return Ok(()) };
                let why =
                    format!("belongs to the export of another project, {}", rival.export.project);
                return Err(self
                    .refusal(path, &why)
                    .help("rename one, export to another folder, or pass --force"));
            }
        };
        Err(self.refusal(path, why).help(KEEP_OR_FORCE))
    }

    /// Whether a claim's origin still exists. A project that was moved or renamed leaves claims
    /// behind, and those must not block its next export.
    fn is_alive(&self, claim: &Claim) -> bool {
        self.path_of(&claim.origin).exists()
    }

    /// Gives up the claim on a listed file that this export does not need. Returns whether the file
    /// is to be removed.
    fn let_go(&mut self, path: &SourcePath, problems: &mut Problems) -> bool {
        let target = self.path_of(path);
        let is_shared = |claims: &[Claim]| claims.iter().any(|claim| claim.export != self.export);
        match self.manifest.records.get(path) {
            Some(record) if is_shared(&record.claims) => {
                let record = self.manifest.records.entry(path.clone()).or_default();
                record.claims.retain(|claim| claim.export != self.export);
            }
            _ if self.check_place(path).is_err() || !target.is_file() => self.manifest.forget(path),
            None => {
                let message = "this export does not need the file, which levelpack 0.1 wrote";
                let help = "delete it, unless it was edited or is another project's";
                problems.push(
                    Diagnostic::warning(Code::LeftOver, &Place::given(&target), message).help(help),
                );
            }
            Some(record) => {
                let is_unchanged =
                    Hash::of_file(&target).is_ok_and(|hash| record.hashes.contains(&hash));
                if is_unchanged || self.request.force {
                    return true;
                }
                let why = "would be removed, but has been edited since it was exported";
                problems.push(self.refusal(path, why).help(KEEP_OR_FORCE));
            }
        }
        false
    }

    /// Packs take their places last, so that none names a file that is not there yet.
    fn write(
        &mut self,
        mut files: Vec<Prepared>,
        stale: &[SourcePath],
        removed: &mut Vec<PathBuf>,
    ) -> Result<(), Diagnostic> {
        files.sort_by_key(|file| file.is_pack);
        // The manifest first claims both the old content and the new. If this export is cut short,
        // the next one can then finish it.
        files.iter().for_each(|file| self.claim(file));
        self.write_manifest()?;
        let mut folders = BTreeSet::from([self.request.folder.to_owned()]);
        for file in files {
            let target = self.path_of(file.path);
            file.staged.iter().try_for_each(|staged| output::commit(staged, &target))?;
            folders.insert(output::folder_of(&target).to_owned());
            self.manifest.records.entry(file.path.clone()).or_default().hashes = [file.hash].into();
        }
        for folder in &folders {
            output::sync_folder(folder);
            output::remove_stale(folder);
        }
        for path in stale {
            removed.push(self.remove(path)?);
            self.manifest.forget(path);
        }
        self.write_manifest()
    }

    fn claim(&mut self, file: &Prepared) {
        let mut record = self.manifest.records.remove(file.path).unwrap_or_default();
        // Another export keeps its claim only while the file is still what it wrote, or would write.
        record.claims.retain(|other| {
            let agrees = file.staged.is_none() || other.origin == file.claim.origin;
            other.export != self.export && agrees && self.is_alive(other)
        });
        record.claims.push(file.claim.clone());
        record.claims.sort();
        record.hashes.insert(file.hash.clone());
        self.manifest.records.insert(file.path.clone(), record);
        self.manifest.files.insert(file.path.clone());
        self.manifest.packs.extend(file.is_pack.then(|| file.path.clone()));
    }

    fn remove(&self, path: &SourcePath) -> Result<PathBuf, Diagnostic> {
        let target = self.path_of(path);
        fs::remove_file(&target)
            .map_err(|error| self.refusal(path, &format!("cannot be removed: {error}")))?;
        let folders = Path::new(path.as_str()).ancestors().skip(1);
        for folder in folders.filter(|folder| !folder.as_os_str().is_empty()) {
            // Removing a folder fails unless it is now empty.
            let _ = fs::remove_dir(self.request.folder.join(folder));
        }
        Ok(target)
    }

    fn write_manifest(&self) -> Result<(), Diagnostic> {
        let (path, text) = (self.request.folder.join(MANIFEST), self.manifest.to_text());
        if !output::holds(&path, &[text.as_bytes()]) {
            let staged = self.request.staging.add(&[text.as_bytes()]);
            let synced = staged.and_then(|file| output::sync(&file).map(|()| file));
            output::commit(&synced.map_err(|error| output::cannot_write(&path, &error))?, &path)?;
            output::sync_folder(self.request.folder);
        }
        Ok(())
    }

    fn hash_on_disk(&self, path: &SourcePath) -> Result<Option<Hash>, Diagnostic> {
        let target = self.path_of(path);
        match Hash::of_file(&target) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            hashed => hashed.map(Some).map_err(|error| output::cannot_write(&target, &error)),
        }
    }

    fn path_of(&self, path: &SourcePath) -> PathBuf {
        self.request.folder.join(path.as_str())
    }

    fn refusal(&self, path: &SourcePath, why: &str) -> Diagnostic {
        Diagnostic::error(
            Code::WouldOverwrite,
            &Place::given(self.path_of(path)),
            format_args!("the file {why}"),
        )
    }
}
