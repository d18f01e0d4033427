//! Levels, and what is placed in them.

use std::sync::Arc;

use levelpack::format::Brush;
use levelpack::{
    Affine, Arrangement, Color, EntityShape, Lattice, Orientation, Parallax, Rect, TilesetId, Vec2,
};
use serde::{Deserialize, Serialize};

use super::{
    Art, Collider, Definitions, EntityDefId, Field, LayerDefId, Picture, Tiles, Value, as_bytes,
};
use crate::diagnostic::Place;

#[derive(Debug, Default)]
pub(crate) struct Level {
    pub(crate) head: LevelHead,
    pub(crate) background: Option<Picture>,
    pub(crate) layers: Vec<Layer>,
}

/// What the world index says of a level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LevelHead {
    /// Its file and its name, for diagnostics.
    pub(crate) place: Place,
    pub(crate) name: String,
    /// Unique among the levels of a project, and stable.
    pub(crate) id: String,
    pub(crate) uid: i32,
    /// An index into the project's worlds.
    pub(crate) world: usize,
    /// In world pixels.
    #[serde(with = "as_bytes")]
    pub(crate) rect: Rect,
    pub(crate) depth: i32,
    /// Not drawn if it is transparent.
    #[serde(with = "as_bytes")]
    pub(crate) color: Color,
    pub(crate) fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub(crate) definition: LayerDefId,
    pub(crate) id: String,
    /// Its place among the layers of all the levels of its world, if that is not its index.
    pub(crate) order: Option<u32>,
    pub(crate) visible: bool,
    pub(crate) opacity: f32,
    pub(crate) tint: Color,
    pub(crate) offset: Vec2,
    pub(crate) lattice: Lattice,
    pub(crate) cells: [u32; 2],
    /// `repeat` is left at 0: it follows from the picture.
    pub(crate) parallax: Parallax,
    /// Tiles and squares are drawn only inside this.
    pub(crate) clip: Option<Rect>,
    pub(crate) tileset: Option<TilesetId>,
    /// A value for each cell, row by row.
    pub(crate) grid: Option<Vec<u32>>,
    /// Whether each cell is drawn as a square in its value's colour.
    pub(crate) shows_grid: bool,
    pub(crate) tiles: Tiles,
    pub(crate) styles: Vec<TileStyle>,
    pub(crate) pattern_seed: super::rules::PatternSeed,
    /// How the editor would draw a further tile.
    pub(crate) tile_box: TileBox,
    /// Whether the editor sorts its entities from the top down.
    pub(crate) is_top_down: bool,
    pub(crate) entities: Vec<Entity>,
    pub(crate) picture: Option<Picture>,
    /// Shapes that belong to no tile or entity.
    pub(crate) colliders: Vec<Collider>,
    pub(crate) fields: Vec<Field>,
}

impl Layer {
    /// An empty, visible layer of rectangular cells.
    pub(crate) fn new(
        definition: LayerDefId,
        offset: Vec2,
        cell_size: Vec2,
        cells: [u32; 2],
    ) -> Self {
        Self {
            definition,
            id: String::new(),
            order: None,
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            offset,
            lattice: Lattice::new(Arrangement::Orthogonal, offset, cell_size, 0.0),
            cells,
            parallax: Parallax::NONE,
            clip: None,
            tileset: None,
            grid: None,
            shows_grid: false,
            tiles: Tiles::default(),
            styles: Vec::new(),
            pattern_seed: Default::default(),
            tile_box: TileBox::Fixed {
                rect: Rect::at(Vec2::ZERO, cell_size),
                flip_shift: Vec2::ZERO,
            },
            is_top_down: false,
            entities: Vec::new(),
            picture: None,
            colliders: Vec::new(),
            fields: Vec::new(),
        }
    }

    /// A colour under the layer's tint and opacity, and under an opacity of its own.
    pub(crate) fn shade(&self, color: Color, opacity: f32) -> Color {
        Brush::shade(color, self.tint, self.opacity * opacity)
    }

    pub(crate) fn is_y_sorted(&self, definitions: &Definitions) -> bool {
        definitions.layer(self.definition).y_sort.unwrap_or(self.is_top_down)
    }
}

/// Where a layer draws a tile, from the corner of the tile's cell.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TileBox {
    /// Every tile fills `rect`. A flip moves it by `flip_shift` on that axis.
    Fixed { rect: Rect, flip_shift: Vec2 },
    /// A tile stands on the bottom-left corner of this box, as its tileset's look says.
    Standing(Rect),
}

/// How the tiles that share it are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TileStyle {
    /// Where the picture goes, from the tile's position. With `transpose`, the size is after the swap.
    pub(crate) rect: Rect,
    pub(crate) orientation: Orientation,
    /// Degrees clockwise about the middle of `rect`, after the orientation.
    pub(crate) rotation: f32,
    /// The size of a box around the middle of `rect`, in which each frame of an animation keeps its
    /// proportions. Without one, frames are stretched over `rect`.
    pub(crate) frame_box: Option<Vec2>,
}

impl TileStyle {
    /// The rotation of a tile at `position`, if it has one.
    #[inline]
    pub(crate) fn transform(&self, position: Vec2) -> Option<Affine> {
        let turn =
            || about(self.rect.moved(position).center(), rotation_axes(self.rotation, Vec2::ONE));
        (self.rotation != 0.0).then(turn)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub(crate) definition: EntityDefId,
    /// Unique among the entities of a project, and stable.
    pub(crate) id: String,
    pub(crate) label: String,
    /// Of the pivot.
    pub(crate) position: Vec2,
    pub(crate) size: Vec2,
    pub(crate) pivot: Vec2,
    /// Degrees clockwise about the pivot, after the scale.
    pub(crate) rotation: f32,
    pub(crate) scale: Vec2,
    pub(crate) color: Color,
    pub(crate) visible: bool,
    pub(crate) shape: EntityShape,
    /// Of a polygon, polyline or path, already rotated.
    pub(crate) points: Vec<Vec2>,
    /// Fills its rectangle as its definition says. `Art::Flat` takes the entity's colour.
    pub(crate) art: Option<Art>,
    pub(crate) art_orientation: Orientation,
    /// Moves the art, before the scale and rotation.
    pub(crate) art_offset: Vec2,
    /// The size that the art fills about the pivot, if it is not the entity's.
    pub(crate) art_size: Option<Vec2>,
    /// As in a [`TileStyle`], around the middle of the art.
    pub(crate) frame_box: Option<Vec2>,
    pub(crate) opacity: f32,
    /// The objects of a class are often alike, and then share one list.
    pub(crate) fields: Arc<[Field]>,
}

impl Entity {
    /// A visible rectangle with its pivot at the top left, and no picture.
    pub(crate) fn new(definition: EntityDefId, id: String, position: Vec2, size: Vec2) -> Self {
        Self {
            definition,
            id,
            label: String::new(),
            position,
            size,
            pivot: Vec2::ZERO,
            rotation: 0.0,
            scale: Vec2::ONE,
            color: Color::WHITE,
            visible: true,
            shape: EntityShape::Rectangle,
            points: Vec::new(),
            art: None,
            art_orientation: Orientation::default(),
            art_offset: Vec2::ZERO,
            art_size: None,
            frame_box: None,
            opacity: 1.0,
            fields: Arc::default(),
        }
    }

    /// Its fields, if any of their values needs a change. Only then does it take its own copy.
    pub(crate) fn fields_with(&mut self, needs_change: fn(&Value) -> bool) -> &mut [Field] {
        let mut is_needed = false;
        for field in &*self.fields {
            field.value.walk(0, &mut |value, _| is_needed |= needs_change(value));
        }
        if is_needed { Arc::make_mut(&mut self.fields) } else { &mut [] }
    }

    /// Before the scale and rotation.
    pub(crate) fn rect(&self) -> Rect {
        Rect::at(self.position - self.pivot * self.size, self.size)
    }

    /// Where its art goes, before the scale and rotation.
    pub(crate) fn art_rect(&self) -> Rect {
        let size = self.art_size.unwrap_or(self.size);
        Rect::at(self.position - self.pivot * size, size).moved(self.art_offset)
    }

    /// The scale and rotation, if there is any.
    pub(crate) fn transform(&self) -> Option<Affine> {
        let is_plain = self.rotation == 0.0 && self.scale == Vec2::ONE;
        (!is_plain).then(|| about(self.position, rotation_axes(self.rotation, self.scale)))
    }
}

/// Where the x and y axes go under a scale and then a clockwise rotation.
pub(crate) fn rotation_axes(degrees: f32, scale: Vec2) -> [Vec2; 2] {
    let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
    // Rounding makes right angles exact, and hides the last bit, in which maths libraries differ.
    let [sin, cos] = [sin, cos].map(|value| ((value * 1e9).round() / 1e9) as f32 + 0.0);
    [Vec2::new(cos, sin) * scale.x, Vec2::new(0.0 - sin, cos) * scale.y]
}

fn about(center: Vec2, [x_axis, y_axis]: [Vec2; 2]) -> Affine {
    Affine { x_axis, y_axis, translation: center - x_axis * center.x - y_axis * center.y }
}
