//! Joins several projects into one. Each keeps its worlds, and equal definitions are shared.

use levelpack::{TileRect, TilesetId};
use rustc_hash::FxHashMap;

use super::rules::Rules;
use super::{
    Art, Definitions, EntityDef, EntityDefId, EnumDef, Field, LayerDef, LayerDefId, Level,
    LevelSource, Project, TileNumber, Tileset, Value, World,
};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::hash;

/// A project whose levels have all been read.
pub(crate) struct Part {
    pub(crate) place: Place,
    pub(crate) definitions: Definitions,
    pub(crate) worlds: Vec<World>,
    /// Each with its key, as in [`LevelSource::Ready`].
    pub(crate) levels: Vec<(Level, Option<u64>)>,
}

#[derive(Default)]
pub(crate) struct Merger {
    project: Project<'static>,
    /// By a hash of all but their numbers.
    tilesets: FxHashMap<u64, TilesetId>,
    layers: FxHashMap<u64, LayerDefId>,
    entities: FxHashMap<String, EntityDefId>,
    /// The definitions that a game knows by name. Each has a hash of its content, and the place of
    /// the first part that defined it.
    named: FxHashMap<String, (u64, Place)>,
}

/// Takes one part's numbers to the joined project's.
#[derive(Default, Hash)]
struct Renumbering {
    /// With the first tile number that it had, and the one that it has now.
    tilesets: Vec<(TilesetId, [TileNumber; 2])>,
    layers: Vec<LayerDefId>,
    entities: Vec<EntityDefId>,
}

impl Merger {
    pub(crate) fn add(&mut self, part: Part, problems: &mut Problems) {
        let Part { place, definitions, worlds, levels } = part;
        let own_definitions = hash::of_serialized(&definitions);
        let Some(numbers) = self.add_definitions(definitions, &place, problems) else {
            self.project.is_partial = true;
            return;
        };
        let context = hash::of(&(own_definitions, &numbers, self.project.worlds.len()));
        for (mut level, key) in levels {
            level.head.world += self.project.worlds.len();
            numbers.level(&mut level);
            let key = key.map(|key| hash::of(&(key, context)));
            self.project.levels.push(LevelSource::Ready(level.into(), key));
        }
        for mut world in worlds {
            numbers.fields(&mut world.fields);
            self.project.worlds.push(world);
        }
    }

    pub(crate) fn finish(self) -> Project<'static> {
        self.project
    }

    /// `None` if there are too many tiles.
    fn add_definitions(
        &mut self,
        own: Definitions,
        place: &Place,
        problems: &mut Problems,
    ) -> Option<Renumbering> {
        // No editor that has classes is joined here, and the settings add sprites later.
        let Definitions {
            are_declared,
            tilesets,
            layers,
            entities,
            enums,
            level_fields,
            classes: _,
            sprites: _,
        } = own;
        let mut numbers = Renumbering::default();
        for tileset in tilesets {
            let first = tileset.first_number;
            let id = problems.ok(self.add_tileset(tileset))?;
            numbers.tilesets.push((id, [first, self.project.definitions.tileset(id).first_number]));
        }
        for mut layer in layers {
            layer.rules.iter_mut().flat_map(Rules::tilesets_mut).for_each(|id| numbers.tileset(id));
            numbers.layers.push(self.add_layer(layer, are_declared, place, problems));
        }
        for mut entity in entities {
            entity.tile.iter_mut().for_each(|tile| numbers.rect(tile));
            numbers.entities.push(self.add_entity(entity, are_declared, place, problems));
        }
        for mut listed in enums {
            listed
                .values
                .iter_mut()
                .flat_map(|value| &mut value.tile)
                .for_each(|tile| numbers.rect(tile));
            self.add_enum(listed, place, problems);
        }
        self.is_new(
            "the list of level fields".into(),
            hash::of_serialized(&level_fields),
            place,
            problems,
        );
        self.project.definitions.level_fields = level_fields;
        self.project.definitions.are_declared = are_declared;
        Some(numbers)
    }

    fn add_tileset(&mut self, mut tileset: Tileset) -> Result<TilesetId, Diagnostic> {
        let uid = std::mem::take(&mut tileset.uid);
        tileset.first_number = TileNumber::default();
        let key = hash::of_serialized(&tileset);
        if let Some(&id) = self.tilesets.get(&key) {
            return Ok(id);
        }
        let (id, excess) = self.project.definitions.add_tileset(Tileset { uid, ..tileset });
        excess.map_or(Ok(*self.tilesets.entry(key).or_insert(id)), Err)
    }

    /// Layers of one name must be equal if the editor declares them, because generated code relies
    /// on them. Their auto-tiling rules may still differ.
    fn add_layer(
        &mut self,
        mut layer: LayerDef,
        is_declared: bool,
        place: &Place,
        problems: &mut Problems,
    ) -> LayerDefId {
        let uid = std::mem::take(&mut layer.uid);
        let rules = layer.rules.take();
        if is_declared {
            self.is_new(
                format!("layer {:?}", layer.name),
                hash::of_serialized(&layer),
                place,
                problems,
            );
        }
        layer.rules = rules;
        let key = hash::of_serialized(&layer);
        let definitions = &mut self.project.definitions;
        *self.layers.entry(key).or_insert_with(|| definitions.add_layer(LayerDef { uid, ..layer }))
    }

    /// Where types are not declared, each entity has its own size and look. Two types of one name
    /// then need to agree only on how their art fits.
    fn add_entity(
        &mut self,
        mut entity: EntityDef,
        is_declared: bool,
        place: &Place,
        problems: &mut Problems,
    ) -> EntityDefId {
        let uid = std::mem::take(&mut entity.uid);
        let key =
            if is_declared { hash::of_serialized(&entity) } else { hash::of(&entity.tile_fit) };
        self.is_new(format!("entity type {:?}", entity.name), key, place, problems);
        let definitions = &mut self.project.definitions;
        let slot = self.entities.entry(entity.name.clone());
        *slot.or_insert_with(|| definitions.add_entity(EntityDef { uid, ..entity }))
    }

    fn add_enum(&mut self, listed: EnumDef, place: &Place, problems: &mut Problems) {
        if self.is_new(
            format!("enum {:?}", listed.name),
            hash::of_serialized(&listed.values),
            place,
            problems,
        ) {
            self.project.definitions.enums.push(listed);
        }
    }

    /// Whether no part has defined `what` yet. It is an error if one has, in another way.
    fn is_new(&mut self, what: String, key: u64, place: &Place, problems: &mut Problems) -> bool {
        let Some((first_key, first)) = self.named.get(&what) else {
            self.named.insert(what, (key, place.clone()));
            return true;
        };
        if *first_key != key {
            let message = format!("{what} is not as in {first}, so `one_pack` cannot join the two");
            let help = "make them the same or rename one, or do without `one_pack`";
            problems.push(Diagnostic::error(Code::CannotJoin, place, message).help(help));
        }
        false
    }
}

impl Renumbering {
    fn level(&self, level: &mut Level) {
        self.fields(&mut level.head.fields);
        for layer in &mut level.layers {
            layer.definition = self.layers[layer.definition.0 as usize];
            layer.tileset.iter_mut().for_each(|id| self.tileset(id));
            layer.tiles.renumber(|number| self.tile(number));
            self.fields(&mut layer.fields);
            for entity in &mut layer.entities {
                entity.definition = self.entities[entity.definition.0 as usize];
                self.fields(entity.fields_with(|value| matches!(value, Value::Tile(_))));
                match &mut entity.art {
                    Some(Art::Tile(number)) => self.tile(number),
                    Some(Art::Rect(tile)) => self.rect(tile),
                    Some(Art::Image(_) | Art::Flat) | None => {}
                }
            }
        }
    }

    fn fields(&self, fields: &mut [Field]) {
        fields.iter_mut().for_each(|field| self.value(&mut field.value));
    }

    fn value(&self, value: &mut Value) {
        match value {
            Value::Tile(tile) => self.rect(tile),
            Value::Array(values) => values.iter_mut().for_each(|value| self.value(value)),
            Value::Struct(fields) => self.fields(fields),
            _ => {}
        }
    }

    fn rect(&self, tile: &mut TileRect) {
        self.tileset(&mut tile.tileset);
    }

    fn tileset(&self, id: &mut TilesetId) {
        *id = self.tilesets[id.0 as usize].0;
    }

    fn tile(&self, number: &mut TileNumber) {
        let after = self.tilesets.partition_point(|(_, [old, _])| old <= number);
        let (_, [old, new]) = self.tilesets[after - 1];
        number.0 = number.0 - old.0 + new.0;
    }
}
