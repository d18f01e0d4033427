//! Vertices and indices, for renderers that take no instance data.

use core::borrow::Borrow;

use super::call::QUADS_AT_ONCE;
use crate::{Color, Draw, Quad, Rect, Vec2};

plain! {
    /// A corner of a quad.
    pub struct Vertex {
        /// In the camera's space.
        pub position: Vec2,
        /// From 0 to 1, from the texture's top-left corner.
        pub uv: Vec2,
        /// Multiplies the texture.
        pub color: Color,
    }
}

impl Draw<'_> {
    /// The corners of one of its quads: top-left, top-right, bottom-right and bottom-left.
    #[inline(always)]
    pub fn vertices(&self, quad: impl Borrow<Quad>) -> [Vertex; 4] {
        let quad = quad.borrow();
        let (Rect { x, y, width, height }, source) =
            (self.unclipped_part(quad.rect), Rect::from(quad.source));
        let (rect, orientation) = (quad.rect, quad.orientation());
        let corner = |x: f32, y: f32| Vertex {
            position: self.transform.apply(rect.min() + Vec2::new(x, y) * rect.size()),
            uv: self
                .uv
                .apply(source.min() + orientation.source_point(Vec2::new(x, y)) * source.size()),
            color: quad.color,
        };
        [corner(x, y), corner(x + width, y), corner(x + width, y + height), corner(x, y + height)]
    }

    /// The part of a rectangle, from 0 to 1, that the clip leaves. Clipped layers are not rotated.
    #[inline]
    fn unclipped_part(&self, rect: Rect) -> Rect {
        let Some(clip) = self.clip else { return Rect::at(Vec2::ZERO, Vec2::ONE) };
        let (corner, size) =
            (self.transform().apply(rect.min()), self.transform().turn(rect.size()));
        // The size is negative along a mirrored axis.
        let per_pixel = Vec2::new(1.0 / size.x, 1.0 / size.y);
        let [a, b] = [clip.min(), clip.max()].map(|end| (end - corner) * per_pixel);
        Rect::at(Vec2::ZERO, Vec2::ONE)
            .intersection(Rect::at(a.min(b), (b - a).abs()))
            .unwrap_or_default()
    }
}

/// Fills a caller's buffers with triangles. `I` is the index type, `u16` or `u32`.
///
/// ```
/// # fn flush(_: &[levelpack::Vertex], _: &[u16], _: Option<levelpack::TextureId>) {}
/// # fn frame(level: &levelpack::Level, camera: &levelpack::Camera) {
/// use levelpack::{MeshBuffer, Vertex};
///
/// let (mut vertices, mut indices) = ([Vertex::default(); 4 * 512], [0_u16; 6 * 512]);
/// let mut mesh = MeshBuffer::new(&mut vertices, &mut indices);
/// for mut draw in level.draws(camera) {
///     while mesh.append(&mut draw) > 0 {
///         flush(mesh.vertices(), mesh.indices(), draw.texture());
///         mesh.clear();
///     }
/// }
/// # }
/// ```
#[derive(Debug)]
pub struct MeshBuffer<'b, I> {
    vertices: &'b mut [[Vertex; 4]],
    indices: &'b mut [[I; 6]],
    quads: usize,
}

impl<'b, I: TryFrom<usize> + Copy> MeshBuffer<'b, I> {
    /// An empty mesh. Each quad takes four vertices and six indices.
    pub fn new(vertices: &'b mut [Vertex], indices: &'b mut [I]) -> Self {
        Self { vertices: vertices.as_chunks_mut().0, indices: indices.as_chunks_mut().0, quads: 0 }
    }

    /// Moves as many quads as fit from the front of `draw` into the mesh, and says how many.
    pub fn append(&mut self, draw: &mut Draw<'_>) -> usize {
        let (before, mut made) = (self.quads, [Quad::default(); 4 * QUADS_AT_ONCE]);
        let mut room = self.vertices.len().min(self.indices.len());
        // The greatest index must fit its type.
        while room > 0 && I::try_from(4 * room - 1).is_err() {
            room = room.next_power_of_two() / 2;
        }
        loop {
            let wanted = made.len().min(room - self.quads);
            let quads = draw.fill(&mut made[..wanted]);
            let free =
                self.vertices.iter_mut().zip(&mut *self.indices).enumerate().skip(self.quads);
            for ((place, (vertices, indices)), quad) in free.zip(quads) {
                let index = |corner: usize| I::try_from(place * 4 + corner).ok();
                if let (Some(a), Some(b), Some(c), Some(d)) =
                    (index(0), index(1), index(2), index(3))
                {
                    (*vertices, *indices) = (draw.vertices(quad), [a, b, c, a, c, d]);
                }
            }
            self.quads += quads.len();
            if quads.len() < 4 * QUADS_AT_ONCE {
                return self.quads - before;
            }
        }
    }

    /// The vertices so far.
    pub fn vertices(&self) -> &[Vertex] {
        self.vertices.get(..self.quads).unwrap_or(&[]).as_flattened()
    }

    /// The indices so far.
    pub fn indices(&self) -> &[I] {
        self.indices.get(..self.quads).unwrap_or(&[]).as_flattened()
    }

    /// Empties the mesh.
    pub fn clear(&mut self) {
        self.quads = 0;
    }
}
