//! Reads a map file, and checks what all its rooms share.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{ids, json, limits, nesting, properties};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::front::Context;
use crate::{files, hash, parallel};

pub(super) struct Document {
    pub(super) place: Place,
    pub(super) map: json::Map,
    /// A hash of the file, if it is one of several.
    pub(super) key: Option<u64>,
    groups: FxHashMap<String, Group>,
}

struct Group {
    layer: i32,
    /// Whether it and all its ancestors are.
    visible: bool,
}

/// A whole map, or the exports of its rooms. Files that do not parse are left out.
pub(super) fn read_all(
    context: &Context,
    first: Vec<u8>,
    problems: &mut Problems,
) -> Option<Vec<Document>> {
    let paths = &context.source.files;
    let mut total = first.len() as u64;
    let mut contents = vec![(Place::file(&paths[0]), first)];
    for path in &paths[1..] {
        let place = Place::file(path);
        let bytes = context.files.read(path).map_err(|why| {
            why.unless_allowed(
                context.settings.allow_missing,
                &place,
                "the file",
                "its rooms are left out",
            )
        });
        let Some(bytes) = problems.ok(bytes) else { continue };
        total += bytes.len() as u64;
        problems.ok(limits::EXPORT_BYTES.check(total, &place))?;
        contents.push((place, bytes));
    }
    let documents = parallel::map_reporting(contents, problems, |(place, bytes), problems| {
        let map = problems.ok(parse(&bytes, &place))?;
        let key = (paths.len() > 1).then(|| hash::of(&(hash::of_bytes(&bytes), &place)));
        Some(Document { key, ..Document::new(map, place, problems) })
    });
    let mut documents: Vec<_> = documents.into_iter().flatten().collect();
    ids::check(&mut documents, problems);
    (!documents.is_empty()).then_some(documents)
}

/// The text of any of the editor's files.
pub(super) fn decode<'a>(bytes: &'a [u8], place: &Place) -> Result<Cow<'a, str>, Diagnostic> {
    limits::FILE_BYTES.check(bytes.len() as u64, place)?;
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        let message = "the file is UTF-16, and Metroidvania Studio reads only UTF-8";
        return Err(Diagnostic::error(Code::Syntax, place, message).help("save it again as UTF-8"));
    }
    files::decode(bytes, place)
}

fn parse(bytes: &[u8], place: &Place) -> Result<json::Map, Diagnostic> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Stamp {
        format_version: i32,
    }

    let text = decode(bytes, place)?;
    let map = files::parse_json::<json::Map>(&text, place);
    // A later format will have keys that are unknown here, and its version explains those.
    let version = match &map {
        Ok(map) => Some(map.format_version),
        Err(_) => serde_json::from_str(&text).ok().map(|stamp: Stamp| stamp.format_version),
    };
    match version {
        None | Some(1 | 2) => map,
        Some(other) => {
            let message = format!("`formatVersion` is {other}, and only 1 and 2 can be read");
            Err(Diagnostic::error(Code::UnsupportedVersion, place, message)
                .help("a newer map needs a newer levelpack"))
        }
    }
}

impl Document {
    fn new(map: json::Map, place: Place, problems: &mut Problems) -> Self {
        if map.tile_size != 16 {
            let message = format!("`tileSize` is {}, and must be 16", map.tile_size);
            problems.push(Diagnostic::error(Code::InvalidData, &place, message));
        }
        match (map.format_version, &map.layer_groups) {
            (1, Some(_)) => problems.push(
                Diagnostic::error(Code::InvalidData, &place, "format 1 has no `layerGroups`")
                    .help("remove the key, or set `formatVersion` to 2"),
            ),
            (2, None) => problems.push(
                Diagnostic::error(
                    Code::InvalidData,
                    &place,
                    "`layerGroups` is missing, which format 2 requires",
                )
                .help(r#"add `"layerGroups": []`"#),
            ),
            _ => {}
        }
        properties::check(&map.properties, || place.clone(), problems);
        let groups = resolve_groups(map.layer_groups(), &place, problems);
        Self { place, map, key: None, groups }
    }

    /// A room's name may be blank or repeated, so its id comes with it.
    pub(super) fn room_place(&self, room: &json::Room) -> Place {
        self.place.at(format_args!("room {:?} (id {:?})", room.name, room.id))
    }

    /// Whether a cell or object of `layer` is visible, or what is wrong with its `groupId`.
    pub(super) fn shows(&self, group_id: Option<&str>, layer: i32) -> Result<bool, String> {
        match group_id {
            Some(_) if self.map.format_version == 1 => Err("format 1 has no `groupId`".into()),
            None | Some("") => Ok(true),
            Some(id) => match self.groups.get(id) {
                Some(group) if group.layer == layer => Ok(group.visible),
                Some(group) => {
                    Err(format!("layer group {id:?} is on layer {}, not {layer}", group.layer))
                }
                None => Err(format!("there is no layer group {id:?}")),
            },
        }
    }
}

impl json::Map {
    pub(super) fn layer_groups(&self) -> &[json::LayerGroup] {
        self.layer_groups.as_deref().unwrap_or_default()
    }
}

fn resolve_groups(
    groups: &[json::LayerGroup],
    file: &Place,
    problems: &mut Problems,
) -> FxHashMap<String, Group> {
    let members = groups.iter().map(|group| nesting::Member {
        id: &group.id,
        parent_id: &group.parent_id,
        layer: group.layer,
        is_group: true,
    });
    let place = |at: usize| file.named("layer group", &groups[at].id);
    let (mut visible, mut depths) = (vec![true; groups.len()], vec![0; groups.len()]);
    for (at, parent) in nesting::walk(&members.collect::<Vec<_>>(), place, problems) {
        visible[at] = groups[at].visible && parent.is_none_or(|parent| visible[parent]);
        depths[at] = 1 + parent.map_or(0, |parent| depths[parent]);
        if depths[at] == limits::GROUP_DEPTH.most + 1 {
            problems.ok(limits::GROUP_DEPTH.check(depths[at], &place(at)));
        }
    }
    for (at, group) in groups.iter().enumerate() {
        if properties::is_blank(&group.name) {
            problems.push(Diagnostic::error(Code::InvalidData, &place(at), "`name` is blank"));
        }
        if !(0..=5).contains(&group.layer) {
            let message = format!("`layer` is {}, and must be from 0 to 5", group.layer);
            problems.push(Diagnostic::error(Code::InvalidData, &place(at), message));
        }
    }
    let resolved = groups.iter().zip(visible);
    resolved.map(|(own, visible)| (own.id.clone(), Group { layer: own.layer, visible })).collect()
}
