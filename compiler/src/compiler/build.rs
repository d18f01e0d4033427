//! Puts the packs of a run in their places.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Compiler;
use super::run::{Goal, OutputOf};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::output::{self, Staging};
use crate::pipeline::{CacheFile, cache_path};
use crate::report::{Compiled, Report};

impl Compiler {
    /// A scan's packs wait in `folder` as they finish, and move to their places at the end. Two
    /// checks need the whole scan first. No output may be another project's input, and each name in
    /// the settings must match in some project.
    pub(crate) fn build_to(&self, folder: &Path, output: &OutputOf) -> Report {
        let staging = Staging::under(folder);
        let mut report = self.run(Goal::Files(&staging, Some(output)));
        let outputs: Vec<_> = report.packs.iter().map(|pack| output(&pack.found)).collect();
        let mut folders: BTreeSet<_> = outputs.iter().map(|path| output::folder_of(path)).collect();
        folders.extend(self.path.is_dir().then_some(folder));
        folders.into_iter().for_each(output::remove_stale);

        let extensions: BTreeSet<_> = outputs
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .map(|real| extension(&real))
            .collect();
        let alike = report
            .inputs
            .iter()
            .filter(|input| !extensions.is_empty() && extensions.contains(&extension(input)));
        let inputs = alike.filter_map(|input| input.canonicalize().ok()).collect();
        report.packs.retain_mut(|pack| {
            let path = output(&pack.found);
            let written = write_pack(pack, &path, &inputs);
            pack.on_disk.iter_mut().for_each(|file| file.clone_from(&path));
            pack.output = Some(path);
            written.map_err(|error| report.diagnostics.push(error)).is_ok()
        });
        report
    }
}

fn extension(path: &Path) -> Option<std::ffi::OsString> {
    path.extension().map(ToOwned::to_owned)
}

/// `inputs` has the real paths of the inputs that an output could be.
fn write_pack(pack: &Compiled, path: &Path, inputs: &BTreeSet<PathBuf>) -> Result<(), Diagnostic> {
    if path.canonicalize().is_ok_and(|real| inputs.contains(&real)) {
        return Err(Diagnostic::error(
            Code::WouldOverwrite,
            &Place::given(path),
            "the output would replace an input",
        )
        .help("name another file"));
    }
    if !pack.built.is_written {
        output::check_kind(path, "lpk", &levelpack::format::MAGIC)?;
        match &pack.on_disk {
            Some(staged) => output::commit(staged, path)?,
            None => output::replace(path, &pack.built.bytes.pieces())?,
        }
    }
    // The cache only saves time, so failing to write it is no fault.
    match &pack.built.cache {
        CacheFile::Write(cache) => drop(output::replace(&cache_path(path), &[cache])),
        CacheFile::Remove => drop(std::fs::remove_file(cache_path(path))),
        CacheFile::Keep => {}
    }
    Ok(())
}
