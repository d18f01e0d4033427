//! Where a level lies on a stage.

use crate::{Affine, Camera, Direction, Draw, Opening, Rect, Vec2};

/// How a level is mirrored, within its own rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mirror {
    /// Left and right change places.
    pub x: bool,
    /// Top and bottom change places. A one-way platform still stops only what comes down.
    pub y: bool,
}

impl Mirror {
    /// As the editor shows it.
    pub const NONE: Self = Self { x: false, y: false };
    /// Left and right change places.
    pub const X: Self = Self { x: true, y: false };
    /// Top and bottom change places.
    pub const Y: Self = Self { x: false, y: true };
}

/// Takes a level's pixels to a stage's: it mirrors them, and then moves them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where the level's top-left corner goes.
    origin: Vec2,
    /// 1, or -1 along a mirrored axis.
    pub(crate) signs: Vec2,
}

impl Pose {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self { origin: Vec2::ZERO, signs: Vec2::ONE };

    /// For a level that is to cover `rect`, which must have the level's size.
    #[inline]
    pub fn new(rect: Rect, mirror: Mirror) -> Self {
        let [min, max] = [rect.min(), rect.max()];
        let (x, along_x) = if mirror.x { (max.x, -1.0) } else { (min.x, 1.0) };
        let (y, along_y) = if mirror.y { (max.y, -1.0) } else { (min.y, 1.0) };
        Self { origin: Vec2::new(x, y), signs: Vec2::new(along_x, along_y) }
    }

    /// How it mirrors.
    #[inline]
    pub fn mirror(self) -> Mirror {
        Mirror { x: self.signs.x < 0.0, y: self.signs.y < 0.0 }
    }

    /// The same as a transform.
    pub fn affine(self) -> Affine {
        Affine::scale_then_move(self.signs, self.origin)
    }

    /// Where a point of the level is on the stage.
    #[inline]
    pub fn point(self, point: Vec2) -> Vec2 {
        self.origin + self.vector(point)
    }

    /// A direction or a distance, from the level to the stage or back.
    #[inline]
    pub fn vector(self, vector: Vec2) -> Vec2 {
        vector * self.signs
    }

    /// Where a rectangle of the level is on the stage.
    #[inline]
    pub fn rect(self, rect: Rect) -> Rect {
        self.mirrored(rect).moved(self.origin)
    }

    /// Where a point of the stage is in the level.
    #[inline]
    pub fn to_level(self, point: Vec2) -> Vec2 {
        self.vector(point - self.origin)
    }

    /// Where a rectangle of the stage is in the level.
    #[inline]
    pub fn rect_to_level(self, rect: Rect) -> Rect {
        self.mirrored(rect.moved(-self.origin))
    }

    /// The level's camera, for one that looks at the stage.
    pub fn camera(self, camera: &Camera) -> Camera {
        Camera { center: self.to_level(camera.center), right: self.vector(camera.right), ..*camera }
    }

    /// A draw of the level, put on the stage. Mirroring turns its triangles over, so do not cull them.
    pub fn draw<'a>(self, draw: Draw<'a>) -> Draw<'a> {
        draw.posed(self)
    }

    /// Where an opening of the level is on the stage.
    pub fn opening(self, opening: Opening) -> Opening {
        let is_turned = match opening.side {
            Direction::East | Direction::West => self.mirror().x,
            _ => self.mirror().y,
        };
        let side = if is_turned { opening.facing_side() } else { opening.side };
        Opening { side, rect: self.rect(opening.rect) }
    }

    /// Whether a rectangle of the level holds a point of the level. The edges that are to the right
    /// and below on the stage are outside it.
    #[inline]
    pub(crate) fn holds(self, rect: Rect, point: Vec2) -> bool {
        self.mirrored(rect).contains(self.vector(point))
    }

    #[inline]
    fn mirrored(self, rect: Rect) -> Rect {
        Rect::at(self.vector(rect.min()) + self.vector(rect.size()).min(Vec2::ZERO), rect.size())
    }
}
