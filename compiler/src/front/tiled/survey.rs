//! Notes which properties the things of each class carry, and with which types.
//!
//! A project does not settle this: a list has no declared type of item, an object may give a member
//! another type, and a class need not be declared at all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::document::{Property, Written};
use super::types::Usage;

/// A property's type as Tiled states it.
#[derive(Clone, Copy)]
pub(super) struct StatedType<'a> {
    pub(super) kind: &'a str,
    /// The name of its class or enum.
    pub(super) custom: &'a str,
}

impl<'a> StatedType<'a> {
    /// The type that `typed` states, or else the one that `value` shows.
    pub(super) fn new(typed: &'a Property, value: &Written) -> Self {
        let kind = if typed.kind.is_empty() { value.evident_kind() } else { &typed.kind };
        Self { kind, custom: &typed.propertytype }
    }

    pub(super) fn name(self) -> &'a str {
        if self.custom.is_empty() { self.kind } else { self.custom }
    }
}

/// The one type that several values have, if they have one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) enum Agreed {
    #[default]
    NoValues,
    On {
        kind: SmolStr,
        custom: SmolStr,
    },
    Not,
}

impl Agreed {
    pub(super) fn stated(&self) -> Option<StatedType<'_>> {
        let Self::On { kind, custom } = self else { return None };
        Some(StatedType { kind, custom })
    }

    /// Whole numbers agree with floats, since they read as floats.
    pub(super) fn add(&mut self, other: StatedType) {
        let adopted = || Self::On { kind: other.kind.into(), custom: other.custom.into() };
        match (self.stated().map(StatedType::name), other.name()) {
            (Some(own), other) if own == other => {}
            (Some("float"), "int") => {}
            (Some("int"), "float") => *self = adopted(),
            _ if matches!(self, Self::NoValues) => *self = adopted(),
            _ => *self = Self::Not,
        }
    }

    pub(super) fn add_items(&mut self, list: &Written) {
        if let Written::Items(items) = list {
            items.iter().for_each(|item| self.add(StatedType::new(item, &item.value)));
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        match other.stated() {
            Some(other) => self.add(other),
            None if matches!(other, Self::Not) => *self = Self::Not,
            None => {}
        }
    }
}

/// What is known of one property of one class.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Carried {
    pub(super) own: Agreed,
    pub(super) items: Agreed,
    /// How many things have it with no null.
    pub(super) set: u64,
}

/// The things of one class.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Carriers {
    pub(super) count: u64,
    /// In the order in which they were met.
    properties: Vec<(SmolStr, Carried)>,
    places: BTreeMap<SmolStr, usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Survey(BTreeMap<Usage, BTreeMap<String, Carriers>>);

impl Survey {
    pub(super) fn of(&mut self, (class, usage): (&str, Usage)) -> &mut Carriers {
        entry(self.0.entry(usage).or_default(), class)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, Usage, &Carriers)> {
        self.0.iter().flat_map(|(&usage, classes)| {
            classes.iter().map(move |(name, carriers)| (&**name, usage, carriers))
        })
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (class, usage, theirs) in other.iter() {
            let ours = self.of((class, usage));
            ours.count += theirs.count;
            let mut next = 0;
            for (name, theirs) in &theirs.properties {
                let ours = ours.property(name, &mut next);
                ours.own.merge(&theirs.own);
                ours.items.merge(&theirs.items);
                ours.set += theirs.set;
            }
        }
    }
}

impl Carriers {
    /// Things of one class mostly have the same properties, so the place after the last is tried first.
    pub(super) fn property(&mut self, name: &str, next: &mut usize) -> &mut Carried {
        let is_next = self.properties.get(*next).is_some_and(|(own, _)| own == name);
        let place = if is_next {
            *next
        } else {
            *self.places.entry(name.into()).or_insert(self.properties.len())
        };
        if place == self.properties.len() {
            self.properties.push((name.into(), Carried::default()));
        }
        *next = place + 1;
        &mut self.properties[place].1
    }

    pub(super) fn get(&self, name: &str) -> Option<&Carried> {
        self.places.get(name).map(|&place| &self.properties[place].1)
    }

    /// Sorted by name.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Carried)> {
        self.places.iter().map(|(name, &place)| (&**name, &self.properties[place].1))
    }
}

/// Copies the key only if it is new.
fn entry<'m, T: Default>(map: &'m mut BTreeMap<String, T>, key: &str) -> &'m mut T {
    if !map.contains_key(key) {
        map.insert(key.into(), T::default());
    }
    map.get_mut(key).expect("it was just added")
}
