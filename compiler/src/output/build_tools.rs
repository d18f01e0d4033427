//! The files that a C program and its build tool get beside the packs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{cannot_write, check_kind, folder_of, replace};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::generate::{self, HEADER_MARK};
use crate::{Report, files};

/// How many folders of a search upwards are followed. Those further up, such as a home folder, change
/// for other reasons all the time.
const SEARCHED_FOLDERS: usize = 2;

/// Writes the C constants of a run's packs. A header that has them already is left alone.
pub fn write_header(report: &Report, path: &Path) -> Result<(), Diagnostic> {
    let is_foreign = |text: Vec<u8>| !text.is_empty() && !text.starts_with(HEADER_MARK.as_bytes());
    if files::read_file(path).is_ok_and(is_foreign) {
        let message = "the header would replace a file that levelpack did not write";
        let error = Diagnostic::error(Code::WouldOverwrite, &Place::given(path), message);
        return Err(error.help("name another file"));
    }
    let packs = report.packs.iter().map(|pack| (pack.name(), &pack.built));
    replace(path, &[generate::header(packs).as_bytes()])
}

/// Writes a rule for Make and Ninja, by which `targets` depend on all that a run read or looked for.
pub fn write_depfile(report: &Report, path: &Path, targets: &[&Path]) -> Result<(), Diagnostic> {
    // A missing file would make the tool build every time. Its folder's date shows when it appears.
    let present = report.inputs.iter().filter_map(|input| {
        let above = std::iter::successors(Some(&**input), |path| Some(folder_of(path)));
        above.take(input.components().count() + 1).find(|path| path.exists())
    });
    let searched = report.searches.iter().flat_map(|own| own.folders.iter().take(SEARCHED_FOLDERS));
    let inputs = BTreeSet::from_iter(present.chain(searched.map(PathBuf::as_path)).map(escaped));

    let targets = Vec::from_iter(targets.iter().copied().map(escaped)).join(" ");
    let mut text = format!("{targets}:");
    inputs.iter().for_each(|input| text += &format!(" \\\n  {input}"));
    text += "\n";
    // With a rule of its own, an input that is deleted does not stop Make.
    inputs.iter().for_each(|input| text += &format!("\n{input}:\n"));
    check_kind(path, "d", &targets.as_bytes()[..targets.len().min(16)])?;
    replace(path, &[text.as_bytes()])
}

/// Sets the modification time of a run's packs to now. A build leaves an unchanged pack alone, and
/// Make would take that pack as stale.
pub fn touch_packs(report: &Report) -> Result<(), Diagnostic> {
    report.packs.iter().filter_map(|pack| pack.output()).try_for_each(|path| {
        let file = files::patiently(|| std::fs::File::options().write(true).open(path));
        let dated = file.and_then(|file| file.set_modified(SystemTime::now()));
        dated.map_err(|error| cannot_write(path, &error))
    })
}

/// A path as both tools read it.
fn escaped(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if cfg!(windows) { without_verbatim(&text).replace('\\', "/") } else { text.into() };
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            ' ' | '#' => escaped.push('\\'),
            ':' if !cfg!(windows) => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(letter);
    }
    escaped
}

/// Neither tool knows the `\\?\` with which Windows starts a resolved path.
fn without_verbatim(path: &str) -> String {
    match path.strip_prefix(r"\\?\UNC\") {
        Some(share) => format!(r"\\{share}"),
        None => path.strip_prefix(r"\\?\").unwrap_or(path).to_owned(),
    }
}
