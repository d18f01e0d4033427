//! Draws in the order of feet, so that a game's own sprites can walk behind things.

use core::slice::from_ref;

use super::cull::LayerDraws;
use super::split::Split;
use super::{Camera, Draw, Items};
use crate::format::{Span, equal_range};
use crate::tiles::{Area, Plane};
use crate::{Affine, Arrangement, Cell, Entity, Layer, Pose, Rect, Vec2};

plain! {
    /// A sorted layer whose entities have pictures.
    pub struct SortedLayer {
        pub layer: u32,
        pub feet: Span,
        /// How far any of the pictures reaches above its foot, and below it.
        pub reach: [f32; 2],
    }

    pub struct Foot {
        pub y: f32,
        pub entity: u32,
    }
}

section! {
    b"FEET" => pub struct FeetSection {
        /// Sorted by layer.
        layers: [SortedLayer],
        /// Layer by layer, and within a layer from the top down.
        feet: [Foot],
    }
}

/// Some quads that stand on one line: a row of tiles, or an entity.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Run<'a> {
    /// The line's y, in level pixels. A tile stands on the bottom of its cell, or in the middle of
    /// a diamond or a hexagon. The parts of a tall thing all stand where its lowest tile does.
    pub foot: f32,
    /// The quads.
    pub draw: Draw<'a>,
    /// The entity that they show, if they are not tiles.
    pub entity: Option<Entity<'a>>,
}

/// What a camera sees of some layers, in one order: from the highest foot on screen to the lowest.
/// A foot is the line that a tile or an entity stands on.
///
/// ```
/// # use levelpack::{ByFeet, Camera, Draw, Layer};
/// # fn submit(_: Draw) {}
/// # fn draw_hero(_: f32) {}
/// # fn frame(trees: Layer, things: Layer, camera: &Camera, heroes_from_the_top: &[f32]) {
/// let mut runs = ByFeet::new([trees, things], camera);
/// for &hero_y in heroes_from_the_top {
///     runs.behind(hero_y).for_each(|run| submit(run.draw));
///     draw_hero(hero_y);
/// }
/// runs.for_each(|run| submit(run.draw));
/// # }
/// ```
///
/// Of runs with the same foot, those of an earlier layer come first. A layer that is not
/// [y-sorted](Layer::is_y_sorted) is drawn whole, behind everything.
pub struct ByFeet<'a, const N: usize> {
    cursors: [Cursor<'a>; N],
    step: Option<Step<'a>>,
}

/// The runs of one row of one plane, or of one batch of an entity.
struct Step<'a> {
    foot: f32,
    entity: Option<Entity<'a>>,
    draws: Split<'a>,
}

impl<'a, const N: usize> ByFeet<'a, N> {
    /// For layers of one level.
    pub fn new(layers: [Layer<'a>; N], camera: &Camera) -> Self {
        Self { cursors: layers.map(|layer| Cursor::new(layer, camera)), step: None }
    }

    /// Takes the runs whose feet are at `y` or above it.
    pub fn behind(&mut self, y: f32) -> impl Iterator<Item = Run<'a>> {
        core::iter::from_fn(move || self.next_down_to(y))
    }

    fn next_down_to(&mut self, y: f32) -> Option<Run<'a>> {
        let mut unsorted = self.cursors.iter_mut().filter_map(|cursor| cursor.unsorted.as_mut());
        if let Some(draw) = unsorted.find_map(Iterator::next) {
            return Some(Run { foot: f32::NEG_INFINITY, draw, entity: None });
        }
        loop {
            if let Some(Step { foot, entity, draws }) = &mut self.step {
                if *foot > y {
                    return None;
                } else if let Some(draw) = draws.next() {
                    return Some(Run { foot: *foot, draw, entity: *entity });
                }
            }
            let waiting = self.cursors.iter_mut().filter_map(|own| Some((own.foot()?, own)));
            self.step = waiting.min_by(|a, b| a.0.total_cmp(&b.0))?.1.step();
        }
    }
}

impl<'a, const N: usize> Iterator for ByFeet<'a, N> {
    type Item = Run<'a>;

    fn next(&mut self) -> Option<Run<'a>> {
        self.next_down_to(f32::INFINITY)
    }
}

/// How far one layer has been drawn.
struct Cursor<'a> {
    layer: Layer<'a>,
    unsorted: Option<LayerDraws<'a>>,
    placement: Affine,
    /// In the layer's own pixels.
    view: Camera,
    /// The row of slots that the next tiles stand on. `planes` are those still to read for that
    /// row.
    base: Option<i32>,
    planes: &'a [Plane],
    /// The entities that are still to draw. `batch` is the next batch of the first one.
    feet: &'a [Foot],
    batch: usize,
}

impl<'a> Cursor<'a> {
    fn new(layer: Layer<'a>, camera: &Camera) -> Self {
        let (scale, position) = layer.parallax().place(camera);
        let (placement, view) = (layer.transform(camera), camera.seen_from(scale, position));
        let (unsorted, base, planes, feet, batch) = Default::default();
        let mut cursor = Self { layer, unsorted, placement, view, base, planes, feet, batch };
        if !layer.is_y_sorted() {
            return Self {
                unsorted: Some(LayerDraws::new(layer, camera, Pose::IDENTITY)),
                ..cursor
            };
        }
        let (tables, seen) = (&layer.scope.level.feet, view.bounds());
        if let Some(own) = equal_range(tables.layers, |own| own.layer.cmp(&layer.row())).first() {
            let ([above, below], all) = (own.reach, own.feet.of(tables.feet));
            let first = all.partition_point(|foot| foot.y + below < seen.y);
            let end = all.partition_point(|foot| foot.y - above <= seen.max().y);
            cursor.feet = all.get(first..end).unwrap_or(&[]);
        }
        cursor.seek(i32::MIN);
        cursor
    }

    /// The tiles of a plane that are in view, and stand on these rows.
    fn tiles(&self, plane: &'a Plane, bases: [i32; 2]) -> Option<Items<'a>> {
        let [first, last] = Area::View(self.view).window(plane, self.layer.slots())?;
        let [top, bottom] = bases.map(|base| base.saturating_sub(plane.rise.into()));
        let block = [Cell::new(first.x, top.max(first.y)), Cell::new(last.x, bottom.min(last.y))];
        (block[0].y <= block[1].y)
            .then(|| Items::tiles(self.layer, from_ref(plane), Area::Slots(block)))
    }

    /// Skips to the next row that a tile in view stands on. The search starts at row `base`.
    fn seek(&mut self, base: i32) {
        self.planes = self.layer.planes();
        let first_of = |plane: &'a Plane| {
            let row = self.tiles(plane, [base, i32::MAX])?.next_slot()?.y;
            row.checked_add(plane.rise.into()).filter(|&found| found >= base)
        };
        self.base = self.planes.iter().filter_map(first_of).min();
    }

    fn foot_of_tiles(&self) -> Option<f32> {
        let cell = self.layer.slots().rect(Cell::new(0, self.base?));
        let is_square = self.layer.lattice().arrangement() == Arrangement::Orthogonal;
        Some(if is_square { cell.max().y } else { cell.center().y })
    }

    /// The foot of the next step, as the camera sees it.
    fn foot(&self) -> Option<f32> {
        let own = self.foot_of_tiles().into_iter().chain(self.feet.first().map(|foot| foot.y));
        Some(self.placement.apply(Vec2::new(0.0, own.reduce(f32::min)?)).y)
    }

    /// `None` if this step has nothing to draw.
    fn step(&mut self) -> Option<Step<'a>> {
        let (foot, seconds) = (self.foot()?, self.view.seconds);
        if let Some(next) = self.feet.first()
            && self.foot_of_tiles().is_none_or(|tiles| next.y < tiles)
        {
            let entity = self.layer.scope.entity(next.entity);
            let batch = entity.and_then(|entity| entity.runs().nth(self.batch));
            self.batch += 1;
            if batch.is_none() {
                (self.feet, self.batch) = (self.feet.get(1..)?, 0);
            }
            let batch = batch.filter(|batch| batch.still_draws().any(|draw| self.sees(draw)))?;
            return Some(Step { foot, entity, draws: batch.draws_at(&self.placement, seconds) });
        }
        let (base, plane) = (self.base.take()?, self.planes.split_off_first()?);
        match base.checked_add(1) {
            _ if !self.planes.is_empty() => self.base = Some(base),
            Some(next) => self.seek(next),
            None => {}
        }
        let tiles = self.tiles(plane, [base; 2])?;
        let mut draws = Split::new(self.layer.scope, seconds);
        draws.placement = self.placement;
        draws.start_tiles(self.layer, tiles, plane);
        Some(Step { foot, entity: None, draws })
    }

    fn sees(&self, draw: Draw) -> bool {
        let drawn = |quad| Rect::around(draw.vertices(quad).map(|corner| corner.position));
        draw.quads().any(|quad| drawn(quad).touches(self.view.bounds()))
    }
}
