//! Placed tiles.

use super::Layer;
use crate::draw::{Item, Items, Playback, Seen};
use crate::format::equal_range;
use crate::tiles::Area;
use crate::{Batch, Camera, Cell, Orientation, Part, Quad, Rect, TileData, Vec2};

plain! {
    /// The position of a clipped or shifted tile in format 1. The quad of such a tile does not say
    /// where the tile was placed.
    pub struct DisplacedTile {
        pub quad: u32,
        pub position: Vec2,
    }
}

/// A tile in a layer.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    layer: Layer<'a>,
    pub(crate) item: Item<'a>,
}

impl<'a> Layer<'a> {
    /// Every tile, even those clipped from the picture. Of tiles that overlap, the lower is first.
    pub fn tiles(self) -> impl Iterator<Item = Tile<'a>> + Clone {
        let items = self.batches().flat_map(|batch| batch.items().iter());
        items.map(move |item| Tile { layer: self, item }).filter(Tile::is_from_a_tileset)
    }

    /// The tiles in a cell, from the bottom of the stack. A tile that is off the grid belongs to
    /// the cell that holds its middle.
    pub fn tiles_at(self, cell: Cell) -> impl Iterator<Item = Tile<'a>> {
        self.tiles_and_squares_at(cell).filter(Tile::is_from_a_tileset)
    }

    /// The indexes of what a cell shows: its tiles, or its coloured square. Leave them out with
    /// [`Draw::retain`](crate::Draw::retain) to break a wall.
    pub fn quads_at(self, cell: Cell) -> impl Iterator<Item = u32> {
        self.tiles_and_squares_at(cell).map(Tile::quad_index)
    }

    fn tiles_and_squares_at(self, cell: Cell) -> impl Iterator<Item = Tile<'a>> {
        let slot = Area::Slots([self.slots().slot_of(cell); 2]);
        let stored = Items::tiles(self, self.planes(), slot).iter();
        // Format 1 does not store tiles by cell, so the quads near the cell are searched.
        let near = Seen::new(self, Camera::over(self.lattice().cell_rect(cell)))
            .map(move |(batch, quads)| Batch::of_quads(self, batch, quads))
            .filter(|batch| matches!(batch.part(), Part::Tiles | Part::Grid))
            .flat_map(|batch| batch.items().iter());
        let tile = move |item| Tile { layer: self, item };
        stored.map(tile).chain(near.map(tile).filter(move |tile| tile.cell() == cell))
    }
}

impl<'a> Tile<'a> {
    #[cfg(feature = "edit")]
    pub(crate) fn new(layer: Layer<'a>, item: Item<'a>) -> Self {
        Self { layer, item }
    }

    /// Where the editor placed it: the top-left corner of a cell-sized box. A tile of another size
    /// than its cell, or a clipped one, is drawn elsewhere, as its [`Tile::quad`] says.
    pub fn position(self) -> Vec2 {
        if self.item.index >= Item::FIRST_TILE {
            return self.item.position;
        }
        let displaced = self.layer.scope.level.section.displaced_tiles;
        match equal_range(displaced, |tile| tile.quad.cmp(&self.item.index)).first() {
            Some(displaced) => displaced.position,
            None => self.item.quad.rect.min() - self.layer.stored.tile_shift,
        }
    }

    /// The cell that it is in.
    pub fn cell(self) -> Cell {
        let lattice = self.layer.lattice();
        lattice.cell_at(self.position() + lattice.cell_size() * 0.5)
    }

    /// Its id in its tileset.
    pub fn id(self) -> u32 {
        self.data().map_or(0, TileData::id)
    }

    /// Its tileset, tags, custom data and animation.
    pub fn data(self) -> Option<TileData<'a>> {
        self.layer.scope.definitions.tile(self.item.quad.tile_number()?)
    }

    /// How it is mirrored.
    pub fn orientation(self) -> Orientation {
        self.item.quad.orientation()
    }

    /// Its own opacity, without the layer's.
    pub fn alpha(self) -> f32 {
        f32::from(self.item.quad.tile_alpha()) / 255.0
    }

    /// The quad that draws it, before any animation. The quad is empty if the tile is clipped away,
    /// has no picture, or is larger than an atlas page.
    pub fn quad(self) -> Quad {
        let still = Item { playback: Playback::Still, ..self.item };
        let mut empty = self.item.quad;
        empty.rect = Rect::at(empty.rect.min(), Vec2::ZERO);
        still.whole(self.layer.scope.definitions, 0.0).map_or(empty, |(_, quad)| {
            if self.item.playback == Playback::Fitted { quad.fitted() } else { quad }
        })
    }

    /// The index that [`Draw::retain`](crate::Draw::retain) knows it by. It may change between builds,
    /// and when an edit draws its cell again.
    pub fn quad_index(self) -> u32 {
        self.item.index
    }

    fn is_from_a_tileset(&self) -> bool {
        self.item.quad.tile_number().is_some()
    }
}

debug_as!(Tile, position);
