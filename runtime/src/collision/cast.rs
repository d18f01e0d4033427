//! The first thing that a ray or a moving box hits.
//!
//! A box is cast a little smaller than it is, and then backed off until it just touches. So a box
//! that rests on a floor glides over the seams between that floor's shapes, despite rounding.

use super::shape::Piece;
use super::{Collision, CollisionKind, Shape, StoredForm};
use crate::buckets::BucketGrid;
use crate::{Rect, Vec2};

/// How many pixels a box may overlap a shape and still only be touching it.
pub(super) const SKIN: f32 = 1.0 / 32.0;

/// Where a cast stops.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    /// How much of the motion is free, from 0 to 1.
    pub fraction: f32,
    /// How far to move the box: that much of the motion, and a hair along the normal if it started
    /// inside. Using this keeps rounding from sinking a box, frame by frame, into its floor.
    pub travel: Vec2,
    /// The unit normal of the surface, pointing out of it.
    pub normal: Vec2,
    /// What was hit.
    pub shape: Shape<'a>,
    /// When the smaller box enters the shape. Hits are ranked by it, so that at a seam the floor
    /// wins over the hidden side of the next shape.
    entry: f32,
}

impl Hit<'_> {
    pub(crate) fn earlier(self, other: Self) -> Self {
        if other.entry < self.entry { other } else { self }
    }
}

/// A box on its way, in level pixels.
struct Mover {
    center: Vec2,
    half: Vec2,
    /// How much smaller than `half` it is cast.
    skin: Vec2,
    motion: Vec2,
}

/// The stretch of a path that lies behind all the planes seen so far.
struct Passage {
    entry: f32,
    exit: f32,
    entry_normal: Vec2,
    /// The plane that the start is least far behind, and its signed distance.
    nearest: (Vec2, f32),
}

impl Passage {
    /// Keeps what lies behind a plane, which the path starts `gap` in front of. Returns whether
    /// anything is left.
    #[inline]
    fn clip(&mut self, normal: Vec2, gap: f32, motion: Vec2) -> bool {
        let approach = -motion.dot(normal);
        if gap > self.nearest.1 {
            self.nearest = (normal, gap);
        }
        if approach > 0.0 {
            let time = gap / approach;
            if time > self.entry {
                (self.entry, self.entry_normal) = (time, normal);
            }
        } else if approach < 0.0 {
            self.exit = self.exit.min(gap / approach);
        } else if gap > 0.0 || gap == 0.0 && normal.x + normal.y > 0.0 {
            // As with points, a ray along a seam is inside just one of the two shapes.
            return false;
        }
        self.entry <= self.exit
    }
}

impl Mover {
    #[inline]
    fn hit<'a>(&self, piece: Piece<'a>, collision: Collision<'a>) -> Option<Hit<'a>> {
        let (bounds, reach, form) = (piece.bounds, self.half - self.skin, piece.form());
        let before = bounds.min() - self.center - reach;
        let after = self.center - reach - bounds.max();
        let mut passage = Passage {
            entry: f32::NEG_INFINITY,
            exit: 1.0,
            entry_normal: Vec2::ZERO,
            nearest: (Vec2::ZERO, f32::NEG_INFINITY),
        };
        let mut clip = |normal: Vec2, gap: f32| passage.clip(normal, gap, self.motion);
        let mut meets = clip(Vec2::new(0.0, -1.0), before.y)
            && clip(Vec2::new(0.0, 1.0), after.y)
            && clip(Vec2::new(-1.0, 0.0), before.x)
            && clip(Vec2::new(1.0, 0.0), after.x);
        if meets && !matches!(form, StoredForm::Rect | StoredForm::Cell) {
            meets = piece.planes(collision.tables()).all(|(normal, distance)| {
                clip(normal, self.center.dot(normal) - reach.dot(normal.abs()) - distance)
            });
        }
        if !meets || passage.exit < 0.0 || passage.exit == 0.0 && passage.entry < 0.0 {
            return None;
        }
        // What starts inside a shape may leave it, but not go deeper.
        let inside = passage.entry < 0.0;
        let normal = if inside { passage.nearest.0 } else { passage.entry_normal };
        let approach = -self.motion.dot(normal);
        let shape = collision.shape(piece);
        let blocked = match (shape.kind(), form) {
            // Rounding may leave a resting box a hair inside, and it must not fall through.
            (_, StoredForm::Top) => normal.y < 0.0 && passage.nearest.1 > -SKIN,
            (CollisionKind::OneWay, _) => false,
            _ => true,
        };
        (blocked && approach > 0.0).then(|| {
            let entry = passage.entry.max(0.0);
            let skin = self.skin.dot(normal.abs());
            let gap = if inside { passage.nearest.1 } else { entry * approach } - skin;
            let (fraction, sunk) = ((gap / approach).max(0.0), (-gap).max(0.0).min(2.0 * skin));
            Hit { fraction, travel: self.motion * fraction + normal * sunk, normal, shape, entry }
        })
    }
}

/// Steps the leading edge of a box from bucket to bucket along one axis.
struct Front {
    bucket: u32,
    /// The bucket where the motion ends.
    last: u32,
    /// When the edge enters the next bucket.
    next: f32,
    interval: f32,
}

impl Front {
    #[inline]
    fn new(grid: &BucketGrid, [bucket, last]: [u32; 2], edge: f32, motion: f32) -> Self {
        let speed = motion * grid.buckets_per_pixel;
        let border = bucket as f32 + if motion > 0.0 { 1.0 } else { 0.0 };
        let next = (border - edge * grid.buckets_per_pixel) / speed;
        let next = if bucket == last { f32::INFINITY } else { next };
        Self { bucket, last, next, interval: 1.0 / speed.abs() }
    }

    #[inline]
    fn step(&mut self) {
        self.bucket = if self.bucket < self.last { self.bucket + 1 } else { self.bucket - 1 };
        self.next =
            if self.bucket == self.last { f32::INFINITY } else { self.next + self.interval };
    }
}

impl<'a> Collision<'a> {
    /// The first hit of a ray that goes from `from` to `from + motion`.
    #[inline]
    pub fn cast_ray(
        self,
        from: Vec2,
        motion: Vec2,
        filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a>> {
        self.cast_box(Rect::at(from, Vec2::ZERO), motion, filter)
    }

    /// The first hit of a box that moves by `motion`.
    ///
    /// Sliding along a surface is no hit. A one-way platform stops only what comes down on its
    /// top. A box that starts inside a shape hits it at once if it is moving deeper, and is
    /// otherwise free to leave.
    pub fn cast_box(
        self,
        rect: Rect,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a>> {
        let tables = self.tables();
        let (buckets, grid) = (&tables.buckets, &tables.buckets.grid);
        let (center, half) = (rect.center() - self.origin, rect.size().abs() * 0.5);
        if !(center + half + motion).dot(Vec2::ONE).is_finite() {
            return None;
        }
        let mover = Mover { center, half, skin: (half * 0.5).min(Vec2::ONE * SKIN), motion };
        // The margin covers rounding in the times at which the fronts cross borders.
        let reach = half + Vec2::ONE * SKIN;
        let ahead = Vec2::new(reach.x.copysign(motion.x), reach.y.copysign(motion.y));
        let (lead, trail) = (center + ahead, center - ahead);
        let (start, end) = (grid.bucket_of(lead), grid.bucket_of(lead + motion));
        let edge = lead - grid.origin;
        let mut x = Front::new(grid, [start[0], end[0]], edge.x, motion.x);
        let mut y = Front::new(grid, [start[1], end[1]], edge.y, motion.y);

        let mut best: Option<Hit<'a>> = None;
        let mut from = grid.bucket_of(trail);
        loop {
            let [first, last] = [from[0].min(x.bucket), from[0].max(x.bucket)];
            for row in from[1].min(y.bucket)..from[1].max(y.bucket) + 1 {
                for place in buckets.run(row, first, last) {
                    if let Some(piece) =
                        buckets.items.get(place).and_then(|item| tables.piece(item))
                        && let Some(hit) = mover.hit(piece, self)
                        && best.is_none_or(|best| hit.entry < best.entry)
                        && filter(hit.shape)
                    {
                        best = Some(hit);
                    }
                }
            }
            let along_x = x.bucket != x.last && (y.bucket == y.last || x.next <= y.next);
            let time = if along_x { x.next } else { y.next };
            if !along_x && y.bucket == y.last || best.is_some_and(|best| best.entry <= time) {
                return best;
            }
            // Only the line of buckets that the box has just entered is new.
            from = grid.bucket_of(trail + motion * time);
            if along_x {
                x.step();
                from[0] = x.bucket;
            } else {
                y.step();
                from[1] = y.bucket;
            }
        }
    }
}
