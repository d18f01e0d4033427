//! An open level.

mod entity;
mod grid;
mod lattice;
mod layer;
mod tile;

pub use entity::{
    Entity, EntitySection, EntityShape, Instance, InstanceSection, QuadRun, StoredEntity,
};
pub use grid::Grid;
#[cfg(feature = "std")]
pub use grid::write_grid;
pub(crate) use lattice::ScreenRows;
pub use lattice::{Arrangement, Lattice};
pub use layer::{Layer, LayerKind, Parallax, StoredLayer};
pub use tile::{DisplacedTile, Tile};

use crate::bytes::{Held, impl_view};
use crate::collision::CollisionTables;
use crate::definitions::DefinitionTables;
use crate::field::Pool;
use crate::format::{
    DrawSection, FeetSection, Reader, Span, SpriteSection, Text, TileSection, equal_range,
    find_sorted, row,
};
use crate::pack::Tables;
use crate::{Camera, Collision, Color, Definitions, Draw, Fields, Id, Rect, TextureId, Vec2};

plain! {
    pub struct StoredLevel {
        pub id: Id,
        pub world: Id,
        pub name: Text,
        pub id_text: Text,
        pub rect: Rect,
        pub uid: i32,
        pub depth: i32,
        pub color: Color,
        /// How many of the layers are the background.
        pub background_layers: u32,
        pub fields: Span,
    }
}

section! {
    b"LEVL" => pub struct LevelSection {
        level: [StoredLevel],
        layers: [StoredLayer],
        layers_by_name: [u32],
        grids: [u8],
        /// Only in format 1. Sorted by quad.
        displaced_tiles: [DisplacedTile],
        /// Only in format 1.
        textures: [TextureId],
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LevelTables<'a> {
    pub(crate) stored: &'a StoredLevel,
    /// For the sections that only edits read, which are checked when they are needed.
    #[cfg(feature = "edit")]
    pub(crate) segment: &'a [u8],
    pub(crate) pool: Pool<'a>,
    pub(crate) section: LevelSection<'a>,
    pub(crate) entities: EntitySection<'a>,
    pub(crate) instances: InstanceSection<'a>,
    pub(crate) tiles: TileSection<'a>,
    pub(crate) draw: DrawSection<'a>,
    pub(crate) sprites: SpriteSection<'a>,
    pub(crate) feet: FeetSection<'a>,
    pub(crate) collision: CollisionTables<'a>,
}
impl_view!(LevelTables);

/// More than the compiler writes. Putting layers in order takes time that grows with their square.
const MOST_LAYERS: usize = 2048;

impl Tables for LevelTables<'static> {
    #[inline(never)]
    fn read<'a>(reader: &mut Reader<'a>) -> Option<LevelTables<'a>> {
        static BLANK: StoredLevel = crate::format::zeroed();
        let mut tables = LevelTables {
            stored: &BLANK,
            #[cfg(feature = "edit")]
            segment: reader.segment,
            pool: Pool::read(reader),
            section: reader.section(),
            entities: reader.section(),
            instances: reader.section(),
            tiles: reader.section(),
            draw: reader.section(),
            sprites: reader.section(),
            feet: reader.section(),
            collision: CollisionTables::read(reader),
        };
        tables.stored = tables.section.level.first()?;
        tables.collision.link()?;
        (tables.section.layers.len() <= MOST_LAYERS && tables.shares_no_rows()).then_some(tables)
    }
}

impl LevelTables<'_> {
    /// Culling and queries walk spans within spans. If those could overlap, a small hostile pack
    /// could keep one call busy for years.
    #[inline(never)]
    fn shares_no_rows(&self) -> bool {
        let layers = self.section.layers;
        Span::fit(layers, |layer| layer.entities, self.entity_count())
            && Span::fit(layers, |layer| layer.batches, self.draw.batches.len())
            && self.draw.shares_no_rows()
            && self.tiles.shares_no_rows()
    }
}

/// What every view into a level borrows.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) level: &'a LevelTables<'a>,
    pub(crate) definitions: &'a DefinitionTables<'a>,
    #[cfg(feature = "edit")]
    pub(crate) edits: Option<&'a crate::edit::Overlay>,
}

impl<'a> Scope<'a> {
    #[cfg(feature = "edit")]
    #[inline]
    pub(crate) fn edited_collision(self) -> Option<&'a crate::edit::EditedCollision> {
        self.edits.map(|overlay| &overlay.collision)
    }

    pub(crate) fn layer(self, number: u32) -> Option<Layer<'a>> {
        row(self.level.section.layers, number).map(|stored| Layer { scope: self, stored })
    }

    pub(crate) fn layer_named(self, name: &str) -> Option<Layer<'a>> {
        let LevelSection { layers, layers_by_name, .. } = self.level.section;
        let name_of = |layer: &StoredLayer| self.definitions.layer_name(layer.definition);
        self.layer(find_sorted(layers, layers_by_name, name, name_of)?)
    }

    /// The background and then the layers.
    pub(crate) fn all_layers(self) -> impl ExactSizeIterator<Item = Layer<'a>> + Clone {
        self.level.section.layers.iter().map(move |stored| Layer { scope: self, stored })
    }
}

/// A checked level. Its coordinates are pixels from its top-left corner, y down.
///
/// It holds the bytes that it reads, so it may outlive the [`Pack`](crate::Pack) value that it
/// came from. Cloning one copies no level data.
#[derive(Clone)]
pub struct Level<'a> {
    pub(crate) tables: Held<'a, LevelTables<'static>>,
    pub(crate) definitions: Held<'a, DefinitionTables<'static>>,
    /// Its part of the definitions' lists of textures.
    pub(crate) textures: Span,
    #[cfg(feature = "edit")]
    pub(crate) edits: Option<std::sync::Arc<crate::edit::Overlay>>,
}

impl Level<'_> {
    #[inline]
    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope {
            level: self.tables.get(),
            definitions: self.definitions.get(),
            #[cfg(feature = "edit")]
            edits: self.edits.as_deref(),
        }
    }

    fn stored(&self) -> &StoredLevel {
        self.tables.get().stored
    }

    /// The name in the editor.
    pub fn name(&self) -> &str {
        self.tables.get().pool.text(self.stored().name)
    }

    /// The id.
    pub fn id(&self) -> Id {
        self.stored().id
    }

    /// The editor's spelling of the id.
    pub fn id_text(&self) -> &str {
        self.tables.get().pool.text(self.stored().id_text)
    }

    /// The editor's own number for it, or 0 if the editor has none.
    pub fn uid(&self) -> i32 {
        self.stored().uid
    }

    /// The id of its world.
    pub fn world(&self) -> Id {
        self.stored().world
    }

    /// Where it lies, in world pixels.
    pub fn rect(&self) -> Rect {
        self.stored().rect
    }

    /// Its top-left corner, in world pixels.
    pub fn position(&self) -> Vec2 {
        self.rect().min()
    }

    /// Its width and height.
    pub fn size(&self) -> Vec2 {
        self.rect().size()
    }

    /// Its storey, where levels are stacked. Greater is above.
    pub fn depth(&self) -> i32 {
        self.stored().depth
    }

    /// Its background colour.
    pub fn color(&self) -> Color {
        self.stored().color
    }

    /// Its custom fields.
    pub fn fields(&self) -> Fields<'_> {
        self.tables.get().pool.fields(self.stored().fields)
    }

    /// The definitions of the pack that it came from.
    pub fn definitions(&self) -> Definitions<'_> {
        Definitions(self.definitions.get())
    }

    /// Its colour and background image, as a layer behind all others.
    pub fn background(&self) -> Option<Layer<'_>> {
        self.scope().layer(0).filter(|_| self.stored().background_layers > 0)
    }

    /// Its layers, back to front, hidden ones included.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = Layer<'_>> + Clone {
        self.scope().all_layers().skip(self.stored().background_layers as usize)
    }

    /// The layer with this name. Of layers that share a name, this is the hindmost.
    pub fn layer(&self, name: &str) -> Option<Layer<'_>> {
        self.scope().layer_named(name)
    }

    /// Its entities, back to front.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = Entity<'_>> + Clone {
        let scope = self.scope();
        scope.entities(Span { start: 0, len: u32::MAX })
    }

    /// Its entities of one type, back to front.
    pub fn entities_of<'l>(
        &'l self,
        name: &str,
    ) -> impl Iterator<Item = Entity<'l>> + Clone + use<'l> {
        let scope = self.scope();
        let wanted = self.definitions().entity_row(name);
        let definition = |number: u32| scope.entity(number).map(Entity::definition_row);
        let found = equal_range(scope.level.entities.by_definition, |&number| {
            definition(number).cmp(&wanted)
        });
        found.iter().filter_map(move |&number| scope.entity(number))
    }

    /// The entity with this id.
    pub fn entity(&self, id: Id) -> Option<Entity<'_>> {
        let scope = self.scope();
        let compare = |&number: &u32| scope.entity(number).map(Entity::id).cmp(&Some(id));
        scope.entity(*equal_range(scope.level.entities.by_id, compare).first()?)
    }

    /// Its collision shapes, outlines and queries.
    #[inline]
    pub fn collision(&self) -> Collision<'_> {
        Collision::of(self.scope())
    }

    /// The textures that it draws from. An edit may add to them.
    pub fn textures(&self) -> &[TextureId] {
        match self.tables.get().section.textures {
            #[cfg(feature = "edit")]
            [] if let Some(edits) = &self.edits => &edits.textures,
            [] => self.textures.of(self.definitions.get().atlas.texture_lists),
            in_format_1 => in_format_1,
        }
    }

    /// What a camera sees of the background and the visible layers, back to front.
    pub fn draws<'l>(&'l self, camera: &Camera) -> impl Iterator<Item = Draw<'l>> + use<'l> {
        let camera = *camera;
        let shown = self.scope().all_layers().filter(|layer| layer.is_visible());
        shown.flat_map(move |layer| layer.draws(&camera))
    }
}

debug_as!(Level, name);
