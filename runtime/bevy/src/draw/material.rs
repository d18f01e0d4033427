//! The material of tiles.

use bevy::asset::{AssetPath, embedded_asset, embedded_path};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{AsBindGroup, AsBindGroupShaderType};
use bevy::render::texture::GpuImage;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, ColorMaterialUniform, Material2d, Material2dPlugin};

pub(super) fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_some() {
        embedded_asset!(app, "material.wgsl");
        app.add_plugins(Material2dPlugin::<TileMaterial>::default());
    } else {
        app.init_asset::<TileMaterial>();
    }
}

/// Draws a texture as `ColorMaterial` does, and plays the animations of tiles on the GPU.
///
/// The clock is Bevy's `Time`, so pausing `Time<Virtual>` stops the animations. The GPU's copy of
/// that clock starts over each hour, and so do the animations.
///
/// Every frame of a tile in a layer fills the rectangle of its first frame, whatever its proportions.
#[derive(Asset, AsBindGroup, Reflect, Clone, Debug, Default)]
#[uniform(0, ColorMaterialUniform)]
pub struct TileMaterial {
    /// Multiplies the texture. The default is white.
    pub color: Color,
    /// `None` for quads of plain colour.
    #[texture(1)]
    #[sampler(2)]
    pub texture: Option<Handle<Image>>,
}

impl AsBindGroupShaderType<ColorMaterialUniform> for TileMaterial {
    fn as_bind_group_shader_type(&self, images: &RenderAssets<GpuImage>) -> ColorMaterialUniform {
        ColorMaterial { color: self.color, texture: self.texture.clone(), ..default() }
            .as_bind_group_shader_type(images)
    }
}

impl Material2d for TileMaterial {
    fn vertex_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("material.wgsl")).with_source("embedded").into()
    }

    fn fragment_shader() -> ShaderRef {
        ColorMaterial::fragment_shader()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}
