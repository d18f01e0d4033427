//! The component that asks for levels.

use bevy::prelude::*;
use levelpack::{Id, Index, LevelSummary};

use crate::LevelPack;
use crate::cells::RemovedCells;
use crate::spawn::Spawned;

/// Spawns levels of a pack as this entity's children, once the pack has loaded. Change it at any
/// time: levels that are still wanted stay as they are.
///
/// ```text
/// Levels
///   Meadow            LevelNode
///     Background      LayerNode, with meshes as children
///     Walls           LayerNode
///     Entities        LayerNode
///       Coin          EntityNode, at its pivot
///     Collision       BodyNode, with a CollisionNode for each group of shapes
///     water           CollisionNode, one for each area
/// ```
///
/// A wanted level that the game despawns is spawned afresh.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, Spawned, RemovedCells)]
#[non_exhaustive]
pub struct Levels {
    /// The pack. Changing it starts over.
    pub pack: Handle<LevelPack>,
    /// The level to spawn, or the one whose world is meant.
    pub level: LevelKey,
    /// How much to spawn.
    pub extent: Extent,
    /// Whether entities are spawned. Changing it starts over.
    pub entities: bool,
    /// Whether each level's colour and background image are drawn. Changing it starts over.
    pub background: bool,
    /// Whether layers move with the camera. Without it they are where they were made.
    pub parallax: bool,
}

/// How much of a world is spawned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// One level, with its top-left corner at the origin.
    Level,
    /// Every level, each at its place in the world.
    World,
    /// The levels around a point, each at its place in the world.
    Near {
        /// The point.
        focus: Focus,
        /// How many pixels away, on both axes, a level is spawned. It is despawned a quarter
        /// further, so that pacing at the limit costs nothing.
        distance: f32,
    },
}

/// What levels are streamed around.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    /// A point in Bevy's world space.
    Point(Vec2),
    /// An entity, such as the camera. While it does not exist, the levels stay as they are.
    Entity(Entity),
}

/// Names a level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LevelKey {
    /// The first of the first world.
    #[default]
    First,
    /// Its name, or the editor's id for it. A world's name stands for that world's first level.
    Name(String),
    /// Its id, such as a generated constant.
    Id(Id),
}

impl Levels {
    /// One level.
    pub fn one(pack: Handle<LevelPack>, level: impl Into<LevelKey>) -> Self {
        let (level, extent) = (level.into(), Extent::Level);
        Self { pack, level, extent, entities: true, background: true, parallax: true }
    }

    /// The whole of the first world.
    pub fn world(pack: Handle<LevelPack>) -> Self {
        Self { extent: Extent::World, ..Self::one(pack, LevelKey::First) }
    }

    /// The levels of the first world that are within `distance` of a point or an entity.
    pub fn near(pack: Handle<LevelPack>, focus: impl Into<Focus>, distance: f32) -> Self {
        Self { extent: Extent::Near { focus: focus.into(), distance }, ..Self::world(pack) }
    }

    /// Picks another world, by its name or by one of its levels.
    #[must_use]
    pub fn in_world(self, level: impl Into<LevelKey>) -> Self {
        Self { level: level.into(), ..self }
    }

    /// Spawns no entities.
    #[must_use]
    pub fn without_entities(self) -> Self {
        Self { entities: false, ..self }
    }

    /// Draws no backgrounds.
    #[must_use]
    pub fn without_background(self) -> Self {
        Self { background: false, ..self }
    }

    /// Leaves every layer where it was made.
    #[must_use]
    pub fn without_parallax(self) -> Self {
        Self { parallax: false, ..self }
    }
}

impl LevelKey {
    pub(crate) fn find<'a>(&self, index: &'a Index) -> Option<LevelSummary<'a>> {
        match self {
            Self::First => index.levels().next(),
            Self::Name(name) => index.level(name).or_else(|| index.world(name)?.levels().next()),
            Self::Id(id) => index.level_by_id(*id),
        }
    }
}

impl From<&str> for LevelKey {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<String> for LevelKey {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl From<Id> for LevelKey {
    fn from(id: Id) -> Self {
        Self::Id(id)
    }
}

impl From<Vec2> for Focus {
    fn from(point: Vec2) -> Self {
        Self::Point(point)
    }
}

impl From<Entity> for Focus {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}
