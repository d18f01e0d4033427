//! The XML spelling, where it differs from the JSON one: in what is a child element.

use serde::Deserialize;
use serde_json::Value as Json;

use super::xml::{Element, FromXml};
use super::{
    Cells, Chunk, CustomType, Layer, Map, MapHead, Object, ObjectTypes, Point, Property, Template,
    Text, Tile, Tileset, Written,
};
use crate::diagnostic::Diagnostic;

type Read<T> = Result<T, Diagnostic>;

impl FromXml for Map {
    const ROOT: &'static str = "map";

    fn from_xml(element: &mut Element) -> Read<Self> {
        let mut map: Self = element.attributes()?;
        element.children(|child| {
            match child.name() {
                "properties" => properties(child, &mut map.properties)?,
                "tileset" => map.tilesets.push(Tileset::from_xml(child)?),
                _ => map.layers.extend(layer(child)?),
            }
            Ok(())
        })?;
        Ok(map)
    }
}

impl FromXml for MapHead {
    const ROOT: &'static str = "map";

    fn from_xml(element: &mut Element) -> Read<Self> {
        let mut head = Self::default();
        element.children(|child| match child.name() {
            "editorsettings" => child.children(|setting| {
                if setting.name() == "export" {
                    head.editorsettings.export = setting.attributes()?;
                }
                Ok(())
            }),
            _ => Ok(()),
        })?;
        Ok(head)
    }
}

impl FromXml for Template {
    const ROOT: &'static str = "template";

    fn from_xml(element: &mut Element) -> Read<Self> {
        let mut template = Self::default();
        element.children(|child| {
            match child.name() {
                "tileset" => template.tileset = Some(Tileset::from_xml(child)?),
                "object" => template.object = Some(object(child)?),
                _ => {}
            }
            Ok(())
        })?;
        Ok(template)
    }
}

impl FromXml for Tileset {
    const ROOT: &'static str = "tileset";

    fn from_xml(element: &mut Element) -> Read<Self> {
        let mut tileset: Self = element.attributes()?;
        element.children(|child| {
            match child.name() {
                "properties" => properties(child, &mut tileset.properties)?,
                "tileoffset" => tileset.tileoffset = child.attributes()?,
                "grid" => tileset.grid = child.attributes()?,
                "tile" => tileset.tiles.push(tile(child)?),
                "wangsets" => tileset.wangsets = as_json(child)?["wangset"].take(),
                "terraintypes" => tileset.terrains = as_json(child)?["terrain"].take(),
                "transformations" => tileset.transformations = as_json(child)?,
                "image" => {
                    let Image { source, width, height, trans, data } = image(child)?;
                    (tileset.image, tileset.imagedata, tileset.transparentcolor) =
                        (source, data, trans);
                    (tileset.imagewidth, tileset.imageheight) = (width, height);
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(tileset)
    }
}

impl FromXml for ObjectTypes {
    const ROOT: &'static str = "objecttypes";

    fn from_xml(element: &mut Element) -> Read<Self> {
        let mut types = Vec::new();
        element.children(|child| {
            let mut class: CustomType = child.attributes()?;
            properties(child, &mut class.members)?;
            types.push(class);
            Ok(())
        })?;
        Ok(Self(types))
    }
}

/// An object of the attributes, as text, and of a list for each name that children have.
fn as_json(element: &mut Element) -> Read<Json> {
    let mut object: serde_json::Map<String, Json> = element.attributes()?;
    element.children(|child| {
        let own = as_json(child)?;
        if let Json::Array(list) = object.entry(child.name()).or_insert(Json::Array(Vec::new())) {
            list.push(own);
        }
        Ok(())
    })?;
    Ok(object.into())
}

fn tile(element: &mut Element) -> Read<Tile> {
    let mut tile: Tile = element.attributes()?;
    element.children(|child| {
        match child.name() {
            "properties" => properties(child, &mut tile.properties)?,
            "objectgroup" => tile.objectgroup = layer(child)?.map(Box::new),
            "animation" => child.children(|frame| {
                tile.animation.push(frame.attributes()?);
                Ok(())
            })?,
            "image" => {
                let Image { source, width, height, data, .. } = image(child)?;
                (tile.image, tile.imagedata) = (source, data);
                (tile.imagewidth, tile.imageheight) = (width, height);
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(tile)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Image {
    source: String,
    width: u32,
    height: u32,
    trans: String,
    #[serde(skip)]
    data: String,
}

fn image(element: &mut Element) -> Read<Image> {
    let mut image: Image = element.attributes()?;
    element.children(|child| {
        if child.name() == "data" {
            image.data = child.text()?;
        }
        Ok(())
    })?;
    Ok(image)
}

/// `None` if the element is no layer.
fn layer(element: &mut Element) -> Read<Option<Layer>> {
    let kind = match element.name() {
        "layer" => "tilelayer",
        name @ ("objectgroup" | "imagelayer" | "group") => name,
        _ => return Ok(None),
    };
    let mut own = Layer { kind: kind.to_owned(), ..element.attributes()? };
    element.children(|child| {
        match child.name() {
            "properties" => properties(child, &mut own.properties)?,
            "data" => data(child, &mut own)?,
            "object" => own.objects.push(object(child)?),
            "image" => {
                let Image { source, trans, data, .. } = image(child)?;
                (own.image, own.imagedata, own.transparentcolor) = (source, data, trans);
            }
            _ => own.layers.extend(layer(child)?),
        }
        Ok(())
    })?;
    Ok(Some(own))
}

fn data(element: &mut Element, layer: &mut Layer) -> Read<()> {
    Layer { encoding: layer.encoding, compression: layer.compression, .. } =
        element.attributes()?;
    layer.data = Some(cells(element, &mut layer.chunks)?);
    Ok(())
}

fn cells(element: &mut Element, chunks: &mut Vec<Chunk>) -> Read<Cells> {
    #[derive(Deserialize)]
    struct Placed {
        #[serde(default)]
        gid: u32,
    }

    let mut gids = Vec::new();
    let text = element.text_and_children(|child| {
        match child.name() {
            "tile" => gids.push(child.attributes::<Placed>()?.gid),
            "chunk" => {
                let data = cells(child, chunks)?;
                chunks.push(Chunk { data, ..child.attributes()? });
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(if gids.is_empty() { Cells::Text(text) } else { Cells::Numbers(gids) })
}

fn object(element: &mut Element) -> Read<Object> {
    let mut object: Object = element.attributes()?;
    element.children(|child| {
        match child.name() {
            "properties" => properties(child, &mut object.properties)?,
            "point" => object.point = true,
            "ellipse" => object.ellipse = true,
            "capsule" => object.capsule = true,
            "polygon" => object.polygon = Some(points(child)?),
            "polyline" => object.polyline = Some(points(child)?),
            "text" => {
                object.text = Some(Box::new(Text { text: child.text()?, ..child.attributes()? }))
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(object)
}

fn points(element: &Element) -> Read<Vec<Point>> {
    #[derive(Deserialize)]
    struct Listed {
        points: String,
    }

    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let invalid = |pair| element.error(format_args!("{pair:?} is not a point, such as \"8,16\""));
    let Listed { points } = element.attributes()?;
    points
        .split_whitespace()
        .map(|pair| point(pair).ok_or_else(|| invalid(pair.to_owned())))
        .collect()
}

fn properties(element: &mut Element, list: &mut Vec<Property>) -> Read<()> {
    element.children(|child| {
        if child.name() == "property" {
            list.push(property(child)?);
        }
        Ok(())
    })
}

fn property(element: &mut Element) -> Read<Property> {
    let mut own: Property = element.attributes()?;
    let mut inner = Vec::new();
    let text = element.text_and_children(|child| match child.name() {
        "properties" => properties(child, &mut inner),
        "item" => property(child).map(|item| inner.push(item)),
        _ => Ok(()),
    })?;
    if own.kind.is_empty() {
        own.kind = "string".into();
    }
    own.value = match (&*own.kind, own.value) {
        ("class", _) => Written::Members(inner),
        ("list", _) => Written::Items(inner),
        // Text of several lines is the element's content.
        (_, Written::Nothing) => Written::Plain(text, "string"),
        (_, value) => value,
    };
    Ok(own)
}
