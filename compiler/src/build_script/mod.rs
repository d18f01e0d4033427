//! What a game's `build.rs` calls.

mod cargo;
mod layout;
mod record;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use crate::diagnostic::{Code, Diagnostic, Error, Place, Severity};
use crate::generate::{self, Case, Location, PackModule};
use crate::report::{Compiled, Report};
use crate::{Compiler, output};
use layout::Programs;

/// Compiles a project, or each one under a folder, for the game whose `build.rs` this is.
///
/// The game then takes it in with `levelpack::include_levels!(name)`, where the name is the file's
/// or the folder's, in snake case.
///
/// ```no_run
/// fn main() -> Result<(), levelpack_compiler::Error> {
///     levelpack_compiler::build("levels/world.ldtk")
/// }
/// ```
pub fn build(path: impl Into<PathBuf>) -> Result<(), Error> {
    BuildScript::new(path).build()
}

/// [`build`], with a choice of settings file and output. All that changes a pack's content is in the
/// settings, so that `levelpack watch` and `levelpack export` make the same pack.
///
/// ```no_run
/// fn main() -> Result<(), levelpack_compiler::Error> {
///     levelpack_compiler::BuildScript::new("levels/world.ldtk").beside_executable().build()
/// }
/// ```
#[derive(Clone)]
#[must_use]
pub struct BuildScript {
    compiler: Compiler,
    output: Output,
}

#[derive(Clone)]
enum Output {
    Embedded,
    BesideExecutable,
    Folder(PathBuf),
}

impl BuildScript {
    /// For a project or map file, or a folder to scan, relative to the game's Cargo.toml.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { compiler: Compiler::new(path), output: Output::Embedded }
    }

    /// Takes the settings from this file, and not from a levelpack.toml beside the project.
    pub fn settings(self, file: impl Into<PathBuf>) -> Self {
        Self { compiler: self.compiler.settings(file), ..self }
    }

    /// Keeps the pack as a file beside the game's executable, which the generated `open` maps.
    ///
    /// Cargo's `build.build-dir` is read from a configuration file or the environment. With that setting,
    /// the pack is written both for the program and for its tests. Each `cargo check` then runs the script
    /// again, until a build has put the pack in place.
    pub fn beside_executable(self) -> Self {
        Self { output: Output::BesideExecutable, ..self }
    }

    /// Writes the pack into a folder, such as an engine's assets. No `open` is generated.
    pub fn output(self, folder: impl Into<PathBuf>) -> Self {
        Self { output: Output::Folder(folder.into()), ..self }
    }

    /// Compiles, generates the code, and tells Cargo what to watch and what went wrong.
    ///
    /// While a Tiled map has no `.tiled-project`, Cargo watches for one in the map's folder and in those
    /// above it in the package. It cannot watch all of a folder that holds Cargo.toml or a pack, or of one
    /// further up. There it notices only `<folder>.tiled-project` and `untitled.tiled-project`. A project
    /// of any other name is found when a map is next saved.
    pub fn build(&self) -> Result<(), Error> {
        let place = Place::given(&self.compiler.path);
        let out_dir = env::var_os("OUT_DIR").map(PathBuf::from).ok_or_else(|| {
            Diagnostic::error(Code::BuildScript, &place, "OUT_DIR is not set")
                .help("call this from build.rs; tools use `Compiler`")
        })?;
        let (module, all_modules) = (self.module_name(), out_dir.join("levelpack"));
        self.claim(&module)?;
        let folder = all_modules.join(&module);
        let packs = match &self.output {
            Output::Embedded => &folder,
            Output::BesideExecutable => layout::profile_folder(&out_dir)?,
            Output::Folder(folder) => folder,
        };
        let start = SystemTime::now();
        let mut report = self.compiler.build_to(packs, &|found| packs.join(found.output_name()));
        let mut written: Vec<_> =
            report.packs().iter().filter_map(Compiled::output).map(Path::to_owned).collect();
        if matches!(self.output, Output::BesideExecutable) {
            match copy_beside_programs(&report, packs, &folder) {
                Ok(copies) => written.extend(copies),
                Err(error) => report.diagnostics.push(error),
            }
        }
        if !matches!(self.output, Output::Embedded) {
            written.iter().for_each(|pack| cargo::watch_output(pack, start));
        }
        let searched = report.searches.iter().flat_map(|search| cargo::paths_for(search, &written));
        let inputs: Vec<_> = report.inputs.iter().cloned().chain(searched).collect();
        let watched = cargo::watch(&self.compiler.path, &inputs, &folder, &out_dir);
        let finished = if report.is_ok() {
            watched.and_then(|()| self.finish(&report, &module, &folder, &written))
        } else {
            watched
        };
        report.diagnostics.extend(finished.err());
        for diagnostic in Diagnostic::fold(report.diagnostics()) {
            let directive =
                if diagnostic.severity() == Severity::Error { "error" } else { "warning" };
            let help = diagnostic.advice().map_or(String::new(), |help| format!(" ({help})"));
            cargo::tell(
                directive,
                format_args!("{} [{}]{help}", diagnostic.summary(), diagnostic.code()),
            );
        }
        record::remove_orphans(&all_modules);
        report.into_result().map(drop)
    }

    fn module_name(&self) -> String {
        let path = &self.compiler.path;
        let full = path.canonicalize().unwrap_or_default();
        let name = path.file_name().or(full.file_name()).unwrap_or_default().to_string_lossy();
        generate::identifier(name.split('.').next().unwrap_or_default(), Case::Snake)
    }

    /// Two inputs with one module name would overwrite each other's code.
    fn claim(&self, module: &str) -> Result<(), Diagnostic> {
        static INPUTS: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
        let (mut inputs, path) =
            (INPUTS.lock().unwrap_or_else(PoisonError::into_inner), &self.compiler.path);
        let first = inputs.entry(module.to_owned()).or_insert_with(|| path.clone());
        if first == path {
            return Ok(());
        }
        let message = format!("it and {} would both be the module `{module}`", first.display());
        Err(Diagnostic::error(Code::OutputClash, &Place::given(path), message)
            .help("rename one, or build the folder that holds both"))
    }

    fn finish(
        &self,
        report: &Report,
        module: &str,
        folder: &Path,
        written: &[PathBuf],
    ) -> Result<(), Diagnostic> {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let outputs: Vec<_> =
            report.packs().iter().filter_map(Compiled::output).map(absolute).collect();
        let watched: Vec<_> =
            report.packs().iter().map(|pack| absolute(&pack.found.default_output())).collect();
        let is_scan = self.compiler.path.is_dir();
        let mut has_top = false;
        let modules = report.packs().iter().zip(outputs.iter().zip(&watched)).map(
            |(pack, (output, watched))| {
                let file_name = pack.found.output_name().to_string_lossy().replace('\\', "/");
                let name = file_name.trim_end_matches(".lpk").to_owned();
                // The pack that a scanned folder's loose maps make has that folder's name already.
                let is_top = !is_scan
                    || generate::identifier(&name, Case::Snake) == module
                        && !std::mem::replace(&mut has_top, true);
                let location = match self.output {
                    Output::Embedded => Location::Embedded(output),
                    Output::BesideExecutable => Location::BesideExecutable,
                    Output::Folder(_) => Location::Elsewhere,
                };
                PackModule {
                    module: (!is_top).then_some(name),
                    built: &pack.built,
                    location,
                    file_name,
                    watched,
                }
            },
        );
        let code = folder.join("generated.rs");
        output::replace(&code, &[generate::generate(&modules.collect::<Vec<_>>()).as_bytes()])?;
        // The game finds the code by this alone, so it can never include a stale module.
        cargo::tell("rustc-env", format_args!("LEVELPACK_MODULE_{module}={}", code.display()));
        record::update(
            folder,
            absolute(&self.compiler.path),
            written.iter().map(|pack| absolute(pack)).collect(),
        )
    }
}

/// Copies the packs to the game's programs, and returns the copies. Under `build.build-dir`,
/// `profile` holds only the tests, so the packs there are not enough.
fn copy_beside_programs(
    report: &Report,
    profile: &Path,
    own_folder: &Path,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let programs = match layout::programs(profile) {
        Programs::Apart(folder) => folder,
        Programs::WithTests => return Ok(Vec::new()),
        Programs::Unknown => {
            // The next real build must run the script again, to make the copies. Watching a file
            // that never exists forces that.
            cargo::tell(
                "rerun-if-changed",
                format_args!("{}", own_folder.join("not-copied").display()),
            );
            return Ok(Vec::new());
        }
    };
    for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"] {
        cargo::tell("rerun-if-env-changed", format_args!("{variable}"));
    }
    let copy = |pack: &Compiled| {
        let path = programs.join(pack.found.output_name());
        output::replace(&path, &[&pack.to_bytes()]).map(|()| path)
    };
    report.packs().iter().map(copy).collect()
}
