//! Tiled maps and worlds, up to version 1.12.
//!
//! `document` reads both spellings into one set of structs, `lower` turns each map into a level on
//! its own, and `link` gives the levels their shared definitions.

mod automapping;
mod classes;
mod document;
mod fields;
mod grid;
mod image;
mod library;
mod link;
mod lower;
mod map_image;
mod order;
mod packs;
mod rooms;
mod roster;
mod shape;
mod survey;
mod tileset;
mod types;
mod world;

use levelpack::{Color, Layout, Vec2};

use super::{Context, Front, hex_color};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::model::{LevelSource, Project, World};
use crate::{limits, parallel};
use fields::{FieldMaker, Owner};
use library::Library;
use lower::{LoweredMap, OpenMap};
use roster::Roster;
use types::Types;
use world::Member;

pub(super) const FRONT: Front = Front { pack_name: super::stem, group: packs::group, read };

fn read(context: &Context, first: Vec<u8>, problems: &mut Problems) -> Option<Project> {
    let (files, file) = (context.files, &context.source.files[0]);
    let rosters = Roster::of_each_world(context, &first, problems)?;
    let listed = rosters.iter().map(|roster| roster.members.len()).sum::<usize>();
    problems.ok(limits::LEVELS.check(listed as u64, &Place::file(file)))?;
    let types = Types::load(context, problems);
    let library = Library::new(context, &types);

    let open = |member: &Member, place: &Place| {
        let path = &member.path;
        let parse = |bytes: &[u8]| document::parse(bytes, &Place::file(path));
        let map = if path == file {
            parse(&first)
        } else {
            let bytes = files.read(path).map_err(|why| {
                let subject = format_args!("map {path}");
                why.unless_allowed(
                    context.settings.allow_missing,
                    place,
                    subject,
                    "the level is left out",
                )
            });
            parse(&bytes?)
        };
        lower::open(map?, member, &library)
    };
    let (mut maps, mut worlds) = (Vec::new(), Vec::new());
    for roster in rosters {
        let place = Place::file(roster.file);
        let mut own =
            lower_maps(&roster.members, |member| open(member, &place), &library, problems);
        own.iter_mut().for_each(|map| map.level.head.world = worlds.len());
        if roster.listed.is_none() && own.len() > 1 {
            lay_end_to_end(&mut own);
        }
        maps.append(&mut own);
        worlds.push(lower_world(roster, &types, problems));
    }
    let is_partial = maps.len() < listed || maps.iter().any(|map| map.is_partial);
    if maps.is_empty() && problems.has_errors() {
        return None;
    }
    let (definitions, levels) = problems.ok(link::link(maps, &types))?;
    let levels = levels.into_iter().map(LevelSource::from).collect();
    Some(Project { definitions, worlds, levels, is_partial })
}

fn lay_end_to_end(maps: &mut [LoweredMap]) {
    let mut next = Vec2::ZERO;
    for rect in maps.iter_mut().map(|map| &mut map.level.head.rect) {
        (rect.x, rect.y) = (next.x, next.y);
        next.x += rect.width;
    }
}

/// Each map is lowered as soon as it is open, but for those whose size depends on the others.
fn lower_maps(
    members: &[Member],
    open: impl Fn(&Member) -> Result<OpenMap, Diagnostic> + Sync,
    library: &Library,
    problems: &mut Problems,
) -> Vec<LoweredMap> {
    let lower = |map: Result<OpenMap, Diagnostic>, member: &Member| {
        let mut problems = Problems::default();
        let map = problems.ok(map);
        (map.and_then(|map| lower::map(map, member, library, &mut problems)), problems)
    };
    let start = |member: &Member| match open(member) {
        Ok(map) if map.room.is_some() => (Some(map), Default::default()),
        map => (None, lower(map, member)),
    };
    let (mut waiting, mut lowered): (Vec<_>, Vec<_>) =
        parallel::map(members, start).into_iter().unzip();
    let mut rooms: Vec<_> = waiting.iter_mut().flatten().flat_map(|map| &mut map.room).collect();
    if !rooms.is_empty() {
        let fixed = lowered.iter().flat_map(|(map, _)| map).map(|map| map.level.head.rect);
        rooms::grow(&mut rooms, fixed);
        parallel::map(
            waiting.into_iter().zip(members).zip(&mut lowered),
            |((map, member), lowered)| {
                if let Some(map) = map {
                    *lowered = lower(Ok(map), member);
                }
            },
        );
    }
    let (maps, found): (Vec<_>, Vec<_>) = lowered.into_iter().unzip();
    problems.extend(found.into_iter().flatten());
    maps.into_iter().flatten().collect()
}

fn lower_world(
    Roster { file, listed, .. }: Roster,
    types: &Types,
    problems: &mut Problems,
) -> World {
    let folder = file.folder();
    let (name, id, layout) = match (&listed, folder.as_str()) {
        (Some(_), _) => (file.stem(), packs::without_extension(file).into(), Layout::Free),
        // Loose maps do not take the name of the pack's folder, which a copy may not keep.
        (None, "") => ("World", "World".into(), Layout::LinearHorizontal),
        (None, path) => (folder.file_name(), format!("{path}/"), Layout::LinearHorizontal),
    };
    let listed = listed.unwrap_or_default();
    let owners = [types.project(), Owner::new(&listed.properties, file)];
    World {
        name: name.into(),
        id,
        layout,
        grid_size: Vec2::new(listed.grid_width, listed.grid_height),
        color: Color::default(),
        fields: FieldMaker::new(types, None).fields(&owners, &|| Place::file(file), problems),
    }
}

/// Reads `#rrggbb` or `#aarrggbb`, with or without the `#`.
fn parse_color(text: &str) -> Option<Color> {
    let digits = text.trim_start_matches('#');
    let color = hex_color(&format!("#{digits}"))?;
    let Color { r: a, g: r, b: g, a: b } = color;
    Some(if matches!(digits.len(), 4 | 8) { Color { r, g, b, a } } else { color })
}

/// A colour that may be unset.
fn color(written: &str, place: &Place, problems: &mut Problems) -> Option<Color> {
    let color = parse_color(written);
    if color.is_none() && !written.is_empty() {
        let message = format!("{written:?} is not a colour; using none");
        problems.push(Diagnostic::warning(Code::UnknownValue, place, message));
    }
    color
}
