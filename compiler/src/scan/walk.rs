//! Goes through a folder for the files that may be levels, and obeys the settings on the way.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::SkipReason;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{Files, SourcePath};
use crate::settings::{self, Exclusions, Settings};
use crate::{export, front};

/// What is under a folder. Each `SourcePath` is relative to that.
#[derive(Default)]
pub(super) struct Walk {
    pub(super) candidates: Vec<SourcePath>,
    pub(super) folders: Vec<PathBuf>,
    pub(super) settings_files: Vec<SourcePath>,
    /// The folders that have received an export.
    pub(super) destinations: Vec<SourcePath>,
    pub(super) skipped: Vec<(SourcePath, SkipReason)>,
    pub(super) exclusions: Exclusions,
    pub(super) steering: Vec<Steering>,
}

/// A settings file that has a say in what the scan finds.
#[derive(Debug)]
pub(crate) struct Steering {
    pub(crate) file: PathBuf,
    /// Where it is from the scanned folder, or would be if the command line did not name it.
    pub(crate) name: SourcePath,
    pub(super) is_broken: bool,
    pub(super) one_pack: bool,
    pub(super) is_only_for_scans: bool,
    pub(super) allow_warnings: Vec<Code>,
}

impl Walk {
    /// `config` replaces the settings files under the folder.
    pub(super) fn new(
        files: &Files,
        root: &Path,
        config: Option<&Path>,
        problems: &mut Problems,
    ) -> Self {
        let mut walk = Self::default();
        if let Some(file) = config {
            walk.obey(file, SourcePath::new(settings::FILE_NAME), files, problems);
        }
        // A folder's settings come before all that they may exclude.
        let order = |entry: &DirEntry| {
            (!settings::is_settings_file(entry.path()), entry.file_name().to_owned())
        };
        let mut entries = WalkDir::new(root).follow_links(true).sort_by_key(order).into_iter();
        let relative = |path: &Path| {
            SourcePath::new(&path.strip_prefix(root).unwrap_or(path).to_string_lossy())
        };
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if entry.depth() == 0 || walk.enters(entry.path(), relative(entry.path())) {
                        walk.folders.push(entry.into_path());
                    } else {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) => {
                    let file = relative(entry.path());
                    if is_hidden(&file) {
                        continue;
                    }
                    if !settings::is_settings_file(entry.path()) {
                        walk.meet(file);
                    } else if config.is_none() {
                        walk.settings_files.push(file.clone());
                        walk.obey(entry.path(), file, files, problems);
                    }
                }
                // A link back to a folder above holds nothing new.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    let cause = error.io_error().map_or(String::new(), ToString::to_string);
                    let message = format!("the scan cannot look here: {cause}");
                    if !walk.exclusions.cover(&relative(path)) {
                        problems.push(Diagnostic::warning(
                            Code::UnreadableFile,
                            &Place::given(path),
                            message,
                        ));
                    }
                }
            }
        }
        walk
    }

    fn enters(&mut self, on_disk: &Path, folder: SourcePath) -> bool {
        if is_hidden(&folder) {
            return false;
        }
        let reason = if self.exclusions.cover(&folder) {
            Some(SkipReason::Excluded)
        } else if matches!(folder.file_name(), "target" | "node_modules") {
            Some(SkipReason::ToolFolder)
        } else {
            front::made_by_an_editor(on_disk)
        };
        self.skipped.extend(reason.map(|reason| (folder, reason)));
        reason.is_none()
    }

    fn meet(&mut self, file: SourcePath) {
        if file.file_name() == export::MANIFEST {
            self.destinations.push(file.folder());
        } else if front::may_be_source(&file) {
            if self.exclusions.cover(&file) {
                self.skipped.push((file, SkipReason::Excluded));
            } else {
                self.candidates.push(file);
            }
        }
    }

    /// Applies a settings file that has keys for the scan. Any other settings file is left to its
    /// projects, which read it and report its problems.
    fn obey(&mut self, file: &Path, name: SourcePath, files: &Files, problems: &mut Problems) {
        let bytes = files.read_given(file).unwrap_or_default();
        if !Settings::may_steer_a_scan(&bytes) {
            return;
        }
        let settings = Settings::parse(&bytes, Place::given(file), problems);
        let is_broken = settings.is_none();
        let Settings { exclude, one_pack, is_only_for_scans, allow_warnings, .. } =
            settings.unwrap_or_default();
        self.exclusions.add(&name.folder(), &exclude);
        let file = file.to_owned();
        self.steering.push(Steering {
            file,
            name,
            is_broken,
            one_pack,
            is_only_for_scans,
            allow_warnings,
        });
    }
}

fn is_hidden(path: &SourcePath) -> bool {
    path.file_name().starts_with('.')
}
