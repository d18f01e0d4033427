//! The collision of a level, and the index over it. `runtime/src/collision/tables.rs` has the layout.

mod paths;
mod rules;
mod shapes;

use levelpack::format::{
    NUMBER_PADDING, OwnerSection, ShapeHead, ShapeSection, Span, StoredGroup, number_width,
};
use levelpack::merge::JoinedGroup;
use levelpack::merge::geometry::Buckets;

use super::pool::Pool;
use super::segment::SegmentWriter;
use super::sorted_rows;
use crate::passes::collision::Joined;
use paths::Paths;
pub(super) use rules::write_rules;
use shapes::Shapes;

pub(super) fn write<'a>(joined: &Joined<'a>, pool: &mut Pool<'a>, writer: &mut SegmentWriter) {
    let all = &joined.groups;
    writer.add(&joined.context.section());
    if all.is_empty() {
        return;
    }
    let (mut shapes, mut paths, mut groups) = (Shapes::new(all), Paths::default(), Vec::new());
    let (mut level_groups, mut level_shapes) = (0, 0);
    for joined @ &JoinedGroup { group, .. } in all {
        let first = shapes.boxes.len();
        shapes.add(joined, groups.len() as u32);
        let (outlines, chains) = paths.add(&group.outlines, &joined.chains);
        groups.push(StoredGroup {
            body: group.site.body,
            name: pool.text(&group.name),
            layer: group.site.layer,
            kind: group.kind as u32,
            separate: group.separate.into(),
            value: group.value,
            shapes: Span::since(first, &shapes.boxes),
            outlines,
            chains,
        });
        if group.is_listed {
            (level_groups, level_shapes) = (groups.len() as u32, shapes.boxes.len());
        }
    }

    let buckets = Buckets::over((0..level_shapes).map(|number| shapes.bounds(number)));
    let (index, mut numbers) = (buckets.section(), Vec::new());
    let (grid, items) = (index.grid.first().copied().unwrap_or_default(), index.items.len() as u32);
    push_numbers(
        &mut numbers,
        &shapes.figure_numbers,
        shapes.figures.len().saturating_sub(1) as u32,
    );
    push_numbers(&mut numbers, index.starts, items);
    push_numbers(&mut numbers, index.items, shapes.boxes.len() as u32);
    numbers.extend([0; NUMBER_PADDING]);
    paths.bytes.extend([0; NUMBER_PADDING]);
    drop(buckets);
    shapes.figure_numbers = Vec::new();

    writer.add(&ShapeSection {
        head: &[ShapeHead { step: shapes.step(), level_groups, grid, items }],
        groups: &groups,
        figures: &shapes.figures,
        points: &shapes.points,
        boxes: &shapes.boxes,
        outlines: &paths.outlines,
        chains: &paths.chains,
        path_bytes: &paths.bytes,
        numbers: &numbers,
    });
    let runs = &shapes.owned;
    writer.add(&OwnerSection { runs, by_entity: &sorted_rows(runs, |run| run.entity) });
}

/// Writes each number in as many bytes as `greatest` needs.
fn push_numbers(bytes: &mut Vec<u8>, numbers: &[u32], greatest: u32) {
    let (numbers, width) = (numbers.iter(), number_width(greatest));
    bytes.reserve(numbers.len() * width + NUMBER_PADDING);
    match width {
        0 => {}
        1 => bytes.extend(numbers.map(|&number| number as u8)),
        2 => bytes.extend(numbers.flat_map(|&number| (number as u16).to_le_bytes())),
        _ => bytes.extend(numbers.flat_map(|number| number.to_le_bytes())),
    }
}
