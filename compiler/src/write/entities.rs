//! A level's entities.

use levelpack::format::{
    EntitySection, Instance, InstanceSection, NONE, QuadRun, Span, StoredEntity, bytes_of,
};
use levelpack::{Id, TileRect, Vec2};
use rustc_hash::FxHashMap;

use super::pool::Pool;
use super::segment::SegmentWriter;
use super::sorted_rows;
use crate::hash;
use crate::model::{Art, Entity, rotation_axes};

#[derive(Default)]
pub(super) struct Entities {
    instances: Vec<Instance>,
    kinds: Vec<StoredEntity>,
    /// The rows of the kinds, by their hashes.
    known: FxHashMap<u64, u32>,
    points: Vec<Vec2>,
}

impl Entities {
    /// Adds those of one layer, and returns their numbers. `runs` has a span for each entity of the level.
    pub(super) fn add<'a>(
        &mut self,
        entities: &'a [Entity],
        layer: u32,
        runs: &[Span],
        pool: &mut Pool<'a>,
    ) -> Span {
        let first = self.instances.len();
        // A list that entities share is not compared again for each of them.
        let mut shared = FxHashMap::default();
        for (entity, &runs) in entities.iter().zip(&runs[first..]) {
            let instance = Instance {
                id: Id::of(&entity.id),
                id_text: pool.text(&entity.id),
                label: pool.text(&entity.label),
                position: entity.position,
                size: entity.size,
                runs: if runs.len > 0 { runs } else { Span::default() },
                fields: *shared
                    .entry(entity.fields.as_ptr())
                    .or_insert_with(|| pool.fields(&entity.fields)),
                tile_number: if let Some(Art::Tile(number)) = entity.art { number.0 } else { NONE },
                kind: self.kind_of(entity, layer),
            };
            self.instances.push(instance);
        }
        Span::since(first, &self.instances)
    }

    fn kind_of(&mut self, entity: &Entity, layer: u32) -> u32 {
        let start = if entity.points.is_empty() { 0 } else { self.points.len() as u32 };
        self.points.extend(&entity.points);
        let kind = StoredEntity {
            definition: entity.definition.0,
            layer,
            pivot: entity.pivot,
            rotation: entity.rotation,
            scale: entity.scale,
            axes: rotation_axes(entity.rotation, entity.scale),
            color: entity.color,
            shape: entity.shape as u32,
            visible: entity.visible.into(),
            tile: if let Some(Art::Rect(rect)) = entity.art { rect } else { TileRect::NONE },
            points: Span { start, len: entity.points.len() as u32 },
            ..StoredEntity::default()
        };
        let next = self.kinds.len() as u32;
        let known = *self.known.entry(hash::of_bytes(bytes_of(&[kind]))).or_insert(next);
        if self.kinds.get(known as usize) == Some(&kind) {
            return known;
        }
        self.kinds.push(kind);
        next
    }

    pub(super) fn write(&self, runs: &[QuadRun], writer: &mut SegmentWriter) {
        let Self { instances, kinds, points, .. } = self;
        writer.add(&EntitySection {
            entities: kinds,
            by_id: &sorted_rows(instances, |own| own.id),
            by_definition: &sorted_rows(instances, |own| kinds[own.kind as usize].definition),
            points,
            runs,
        });
        writer.add(&InstanceSection { instances });
    }
}
