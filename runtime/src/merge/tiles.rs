//! What the tiles of a layer add to its collision.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::geometry::{CellRect, Fill, Placed};
use super::sources::Sources;
use super::stamps::Stamp;
use super::{LayerRule, Refusal, Role, SOLID, TileRule, shapes, to_units};
use crate::{Affine, Arrangement, CollisionKind, Orientation, Rect, Vec2};

#[derive(Clone, Copy)]
pub struct PlacedTile {
    /// The top-left corner of its cell's box.
    pub position: Vec2,
    pub number: u32,
    /// The same for all the tiles that are drawn alike.
    pub style: u64,
}

/// Where a picture is drawn. For a tile, this is measured from its position.
#[derive(Clone, Copy)]
pub struct Drawn {
    pub rect: Rect,
    pub orientation: Orientation,
    pub transform: Option<Affine>,
}

impl Drawn {
    /// Where some points of a picture of `size` land.
    pub fn place(&self, points: &[Vec2], size: Vec2) -> Vec<Vec2> {
        let placed =
            points.iter().map(|&point| shapes::place(point, size, self.orientation, self.rect));
        placed
            .map(|point| self.transform.map_or(point, |transform| transform.apply(point)))
            .collect()
    }
}

#[derive(Default)]
pub(super) struct Effects {
    all: Vec<Effect>,
    numbers: FxHashMap<(u32, u64), usize>,
    /// The positions and effects of the listed tiles, which are painted last.
    pub(super) listed: Vec<(Vec2, usize)>,
}

/// What every tile of one number and style does.
struct Effect {
    drawn: Drawn,
    /// Each with its source, and measured from the tile's position.
    shapes: Vec<(usize, Placed<Stamp>)>,
    /// Set if the tile does nothing but fill its own cell in this source.
    fills: Option<usize>,
    /// Roles that take the cells under the tile, each with its source.
    covers: Vec<(usize, Role)>,
    is_listed: bool,
}

impl Effects {
    #[inline]
    pub(super) fn add(
        &mut self,
        tile: PlacedTile,
        describe: impl FnOnce() -> (TileRule, Drawn),
        rule: &LayerRule,
        sources: &mut Sources,
    ) -> Result<(), Refusal> {
        let number = match self.numbers.entry((tile.number, tile.style)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(vacant) => {
                self.all.push(Effect::new(describe(), rule, sources)?);
                *vacant.insert(self.all.len() - 1)
            }
        };
        let effect = &self.all[number];
        if let Some(source) = effect.fills
            && let Some(cell) = sources.cell_with_corner(tile.position)
        {
            sources.row(source, cell)?[0] = Fill::Full;
            return Ok(());
        }
        for (source, stamp) in &effect.shapes {
            sources.add(*source, stamp.moved(to_units(tile.position)))?;
        }
        if effect.is_listed {
            self.listed.extend((!effect.covers.is_empty()).then_some((tile.position, number)));
        } else if let Some((source, role)) = effect.covers.first() {
            effect.cover(tile.position, (*source, role, role.fill), rule, sources)?;
        }
        Ok(())
    }

    /// `on_replace` is told of the cells in which nothing else blocks any more.
    pub(super) fn add_listed(
        &mut self,
        rule: &LayerRule,
        sources: &mut Sources,
        value_at: &dyn Fn([u32; 2]) -> u32,
        on_replace: &mut dyn FnMut(CellRect),
    ) -> Result<(), Refusal> {
        for (position, number) in std::mem::take(&mut self.listed) {
            let effect = &self.all[number];
            let under =
                sources.cell_with_corner(position).filter(|_| !rule.editor_slopes.is_empty());
            for (source, role) in &effect.covers {
                let own = shapes::oriented(role.fill, effect.drawn.orientation);
                let fill = under
                    .filter(|_| !role.is_slope())
                    .map_or(own, |cell| rule.fill_of(role, value_at(cell)));
                let block = effect.cover(position, (*source, role, fill), rule, sources)?;
                block
                    .filter(|_| role.kind != CollisionKind::Area)
                    .into_iter()
                    .for_each(&mut *on_replace);
            }
        }
        Ok(())
    }
}

impl Effect {
    fn new(
        (tile, drawn): (TileRule, Drawn),
        rule: &LayerRule,
        sources: &mut Sources,
    ) -> Result<Self, Refusal> {
        let plain = rule.fills_with(&tile, sources.layer.has_grid).then(|| SOLID.clone());
        let TileRule { is_listed, size, shapes, covers } = tile;
        let mut effect =
            Self { drawn, shapes: Vec::new(), fills: None, covers: Vec::new(), is_listed };
        for shape in shapes {
            let source = sources.find_or_add(&shape.role, 0)?;
            let stamp = sources
                .stamp(&drawn.place(&shape.points, size.unwrap_or_default()), shape.closed)?;
            effect.shapes.extend(stamp.map(|stamp| (source, stamp)));
        }
        for role in covers.into_iter().chain(plain) {
            effect.covers.push((sources.find_or_add(&role, 0)?, role));
        }
        effect.fills = effect.filled_source(rule, sources);
        Ok(effect)
    }

    /// The source in which the tile fills its own cell, if the tile does nothing else. Most tiles
    /// are like that, and take a fast path.
    fn filled_source(&self, rule: &LayerRule, sources: &Sources) -> Option<usize> {
        let cell = Rect::at(Vec2::ZERO, sources.layer.lattice.cell_size());
        let fills = match (&*self.shapes, &*self.covers) {
            ([(source, stamp)], []) => {
                stamp.shared.fill == Some(Fill::Full)
                    && stamp.reach() == [[0, 0], to_units(cell.size())]
                    && !sources.all[*source].role.separate
            }
            ([], [_]) if !self.is_listed => true,
            // A plain solid has nothing to replace where there are no values and no other listed roles.
            ([], [(_, role)]) => {
                !role.is_slope()
                    && self.drawn.rect == cell
                    && !sources.layer.has_grid
                    && (role.kind == CollisionKind::Area || rule.blocks_plainly)
            }
            _ => false,
        };
        self.shapes
            .first()
            .map(|own| own.0)
            .or(self.covers.first().map(|own| own.0))
            .filter(|_| fills)
    }

    /// Paints a role under a tile, and returns the cells that it took. A listed tile that covers
    /// whole cells takes them all. Any other tile takes the cell that it stands in.
    fn cover(
        &self,
        position: Vec2,
        (source, role, fill): (usize, &Role, Fill),
        rule: &LayerRule,
        sources: &mut Sources,
    ) -> Result<Option<CellRect>, Refusal> {
        let (lattice, orientation) = (sources.layer.lattice, self.drawn.orientation);
        let cell = lattice.cell_at(position + lattice.cell_size() * 0.5);
        if lattice.arrangement() != Arrangement::Orthogonal {
            let points = if role.has_polygon() {
                shapes::part_of(lattice.cell_rect(cell), role, orientation)
            } else {
                shapes::cell_outline(&lattice, cell)
            };
            return sources.add_points(source, &points, true).map(|()| None);
        }
        let drawn = self.drawn.rect.moved(position);
        let whole = sources.block_of([drawn.min(), drawn.max()].map(to_units), fill);
        let (block, rect) = match whole.filter(|_| self.is_listed && !rule.whole_tiles) {
            Some(block) => (block, drawn),
            None => {
                let [x, y] = [cell.x, cell.y].map(i32::cast_unsigned);
                // Tiles outside the layer are not drawn, and do not collide.
                if x >= sources.layer.cells[0] || y >= sources.layer.cells[1] {
                    return Ok(None);
                }
                (CellRect { x, y, width: 1, height: 1 }, lattice.cell_rect(cell))
            }
        };
        if self.is_listed {
            sources.clear_for(source, block);
        }
        if role.has_polygon() {
            sources.add_points(source, &shapes::part_of(rect, role, orientation), true)?;
        } else {
            sources.paint(source, block, fill)?;
        }
        Ok(Some(block))
    }
}
