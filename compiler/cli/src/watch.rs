//! `levelpack watch`: builds again whenever an input is saved.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use levelpack_compiler::{Printable, Report, tool};
use notify::event::{AccessKind, AccessMode};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::args::Input;
use crate::{Failure, build, complain};

/// Saves that come this close together are taken as one.
const QUIET: Duration = Duration::from_millis(2);
/// Errors are shown only once no save has followed them for this long, since an editor leaves files
/// half-written or missing for a moment.
const GRACE: Duration = Duration::from_millis(300);

type Events = Receiver<notify::Result<Event>>;

pub(crate) fn watch(input: &Input, out: &mut impl Write) -> Result<(), Failure> {
    let failed =
        |error: notify::Error| Failure::in_file(&input.path, format_args!("cannot watch: {error}"));
    if !input.path.exists() {
        return Err(Failure::in_file(&input.path, "the file is missing"));
    }
    let (sender, events) = mpsc::channel();
    // A build opens every input. Events for opening are left out, so that a build does not flood
    // its own watch.
    let config =
        Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    let mut watcher = RecommendedWatcher::new(sender, config).map_err(failed)?;
    let mut watched = Watched::default();
    complain(format_args!("watching {}", Printable(input.path.display())));
    loop {
        let (report, time) = build::run(input, |compiler| compiler.build(input.output.as_deref()));
        // A save between the build and the start of a new watch would otherwise be missed.
        let is_unsure = watched.follow(&report, &mut watcher).map_err(failed)?;
        if is_unsure || !report.is_ok() && watched.wait(&events, Some(GRACE)) {
            continue;
        }
        match build::print_built(input, &report, time, out) {
            Ok(()) => {}
            Err(Failure::Reported) => complain("the last good pack is kept"),
            Err(other) => return Err(other),
        }
        out.flush()?;
        drop(report);
        watched.wait(&events, None);
    }
}

/// What the command watches. It watches folders and not files, because editors save by replacing a
/// file.
#[derive(Default)]
struct Watched {
    folders: BTreeSet<PathBuf>,
    /// The inputs, by their name keys. A file that is renamed to another letter case is then still
    /// an input.
    inputs: BTreeSet<String>,
    /// Folders in which any new file may be a level.
    scanned: BTreeSet<PathBuf>,
    /// Folders in which any new file with an extension would be read.
    searched: BTreeSet<(PathBuf, String)>,
}

impl Watched {
    /// Returns whether a folder is newly watched.
    fn follow(&mut self, report: &Report, watcher: &mut impl Watcher) -> notify::Result<bool> {
        let mut folders = BTreeSet::new();
        (self.inputs, self.scanned, self.searched) = <_>::default();
        let mut real_folders = HashMap::new();
        for input in report.inputs() {
            let kind = input.symlink_metadata().map(|metadata| metadata.file_type());
            // A link and the file behind it can each be replaced.
            let is_file = kind.is_ok_and(|kind| kind.is_file());
            let behind = if is_file { None } else { input.canonicalize().ok() };
            for entry in [Some(entry_of(input, &mut real_folders)), behind].into_iter().flatten() {
                folders.extend(entry.parent().map(Path::to_owned));
                self.inputs.insert(key_of(&entry));
                if !is_file && entry.is_dir() {
                    self.scanned.insert(entry.clone());
                    folders.insert(entry);
                }
            }
        }
        // A folder that is deleted and made again loses its watch, so the parents are watched too.
        for folder in folders.clone() {
            self.inputs.insert(key_of(&folder));
            folders.extend(folder.parent().map(Path::to_owned));
        }
        for search in tool::searches(report) {
            folders.extend(search.folders.iter().cloned());
            let wanted = |folder: &PathBuf| (folder.clone(), search.extension.clone());
            self.searched.extend(search.folders.iter().map(wanted));
        }
        let mut is_new = false;
        for folder in &folders {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => is_new |= !self.folders.contains(folder),
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(error);
                }
                // The folder cannot be read, or has gone since the build. If it has gone, the watch
                // on its parent reports that.
                Err(_) => {}
            }
        }
        self.folders = folders;
        Ok(is_new)
    }

    /// Returns whether an input changed before the time was up.
    fn wait(&self, events: &Events, limit: Option<Duration>) -> bool {
        let deadline = limit.map(|limit| std::time::Instant::now() + limit);
        let next = || match deadline {
            Some(deadline) => events
                .recv_timeout(deadline.saturating_duration_since(std::time::Instant::now()))
                .ok(),
            None => events.recv().ok(),
        };
        let has_changed =
            std::iter::from_fn(next).any(|event| event.map_or(true, |event| self.matters(&event)));
        let give_up = std::time::Instant::now() + GRACE;
        while has_changed
            && std::time::Instant::now() < give_up
            && events.recv_timeout(QUIET).is_ok()
        {}
        has_changed
    }

    fn matters(&self, event: &Event) -> bool {
        let is_read = matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write));
        let is_input = |path: &PathBuf| {
            let is_hidden =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let kind = path.parent().zip(path.extension());
            let kind =
                kind.map(|(folder, extension)| (folder.to_owned(), key_of(extension.as_ref())));
            self.inputs.contains(&key_of(path))
                || kind.is_some_and(|kind| self.searched.contains(&kind))
                || !is_hidden
                    && path.parent().is_some_and(|folder| self.scanned.contains(folder))
                    && tool::concerns_a_scan(path)
        };
        event.need_rescan() || !is_read && event.paths.iter().any(is_input)
    }
}

fn key_of(path: &Path) -> String {
    tool::name_key(&path.to_string_lossy())
}

/// The path as events spell it. That is the real path of its nearest existing folder, followed by
/// the next name in the path.
fn entry_of(path: &Path, real_folders: &mut HashMap<PathBuf, Option<PathBuf>>) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = path.ancestors().find_map(|entry| {
        let real = real_folders.entry(entry.parent()?.to_owned());
        let real = real.or_insert_with_key(|folder| folder.canonicalize().ok());
        Some(real.as_ref()?.join(entry.file_name()?))
    });
    resolved.unwrap_or(path)
}
