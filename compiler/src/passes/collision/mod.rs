//! Decides what each cell, tile and entity of a level collides as, and has [`levelpack::merge`]
//! merge them.

mod entities;
mod openings;
mod seams;
mod survey;

use levelpack::Vec2;
pub(crate) use levelpack::merge::Group;
use levelpack::merge::{self, Detail, Drawn, Painter, PlacedTile, Refusal, Site, Surface};

pub(crate) use openings::openings;
pub(crate) use seams::{CachedRim, Joined, join};
pub(crate) use survey::{Survey, TellingTiles, marks_in};

use super::tile_index::TileIndex;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::limits;
use crate::model::{BACKGROUND_LAYERS, CollisionRule, Definitions, Layer, Selector, TileNumber};
use crate::validate::{self, ValidLevel};

/// A layer that is being merged.
struct Gatherer<'a> {
    layer: &'a Layer,
    rule: &'a CollisionRule,
    definitions: &'a Definitions,
    index: &'a TileIndex,
    place: &'a Place,
    painter: Painter,
}

/// The groups of a level, layer by layer. Those that it does not collide with come last.
pub(crate) fn groups(
    level: &ValidLevel,
    definitions: &Definitions,
    index: &TileIndex,
    problems: &mut Problems,
) -> Vec<Group> {
    let (mut groups, mut entities) = (Vec::new(), 0);
    for (row, layer) in (BACKGROUND_LAYERS..).zip(&level.layers) {
        let first_entity = entities;
        entities += layer.entities.len() as u32;
        let Some(rule) = rule_of(layer, definitions) else { continue };
        let place = &level.head.place.named("layer", &definitions.layer(layer.definition).name);
        let surface =
            Surface { lattice: layer.lattice, cells: layer.cells, has_grid: layer.grid.is_some() };
        let mut gatherer = Gatherer {
            layer,
            rule,
            definitions,
            index,
            place,
            painter: Painter::new(rule.of_cells(), surface),
        };
        let level = merge::to_bounds(level.head.rect);
        let site = Site { layer: row, definition: layer.definition.0, body: rule.body, level };
        let merged = gatherer
            .paint(first_entity, problems)
            .and_then(|()| gatherer.painter.merge(site, Detail::Whole));
        groups.extend(problems.ok(merged.map_err(|why| explain(why, place))).into_iter().flatten());
    }
    groups.sort_by_key(|group| !group.is_listed);
    groups
}

fn rule_of<'a>(layer: &Layer, definitions: &'a Definitions) -> Option<&'a CollisionRule> {
    let is_still = layer.parallax.factor == Vec2::ZERO;
    definitions
        .layer(layer.definition)
        .collision
        .as_ref()
        .filter(|rule| is_still || rule.with_parallax)
}

impl Gatherer<'_> {
    /// `first_entity` is how many entities the level's earlier layers have.
    fn paint(&mut self, first_entity: u32, problems: &mut Problems) -> Result<(), Refusal> {
        let (layer, columns) = (self.layer, self.layer.cells[0].max(1) as usize);
        let grid = layer.grid.as_deref().unwrap_or_default();
        for (y, row) in (0..).zip(grid.chunks(columns)) {
            self.painter.add_values([0, y], row)?;
        }
        if self.painter.heeds_tiles() {
            let placed = self.paint_tiles()?;
            problems.ok(self.check_ids(placed));
        }
        self.painter
            .settle(|[x, y]| grid.get(y as usize * columns + x as usize).copied().unwrap_or(0))?;
        for collider in layer.colliders.iter().filter(|_| self.rule.keeps_layer_shapes) {
            self.painter.add_shape(&collider.role, &collider.points, collider.closed)?;
        }
        self.add_entities(first_entity, problems)
    }

    /// Returns the tiles that are placed.
    fn paint_tiles(&mut self) -> Result<Vec<TileNumber>, Refusal> {
        let mut placed = Vec::new();
        let (layer, has_lists) = (self.layer, !self.rule.roles.is_empty());
        layer.tiles.iter().try_for_each(|tile| {
            // Tiles that nothing tells apart are described once, as one tile.
            let is_plain = !has_lists && !self.index.has_shapes(tile.number);
            let own = PlacedTile {
                position: tile.position,
                number: if is_plain { u32::MAX } else { tile.number.0 },
                style: tile.style.into(),
            };
            self.painter.add_tile(own, || {
                let style = &layer.styles[usize::from(tile.style)];
                let transform = style.transform(Vec2::ZERO);
                placed.push(tile.number);
                let drawn = Drawn { rect: style.rect, orientation: style.orientation, transform };
                (self.rule.of_tile(tile.number, self.definitions), drawn)
            })
        })?;
        Ok(placed)
    }

    /// A listed id must not stand for tiles of two tilesets.
    fn check_ids(&self, placed: Vec<TileNumber>) -> Result<(), Diagnostic> {
        let is_listed =
            |id| self.rule.roles.iter().any(|(selector, _)| *selector == Selector::TileId(id));
        let placed = placed.into_iter().map(|number| self.definitions.tile(number));
        let mut listed: Vec<_> = placed.filter(|&(_, id)| is_listed(id)).collect();
        listed.sort_by_key(|&(tileset, id)| (id, tileset.0));
        let Some(pair) = listed.array_windows().find(|[a, b]| a.1 == b.1 && a.0 != b.0) else {
            return Ok(());
        };
        let ([first, second], id) =
            (pair.map(|(tileset, _)| &self.definitions.tileset(tileset).name), pair[0].1);
        let message = format!(
            "the settings list tile {id}, and the layer has that tile of both {first:?} and {second:?}"
        );
        Err(Diagnostic::error(Code::InvalidSetting, self.place, message)
            .help(format_args!("name its tileset too, as in \"{first}#{id}\"")))
    }
}

fn explain(refusal: Refusal, place: &Place) -> Diagnostic {
    match refusal {
        Refusal::TooManyCells(cells) => limits::COLLISION_CELLS.refusal(cells, place),
        Refusal::TooManyPoints(points) => limits::COLLISION_POINTS.refusal(points, place),
        Refusal::TooFar(point) => {
            validate::in_reach("a shape", [point], merge::FURTHEST, || place.clone())
                .expect_err("the point is out of reach")
        }
        Refusal::NeedsPolygons => {
            let message = "this build cannot merge shapes that do not follow the grid";
            Diagnostic::error(Code::FeatureOff, place, message)
                .help("turn on the `polygons` feature of levelpack-compiler")
        }
    }
}
