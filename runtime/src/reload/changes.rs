//! What differs between two builds of a project.

use std::collections::BTreeMap;
use std::vec::Vec;

use super::compare::same_entity;
use crate::{Entity, Error, Id, Level, Pack, Segment, TextureId};

/// What happened to a level or an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It is only in the new pack.
    Added,
    /// It is only in the old pack.
    Removed,
    /// It differs. An entity may also have moved to another level.
    Changed,
}

/// What happened to one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntityChange {
    /// The entity.
    pub id: Id,
    /// The level that holds it now, or that held it if it was removed.
    pub level: Id,
    /// What happened.
    pub change: Change,
}

/// What differs between two builds of a project. Whatever is not listed can be kept as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// Levels, sorted by id. If the definitions changed, so has every level.
    pub levels: Vec<(Id, Change)>,
    /// Entities, sorted by id.
    pub entities: Vec<EntityChange>,
    /// Textures that are new or have other content.
    pub textures: Vec<TextureId>,
    /// Whether tilesets, sprite sheets, or the definitions of layers, entities or enums, changed.
    pub definitions: bool,
    /// Whether an open [`Index`](crate::Index) is out of date.
    pub index: bool,
}

impl Changes {
    /// Compares two packs, and checks each part of `new` that differs.
    pub fn between(old: &Pack<'_>, new: &Pack<'_>) -> Result<Self, Error> {
        let differs =
            |segment| Ok::<_, Error>(checksum(old, segment).ok() != Some(checksum(new, segment)?));
        let (definitions, index) = (differs(Segment::Definitions)?, differs(Segment::Index)?);
        if index {
            new.index()?;
        }
        let mut changes = Self { definitions, index, ..Self::default() };
        for texture in new.textures() {
            if differs(Segment::Texture(texture.0))? {
                new.texture(texture)?;
                changes.textures.push(texture);
            }
        }

        let (before, after) = (level_checksums(old)?, level_checksums(new)?);
        let unchanged = |a: &u64, b: &u64| a == b && !definitions;
        changes.levels =
            differences(&before, &after, unchanged).map(|(id, _, change)| (id, change)).collect();
        let (before, after) =
            (changes.open(old, Change::Added)?, changes.open(new, Change::Removed)?);
        let (before, after) = (entities(&before), entities(&after));
        let entities = differences(&before, &after, |a, b| a.0 == b.0 && same_entity(a.1, b.1));
        changes.entities =
            entities.map(|(id, &(level, _), change)| EntityChange { id, level, change }).collect();
        Ok(changes)
    }

    /// Opens the changed levels that `pack` has. `absent` is the kind of change whose levels it
    /// lacks.
    fn open<'a>(&self, pack: &Pack<'a>, absent: Change) -> Result<Vec<Level<'a>>, Error> {
        let present = self.levels.iter().filter(|&&(_, change)| change != absent);
        present.map(|&(id, _)| pack.level_by_id(id)).collect()
    }

    /// What happened to a level, if anything.
    pub fn level(&self, id: Id) -> Option<Change> {
        Some(self.levels.get(self.levels.binary_search_by_key(&id, |&(id, _)| id).ok()?)?.1)
    }
}

fn checksum(pack: &Pack<'_>, segment: Segment) -> Result<u64, Error> {
    Ok(pack.directory().entry(segment)?.checksum)
}

fn level_checksums(pack: &Pack<'_>) -> Result<BTreeMap<Id, u64>, Error> {
    let entries = (0..pack.levels().len() as u32)
        .map(|number| pack.directory().entry(Segment::Level(number)));
    entries.map(|entry| entry.map(|entry| (entry.id, entry.checksum))).collect()
}

fn entities<'a>(levels: &'a [Level<'_>]) -> BTreeMap<Id, (Id, Entity<'a>)> {
    let of_level =
        |level: &'a Level<'_>| level.entities().map(|entity| (entity.id(), (level.id(), entity)));
    levels.iter().flat_map(of_level).collect()
}

/// What differs between two maps, in the order of ids. Each change comes with its newest value.
fn differences<'a, T>(
    before: &'a BTreeMap<Id, T>,
    after: &'a BTreeMap<Id, T>,
    same: impl Fn(&T, &T) -> bool,
) -> impl Iterator<Item = (Id, &'a T, Change)> {
    let newest: BTreeMap<_, _> = before.iter().chain(after).collect();
    newest.into_iter().filter_map(move |(id, value)| {
        let change = match (before.get(id), after.get(id)) {
            (Some(old), Some(new)) => (!same(old, new)).then_some(Change::Changed)?,
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
        };
        Some((*id, value, change))
    })
}
