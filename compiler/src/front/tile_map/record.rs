//! One record of a detailed export. The specification lists what it holds but not its keys, so each
//! is read under its natural spellings.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::json::{Species, Spot};
use super::loose::Loose;
use super::marks::{self, MarkBits};

/// A record as it is written. It is large, so none is kept.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a tile record")]
pub(super) struct Written {
    x: Option<i32>,
    y: Option<i32>,
    ground: Loose<Item>,
    #[serde(alias = "groundItemId")]
    ground_id: Loose<Item>,
    #[serde(alias = "objects")]
    object: Loose<Item>,
    #[serde(alias = "objectItemId")]
    object_id: Loose<Item>,
    marks: Loose<Switches, Vec<String>>,
    flags: Loose<Switches, Vec<String>>,
    collision: Option<bool>,
    water: Option<bool>,
    blocks_missiles: Option<bool>,
    blocks_pathfinding: Option<bool>,
    walkable: Loose<IgnoredAny>,
    #[serde(alias = "isPlayerSpawn")]
    player_spawn: Loose<IgnoredAny>,
    #[serde(alias = "monster")]
    monster_spawn: Loose<Species>,
    spawn: Loose<Spawn>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(alias = "itemId")]
    id: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Switches {
    collision: bool,
    water: bool,
    blocks_missiles: bool,
    blocks_pathfinding: bool,
    #[serde(flatten)]
    others: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
struct Spawn {
    #[serde(rename = "type", alias = "kind")]
    kind: Option<String>,
    #[serde(default)]
    player: bool,
    monster: Option<Species>,
    #[serde(flatten)]
    species: Species,
}

/// Each value is `None` if the record has no key for it.
#[derive(Deserialize)]
#[serde(try_from = "Loose<Written>")]
pub(super) struct Record {
    pub(super) spot: Spot,
    pub(super) ground: Option<u32>,
    pub(super) object: Option<u32>,
    /// In the file's own bits.
    marks: Option<u32>,
    /// Marks that are given by name, in the order of [`marks::NAMES`].
    switches: Option<[bool; 4]>,
    pub(super) walkable: Option<bool>,
    pub(super) has_player: bool,
    pub(super) monster: Option<Box<Species>>,
}

impl TryFrom<Loose<Written>> for Record {
    type Error = String;

    fn try_from(written: Loose<Written>) -> Result<Self, String> {
        let Loose::Object(own) = written else { return Err("`tiles` must hold records".into()) };
        let (x, y) = own.x.zip(own.y).ok_or("a tile record needs `x` and `y`")?;
        let direct = [own.collision, own.water, own.blocks_missiles, own.blocks_pathfinding];
        let mut record = Self {
            spot: Spot { x, y },
            ground: item("ground", own.ground_id, own.ground)?,
            object: item("object", own.object_id, own.object)?,
            marks: None,
            switches: direct.iter().any(Option::is_some).then(|| direct.map(|is| is == Some(true))),
            walkable: if let Loose::Number(is) = own.walkable { Some(is != 0) } else { None },
            has_player: matches!(own.player_spawn, Loose::Number(1..) | Loose::Object(_)),
            monster: match own.monster_spawn {
                Loose::Absent | Loose::Number(0) => None,
                Loose::Object(species) => Some(species.into()),
                _ => return Err("a record's monster is not an object".into()),
            },
        };
        record.add_marks(own.marks)?;
        record.add_marks(own.flags)?;
        record.add_spawn(own.spawn)?;
        Ok(record)
    }
}

fn item(key: &str, by_id: Loose<Item>, plain: Loose<Item>) -> Result<Option<u32>, String> {
    match if let Loose::Absent = by_id { plain } else { by_id } {
        Loose::Absent => Ok(None),
        Loose::Number(id) | Loose::Object(Item { id }) => Ok(Some(id)),
        Loose::Text(text) => Err(format!("`{key}` is {text:?}, which is not an item's id")),
    }
}

impl Record {
    fn add_marks(&mut self, written: Loose<Switches, Vec<String>>) -> Result<(), String> {
        let names = match written {
            Loose::Absent => return Ok(()),
            Loose::Number(bits) => {
                *self.marks.get_or_insert(0) |= bits;
                return Ok(());
            }
            Loose::Object(own) => {
                let set = [own.collision, own.water, own.blocks_missiles, own.blocks_pathfinding];
                let before = self.switches.unwrap_or_default();
                self.switches = Some(std::array::from_fn(|at| before[at] || set[at]));
                let others = own.others.into_iter().filter(|(_, value)| value == true);
                others.map(|(name, _)| name).collect()
            }
            Loose::Text(name) => vec![name],
            Loose::List(names) => names,
        };
        let switches = self.switches.get_or_insert_default();
        for name in names {
            let at = marks::NAMES.iter().position(|&known| known == name);
            switches[at.ok_or_else(|| format!("mark {name:?} is not recognised"))?] = true;
        }
        Ok(())
    }

    fn add_spawn(&mut self, written: Loose<Spawn>) -> Result<(), String> {
        const UNKNOWN: &str = "a record's `spawn` is neither the player nor a monster";
        match written {
            Loose::Absent | Loose::Number(0) => {}
            Loose::Text(kind) if kind == "player" => self.has_player = true,
            Loose::Object(Spawn { kind, player, monster, species }) => {
                let is_player = player || kind.as_deref() == Some("player");
                let own = (!is_player && species != Species::default()).then_some(species);
                let monster = monster.or(own).map(Box::new);
                if !is_player && monster.is_none() && kind.is_some() {
                    return Err(UNKNOWN.into());
                }
                self.has_player |= is_player;
                self.monster = self.monster.take().or(monster);
            }
            _ => return Err(UNKNOWN.into()),
        }
        Ok(())
    }

    pub(super) fn marks(&self, bits: &MarkBits) -> Option<u32> {
        let set = self.switches.map(|switches| {
            switches
                .iter()
                .zip(bits.known)
                .fold(0, |all, (&is, bit)| if is { all | bit } else { all })
        });
        self.marks.or(set).map(|marks| marks | set.unwrap_or(0))
    }
}
