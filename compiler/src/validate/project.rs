//! Checks that look across levels: references, and files that ship with the pack.

use levelpack::Id;

use super::level::in_reach;
use super::{Needs, Targets};
use crate::diagnostic::{Code, Diagnostic, Problems};
use crate::files::Files;
use crate::limits::LEVEL_PIXELS;
use crate::model::Definitions;

/// Warns of references to files that are not there, and to entities if all of those are known.
pub(crate) fn check_links(
    needs: &Needs,
    targets: Option<&Targets>,
    files: &Files,
    problems: &mut Problems,
) {
    for (id, place) in &needs.references {
        if targets.is_some_and(|targets| !targets.contains_key(&Id::of(id))) {
            let message = format!("it refers to entity {id:?}, which no longer exists");
            problems.push(
                Diagnostic::warning(Code::DanglingReference, place, message)
                    .help("point it at another entity"),
            );
        }
    }
    for (path, place) in &needs.files {
        if path.is_absolute() {
            let message =
                format!("file {path} is an absolute path, which other computers will not have");
            problems.push(
                Diagnostic::warning(Code::FileField, place, message)
                    .help("put the file inside the project"),
            );
        } else if files.on_disk(path).is_dir() {
            let message = format!("file {path} is a folder, which `export` does not copy");
            problems.push(
                Diagnostic::warning(Code::FileField, place, message)
                    .help("name a file, or use text"),
            );
        } else if files.find(path).is_none() {
            let warning =
                Diagnostic::warning(Code::FileField, place, format_args!("file {path} is missing"));
            problems.push(warning.help("restore the file, or correct the path"));
        }
    }
}

pub(crate) fn check_definitions(definitions: &Definitions, problems: &mut Problems) {
    for tileset in &definitions.tilesets {
        for (id, tile) in &tileset.tiles {
            let place = || tileset.place.at(format_args!("tile {id}"));
            let points = tile.colliders.iter().flat_map(|shape| shape.points.iter().copied());
            problems.ok(in_reach("a shape", points, LEVEL_PIXELS, place));
            if let Some((frame, _)) = tile.frames.iter().find(|frame| !tileset.has_tile(frame.0)) {
                let message = format!("its animation shows tile {frame}, which the tileset lacks");
                let help = "that frame is blank; remove it, or restore the tile";
                problems.push(Diagnostic::warning(Code::LostTile, &place(), message).help(help));
            }
            if tile.frames.iter().map(|&(_, duration)| u64::from(duration)).sum::<u64>()
                > u32::MAX.into()
            {
                let error = Diagnostic::error(
                    Code::PastLimit,
                    &place(),
                    "its animation lasts longer than 49 days",
                );
                problems.push(error.help("shorten its frames"));
            }
        }
    }
}
