//! The entry point for tools.

mod build;
mod gather;
mod run;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Error, Place, Problems};
use crate::files::{Files, Overlay};
use crate::images::ImageFiles;
use crate::output;
use crate::pipeline::{Job, OnProgress};
use crate::report::{Compiled, Report};
use crate::settings::{self, Settings};
pub(crate) use run::Goal;
use run::first_bytes;

/// Compiles a project, or each project under a folder. The `levelpack` command is a thin layer
/// over this.
///
/// ```no_run
/// use levelpack_compiler::Compiler;
///
/// let report = Compiler::new("levels").solid_layer("Walls").build(Some("assets".as_ref()));
/// for diagnostic in report.diagnostics() {
///     eprintln!("{diagnostic}");
/// }
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Compiler {
    pub(crate) path: PathBuf,
    settings: Option<PathBuf>,
    solid_layers: Vec<String>,
    compress: bool,
    compression_level: Option<u8>,
    allow_missing: bool,
    pub(crate) deny_warnings: bool,
    pub(crate) force: bool,
    overlay: Overlay,
    on_progress: Option<Arc<OnProgress>>,
}

impl Compiler {
    /// For a project or map file, or a folder to scan.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Takes the settings from this file, and not from a levelpack.toml beside the project.
    pub fn settings(mut self, file: impl Into<PathBuf>) -> Self {
        self.settings = Some(file.into());
        self
    }

    /// Makes every non-empty cell of a layer solid, whatever the settings say.
    pub fn solid_layer(mut self, name: impl Into<String>) -> Self {
        self.solid_layers.push(name.into());
        self
    }

    /// Compresses the pack, even if the settings do not.
    pub fn compress(mut self, compress: bool) -> Self {
        self.compress = compress;
        self
    }

    /// Compresses the pack at a level from 1, the quickest, to 19, the smallest, whatever the
    /// settings say.
    pub fn compression_level(mut self, level: u8) -> Self {
        self.compression_level = Some(level);
        self
    }

    /// Builds without the files that are missing, even if the settings do not allow that.
    pub fn allow_missing(mut self, allow: bool) -> Self {
        self.allow_missing = allow;
        self
    }

    /// Makes every warning an error.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.deny_warnings = deny;
        self
    }

    /// Lets an export replace or remove files that were edited, and replace files that are in its
    /// way. The project's own files stay safe.
    pub fn force(mut self, force: bool) -> Self {
        self.force = force;
        self
    }

    /// Uses these bytes in place of a file, which need not exist. The file can be the project, its
    /// settings, or anything that the project names. For a named file, `path` is the project's
    /// folder joined with that name.
    ///
    /// ```
    /// let text = r#"{"jsonVersion": "1.5.3", "defs": {}, "levels": []}"#;
    /// let compiler = levelpack_compiler::Compiler::new("art/unsaved.ldtk");
    /// let compiled = compiler.file("art/unsaved.ldtk", text).compile()?;
    /// assert_eq!(compiled.summary().levels, 0);
    /// # Ok::<(), levelpack_compiler::Error>(())
    /// ```
    pub fn file(mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        self.overlay.insert(path.into(), bytes.into());
        self
    }

    /// Calls `report` with the steps that are done and the steps in all. The call may come from any
    /// thread. In a scan that finds several projects, each project is one step.
    pub fn on_progress(mut self, report: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Arc::new(report));
        self
    }

    /// Compiles one project into memory.
    pub fn compile(&self) -> Result<Compiled, Error> {
        let packs = self.check().into_result()?.packs;
        let count = packs.len();
        let only = packs.into_iter().next().filter(|_| count == 1);
        only.ok_or_else(|| self.not_one_project(count).help("name one of them").into())
    }

    /// Compiles every project into memory, and writes nothing.
    pub fn check(&self) -> Report {
        self.run(Goal::Memory)
    }

    /// Compiles every project, and writes the pack of each that has no error.
    ///
    /// For a file, `output` is the pack, or a folder to put it in. For a folder, it is a folder that
    /// mirrors it, or a `.lpk` file for the pack of its only project. With `None`, each pack goes beside
    /// its project.
    pub fn build(&self, output: Option<&Path>) -> Report {
        let is_folder = output.is_some_and(|path| {
            path.is_dir()
                || path.as_os_str().as_encoded_bytes().ends_with(b"/")
                || (self.path.is_dir() && path.extension().is_none_or(|own| own != "lpk"))
        });
        self.build_to(output.unwrap_or(&self.path), &|found| match output {
            Some(folder) if is_folder => folder.join(found.output_name()),
            Some(file) => file.to_owned(),
            None => found.default_output(),
        })
    }

    /// Writes a levelpack.toml that lists a project's layers, values and entities as comments, and
    /// returns its path. It never replaces one.
    pub fn init(&self) -> Result<PathBuf, Error> {
        let mut problems = Problems::default();
        let projects = self.find(&mut problems).projects;
        let count = projects.len();
        let Some(mut found) = projects.into_iter().next().filter(|_| count == 1) else {
            if count > 1 {
                problems.push(self.not_one_project(count).help("name one of them"));
            }
            return Err(Error(problems.into_iter().collect()));
        };
        let own = Some(found.root.join(found.own_settings_name())).filter(|own| own.exists());
        let path =
            self.settings.clone().or(own).unwrap_or_else(|| found.root.join(settings::FILE_NAME));
        if path.symlink_metadata().is_ok() {
            return Err(Diagnostic::error(
                Code::WouldOverwrite,
                &Place::given(&path),
                "the file exists already",
            )
            .help("edit it, or delete it first")
            .into());
        }
        let first = found.first.take();
        let files = Files::new(&found.root, &self.overlay);
        let job = Job {
            format: found.format,
            source: &found.source,
            files: &files,
            settings: &Settings::default(),
            decoder: &Default::default(),
            previous: None,
            on_progress: None,
        };
        let first = problems.ok(first_bytes(first, &found, &files));
        match first.and_then(|first| {
            let images = ImageFiles::new(&files, job.format.flattening(), None);
            job.read(first, &images, &crate::memos::Memos::default(), &mut problems)
                .map(|project| settings::template(&project.definitions, &job.marks_in(&project)))
        }) {
            Some(text) => {
                output::replace(&path, &[text.as_bytes()]).map(|()| path).map_err(Error::from)
            }
            None => Err(Error(
                problems.into_iter().map(|problem| problem.rooted(&found.root)).collect(),
            )),
        }
    }

    fn not_one_project(&self, count: usize) -> Diagnostic {
        let message = format!("the folder holds {count} projects");
        Diagnostic::error(Code::NotOneProject, &Place::given(&self.path), message)
    }
}
