//! Lowers the entities of a layer.

use levelpack::Vec2;
use rustc_hash::FxHashMap;

use super::{Lowering, json};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::front::hex_color;
use crate::model::Twins;
use crate::model::{Art, Entity, EntityDefId, Layer, LevelHead};

impl Lowering<'_> {
    pub(super) fn entities(
        &mut self,
        entities: Vec<json::Entity>,
        layer: &Layer,
        level: &LevelHead,
        place: &Place,
    ) -> Vec<Entity> {
        let mut stacked = FxHashMap::<String, u32>::default();
        let lower = |entity: json::Entity| {
            let [x, y] = entity.px;
            let place = || place.at(format_args!("entity {:?} at ({x}, {y})", entity.identifier));
            let Some(id) = self.definition_of(entity.def_uid, &entity.identifier) else {
                let error = Diagnostic::error(
                    Code::InvalidData,
                    &place(),
                    "the project has no definition for it",
                );
                self.problems.push(error.help("open the project in LDtk and re-save it"));
                return None;
            };
            let def = self.definitions.entity(id);
            // Files before 1.0 have no ids. These survive edits to every other entity.
            let iid = entity.iid.unwrap_or_else(|| {
                let layer_uid = self.definitions.layer(layer.definition).uid;
                let spot = format!("{}/{layer_uid}/{}@{x},{y}", level.id, def.uid);
                let count = stacked.entry(spot.clone()).or_default();
                *count += 1;
                if *count == 1 { spot } else { format!("{spot}#{count}") }
            });
            let size =
                Vec2::new(entity.width.unwrap_or(def.size.x), entity.height.unwrap_or(def.size.y));
            let tile = entity.tile.and_then(|tile| self.uids.tile_rect(&tile, None));
            tile.into_iter().for_each(|tile| self.check_tile_rect(tile, place));
            Some(Entity {
                pivot: entity.pivot.map_or(def.pivot, Vec2::from),
                color: entity.color.as_deref().and_then(hex_color).unwrap_or(def.color),
                art: tile.map(Art::Rect),
                fields: self.fields(entity.field_instances, &layer.lattice, place).into(),
                ..Entity::new(id, iid, Vec2::new(x, y) + layer.offset, size)
            })
        };
        entities.into_iter().filter_map(lower).collect()
    }

    /// Gives each entity whose iid an earlier one of the level has an id of its own.
    pub(super) fn rename_twins(&mut self, layers: &mut [Layer], level: &Place) {
        let place = |&(layer, index): &(usize, usize)| {
            let (layer, entity) = (&layers[layer], &layers[layer].entities[index]);
            let name = &self.definitions.entity(entity.definition).name;
            let Vec2 { x, y } = entity.position - layer.offset;
            let layer = level.named("layer", &self.definitions.layer(layer.definition).name);
            layer.at(format_args!("entity {name:?} at ({x}, {y})"))
        };
        let (mut twins, mut renamed) = (Twins::default(), Vec::new());
        // The file lists the layers from the front.
        for (number, layer) in layers.iter().enumerate().rev() {
            for (index, entity) in layer.entities.iter().enumerate() {
                let suffix = twins.claim(&entity.id, (number, index), place, self.problems);
                renamed.extend(suffix.map(|suffix| (number, index, suffix)));
            }
        }
        for (layer, index, suffix) in renamed {
            layers[layer].entities[index].id += &suffix;
        }
    }

    fn definition_of(&self, uid: Option<i32>, name: &str) -> Option<EntityDefId> {
        uid.and_then(|uid| self.uids.entities.get(&uid).copied()).or_else(|| {
            let named = self.definitions.entities.iter().position(|def| def.name == name)?;
            Some(EntityDefId(named as u32))
        })
    }
}
