//! Layers that repeat. Their meshes hold only the copies that the camera sees.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::prelude::*;
use levelpack::{Affine, Batch, Part, TextureId};

use super::parallax::View;
use super::triangles::Triangles;
use super::{Drawn, mesh_z, scenery};
use crate::LayerNode;

/// The copies of a layer's quads that come from one texture.
#[derive(Component)]
#[require(Drawn, Aabb, NoAutoAabb)]
pub(super) struct Copies {
    texture: Option<TextureId>,
    /// The layer's placement and the view that the mesh was made for.
    made_for: Option<(Affine, levelpack::Rect)>,
}

pub(super) fn spawn(world: &mut World, layer: Entity, node: &LayerNode) {
    let mut textures: Vec<_> = scenery(node.get()).map(|it| it.draw_still().texture()).collect();
    if scenery(node.get()).any(Batch::is_animated) {
        // A later frame may be on any page.
        textures.extend(node.open.level.textures().iter().copied().map(Some));
    }
    textures.sort_unstable();
    textures.dedup();
    for (number, &texture) in textures.iter().enumerate() {
        let mesh = world.resource::<Assets<Mesh>>().reserve_handle();
        world.spawn((
            ChildOf(layer),
            Transform::from_xyz(0.0, 0.0, mesh_z(number, textures.len())),
            Visibility::Hidden,
            Mesh2d(mesh),
            node.open.pages.material(texture),
            Copies { texture, made_for: None },
        ));
    }
}

pub(super) fn fill_view(
    layers: Query<(&LayerNode, &View)>,
    mut all: Query<(&ChildOf, &mut Copies, &Mesh2d, &mut Aabb, &mut Visibility)>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    for (child_of, mut copies, handle, mut bounds, mut visibility) in &mut all {
        let Ok((node, View(camera))) = layers.get(child_of.parent()) else { continue };
        let layer = node.get();
        let wanted = (layer.transform(camera), camera.bounds());
        let is_animated = layer.batches().any(Batch::is_animated);
        if copies.made_for.replace(wanted) == Some(wanted) && !is_animated {
            continue;
        }
        let mut triangles = Triangles::with_capacity(0);
        for draw in layer.draws(camera) {
            if draw.texture() == copies.texture && draw.part() != Part::Entities {
                triangles.extend(&draw, draw.quads());
            }
        }
        if triangles.is_empty() {
            visibility.set_if_neq(Visibility::Hidden);
        } else {
            visibility.set_if_neq(Visibility::Inherited);
            let mesh;
            (mesh, *bounds) = triangles.finish();
            meshes.insert(handle, mesh)?;
        }
    }
    Ok(())
}
