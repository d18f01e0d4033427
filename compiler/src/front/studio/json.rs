//! A map as it is stored. Like the editor, these refuse an unknown key, a repeated key, `null` and a
//! wrong type. Values are checked later, so that all their problems come in one run.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer};

use super::limits;
use super::strict::{Listed, for_each, list, present, present_list};
use crate::limits::Limit;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Map {
    pub(super) format_version: i32,
    pub(super) tile_size: i32,
    #[serde(default = "untitled")]
    pub(super) name: String,
    #[serde(deserialize_with = "list")]
    pub(super) rooms: Vec<Room>,
    #[serde(default, deserialize_with = "list")]
    pub(super) properties: Vec<Property>,
    #[serde(default, deserialize_with = "list")]
    pub(super) stylegrounds: Vec<Styleground>,
    #[serde(default, deserialize_with = "present_list")]
    pub(super) layer_groups: Option<Vec<LayerGroup>>,
}

pub(super) fn untitled() -> String {
    "Untitled".into()
}

/// Declares an object whose keys are all optional, with the editor's default for each. An absent
/// `id` is thus a blank one, which is refused with the other invalid values.
macro_rules! record {
    ($name:ident$(<$life:lifetime>)?, $limit:expr, {
        $($(#[$attribute:meta])* $key:ident: $type:ty = $default:expr,)*
    }) => {
        #[derive(Deserialize, PartialEq)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        pub(super) struct $name$(<$life>)? {
            $($(#[$attribute])* pub(super) $key: $type,)*
        }

        impl$(<$life>)? Default for $name$(<$life>)? {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl$(<$life>)? Listed for $name$(<$life>)? {
            const LIMIT: Limit = $limit;
        }
    };
}

record!(Room, limits::ROOMS, {
    id: String = String::new(),
    name: String = "room_00".into(),
    x: i32 = 0,
    y: i32 = 0,
    width: i32 = 40,
    height: i32 = 24,
    visible: bool = true,
    locked: bool = false,
    foreground: Cells = Cells::default(),
    background: Cells = Cells::default(),
    #[serde(deserialize_with = "list")]
    objects: Vec<Object> = Vec::new(),
    #[serde(deserialize_with = "list")]
    properties: Vec<Property> = Vec::new(),
});

impl Room {
    /// Its columns and rows, if they are in range.
    pub(super) fn size(&self) -> Option<[u32; 2]> {
        let sides = [self.width, self.height];
        let fits = sides.iter().all(|side| (1..=limits::ROOM_SIDE).contains(side));
        fits.then(|| sides.map(i32::cast_unsigned))
    }
}

record!(Object, limits::OBJECTS, {
    id: String = String::new(),
    definition: String = "object".into(),
    layer: i32 = 2,
    #[serde(deserialize_with = "present")]
    group_id: Option<String> = None,
    x: f32 = 0.0,
    y: f32 = 0.0,
    width: f32 = 1.0,
    height: f32 = 1.0,
    rotation: f32 = 0.0,
    scale_x: f32 = 1.0,
    scale_y: f32 = 1.0,
    #[serde(deserialize_with = "list")]
    nodes: Vec<Node> = Vec::new(),
    #[serde(deserialize_with = "list")]
    properties: Vec<Property> = Vec::new(),
});

record!(Node, limits::NODES, {
    x: f32 = 0.0,
    y: f32 = 0.0,
});

record!(LayerGroup, limits::LAYER_GROUPS, {
    id: String = String::new(),
    name: String = "Group".into(),
    layer: i32 = 0,
    parent_id: String = String::new(),
    visible: bool = true,
    locked: bool = false,
});

record!(Styleground, limits::STYLEGROUNDS, {
    id: String = String::new(),
    name: String = "Styleground".into(),
    #[serde(rename = "type")]
    kind: String = "parallax".into(),
    layer: i32 = 5,
    texture: String = String::new(),
    color: String = "#FFFFFF".into(),
    scroll_x: f32 = 1.0,
    scroll_y: f32 = 1.0,
    #[serde(deserialize_with = "list")]
    properties: Vec<Property> = Vec::new(),
});

record!(Property, limits::PROPERTIES, {
    key: String = String::new(),
    value: String = String::new(),
});

record!(StoredCell<'a>, limits::ROOM_CELLS, {
    x: i32 = 0,
    y: i32 = 0,
    shape: i32 = 0,
    #[serde(borrow)]
    material: Text<'a> = Text("terrain".into()),
    #[serde(borrow, deserialize_with = "present")]
    group_id: Option<Text<'a>> = None,
});

/// A string that is copied only if it has escapes.
#[derive(Clone, Deserialize, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// The cells of one layer of a room. Most of a file is cells, so what they share is kept once.
#[derive(Default, PartialEq)]
pub(super) struct Cells {
    pub(super) brushes: Vec<Brush>,
    pub(super) painted: Vec<Painted>,
}

#[derive(PartialEq)]
pub(super) struct Brush {
    pub(super) shape: i32,
    pub(super) material: String,
    pub(super) group_id: Option<String>,
    /// The first cell that has it, for diagnostics.
    pub(super) first: [i32; 2],
}

#[derive(PartialEq)]
pub(super) struct Painted {
    pub(super) at: [i32; 2],
    pub(super) brush: u32,
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (mut cells, mut numbers, mut recent) = (Self::default(), FxHashMap::default(), None);
        for_each(from, |StoredCell { x, y, shape, material, group_id }| {
            let key = (shape, material, group_id);
            let brush = match &recent {
                Some((last, brush)) if *last == key => *brush,
                _ => *numbers.entry(key.clone()).or_insert_with(|| {
                    let group_id = key.2.as_ref().map(|id| id.0.to_string());
                    let material = key.1.0.to_string();
                    cells.brushes.push(Brush { shape, material, group_id, first: [x, y] });
                    cells.brushes.len() as u32 - 1
                }),
            };
            recent = Some((key, brush));
            cells.painted.push(Painted { at: [x, y], brush });
        })?;
        cells.painted.shrink_to_fit();
        Ok(cells)
    }
}
