//! A grid that takes memory only where it is painted.

use rustc_hash::FxHashMap;

use super::cells::{CellRect, Cells, Fill};
use super::vector::{Bounds, Point, bounds_of};

/// The cells along a side of a page.
const SIDE: u32 = 32;
/// A patch is worth splitting if less than one in this many of its pages is painted.
const SPARSE: i64 = 4;
/// Cells that touch stay in one patch up to this many pages. Only an uncut patch is sure to get its
/// fewest rectangles.
const MOST_PAGES_UNCUT: i64 = 1 << 14;

type Page = [[Fill; SIDE as usize]; SIDE as usize];

#[derive(Clone, Default)]
pub struct Canvas {
    /// What is painted outside this is in no patch.
    within: CellRect,
    pages: Vec<Page>,
    numbers: FxHashMap<[u32; 2], usize>,
    /// The page that was painted last, which is usually the next one too.
    latest: Option<([u32; 2], usize)>,
}

/// Rectangles that together hold all that is painted.
#[derive(Default)]
pub struct Patches {
    pub all: Vec<CellRect>,
    /// Whether painted cells may touch those of another patch.
    pub are_cut: bool,
}

impl Canvas {
    pub fn new(within: CellRect) -> Self {
        Self { within, ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        self.pages.is_empty()
    }

    /// The cells from `[x, y]` to the right edge of its page. If the page is new, its size is added
    /// to `reserved`.
    #[inline]
    pub fn row_mut(&mut self, [x, y]: [u32; 2], reserved: &mut u64) -> &mut [Fill] {
        let key = [x / SIDE, y / SIDE];
        let number = match self.latest {
            Some((latest, number)) if latest == key => number,
            _ => self.turn_to(key, reserved),
        };
        &mut self.pages[number][(y % SIDE) as usize][(x % SIDE) as usize..]
    }

    fn turn_to(&mut self, key: [u32; 2], reserved: &mut u64) -> usize {
        let number = *self.numbers.entry(key).or_insert(self.pages.len());
        if number == self.pages.len() {
            self.pages.push(Page::default());
            *reserved += size_of::<Page>() as u64;
        }
        self.latest = Some((key, number));
        number
    }

    /// A cell, if anything on its page has been painted.
    pub fn get_mut(&mut self, [x, y]: [u32; 2]) -> Option<&mut Fill> {
        let number = *self.numbers.get(&[x / SIDE, y / SIDE])?;
        Some(&mut self.pages[number][(y % SIDE) as usize][(x % SIDE) as usize])
    }

    /// A copy of a part of the grid.
    pub fn window(&self, CellRect { x, y, width, height }: CellRect) -> Cells {
        let (columns, rows) = (width as usize, height as usize);
        let mut fills = vec![Fill::Empty; columns * rows];
        let pages = |start: u32, len: u32| start / SIDE..(start + len).div_ceil(SIDE);
        let within = |page: u32, start: u32, len: u32| {
            (page * SIDE).max(start)..((page + 1) * SIDE).min(start + len)
        };
        for key in pages(y, height).flat_map(|row| pages(x, width).map(move |own| [own, row])) {
            let Some(&number) = self.numbers.get(&key) else { continue };
            let across = within(key[0], x, width);
            for row in within(key[1], y, height) {
                let own = &self.pages[number][(row % SIDE) as usize];
                fills[(row - y) as usize * columns + (across.start - x) as usize..][..across.len()]
                    .copy_from_slice(&own[(across.start % SIDE) as usize..][..across.len()]);
            }
        }
        Cells { columns, rows, fills }
    }

    /// Splits the grid at its empty stretches. With `may_cut`, it also splits a huge, thin figure.
    pub fn patches(&self, may_cut: bool) -> Patches {
        let mut keys: Vec<Point> = self.numbers.keys().map(|key| key.map(i64::from)).collect();
        let (mut patches, mut pending) = (Patches::default(), vec![(&mut keys[..], false)]);
        while let Some((keys, is_cut)) = pending.pop().filter(|(keys, _)| !keys.is_empty()) {
            let bounds @ [min, max] = bounds_of(keys.iter().copied());
            let pages = (max[0] - min[0] + 1) * (max[1] - min[1] + 1);
            if pages <= SPARSE * keys.len() as i64 {
                patches.all.extend(self.cells_of(bounds));
            } else if let Some(gap) = sort_to_gap(keys) {
                let (first, second) = keys.split_at_mut(gap);
                pending.extend([(second, is_cut), (first, is_cut)]);
            } else if is_cut || may_cut && pages > MOST_PAGES_UNCUT {
                let axis = usize::from(max[1] - min[1] > max[0] - min[0]);
                keys.sort_unstable_by_key(|key| key[axis]);
                let half = keys.partition_point(|key| key[axis] <= min[axis].midpoint(max[axis]));
                let (first, second) = keys.split_at_mut(half);
                pending.extend([(second, true), (first, true)]);
                patches.are_cut = true;
            } else {
                patches.all.extend(self.cells_of(bounds));
            }
        }
        patches
    }

    fn cells_of(&self, [min, max]: Bounds) -> Option<CellRect> {
        let CellRect { x, y, width, height } = self.within;
        let [start, end] =
            [min, max.map(|page| page + 1)].map(|at| at.map(|page| page as u32 * SIDE));
        let (right, bottom) = (end[0].min(x + width), end[1].min(y + height));
        let (x, y) = (start[0].max(x), start[1].max(y));
        (x < right && y < bottom).then(|| CellRect { x, y, width: right - x, height: bottom - y })
    }
}

/// Finds an empty line that splits the pages in two, as near to their middle as possible. Sorts the
/// pages across that line, and returns how many lie before it.
fn sort_to_gap(keys: &mut [Point]) -> Option<usize> {
    [1, 0].into_iter().find_map(|axis| {
        keys.sort_unstable_by_key(|key| key[axis]);
        let gaps = (1..keys.len()).filter(|&at| keys[at][axis] > keys[at - 1][axis] + 1);
        gaps.min_by_key(|at| at.abs_diff(keys.len() / 2))
    })
}
