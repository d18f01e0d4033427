//! Decides the role of each of a layer's cells, tiles, entities and shapes.

use std::collections::hash_map::Entry;

use levelpack::{Arrangement, Make, Orientation, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::shapes;
use super::sources::{Source, Sources};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::geometry::Fill;
use crate::model::{
    Art, Collider, CollisionRule, Definitions, Entity, Layer, Role, SOLID, Selector, Tile,
    TileNumber,
};

/// What every tile of one number and style does, worked out once for the common cases.
#[derive(Clone, Copy)]
enum Effect {
    Nothing,
    /// Fills its cell in this source.
    Fills(usize),
    Varies,
}

struct Gatherer<'a> {
    layer: &'a Layer,
    rule: &'a CollisionRule,
    definitions: &'a Definitions,
    place: &'a Place,
    sources: Sources<'a>,
}

pub(super) fn gather(
    layer: &Layer,
    rule: &CollisionRule,
    definitions: &Definitions,
    place: &Place,
    problems: &mut Problems,
) -> Result<Vec<Source>, Diagnostic> {
    let mut gatherer =
        Gatherer { layer, rule, definitions, place, sources: Sources::new(layer, place) };
    gatherer.add_grid()?;
    gatherer.add_tiles()?;
    for entity in &layer.entities {
        gatherer.add_entity(entity, problems)?;
    }
    for collider in layer.colliders.iter().filter(|_| rule.keeps_layer_shapes) {
        gatherer.sources.add_shape(&collider.role, collider.points.clone(), collider.closed)?;
    }
    // The order must not depend on what happens to be painted first.
    let mut sources = gatherer.sources.all;
    sources.sort_by_cached_key(|source| {
        (source.role.kind, source.role.separate, source.value, source.role.name.clone())
    });
    Ok(sources)
}

impl<'a> Gatherer<'a> {
    fn add_grid(&mut self) -> Result<(), Diagnostic> {
        let mut by_value = FxHashMap::<u32, Vec<(usize, Fill)>>::default();
        let mut start = 0;
        for run in self.layer.grid.as_deref().unwrap_or_default().chunk_by(|a, b| a == b) {
            let value = run[0];
            let targets = match by_value.entry(value) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(vacant) => {
                    let roles = self.rule.roles_of_value(value);
                    let targets = roles.map(|(own, role)| {
                        Ok((self.sources.find_or_add(role, own)?, self.rule.fill_of(role, value)))
                    });
                    vacant.insert(targets.collect::<Result<_, Diagnostic>>()?)
                }
            };
            for &(source, fill) in &*targets {
                self.sources.all[source].cells.fills[start..][..run.len()].fill(fill);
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
        let (mut listed, mut known) = (Vec::new(), FxHashMap::default());
        known.reserve(self.layer.tiles.len().min(256));
        for tile in &self.layer.tiles {
            let effect = match known.entry((tile.number, tile.style)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(vacant) => *vacant.insert(self.effect_of(tile, fills_cells)?),
            };
            match (effect, self.sources.index_at(tile.position)) {
                (Effect::Nothing, _) => continue,
                (Effect::Fills(source), Some(at)) => {
                    self.sources.all[source].cells.fills[at] = Fill::Full;
                    continue;
                }
                _ => {}
            }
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
        self.check_ids(known.keys().map(|&(number, _)| number))?;
        for (tile, role) in listed {
            let own = self.own_shapes(tile.number);
            let style = &self.layer.styles[usize::from(tile.style)];
            let role =
                Role { fill: shapes::oriented(role.fill, style.orientation), ..role.clone() };
            let under = self.layer.grid.as_ref().zip(self.sources.index_at(tile.position));
            let fill = under.map_or(role.fill, |(grid, at)| self.rule.fill_of(&role, grid[at]));
            let role = &Role { fill, ..role };
            let drawn = style.rect.moved(tile.position);
            // A separate shape is a cell, so that a game can tell which tile to break.
            if !own.is_empty() && role.fill == Fill::Full && !role.separate {
                self.add_tile_shapes(tile, own, Some(role))?;
            } else if let Some(block) =
                self.sources.block_of(drawn, role.fill).filter(|_| !self.rule.whole_tiles)
            {
                self.sources.paint(role, block, true)?;
            } else {
                self.fill_cell(tile, role)?;
            }
        }
        Ok(())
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
            .help("give the tile a class, and list that"))
    }

    fn effect_of(&mut self, tile: &Tile, fills_cells: bool) -> Result<Effect, Diagnostic> {
        let style = &self.layer.styles[usize::from(tile.style)];
        let cell = Rect::at(Vec2::ZERO, self.layer.lattice.cell_size());
        let role = match self.own_shapes(tile.number) {
            _ if self.listed_roles(tile.number).next().is_some() => return Ok(Effect::Varies),
            [] if fills_cells => &SOLID,
            own if own.is_empty() || !self.rule.keeps_editor_shapes => return Ok(Effect::Nothing),
            [only] if only.closed && style.rotation == 0.0 => {
                let points = self.placed(tile.number, only, style.orientation, style.rect);
                let fills =
                    shapes::fill_of(&points) == Some(Fill::Full) && Rect::around(points) == cell;
                if fills { &only.role } else { return Ok(Effect::Varies) }
            }
            _ => return Ok(Effect::Varies),
        };
        self.sources.find_or_add(role, 0).map(Effect::Fills)
    }

    /// Where a tile's shape lies when the tile is drawn on `rect`.
    fn placed(
        &self,
        number: TileNumber,
        collider: &Collider,
        orientation: Orientation,
        rect: Rect,
    ) -> Vec<Vec2> {
        let (tileset, id) = self.definitions.tile(number);
        let tileset = self.definitions.tileset(tileset);
        let size =
            tileset.picture(id).map_or(tileset.tile_size, |(_, rect)| [rect.width, rect.height]);
        collider
            .points
            .iter()
            .map(|&point| shapes::place(point, size.map(f32::from).into(), orientation, rect))
            .collect()
    }

    fn fill_cell(&mut self, tile: &Tile, role: &Role) -> Result<(), Diagnostic> {
        let lattice = &self.layer.lattice;
        let cell = lattice.cell_at(tile.position + lattice.cell_size() * 0.5);
        if lattice.arrangement() != Arrangement::Orthogonal {
            return self.sources.add_shape(role, shapes::cell_outline(lattice, cell), true);
        }
        // Tiles outside the layer are not drawn, and do not collide.
        let block = self.sources.block_of(lattice.cell_rect(cell), role.fill);
        block.map_or(Ok(()), |block| self.sources.paint(role, block, true))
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
            let mut points = self.placed(number, collider, orientation, rect);
            if let Some(transform) = transform {
                points.iter_mut().for_each(|point| *point = transform.apply(*point));
            }
            self.sources.add_shape(role.unwrap_or(&collider.role), points, collider.closed)?;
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
                Some((points, closed)) => self.sources.add_shape(role, points, closed)?,
                None => {
                    let Vec2 { x, y } = entity.position;
                    let message = format!(
                        "entity {:?} at ({x}, {y}) has no area, so it cannot collide",
                        def.name
                    );
                    problems.push(Diagnostic::warning(Code::EmptyShape, self.place, message));
                }
            }
        }
        Ok(())
    }
}
