//! The pictures of ground and object items: a sheet that the settings name, or flat colours.

use levelpack::{Cell, Rect, TilesetId, Vec2};
use rustc_hash::FxHashSet;

use super::Extent;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::front::Context;
use crate::limits::Limit;
use crate::model::{self, Definitions, ImageSource, Layer, Sheet, TileBox, TileStyle, Tileset};

/// How much of a cell a flat object leaves free on each side, so that its ground shows.
pub(super) const OBJECT_MARGIN: f32 = 0.125;
const FLAT_ITEMS: Limit = Limit::new(
    1 << 16,
    "different items in a map with no item sheet",
    "set `item_sheet` under [tile_map] in levelpack.toml",
);
const FLAT_COLUMNS: usize = 256;

pub(super) struct Items {
    tileset: TilesetId,
    tiles: Tiles,
}

/// How an item finds its tile.
enum Tiles {
    /// In reading order, from this item on.
    Sheet(u32),
    /// The sheet cannot be read, so one tile stands for all.
    Placeholder,
    /// By its place among the map's items.
    Flat(Vec<u32>),
}

impl Items {
    pub(super) fn define(
        layers: &[Layer],
        extent: Extent,
        context: &Context,
        definitions: &mut Definitions,
        problems: &mut Problems,
    ) -> Option<Self> {
        let (tileset, tiles) = problems.ok(match &context.settings.tile_map.item_sheet {
            Some(path) => from_sheet(&SourcePath::new(path), extent.tile_size, context),
            None => flat(layers, Place::file(&context.source.files[0])),
        })?;
        let (tileset, excess) =
            definitions.add_tileset(Tileset { name: "Items".into(), ..tileset });
        problems.ok(excess.map_or(Ok(Self { tileset, tiles }), Err))
    }

    /// Gives each cell that has an item a tile. `margin` applies to flat colours.
    pub(super) fn draw(
        &self,
        layer: &mut Layer,
        margin: f32,
        definitions: &Definitions,
        file: &Place,
        problems: &mut Problems,
    ) {
        let (tileset, cell) = (definitions.tileset(self.tileset), layer.lattice.cell_size());
        let margin = if let Tiles::Flat(_) = self.tiles { cell * margin } else { Vec2::ZERO };
        let rect = Rect::at(margin, cell - margin * 2.0);
        layer.tileset = Some(self.tileset);
        layer.tile_box = TileBox::Fixed { rect, flip_shift: Vec2::ZERO };
        layer.styles = vec![TileStyle { rect, ..TileStyle::default() }];

        let grid = layer.grid.as_deref().unwrap_or_default();
        let (size, lattice) = (layer.cells.map(|cells| cells as usize), layer.lattice);
        let count = grid.iter().filter(|&&item| item != 0).count();
        layer.tiles = model::Tiles::for_rows(lattice, Cell::default(), size, count);
        let (mut first_lost, mut lost) = (None, 0);
        for (y, row) in grid.chunks(layer.cells[0] as usize).enumerate() {
            for (x, &item) in row.iter().enumerate().filter(|&(_, &item)| item != 0) {
                if let Some(number) = self.tile_id(item).and_then(|id| tileset.number(id)) {
                    layer.tiles.push(&lattice, Cell::new(x as i32, y as i32), number, 0);
                } else {
                    first_lost.get_or_insert((x, y, item));
                    lost += 1;
                }
            }
        }
        if let (Some((x, y, item)), &Tiles::Sheet(first)) = (first_lost, &self.tiles) {
            let last = u64::from(first) + u64::from(tileset.tile_count) - 1;
            let mut message =
                format!("item {item} is not in the sheet, which has {first} to {last}");
            if lost > 1 {
                message += &format!("; nor are those of {} more cells", lost - 1);
            }
            let place = file.named("layer", &layer.id).at(format_args!("cell ({x}, {y})"));
            let help =
                "nothing is drawn for it; extend the sheet, or set `first_item` under [tile_map]";
            problems.push(Diagnostic::warning(Code::LostTile, &place, message).help(help));
        }
    }

    fn tile_id(&self, item: u32) -> Option<u32> {
        match &self.tiles {
            Tiles::Sheet(first) => item.checked_sub(*first),
            Tiles::Placeholder => Some(0),
            Tiles::Flat(items) => items.binary_search(&item).ok().map(|at| at as u32),
        }
    }
}

fn from_sheet(
    path: &SourcePath,
    side: u16,
    context: &Context,
) -> Result<(Tileset, Tiles), Diagnostic> {
    let (path, place) = (context.files.locate(path), context.settings.file.at("`item_sheet`"));
    let (size, tiles) = match context.images.open(&path) {
        Ok(image) => (image.size, Tiles::Sheet(context.settings.tile_map.first_item.unwrap_or(1))),
        // The pipeline reports unreadable images, for every editor.
        Err(_) => ([side; 2], Tiles::Placeholder),
    };
    if size.iter().any(|&pixels| pixels < side) {
        let message = format!("image {path} is smaller than one tile of {side} by {side}");
        return Err(Diagnostic::error(Code::LostTile, &place, message));
    }
    Ok((sheet(ImageSource::file(path), size, side, place), tiles))
}

/// A pixel for each item, whose colour follows from its id alone.
fn flat(layers: &[Layer], place: Place) -> Result<(Tileset, Tiles), Diagnostic> {
    let mut distinct = FxHashSet::default();
    let grids = layers.iter().filter_map(|layer| layer.grid.as_deref());
    for run in grids.flat_map(|grid| grid.chunk_by(|a, b| a == b)).filter(|run| run[0] != 0) {
        distinct.insert(run[0]);
        FLAT_ITEMS.check(distinct.len() as u64, &place)?;
    }
    let mut items = Vec::from_iter(distinct);
    items.sort_unstable();
    let color = |item: &u32| {
        let [r, g, b, ..] = crate::hash::of_bytes(&item.to_le_bytes()).to_le_bytes();
        [r / 2 + 80, g / 2 + 80, b / 2 + 80, 255]
    };
    let columns = items.len().clamp(1, FLAT_COLUMNS);
    let rows = items.len().div_ceil(columns).max(1);
    let mut pixels: Vec<u8> = items.iter().flat_map(color).collect();
    pixels.resize(columns * rows * 4, 0);
    let size = [columns as u16, rows as u16];
    let tileset = sheet(ImageSource::Made { size, pixels: pixels.into() }, size, 1, place);
    Ok((Tileset { tile_count: items.len() as u32, ..tileset }, Tiles::Flat(items)))
}

fn sheet(image: ImageSource, size: [u16; 2], side: u16, place: Place) -> Tileset {
    let [columns, rows] = size.map(|pixels| u32::from(pixels / side));
    let sheet =
        Sheet { image: Some(image), size: size.map(u32::from), columns, ..Sheet::default() };
    let (tile_count, tile_size) = (columns * rows, [side; 2]);
    Tileset { place, tile_count, tile_size, sheet: Some(sheet), ..Tileset::default() }
}
