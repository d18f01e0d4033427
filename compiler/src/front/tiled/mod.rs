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
mod inputs;
mod library;
mod link;
mod lower;
mod map_image;
mod maps;
mod order;
mod outline;
mod packs;
mod rooms;
mod roster;
mod shape;
mod survey;
mod tileset;
mod types;
mod world;

use std::sync::Arc;

use levelpack::{Color, Layout, Vec2};

use super::{Context, Front, hex_color};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::model::{Project, World};
use crate::{limits, parallel};
use fields::{FieldMaker, Owner};
use library::Library;
use maps::{MapReader, ReadMap};
use roster::Roster;
use types::Types;

pub(super) const FRONT: Front = Front { pack_name: super::stem, group: packs::group, read };

fn read<'a>(context: &Context<'a>, first: Vec<u8>, problems: &mut Problems) -> Option<Project<'a>> {
    let file = &context.source.files[0];
    let rosters = Roster::of_each_world(context, &first, problems)?;
    let listed = rosters.iter().map(|roster| roster.members.len()).sum::<usize>();
    problems.ok(limits::LEVELS.check(listed as u64, &Place::file(file)))?;
    let library = Arc::new(Library::new(*context, Types::load(context, problems).into()));

    let (mut maps, mut worlds) = (Vec::new(), Vec::new());
    for roster in rosters {
        let reader =
            MapReader { library: &library, first: &first, named_at: Place::file(roster.file) };
        let mut own = reader.read_all(&roster.members, problems);
        own.iter_mut().for_each(|read| read.map.world = worlds.len());
        if roster.listed.is_none() && own.len() > 1 {
            lay_end_to_end(&mut own);
        }
        maps.append(&mut own);
        worlds.push(lower_world(roster, &library.types, problems));
    }
    let is_partial = maps.len() < listed || maps.iter().any(|read| read.map.is_partial);
    if maps.is_empty() && problems.has_errors() {
        return None;
    }
    let lowered: Vec<_> = maps.iter().map(|read| &read.map).collect();
    let (definitions, placements) = problems.ok(link::link(&lowered, &library.types))?;
    let placed = maps.into_iter().zip(placements);
    let levels = parallel::map(placed, |(map, placement)| map.into_level(placement, &library));
    Some(Project { definitions, worlds, levels, is_partial })
}

fn lay_end_to_end(maps: &mut [ReadMap]) {
    let mut next = Vec2::ZERO;
    for rect in maps.iter_mut().map(|read| &mut read.map.outline.rect) {
        (rect.x, rect.y) = (next.x, next.y);
        next.x += rect.width;
    }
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
