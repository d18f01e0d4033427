//! Packs rectangles into as few pages as will hold them, each no larger than it needs to be.
//!
//! Rectangles of one size go in blocks of rows. That is quick for large tilesets, and keeps a sheet's
//! tiles near each other, where they share their colours.

use guillotiere::{AllocatorOptions, SimpleAtlasAllocator, size2};

/// A key of the caller's, and a size or a corner.
type Item = (usize, [u16; 2]);

/// With more different sizes than this, only one width of page is tried.
const MANY_SIZES: usize = 128;

pub(super) struct PackedPage {
    pub(super) size: [u16; 2],
    pub(super) corners: Vec<Item>,
}

/// Where the items of each size go.
#[derive(Default)]
struct Layout {
    size: [u16; 2],
    blocks: Vec<Block>,
    is_complete: bool,
}

struct Block {
    /// Which of the sizes it holds.
    kind: usize,
    corner: [u16; 2],
    columns: usize,
    count: usize,
}

/// No item may be larger than a page.
pub(super) fn pack(mut items: Vec<Item>, page_size: u16) -> Vec<PackedPage> {
    items
        .sort_by_key(|&(_, [width, height])| std::cmp::Reverse((width.max(height), height, width)));
    let mut kinds: Vec<&[Item]> = items.chunk_by(|a, b| a.1 == b.1).collect();
    let mut pages = Vec::new();
    while !kinds.is_empty() {
        let layout = tightest(&kinds, page_size);
        let mut corners = Vec::new();
        for Block { kind, corner: [left, top], columns, count } in layout.blocks {
            let taken =
                kinds[kind].split_off(..count).expect("a layout places no more than there are");
            corners.extend(taken.iter().enumerate().map(|(at, &(key, [width, height]))| {
                (key, [left + (at % columns) as u16 * width, top + (at / columns) as u16 * height])
            }));
        }
        pages.push(PackedPage { size: layout.size, corners });
        kinds.retain(|kind| !kind.is_empty());
    }
    pages
}

/// The smallest page that holds everything, or else a full one.
fn tightest(kinds: &[&[Item]], page_size: u16) -> Layout {
    let area_of =
        |kind: &&[Item]| kind[0].1.map(u64::from).iter().product::<u64>() * kind.len() as u64;
    let (area, most) = (kinds.iter().map(area_of).sum::<u64>(), u64::from(page_size));
    let [widest, tallest] =
        [0, 1].map(|axis| kinds.iter().map(|kind| kind[0].1[axis].into()).max().unwrap_or(1));
    // Whole multiples of the item that takes most room leave no gap at the right.
    let step = kinds.iter().copied().max_by_key(area_of).map_or(1, |kind| kind[0].1[0].into());
    let shapes: &[u64] = if kinds.len() > MANY_SIZES { &[8] } else { &[8, 9, 7, 11, 6] };
    let widths = shapes.iter().map(|eighths| (area.isqrt() * eighths / 8).next_multiple_of(step));
    let mut widths: Vec<u64> = widths.map(|width| width.clamp(widest, most)).collect();
    widths.sort_unstable();
    widths.dedup();

    let lowest = |width: u64| {
        let first = Some(area.div_ceil(width).max(tallest)).filter(|&height| height <= most);
        let taller = |&height: &u64| (height < most).then(|| (height + height / 24 + 1).min(most));
        let heights = std::iter::successors(first, taller);
        heights
            .map(|height| fill(kinds, [width as u16, height as u16]))
            .find(|page| page.is_complete)
    };
    // Of pages that are about as small, the squarer is better.
    let cost = |page: &Layout| {
        let [width, height] = page.size.map(u64::from);
        width * height + width.abs_diff(height).pow(2) / 16
    };
    let best = widths.into_iter().filter_map(lowest).min_by_key(cost);
    best.unwrap_or_else(|| fill(kinds, [page_size; 2]))
}

/// Places as much as fits. The result's size leaves out the empty margin.
fn fill(kinds: &[&[Item]], [page_width, page_height]: [u16; 2]) -> Layout {
    // With one list of free space, every block takes the gap that fits it best.
    let (small_size_threshold, large_size_threshold) = (i32::MAX, i32::MAX);
    let options = AllocatorOptions { small_size_threshold, large_size_threshold, ..<_>::default() };
    let mut space =
        SimpleAtlasAllocator::with_options(size2(page_width.into(), page_height.into()), &options);
    let mut layout = Layout { is_complete: true, ..Layout::default() };
    for (kind, items) in kinds.iter().enumerate() {
        let [width, height] = items[0].1.map(usize::from);
        let (mut left, mut columns) = (items.len(), usize::from(page_width) / width);
        // Each block is the largest that fits a gap: first with fewer rows, and then with fewer columns.
        while left > 0 && columns > 0 {
            columns = columns.min(left);
            let most_rows = (left / columns).min(usize::from(page_height) / height);
            let mut rows =
                std::iter::successors(Some(most_rows), |&rows| (rows > 1).then(|| fewer(rows)));
            let found = rows.find_map(|rows| {
                Some((
                    rows,
                    space.allocate(size2((columns * width) as i32, (rows * height) as i32))?,
                ))
            });
            let Some((rows, spot)) = found else {
                columns = fewer(columns);
                continue;
            };
            let corner = [spot.min.x as u16, spot.min.y as u16];
            layout.blocks.push(Block { kind, corner, columns, count: columns * rows });
            layout.size =
                [layout.size[0].max(spot.max.x as u16), layout.size[1].max(spot.max.y as u16)];
            left -= columns * rows;
        }
        layout.is_complete &= left == 0;
    }
    layout
}

fn fewer(count: usize) -> usize {
    count - 1 - count / 8
}
