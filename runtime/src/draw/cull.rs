//! Finds the quads that a camera sees, in time that does not depend on the size of the level.

use super::split::Split;
use super::{Camera, Draw, Items, Seen};
use crate::math::floor;
use crate::tiles::{Area, Plane};
use crate::{Affine, Cell, Layer, Pose, Rect, Vec2};

/// A layer repeats at most this often along each axis of one view, whatever a pack says.
const MAX_COPIES: i32 = 256;

impl<'a> Layer<'a> {
    /// What a camera sees of the layer, back to front, whether or not the layer is hidden.
    pub fn draws(self, camera: &Camera) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        LayerDraws::new(self, camera, Pose::IDENTITY)
    }

    /// The least and the greatest corner of all its batches.
    fn content(self) -> [Vec2; 2] {
        let (planes, free) = (self.planes(), self.stored.batches.of(self.scope.level.draw.batches));
        let (mut min, mut max) = (Vec2::ONE * f32::MAX, Vec2::ONE * f32::MIN);
        for number in 0.. {
            let of_free = || free.get(number - planes.len()).map(|batch| &batch.bounds);
            let of_plane = planes.get(number).map(|plane| &plane.bounds);
            let Some(bounds) = of_plane.or_else(of_free) else { break };
            (min, max) = (min.min(bounds.min()), max.max(bounds.max()));
        }
        [min, max]
    }
}

/// Goes through the copies of a layer, and in each through its tiles and then its free-form quads.
pub(crate) struct LayerDraws<'a> {
    layer: Layer<'a>,
    pose: Pose,
    /// In the level's pixels.
    camera: Camera,
    /// Where parallax puts the layer.
    scale: f32,
    position: Vec2,
    /// The first and the last copy that may be in view, in periods from the original.
    copies: [Cell; 2],
    next_copy: Cell,
    /// What is still to draw of this copy.
    planes: &'a [Plane],
    free: Seen<'a>,
    split: Split<'a>,
}

impl<'a> LayerDraws<'a> {
    /// The camera looks at a stage, on which the layer's level has this pose.
    #[inline(never)]
    pub(crate) fn new(layer: Layer<'a>, camera: &Camera, pose: Pose) -> Self {
        let camera = pose.camera(camera);
        let (scale, position) = layer.parallax().place(&camera);
        let mut draws = Self {
            layer,
            pose,
            camera,
            scale,
            position,
            copies: <_>::default(),
            next_copy: Cell::default(),
            planes: &[],
            free: Seen::nothing(layer),
            split: Split::new(layer.scope, camera.seconds),
        };
        if layer.parallax().repeat != Vec2::ZERO {
            draws.repeat();
        }
        draws
    }

    /// Finds the copies of a repeating layer that may be seen inside its level.
    fn repeat(&mut self) {
        let level = Rect::at(Vec2::ZERO, self.layer.scope.level.stored.rect.size());
        self.split.clip_to(self.pose.rect(level));
        let Some(seen) = level.intersection(self.camera.bounds()) else {
            // This is past the only copy, so nothing is drawn.
            self.next_copy.y = 1;
            return;
        };
        let [min, max] = self.layer.content();
        let period = self.layer.parallax().repeat * self.scale;
        let least = seen.min() - self.position - max * self.scale;
        let most = seen.max() - self.position - min * self.scale;
        let x = copies_along(least.x, most.x, period.x);
        let y = copies_along(least.y, most.y, period.y);
        self.copies = [Cell::new(x[0], y[0]), Cell::new(x[1], y[1])];
        self.next_copy = self.copies[0];
    }

    fn start_copy(&mut self) -> Option<()> {
        let ([first, last], Cell { x, y }) = (self.copies, self.next_copy);
        if x > last.x || y > last.y {
            return None;
        }
        self.next_copy = if x < last.x { Cell::new(x + 1, y) } else { Cell::new(first.x, y + 1) };
        let period = self.layer.parallax().repeat * self.scale;
        let position = self.position + Vec2::new(x as f32, y as f32) * period;
        self.split.placement =
            Affine::scale_then_move(self.pose.signs * self.scale, self.pose.point(position));
        self.planes = self.layer.planes();
        self.free.start(self.layer, self.camera.seen_from(self.scale, position));
        Some(())
    }

    /// Gives the split its next items.
    fn refill(&mut self) -> Option<()> {
        loop {
            if let Some(first) = self.planes.first() {
                // Planes that follow each other in one texture are one draw.
                let look = |plane: &Plane| (plane.part, self.layer.texture_of(plane));
                let count = self.planes.iter().take_while(|&own| look(own) == look(first)).count();
                let planes = self.planes.split_off(..count)?;
                let tiles = Items::tiles(self.layer, planes, Area::View(self.free.view));
                self.split.start_tiles(self.layer, tiles, first);
                return Some(());
            }
            if let Some((batch, quads)) = self.free.next() {
                self.split.start_quads(self.layer.scope, batch, quads);
                return Some(());
            }
            self.start_copy()?;
        }
    }
}

impl<'a> Iterator for LayerDraws<'a> {
    type Item = Draw<'a>;

    #[inline(never)]
    fn next(&mut self) -> Option<Draw<'a>> {
        while !self.split.advance() {
            self.refill()?;
        }
        Some(self.split.draw)
    }
}

#[inline(never)]
fn copies_along(least: f32, most: f32, period: f32) -> [i32; 2] {
    if period > 0.0 {
        let first = floor(least / period).min(i32::MAX - 2 * MAX_COPIES) + 1;
        [first, floor(most / period).min(first + MAX_COPIES - 1)]
    } else {
        [0, 0]
    }
}
