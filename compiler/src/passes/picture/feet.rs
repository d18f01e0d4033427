//! Puts the entities of sorted layers in the order of their feet.

use levelpack::Rect;
use levelpack::format::{FeetSection, Foot, SortedLayer, Span};

use crate::model::Entity;
use crate::passes::extent::Extent;

#[derive(Default)]
pub(crate) struct Feet {
    layers: Vec<SortedLayer>,
    feet: Vec<Foot>,
}

impl Feet {
    /// Adds the layer in a row of the level, whose entities count from `first`. `drawn` has the
    /// extent of each entity's picture.
    pub(super) fn add(
        &mut self,
        row: usize,
        first: usize,
        entities: &[Entity],
        drawn: &[Option<Extent>],
    ) {
        let (start, mut reach) = (self.feet.len(), [0.0_f32; 2]);
        for ((entity, drawn), number) in entities.iter().zip(drawn).zip(first as u32..) {
            let Some(drawn) = drawn else { continue };
            let turned = |at| entity.transform().map_or(at, |turn| turn.apply(at));
            let y = Rect::around(entity.rect().corners().map(turned)).max().y;
            reach = [reach[0].max(y - drawn.min.y), reach[1].max(drawn.max.y - y)];
            self.feet.push(Foot { y, entity: number });
        }
        self.feet[start..].sort_by(|a, b| a.y.total_cmp(&b.y));
        let feet = Span::since(start, &self.feet);
        self.layers.extend((feet.len > 0).then_some(SortedLayer {
            layer: row as u32,
            feet,
            reach,
        }));
    }

    pub(crate) fn section(&self) -> FeetSection<'_> {
        FeetSection { layers: &self.layers, feet: &self.feet }
    }
}
