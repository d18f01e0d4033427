//! `.world` files: which maps belong together, and where each lies.

use std::collections::BTreeSet;

use levelpack::Vec2;
use regex_lite::Regex;
use serde::Deserialize;

use super::document::{self, Property};
use super::packs::{MAP_EXTENSIONS, spelling_rank, without_extension};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{self, Files, SourcePath};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WorldFile {
    maps: Option<Vec<Listed>>,
    patterns: Option<Vec<Pattern>>,
    pub(super) properties: Vec<Property>,
    pub(super) grid_width: f32,
    pub(super) grid_height: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listed {
    file_name: String,
    x: f32,
    y: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    offset_x: f64,
    offset_y: f64,
}

/// A map of a pack.
#[derive(Clone)]
pub(super) struct Member {
    /// As the disk spells it.
    pub(super) path: SourcePath,
    /// Where the map's origin lies in the world.
    pub(super) position: Vec2,
    pub(super) is_in_world: bool,
}

impl Member {
    pub(super) fn loose(path: SourcePath) -> Self {
        Self { path, position: Vec2::ZERO, is_in_world: false }
    }
}

impl WorldFile {
    /// `None` if the file is a map.
    pub(super) fn parse(
        file: &SourcePath,
        bytes: &[u8],
        place: &Place,
    ) -> Result<Option<Self>, Diagnostic> {
        let extension = file.extension();
        if matches!(&*extension, "tmx" | "tmj") {
            return Ok(None);
        }
        let text = files::decode(bytes, place)?;
        let has_keys = || text.contains("\"maps\"") || text.contains("\"patterns\"");
        if document::is_xml(&text) || extension != "world" && !has_keys() {
            return Ok(None);
        }
        let world: Self = files::parse_json(&text, place)?;
        let is_world = extension == "world" || world.maps.is_some() || world.patterns.is_some();
        Ok(is_world.then_some(world))
    }

    /// The listed maps and then those that match a pattern, each once.
    pub(super) fn members(
        &self,
        file: &SourcePath,
        files: &Files,
        problems: &mut Problems,
    ) -> Vec<Member> {
        let place = Place::file(file);
        let (mut members, mut seen) = (Vec::new(), BTreeSet::new());
        for listed in self.maps.iter().flatten() {
            let path = files.locate(&file.sibling(&listed.file_name));
            if seen.insert(without_extension(&path).to_owned()) {
                members.push(Member {
                    path,
                    position: Vec2::new(listed.x, listed.y),
                    is_in_world: true,
                });
            } else {
                let message = format!("map {path} is listed twice; only the first is a level");
                problems.push(
                    Diagnostic::warning(Code::RepeatedMap, &place, message)
                        .help("give the second a file of its own name"),
                );
            }
        }
        for pattern in self.patterns.iter().flatten() {
            let matched = pattern
                .matches(files.list(&file.folder()), &place.named("pattern", &pattern.regexp));
            let is_new = |member: &Member| seen.insert(without_extension(&member.path).to_owned());
            members.extend(problems.ok(matched).into_iter().flatten().filter(is_new));
        }
        if members.is_empty() {
            problems.push(Diagnostic::warning(Code::EmptyWorld, &place, "the world has no maps"));
        }
        members
    }
}

impl Pattern {
    fn matches(
        &self,
        mut beside: Vec<SourcePath>,
        place: &Place,
    ) -> Result<Vec<Member>, Diagnostic> {
        let regex = Regex::new(&self.regexp).map_err(|error| {
            Diagnostic::error(Code::InvalidData, place, format_args!("it cannot be used: {error}"))
        })?;
        if regex.captures_len() != 3 {
            return Err(Diagnostic::error(
                Code::InvalidData,
                place,
                "it must have two groups, for x and for y",
            ));
        }
        // A pattern without an extension also matches pictures of the maps, and exported copies.
        beside.retain(|path| MAP_EXTENSIONS.contains(&&*path.extension()));
        beside.sort_by_cached_key(|path| (path.stem().to_owned(), spelling_rank(path)));
        let member = |path: SourcePath| {
            let groups = regex.captures(path.file_name())?;
            let along = |group: usize, multiplier: Option<f64>, offset: f64| {
                let steps =
                    groups.get(group).and_then(|digits| digits.as_str().parse::<f64>().ok());
                (steps.unwrap_or(0.0) * multiplier.unwrap_or(1.0) + offset) as f32
            };
            let x = along(1, self.multiplier_x, self.offset_x);
            let y = along(2, self.multiplier_y, self.offset_y);
            Some(Member { path, position: Vec2::new(x, y), is_in_world: true })
        };
        Ok(beside.into_iter().filter_map(member).collect())
    }
}
