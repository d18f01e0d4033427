//! Finds the quads that a camera sees, in time that does not depend on the size of the level.

use super::split::Split;
use super::{Batch, Camera, Draw, Items, Seen};
use crate::math::floor;
use crate::tiles::{Area, Plane};
use crate::{Affine, Cell, Layer, Rect, Vec2};

/// A layer repeats at most this often along each axis of one view, whatever a pack says.
const MAX_COPIES: i32 = 256;

impl<'a> Layer<'a> {
    /// What a camera sees of the layer, back to front, whether or not the layer is hidden.
    pub fn draws(self, camera: &Camera) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        LayerDraws::new(self, camera)
    }
}

/// Goes through the copies of a layer, and in each through its tiles and then its free-form quads.
pub(super) struct LayerDraws<'a> {
    layer: Layer<'a>,
    camera: Camera,
    /// The first and the last copy that may be in view, in periods from the original.
    copies: [Cell; 2],
    next_copy: Cell,
    clip: Option<Rect>,
    /// Where this copy goes, and the camera in that copy's pixels.
    placement: Affine,
    view: Camera,
    planes: &'a [Plane],
    free: Option<Seen<'a>>,
    split: Option<Split<'a>>,
}

impl<'a> LayerDraws<'a> {
    pub(super) fn new(layer: Layer<'a>, camera: &Camera) -> Self {
        let level = Rect::at(Vec2::ZERO, layer.scope.level.stored.rect.size());
        let clip = (layer.parallax().repeat != Vec2::ZERO).then_some(level);
        let copies = clip.map_or([Cell::default(); 2], |clip| copies_in_view(layer, camera, clip));
        Self {
            layer,
            camera: *camera,
            copies,
            next_copy: copies[0],
            clip,
            placement: Affine::IDENTITY,
            view: *camera,
            planes: &[],
            free: None,
            split: None,
        }
    }

    fn start_copy(&mut self) -> Option<()> {
        let ([first, last], Cell { x, y }) = (self.copies, self.next_copy);
        if x > last.x || y > last.y {
            return None;
        }
        self.next_copy = if x < last.x { Cell::new(x + 1, y) } else { Cell::new(first.x, y + 1) };
        let (parallax, camera) = (self.layer.parallax(), self.camera);
        let (scale, position) = parallax.place(&camera);
        let position = position + Vec2::new(x as f32, y as f32) * (parallax.repeat * scale);
        self.placement = Affine::scale_then_move(Vec2::ONE * scale, position);
        self.view = camera.seen_from(scale, position);
        (self.planes, self.free) = (self.layer.planes(), Some(Seen::new(self.layer, self.view)));
        Some(())
    }

    fn next_split(&mut self) -> Option<Split<'a>> {
        let (scope, seconds) = (self.layer.scope, self.camera.seconds);
        loop {
            if let [first, others @ ..] = self.planes {
                // Planes that follow each other in one texture are one draw.
                let look = |plane: &Plane| (plane.part, self.layer.texture_of(plane));
                let own = look(first);
                let count = 1 + others.iter().take_while(|plane| look(plane) == own).count();
                let planes = self.planes.split_off(..count)?;
                let tiles = Items::tiles(self.layer, planes, Area::View(self.view));
                return Some(Split::of_tiles(self.layer, tiles, first, &self.placement, seconds));
            }
            if let Some((batch, quads)) = self.free.as_mut().and_then(Iterator::next) {
                return Some(Split::of_quads(scope, batch, quads, &self.placement, seconds));
            }
            self.start_copy()?;
        }
    }
}

impl<'a> Iterator for LayerDraws<'a> {
    type Item = Draw<'a>;

    fn next(&mut self) -> Option<Draw<'a>> {
        loop {
            if let Some(split) = &mut self.split {
                split.rest.clip = self.clip;
                if let draw @ Some(_) = split.next() {
                    return draw;
                }
            }
            self.split = self.next_split();
            self.split.as_ref()?;
        }
    }
}

/// The first and the last copy of a repeating layer that may be seen inside `clip`.
fn copies_in_view(layer: Layer<'_>, camera: &Camera, clip: Rect) -> [Cell; 2] {
    let Some(seen) = clip.intersection(camera.bounds()) else {
        return [Cell::new(1, 1), Cell::default()];
    };
    let (scale, position) = layer.parallax().place(camera);
    let period = layer.parallax().repeat * scale;
    let content = layer.batches().map(Batch::bounds).reduce(Rect::union).unwrap_or_default();
    let least = seen.min() - position - content.max() * scale;
    let most = seen.max() - position - content.min() * scale;
    let (x, y) = (copies_along(least.x, most.x, period.x), copies_along(least.y, most.y, period.y));
    [Cell::new(x[0], y[0]), Cell::new(x[1], y[1])]
}

fn copies_along(least: f32, most: f32, period: f32) -> [i32; 2] {
    if period > 0.0 {
        let first = floor(least / period).min(i32::MAX - 2 * MAX_COPIES) + 1;
        [first, floor(most / period).min(first + MAX_COPIES - 1)]
    } else {
        [0, 0]
    }
}
