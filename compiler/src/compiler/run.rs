//! Finds the projects and their settings, and compiles each.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Compiler;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{Files, SourcePath, Touched};
use crate::images::Decoder;
use crate::output::{self, Staging};
use crate::parallel;
use crate::pipeline::{Built, Job, OnProgress};
use crate::report::Report;
use crate::scan::{self, Found, Scan};
use crate::settings::{self, Compression, Settings, Unmatched};

/// Says where a project's pack goes.
pub(crate) type OutputOf<'a> = dyn Fn(&Found) -> PathBuf + Sync + 'a;

/// What a run is for. Of several projects, only `Memory` keeps the packs in memory.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    /// Only the problems and the counts, so nothing is compressed.
    Problems,
    Memory,
    /// Files, with their places if those are known yet.
    Files(&'a Staging, Option<&'a OutputOf<'a>>),
}

impl Goal<'_> {
    fn output(self, found: &Found) -> Option<PathBuf> {
        if let Self::Files(_, Some(output)) = self { Some(output(found)) } else { None }
    }
}

/// One project after its run.
pub(super) struct Outcome {
    pub(super) found: Found,
    pub(super) built: Option<Built>,
    /// The file that has the pack's bytes, if `built` has given them up.
    pub(super) on_disk: Option<PathBuf>,
    pub(super) problems: Problems,
    pub(super) unmatched: Unmatched,
    pub(super) touched: Touched,
    /// Where settings were looked for. The last is the file that was used, if `allows_outside` is set.
    pub(super) settings_files: Vec<PathBuf>,
    pub(super) allows_outside: Option<bool>,
    pub(super) allowed: Vec<Code>,
}

impl Outcome {
    /// Frees a finished pack's memory for the projects that come after it.
    fn release(&mut self, goal: Goal) {
        let Some(built) = &mut self.built else { return };
        match goal {
            Goal::Memory => return,
            Goal::Problems => {}
            Goal::Files(staging, _) => {
                let pieces = built.bytes.pieces();
                let is_there = |path: &PathBuf| built.is_written || output::holds(path, &pieces);
                let unchanged = goal.output(&self.found).filter(is_there);
                built.is_written = unchanged.is_some();
                self.on_disk = unchanged.or_else(|| staging.add(&pieces).ok());
                // Staging failed, so the pack stays in memory. Writing it to its own folder later
                // either works or reports the error.
                if self.on_disk.is_none() {
                    return;
                }
            }
        }
        built.bytes = Default::default();
    }
}

impl Compiler {
    pub(super) fn find(&self, problems: &mut Problems) -> Scan {
        if self.path.is_dir() {
            return Scan::of_folder(&self.path, self.settings.as_deref(), &self.overlay, problems);
        }
        let projects = problems.ok(scan::identify(&self.path, &self.overlay)).into_iter().collect();
        Scan { projects, inputs: vec![self.path.clone()], ..Scan::default() }
    }

    pub(crate) fn run(&self, goal: Goal) -> Report {
        let mut problems = Problems::default();
        let mut scan = self.find(&mut problems);
        let mut projects = std::mem::take(&mut scan.projects);
        if let [first, second, ..] = &*projects
            && goal.output(first).is_some_and(|file| goal.output(second) == Some(file))
        {
            let help = "name one of them, or name a folder as the output";
            problems.push(self.not_one_project(projects.len()).help(help));
            projects.clear();
        }
        let decoder = Decoder::default();
        let outcomes = if projects.len() == 1 {
            let run =
                |found| self.run_one(found, &scan, &decoder, goal, self.on_progress.as_deref());
            projects.into_iter().map(run).collect()
        } else {
            let (done, count) = (AtomicUsize::new(0), projects.len());
            parallel::map(projects, |found| {
                let mut outcome = self.run_one(found, &scan, &decoder, goal, None);
                outcome.release(goal);
                let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                self.on_progress.iter().for_each(|report| report(done, count));
                outcome
            })
        };
        parallel::discard(decoder);
        self.gather(scan, outcomes, problems)
    }

    fn run_one(
        &self,
        mut found: Found,
        scan: &Scan,
        decoder: &Decoder,
        goal: Goal,
        on_progress: Option<&OnProgress>,
    ) -> Outcome {
        let first = found.first.take();
        let files = Files::new(&found.root, &self.overlay);
        let (mut problems, mut unmatched, mut settings_files) =
            <(Problems, Unmatched, Vec<_>)>::default();
        let settings = self.load_settings(&found, &files, &mut settings_files, &mut problems);
        let allows_outside = settings.as_ref().map(|loaded| loaded.export.allow_outside);
        // With broken settings the project is still read, to report its problems in the same run.
        let mut settings = settings.unwrap_or_default();
        settings.compress = match (goal, self.compression_level, settings.compress) {
            (Goal::Problems, ..) => Compression::Off,
            (_, Some(level), _) => Compression::at(level),
            (.., Compression::Off) if self.compress => Compression::Quick,
            (.., own) => own,
        };
        settings.allow_missing |= self.allow_missing;
        settings.solid_layers.clone_from(&self.solid_layers);
        match &scan.exclusions {
            Some(all) => settings.exclusions = all.seen_from(&found.subfolder),
            None => settings.exclusions.add(&SourcePath::default(), &settings.exclude),
        }
        let output = goal.output(&found);
        let (format, source, previous) = (found.format, &found.source, output.as_deref());
        let job = Job {
            format,
            source,
            files: &files,
            settings: &settings,
            decoder,
            previous,
            on_progress,
        };
        let first = problems.ok(first_bytes(first, &found, &files));
        let built = first.and_then(|first| job.run(first, &mut unmatched, &mut problems));
        let built = built.filter(|_| !scan.is_unsure_of(&found));
        let touched = files.into_touched();
        let allowed = [scan.allowed_in(&found.subfolder), settings.allow_warnings].concat();
        Outcome {
            found,
            built,
            on_disk: None,
            problems,
            unmatched,
            touched,
            settings_files,
            allows_outside,
            allowed,
        }
    }

    fn load_settings(
        &self,
        found: &Found,
        files: &Files,
        tried: &mut Vec<PathBuf>,
        problems: &mut Problems,
    ) -> Option<Settings> {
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
                    files.read_given(&path).map_err(|why| why.at(&place, "the settings file"));
                return Settings::parse(&problems.ok(bytes)?, place, problems);
            }
        }
        None
    }
}

pub(super) fn first_bytes(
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
