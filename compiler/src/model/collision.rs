//! What collides, and how.

use levelpack::merge::geometry::Fill;
use levelpack::merge::{LayerRule, TileRule, TileShape, ValuePick};
pub(crate) use levelpack::merge::{Role, SOLID};
use levelpack::{Body, CollisionKind, EntityShape, Rect, Vec2};
use serde::Serialize;

use super::{Definitions, Field, Marks, Selector, TileNumber, rotation_axes};
use crate::hash;

/// What the cells, tiles or entities of a layer become. Stated by the editor or by the settings.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct CollisionRule {
    /// Everything takes each role that selects it.
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) roles: Vec<(Selector, Role)>,
    /// Whether whatever is not empty, and has no role, is solid.
    pub(crate) others_are_solid: bool,
    /// Whether shapes drawn in the editor count when nothing else gives their owner a role.
    pub(crate) keeps_editor_shapes: bool,
    /// Whether shapes that are drawn on the layer itself count.
    pub(crate) keeps_layer_shapes: bool,
    /// The values that are slopes in the editor. They stay slopes, whatever role they are given.
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) editor_slopes: Vec<(u32, Fill)>,
    /// Whether a tile fills its cell even if it has shapes of its own.
    pub(crate) whole_tiles: bool,
    /// Whether it also holds for those layers of its name that have parallax.
    pub(crate) with_parallax: bool,
    /// Whether the settings have chosen what collides.
    pub(crate) is_chosen: bool,
    /// The listed names and properties that no definition has. Some object must match each one, or
    /// the settings are wrong.
    pub(crate) sought: Vec<String>,
    #[serde(with = "super::as_bytes")]
    pub(crate) body: Body,
}

/// Collides with the editor's shapes and nothing else.
impl Default for CollisionRule {
    fn default() -> Self {
        Self {
            roles: Vec::new(),
            others_are_solid: false,
            keeps_editor_shapes: true,
            keeps_layer_shapes: true,
            editor_slopes: Vec::new(),
            whole_tiles: false,
            with_parallax: true,
            is_chosen: false,
            sought: Vec::new(),
            body: Body { layer: 1, mask: u64::MAX, friction: 0.5, restitution: 0.0 },
        }
    }
}

impl CollisionRule {
    /// The part of the rule that holds for all the cells of a layer.
    pub(crate) fn of_cells(&self) -> LayerRule {
        let values = self.roles.iter().filter_map(|(selector, role)| match *selector {
            Selector::Value(value) => Some((ValuePick::Equal(value), role.clone())),
            Selector::Bits(bits) => Some((ValuePick::Bits(bits), role.clone())),
            _ => None,
        });
        let values: Vec<_> = values.collect();
        let is_plain = |role: &Role| role.kind == CollisionKind::Area || *role == SOLID;
        LayerRule {
            lists_tiles: values.len() < self.roles.len(),
            blocks_plainly: self.roles.iter().all(|(_, role)| is_plain(role)),
            values,
            editor_slopes: self.editor_slopes.clone(),
            others_are_solid: self.others_are_solid,
            whole_tiles: self.whole_tiles,
        }
    }

    /// The shapes that were drawn on a tile, unless the settings put them aside.
    pub(crate) fn own_shapes<'a>(
        &self,
        number: TileNumber,
        definitions: &'a Definitions,
    ) -> &'a [Collider] {
        let info = definitions.tile_info(number).filter(|_| !self.whole_tiles);
        info.map_or(&[], |info| &info.colliders)
    }

    /// What a tile becomes when it is placed in a cell.
    pub(crate) fn of_tile(&self, number: TileNumber, definitions: &Definitions) -> TileRule {
        let own = self.own_shapes(number, definitions);
        if own.is_empty() && self.roles.is_empty() {
            return TileRule::default();
        }
        let listed = self.roles_of(&Marks::of_tile(number, definitions));
        let is_listed = !listed.is_empty();
        // A separate shape is a cell, so that a game can tell which tile to break.
        let takes_cells = |role: &Role| own.is_empty() || role.is_slope() || role.separate;
        let (covers, of_shapes): (Vec<_>, Vec<_>) = listed.into_iter().partition(takes_cells);
        let shapes = own.iter().flat_map(|collider| {
            let roles = match self.roles_of(&collider.marks()) {
                picked if !picked.is_empty() => picked,
                _ if is_listed => of_shapes.clone(),
                _ => Vec::from_iter(self.keeps_editor_shapes.then(|| collider.role.clone())),
            };
            let Collider { points, closed, .. } = collider;
            roles.into_iter().map(|role| TileShape {
                role,
                points: points.clone(),
                closed: *closed,
            })
        });
        let size = (!own.is_empty()).then(|| definitions.picture_size(number));
        TileRule { is_listed, size, shapes: shapes.collect(), covers }
    }

    /// The roles that the lists give to a tile, a shape or an entity: each area that picks it, and
    /// at most one role that blocks.
    pub(crate) fn roles_of(&self, marks: &Marks) -> Vec<Role> {
        let picked = self.roles.iter().filter(|(selector, _)| marks.match_with(selector));
        let (areas, blocking): (Vec<_>, Vec<_>) =
            picked.map(|(_, role)| role).partition(|role| role.kind == CollisionKind::Area);
        // A separate role wins over a one-way role, and that over a plain solid. The winner takes
        // the shape of any slope.
        let strongest = blocking.iter().max_by_key(|role| (role.separate, role.kind));
        let strongest = strongest.map(|&role| match blocking.iter().rfind(|own| own.is_slope()) {
            Some(slope) if !role.separate => role.shaped_like(slope),
            _ => role.clone(),
        });
        strongest.into_iter().chain(areas.into_iter().cloned()).collect()
    }
}

/// A shape drawn in the editor.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Collider {
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) role: Role,
    /// In either winding. The polygon may be concave.
    #[serde(serialize_with = "hash::plain_list")]
    pub(crate) points: Vec<Vec2>,
    /// Whether it is a polygon rather than an open line.
    pub(crate) closed: bool,
    /// Its class and its name, where it has them.
    pub(crate) names: Vec<String>,
    pub(crate) fields: Vec<Field>,
}

impl Collider {
    pub(crate) fn new(role: Role, points: Vec<Vec2>, closed: bool) -> Self {
        Self { role, points, closed, names: Vec::new(), fields: Vec::new() }
    }

    pub(crate) fn marks(&self) -> Marks<'_> {
        Marks {
            names: self.names.iter().map(|name| &**name).collect(),
            fields: &self.fields,
            tile: None,
        }
    }
}

/// The points around the capsule, or else the ellipse, that fills a rectangle.
pub(crate) fn round_outline(shape: EntityShape, rect: Rect) -> Vec<Vec2> {
    const CIRCLE_SIDES: u16 = 16;
    let radii = match shape {
        EntityShape::Capsule => Vec2::ONE * (rect.width.min(rect.height) * 0.5),
        _ => rect.size() * 0.5,
    };
    let centers = Rect::at(rect.min() + radii, rect.size() - radii * 2.0).corners();
    let mut points = Vec::new();
    for (quarter, center) in (0..).zip(centers) {
        for step in 0..=CIRCLE_SIDES / 4 {
            let degrees = 180.0
                + f32::from(quarter * CIRCLE_SIDES / 4 + step) * 360.0 / f32::from(CIRCLE_SIDES);
            points.push(center + rotation_axes(degrees, Vec2::ONE)[0] * radii);
        }
    }
    points.dedup();
    points.pop_if(|last| *last == centers[0] - Vec2::new(radii.x, 0.0));
    points
}
