//! Decides the role of each of a layer's cells, tiles, entities and shapes.

use std::collections::hash_map::Entry;

use levelpack::{Affine, Orientation, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::shapes;
use super::sources::{Frame, Source, Sources};
use super::stamps::Stamp;
use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::geometry::{Fill, Placed};
use crate::model::{Collider, CollisionRule, Definitions, Layer, TileNumber};

pub(super) struct Gatherer<'a> {
    pub(super) layer: &'a Layer,
    pub(super) rule: &'a CollisionRule,
    pub(super) definitions: &'a Definitions,
    pub(super) place: &'a Place,
    pub(super) sources: Sources<'a>,
}

/// Where a tile's picture is drawn.
#[derive(Clone, Copy)]
pub(super) struct Drawn {
    pub(super) rect: Rect,
    pub(super) orientation: Orientation,
    pub(super) transform: Option<Affine>,
}

/// What a grid value puts in a source.
enum Mark {
    Fill(Fill),
    /// Measured from the cell's corner.
    Polygon(Placed<Stamp>),
}

/// `first_entity` is how many entities the level's earlier layers have.
pub(super) fn gather(
    layer: &Layer,
    first_entity: u32,
    rule: &CollisionRule,
    definitions: &Definitions,
    place: &Place,
    problems: &mut Problems,
) -> Result<Vec<Source>, Diagnostic> {
    let mut gatherer =
        Gatherer { layer, rule, definitions, place, sources: Sources::new(layer, place) };
    let polygons = gatherer.add_grid()?;
    let replaced = gatherer.add_tiles()?;
    let frame = Frame::of(layer);
    for (source, cell, stamp) in polygons {
        let blocks = gatherer.sources.all[source].role.kind != levelpack::CollisionKind::Area;
        if !(blocks && replaced.contains(&cell)) {
            gatherer.sources.add(source, stamp.moved(frame.corner(cell.map(i64::from))))?;
        }
    }
    for collider in layer.colliders.iter().filter(|_| rule.keeps_layer_shapes) {
        if let Some(stamp) = gatherer.sources.stamp(&collider.points, collider.closed)? {
            let source = gatherer.sources.find_or_add(&collider.role, 0)?;
            gatherer.sources.add(source, stamp)?;
        }
    }
    gatherer.add_entities(first_entity, problems)?;
    // The order must not depend on what happens to be painted first.
    let mut sources = gatherer.sources.all;
    sources.sort_by_cached_key(|source| {
        (source.role.kind, source.role.separate, source.value, source.role.name.clone())
    });
    Ok(sources)
}

/// A source, a cell, and the polygon that the cell's value stands for.
type CellPolygon = (usize, [u32; 2], Placed<Stamp>);

impl<'a> Gatherer<'a> {
    /// Paints the values, and returns those that are polygons, which a tile may yet replace.
    fn add_grid(&mut self) -> Result<Vec<CellPolygon>, Diagnostic> {
        let (mut by_value, mut polygons) = (FxHashMap::default(), Vec::new());
        let grid = self.layer.grid.as_deref().unwrap_or_default();
        for (y, row) in (0..).zip(grid.chunks(self.layer.cells[0].max(1) as usize)) {
            let mut end = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let start = end;
                end += run.len() as u32;
                let marks = match by_value.entry(run[0]) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(vacant) => vacant.insert(self.marks_of(run[0])?),
                };
                for (source, mark) in &*marks {
                    match mark {
                        Mark::Fill(fill) => self.fill_run(*source, y, start..end, *fill)?,
                        Mark::Polygon(stamp) => {
                            polygons.extend((start..end).map(|x| (*source, [x, y], stamp.clone())));
                        }
                    }
                }
            }
        }
        Ok(polygons)
    }

    fn marks_of(&mut self, value: u32) -> Result<Vec<(usize, Mark)>, Diagnostic> {
        let (cell, mut marks) = (Rect::at(Vec2::ZERO, self.layer.lattice.cell_size()), Vec::new());
        for (own, role) in self.rule.roles_of_value(value) {
            let source = self.sources.find_or_add(role, own)?;
            let mark = if role.has_polygon() {
                let points = shapes::part_of(cell, role, Orientation::default());
                self.sources.stamp(&points, true)?.map(Mark::Polygon)
            } else {
                Some(Mark::Fill(self.rule.fill_of(role, value)))
            };
            marks.extend(mark.map(|mark| (source, mark)));
        }
        Ok(marks)
    }

    fn fill_run(
        &mut self,
        source: usize,
        y: u32,
        mut columns: std::ops::Range<u32>,
        fill: Fill,
    ) -> Result<(), Diagnostic> {
        while !columns.is_empty() {
            let row = self.sources.row(source, [columns.start, y])?;
            let len = row.len().min(columns.len());
            row[..len].fill(fill);
            columns.start += len as u32;
        }
        Ok(())
    }

    /// The shapes that were drawn on a tile, unless the settings put them aside.
    pub(super) fn own_shapes(&self, number: TileNumber) -> &'a [Collider] {
        let info = self.definitions.tile_info(number).filter(|_| !self.rule.whole_tiles);
        info.map_or(&[], |info| &info.colliders)
    }

    /// One of a tile's shapes, moved with the tile's picture.
    pub(super) fn stamp_of(
        &mut self,
        number: TileNumber,
        collider: &Collider,
        drawn: Drawn,
    ) -> Result<Option<Placed<Stamp>>, Diagnostic> {
        let (tileset, id) = self.definitions.tile(number);
        let tileset = self.definitions.tileset(tileset);
        let size =
            tileset.picture(id).map_or(tileset.tile_size, |(_, rect)| [rect.width, rect.height]);
        let place = |&point: &Vec2| {
            let point =
                shapes::place(point, size.map(f32::from).into(), drawn.orientation, drawn.rect);
            drawn.transform.map_or(point, |transform| transform.apply(point))
        };
        self.sources.stamp(&Vec::from_iter(collider.points.iter().map(place)), collider.closed)
    }
}
