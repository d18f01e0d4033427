//! Packs rectangles into as few pages as will hold them, each no larger than it needs to be.

use guillotiere::{AllocatorOptions, SimpleAtlasAllocator, size2};

/// A key of the caller's, and a size or a corner.
type Item = (usize, [u16; 2]);

pub(super) struct PackedPage {
    pub(super) size: [u16; 2],
    pub(super) corners: Vec<Item>,
}

/// No item may be larger than a page.
pub(super) fn pack(mut items: Vec<Item>, page_size: u16) -> Vec<PackedPage> {
    items
        .sort_by_key(|&(_, [width, height])| std::cmp::Reverse((width.max(height), height, width)));
    let mut pages = Vec::new();
    while let Some(&(_, largest)) = items.first() {
        let area = |&(_, [width, height]): &Item| u64::from(width) * u64::from(height);
        let mut side = items.iter().map(area).sum::<u64>().isqrt() + 1;
        let (page, rest) = loop {
            // Whole multiples of the first item leave no gap if the others are like it.
            let size =
                largest.map(|own| side.next_multiple_of(own.into()).min(page_size.into()) as u16);
            let (page, rest) = fill(&items, size);
            if rest.is_empty() || size == [page_size; 2] {
                break (page, rest);
            }
            side += side / 16 + 1;
        };
        pages.push(page);
        items = rest;
    }
    pages
}

/// Returns the page, less its empty margin, and the items that did not fit.
fn fill(items: &[Item], size: [u16; 2]) -> (PackedPage, Vec<Item>) {
    // With one list of free space, every item takes the gap that fits it best.
    let (small_size_threshold, large_size_threshold) = (i32::MAX, i32::MAX);
    let options = AllocatorOptions { small_size_threshold, large_size_threshold, ..<_>::default() };
    let mut space =
        SimpleAtlasAllocator::with_options(size2(size[0].into(), size[1].into()), &options);
    let (mut page, mut rest) =
        (PackedPage { size: [0, 0], corners: Vec::new() }, Vec::<Item>::new());
    for &(key, size @ [width, height]) in items {
        let is_hopeless = rest.last().is_some_and(|&(_, failed)| failed == size);
        match (!is_hopeless).then(|| space.allocate(size2(width.into(), height.into()))).flatten() {
            Some(spot) => {
                page.corners.push((key, [spot.min.x as u16, spot.min.y as u16]));
                page.size =
                    [page.size[0].max(spot.max.x as u16), page.size[1].max(spot.max.y as u16)];
            }
            None => rest.push((key, size)),
        }
    }
    (page, rest)
}
