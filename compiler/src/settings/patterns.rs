//! Names of tables, in which `*` stands for any text.

use std::collections::BTreeMap;

use super::Name;

pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    let after = |left: &'_ str, part: &str| left.find(part).map(|at| at + part.len());
    inside.is_some_and(|inside| {
        middle.split('*').try_fold(inside, |left, part| Some(&left[after(left, part)?..])).is_some()
    })
}

/// Whether `pattern` is the table that decides for `name`. That is the table of that very name, or
/// else the matching one with the most letters.
pub(super) fn decides<T>(tables: &BTreeMap<Name, T>, pattern: &str, name: &str) -> bool {
    let matching = tables.keys().map(|key| &**key.get_ref()).filter(|key| matches(key, name));
    let letters = |key: &str| key.chars().filter(|&letter| letter != '*').count();
    matches(pattern, name)
        && matching.max_by_key(|&key| (key == name, letters(key))) == Some(pattern)
}
