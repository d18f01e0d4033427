//! Writes what ships, or a copy of the sources, into a folder.
//!
//! Files keep their places relative to each other. Where a project reaches up with `../`, it sits
//! that much deeper in the destination, so that nothing lands outside.

mod copies;
mod destination;
mod manifest;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use copies::copies_among;
pub(crate) use manifest::MANIFEST;

use crate::compiler::Goal;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::output::{self, Staging};
use crate::report::{Compiled, Report};
use crate::{Compiler, settings};
use destination::{Content, Destination, Request};

/// A file to write: its path from the scanned folder, what goes in it, and who asked for it.
type Wanted<'a> = BTreeMap<SourcePath, (Content<'a>, Place)>;

impl Compiler {
    /// Writes what a game ships into `folder`: each pack, each file that a pack refers to, and a
    /// manifest. Nothing is written if there is any error.
    ///
    /// It replaces and removes only files that an export of this project wrote there, and that have
    /// not changed since. Any other file in its way is an error, unless [`force`](Self::force) is set.
    pub fn export(&self, folder: &Path) -> Report {
        self.export_to(folder, false)
    }

    /// Copies the editor's project into `folder`, with its settings and exactly the files that it
    /// needs, so that the copy opens and builds anywhere. It takes the care that
    /// [`export`](Self::export) does.
    ///
    /// The report's packs are not compressed, and those of a scan with several have no bytes.
    pub fn export_sources(&self, folder: &Path) -> Report {
        self.export_to(folder, true)
    }

    fn export_to(&self, folder: &Path, sources: bool) -> Report {
        let (staging, was_there) = (Staging::under(folder), folder.exists());
        let mut report =
            self.run(if sources { Goal::Problems } else { Goal::Files(&staging, None) });
        let mut problems = Problems::default();
        let files = report.is_ok().then(|| self.files_to_export(&report, sources, &mut problems));
        let mut places = Vec::new();
        let removed = files.flatten().and_then(|files| {
            let (project, force, inputs) = (self.identity(&report), self.force, &report.inputs);
            let request = Request { folder, staging: &staging, project, sources, force, inputs };
            let destination = problems.ok(Destination::open(request))?;
            for (path, content) in &files {
                let project =
                    if let Content::Pack(pack) = content { Some(pack.source()) } else { None };
                places.push((folder.join(path.as_str()), project));
            }
            destination.replace_with(&files, &mut problems)
        });
        drop(staging);
        if removed.is_some() && !problems.has_errors() {
            for pack in report.packs.iter_mut().filter(|pack| pack.on_disk.is_some()) {
                let own = Some(pack.source());
                pack.on_disk = places
                    .iter()
                    .find(|(_, project)| *project == own)
                    .map(|(path, _)| path.clone());
            }
            let written = places.into_iter().map(|(path, _)| path);
            report.exported = written.chain([folder.join(MANIFEST)]).collect();
        } else if !was_there {
            let _ = std::fs::remove_dir(folder);
        }
        report.removed = removed.unwrap_or_default();
        let own = problems.into_iter().filter(|problem| !problem.is_allowed_by(&report.allowed));
        let own: Vec<_> = own.collect();
        // What is an error here was a warning to the build.
        let is_repeated = |warning: &Diagnostic| {
            own.iter().any(|error| error.summary().to_string() == warning.summary().to_string())
        };
        report.diagnostics.retain(|warning| !is_repeated(warning));
        report.diagnostics.extend(own);
        report
    }

    /// The real path that identifies this export in a destination. A single file goes by its pack's
    /// name, because some editors give each save a new file name.
    fn identity(&self, report: &Report) -> PathBuf {
        let real = self.base().canonicalize().unwrap_or_default();
        match &*report.packs {
            [pack] if !self.path.is_dir() => real
                .join(pack.name())
                .with_added_extension(self.path.extension().unwrap_or_default()),
            _ => real,
        }
    }

    fn base(&self) -> &Path {
        if self.path.is_dir() { &self.path } else { output::folder_of(&self.path) }
    }

    /// By their paths in the destination.
    fn files_to_export<'a>(
        &self,
        report: &'a Report,
        sources: bool,
        problems: &mut Problems,
    ) -> Option<BTreeMap<SourcePath, Content<'a>>> {
        let mut wanted = Wanted::new();
        for settings in report.steering.iter().filter(|_| sources) {
            let copy = (Content::Copy(settings.file.clone()), Place::given(&settings.file));
            wanted.insert(settings.name.clone(), copy);
        }
        for pack in &report.packs {
            let (root, project) = (Root::of(pack), Place::given(pack.source()));
            let own = if sources {
                want_sources(pack, &mut wanted)
            } else {
                want_pack(pack, &mut wanted)
            };
            for (path, place) in
                own.into_iter().map(|path| (path, &project)).chain(&pack.built.linked)
            {
                let source =
                    root.admit(pack, path, place).map_err(|error| error.rooted(&pack.found.root));
                if let Some(source) = problems.ok(source) {
                    wanted
                        .entry(pack.found.subfolder.join(path))
                        .or_insert((Content::Copy(source), project.clone()));
                }
            }
        }
        // The copy of a pack's sources must be in a folder of the same name, if the pack has that name.
        let needs_its_folder = |pack: &Compiled| {
            sources
                && pack.found.is_named_after_its_folder()
                && pack.found.subfolder.as_str().is_empty()
        };
        let least_depth = usize::from(report.packs.iter().any(needs_its_folder));
        problems.ok(nest(wanted, self.base(), least_depth)).filter(|_| !problems.has_errors())
    }
}

/// Adds the pack, and returns the project's files to copy with it.
fn want_pack<'a>(pack: &'a Compiled, wanted: &mut Wanted<'a>) -> Vec<&'a SourcePath> {
    let name = SourcePath::new(&format!("{}.lpk", pack.name()));
    let place = Place::given(pack.source());
    wanted.insert(pack.found.subfolder.join(&name), (Content::Pack(pack), place));
    pack.built.external_textures.iter().collect()
}

/// Adds the settings, and returns the project's files to copy with them.
fn want_sources<'a>(pack: &'a Compiled, wanted: &mut Wanted<'a>) -> Vec<&'a SourcePath> {
    if let Some(file) = &pack.settings_file {
        // Settings that were named on the command line go where the copy will find them.
        let own_name = pack.found.own_settings_name();
        let is_own = file.file_name().is_some_and(|name| *name == *own_name);
        let name = SourcePath::new(if is_own { &own_name } else { settings::FILE_NAME });
        let copy = (Content::Copy(file.clone()), Place::given(file));
        wanted.insert(pack.found.subfolder.join(&name), copy);
    }
    // A missing image that the build tolerates is missing from the copy too.
    let is_there = |path: &&SourcePath| pack.found.root.join(path.as_str()).is_file();
    let needed = pack.touched.needed.iter().chain(&pack.touched.editor_only);
    pack.found.source.files.iter().chain(needed.filter(is_there)).collect()
}

/// How many folders a path goes up before it goes down.
fn climb(path: &SourcePath) -> usize {
    path.as_str().split('/').take_while(|&part| part == "..").count()
}

/// Moves all the files down into folders, so that no `../` leads out of the destination. The
/// folders take the names of `base` and its parents.
fn nest<'a>(
    wanted: Wanted<'a>,
    base: &Path,
    least_depth: usize,
) -> Result<BTreeMap<SourcePath, Content<'a>>, Diagnostic> {
    let deepest = wanted.iter().max_by_key(|(path, _)| climb(path));
    let depth = deepest.map_or(0, |(path, _)| climb(path));
    let real = base.canonicalize().unwrap_or_default();
    let names: Vec<_> = real
        .ancestors()
        .filter_map(Path::file_name)
        .take(depth.max(least_depth))
        .map(|name| name.to_string_lossy())
        .collect();
    if let Some((path, (_, place))) = deepest.filter(|_| names.len() < depth) {
        return Err(Diagnostic::error(
            Code::FileField,
            place,
            format_args!("file {path} climbs past the root of the disk"),
        )
        .help("correct the path"));
    }
    let under = SourcePath::new(&names.into_iter().rev().collect::<Vec<_>>().join("/"));
    Ok(wanted.into_iter().map(|(path, (content, _))| (under.join(&path), content)).collect())
}

/// The folder that an export may copy from: the enclosing repository, or else the folder that
/// holds all of the project's levels and images.
struct Root(PathBuf);

impl Root {
    fn of(pack: &Compiled) -> Self {
        let folder = pack.found.root.join(".").canonicalize().unwrap_or_default();
        let repository = folder.ancestors().find(|folder| folder.join(".git").exists());
        let needed =
            pack.touched.needed.iter().filter(|path| pack.found.root.join(path.as_str()).is_file());
        let highest = needed.map(climb).max();
        Self(
            repository
                .or(folder.ancestors().nth(highest.unwrap_or(0)))
                .unwrap_or(&folder)
                .to_owned(),
        )
    }

    /// Where a file really is, if it may be copied.
    fn admit(
        &self,
        pack: &Compiled,
        path: &SourcePath,
        place: &Place,
    ) -> Result<PathBuf, Diagnostic> {
        let refuse = |why: &str, help: &str| {
            Diagnostic::error(Code::FileField, place, format_args!("file {path} {why}")).help(help)
        };
        if path.is_absolute() {
            return Err(refuse(
                "is an absolute path, which other computers will not have",
                "put the file inside the project",
            ));
        }
        let real = match pack.found.root.join(path.as_str()).canonicalize() {
            Ok(real) if real.is_file() => real,
            Ok(real) if real.is_dir() => {
                return Err(refuse("is a folder", "name a file, or use text"));
            }
            _ => return Err(refuse("is missing", "restore the file, or correct the path")),
        };
        let allow = "move it into the project, or set `allow_outside = true` under [export] in levelpack.toml";
        match real.strip_prefix(&self.0) {
            _ if pack.allows_outside => Ok(real),
            Err(_) => Err(refuse(
                &format!("leads outside the project's root, {}", self.0.display()),
                allow,
            )),
            Ok(inside) if inside.iter().any(|part| part == ".git") => {
                Err(refuse("is one of Git's own files", allow))
            }
            Ok(_) => Ok(real),
        }
    }
}
