//! A y-sorted layer's tiles, as a mesh for each line that tiles stand on.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::{Batch, ByFeet, Camera, Quad};

use super::meshes::{Meshes, Shown};
use super::{YSorted, scenery};
use crate::LayerNode;

/// What a layer shows: the meshes and the quads of each line, by the bits of its y.
#[derive(Component, Default)]
pub(super) struct Rows(HashMap<u32, (Shown, Vec<Quad>)>);

/// Brings a layer's meshes up to date. A row whose quads are the same is kept, unless `is_all_stale`.
pub(super) fn draw(world: &mut World, layer: Entity, node: &LayerNode, is_all_stale: bool) {
    let old = world.get_mut::<Rows>(layer).map(|old| std::mem::take(&mut old.into_inner().0));
    let (mut old, mut new) = (old.unwrap_or_default(), HashMap::new());
    let bounds = scenery(node.get()).map(Batch::bounds).reduce(levelpack::Rect::union);
    let camera = Camera::over(bounds.unwrap_or_default()).without_parallax();
    let runs: Vec<_> =
        ByFeet::new([node.get()], &camera).filter(|run| run.entity.is_none()).collect();
    for row in runs.chunk_by(|a, b| a.foot == b.foot) {
        let (foot, quads) = (row[0].foot, row.iter().flat_map(|run| run.draw.quads()).collect());
        let (mut shown, old_quads) = old.remove(&foot.to_bits()).unwrap_or_default();
        if is_all_stale || quads != old_quads {
            let mut meshes = Meshes::new(&node.open.pages, node.get().lattice());
            row.iter().for_each(|run| meshes.add_animated(&run.draw, 0.0));
            meshes.show(world, layer, &mut shown, 0.0..0.0);
            for (number, &mesh) in shown.0.iter().enumerate() {
                if let Ok(mut mesh) = world.get_entity_mut(mesh) {
                    mesh.insert(YSorted::of_row(foot, number));
                }
            }
        }
        new.insert(foot.to_bits(), (shown, quads));
    }
    old.into_values().for_each(|(shown, _)| shown.erase(world));
    if let Ok(mut layer) = world.get_entity_mut(layer) {
        layer.insert(Rows(new));
    }
}

pub(super) fn erase(world: &mut World, layer: Entity) {
    let rows = world.get_entity_mut(layer).ok().and_then(|mut it| it.take::<Rows>());
    rows.unwrap_or_default().0.into_values().for_each(|(shown, _)| shown.erase(world));
}
