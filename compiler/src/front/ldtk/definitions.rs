//! Lowers a project's `defs`.

use std::collections::BTreeMap;

use levelpack::{Color, LayerKind, MarkerShape, PixelRect, TileFit, TileRect, TilesetId, Vec2};
use serde::Serialize;

use super::lost::TileEnds;
use super::{choice, color, field, json, pair, rules};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::front::Context;
use crate::hash;
use crate::model::{
    Definitions, EntityDef, EntityDefId, EnumDef, EnumValue, GridValue, ImageSource, LayerDef,
    LayerDefId, Sheet, Tileset, as_bytes,
};

const ICONS_FILE: &str = "finalbossblues-icons_full_16.png";
const NO_ICONS: (&str, &str) = (
    "is LDtk's built-in icons, which ship only with the editor",
    "to draw them, put your own copy beside the project as finalbossblues-icons_full_16.png",
);

/// What levels refer to by LDtk's numbers.
#[derive(Default, Serialize)]
pub(super) struct Uids {
    #[serde(serialize_with = "hash::hashed")]
    pub(super) tilesets: BTreeMap<i32, TilesetId>,
    pub(super) layers: BTreeMap<i32, LayerExtras>,
    pub(super) entities: BTreeMap<i32, EntityDefId>,
    /// By the uid of each layer that has rules.
    pub(super) rule_groups: BTreeMap<i32, rules::Groups>,
    #[serde(with = "as_bytes")]
    pub(super) level_color: Color,
    /// The project's file, which every path is written from.
    pub(super) project: SourcePath,
}

/// The parts of a layer definition that only LDtk has.
#[derive(Clone, Copy, Serialize)]
pub(super) struct LayerExtras {
    pub(super) id: LayerDefId,
    #[serde(with = "as_bytes")]
    pub(super) tile_pivot: Vec2,
    pub(super) tileset_uid: Option<i32>,
}

pub(super) fn lower(
    defs: json::Defs,
    tile_ends: &TileEnds,
    level_color: Color,
    context: &Context,
    place: &Place,
    problems: &mut Problems,
) -> (Definitions, Uids) {
    let project = context.source.files[0].clone();
    let (mut all, mut uids) =
        (Definitions::default(), Uids { level_color, project, ..Uids::default() });
    for tileset in defs.tilesets {
        let uid = tileset.uid;
        let mut tileset = lower_tileset(tileset, context, place, problems);
        tileset.keep_lost_tiles(tile_ends.get(&uid).copied().unwrap_or(0));
        let (id, excess) = all.add_tileset(tileset);
        problems.extend(excess);
        uids.tilesets.insert(uid, id);
    }
    let lower_rules = |layer| {
        let tileset = *uids.tilesets.get(&json::LayerDef::tileset_uid(layer)?)?;
        rules::lower(layer, &defs.layers, &defs.level_fields, tileset, place, problems)
    };
    let all_rules: Vec<_> = defs.layers.iter().map(lower_rules).collect();
    for (layer, own_rules) in defs.layers.into_iter().zip(all_rules) {
        let (rules, groups) = own_rules.unzip();
        uids.rule_groups.extend(groups.map(|groups| (layer.uid, groups)));
        let extras = LayerExtras {
            tile_pivot: pair(layer.tile_pivot_x, layer.tile_pivot_y),
            tileset_uid: layer.tileset_uid(),
            id: LayerDefId(all.layers.len() as u32),
        };
        uids.layers.insert(layer.uid, extras);
        all.add_layer(LayerDef { rules, ..lower_layer(layer, place, problems) });
    }
    for entity in defs.entities {
        let tile = uids.icon(&all, entity.tile_rect.as_ref(), entity.tileset_id, entity.tile_id);
        uids.entities
            .insert(entity.uid, all.add_entity(lower_entity(entity, tile, place, problems)));
    }
    for listed in defs.enums.into_iter().chain(defs.external_enums) {
        if let Some(source) = &listed.external_rel_path {
            context.files.note_editor_only(&uids.project.sibling(source));
        }
        let values = listed.values.into_iter().map(|value| {
            let [.., r, g, b] = value.color.unwrap_or(0).max(0).to_be_bytes();
            let tile =
                uids.icon(&all, value.tile_rect.as_ref(), listed.icon_tileset_uid, value.tile_id);
            EnumValue { name: value.id, color: Color::new(r, g, b, 255), tile }
        });
        let values = values.collect();
        all.enums.push(EnumDef { name: listed.identifier, uid: listed.uid, values });
    }
    all.are_declared = true;
    all.level_fields = defs.level_fields.into_iter().map(field::definition).collect();
    (all, uids)
}

impl json::LayerDef {
    pub(super) fn tileset_uid(&self) -> Option<i32> {
        self.tileset_def_uid.or(self.auto_tileset_def_uid)
    }
}

impl Uids {
    /// `None` if its tileset is gone or it is no rectangle, in which case the editor shows nothing.
    pub(super) fn tile_rect(
        &self,
        rect: &json::TilesetRect,
        tileset: Option<i32>,
    ) -> Option<TileRect> {
        let tileset = *self.tilesets.get(&rect.tileset_uid.or(tileset)?)?;
        let numbers = rect.src_rect.unwrap_or([rect.x, rect.y, rect.w, rect.h]);
        let [x, y, width, height] = numbers.map(|number| u16::try_from(number?).ok());
        let rect = PixelRect { x: x?, y: y?, width: width?, height: height? };
        (rect.width > 0 && rect.height > 0).then_some(TileRect { tileset, rect })
    }

    /// A definition's tile, which older files give as an id.
    fn icon(
        &self,
        definitions: &Definitions,
        rect: Option<&json::TilesetRect>,
        tileset: Option<i32>,
        tile_id: Option<i64>,
    ) -> Option<TileRect> {
        if let Some(rect) = rect {
            return self.tile_rect(rect, tileset);
        }
        let tileset = *self.tilesets.get(&tileset?)?;
        let rect = definitions.tileset(tileset).sheet_rect(tile_id?.try_into().ok()?)?;
        Some(TileRect { tileset, rect })
    }
}

fn lower_tileset(
    def: json::TilesetDef,
    context: &Context,
    project: &Place,
    problems: &mut Problems,
) -> Tileset {
    let place = project.named("tileset", &def.identifier);
    let path = match (&def.embed_atlas, def.rel_path.as_deref()) {
        (Some(_), _) => context.files.find(&context.source.files[0].sibling(ICONS_FILE)),
        (None, Some("") | None) => None,
        (None, Some(written)) => Some(context.source.files[0].sibling(written)),
    };
    if def.tile_grid_size == 0 {
        problems.push(
            Diagnostic::error(Code::InvalidData, &place, "the tile size is 0")
                .help("set its grid size"),
        );
    }
    let (spacing, padding) = (u32::from(def.spacing), u32::from(def.padding));
    // A partial last column or row counts.
    let pitch = (u32::from(def.tile_grid_size) + spacing).max(1);
    let [columns, rows] =
        [def.px_wid, def.px_hei].map(|side| side.saturating_sub(2 * padding).div_ceil(pitch));

    let opaque_tiles = def.cached_pixel_data["opaqueTiles"].as_str().unwrap_or_default();
    let mut tileset = Tileset {
        place,
        name: def.identifier,
        uid: def.uid,
        tile_count: columns.saturating_mul(rows),
        tile_size: [def.tile_grid_size; 2],
        excuse: (def.embed_atlas.is_some() && path.is_none()).then_some(NO_ICONS),
        sheet: Some(Sheet {
            image: path.map(ImageSource::file),
            size: [def.px_wid, def.px_hei],
            columns,
            spacing,
            padding,
        }),
        tags: def.tags,
        opaque_tiles: opaque_tiles.bytes().map(|digit| digit == b'1').collect(),
        ..Tileset::default()
    };
    for custom in def.custom_data {
        if let (Ok(id), Some(text)) = (custom.tile_id.try_into(), field::text(custom.data)) {
            tileset.tiles.entry(id).or_default().custom_data = text;
        }
    }
    for tag in def.enum_tags {
        for id in tag.tile_ids.into_iter().flatten().filter_map(|id| id.try_into().ok()) {
            tileset.tiles.entry(id).or_default().tags.push(tag.enum_value_id.clone());
        }
    }
    tileset
}

fn lower_layer(def: json::LayerDef, project: &Place, problems: &mut Problems) -> LayerDef {
    let place = project.named("layer", &def.identifier);
    let kinds = [
        ("Tiles", LayerKind::Tiles),
        ("IntGrid", LayerKind::Grid),
        ("AutoLayer", LayerKind::AutoTiles),
        ("Entities", LayerKind::Entities),
    ];
    let kind = choice("__type", Some(&def.kind), &kinds, &place, problems);
    // Before 1.0, other kinds of layer hold a dummy value.
    let values = def.int_grid_values.into_iter().filter(|_| kind == LayerKind::Grid);
    let values = values.zip(1..).map(|(value, position)| GridValue {
        value: value.value.unwrap_or(position),
        name: value.identifier.unwrap_or_default(),
        color: color(value.color.as_deref(), Color::new(0, 0, 0, 255), &place, problems),
    });
    LayerDef {
        values: values.collect(),
        name: def.identifier,
        uid: def.uid,
        kind,
        cell_size: Vec2::ONE * def.grid_size,
        parallax_factor: pair(def.parallax_factor_x, def.parallax_factor_y),
        parallax_scales: def.parallax_scaling.unwrap_or(true),
        ..LayerDef::default()
    }
}

fn lower_entity(
    def: json::EntityDef,
    tile: Option<TileRect>,
    project: &Place,
    problems: &mut Problems,
) -> EntityDef {
    let place = project.named("entity", &def.identifier);
    let markers = [
        ("Rectangle", MarkerShape::Rectangle),
        ("Ellipse", MarkerShape::Ellipse),
        ("Cross", MarkerShape::Cross),
        ("Tile", MarkerShape::Tile),
    ];
    let fits = [
        ("FitInside", TileFit::FitInside),
        ("Stretch", TileFit::Stretch),
        ("Cover", TileFit::Cover),
        ("Crop", TileFit::Cover),
        ("FullSizeCropped", TileFit::FullSizeCropped),
        ("FullSizeUncropped", TileFit::FullSizeUncropped),
        ("Repeat", TileFit::Repeat),
        ("NineSlice", TileFit::NineSlice),
    ];
    let marker = choice("renderMode", def.render_mode.as_deref(), &markers, &place, problems);
    let hollow = def.hollow.unwrap_or(false);
    let (fill, line) = (def.fill_opacity.unwrap_or(1.0), def.line_opacity.unwrap_or(1.0));
    // Before 1.0 the tile had no opacity of its own. This is how the editor upgrades those files.
    let (tile_opacity, fill_opacity, line_opacity) = match def.tile_opacity {
        Some(tile) => (tile, fill, line),
        None if hollow => (0.25, 0.15, line),
        None if marker == MarkerShape::Tile => (fill, 0.08, 0.0),
        None => (1.0, fill, line),
    };
    EntityDef {
        uid: def.uid,
        size: Vec2::new(def.width, def.height),
        pivot: pair(def.pivot_x, def.pivot_y),
        color: color(def.color.as_deref(), Color::WHITE, &place, problems),
        tags: def.tags,
        fields: def.field_defs.into_iter().map(field::definition).collect(),
        tile,
        tile_fit: choice(
            "tileRenderMode",
            def.tile_render_mode.as_deref(),
            &fits,
            &place,
            problems,
        ),
        tile_opacity,
        nine_slice: def.nine_slice_borders.try_into().unwrap_or([2; 4]),
        marker,
        hollow,
        fill_opacity,
        line_opacity,
        ..EntityDef::named(def.identifier)
    }
}
