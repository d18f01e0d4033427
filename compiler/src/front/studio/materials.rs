//! One tileset for each material, with a picture for every shape and mask.

use std::collections::BTreeMap;

use levelpack::{Color, PixelRect};
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Material, Sprite};
use super::document::Document;
use super::properties::{int_field, is_blank};
use super::{autotile, json, limits, terrain};
use crate::diagnostic::{Code, Diagnostic, Place, Problems, suggest};
use crate::front::Context;
use crate::model::{Definitions, ImageSource, TileInfo, TileNumber, Tileset};

/// What the editor fills a cell with when the catalog lacks its material.
const UNKNOWN_COLOR: Color = Color::new(0xcb, 0x55, 0x74, 255);

/// The first tile of each material.
pub(super) struct Materials(FxHashMap<String, TileNumber>);

/// The first visible cell that has each shape of a material.
type Uses<'a> = [Option<Use<'a>>; 5];

#[derive(Clone, Copy)]
struct Use<'a> {
    document: &'a Document,
    room: &'a json::Room,
    layer: i32,
    cell: [i32; 2],
}

impl Use<'_> {
    fn place(&self) -> Place {
        terrain::cell_place(&self.document.room_place(self.room), self.layer, self.cell)
    }
}

impl Materials {
    /// Defines all of the catalog's materials, painted or not, so that painting moves nothing in
    /// the atlas. Those that it lacks come after them.
    pub(super) fn define(
        documents: &[Document],
        catalog: &Catalog,
        context: &Context,
        definitions: &mut Definitions,
        problems: &mut Problems,
    ) -> Option<Self> {
        let (mut uses, map) = (uses(documents), &documents[0].place);
        problems.ok(limits::MATERIALS.check(uses.len() as u64, map))?;
        let mut tilesets = Vec::new();
        for material in &catalog.materials {
            let place = catalog.place.as_ref().unwrap_or(map).named("material", &material.id);
            let used = uses.remove(&*material.id).unwrap_or_default();
            tilesets.push(from_catalog(material, used, place, context, problems));
        }
        for (id, used) in uses {
            if let (Some(_), Some(first)) = (&catalog.place, used.iter().flatten().next()) {
                let known = catalog.materials.iter().map(|material| &*material.id);
                let message = format!("the catalog has no material {id:?}, so it is a flat colour");
                let warning = Diagnostic::warning(Code::NoImage, &first.place(), message);
                problems.push(warning.help(suggest(id, known.take(64))));
            }
            tilesets.push(tileset(id, map.clone(), |shape, _| flat(shape, UNKNOWN_COLOR)));
        }

        let mut first_tiles = FxHashMap::default();
        for tileset in tilesets {
            let (id, excess) = definitions.add_tileset(tileset);
            problems.ok(excess.map_or(Ok(()), Err))?;
            let Tileset { name, first_number, .. } = definitions.tileset(id);
            first_tiles.insert(name.clone(), *first_number);
        }
        Some(Self(first_tiles))
    }

    /// Every material that a valid, visible cell has is here.
    pub(super) fn first_tile(&self, id: &str) -> Option<TileNumber> {
        self.0.get(id).copied()
    }
}

fn uses(documents: &[Document]) -> BTreeMap<&str, Uses<'_>> {
    let mut uses = BTreeMap::<_, Uses>::new();
    for document in documents {
        for room in &document.map.rooms {
            for (layer, cells) in (0..).zip([&room.foreground, &room.background]) {
                for brush in &cells.brushes {
                    if let Ok(shape @ 0..5) = usize::try_from(brush.shape)
                        && !is_blank(&brush.material)
                        && document.shows(brush.group_id.as_deref(), layer) == Ok(true)
                    {
                        let first = &mut uses.entry(&*brush.material).or_default()[shape];
                        first.get_or_insert(Use { document, room, layer, cell: brush.first });
                    }
                }
            }
        }
    }
    uses
}

fn from_catalog(
    material: &Material,
    used: Uses,
    place: Place,
    context: &Context,
    problems: &mut Problems,
) -> Tileset {
    let Material { id, color, .. } = material;
    let mut misfit = None;
    let tileset = tileset(id, place, |shape, mask| {
        let picture = sprite(material, shape, mask).map_or(Ok(None), |own| own.picture(context));
        let picture = picture.unwrap_or_else(|why| {
            misfit.get_or_insert(why);
            None
        });
        picture.unwrap_or_else(|| flat(shape, color.map_or(UNKNOWN_COLOR, |color| color.0)))
    });
    problems.extend(misfit.map(|why| Diagnostic::warning(Code::LostTile, &tileset.place, why)));
    // A material with no sprites at all is meant to be a colour.
    for (shape, first) in (0..).zip(used).filter(|_| !material.sprites.is_empty()) {
        if let (Some(first), None) = (first, sprite(material, shape, 0)) {
            let message =
                format!("material {id:?} has no sprite for shape {shape}, so it is a flat colour");
            problems.push(Diagnostic::warning(Code::NoImage, &first.place(), message));
        }
    }
    tileset
}

/// The sprite that the engine loaders choose. Where they would find none, this is the one that the
/// editor shows.
fn sprite(material: &Material, shape: u8, mask: u8) -> Option<&Sprite> {
    let mut of_shape = material.sprites.iter().filter(|sprite| sprite.shape == shape);
    let with_mask = |mask: u8| of_shape.clone().find(|sprite| sprite.mask == mask);
    with_mask(mask).or_else(|| with_mask(0)).or_else(|| of_shape.next())
}

fn tileset(
    id: &str,
    place: Place,
    mut picture: impl FnMut(u8, u8) -> (ImageSource, PixelRect),
) -> Tileset {
    let tile = |(shape, mask)| TileInfo {
        picture: Some(picture(shape, mask)),
        tags: vec![id.to_owned()],
        fields: vec![int_field("shape", shape), int_field("mask", mask)],
        ..TileInfo::default()
    };
    let tiles: BTreeMap<_, _> = (0..).zip(autotile::tiles().map(tile)).collect();
    let tile_count = tiles.len() as u32;
    Tileset { place, name: id.into(), tile_count, tile_size: [16; 2], tiles, ..Tileset::default() }
}

/// A shape in one colour. A block is a single pixel, which its tile stretches.
fn flat(shape: u8, Color { r, g, b, a }: Color) -> (ImageSource, PixelRect) {
    let side = if shape == 0 { 1 } else { 16 };
    let pixel = |at: u16| {
        let (x, y) = (at % side, at / side);
        let is_filled = match shape {
            1 => x <= y,
            2 => x + y >= side - 1,
            3 => x + y < side,
            4 => x >= y,
            _ => true,
        };
        [r, g, b, if is_filled { a } else { 0 }]
    };
    let pixels = (0..side * side).flat_map(pixel).collect();
    let whole = PixelRect { x: 0, y: 0, width: side, height: side };
    (ImageSource::Made { size: [side; 2], pixels }, whole)
}
