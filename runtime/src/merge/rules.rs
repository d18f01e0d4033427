//! What the values and the tiles of a layer become.

use std::hash::{Hash, Hasher};

use super::geometry::Fill;
use crate::format::bytes_of;
use crate::{CollisionKind, Vec2};

/// The part of a layer's rule that holds for all its cells.
#[derive(Clone, Default)]
pub struct LayerRule {
    /// A value takes each role that picks it.
    pub values: Vec<(ValuePick, Role)>,
    /// The values that are slopes in the editor. They stay slopes, whatever role they are given.
    pub editor_slopes: Vec<(u32, Fill)>,
    /// Whether a value or a tile that no list picks is solid.
    pub others_are_solid: bool,
    /// Whether a tile takes only its own cell, however large it is drawn.
    pub whole_tiles: bool,
    /// Whether any list can pick a tile.
    pub lists_tiles: bool,
    /// Whether every listed role that blocks is a plain solid.
    pub blocks_plainly: bool,
}

#[derive(Clone, Copy)]
pub enum ValuePick {
    Equal(u32),
    /// Any value with one of these bits.
    Bits(u32),
}

impl ValuePick {
    pub fn number(self) -> u32 {
        let (Self::Equal(number) | Self::Bits(number)) = self;
        number
    }
}

impl LayerRule {
    /// Whether a tile makes its cell solid by default, because no list picks it and it has no
    /// shapes.
    pub fn fills_with(&self, tile: &TileRule, has_grid: bool) -> bool {
        !tile.is_listed && tile.size.is_none() && self.others_are_solid && !has_grid
    }

    /// What a role fills of a cell that holds `value`. Separate cells are always square.
    pub fn fill_of(&self, role: &Role, value: u32) -> Fill {
        let slope = self.editor_slopes.iter().find(|(slope, _)| *slope == value);
        slope.filter(|_| !role.is_slope() && !role.separate).map_or(role.fill, |slope| slope.1)
    }

    /// The roles of cells that hold `value`, each with the value or the flag that picks it.
    pub fn roles_of_value(&self, value: u32) -> impl Iterator<Item = (u32, &Role)> {
        let listed = self.values.iter().filter_map(move |(pick, role)| match *pick {
            ValuePick::Equal(wanted) => (value == wanted).then_some((wanted, role)),
            ValuePick::Bits(bits) => (value & bits != 0).then_some((bits, role)),
        });
        let mut listed = listed.peekable();
        let is_other = value != 0 && self.others_are_solid && listed.peek().is_none();
        listed.chain(is_other.then_some((value, &SOLID)))
    }

    /// In a layer with a grid, the values say what is solid and tiles only make exceptions.
    pub fn heeds_tiles(&self, has_grid: bool) -> bool {
        !has_grid || self.lists_tiles
    }
}

/// What one tile becomes. The default is a tile that no list picks and that has no shapes.
#[derive(Clone, Default, PartialEq)]
pub struct TileRule {
    /// Whether a list picks it, so that its cells replace what else is there.
    pub is_listed: bool,
    /// The size of the picture that its shapes were drawn on, if any were.
    pub size: Option<Vec2>,
    pub shapes: Vec<TileShape>,
    /// Roles that take the cells under it.
    pub covers: Vec<Role>,
}

#[derive(Clone, PartialEq)]
pub struct TileShape {
    pub role: Role,
    pub points: Vec<Vec2>,
    /// Whether it is a polygon rather than an open line.
    pub closed: bool,
}

/// Roles of the same kind, name and separateness share a group.
#[derive(Clone, Debug, PartialEq)]
pub struct Role {
    pub kind: CollisionKind,
    /// For areas and separate cells.
    pub name: String,
    pub separate: bool,
    pub fill: Fill,
    /// A convex polygon in cell units, which takes the place of `fill` unless it is empty.
    pub polygon: Vec<Vec2>,
}

pub static SOLID: Role = Role::SOLID;

impl Hash for Role {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, &self.name, self.separate, self.fill, bytes_of(&self.polygon)).hash(state);
    }
}

impl Role {
    pub const SOLID: Self = Self {
        kind: CollisionKind::Solid,
        name: String::new(),
        separate: false,
        fill: Fill::Full,
        polygon: Vec::new(),
    };

    pub fn one_way() -> Self {
        Self { kind: CollisionKind::OneWay, ..Self::SOLID }
    }

    pub fn area(name: impl Into<String>) -> Self {
        Self { kind: CollisionKind::Area, name: name.into(), ..Self::SOLID }
    }

    pub fn slope(fill: Fill) -> Self {
        Self { fill, ..Self::SOLID }
    }

    /// The name of its group.
    pub fn group_name(&self) -> &str {
        match (&*self.name, self.kind) {
            ("", CollisionKind::Solid) => "solid",
            ("", CollisionKind::OneWay) => "one_way",
            (name, _) => name,
        }
    }

    /// Whether the two roles share a group.
    pub fn joins(&self, other: &Self) -> bool {
        // Most names are empty, and glibc's `memcmp` stalls on an empty string's dangling pointer.
        (self.kind, self.separate) == (other.kind, other.separate)
            && self.name.bytes().eq(other.name.bytes())
    }

    pub fn is_slope(&self) -> bool {
        self.fill != Fill::Full || self.has_polygon()
    }

    pub fn has_polygon(&self) -> bool {
        !self.polygon.is_empty()
    }

    pub fn shaped_like(&self, slope: &Self) -> Self {
        Self { fill: slope.fill, polygon: slope.polygon.clone(), ..self.clone() }
    }
}
