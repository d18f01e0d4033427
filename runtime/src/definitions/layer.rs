//! Layer definitions and the values of their grids.

use crate::format::{Span, Text};
use crate::{CollisionKind, Color, LayerKind, Vec2};

plain! {
    pub struct StoredLayerDef {
        pub name: Text,
        pub uid: i32,
        pub kind: u32,
        pub cell_size: Vec2,
        pub parallax_factor: Vec2,
        pub parallax_scales: u32,
        pub values: Span,
        /// How the values that are not listed collide: a `CollisionKind` plus one, or 0 if they do
        /// not.
        pub other_collision: u32,
        /// Whether a cell holds the bitwise or of several values.
        pub values_are_flags: u32,
    }

    pub struct StoredGridValue {
        pub value: u32,
        pub name: Text,
        pub color: Color,
        /// A kind plus one, or 0.
        pub collision: u32,
    }
}

definition! {
    /// What the layers of one name have in common.
    LayerDef(StoredLayerDef)
}

/// A value that the cells of a grid can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GridValue<'a> {
    /// The number in the cells.
    pub value: u32,
    /// Its name in the editor.
    pub name: Option<&'a str>,
    /// The colour that the editor shows it in.
    pub color: Color,
}

impl<'a> LayerDef<'a> {
    /// What its layers hold.
    pub fn kind(self) -> LayerKind {
        LayerKind::from_code(self.stored.kind)
    }

    /// The size of a cell.
    pub fn cell_size(self) -> Vec2 {
        self.stored.cell_size
    }

    /// How much of the camera's movement its layers follow: 0 is none.
    pub fn parallax_factor(self) -> Vec2 {
        self.stored.parallax_factor
    }

    /// Whether parallax also scales its layers.
    pub fn parallax_scales(self) -> bool {
        self.stored.parallax_scales != 0
    }

    /// The values that its grids can hold, in the editor's order.
    pub fn values(self) -> impl ExactSizeIterator<Item = GridValue<'a>> + Clone {
        self.stored_values().iter().map(move |stored| GridValue {
            value: stored.value,
            name: self.tables.pool.strings.non_empty(stored.name),
            color: stored.color,
        })
    }

    /// The value with this name.
    pub fn value_named(self, name: &str) -> Option<GridValue<'a>> {
        self.values().find(|value| value.name == Some(name))
    }

    /// What cells that hold `value` collide as, if anything. Where values are flags, solid
    /// wins over an area.
    pub fn collision_kind(self, value: u32) -> Option<CollisionKind> {
        let listed =
            self.stored_values().iter().filter(|stored| match self.stored.values_are_flags {
                0 => stored.value == value,
                _ => stored.value & value != 0 && stored.collision != 0,
            });
        let listed = listed.min_by_key(|stored| stored.collision);
        let other = if value == 0 { 0 } else { self.stored.other_collision };
        listed.map_or(other, |stored| stored.collision).checked_sub(1).map(CollisionKind::from_code)
    }

    fn stored_values(self) -> &'a [StoredGridValue] {
        self.stored.values.of(self.tables.schema.grid_values)
    }
}

impl<'a> super::DefinitionTables<'a> {
    pub(crate) fn layer_name(&self, number: u32) -> &'a str {
        crate::format::row(self.schema.layers, number)
            .map_or("", |layer| self.pool.text(layer.name))
    }
}
