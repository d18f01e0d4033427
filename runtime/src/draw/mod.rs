//! Makes quads from what a level stores, in runs that share a texture, and culled to a camera.

mod batch;
mod call;
mod camera;
mod cull;
mod feet;
mod free;
mod item;
mod mesh;
mod quad;
mod split;

#[cfg(feature = "edit")]
pub(crate) use batch::Content;
pub use batch::{Batch, Part};
pub use call::Draw;
pub use camera::Camera;
pub(crate) use cull::LayerDraws;
pub use feet::{ByFeet, FeetSection, Foot, Run, SortedLayer};
pub(crate) use free::Seen;
pub use free::{Chunk, DrawSection, SpriteSection, StoredBatch};
pub use item::Playback;
pub(crate) use item::{Item, Items};
pub use mesh::{MeshBuffer, Vertex};
pub use quad::{MAX_TILE_NUMBER, Orientation, Quad};
