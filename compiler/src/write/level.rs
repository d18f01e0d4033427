//! A level's segment.

use levelpack::format::{LevelSection, NONE, Span, StoredLayer, StoredLevel, write_grid};
use levelpack::{Id, LayerKind, Parallax};

use super::collision;
use super::entities::Entities;
use super::pool::Pool;
use super::segment::SegmentWriter;
use super::sorted_rows;
use crate::model::{BACKGROUND_LAYERS, Definitions, Layer, World};
use crate::passes::collision::Joined;
use crate::passes::picture::{LayerPicture, LevelPicture};
use crate::passes::tiles::LevelTiles;
use crate::validate::{Targets, ValidLevel};

pub(crate) struct LevelParts<'a> {
    pub(crate) level: &'a ValidLevel,
    pub(crate) world: &'a World,
    pub(crate) tiles: &'a LevelTiles,
    pub(crate) picture: &'a LevelPicture,
    pub(crate) collision: &'a Joined<'a>,
}

pub(crate) fn write(
    parts: LevelParts,
    definitions: &Definitions,
    targets: &Targets,
) -> SegmentWriter {
    let LevelParts { level, world, tiles, picture, collision } = parts;
    let (mut writer, mut pool) = (SegmentWriter::default(), Pool::new(definitions, targets));
    let head = &level.head;
    let stored = StoredLevel {
        id: Id::of(&head.id),
        world: Id::of(&world.id),
        name: pool.text(&head.name),
        id_text: pool.text(&head.id),
        rect: head.rect,
        uid: head.uid,
        depth: head.depth,
        color: head.color,
        background_layers: BACKGROUND_LAYERS,
        fields: pool.fields(&head.fields),
    };

    let mut layers = vec![StoredLayer {
        definition: NONE,
        kind: LayerKind::Background as u32,
        visible: 1,
        opacity: 1.0,
        parallax: Parallax::NONE,
        tileset: NONE,
        batches: picture.background,
        ..StoredLayer::default()
    }];
    let (mut entities, mut grids) = (Entities::default(), Vec::new());
    for (number, (layer, drawn)) in level.layers.iter().zip(&picture.layers).enumerate() {
        let numbers =
            entities.add(&layer.entities, layers.len() as u32, &picture.entities, &mut pool);
        let own = stored_layer(layer, drawn, tiles.has_any(number), definitions, &mut pool);
        let first_byte = grids.len();
        let bytes_per_cell = layer.grid.as_ref().map_or(0, |values| write_grid(values, &mut grids));
        layers.push(StoredLayer {
            entities: numbers,
            bytes_per_cell,
            grid: Span::since(first_byte, &grids),
            ..own
        });
    }
    let by_name = sorted_rows(&level.layers, |layer| &definitions.layer(layer.definition).name);

    writer.add(&LevelSection {
        level: &[stored],
        layers: &layers,
        layers_by_name: &by_name.into_iter().map(|row| row + BACKGROUND_LAYERS).collect::<Vec<_>>(),
        grids: &grids,
        ..LevelSection::default()
    });
    entities.write(&picture.entity_runs, &mut writer);
    collision::write(collision, &mut pool, &mut writer);
    super::rules::write_seeds(&level.layers, &mut writer);
    pool.write(&mut writer);
    let (quads, sprites) = picture.sections();
    writer.add(&tiles.section());
    writer.add(&quads);
    writer.add(&sprites);
    writer.add(&picture.feet.section());
    writer
}

fn stored_layer<'a>(
    layer: &'a Layer,
    drawn: &LayerPicture,
    has_tiles: bool,
    definitions: &Definitions,
    pool: &mut Pool<'a>,
) -> StoredLayer {
    let def = definitions.layer(layer.definition);
    // A game may still read the tiles of an undrawn layer, so the layer is hidden and not emptied.
    // One that had only coloured squares has already lost them.
    let is_dropped = def.undrawn && (has_tiles || drawn.batches.len > 0);
    StoredLayer {
        definition: layer.definition.0,
        id: pool.text(&layer.id),
        kind: def.kind as u32,
        order: layer.order.unwrap_or_default(),
        visible: (layer.visible && !is_dropped).into(),
        opacity: layer.opacity,
        offset: layer.offset,
        lattice: layer.lattice,
        cells: layer.cells,
        parallax: Parallax { repeat: drawn.period, ..layer.parallax },
        tileset: layer.tileset.map_or(NONE, |tileset| tileset.0),
        batches: drawn.batches,
        fields: pool.fields(&layer.fields),
        ..StoredLayer::default()
    }
}
