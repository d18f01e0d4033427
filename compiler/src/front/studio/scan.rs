//! Sorts the files of a scan into whole maps, folders of room exports, and copies to leave out.
//!
//! A room export is an ordinary map with one room. Only its name and the files beside it show that
//! it is an export.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::json;
use crate::diagnostic::Problems;
use crate::files::SourcePath;
use crate::front::{Grouped, Source, folder_name, peek};
use crate::parallel;
use crate::scan::SkipReason;

#[derive(Default, Deserialize)]
struct Outline {
    #[serde(default = "json::untitled")]
    name: String,
    rooms: Vec<RoomOutline>,
}

#[derive(Deserialize)]
#[serde(default)]
struct RoomOutline {
    id: String,
    name: String,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

impl Default for RoomOutline {
    fn default() -> Self {
        let json::Room { id, name, x, y, width, height, .. } = json::Room::default();
        Self { id, name, x, y, width, height }
    }
}

impl RoomOutline {
    fn looks(&self) -> impl PartialEq {
        let Self { name, x, y, width, height, .. } = self;
        (name, [x, y, width, height])
    }

    fn overlaps(&self, other: &Self) -> bool {
        let starts_before_end = |a: &Self, b: &Self| {
            a.x < b.x.saturating_add(b.width) && a.y < b.y.saturating_add(b.height)
        };
        starts_before_end(self, other) && starts_before_end(other, self)
    }
}

/// From the most likely to be the original to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Whole,
    /// A small map, or an export that was renamed.
    OneRoom,
    NamedAfterRoom,
    AutoExport,
}

struct Scanned {
    file: SourcePath,
    kind: Kind,
    map: Outline,
    /// Read only if the outline does not settle whether one file copies another.
    whole: OnceLock<Value>,
}

pub(super) fn pack_name(file: &SourcePath) -> String {
    match file.stem().rsplit_once('.') {
        Some((name, last)) if last.eq_ignore_ascii_case("map") && !name.is_empty() => name.into(),
        _ => file.stem().into(),
    }
}

pub(super) fn group(root: &Path, found: Vec<SourcePath>, _: &mut Problems) -> Grouped {
    let scanned = parallel::map(found, |file| Scanned::new(root, file));
    let mut holders = FxHashMap::<&str, Vec<_>>::default();
    for holder in &scanned {
        for room in &holder.map.rooms {
            holders.entry(&room.id).or_default().push((holder, room));
        }
    }
    let is_copy = |own: &Scanned| match &*own.map.rooms {
        [room] => holders[&*room.id].iter().any(|(holder, held)| own.copies(holder, held, root)),
        _ => false,
    };

    let alone = |own: &Scanned| Source::new(pack_name(&own.file), vec![own.file.clone()]);
    let (mut sources, mut siblings) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let mut skipped = Vec::new();
    for own in &scanned {
        match own.kind {
            _ if is_copy(own) => skipped.push((own.file.clone(), SkipReason::EditorCopy)),
            Kind::Whole => sources.push(alone(own)),
            _ => siblings.entry((own.file.folder(), &own.map.name)).or_default().push(own),
        }
    }
    let (worlds, others): (Vec<_>, Vec<_>) = siblings.into_values().partition(|all| is_world(all));
    sources.extend(others.into_iter().flatten().map(alone));
    for in_folder in worlds.chunk_by(|a, b| a[0].file.folder() == b[0].file.folder()) {
        sources.extend(in_folder.iter().map(|exports| {
            let first = &exports[0].file;
            let name = if in_folder.len() == 1 {
                folder_name(root, &first.folder())
            } else {
                pack_name(first)
            };
            Source::new(name, exports.iter().map(|export| export.file.clone()).collect())
        }));
    }
    Grouped { sources, skipped }
}

impl Scanned {
    fn new(root: &Path, file: SourcePath) -> Self {
        let map: Outline = peek(root, &file).unwrap_or_default();
        let is_automatic = || {
            let folder = root.join(file.folder().as_str()).join("..").canonicalize();
            folder.is_ok_and(|folder| folder.ends_with("AutoExport"))
        };
        let kind = match &*map.rooms {
            [_] if is_automatic() => Kind::AutoExport,
            [room] if is_named_after(file.stem(), &room.name) => Kind::NamedAfterRoom,
            [_] if pack_name(&file) == file.stem() => Kind::OneRoom,
            _ => Kind::Whole,
        };
        Self { file, kind, map, whole: OnceLock::new() }
    }

    /// Whether this file's one room is a copy of `held`, which has the same id. Maps that were
    /// written by hand can share ids by accident. So a file that looks less like an export must
    /// agree in more ways.
    fn copies(&self, holder: &Self, held: &RoomOutline, root: &Path) -> bool {
        let same_map = self.map.name == holder.map.name;
        let same_room = || {
            self.map.rooms[0].looks() == held.looks()
                && self.content(&held.id, root) == holder.content(&held.id, root)
        };
        holder.kind < self.kind
            && match self.kind {
                Kind::AutoExport => true,
                Kind::NamedAfterRoom => same_map || same_room(),
                Kind::OneRoom | Kind::Whole => same_map && same_room(),
            }
    }

    fn content(&self, room: &str, root: &Path) -> Option<&Value> {
        let whole = self.whole.get_or_init(|| peek(root, &self.file).unwrap_or_default());
        whole["rooms"].as_array()?.iter().find(|own| own["id"] == room)
    }
}

/// Whether one-room files of one folder and one map name are exports. Independent maps tend to
/// start at the same place, and the rooms of one map do not.
fn is_world(files: &[&Scanned]) -> bool {
    let overlaps_earlier = |at: usize| {
        files[..at].iter().any(|other| other.map.rooms[0].overlaps(&files[at].map.rooms[0]))
    };
    match files {
        [only] => only.kind == Kind::AutoExport,
        _ => {
            files.iter().all(|file| file.kind >= Kind::NamedAfterRoom)
                || !(0..files.len()).any(overlaps_earlier)
        }
    }
}

/// Whether the editor could have made this file name from the room's.
fn is_named_after(stem: &str, room: &str) -> bool {
    /// A name this long may have been cut to fit.
    const LONG: usize = 100;
    let is_unsafe = |letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter);
    let safe = room.replace(is_unsafe, "_");
    let safe = Some(safe.trim().trim_end_matches(['.', ' '])).filter(|name| !name.is_empty());
    let safe = safe.unwrap_or("room");
    let numbered = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let unnumbered = numbered.filter(|(_, number)| number.parse::<u32>().is_ok());
    [stem, unnumbered.map_or(stem, |(name, _)| name)].into_iter().any(|name| {
        name.trim_start() == safe
            || name.strip_prefix('_') == Some(safe)
            || name.len() > LONG && safe.starts_with(name)
    })
}
