//! Replaces files whole, through a rename: a reader meets either the old content or the new, even if
//! this program is killed.
//!
//! Nothing here waits for the disk, which would take several times as long as the writing. What
//! must outlast a power cut calls [`sync`] first.

mod build_tools;
mod picture;
mod temporary;

use std::fs::{self, File};
use std::io::{self, IoSlice, Read, Write};
use std::path::Path;

pub use build_tools::{touch_packs, write_depfile, write_header};
pub use picture::write_png;
pub(crate) use temporary::{Staging, remove_stale};

use crate::diagnostic::{Code, Diagnostic, Place};
use crate::files;

/// Writes `pieces` to `path`. A file that already holds just that is left alone.
pub(crate) fn replace(path: &Path, pieces: &[&[u8]]) -> Result<(), Diagnostic> {
    let write = || {
        check_is_file(path)?;
        if !holds(path, pieces) {
            let mut temporary = temporary::file_in(folder_of(path))?;
            write_pieces(temporary.as_file_mut(), pieces)?;
            temporary::persist(temporary, path)?;
        }
        Ok(())
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Moves a file from a [`Staging`] folder to its place.
pub(crate) fn commit(staged: &Path, path: &Path) -> Result<(), Diagnostic> {
    let put = || {
        check_is_file(path)?;
        fs::create_dir_all(folder_of(path))?;
        match temporary::rename(staged, path) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                let mut copy = temporary::file_in(folder_of(path))?;
                io::copy(&mut File::open(staged)?, copy.as_file_mut())?;
                copy.as_file().sync_all()?;
                temporary::persist(copy, path)
            }
            moved => moved,
        }
    };
    put().map_err(|error| cannot_write(path, &error))
}

/// Waits until a file's content is on the disk.
pub(crate) fn sync(path: &Path) -> io::Result<()> {
    files::patiently(|| File::options().write(true).open(path))?.sync_all()
}

/// Waits until a folder's renames are on the disk, where the system can tell.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Refuses an output that would replace a file of another kind. A damaged file of the right
/// extension may be replaced, unless it is an image.
pub(crate) fn check_kind(path: &Path, extension: &str, magic: &[u8]) -> Result<(), Diagnostic> {
    let mut start = Vec::new();
    if path.is_file() {
        let read = files::patiently(|| File::open(path)?.take(32).read_to_end(&mut start));
        read.map_err(|error| cannot_write(path, &error))?;
    }
    let is_named_so = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let is_other_image = extension != "png" && files::is_image(&start);
    if start.starts_with(magic) || magic.starts_with(&start) || is_named_so && !is_other_image {
        return Ok(());
    }
    let message = format!("the output would replace a file that is not a .{extension}");
    Err(Diagnostic::error(Code::WouldOverwrite, &Place::given(path), message)
        .help("name another file"))
}

pub(crate) fn check_is_file(path: &Path) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("something that is not a file is in the way"));
    }
    Ok(())
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(
        Code::CannotWrite,
        &Place::given(path),
        format_args!("cannot write the file: {error}"),
    )
}

fn write_pieces(file: &mut File, pieces: &[&[u8]]) -> io::Result<()> {
    let mut slices: Vec<_> =
        pieces.iter().filter(|piece| !piece.is_empty()).map(|piece| IoSlice::new(piece)).collect();
    let mut rest = &mut *slices;
    while !rest.is_empty() {
        match file.write_vectored(rest)? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => IoSlice::advance_slices(&mut rest, written),
        }
    }
    Ok(())
}

/// Whether a file has just this content.
pub(crate) fn holds(path: &Path, pieces: &[&[u8]]) -> bool {
    path.is_file() && compare(path, pieces).unwrap_or(false)
}

fn compare(path: &Path, pieces: &[&[u8]]) -> io::Result<bool> {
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
