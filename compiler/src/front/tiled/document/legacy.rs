//! JSON from before Tiled 1.2, in which properties and tiles are objects rather than lists.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value as Json, json};

/// Stands for a key of the old layout, so that reading it as the new one fails and drops nothing.
#[derive(Debug, Default)]
pub(super) struct Refused;

impl<'de> Deserialize<'de> for Refused {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(D::Error::custom(
            "the file is from before Tiled 1.2; open it in Tiled and save it again",
        ))
    }
}

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Option<T> {
    let mut root = serde_json::from_str(text).ok()?;
    upgrade(&mut root);
    serde_json::from_value(root).ok()
}

fn upgrade(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(upgrade),
        Json::Object(object) => {
            list_tiles(object);
            list_properties(object);
            let inner = object.iter_mut().filter(|(key, _)| *key != "properties");
            inner.for_each(|(_, value)| upgrade(value));
        }
        _ => {}
    }
}

fn take_object(owner: &mut Map<String, Json>, key: &str) -> Map<String, Json> {
    let taken = owner.get(key).is_some_and(Json::is_object).then(|| owner.remove(key));
    if let Some(Some(Json::Object(object))) = taken { object } else { Map::new() }
}

fn list_tiles(tileset: &mut Map<String, Json>) {
    let mut tiles = take_object(tileset, "tiles");
    for (old, new) in [("tileproperties", "properties"), ("tilepropertytypes", "propertytypes")] {
        for (id, value) in take_object(tileset, old) {
            if let Json::Object(tile) = tiles.entry(id).or_insert(json!({})) {
                tile.insert(new.into(), value);
            }
        }
    }
    let with_id = |(id, mut tile): (String, Json)| {
        if let Json::Object(tile) = &mut tile {
            tile.insert("id".into(), id.parse::<u32>().ok().into());
        }
        tile
    };
    if !tiles.is_empty() {
        tileset.insert("tiles".into(), tiles.into_iter().map(with_id).collect());
    }
}

fn list_properties(owner: &mut Map<String, Json>) {
    let (values, types) = (take_object(owner, "properties"), take_object(owner, "propertytypes"));
    let property = |(name, value): (String, Json)| {
        let kind = types.get(&name).and_then(Json::as_str).unwrap_or_default();
        json!({"name": name, "type": kind, "value": value})
    };
    if !values.is_empty() {
        owner.insert("properties".into(), values.into_iter().map(property).collect());
    }
}
