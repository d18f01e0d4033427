//! The one form that every editor's project takes. Front ends settle all that is particular to an
//! editor, so nothing after them asks where a level came from.
//!
//! Coordinates are pixels from the level's top-left corner, y down, with layer offsets applied.
//! Layers, tiles and entities are in draw order, back to front. Paths are as the disk spells them.

mod art;
mod collision;
mod definitions;
mod field;
mod level;
mod listing;
mod marks;
pub(crate) mod merge;
pub(crate) mod paths;
mod pixels;
pub(crate) mod rules;
mod sprites;
mod tiles;
mod twins;

pub(crate) use art::{Art, ImageSource, Picture, Sheet, TileInfo, TileNumber, Tileset};
pub(crate) use collision::{Collider, CollisionRule, Role, SOLID, round_outline};
pub(crate) use definitions::{
    ClassDef, Definitions, EntityDef, EntityDefId, EnumDef, EnumValue, FieldDef, FieldType,
    GridValue, LayerDef, LayerDefId, Member,
};
pub(crate) use field::{Field, Value, as_bytes};
pub(crate) use level::{Entity, Layer, Level, LevelHead, TileBox, TileStyle, rotation_axes};
pub(crate) use listing::{ListedOpening, Listing};
pub(crate) use marks::{Marks, Selector};
pub(crate) use sprites::{Clip, PlayOrder, SheetFrame, Slice, SpriteSheet};
pub(crate) use tiles::{Tile, TileRows, Tiles};
pub(crate) use twins::Twins;

/// In a pack, a level's background is a layer, and comes before the editor's layers.
pub(crate) const BACKGROUND_LAYERS: u32 = 1;

use levelpack::{Color, Layout, Vec2};

use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::files::{Files, SourcePath};

#[derive(Default)]
pub(crate) struct Project<'a> {
    pub(crate) definitions: Definitions,
    pub(crate) worlds: Vec<World>,
    /// World by world.
    pub(crate) levels: Vec<LevelSource<'a>>,
    /// Whether a file could not be used, so that levels or definitions may be absent.
    pub(crate) is_partial: bool,
}

#[derive(Debug, Default)]
pub(crate) struct World {
    pub(crate) name: String,
    pub(crate) id: String,
    pub(crate) layout: Layout,
    pub(crate) grid_size: Vec2,
    pub(crate) color: Color,
    pub(crate) fields: Vec<Field>,
}

impl World {
    pub(crate) fn is_linear(&self) -> bool {
        matches!(self.layout, Layout::LinearHorizontal | Layout::LinearVertical)
    }
}

pub(crate) enum LevelSource<'a> {
    /// With a hash of all that it was made from, if it has a file of its own.
    Ready(Box<Level>, Option<u64>),
    /// A level in a file of its own, which is not parsed while the previous pack's copy is good.
    File(LevelFile<'a>),
}

pub(crate) struct LevelFile<'a> {
    pub(crate) path: SourcePath,
    /// Where the project names the file.
    pub(crate) named_at: Place,
    /// A hash of the file's bytes, if the front end has read them.
    pub(crate) content: Option<u64>,
    /// A hash of everything else that `parse` depends on.
    pub(crate) context: u64,
    pub(crate) parse: Box<ParseLevel<'a>>,
}

type ParseLevel<'a> =
    dyn Fn(&[u8], &Definitions, &mut Problems) -> Option<Level> + Send + Sync + 'a;

impl LevelSource<'_> {
    /// Its file, if the front end has only named that.
    pub(crate) fn unread_file(&self) -> Option<&SourcePath> {
        match self {
            Self::File(LevelFile { path, content: None, .. }) => Some(path),
            _ => None,
        }
    }
}

impl LevelFile<'_> {
    /// The key of the level that a file gives, from the two hashes above.
    pub(crate) fn key_of(content: u64, context: u64) -> u64 {
        crate::hash::of(&(content, context))
    }

    /// With `allow_missing`, the problem of a missing file is a warning.
    pub(crate) fn read(&self, files: &Files, allow_missing: bool) -> Result<Vec<u8>, Diagnostic> {
        files.read(&self.path).map_err(|why| {
            let subject = format_args!("level file {}", self.path);
            why.unless_allowed(allow_missing, &self.named_at, subject, "the level is left out")
        })
    }
}

impl From<Level> for LevelSource<'_> {
    fn from(level: Level) -> Self {
        Self::Ready(Box::new(level), None)
    }
}
