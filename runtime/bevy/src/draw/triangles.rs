//! Gathers quads into a Bevy mesh.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use levelpack::{Draw, Quad, Vertex};

use crate::ToBevy;

const TWO_TRIANGLES: [u32; 6] = [0, 2, 1, 0, 3, 2];

pub(super) struct Triangles {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    /// Empty while every quad is white, as in most layers.
    colors: Vec<[f32; 4]>,
    /// The last tint and its linear form, which is slow to work out.
    tint: (levelpack::Color, [f32; 4]),
    bounds: Rect,
}

impl Triangles {
    pub(super) fn with_capacity(quads: usize) -> Self {
        Self {
            positions: Vec::with_capacity(quads * 4),
            uvs: Vec::with_capacity(quads * 4),
            colors: Vec::new(),
            tint: (levelpack::Color::WHITE, [1.0; 4]),
            bounds: Rect::EMPTY,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub(super) fn extend(&mut self, draw: &Draw, quads: &[Quad]) {
        quads.iter().for_each(|quad| self.push(draw.vertices(quad)));
    }

    #[inline]
    pub(super) fn push(&mut self, corners: [Vertex; 4]) {
        let color = corners[0].color;
        if color != self.tint.0 {
            self.tint = (color, color.to_bevy().to_linear().to_f32_array());
        }
        if color != levelpack::Color::WHITE || !self.colors.is_empty() {
            self.colors.resize(self.positions.len(), [1.0; 4]);
            self.colors.extend([self.tint.1; 4]);
        }
        let points = corners.map(|corner| corner.position.to_bevy());
        self.bounds = points.iter().fold(self.bounds, |bounds, &point| bounds.union_point(point));
        self.positions.extend(points.map(|point| [point.x, point.y, 0.0]));
        self.uvs.extend(corners.map(|corner| [corner.uv.x, corner.uv.y]));
    }

    /// Adds the mesh to the assets, and gives the components that draw it.
    pub(super) fn add_to(self, meshes: &mut Assets<Mesh>) -> impl Bundle + use<> {
        let (mesh, bounds) = self.finish();
        (Mesh2d(meshes.add(mesh)), bounds, NoAutoAabb)
    }

    pub(super) fn finish(self) -> (Mesh, Aabb) {
        let vertices = self.positions.len() as u32;
        let quads = (0..vertices / 4).map(|quad| TWO_TRIANGLES.map(|corner| quad * 4 + corner));
        let indices = if u16::try_from(vertices).is_ok() {
            let narrow = quads.map(|corners| corners.map(|index| index as u16));
            Indices::U16(narrow.collect::<Vec<_>>().into_flattened())
        } else {
            Indices::U32(quads.collect::<Vec<_>>().into_flattened())
        };
        // A mesh that changes is made again from the pack, so the main world need not keep it.
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_indices(indices);
        if !self.colors.is_empty() {
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, self.colors);
        }
        (mesh, Aabb::from_min_max(self.bounds.min.extend(0.0), self.bounds.max.extend(0.0)))
    }
}
