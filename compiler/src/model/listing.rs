//! What the rest of a project needs to know of a level.

use levelpack::{Id, Vec2};
use serde::{Deserialize, Serialize};

use super::{EntityDefId, Level, LevelHead, as_bytes};

/// A level as the index lists it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    pub(crate) head: LevelHead,
    /// Layer by layer.
    pub(crate) entities: Vec<ListedEntity>,
    pub(crate) openings: Vec<ListedOpening>,
}

/// A stretch of a level's border that no wall covers.
#[derive(Serialize, Deserialize)]
pub(crate) struct ListedOpening {
    /// The code of a direction.
    pub(crate) side: u8,
    pub(crate) span: [f32; 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ListedEntity {
    #[serde(with = "as_bytes")]
    pub(crate) id: Id,
    pub(crate) definition: EntityDefId,
    #[serde(with = "as_bytes")]
    pub(crate) position: Vec2,
}

impl Listing {
    pub(crate) fn of(level: &Level, openings: Vec<ListedOpening>) -> Self {
        let entities = level.layers.iter().flat_map(|layer| &layer.entities);
        let entities = entities.map(|entity| ListedEntity {
            id: Id::of(&entity.id),
            definition: entity.definition,
            position: entity.position,
        });
        Self { head: level.head.clone(), entities: entities.collect(), openings }
    }
}
