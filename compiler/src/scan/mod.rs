//! Finds the projects that a path stands for.

mod skipped;
mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use skipped::{SkipReason, Skipped};
pub(crate) use walk::Steering;

use crate::diagnostic::{Code, Diagnostic, Place, Problems, Severity};
use crate::files::{self, Files, Overlay, SourcePath};
use crate::front::{self, Detected, Format, Source};
use crate::settings::{self, Exclusions};
use crate::{export, parallel};
use walk::Walk;

/// The projects that a path stands for, and how they were picked.
#[derive(Default)]
pub(crate) struct Scan {
    /// In the order of their outputs.
    pub(crate) projects: Vec<Found>,
    /// The paths that decide which projects there are.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) skipped: Vec<Skipped>,
    /// The settings files that some project should use. One that none uses gets a warning.
    pub(crate) project_settings: Vec<PathBuf>,
    pub(crate) steering: Vec<Steering>,
    /// `None` if the path is a file.
    pub(crate) exclusions: Option<Exclusions>,
}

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
    /// For a source whose files are relative to the scanned folder.
    fn in_folder(root: &Path, subfolder: SourcePath, format: Format, mut source: Source) -> Self {
        let of_parts = source.parts.iter_mut().flat_map(|part| &mut part.files);
        for file in source.files.iter_mut().chain(of_parts) {
            *file = file.within(&subfolder).expect("the folder holds the source");
        }
        Self { root: root.join(subfolder.as_str()), subfolder, format, source, first: None }
    }

    pub(crate) fn main_file(&self) -> PathBuf {
        self.root.join(self.source.files[0].as_str())
    }

    /// Whether it is a folder's loose files, and not one file with what that names.
    pub(crate) fn is_named_after_its_folder(&self) -> bool {
        !self.source.parts.is_empty()
            || self.format.pack_name(&self.source.files[0]) != self.source.name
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
            let source = Source::new(format.pack_name(&file), vec![file]);
            Ok(Found { root, subfolder: SourcePath::default(), format, source, first: Some(bytes) })
        }
        Detected::Incomplete(what, help) => {
            Err(Diagnostic::error(Code::WrongKindOfFile, &place, what).help(help))
        }
        Detected::Other(what, help) => Err(Diagnostic::error(
            Code::WrongKindOfFile,
            &place,
            format_args!("the file is {what}"),
        )
        .help(help)),
    }
}

impl Scan {
    /// `config` replaces the settings files under the folder.
    pub(crate) fn of_folder(
        root: &Path,
        config: Option<&Path>,
        overlay: &Overlay,
        problems: &mut Problems,
    ) -> Self {
        let mut walk = Walk::new(&Files::new(root, overlay), root, config, problems);
        let seen: Vec<_> = walk.candidates.iter().chain(&walk.settings_files).collect();
        let copies = export::copies_among(root, &walk.destinations, &seen);
        let (mut by_format, mut unreadable) = (BTreeMap::<Format, Vec<_>>::new(), Vec::new());
        let detected = parallel::map(&walk.candidates, |file| detect(root, file));
        for (file, detected) in walk.candidates.into_iter().zip(detected) {
            match detected {
                Ok(Detected::Other(..)) => {}
                _ if copies.contains(&file) => walk.skipped.push((file, SkipReason::Exported)),
                Ok(Detected::Source(format)) => by_format.entry(format).or_default().push(file),
                Ok(Detected::Perhaps(_)) => walk.skipped.push((file, SkipReason::Doubtful)),
                Ok(Detected::Incomplete(what, help)) => {
                    let place = Place::given(root.join(file.as_str()));
                    problems
                        .push(Diagnostic::warning(Code::WrongKindOfFile, &place, what).help(help));
                    walk.skipped.push((file, SkipReason::Doubtful));
                }
                Err(error) => unreadable.push((file.folder(), error)),
            }
        }
        let mut sources = Vec::new();
        for (format, files) in by_format {
            let grouped = format.group(root, files, problems);
            sources.extend(grouped.sources.into_iter().map(|source| (format, source)));
            walk.skipped.extend(grouped.skipped);
        }
        let found =
            without_gaps(into_packs(root, sources, &walk.steering, problems), unreadable, problems);
        let on_disk = |path: &SourcePath| root.join(path.as_str());
        let skipped = walk
            .skipped
            .iter()
            .map(|(path, reason)| Skipped { reason: *reason, path: on_disk(path) });
        let mut skipped: Vec<_> = skipped.collect();
        skipped.sort();
        if found.is_empty() && !problems.has_errors() {
            problems.push(nothing_found(root, &skipped));
        }

        walk.steering.retain(|steering| !copies.contains(&steering.name));
        let is_for_projects = |file: &&SourcePath| {
            let serves_the_scan = |own: &Steering| own.name == **file && own.is_only_for_scans;
            !copies.contains(file) && !walk.steering.iter().any(serves_the_scan)
        };
        let settings_files = walk.settings_files.iter();
        Self {
            projects: without_clashes(found, problems),
            inputs: walk
                .folders
                .into_iter()
                .chain(settings_files.clone().map(on_disk))
                .chain(config.map(Path::to_owned))
                .collect(),
            skipped,
            project_settings: settings_files.filter(is_for_projects).map(on_disk).collect(),
            steering: walk.steering,
            exclusions: Some(walk.exclusions),
        }
    }

    /// The warnings that are allowed for all that is under a folder of the scan.
    pub(crate) fn allowed_in(&self, folder: &SourcePath) -> Vec<Code> {
        let above = self.steering.iter().filter(|Steering { name, .. }| {
            name.file_name() == settings::FILE_NAME && folder.within(&name.folder()).is_some()
        });
        above.flat_map(|steering| steering.allow_warnings.clone()).collect()
    }

    /// Whether the settings that decide what a project holds could not be read.
    pub(crate) fn is_unsure_of(&self, project: &Found) -> bool {
        let mut broken = self.steering.iter().filter(|steering| steering.is_broken);
        broken.any(|steering| project.subfolder.within(&steering.name.folder()).is_some())
    }
}

fn detect(root: &Path, file: &SourcePath) -> Result<Detected, Diagnostic> {
    let path = root.join(file.as_str());
    let place = Place::given(&path);
    front::detect(file, &place, || {
        files::read_file(&path).map_err(|why| why.at(&place, "the file"))
    })
}

fn nothing_found(root: &Path, skipped: &[Skipped]) -> Diagnostic {
    let error = Diagnostic::error(
        Code::NotOneProject,
        &Place::given(root),
        "the folder holds no project or map",
    );
    error.help(match skipped {
        [] => "hidden files and folders are not searched".into(),
        [Skipped { path, reason }, ..] => {
            format!("the scan skipped {} ({reason})", path.display())
        }
    })
}

/// Makes a pack of each source. The sources under a folder whose settings have `one_pack` make one
/// pack together.
fn into_packs(
    root: &Path,
    mut sources: Vec<(Format, Source)>,
    steering: &[Steering],
    problems: &mut Problems,
) -> Vec<Found> {
    let mut found = Vec::new();
    // The walk meets a folder's settings before those of the folders inside, so the outermost win.
    for settings in steering.iter().filter(|settings| settings.one_pack) {
        let folder = settings.name.folder();
        let is_under = |(_, source): &mut (_, Source)| source.files[0].within(&folder).is_some();
        let under: Vec<_> = sources.extract_if(.., is_under).collect();
        let Some((format, first)) = under.first() else { continue };
        if let Some((_, other)) = under.iter().find(|(other, _)| other != format) {
            let (first, other) = (&first.files[0], &other.files[0]);
            let message = format!(
                "`one_pack` cannot join {first} and {other}, which are of different editors"
            );
            let help =
                "list one under `exclude`, or move `one_pack` to a folder with one editor's files";
            problems.push(
                Diagnostic::error(Code::CannotJoin, &Place::given(&settings.file), message)
                    .help(help),
            );
            continue;
        }
        let format = *format;
        let parts: Vec<_> = under.into_iter().map(|(_, source)| source).collect();
        let files = parts.iter().flat_map(|part| part.files.clone()).collect();
        let source = Source { name: front::folder_name(root, &folder), files, parts };
        found.push(Found::in_folder(root, folder, format, source));
    }
    found.extend(
        sources.into_iter().map(|(format, source)| {
            Found::in_folder(root, source.files[0].folder(), format, source)
        }),
    );
    found
}

/// Leaves out each pack that may lack a level. An unreadable file in the folder of a pack's files
/// could be one of its levels.
fn without_gaps(
    mut found: Vec<Found>,
    unreadable: Vec<(SourcePath, Diagnostic)>,
    problems: &mut Problems,
) -> Vec<Found> {
    let may_lack = |project: &Found, folder: &SourcePath| {
        let is_there = |file| project.subfolder.join(file).folder() == *folder;
        project.format.joins_files() && project.source.files.iter().any(is_there)
    };
    for (folder, error) in &unreadable {
        problems.push(if found.iter().any(|project| may_lack(project, folder)) {
            error.clone().help("it may be one of this folder's levels; mend it, or list it under `exclude` in levelpack.toml")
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
                Diagnostic::error(Code::OutputClash, &Place::given(other.main_file()), message)
                    .help("rename one"),
            );
        }
        projects.len() == 1
    });
    by_output.into_values().flatten().collect()
}
