//! What collides, and how.

use levelpack::{Body, CollisionKind, EntityShape, Rect, Vec2};
use serde::Serialize;

use super::{Field, Marks, Selector, rotation_axes};
use crate::geometry::Fill;
use crate::hash;

/// What the cells, tiles or entities of a layer become. Stated by the editor or by the settings.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct CollisionRule {
    /// Everything takes each role that selects it.
    pub(crate) roles: Vec<(Selector, Role)>,
    /// Whether whatever is not empty, and has no role, is solid.
    pub(crate) others_are_solid: bool,
    /// Whether shapes drawn in the editor count when nothing else gives their owner a role.
    pub(crate) keeps_editor_shapes: bool,
    /// Whether shapes that are drawn on the layer itself count.
    pub(crate) keeps_layer_shapes: bool,
    /// The values that are slopes in the editor. They stay slopes, whatever role they are given.
    pub(crate) editor_slopes: Vec<(u32, Fill)>,
    /// Whether a tile fills its cell even if it has shapes of its own.
    pub(crate) whole_tiles: bool,
    /// Whether it also holds for those layers of its name that have parallax.
    pub(crate) with_parallax: bool,
    /// Whether the settings have chosen what collides.
    pub(crate) is_chosen: bool,
    /// Listed names and properties that no definition has, so that some object must.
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
    /// What a role fills of a cell that holds `value`. Separate cells are always square.
    pub(crate) fn fill_of(&self, role: &Role, value: u32) -> Fill {
        let slope = self.editor_slopes.iter().find(|(slope, _)| *slope == value);
        slope.filter(|_| !role.is_slope() && !role.separate).map_or(role.fill, |slope| slope.1)
    }

    /// The roles of cells that hold `value`, each with the value or the flag that selects it.
    pub(crate) fn roles_of_value(&self, value: u32) -> impl Iterator<Item = (u32, &Role)> {
        let listed = self.roles.iter().filter_map(move |(selector, role)| match *selector {
            Selector::Value(wanted) => (value == wanted).then_some((wanted, role)),
            Selector::Bits(bits) => (value & bits != 0).then_some((bits, role)),
            _ => None,
        });
        let mut listed = listed.peekable();
        let is_other = value != 0 && self.others_are_solid && listed.peek().is_none();
        listed.chain(is_other.then_some((value, &SOLID)))
    }

    /// The roles that the lists give to a tile, a shape or an entity: each area that picks it, and
    /// at most one role that blocks.
    pub(crate) fn roles_of(&self, marks: &Marks) -> Vec<Role> {
        let picked = self.roles.iter().filter(|(selector, _)| marks.match_with(selector));
        let (areas, blocking): (Vec<_>, Vec<_>) =
            picked.map(|(_, role)| role).partition(|role| role.kind == CollisionKind::Area);
        // The role that says more wins, and takes the shape of any slope.
        let strongest = blocking.iter().max_by_key(|role| (role.separate, role.kind));
        let strongest = strongest.map(|&role| match blocking.iter().rfind(|own| own.is_slope()) {
            Some(slope) if !role.separate => role.shaped_like(slope),
            _ => role.clone(),
        });
        strongest.into_iter().chain(areas.into_iter().cloned()).collect()
    }
}

/// Roles of the same kind, name and separateness share a group.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Role {
    #[serde(serialize_with = "hash::hashed")]
    pub(crate) kind: CollisionKind,
    /// For areas and separate cells.
    pub(crate) name: String,
    pub(crate) separate: bool,
    pub(crate) fill: Fill,
    /// A convex polygon in cell units, which takes the place of `fill` unless it is empty.
    #[serde(serialize_with = "hash::plain_list")]
    pub(crate) polygon: Vec<Vec2>,
}

pub(crate) static SOLID: Role = Role::SOLID;

impl Role {
    pub(crate) const SOLID: Self = Self {
        kind: CollisionKind::Solid,
        name: String::new(),
        separate: false,
        fill: Fill::Full,
        polygon: Vec::new(),
    };

    pub(crate) fn one_way() -> Self {
        Self { kind: CollisionKind::OneWay, ..Self::SOLID }
    }

    pub(crate) fn area(name: impl Into<String>) -> Self {
        Self { kind: CollisionKind::Area, name: name.into(), ..Self::SOLID }
    }

    pub(crate) fn slope(fill: Fill) -> Self {
        Self { fill, ..Self::SOLID }
    }

    pub(crate) fn is_slope(&self) -> bool {
        self.fill != Fill::Full || self.has_polygon()
    }

    pub(crate) fn has_polygon(&self) -> bool {
        !self.polygon.is_empty()
    }

    pub(crate) fn shaped_like(&self, slope: &Self) -> Self {
        Self { fill: slope.fill, polygon: slope.polygon.clone(), ..self.clone() }
    }
}

/// A shape drawn in the editor.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Collider {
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
