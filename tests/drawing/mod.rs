//! The picture: atlases, batches, parallax and the renderer.

mod atlas;
mod batches;
mod entities;
mod feet;
mod formulas;
mod images;
mod references;
mod sprites;
