//! Sorts the maps and worlds that a scan found into packs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::automapping::is_rule_map;
use super::document::{self, Map, MapHead};
use super::world::WorldFile;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{self, Files, Overlay, SourcePath};
use crate::front::{Grouped, Source, folder_name, stem};
use crate::parallel;
use crate::scan::SkipReason;

/// Of a map in several spellings, the earliest is taken for the original.
pub(super) const MAP_EXTENSIONS: [&str; 4] = ["tmx", "tmj", "xml", "json"];

enum Found {
    World { members: Vec<SourcePath> },
    Map { exported_to: Option<SourcePath> },
    Rules,
}

pub(super) fn group(root: &Path, mut found: Vec<SourcePath>, problems: &mut Problems) -> Grouped {
    found.sort_by_cached_key(spelling_rank);
    let overlay = Overlay::default();
    let files = Files::new(root, &overlay);
    let kinds = parallel::map(&found, |file| look_at(file, &files));

    let (mut sources, mut maps, mut in_worlds) = (Vec::new(), Vec::new(), BTreeSet::new());
    let (mut levels, mut others) = (BTreeSet::new(), Vec::new());
    for (file, kind) in found.iter().zip(&kinds) {
        match kind {
            Found::World { members } => {
                in_worlds.extend(members.iter().map(without_extension));
                levels.extend(members);
                sources.push(Source::new(stem(file), vec![file.clone()]));
            }
            // A copy names itself as the target.
            Found::Map { exported_to } => {
                maps.push((file, exported_to.as_ref().filter(|&to| to != file)))
            }
            Found::Rules => others.push((file.clone(), SkipReason::RuleMap)),
        }
    }
    let mut copies = BTreeSet::new();
    for &(file, exported_to) in &maps {
        if !copies.contains(file) {
            copies.extend(exported_to);
        }
    }
    // If a world lists one format of a map, the other format is not a loose map.
    let mut taken = in_worlds.clone();
    for &(file, exported_to) in &maps {
        if exported_to.is_some_and(|to| in_worlds.contains(without_extension(to))) {
            taken.insert(without_extension(file));
        }
    }
    let mut first_spellings = BTreeMap::new();
    for &(file, _) in maps.iter().filter(|(file, _)| !copies.contains(file)) {
        let first = *first_spellings.entry(without_extension(file)).or_insert(file);
        if first != file && outline(first, &files) != outline(file, &files) {
            let message = format!(
                "it has another size or other layers than {first}, but only one of the two is a level"
            );
            let warning = Diagnostic::warning(
                Code::Disagreement,
                &Place::given(files.on_disk(file)),
                message,
            );
            problems.push(warning.help("rename one, or export the copy again"));
        }
    }
    let mut loose = BTreeMap::<SourcePath, Vec<SourcePath>>::new();
    for (file, _) in maps {
        if !copies.contains(file) && taken.insert(without_extension(file)) {
            loose.entry(file.folder()).or_default().push(file.clone());
        } else {
            others.push((file.clone(), SkipReason::EditorCopy));
        }
    }
    sources.extend(loose.into_values().map(|mut files| {
        files.sort_by(|a, b| a.stem().cmp(b.stem()));
        Source::new(folder_name(root, &files[0].folder()), files)
    }));
    others.retain(|(file, _)| !levels.contains(file));
    Grouped { sources, skipped: others }
}

/// A file's problems are left for its build to report.
fn look_at(file: &SourcePath, files: &Files) -> Found {
    let (bytes, place) = (files.read(file).unwrap_or_default(), Place::file(file));
    match WorldFile::parse(file, &bytes, &place) {
        Ok(Some(world)) => {
            let members = world.members(file, files, &mut Problems::default());
            return Found::World {
                members: members.into_iter().map(|member| member.path).collect(),
            };
        }
        Err(_) if file.extension() == "world" => return Found::World { members: Vec::new() },
        _ => {}
    }
    let text = files::decode(&bytes, &place).unwrap_or_default();
    if is_rule_map(file, &text, files) {
        return Found::Rules;
    }
    let head = text.contains("editorsettings").then(|| document::parse::<MapHead>(&bytes, &place));
    let target = head.and_then(Result::ok).map(|head| head.editorsettings.export.target);
    Found::Map { exported_to: target.map(|target| files.locate(&file.sibling(&target))) }
}

/// What a copy of a map shares with it, even after some edits.
fn outline(file: &SourcePath, files: &Files) -> Option<([u32; 2], Vec<String>)> {
    let map: Map = document::parse(&files.read(file).ok()?, &Place::file(file)).ok()?;
    let size = if map.infinite { [0; 2] } else { [map.width, map.height] };
    Some((size, map.layers.into_iter().map(|layer| layer.name).collect()))
}

pub(super) fn spelling_rank(file: &SourcePath) -> usize {
    let extension = file.extension();
    MAP_EXTENSIONS.iter().take_while(|&&known| known != extension).count()
}

/// What the spellings of one map share, which is also its level's id.
pub(super) fn without_extension(file: &SourcePath) -> &str {
    let path = file.as_str();
    &path[..path.len() - (file.file_name().len() - file.stem().len())]
}
