//! Lowers a layer: its grid, its tiles and its parallax.

use levelpack::{LayerKind, Orientation, Parallax, Rect, Vec2};

use super::{Lowering, json, pair};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::front::lost::{cells, lost_tile};
use crate::limits;
use crate::model::{Layer, LayerDef, LevelHead, Tile, TileBox, TileStyle, Tiles, Tileset};

impl Lowering<'_> {
    pub(super) fn layer(&mut self, mut json: json::Layer, level: &LevelHead) -> Option<Layer> {
        let place = level.place.named("layer", &json.identifier);
        let extras = self.uids.layers.get(&json.layer_def_uid).ok_or_else(|| {
            Diagnostic::error(
                Code::InvalidData,
                &place,
                "the project has no definition for this layer",
            )
            .help("open the project in LDtk and re-save it")
        });
        let extras = *self.problems.ok(extras)?;
        let def = self.definitions.layer(extras.id);

        let own_offset = pair(json.px_offset_x, json.px_offset_y);
        let offset = pair(
            json.total_offset_x.or(json.px_offset_x),
            json.total_offset_y.or(json.px_offset_y),
        );
        let extent = level.rect.size() - own_offset;
        let tileset_uid = json.tileset_uid.or(extras.tileset_uid);
        let mut layer = Layer {
            id: json.iid.take().unwrap_or_else(|| format!("{}/{}", level.id, json.layer_def_uid)),
            visible: json.visible.unwrap_or(true),
            opacity: json.opacity.unwrap_or(1.0),
            parallax: parallax(def, extent),
            clip: Some(Rect::at(Vec2::ZERO, extent)),
            tileset: tileset_uid.and_then(|uid| self.uids.tilesets.get(&uid).copied()),
            ..Layer::new(extras.id, offset, Vec2::ONE * json.grid_size, [json.columns, json.rows])
        };

        if let Some(groups) = self.uids.rule_groups.get(&json.layer_def_uid) {
            layer.pattern_seed = groups.seed_of(&json, level);
        }

        let tileset = layer.tileset.map(|id| self.definitions.tileset(id)).filter(|tileset| {
            tileset.excuse.is_some() || tileset.sheet.iter().any(|sheet| sheet.image.is_some())
        });
        if def.kind == LayerKind::Grid {
            layer.grid = Some(self.problems.ok(grid(&mut json, &place))?);
            layer.shows_grid = tileset.is_none();
        }
        let tiles =
            if def.kind == LayerKind::Tiles { json.grid_tiles } else { json.auto_layer_tiles };
        if let Some(tileset) = tileset {
            let pivot = if def.kind == LayerKind::Tiles { extras.tile_pivot } else { Vec2::ZERO };
            layer.styles = styles(tileset.tile_size[0].into(), json.grid_size, pivot);
            let [rect, flipped] = [0, 3].map(|bits| layer.styles[bits].rect);
            layer.tile_box = TileBox::Fixed { rect, flip_shift: flipped.min() - rect.min() };
            layer.tiles = Tiles::Listed(self.tiles(&tiles, tileset, &layer, &place));
        } else if !tiles.is_empty() {
            let message =
                format!("{} tiles are left out, as the layer has no tileset image", tiles.len());
            self.problems.push(
                Diagnostic::warning(Code::NoImage, &place, message).help("pick one in the editor"),
            );
        }
        layer.entities = self.entities(json.entity_instances, &layer, level, &place);
        Some(layer)
    }

    fn tiles(
        &mut self,
        tiles: &[json::Tile],
        tileset: &Tileset,
        layer: &Layer,
        place: &Place,
    ) -> Vec<Tile> {
        let mut lowered = Vec::with_capacity(tiles.len());
        let mut lost = Vec::new();
        for tile in tiles {
            let position = Vec2::from(tile.px) + layer.offset;
            let id = match tile.which {
                json::Which::Id(id) => id,
                json::Which::At(pixel) => id_at(tileset, pixel),
            };
            let number = id.try_into().ok().and_then(|id| tileset.number(id));
            if let Some(number) = number {
                lowered.push(Tile {
                    position,
                    number,
                    style: tile.flips.into(),
                    alpha: tile.alpha,
                });
            }
            if number.is_none() || !tileset.has_tile(id.cast_unsigned()) {
                lost.push((id, layer.lattice.cell_at(position)));
            }
        }
        if let [(id, cell), others @ ..] = &*lost {
            let count = tileset.tile_count - tileset.lost_count;
            let place = place.at(cells([cell.x, cell.y].map(i64::from), others.len()));
            self.problems.push(lost_tile(i64::from(*id), &tileset.name, count as usize, &place));
        }
        lowered
    }
}

/// The id of the tile at a pixel of the sheet, for files that store no id.
fn id_at(tileset: &Tileset, [x, y]: [i32; 2]) -> i32 {
    let Some(sheet) = &tileset.sheet else { return -1 };
    let pitch = (u32::from(tileset.tile_size[0]) + sheet.spacing).max(1);
    let step = |at: i32| (i64::from(at) - i64::from(sheet.padding)).div_euclid(pitch.into());
    (step(y) * i64::from(sheet.columns) + step(x)).try_into().unwrap_or(-1)
}

/// One style for each value of a tile's flip bits.
///
/// Tiles are never scaled. The editor mirrors one about the middle of its cell, and multiplies the
/// cell size by the pivot's x on both axes.
fn styles(tile: f32, cell: f32, pivot: Vec2) -> Vec<TileStyle> {
    let shift = |own_pivot: f32, flipped: bool| {
        pivot.x * cell + if flipped { cell - (1.0 - own_pivot) * tile } else { -own_pivot * tile }
    };
    let style = |bits: u8| {
        let (flip_x, flip_y) = (bits & 1 != 0, bits & 2 != 0);
        TileStyle {
            rect: Rect::new(shift(pivot.x, flip_x), shift(pivot.y, flip_y), tile, tile),
            orientation: Orientation { flip_x, flip_y, transpose: false },
            ..TileStyle::default()
        }
    };
    (0..4).map(style).collect()
}

fn parallax(def: &LayerDef, extent: Vec2) -> Parallax {
    let factor = def.parallax_factor;
    if def.parallax_scales {
        Parallax { scale: (1.0 - factor.x).max(0.01), factor, ..Parallax::NONE }
    } else {
        Parallax { offset: Vec2::ZERO - extent * factor * 0.5, factor, ..Parallax::NONE }
    }
}

fn grid(layer: &mut json::Layer, place: &Place) -> Result<Vec<u32>, Diagnostic> {
    let cells = u64::from(layer.columns) * u64::from(layer.rows);
    limits::LAYER_CELLS.check(cells, place)?;
    let broken = |what: String| {
        Diagnostic::error(Code::InvalidData, place, what).help("re-save the project in LDtk")
    };
    let values = match (layer.int_grid_csv.take(), layer.int_grid.take()) {
        // An early 0.8.0 wrote -1 for an empty cell, beside a good sparse list.
        (Some(csv), sparse) if sparse.is_none() || !csv.contains(&-1) => csv,
        (_, sparse) => {
            let mut values = vec![0; cells as usize];
            for cell in sparse.unwrap_or_default() {
                let outside =
                    || broken(format!("cell number {} is outside the layer", cell.coord_id));
                *values.get_mut(cell.coord_id).ok_or_else(outside)? = cell.v.saturating_add(1);
            }
            values
        }
    };
    if values.len() as u64 != cells {
        let (len, columns, rows) = (values.len(), layer.columns, layer.rows);
        return Err(broken(format!("the grid has {len} values for {columns} by {rows} cells")));
    }
    if let Some(at) = values.iter().position(|&value| value < 0) {
        let (x, y) = (at % layer.columns as usize, at / layer.columns as usize);
        return Err(broken(format!("cell ({x}, {y}) holds the negative value {}", values[at])));
    }
    Ok(values.into_iter().map(i32::cast_unsigned).collect())
}
