//! Quads, grouped in batches that share a texture, and culled to a camera.

mod batch;
mod camera;
mod cull;
mod mesh;
mod quad;

pub use batch::{Batch, Chunk, Draw, DrawSection, Part, StoredBatch};
pub use camera::Camera;
pub use mesh::{MeshBuffer, Vertex};
pub use quad::{MAX_TILE_NUMBER, Orientation, Quad};
