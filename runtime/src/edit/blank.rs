//! Empty levels of any size, made while the game runs.

use std::string::String;
use std::vec::Vec;

use super::{Edit, EditError};
use crate::format::{
    Brush, Chunk, DrawSection, LevelSection, NONE, Span, SpriteSection, StoredBatch, StoredLayer,
    StoredLevel, StoredTileLayer, Text, TileSection, write_grid,
};
use crate::level::LevelTables;
use crate::rules::Rules;
use crate::{Arrangement, Cell, Id, LayerKind, Level, Part, Quad, Rect, TextureId, Vec2};

const LONGEST_SIDE: f32 = (1 << 20) as f32;
const MOST_CELLS: u64 = 1 << 26;

/// The tables in which a blank level differs from the level that it was made from.
struct Own {
    level: StoredLevel,
    text: String,
    layers: Vec<StoredLayer>,
    tile_layers: Vec<StoredTileLayer>,
    brushes: Vec<Brush>,
    grids: Vec<u8>,
    /// The background's colour.
    batch: StoredBatch,
    chunk: Chunk,
    quad: Quad,
}

impl<'a> Level<'a> {
    /// An empty level with this one's layers, rules, fields and colour. Paint its values, and the rules
    /// dress it as they would in the editor. It lies at the world's origin, and its id is
    /// `Id::of(name)`. It has none of this level's entities, and no background image, image layer
    /// or backdrop is drawn in it.
    ///
    /// ```no_run
    /// # use levelpack::{Cell, Vec2, edit::Edit};
    /// # fn is_rock(_: Cell) -> bool { true }
    /// # let pack = levelpack::Pack::map("world.lpk")?;
    /// let mut cave = pack.level("Cave")?.blank("Mine", Vec2::new(1600.0, 800.0))?;
    /// let all = [Cell::new(0, 0), Cell::new(99, 49)];
    /// cave.fill("Collisions", all, |cell| Edit::Value(is_rock(cell).into()))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// `size` is in pixels: a layer's columns times the width of a cell, and its rows times the height.
    /// A level of diamonds or hexagons then gets the size of the box around those cells.
    pub fn blank(&self, name: &str, size: Vec2) -> Result<Level<'a>, EditError> {
        self.generate(name, size, |_, _| 0)
    }

    /// A [blank](Level::blank) level whose cells start with values. `value` is asked for each cell of
    /// each layer that takes values, by the layer's name.
    ///
    /// This is quicker than filling a blank level. In a layer with a grid the values also count as saved
    /// ones, so [`Level::save_edits`] has only what the player has changed since.
    pub fn generate(
        &self,
        name: &str,
        size: Vec2,
        mut value: impl FnMut(&str, Cell) -> u32,
    ) -> Result<Level<'a>, EditError> {
        let (mut own, mut painted) = (Own::new(self.tables.get(), name, size)?, Vec::new());
        for (layer, stored) in self.scope().all_layers().zip(&mut own.layers) {
            let (name, [columns, rows]) = (layer.name(), stored.cells.map(u32::cast_signed));
            let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| Cell::new(x, y)));
            let mut values = Vec::new();
            if Rules::need_edits(layer) {
                let edits =
                    cells.map(|cell| (cell, value(name, cell))).filter(|&(_, value)| value != 0);
                painted.push((
                    layer.row(),
                    Vec::from_iter(edits.map(|(cell, value)| (cell, Edit::Value(value)))),
                ));
                values.resize(stored.grid.len as usize, 0);
            } else if stored.bytes_per_cell > 0 {
                values.reserve(stored.grid.len as usize);
                cells.for_each(|cell| values.push(value(name, cell)));
            }
            if stored.bytes_per_cell > 0 {
                let start = own.grids.len();
                stored.bytes_per_cell = write_grid(&values, &mut own.grids);
                stored.grid = Span::since(start, &own.grids);
            }
        }

        let tables = self.tables.joined(own, |template, own: &Own| own.over(template));
        let (definitions, textures) = (self.definitions.clone(), Span::default());
        let mut level = Level { tables, definitions, textures, edits: None };
        let (overlay, saved) = level.overlay();
        overlay.start_blank(saved);
        for (row, edits) in painted {
            overlay.apply(saved.layer(row).ok_or(EditError::NoSuchLayer)?, edits)?;
        }
        overlay.take_changes(saved);
        Ok(level)
    }
}

impl Own {
    fn new(template: &LevelTables, name: &str, size: Vec2) -> Result<Self, EditError> {
        if template.tiles.layers.len() != template.section.layers.len() {
            return Err(EditError::OldPack);
        } else if ![size.x, size.y].iter().all(|side| (1.0..=LONGEST_SIDE).contains(side)) {
            return Err(EditError::WrongSize);
        }
        let background = template.stored.background_layers as usize;
        let (mut layers, mut rect) = (Vec::new(), Rect::at(Vec2::ZERO, size));
        for (row, layer) in template.section.layers.iter().enumerate() {
            let (grid, entities) = <_>::default();
            let mut layer = StoredLayer {
                batches: Span { start: 0, len: (row == 0 && background > 0).into() },
                grid,
                entities,
                ..*layer
            };
            // A backdrop has no cells, and its lattice would give it one for each pixel.
            if row >= background && layer.kind != LayerKind::Backdrop as u32 {
                // A layer with an offset has cells as far as its clip reaches, which differs from
                // the level's size.
                let brush = template.tiles.brushes.get(template.tiles.layers[row].brush as usize);
                let clip =
                    brush.filter(|brush| brush.is(Brush::CLIPS)).map(|brush| brush.clip.size());
                let more = clip.map_or(Vec2::ZERO, |clip| clip - template.stored.rect.size());
                rect = resize(&mut layer, size + more)?.unwrap_or(rect);
            }
            layers.push(layer);
        }

        let growth = rect.size() - template.stored.rect.size();
        let grown = |brush: &Brush| Brush {
            clip: Rect::at(brush.clip.min(), brush.clip.size() + growth),
            ..*brush
        };
        let emptied = |layer: &StoredTileLayer| StoredTileLayer {
            brush: layer.brush,
            reversed: layer.reversed,
            ..<_>::default()
        };
        let text = template.pool.strings.all;
        let own_name = Text { start: text.len() as u32, len: name.len() as u32 };
        let (color, quads) =
            (template.stored.color, Span { start: 0, len: (template.stored.color.a > 0).into() });
        Ok(Self {
            level: StoredLevel {
                id: Id::of(name),
                name: own_name,
                id_text: own_name,
                rect,
                uid: 0,
                ..*template.stored
            },
            text: [text, name].concat(),
            layers,
            tile_layers: template.tiles.layers.iter().map(emptied).collect(),
            brushes: template.tiles.brushes.iter().map(grown).collect(),
            grids: Vec::new(),
            batch: StoredBatch {
                part: Part::Color as u32,
                texture: TextureId(NONE),
                animation: NONE,
                transform: NONE,
                quads,
                bounds: rect,
                rows: Span { start: 0, len: 2 },
                ..StoredBatch::default()
            },
            chunk: Chunk { bounds: rect, column: 0, quads },
            quad: Quad::new(rect, <_>::default(), color, <_>::default()),
        })
    }

    fn over<'t>(&'t self, template: LevelTables<'t>) -> LevelTables<'t> {
        use core::slice::from_ref;
        let mut pool = template.pool;
        pool.strings.all = &self.text;
        let (level, layers, grids) = (from_ref(&self.level), &*self.layers, &*self.grids);
        let (batches, chunks, quads) =
            (from_ref(&self.batch), from_ref(&self.chunk), from_ref(&self.quad));
        LevelTables {
            stored: &self.level,
            pool,
            section: LevelSection { level, layers, grids, ..template.section },
            tiles: TileSection {
                layers: &self.tile_layers,
                brushes: &self.brushes,
                ..<_>::default()
            },
            draw: DrawSection { batches, transforms: &[], row_starts: &[0, 1], chunks, quads },
            sprites: SpriteSection { numbers: &[NONE] },
            entities: <_>::default(),
            instances: <_>::default(),
            feet: <_>::default(),
            collision: <_>::default(),
            ..template
        }
    }
}

/// Gives a layer the cells of a size. Returns the box around them, if they are not rectangles.
fn resize(layer: &mut StoredLayer, size: Vec2) -> Result<Option<Rect>, EditError> {
    let cell = layer.lattice.cell_size().max(Vec2::ONE);
    layer.cells = [size.x / cell.x, size.y / cell.y].map(|count| count.ceil() as u32);
    let count = layer.cells.map(u64::from).iter().product::<u64>();
    layer.grid.len =
        Some(count).filter(|&count| count <= MOST_CELLS).ok_or(EditError::WrongSize)? as u32;
    if layer.lattice.arrangement() == Arrangement::Orthogonal {
        return Ok(None);
    }
    // Every other row or column may be shifted, so two are looked at from each end.
    let [columns, rows] =
        layer.cells.map(|count| count as i32 - 1).map(|last| [0, last.min(1), last]);
    let cells = rows.into_iter().flat_map(|y| columns.map(|x| Cell::new(x, y)));
    let bounds = Rect::around(cells.flat_map(|cell| layer.lattice.cell_rect(cell).corners()));
    layer.lattice = layer.lattice.moved(layer.offset - bounds.min());
    Ok(Some(Rect::at(Vec2::ZERO, bounds.size())))
}
