//! The most that a map or a catalog may hold. `docs/metroidvania-studio.md` lists these.

use crate::limits::Limit;

// The editor's own.
pub(super) const FILE_BYTES: Limit =
    Limit::new(32 << 20, "bytes in a file of this editor", "split the map");
pub(super) const EXPORT_BYTES: Limit = Limit::new(
    32 << 20,
    "bytes in the room exports of a map",
    "move some exports to another folder",
);
pub(super) const ROOMS: Limit = Limit::new(1024, "rooms", "split the map");
pub(super) const ROOM_SIDE: i32 = 1024;
pub(super) const ROOM_CELLS: Limit =
    Limit::new(1024 * 1024, "cells in a layer of a room", "split the room");
pub(super) const OBJECTS: Limit = Limit::new(16_384, "objects in a room", "split the room");
pub(super) const NODES: Limit =
    Limit::new(4096, "nodes in an object", "split the path between several objects");
pub(super) const LAYER_GROUPS: Limit = Limit::new(4096, "layer groups", "remove unused groups");
pub(super) const GROUP_DEPTH: Limit =
    Limit::new(128, "layer groups inside each other", "move some groups up");
pub(super) const MATERIALS: Limit = Limit::new(4096, "materials", "remove unused materials");
pub(super) const SPRITES: Limit = Limit::new(1280, "sprites in a material", "split the material");
pub(super) const DEFINITIONS: Limit =
    Limit::new(4096, "object definitions", "remove unused definitions");
pub(super) const CATALOG_ENTRIES: Limit = Limit::new(
    1 << 16,
    "materials, sprites and definitions",
    "remove unused entries from the catalog",
);

// These limits are levelpack's own. Without them, memory or time would grow faster than the file.
pub(super) const WORLD_CELLS: Limit =
    Limit::new(1 << 26, "cells in all the rooms", "split the map");
pub(super) const PROPERTIES: Limit = Limit::new(
    1 << 16,
    "properties in a list",
    "remove some, or keep the data in a file of its own",
);
pub(super) const STYLEGROUNDS: Limit =
    Limit::new(4096, "stylegrounds", "remove unused stylegrounds");
pub(super) const STYLEGROUND_TEXT: Limit =
    Limit::new(1024, "bytes in a styleground's id, name and texture", "shorten them");
pub(super) const STYLEGROUND_LAYERS: Limit = Limit::new(
    1 << 16,
    "styleground layers in all the rooms",
    "narrow the room filters, or split the map",
);
pub(super) const FILTER_STEPS: Limit = Limit::new(
    1 << 30,
    "steps to match every room filter with every room name",
    "shorten the room filters, or split the map",
);
