//! Finds the projects that a path stands for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::diagnostic::{Diagnostic, Place, Problems, Severity};
use crate::files::{self, Files, Overlay, SourcePath};
use crate::front::{self, Detected, Format, Source};
use crate::{export, parallel, settings};

/// A project, and where it is.
pub(crate) struct Found {
    /// The project's folder.
    pub(crate) root: PathBuf,
    /// That folder, from the scanned one.
    pub(crate) subfolder: SourcePath,
    pub(crate) format: Format,
    pub(crate) source: Source,
    /// The first file's bytes, if they had to be read to tell its format.
    pub(crate) first: Option<Vec<u8>>,
}

impl Found {
    pub(crate) fn main_file(&self) -> PathBuf {
        self.root.join(self.source.files[0].as_str())
    }

    /// Whether it is a folder's loose files, and not one file with what that names.
    pub(crate) fn is_named_after_its_folder(&self) -> bool {
        self.format.pack_name(&self.source.files[0]) != self.source.name
    }

    /// The name of the settings file that is for this project alone.
    pub(crate) fn own_settings_name(&self) -> String {
        format!("{}.{}", self.source.name, settings::FILE_NAME)
    }

    /// Where its pack goes if no output is named.
    pub(crate) fn default_output(&self) -> PathBuf {
        self.root.join(format!("{}.lpk", self.source.name))
    }

    /// Where its pack goes in a folder of outputs.
    pub(crate) fn output_name(&self) -> PathBuf {
        Path::new(self.subfolder.as_str()).join(format!("{}.lpk", self.source.name))
    }
}

/// The project in one file.
pub(crate) fn identify(path: &Path, overlay: &Overlay) -> Result<Found, Diagnostic> {
    let (root, place) = (path.parent().unwrap_or(path).to_owned(), Place::given(path));
    let file = SourcePath::new(&path.file_name().unwrap_or_default().to_string_lossy());
    let bytes =
        Files::new(&root, overlay).read_given(path).map_err(|why| why.at(&place, "the file"))?;
    match front::detect(&file, &place, || Ok(&bytes))? {
        Detected::Source(format) | Detected::Perhaps(format) => {
            let source = Source { name: format.pack_name(&file), files: vec![file] };
            Ok(Found { root, subfolder: SourcePath::default(), format, source, first: Some(bytes) })
        }
        Detected::Incomplete(what, help) => Err(Diagnostic::error(&place, what).help(help)),
        Detected::Other(what, help) => {
            Err(Diagnostic::error(&place, format_args!("the file is {what}")).help(help))
        }
    }
}

/// The projects under a folder, in the order of their outputs. Also gives the folders looked in,
/// and the settings files seen there.
pub(crate) fn scan(root: &Path, problems: &mut Problems) -> (Vec<Found>, Vec<PathBuf>) {
    let (mut candidates, mut seen) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || settings::is_settings_file(entry.path()) => {
                seen.push(entry.into_path())
            }
            Ok(entry) => {
                let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
                candidates.extend(
                    Some(SourcePath::new(&relative.to_string_lossy())).filter(front::may_be_source),
                );
            }
            // A link back to a folder above holds nothing new.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let place = Place::given(error.path().unwrap_or(root));
                let cause = error.io_error().map_or(String::new(), ToString::to_string);
                problems.push(Diagnostic::warning(
                    &place,
                    format_args!("the scan cannot look here: {cause}"),
                ));
            }
        }
    }

    let detect = |file: &SourcePath| {
        let path = root.join(file.as_str());
        let place = Place::given(&path);
        front::detect(file, &place, || {
            files::read_file(&path).map_err(|why| why.at(&place, "the file"))
        })
    };
    let detected = parallel::map(&candidates, detect);
    let (mut by_format, mut unreadable) = (BTreeMap::<Format, Vec<SourcePath>>::new(), Vec::new());
    for (file, detected) in candidates.into_iter().zip(detected) {
        match detected {
            Ok(Detected::Source(format)) => by_format.entry(format).or_default().push(file),
            Ok(_) => {}
            Err(error) => unreadable.push((file.folder(), error)),
        }
    }

    let mut found = Vec::new();
    for (format, files) in by_format {
        found.extend(format.group(root, files, problems).into_iter().map(|source| {
            let subfolder = source.files[0].folder();
            let files = source.files.iter().map(|file| SourcePath::new(file.file_name())).collect();
            let source = Source { files, ..source };
            Found { root: root.join(subfolder.as_str()), subfolder, format, source, first: None }
        }));
    }
    let found = without_gaps(found, unreadable, problems);
    if found.is_empty() && !problems.has_errors() {
        let error = Diagnostic::error(&Place::given(root), "the folder holds no project or map");
        problems.push(error.help("hidden folders, `target` and editors' backups are not searched"));
    }
    (without_clashes(found, problems), seen)
}

/// Leaves out each pack that an unreadable file beside its own may be a level of.
fn without_gaps(
    mut found: Vec<Found>,
    unreadable: Vec<(SourcePath, Diagnostic)>,
    problems: &mut Problems,
) -> Vec<Found> {
    let may_lack = |project: &Found, folder: &SourcePath| {
        project.format.joins_files() && project.subfolder == *folder
    };
    for (folder, error) in &unreadable {
        problems.push(if found.iter().any(|project| may_lack(project, folder)) {
            error.clone().help("it may be one of this folder's levels; mend it, or move it away")
        } else {
            let help = "the scan cannot tell whether this is a level, and passes over it";
            error.clone().with_severity(Severity::Warning).help(help)
        });
    }
    found.retain(|project| !unreadable.iter().any(|(folder, _)| may_lack(project, folder)));
    found
}

/// Names that differ only in case clash too, since they would on Windows and macOS.
fn without_clashes(found: Vec<Found>, problems: &mut Problems) -> Vec<Found> {
    let mut by_output = BTreeMap::<String, Vec<Found>>::new();
    for project in found {
        by_output
            .entry(files::name_key(&project.output_name().to_string_lossy()))
            .or_default()
            .push(project);
    }
    by_output.retain(|_, projects| {
        for other in &projects[1..] {
            let (first, output) = (projects[0].main_file(), other.output_name());
            let message =
                format!("it and {} would both be written to {}", first.display(), output.display());
            problems.push(
                Diagnostic::error(&Place::given(other.main_file()), message).help("rename one"),
            );
        }
        projects.len() == 1
    });
    by_output.into_values().flatten().collect()
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    // LDtk writes these into a folder that is named after the project.
    let is_ldtk_output = || {
        let folder = entry.path().parent().unwrap_or(entry.path());
        let is_project = |extension: &&str| folder.with_added_extension(extension).is_file();
        matches!(&*name, "backups" | "png" | "simplified" | "tiled")
            && ["ldtk", "LDTK", "json"].iter().any(is_project)
    };
    name.starts_with('.')
        || entry.file_type().is_dir()
            && (matches!(&*name, "target" | "node_modules")
                || has_backup_stamp(&name)
                || entry.path().join(export::MANIFEST).is_file()
                || is_ldtk_output())
}

/// LDtk can keep its backups anywhere, and itself knows them by the time in the folder's name.
fn has_backup_stamp(name: &str) -> bool {
    const STAMP: &[u8] = b"_0000-00-00_00-00-00";
    let fits = |(&own, &stamp): (&u8, &u8)| {
        if stamp == b'0' { own.is_ascii_digit() } else { own == stamp }
    };
    name.as_bytes().windows(STAMP.len()).any(|window| window.iter().zip(STAMP).all(fits))
}
