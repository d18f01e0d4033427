//! The column and row of a cell.

use std::ops::{Add, AddAssign, Sub};

use bevy::prelude::*;
use levelpack::{Cell, Layer};

use crate::ToBevy;
use crate::space::to_pixels;

/// A cell of a layer, counted as the editor counts: from the top-left corner, with y down.
///
/// Each entity and each cell's entity starts with the cell that it was placed in. The plugin does not
/// move an entity whose coordinates change. A game that moves on a grid does that itself:
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::{EntityNode, GridCoords};
/// fn follow(mut moved: Query<(&GridCoords, &EntityNode, &mut Transform), Changed<GridCoords>>) {
///     for (coords, node, mut transform) in &mut moved {
///         if let Some(layer) = node.get().layer() {
///             transform.translation = coords.center_in(layer).extend(transform.translation.z);
///         }
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deref, DerefMut)]
#[reflect(Component, Default, PartialEq)]
pub struct GridCoords(pub IVec2);

impl GridCoords {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self(IVec2::new(x, y))
    }

    /// The cell of a layer that holds a point, which is relative to the level.
    pub fn at(layer: Layer, point: Vec2) -> Self {
        layer.lattice().cell_at(to_pixels(point)).into()
    }

    /// The middle of this cell of a layer, relative to the level.
    pub fn center_in(self, layer: Layer) -> Vec2 {
        layer.lattice().cell_rect(self.into()).center().to_bevy()
    }
}

impl From<Cell> for GridCoords {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x, cell.y)
    }
}

impl From<GridCoords> for Cell {
    fn from(coords: GridCoords) -> Self {
        Self::new(coords.x, coords.y)
    }
}

impl Add<IVec2> for GridCoords {
    type Output = Self;

    fn add(self, step: IVec2) -> Self {
        Self(self.0 + step)
    }
}

impl AddAssign<IVec2> for GridCoords {
    fn add_assign(&mut self, step: IVec2) {
        self.0 += step;
    }
}

impl Sub for GridCoords {
    type Output = IVec2;

    fn sub(self, other: Self) -> IVec2 {
        self.0 - other.0
    }
}
