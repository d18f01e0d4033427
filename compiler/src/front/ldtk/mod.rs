//! LDtk projects, from version 0.7 to 1.5.3.

mod definitions;
mod entity;
mod field;
mod json;
mod layer;
mod level;
mod lost;
mod rules;
pub(super) mod scan;
mod tile_lists;

use std::sync::Arc;

use levelpack::format::bytes_of;
use levelpack::{Color, Layout, Vec2};

use super::{Context, Front, choice, hex_color};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{self, SourcePath};
use crate::model::{Definitions, LevelFile, LevelSource, Project, World};
use crate::parallel;
use definitions::Uids;
use level::Placement;

pub(super) const FRONT: Front = Front { pack_name: super::stem, group: scan::group, read };

/// What lowering a level needs besides the level.
struct Lowering<'a> {
    definitions: &'a Definitions,
    uids: &'a Uids,
    problems: &'a mut Problems,
}

fn read<'a>(context: &Context<'a>, bytes: Vec<u8>, problems: &mut Problems) -> Option<Project<'a>> {
    let file = &context.source.files[0];
    let place = Place::file(file);
    let mut root = problems.ok(parse(&bytes, &place))?;
    drop(bytes);

    let level_color = root.default_level_bg_color.as_deref().or(root.bg_color.as_deref());
    let level_color = color(level_color, Color::new(0x69, 0x6a, 0x79, 255), &place, problems);
    let defs = root.defs.take().unwrap_or_default();
    let (worlds, placed) = lower_worlds(root, &place, problems);
    let tile_ends = lost::tile_ends(placed.iter().map(|(level, _)| level), &defs.layers);
    let (definitions, uids) =
        definitions::lower(defs, &tile_ends, level_color, context, &place, problems);

    definitions
        .tilesets
        .iter()
        .filter_map(|own| own.sheet.as_ref()?.image.as_ref()?.path())
        .for_each(|image| context.images.prefetch(image));
    let uids = Arc::new(uids);
    let uids_hash = crate::hash::of_serialized(&*uids);
    let are_all_external = placed.iter().all(|(level, _)| level.layer_instances.is_none());
    let lower = |(level, placement): (json::Level, Placement), problems: &mut Problems| match &level
        .external_rel_path
    {
        Some(written) if level.layer_instances.is_none() => {
            let path = level_file(context, file.sibling(written));
            let (uids, level_place) = (uids.clone(), Place::file(&path));
            Some(LevelSource::File(LevelFile {
                named_at: place.named("level", &level.identifier),
                context: crate::hash::of(&(
                    uids_hash,
                    bytes_of(placement.in_line.as_slice()),
                    placement.world,
                    &path,
                )),
                path,
                content: None,
                parse: Box::new(move |bytes, definitions, problems| {
                    let text = problems.ok(files::decode(bytes, &level_place))?;
                    let level = problems.ok(tile_lists::parse(&text, &level_place))?;
                    let mut lowering = Lowering { definitions, uids: &uids, problems };
                    lowering.level(level, placement, &level_place)
                }),
            }))
        }
        _ => Lowering { definitions: &definitions, uids: &uids, problems }
            .level(level, placement, &place)
            .map(LevelSource::from),
    };
    // An external level only has its file named here. That is too little work for threads, which
    // would wait for each other's locks.
    let levels = match are_all_external {
        true => placed.into_iter().map(|level| lower(level, problems)).collect(),
        false => parallel::map_reporting(placed, problems, lower),
    };
    let is_partial = levels.iter().any(Option::is_none);
    let levels = levels.into_iter().flatten().collect();
    Some(Project { definitions, worlds, levels, is_partial })
}

fn parse(bytes: &[u8], place: &Place) -> Result<json::Project, Diagnostic> {
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Stamp {
        json_version: serde_json::Value,
    }

    let text = files::decode(bytes, place)?;
    let root = tile_lists::parse::<json::Project>(&text, place).map_err(|error| {
        let stamp = serde_json::from_str::<Stamp>(&text).ok();
        stamp.and_then(|stamp| too_old(&stamp.json_version, 7, place)).unwrap_or(error)
    })?;
    if let Some(error) = root.json_version.as_ref().and_then(|stamp| too_old(stamp, 6, place)) {
        Err(error)
    } else if root.layer_instances.is_some() {
        let message = "the file is a level of an LDtk project, not the project";
        Err(Diagnostic::error(Code::WrongKindOfFile, place, message).help("build the .ldtk file"))
    } else if root.defs.is_none() || root.levels.is_none() && root.worlds.is_empty() {
        Err(Diagnostic::error(
            Code::WrongKindOfFile,
            place,
            "not an LDtk project: it lacks `defs` or `levels`",
        ))
    } else {
        Ok(root)
    }
}

/// The error for a file from before version `0.<minor>`.
fn too_old(stamp: &serde_json::Value, minor: u32, place: &Place) -> Option<Diagnostic> {
    // The very first versions stamped a plain number.
    let version = stamp.as_str().unwrap_or("0.0");
    let own: u32 = version.strip_prefix("0.")?.split('.').next()?.parse().ok()?;
    (own < minor).then(|| {
        Diagnostic::error(
            Code::UnsupportedVersion,
            place,
            format_args!("the project is from LDtk {version}, which is too old"),
        )
        .help("open it in a current LDtk and re-save it")
    })
}

/// Like the editor, falls back on the project's own folder if the project was renamed by hand.
fn level_file(context: &Context, written: SourcePath) -> SourcePath {
    let beside = || {
        let project = &context.source.files[0];
        context.files.find(&project.sibling(&format!("{}/{}", project.stem(), written.file_name())))
    };
    if context.files.is_listed(&written) {
        return written;
    }
    context.files.find(&written).or_else(beside).unwrap_or_else(|| written.clone())
}

fn lower_worlds(
    root: json::Project,
    place: &Place,
    problems: &mut Problems,
) -> (Vec<World>, Vec<(json::Level, Placement)>) {
    let between =
        color(root.bg_color.as_deref(), Color::new(0x40, 0x46, 0x5b, 255), place, problems);
    let mut listed = root.worlds;
    let levels = root.levels.unwrap_or_default();
    if listed.is_empty() || !levels.is_empty() {
        let only = json::World {
            identifier: "World".into(),
            iid: root.dummy_world_iid.or(root.iid),
            world_layout: root.world_layout,
            world_grid_width: root.world_grid_width,
            world_grid_height: root.world_grid_height,
            levels,
        };
        listed.insert(0, only);
    }

    let (mut worlds, mut placed) = (Vec::new(), Vec::new());
    for world in listed {
        let layouts = [
            ("Free", Layout::Free),
            ("GridVania", Layout::GridVania),
            ("LinearHorizontal", Layout::LinearHorizontal),
            ("LinearVertical", Layout::LinearVertical),
        ];
        let here = place.named("world", &world.identifier);
        let layout =
            choice("worldLayout", world.world_layout.as_deref(), &layouts, &here, problems);
        let step = match layout {
            Layout::LinearHorizontal => Some(Vec2::new(1.0, 0.0)),
            Layout::LinearVertical => Some(Vec2::new(0.0, 1.0)),
            _ => None,
        };
        let mut next = Vec2::ZERO;
        for level in world.levels {
            let placement = Placement { world: worlds.len(), in_line: step.map(|_| next) };
            next += step.unwrap_or_default() * Vec2::new(level.px_wid, level.px_hei);
            placed.push((level, placement));
        }
        worlds.push(World {
            id: world.iid.unwrap_or_else(|| world.identifier.clone()),
            name: world.identifier,
            layout,
            grid_size: pair(world.world_grid_width, world.world_grid_height),
            color: between,
            fields: Vec::new(),
        });
    }
    (worlds, placed)
}

fn pair(x: Option<f32>, y: Option<f32>) -> Vec2 {
    Vec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0))
}

fn color(written: Option<&str>, default: Color, place: &Place, problems: &mut Problems) -> Color {
    let Some(written) = written else { return default };
    hex_color(written).unwrap_or_else(|| {
        let message = format!("{written:?} is not a colour; using {default}");
        problems.push(Diagnostic::warning(Code::UnknownValue, place, message));
        default
    })
}
