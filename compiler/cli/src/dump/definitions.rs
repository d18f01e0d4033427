//! What all the levels share, as JSON.

use levelpack::{EntityDef, EnumDef, FieldDef, LayerDef, SpriteSheet, TileData, Tileset};
use serde::Serialize;

use super::fields::Context;
use super::json::{list, name_of, object, point, rect};

pub(super) fn definitions(context: &Context) -> impl Serialize {
    let all = context.definitions;
    let classes = list(all.classes(), |class| {
        object! {"name": class.name(), "used_for": name_of(class.used_for()), "fields": list(class.fields(), field)}
    });
    object! {
        "layers": list(all.layers(), layer),
        "entities": list(all.entities(), move |own| entity(context, own)),
        "enums": list(all.enums(), move |own| enumeration(context, own)),
        "classes": classes,
        "level_fields": list(all.level_fields(), field),
    }
}

pub(super) fn tileset(context: &Context, tileset: Tileset) -> impl Serialize {
    let has_data = |tile: &TileData| {
        let has_text = tile.custom_data().is_some() || tile.tags().len() > 0;
        has_text || tile.animation().is_some() || tile.fields().iter().next().is_some()
    };
    let tiles = (0..tileset.tile_count()).filter_map(move |id| tileset.tile(id)).filter(has_data);
    object! {
        "name": tileset.name(),
        "image": tileset.image(),
        "image_size": tileset.image_size(),
        "tile_size": point(tileset.tile_size()),
        "tile_count": tileset.tile_count(),
        "columns": tileset.columns(),
        "spacing": tileset.spacing(),
        "padding": tileset.padding(),
        "tags": list(tileset.tags(), |tag| tag),
        "fields": context.fields(tileset.fields()),
        "tiles": list(tiles, move |own| tile(context, own)),
    }
}

fn tile(context: &Context, tile: TileData) -> impl Serialize {
    let frames =
        tile.animation().map(|own| list(own.frames(), |(frame, duration)| [frame.id(), duration]));
    object! {
        "id": tile.id(),
        "tags": list(tile.tags(), |tag| tag),
        "custom_data": tile.custom_data(),
        "fields": context.fields(tile.fields()),
        "animation": frames,
    }
}

/// Its coordinates are pixels from a frame's top-left corner.
pub(super) fn sprite_sheet(sheet: SpriteSheet) -> impl Serialize {
    let frames = list(sheet.frames(), |frame| {
        let frame = frame.at(frame.pivot());
        let slices = list(frame.slices(), |slice| {
            object! {"name": slice.name, "rect": rect(slice.rect), "pivot": slice.pivot.map(point)}
        });
        let picture = frame.quad().map(|(texture, quad)| {
            object! {"rect": rect(quad.rect), "texture": texture.0, "source": rect(quad.source)}
        });
        object! {"pivot": point(frame.pivot()), "picture": picture, "slices": slices}
    });
    let clips = list(sheet.clips(), |clip| {
        let frames = list(clip.frames(), |(frame, duration)| (frame.number(), duration));
        object! {"name": clip.name(), "frames": frames, "seconds": clip.seconds()}
    });
    object! {"name": sheet.name(), "frame_size": point(sheet.frame_size()), "frames": frames, "clips": clips}
}

fn layer(layer: LayerDef) -> impl Serialize {
    let values = list(layer.values(), move |own| {
        let collision = layer.collision_kind(own.value).map(name_of);
        object! {"value": own.value, "name": own.name, "color": own.color.to_string(), "collision": collision}
    });
    object! {"name": layer.name(), "kind": name_of(layer.kind()), "cell_size": point(layer.cell_size()), "values": values}
}

fn entity(context: &Context, entity: EntityDef) -> impl Serialize {
    object! {
        "name": entity.name(),
        "size": point(entity.size()),
        "pivot": point(entity.pivot()),
        "color": entity.color().to_string(),
        "tags": list(entity.tags(), |tag| tag),
        "tile": entity.tile().map(|tile| context.tile_rect(tile)),
        "fields": list(entity.fields(), field),
    }
}

fn enumeration(context: &Context, listed: EnumDef) -> impl Serialize {
    let values = list(listed.values(), move |value| {
        object! {"name": value.name, "tile": value.tile.map(|tile| context.tile_rect(tile))}
    });
    object! {"name": listed.name(), "values": values}
}

fn field(field: FieldDef) -> impl Serialize {
    object! {"name": field.name, "type": field.type_name, "nullable": field.nullable}
}
