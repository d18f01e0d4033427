//! Placed entities.

use super::{Layer, LevelTables, Scope};
use crate::format::{Span, Text, row};
use crate::{Affine, Batch, Camera, Cell, Color, Definitions, Draw, EntityDef, Fields, Id};
use crate::{Animation, Collision, Orientation, Quad, Rect, Shape, TileData, TileRect, Vec2};

coded! {
    /// The form of an entity.
    pub enum EntityShape {
        /// Its rectangle.
        Rectangle = 0,
        /// The ellipse inside its rectangle.
        Ellipse = 1,
        /// Its position alone.
        Point = 2,
        /// The loop through its points.
        Polygon = 3,
        /// The line through its points.
        Polyline = 4,
        /// Its rectangle with round ends.
        Capsule = 5,
        /// A box of text.
        Text = 6,
    }
}

plain! {
    /// What differs from one entity to the next.
    pub struct Instance {
        pub id: Id,
        pub id_text: Text,
        pub label: Text,
        pub position: Vec2,
        pub size: Vec2,
        pub runs: Span,
        pub fields: Span,
        pub tile_number: u32,
        /// The [`StoredEntity`] that has the rest.
        pub kind: u32,
    }

    /// What entities that are alike have in common. In format 1 there are no instances, and each
    /// entity has a whole record of this type.
    pub struct StoredEntity {
        pub id: Id,
        pub id_text: Text,
        pub label: Text,
        pub definition: u32,
        pub layer: u32,
        pub position: Vec2,
        pub size: Vec2,
        pub pivot: Vec2,
        pub rotation: f32,
        pub scale: Vec2,
        /// The rotation and scale as one transform about the pivot.
        pub axes: [Vec2; 2],
        pub color: Color,
        pub shape: u32,
        pub visible: u32,
        pub tile: TileRect,
        /// The number of the tile that it is an instance of.
        pub tile_number: u32,
        pub points: Span,
        pub runs: Span,
        pub fields: Span,
    }

    /// Consecutive quads of one batch.
    pub struct QuadRun {
        pub batch: u32,
        pub quads: Span,
    }
}

section! {
    b"ENTS" => pub struct EntitySection {
        entities: [StoredEntity],
        by_id: [u32],
        by_definition: [u32],
        points: [Vec2],
        runs: [QuadRun],
    }
}

section! {
    b"INST" required = true => pub struct InstanceSection {
        instances: [Instance],
    }
}

impl LevelTables<'_> {
    pub(crate) fn entity_count(&self) -> usize {
        match self.instances.instances {
            [] => self.entities.entities.len(),
            instances => instances.len(),
        }
    }
}

impl<'a> Scope<'a> {
    pub(crate) fn entity(self, number: u32) -> Option<Entity<'a>> {
        let instance = row(self.level.instances.instances, number);
        let stored = row(self.level.entities.entities, instance.map_or(number, |own| own.kind))?;
        Some(Entity { scope: self, stored, instance })
    }

    /// The entities with these numbers. One that a damaged pack lacks is blank.
    pub(crate) fn entities(
        self,
        numbers: Span,
    ) -> impl ExactSizeIterator<Item = Entity<'a>> + Clone {
        static BLANK: StoredEntity = crate::format::zeroed();
        let end = numbers.start.saturating_add(numbers.len).min(self.level.entity_count() as u32);
        let blank = Entity { scope: self, stored: &BLANK, instance: None };
        (numbers.start..end).map(move |number| self.entity(number).unwrap_or(blank))
    }
}

/// An entity in a level.
#[derive(Clone, Copy)]
pub struct Entity<'a> {
    pub(crate) scope: Scope<'a>,
    stored: &'a StoredEntity,
    instance: Option<&'a Instance>,
}

impl<'a> Entity<'a> {
    #[inline]
    fn own(self) -> Instance {
        let &StoredEntity { id, id_text, label, position, size, runs, fields, tile_number, .. } =
            self.stored;
        let in_format_1 =
            Instance { id, id_text, label, position, size, runs, fields, tile_number, kind: 0 };
        self.instance.copied().unwrap_or(in_format_1)
    }

    pub(super) fn definition_row(self) -> u32 {
        self.stored.definition
    }

    /// The name of its type.
    pub fn name(self) -> &'a str {
        self.definition().map_or("", EntityDef::name)
    }

    /// The name given to this one entity, in editors that have such names.
    pub fn label(self) -> Option<&'a str> {
        self.scope.level.pool.strings.non_empty(self.own().label)
    }

    /// The id.
    pub fn id(self) -> Id {
        self.own().id
    }

    /// The editor's spelling of the id.
    pub fn id_text(self) -> &'a str {
        self.scope.level.pool.text(self.own().id_text)
    }

    /// Its type.
    pub fn definition(self) -> Option<EntityDef<'a>> {
        Definitions(self.scope.definitions).entity_at(self.stored.definition)
    }

    /// The tags of its type.
    pub fn tags(self) -> impl Iterator<Item = &'a str> + Clone {
        self.definition().into_iter().flat_map(EntityDef::tags)
    }

    /// The layer that holds it.
    pub fn layer(self) -> Option<Layer<'a>> {
        self.scope.layer(self.stored.layer)
    }

    /// Its pivot, in level pixels.
    pub fn position(self) -> Vec2 {
        self.own().position
    }

    /// Its pivot, in world pixels.
    pub fn world_position(self) -> Vec2 {
        self.position() + self.scope.level.stored.rect.min()
    }

    /// The cell of its layer that it stands in. A pivot on the right or bottom edge counts as
    /// inside the entity.
    pub fn cell(self) -> Cell {
        let inward = |pivot: f32| if pivot == 1.0 { 1.0 } else { 0.0 };
        let point = self.position() - Vec2::new(inward(self.pivot().x), inward(self.pivot().y));
        self.layer().map_or(Cell::default(), |layer| layer.lattice().cell_at(point))
    }

    /// Its width and height, before any rotation or scale.
    pub fn size(self) -> Vec2 {
        self.own().size
    }

    /// Where its pivot is, as a fraction of its size from the top-left corner.
    pub fn pivot(self) -> Vec2 {
        self.stored.pivot
    }

    /// Its rectangle in level pixels, before any rotation or scale.
    pub fn rect(self) -> Rect {
        Rect::at(self.position() - self.pivot() * self.size(), self.size())
    }

    /// Its rotation about the pivot, in degrees, clockwise on screen.
    pub fn rotation(self) -> f32 {
        self.stored.rotation
    }

    /// Its scale about the pivot, applied before the rotation. Negative mirrors.
    pub fn scale(self) -> Vec2 {
        self.stored.scale
    }

    /// The corners of its rectangle, scaled and rotated.
    pub fn corners(self) -> [Vec2; 4] {
        let [x_axis, y_axis] = self.stored.axes;
        let transform = Affine { x_axis, y_axis, translation: self.position() };
        self.rect().moved(-self.position()).corners().map(|corner| transform.apply(corner))
    }

    /// Its form.
    pub fn shape(self) -> EntityShape {
        EntityShape::from_code(self.stored.shape)
    }

    /// The points of its polygon, polyline or path, in level pixels, already rotated.
    pub fn points(self) -> &'a [Vec2] {
        self.stored.points.of(self.scope.level.entities.points)
    }

    /// Its own collision shapes, in level pixels.
    ///
    /// The level's groups and queries have these shapes only if the collision settings list the
    /// entity. Otherwise the shapes are areas that only this method gives.
    pub fn shapes(self) -> impl Iterator<Item = Shape<'a>> + Clone {
        // Format 1 has no instances, and its entities own no shapes.
        let all = self.scope.level.instances.instances;
        let number = self.instance.and_then(|own| all.element_offset(own));
        let collision = Collision::of(self.scope);
        number.into_iter().flat_map(move |number| collision.shapes_of(number as u32))
    }

    /// The colour that the editor shows it in.
    pub fn color(self) -> Color {
        self.stored.color
    }

    /// Whether the editor shows it.
    pub fn is_visible(self) -> bool {
        self.stored.visible != 0
    }

    /// The part of a tileset's image that it shows.
    pub fn tile(self) -> Option<TileRect> {
        self.stored.tile.if_any()
    }

    /// The tile that it is an instance of, in editors that place tiles as objects.
    pub fn tile_data(self) -> Option<TileData<'a>> {
        self.scope.definitions.tile(self.own().tile_number)
    }

    /// Its custom fields.
    pub fn fields(self) -> Fields<'a> {
        self.scope.level.pool.fields(self.own().fields)
    }

    /// How its picture is flipped, which tells the way that a tile object faces.
    pub fn orientation(self) -> Orientation {
        self.quads().next().map(|quad| quad.orientation()).unwrap_or_default()
    }

    /// Whether its [`Entity::draws`] change with time.
    pub fn is_animated(self) -> bool {
        self.runs().any(Batch::is_animated)
    }

    /// The animation that its picture plays.
    pub fn animation(self) -> Option<Animation<'a>> {
        self.runs().find_map(Batch::first_animation)
    }

    /// Its quads as they are stored. Their sources are not yet in texture pixels.
    pub(crate) fn quads(self) -> impl Iterator<Item = Quad> {
        self.runs().flat_map(|run| run.items().iter()).map(|item| item.quad)
    }

    /// Its picture where the editor shows it, through its layer's parallax and not culled. To move
    /// it, use [`Draw::moved`] and leave [`Part::Entities`](crate::Part::Entities) out of the
    /// level's own draws.
    pub fn draws(self, camera: &Camera) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        let camera = *camera;
        self.runs().flat_map(move |run| run.draws(&camera))
    }

    pub(crate) fn runs(self) -> impl Iterator<Item = Batch<'a>> {
        self.own().runs.of(self.scope.level.entities.runs).iter().filter_map(move |run| {
            let stored = row(self.scope.level.draw.batches, run.batch)?;
            Some(Batch::of_quads(self.layer()?, stored, run.quads))
        })
    }
}

debug_as!(Entity, name);
