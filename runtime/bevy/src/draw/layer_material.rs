//! A material of the game's own for a layer.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy::asset::StrongHandle;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::sprite_render::Material2d;

type Dress = dyn Fn(&mut EntityWorldMut, Option<Handle<Image>>) + Send + Sync;

/// Put this on a [`LayerNode`](crate::LayerNode) to draw the layer's tiles with another material.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::prelude::*;
/// let dusk = LayerMaterial::new(|texture| TileMaterial { texture, color: Color::srgb(0.6, 0.6, 1.0) });
/// App::new().register_layer("Hills", move |layer, _| {
///     layer.insert(dusk.clone());
/// });
/// ```
///
/// Any `Material2d` will do. To keep tiles animated, have its `vertex_shader` return that of
/// [`TileMaterial`](crate::TileMaterial). Without that, each tile shows its first frame.
#[derive(Component, Clone)]
#[component(immutable)]
pub struct LayerMaterial(Arc<Dress>);

impl LayerMaterial {
    /// `make` is called for each texture that the layer draws from, and with `None` for quads of
    /// plain colour. Clones share what it makes. Change those materials through `Assets<M>`.
    pub fn new<M: Material2d>(
        make: impl Fn(Option<Handle<Image>>) -> M + Send + Sync + 'static,
    ) -> Self {
        // Weak, so that a texture is freed with the last level that uses it.
        let made = Mutex::new(HashMap::<Option<AssetId<Image>>, Weak<StrongHandle>>::new());
        Self(Arc::new(move |mesh, texture| {
            let mut made = made.lock().unwrap_or_else(PoisonError::into_inner);
            let slot = made.entry(texture.as_ref().map(Handle::id)).or_default();
            let material = slot
                .upgrade()
                .map(Handle::Strong)
                .or_else(|| Some(mesh.get_resource_mut::<Assets<M>>()?.add(make(texture))));
            let Some(Handle::Strong(material)) = material else {
                return error_once!(
                    "add `Material2dPlugin::<{}>` to the app",
                    M::short_type_path()
                );
            };
            *slot = Arc::downgrade(&material);
            drop(made);
            mesh.insert(MeshMaterial2d::<M>(Handle::Strong(material)));
        }))
    }

    pub(super) fn dress(&self, mesh: &mut EntityWorldMut, texture: Option<Handle<Image>>) {
        (self.0)(mesh, texture);
    }
}
