//! Which maps each world of a pack has. There are several worlds only under `one_pack`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::packs::without_extension;
use super::world::{Member, WorldFile};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::front::{Context, Source};

pub(super) struct Roster<'a> {
    /// The world's file, or the first of a folder's loose maps.
    pub(super) file: &'a SourcePath,
    /// `None` for loose maps.
    pub(super) listed: Option<WorldFile>,
    pub(super) members: Vec<Member>,
}

impl<'a> Roster<'a> {
    /// `first` has the bytes of the source's first file.
    pub(super) fn of_each_world(
        context: &Context<'a>,
        first: &[u8],
        problems: &mut Problems,
    ) -> Option<Vec<Self>> {
        let parts = context.source.worlds();
        let read = |part| Self::read(part, context, first, problems);
        let mut rosters: Vec<_> = parts.iter().filter_map(read).collect();
        if rosters.len() > 1 {
            keep_each_map_once(&mut rosters, problems);
        }
        (rosters.len() == parts.len()).then_some(rosters)
    }

    fn read(
        part: &'a Source,
        context: &Context,
        first: &[u8],
        problems: &mut Problems,
    ) -> Option<Self> {
        let (files, file) = (context.files, &part.files[0]);
        let place = Place::file(file);
        let bytes = if *file == context.source.files[0] {
            Cow::Borrowed(first)
        } else {
            Cow::Owned(problems.ok(files.read(file).map_err(|why| why.at(&place, "the file")))?)
        };
        let listed = problems.ok(WorldFile::parse(file, &bytes, &place))?;
        let members = match &listed {
            Some(world) => {
                let mut members = world.members(file, files, problems);
                members.retain(|member| !context.settings.exclusions.cover(&member.path));
                members
            }
            None => part.files.iter().cloned().map(Member::loose).collect(),
        };
        Some(Self { file, listed, members })
    }
}

/// A level is in one world, and its id is its path.
fn keep_each_map_once(rosters: &mut [Roster], problems: &mut Problems) {
    let mut homes = BTreeMap::new();
    for Roster { file, members, .. } in rosters {
        members.retain(|Member { path, .. }| {
            let home = *homes.entry(without_extension(path).to_owned()).or_insert(*file);
            if home != *file {
                let message = format!(
                    "map {path} is a level of {home} already, and is left out of this world"
                );
                let warning = Diagnostic::warning(Code::RepeatedMap, &Place::file(file), message);
                problems.push(warning.help("list it in one world, or do without `one_pack`"));
            }
            home == *file
        });
    }
}
