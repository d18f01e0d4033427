//! The six layers that every room has, and what collides in each.

use levelpack::merge::geometry::Fill;
use levelpack::{Color, LayerKind, TilesetId, Vec2};

use super::objects::ObjectTypes;
use super::{TILE, autotile};
use crate::model::rules::Material;
use crate::model::{
    CollisionRule, Definitions, GridValue, Layer, LayerDef, LayerDefId, Role, Selector, Tileset,
};

// The editor's numbers.
pub(super) const FOREGROUND: i32 = 0;
pub(super) const BACKGROUND: i32 = 1;
pub(super) const TRIGGERS: i32 = 3;
pub(super) const FOREGROUND_DECALS: i32 = 4;
pub(super) const BACKGROUND_DECALS: i32 = 5;

/// By the editor's number: the name, what it holds, and its place from the back.
const LAYERS: [(&str, LayerKind, u32); 6] = [
    ("ForegroundTiles", LayerKind::Grid, 2),
    ("BackgroundTiles", LayerKind::Tiles, 0),
    ("Entities", LayerKind::Entities, 3),
    ("Triggers", LayerKind::Entities, 4),
    ("ForegroundDecals", LayerKind::Entities, 5),
    ("BackgroundDecals", LayerKind::Entities, 1),
];

/// Where the room's own layers start in the order that rooms share, between the stylegrounds
/// behind them and those in front.
const FIRST_ORDER: u32 = super::limits::STYLEGROUNDS.most as u32;
pub(super) const FIRST_ORDER_IN_FRONT: u32 = FIRST_ORDER + LAYERS.len() as u32;

/// How the editor's canvas tells the background from a foreground of the same colour.
const FLAT_BACKGROUND_OPACITY: f32 = 0.62;

const LADDER: u32 = 6;
const FLOOR: u32 = 7;
/// From here on, each value is a block of one material. Only edits put these in a cell.
const FIRST_MATERIAL: u32 = 8;
const SOLID_COLOR: Color = Color::new(0x80, 0x80, 0x80, 255);

/// What the foreground's grid holds for a cell.
pub(super) fn grid_value(material: &str, shape: u8) -> u32 {
    match material {
        "traversal-ladder" => LADDER,
        "traversal-floor" => FLOOR,
        _ => u32::from(shape) + 1,
    }
}

pub(super) struct Layers {
    ids: [LayerDefId; 6],
    has_catalog: bool,
}

impl Layers {
    pub(super) fn define(definitions: &mut Definitions, has_catalog: bool) -> Self {
        let ids = std::array::from_fn(|number| {
            let (name, kind, _) = LAYERS[number];
            let (uid, cell_size) = (number as i32, Vec2::ONE * TILE);
            let def = LayerDef { name: name.into(), uid, kind, cell_size, ..LayerDef::default() };
            definitions.add_layer(match kind {
                LayerKind::Grid => with_terrain_values(def),
                LayerKind::Entities => {
                    LayerDef { collision: Some(CollisionRule::default()), ..def }
                }
                _ => def,
            })
        });
        Self { ids, has_catalog }
    }

    /// Lets edits paint both layers of tiles. The tilesets so far must be those of the materials.
    pub(super) fn add_materials(&self, definitions: &mut Definitions) {
        for number in [FOREGROUND, BACKGROUND] {
            let def = &mut definitions.layers[self.ids[number as usize].0 as usize];
            let mut materials = Vec::new();
            for (Tileset { name, .. }, id) in definitions.tilesets.iter().zip(0..) {
                let own_value = Some(grid_value(name, 0)).filter(|&value| value >= LADDER);
                let value = own_value.unwrap_or(FIRST_MATERIAL + id);
                materials.push(Material {
                    tileset: TilesetId(id),
                    value,
                    is_special: own_value.is_some(),
                });
                if own_value.is_none() {
                    def.values.push(GridValue {
                        value,
                        name: format!("block_of_{name}"),
                        color: SOLID_COLOR,
                    });
                    def.collision
                        .iter_mut()
                        .for_each(|rule| rule.roles.push((Selector::Value(value), Role::SOLID)));
                }
            }
            def.rules = Some(autotile::rules(materials));
        }
    }

    /// A portal is an area on whichever layer it is.
    pub(super) fn make_portals_areas(&self, definitions: &mut Definitions, types: &ObjectTypes) {
        let portal = Selector::Name(definitions.entity(types.portal()).name.clone());
        for id in &self.ids[2..] {
            let rule = definitions.layers[id.0 as usize].collision.get_or_insert_default();
            rule.roles.push((portal.clone(), Role::area("portal")));
        }
    }

    /// A room's layers, by the editor's number.
    pub(super) fn empty(&self, cells: [u32; 2]) -> [Layer; 6] {
        std::array::from_fn(|number| {
            let (name, _, depth) = LAYERS[number];
            let is_faint = number == BACKGROUND as usize && !self.has_catalog;
            Layer {
                id: name.into(),
                order: Some(FIRST_ORDER + depth),
                opacity: if is_faint { FLAT_BACKGROUND_OPACITY } else { 1.0 },
                ..Layer::new(self.ids[number], Vec2::ZERO, Vec2::ONE * TILE, cells)
            }
        })
    }
}

fn with_terrain_values(mut def: LayerDef) -> LayerDef {
    let solid = SOLID_COLOR;
    let values = [
        (1, "block", solid, Role::SOLID),
        (2, "slope_bottom_left", solid, Role::slope(Fill::BottomLeft)),
        (3, "slope_bottom_right", solid, Role::slope(Fill::BottomRight)),
        (4, "slope_top_left", solid, Role::slope(Fill::TopLeft)),
        (5, "slope_top_right", solid, Role::slope(Fill::TopRight)),
        (LADDER, "ladder", Color::new(0xc0, 0x90, 0x40, 255), Role::area("ladder")),
        (FLOOR, "floor", Color::new(0x50, 0xa0, 0xd0, 255), Role::one_way()),
    ];
    let rule = def.collision.insert(CollisionRule::default());
    for (value, name, color, role) in values {
        def.values.push(GridValue { value, name: name.into(), color });
        rule.roles.push((Selector::Value(value), role));
    }
    def
}
