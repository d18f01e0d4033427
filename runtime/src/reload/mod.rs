//! Follows a pack that `levelpack watch` rebuilds while the game runs.
//!
//! ```no_run
//! use levelpack::reload::Reloader;
//!
//! let mut pack = levelpack::Pack::read("world.lpk")?;
//! let mut room = pack.first_level()?;
//! let mut reloader = Reloader::new("world.lpk");
//! loop {
//!     if let Some(changes) = reloader.poll(&mut pack)? {
//!         if changes.level(room.id()).is_some() {
//!             room = pack.level_by_id(room.id())?;
//!         }
//!         // Upload `changes.textures` again, and apply `changes.entities`.
//!     }
//!     // Play a frame.
//! }
//! # Ok::<(), levelpack::Error>(())
//! ```

mod changes;
mod compare;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use changes::{Change, Changes, EntityChange};

use crate::{Error, Pack};

/// Notices when a pack's file is replaced.
#[derive(Debug)]
pub struct Reloader {
    path: PathBuf,
    seen: Option<Stamp>,
    /// Whether the file that was seen last could not be read.
    is_unread: bool,
    check: fn(&Pack<'_>) -> Result<(), Error>,
}

type Stamp = (SystemTime, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Reloader {
    /// Follows a file, which need not exist yet. One that is older than the program is left over
    /// from earlier work, and is ignored until it changes.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let built = std::env::current_exe().ok().and_then(|program| stamp(&program));
        let seen = stamp(&path).filter(|(saved, _)| built.is_none_or(|(built, _)| *saved <= built));
        Self { path, seen, is_unread: false, check: |_| Ok(()) }
    }

    /// Refuses each new pack for which `check` fails. Pass the `check` of the generated code.
    #[must_use]
    pub fn checked_by(self, check: fn(&Pack<'_>) -> Result<(), Error>) -> Self {
        Self { check, ..self }
    }

    /// If the file holds another pack now, puts that in `pack` and says what changed. Levels that
    /// are open keep their old content until they are opened again.
    ///
    /// With nothing new it costs one `stat`, so it can run each frame. A pack that is damaged or
    /// refused gives its error once, and `pack` stays as it was. A file that cannot be read also
    /// gives its error once, but it is tried again, since a virus scanner may only be holding it.
    pub fn poll(&mut self, pack: &mut Pack<'static>) -> Result<Option<Changes>, Error> {
        let now = stamp(&self.path);
        if now.is_none() {
            return Ok(None);
        }
        let is_new = now != core::mem::replace(&mut self.seen, now);
        if !is_new && !self.is_unread {
            return Ok(None);
        }
        // Not mapped: during development, any program may write over the file.
        let read = Pack::read(&self.path);
        self.is_unread = matches!(read, Err(Error::Io(_)));
        if !is_new && self.is_unread {
            return Ok(None);
        }
        let new = read?;
        (self.check)(&new)?;
        let changes = Changes::between(pack, &new)?;
        *pack = new;
        Ok(Some(changes).filter(|changes| *changes != Changes::default()))
    }
}
