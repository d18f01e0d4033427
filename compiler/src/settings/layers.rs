//! `[layers]`: how each layer is drawn.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Name, Settings, Unmatched};
use crate::model::{Definitions, LayerDef, Marks, Selector, TileNumber};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LayerSettings {
    draw: Option<bool>,
    y_sort: Option<bool>,
    /// What marks the tiles of tall things.
    tall: Vec<Name>,
}

impl LayerSettings {
    pub(super) fn apply(&self, layer: &mut LayerDef, tall: &BTreeMap<TileNumber, usize>) {
        layer.undrawn = self.draw == Some(false);
        layer.y_sort = self.y_sort.or((!self.tall.is_empty()).then_some(true));
        layer.tall.clone_from(tall);
    }

    /// Each tile that `tall` picks, and which of its entries does.
    pub(super) fn tall_tiles(
        &self,
        definitions: &Definitions,
        settings: &Settings,
        unmatched: &mut Unmatched,
    ) -> BTreeMap<TileNumber, usize> {
        let mut tall = BTreeMap::new();
        for (entry, name) in self.tall.iter().enumerate() {
            let (selector, mut known) = (Selector::of_mark(name.get_ref()), Vec::new());
            for tileset in &definitions.tilesets {
                for number in tileset.tiles.keys().filter_map(|&id| tileset.number(id)) {
                    let marks = Marks::of_tile(number, definitions);
                    if marks.match_with(&selector) {
                        tall.insert(number, entry);
                        known.push(name.get_ref().clone());
                    }
                    known.extend(marks.spellings());
                }
            }
            let known = known.iter().map(|own| &**own);
            unmatched.check(settings.place(name), "tile marked", name.get_ref(), known);
        }
        tall
    }
}
