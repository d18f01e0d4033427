//! What a map says of itself becomes the fields of its world.

use levelpack::Vec2;
use rustc_hash::FxHashSet;

use super::TILE;
use super::catalog::Catalog;
use super::document::Document;
use super::json::{LayerGroup, Property, Styleground};
use super::properties::{self, bool_field, int_field, text_field};
use crate::diagnostic::{Code, Diagnostic, Problems};
use crate::model::{Field, Value, World};

/// The editor reserves this prefix, so no user's property is named like a field of ours.
const RESERVED: &str = "metroidvaniaStudio";

pub(super) fn lower(documents: &[Document], catalog: &Catalog, problems: &mut Problems) -> World {
    let Document { map, place, .. } = &documents[0];
    for other in &documents[1..] {
        if other.map.properties != map.properties || other.map.stylegrounds != map.stylegrounds {
            let message = format!(
                "its properties or stylegrounds differ from those of {place}, which are used"
            );
            problems.push(
                Diagnostic::warning(Code::Disagreement, &other.place, message)
                    .help("export all rooms again"),
            );
        }
    }
    let mut fields = camera(&documents[0], catalog, problems);
    let others =
        map.properties.iter().filter(|own| fields.iter().all(|field| field.name != own.key));
    let others: Vec<_> = others.map(property).collect();
    fields.extend(others);
    let mut seen = FxHashSet::default();
    let groups = documents.iter().flat_map(|document| document.map.layer_groups());
    let groups = groups.filter(|group| seen.insert(&group.id));
    let lists: [(_, Vec<_>); 2] = [
        ("stylegrounds", map.stylegrounds.iter().map(styleground).collect()),
        ("layerGroups", groups.map(layer_group).collect()),
    ];
    for (name, list) in lists {
        fields.push(Field::new(format!("{RESERVED}.{name}"), "Array", Value::Array(list)));
    }
    // A map has no id, and its name is all that its room exports share.
    let (name, id) = (map.name.clone(), map.name.clone());
    World { name, id, grid_size: Vec2::ONE * TILE, fields, ..World::default() }
}

/// Each setting falls back on the catalog's by itself.
fn camera(document: &Document, catalog: &Catalog, problems: &mut Problems) -> Vec<Field> {
    let settings = [
        ("ppu", 8192, catalog.camera.ppu),
        ("width", 16_384, catalog.camera.reference_width),
        ("height", 16_384, catalog.camera.reference_height),
    ];
    let field = |(name, most, fallback): (&str, u32, u32)| {
        let (key, expected) = (format!("{RESERVED}.camera.{name}"), format!("from 1 to {most}"));
        let parse = |text: &str| properties::digits(text).filter(|own| (1..=most).contains(own));
        let Document { map, place, .. } = document;
        let own = properties::parsed(&map.properties, &key, (parse, &expected), place, problems);
        int_field(&key, own.unwrap_or(fallback.min(most)))
    };
    settings.map(field).into()
}

fn property(property: &Property) -> Field {
    text_field(&property.key, &property.value)
}

fn styleground(own: &Styleground) -> Value {
    // By way of its text, so that 0.1 does not become 0.10000000149.
    let float = |name: &str, number: f32| {
        Field::new(name, "Float", Value::Float(number.to_string().parse().unwrap_or_default()))
    };
    let properties = Value::Struct(own.properties.iter().map(property).collect());
    Value::Struct(vec![
        text_field("id", &own.id),
        text_field("name", &own.name),
        text_field("type", &own.kind),
        int_field("layer", own.layer),
        text_field("texture", &own.texture),
        text_field("color", &own.color),
        float("scrollX", own.scroll_x),
        float("scrollY", own.scroll_y),
        Field::new("properties", "Struct", properties),
    ])
}

fn layer_group(own: &LayerGroup) -> Value {
    Value::Struct(vec![
        text_field("id", &own.id),
        text_field("name", &own.name),
        int_field("layer", own.layer),
        text_field("parentId", &own.parent_id),
        bool_field("visible", own.visible),
    ])
}
