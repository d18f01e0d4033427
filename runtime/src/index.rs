//! What a game can know about the whole project with no level open.

use crate::bytes::{Held, impl_view};
use crate::definitions::DefinitionTables;
use crate::field::Pool;
use crate::format::{BucketSection, Reader, Span, Text, equal_range, find_sorted, row};
use crate::openings::{Opening, OpeningSection};
use crate::pack::Tables;
use crate::{Color, Definitions, EntityDef, Fields, Id, Rect, Vec2};

coded! {
    /// How a world's levels are placed.
    pub enum Layout {
        /// Anywhere.
        Free = 0,
        /// On a coarse grid.
        GridVania = 1,
        /// In a row, end to end. Such levels have no neighbours.
        LinearHorizontal = 2,
        /// In a column, end to end. Such levels have no neighbours.
        LinearVertical = 3,
    }

    /// Where a neighbour lies.
    pub enum Direction {
        /// It overlaps, at the same depth.
        Overlapping = 0,
        /// Along the top edge.
        North = 1,
        /// Along the right edge.
        East = 2,
        /// Along the bottom edge.
        South = 3,
        /// Along the left edge.
        West = 4,
        /// At the top-right corner only.
        NorthEast = 5,
        /// At the bottom-right corner only.
        SouthEast = 6,
        /// At the bottom-left corner only.
        SouthWest = 7,
        /// At the top-left corner only.
        NorthWest = 8,
        /// It overlaps, at a depth one greater.
        Above = 9,
        /// It overlaps, at a depth one less.
        Below = 10,
    }
}

plain! {
    pub struct StoredWorld {
        pub name: Text,
        pub id: Text,
        pub layout: u32,
        pub grid_size: Vec2,
        pub color: Color,
        pub levels: Span,
        pub fields: Span,
    }

    pub struct StoredLevelSummary {
        pub id: Id,
        pub name: Text,
        pub rect: Rect,
        pub depth: i32,
        pub color: Color,
        pub neighbours: Span,
        pub fields: Span,
        pub world: u32,
        pub reserved: u32,
    }

    pub struct StoredNeighbour {
        pub level: u32,
        pub direction: u32,
    }

    pub struct StoredEntitySummary {
        pub id: Id,
        pub definition: u32,
        pub level: u32,
        pub position: Vec2,
    }
}

section! {
    b"INDX" => pub struct IndexSection {
        worlds: [StoredWorld],
        levels: [StoredLevelSummary],
        levels_by_id: [u32],
        levels_by_name: [u32],
        neighbours: [StoredNeighbour],
        /// Sorted by definition, then in level order.
        entities: [StoredEntitySummary],
        entities_by_id: [u32],
    }
}

#[derive(Clone, Copy)]
pub(crate) struct IndexTables<'a> {
    pool: Pool<'a>,
    section: IndexSection<'a>,
    buckets: BucketSection<'a>,
    borders: OpeningSection<'a>,
}
impl_view!(IndexTables);

impl Tables for IndexTables<'static> {
    fn read<'a>(reader: &mut Reader<'a>) -> Option<IndexTables<'a>> {
        let tables = IndexTables {
            pool: Pool::read(reader),
            section: reader.section(),
            buckets: reader.section(),
            borders: reader.section(),
        };
        tables.buckets.starts.is_sorted().then_some(tables)
    }
}

impl<'a> IndexTables<'a> {
    fn level(&'a self, number: u32) -> Option<LevelSummary<'a>> {
        row(self.section.levels, number).map(|stored| LevelSummary { tables: self, stored })
    }
}

/// A summary of every world, level and entity: enough for a map screen, for counting
/// collectibles and for deciding which levels to open.
///
/// ```no_run
/// let pack = levelpack::Pack::map("world.lpk")?;
/// let index = pack.index()?;
/// println!("{} coins in all", index.entities_of("Coin").count());
/// for level in index.levels() {
///     println!("{} covers {:?}", level.name(), level.rect());
/// }
/// # Ok::<(), levelpack::Error>(())
/// ```
#[derive(Clone)]
pub struct Index<'a> {
    pub(crate) tables: Held<'a, IndexTables<'static>>,
    pub(crate) definitions: Held<'a, DefinitionTables<'static>>,
}

impl Index<'_> {
    /// Every world, in the editor's order.
    pub fn worlds(&self) -> impl ExactSizeIterator<Item = World<'_>> + Clone {
        let tables = self.tables.get();
        tables.section.worlds.iter().map(move |stored| World { tables, stored })
    }

    /// The world with this name, or that the editor knows by this id.
    pub fn world(&self, name: &str) -> Option<World<'_>> {
        self.worlds().find(|world| world.name() == name || world.id_text() == name)
    }

    /// Every level of every world.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = LevelSummary<'_>> + Clone {
        let tables = self.tables.get();
        tables.section.levels.iter().map(move |stored| LevelSummary { tables, stored })
    }

    /// The level with this name, or that the editor knows by this id.
    pub fn level(&self, name: &str) -> Option<LevelSummary<'_>> {
        let tables = self.tables.get();
        let IndexSection { levels, levels_by_name, .. } = tables.section;
        match find_sorted(levels, levels_by_name, name, |level| tables.pool.text(level.name)) {
            Some(number) => tables.level(number),
            None => self.level_by_id(Id::hashed(name)),
        }
    }

    /// The level with this id.
    pub fn level_by_id(&self, id: Id) -> Option<LevelSummary<'_>> {
        let tables = self.tables.get();
        let IndexSection { levels, levels_by_id, .. } = tables.section;
        tables.level(find_sorted(levels, levels_by_id, id, |level| level.id)?)
    }

    /// The levels to build for a scene, each with its position.
    ///
    /// `level` chooses a level by name, and `None` chooses the first. The chosen level comes alone,
    /// at the origin. With `whole_world`, every level of its world comes, at its place in that
    /// world.
    pub fn placed<'i>(
        &'i self,
        level: Option<&str>,
        whole_world: bool,
    ) -> Option<impl Iterator<Item = (LevelSummary<'i>, Vec2)> + Clone + use<'i>> {
        let chosen = level.map_or_else(|| self.levels().next(), |name| self.level(name))?;
        let world = chosen.world().filter(|_| whole_world).into_iter().flat_map(World::levels);
        let alone = (!whole_world).then_some((chosen, Vec2::ZERO));
        Some(world.map(|level| (level, level.rect().min())).chain(alone))
    }

    /// Every entity, type by type.
    pub fn entities(&self) -> impl Iterator<Item = EntitySummary<'_>> + Clone {
        self.tables.get().section.entities.iter().filter_map(|stored| self.summary(stored))
    }

    /// Every entity of one type, level by level.
    pub fn entities_of<'i>(
        &'i self,
        name: &str,
    ) -> impl Iterator<Item = EntitySummary<'i>> + Clone + use<'i> {
        let (tables, definitions) = (self.tables.get(), Definitions(self.definitions.get()));
        let wanted = definitions.entity_row(name);
        let found = equal_range(tables.section.entities, |row| Some(row.definition).cmp(&wanted));
        found.iter().filter_map(move |stored| EntitySummary::new(tables, definitions, stored))
    }

    /// The entity with this id.
    pub fn entity(&self, id: Id) -> Option<EntitySummary<'_>> {
        let IndexSection { entities, entities_by_id, .. } = self.tables.get().section;
        self.summary(row(entities, find_sorted(entities, entities_by_id, id, |row| row.id)?)?)
    }

    fn summary(&self, stored: &StoredEntitySummary) -> Option<EntitySummary<'_>> {
        EntitySummary::new(self.tables.get(), Definitions(self.definitions.get()), stored)
    }
}

/// Levels that share a coordinate space.
#[derive(Clone, Copy)]
pub struct World<'a> {
    tables: &'a IndexTables<'a>,
    stored: &'a StoredWorld,
}

impl<'a> World<'a> {
    /// The name in the editor.
    pub fn name(self) -> &'a str {
        self.tables.pool.text(self.stored.name)
    }

    /// The id.
    pub fn id(self) -> Id {
        Id::hashed(self.id_text())
    }

    /// The editor's spelling of the id.
    pub fn id_text(self) -> &'a str {
        self.tables.pool.text(self.stored.id)
    }

    /// How its levels are placed.
    pub fn layout(self) -> Layout {
        Layout::from_code(self.stored.layout)
    }

    /// The cell size of a [`Layout::GridVania`] world.
    pub fn grid_size(self) -> Vec2 {
        self.stored.grid_size
    }

    /// The colour between its levels.
    pub fn color(self) -> Color {
        self.stored.color
    }

    /// Its custom fields.
    pub fn fields(self) -> Fields<'a> {
        self.tables.pool.fields(self.stored.fields)
    }

    /// Its levels, in the editor's order.
    pub fn levels(self) -> impl ExactSizeIterator<Item = LevelSummary<'a>> + Clone {
        let tables = self.tables;
        let levels = self.stored.levels.of(tables.section.levels);
        levels.iter().map(move |stored| LevelSummary { tables, stored })
    }

    /// The levels, of any depth, that hold a point.
    pub fn levels_at(self, point: Vec2) -> impl Iterator<Item = LevelSummary<'a>> + Clone {
        let touching = self.levels_touching(Rect::at(point, Vec2::ZERO));
        touching.filter(move |level| level.rect().contains(point))
    }

    /// The levels, of any depth, that touch a rectangle.
    pub fn levels_touching(self, area: Rect) -> impl Iterator<Item = LevelSummary<'a>> + Clone {
        let tables = self.tables;
        let all = tables.buckets.touching(area, tables.section.levels, |level| level.rect);
        all.map(move |stored| LevelSummary { tables, stored }).filter(move |level| {
            level.world().is_some_and(|world| core::ptr::eq(world.stored, self.stored))
        })
    }
}

/// A level's place in its world. [`Pack::level_by_id`](crate::Pack::level_by_id) opens it.
#[derive(Clone, Copy)]
pub struct LevelSummary<'a> {
    tables: &'a IndexTables<'a>,
    stored: &'a StoredLevelSummary,
}

impl<'a> LevelSummary<'a> {
    /// The name in the editor.
    pub fn name(self) -> &'a str {
        self.tables.pool.text(self.stored.name)
    }

    /// The id.
    pub fn id(self) -> Id {
        self.stored.id
    }

    /// The world that it is in.
    pub fn world(self) -> Option<World<'a>> {
        let stored = row(self.tables.section.worlds, self.stored.world)?;
        Some(World { tables: self.tables, stored })
    }

    /// Where it lies, in world pixels.
    pub fn rect(self) -> Rect {
        self.stored.rect
    }

    /// Its storey, where levels are stacked. Greater is above.
    pub fn depth(self) -> i32 {
        self.stored.depth
    }

    /// Its background colour.
    pub fn color(self) -> Color {
        self.stored.color
    }

    /// Its custom fields.
    pub fn fields(self) -> Fields<'a> {
        self.tables.pool.fields(self.stored.fields)
    }

    /// Where its border is open, listed one side at a time, clockwise from the north. A pack of
    /// version 1 does not say.
    pub fn openings(self) -> impl Iterator<Item = Opening> + Clone + 'a {
        let IndexSection { levels, levels_by_id, .. } = self.tables.section;
        let own = find_sorted(levels, levels_by_id, self.id(), |level| level.id);
        let stored =
            equal_range(self.tables.borders.openings, |row| Some(row.level_and_side / 8).cmp(&own));
        stored.iter().map(move |stored| Opening::new(stored, self.rect().size()))
    }

    /// The levels that touch or overlap it.
    pub fn neighbours(self) -> impl Iterator<Item = (Direction, LevelSummary<'a>)> + Clone {
        self.stored.neighbours.of(self.tables.section.neighbours).iter().filter_map(move |stored| {
            Some((Direction::from_code(stored.direction), self.tables.level(stored.level)?))
        })
    }
}

/// Where an entity is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EntitySummary<'a> {
    /// Its id.
    pub id: Id,
    /// Its type.
    pub definition: EntityDef<'a>,
    /// The level that holds it.
    pub level: LevelSummary<'a>,
    /// Its pivot, in the pixels of that level.
    pub position: Vec2,
}

impl<'a> EntitySummary<'a> {
    fn new(
        tables: &'a IndexTables<'a>,
        definitions: Definitions<'a>,
        stored: &StoredEntitySummary,
    ) -> Option<Self> {
        let definition = definitions.entity_at(stored.definition)?;
        let level = tables.level(stored.level)?;
        Some(Self { id: stored.id, definition, level, position: stored.position })
    }

    /// Its pivot, in world pixels.
    pub fn world_position(&self) -> Vec2 {
        self.level.rect().min() + self.position
    }
}

debug_as!(World, name);
debug_as!(LevelSummary, name);
