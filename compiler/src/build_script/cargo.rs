//! What the script tells Cargo.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::diagnostic::{Code, Diagnostic, Place, Printable};
use crate::files::Search;

pub(super) fn tell(directive: &str, value: std::fmt::Arguments) {
    let _ = writeln!(std::io::stdout().lock(), "cargo::{directive}={}", Printable(value));
}

/// Tells Cargo to run the script again when an input changes, appears or goes.
pub(super) fn watch(
    named: &Path,
    inputs: &[PathBuf],
    folder: &Path,
    out_dir: &Path,
) -> Result<(), Diagnostic> {
    let out_dir = out_dir.canonicalize().unwrap_or_default();
    // Cargo watches everything under a folder. A folder that holds the build's own output would
    // change with every build.
    let holds_output =
        |path: &Path| path.canonicalize().is_ok_and(|real| out_dir.starts_with(real));
    let (present, absent): (Vec<_>, Vec<_>) = inputs.iter().partition(|input| input.exists());
    let stand_ins = stand_ins(&absent, folder);
    for path in present.iter().copied().chain(&stand_ins).filter(|path| !holds_output(path)) {
        tell("rerun-if-changed", format_args!("{}", path.display()));
    }
    if holds_output(named) {
        let error = Diagnostic::error(
            Code::BuildScript,
            &Place::given(named),
            "the folder holds Cargo's own output, so new levels in it cannot be noticed",
        );
        return Err(error.help("keep the levels in a folder of their own"));
    }
    Ok(())
}

/// The paths to watch for a file of any name.
///
/// Cargo can only watch a folder together with everything under it. So a whole folder is watched
/// only while no such file has been found, and only if it is the map's own folder or lies inside
/// the package. In other folders, the file's usual names are watched.
pub(super) fn paths_for(search: &Search, packs: &[PathBuf]) -> Vec<PathBuf> {
    let package = Path::new(".").canonicalize().unwrap_or_default();
    let restless: Vec<_> =
        packs.iter().filter_map(|pack| pack.canonicalize().ok()).chain([package.clone()]).collect();
    let mut paths = Vec::new();
    for (steps, folder) in search.folders.iter().enumerate() {
        let is_near = steps == 0 || folder.starts_with(&package);
        if !search.has_found && is_near && !restless.iter().any(|path| path.starts_with(folder)) {
            paths.push(folder.clone());
        } else {
            let names = folder.file_name().into_iter().chain(["untitled".as_ref()]);
            paths.extend(
                names.map(|name| folder.join(name).with_added_extension(&search.extension)),
            );
        }
    }
    paths
}

/// Tells Cargo to run the script again if a pack outside `OUT_DIR` is deleted. Cargo takes a file
/// that is newer than the script's start for an edit, so the pack is dated just before that.
pub(super) fn watch_output(pack: &Path, start: SystemTime) {
    let before = start - Duration::from_secs(1);
    let backdate = || -> std::io::Result<()> {
        if pack.metadata()?.modified()? > before {
            fs::File::options().write(true).open(pack)?.set_modified(before)?;
        }
        Ok(())
    };
    if backdate().is_ok() {
        tell("rerun-if-changed", format_args!("{}", pack.display()));
    }
}

/// Makes a folder of links to the files that do not exist, for Cargo to watch in their place.
///
/// Watching a missing file would make Cargo run the script every time. Cargo ignores a broken link,
/// and notices it once its file appears.
#[cfg(unix)]
fn stand_ins(absent: &[&PathBuf], folder: &Path) -> Vec<PathBuf> {
    let links = folder.join("absent");
    let make = || -> std::io::Result<()> {
        let _ = fs::remove_dir_all(&links);
        fs::create_dir_all(&links)?;
        for (number, path) in absent.iter().enumerate() {
            std::os::unix::fs::symlink(std::path::absolute(path)?, links.join(number.to_string()))?;
        }
        fs::File::open(&links)?.set_modified(std::time::UNIX_EPOCH + Duration::from_secs(1))
    };
    if make().is_ok() { vec![links] } else { nearest_folders(absent) }
}

#[cfg(not(unix))]
fn stand_ins(absent: &[&PathBuf], _: &Path) -> Vec<PathBuf> {
    nearest_folders(absent)
}

fn nearest_folders(absent: &[&PathBuf]) -> Vec<PathBuf> {
    absent
        .iter()
        .filter_map(|path| path.ancestors().find(|folder| folder.is_dir()))
        .map(Path::to_owned)
        .collect()
}
