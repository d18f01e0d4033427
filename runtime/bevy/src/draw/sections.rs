//! A layer's tiles as a few meshes.
//!
//! The pack's chunks are small, so they are joined into sections. Larger sections mean fewer entities
//! and draw calls. Smaller ones are culled better, and are quicker to make again after an edit.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::edit::BatchKey;
use levelpack::{Batch, Layer};

use super::meshes::{Meshes, Shown, share};
use super::{MESHES_Z, scenery};
use crate::LayerNode;
use crate::space::unflipped;

/// A section holds the chunks whose middles lie in one square of this many cells.
const SQUARE_CELLS: f32 = 64.0;
/// A square is never fewer pixels wide than this, as some layers have tiny cells or none.
const LEAST_SQUARE: f32 = 512.0;

/// A square, and how many sections of that square come earlier.
type Key = (IVec2, u32);

struct Section<'a> {
    key: Key,
    bounds: levelpack::Rect,
    chunks: Vec<Batch<'a>>,
}

/// What a layer shows: the meshes of each section, and the keys of the chunks that they hold.
#[derive(Component, Default)]
pub(super) struct Sections(HashMap<Key, (Shown, Vec<BatchKey>)>);

/// Brings a layer's meshes up to date. `is_stale` says whether the tiles of a chunk have changed.
pub(super) fn draw(
    world: &mut World,
    layer: Entity,
    node: &LayerNode,
    is_stale: impl Fn(BatchKey) -> bool,
) {
    let old = world.get_mut::<Sections>(layer).map(|old| std::mem::take(&mut old.into_inner().0));
    let (mut old, mut new) = (old.unwrap_or_default(), HashMap::new());
    let sections = plan(node.get());
    for (number, section) in sections.iter().enumerate() {
        let z = share(&MESHES_Z, number, sections.len());
        let keys: Vec<_> = section.chunks.iter().map(|chunk| chunk.key()).collect();
        let (mut shown, old_keys) = old.remove(&section.key).unwrap_or_default();
        if old_keys != keys || keys.iter().any(|&chunk| is_stale(chunk)) {
            section.meshes(node).show(world, layer, &mut shown, z);
        } else {
            shown.spread(world, z);
        }
        new.insert(section.key, (shown, keys));
    }
    old.into_values().for_each(|(shown, _)| shown.erase(world));
    if let Ok(mut layer) = world.get_entity_mut(layer) {
        layer.insert(Sections(new));
    }
}

pub(super) fn erase(world: &mut World, layer: Entity) {
    let sections = world.get_entity_mut(layer).ok().and_then(|mut it| it.take::<Sections>());
    sections.unwrap_or_default().0.into_values().for_each(|(shown, _)| shown.erase(world));
}

pub(super) fn look_the_same(old: &LayerNode, new: &LayerNode) -> bool {
    fn meshes(node: &LayerNode) -> impl Iterator<Item = Meshes<'_>> {
        plan(node.get()).into_iter().map(|section| section.meshes(node))
    }
    meshes(old).eq(meshes(new))
}

/// A chunk joins the last section of its square, unless it overlaps a later section. That keeps the
/// order of drawing wherever it can be seen.
fn plan(layer: Layer<'_>) -> Vec<Section<'_>> {
    let square =
        (unflipped(layer.lattice().cell_size()) * SQUARE_CELLS).max(Vec2::splat(LEAST_SQUARE));
    let (mut sections, mut last_in) = (Vec::<Section>::new(), HashMap::<IVec2, usize>::new());
    for chunk in scenery(layer).flat_map(Batch::chunks) {
        let bounds = chunk.bounds();
        let place = (unflipped(bounds.center() - layer.offset()) / square).floor().as_ivec2();
        let last = last_in.get(&place).copied();
        let has_room = |&number: &usize| {
            let joined = sections[number].bounds.union(bounds);
            unflipped(joined.size()).cmple(square * 2.0).all()
                && sections[number + 1..].iter().all(|it| it.bounds.intersection(bounds).is_none())
        };
        if let Some(section) = last.filter(has_room).map(|number| &mut sections[number]) {
            section.bounds = section.bounds.union(bounds);
            section.chunks.push(chunk);
        } else {
            let key = (place, last.map_or(0, |last| sections[last].key.1 + 1));
            last_in.insert(place, sections.len());
            sections.push(Section { key, bounds, chunks: vec![chunk] });
        }
    }
    sections
}

impl Section<'_> {
    fn meshes<'n>(&self, node: &'n LayerNode) -> Meshes<'n> {
        let mut meshes = Meshes::new(&node.open.pages, node.get().lattice());
        for chunk in &self.chunks {
            if chunk.is_animated() {
                chunk.still_draws().for_each(|draw| meshes.add_animated(&draw, 0.0));
            } else {
                chunk.still_draws().for_each(|draw| meshes.add_still(&draw));
            }
        }
        meshes
    }
}
