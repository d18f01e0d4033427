//! What a stage is made of.

use crate::{Entity, Level, Mirror, Pack, Pose, Rect, Vec2};

/// A level at some place on a [`Stage`](crate::Stage). Implement it for a game's own room type to
/// get that type back from the stage.
pub trait Placed {
    /// The level.
    fn level(&self) -> &Level<'_>;

    /// Where it is.
    fn pose(&self) -> Pose;

    /// Its storey. Greater is above.
    fn depth(&self) -> i32 {
        0
    }
}

/// A level lies where the editor put it.
impl Placed for Level<'_> {
    #[inline]
    fn level(&self) -> &Level<'_> {
        self
    }

    #[inline]
    fn pose(&self) -> Pose {
        Pose::new(self.rect(), Mirror::NONE)
    }

    #[inline]
    fn depth(&self) -> i32 {
        Level::depth(self)
    }
}

/// A level at a place that the game chooses. One level can have many placements.
///
/// ```no_run
/// use levelpack::{Mirror, Pack, Placement, Stage, Vec2};
///
/// let pack = Pack::map("pieces.lpk")?;
/// let hall = Placement::new(&pack, pack.level("Hall")?, Vec2::ZERO);
/// let beyond = Vec2::new(hall.level.size().x, 0.0);
/// let rooms = [hall.clone(), Placement { corner: beyond, mirror: Mirror::X, ..hall }];
/// for torch in Stage::new(&rooms).entities_of("Torch") {
///     println!("room {} has a torch at {:?}", torch.placement, torch.position());
/// }
/// # Ok::<(), levelpack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Placement<'pack> {
    /// The pack that has the level's textures.
    pub pack: Pack<'pack>,
    /// The level.
    pub level: Level<'pack>,
    /// The top-left corner of the rectangle that it covers, mirrored or not.
    pub corner: Vec2,
    /// How it is mirrored.
    pub mirror: Mirror,
    /// Its storey, which starts as 0 whatever the editor says.
    pub depth: i32,
}

impl<'pack> Placement<'pack> {
    /// A level of `pack`, not mirrored, with its top-left corner at `corner`.
    pub fn new(pack: &Pack<'pack>, level: Level<'pack>, corner: Vec2) -> Self {
        Self { pack: pack.clone(), level, corner, mirror: Mirror::NONE, depth: 0 }
    }

    /// The rectangle that it covers.
    pub fn rect(&self) -> Rect {
        Rect::at(self.corner, self.level.size())
    }
}

impl Placed for Placement<'_> {
    #[inline]
    fn level(&self) -> &Level<'_> {
        &self.level
    }

    #[inline]
    fn pose(&self) -> Pose {
        Pose::new(self.rect(), self.mirror)
    }

    #[inline]
    fn depth(&self) -> i32 {
        self.depth
    }
}

/// An entity on a stage. Its id is the same in every placement of its level, so keep both.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlacedEntity<'a> {
    /// The index of its level in the stage's list.
    pub placement: usize,
    /// Where that level is.
    pub pose: Pose,
    /// The entity, whose own methods answer in level pixels.
    pub entity: Entity<'a>,
}

impl PlacedEntity<'_> {
    /// Its pivot, on the stage.
    pub fn position(&self) -> Vec2 {
        self.pose.point(self.entity.position())
    }

    /// Its [`Entity::rect`], on the stage.
    pub fn rect(&self) -> Rect {
        self.pose.rect(self.entity.rect())
    }
}
