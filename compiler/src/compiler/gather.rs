//! Makes one report from the outcomes of a run's projects.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::Compiler;
use super::run::Outcome;
use crate::diagnostic::{Code, Diagnostic, Place, Problems, Severity};
use crate::files::SourcePath;
use crate::report::{Compiled, Report};
use crate::scan::Scan;

const ALLOW_MISSING: &str = "--allow-missing (`allow_missing` in levelpack.toml) builds without it";
const EXCLUDE: &str = "and `exclude` there leaves a map out";

impl Compiler {
    pub(super) fn gather(
        &self,
        scan: Scan,
        outcomes: Vec<Outcome>,
        mut problems: Problems,
    ) -> Report {
        if !problems.has_errors() {
            problems.extend(unused_settings(&scan.project_settings, &outcomes));
        }
        let way_round = match scan.exclusions {
            Some(_) => format!("{ALLOW_MISSING}, {EXCLUDE}"),
            None => ALLOW_MISSING.into(),
        };
        let finish = |problem: Diagnostic| {
            let problem = problem.with_way_round_missing_file(&way_round);
            if self.deny_warnings { problem.denied() } else { problem }
        };
        let matched: HashSet<Place> =
            outcomes.iter().flat_map(|outcome| outcome.unmatched.matched.clone()).collect();
        let is_shown = |problem: &Diagnostic| {
            let file = problem.file().strip_prefix(&self.path).unwrap_or(problem.file());
            !problem.is_allowed_by(&scan.allowed_in(&SourcePath::new(&file.to_string_lossy())))
        };
        let diagnostics = problems.into_iter().filter(is_shown).map(finish).collect();
        let Scan { inputs, skipped, steering, .. } = scan;
        let mut report = Report { diagnostics, inputs, skipped, steering, ..Report::default() };
        let mut dependencies = BTreeSet::new();
        for mut outcome in outcomes {
            report.inputs.extend(outcome.inputs());
            report.searches.append(&mut outcome.touched.searches);
            dependencies.extend(outcome.dependencies());

            let Outcome { found, problems, unmatched, mut settings_files, allows_outside, .. } =
                outcome;
            let missed = unmatched.missed.into_iter().filter(|(place, _)| !matched.contains(place));
            let own = missed.map(|(_, error)| error).chain(problems);
            let own = own.filter(|problem| !problem.is_allowed_by(&outcome.allowed));
            let own: Vec<_> = own.map(|problem| finish(problem.rooted(&found.root))).collect();
            report.diagnostics.extend_from_slice(&own);
            report.allowed.extend(outcome.allowed);
            let is_sound = own.iter().all(|problem| problem.severity() != Severity::Error);
            report.packs.extend(outcome.built.filter(|_| is_sound).map(|built| Compiled {
                found,
                built,
                touched: outcome.touched,
                settings_file: allows_outside.and_then(|_| settings_files.pop()),
                allows_outside: allows_outside.unwrap_or(false),
                warnings: own,
                output: None,
                on_disk: outcome.on_disk,
            }));
        }
        let mut seen = HashSet::new();
        report.diagnostics.retain(|problem| seen.insert(problem.clone()));
        // By their bytes, which is many times quicker than by their components.
        report.inputs.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        report.inputs.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        Report { dependencies: dependencies.into_iter().collect(), ..report }
    }
}

impl Outcome {
    fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.found.source.files.iter();
        let all: BTreeSet<_> =
            own.chain(&self.touched.needed).chain(&self.touched.probed).collect();
        let on_disk = all.into_iter().map(|path| self.found.root.join(path.as_str()));
        on_disk.chain(self.settings_files.iter().cloned())
    }

    /// Relative to the scanned folder.
    fn dependencies(&self) -> impl Iterator<Item = String> {
        let sources = &self.found.source.files;
        let is_several = sources.len() > 1 || self.found.is_named_after_its_folder();
        let needed = self.touched.needed.iter().chain(sources.iter().filter(move |_| is_several));
        needed.map(|path: &SourcePath| self.found.subfolder.join(path).as_str().to_owned())
    }
}

fn unused_settings(seen: &[PathBuf], outcomes: &[Outcome]) -> impl Iterator<Item = Diagnostic> {
    let is_used =
        |path: &PathBuf| outcomes.iter().any(|outcome| outcome.settings_files.contains(path));
    seen.iter().filter(move |path| !is_used(path)).map(|path| {
        Diagnostic::warning(Code::UnusedSettings, &Place::given(path), "no project uses these settings")
            .help("a project uses `<pack name>.levelpack.toml`, or else `levelpack.toml`, from its own folder")
    })
}
