//! The entry point for tools: finds the projects and their settings, compiles them, writes them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Error, Place, Problems, Severity};
use crate::files::{Files, Overlay, SourcePath, Touched};
use crate::images::ImageFiles;
use crate::output;
use crate::pipeline::{Built, CacheFile, Job, OnProgress, cache_path};
use crate::report::{Compiled, Report};
use crate::scan::{self, Found};
use crate::settings::{self, Settings, Unmatched};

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
    allow_missing: bool,
    pub(crate) deny_warnings: bool,
    overlay: Overlay,
    on_progress: Option<Arc<OnProgress>>,
}

/// One project after its run.
struct Outcome {
    found: Found,
    built: Option<Built>,
    problems: Problems,
    unmatched: Unmatched,
    touched: Touched,
    /// Where settings were looked for. The last is the file that was used, if `allows_outside` is set.
    settings_files: Vec<PathBuf>,
    allows_outside: Option<bool>,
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

    /// Draws a placeholder for a missing image, even if the settings do not.
    pub fn allow_missing(mut self, allow: bool) -> Self {
        self.allow_missing = allow;
        self
    }

    /// Makes every warning an error.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.deny_warnings = deny;
        self
    }

    /// Uses these bytes in place of a file, which need not exist. That goes for the project, its
    /// settings, and anything that it names, at the project's folder joined with that name.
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

    /// Calls `report`, from any thread, with the steps done and the steps in all: those of the
    /// project, or in a scan that finds several, one for each.
    pub fn on_progress(mut self, report: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Arc::new(report));
        self
    }

    /// Compiles one project into memory.
    pub fn compile(&self) -> Result<Compiled, Error> {
        let packs = self.check().into_result()?.packs;
        let count = packs.len();
        packs.into_iter().next().filter(|_| count == 1).ok_or_else(|| {
            let message = format!("the folder holds {count} projects");
            Diagnostic::error(&Place::given(&self.path), message).help("name one of them").into()
        })
    }

    /// Compiles every project, and writes nothing.
    pub fn check(&self) -> Report {
        self.run(|_| None)
    }

    /// Compiles every project, and writes the pack of each that has no error.
    ///
    /// For a file, `output` is the pack, or a folder to put it in. For a folder, it is a folder that
    /// mirrors it. With `None`, each pack goes beside its project.
    pub fn build(&self, output: Option<&Path>) -> Report {
        let is_folder = self.path.is_dir()
            || output.is_some_and(|path| {
                path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/")
            });
        self.build_to(|found| match output {
            Some(folder) if is_folder => folder.join(found.output_name()),
            Some(file) => file.to_owned(),
            None => found.default_output(),
        })
    }

    pub(crate) fn build_to(&self, output: impl Fn(&Found) -> PathBuf + Sync) -> Report {
        let mut report = self.run(|found| Some(output(found)));
        let (inputs, diagnostics) = (&report.inputs, &mut report.diagnostics);
        report.packs.retain_mut(|pack| {
            let path = output(&pack.found);
            let written = write_pack(&pack.built, &path, inputs);
            pack.output = Some(path);
            written.map_err(|error| diagnostics.push(error)).is_ok()
        });
        report
    }

    /// Writes a levelpack.toml that lists a project's layers, values and entities as comments, and
    /// returns its path. It never replaces one.
    pub fn init(&self) -> Result<PathBuf, Error> {
        let mut problems = Problems::default();
        let (projects, _) = self.find(&mut problems);
        let count = projects.len();
        let Some(mut found) = projects.into_iter().next().filter(|_| count == 1) else {
            if count > 1 {
                let error = Diagnostic::error(
                    &Place::given(&self.path),
                    format_args!("the folder holds {count} projects"),
                );
                problems.push(error.help("name one of them"));
            }
            return Err(Error(problems.into_iter().collect()));
        };
        let own = Some(found.root.join(found.own_settings_name())).filter(|own| own.exists());
        let path =
            self.settings.clone().or(own).unwrap_or_else(|| found.root.join(settings::FILE_NAME));
        if path.symlink_metadata().is_ok() {
            return Err(Diagnostic::error(&Place::given(&path), "the file exists already")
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
            previous: None,
            on_progress: None,
        };
        let first = problems.ok(first_bytes(first, &found, &files));
        match first.and_then(|first| job.read(first, &ImageFiles::new(&files), &mut problems)) {
            Some(project) => {
                output::replace(&path, &[settings::template(&project.definitions).as_bytes()])
                    .map(|()| path)
                    .map_err(Error::from)
            }
            None => Err(Error(
                problems.into_iter().map(|problem| problem.rooted(&found.root)).collect(),
            )),
        }
    }

    /// The projects, and the paths that decide which there are.
    fn find(&self, problems: &mut Problems) -> (Vec<Found>, Vec<PathBuf>) {
        if self.path.is_dir() {
            return scan::scan(&self.path, problems);
        }
        (
            problems.ok(scan::identify(&self.path, &self.overlay)).into_iter().collect(),
            vec![self.path.clone()],
        )
    }

    pub(crate) fn run(&self, previous: impl Fn(&Found) -> Option<PathBuf> + Sync) -> Report {
        let mut problems = Problems::default();
        let (projects, inputs) = self.find(&mut problems);
        let outcomes: Vec<_> = if projects.len() == 1 {
            let run = |found| self.run_one(previous(&found), found, self.on_progress.as_deref());
            projects.into_iter().map(run).collect()
        } else {
            let (done, count) = (std::sync::atomic::AtomicUsize::new(0), projects.len());
            let run = |found| {
                let outcome = self.run_one(previous(&found), found, None);
                let done = done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 1;
                self.on_progress.iter().for_each(|report| report(done, count));
                outcome
            };
            projects.into_par_iter().map(run).collect()
        };
        if self.settings.is_none() && !problems.has_errors() {
            problems.extend(unused_settings(&inputs, &outcomes));
        }
        self.report(outcomes, problems, inputs)
    }

    fn run_one(
        &self,
        previous: Option<PathBuf>,
        mut found: Found,
        on_progress: Option<&OnProgress>,
    ) -> Outcome {
        let first = found.first.take();
        let files = Files::new(&found.root, &self.overlay);
        let (mut problems, mut unmatched, mut settings_files) =
            <(Problems, Unmatched, Vec<_>)>::default();
        let settings = problems.ok(self.load_settings(&found, &files, &mut settings_files));
        let allows_outside =
            settings.as_ref().and_then(|loaded| Some(loaded.as_ref()?.export.allow_outside));
        // With broken settings the project is still read, to report its problems in the same run.
        let mut settings = settings.flatten().unwrap_or_default();
        settings.compress |= self.compress;
        settings.allow_missing |= self.allow_missing;
        settings.solid_layers.clone_from(&self.solid_layers);
        let (format, source, previous) = (found.format, &found.source, previous.as_deref());
        let job = Job { format, source, files: &files, settings: &settings, previous, on_progress };
        let first = problems.ok(first_bytes(first, &found, &files));
        let built = first.and_then(|first| job.run(first, &mut unmatched, &mut problems));
        let touched = files.into_touched();
        Outcome { found, built, problems, unmatched, touched, settings_files, allows_outside }
    }

    fn load_settings(
        &self,
        found: &Found,
        files: &Files,
        tried: &mut Vec<PathBuf>,
    ) -> Result<Option<Settings>, Diagnostic> {
        let beside = |name: &str| files.on_disk(&files.locate(&SourcePath::new(name)));
        let candidates = match &self.settings {
            Some(file) => vec![file.clone()],
            None => vec![beside(&found.own_settings_name()), beside(settings::FILE_NAME)],
        };
        for path in candidates {
            tried.push(path.clone());
            if self.settings.is_some() || files.has_given(&path) {
                let place = Place::given(&path);
                let bytes =
                    files.read_given(&path).map_err(|why| why.at(&place, "the settings file"))?;
                return Settings::parse(&bytes, place).map(Some);
            }
        }
        Ok(None)
    }

    fn report(&self, outcomes: Vec<Outcome>, problems: Problems, inputs: Vec<PathBuf>) -> Report {
        let severity = |diagnostic: Diagnostic| {
            if self.deny_warnings { diagnostic.with_severity(Severity::Error) } else { diagnostic }
        };
        let matched: Vec<Place> =
            outcomes.iter().flat_map(|outcome| outcome.unmatched.matched.clone()).collect();
        let mut report = Report {
            diagnostics: problems.into_iter().map(severity).collect(),
            ..Report::default()
        };
        let (mut inputs, mut dependencies) = (inputs, BTreeSet::new());
        let mut seen = std::collections::HashSet::new();
        for Outcome {
            found,
            built,
            problems,
            unmatched,
            touched,
            mut settings_files,
            allows_outside,
        } in outcomes
        {
            let missed = unmatched.missed.into_iter().filter(|(place, _)| !matched.contains(place));
            let own = missed.map(|(_, error)| error).chain(problems);
            let own: Vec<_> = own.map(|problem| severity(problem.rooted(&found.root))).collect();
            report
                .diagnostics
                .extend(own.iter().filter(|&problem| seen.insert(problem.clone())).cloned());

            let sources = &found.source.files;
            let all = sources
                .iter()
                .chain(&touched.needed)
                .chain(&touched.probed)
                .collect::<BTreeSet<_>>();
            inputs.extend(
                all.into_iter()
                    .map(|path| found.root.join(path.as_str()))
                    .chain(settings_files.clone()),
            );
            let needed = touched.needed.iter().chain(sources.iter().filter(|_| sources.len() > 1));
            let from_scanned = |path: &SourcePath| found.subfolder.join(path).as_str().to_owned();
            dependencies.extend(needed.map(from_scanned));

            if let Some(built) =
                built.filter(|_| own.iter().all(|problem| problem.severity() != Severity::Error))
            {
                let settings_file = allows_outside.and_then(|_| settings_files.pop());
                let allows_outside = allows_outside.unwrap_or(false);
                report.packs.push(Compiled {
                    found,
                    built,
                    touched,
                    settings_file,
                    allows_outside,
                    warnings: own,
                    output: None,
                });
            }
        }
        // By their bytes, which is many times quicker than by their components.
        inputs.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        inputs.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        Report { inputs, dependencies: dependencies.into_iter().collect(), ..report }
    }
}

fn unused_settings(seen: &[PathBuf], outcomes: &[Outcome]) -> impl Iterator<Item = Diagnostic> {
    let is_used =
        |path: &PathBuf| outcomes.iter().any(|outcome| outcome.settings_files.contains(path));
    seen.iter().filter(move |path| settings::is_settings_file(path) && !is_used(path)).map(|path| {
        Diagnostic::warning(&Place::given(path), "no project uses these settings")
            .help("a project uses `<pack name>.levelpack.toml`, or else `levelpack.toml`, from its own folder")
    })
}

fn first_bytes(
    known: Option<Vec<u8>>,
    found: &Found,
    files: &Files,
) -> Result<Vec<u8>, Diagnostic> {
    let path = found.main_file();
    known.map_or_else(
        || files.read_given(&path).map_err(|why| why.at(&Place::given(&path), "the file")),
        Ok,
    )
}

fn write_pack(built: &Built, path: &Path, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
    let is_input = |real: PathBuf| {
        let named_alike = inputs.iter().filter(|input| input.extension() == real.extension());
        named_alike.filter_map(|input| input.canonicalize().ok()).any(|input| input == real)
    };
    if path.canonicalize().is_ok_and(is_input) {
        return Err(Diagnostic::error(&Place::given(path), "the output would replace an input")
            .help("name another file"));
    }
    if !built.is_written {
        output::check_kind(path, "lpk", &levelpack::format::MAGIC)?;
        output::replace(path, &built.bytes.pieces())?;
    }
    // The cache only saves time, so failing to write it is no fault.
    match &built.cache {
        CacheFile::Write(cache) => drop(output::replace(&cache_path(path), &[cache])),
        CacheFile::Remove => drop(std::fs::remove_file(cache_path(path))),
        CacheFile::Keep => {}
    }
    Ok(())
}
