//! Empty levels of any size, made while the game runs.

use std::string::String;
use std::vec::Vec;

use super::{Edit, EditError, MOST_CELLS};
use crate::format::{
    Brush, Chunk, DrawSection, LevelSection, NONE, Span, SpriteSection, StoredBatch, StoredLayer,
    StoredLevel, StoredTileLayer, Text, TileSection, write_grid,
};
use crate::level::LevelTables;
use crate::rules::Rules;
use crate::{Arrangement, Cell, Id, LayerKind, Level, Parallax, Part, Quad, Rect, TextureId, Vec2};

const LONGEST_SIDE: f32 = (1 << 20) as f32;

/// The tables in which a blank level differs from the level that it was made from.
struct Own {
    level: StoredLevel,
    text: String,
    layers: Vec<StoredLayer>,
    tile_layers: Vec<StoredTileLayer>,
    brushes: Vec<Brush>,
    grids: Vec<u8>,
    pictures: Pictures,
}

/// The template's free-form quads, of which the backdrops are drawn, and then the background's colour.
struct Pictures {
    batches: Vec<StoredBatch>,
    row_starts: Vec<u32>,
    chunks: Vec<Chunk>,
    quads: Vec<Quad>,
    sprites: Vec<u32>,
}

impl<'a> Level<'a> {
    /// An empty level with this one's layers, rules, fields, colour and backdrops. Paint its values, and
    /// the rules dress it as they would in the editor. It lies at the world's origin, and its id is
    /// `Id::of(name)`. It has none of this level's entities, and no background image or image layer
    /// is drawn in it.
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
            let (grid, entities, batches) = <_>::default();
            let mut layer = StoredLayer { grid, entities, ..*layer };
            if row < background {
                let start = template.draw.batches.len() as u32;
                layer.batches = Span { start, len: (row == 0).into() };
            } else if !is_backdrop(&layer) {
                layer.batches = batches;
                let more = overreach(template, row);
                rect = resize(&mut layer, size + more)?.unwrap_or(rect);
            }
            layers.push(layer);
        }
        for Parallax { factor, repeat, offset, .. } in
            layers.iter_mut().filter(|own| is_backdrop(own)).map(|own| &mut own.parallax)
        {
            *offset = Parallax::anchor(*factor, [repeat.x > 0.0, repeat.y > 0.0], rect);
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
            pictures: Pictures::new(template, rect),
        })
    }

    fn over<'t>(&'t self, template: LevelTables<'t>) -> LevelTables<'t> {
        use core::slice::from_ref;
        let mut pool = template.pool;
        pool.strings.all = &self.text;
        let (level, layers, grids) = (from_ref(&self.level), &*self.layers, &*self.grids);
        let Pictures { batches, row_starts, chunks, quads, sprites } = &self.pictures;
        LevelTables {
            stored: &self.level,
            pool,
            section: LevelSection { level, layers, grids, ..template.section },
            tiles: TileSection {
                layers: &self.tile_layers,
                brushes: &self.brushes,
                ..<_>::default()
            },
            draw: DrawSection { batches, row_starts, chunks, quads, ..template.draw },
            sprites: SpriteSection { numbers: sprites },
            entities: <_>::default(),
            instances: <_>::default(),
            feet: <_>::default(),
            collision: <_>::default(),
            ..template
        }
    }
}

impl Pictures {
    fn new(template: &LevelTables, level: Rect) -> Self {
        let (DrawSection { batches, row_starts, chunks, quads, .. }, color) =
            (template.draw, template.stored.color);
        let own = Span { start: quads.len() as u32, len: (color.a > 0).into() };
        let batch = StoredBatch {
            part: Part::Color as u32,
            texture: TextureId(NONE),
            animation: NONE,
            transform: NONE,
            quads: own,
            bounds: level,
            rows: Span { start: row_starts.len() as u32, len: 2 },
            ..StoredBatch::default()
        };
        let (first_chunk, quad) =
            (chunks.len() as u32, Quad::new(level, <_>::default(), color, <_>::default()));
        Self {
            batches: [batches, &[batch]].concat(),
            row_starts: [row_starts, &[first_chunk, first_chunk + 1]].concat(),
            chunks: [chunks, &[Chunk { bounds: level, column: 0, quads: own }]].concat(),
            quads: [quads, &[quad]].concat(),
            sprites: [template.sprites.numbers, &[NONE]].concat(),
        }
    }
}

fn is_backdrop(layer: &StoredLayer) -> bool {
    layer.kind == LayerKind::Backdrop as u32
}

/// A layer with an offset has cells as far as its clip reaches. This is how much further that is than
/// the level's edge. It is never more than the layer's own size, even in a damaged pack.
fn overreach(template: &LevelTables, row: usize) -> Vec2 {
    let brush = template.tiles.brushes.get(template.tiles.layers[row].brush as usize);
    let Some(brush) = brush.filter(|brush| brush.is(Brush::CLIPS)) else { return Vec2::ZERO };
    let StoredLayer { cells, lattice, .. } = template.section.layers[row];
    let own_size = Vec2::from(cells.map(|count| count as f32)) * lattice.cell_size();
    (brush.clip.size() - template.stored.rect.size()).min(own_size)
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
