//! What all levels share: tilesets, the data of their tiles, and enums.

use std::ffi::c_char;

use levelpack::{Color, Piece, PixelRect, TileData, TileRect, Tileset, TilesetId, Vec2};

use crate::boundary::{guard, list};
use crate::lp_status::{self, LP_BAD_INDEX};
use crate::status::{Failure, fail, not_found};
use crate::{LP_NONE, lp_fields, lp_pack, lp_text};

/// A set of tiles.
#[repr(C)]
pub struct lp_tileset {
    /// What other functions know it by.
    pub number: u32,
    pub name: lp_text,
    pub tile_size: Vec2,
    /// One more than the greatest id of a tile.
    pub tile_count: u32,
    /// The tiles in a row of its source image.
    pub columns: u32,
    pub fields: lp_fields,
}

/// What the editor attached to a tile of a tileset.
#[repr(C)]
pub struct lp_tile_info {
    pub custom_data: lp_text,
    pub is_animated: bool,
    pub fields: lp_fields,
}

/// A rectangle of a tileset's source image. `lp_tile_rect_pieces` finds its picture.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct lp_tile_rect {
    /// `LP_NONE` if there is no such rectangle.
    pub tileset: u32,
    pub rect: PixelRect,
}

/// A rectangle of a texture. A picture is one piece, unless it is larger than a texture.
#[repr(C)]
pub struct lp_piece {
    pub texture: u32,
    pub source: PixelRect,
    /// Where its top-left corner lies in the picture.
    pub offset: Vec2,
}

/// One value of an enum.
#[repr(C)]
pub struct lp_enum_value {
    /// What fields hold.
    pub name: lp_text,
    pub color: Color,
    pub icon: lp_tile_rect,
}

impl From<Tileset<'_>> for lp_tileset {
    fn from(tileset: Tileset) -> Self {
        Self {
            number: tileset.id().0,
            name: tileset.name().into(),
            tile_size: tileset.tile_size(),
            tile_count: tileset.tile_count(),
            columns: tileset.columns(),
            fields: tileset.fields().into(),
        }
    }
}

impl From<Option<TileRect>> for lp_tile_rect {
    fn from(tile: Option<TileRect>) -> Self {
        let none = Self { tileset: LP_NONE, rect: PixelRect::default() };
        tile.map_or(none, |tile| Self { tileset: tile.tileset.0, rect: tile.rect })
    }
}

impl From<Piece> for lp_piece {
    fn from(Piece { texture, source, offset }: Piece) -> Self {
        Self { texture: texture.0, source, offset: offset.map(f32::from).into() }
    }
}

pub(crate) fn tile_of(
    definitions: levelpack::Definitions,
    tileset: u32,
    id: u32,
) -> Result<TileData, Failure> {
    let found = definitions.tileset_by_id(TilesetId(tileset)).and_then(|own| own.tile(id));
    found.ok_or_else(|| {
        fail(LP_BAD_INDEX, format_args!("there is no tile {id} of tileset {tileset}"))
    })
}

/// Lists the tilesets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_pack_tilesets(
    pack: *const lp_pack,
    items: *mut lp_tileset,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| list(check!(input(pack)).0.definitions().tilesets(), items, capacity, count))
}

/// Reads a tile's custom data and fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_tile_describe(
    pack: *const lp_pack,
    tileset: u32,
    id: u32,
    info: *mut lp_tile_info,
) -> lp_status {
    guard(|| {
        let tile = tile_of(check!(input(pack)).0.definitions(), tileset, id)?;
        check!(output(info)).set(lp_tile_info {
            custom_data: tile.custom_data().into(),
            is_animated: tile.animation().is_some(),
            fields: tile.fields().into(),
        })
    })
}

/// Lists the enum values that a tile is tagged with, or its class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_tile_tags(
    pack: *const lp_pack,
    tileset: u32,
    id: u32,
    items: *mut lp_text,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let tile = tile_of(check!(input(pack)).0.definitions(), tileset, id)?;
        list(tile.tags(), items, capacity, count)
    })
}

/// Lists the pieces of a tile's picture. An animated tile has the frame that shows after `seconds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_tile_pieces(
    pack: *const lp_pack,
    tileset: u32,
    id: u32,
    seconds: f64,
    items: *mut lp_piece,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let tile = tile_of(check!(input(pack)).0.definitions(), tileset, id)?;
        let shown = tile.animation().and_then(|own| own.frame_at(seconds)).unwrap_or(tile);
        list(shown.sprite().pieces(), items, capacity, count)
    })
}

/// Lists the pieces of the picture that an entity, a field or an enum's value names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_tile_rect_pieces(
    pack: *const lp_pack,
    tile: lp_tile_rect,
    items: *mut lp_piece,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let tile = TileRect { tileset: TilesetId(tile.tileset), rect: tile.rect };
        let found = check!(input(pack)).0.definitions().sprite(tile);
        list(found.ok_or_else(|| not_found("picture of", tile))?.pieces(), items, capacity, count)
    })
}

/// Lists the values of an enum, in the editor's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_enum_values(
    pack: *const lp_pack,
    name: *const c_char,
    items: *mut lp_enum_value,
    capacity: usize,
    count: *mut usize,
) -> lp_status {
    guard(|| {
        let name = check!(string(name));
        let found = check!(input(pack)).0.definitions().enumeration(name);
        let values = found.ok_or_else(|| not_found("enum", name))?.values().map(|own| {
            lp_enum_value { name: own.name.into(), color: own.color, icon: own.tile.into() }
        });
        list(values, items, capacity, count)
    })
}
