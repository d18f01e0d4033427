//! Ids that several levels use, which happens when a level's file is copied by hand.

use std::collections::BTreeMap;

use levelpack::{Id, Vec2};
use rustc_hash::FxHashMap;

use super::level::entity_place;
use crate::diagnostic::Problems;
use crate::model::{Definitions, EntityDefId, Level, Listing, Twins};

/// Where each entity is.
pub(crate) type Targets = FxHashMap<Id, Target>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) level: Id,
    pub(crate) definition: EntityDefId,
    pub(crate) position: Vec2,
}

/// How a level gives up the ids that earlier levels have.
#[derive(Default)]
pub(crate) struct Renames {
    /// What to append to the level's own id.
    suffix: String,
    /// The entities that get a new id, by their places in the level's listing.
    entities: Vec<usize>,
}

impl Renames {
    pub(super) fn apply(&self, level: &mut Level) {
        level.head.id += &self.suffix;
        let entities = level.layers.iter_mut().flat_map(|layer| &mut layer.entities);
        for (place, entity) in entities.enumerate() {
            if self.entities.binary_search(&place).is_ok() {
                entity.id = format!("{}~{}", entity.id, level.head.id);
            }
        }
    }
}

/// Warns of each id that an earlier level or entity has. Returns the renames, by the level's number.
pub(crate) fn find_twins<'a>(
    levels: impl Iterator<Item = &'a Listing>,
    definitions: &Definitions,
    problems: &mut Problems,
) -> BTreeMap<usize, Renames> {
    let (mut heads, mut entities) = (Twins::default(), Twins::default());
    let mut renames = BTreeMap::<usize, Renames>::new();
    for (number, level) in levels.enumerate() {
        let place = &level.head.place;
        if let Some(suffix) = heads.claim(&level.head.id, place, |&place| place.clone(), problems) {
            renames.entry(number).or_default().suffix = suffix;
        }
        for (listed, entity) in level.entities.iter().enumerate() {
            let place_of = |&(level, listed): &(&Listing, usize)| {
                let entity = &level.entities[listed];
                let name = &definitions.entity(entity.definition).name;
                entity_place(&level.head.place, name, entity.position)
            };
            if entities.claim(entity.id, (level, listed), place_of, problems).is_some() {
                renames.entry(number).or_default().entities.push(listed);
            }
        }
    }
    renames
}

pub(crate) fn find_targets(levels: &[&Listing]) -> Targets {
    let count = levels.iter().map(|level| level.entities.len()).sum();
    let mut targets = Targets::with_capacity_and_hasher(count, <_>::default());
    for listing in levels {
        let level = Id::of(&listing.head.id);
        targets.extend(listing.entities.iter().map(|entity| {
            (entity.id, Target { level, definition: entity.definition, position: entity.position })
        }));
    }
    targets
}
