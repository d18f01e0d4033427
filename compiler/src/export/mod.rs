//! Writes what ships, or a copy of the sources, into a folder.
//!
//! Files keep their places relative to each other. Where a project reaches up with `../`, it sits
//! that much deeper in the destination, so that nothing lands outside.

mod destination;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::report::{Compiled, Report};
use crate::{Compiler, output};
pub(crate) use destination::MANIFEST;
use destination::{Content, Destination};

/// A file to write: its path from the scanned folder, what goes in it, and who asked for it.
type Wanted<'a> = BTreeMap<SourcePath, (Content<'a>, Place)>;

impl Compiler {
    /// Writes what a game ships into `folder`: each pack, each file that a pack refers to, and a
    /// manifest. Nothing is written if there is any error.
    ///
    /// It overwrites and removes only files that an earlier export wrote there.
    pub fn export(&self, folder: &Path) -> Report {
        self.export_with(folder, |pack, wanted| {
            let name = SourcePath::new(&format!("{}.lpk", pack.name()));
            let place = Place::given(pack.source());
            wanted.insert(
                pack.found.subfolder.join(&name),
                (Content::Pieces(pack.built.bytes.pieces()), place),
            );
            pack.built.external_textures.iter().collect()
        })
    }

    /// Copies the editor's project into `folder`, with its settings and exactly the files that it
    /// needs, so that the copy opens and builds anywhere.
    pub fn export_sources(&self, folder: &Path) -> Report {
        self.export_with(folder, |pack, wanted| {
            if let Some(file) = &pack.settings_file {
                // Settings that were named on the command line go where the copy will find them.
                let own_name = pack.found.own_settings_name();
                let is_own = file.file_name().is_some_and(|name| *name == *own_name);
                let name =
                    SourcePath::new(if is_own { &own_name } else { crate::settings::FILE_NAME });
                wanted.insert(
                    pack.found.subfolder.join(&name),
                    (Content::Copy(file.clone()), Place::given(file)),
                );
            }
            // A missing image that the build tolerates is missing from the copy too.
            let is_there = |path: &&SourcePath| pack.found.root.join(path.as_str()).is_file();
            let needed = pack.touched.needed.iter().chain(&pack.touched.editor_only);
            pack.found.source.files.iter().chain(needed.filter(is_there)).collect()
        })
    }

    /// `own_files` adds what is made for a pack, and returns the project's files to copy with it.
    fn export_with(
        &self,
        folder: &Path,
        own_files: impl for<'a> Fn(&'a Compiled, &mut Wanted<'a>) -> Vec<&'a SourcePath>,
    ) -> Report {
        let mut report = self.check();
        if !report.is_ok() {
            return report;
        }
        let (mut wanted, mut problems) = (Wanted::new(), Problems::default());
        for pack in &report.packs {
            let (root, project) = (Root::of(pack), Place::given(pack.source()));
            let own = own_files(pack, &mut wanted).into_iter().map(|path| (path, &project));
            for (path, place) in own.chain(&pack.built.linked) {
                let source =
                    root.admit(pack, path, place).map_err(|error| error.rooted(&pack.found.root));
                if let Some(source) = problems.ok(source) {
                    wanted
                        .entry(pack.found.subfolder.join(path))
                        .or_insert((Content::Copy(source), project.clone()));
                }
            }
        }
        let base = if self.path.is_dir() { &*self.path } else { output::folder_of(&self.path) };
        // The copy of a pack's sources must be in a folder of the same name, if the pack has that name.
        let needs_its_folder = |pack: &Compiled| {
            pack.found.is_named_after_its_folder()
                && wanted.contains_key(&pack.found.source.files[0])
        };
        let least_depth = usize::from(report.packs.iter().any(needs_its_folder));
        let files = problems.ok(nest(wanted, base, least_depth)).filter(|_| !problems.has_errors());
        let written =
            files.map(|files| Destination::open(folder, &report.inputs)?.replace_with(files));
        match written {
            Some(Ok(paths)) => report.exported = paths,
            Some(Err(errors)) => problems.extend(errors),
            None => {}
        }
        // What is an error here was a warning to the build.
        let errors: Vec<_> = problems.into_iter().collect();
        let is_repeated = |warning: &Diagnostic| {
            errors.iter().any(|error| error.summary().to_string() == warning.summary().to_string())
        };
        report.diagnostics.retain(|warning| !is_repeated(warning));
        report.diagnostics.extend(errors);
        report
    }
}

/// How many folders a path goes up before it goes down.
fn climb(path: &SourcePath) -> usize {
    path.as_str().split('/').take_while(|&part| part == "..").count()
}

/// Puts the files under as many of `base`'s own folder names as their `../` climb out of.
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
            place,
            format_args!("file {path} climbs past the root of the disk"),
        ));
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
            Diagnostic::error(place, format_args!("file {path} {why}")).help(help)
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
