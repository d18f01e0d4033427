//! Rules that give a block the tile that joins it to its neighbours of the same material.
//!
//! A value names a shape or a material. A shape takes the material that its cell was saved with, or
//! else a neighbour's, or else the layer's commonest.

use alloc::vec::Vec;

use super::window::{Area, Window, stepped};
use super::{Changes, Job, RuleTile, saved_tile, some_rows};
use crate::format::read_section;
use crate::format::rules::{
    DIRECTIONS, MaskSection, StoredCellShape, StoredMaterial, joined_sides,
};
use crate::{Cell, Layer, Orientation};

/// A cell's material may come from a neighbour, and its tile depends on its neighbours' materials.
pub(super) const REACH: i32 = 2;
const BLOCK: usize = 0;
/// The commonest material is found among this many tiles, so that a huge layer costs no more.
const SAMPLE: usize = 4096;

#[derive(Clone)]
pub(super) struct Masks {
    materials: Vec<StoredMaterial>,
    shapes: Vec<StoredCellShape>,
    tile_of_mask: [u8; 256],
    usual_material: Option<usize>,
}

#[derive(Clone, Copy)]
struct Paint {
    material: usize,
    shape: usize,
}

/// What is known of a cell without looking at its neighbours.
#[derive(Clone, Copy, Default)]
struct Stated {
    saved_tile: Option<u32>,
    material: Option<usize>,
    /// `None` for an empty cell.
    shape: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Scratch {
    stated: Window<Stated>,
    paints: Window<Option<Paint>>,
}

impl Masks {
    pub(super) fn of(layer: Layer<'_>) -> Option<Self> {
        let section: MaskSection = read_section(layer.scope.definitions.segment)?;
        let stored = section.layers.iter().find(|own| own.definition == layer.stored.definition)?;
        let mut masks = Self {
            materials: some_rows(stored.materials, section.materials)?,
            shapes: some_rows(stored.shapes, section.shapes)?,
            tile_of_mask: stored.tile_of_mask.of(section.tile_of_mask).try_into().ok()?,
            usual_material: None,
        };
        let mut counts = alloc::vec![0; masks.materials.len()];
        let placed =
            layer.tiles().take(SAMPLE).filter_map(|tile| masks.paint_of(tile.data()?.number()));
        placed.for_each(|paint| counts[paint.material] += 1);
        let ordinary = (0..counts.len()).rev().filter(|&material| masks.is_ordinary(material));
        masks.usual_material = ordinary.max_by_key(|&material| counts[material]);
        Some(masks)
    }

    fn is_ordinary(&self, material: usize) -> bool {
        self.materials[material].is_special == 0
    }

    fn paint_of(&self, number: u32) -> Option<Paint> {
        let material =
            self.materials.partition_point(|own| own.first_tile <= number).checked_sub(1)?;
        let id = number.checked_sub(self.materials[material].first_tile)?;
        let shape = self.shapes.iter().rposition(|shape| u32::from(shape.first_tile) <= id)?;
        Some(Paint { material, shape })
    }

    fn value_of(&self, Paint { material, shape }: Paint) -> u32 {
        if self.is_ordinary(material) {
            self.shapes[shape].value
        } else {
            self.materials[material].value
        }
    }

    pub(super) fn saved_value(&self, layer: Layer<'_>, cell: Cell) -> u32 {
        let paint = saved_tile(layer, cell).and_then(|(number, _)| self.paint_of(number));
        paint.map_or(0, |paint| self.value_of(paint))
    }

    fn stated(&self, saved_tile: Option<u32>, edited: Option<u32>) -> Stated {
        let saved = saved_tile.and_then(|number| self.paint_of(number));
        let (material, shape) = saved.map(|paint| (paint.material, paint.shape)).unzip();
        let saved_value = saved.map_or(0, |paint| self.value_of(paint));
        let Some(value) = edited.filter(|&value| value != saved_value) else {
            return Stated { saved_tile, material, shape };
        };
        match self.materials.iter().position(|own| own.value == value) {
            Some(named) => Stated { saved_tile, material: Some(named), shape: Some(BLOCK) },
            None => Stated {
                saved_tile,
                material: material.filter(|&own| self.is_ordinary(own)),
                shape: self.shapes.iter().position(|own| own.value == value),
            },
        }
    }

    fn paint(&self, cell: Cell, stated: &Window<Stated>) -> Option<Paint> {
        let Stated { material, shape, .. } = stated.get(cell);
        let of_a_neighbour = || {
            // The sides are asked before the corners.
            let steps = [0, 2, 4, 6, 1, 3, 5, 7].map(|direction| DIRECTIONS[direction]);
            let mut materials =
                steps.iter().filter_map(|&step| stated.get(stepped(cell, step)).material);
            materials.find(|&material| self.is_ordinary(material))
        };
        Some(Paint {
            shape: shape?,
            material: material.or_else(of_a_neighbour).or(self.usual_material)?,
        })
    }

    pub(super) fn redraw(
        &self,
        Job { layer, area, changes, .. }: Job<'_, impl Changes>,
        Scratch { stated, paints }: &mut Scratch,
        visit: &mut impl FnMut(Cell, Option<&[RuleTile]>),
    ) {
        let inside = Area::of(layer);
        stated.fill(area.grown(REACH), |cell| {
            let read =
                || self.stated(saved_tile(layer, cell).map(|tile| tile.0), changes.value(cell));
            inside.contains(cell).then(read).unwrap_or_default()
        });
        paints.fill(area.grown(1), |cell| self.paint(cell, stated));
        area.for_each(|cell| {
            let number = paints.get(cell).map(|Paint { material, shape }| {
                let sides_of = |step| match paints.get(stepped(cell, step)) {
                    Some(other) if other.material == material => {
                        self.shapes[other.shape].sides as u8
                    }
                    // A block goes on past the edge of the level.
                    _ if !inside.contains(stepped(cell, step)) => u8::MAX,
                    _ => 0,
                };
                let id = match shape {
                    BLOCK => self.tile_of_mask[usize::from(joined_sides(sides_of))].into(),
                    _ => self.shapes[shape].first_tile.into(),
                };
                self.materials[material].first_tile.saturating_add(id)
            });
            let tile =
                number.map(|number| RuleTile::filling(cell, number, Orientation::default(), layer));
            visit(cell, (number != stated.get(cell).saved_tile).then_some(tile.as_slice()));
        });
    }
}
