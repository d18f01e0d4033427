//! A layer's tiles as a few meshes.
//!
//! The pack's chunks are small, so they are joined into sections. Larger sections mean fewer entities
//! and draw calls. Smaller ones are quicker to make again. So a section starts large, and is split
//! when the game first edits it.

use std::ops::Range;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use levelpack::edit::BatchKey;
use levelpack::{Batch, Layer, Rect};

use super::meshes::{Meshes, Shown, share};
use super::{MESHES_Z, scenery};
use crate::LayerNode;
use crate::space::unflipped;

/// A section holds the chunks whose middles lie in one square of this many cells.
const SQUARE_CELLS: f32 = 64.0;
/// A square is never fewer pixels wide than this, as some layers have tiny cells or none.
const LEAST_SQUARE: f32 = 512.0;
/// An edited square is split into this many along each side.
const SPLIT: f32 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Square {
    Whole(IVec2),
    Part(IVec2),
}

/// A square, and how many sections of that square come earlier.
type Key = (Square, u32);

struct Plan<'a> {
    key: Key,
    bounds: Rect,
    chunks: Vec<Batch<'a>>,
}

#[derive(Default)]
struct Section {
    shown: Shown,
    z: Range<f32>,
    /// Each with the bounds that it had when the section was planned.
    chunks: Vec<(BatchKey, Rect)>,
}

/// What a layer shows.
#[derive(Component, Default)]
pub(super) struct Sections {
    all: HashMap<Key, Section>,
    split: HashSet<IVec2>,
}

/// Brings a layer's meshes up to date. Unless `is_all_stale`, a section that has the same chunks stays.
pub(super) fn draw(world: &mut World, layer: Entity, node: &LayerNode, is_all_stale: bool) {
    with_sections(world, layer, |world, sections| {
        sections.draw(world, layer, node, |_| is_all_stale);
    });
}

/// Makes the sections of some chunks again. The keys are sorted.
pub(super) fn draw_edits(world: &mut World, layer: Entity, node: &LayerNode, edited: &[BatchKey]) {
    let is_edited = |key: BatchKey| edited.binary_search(&key).is_ok();
    with_sections(world, layer, |world, sections| {
        let is_touched = |section: &Section| section.chunks.iter().any(|&(key, _)| is_edited(key));
        let touched: Vec<_> = sections.all.iter_mut().filter(|it| is_touched(it.1)).collect();
        let squares = sections.split.len();
        sections.split.extend(touched.iter().filter_map(|((square, _), _)| match square {
            Square::Whole(place) => Some(place),
            Square::Part(_) => None,
        }));

        // The plan holds while each chunk stays in the room that it had. Planning reads the whole layer.
        let planned = || touched.iter().flat_map(|(_, section)| &section.chunks);
        let rooms: HashMap<_, _> = planned().copied().collect();
        let fits = |chunk: Batch| {
            rooms.get(&chunk.key()).is_some_and(|&room| room.union(chunk.bounds()) == room)
        };
        let mut chunks = edited.iter().filter_map(|&key| node.get().batch(key));
        if sections.split.len() > squares || !chunks.all(fits) {
            return sections.draw(world, layer, node, is_edited);
        }
        for (_, Section { shown, z, chunks }) in touched {
            let chunks = chunks.iter().filter_map(|&(key, _)| node.get().batch(key));
            meshes(node, chunks).show(world, layer, shown, z.clone());
        }
    });
}

pub(super) fn erase(world: &mut World, layer: Entity) {
    let sections = world.get_entity_mut(layer).ok().and_then(|mut it| it.take::<Sections>());
    sections.unwrap_or_default().all.into_values().for_each(|section| section.shown.erase(world));
}

pub(super) fn look_the_same(old: &LayerNode, new: &LayerNode) -> bool {
    fn all(node: &LayerNode) -> impl Iterator<Item = Meshes<'_>> {
        plan(node.get(), &default()).into_iter().map(|section| meshes(node, section.chunks))
    }
    all(old).eq(all(new))
}

fn with_sections(world: &mut World, layer: Entity, work: impl FnOnce(&mut World, &mut Sections)) {
    let own = world.get_mut::<Sections>(layer).map(|own| std::mem::take(own.into_inner()));
    let mut sections = own.unwrap_or_default();
    work(world, &mut sections);
    if let Ok(mut layer) = world.get_entity_mut(layer) {
        layer.insert(sections);
    }
}

impl Sections {
    /// Plans the sections anew. `is_stale` says whether the tiles of a chunk have changed.
    fn draw(
        &mut self,
        world: &mut World,
        layer: Entity,
        node: &LayerNode,
        is_stale: impl Fn(BatchKey) -> bool,
    ) {
        let (mut old, plans) = (std::mem::take(&mut self.all), plan(node.get(), &self.split));
        for (number, plan) in plans.iter().enumerate() {
            let z = share(&MESHES_Z, number, plans.len());
            let keys = plan.chunks.iter().map(|chunk| chunk.key());
            let Section { mut shown, chunks, .. } = old.remove(&plan.key).unwrap_or_default();
            if keys.clone().eq(chunks.iter().map(|&(key, _)| key)) && !keys.clone().any(&is_stale) {
                shown.spread(world, z.clone());
            } else {
                meshes(node, plan.chunks.iter().copied()).show(world, layer, &mut shown, z.clone());
            }
            let chunks = keys.zip(plan.chunks.iter().map(|chunk| chunk.bounds())).collect();
            self.all.insert(plan.key, Section { shown, z, chunks });
        }
        old.into_values().for_each(|section| section.shown.erase(world));
    }
}

/// A chunk joins the last section of its square, unless it overlaps a later section. That keeps the
/// order of drawing wherever it can be seen.
fn plan<'a>(layer: Layer<'a>, split: &HashSet<IVec2>) -> Vec<Plan<'a>> {
    let size =
        (unflipped(layer.lattice().cell_size()) * SQUARE_CELLS).max(Vec2::splat(LEAST_SQUARE));
    let (mut plans, mut last_in) = (Vec::<Plan>::new(), HashMap::<Square, usize>::new());
    for chunk in scenery(layer).flat_map(Batch::chunks) {
        let bounds = chunk.bounds();
        let middle = unflipped(bounds.center() - layer.offset()) / size;
        let square = match middle.floor().as_ivec2() {
            place if split.contains(&place) => Square::Part((middle * SPLIT).floor().as_ivec2()),
            place => Square::Whole(place),
        };
        let last = last_in.get(&square).copied();
        let has_room = |&number: &usize| {
            let joined = plans[number].bounds.union(bounds);
            unflipped(joined.size()).cmple(size * 2.0).all()
                && plans[number + 1..].iter().all(|it| it.bounds.intersection(bounds).is_none())
        };
        if let Some(plan) = last.filter(has_room).map(|number| &mut plans[number]) {
            plan.bounds = plan.bounds.union(bounds);
            plan.chunks.push(chunk);
        } else {
            let key = (square, last.map_or(0, |last| plans[last].key.1 + 1));
            last_in.insert(square, plans.len());
            plans.push(Plan { key, bounds, chunks: vec![chunk] });
        }
    }
    plans
}

fn meshes<'a>(node: &'a LayerNode, chunks: impl IntoIterator<Item = Batch<'a>>) -> Meshes<'a> {
    let mut meshes = Meshes::new(&node.open.pages, node.get().lattice());
    for chunk in chunks {
        if chunk.is_animated() {
            chunk.still_draws().for_each(|draw| meshes.add_animated(&draw, 0.0));
        } else {
            chunk.still_draws().for_each(|draw| meshes.add_still(&draw));
        }
    }
    meshes
}
