//! The grid that queries read in an edited level.
//!
//! A live layer's boxes and tops are cut at the buckets' borders, so an edit changes only the
//! buckets that it lies in. Any other shape is whole in each bucket that it overlaps.

use std::sync::OnceLock;

use super::shelf::{Bucket, NewBucket};
use super::{EditedCollision, EditedLayer, grown, overlap};
use crate::collision::{Index, Piece};
use crate::format::{BucketGrid, StoredFigure, StoredForm};
use crate::level::Scope;
use crate::merge::geometry::{Bounds, Point};
use crate::merge::{self, Detail, Top};
use crate::{Cell, Lattice, Rect, Vec2};

/// About this many cells lie along the side of a bucket.
const CELLS_ALONG: f32 = 8.0;
/// The buckets along the side of a page. A page takes no memory until a query comes near.
const PAGE: u32 = 16;
const MOST_BUCKETS_ALONG: f32 = 4096.0;
/// The buckets at the grid's edges hold all that lies outside it, up to this many pixels away.
const FAR: f32 = (1 << 22) as f32;

type Page = [[OnceLock<Bucket>; PAGE as usize]; PAGE as usize];

pub(super) struct Buckets {
    grid: BucketGrid,
    pages: Box<[OnceLock<Box<Page>>]>,
    /// The figure of a plain box in each live group.
    boxes: Vec<StoredFigure>,
}

/// A copy makes its own buckets, as it needs them.
impl Clone for Buckets {
    fn clone(&self) -> Self {
        Self::empty(self.grid, self.boxes.clone())
    }
}

impl Buckets {
    /// Buckets over a level of some size, which line up with a layer's cells if they can. `groups`
    /// are the numbers of all the live ones, in order.
    pub(super) fn new(size: Vec2, lattice: &Lattice, groups: impl Iterator<Item = u32>) -> Self {
        let (cell, size) =
            (lattice.cell_rect(Cell::new(0, 0)), size.max(Vec2::ZERO).min(Vec2::ONE * FAR));
        let wanted = (cell.width.min(cell.height) * CELLS_ALONG * 0.75)
            .max(size.x.max(size.y) / MOST_BUCKETS_ALONG);
        let side = (wanted.min(FAR) as u32).max(1).next_power_of_two() as f32;
        let origin = [cell.x, cell.y].map(|at| at.floor() - (at.floor() / side).ceil() * side);
        let [columns, rows] = [size.x - origin[0], size.y - origin[1]]
            .map(|length| ((length / side).ceil() as u32).max(1));
        let grid =
            BucketGrid { origin: origin.into(), buckets_per_pixel: 1.0 / side, columns, rows };
        let form = StoredForm::Rect as u32;
        Self::empty(
            grid,
            groups.map(|group| StoredFigure { group, form, ..<_>::default() }).collect(),
        )
    }

    fn empty(grid: BucketGrid, boxes: Vec<StoredFigure>) -> Self {
        let count = grid.columns.div_ceil(PAGE) * grid.rows.div_ceil(PAGE);
        Self { grid, pages: (0..count).map(|_| OnceLock::new()).collect(), boxes }
    }

    /// Drops the buckets that overlap an area.
    pub(super) fn forget(&mut self, area: Rect) {
        let (first, mut last) = (self.grid.bucket_of(area.min()), self.grid.bucket_of(area.max()));
        // An area that ends on a border does not reach the next bucket.
        let (corner, end) = (self.corner(last), area.max());
        last[0] -= u32::from(last[0] > first[0] && corner.x == end.x);
        last[1] -= u32::from(last[1] > first[1] && corner.y == end.y);
        for (x, y) in (first[1]..=last[1]).flat_map(|y| (first[0]..=last[0]).map(move |x| (x, y))) {
            let number = self.page_of([x, y]);
            if let Some(page) = self.pages[number].get_mut() {
                page[(y % PAGE) as usize][(x % PAGE) as usize].take();
            }
        }
    }

    #[inline]
    fn page_of(&self, [x, y]: [u32; 2]) -> usize {
        (y / PAGE * self.grid.columns.div_ceil(PAGE) + x / PAGE) as usize
    }

    fn corner(&self, [x, y]: [u32; 2]) -> Vec2 {
        self.grid.origin + Vec2::new(x as f32, y as f32) * (1.0 / self.grid.buckets_per_pixel)
    }

    fn area_of(&self, [x, y]: [u32; 2]) -> Rect {
        let (min, max) = (self.corner([x, y]), self.corner([x + 1, y + 1]));
        let or_far = |is_inner: bool, at: f32, far: f32| if is_inner { at } else { far };
        let min = Vec2::new(or_far(x > 0, min.x, -FAR), or_far(y > 0, min.y, -FAR));
        let max = Vec2::new(
            or_far(x + 1 < self.grid.columns, max.x, FAR),
            or_far(y + 1 < self.grid.rows, max.y, FAR),
        );
        Rect::at(min, max - min)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Queries<'a> {
    pub(super) buckets: &'a Buckets,
    pub(super) edited: &'a EditedCollision,
    pub(super) now: Scope<'a>,
}

impl<'a> Queries<'a> {
    /// Each shape whose bounds touch `area`, once.
    #[inline(always)]
    pub(crate) fn touching(self, area: Rect) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        // A shape that ends on a border is not in the bucket beyond, and yet may touch the area.
        let (grid, start) = (&self.buckets.grid, area.min() - Vec2::ONE * 0.5);
        let (first, last) = (grid.bucket_of(start), grid.bucket_of(area.max()));
        let (mut at, mut bucket) = (first, self.bucket(first));
        // As among saved shapes, `hits` has a bit for each item that touches, from `tested` on.
        let (mut tested, mut untested, mut hits) = (0, 0, 0_u32);
        core::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    while hits != 0 {
                        let item = bucket.items.get(tested + hits.trailing_zeros() as usize)?;
                        hits &= hits - 1;
                        // A shape may be in many buckets. It counts in the one where the overlap starts.
                        if grid.bucket_of(item.bounds.min().max(start)) == at {
                            return bucket.piece(item, &self.buckets.boxes);
                        }
                    }
                    if untested >= bucket.items.len() {
                        at = if at[0] < last[0] {
                            [at[0] + 1, at[1]]
                        } else {
                            (at[1] < last[1]).then(|| [first[0], at[1] + 1])?
                        };
                        (bucket, untested) = (self.bucket(at), 0);
                    }
                    (tested, untested) = (untested, bucket.items.len().min(untested + 32));
                    for (bit, item) in bucket.items[tested..untested].iter().enumerate() {
                        hits |= u32::from(item.bounds.touches(area)) << bit;
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn bucket(self, at @ [x, y]: [u32; 2]) -> &'a Bucket {
        let page = self.buckets.pages[self.buckets.page_of(at)].get_or_init(Box::default);
        page[(y % PAGE) as usize][(x % PAGE) as usize]
            .get_or_init(|| self.make(self.buckets.area_of(at)))
    }

    fn make(self, area: Rect) -> Bucket {
        let (mut bucket, saved) = (NewBucket::new(&self.buckets.boxes), &self.now.level.collision);
        let is_kept = |layer: u32| self.edited.live(layer).is_none();
        if saved.level_groups.iter().any(|group| is_kept(group.layer)) {
            let kept = saved.touching(grown(area, 1.0)).filter(|piece| {
                saved.group(piece.figure.group).is_some_and(|group| is_kept(group.layer))
            });
            kept.for_each(|piece| bucket.add_saved(piece));
        }
        self.edited.live_layers().for_each(|layer| add_live(&mut bucket, layer, self.now, area));
        bucket.finish()
    }
}

impl<'a> Index<'a> for Queries<'a> {
    #[inline]
    fn grid(&self) -> &BucketGrid {
        &self.buckets.grid
    }

    #[inline]
    fn for_each_in(&self, row: u32, [first, last]: [u32; 2], mut visit: impl FnMut(Piece<'a>)) {
        for bucket in (first..last + 1).map(|column| self.bucket([column, row])) {
            bucket
                .items
                .iter()
                .filter_map(|item| bucket.piece(item, &self.buckets.boxes))
                .for_each(&mut visit);
        }
    }
}

fn add_live(bucket: &mut NewBucket, layer: &EditedLayer, now: Scope, area: Rect) {
    let within @ [low, high] = merge::to_bounds(area);
    for group in &layer.recipe.merge_within(now, area) {
        let rims = if layer.recipe.has_platforms { layer.rims() } else { Vec::new() };
        let mut joined = group.join(&rims, Detail::Shapes);
        joined.tops = joined
            .tops
            .iter()
            .filter_map(|&top| Some(Top { ends: cut(top.ends, within)?, ..top }))
            .collect();
        joined.for_each_part(|mut part| {
            let [min, max] = part.bounds;
            let kept = if part.form == StoredForm::Rect && !group.separate {
                overlap(part.bounds, within)
            } else {
                // A line may have no width or no height.
                overlap([min, [0, 1].map(|axis| max[axis].max(min[axis] + 1))], [low, high])
                    .map(|_| part.bounds)
            };
            if let Some(bounds) = kept {
                part.bounds = bounds;
                bucket.add_part(&part, layer.recipe.group_number(group.source));
            }
        });
    }
}

/// The part of a top, which runs to the right, that lies in a box.
fn cut([from, to]: [Point; 2], [low, high]: Bounds) -> Option<[Point; 2]> {
    let (mut start, mut end) = (0.0_f64, 1.0_f64);
    for axis in (0..2).filter(|&axis| from[axis] != to[axis]) {
        let [a, b] = [low, high]
            .map(|side| (side[axis] - from[axis]) as f64 / (to[axis] - from[axis]) as f64);
        (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
    }
    let at = |share: f64| {
        [0, 1].map(|axis| from[axis] + ((to[axis] - from[axis]) as f64 * share).round() as i64)
    };
    Some([at(start), at(end)]).filter(|[from, to]| start < end && from[0] < to[0])
}
