//! Turns properties into fields, with all that they inherit and their classes' defaults.

use std::collections::BTreeSet;

use super::document::{CustomType, Property, Written};
use super::parse_color;
use super::survey::{StatedType, Survey};
use super::types::{Types, Usage};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::limits;
use crate::model::{Field, Value};

/// Something that has properties, or hands them down.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    class: Option<(&'a str, Usage)>,
    properties: &'a [Property],
    /// What its paths are relative to.
    file: &'a SourcePath,
}

impl<'a> Owner<'a> {
    pub(super) fn new(properties: &'a [Property], file: &'a SourcePath) -> Self {
        Self { class: None, properties, file }
    }

    /// Takes the defaults of a class, if the project has one of that name for this usage.
    pub(super) fn of_class(self, name: &'a str, usage: Usage) -> Self {
        Self { class: Some((name, usage)), ..self }
    }
}

/// A property, and the file that sets it.
type Setting<'a> = (&'a Property, &'a SourcePath);

/// Makes the fields of one file.
pub(super) struct FieldMaker<'a> {
    types: &'a Types,
    /// The id of the level whose objects are referred to. A tileset or a world has none.
    level: Option<&'a str>,
    spent: u64,
    /// Those that have been warned of.
    unknown_types: BTreeSet<String>,
    /// For the field that is being made.
    warnings: Vec<(Code, String)>,
    pub(super) survey: Survey,
}

impl<'a> FieldMaker<'a> {
    pub(super) fn new(types: &'a Types, level: Option<&'a str>) -> Self {
        let (unknown_types, warnings, survey) = <_>::default();
        Self { types, level, spent: 0, unknown_types, warnings, survey }
    }

    /// Sorted by name. Each owner overrides its class, and the owners before it.
    pub(super) fn fields(
        &mut self,
        owners: &[Owner],
        place: &dyn Fn() -> Place,
        problems: &mut Problems,
    ) -> Vec<Field> {
        self.fields_of(("", Usage::Property), owners, place, problems)
    }

    /// The same for a thing that generated code has a view of, which counts towards its class.
    pub(super) fn fields_of(
        &mut self,
        class: (&str, Usage),
        owners: &[Owner],
        place: &dyn Fn() -> Place,
        problems: &mut Problems,
    ) -> Vec<Field> {
        if self.is_exhausted() {
            return Vec::new();
        }
        let all = sorted_settings(owners, self.types);
        let mut fields = Vec::with_capacity(all.len());
        for settings in by_name(&all) {
            let place = || place().named("field", &settings[0].0.name);
            let field = self.field(settings, 0);
            problems.extend(
                self.warnings
                    .drain(..)
                    .map(|(code, text)| Diagnostic::warning(code, &place(), text)),
            );
            fields.extend(problems.ok(field.map_err(|text| Diagnostic::error(Code::InvalidField, &place(), text))));
            if self.is_exhausted() {
                break;
            }
        }
        self.note(class, &all, &fields);
        fields
    }

    fn note(&mut self, class: (&str, Usage), settings: &[Setting], fields: &[Field]) {
        let (carriers, mut next) = (self.survey.of(class), 0);
        carriers.count += 1;
        for (settings, field) in by_name(settings).zip(fields) {
            let carried = carriers.property(&field.name, &mut next);
            carried.own.add(stated_type(settings));
            carried.items.add_items(&settings[settings.len() - 1].0.value);
            carried.set += u64::from(!field.value.has_null());
        }
    }

    /// Counts memory that is about to be used. Classes and templates multiply what a file holds.
    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.spent += bytes as u64;
        if self.is_exhausted() {
            Err(limits::EXPANDED_BYTES.excess(self.spent).to_string())
        } else {
            Ok(())
        }
    }

    /// Spends for a copy of something that is inherited. Only the first refusal is reported.
    pub(super) fn has_room_for(&mut self, bytes: usize, at: &Place, found: &mut Problems) -> bool {
        let refusal = |excess| Diagnostic::error(Code::PastLimit, at, excess);
        !self.is_exhausted() && found.ok(self.spend(bytes).map_err(refusal)).is_some()
    }

    pub(super) fn spent(&self) -> usize {
        self.spent as usize
    }

    pub(super) fn is_exhausted(&self) -> bool {
        !limits::EXPANDED_BYTES.allows(self.spent)
    }

    /// The last setting has the value.
    fn field(&mut self, settings: &[Setting], depth: u64) -> Result<Field, String> {
        let (own, file) = settings[settings.len() - 1];
        let stated @ StatedType { kind, custom } = stated_type(settings);
        let text = if let Written::Plain(text, _) = &own.value { &**text } else { "" };
        let (type_name, evident) = (stated.name(), own.value.evident_kind());
        let paths = file.as_str().len() + self.level.map_or(0, str::len);
        self.spend(
            settings.len() * size_of::<Field>()
                + own.name.len()
                + type_name.len()
                + text.len()
                + paths,
        )?;
        if !limits::NESTING.allows(depth) {
            let excess = limits::NESTING.excess(depth);
            return Err(format!("{excess}; does class {type_name:?} contain itself?"));
        }

        let value = match (kind, &own.value) {
            ("class", Written::Members(_) | Written::Nothing) => {
                Some(self.members(custom, (own, file), depth)?)
            }
            ("list", Written::Items(items)) => {
                let values =
                    items.iter().map(|item| Ok(self.field(&[(item, file)], depth + 1)?.value));
                Some(Value::Array(values.collect::<Result<_, String>>()?))
            }
            ("list", Written::Nothing) => Some(Value::Array(Vec::new())),
            ("class" | "list", _) | (_, Written::Members(_) | Written::Items(_)) => None,
            _ if custom.is_empty() => self.plain(kind, text, file),
            // The value tells how it is stored, as the enum's storage may have changed since.
            _ => {
                let stated = if own.kind.is_empty() { evident } else { kind };
                let number = text.parse().ok().filter(|_| stated != "string");
                self.enumerated(custom, text, number)?
            }
        };
        let value = value.unwrap_or_else(|| {
            self.warnings.push((
                Code::InvalidField,
                format!("{text:?} is no usable {type_name}; using null"),
            ));
            Value::Null
        });
        Ok(Field::new(own.name.clone(), type_name, value))
    }

    /// The members that a value leaves out come from its class, not from the value that it overrides.
    fn members(&mut self, class: &str, (own, file): Setting, depth: u64) -> Result<Value, String> {
        if self.types.class(class, Usage::Property).is_none() {
            self.warn_of_unknown(class, "members left at their defaults are missing");
        }
        let stated = if let Written::Members(members) = &own.value { &**members } else { &[] };
        let owners = [Owner::new(stated, file).of_class(class, Usage::Property)];
        let members = sorted_settings(&owners, self.types);
        let fields = by_name(&members).map(|settings| self.field(settings, depth + 1));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        self.note((class, Usage::Property), &members, &fields);
        Ok(Value::Struct(fields))
    }

    fn plain(&mut self, kind: &str, text: &str, file: &SourcePath) -> Option<Value> {
        let number = || if text.is_empty() { Some(0.0) } else { text.trim().parse::<f64>().ok() };
        let whole = || {
            let exact = || number().filter(|number| *number == (*number as i64) as f64);
            text.parse().ok().or_else(|| exact().map(|number| number as i64))
        };
        Some(match kind {
            "string" => Value::String(text.into()),
            "int" => Value::Int(whole()?),
            "float" => Value::Float(number()?),
            "bool" => match text {
                "true" | "1" => Value::Bool(true),
                "false" | "0" | "" => Value::Bool(false),
                _ => return None,
            },
            "color" | "file" if text.is_empty() => Value::Null,
            "color" => Value::Color(parse_color(text)?),
            "file" if text.contains("://") => Value::String(text.into()),
            "file" => Value::File(file.sibling(text)),
            "object" => match (whole()?, self.level) {
                (0, _) => Value::Null,
                (id, Some(level)) => Value::Entity(entity_id(level, id)),
                (id, None) => Value::Int(id),
            },
            _ => {
                self.warnings.push((
                    Code::UnknownType,
                    format!("its type {kind:?} is unknown; keeping it as text"),
                ));
                Value::String(text.into())
            }
        })
    }

    /// An enum is stored as names or as a number, and holds one value or a set of them.
    fn enumerated(
        &mut self,
        name: &str,
        text: &str,
        number: Option<i64>,
    ) -> Result<Option<Value>, String> {
        let Some(listed) = self.types.enumeration(name) else {
            if number.is_none() {
                return Ok(Some(Value::Enum(text.into())));
            }
            self.warn_of_unknown(name, "its values are kept as numbers");
            return Ok(number.map(Value::Int));
        };
        let Some(names) = picked_names(listed, text, number) else { return Ok(None) };
        self.spend(names.iter().map(|name| size_of::<Value>() + name.len()).sum())?;
        if let Some(stray) = names.iter().find(|&name| !listed.values.iter().any(|own| own == name))
        {
            self.warnings
                .push((Code::InvalidField, format!("enum {name:?} has no value {stray:?}")));
        }
        let mut values = names.into_iter().map(|name| Value::Enum(name.into()));
        Ok(if listed.values_as_flags {
            Some(Value::Array(values.collect()))
        } else {
            values.next()
        })
    }

    fn warn_of_unknown(&mut self, name: &str, effect: &str) {
        if !name.is_empty() && self.unknown_types.insert(name.into()) {
            let cause = "is in no .tiled-project in or above the map's folder";
            self.warnings.push((Code::UnknownType, format!("type {name:?} {cause}, so {effect}")));
        }
    }
}

/// The last setting that states a type has the type.
fn stated_type<'a>(settings: &[Setting<'a>]) -> StatedType<'a> {
    let (own, _) = settings[settings.len() - 1];
    let typed = settings.iter().rfind(|(property, _)| !property.kind.is_empty());
    StatedType::new(typed.map_or(own, |(typed, _)| typed), &own.value)
}

fn picked_names<'a>(
    listed: &'a CustomType,
    text: &'a str,
    number: Option<i64>,
) -> Option<Vec<&'a str>> {
    let name = |index: usize| listed.values.get(index).map(String::as_str);
    match (number, listed.values_as_flags) {
        (Some(bits), true) => (0..32).filter(|bit| bits >> bit & 1 == 1).map(name).collect(),
        (Some(index), false) => Some(vec![name(index.try_into().ok()?)?]),
        (None, true) => Some(text.split(',').filter(|name| !name.is_empty()).collect()),
        (None, false) => Some(vec![text]),
    }
}

/// Sorted by name, and then from the weakest.
fn sorted_settings<'a>(owners: &[Owner<'a>], types: &'a Types) -> Vec<Setting<'a>> {
    let mut settings = Vec::new();
    for owner in owners {
        let class = owner.class.and_then(|(name, usage)| types.class(name, usage));
        let defaults = class.map(|class| (&class.members[..], &class.file));
        for (properties, file) in defaults.into_iter().chain([(owner.properties, owner.file)]) {
            settings.extend(properties.iter().map(|property| (property, file)));
        }
    }
    settings.sort_by_key(|(property, _)| &property.name);
    settings
}

/// The settings of each property.
fn by_name<'s, 'a>(sorted: &'s [Setting<'a>]) -> impl Iterator<Item = &'s [Setting<'a>]> {
    sorted.chunk_by(|(a, _), (b, _)| a.name == b.name)
}

pub(super) fn entity_id(level: &str, object: impl std::fmt::Display) -> String {
    format!("{level}#{object}")
}

/// Adds a field for something that Tiled stores itself. A property of that name keeps the name.
pub(super) fn add_built_in(fields: &mut Vec<Field>, name: &str, type_name: &str, value: Value) {
    let prefix = if fields.iter().any(|field| field.name == name) { "tiled:" } else { "" };
    fields.push(Field::new(format!("{prefix}{name}"), type_name, value));
}

/// The same for text, unless it is empty.
pub(super) fn add_built_in_text(fields: &mut Vec<Field>, name: &str, text: &str) {
    if !text.is_empty() {
        add_built_in(fields, name, "string", Value::String(text.into()));
    }
}
