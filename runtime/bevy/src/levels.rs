//! The component that asks for levels.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use levelpack::{Id, Index, LevelSummary};

use crate::LevelPack;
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
/// A wanted level that the game despawns is spawned afresh. It loses its edits, unless this entity
/// has [`KeptEdits`](crate::KeptEdits).
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, Visibility, Spawned)]
#[non_exhaustive]
pub struct Levels {
    /// The pack. Changing it starts over.
    pub pack: Handle<LevelPack>,
    /// The level to spawn, or the one whose world is meant.
    pub level: LevelKey,
    /// How much to spawn.
    pub extent: Extent,
    /// Which of a world's stacked levels are spawned. Levels that are asked for by name always are.
    pub depth: Depth,
    /// The point that lies at this entity's origin: a point of the one level, of the placements, or
    /// else of the whole world. With `None`, it is the level's top-left corner or the world's origin.
    pub anchor: Option<Anchor>,
    /// Whether `ClearColor` follows the colour of the level, or of the level that holds the focus.
    pub clear_color: bool,
    /// Whether entities are spawned. Changing it starts over.
    pub entities: bool,
    /// Whether each level's colour and background image are drawn. Changing it starts over.
    pub background: bool,
    /// Whether layers move with the camera. Without it they are where they were made.
    pub parallax: bool,
}

/// How much of a world is spawned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
    /// The level and those that touch it, each at its place in the world.
    Neighbours,
    /// These levels, each at its place in the world.
    Set(Vec<LevelKey>),
    /// Copies of levels, wherever the game puts them. A copy that is moved is spawned afresh.
    Placed(Vec<Placement>),
}

/// Which levels are meant, where a world has several on top of each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// Those at the depth of [`Levels::level`].
    #[default]
    OfLevel,
    /// Those at this depth.
    Only(i32),
    /// All of them. They then draw over each other, and their walls share one space.
    All,
}

/// A copy of a level, and where it goes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The level.
    pub level: LevelKey,
    /// The top-left corner of the copy, relative to the [`Levels`]. Mirroring does not move it.
    pub position: Vec2,
    /// Whether left and right change places.
    pub flip_x: bool,
    /// Whether top and bottom change places.
    pub flip_y: bool,
}

impl Placement {
    /// A copy that is not mirrored.
    pub fn new(level: impl Into<LevelKey>, position: Vec2) -> Self {
        Self { level: level.into(), position, flip_x: false, flip_y: false }
    }

    /// The same copy with left and right changed.
    #[must_use]
    pub fn flipped_x(self) -> Self {
        Self { flip_x: !self.flip_x, ..self }
    }

    /// The same copy upside down.
    #[must_use]
    pub fn flipped_y(self) -> Self {
        Self { flip_y: !self.flip_y, ..self }
    }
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
        Self {
            pack,
            level: level.into(),
            extent: Extent::Level,
            depth: Depth::OfLevel,
            anchor: None,
            clear_color: false,
            entities: true,
            background: true,
            parallax: true,
        }
    }

    /// The first world, at the depth of its first level.
    pub fn world(pack: Handle<LevelPack>) -> Self {
        Self { extent: Extent::World, ..Self::one(pack, LevelKey::First) }
    }

    /// The levels of the first world that are within `distance` of a point or an entity.
    pub fn near(pack: Handle<LevelPack>, focus: impl Into<Focus>, distance: f32) -> Self {
        Self { extent: Extent::Near { focus: focus.into(), distance }, ..Self::world(pack) }
    }

    /// A level and those that touch it.
    pub fn around(pack: Handle<LevelPack>, level: impl Into<LevelKey>) -> Self {
        Self { extent: Extent::Neighbours, ..Self::one(pack, level) }
    }

    /// These levels, each at its place in the world.
    pub fn set(pack: Handle<LevelPack>, levels: impl IntoIterator<Item: Into<LevelKey>>) -> Self {
        let levels = levels.into_iter().map(Into::into).collect();
        Self { extent: Extent::Set(levels), ..Self::world(pack) }
    }

    /// Copies of levels, wherever the game puts them.
    pub fn placed(pack: Handle<LevelPack>, copies: impl IntoIterator<Item = Placement>) -> Self {
        Self { extent: Extent::Placed(copies.into_iter().collect()), ..Self::world(pack) }
    }

    /// Picks another depth, or all of them.
    #[must_use]
    pub fn at_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// Puts this point at the origin.
    #[must_use]
    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor: Some(anchor), ..self }
    }

    /// Puts the middle at the origin, where a new camera looks.
    #[must_use]
    pub fn centered(self) -> Self {
        self.anchored(Anchor::CENTER)
    }

    /// Fills the window around the level with the level's colour.
    #[must_use]
    pub fn with_clear_color(self) -> Self {
        Self { clear_color: true, ..self }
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
