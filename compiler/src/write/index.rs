//! The index segment.

use levelpack::format::{
    IndexSection, OpeningSection, Span, StoredEntitySummary, StoredLevelSummary, StoredNeighbour,
    StoredOpening, StoredWorld,
};
use levelpack::merge::geometry::Buckets;
use levelpack::{Direction, Id};

use super::pool::Pool;
use super::segment::SegmentWriter;
use super::sorted_rows;
use crate::model::{Definitions, ListedOpening, Listing, World};
use crate::validate::Targets;

pub(crate) fn write(
    worlds: &[World],
    levels: &[&Listing],
    neighbours: &[Vec<(usize, Direction)>],
    definitions: &Definitions,
    targets: &Targets,
) -> SegmentWriter {
    let (mut writer, mut pool) = (SegmentWriter::default(), Pool::new(definitions, targets));
    let stored_worlds = worlds.iter().enumerate().map(|(number, world)| StoredWorld {
        name: pool.text(&world.name),
        id: pool.text(&world.id),
        layout: world.layout as u32,
        grid_size: world.grid_size,
        color: world.color,
        levels: Span::since(
            levels.partition_point(|level| level.head.world < number),
            &levels[..levels.partition_point(|level| level.head.world <= number)],
        ),
        fields: pool.fields(&world.fields),
    });
    let stored_worlds: Vec<_> = stored_worlds.collect();

    let (mut summaries, mut links, mut entities) = (Vec::new(), Vec::new(), Vec::new());
    for ((level, neighbours), number) in levels.iter().zip(neighbours).zip(0..) {
        let (head, start) = (&level.head, links.len());
        let link = |&(level, direction): &(usize, Direction)| StoredNeighbour {
            level: level as u32,
            direction: direction as u32,
        };
        links.extend(neighbours.iter().map(link));
        summaries.push(StoredLevelSummary {
            id: Id::of(&head.id),
            name: pool.text(&head.name),
            rect: head.rect,
            depth: head.depth,
            color: head.color,
            neighbours: Span::since(start, &links),
            fields: pool.fields(&head.fields),
            world: head.world as u32,
            reserved: 0,
        });
        entities.extend(level.entities.iter().map(|entity| StoredEntitySummary {
            id: entity.id,
            definition: entity.definition.0,
            level: number,
            position: entity.position,
        }));
    }
    entities.sort_by_key(|entity| entity.definition);

    writer.add(&IndexSection {
        worlds: &stored_worlds,
        levels: &summaries,
        levels_by_id: &sorted_rows(&summaries, |level| level.id),
        levels_by_name: &sorted_rows(levels, |level| &level.head.name),
        neighbours: &links,
        entities: &entities,
        entities_by_id: &sorted_rows(&entities, |entity| entity.id),
    });
    writer.add(
        &Buckets::new(&summaries.iter().map(|level| level.rect).collect::<Vec<_>>()).section(),
    );
    let openings = levels.iter().zip(0..).flat_map(|(level, number)| {
        let stored = move |own: &ListedOpening| StoredOpening {
            level_and_side: number * 8 + u32::from(own.side),
            span: own.span,
        };
        level.openings.iter().map(stored)
    });
    writer.add(&OpeningSection { openings: &openings.collect::<Vec<_>>() });
    pool.write(&mut writer);
    writer
}
