//! Gathers quads into a Bevy mesh.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use levelpack::Vertex;

use super::animation::Timing;
use crate::ToBevy;

const TWO_TRIANGLES: [u32; 6] = [0, 2, 1, 0, 3, 2];
/// A mesh starts with room for a chunk, as growing from nothing takes a quarter of its time.
const FIRST_QUADS: usize = 128;
/// The z of an animation's later frames, which no camera reaches. Our vertex shader ignores it. A
/// material with another vertex shader therefore shows the first frame alone.
const OUT_OF_SIGHT: f32 = -1e30;

#[derive(PartialEq)]
pub(super) struct Triangles {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    /// Empty while every quad is white, as in most layers.
    colors: Vec<[f32; 4]>,
    /// One for each quad, up to the last that is animated.
    timings: Vec<Timing>,
    /// The last tint and its linear form, which is slow to work out.
    tint: (levelpack::Color, [f32; 4]),
    bounds: Rect,
}

impl Triangles {
    pub(super) fn new() -> Self {
        Self {
            positions: Vec::with_capacity(4 * FIRST_QUADS),
            uvs: Vec::with_capacity(4 * FIRST_QUADS),
            colors: Vec::new(),
            timings: Vec::new(),
            tint: (levelpack::Color::WHITE, [1.0; 4]),
            bounds: Rect::EMPTY,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, corners: [Vertex; 4], timing: Timing) {
        let color = corners[0].color;
        if color != self.tint.0 {
            self.tint = (color, color.to_bevy().to_linear().to_f32_array());
        }
        if color != levelpack::Color::WHITE || !self.colors.is_empty() {
            self.colors.resize(self.positions.len(), [1.0; 4]);
            self.colors.extend([self.tint.1; 4]);
        }
        if timing != Timing::ALWAYS {
            self.timings.resize(self.positions.len() / 4, Timing::ALWAYS);
            self.timings.push(timing);
        }
        let points = corners.map(|corner| corner.position.to_bevy());
        let z = if timing.start == 0 { 0.0 } else { OUT_OF_SIGHT };
        self.bounds = points.iter().fold(self.bounds, |bounds, &point| bounds.union_point(point));
        self.positions.extend(points.map(|point| [point.x, point.y, z]));
        self.uvs.extend(corners.map(|corner| [corner.uv.x, corner.uv.y]));
    }

    pub(super) fn finish(mut self) -> (Mesh, Aabb) {
        let quads = self.positions.len() / 4;
        if quads < FIRST_QUADS {
            self.positions.shrink_to_fit();
            self.uvs.shrink_to_fit();
        }
        // A mesh that changes is made again from the pack, so the main world need not keep it.
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_indices(indices(quads as u32));
        if !self.colors.is_empty() {
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, self.colors);
        }
        if !self.timings.is_empty() {
            self.timings.resize(quads, Timing::ALWAYS);
            insert_timings(&mut mesh, &self.timings);
        }
        (mesh, Aabb::from_min_max(self.bounds.min.extend(0.0), self.bounds.max.extend(0.0)))
    }
}

fn indices(quads: u32) -> Indices {
    let all = (0..quads).map(|quad| TWO_TRIANGLES.map(|corner| quad * 4 + corner));
    if u16::try_from(quads * 4).is_ok() {
        let narrow = all.map(|corners| corners.map(|index| index as u16));
        Indices::U16(narrow.collect::<Vec<_>>().into_flattened())
    } else {
        Indices::U32(all.collect::<Vec<_>>().into_flattened())
    }
}

/// A flat mesh has no use for normals and tangents, so they carry the timings. Bevy passes them to
/// any vertex shader, and a game's material then needs no vertex layout of its own.
fn insert_timings(mesh: &mut Mesh, timings: &[Timing]) {
    let strides = timings.iter().flat_map(|timing| [[timing.stride.x, timing.stride.y, 0.0]; 4]);
    let times = timings.iter().flat_map(|timing| {
        [[timing.start, timing.duration, timing.frames, timing.period].map(|it| it as f32); 4]
    });
    mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, strides.collect::<Vec<_>>());
    mesh.insert_attribute(Mesh::ATTRIBUTE_TANGENT, times.collect::<Vec<_>>());
}
