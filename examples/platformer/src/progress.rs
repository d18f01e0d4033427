//! All that the game remembers. It goes by ids, so it survives a reload and a rebuilt pack.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use levelpack::{Id, Vec2};

use crate::rooms::CopyNumber;

const FILE: &str = "platformer.save";

/// A room or an entity, in one copy of its level.
pub type Key = (CopyNumber, u64);

pub fn key((copy, id): (CopyNumber, Id)) -> Key {
    (copy, id.to_bits())
}

/// A room, and where the player's feet are among the rooms around it.
#[derive(Clone, Copy)]
pub struct Spot {
    pub room: (CopyNumber, Id),
    pub feet: Vec2,
}

#[derive(Default)]
pub struct Progress {
    /// What `save_edits` gave for each room.
    pub edits: BTreeMap<Key, Vec<u8>>,
    pub coins: BTreeSet<Key>,
}

impl Progress {
    pub fn save(&self, Spot { room, feet }: Spot) -> Result<(), Box<dyn Error>> {
        let bytes = postcard::to_stdvec(&(&self.edits, &self.coins, key(room), [feet.x, feet.y]))?;
        Ok(std::fs::write(FILE, bytes)?)
    }

    pub fn load() -> Result<(Self, Spot), Box<dyn Error>> {
        let (edits, coins, (copy, room), [x, y]) = postcard::from_bytes(&std::fs::read(FILE)?)?;
        Ok((
            Self { edits, coins },
            Spot { room: (copy, Id::from_bits(room)), feet: Vec2::new(x, y) },
        ))
    }
}
