//! Sorts quads into meshes by their texture, and puts those meshes in the world.

use std::ops::Range;

use bevy::camera::visibility::NoAutoAabb;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::{Draw, Lattice, TextureId, Vertex};

use super::animation::{self, Frames, Timing};
use super::triangles::Triangles;
use super::{InheritsLayers, LayerMaterial, Pages};
use crate::nodes::discard;
use crate::space::{set_z, unflipped};

/// A quad that covers more cells than this counts as covering all of them.
const MOST_CELLS: f32 = 64.0;

/// Marks a mesh that the plugin made, among children that the game may have added.
#[derive(Component, Clone)]
#[require(Transform, Visibility, NoAutoAabb, InheritsLayers)]
pub(super) struct Drawn {
    pub(super) image: Option<Handle<Image>>,
}

/// Quads in the order of drawing, as few meshes as that order allows.
///
/// A quad joins the last mesh of its texture, unless it overlaps a quad in a later mesh. So tiles
/// from two textures can alternate without making a mesh each.
pub(super) struct Meshes<'a> {
    pages: &'a Pages,
    meshes: Vec<(Option<TextureId>, Triangles)>,
    /// A box in the grid that overlaps are found by.
    cell: levelpack::Rect,
    /// The last mesh that has a quad in each cell, where that is not the first mesh.
    topmost: HashMap<IVec2, usize>,
    /// The last mesh that has a large quad.
    floor: usize,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(pages: &'a Pages, lattice: &Lattice) -> Self {
        let cell = lattice.cell_rect(default());
        Self { pages, meshes: Vec::new(), cell, topmost: default(), floor: 0 }
    }

    /// Adds a draw that has no animated tile.
    pub(super) fn add_still(&mut self, draw: &Draw) {
        draw.quads()
            .for_each(|quad| self.push(draw.texture(), draw.vertices(quad), Timing::ALWAYS));
    }

    /// Adds a draw that was made for the time `seconds`, with every frame of its animated tiles.
    pub(super) fn add_animated(&mut self, draw: &Draw, seconds: f64) {
        for quad in draw.quads() {
            let corners = draw.vertices(quad);
            let frames = draw.tile(&quad).and_then(|tile| {
                let animation = tile.animation()?;
                let shown = animation.frame_at(seconds)?.sprite().whole()?;
                Some(animation::of_tile(animation, corners, shown, self.pages))
            });
            match frames {
                Some(frames) => self.add_frames(frames),
                None => self.push(draw.texture(), corners, Timing::ALWAYS),
            }
        }
    }

    pub(super) fn add_frames(&mut self, frames: impl Iterator<Item = Frames>) {
        animation::joined(frames).for_each(|run| self.push(run.texture, run.corners, run.timing));
    }

    #[inline]
    fn push(&mut self, texture: Option<TextureId>, corners: [Vertex; 4], timing: Timing) {
        let number = match self.meshes[..] {
            [(only, _)] if only == texture => 0,
            _ => self.mesh_for(texture, &corners),
        };
        self.meshes[number].1.push(corners, timing);
    }

    fn mesh_for(&mut self, texture: Option<TextureId>, corners: &[Vertex; 4]) -> usize {
        let cells = self.cells_under(corners);
        let covered = match cells.clone() {
            Some(cells) => cells.filter_map(|cell| self.topmost.get(&cell).copied()).max(),
            None => self.meshes.len().checked_sub(1),
        };
        let mut above = covered.unwrap_or(0).max(self.floor)..self.meshes.len();
        let number = above.find(|&number| self.meshes[number].0 == texture).unwrap_or_else(|| {
            self.meshes.push((texture, Triangles::new()));
            self.meshes.len() - 1
        });
        match cells {
            Some(cells) if number > 0 => self.topmost.extend(cells.map(|cell| (cell, number))),
            Some(_) => {}
            None => self.floor = number,
        }
        number
    }

    /// `None` for a large quad.
    fn cells_under(
        &self,
        corners: &[Vertex; 4],
    ) -> Option<impl Iterator<Item = IVec2> + Clone + use<>> {
        let bounds = levelpack::Rect::around(corners.map(|corner| corner.position));
        let in_cells = |point| unflipped(point - self.cell.min()) / unflipped(self.cell.size());
        let (first, end) = (in_cells(bounds.min()).floor(), in_cells(bounds.max()).ceil());
        let is_small = (end - first).max(Vec2::ONE).element_product() <= MOST_CELLS;
        let (first, end) = (first.as_ivec2(), end.as_ivec2());
        let row = move |y| (first.x..end.x).map(move |x| ivec2(x, y));
        (is_small && self.cell.width > 0.0).then(|| (first.y..end.y).flat_map(row))
    }

    /// Puts the meshes under `parent`, spread over a range of z. They take the place of `shown`,
    /// whose entities are used again where they can be.
    pub(super) fn show(self, world: &mut World, parent: Entity, shown: &mut Shown, z: Range<f32>) {
        // One of the game's observers may have despawned it.
        if world.get_entity(parent).is_err() {
            return;
        }
        let mut spare = std::mem::take(&mut shown.0);
        for (texture, triangles) in self.meshes {
            let ((mesh, bounds), image) = (triangles.finish(), self.pages.image(texture));
            let has_image =
                |&old: &Entity| world.get::<Drawn>(old).is_some_and(|it| it.image == image);
            let old = spare.iter().position(has_image).map(|found| spare.swap_remove(found));
            let mesh = (Mesh2d(world.resource_mut::<Assets<Mesh>>().add(mesh)), bounds);
            shown.0.push(match old {
                Some(old) => world.entity_mut(old).insert(mesh).id(),
                None => {
                    let own = world.get::<LayerMaterial>(parent).cloned();
                    let mut new =
                        world.spawn((ChildOf(parent), Drawn { image: image.clone() }, mesh));
                    match own {
                        Some(own) => own.dress(&mut new, image),
                        None => _ = new.insert(self.pages.material(texture)),
                    }
                    new.id()
                }
            });
        }
        Shown(spare).erase(world);
        shown.spread(world, z);
    }
}

/// Whether they look the same, even if they come from two packs.
impl PartialEq for Meshes<'_> {
    fn eq(&self, other: &Self) -> bool {
        let ours = self.meshes.iter().map(|(id, triangles)| (self.pages.image(*id), triangles));
        ours.eq(other.meshes.iter().map(|(id, triangles)| (other.pages.image(*id), triangles)))
    }
}

/// The entities that show some [`Meshes`], back to front.
#[derive(Default)]
pub(super) struct Shown(pub(super) Vec<Entity>);

impl Shown {
    pub(super) fn spread(&self, world: &mut World, z: Range<f32>) {
        for (number, &mesh) in self.0.iter().enumerate() {
            set_z(world, mesh, share(&z, number, self.0.len()).start);
        }
    }

    pub(super) fn erase(self, world: &mut World) {
        self.0.into_iter().for_each(|mesh| discard(world, mesh));
    }
}

/// One of `count` equal parts of a range.
pub(super) fn share(whole: &Range<f32>, number: usize, count: usize) -> Range<f32> {
    let at = |number: usize| whole.start.lerp(whole.end, number as f32 / count as f32);
    at(number)..at(number + 1)
}
