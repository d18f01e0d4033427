//! Layers that repeat. Their meshes hold only the copies that the camera sees.

use bevy::prelude::*;
use levelpack::{Affine, Part};

use super::MESHES_Z;
use super::meshes::{Meshes, Shown};
use super::parallax::View;
use crate::LayerNode;

/// The meshes of a repeating layer.
#[derive(Component, Default)]
pub(super) struct Copies {
    shown: Shown,
    /// The layer's placement and the view that the meshes were made for.
    made_for: Option<(Affine, levelpack::Rect)>,
}

/// Marks the meshes as stale, so that they are made again in this frame.
pub(super) fn draw(world: &mut World, layer: Entity) {
    if let Ok(mut layer) = world.get_entity_mut(layer) {
        layer.entry::<Copies>().or_default().into_mut().made_for = None;
    }
}

pub(super) fn erase(world: &mut World, layer: Entity) {
    let copies = world.get_entity_mut(layer).ok().and_then(|mut it| it.take::<Copies>());
    copies.unwrap_or_default().shown.erase(world);
}

pub(super) fn fill_views(
    mut layers: Query<(Entity, &LayerNode, &View, &mut Copies)>,
    mut commands: Commands,
) {
    for (entity, node, &view, mut copies) in &mut layers {
        let wanted = (node.get().transform(&view.camera), view.camera.bounds());
        if copies.made_for.replace(wanted) != Some(wanted) {
            let node = node.clone();
            commands.queue(move |world: &mut World| fill_view(world, entity, &node, view));
        }
    }
}

fn fill_view(world: &mut World, layer: Entity, node: &LayerNode, view: View) {
    let Some(mut copies) = world.get_mut::<Copies>(layer) else { return };
    let mut shown = std::mem::take(&mut copies.shown);
    let mut meshes = Meshes::new(&node.open.pages, node.get().lattice());
    for draw in node.get().draws(&view.camera).filter(|draw| draw.part() != Part::Entities) {
        meshes.add_animated(&draw, view.seconds);
    }
    meshes.show(world, layer, &mut shown, MESHES_Z);
    if let Some(mut copies) = world.get_mut::<Copies>(layer) {
        copies.shown = shown;
    }
}
