//! A layer of a level.

use super::{Entity, Grid, Lattice, Scope};
use crate::format::{Span, Text, row};
use crate::tiles::{Brush, Plane, Slots, StoredTileLayer};
use crate::{Affine, Camera, Definitions, Fields, LayerDef, Tileset, Vec2};

coded! {
    /// What a layer holds.
    pub enum LayerKind {
        /// Tiles placed by hand.
        Tiles = 0,
        /// A value in each cell, and perhaps tiles made from those.
        Grid = 1,
        /// Tiles made by rules from another layer.
        AutoTiles = 2,
        /// Entities.
        Entities = 3,
        /// One picture, which may repeat.
        Image = 4,
        /// A picture that levelpack.toml adds.
        Backdrop = 5,
        /// The level's colour and background image.
        Background = 6,
    }
}

plain! {
    /// How a layer moves with the camera. With the camera's centre at `c`, after `t` seconds, the
    /// layer's point `p` is drawn at `p * scale + c * factor + offset + drift * t`.
    pub struct Parallax {
        /// The layer's size on screen.
        pub scale: f32,
        /// How much of the camera's movement it follows.
        pub factor: Vec2,
        /// Where it is with the camera at the level's top-left corner.
        pub offset: Vec2,
        /// Its own movement, in pixels a second.
        pub drift: Vec2,
        /// The distance at which it repeats on each axis, or 0. Repeats end at the level's edges.
        pub repeat: Vec2,
    }

    pub struct StoredLayer {
        pub definition: u32,
        pub id: Text,
        pub kind: u32,
        /// Levels that are drawn together interleave their layers by this.
        pub order: u32,
        pub visible: u32,
        pub opacity: f32,
        pub offset: Vec2,
        pub lattice: Lattice,
        pub cells: [u32; 2],
        pub parallax: Parallax,
        pub tileset: u32,
        /// 0 if there is no grid.
        pub bytes_per_cell: u32,
        pub grid: Span,
        pub batches: Span,
        /// In format 1, the offset from a tile's position to its quad. It does not hold for the
        /// tiles that are listed as displaced.
        pub tile_shift: Vec2,
        pub entities: Span,
        pub fields: Span,
    }
}

impl Parallax {
    /// A layer that stays where it is.
    pub const NONE: Self = Self {
        scale: 1.0,
        factor: Vec2::ZERO,
        offset: Vec2::ZERO,
        drift: Vec2::ZERO,
        repeat: Vec2::ZERO,
    };

    /// The `offset` of a backdrop. Along an axis where it repeats, a backdrop is tied to the world, so
    /// that it runs on from room to room. Along any other, it is in place when the camera is at the
    /// level's centre.
    #[doc(hidden)]
    pub fn anchor(factor: Vec2, [along_x, along_y]: [bool; 2], level: crate::Rect) -> Vec2 {
        let in_world = level.min() * factor - level.min();
        let in_level = Vec2::ZERO - level.size() * factor * 0.5;
        Vec2::new(
            if along_x { in_world.x } else { in_level.x },
            if along_y { in_world.y } else { in_level.y },
        )
    }

    /// The layer's scale and position for a camera.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    pub(crate) fn place(&self, camera: &Camera) -> (f32, Vec2) {
        // Whole periods are dropped in double precision, so that drift stays smooth for days.
        let drifted = |speed: f32, period: f32| {
            let (distance, period) = (f64::from(speed) * camera.seconds, f64::from(period));
            let periods = if period > 0.0 { (distance / period) as i64 } else { 0 };
            (distance - periods as f64 * period) as f32
        };
        let drift =
            Vec2::new(drifted(self.drift.x, self.repeat.x), drifted(self.drift.y, self.repeat.y));
        if camera.parallax {
            (self.scale, camera.center * self.factor + self.offset + drift)
        } else {
            (1.0, drift)
        }
    }
}

/// A layer of a level. Its offset is already part of every position in it.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) stored: &'a StoredLayer,
}

impl<'a> Layer<'a> {
    /// The name in the editor.
    pub fn name(self) -> &'a str {
        self.scope.definitions.layer_name(self.stored.definition)
    }

    /// The editor's id for it, which other levels may use too.
    pub fn id_text(self) -> &'a str {
        self.scope.level.pool.text(self.stored.id)
    }

    /// What it holds.
    pub fn kind(self) -> LayerKind {
        LayerKind::from_code(self.stored.kind)
    }

    /// Its definition. A level's background has none.
    pub fn definition(self) -> Option<LayerDef<'a>> {
        Definitions(self.scope.definitions).layer_at(self.stored.definition)
    }

    /// Whether the editor shows it.
    pub fn is_visible(self) -> bool {
        self.stored.visible != 0
    }

    /// Its opacity, which is already part of each quad's colour.
    pub fn opacity(self) -> f32 {
        self.stored.opacity
    }

    /// Where it is drawn among the layers of several levels: less is behind.
    pub fn order(self) -> u32 {
        self.stored.order
    }

    /// Its total offset.
    pub fn offset(self) -> Vec2 {
        self.stored.offset
    }

    /// Its columns and rows.
    pub fn cells(self) -> [u32; 2] {
        self.stored.cells
    }

    /// Where its cells lie.
    pub fn lattice(self) -> &'a Lattice {
        &self.stored.lattice
    }

    /// How it moves with the camera.
    pub fn parallax(self) -> &'a Parallax {
        &self.stored.parallax
    }

    /// Takes its points to where a camera sees them, in level pixels. Use it to draw a game's own
    /// sprites in a layer that has parallax.
    pub fn transform(self, camera: &Camera) -> Affine {
        let (scale, position) = self.stored.parallax.place(camera);
        Affine::scale_then_move(Vec2::ONE * scale, position)
    }

    /// The tileset of its tiles, in editors where a layer has one.
    pub fn tileset(self) -> Option<Tileset<'a>> {
        Definitions(self.scope.definitions).tileset_at(self.stored.tileset)
    }

    /// Its cell values, if it has any.
    pub fn grid(self) -> Option<Grid<'a>> {
        matches!(self.stored.bytes_per_cell, 1 | 2 | 4).then(|| Grid {
            lattice: self.lattice(),
            cells: self.cells(),
            bytes_per_cell: self.stored.bytes_per_cell as usize,
            bytes: self.stored.grid.of(self.scope.level.section.grids),
            #[cfg(feature = "edit")]
            edits: self.scope.edits.and_then(|edits| edits.values(self.row())),
        })
    }

    /// Its entities, back to front.
    pub fn entities(self) -> impl ExactSizeIterator<Item = Entity<'a>> + Clone {
        self.scope.entities(self.stored.entities)
    }

    /// Whether its tiles and entities have an order by their feet, which [`ByFeet`](crate::ByFeet)
    /// follows.
    pub fn is_y_sorted(self) -> bool {
        self.brush().is_some_and(|brush| brush.is(Brush::Y_SORTED))
    }

    /// Its place in [`Level::layers`](crate::Level::layers), which leave out the background.
    pub fn index(self) -> Option<usize> {
        Some(self.row().checked_sub(self.scope.level.stored.background_layers)? as usize)
    }

    /// Its place among the level's layers, the background included.
    #[inline]
    pub(crate) fn row(self) -> u32 {
        let found = self.scope.level.section.layers.element_offset(self.stored);
        found.map_or(crate::format::NONE, |row| row as u32)
    }

    pub(crate) fn stored_tiles(self) -> Option<&'a StoredTileLayer> {
        row(self.scope.level.tiles.layers, self.row())
    }

    /// How the layer draws its tiles. Format 1 has no brushes.
    pub(crate) fn brush(self) -> Option<&'a Brush> {
        row(self.scope.level.tiles.brushes, self.stored_tiles()?.brush)
    }

    /// Its tiles, if edits have changed any.
    #[cfg(feature = "edit")]
    #[inline]
    pub(crate) fn patch(self) -> Option<&'a crate::edit::Patch> {
        self.scope.edits?.patch(self.row())
    }

    pub(crate) fn planes(self) -> &'a [Plane] {
        #[cfg(feature = "edit")]
        if let Some(patch) = self.patch() {
            return patch.planes();
        }
        self.stored_tiles().map_or(&[], |stored| stored.planes.of(self.scope.level.tiles.planes))
    }

    pub(crate) fn slots(self) -> Slots<'a> {
        Slots::new(self.lattice(), self.stored_tiles().map_or(0, |stored| stored.reversed))
    }

    /// Its custom fields.
    pub fn fields(self) -> Fields<'a> {
        self.scope.level.pool.fields(self.stored.fields)
    }
}

debug_as!(Layer, name);
