//! The first thing that a ray or a moving box hits.
//!
//! A box is cast a little smaller than it is, and then backed off until it just touches. So a box
//! that rests on a floor glides over the seams between that floor's shapes, despite rounding.

use core::marker::PhantomData;

use super::shape::Piece;
use super::{Collision, CollisionKind, Index, Shape, StoredForm};
use crate::buckets::BucketGrid;
use crate::math::{greater, lesser};
use crate::{Pose, Rect, Vec2};

/// How many pixels a box may overlap a shape and still only be touching it.
pub(super) const SKIN: f32 = 1.0 / 32.0;

/// Where a cast stops. A cast of [`Surroundings`](crate::Surroundings) has a [`Found`](crate::Found) as
/// its shape.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a, S = Shape<'a>> {
    /// How much of the motion is free, from 0 to 1.
    pub fraction: f32,
    /// How far to move the box. This is the free part of the motion, plus a small push along the
    /// normal if the box started inside the shape. The push keeps rounding from sinking a box into
    /// its floor, frame by frame.
    pub travel: Vec2,
    /// The unit normal of the surface, pointing out of it.
    pub normal: Vec2,
    /// What was hit.
    pub shape: S,
    /// When the smaller box enters the shape. Hits are ranked by it, so that at a seam the floor
    /// wins over the hidden side of the next shape.
    entry: f32,
    borrow: PhantomData<&'a ()>,
}

impl<'a, S> Hit<'a, S> {
    pub(crate) fn earlier(self, other: Self) -> Self {
        if other.entry < self.entry { other } else { self }
    }

    /// The same hit, on something else.
    #[inline]
    pub(crate) fn on<T>(self, shape: T) -> Hit<'a, T> {
        let Self { fraction, travel, normal, entry, borrow, .. } = self;
        Hit { fraction, travel, normal, shape, entry, borrow }
    }

    /// The hit of a moving box on `target`, which is part of no level.
    pub(crate) fn on_box(
        target: Rect,
        kind: CollisionKind,
        rect: Rect,
        motion: Vec2,
        shape: S,
    ) -> Option<Self> {
        let sweep = Sweep::new(rect, motion, Pose::IDENTITY)?;
        let bounds = match kind {
            CollisionKind::Solid => target,
            CollisionKind::OneWay => Rect { height: 0.0, ..target },
            _ => return None,
        };
        let passage = sweep.pass(bounds, None)?;
        Some(sweep.stop(&passage, kind == CollisionKind::OneWay)?.on(shape))
    }
}

/// A box on its way, in level pixels.
#[derive(Clone, Copy)]
struct Sweep {
    center: Vec2,
    half: Vec2,
    /// How much smaller than `half` it is cast.
    skin: Vec2,
    motion: Vec2,
    /// Takes a direction to the space of the query.
    signs: Vec2,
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
    /// Cuts the passage down to the part behind a plane, and returns whether anything is left. The
    /// path starts `gap` pixels in front of that plane.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    fn clip(&mut self, normal: Vec2, gap: f32, &Sweep { motion, signs, .. }: &Sweep) -> bool {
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
            self.exit = lesser(self.exit, gap / approach);
        } else if gap > 0.0 || gap == 0.0 && normal.dot(signs) > 0.0 {
            // As with points, a ray along a seam is inside just one of the two shapes.
            return false;
        }
        self.entry <= self.exit
    }
}

impl Sweep {
    /// `None` if a number is not finite.
    #[inline]
    fn new(rect: Rect, motion: Vec2, pose: Pose) -> Option<Self> {
        let (center, half) = (pose.to_level(rect.center()), rect.size().abs() * 0.5);
        let (skin, motion) = ((half * 0.5).min(Vec2::ONE * SKIN), pose.vector(motion));
        let is_finite = (center + half + motion).dot(Vec2::ONE).is_finite();
        is_finite.then_some(Self { center, half, skin, motion, signs: pose.signs })
    }

    /// Whether the box's line passes by a rectangle. Most do, and this tells so with one branch.
    #[inline(always)]
    fn passes_by(&self, bounds: Rect) -> bool {
        let across = Vec2::new(self.motion.y, -self.motion.x);
        // The extra pixel is for rounding.
        let reach = self.half + bounds.size() * 0.5 + Vec2::ONE;
        (bounds.center() - self.center).dot(across).abs() > reach.dot(across.abs())
    }

    #[inline]
    fn hit<'a>(&self, piece: Piece<'a>, collision: Collision<'a>) -> Option<Hit<'a>> {
        let form = piece.form();
        let is_box = matches!(form, StoredForm::Rect | StoredForm::Cell);
        let passage = self.pass(piece.bounds, (!is_box).then_some(&piece))?;
        let (shape, is_top) = (collision.shape(piece), form == StoredForm::Top);
        let hit = self.stop(&passage, is_top)?;
        (is_top || shape.kind() != CollisionKind::OneWay).then(|| hit.on(shape))
    }

    /// The part of the box's path that lies inside a convex shape. The shape is given by its bounds
    /// and, unless it is a box, by a piece that has its edges.
    #[inline]
    fn pass(&self, bounds: Rect, edges: Option<&Piece>) -> Option<Passage> {
        let reach = self.half - self.skin;
        let before = bounds.min() - self.center - reach;
        let after = self.center - reach - bounds.max();
        let mut passage = Passage {
            entry: f32::NEG_INFINITY,
            exit: 1.0,
            entry_normal: Vec2::ZERO,
            nearest: (Vec2::ZERO, f32::NEG_INFINITY),
        };
        let mut clip = |normal: Vec2, gap: f32| passage.clip(normal, gap, self);
        let meets = clip(Vec2::new(0.0, -1.0), before.y)
            && clip(Vec2::new(0.0, 1.0), after.y)
            && clip(Vec2::new(-1.0, 0.0), before.x)
            && clip(Vec2::new(1.0, 0.0), after.x)
            && edges.is_none_or(|piece| {
                piece.planes().all(|(normal, distance)| {
                    clip(normal, self.center.dot(normal) - reach.dot(normal.abs()) - distance)
                })
            });
        let is_behind = passage.exit < 0.0 || passage.exit == 0.0 && passage.entry < 0.0;
        (meets && !is_behind).then_some(passage)
    }

    /// Where the shape stops the box, in the space of the query.
    #[inline]
    fn stop<'a>(&self, passage: &Passage, is_top: bool) -> Option<Hit<'a, ()>> {
        // What starts inside a shape may leave it, but not go deeper.
        let inside = passage.entry < 0.0;
        let normal = if inside { passage.nearest.0 } else { passage.entry_normal };
        let (normal, motion) = (normal * self.signs, self.motion * self.signs);
        let approach = -motion.dot(normal);
        // Rounding may leave a resting box a hair inside a top, and it must not fall through.
        let blocked = !is_top || normal.y < 0.0 && passage.nearest.1 > -SKIN;
        (blocked && approach > 0.0).then(|| {
            let entry = greater(0.0, passage.entry);
            let skin = self.skin.dot(normal.abs());
            let gap = if inside { passage.nearest.1 } else { entry * approach } - skin;
            let (fraction, sunk) =
                (greater(0.0, gap / approach), lesser(greater(0.0, -gap), 2.0 * skin));
            let travel = motion * fraction + normal * sunk;
            Hit { fraction, travel, normal, shape: (), entry, borrow: PhantomData }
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
        filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a>> {
        #[cfg(feature = "edit")]
        if let Some(edited) = self.edited() {
            return self.cast_through(&edited, rect, motion, filter);
        }
        self.cast_through(self.tables(), rect, motion, filter)
    }

    fn cast_through(
        self,
        index: &impl Index<'a>,
        rect: Rect,
        motion: Vec2,
        mut filter: impl FnMut(Shape<'a>) -> bool,
    ) -> Option<Hit<'a>> {
        let grid = index.grid();
        let sweep @ Sweep { center, half, motion, .. } = Sweep::new(rect, motion, self.pose)?;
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
            let columns = [from[0].min(x.bucket), from[0].max(x.bucket)];
            for row in from[1].min(y.bucket)..from[1].max(y.bucket) + 1 {
                index.for_each_in(row, columns, |piece| {
                    if !sweep.passes_by(piece.bounds)
                        && let Some(hit) = sweep.hit(piece, self)
                        && best.is_none_or(|best| hit.entry < best.entry)
                        && filter(hit.shape)
                    {
                        best = Some(hit);
                    }
                });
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
