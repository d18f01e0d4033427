//! Entity definitions: their fields, how they are drawn, and what they become in a scene.

use super::DefinitionTables;
use crate::format::{Span, Text};
use crate::{Color, TileRect, Vec2};

coded! {
    /// How an entity's tile fills its rectangle.
    pub enum TileFit {
        /// Scaled to the rectangle.
        Stretch = 0,
        /// Scaled evenly to fit inside, at the pivot.
        FitInside = 1,
        /// Scaled evenly to cover it, and cropped around the pivot.
        Cover = 2,
        /// Unscaled, and cropped around the pivot.
        FullSizeCropped = 3,
        /// Unscaled, at the pivot.
        FullSizeUncropped = 4,
        /// Repeated from the top-left corner.
        Repeat = 5,
        /// Corners unscaled, with the edges and the middle repeated.
        NineSlice = 6,
    }

    /// The shape with which the editor marks an entity.
    pub enum MarkerShape {
        /// Its rectangle.
        Rectangle = 0,
        /// The ellipse inside its rectangle.
        Ellipse = 1,
        /// Both diagonals of its rectangle.
        Cross = 2,
        /// Its tile.
        Tile = 3,
    }

    /// What the settings say that entities of a type become in a scene.
    pub enum Make {
        /// The component, if the rule names one. Otherwise the game's spawner makes the entity, and
        /// with no spawner it is a rectangle.
        Auto = 0,
        /// The component.
        Component = 1,
        /// What the game registered.
        Code = 2,
        /// The rectangle and its tile.
        Rectangle = 3,
        /// Nothing.
        Skip = 4,
    }
}

plain! {
    pub struct StoredEntityDef {
        pub name: Text,
        pub uid: i32,
        pub size: Vec2,
        pub pivot: Vec2,
        pub color: Color,
        pub tags: Span,
        pub fields: Span,
        pub tile: TileRect,
        pub tile_fit: u32,
        pub tile_opacity: f32,
        pub nine_slice: [u16; 4],
        pub marker: u32,
        pub hollow: u32,
        pub fill_opacity: f32,
        pub line_opacity: f32,
        pub make: u32,
        pub component: Text,
        pub script: Text,
        pub no_script: u32,
    }

    pub struct StoredFieldDef {
        pub name: Text,
        pub type_name: Text,
        pub nullable: u32,
        pub is_ever_null: u32,
    }
}

/// How the editor marks an entity, for tools to draw in [`Entity::color`](crate::Entity::color).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The shape.
    pub shape: MarkerShape,
    /// Whether it has no fill.
    pub hollow: bool,
    /// The opacity of the fill.
    pub fill_opacity: f32,
    /// The opacity of the outline.
    pub line_opacity: f32,
}

/// An entity type's table in levelpack.toml.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EntityRule<'a> {
    /// What its entities become.
    pub make: Make,
    /// A component file, relative to the project's folder.
    pub component: Option<&'a str>,
    /// The script to attach.
    pub script: Option<&'a str>,
    /// Attach no script, not even the one named like the entity.
    pub no_script: bool,
}

/// A field that every entity of a type, every level, or everything of a class has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldDef<'a> {
    /// The name in the editor.
    pub name: &'a str,
    /// The editor's name for the type.
    pub type_name: &'a str,
    /// The type that a list's items have in this pack, if the editor declares none. It is `any` if
    /// the items differ, and `None` if there are no items.
    pub item_type: Option<&'a str>,
    /// Whether the editor allows null.
    pub nullable: bool,
    /// Whether the field, or an element of it, is null anywhere in the pack. Editors save nulls
    /// even where they do not allow them.
    pub is_ever_null: bool,
}

impl<'a> DefinitionTables<'a> {
    pub(super) fn field_defs(
        &'a self,
        span: Span,
    ) -> impl ExactSizeIterator<Item = FieldDef<'a>> + Clone {
        let item_types = span.of(self.classes.item_types);
        span.of(self.schema.fields).iter().enumerate().map(|(place, stored)| FieldDef {
            item_type: item_types.get(place).and_then(|&text| self.pool.strings.non_empty(text)),
            name: self.pool.text(stored.name),
            type_name: self.pool.text(stored.type_name),
            nullable: stored.nullable != 0,
            is_ever_null: stored.is_ever_null != 0,
        })
    }
}

definition! {
    /// A type of entity.
    EntityDef(StoredEntityDef)
}

impl<'a> EntityDef<'a> {
    /// The size of a new entity.
    pub fn size(self) -> Vec2 {
        self.stored.size
    }

    /// The pivot, as a fraction of the size.
    pub fn pivot(self) -> Vec2 {
        self.stored.pivot
    }

    /// The colour in the editor.
    pub fn color(self) -> Color {
        self.stored.color
    }

    /// The tags.
    pub fn tags(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.tables.pool.texts(self.stored.tags)
    }

    /// The fields that its entities have.
    pub fn fields(self) -> impl ExactSizeIterator<Item = FieldDef<'a>> + Clone {
        self.tables.field_defs(self.stored.fields)
    }

    /// Its own tile. An entity may show another, taken from a field.
    pub fn tile(self) -> Option<TileRect> {
        self.stored.tile.if_any()
    }

    /// How the tile fills an entity's rectangle.
    pub fn tile_fit(self) -> TileFit {
        TileFit::from_code(self.stored.tile_fit)
    }

    /// The tile's opacity.
    pub fn tile_opacity(self) -> f32 {
        self.stored.tile_opacity
    }

    /// The borders for [`TileFit::NineSlice`]: top, right, bottom and left.
    pub fn nine_slice(self) -> [u16; 4] {
        self.stored.nine_slice
    }

    /// How the editor marks its entities.
    pub fn marker(self) -> Marker {
        let &StoredEntityDef { marker, hollow, fill_opacity, line_opacity, .. } = self.stored;
        let shape = MarkerShape::from_code(marker);
        Marker { shape, hollow: hollow != 0, fill_opacity, line_opacity }
    }

    /// What the settings say about it.
    pub fn rule(self) -> EntityRule<'a> {
        let strings = self.tables.pool.strings;
        EntityRule {
            make: Make::from_code(self.stored.make),
            component: strings.non_empty(self.stored.component),
            script: strings.non_empty(self.stored.script),
            no_script: self.stored.no_script != 0,
        }
    }
}
