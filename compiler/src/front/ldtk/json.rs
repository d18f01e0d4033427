//! The keys of an LDtk file that a game needs, from version 0.6 on.
//!
//! A key that some version lacks is optional. Editor-only keys are not declared, so that nothing in
//! them can fail a build. The keys of rules take any JSON, for the same reason.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// Reads null as the default.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk project")]
pub(super) struct Project {
    pub(super) json_version: Option<Value>,
    pub(super) iid: Option<String>,
    pub(super) dummy_world_iid: Option<String>,
    pub(super) bg_color: Option<String>,
    pub(super) default_level_bg_color: Option<String>,
    pub(super) world_layout: Option<String>,
    pub(super) world_grid_width: Option<f32>,
    pub(super) world_grid_height: Option<f32>,
    pub(super) defs: Option<Defs>,
    pub(super) levels: Option<Vec<Level>>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) worlds: Vec<World>,
    /// Only a level file has this.
    pub(super) layer_instances: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub(super) identifier: String,
    pub(super) iid: Option<String>,
    pub(super) world_layout: Option<String>,
    pub(super) world_grid_width: Option<f32>,
    pub(super) world_grid_height: Option<f32>,
    pub(super) levels: Vec<Level>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Defs {
    pub(super) layers: Vec<LayerDef>,
    pub(super) entities: Vec<EntityDef>,
    pub(super) tilesets: Vec<TilesetDef>,
    pub(super) enums: Vec<EnumDef>,
    pub(super) external_enums: Vec<EnumDef>,
    pub(super) level_fields: Vec<FieldDef>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDef {
    pub(super) identifier: String,
    pub(super) uid: i32,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    pub(super) grid_size: f32,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) int_grid_values: Vec<IntGridValue>,
    pub(super) parallax_factor_x: Option<f32>,
    pub(super) parallax_factor_y: Option<f32>,
    pub(super) parallax_scaling: Option<bool>,
    pub(super) tile_pivot_x: Option<f32>,
    pub(super) tile_pivot_y: Option<f32>,
    pub(super) tileset_def_uid: Option<i32>,
    pub(super) auto_tileset_def_uid: Option<i32>,
    pub(super) auto_rule_groups: Option<Box<RawValue>>,
    #[serde(default)]
    pub(super) auto_source_layer_def_uid: Value,
    #[serde(default)]
    pub(super) auto_tiles_killed_by_other_layer_uid: Value,
    #[serde(default)]
    pub(super) biome_field_uid: Value,
}

#[derive(Deserialize)]
pub(super) struct IntGridValue {
    pub(super) value: Option<u32>,
    #[serde(default, rename = "groupUid")]
    pub(super) group_uid: Value,
    pub(super) identifier: Option<String>,
    pub(super) color: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TilesetDef {
    pub(super) identifier: String,
    pub(super) uid: i32,
    pub(super) rel_path: Option<String>,
    pub(super) embed_atlas: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) px_wid: u32,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) px_hei: u32,
    pub(super) tile_grid_size: u16,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) spacing: u16,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) padding: u16,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) tags: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) custom_data: Vec<CustomData>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) enum_tags: Vec<EnumTag>,
    #[serde(default)]
    pub(super) cached_pixel_data: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CustomData {
    pub(super) tile_id: i64,
    pub(super) data: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub(super) enum_value_id: String,
    pub(super) tile_ids: Vec<Option<i64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityDef {
    pub(super) identifier: String,
    pub(super) uid: i32,
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) color: Option<String>,
    pub(super) pivot_x: Option<f32>,
    pub(super) pivot_y: Option<f32>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) tags: Vec<String>,
    pub(super) render_mode: Option<String>,
    pub(super) tile_render_mode: Option<String>,
    pub(super) hollow: Option<bool>,
    pub(super) fill_opacity: Option<f32>,
    pub(super) line_opacity: Option<f32>,
    pub(super) tile_opacity: Option<f32>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) nine_slice_borders: Vec<u16>,
    pub(super) tileset_id: Option<i32>,
    pub(super) tile_id: Option<i64>,
    pub(super) tile_rect: Option<TilesetRect>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) field_defs: Vec<FieldDef>,
}

/// Before 1.0 the rectangle is `srcRect`.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub(super) struct TilesetRect {
    pub(super) tileset_uid: Option<i32>,
    pub(super) x: Option<i64>,
    pub(super) y: Option<i64>,
    pub(super) w: Option<i64>,
    pub(super) h: Option<i64>,
    pub(super) src_rect: Option<[Option<i64>; 4]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FieldDef {
    pub(super) identifier: String,
    #[serde(rename = "__type")]
    pub(super) type_name: String,
    pub(super) can_be_null: Option<bool>,
    #[serde(default)]
    pub(super) uid: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumDef {
    pub(super) identifier: String,
    pub(super) uid: i32,
    pub(super) icon_tileset_uid: Option<i32>,
    pub(super) external_rel_path: Option<String>,
    pub(super) values: Vec<EnumValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumValue {
    pub(super) id: String,
    pub(super) color: Option<i64>,
    pub(super) tile_rect: Option<TilesetRect>,
    pub(super) tile_id: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk level")]
pub(super) struct Level {
    pub(super) identifier: String,
    pub(super) iid: Option<String>,
    pub(super) uid: i32,
    pub(super) world_x: Option<f32>,
    pub(super) world_y: Option<f32>,
    pub(super) world_depth: Option<i32>,
    pub(super) px_wid: f32,
    pub(super) px_hei: f32,
    #[serde(rename = "__bgColor")]
    pub(super) bg_color: Option<String>,
    pub(super) bg_rel_path: Option<String>,
    #[serde(rename = "bgPos")]
    pub(super) bg_mode: Option<String>,
    #[serde(rename = "__bgPos")]
    pub(super) bg_placement: Option<BackgroundPlacement>,
    pub(super) bg_pivot_x: Option<f32>,
    pub(super) bg_pivot_y: Option<f32>,
    pub(super) external_rel_path: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) field_instances: Vec<Field>,
    pub(super) layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BackgroundPlacement {
    pub(super) top_left_px: [f32; 2],
    pub(super) scale: [f32; 2],
    pub(super) crop_rect: [f64; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    pub(super) iid: Option<String>,
    pub(super) layer_def_uid: i32,
    #[serde(rename = "__cWid")]
    pub(super) columns: u32,
    #[serde(rename = "__cHei")]
    pub(super) rows: u32,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: f32,
    #[serde(rename = "__opacity")]
    pub(super) opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX")]
    pub(super) total_offset_x: Option<f32>,
    #[serde(rename = "__pxTotalOffsetY")]
    pub(super) total_offset_y: Option<f32>,
    #[serde(rename = "__tilesetDefUid")]
    pub(super) tileset_uid: Option<i32>,
    pub(super) px_offset_x: Option<f32>,
    pub(super) px_offset_y: Option<f32>,
    pub(super) visible: Option<bool>,
    #[serde(default)]
    pub(super) seed: Value,
    #[serde(default)]
    pub(super) optional_rules: Value,
    pub(super) int_grid_csv: Option<Vec<i32>>,
    pub(super) int_grid: Option<Vec<SparseCell>>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) auto_layer_tiles: Vec<Tile>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) grid_tiles: Vec<Tile>,
    /// These two are not LDtk's keys. `tile_lists` leaves them in place of those above.
    pub(super) auto_layer_tiles_cut: Option<usize>,
    pub(super) grid_tiles_cut: Option<usize>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) entity_instances: Vec<Entity>,
}

/// A cell before 0.8, whose `v` is one less than its value.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseCell {
    pub(super) coord_id: usize,
    pub(super) v: i32,
}

/// Kept small, because all the tiles of a file are held beside its text.
#[derive(Deserialize)]
#[serde(from = "WrittenTile")]
#[cfg_attr(test, derive(Clone, Debug, PartialEq))]
pub(super) struct Tile {
    pub(super) px: [f32; 2],
    pub(super) which: Which,
    pub(super) flips: u8,
    pub(super) alpha: u8,
}

#[derive(Clone, Copy)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(super) enum Which {
    Id(i32),
    /// Old files give only the pixel of the tileset's image.
    At([i32; 2]),
}

#[derive(Deserialize)]
#[serde(expecting = "a tile")]
pub(super) struct WrittenTile {
    pub(super) px: [f32; 2],
    #[serde(default)]
    pub(super) src: [i32; 2],
    #[serde(default)]
    pub(super) f: u8,
    pub(super) t: Option<i32>,
    #[serde(default = "opaque")]
    pub(super) a: f32,
}

impl From<WrittenTile> for Tile {
    #[inline]
    fn from(WrittenTile { px, src, f, t, a }: WrittenTile) -> Self {
        let which = if let Some(id) = t { Which::Id(id) } else { Which::At(src) };
        Self { px, which, flips: f & 3, alpha: (a * 255.0 + 0.5) as u8 }
    }
}

fn opaque() -> f32 {
    1.0
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    pub(super) iid: Option<String>,
    pub(super) def_uid: Option<i32>,
    pub(super) px: [f32; 2],
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    #[serde(rename = "__pivot")]
    pub(super) pivot: Option<[f32; 2]>,
    #[serde(rename = "__tile")]
    pub(super) tile: Option<TilesetRect>,
    #[serde(rename = "__smartColor")]
    pub(super) color: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__type")]
    pub(super) type_name: String,
    #[serde(rename = "__value", default)]
    pub(super) value: Value,
}
