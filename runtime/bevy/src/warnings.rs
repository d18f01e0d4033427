//! Tells the game of names that match nothing.

use std::fmt::Display;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use levelpack::scene::names_match;

/// Logs each message once, however many levels and entities it is true of.
#[derive(Default)]
pub(crate) struct Warnings(HashSet<String>);

impl Warnings {
    pub(crate) fn once(&mut self, message: impl Display) {
        if self.0.insert(message.to_string()) {
            warn!("{message}");
        }
    }
}

/// The end of a message that names the candidate most like `name`. It is empty if there is none.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let name = name.to_lowercase();
    let distance = |other: &&str| strsim::damerau_levenshtein(&name, &other.to_lowercase());
    let found = candidates.into_iter().min_by_key(distance);
    found.map(|found| format!("; the nearest is {found:?}")).unwrap_or_default()
}

/// Says that the pack has no `kind` of this name, unless one of the candidates matches it.
pub(crate) fn missing<'a>(
    kind: &str,
    name: &str,
    candidates: impl Iterator<Item = &'a str> + Clone,
) -> Option<String> {
    let is_missing = !candidates.clone().any(|other| names_match(other, name));
    is_missing.then(|| format!("the pack has no {kind} {name:?}{}", nearest(name, candidates)))
}
