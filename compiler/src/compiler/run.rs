//! Finds the projects and their settings, compiles each, and gathers the report.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Compiler;
use crate::diagnostic::{Diagnostic, Place, Problems, Severity};
use crate::files::{Files, SourcePath, Touched};
use crate::parallel;
use crate::pipeline::{Built, Job, OnProgress};
use crate::report::{Compiled, Report};
use crate::scan::{self, Found};
use crate::settings::{self, Settings, Unmatched};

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
    /// The projects, and the paths that decide which there are.
    pub(super) fn find(&self, problems: &mut Problems) -> (Vec<Found>, Vec<PathBuf>) {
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
            parallel::map(projects, run)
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
        let settings = self.load_settings(&found, &files, &mut settings_files, &mut problems);
        let allows_outside = settings.as_ref().map(|loaded| loaded.export.allow_outside);
        // With broken settings the project is still read, to report its problems in the same run.
        let mut settings = settings.unwrap_or_default();
        settings.compress |= self.compress;
        settings.allow_missing |= self.allow_missing;
        settings.solid_layers.clone_from(&self.solid_layers);
        let (format, source, previous) = (found.format, &found.source, previous.as_deref());
        let job = Job { format, source, files: &files, settings: &settings, previous, on_progress };
        let first = problems.ok(first_bytes(first, &found, &files));
        let built = first.and_then(|first| job.run(first, &mut unmatched, &mut problems));
        let touched = files.into_touched();
        let way = self.way_round_missing_files(&found);
        let mut helped = Problems::default();
        helped.extend(problems.into_iter().map(|problem| problem.with_way_round_missing_file(way)));
        let problems = helped;
        Outcome { found, built, problems, unmatched, touched, settings_files, allows_outside }
    }

    fn way_round_missing_files(&self, _: &Found) -> &'static str {
        "or build without it: pass --allow-missing, or set `allow_missing = true` in levelpack.toml"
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

    fn report(&self, outcomes: Vec<Outcome>, problems: Problems, inputs: Vec<PathBuf>) -> Report {
        let severity = |diagnostic: Diagnostic| {
            if self.deny_warnings { diagnostic.denied() } else { diagnostic }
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
            let is_several = sources.len() > 1 || found.is_named_after_its_folder();
            let needed = touched.needed.iter().chain(sources.iter().filter(|_| is_several));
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
