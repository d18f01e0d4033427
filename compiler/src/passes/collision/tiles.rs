//! What the tiles of a layer add to its collision.

use std::collections::hash_map::Entry;

use levelpack::{Arrangement, CollisionKind, Rect, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::gather::{Drawn, Gatherer};
use super::sources::Block;
use super::stamps::Stamp;
use super::{shapes, to_units};
use crate::diagnostic::{Code, Diagnostic};
use crate::geometry::{Fill, Placed};
use crate::model::{Marks, Role, SOLID, Selector, Tile, TileNumber, TileStyle};

/// What every tile of one number and style does.
#[derive(Default)]
struct Effect {
    /// Each with its source, and measured from the tile's position.
    shapes: Vec<(usize, Placed<Stamp>)>,
    /// The source, if all that the tile does is to fill its own cell there.
    fills: Option<usize>,
    /// Roles that take the cells under the tile, each with its source.
    covers: Vec<(usize, Role)>,
    /// Whether a list picks the tile, so that its cells replace what else is there.
    is_listed: bool,
}

impl<'a> Gatherer<'a> {
    /// Returns the cells whose values no longer block, if any value is a polygon.
    pub(super) fn add_tiles(&mut self) -> Result<FxHashSet<[u32; 2]>, Diagnostic> {
        let (layer, mut replaced) = (self.layer, FxHashSet::default());
        // In a layer with a grid, the values say what is solid and tiles only make exceptions.
        let is_of_values = |(selector, _): &(Selector, Role)| selector.is_of_values();
        if layer.grid.is_some() && self.rule.roles.iter().all(is_of_values) {
            return Ok(replaced);
        }
        let (mut known, mut listed) = (FxHashMap::default(), Vec::new());
        known.reserve(layer.tiles.len().min(256));
        for tile in &layer.tiles {
            let effect = match known.entry((tile.number, tile.style)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(vacant) => vacant.insert(self.effect_of(tile)?),
            };
            if let Some(source) = effect.fills
                && let Some(cell) = self.sources.cell_with_corner(tile.position)
            {
                self.sources.row(source, cell)?[0] = Fill::Full;
                continue;
            }
            for (source, stamp) in &effect.shapes {
                self.sources.add(*source, stamp.moved(to_units(tile.position)))?;
            }
            match &*effect.covers {
                [] => {}
                _ if effect.is_listed => listed.push(tile),
                covers => {
                    for (source, role) in covers {
                        self.cover(tile, *source, role, false)?;
                    }
                }
            }
        }
        self.check_ids(known.keys().map(|&(number, _)| number))?;
        let has_polygons =
            self.rule.roles.iter().any(|own| is_of_values(own) && own.1.has_polygon());
        for tile in listed {
            for (source, role) in &known[&(tile.number, tile.style)].covers {
                let block = self.cover(tile, *source, role, true)?;
                if has_polygons && role.kind != CollisionKind::Area {
                    replaced.extend(block.into_iter().flat_map(Block::cells));
                }
            }
        }
        Ok(replaced)
    }

    fn effect_of(&mut self, tile: &Tile) -> Result<Effect, Diagnostic> {
        let (rule, style) = (self.rule, self.style(tile));
        let own = self.own_shapes(tile.number);
        let listed = rule.roles_of(&Marks::of_tile(tile.number, self.definitions));
        let mut effect = Effect { is_listed: !listed.is_empty(), ..Effect::default() };
        // A separate shape is a cell, so that a game can tell which tile to break.
        let takes_cells = |role: &Role| own.is_empty() || role.is_slope() || role.separate;
        let (mut of_cells, of_shapes): (Vec<_>, Vec<_>) = listed.into_iter().partition(takes_cells);
        if !effect.is_listed && own.is_empty() && rule.others_are_solid && self.layer.grid.is_none()
        {
            of_cells.push(SOLID.clone());
        }
        let transform = style.transform(Vec2::ZERO);
        let drawn = Drawn { rect: style.rect, orientation: style.orientation, transform };
        for collider in own {
            let roles = match rule.roles_of(&collider.marks()) {
                picked if !picked.is_empty() => picked,
                _ if effect.is_listed => of_shapes.clone(),
                _ => Vec::from_iter(rule.keeps_editor_shapes.then(|| collider.role.clone())),
            };
            for role in roles {
                let source = self.sources.find_or_add(&role, 0)?;
                let stamp = self.stamp_of(tile.number, collider, drawn)?;
                effect.shapes.extend(stamp.map(|stamp| (source, stamp)));
            }
        }
        for role in of_cells {
            effect.covers.push((self.sources.find_or_add(&role, 0)?, role));
        }
        effect.fills = self.source_filled_by(&effect, style);
        Ok(effect)
    }

    /// Finds the usual case, which needs no work for each tile.
    fn source_filled_by(&self, effect: &Effect, style: &TileStyle) -> Option<usize> {
        let cell = Rect::at(Vec2::ZERO, self.layer.lattice.cell_size());
        let source = match (&*effect.shapes, &*effect.covers) {
            ([(source, stamp)], []) if stamp.shared.fill == Some(Fill::Full) => {
                (stamp.reach() == [[0, 0], to_units(cell.size())]).then_some(*source)?
            }
            ([], [(source, _)]) if !effect.is_listed => return Some(*source),
            ([], [(source, role)]) if !role.is_slope() && style.rect == cell => *source,
            _ => return None,
        };
        let role = &self.sources.all[source].role;
        // A plain solid has nothing to replace where there are no values and no other listed roles.
        let is_alone = self.layer.grid.is_none()
            && (role.kind == CollisionKind::Area
                || self
                    .rule
                    .roles
                    .iter()
                    .all(|(_, own)| own.kind == CollisionKind::Area || *own == SOLID));
        (if effect.covers.is_empty() { !role.separate } else { is_alone }).then_some(source)
    }

    fn style(&self, tile: &Tile) -> &'a TileStyle {
        &self.layer.styles[usize::from(tile.style)]
    }

    /// Gives a role the cells that a tile is drawn on, or else the one that it stands in, and
    /// returns them.
    fn cover(
        &mut self,
        tile: &Tile,
        source: usize,
        role: &Role,
        is_listed: bool,
    ) -> Result<Option<Block>, Diagnostic> {
        let (lattice, style) = (&self.layer.lattice, self.style(tile));
        let cell = lattice.cell_at(tile.position + lattice.cell_size() * 0.5);
        if lattice.arrangement() != Arrangement::Orthogonal {
            let points = if role.has_polygon() {
                shapes::part_of(lattice.cell_rect(cell), role, style.orientation)
            } else {
                shapes::cell_outline(lattice, cell)
            };
            self.add_polygon(source, points)?;
            return Ok(None);
        }
        let under = self.layer.grid.as_ref().zip(self.sources.cell_with_corner(tile.position));
        let fill = under.map_or(role.fill, |(grid, [x, y])| {
            self.rule.fill_of(role, grid[(y * self.layer.cells[0] + x) as usize])
        });
        let fill = if role.is_slope() { shapes::oriented(fill, style.orientation) } else { fill };
        let drawn = style.rect.moved(tile.position);
        let whole = self.sources.block_of([drawn.min(), drawn.max()].map(to_units), fill);
        let (block, rect) = match whole.filter(|_| is_listed && !self.rule.whole_tiles) {
            Some(block) => (block, drawn),
            None => {
                let own = [cell.x, cell.y].map(i32::cast_unsigned);
                // Tiles outside the layer are not drawn, and do not collide.
                if own[0] >= self.layer.cells[0] || own[1] >= self.layer.cells[1] {
                    return Ok(None);
                }
                (Block::of_cell(own), lattice.cell_rect(cell))
            }
        };
        if is_listed {
            self.sources.clear_for(source, block);
        }
        if role.has_polygon() {
            self.add_polygon(source, shapes::part_of(rect, role, style.orientation))?;
        } else {
            self.sources.paint(source, block, fill)?;
        }
        Ok(Some(block))
    }

    fn add_polygon(&mut self, source: usize, points: Vec<Vec2>) -> Result<(), Diagnostic> {
        let stamp = self.sources.stamp(&points, true)?;
        stamp.map_or(Ok(()), |stamp| self.sources.add(source, stamp))
    }

    /// A listed id must not stand for tiles of two tilesets.
    fn check_ids(&self, placed: impl Iterator<Item = TileNumber>) -> Result<(), Diagnostic> {
        let is_listed =
            |id| self.rule.roles.iter().any(|(selector, _)| *selector == Selector::TileId(id));
        let placed = placed.map(|number| self.definitions.tile(number));
        let mut listed: Vec<_> = placed.filter(|&(_, id)| is_listed(id)).collect();
        listed.sort_by_key(|&(tileset, id)| (id, tileset.0));
        let Some(pair) = listed.array_windows().find(|[a, b]| a.1 == b.1 && a.0 != b.0) else {
            return Ok(());
        };
        let [first, second] = pair.map(|(tileset, _)| &self.definitions.tileset(tileset).name);
        let message = format!(
            "the settings list tile {}, and the layer has that tile of both {first:?} and {second:?}",
            pair[0].1
        );
        Err(Diagnostic::error(Code::InvalidSetting, self.place, message)
            .help(format_args!("name its tileset too, as in \"{first}#{}\"", pair[0].1)))
    }
}
