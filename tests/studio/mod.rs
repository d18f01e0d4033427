//! Metroidvania Studio. Expected values are the editor's own check values, or worked by hand.

mod catalog;
mod corpus;
mod rejections;
mod rooms;
mod scans;
mod stylegrounds;

use levelpack::{Cell, Level};
use serde_json::{Value, json};

use crate::support::Sandbox;

const FOREGROUND: &str = "ForegroundTiles";

fn map(rooms: Value) -> Value {
    json!({"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": rooms})
}

/// A map of one room of 4 by 3, with these keys on top.
fn one_room(keys: Value) -> Value {
    map(json!([with(json!({"id": "r", "name": "Hall", "width": 4, "height": 3}), keys)]))
}

fn with(mut object: Value, keys: Value) -> Value {
    object.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    object
}

fn properties(pairs: &[(&str, &str)]) -> Value {
    pairs.iter().map(|(key, value)| json!({"key": key, "value": value})).collect()
}

/// A folder with the map as `a.map.json`.
fn holding(map: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.map.json", map.to_string());
    sandbox
}

fn first_level(mut dump: Value) -> Value {
    dump["worlds"][0]["levels"][0].take()
}

fn layer<'a>(level: &'a Value, name: &str) -> &'a Value {
    level["layers"].as_array().unwrap().iter().find(|layer| layer["name"] == name).unwrap()
}

/// The collision group of this name, or null.
fn group<'a>(level: &'a Value, name: &str) -> &'a Value {
    let mut groups = level["collision"].as_array().unwrap().iter();
    groups.find(|group| group["name"] == name).unwrap_or(&Value::Null)
}

/// The mask of the tile in a cell, with y up as in the editor.
fn mask(level: &Level, layer: &str, x: i32, y: i32) -> Option<u8> {
    let layer = level.layer(layer).unwrap();
    let tile = layer.tiles_at(Cell::new(x, layer.cells()[1] as i32 - 1 - y)).next()?;
    tile.data().unwrap().fields().get("mask")
}
