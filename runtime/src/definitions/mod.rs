//! What all levels share: tilesets, and the definitions of layers, entities and enums.

/// Declares the view of a definition, which has a name and the editor's number.
macro_rules! definition {
    ($(#[$meta:meta])* $view:ident($stored:ty)) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        pub struct $view<'a> {
            pub(super) tables: &'a super::DefinitionTables<'a>,
            pub(super) stored: &'a $stored,
        }

        impl<'a> $view<'a> {
            /// The name in the editor.
            pub fn name(self) -> &'a str {
                self.tables.pool.text(self.stored.name)
            }

            /// The editor's own number for it, or 0 if the editor has none.
            pub fn uid(self) -> i32 {
                self.stored.uid
            }
        }

        debug_as!($view, name);
    };
}

mod class;
mod clip;
mod entity;
mod enums;
mod layer;
mod sheet;
mod sprite;
mod tileset;

pub use class::{ClassDef, ClassSection, ClassUse, StoredClass};
pub use clip::{Clip, ClipName, StoredClip};
pub use entity::{
    EntityDef, EntityRule, FieldDef, Make, Marker, MarkerShape, StoredEntityDef, StoredFieldDef,
    TileFit,
};
pub use enums::{EnumDef, EnumValue, StoredEnum, StoredEnumValue};
pub use layer::{GridValue, LayerDef, StoredGridValue, StoredLayerDef};
pub use sheet::{
    Frame, SheetSection, Slice, SpriteSheet, StoredSheet, StoredSheetFrame, StoredSlice,
};
pub use sprite::{
    Animation, AtlasSection, NamedRect, PictureKind, Piece, Sprite, StoredAnimation, StoredFrame,
    StoredPiece, TileRect,
};
pub use tileset::{StoredTileData, StoredTileset, TileData, Tileset, TilesetId, TilesetSection};

use crate::bytes::impl_view;
use crate::field::Pool;
use crate::format::{Reader, Span, find_sorted, row};
use crate::pack::Tables;

plain! {
    pub struct StoredSchema {
        pub level_fields: Span,
    }
}

section! {
    b"DEFS" => pub struct SchemaSection {
        schema: [StoredSchema],
        layers: [StoredLayerDef],
        layers_by_name: [u32],
        grid_values: [StoredGridValue],
        entities: [StoredEntityDef],
        entities_by_name: [u32],
        fields: [StoredFieldDef],
        enums: [StoredEnum],
        enums_by_name: [u32],
        enum_values: [StoredEnumValue],
    }
}

#[derive(Clone, Copy)]
pub(crate) struct DefinitionTables<'a> {
    /// Compressed levels refer to it. It also has the sections that only edits read, which are checked
    /// when they are needed.
    pub(crate) segment: &'a [u8],
    pub(crate) pool: Pool<'a>,
    pub(crate) classes: ClassSection<'a>,
    pub(crate) sheets: SheetSection<'a>,
    pub(crate) schema: SchemaSection<'a>,
    pub(crate) art: TilesetSection<'a>,
    pub(crate) atlas: AtlasSection<'a>,
}
impl_view!(DefinitionTables);

impl Tables for DefinitionTables<'static> {
    #[inline(never)]
    fn read<'a>(reader: &mut Reader<'a>) -> Option<DefinitionTables<'a>> {
        Some(DefinitionTables {
            segment: reader.segment,
            pool: Pool::read(reader),
            classes: reader.section(),
            sheets: reader.section(),
            schema: reader.section(),
            art: reader.section(),
            atlas: reader.section(),
        })
    }
}

/// What all the levels of a pack share.
#[derive(Clone, Copy)]
pub struct Definitions<'a>(pub(crate) &'a DefinitionTables<'a>);

/// Adds the list of one kind of definition, and the lookups by row and by name.
macro_rules! lookups {
    ($($noun:literal $view:ident: $all:ident $named:ident $at:ident in $section:ident.$table:ident by $order:ident;)*) => {
        impl<'a> Definitions<'a> {$(
            #[doc = concat!("Every ", $noun, ", in the editor's order.")]
            pub fn $all(self) -> impl ExactSizeIterator<Item = $view<'a>> + Clone {
                self.0.$section.$table.iter().map(move |stored| $view { tables: self.0, stored })
            }

            #[doc = concat!("The ", $noun, " with this name.")]
            pub fn $named(self, name: &str) -> Option<$view<'a>> {
                let section = &self.0.$section;
                let pool = &self.0.pool;
                self.$at(find_sorted(section.$table, section.$order, name, |row| pool.text(row.name))?)
            }

            pub(crate) fn $at(self, number: u32) -> Option<$view<'a>> {
                row(self.0.$section.$table, number).map(|stored| $view { tables: self.0, stored })
            }
        )*}
    };
}

lookups! {
    "tileset" Tileset: tilesets tileset tileset_at in art.tilesets by tilesets_by_name;
    "layer definition" LayerDef: layers layer layer_at in schema.layers by layers_by_name;
    "entity definition" EntityDef: entities entity entity_at in schema.entities by entities_by_name;
    "enum" EnumDef: enums enumeration enum_at in schema.enums by enums_by_name;
}

impl<'a> Definitions<'a> {
    /// The tileset that a [`TileRect`] names.
    pub fn tileset_by_id(self, id: TilesetId) -> Option<Tileset<'a>> {
        self.tileset_at(id.0)
    }

    /// The fields that every level has.
    pub fn level_fields(self) -> impl ExactSizeIterator<Item = FieldDef<'a>> + Clone {
        self.0.field_defs(self.0.schema.schema.first().copied().unwrap_or_default().level_fields)
    }

    /// The row of the entity definition with this name.
    pub(crate) fn entity_row(self, name: &str) -> Option<u32> {
        let schema = &self.0.schema;
        find_sorted(schema.entities, schema.entities_by_name, name, |row| {
            self.0.pool.text(row.name)
        })
    }
}
