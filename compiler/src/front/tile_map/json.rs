//! The keys that the format's specification spells out. Unknown ones are ignored.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::loose::Grid;

#[derive(Default, Deserialize)]
pub(super) struct Stamp {
    pub(super) format: Option<String>,
    pub(super) version: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map")]
pub(super) struct Map {
    pub(super) format: Option<String>,
    pub(super) version: Option<u32>,
    pub(super) name: Option<String>,
    pub(super) versioning: Option<Versioning>,
    pub(super) tile_size: Option<u32>,
    pub(super) size: Option<Size>,
    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    pub(super) mark_bits: Option<Numbers>,
    pub(super) counts: Option<Numbers>,
    /// `Some(None)` if the file says that there is none.
    #[serde(default, deserialize_with = "stated")]
    pub(super) player_spawn: Option<Option<Spot>>,
    pub(super) monster_spawns: Option<Vec<Monster>>,
    pub(super) grids: Option<Grids>,
    /// Only counted, since the grids of a combined file make them needless.
    pub(super) tiles: Option<Vec<IgnoredAny>>,
}

/// Numbers by name, among keys that may hold anything.
pub(super) type Numbers = BTreeMap<String, serde_json::Value>;

fn stated<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<Spot>>, D::Error> {
    Option::deserialize(from).map(Some)
}

#[derive(Deserialize)]
#[serde(expecting = "`width` and `height`")]
pub(super) struct Size {
    pub(super) width: u32,
    pub(super) height: u32,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Versioning {
    document_id: Option<String>,
    pub(super) revision: Option<i64>,
    pub(super) history: Option<Vec<Save>>,
}

impl Versioning {
    pub(super) fn id(&self) -> Option<&str> {
        self.document_id.as_deref().filter(|id| !id.is_empty())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "the record of a save")]
pub(super) struct Save {
    pub(super) revision: Option<i64>,
    pub(super) id: Option<String>,
    pub(super) parent_id: Option<String>,
    pub(super) saved_at: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "`x` and `y`")]
pub(super) struct Spot {
    pub(super) x: i32,
    pub(super) y: i32,
}

#[derive(Deserialize)]
#[serde(expecting = "a monster spawn")]
pub(super) struct Monster {
    pub(super) x: i32,
    pub(super) y: i32,
    #[serde(flatten)]
    pub(super) species: Species,
}

/// What the editor's catalog says of a monster.
#[derive(Default, Deserialize, PartialEq)]
#[serde(expecting = "a monster")]
pub(super) struct Species {
    pub(super) dex: Option<i64>,
    pub(super) name: Option<String>,
    #[serde(rename = "gen")]
    pub(super) generation: Option<i64>,
    pub(super) folder: Option<String>,
}

/// Version 4 has the first four keys, under `grids`. Older versions have some of these at the top
/// or under `layers`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "grids by name")]
pub(super) struct Grids {
    pub(super) ground: Option<Grid>,
    #[serde(alias = "object")]
    pub(super) objects: Option<Grid>,
    pub(super) marks: Option<Grid>,
    pub(super) walkable: Option<Grid>,
    pub(super) flags: Option<Grid>,
    #[serde(alias = "collisions")]
    pub(super) collision: Option<Grid>,
    pub(super) water: Option<Grid>,
    pub(super) blocks_missiles: Option<Grid>,
    pub(super) blocks_pathfinding: Option<Grid>,
}
