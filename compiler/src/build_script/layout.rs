//! Where Cargo puts executables, which it does not tell a build script.
//!
//! They are in `<profile>`, above `OUT_DIR`, unless `build.build-dir` is set. Tests then stay there,
//! and programs go to the target folder.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::diagnostic::{Code, Diagnostic, Place};

/// The variable that Cargo puts its own folders at the front of, for the programs that it runs.
const LIBRARY_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_FALLBACK_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};

/// Where the game's programs go, as against its tests.
pub(super) enum Programs {
    WithTests,
    Apart(PathBuf),
    /// They go apart from the tests, to a folder that is unknown. A run of Cargo that only checks
    /// the code does not name it.
    Unknown,
}

/// The folder in which tests find their packs. `OUT_DIR` is under its `build`.
pub(super) fn profile_folder(out_dir: &Path) -> Result<&Path, Diagnostic> {
    let build =
        out_dir.ancestors().skip(2).take(2).filter(|folder| folder.ends_with("build")).last();
    build.and_then(Path::parent).ok_or_else(|| {
        let message =
            "OUT_DIR is not laid out as Cargo does it, so the executable's folder is unknown";
        Diagnostic::error(Code::BuildScript, &Place::given(out_dir), message).help(
            "embed the pack, or name its folder with `output`, in place of `beside_executable`",
        )
    })
}

pub(super) fn programs(profile: &Path) -> Programs {
    match from_library_path(profile) {
        Some(folder) if folder == profile => Programs::WithTests,
        Some(folder) => Programs::Apart(folder),
        None if has_build_dir() => Programs::Unknown,
        None => Programs::WithTests,
    }
}

/// Finds the programs' folder from the library path that Cargo sets. That path starts with the
/// host's `<target>/<profile>`, followed by `<build-dir>/<profile>/...`...`.
fn from_library_path(profile: &Path) -> Option<PathBuf> {
    let script = env::current_exe().ok()?;
    let host_profile =
        script.ancestors().find(|folder| folder.file_name() == profile.file_name())?;
    let folders: Vec<_> = env::split_paths(&env::var_os(LIBRARY_PATH)?).collect();
    let host_programs =
        folders.first().filter(|folder| folder.file_name() == profile.file_name())?;
    // In a build for another platform, this has that platform's name too.
    let from_root = profile.strip_prefix(host_profile.parent()?).ok()?;
    Some(host_programs.parent()?.join(from_root))
}

fn has_build_dir() -> bool {
    #[derive(Deserialize)]
    struct Metadata {
        target_directory: PathBuf,
        build_directory: PathBuf,
    }

    let ask = || {
        let mut cargo = Command::new(env::var_os("CARGO")?);
        let printed =
            cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).output();
        serde_json::from_slice::<Metadata>(&printed.ok()?.stdout).ok()
    };
    ask().is_some_and(|metadata| metadata.build_directory != metadata.target_directory)
}
