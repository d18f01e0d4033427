//! Tells projects from the backups and exports that LDtk keeps beside them.

use std::path::Path;

use crate::diagnostic::{Place, Problems};
use crate::files::{self, SourcePath};
use crate::front::{Detected, Format, Grouped, Source, detect, stem};
use crate::scan::SkipReason;

pub(super) fn group(_: &Path, found: Vec<SourcePath>, _: &mut Problems) -> Grouped {
    // Versions before 1.0 marked a backup in its own name.
    let is_backup = |file: &SourcePath| {
        file.stem().ends_with(".backup") || has_backup_stamp(file.folder().as_str())
    };
    let (backups, projects): (Vec<_>, Vec<_>) = found.into_iter().partition(is_backup);
    Grouped {
        sources: projects.into_iter().map(|file| Source::new(stem(&file), vec![file])).collect(),
        skipped: backups.into_iter().map(|file| (file, SkipReason::Backup)).collect(),
    }
}

/// LDtk writes its backups and exports into a folder that is named after the project.
pub(crate) fn made_by_the_editor(folder: &Path) -> Option<SkipReason> {
    let reason = match folder.file_name()?.to_str()? {
        "backups" => SkipReason::Backup,
        "png" | "simplified" | "tiled" => SkipReason::EditorCopy,
        _ => return None,
    };
    let parent = folder.parent()?;
    let parent = if parent.file_name().is_some() { parent } else { &parent.canonicalize().ok()? };
    let projects = ["ldtk", "LDTK", "json"].map(|extension| parent.with_added_extension(extension));
    projects.iter().any(|file| is_project(file)).then_some(reason)
}

fn is_project(file: &Path) -> bool {
    let (name, place) = (SourcePath::new(&file.to_string_lossy()), Place::default());
    let read = || files::read_file(file).map_err(|why| why.at(&place, "the file"));
    file.is_file() && matches!(detect(&name, &place, read), Ok(Detected::Source(Format::Ldtk)))
}

/// LDtk can keep its backups anywhere, and itself knows them by the time in a folder's name.
fn has_backup_stamp(folder: &str) -> bool {
    const STAMP: &[u8] = b"_0000-00-00_00-00-00";
    let fits = |(&own, &stamp): (&u8, &u8)| {
        if stamp == b'0' { own.is_ascii_digit() } else { own == stamp }
    };
    folder.as_bytes().windows(STAMP.len()).any(|window| window.iter().zip(STAMP).all(fits))
}
