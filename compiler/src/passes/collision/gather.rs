//! Sorts a layer's cells, tiles and shapes by role. Whatever follows the grid is painted on it, so
//! that it merges with its neighbours.

use std::collections::hash_map::Entry;

use levelpack::{Arrangement, Cell, CollisionKind, Make, Orientation, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::shapes;
use crate::diagnostic::{Diagnostic, Place, Problems};
use crate::geometry::{Cells, Fill};
use crate::limits;
use crate::model::{
    Art, Collider, CollisionRule, Definitions, Entity, Layer, Role, SOLID, Selector, Tile,
    TileNumber,
};

/// All that has one role, before it is merged.
pub(super) struct Source {
    pub(super) role: Role,
    /// The grid value that it comes from, if it is just one.
    pub(super) value: u32,
    pub(super) cells: Cells,
    pub(super) polygons: Vec<Vec<Vec2>>,
    pub(super) lines: Vec<Vec<Vec2>>,
}

struct Gatherer<'a> {
    layer: &'a Layer,
    rule: &'a CollisionRule,
    definitions: &'a Definitions,
    place: &'a Place,
    sources: Vec<Source>,
    points: u64,
}

pub(super) fn gather(
    layer: &Layer,
    rule: &CollisionRule,
    definitions: &Definitions,
    place: &Place,
    problems: &mut Problems,
) -> Result<Vec<Source>, Diagnostic> {
    let mut gatherer = Gatherer { layer, rule, definitions, place, sources: Vec::new(), points: 0 };
    gatherer.add_grid()?;
    gatherer.add_tiles()?;
    for entity in &layer.entities {
        gatherer.add_entity(entity, problems)?;
    }
    for collider in layer.colliders.iter().filter(|_| rule.keeps_editor_shapes) {
        gatherer.add_shape(&collider.role, collider.points.clone(), collider.closed)?;
    }
    // The order must not depend on what happens to be painted first.
    let mut sources = gatherer.sources;
    sources.sort_by_cached_key(|source| {
        (source.role.kind, source.role.separate, source.value, source.role.name.clone())
    });
    Ok(sources)
}

impl<'a> Gatherer<'a> {
    fn source(&mut self, role: &Role, value: u32) -> Result<usize, Diagnostic> {
        let same = |source: &Source| {
            (source.role.kind, source.role.separate, &source.role.name)
                == (role.kind, role.separate, &role.name)
        };
        if let Some(found) = self.sources.iter().position(same) {
            return Ok(found);
        }
        let [columns, rows] = self.layer.cells.map(|count| count as usize);
        limits::COLLISION_CELLS
            .check(((self.sources.len() + 1) * (columns * rows).max(1 << 16)) as u64, self.place)?;
        let cells = Cells { columns, rows, fills: vec![Fill::Empty; columns * rows] };
        let value = if role.name.is_empty() { 0 } else { value };
        self.sources.push(Source {
            role: role.clone(),
            value,
            cells,
            polygons: Vec::new(),
            lines: Vec::new(),
        });
        Ok(self.sources.len() - 1)
    }

    fn add_grid(&mut self) -> Result<(), Diagnostic> {
        let mut by_value = FxHashMap::<u32, Vec<(usize, Fill)>>::default();
        let mut start = 0;
        for run in self.layer.grid.as_deref().unwrap_or_default().chunk_by(|a, b| a == b) {
            let value = run[0];
            let targets = match by_value.entry(value) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(vacant) => {
                    let roles = self.rule.roles_of_value(value);
                    let targets = roles.map(|(own, role)| Ok((self.source(role, own)?, role.fill)));
                    vacant.insert(targets.collect::<Result<_, Diagnostic>>()?)
                }
            };
            for &(source, fill) in &*targets {
                self.sources[source].cells.fills[start..][..run.len()].fill(fill);
            }
            start += run.len();
        }
        Ok(())
    }

    /// The roles that the rule lists for a tile.
    fn listed_roles(&self, number: TileNumber) -> impl Iterator<Item = &'a Role> + use<'a> {
        let (_, id) = self.definitions.tile(number);
        let tags = self.definitions.tile_info(number).map_or(&[][..], |info| &info.tags);
        self.rule.roles.iter().filter_map(move |(selector, role)| match selector {
            Selector::TileId(wanted) => (*wanted == id).then_some(role),
            Selector::Tag(wanted) => tags.contains(wanted).then_some(role),
            Selector::Value(_) | Selector::Bits(_) => None,
        })
    }

    fn own_shapes(&self, number: TileNumber) -> &'a [Collider] {
        let info = self.definitions.tile_info(number).filter(|_| !self.rule.whole_tiles);
        info.map_or(&[], |info| &info.colliders)
    }

    fn add_tiles(&mut self) -> Result<(), Diagnostic> {
        // In a layer with a grid, the values say what is solid and tiles only make exceptions.
        let fills_cells = self.rule.others_are_solid && self.layer.grid.is_none();
        let has_tile_roles = |(selector, _): &(Selector, Role)| {
            matches!(selector, Selector::TileId(_) | Selector::Tag(_))
        };
        if self.layer.grid.is_some() && !self.rule.roles.iter().any(has_tile_roles) {
            return Ok(());
        }
        let mut listed = Vec::new();
        for tile in &self.layer.tiles {
            let count = listed.len();
            listed.extend(self.listed_roles(tile.number).map(|role| (tile, role)));
            if listed.len() > count {
                continue;
            }
            match self.own_shapes(tile.number) {
                [] if fills_cells => self.fill_cell(tile, &SOLID)?,
                own if self.rule.keeps_editor_shapes => self.add_tile_shapes(tile, own, None)?,
                _ => {}
            }
        }
        for (tile, role) in listed {
            let own = self.own_shapes(tile.number);
            let style = &self.layer.styles[usize::from(tile.style)];
            let role =
                &Role { fill: shapes::oriented(role.fill, style.orientation), ..role.clone() };
            let drawn = style.rect.moved(tile.position);
            if !own.is_empty() && role.fill == Fill::Full {
                self.add_tile_shapes(tile, own, Some(role))?;
            } else if let Some(block) =
                self.block_of(drawn, role.fill).filter(|_| !self.rule.whole_tiles)
            {
                self.paint(role, block, true)?;
            } else {
                self.fill_cell(tile, role)?;
            }
        }
        Ok(())
    }

    fn fill_cell(&mut self, tile: &Tile, role: &Role) -> Result<(), Diagnostic> {
        let lattice = &self.layer.lattice;
        let cell = lattice.cell_at(tile.position + lattice.cell_size() * 0.5);
        if lattice.arrangement() != Arrangement::Orthogonal {
            return self.add_shape(role, shapes::cell_outline(lattice, cell), true);
        }
        // Tiles outside the layer are not drawn, and do not collide.
        let block = self.block_of(lattice.cell_rect(cell), role.fill);
        block.map_or(Ok(()), |block| self.paint(role, block, true))
    }

    fn add_tile_shapes(
        &mut self,
        tile: &Tile,
        own: &[Collider],
        role: Option<&Role>,
    ) -> Result<(), Diagnostic> {
        let style = &self.layer.styles[usize::from(tile.style)];
        let (rect, transform) = (style.rect.moved(tile.position), style.transform(tile.position));
        self.add_picture_shapes(tile.number, own, role, (rect, style.orientation, transform))
    }

    /// Adds a tile's shapes so that they move with its picture.
    fn add_picture_shapes(
        &mut self,
        number: TileNumber,
        own: &[Collider],
        role: Option<&Role>,
        (rect, orientation, transform): (Rect, Orientation, Option<levelpack::Affine>),
    ) -> Result<(), Diagnostic> {
        for collider in own {
            let (tileset, id) = self.definitions.tile(number);
            let tileset = self.definitions.tileset(tileset);
            let size = tileset
                .picture(id)
                .map_or(tileset.tile_size, |(_, rect)| [rect.width, rect.height]);
            let placed = collider.points.iter().map(|&point| {
                let point = shapes::place(point, size.map(f32::from).into(), orientation, rect);
                transform.map_or(point, |transform| transform.apply(point))
            });
            self.add_shape(role.unwrap_or(&collider.role), placed.collect(), collider.closed)?;
        }
        Ok(())
    }

    fn add_entity(&mut self, entity: &Entity, problems: &mut Problems) -> Result<(), Diagnostic> {
        let def = self.definitions.entity(entity.definition);
        let is_named = |(selector, _): &&(Selector, Role)| matches!(selector, Selector::Tag(name) if *name == def.name);
        let listed = self.rule.roles.iter().find(is_named).map(|(_, role)| role);
        let role = listed.or(self.rule.others_are_solid.then_some(&SOLID));
        if let Some(Art::Tile(number)) = entity.art
            && let own @ [_, ..] = self.own_shapes(number)
        {
            // The shape of an entity that the game makes is its hit box, not a wall.
            let is_scenery =
                matches!(def.make, Make::Auto | Make::Rectangle) && def.component.is_none();
            if role.is_some() || self.rule.keeps_editor_shapes && is_scenery {
                let placed = (entity.art_rect(), entity.art_orientation, entity.transform());
                self.add_picture_shapes(number, own, listed, placed)?;
            }
        } else if let Some(role) = role {
            match shapes::entity_outline(entity, role.fill) {
                Some((points, closed)) => self.add_shape(role, points, closed)?,
                None => {
                    let Vec2 { x, y } = entity.position;
                    let message = format!(
                        "entity {:?} at ({x}, {y}) has no area, so it cannot collide",
                        def.name
                    );
                    problems.push(Diagnostic::warning(self.place, message));
                }
            }
        }
        Ok(())
    }

    fn add_shape(
        &mut self,
        role: &Role,
        points: Vec<Vec2>,
        closed: bool,
    ) -> Result<(), Diagnostic> {
        let fill = shapes::fill_of(&points).filter(|_| closed && !role.separate);
        if let Some(fill) = fill
            && let Some(block) = self.block_of(Rect::around(points.iter().copied()), fill)
            && self.paint_is_union(role, block, fill)?
        {
            return self.paint(&Role { fill, ..role.clone() }, block, false);
        }
        self.points += points.len() as u64;
        limits::COLLISION_POINTS.check(self.points, self.place)?;
        crate::validate::in_reach(
            "a shape",
            points.iter().copied(),
            2.0 * limits::LEVEL_PIXELS - 1.0,
            || self.place.clone(),
        )?;
        let source = self.source(role, 0)?;
        let source = &mut self.sources[source];
        if closed { &mut source.polygons } else { &mut source.lines }.push(points);
        Ok(())
    }

    /// The cells that a rectangle covers, if it covers them exactly and `fill` can be painted there.
    fn block_of(&self, rect: Rect, fill: Fill) -> Option<Block> {
        let lattice = &self.layer.lattice;
        let inset = lattice.cell_size() * 0.5;
        let (first, last) =
            (lattice.cell_at(rect.min() + inset), lattice.cell_at(rect.max() - inset));
        let index =
            |at: i32, count: u32| usize::try_from(at).ok().filter(|&at| at < count as usize);
        let [columns, rows] = self.layer.cells;
        let (x, y) = (index(first.x, columns)?, index(first.y, rows)?);
        let width = (index(last.x, columns)? + 1).checked_sub(x)?;
        let height = (index(last.y, rows)? + 1).checked_sub(y)?;
        let is_exact = lattice.arrangement() == Arrangement::Orthogonal
            && lattice.cell_rect(first).min() == rect.min()
            && lattice.cell_rect(Cell::new(last.x + 1, last.y + 1)).min() == rect.max();
        let fits = width > 0 && height > 0 && (fill == Fill::Full || width == height);
        (is_exact && fits).then_some(Block { x, y, width, height })
    }

    /// Whether painting loses nothing, which two different slopes in one cell would.
    fn paint_is_union(
        &mut self,
        role: &Role,
        block: Block,
        fill: Fill,
    ) -> Result<bool, Diagnostic> {
        let source = self.source(role, 0)?;
        let cells = &self.sources[source].cells;
        let is_slope = |fill: Fill| !matches!(fill, Fill::Empty | Fill::Full);
        let clashes = |(at, new): (usize, Fill)| {
            is_slope(new) && is_slope(cells.fills[at]) && cells.fills[at] != new
        };
        Ok(fill == Fill::Full || !block.fills(fill, cells.columns).any(clashes))
    }

    /// With `replaces`, a role that blocks takes its cells from every other one that does.
    fn paint(&mut self, role: &Role, block: Block, replaces: bool) -> Result<(), Diagnostic> {
        let own = self.source(role, 0)?;
        let blocks = |role: &Role| role.kind != CollisionKind::Area;
        self.points += (block.width * block.height) as u64 / 64;
        limits::COLLISION_POINTS.check(self.points, self.place)?;
        for (at, fill) in block.fills(role.fill, self.layer.cells[0] as usize) {
            for source in self
                .sources
                .iter_mut()
                .filter(|source| replaces && blocks(role) && blocks(&source.role))
            {
                source.cells.fills[at] = Fill::Empty;
            }
            let cell = &mut self.sources[own].cells.fills[at];
            if *cell != Fill::Full && fill != Fill::Empty {
                *cell = fill;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Block {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
}

impl Block {
    /// The index and the fill of each cell, when `fill` is stretched over the whole block.
    fn fills(self, fill: Fill, columns: usize) -> impl Iterator<Item = (usize, Fill)> {
        let cells = (0..self.height).flat_map(move |y| (0..self.width).map(move |x| (x, y)));
        cells.map(move |(x, y)| {
            let mirrored = self.width - 1 - x;
            let inside = match fill {
                Fill::BottomLeft => y.cmp(&x),
                Fill::BottomRight => y.cmp(&mirrored),
                Fill::TopRight => x.cmp(&y),
                Fill::TopLeft => mirrored.cmp(&y),
                Fill::Empty | Fill::Full => std::cmp::Ordering::Equal,
            };
            let own = if inside.is_eq() {
                fill
            } else if inside.is_gt() {
                Fill::Full
            } else {
                Fill::Empty
            };
            ((self.y + y) * columns + self.x + x, own)
        })
    }
}
