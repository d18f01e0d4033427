//! Objects become entities. Invisible walls, portals and triggers also collide.

use levelpack::{Affine, Color, Vec2};
use rustc_hash::FxHashMap;

use super::TILE;
use super::catalog::Catalog;
use super::document::Document;
use super::json::{Object, Property};
use super::layers::{FOREGROUND, TRIGGERS};
use super::properties::{self, bool_field, int_field, is_blank, text_field};
use super::room::Lowering;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::front::Context;
use crate::model::{
    Art, Collider, Definitions, Entity, EntityDef, EntityDefId, Field, Layer, Role, TileInfo,
    Tileset,
};

/// The editor's colour for an object whose definition the catalog lacks.
const UNKNOWN_COLOR: Color = Color::new(0xd4, 0xac, 0x61, 255);
const MIDDLE: Vec2 = Vec2::new(0.5, 0.5);
const LAST_EVENT: u32 = 200;
/// These have one spelling whatever a map writes, so that a game can count on it with no catalog.
const BUNDLED: [&str; 9] =
    ["Area", "Decal", "InvisibleWall", "Marker", "Object", "Path", "Portal", "Respawn", "Spawn"];

/// By definition id in lower case.
pub(super) struct ObjectTypes(FxHashMap<String, ObjectType>);

struct ObjectType {
    id: EntityDefId,
    color: Color,
    art: Art,
}

impl ObjectTypes {
    pub(super) fn define(
        documents: &[Document],
        catalog: &Catalog,
        context: &Context,
        definitions: &mut Definitions,
        problems: &mut Problems,
    ) -> Self {
        let rooms = documents.iter().flat_map(|document| &document.map.rooms);
        let mut placed: Vec<_> =
            rooms.flat_map(|room| &room.objects).map(|own| &*own.definition).collect();
        placed.sort_unstable();
        placed.dedup();

        let mut types = Self(FxHashMap::default());
        let sprites = sprites(catalog, context, definitions, problems);
        for (own, art) in catalog.objects.iter().zip(sprites) {
            let size = Vec2::new(own.width.unwrap_or(1.0), own.height.unwrap_or(1.0));
            let color = own.color.map_or(UNKNOWN_COLOR, |color| color.0);
            types.add(&own.id, size, color, art, definitions);
        }
        // The collision rules name portals, even in a map that has none.
        for written in placed.into_iter().chain(["Portal"]) {
            let bundled = BUNDLED.into_iter().find(|name| name.eq_ignore_ascii_case(written));
            types.add(bundled.unwrap_or(written), Vec2::ONE, UNKNOWN_COLOR, Art::Flat, definitions);
        }
        types
    }

    fn add(&mut self, name: &str, size: Vec2, color: Color, art: Art, to: &mut Definitions) {
        self.0.entry(name.to_lowercase()).or_insert_with(|| {
            let def =
                EntityDef { size: size * TILE, pivot: MIDDLE, color, ..EntityDef::named(name) };
            ObjectType { id: to.add_entity(def), color, art }
        });
    }

    pub(super) fn portal(&self) -> EntityDefId {
        self.0["portal"].id
    }
}

/// The picture of each of the catalog's definitions. The sprites make one tileset.
fn sprites(
    catalog: &Catalog,
    context: &Context,
    definitions: &mut Definitions,
    problems: &mut Problems,
) -> Vec<Art> {
    let place = catalog.place.clone().unwrap_or_default();
    let tile_count = catalog.objects.len() as u32;
    let mut tileset = Tileset { place, name: "Objects".into(), tile_count, ..Tileset::default() };
    for (id, own) in (0..).zip(&catalog.objects) {
        match own.sprite.as_ref().map_or(Ok(None), |sprite| sprite.picture(context)) {
            Ok(None) => {}
            Ok(picture) => drop(tileset.tiles.insert(id, TileInfo { picture, ..<_>::default() })),
            Err(why) => {
                problems.push(Diagnostic::warning(
                    Code::LostTile,
                    &tileset.place.named("definition", &own.id),
                    why,
                ));
            }
        }
    }
    if tileset.tiles.is_empty() {
        return vec![Art::Flat; catalog.objects.len()];
    }
    let (id, excess) = definitions.add_tileset(tileset);
    problems.extend(excess);
    let tileset = definitions.tileset(id);
    let number = |id| tileset.number(id).filter(|_| tileset.tiles.contains_key(&id));
    (0..tile_count).map(|id| number(id).map_or(Art::Flat, Art::Tile)).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Wall,
    Portal,
    Trigger,
    Drawn,
}

impl Lowering<'_> {
    /// `layers` are by the editor's number.
    pub(super) fn objects(
        &mut self,
        objects: Vec<Object>,
        room_height: f32,
        layers: &mut [Layer; 6],
        room: &Place,
    ) {
        let point = |x: f32, y: f32| Vec2::new(x, room_height - y) * TILE;
        for object in objects {
            if !self.admit(&object, room) {
                continue;
            }
            let definition = object.definition.to_lowercase();
            let class = match &*definition {
                "invisiblewall" => Class::Wall,
                "portal" => Class::Portal,
                _ if object.layer == TRIGGERS => Class::Trigger,
                _ => Class::Drawn,
            };
            let ObjectType { id, color, art } = &self.types.0[&definition];
            let mut fields = fields(object.properties, class);
            let group = object.group_id.filter(|id| !id.is_empty());
            fields.extend(group.map(|id| text_field("layer_group", id)));
            let middle = point(object.x + object.width * 0.5, object.y + object.height * 0.5);
            let entity = Entity {
                pivot: MIDDLE,
                rotation: 0.0 - object.rotation,
                scale: Vec2::new(object.scale_x, object.scale_y),
                color: *color,
                points: object.nodes.iter().map(|node| point(node.x, node.y)).collect(),
                art: (class == Class::Drawn).then(|| art.clone()),
                fields: fields.into(),
                ..Entity::new(*id, object.id, middle, Vec2::new(object.width, object.height) * TILE)
            };
            let collides = match class {
                // Among the terrain's shapes, a wall merges with the blocks that it touches.
                Class::Wall => Some((FOREGROUND, Role::SOLID)),
                Class::Trigger => Some((TRIGGERS, Role::area("trigger"))),
                Class::Portal | Class::Drawn => None,
            };
            if let Some((layer, role)) = collides {
                layers[layer as usize].colliders.extend(self.collider(&entity, role, room));
            }
            layers[object.layer as usize].entities.push(entity);
        }
    }

    /// Whether an object is valid and visible.
    fn admit(&mut self, object: &Object, room: &Place) -> bool {
        let place = || room.named("object", &object.id);
        properties::check(&object.properties, place, self.problems);
        let Object { layer, width, height, .. } = *object;
        let shown = self.document.shows(object.group_id.as_deref(), layer);
        let is_shown = shown == Ok(true);
        let faults = [
            is_blank(&object.definition).then(|| "`definition` is blank".into()),
            (!(2..=5).contains(&layer))
                .then(|| format!("`layer` is {layer}, and must be from 2 to 5")),
            (width <= 0.0 || height <= 0.0)
                .then(|| format!("it is {width} by {height}, and a side must be above 0")),
            shown.err(),
        ];
        let is_valid = faults.iter().all(Option::is_none);
        let errors = faults
            .into_iter()
            .flatten()
            .map(|fault| Diagnostic::error(Code::InvalidData, &place(), fault));
        self.problems.extend(errors);
        is_valid && is_shown
    }

    fn collider(&mut self, entity: &Entity, role: Role, room: &Place) -> Option<Collider> {
        if entity.scale.x == 0.0 || entity.scale.y == 0.0 {
            let message = "its scale is 0, so it cannot collide";
            self.problems.push(Diagnostic::warning(
                Code::EmptyShape,
                &room.named("object", &entity.id),
                message,
            ));
            return None;
        }
        let transform = entity.transform().unwrap_or(Affine::IDENTITY);
        let points = entity.rect().corners().map(|corner| transform.apply(corner)).into();
        Some(Collider::new(role, points, true))
    }
}

/// Properties stay text, except for the three that the engine loaders read.
fn fields(mut properties: Vec<Property>, class: Class) -> Vec<Field> {
    if class == Class::Drawn {
        return properties::into_fields(properties);
    }
    let mut take = |key: &str| {
        let at = properties.iter().position(|property| property.key == key)?;
        Some(properties.remove(at).value)
    };
    let (mut event, mut once, desc) = (take("event"), take("once"), take("desc"));
    let mut fields = Vec::new();
    if class == Class::Trigger {
        let number = event.as_deref().and_then(event_number);
        event.take_if(|_| number.is_some());
        let is_once = once.take().and_then(|text| properties::boolean(&text)) == Some(true);
        fields.extend([int_field("event", number.unwrap_or(0)), bool_field("once", is_once)]);
    }
    fields.push(text_field("desc", desc.unwrap_or_default()));
    fields.extend(event.map(|text| text_field("legacy_event", text)));
    fields.extend(once.map(|text| text_field("legacy_once", text)));
    fields.extend(properties::into_fields(properties));
    fields
}

/// `None` for the free text of older maps.
fn event_number(text: &str) -> Option<u32> {
    let text = text.trim().to_ascii_lowercase();
    let digits = match text.strip_prefix("trigger") {
        Some(digits) if digits.len() == 3 => digits,
        _ if matches!(&*text, "" | "none") => "0",
        _ => &text,
    };
    properties::digits(digits).filter(|&number| number <= LAST_EVENT)
}
