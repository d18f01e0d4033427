//! What the rest of a pack needs to know of a map. It is small, so a build keeps it for the next.

use levelpack::{LayerKind, Rect, Vec2};
use serde::{Deserialize, Serialize};

use super::grid::Block;
use super::inputs::{Input, Inputs};
use super::rooms::Room;
use super::survey::Survey;
use crate::model::{LayerDef, as_bytes};

#[derive(Serialize, Deserialize)]
pub(super) struct Outline {
    /// In world pixels.
    #[serde(with = "as_bytes")]
    pub(super) rect: Rect,
    /// Those that its level covers.
    pub(super) cells: Block,
    /// As it was before it grew to `cells`.
    pub(super) room: Option<Room>,
    pub(super) tilesets: Vec<TilesetOutline>,
    pub(super) layers: Vec<LayerOutline>,
    /// By the map's own numbers.
    pub(super) entity_types: Vec<String>,
    pub(super) survey: Survey,
    pub(super) inputs: Inputs,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TilesetOutline {
    pub(super) input: Input,
    /// In the map's own numbering.
    pub(super) first_number: u32,
    /// One more than the greatest id of the lost tiles that the map places, or 0.
    pub(super) lost_end: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct LayerOutline {
    pub(super) name: String,
    pub(super) uid: i32,
    pub(super) content: Content,
    #[serde(with = "as_bytes")]
    pub(super) cell_size: Vec2,
    #[serde(with = "as_bytes")]
    pub(super) parallax_factor: Vec2,
    /// Whether it shows a tile that has collision shapes.
    pub(super) has_shapes: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Content {
    #[default]
    Tiles,
    Objects,
    Image,
}

impl LayerOutline {
    /// With no collision, which follows from all the layers of its name.
    pub(super) fn definition(&self) -> LayerDef {
        let &Self { ref name, uid, content, cell_size, parallax_factor, has_shapes: _ } = self;
        let kind = match content {
            Content::Tiles => LayerKind::Tiles,
            Content::Objects => LayerKind::Entities,
            Content::Image => LayerKind::Image,
        };
        LayerDef {
            name: name.clone(),
            uid,
            kind,
            cell_size,
            parallax_factor,
            ..LayerDef::default()
        }
    }
}
