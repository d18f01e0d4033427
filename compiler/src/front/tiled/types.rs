//! The classes and enums of the `.tiled-project` that the maps belong to.

use levelpack::Color;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::document::{self, CustomType, ObjectTypes, Property};
use super::fields::Owner;
use super::parse_color;
use crate::diagnostic::{Code, Diagnostic, Place, Problems, Severity};
use crate::files::{self, Files, SourcePath};
use crate::front::{Context, Source};
use crate::hash;
use crate::model::{EnumDef, EnumValue};

/// Empty if there is no project.
#[derive(Default)]
pub(super) struct Types {
    /// A hash of the files that they were read from.
    pub(super) fingerprint: u64,
    file: SourcePath,
    properties: Vec<Property>,
    /// Classes may share a name if different things use them. The first that fits counts.
    classes: FxHashMap<String, Vec<Class>>,
    enums: FxHashMap<String, CustomType>,
}

/// What a class is used as.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Usage {
    Property,
    Map,
    Layer,
    Object,
    Tile,
    Tileset,
}

impl Usage {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "property" => Self::Property,
            "map" => Self::Map,
            "layer" => Self::Layer,
            "object" => Self::Object,
            "tile" => Self::Tile,
            "tileset" => Self::Tileset,
            _ => return None,
        })
    }
}

pub(super) struct Class {
    usages: Vec<Usage>,
    pub(super) members: Vec<Property>,
    /// What the paths among its defaults are relative to.
    pub(super) file: SourcePath,
    pub(super) color: Option<Color>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProjectFile {
    property_types: Vec<CustomType>,
    properties: Vec<Property>,
    object_types_file: String,
}

impl Types {
    pub(super) fn load(context: &Context, problems: &mut Problems) -> Self {
        let files = context.files;
        let found = project_files(context, problems);
        let Some(file) = found.first() else { return Self::default() };
        let place = Place::file(file);
        if let Some(other) = found.get(1) {
            let message =
                format!("classes and enums are taken from this project, not from {other}");
            problems.push(
                Diagnostic::warning(Code::Disagreement, &place, message)
                    .help("keep one project in a folder"),
            );
        }
        let bytes = files.read(file).map_err(|why| {
            why.unless_allowed(
                context.settings.allow_missing,
                &place,
                "the file",
                "its types are left out",
            )
        });
        let fingerprint = hash::of(&(bytes.as_deref().ok().map(hash::of_bytes), file));
        let project =
            bytes.and_then(|bytes| files::parse_json(&files::decode(&bytes, &place)?, &place));
        let project: ProjectFile = problems.ok(project).unwrap_or_default();

        let mut types = Self {
            fingerprint,
            file: file.clone(),
            properties: project.properties,
            ..Self::default()
        };
        if !project.object_types_file.is_empty() {
            let path = files.locate(&file.sibling(&project.object_types_file));
            let (listed, content) = problems.ok(object_types(&path, files, &place)).unzip();
            types.fingerprint = hash::of(&(fingerprint, content, &path));
            // Added first, because the editor lets them replace the project's classes.
            types.add(listed.unwrap_or_default(), &[Usage::Object, Usage::Tile], &path);
        }
        types.add(project.property_types, &[Usage::Property], file);
        types
    }

    fn add(&mut self, listed: Vec<CustomType>, unstated: &[Usage], file: &SourcePath) {
        for custom in listed.into_iter().filter(|custom| !custom.name.is_empty()) {
            if custom.kind == "enum" || !custom.values.is_empty() {
                self.enums.entry(custom.name.clone()).or_insert(custom);
            } else {
                let (members, color) = (custom.members, parse_color(&custom.color));
                let usages = custom.use_as.map_or(unstated.to_vec(), |names| {
                    names.iter().filter_map(|name| Usage::named(name)).collect()
                });
                let class = Class { usages, members, file: file.clone(), color };
                self.classes.entry(custom.name).or_default().push(class);
            }
        }
    }

    pub(super) fn class(&self, name: &str, usage: Usage) -> Option<&Class> {
        self.classes.get(name)?.iter().find(|class| class.usages.contains(&usage))
    }

    /// Each class in each of its uses, in no order.
    pub(super) fn classes(&self) -> impl Iterator<Item = (&str, Usage)> {
        self.classes.iter().flat_map(|(name, namesakes)| {
            namesakes.iter().flat_map(|class| &class.usages).map(|&usage| (&**name, usage))
        })
    }

    pub(super) fn enumeration(&self, name: &str) -> Option<&CustomType> {
        self.enums.get(name)
    }

    /// The project's own properties.
    pub(super) fn project(&self) -> Owner<'_> {
        Owner::new(&self.properties, &self.file)
    }

    pub(super) fn enum_definitions(&self) -> Vec<EnumDef> {
        let value = |name: &String| EnumValue { name: name.clone(), ..EnumValue::default() };
        let definition = |listed: &CustomType| EnumDef {
            name: listed.name.clone(),
            uid: listed.id,
            values: listed.values.iter().map(value).collect(),
        };
        let mut all: Vec<_> = self.enums.values().map(definition).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }
}

/// The projects in the nearest folder that has any. All the worlds of a pack must share them.
fn project_files(context: &Context, problems: &mut Problems) -> Vec<SourcePath> {
    let nearest =
        |part: &Source| context.files.nearest_above(&part.files[0].folder(), "tiled-project");
    let mut all = context.source.worlds().iter().map(nearest).filter(|found| !found.is_empty());
    let first = all.next().unwrap_or_default();
    let real = |found: &[SourcePath]| context.files.on_disk(&found[0]).canonicalize().ok();
    if let Some(other) = all.find(|other| real(other) != real(&first)) {
        let message = format!("`one_pack` cannot join its maps with those of {}", first[0]);
        let error = Diagnostic::error(Code::CannotJoin, &Place::file(&other[0]), message);
        problems.push(error.help("give each project's folder its own `one_pack`"));
    }
    first
}

/// Also gives a hash of the file.
fn object_types(
    path: &SourcePath,
    files: &Files,
    named_at: &Place,
) -> Result<(Vec<CustomType>, u64), Diagnostic> {
    let bytes = files.read(path).map_err(|why| {
        // The editor opens the project without them.
        let severity = if why.is_missing() { Severity::Warning } else { Severity::Error };
        why.at(named_at, format_args!("object types file {path}")).with_severity(severity)
    })?;
    document::parse(&bytes, &Place::file(path))
        .map(|ObjectTypes(listed)| (listed, hash::of_bytes(&bytes)))
}
