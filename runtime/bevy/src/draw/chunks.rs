//! A layer's tiles as a few meshes.

use std::ops::Range;

use bevy::prelude::*;
use levelpack::{Cell, Draw, Layer, TextureId};

use super::animation::{Animated, Frames};
use super::triangles::Triangles;
use super::{Drawn, mesh_z, scenery};
use crate::LayerNode;
use crate::cells::RemovedCells;
use crate::nodes::{children_with, discard};

/// The pack's chunks are joined up to these limits. Larger meshes mean fewer entities and draw
/// calls; smaller ones are culled better, and are quicker to make again when a cell is removed.
const MOST_QUADS: usize = 4096;
const MOST_PIXELS: f32 = 2048.0;

/// The quads of one mesh.
#[derive(Component, Clone)]
#[require(Drawn)]
struct Chunk {
    texture: Option<TextureId>,
    /// The batch, if it is animated. Such a batch shares its mesh with no other.
    animated: Option<usize>,
    bounds: levelpack::Rect,
    runs: Vec<Run>,
}

/// Counted within the layer and the batch, so that it still holds after a reload that changes only
/// other layers.
#[derive(Clone)]
struct Run {
    batch: usize,
    quads: Range<usize>,
}

pub(super) fn spawn(world: &mut World, layer: Entity, node: &LayerNode) {
    let (data, draws) = (node.get(), still_draws(node));
    let removed =
        world.get::<RemovedCells>(node.open.root).into_iter().flat_map(|all| all.of(node));
    let removed = sorted(removed.flat_map(|cell| data.quads_at(cell)));
    let chunks = plan(data);
    let count = chunks.len();
    for (number, mut chunk) in chunks.into_iter().enumerate() {
        chunk.leave_out(&removed, &draws);
        if chunk.runs.is_empty() {
            continue;
        }
        let mesh = chunk.triangles(&draws).add_to(&mut world.resource_mut());
        let place = (ChildOf(layer), Transform::from_xyz(0.0, 0.0, mesh_z(number, count)));
        if let Some(batch) = chunk.animated {
            let animated = Animated::bundle(world, Frames::Batch(batch), &draws[batch], &node.open);
            world.spawn((place, mesh, animated, chunk));
        } else {
            world.spawn((place, mesh, node.open.pages.material(chunk.texture), chunk));
        }
    }
}

/// Makes the meshes that show a cell again, without it.
pub(crate) fn remove_cell(world: &mut World, layer: Entity, node: &LayerNode, cell: Cell) {
    let (removed, draws) = (sorted(node.get().quads_at(cell)), still_draws(node));
    for (entity, mut chunk) in children_with::<Chunk>(world, layer) {
        let before = chunk.quads();
        chunk.leave_out(&removed, &draws);
        if chunk.runs.is_empty() {
            discard(world, entity);
        } else if chunk.quads() < before {
            let mesh = chunk.triangles(&draws).add_to(&mut world.resource_mut());
            world.entity_mut(entity).insert((mesh, chunk));
        }
    }
}

fn still_draws(node: &LayerNode) -> Vec<Draw<'_>> {
    scenery(node.get()).map(|batch| batch.draw_still()).collect()
}

fn sorted(quads: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut quads: Vec<_> = quads.collect();
    quads.sort_unstable();
    quads
}

/// Joins only chunks that follow each other, which keeps the order of drawing.
fn plan(layer: Layer) -> Vec<Chunk> {
    let mut chunks: Vec<Chunk> = Vec::new();
    for (number, batch) in scenery(layer).enumerate() {
        let draw = batch.draw_still();
        let (texture, animated) = (draw.texture(), batch.is_animated().then_some(number));
        let within = |quad: u32| quad.saturating_sub(draw.range().start) as usize;
        for (bounds, quads) in batch.chunks() {
            let run = Run { batch: number, quads: within(quads.start)..within(quads.end) };
            let next = Chunk { texture, animated, bounds, runs: vec![run] };
            match chunks.last_mut() {
                Some(last) if last.has_room_for(&next) => {
                    last.bounds = last.bounds.union(bounds);
                    last.runs.extend(next.runs);
                }
                _ => chunks.push(next),
            }
        }
    }
    chunks
}

impl Chunk {
    fn quads(&self) -> usize {
        self.runs.iter().map(|run| run.quads.len()).sum()
    }

    fn has_room_for(&self, next: &Self) -> bool {
        let joined = self.bounds.union(next.bounds);
        (self.texture, self.animated) == (next.texture, next.animated)
            && joined.width.max(joined.height) <= MOST_PIXELS
            && self.quads() + next.quads() <= MOST_QUADS
    }

    /// `removed` holds sorted indexes into the level's quads.
    fn leave_out(&mut self, removed: &[u32], draws: &[Draw]) {
        let mut kept = Vec::new();
        for Run { batch, quads } in self.runs.drain(..) {
            let first = draws[batch].range().start as usize;
            let from = removed.partition_point(|&quad| (quad as usize) < first + quads.start);
            let gaps = removed[from..].iter().map(|&quad| quad as usize - first);
            let mut start = quads.start;
            for gap in gaps.take_while(|&gap| gap < quads.end).chain([quads.end]) {
                kept.extend((start < gap).then_some(Run { batch, quads: start..gap }));
                start = gap + 1;
            }
        }
        self.runs = kept;
    }

    fn triangles(&self, draws: &[Draw]) -> Triangles {
        let mut triangles = Triangles::with_capacity(self.quads().min(MOST_QUADS));
        for Run { batch, quads } in &self.runs {
            let draw = &draws[*batch];
            triangles.extend(draw, draw.quads().get(quads.clone()).unwrap_or_default());
        }
        triangles
    }
}
