//! Remembers which packs a script wrote, to remove those that it no longer does.

use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Printable};
use crate::output;
use crate::pipeline::cache_path;

/// In a module's folder: the input, and then each pack that was written for it, one to a line.
const RECORD: &str = "record.txt";

pub(super) fn update(
    folder: &Path,
    input: PathBuf,
    outputs: Vec<PathBuf>,
) -> Result<(), Diagnostic> {
    recorded(folder).skip(1).filter(|old| !outputs.contains(old)).for_each(|old| remove_pack(&old));
    let lines =
        [input].into_iter().chain(outputs).map(|path| format!("{}\n", Printable(path.display())));
    output::replace(&folder.join(RECORD), &[lines.collect::<String>().as_bytes()])
}

fn recorded(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let text = fs::read_to_string(folder.join(RECORD)).unwrap_or_default();
    text.lines().map(PathBuf::from).collect::<Vec<_>>().into_iter()
}

fn remove_pack(path: &Path) {
    let _ = (fs::remove_file(path), fs::remove_file(cache_path(path)));
}

/// Removes what was built from inputs that are gone, since Cargo never cleans `OUT_DIR`.
pub(super) fn remove_orphans(all_modules: &Path) {
    let folders: Vec<_> = fs::read_dir(all_modules)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    let (gone, kept): (Vec<_>, Vec<_>) = folders
        .iter()
        .partition(|folder| recorded(folder).next().is_some_and(|input| !input.exists()));
    let current: Vec<_> = kept.into_iter().flat_map(|folder| recorded(folder)).collect();
    for folder in gone {
        recorded(folder)
            .skip(1)
            .filter(|pack| !current.contains(pack))
            .for_each(|pack| remove_pack(&pack));
        let _ = fs::remove_dir_all(folder);
    }
}
