//! Placed tiles, which are read from the quads that draw them.

use super::Layer;
use crate::format::equal_range;
use crate::{Camera, Cell, Draw, Orientation, Part, Quad, TileData, Vec2};

plain! {
    /// A tile whose quad does not say where it was placed, because it is clipped or shifted.
    pub struct DisplacedTile {
        pub quad: u32,
        pub position: Vec2,
    }
}

/// A tile in a layer.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    layer: Layer<'a>,
    quad: &'a Quad,
    index: u32,
}

impl<'a> Layer<'a> {
    /// Every tile, even those clipped from the picture. Of tiles that overlap, the lower is first.
    pub fn tiles(self) -> impl Iterator<Item = Tile<'a>> {
        self.batches().flat_map(move |batch| self.tiles_of(batch.draw_still()))
    }

    /// The tiles in a cell, from the bottom of the stack. A tile that is off the grid belongs to
    /// the cell that holds its middle.
    pub fn tiles_at(self, cell: Cell) -> impl Iterator<Item = Tile<'a>> {
        let view = Camera::over(self.lattice().cell_rect(cell)).without_parallax();
        let near = self.draws(&view).flat_map(move |draw| self.tiles_of(draw));
        near.filter(move |tile| tile.cell() == cell)
    }

    /// The indexes into [`Level::quads`](crate::Level::quads) of what a cell shows: its tiles, or
    /// its coloured square. Leave them out with [`Draw::retain`] to break a wall.
    pub fn quads_at(self, cell: Cell) -> impl Iterator<Item = u32> {
        let view = Camera::over(self.lattice().cell_rect(cell)).without_parallax();
        let near = self.draws(&view).filter(|draw| matches!(draw.part(), Part::Tiles | Part::Grid));
        near.flat_map(move |draw| self.as_tiles(draw))
            .filter(move |tile| tile.cell() == cell)
            .map(|tile| tile.index)
    }

    fn as_tiles(self, draw: Draw<'a>) -> impl Iterator<Item = Tile<'a>> {
        draw.range().zip(draw.quads()).map(move |(index, quad)| Tile { layer: self, quad, index })
    }

    fn tiles_of(self, draw: Draw<'a>) -> impl Iterator<Item = Tile<'a>> {
        let is_tiles = draw.part() == Part::Tiles;
        self.as_tiles(draw).filter(move |tile| is_tiles && tile.quad.tile_number().is_some())
    }
}

impl<'a> Tile<'a> {
    /// Where the editor placed it: the top-left corner of a cell-sized box. A tile of another size
    /// than its cell, or a clipped one, is drawn elsewhere, as its [`Tile::quad`] says.
    pub fn position(self) -> Vec2 {
        let displaced = self.layer.scope.level.section.displaced_tiles;
        match equal_range(displaced, |tile| tile.quad.cmp(&self.index)).first() {
            Some(displaced) => displaced.position,
            None => self.quad.rect.min() - self.layer.stored.tile_shift,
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
        self.layer.scope.definitions.tile(self.quad.tile_number()?)
    }

    /// How it is mirrored.
    pub fn orientation(self) -> Orientation {
        self.quad.orientation()
    }

    /// Its own opacity, without the layer's.
    pub fn alpha(self) -> f32 {
        f32::from(self.quad.tile_alpha()) / 255.0
    }

    /// The quad that draws it.
    pub fn quad(self) -> &'a Quad {
        self.quad
    }

    /// That quad's index in [`Level::quads`](crate::Level::quads).
    pub fn quad_index(self) -> u32 {
        self.index
    }
}

debug_as!(Tile, position);
