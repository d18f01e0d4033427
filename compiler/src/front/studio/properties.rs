//! Properties, whose values are always text, and how the editor reads that text.

use levelpack::Color;
use rustc_hash::FxHashSet;

use super::json::Property;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::front::hex_color;
use crate::model::{Field, Value};

const NAMED_COLORS: [(&str, &str); 24] = [
    ("aqua", "#00ffff"),
    ("black", "#000000"),
    ("blue", "#0000ff"),
    ("brown", "#a52a2a"),
    ("clear", "#00000000"),
    ("cyan", "#00ffff"),
    ("darkblue", "#00008b"),
    ("fuchsia", "#ff00ff"),
    ("green", "#008000"),
    ("grey", "#808080"),
    ("lightblue", "#add8e6"),
    ("lime", "#00ff00"),
    ("magenta", "#ff00ff"),
    ("maroon", "#800000"),
    ("navy", "#000080"),
    ("olive", "#808000"),
    ("orange", "#ffa500"),
    ("purple", "#800080"),
    ("red", "#ff0000"),
    ("silver", "#c0c0c0"),
    ("teal", "#008080"),
    ("transparent", "#00000000"),
    ("white", "#ffffff"),
    ("yellow", "#ffff00"),
];

pub(super) fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// Reports blank and repeated keys.
pub(super) fn check(properties: &[Property], owner: impl Fn() -> Place, problems: &mut Problems) {
    let mut seen = FxHashSet::default();
    for Property { key, .. } in properties {
        if is_blank(key) {
            problems.push(Diagnostic::error(
                Code::InvalidData,
                &owner(),
                "a property's `key` is missing or blank",
            ));
        } else if !seen.insert(key) {
            problems.push(Diagnostic::error(
                Code::InvalidData,
                &owner(),
                format_args!("property {key:?} is repeated"),
            ));
        }
    }
}

pub(super) fn get<'a>(properties: &'a [Property], key: &str) -> Option<&'a str> {
    properties.iter().find(|property| property.key == key).map(|property| &*property.value)
}

/// A property as `parse` reads it. A value that it refuses is an error, and counts as absent.
pub(super) fn parsed<T>(
    properties: &[Property],
    key: &str,
    (parse, expected): (impl Fn(&str) -> Option<T>, &str),
    owner: &Place,
    problems: &mut Problems,
) -> Option<T> {
    let text = get(properties, key)?;
    problems.ok(parse(text).ok_or_else(|| {
        Diagnostic::error(
            Code::InvalidField,
            owner,
            format_args!("property {key:?} is {text:?}, and must be {expected}"),
        )
    }))
}

pub(super) fn text_field(name: impl Into<smol_str::SmolStr>, text: impl Into<String>) -> Field {
    Field::new(name, "String", Value::String(text.into()))
}

pub(super) fn int_field(name: &str, number: impl Into<i64>) -> Field {
    Field::new(name, "Int", Value::Int(number.into()))
}

pub(super) fn bool_field(name: &str, value: bool) -> Field {
    Field::new(name, "Bool", Value::Bool(value))
}

pub(super) fn into_fields(properties: Vec<Property>) -> Vec<Field> {
    properties.into_iter().map(|Property { key, value }| text_field(key, value)).collect()
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    text.trim().to_ascii_lowercase().parse().ok()
}

pub(super) fn float(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite())
}

/// A number with no sign, space or point.
pub(super) fn digits(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

pub(super) fn color(text: &str) -> Option<Color> {
    let named = NAMED_COLORS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    hex_color(named.map_or(text, |(_, hex)| hex))
}
