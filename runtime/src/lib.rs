//! Reads the packs that the levelpack compiler makes from LDtk, Tiled, Metroidvania Studio and
//! tile-map projects.
//!
//! - A pack is read in place. An uncompressed one needs no allocator, and the crate is `no_std`.
//! - Each part is checked once, when it is opened. Opening gives a [`Result`]; a lookup below
//!   that gives an [`Option`].
//! - No pack and no argument causes a panic.
//! - Coordinates are pixels, y down. A [`Level`] measures from its own top-left corner, a
//!   [`Stage`] and the [`Index`] from the world's origin. [`Units`] converts to y up.
//! - An [`Id`] stays the same between builds and is fit for a save file. Indexes, [`TextureId`]s
//!   and [`TilesetId`]s do not.
//!
//! ```no_run
//! use levelpack::{Camera, Pack, Vec2};
//!
//! let pack = Pack::map("world.lpk")?;
//! let level = pack.level("Meadow")?;
//!
//! for coin in level.entities_of("Coin") {
//!     println!("{} at {:?}", coin.fields().get_or("value", 1), coin.position());
//! }
//! for draw in level.draws(&Camera::new(Vec2::new(160.0, 90.0), Vec2::new(320.0, 180.0))) {
//!     println!("{} quads from {:?}", draw.quads().count(), draw.texture());
//! }
//! let down = Vec2::new(0.0, 500.0);
//! let floor = level.collision().cast_ray(Vec2::new(40.0, 0.0), down, |shape| shape.blocks());
//! # Ok::<(), levelpack::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | `Pack::map`, `Pack::read` and `Pack::copy_from` |
//! | `zstd` | Compressed packs, with an allocator |
//! | `edit` | The `edit` module: change cells and tiles while the game runs. It needs `std` |
//! | `scene` | The `scene` module: entity rules and a walk over a level |
//! | `reload` | The `reload` module: follow a pack that is rebuilt while the game runs |

#![cfg_attr(not(feature = "merge"), no_std)]
#![deny(unsafe_code, missing_docs)]

#[cfg(any(feature = "std", feature = "zstd"))]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(target_endian = "big")]
compile_error!("packs hold little-endian numbers that are read in place");

/// Implements `Debug` for a view by printing the one property that names it.
macro_rules! debug_as {
    ($view:ident, $property:ident) => {
        impl core::fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_tuple(stringify!($view)).field(&self.$property()).finish()
            }
        }
    };
}

#[doc(hidden)]
#[macro_use]
pub mod format;

mod buckets;
mod bytes;
mod collision;
mod definitions;
mod draw;
#[cfg(feature = "edit")]
pub mod edit;
mod error;
mod field;
mod id;
mod index;
mod level;
mod math;
#[cfg(feature = "merge")]
#[doc(hidden)]
pub mod merge;
mod motion;
mod openings;
mod pack;
#[cfg(feature = "reload")]
pub mod reload;
#[cfg(feature = "edit")]
#[doc(hidden)]
pub mod rules;
#[cfg(feature = "scene")]
pub mod scene;
mod stage;
mod texture;
mod tiles;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod typed;
mod units;

pub use collision::{
    Body, Chain, Collision, CollisionKind, Form, Group, Hit, PointIter, Points, Shape,
};
pub use definitions::{
    Animation, ClassDef, ClassUse, Clip, ClipName, Definitions, EntityDef, EntityRule, EnumDef,
    EnumValue, FieldDef, Frame, GridValue, LayerDef, Make, Marker, MarkerShape, Piece, Slice,
    Sprite, SpriteSheet, TileData, TileFit, TileRect, Tileset, TilesetId,
};
pub use draw::{Batch, ByFeet, Camera, Draw, MeshBuffer, Orientation, Part, Quad, Run, Vertex};
pub use error::{Error, Segment, WantedLevel};
pub use field::{Array, EntityRef, Field, Fields, FromValue, Point, Value};
pub use id::Id;
pub use index::{Direction, EntitySummary, Index, Layout, LevelSummary, World};
pub use level::{
    Arrangement, Entity, EntityShape, Grid, Lattice, Layer, LayerKind, Level, Parallax, Tile,
};
pub use math::{Affine, Cell, Color, PixelRect, Rect, Vec2};
pub use motion::{Contact, Contacts, Found, Mover, Obstacle, Surroundings};
pub use openings::Opening;
pub use pack::{Pack, TextureKey};
pub use stage::{Mirror, Placed, PlacedEntity, Placement, Pose, Stage};
pub use texture::{Filter, Texture, TextureData, TextureId};
pub use units::Units;

/// Compiles the code in the manual's how-to pages.
#[cfg(all(doctest, feature = "edit"))]
#[doc = include_str!("../../docs/how-to/assemble-rooms.md")]
#[doc = include_str!("../../docs/how-to/change-terrain.md")]
#[doc = include_str!("../../docs/how-to/draw.md")]
#[doc = include_str!("../../docs/how-to/move.md")]
#[doc = include_str!("../../docs/how-to/stream.md")]
struct HowTo;
