//! Takes a layer's values, tiles and shapes, and puts each with the others of its role.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{CellRect, Fill, Placed};
use super::sources::{Sources, Surface};
use super::stamps::Stamp;
use super::tiles::{Effects, PlacedTile};
use super::{Detail, Drawn, Group, LayerRule, Refusal, Role, Site, TileRule, group, shapes};
use crate::{CollisionKind, Orientation, Rect, Vec2};

/// Give it the values, then the tiles, then call [`Painter::settle`], and then add any other shapes.
///
/// It remembers what each value and tile does, so painting again after [`Painter::clear`] is quick.
pub struct Painter {
    rule: LayerRule,
    pub sources: Sources,
    values: FxHashMap<u32, Vec<(usize, Mark)>>,
    tiles: Effects,
    /// The polygons that values have made, each with its source and its cell. They wait here
    /// because a tile may still replace them.
    polygons: Vec<(usize, [u32; 2], Placed<Stamp>)>,
    has_tiles: bool,
}

/// What a grid value puts in a source.
enum Mark {
    Fill(Fill),
    /// Measured from the cell's corner.
    Polygon(Placed<Stamp>),
}

impl Painter {
    pub fn new(rule: LayerRule, layer: Surface) -> Self {
        let (values, tiles, polygons) = Default::default();
        Self { rule, sources: Sources::new(layer), values, tiles, polygons, has_tiles: false }
    }

    /// Starts again. Cells outside `window` will not be merged.
    pub fn clear(&mut self, window: CellRect) {
        self.sources.clear(window);
        self.polygons.clear();
        self.tiles.listed.clear();
        self.has_tiles = false;
    }

    /// Paints the values of a cell and of those to its right.
    pub fn add_values(&mut self, [mut end, y]: [u32; 2], values: &[u32]) -> Result<(), Refusal> {
        for run in values.chunk_by(|a, b| a == b) {
            let start = end;
            end += run.len() as u32;
            let marks = match self.values.entry(run[0]) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(vacant) => vacant.insert(self.sources.marks_of(run[0], &self.rule)?),
            };
            for (source, mark) in &*marks {
                match mark {
                    Mark::Fill(fill) => self.sources.fill_run(*source, y, start..end, *fill)?,
                    Mark::Polygon(stamp) => {
                        self.polygons
                            .extend((start..end).map(|x| (*source, [x, y], stamp.clone())));
                    }
                }
            }
        }
        Ok(())
    }

    pub fn heeds_tiles(&self) -> bool {
        self.rule.heeds_tiles(self.sources.layer.has_grid)
    }

    /// `describe` is called only for the first tile of each number and style.
    #[inline]
    pub fn add_tile(
        &mut self,
        tile: PlacedTile,
        describe: impl FnOnce() -> (TileRule, Drawn),
    ) -> Result<(), Refusal> {
        self.has_tiles = true;
        self.tiles.add(tile, describe, &self.rule, &mut self.sources)
    }

    /// Lets listed tiles replace what is under them.
    pub fn settle(&mut self, value_at: impl Fn([u32; 2]) -> u32) -> Result<(), Refusal> {
        let mut replaced = FxHashSet::default();
        let has_polygons = !self.polygons.is_empty();
        self.tiles.add_listed(&self.rule, &mut self.sources, &value_at, &mut |block| {
            replaced.extend(block.cells().take_while(|_| has_polygons));
        })?;
        for (source, cell, stamp) in std::mem::take(&mut self.polygons) {
            if self.sources.all[source].role.kind == CollisionKind::Area
                || !replaced.contains(&cell)
            {
                self.sources
                    .add(source, stamp.moved(self.sources.frame.corner(cell.map(i64::from))))?;
            }
        }
        Ok(())
    }

    /// Adds a polygon or an open line that belongs to no cell.
    pub fn add_shape(&mut self, role: &Role, points: &[Vec2], closed: bool) -> Result<(), Refusal> {
        let source = self.sources.find_or_add(role, 0)?;
        self.sources.add_points(source, points, closed)
    }

    /// Merges all that is painted. The groups' order does not depend on what was painted first.
    pub fn merge(&mut self, site: Site, detail: Detail) -> Result<Vec<Group>, Refusal> {
        let layer = self.sources.layer;
        let mut painted: Vec<_> =
            self.sources.all.iter_mut().enumerate().filter(|own| !own.1.is_empty()).collect();
        painted.sort_by(|(_, a), (_, b)| {
            let [first, second] =
                [a, b].map(|own| (own.role.kind, own.role.separate, own.value, &own.role.name));
            first.cmp(&second)
        });
        group::merge(painted, site, &layer, self.has_tiles, detail)
    }
}

impl Sources {
    fn marks_of(&mut self, value: u32, rule: &LayerRule) -> Result<Vec<(usize, Mark)>, Refusal> {
        let (cell, mut marks) = (Rect::at(Vec2::ZERO, self.layer.lattice.cell_size()), Vec::new());
        for (own, role) in rule.roles_of_value(value) {
            let source = self.find_or_add(role, own)?;
            let mark = if role.has_polygon() {
                let points = shapes::part_of(cell, role, Orientation::default());
                self.stamp(&points, true)?.map(Mark::Polygon)
            } else {
                Some(Mark::Fill(rule.fill_of(role, value)))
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
    ) -> Result<(), Refusal> {
        while !columns.is_empty() {
            let row = self.row(source, [columns.start, y])?;
            let len = row.len().min(columns.len());
            row[..len].fill(fill);
            columns.start += len as u32;
        }
        Ok(())
    }

    pub(super) fn add_points(
        &mut self,
        source: usize,
        points: &[Vec2],
        closed: bool,
    ) -> Result<(), Refusal> {
        self.stamp(points, closed)?.map_or(Ok(()), |stamp| self.add(source, stamp))
    }
}
