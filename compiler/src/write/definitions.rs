//! The definitions segment.

use levelpack::format::{
    NamedRect, SchemaSection, Span, StoredAnimation, StoredEntityDef, StoredEnum, StoredEnumValue,
    StoredFieldDef, StoredFrame, StoredGridValue, StoredLayerDef, StoredPiece, StoredSchema,
    StoredTileData, StoredTileset, TilesetSection,
};
use levelpack::{TileRect, Vec2};

use super::classes::Classes;
use super::pool::Pool;
use super::segment::SegmentWriter;
use super::sorted_rows;
use crate::model::{Art, Definitions, EntityDef, EntityDefId, FieldDef, LayerDef, Tileset};
use crate::passes::atlas::Atlas;
use crate::validate::{NullFields, Targets};

pub(crate) fn write(
    definitions: &Definitions,
    atlas: &Atlas,
    targets: &Targets,
    nulls: &NullFields,
) -> SegmentWriter {
    let (mut writer, mut pool) = (SegmentWriter::default(), Pool::new(definitions, targets));
    write_schema(definitions, nulls, &mut pool, &mut writer);
    write_tilesets(definitions, atlas, &mut pool, &mut writer);
    super::rules::write(definitions, &mut pool, &mut writer);
    super::sprites::write(&definitions.sprites, &atlas.sprites, &mut pool, &mut writer);
    super::collision::write_rules(definitions, &mut writer);
    pool.write(&mut writer);
    writer
}

fn write_schema<'a>(
    definitions: &'a Definitions,
    nulls: &NullFields,
    pool: &mut Pool<'a>,
    writer: &mut SegmentWriter,
) {
    let (mut grid_values, mut enum_values) = (Vec::new(), Vec::new());
    let (classes, mut fields) = Classes::new(&definitions.classes, pool);
    classes.write(writer);
    let layers: Vec<_> =
        definitions.layers.iter().map(|def| layer(def, pool, &mut grid_values)).collect();
    let entities = definitions.entities.iter().zip(0..).map(|(def, id)| {
        let is_null = |place| nulls.contains(&(Some(EntityDefId(id)), place));
        let fields = field_defs(&def.fields, is_null, pool, &mut fields);
        entity(def, classes.of_entity(&def.name).unwrap_or(fields), pool)
    });
    let entities: Vec<_> = entities.collect();
    let enums = definitions.enums.iter().map(|def| {
        let start = enum_values.len();
        enum_values.extend(def.values.iter().map(|value| StoredEnumValue {
            name: pool.text(&value.name),
            color: value.color,
            tile: value.tile.unwrap_or(TileRect::NONE),
        }));
        StoredEnum {
            name: pool.text(&def.name),
            uid: def.uid,
            values: Span::since(start, &enum_values),
        }
    });
    let enums: Vec<_> = enums.collect();
    let is_null = |place| nulls.contains(&(None, place));
    let level_fields = field_defs(&definitions.level_fields, is_null, pool, &mut fields);
    writer.add(&SchemaSection {
        schema: &[StoredSchema { level_fields }],
        layers: &layers,
        layers_by_name: &sorted_rows(&definitions.layers, |def| &def.name),
        grid_values: &grid_values,
        entities: &entities,
        entities_by_name: &sorted_rows(&definitions.entities, |def| &def.name),
        fields: &fields,
        enums: &enums,
        enums_by_name: &sorted_rows(&definitions.enums, |def| &def.name),
        enum_values: &enum_values,
    });
}

fn layer<'a>(
    def: &'a LayerDef,
    pool: &mut Pool<'a>,
    values: &mut Vec<StoredGridValue>,
) -> StoredLayerDef {
    let rule = def.collision.as_ref().map(|rule| rule.of_cells());
    let collision = |value: u32| {
        let role = rule.as_ref().and_then(|rule| rule.roles_of_value(value).next());
        role.map_or(0, |(_, role)| role.kind as u32 + 1)
    };
    let start = values.len();
    values.extend(def.values.iter().map(|value| StoredGridValue {
        value: value.value,
        name: pool.text(&value.name),
        color: value.color,
        collision: collision(value.value),
    }));
    StoredLayerDef {
        name: pool.text(&def.name),
        uid: def.uid,
        kind: def.kind as u32,
        cell_size: def.cell_size,
        parallax_factor: def.parallax_factor,
        parallax_scales: def.parallax_scales.into(),
        values: Span::since(start, values),
        other_collision: def.collision.as_ref().is_some_and(|rule| rule.others_are_solid).into(),
        values_are_flags: def.values_are_flags.into(),
    }
}

fn field_defs<'a>(
    defs: &'a [FieldDef],
    is_ever_null: impl Fn(usize) -> bool,
    pool: &mut Pool<'a>,
    table: &mut Vec<StoredFieldDef>,
) -> Span {
    let start = table.len();
    table.extend(defs.iter().enumerate().map(|(place, def)| StoredFieldDef {
        name: pool.text(&def.name),
        type_name: pool.text(&def.type_name),
        nullable: def.nullable.into(),
        is_ever_null: is_ever_null(place).into(),
    }));
    Span::since(start, table)
}

fn entity<'a>(def: &'a EntityDef, fields: Span, pool: &mut Pool<'a>) -> StoredEntityDef {
    StoredEntityDef {
        name: pool.text(&def.name),
        uid: def.uid,
        size: def.size,
        pivot: def.pivot,
        color: def.color,
        tags: pool.texts(&def.tags),
        fields,
        tile: def.tile.unwrap_or(TileRect::NONE),
        tile_fit: def.tile_fit as u32,
        tile_opacity: def.tile_opacity,
        nine_slice: def.nine_slice,
        marker: def.marker as u32,
        hollow: def.hollow.into(),
        fill_opacity: def.fill_opacity,
        line_opacity: def.line_opacity,
        make: def.make as u32,
        component: pool.text(def.component.as_ref().map_or("", |path| path.as_str())),
        script: pool.text(&def.script),
        no_script: def.no_script.into(),
    }
}

fn write_tilesets<'a>(
    definitions: &'a Definitions,
    atlas: &Atlas,
    pool: &mut Pool<'a>,
    writer: &mut SegmentWriter,
) {
    let tilesets: Vec<_> = definitions.tilesets.iter().map(|def| tileset(def, pool)).collect();
    let (mut tile_data, mut animations, mut frames) = (Vec::new(), Vec::new(), Vec::new());
    for tileset in &definitions.tilesets {
        let number = |id: u32| tileset.first_number.0 + id;
        for (&id, tile) in &tileset.tiles {
            let (custom_data, tags) = (pool.text(&tile.custom_data), pool.texts(&tile.tags));
            let data =
                StoredTileData { number: 0, custom_data, tags, fields: pool.fields(&tile.fields) };
            if data != StoredTileData::default() {
                tile_data.push(StoredTileData { number: number(id), ..data });
            }
            if !tile.frames.is_empty() {
                let (start, mut end) = (frames.len(), 0);
                for &(frame, duration) in &tile.frames {
                    end += duration;
                    frames.push(StoredFrame { number: number(frame), end });
                }
                animations.push(StoredAnimation {
                    number: number(id),
                    frames: Span::since(start, &frames),
                });
            }
        }
    }

    let named_rects = atlas.sprites.named().filter_map(|(art, sprite)| match art {
        &Art::Rect(rect) => Some(NamedRect { rect, number: sprite.number }),
        _ => None,
    });
    let listed =
        super::atlas::write(atlas, definitions, writer).into_iter().chain(atlas.other_sprites());
    let pieces = listed.flat_map(|number| {
        atlas.pieces(number).iter().map(move |&piece| StoredPiece { number, piece })
    });
    let sizes = atlas.pages.iter().map(|page| Vec2::from(page.size().map(f32::from)));
    writer.add(&TilesetSection {
        tilesets: &tilesets,
        tilesets_by_name: &sorted_rows(&definitions.tilesets, |def| &def.name),
        tile_data: &tile_data,
        pieces: &pieces.collect::<Vec<_>>(),
        named_rects: &named_rects.collect::<Vec<_>>(),
        animations: &animations,
        frames: &frames,
        texture_sizes: &sizes.collect::<Vec<_>>(),
    });
}

fn tileset<'a>(def: &'a Tileset, pool: &mut Pool<'a>) -> StoredTileset {
    let mut stored = StoredTileset {
        name: pool.text(&def.name),
        uid: def.uid,
        first_number: def.first_number.0,
        tile_count: def.tile_count,
        tile_size: def.tile_size.map(f32::from).into(),
        tags: pool.texts(&def.tags),
        fields: pool.fields(&def.fields),
        ..StoredTileset::default()
    };
    if let Some(sheet) = &def.sheet {
        let path =
            sheet.image.as_ref().and_then(|image| image.path()).filter(|path| !path.is_absolute());
        stored.image = pool.text(path.map_or("", |path| path.as_str()));
        (stored.image_size, stored.columns) = (sheet.size, sheet.columns);
        (stored.spacing, stored.padding) = (sheet.spacing, sheet.padding);
    }
    stored
}
