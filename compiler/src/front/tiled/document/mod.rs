//! Tiled's files as they are written. The XML and the JSON spelling fill the same structs, whose
//! fields are named as the JSON keys.

mod attributes;
mod cells;
mod legacy;
mod property;
mod tmx;
mod xml;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(super) use cells::{Cells, Encoding, decode_base64};
pub(super) use property::{Property, Written};

use crate::diagnostic::{Diagnostic, Place};
use crate::files;
use xml::FromXml;

/// Reads either spelling, whatever the file's extension.
pub(super) fn parse<T: FromXml + DeserializeOwned>(
    bytes: &[u8],
    place: &Place,
) -> Result<T, Diagnostic> {
    let text = files::decode(bytes, place)?;
    if is_xml(&text) {
        return xml::parse(&text, place);
    }
    files::parse_json(&text, place).or_else(|error| legacy::parse(&text).ok_or(error))
}

pub(super) fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// Where a map was last exported to. The rest of the map is passed over.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MapHead {
    pub(super) editorsettings: EditorSettings,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct EditorSettings {
    pub(super) export: Export,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Export {
    pub(super) target: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    #[serde(rename = "type")]
    pub(super) kind: Option<String>,
    pub(super) tiledversion: String,
    pub(super) class: String,
    pub(super) orientation: Option<String>,
    pub(super) renderorder: Option<String>,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) tilewidth: u32,
    pub(super) tileheight: u32,
    pub(super) infinite: bool,
    pub(super) hexsidelength: i32,
    pub(super) skewx: i32,
    pub(super) skewy: i32,
    pub(super) staggeraxis: Option<String>,
    pub(super) staggerindex: Option<String>,
    pub(super) parallaxoriginx: f32,
    pub(super) parallaxoriginy: f32,
    pub(super) backgroundcolor: String,
    pub(super) properties: Vec<Property>,
    pub(super) tilesets: Vec<Tileset>,
    pub(super) layers: Vec<Layer>,
}

/// A layer of any kind.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) visible: Option<bool>,
    pub(super) opacity: Option<f32>,
    pub(super) tintcolor: String,
    pub(super) mode: String,
    pub(super) offsetx: Option<f32>,
    pub(super) offsety: Option<f32>,
    pub(super) parallaxx: Option<f32>,
    pub(super) parallaxy: Option<f32>,
    pub(super) properties: Vec<Property>,
    /// In cells, but in pixels for an image. Only very old versions write any but 0.
    pub(super) x: i32,
    pub(super) y: i32,

    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    pub(super) encoding: String,
    pub(super) compression: String,
    pub(super) data: Option<Cells>,
    pub(super) chunks: Vec<Chunk>,

    pub(super) color: String,
    pub(super) draworder: Option<String>,
    pub(super) objects: Vec<Object>,

    pub(super) image: String,
    /// The image's file as base64, if it is stored here. Only XML can do that.
    #[serde(skip)]
    pub(super) imagedata: String,
    pub(super) transparentcolor: String,
    pub(super) repeatx: bool,
    pub(super) repeaty: bool,

    pub(super) layers: Vec<Layer>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Chunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) data: Cells,
}

/// What is absent or empty comes from the template, if there is one.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: u32,
    pub(super) template: String,
    pub(super) name: String,
    /// Tiled 1.9 alone writes `class`.
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) class: String,
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) rotation: Option<f32>,
    pub(super) opacity: Option<f32>,
    pub(super) visible: Option<bool>,
    pub(super) gid: u32,
    pub(super) point: bool,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
    pub(super) polygon: Option<Vec<Point>>,
    pub(super) polyline: Option<Vec<Point>>,
    pub(super) text: Option<Box<Text>>,
    pub(super) properties: Vec<Property>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Text {
    pub(super) text: String,
    pub(super) fontfamily: Option<String>,
    pub(super) pixelsize: Option<i32>,
    pub(super) color: String,
    pub(super) wrap: bool,
    pub(super) bold: bool,
    pub(super) italic: bool,
    pub(super) underline: bool,
    pub(super) strikeout: bool,
    pub(super) kerning: Option<bool>,
    pub(super) halign: Option<String>,
    pub(super) valign: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Template {
    pub(super) tileset: Option<Tileset>,
    pub(super) object: Option<Object>,
}

/// A tileset, or with `source` a reference to one.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    #[serde(rename = "type")]
    pub(super) kind: Option<String>,
    pub(super) firstgid: u32,
    pub(super) source: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) tilewidth: u32,
    pub(super) tileheight: u32,
    pub(super) spacing: u32,
    pub(super) margin: u32,
    pub(super) image: String,
    #[serde(skip)]
    pub(super) imagedata: String,
    pub(super) imagewidth: u32,
    pub(super) imageheight: u32,
    pub(super) transparentcolor: String,
    pub(super) tileoffset: Point,
    pub(super) objectalignment: Option<String>,
    pub(super) tilerendersize: Option<String>,
    pub(super) fillmode: Option<String>,
    pub(super) grid: TilesetGrid,
    pub(super) properties: Vec<Property>,
    pub(super) tiles: Vec<Tile>,
    /// These three take any JSON, since a fault in them must not fail a build.
    pub(super) wangsets: serde_json::Value,
    pub(super) transformations: serde_json::Value,
    /// What Wang sets replaced in Tiled 1.5.
    pub(super) terrains: serde_json::Value,
    #[serde(rename = "tileproperties")]
    _legacy: legacy::Refused,
}

/// The grid on which the collision shapes of a tileset are drawn.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct TilesetGrid {
    pub(super) orientation: String,
    pub(super) width: u32,
    pub(super) height: u32,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub(super) id: u32,
    /// Tiled 1.9 alone writes `class`.
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) class: String,
    pub(super) image: String,
    #[serde(skip)]
    pub(super) imagedata: String,
    pub(super) imagewidth: u32,
    pub(super) imageheight: u32,
    /// The part of the image that the tile shows.
    pub(super) x: u32,
    pub(super) y: u32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) objectgroup: Option<Box<Layer>>,
    pub(super) animation: Vec<Frame>,
    pub(super) probability: serde_json::Value,
    pub(super) terrain: serde_json::Value,
    pub(super) properties: Vec<Property>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Frame {
    pub(super) tileid: u32,
    pub(super) duration: u32,
}

/// An enum or a class of a project.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct CustomType {
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) id: i32,
    pub(super) name: String,
    pub(super) color: String,
    /// Object types, which classes replaced in Tiled 1.9, call them properties.
    #[serde(alias = "properties")]
    pub(super) members: Vec<Property>,
    /// What may have the class. Before Tiled 1.9, only properties could.
    pub(super) use_as: Option<Vec<String>>,
    pub(super) values: Vec<String>,
    pub(super) values_as_flags: bool,
}

#[derive(Deserialize)]
pub(super) struct ObjectTypes(pub(super) Vec<CustomType>);

/// The first of some spellings that is not empty.
pub(super) fn first_stated<'a>(spellings: impl IntoIterator<Item = &'a String>) -> &'a str {
    spellings.into_iter().find(|text| !text.is_empty()).map_or("", |text| text)
}
