//! The most that a map or a catalog may hold. `docs/metroidvania-studio.md` lists these.

use crate::limits::Limit;

// The editor's own.
pub(super) const FILE_BYTES: Limit = Limit::new(32 << 20, "bytes in a file of this editor");
pub(super) const EXPORT_BYTES: Limit = Limit::new(32 << 20, "bytes in the room exports of a map");
pub(super) const ROOMS: Limit = Limit::new(1024, "rooms");
pub(super) const ROOM_SIDE: i32 = 1024;
pub(super) const ROOM_CELLS: Limit = Limit::new(1024 * 1024, "cells in a layer of a room");
pub(super) const OBJECTS: Limit = Limit::new(16_384, "objects in a room");
pub(super) const NODES: Limit = Limit::new(4096, "nodes in an object");
pub(super) const LAYER_GROUPS: Limit = Limit::new(4096, "layer groups");
pub(super) const GROUP_DEPTH: Limit = Limit::new(128, "layer groups inside each other");
pub(super) const MATERIALS: Limit = Limit::new(4096, "materials");
pub(super) const SPRITES: Limit = Limit::new(1280, "sprites in a material");
pub(super) const DEFINITIONS: Limit = Limit::new(4096, "object definitions");
pub(super) const CATALOG_ENTRIES: Limit = Limit::new(1 << 16, "materials, sprites and definitions");

// Ours, where the editor has none and memory or time would grow faster than the file.
pub(super) const WORLD_CELLS: Limit = Limit::new(1 << 26, "cells in all the rooms");
pub(super) const PROPERTIES: Limit = Limit::new(1 << 16, "properties in a list");
pub(super) const STYLEGROUNDS: Limit = Limit::new(4096, "stylegrounds");
pub(super) const STYLEGROUND_TEXT: Limit =
    Limit::new(1024, "bytes in a styleground's id, name and texture");
pub(super) const STYLEGROUND_LAYERS: Limit =
    Limit::new(1 << 16, "styleground layers in all the rooms");
pub(super) const FILTER_STEPS: Limit =
    Limit::new(1 << 30, "steps to match every room filter with every room name");
