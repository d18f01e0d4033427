//! Lowers the objects of a layer to entities.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use levelpack::{Color, EntityShape, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::Lowering;
use super::palette::FoundTile;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::front::choice;
use crate::front::tiled::document::{self, Object, Property, Text};
use crate::front::tiled::fields::{Owner, add_built_in, entity_id};
use crate::front::tiled::grid::{Grid, Projection, Slant};
use crate::front::tiled::inputs::Input;
use crate::front::tiled::outline::LayerOutline;
use crate::front::tiled::shape::Completed;
use crate::front::tiled::tileset::Gid;
use crate::front::tiled::types::Usage;
use crate::front::tiled::{color, parse_color};
use crate::model::{Art, Entity, EntityDefId, Field, Layer, TileNumber, Value};

/// The type of an object that has no class.
pub(crate) const UNCLASSED: &str = "Object";
/// What the editor draws an object in if neither its class nor its layer has a colour.
const GREY: Color = Color::new(0xa0, 0xa0, 0xa4, 255);

/// Enough to name an object in a diagnostic, and cheaper to make than its place.
pub(super) struct ObjectSpot {
    layer: Rc<Place>,
    id: u32,
    position: [f32; 2],
}

impl ObjectSpot {
    fn new(object: &Object, layer: &Rc<Place>) -> Self {
        Self { layer: layer.clone(), id: object.id, position: [object.x, object.y] }
    }

    fn place(&self) -> Place {
        let Self { layer, id, position: [x, y] } = self;
        layer.at(format_args!("object {id} at ({x}, {y})"))
    }
}

/// What the objects of a layer share.
struct Shared<'a> {
    projection: Projection,
    color: Color,
    place: &'a Rc<Place>,
    /// The fields that have been made with no complaint, and what they spent of the map's limit.
    fields: FxHashMap<Ancestry<'a>, (Arc<[Field]>, usize)>,
}

/// All that an object's fields come from.
#[derive(PartialEq, Eq, Hash)]
struct Ancestry<'a> {
    definition: EntityDefId,
    template: &'a str,
    tile: Option<TileNumber>,
    /// An object with no class has the type of one whose class is called that.
    is_unclassed: bool,
    properties: &'a [Property],
}

impl Lowering<'_> {
    pub(super) fn add_objects<'o>(
        &mut self,
        own: &'o document::Layer,
        layer: &mut Layer,
        def: &mut LayerOutline,
        place: &Place,
    ) {
        let origin = self.grid.projection.origin + layer.offset;
        let layer_place = &Rc::new(place.clone());
        let mut shared = Shared {
            projection: Projection { origin, ..self.grid.projection },
            color: color(&own.color, place, self.problems).unwrap_or(GREY),
            place: layer_place,
            fields: FxHashMap::default(),
        };
        let identify = |(index, object): (usize, &'o Object)| {
            // Objects have had ids since Tiled 0.11.
            if object.id == 0 {
                return (entity_id(self.level_id, format_args!("{}.{index}", layer.id)), object);
            }
            let spot = ObjectSpot::new(object, layer_place);
            let suffix = self.twins.claim(object.id, spot, ObjectSpot::place, self.problems);
            (entity_id(self.level_id, object.id) + &suffix.unwrap_or_default(), object)
        };
        let mut objects: Vec<_> = own.objects.iter().enumerate().map(identify).collect();
        let orders = [("topdown", true), ("index", false)];
        layer.is_top_down =
            choice("draworder", own.draworder.as_deref(), &orders, place, self.problems);
        if layer.is_top_down {
            objects.sort_by(|(_, a), (_, b)| (a.y + 0.0).total_cmp(&(b.y + 0.0)));
        }
        layer.entities.reserve(objects.len());
        for (id, object) in objects {
            let lowered = self.entity(object, id, &mut shared, def);
            layer.entities.extend(self.problems.ok(lowered).flatten());
        }
    }

    /// `None` once the map is past its limit.
    fn entity<'o>(
        &mut self,
        own: &'o Object,
        id: String,
        layer: &mut Shared<'o>,
        def: &mut LayerOutline,
    ) -> Result<Option<Entity>, Diagnostic> {
        let layer_place = layer.place;
        let place = || ObjectSpot::new(own, layer_place).place();
        let template = self.library.template_of(own, self.file, layer.place, self.problems);
        let template = template.as_deref();
        if !own.template.is_empty() {
            self.lacks_template |= template.is_none();
            let input = Input::Template(self.file.sibling(&own.template));
            self.inputs.add(input, template.map(|template| template.fingerprint));
        }
        let object = Completed::new(own, template.map(|template| &template.object));
        if !self.fields.has_room_for(object.bytes(), layer.place, self.problems) {
            return Ok(None);
        }
        let tile = match (Gid(own.gid), template) {
            (gid, _) if gid.number() != 0 => {
                let tile = self.palette.tile(gid);
                if tile.is_none_or(FoundTile::is_lost) {
                    self.problems.extend(self.palette.explain(gid, &place()));
                }
                tile.map(|tile| (tile, gid))
            }
            (_, Some(template)) if Gid(template.object.gid).number() != 0 => {
                let tile = self.palette.template_tile(template, self.library, self.problems)?;
                tile.map(|tile| (tile, Gid(template.object.gid)))
            }
            _ => None,
        };

        let heritage = tile.and_then(|(tile, _)| {
            let tileset = &tile.tileset.loaded.content;
            tileset
                .heritage
                .get(&tile.id)
                .map(|(class, properties)| (class, Owner::new(properties, &tileset.file)))
        });
        let class =
            heritage.filter(|_| object.class.is_empty()).map_or(object.class, |(class, _)| class);
        let type_name = if class.is_empty() { UNCLASSED } else { class };
        let next = EntityDefId(self.entity_types.len() as u32);
        let definition = self.entity_types.get(type_name).copied();
        let definition = definition
            .unwrap_or_else(|| *self.entity_types.entry(type_name.into()).or_insert(next));
        let ancestry = Ancestry {
            definition,
            template: &own.template,
            tile: tile.map(|(tile, _)| tile.number()),
            is_unclassed: class.is_empty(),
            properties: &own.properties,
        };
        let fields = match layer.fields.entry(ancestry) {
            Entry::Occupied(known) => {
                let (fields, cost) = known.get();
                if !self.fields.has_room_for(*cost, layer_place, self.problems) {
                    return Ok(None);
                }
                fields.clone()
            }
            Entry::Vacant(vacant) => {
                let mut owners = vec![Owner::new(&[], self.file).of_class(class, Usage::Object)];
                owners.extend(heritage.map(|(_, owner)| owner));
                owners.extend(template.map(|template| template.owner()));
                owners.push(Owner::new(&own.properties, self.file));
                let (spent, mut found) = (self.fields.spent(), Problems::default());
                let fields: Arc<[_]> = self
                    .fields
                    .fields_of((type_name, Usage::Object), &owners, &place, &mut found)
                    .into();
                if found.is_empty() {
                    vacant.insert((fields.clone(), self.fields.spent() - spent));
                }
                self.problems.extend(found);
                fields
            }
        };
        let mut entity = Entity {
            label: object.name.to_owned(),
            rotation: object.rotation,
            opacity: object.opacity,
            visible: object.visible,
            color: self
                .library
                .types
                .class(class, Usage::Object)
                .and_then(|class| class.color)
                .unwrap_or(layer.color),
            fields,
            ..Entity::new(definition, id, layer.projection.point(object.position), object.size)
        };
        match tile {
            Some((tile, gid)) => {
                if !show_tile(&mut entity, tile, gid, self.grid) {
                    let message =
                        "its tile is turned by hexagonal flags, which an object cannot keep";
                    self.problems.push(
                        Diagnostic::warning(Code::IgnoredData, &place(), message)
                            .help("rotate the object instead"),
                    );
                }
                def.has_shapes |= tile.facts.collides;
            }
            None => give_shape(&mut entity, &object, layer.projection),
        }
        Ok(Some(entity))
    }
}

/// Returns whether the picture is as the editor draws it.
fn show_tile(entity: &mut Entity, tile: FoundTile, gid: Gid, grid: &Grid) -> bool {
    let (look, size) = (&tile.tileset.loaded.content.look, tile.size());
    let or_own = |stated: f32, own: f32| if stated == 0.0 { own } else { stated };
    let stated = Vec2::new(or_own(entity.size.x, size.x), or_own(entity.size.y, size.y));
    // A negative size mirrors the picture about the pivot.
    entity.scale = Vec2::new(stated.x.signum(), stated.y.signum());
    entity.size = stated * entity.scale;
    let is_isometric = matches!(grid.projection.slant, Slant::Isometric(_));
    let usual_pivot = Vec2::new(if is_isometric { 0.5 } else { 0.0 }, 1.0);
    entity.pivot = look.pivot.unwrap_or(usual_pivot);

    let style = look.style(size, Rect::at(Vec2::ZERO, entity.size), gid, grid.is_hexagonal);
    entity.art = Some(Art::Tile(tile.number()));
    entity.art_orientation = style.orientation;
    entity.frame_box = style.frame_box;
    entity.art_size = Some(style.rect.size());
    entity.art_offset = style.rect.min() + entity.pivot * (style.rect.size() - entity.size);
    style.rotation == 0.0
}

fn give_shape(entity: &mut Entity, object: &Completed, projection: Projection) {
    entity.shape = object.shape;
    if let Some(text) = object.text {
        let mut fields = entity.fields.to_vec();
        add_built_in(&mut fields, "text", "string", Value::String(text.text.clone()));
        add_built_in(&mut fields, "text_style", "class", text_style(text));
        entity.fields = fields.into();
    } else if matches!(object.shape, EntityShape::Polygon | EntityShape::Polyline) {
        entity.points = object.outline(projection);
    } else if projection.slant != Slant::None {
        // On a slanted screen, a box is a parallelogram.
        entity.points = object.outline(projection);
        if !entity.points.is_empty() {
            entity.shape = EntityShape::Polygon;
        }
    }
}

fn text_style(text: &Text) -> Value {
    let word = |name, written: &Option<String>, default: &str| {
        Field::new(name, "string", Value::String(written.as_deref().unwrap_or(default).into()))
    };
    let flag = |name, value| Field::new(name, "bool", Value::Bool(value));
    let color = parse_color(&text.color).unwrap_or(Color::new(0, 0, 0, 255));
    Value::Struct(vec![
        word("fontfamily", &text.fontfamily, "sans-serif"),
        Field::new("pixelsize", "int", Value::Int(text.pixelsize.unwrap_or(16).into())),
        Field::new("color", "color", Value::Color(color)),
        flag("wrap", text.wrap),
        flag("bold", text.bold),
        flag("italic", text.italic),
        flag("underline", text.underline),
        flag("strikeout", text.strikeout),
        flag("kerning", text.kerning.unwrap_or(true)),
        word("halign", &text.halign, "left"),
        word("valign", &text.valign, "top"),
    ])
}
