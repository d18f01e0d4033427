//! Replaces files whole: a reader, or a crash, meets either the old content or the new.

mod picture;

use std::fs::{self, File};
use std::io::{self, IoSlice, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub use picture::write_png;

use crate::diagnostic::{Diagnostic, Place};
use crate::files;

/// Writes `pieces` to `path` through a temporary file and a rename. A file that already holds
/// just that is left alone.
pub(crate) fn replace(path: &Path, pieces: &[&[u8]]) -> Result<(), Diagnostic> {
    Staged::new(path, pieces)?.map_or(Ok(()), Staged::commit)
}

/// Refuses an output that would replace a file of another kind. A damaged file of the right
/// extension may be replaced, unless it is an image.
pub(crate) fn check_kind(path: &Path, extension: &str, magic: &[u8]) -> Result<(), Diagnostic> {
    let mut start = Vec::new();
    if path.is_file() {
        let read = File::open(path).and_then(|file| file.take(32).read_to_end(&mut start));
        read.map_err(|error| cannot_write(path, &error))?;
    }
    let is_named_so = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let is_other_image = extension != "png" && files::is_image(&start);
    if start.starts_with(magic) || magic.starts_with(&start) || is_named_so && !is_other_image {
        return Ok(());
    }
    let message = format!("the output would replace a file that is not a .{extension}");
    Err(Diagnostic::error(&Place::given(path), message).help("name another file"))
}

/// New content that is complete on disk, under a temporary name. Dropping it removes it.
pub(crate) struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    /// `None` if the file already holds this content.
    pub(crate) fn new(path: &Path, pieces: &[&[u8]]) -> Result<Option<Self>, Diagnostic> {
        let stage = || match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => {
                Err(io::Error::other("something that is not a file is in the way"))
            }
            Ok(_) if holds(path, pieces).unwrap_or(false) => Ok(None),
            _ => Ok(Some(Self { temporary: write_beside(path, pieces)?, path: path.to_owned() })),
        };
        stage().map_err(|error| cannot_write(path, &error))
    }

    pub(crate) fn commit(self) -> Result<(), Diagnostic> {
        self.temporary.persist(&self.path).map_err(|failed| cannot_write(&self.path, &failed.error))
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(&Place::given(path), format_args!("cannot write the file: {error}"))
}

fn write_beside(path: &Path, pieces: &[&[u8]]) -> io::Result<TempPath> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    // Not `tempfile_in`, whose files only their owner can read.
    let mut temporary = tempfile::Builder::new()
        .prefix(".levelpack-")
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))?;
    let mut slices: Vec<_> =
        pieces.iter().filter(|piece| !piece.is_empty()).map(|piece| IoSlice::new(piece)).collect();
    let mut rest = &mut *slices;
    while !rest.is_empty() {
        match temporary.as_file_mut().write_vectored(rest)? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => IoSlice::advance_slices(&mut rest, written),
        }
    }
    Ok(temporary.into_temp_path())
}

fn holds(path: &Path, pieces: &[&[u8]]) -> io::Result<bool> {
    let mut file = File::open(path)?;
    if file.metadata()?.len() != pieces.iter().map(|piece| piece.len() as u64).sum::<u64>() {
        return Ok(false);
    }
    let mut buffer = vec![0; 1 << 16];
    for expected in pieces.iter().flat_map(|piece| piece.chunks(1 << 16)) {
        let found = &mut buffer[..expected.len()];
        file.read_exact(found)?;
        if found != expected {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The folder that a path is in, which for a bare name is the current one.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
