//! Temporary files beside the outputs, and the removal of those that a killed run left.
//!
//! A run holds a lock on each of its temporary files. The system drops the locks of a run that
//! dies, so any file that can be locked is stale.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::{Builder, NamedTempFile, TempDir};

use super::{folder_of, write_pieces};
use crate::files::patiently;

const PREFIX: &str = ".levelpack-";
const SUFFIX: &str = ".tmp";
/// The file that is locked in place of a temporary folder, which not every system can lock.
const LOCK: &str = "lock";

fn named() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    builder
}

/// Locks a new file. Fails if another run removed it first.
fn claim(file: &File, path: &Path) -> bool {
    // On a system without locks, no run removes another's files.
    file.lock().is_err() || path.exists()
}

pub(super) fn file_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    loop {
        // Not `tempfile_in`, whose files only their owner can read.
        let temporary = named().make_in(folder, |path| File::create_new(path))?;
        if claim(temporary.as_file(), temporary.path()) {
            return Ok(temporary);
        }
    }
}

/// Gives a finished file its name.
pub(super) fn persist(mut file: NamedTempFile, path: &Path) -> io::Result<()> {
    if cfg!(windows) {
        // There, a lock that is not shared would keep a game from reading the new pack.
        let _ = file.as_file().unlock().and_then(|()| file.as_file().lock_shared());
    }
    rename(file.path(), path)?;
    file.disable_cleanup(true);
    Ok(())
}

/// Renames a file over another, even if a game has that one open or mapped.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| match fs::rename(from, to) {
        Err(error) if cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied => {
            rename_past(from, to)
        }
        renamed => renamed,
    })
}

/// Windows may refuse to replace a file that is in use, but it lets that file move aside. If the file
/// cannot be removed yet, a later run finds it stale.
fn rename_past(from: &Path, to: &Path) -> io::Result<()> {
    let aside = named().make_in(folder_of(to), |aside| fs::rename(to, aside))?;
    patiently(|| fs::rename(from, to)).inspect_err(|_| drop(fs::rename(aside.path(), to)))
}

/// Removes the temporary files and folders that no running build or export holds.
pub(crate) fn remove_stale(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if entry.file_name().to_str().is_some_and(is_ours) {
            let _ = entry.file_type().and_then(|kind| remove_if_free(&entry.path(), kind));
        }
    }
}

fn remove_if_free(path: &Path, kind: fs::FileType) -> io::Result<()> {
    if kind.is_dir() {
        let lock = File::options().append(true).read(true).create(true).open(path.join(LOCK))?;
        lock.try_lock()?;
        fs::remove_dir_all(path)
    } else if kind.is_file() {
        let lock = File::open(path)?;
        lock.try_lock()?;
        fs::remove_file(path)
    } else {
        Ok(())
    }
}

/// A temporary folder, where any number of finished files wait for their places. It is made when
/// the first comes, and dropping it removes those that are left.
pub(crate) struct Staging {
    parent: PathBuf,
    made: Mutex<Option<Made>>,
}

struct Made {
    /// It is closed first, since Windows may not remove a folder that has an open file.
    _lock: File,
    folder: TempDir,
    files: usize,
}

impl Staging {
    pub(crate) fn under(parent: &Path) -> Self {
        Self { parent: parent.to_owned(), made: Mutex::default() }
    }

    /// Writes a file, and returns where it waits.
    pub(crate) fn add(&self, pieces: &[&[u8]]) -> io::Result<PathBuf> {
        let path = self.next_path()?;
        write_pieces(&mut File::create_new(&path)?, pieces)?;
        Ok(path)
    }

    fn next_path(&self) -> io::Result<PathBuf> {
        let mut made = self.made.lock().expect("no panics");
        let made = match &mut *made {
            Some(made) => made,
            none => none.insert(self.make()?),
        };
        made.files += 1;
        Ok(made.folder.path().join(made.files.to_string()))
    }

    fn make(&self) -> io::Result<Made> {
        use io::ErrorKind::{AlreadyExists, NotFound};
        fs::create_dir_all(&self.parent)?;
        loop {
            let folder = named().tempdir_in(&self.parent)?;
            let path = folder.path().join(LOCK);
            match File::create_new(&path) {
                Ok(lock) if claim(&lock, &path) => {
                    return Ok(Made { folder, _lock: lock, files: 0 });
                }
                Err(error) if !matches!(error.kind(), AlreadyExists | NotFound) => {
                    return Err(error);
                }
                // Another run took the folder for a stale one.
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_running_build_holds_is_not_stale() {
        let folder = TempDir::new().unwrap();
        let (file, staging) = (file_in(folder.path()).unwrap(), Staging::under(folder.path()));
        let staged = staging.add(&[b"pack"]).unwrap();
        remove_stale(folder.path());
        assert!(file.path().exists() && staged.exists());
        drop((file, staging));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
