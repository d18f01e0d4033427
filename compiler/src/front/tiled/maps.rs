//! Reads the maps of a world. One that is as it was in the previous build is not lowered again.

use std::borrow::Cow;
use std::sync::Arc;

use levelpack::format::bytes_of;

use super::document;
use super::grid::Block;
use super::library::Library;
use super::link::Placement;
use super::lower::{self, LoweredMap, OpenMap};
use super::outline::Outline;
use super::rooms::{self, Room};
use super::world::Member;
use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::model::{Level, LevelFile, LevelSource};
use crate::{hash, parallel};

pub(super) struct MapReader<'r> {
    pub(super) library: &'r Library<'r>,
    /// The bytes of the source's first file.
    pub(super) first: &'r [u8],
    /// The world that lists the maps.
    pub(super) named_at: Place,
}

pub(super) struct ReadMap {
    member: Member,
    pub(super) map: LoweredMap,
    /// `None` if the map was recalled.
    level: Option<Level>,
    /// A hash of its bytes.
    content: u64,
    /// A hash of everything that its level depends on, except its placement. `None` if a later
    /// build could not check that.
    key: Option<u64>,
}

enum Progress {
    /// It is a room, whose size depends on the other maps. The number is a hash of its bytes.
    Waiting(Box<OpenMap>, u64),
    Done(Box<ReadMap>),
}

impl Progress {
    fn room(&self) -> Option<Room> {
        match self {
            Self::Waiting(open, _) => open.room,
            Self::Done(read) => read.map.outline.room,
        }
    }

    fn done(self) -> Option<ReadMap> {
        if let Self::Done(read) = self { Some(*read) } else { None }
    }
}

impl MapReader<'_> {
    pub(super) fn read_all(&self, members: &[Member], problems: &mut Problems) -> Vec<ReadMap> {
        let mut all = parallel::map(members, |member| {
            let mut found = Problems::default();
            (self.start(member, &mut found), found)
        });
        let mut rooms: Vec<_> = all.iter().map(|(map, _)| map.as_ref()?.room()).collect();
        if rooms.iter().any(Option::is_some) {
            let fixed = all.iter().filter_map(|(map, _)| match map {
                Some(Progress::Done(read)) if read.map.outline.room.is_none() => {
                    Some(read.map.outline.rect)
                }
                _ => None,
            });
            rooms::grow(&mut Vec::from_iter(rooms.iter_mut().flatten()), fixed);
            parallel::map(
                all.iter_mut().zip(members).zip(rooms),
                |(((map, found), member), room)| {
                    if let Some(room) = room {
                        *map =
                            map.take().and_then(|map| self.finish(map, member, room.cells, found));
                    }
                },
            );
        }
        let take = |(map, found): (Option<Progress>, Problems)| {
            problems.extend(found);
            map?.done()
        };
        all.into_iter().filter_map(take).collect()
    }

    fn start(&self, member: &Member, problems: &mut Problems) -> Option<Progress> {
        let (bytes, content) = problems.ok(self.bytes(member))?;
        if let Some(recalled) = self.recall(member, &bytes, content, problems) {
            return Some(Progress::Done(recalled.into()));
        }
        let open = problems.ok(open(&bytes, member, self.library))?;
        drop(bytes);
        match open.room {
            Some(_) => Some(Progress::Waiting(open.into(), content)),
            None => self.lower(open, None, member, content, problems),
        }
    }

    /// Lowers a room, now that its cells are known.
    fn finish(
        &self,
        room: Progress,
        member: &Member,
        cells: Block,
        problems: &mut Problems,
    ) -> Option<Progress> {
        let (open, content) = match room {
            Progress::Waiting(open, content) => (*open, content),
            Progress::Done(ref recalled) if recalled.map.outline.cells == cells => {
                return Some(room);
            }
            Progress::Done(_) => {
                *problems = Problems::default();
                let (bytes, content) = problems.ok(self.bytes(member))?;
                (problems.ok(open(&bytes, member, self.library))?, content)
            }
        };
        self.lower(open, Some(cells), member, content, problems)
    }

    /// With their hash.
    fn bytes(&self, member: &Member) -> Result<(Cow<'_, [u8]>, u64), Diagnostic> {
        let (context, path) = (&self.library.context, &member.path);
        let bytes: Cow<_> = if *path == context.source.files[0] {
            self.first.into()
        } else {
            let bytes = context.files.read(path).map_err(|why| {
                let (subject, instead) = (format_args!("map {path}"), "the level is left out");
                why.unless_allowed(context.settings.allow_missing, &self.named_at, subject, instead)
            });
            bytes?.into()
        };
        let content = hash::of_bytes(&bytes);
        Ok((bytes, content))
    }

    fn memo_key(&self, member: &Member, content: u64) -> u64 {
        let Member { path, position, is_in_world } = member;
        let shared = (self.library.types.fingerprint, self.library.context.settings.allow_missing);
        hash::of(&(content, path, bytes_of(&[*position]), is_in_world, shared))
    }

    fn recall(
        &self,
        member: &Member,
        bytes: &[u8],
        content: u64,
        problems: &mut Problems,
    ) -> Option<ReadMap> {
        let memo_key = self.memo_key(member, content);
        self.library.context.memos.as_ref().recall(
            memo_key,
            |(key, outline, warnings): (u64, Outline, Problems)| {
                let loaded = outline.inputs.load_unchanged(&member.path, bytes, self.library)?;
                let tilesets = outline.tilesets.iter().map(|used| loaded.get(&used.input).cloned());
                let tilesets = tilesets.collect::<Option<_>>()?;
                problems.extend(warnings);
                let map = LoweredMap { outline, tilesets, world: 0, is_partial: false };
                Some(ReadMap { member: member.clone(), map, level: None, content, key: Some(key) })
            },
        )
    }

    fn lower(
        &self,
        open: OpenMap,
        room: Option<Block>,
        member: &Member,
        content: u64,
        problems: &mut Problems,
    ) -> Option<Progress> {
        let (map, level) = lower::map(open, room, member, self.library, problems)?;
        let (memos, outline) = (self.library.context.memos.as_ref(), &map.outline);
        let is_kept = memos.are_kept() && outline.inputs.can_be_checked() && !problems.has_errors();
        let key = is_kept.then(|| {
            let memo_key = self.memo_key(member, content);
            let key = hash::of_serialized(&(memo_key, &outline.inputs, outline.cells));
            memos.keep(memo_key, &(key, outline, &*problems));
            key
        });
        Some(Progress::Done(
            ReadMap { member: member.clone(), map, level: Some(level), content, key }.into(),
        ))
    }
}

fn open(bytes: &[u8], member: &Member, library: &Library) -> Result<OpenMap, Diagnostic> {
    lower::open(document::parse(bytes, &Place::file(&member.path))?, member, library)
}

impl ReadMap {
    pub(super) fn into_level<'a>(
        self,
        placement: Placement,
        library: &Arc<Library<'a>>,
    ) -> LevelSource<'a> {
        let Self { member, map: LoweredMap { outline, .. }, level, content, key } = self;
        let context = hash::of_serialized(&(key, &placement));
        if let Some(level) = level {
            let key = key.map(|_| LevelFile::key_of(content, context));
            return LevelSource::Ready(placement.apply(level).into(), key);
        }
        let (library, room) = (library.clone(), outline.room.map(|_| outline.cells));
        LevelSource::File(LevelFile {
            path: member.path.clone(),
            named_at: Place::file(&member.path),
            content: Some(content),
            context,
            parse: Box::new(move |bytes, _, problems| {
                let open = problems.ok(open(bytes, &member, &library))?;
                // These bytes have been lowered before, and their warnings came with the memo.
                let (_, level) =
                    lower::map(open, room, &member, &library, &mut Problems::default())?;
                Some(placement.apply(level))
            }),
        })
    }
}
